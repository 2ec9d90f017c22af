"""The functions that need no declaration, and norms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

from verify.read import vocabulary as v
from verify.read.elaborate import finite_sets, opaque
from verify.read.elaborate.algebra import product
from verify.read.elaborate.angles import ARCS, CIRCULAR, in_its_unit, in_radians
from verify.read.elaborate.bases import in_its_base
from verify.read.elaborate.calculus import starts_derivative
from verify.read.elaborate.cursor import Cursor, Factor
from verify.read.elaborate.folds import FOLDS
from verify.read.elaborate.matrices import is_declared
from verify.read.errors import Unreadable
from verify.read.syntax.bounds import is_symbol
from verify.read.syntax.densities import written_density
from verify.read.syntax.names import (
    TRANSPOSES,
)
from verify.read.syntax.spine import Spine
from verify.read.syntax.tree import (
    Bars,
    Script,
    Tree,
    items,
)
from verify.read.tex.tokens import Token, is_sum, texts
from verify.terms import (
    ELEMENTARY,
    ONE,
    ZERO,
    Apply,
    Cases,
    Definition,
    Det,
    Diag,
    Entry,
    Extremum,
    Fold,
    Func,
    Function,
    Grad,
    Norm,
    Num,
    OperatorNorm,
    Pi,
    Sym,
    Term,
    Trace,
    fresh,
    inner,
    on_each_entry,
    rel,
    softmax,
    term,
    walk,
)

Z = Sym("z")
SIGN = Cases(((rel(Z, ">", 0), ONE), (rel(Z, "<", 0), term(-1)), (rel(Z, "=", 0), ZERO)))
SIGN_WITHOUT_ZERO = Cases(((rel(Z, ">=", 0), ONE), (rel(Z, "<", 0), term(-1))))
ARCSIN = 2 * Func("arctan", Z / (1 + Func("sqrt", 1 - Z**2)))
DEFINED = {
    "tan": Func("sin", Z) / Func("cos", Z),
    "cot": Func("cos", Z) / Func("sin", Z),
    "sec": 1 / Func("cos", Z),
    "csc": 1 / Func("sin", Z),
    "arcsin": ARCSIN,
    "arccos": Pi() / 2 - ARCSIN,
    "arsinh": Func("log", Z + Func("sqrt", Z**2 + 1)),
    "arcosh": Func("log", Z + Func("sqrt", Z**2 - 1)),
    "artanh": Func("log", (1 + Z) / (1 - Z)) / 2,
    "csch": 1 / Func("sinh", Z),
    "coth": Func("cosh", Z) / Func("sinh", Z),
    "sech": 1 / Func("cosh", Z),
    "softplus": Func("log", 1 + Func("exp", Z)),
    "sigmoid": 1 / (1 + Func("exp", -Z)),
    "logit": Func("log", Z / (1 - Z)),
    "relu": Extremum("max", (ZERO, Z)),
    "sign": SIGN,
    "sgn": SIGN,
}
ANGULAR = (*CIRCULAR, "sinh", "cosh", "tanh")
INVERSES = {name: f"arc{name}" for name in ("sin", "cos", "tan")} | {f"{n}h": f"ar{n}h" for n in ("sin", "cos", "tan")}
OF_MATRICES: dict[str, Callable[[Term], Term]] = {"tr": Trace, "det": Det, "diag": Diag}


def _applied(name: str, operand: Term) -> Term:
    if name in ELEMENTARY:
        return Func(name, operand)
    if name in OF_MATRICES:
        return OF_MATRICES[name](operand)
    if name == "lg":  # to the base 2 or 10
        return opaque.of_a_number(name, operand)
    if name == "softmax" and (operand.is_scalar or 1 not in operand.shape):
        raise Unreadable("softmax is checked only of a vector")
    if name == "softmax":
        return softmax(operand) if operand.shape[1] == 1 else softmax(operand.T).T
    return on_each_entry(Definition(rf"\mathrm{{{name}}}", (Z,), DEFINED[name]), operand)


def builtin(p: Cursor) -> Term:
    token, scripts = p.take().start, p.scripts()
    name = token.text[1:]
    if name == "log" and any(script.label == "_1" for script in scripts):
        raise Unreadable("a base of several digits needs braces", token)
    if name in INVERSES and [script.label for script in scripts] == ["^- 1"]:
        p.notes.by_convention(f"{token.text}^{{-1}} was read as {INVERSES[name]}")
        name, scripts = INVERSES[name], ()
    if p.peek() in ("(", "[", r"\{"):
        start, inside = p.place, p.bracketed()
        operand = p.read(inside)
        if name in ("tr", "det") and p.next_script in TRANSPOSES[:2]:
            p.place = start
            operand = _bare_operand(p, token)
        elif name in ("log", "det", "tr") and p.peek() == "^":
            raise Unreadable(f"it is not clear whether the power is inside {token.text}; add brackets", p.here)
        elif _may_be_raised(p, inside) and p.notes.forks.takes(f"the power is inside {name}", token):
            operand = p.scripted(operand, p.scripts())
        goes_on = name in ("log", "tr") and _continues(p) and is_sum(inside.tokens)
        goes_on = goes_on and (name == "log" or not _next_is_scalar(p))  # which a trace lets out
        if p.items[start].start.text == "(" and not is_symbol(inside.tokens):
            operand = _with_what_follows(p, token, operand, is_bare=False)
    else:
        operand = _with_what_follows(p, token, _bare_operand(p, token), is_bare=True)
        goes_on = name == "log" and p.peek() == r"\exp"
        if name == "log" and operand is ONE and p.peek() in v.SIGNS and p.peek(1) != r"\log":
            p.notes.doubts.append(r"the term after \log 1 may be inside it; add brackets")
    if goes_on:
        p.notes.guess(f"it is not clear whether the next factor is inside {token.text}; add brackets")
    if name == "exp" and 1 not in operand.shape:
        raise Unreadable("exp of a matrix may be entrywise or the matrix exponential", token)
    operand = in_radians(p.notes, operand) if name in CIRCULAR else operand
    if name == "log" and operand is ZERO:
        p.notes.doubts.append(r"\log 0 may have its value by a convention")
    value = _applied(name, operand)
    value = in_its_unit(p.notes, value) if name in ARCS else value
    if DEFINED.get(name) is SIGN and p.notes.forks.takes("the sign of 0 is 1"):
        value = on_each_entry(Definition(rf"\mathrm{{{name}}}", (Z,), SIGN_WITHOUT_ZERO), operand)
    if name == "log" and token.font != v.NATURAL and all(script.mark.text != "_" for script in scripts):
        value = in_its_base(p.notes, value)
    for script in scripts:
        if script.mark.text == "_" and name == "log":
            value = value if script.label == "_e" else value / Func("log", p.read(script.body))
        elif script.mark.text == "'" and len(scripts) == 1:
            value = on_each_entry(partial(Grad, Definition("", (Z,), _applied(name, Z))), operand)
        elif script.label not in ("^2", "^3", "^4"):
            raise Unreadable(f"cannot read this script on {token.text}", script.mark)
    return p.scripted(value, tuple(script for script in scripts if script.mark.text == "^"))


def _may_be_raised(p: Cursor, inside: Tree) -> bool:
    """The power in sin (x + y)² may be inside. That in sin(x)² is not."""
    return p.peek() == "^" and p.next_script not in TRANSPOSES and not is_symbol(inside.tokens)


def _with_what_follows(p: Cursor, function: Token, operand: Term, *, is_bare: bool) -> Term:
    """The other readings of cos (n + 1)x, log a · b, log 2 cosh x and log 1/N Σ x_i take in the factors after."""
    factors, of_a_matrix = [Factor("", operand, function)], function.text in (r"\tr", r"\det")
    takes = p.notes.forks.needs if of_a_matrix else p.notes.forks.takes
    while (p.peek() in v.PRODUCTS or p.starts_factor()) and not starts_derivative(p):
        sign = p.peek() if p.peek() in v.PRODUCTS else ""
        following = p.peek(bool(sign))
        is_apart = following in v.FUNCTIONS and (not is_bare or (operand.free and function.text[1:] in ANGULAR))
        is_outside = of_a_matrix and following in v.FUNCTIONS
        if is_apart or is_outside or following == function.text or (function.text == r"\sqrt" and not is_bare):
            break
        if not takes(f"the next factor is inside {function.text[1:]}", p.here):
            break
        p.place += bool(sign)
        start = p.here
        factors.append(Factor(sign, p.factor(), start))
    return product(factors, p.notes)


def _bare_operand(p: Cursor, function: Token) -> Term:
    """In log x, log 2π, sin 2x and log w^T x the operand is clear. In log x y it is not."""
    start_of_operand = p.place
    factors = [Factor("", p.factor(), function)]
    first_end = p.place
    while _continues(p) and not _is_a_score(p, function, start_of_operand):
        so_far, start, place = product(factors, p.notes), p.here, p.place
        following = p.factor()
        row = so_far.shape[1] != 1 and not following.is_scalar
        multiple = isinstance(factors[0].term, Num) and (
            function.text != r"\log" or start.text == r"\pi" or factors[1:]
        )
        if multiple and not row and p.notes.forks.takes(f"the last factor is outside {function.text[1:]}", start):
            p.place = place
            break
        if row or (multiple and start.text not in "(["):
            factors.append(Factor("", following, start))
        elif following.is_scalar or following.shape[0] == 1:
            raise Unreadable(f"it is not clear how far {function.text} reaches; put its argument in brackets", start)
        else:
            p.place = place
            break
    if p.peek() == "/":
        raise Unreadable(f"it is not clear how far {function.text} reaches; put its argument in brackets", p.here)
    if function.text in (r"\det", r"\tr") and len(factors) > 1 and factors[0].term.shape[0] == factors[0].term.shape[1]:
        if p.must_be_array and len(factors) == 2 and p.items[0].start is function and not p.peek():
            p.place = first_end  # det A B is a matrix only if B is outside
            return factors[0].term
        _note_reach(p, function, factors)
    return product(factors, p.notes)


def _is_a_score(p: Cursor, function: Token, start: int) -> bool:
    """∇ log p(x) R(x) is the score times R, as a logarithm of p R is never meant."""
    before = Spine(p.items, start - 1)
    while isinstance(before.item(-1), Script):
        before.place -= 1
    is_of_a_density = written_density(Spine(p.items, start)) and not written_density(Spine(p.items, p.place))
    return function.text == r"\log" and before.peek(-1) == r"\nabla" and bool(is_of_a_density)


def _note_reach(p: Cursor, function: Token, factors: list[Factor]) -> None:
    """det A B may be the scalar det A times B. So may tr A B, though tr AB is the trace of the product."""
    p.notes.shapes_are_sure = False
    if function.text == r"\det" or any(factor.start.spaced for factor in factors[1:]):
        guess = f"it is not clear whether the next factor is inside {function.text}; add brackets"
        (p.notes.guesses if p.notes.brackets else p.notes.if_not_scalar).append(guess)


def _next_is_scalar(p: Cursor) -> bool:
    return p.over(p.items[p.place :]).factor().is_scalar


def _continues(p: Cursor) -> bool:
    return p.starts_factor() and p.peek() not in v.FUNCTIONS and p.peek() not in FOLDS and not starts_derivative(p)


def extremum(p: Cursor, token: Token) -> Term:
    terms = tuple(p.read(part) for part in items(p.bracketed()))
    if len(terms) < 2:
        raise Unreadable(f"{token.text} needs two or more arguments, or an index", token)
    return Extremum("min" if token.text == r"\min" else "max", terms)


def norm(p: Cursor, tree: Bars) -> Term:
    """|x|, ‖x‖ or ||x||, with the subscript that says which norm it is."""
    if (count := finite_sets.size(p, tree)) is not None:
        return count
    before = p.peek(-1)
    p.take()
    operand = p.read(tree.inside)
    scripts = p.scripts()
    below = [script for script in scripts if script.mark.text == "_"]
    if operand.is_scalar and tree.doubled:
        _note_other_norms(p, operand, below)
    is_of_a_vector = not (below or tree.doubled or operand.is_scalar) and 1 in operand.shape
    if is_of_a_vector and p.notes.forks.needs("single bars act on each entry"):
        value = on_each_entry(Norm, operand)
    elif is_of_a_vector and p.notes.forks.takes("single bars are the 1-norm"):
        value = _of_magnitudes("sum", operand)
    elif below:
        value = _named_norm(p, operand, below[0])
    elif 1 in operand.shape:
        value = Norm(operand)
        if operand.is_scalar and tree.start.text == r"\lvert":  # around a number, each pair is an absolute value
            for _ in range((len(tree.tokens) - len(tree.inside.tokens)) // 2 - 1):
                value = Norm(value)
    elif tree.doubled:
        value = opaque.unnamed_norm(p, operand)
    elif operand.shape[0] != operand.shape[1]:
        raise Unreadable(r"this norm of a matrix is ambiguous; write \|A\|_F", tree.start)
    else:
        value = Det(operand)
        if before != r"\log" and not is_declared(p, operand, "positive definite") and not _is_inverted(p, tree):
            p.notes.by_convention(r"|A| was read as a determinant; write \det A or \|A\|_F")
    return p.scripted(value, tuple(script for script in scripts if script not in below[:1]))


def _note_other_norms(p: Cursor, number: Term, below: list[Script]) -> None:
    """Double bars around a random number or a value of a function may measure all its values."""
    is_called = any(isinstance(each, Apply) and isinstance(each.function, Function) for each in walk(number))
    if (number.is_random and not p.notes.expectations) or (is_called and below and below[0].label != "_2"):
        notes = p.notes.guesses if below else p.notes.doubts
        notes.append("this may be the norm of a function, and not of its value")


def _is_inverted(p: Cursor, bars: Bars) -> bool:
    """Beside its inverse, as in a normal density, |A| is no norm."""
    return "".join(texts(bars.inside.tokens)) + "^{-1}" in "".join(texts(p.notes.whole))


def _of_magnitudes(op: Literal["sum", "max"], vector: Term) -> Term:
    column, j = vector if vector.shape[1] == 1 else vector.T, fresh(Sym("j", kind="integer"), vector)
    return Fold(op, j, ONE, term(column.shape[0]), Norm(Entry(column, j, ONE)))


def _named_norm(p: Cursor, operand: Term, script: Script) -> Term:
    is_matrix = 1 not in operand.shape
    if script.label in ("_F", "_F r o") or (script.label in ("_2", r"_\ell _ { 2 }") and not is_matrix):
        return Norm(operand)
    is_told_apart = script.label == "_o p" or "_{F" in "".join(texts(p.notes.whole))
    if is_matrix and script.label in ("_2", "_o p"):
        if not is_told_apart and p.notes.forks.takes("the 2-norm of a matrix is that of its entries"):
            return Norm(operand)
        return OperatorNorm(operand)
    if is_matrix:
        return opaque.other_norm(p, operand, script)
    column = operand if operand.shape[1] == 1 else operand.T
    if script.label in ("_1", r"_\infty"):
        return Norm(operand) if operand.is_scalar else _of_magnitudes("sum" if script.label == "_1" else "max", operand)
    if script.label in ("_*", "_p", "_q") or (weight := p.read(script.body)).is_scalar:
        return opaque.other_norm(p, operand, script)
    return Func("sqrt", inner(column, weight * column))
