"""Words such as "by independence" name a property. If no line states it, a counterexample may lack it."""

import re

from verify import terms as t

OF_CHANCE = re.compile(r"(?i)\bindep(?:\b|enden(?!t of))|uncorrelated|\bi\.?i\.?d\b|markov (?:prop|assum|chain)")
OF_A_LAW = re.compile(r"(?i)\bcent(?:e?red)|by symmetry|identically distributed")
OF_A_FUNCTION = re.compile(r"(?i)convex|concav|jensen|smooth|lipschitz|monoton|by linearity(?! of)")
OF_A_MATRIX = re.compile(r"(?i)symmetr|orthogonal|orthonormal|commut|idempoten|definite")


def unstated(words: str, claim: t.Claim) -> str:
    """Why the claim is not to be refuted, if the words name such a property of one of its variables."""
    own, known = claim.goal.free, {each for prop in claim.hypotheses for each in prop.free}
    drawn = [each for each in own if each.is_random or isinstance(each, t.Joint)]
    is_independent = any(isinstance(each, t.Independent | t.Sample) for each in t.walk(*claim.hypotheses))
    classed = {each for prop in claim.hypotheses if not _is_differentiability(prop) for each in prop.free}
    lacking = (
        (OF_CHANCE, bool(drawn) and not is_independent),
        (OF_A_LAW, not known.issuperset(drawn)),
        (OF_A_FUNCTION, any(isinstance(each, t.Function) for each in own - classed)),
        (OF_A_MATRIX, any(isinstance(each, t.Sym) and t.ONE not in each.shape for each in own - known)),
    )
    is_named = any(is_lacking and pattern.search(words) for pattern, is_lacking in lacking)
    return "the words beside it name a property that no context line states; `assume` it" * is_named


def _is_differentiability(prop: t.Prop) -> bool:
    return isinstance(prop, t.Has) and prop.property.endswith("differentiable")
