"""Side conditions that are enough for a value, but that a value does not imply.

A matrix that is not symmetric may have real eigenvalues or a root. A function that is not convex may have a proximal
step, and an endless set a lowest point. So a hypothesis that names one of these never brings that condition with it.
"""

from collections.abc import Sequence

from verify import terms as t
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import conditions_of, mentions

SELF_ADJOINT = ("symmetric", "positive semidefinite", "positive definite")


def presuming(hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """Those with such a condition that is not evident from the others."""
    doubtful = [each for each in hypotheses if mentions(t.LargestEigenvalue | t.MatrixRoot | t.Step, each)]
    for hypothesis in list(doubtful):
        known = [part for each in hypotheses if each not in doubtful for part in (each, *conditions_of(each))]
        context, needs = Context((*known, *map(_presumed_in, known))), conditions_of(hypothesis)
        if all(context.assume(*needs[:k]).evident(_presumed_in(each)) for k, each in enumerate(needs)):
            doubtful.remove(hypothesis)
    return doubtful


def takes_a_step_of_a_formula(prop: t.Prop) -> bool:
    return any(isinstance(node, t.Step) and isinstance(node.of, t.Definition) for node in t.walk(prop))


def _presumed_in(prop: t.Prop) -> t.Prop:
    """A consequence of the statement that keeps all that it says of symmetry, and of the classes that steps need."""
    if not any(map(_is_presumed, t.walk(prop))):
        return t.TRUE
    match prop:
        case t.Is(a):
            return t.Is(a, "symmetric") if _is_presumed(prop) else t.TRUE
        case t.Or((t.Has(_, "differentiable"), t.Has(_, "convex"))):  # what a gradient needs
            return t.TRUE
        case t.ForAll() | t.Every():
            return prop.replace(body=_presumed_in(prop.body))
        case t.Implies(premise, conclusion):
            return t.Implies(premise, _presumed_in(conclusion))
        case t.Surely(statement):
            return t.Surely(_presumed_in(statement))
    return prop


def _is_presumed(node: t.Node) -> bool:
    match node:
        case t.Is(_, quality):
            return quality in SELF_ADJOINT
        case t.Has(_, "convex") | t.SetIs() | t.OperatorIs():
            return True
    return False
