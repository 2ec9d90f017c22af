"""Side conditions that are enough for a value, but that a value does not imply.

A matrix that is not symmetric may have real eigenvalues or a root. A function that is not convex may have a proximal
step, and an endless set a lowest point. A negative number has a cube root, and most have a Γ. A sum over a space
needs no value outside it, a limit none at its early terms, and "a = 0 or b/a > 1" none at a = 0. So a hypothesis that
names one of these never brings that condition with it.

The size of a step is taken to be positive, unless the other hypotheses show just that it is not negative: they then
allow the size 0, at which the step stays where it is.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations

from verify import terms as t
from verify.kernel.algebra.rational import indices_in
from verify.kernel.algebra.signs import is_integer
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.hypotheses import conditions_of
from verify.kernel.theory.table import operator_of

SELF_ADJOINT = ("symmetric", "positive semidefinite", "positive definite")


def presuming(hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """Those with such a condition that is not evident from the others, and that differentiate no formula."""
    plain = [each for each in hypotheses if not differentiates_a_formula(each)]
    doubtful = [each for each in plain if _presumed(each) or step_sizes(each)]
    for hypothesis in list(doubtful):
        known = [part for each in plain if each not in doubtful for part in (each, *conditions_of(each))]
        context, needs = Context((*known, *map(_only_symmetric, known))), conditions_of(hypothesis)
        # A hypothesis that a proof can't yet use may still be the one that allows the size 0.
        others = [each for each in hypotheses if each is not hypothesis]
        if any(_may_be_zero(each, context.assume(*others)) for each in step_sizes(hypothesis)):
            continue
        if all(context.assume(*needs[:k]).evident(_only_symmetric(needs[k])) for k in _presumed(hypothesis)):
            doubtful.remove(hypothesis)
    return doubtful


def differentiates_a_formula(prop: t.Prop) -> bool:
    return any(isinstance(node, t.Grad | t.Hess) and isinstance(node.function, t.Definition) for node in t.walk(prop))


def may_have_a_value_anyway(prop: t.Prop) -> bool:
    """Where one of its side conditions fails."""
    return differentiates_a_formula(prop) or bool(_presumed(prop))


def takes_a_step_of_a_formula(prop: t.Prop) -> bool:
    return any(isinstance(node, t.Step) and isinstance(node.of, t.Definition) for node in t.walk(prop))


@lru_cache(maxsize=1024)
def step_sizes(hypothesis: t.Prop) -> tuple[t.Prop, ...]:
    """The side conditions that only say that the size of a step is positive."""
    others = set(_StepsOfAnySize().conditions(hypothesis))
    return tuple(each for each in conditions_of(hypothesis) if each not in others)


class _StepsOfAnySize(Domain):
    def _conditions(self, node: t.Node) -> list[t.Prop]:
        size = t.rel(node.step, ">", 0) if isinstance(node, t.Prox | t.Resolvent) else None
        return [each for each in super()._conditions(node) if each is not size]


@lru_cache(maxsize=1024)
def _presumed(hypothesis: t.Prop) -> tuple[int, ...]:
    """Their places among its side conditions."""
    implied = set(_WidestDomain().conditions(hypothesis))
    return tuple(k for k, each in enumerate(conditions_of(hypothesis)) if each not in implied)


class _WidestDomain(Domain):
    """Only the side conditions that a value implies."""

    def _conditions(self, node: t.Node) -> list[t.Prop]:
        match node:
            case t.Pow(base, exponent) if _may_be_an_odd_root(_unreserved(exponent)):
                return self._of(base, exponent)
            case t.Special(_, u) if not Context().evident(t.Is(_unreserved(u), "integer")):
                return self._of(u)  # whole numbers up to 0 are poles
            case t.LargestEigenvalue(a) | t.MatrixRoot(a):
                return self._of(a)
            case t.Total(x, _, body):
                return [each for each in self._of(body) if x not in each.free]
            case t.Operation() if isinstance(node, t.Step):
                classes = [each for each in operator_of(node).conditions(node) if not isinstance(each, t.Rel)]
                return [each for each in super()._conditions(node) if each not in classes]
            case t.Tends(index, value, limit):
                fixed = [each for each in self._of(value) if index not in each.free]
                return self._of(limit) + [t.ForAll(index, t.given(t.rel(index, ">=", 1), each)) for each in fixed]
        spared = self._spared(t.conjuncts(*_need_not_hold(node)))
        return [each for each in super()._conditions(node) if _conclusion(each) not in spared]

    def _spared(self, parts: list[t.Prop]) -> set[t.Prop]:
        """What one part needs of a variable that another speaks of without that need: the other may be its guard."""
        return {
            _conclusion(each)
            for part, other in permutations(parts, 2)
            for each in self.conditions(part)
            if each not in self.conditions(other) and not each.free.isdisjoint(other.free)
        }


def _need_not_hold(node: t.Node) -> Sequence[t.Prop]:
    match node:
        case t.Or(parts):
            return parts
        case t.Iff(left, right):
            return left, right
        case t.Not(part) | t.Implies(part, _):
            return (part,)
        case t.Cases(branches):
            return [guard for guard, _ in branches]
    return ()


def _conclusion(prop: t.Prop) -> t.Prop:
    return _conclusion(prop.conclusion) if isinstance(prop, t.Implies) else prop


def _unreserved(u: t.Term) -> t.Term:
    """Outside its binder, the algebra would take a symbol for one of its own indices, which are at least 1."""
    for bound in indices_in((u,)):
        u = t.substitute(u, {bound: Context().unknown(bound, u)})
    return u


def _may_be_an_odd_root(exponent: t.Term) -> bool:
    """Whether it is a ratio of whole numbers, such as 2/3 or 1/n, whose denominator may be odd and not 1."""
    try:
        ratio = Context().algebra.value(exponent)
    except Rejected:
        return True
    if ratio.number is not None:
        return bool(ratio.number.denominator > 1 and ratio.number.denominator % 2)
    return all(is_integer(atom.value) for atom in ratio.atoms) and not is_integer(ratio.scaled(4))


def _only_symmetric(prop: t.Prop) -> t.Prop:
    """A consequence of the statement. That a symmetric matrix is semidefinite does follow from its having a root."""
    return _weakened(
        prop, lambda p: p.replace(quality="symmetric") if isinstance(p, t.Is) and p.quality in SELF_ADJOINT else p
    )


def _may_be_zero(positive: t.Prop, context: Context) -> bool:
    return not context.evident(positive) and context.evident(_weakened(positive, lambda p: p.replace(op=">=")))


def _weakened(prop: t.Prop, weaker: Callable[[t.Prop], t.Prop]) -> t.Prop:
    match prop:
        case t.ForAll() | t.Every():
            return prop.replace(body=_weakened(prop.body, weaker))
        case t.Implies(premise, conclusion):
            return t.Implies(premise, _weakened(conclusion, weaker))
        case t.Surely(statement):
            return t.Surely(_weakened(statement, weaker))
    return weaker(prop)
