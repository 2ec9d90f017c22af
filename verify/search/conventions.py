"""What the notation of a hypothesis says by convention, for the reason of a proved result to spell out."""

from collections.abc import Iterator

from verify import terms as t
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import conditions_of
from verify.kernel.proof.presumptions import presuming, step_sizes
from verify.terms.printing.text import text


def conventions(claim: t.Claim) -> str:
    """A derivative exists on the whole space, a normal law has a density, and the size of a step is positive.

    Empty if the hypotheses state as much.
    """
    unused = presuming(claim.hypotheses)
    used = [each for each in claim.hypotheses if each not in unused]
    implied = dict.fromkeys(each for hypothesis in used for each in (*_implied(hypothesis), *step_sizes(hypothesis)))
    stated = Context(claim.hypotheses)
    unsaid = [text(each) for each in implied if not any(map(stated.evident, _either(each)))]
    return f" The notation of its hypotheses is taken to say: {'; '.join(unsaid)}." if unsaid else ""


def _implied(hypothesis: t.Prop) -> Iterator[t.Prop]:
    for each in t.walk(*conditions_of(hypothesis)):
        match each:
            case t.Is(_, "positive definite") | t.Has(t.Function(), "differentiable" | "twice differentiable"):
                yield each


def _either(condition: t.Prop) -> list[t.Prop]:
    """The gradient of a convex function may be a subgradient."""
    match condition:
        case t.Has(t.Function() as f, "differentiable") if f.codomain == t.SCALAR:
            return [condition, t.Has(f, "convex")]
    return [condition]
