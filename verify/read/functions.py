"""The functions that need no declaration, and norms."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from verify.read import vocabulary as v
from verify.read.algebra import product
from verify.read.calculus import starts_derivative
from verify.read.cursor import Cursor, Factor
from verify.read.errors import Unreadable
from verify.read.folds import FOLDS
from verify.read.names import Script
from verify.read.tex.tokens import Token, is_sum, split
from verify.terms import (
    ELEMENTARY,
    ONE,
    ZERO,
    Cases,
    Definition,
    Det,
    Diag,
    Entry,
    Extremum,
    Fold,
    Func,
    Grad,
    Norm,
    Num,
    Sym,
    Term,
    Trace,
    fresh,
    inner,
    rel,
    term,
)

Z = Sym("z")
SIGN = Cases(((rel(Z, ">", 0), ONE), (rel(Z, "<", 0), term(-1)), (rel(Z, "=", 0), ZERO)))
DEFINED = {
    "tan": Func("sin", Z) / Func("cos", Z),
    "coth": Func("cosh", Z) / Func("sinh", Z),
    "sech": 1 / Func("cosh", Z),
    "softplus": Func("log", 1 + Func("exp", Z)),
    "sigmoid": 1 / (1 + Func("exp", -Z)),
    "logit": Func("log", Z / (1 - Z)),
    "relu": Extremum("max", (ZERO, Z)),
    "sign": SIGN,
    "sgn": SIGN,
}
OF_MATRICES: dict[str, Callable[[Term], Term]] = {"tr": Trace, "det": Det, "diag": Diag}
CLOSING_BARS = {
    "|": ("|", r"\rvert"),
    r"\|": (r"\|", r"\rVert"),
    r"\lvert": (r"\rvert", "|"),
    r"\lVert": (r"\rVert", r"\|"),
}


def _applied(name: str, operand: Term) -> Term:
    if name in ELEMENTARY:
        return Func(name, operand)
    if name in OF_MATRICES:
        return OF_MATRICES[name](operand)
    return Definition(rf"\mathrm{{{name}}}", (Z,), DEFINED[name])(operand)


def builtin(p: Cursor) -> Term:
    token, scripts = p.take(), p.scripts()
    name = token.text[1:]
    if p.peek() in ("(", "[", r"\{"):
        start, operand = p.place, p.read(p.bracketed())
        if name in OF_MATRICES and p.peek() == "^" and p.peek(2) in ("T", r"\top"):
            p.place = start
            operand = _bare_operand(p, token)
        elif name in ("log", "det", "tr") and p.peek() == "^":
            raise Unreadable(f"it is not clear whether the power is inside {token.text}; add brackets", p.here)
        goes_on = name in ("log", "tr") and _continues(p) and is_sum(p.tokens[start + 1 : p.place - 1])
    else:
        operand = _bare_operand(p, token)
        goes_on = name == "log" and p.peek() == r"\exp"
    if goes_on:
        p.notes.doubts.append(f"it is not clear whether the next factor is inside {token.text}; add brackets")
        p.notes.shapes_are_sure = False
    if name == "exp" and 1 not in operand.shape:
        raise Unreadable("exp of a matrix may be entrywise or the matrix exponential", token)
    value = _applied(name, operand)
    for script in scripts:
        if script.mark.text == "_" and name == "log":
            value = value if script.label == "_e" else value / Func("log", p.read(script.inside))
        elif script.mark.text == "'" and len(scripts) == 1:
            value = Grad(Definition("", (Z,), _applied(name, Z)), operand)
        elif script.label not in ("^2", "^3", "^4"):
            raise Unreadable(f"cannot read this script on {token.text}", script.mark)
    return p.scripted(value, tuple(script for script in scripts if script.mark.text == "^"))


def _bare_operand(p: Cursor, function: Token) -> Term:
    """In log x, log 2π, sin 2x and log w^T x the operand is clear. In log x y it is not."""
    factors = [Factor("", p.factor(), function)]
    while _continues(p):
        so_far, start, place = product(factors, p.notes), p.here, p.place
        following = p.factor()
        row = so_far.shape[1] != 1 and not following.is_scalar
        multiple = isinstance(factors[0].term, Num) and (
            function.text != r"\log" or start.text == r"\pi" or factors[1:]
        )
        if row or (multiple and start.text not in "(["):
            factors.append(Factor("", following, start))
        elif following.is_scalar or following.shape[0] == 1:
            raise Unreadable(f"it is not clear how far {function.text} reaches; put its argument in brackets", start)
        else:
            p.place = place
            break
    if p.peek() == "/":
        raise Unreadable(f"it is not clear how far {function.text} reaches; put its argument in brackets", p.here)
    return product(factors, p.notes)


def _continues(p: Cursor) -> bool:
    return p.starts_factor() and p.peek() not in v.FUNCTIONS and p.peek() not in FOLDS and not starts_derivative(p)


def extremum(p: Cursor, token: Token) -> Term:
    terms = tuple(p.read(part) for part in split(p.bracketed(), ","))
    if len(terms) < 2:
        raise Unreadable(f"{token.text} needs two or more arguments, or an index", token)
    return Extremum("min" if token.text == r"\min" else "max", terms)


def norm(p: Cursor) -> Term:
    """|x|, ‖x‖ or ||x||, with the subscript that says which norm it is."""
    before = p.peek(-1)
    operand, doubled = _between_bars(p)
    scripts = p.scripts()
    below = [script for script in scripts if script.mark.text == "_"]
    if below:
        value = _named_norm(p, operand, below[0])
    elif 1 in operand.shape:
        value = Norm(operand)
    elif doubled or operand.shape[0] != operand.shape[1]:
        raise Unreadable(r"this norm of a matrix is ambiguous; write \|A\|_F", p.here)
    else:
        value = Det(operand)
        if before != r"\log":
            p.notes.doubts.append(r"|A| was read as a determinant; write \det A or \|A\|_F")
    return p.scripted(value, tuple(script for script in scripts if script not in below[:1]))


def _between_bars(p: Cursor) -> tuple[Term, bool]:
    opener = p.take()
    outer, closers = p.bars, CLOSING_BARS[opener.text]
    start, p.bars = p.place, closers
    try:
        if opener.text in ("|", r"\lvert") and p.peek() == opener.text:
            operand, _ = _between_bars(p)
            if p.accept(*closers):
                return operand, True
            p.place = start
        operand = p.expression()
    finally:
        p.bars = outer
    if not p.accept(*closers):
        raise p.unexpected() if p.peek() else Unreadable(f"{opener.text} is never closed", opener)
    return operand, opener.text in (r"\|", r"\lVert")


def _named_norm(p: Cursor, operand: Term, script: Script) -> Term:
    is_matrix = 1 not in operand.shape
    if script.label in ("_F", "_F r o") or (script.label in ("_2", r"_\ell _ { 2 }") and not is_matrix):
        return Norm(operand)
    if is_matrix:
        raise Unreadable("of the norms of a matrix, only the Frobenius norm is checked", script.mark)
    column = operand if operand.shape[1] == 1 else operand.T
    if script.label in ("_1", r"_\infty"):
        j = fresh(Sym("j", kind="integer"), operand)
        op: Literal["sum", "max"] = "sum" if script.label == "_1" else "max"
        return (
            Norm(operand) if operand.is_scalar else Fold(op, j, ONE, term(column.shape[0]), Norm(Entry(column, j, ONE)))
        )
    weight = p.read(script.inside)
    if weight.is_scalar:
        raise Unreadable("only the 1-, 2- and ∞-norms and norms weighted by a matrix are checked", script.mark)
    return Func("sqrt", inner(column, weight * column))
