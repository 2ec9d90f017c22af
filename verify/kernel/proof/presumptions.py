"""Side conditions that are enough for a value, but that a value does not imply.

A matrix that is not symmetric may have real eigenvalues or a root. A function that is not convex may have a proximal
step, and an endless set a lowest point. A negative number has a cube root, and most have a Γ. A sum over a space
needs no value outside it. So a hypothesis that names one of these never brings that condition with it.
"""

from collections.abc import Sequence
from functools import lru_cache

from verify import terms as t
from verify.kernel.algebra.signs import is_integer
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.hypotheses import conditions_of
from verify.kernel.theory.table import operator_of

SELF_ADJOINT = ("symmetric", "positive semidefinite", "positive definite")


def presuming(hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """Those with such a condition that is not evident from the others."""
    doubtful = [each for each in hypotheses if _presumed(each)]
    for hypothesis in list(doubtful):
        known = [part for each in hypotheses if each not in doubtful for part in (each, *conditions_of(each))]
        context, needs = Context((*known, *map(_only_symmetric, known))), conditions_of(hypothesis)
        if all(context.assume(*needs[:k]).evident(_only_symmetric(needs[k])) for k in _presumed(hypothesis)):
            doubtful.remove(hypothesis)
    return doubtful


def takes_a_step_of_a_formula(prop: t.Prop) -> bool:
    return any(isinstance(node, t.Step) and isinstance(node.of, t.Definition) for node in t.walk(prop))


@lru_cache(maxsize=1024)
def _presumed(hypothesis: t.Prop) -> tuple[int, ...]:
    """Their places among its side conditions."""
    implied = set(_WidestDomain().conditions(hypothesis))
    return tuple(k for k, each in enumerate(conditions_of(hypothesis)) if each not in implied)


class _WidestDomain(Domain):
    """Only the side conditions that a value implies."""

    def _conditions(self, node: t.Node) -> list[t.Prop]:
        match node:
            case t.Pow(base, exponent) if _may_be_an_odd_root(exponent):
                return self._of(base, exponent)
            case t.Special(_, u) if not Context().evident(t.Is(u, "integer")):  # whole numbers up to 0 are poles
                return self._of(u)
            case t.LargestEigenvalue(a) | t.MatrixRoot(a):
                return self._of(a)
            case t.Total(x, _, body):
                return [each for each in self._of(body) if x not in each.free]
            case t.Operation() if isinstance(node, t.Step):
                classes = [each for each in operator_of(node).conditions(node) if not isinstance(each, t.Rel)]
                return [each for each in super()._conditions(node) if each not in classes]
        return super()._conditions(node)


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
    match prop:
        case t.Is(a, quality) if quality in SELF_ADJOINT:
            return t.Is(a, "symmetric")
        case t.ForAll() | t.Every():
            return prop.replace(body=_only_symmetric(prop.body))
        case t.Implies(premise, conclusion):
            return t.Implies(premise, _only_symmetric(conclusion))
        case t.Surely(statement):
            return t.Surely(_only_symmetric(statement))
    return prop
