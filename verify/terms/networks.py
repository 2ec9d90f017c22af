"""The functions of a whole vector that networks end in. Each is a formula, so the kernel needs no rule for it."""

from verify.terms.expressions import ONE, Definition, Entry, Fold, Sym, Term, describe, need, term
from verify.terms.node import fresh
from verify.terms.operators import Func


def _exponentials(u: Term) -> tuple[Sym, Term]:
    need(u.shape[1] == 1, f"softmax and log-sum-exp need a vector, not {describe(u.shape)}")
    z = Sym("z", u.shape)
    k = fresh(Sym("k", kind="integer"), z)
    return z, Fold("sum", k, ONE, term(u.shape[0]), Func("exp", Entry(z, k, ONE)))


def softmax(u: Term) -> Term:
    z, total = _exponentials(u)
    return Definition(r"\mathrm{softmax}", (z,), Func("exp", z) / total)(u)


def logsumexp(u: Term) -> Term:
    z, total = _exponentials(u)
    return Definition(r"\mathrm{logsumexp}", (z,), Func("log", total))(u)
