"""Derivatives: ∇, d/dx and ∂/∂w, by a symbol, a component, a member of a family or a defined quantity."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.algebra import product
from verify.read.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.names import TRANSPOSES, Key, Script, as_name, scripts_at
from verify.read.scope import Defined, Meaning, Resolved
from verify.read.spelling import is_letter
from verify.read.symbols import call, differentiated, in_one_argument, lookup
from verify.read.tex.tokens import (
    Token,
    Tokens,
    closing,
    cut,
    find,
    group_end,
    is_bracketed,
    is_sum,
    spell,
    split,
    texts,
)
from verify.read.variation import as_function, derivative_by, moves
from verify.terms import Add, Entry, Family, Function, Grad, Hess, Recurrence, Sym, Term, Transpose, variables
from verify.terms.printing.text import text

DIFFERENTIALS = ("d", r"\partial")


class Leibniz(NamedTuple):
    operand: Tokens  # empty when it follows the fraction
    by: list[Tokens]
    end: int


def leibniz(p: Cursor) -> Leibniz | None:
    """The parts of the fraction here, if it is a derivative."""
    if p.peek() != r"\frac" or p.peek(1) != "{" or p.peek(2) not in DIFFERENTIALS:
        return None
    middle = group_end(p.tokens, p.place + 1)
    end = group_end(p.tokens, middle + 1)
    top, bottom = p.tokens[p.place + 3 : middle], p.tokens[middle + 2 : end]
    (before, *by), _ = cut(bottom, {p.peek(2)})
    if before or not by or not all(part and (is_letter(part[0]) or part[0].text in "({") for part in by):
        return None
    if texts(top[:4]) == ["^", "{", "2", "}"]:
        top = top[4:]
        if len(by) == 1 and texts(by[0][-4:]) == ["^", "{", "2", "}"]:
            by = [by[0][:-4]] * 2
        return Leibniz(top, by, end + 1) if len(by) == 2 else None
    return Leibniz(top, by, end + 1) if len(by) == 1 else None


def starts_derivative(p: Cursor) -> bool:
    return p.peek() in (r"\nabla", r"\partial") or leibniz(p) is not None


def slashed(p: Cursor) -> Leibniz | None:
    """The parts of ∂u/∂x or du/dx, if that starts here."""
    differential = p.peek()
    if differential not in DIFFERENTIALS or p.peek(1) in ("_", "/") or p.find(Key(differential)) is not None:
        return None
    ahead = p.tokens[p.place + 1 : p.place + 100]
    slash = find(ahead, {"/", "+", "-"})
    if not slash or texts(ahead[slash : slash + 2]) != ["/", differential] or slash + 2 == len(ahead):
        return None
    _, end = scripts_at(ahead, slash + 3)
    return Leibniz(ahead[:slash], [ahead[slash + 2 : end]], p.place + 1 + end)


def fraction_derivative(p: Cursor, parts: Leibniz) -> Term:
    at, p.place = p.here, parts.end
    p.notes.has_layout = True
    if not parts.operand:
        return _operator(p, parts.by, at)
    if p.peek() == "(" and as_name(parts.operand) and (evaluated := _at_point(p, parts, at)) is not None:
        return evaluated
    inside = p.over(parts.operand)
    if (direct := _of_call(inside, parts.by, at)) is not None and not inside.peek():
        return direct
    return _derivatives(p, p.read(parts.operand), [p.read(by) for by in parts.by], at)


def _at_point(p: Cursor, parts: Leibniz, at: Token) -> Term | None:
    """∂f/∂x (a) is the derivative at a, unless the bracket may as well be a factor."""
    found, end = lookup(p.over(parts.operand)), closing(p.tokens, p.place) + 1
    if found is None or not _takes_arguments(found.meaning):
        return None
    bracket = p.tokens[p.place : end]
    value = None
    with suppress(Unreadable):
        value = _of_call(p.over([*parts.operand, *bracket]), parts.by, at, anywhere=True)
    if value is not None and not (value.is_scalar and is_sum(bracket[1:-1])):
        p.place = end
        return value
    p.notes.doubts += ["the bracket after a derivative may be a factor or its argument"] * (value is not None)
    return None


def _takes_arguments(meaning: Meaning) -> bool:
    return isinstance(meaning, Function) or (isinstance(meaning, Defined) and bool(meaning.slots))


def nabla(p: Cursor) -> Term:
    at, scripts = p.take(), p.scripts()
    below = [script.inside for script in scripts if script.mark.text == "_"]
    above = [script for script in scripts if script.mark.text != "_"]
    order = 1 + sum(script.label == "^2" for script in above)
    after = tuple(script for script in above if script.label != "^2")
    if (
        len(below) > 1
        or any(script.label not in TRANSPOSES for script in after)
        or (at.text != r"\nabla" and not below)
    ):
        raise Unreadable(f"cannot read this use of {at.text}", at)
    if below:
        by = below[0]
        if texts(by[: len(by) // 2]) == texts(by[len(by) // 2 :]) and by:
            by, order = by[: len(by) // 2], 2
        return p.scripted(_operator(p, [by] * order, at), after)
    found = lookup(p) if p.peek() and (is_letter(p.here) or p.here.text[0] == "\\") else None
    if found and _takes_arguments(found.meaning):
        if any(script.label not in TRANSPOSES[:2] for script in found.rest):
            raise Unreadable(f"cannot read the gradient of {found.name}", at)
        p.place = found.end
        return p.scripted(differentiated(p, found, order), (*after, *found.rest))
    body = p.factor()
    arrays = [each for each in variables(body) if isinstance(each, Sym) and not each.is_scalar]
    if len(arrays) != 1 or p.starts_factor() or isinstance(body, Sym):
        raise Unreadable(r"say with respect to what the gradient is taken, as in \nabla_w", at)
    return p.scripted(_derivatives(p, body, [arrays[0]] * order, at), after)


def _of_call(p: Cursor, by: list[Tokens], at: Token, *, anywhere: bool = False) -> Term | None:
    """∇_w L(v), where w only names the argument: the derivative of L, at v."""
    start, name = p.place, as_name(by[0])
    found = lookup(p) if p.peek() and is_letter(p.here) else None
    if name is None or found is None or found.rest or not isinstance(found.meaning, Function | Defined):
        return None
    p.place = found.end
    function, args = call(p, found)
    try:
        variable = p.read(by[0])
    except Undeclared:
        variable = None
    if isinstance(function, Function):
        places = [0] if variable is None or variable.shape == function.domain else []
    else:
        places = [n for n, param in enumerate(function.params) if param is variable or param.name == str(name)]
    if places and spell(by[-1]).removeprefix(spell(by[0])) in ("", "^{T}", r"^{\top}") and function(*args).is_scalar:
        point, others = args[places[0]], args[: places[0]] + args[places[0] + 1 :]
        if variable is None or (
            isinstance(variable, Sym)
            and not any(variable in part.free for part in (function, *others))
            and (
                anywhere
                or point is variable
                or (variable not in point.free and (at.text == r"\nabla" or not point.is_scalar))
            )
        ):
            return (Grad if len(by) == 1 else Hess)(in_one_argument(function, args, places[0]), point)
    p.place = start
    return None


def _operator(p: Cursor, by: list[Tokens], at: Token) -> Term:
    """A derivative of what follows. How far it reaches must follow from the brackets or the types."""
    start = p.place
    if (direct := _of_call(p, by, at)) is not None:
        raised = p.peek() == "^" and (direct.is_scalar or p.peek(2) not in ("T", r"\top"))
        if not raised and not (direct.is_scalar and p.starts_factor()):
            return direct
    p.place = start
    wrt = [p.read(tokens) for tokens in by]
    if p.peek() in ("[", r"\{"):
        body = p.read(p.bracketed())
        if p.peek() != "^" or (body.is_scalar and p.peek(2) in ("T", r"\top")):
            return _derivatives(p, body, wrt, at)
        p.place = start
    if p.tokens[0] is at and (summed := _whole_sum(p, wrt[0])) is not None:
        return _derivatives(p, summed, wrt, at)
    factors = p.factors(until_derivative=True)
    varying = [n for n, (factor, _) in enumerate(factors) if any(moves(factor.term, each) for each in wrt)] or [0]
    readings: list[tuple[Term, int]] = []
    for count in range(varying[0] + 1, len(factors) + 1):
        body = product([factor for factor, _ in factors[:count]], p.notes)
        if body.is_scalar or wrt[0].is_scalar or (count == len(factors) and not readings):
            readings.append((body, count))
    whole = [reading for reading in readings if reading[1] > varying[-1]]
    body, count = whole[0] if whole else readings[-1]
    if readings[0][1] < count:
        first_end, following = p.tokens[factors[readings[0][1] - 1][1] - 1], factors[readings[0][1]][0]
        if first_end.text in (")", "]") or following.sign:
            raise Unreadable("it is not clear how far this derivative reaches; put its operand in brackets", at)
    p.place = factors[count - 1][1]
    if p.peek() in v.SIGNS and not is_bracketed(p.tokens[start : p.place]) and _goes_on(p, wrt[0]):
        p.notes.doubts.append("it is not clear whether the derivative covers the terms after it; add brackets")
    value = _derivatives(p, body, wrt, at)
    return value.T if body.is_scalar and _ends_in_its_transpose(p, texts(p.tokens[start : p.place]), at) else value


def _ends_in_its_transpose(p: Cursor, operand: list[str], at: Token) -> bool:
    """In ∇_w f(w)^T v the transpose belongs to the gradient. In ∇_A tr AB^T it belongs to B."""
    ending = "".join(operand[-4:])
    if ending != r"^{\top}" and (ending != "^{T}" or p.scope.entry(Key("T")) is not None):
        return False
    of_matrix = not {r"\tr", r"\det"}.isdisjoint(operand)
    if operand[-5] == ")" and (of_matrix or (operand[0] == "(" and not p.starts_factor())):
        raise Unreadable("it is not clear whether the derivative or its operand is transposed; add brackets", at)
    return not of_matrix


def _whole_sum(p: Cursor, by: Term) -> Term | None:
    """In ∇_w a - b with a scalar b, the gradient can only be that of the whole sum."""
    if by.is_scalar or not is_sum(rest := p.tokens[p.place :]) or p.bars:
        return None
    terms = [term for term, _ in p.over(rest).terms()]
    if len(terms) < 2 or not all(term.is_scalar for term in terms) or not moves(Add(tuple(terms[1:])), by):
        return None
    return p.expression()


def _goes_on(p: Cursor, by: Term) -> bool:
    """Whether the next term has the scalar variable in it, and no derivative of its own."""
    following = split(p.tokens[p.place + 1 : p.place + 100], "+", "-")[0]
    spelled = set(texts(following))
    return by.is_scalar and not spelled & {*DIFFERENTIALS, "'"} and any(each.name in spelled for each in by.free)


def _derivatives(p: Cursor, body: Term, wrt: list[Term], at: Token) -> Term:
    if not moves(body, wrt[0]) and body.free:
        p.notes.doubts.append(f"by the context lines, {text(body)} does not depend on {text(wrt[0])}")
    for entry in p.scope.entries:
        for hypothesis in entry.state.hypotheses if isinstance(entry.state, Resolved) else ():
            rule = hypothesis.prop
            if isinstance(rule, Recurrence) and rule.sequence in body.free and wrt[0] in rule.free:
                raise Unreadable("derivatives through a recurrence are not checked", at)
    plain = [each.operand if isinstance(each, Transpose) else each for each in wrt]
    if len(wrt) == 2 and plain[0] is plain[1] and not isinstance(plain[0], Entry):
        return Hess(*as_function(body, plain[0], at))
    for by in reversed(wrt):
        body = derivative_by(body, by, at)
    return body


def primed(base: Term, script: Script) -> Term:
    """(u)' for a scalar u: its derivative, when it has only one variable."""
    reals = [
        each for each in variables(base) if not isinstance(each, Function) and getattr(each, "kind", "real") == "real"
    ]
    if reals and all(isinstance(each, Sym | Family) and each.size != (1, 1) for each in reals):
        return base
    if len(reals) != 1 or not isinstance(reals[0], Sym):
        raise Unreadable("it is not clear with respect to what this prime differentiates", script.mark)
    return derivative_by(base, reals[0], script.mark)
