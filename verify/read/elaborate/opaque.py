"""Operators with a number for their value and no theory here. Each is an unknown function of its arguments.

What holds for every function holds for the one that is meant, so the algebra around it can be proved. A counterexample
would have to give it values, so nothing is refuted.
"""

from __future__ import annotations

from verify import terms as t
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.names import Key
from verify.read.syntax.tree import Bars, Script

ROUNDINGS = {(r"\lfloor", r"\rfloor"): "floor", (r"\lceil", r"\rceil"): "ceil", (r"\lfloor", r"\rceil"): "round"}
MEMBERSHIP, SIZE, NORM = r"\mathbf{1}_", "|", r"\mathrm{norm}"
NAMES = tuple(rf"\mathrm{{{name}}}" for name in (*ROUNDINGS.values(), "lg"))


def atom(name: str, *args: t.Term) -> t.Term:
    return t.applied(t.Function(name, args[-1].shape, leading=tuple(each.shape for each in args[:-1])), *args)


def of_a_number(name: str, operand: t.Term) -> t.Term:
    if not operand.is_scalar:
        raise Unreadable(f"{name} of a vector or matrix is not checked")
    return atom(rf"\mathrm{{{name}}}", operand)


def rounded(p: Cursor, tree: Bars) -> t.Term:
    p.take()
    return of_a_number(ROUNDINGS[tree.start.text, tree.tokens[-1].text], p.read(tree.inside))


def other_norm(p: Cursor, operand: t.Term, script: Script) -> t.Term:
    """‖x‖_p, ‖A‖_* or ‖f‖_H. A subscript that has a value is one more argument."""
    tokens = script.body.tokens
    is_label = len(tokens) == 1 and not tokens[0].text.isdigit() and p.find(Key(tokens[0].text)) is None
    if is_label:
        return atom(NORM + str(script), operand)
    try:
        return atom(NORM, p.read(script.body), operand)
    except Undeclared:
        raise Unreadable("it is not clear which norm this is", script.mark) from None


def unnamed_norm(p: Cursor, matrix: t.Term) -> t.Term:
    """‖A‖ may be the operator norm, the Frobenius norm or the nuclear norm, of which the first is the least."""
    p.notes.by_convention(r"\|A\| of a matrix was read as any number that is at least its operator norm")
    return t.Extremum("max", (t.OperatorNorm(matrix), atom(NORM, matrix)))


def has_unnamed_norm(claim: t.Claim) -> bool:
    return any(isinstance(each, t.Function) and each.name == NORM and not each.leading for each in t.variables(claim))


def compares_norms(goal: t.Prop) -> bool:
    """Whether it has two values of norms with no theory here, as ‖a − b‖_p and ‖b − a‖_p are."""
    calls = {each for each in t.walk(goal) if isinstance(each, t.Apply) and isinstance(each.function, t.Function)}
    return sum(each.function.name.startswith(NORM) for each in calls) > 1


def note_unknowns(p: Cursor, claim: t.Claim) -> None:
    """They may also have come from a definition."""
    notes = p.notes
    for each in t.variables(claim):
        if p.scope.declaring(each) is not None:
            continue
        if each.name.startswith((NORM, *NAMES)):
            notes.by_convention(f"{each.name} was taken as any function that has a value where it is used")
        elif each.name.startswith((MEMBERSHIP, SIZE)):
            name = each.name.removeprefix(MEMBERSHIP)[1:-1]
            notes.by_convention(f"{name} was taken as any finite set")
