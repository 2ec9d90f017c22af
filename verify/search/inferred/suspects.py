"""The signs against a link that fails, and the words for a link that is let off."""

from dataclasses import replace
from typing import get_args

from verify import terms as t
from verify.claims.obligation import Inference, Obligation
from verify.claims.result import EditKind, Result, UsedLine, result_of

# Writing ≤ for =, or one letter for another, also mends links that are true for a reason which we did not read.
TELLING: tuple[EditKind, ...] = tuple(kind for kind in get_args(EditKind) if kind not in ("relation", "letter"))
# Many a far-fetched edit makes a bound true by making it loose.
TELLING_IN_A_BOUND: tuple[EditKind, ...] = ("direction", "sign", "number", "factor", "index")

SIGN: tuple[EditKind, ...] = ("sign",)  # tells against an equation whatever was left unread

REPAIRED = "It fails at an exact point, and one small edit makes it provable."
IN_CHAIN = "It fails at an exact point, and it is a step inside a chain."
NO_VALUE = "A side has no value, whatever its symbols stand for."
NO_SIGN = "it does not hold for all values, and may be a condition or rest on something that was not read"
ROUNDED = "its sides agree up to the rounding of its decimals"
OTHER_READING = "it fails as read, but its symbols can be read so that it may hold"
PREMISES = "it may follow from the earlier steps, but no proof was found"
NATURAL = "it does not hold for all values, but seems to under a hypothesis that the text may take for granted"
CONTRADICTORY = "the inferred hypotheses contradict each other or the declared ones; `verify context` lists them"
ONLY_AN_EDGE = "it holds where both sides have a value, but that seems to be only where a root is 0"
REDEFINED = "it defines its name anew"


def telling_edits(inference: Inference, goal: t.Prop) -> tuple[EditKind, ...]:
    """The edits that are a sign of a slip. A symbol on one side only is probably defined in words."""
    if inference.one_sided:
        has_index = any(isinstance(each, t.At | t.Entry | t.Fold) for each in t.walk(goal))
        # If another sign proves an equation, the symbol cancels or an earlier step explains it.
        follows = bool(inference.premises) and isinstance(goal, t.Rel) and goal.op == "="
        kinds: dict[EditKind, bool] = {"index": has_index, "sign": inference.in_chain or follows}
        return tuple(kind for kind, tells in kinds.items() if tells)
    is_exact = isinstance(goal, t.Distributed) or (isinstance(goal, t.Rel) and goal.op == "=")
    return TELLING if is_exact else TELLING_IN_A_BOUND


def no_sign(inference: Inference) -> str:
    if not inference.one_sided:
        return NO_SIGN
    return "a symbol stands on one side only, and may be defined in words"


def without_search(obligation: Obligation, inference: Inference) -> Result:
    """For a link that the reader settled, or that has no claim because no shapes fit."""
    misfit = inference.misfit or (obligation.reason if obligation.settled == "ill-posed" else "")
    if not misfit or (obligation.settled == "ill-posed" and not inference.in_inferred_symbols):
        result = result_of(obligation, obligation.settled or "open", obligation.reason)
    elif inference.never_suspect or obligation.skipped or obligation.settled == "given":
        result = result_of(
            obligation, "given" if obligation.settled == "given" else "open", obligation.reason or misfit
        )
    else:
        result = replace(result_of(obligation, "open", f"No shapes fit: {misfit.rstrip('.')}."), suspect=True)
    lines = inference.lines if result.suspect or result.verdict == "ill-posed" else ()
    return replace(result, inferred=tuple(UsedLine(each.text, each.file, each.line, each.cell) for each in lines))
