"""The unit of angles, which is the radian unless a large number stands for one."""

from __future__ import annotations

from fractions import Fraction

from verify.read.elaborate.cursor import Notes
from verify.read.elaborate.progressions import linear
from verify.read.forks import Fork
from verify.terms import ONE, Apply, Claim, Func, Node, Pi, Rel, Term, walk

CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
ARCS = ("arcsin", "arccos", "arctan")
DEGREES = Fork("angles are in degrees", None)
LEAST_DEGREES = 7  # more than a full turn in radians


def in_radians(notes: Notes, angle: Term) -> Term:
    return angle * Pi() / 180 if notes.forks.takes(*DEGREES) else angle


def in_its_unit(notes: Notes, radians: Term) -> Term:
    return radians * 180 / Pi() if notes.forks.takes(*DEGREES) else radians


def drop_unlikely_degrees(notes: Notes, claim: Claim) -> None:
    if DEGREES in notes.forks.met and not notes.forks.has(DEGREES) and not _hints_at_degrees(claim):
        del notes.forks.met[DEGREES]


def _hints_at_degrees(claim: Claim) -> bool:
    """As in sin(90 - x) and arctan 1 = 45."""
    parts = list(walk(claim))
    angles = [part.children[-1] for part in parts if _name(part) in CIRCULAR]
    if isinstance(claim.goal, Rel) and any(_name(part) in ARCS for part in parts):
        angles += [claim.goal.left, claim.goal.right]
    return any(isinstance(each, Term) and abs(linear(each).get(ONE, Fraction(0))) >= LEAST_DEGREES for each in angles)


def _name(part: Node) -> str:
    name = part.name if isinstance(part, Func) else part.function.name if isinstance(part, Apply) else ""
    return name.removeprefix(r"\mathrm{").removesuffix("}")
