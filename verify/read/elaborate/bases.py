"""The base of a plain log, which is e unless the formula or its context hints at 2 or 10."""

from __future__ import annotations

import re

from verify.read import vocabulary as v
from verify.read.elaborate.cursor import Notes
from verify.read.tex.tokens import texts
from verify.terms import ZERO, Claim, Func, Num, Pow, Rel, Term, term, walk

BASES = {f"log is to the base {base}": term(base) for base in (2, 10)}
OTHER_BASE = re.compile(r"(?<![\d{])(?:2|10)\^|\\log_")


def in_its_base(notes: Notes, logarithm: Term) -> Term:
    base = next((base for words, base in BASES.items() if notes.forks.takes(words)), None)
    return logarithm if base is None else logarithm / Func("log", base)


def drop_unlikely_bases(notes: Notes, claim: Claim) -> None:
    unused = [each for each in notes.forks.met if each.other in BASES and not notes.forks.has(each)]
    for fork in unused if unused and not _hints_at_a_base(notes, claim) else ():
        del notes.forks.met[fork]


def _hints_at_a_base(notes: Notes, claim: Claim) -> bool:
    """A log beside ln, a log of a number, a power of 2 or 10, or a number as one side, as for an entropy in bits."""
    sides = (claim.goal.left, claim.goal.right) if isinstance(claim.goal, Rel) else ()
    return (
        OTHER_BASE.search("".join(texts(notes.whole))) is not None
        or any(token.font == v.NATURAL for token in notes.whole)
        or any(isinstance(side, Num) and side is not ZERO for side in sides)
        or any(
            (isinstance(part, Func) and part.name == "log" and not part.free)
            or (isinstance(part, Pow) and part.base in BASES.values())
            for part in walk(claim)
        )
    )
