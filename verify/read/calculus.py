"""Derivatives: ∇, d/dx and ∂/∂w, by a symbol, a component, a member of a family or a defined quantity."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from verify.read.algebra import product
from verify.read.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.indices import natural_range
from verify.read.names import Key, Script, as_name
from verify.read.scope import Defined, Resolved
from verify.read.spelling import is_letter
from verify.read.symbols import call, differentiated, in_one_argument, lookup
from verify.read.tokens import Token, Tokens, cut, group_end, texts
from verify.terms import (
    ONE,
    Apply,
    At,
    Definition,
    Entry,
    Family,
    Function,
    Grad,
    Hess,
    Identity,
    Node,
    Recurrence,
    ShapeError,
    Sym,
    Term,
    Transpose,
    fresh,
    substitute,
    variables,
    walk,
    zero,
)
from verify.terms.node import nodes_in
from verify.terms.text import text

DIFFERENTIALS = ("d", r"\partial")
TRANSPOSES = ("^T", r"^\top", "'")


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


def fraction_derivative(p: Cursor, parts: Leibniz) -> Term:
    at, p.place = p.here, parts.end
    if not parts.operand:
        return _operator(p, parts.by, at)
    inside = p.over(parts.operand)
    if (direct := _of_call(inside, parts.by, at)) is not None and not inside.peek():
        return direct
    return _derivatives(p, p.read(parts.operand), [p.read(by) for by in parts.by], at)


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
        if order == 2 and texts(by[: len(by) // 2]) == texts(by[len(by) // 2 :]):
            by = by[: len(by) // 2]
        return p.scripted(_operator(p, [by] * order, at), after)
    found = lookup(p) if p.peek() and (is_letter(p.here) or p.here.text[0] == "\\") else None
    if found and (isinstance(found.meaning, Function) or (isinstance(found.meaning, Defined) and found.meaning.slots)):
        if any(script.label not in TRANSPOSES[:2] for script in found.rest):
            raise Unreadable(f"cannot read the gradient of {found.name}", at)
        p.place = found.end
        return p.scripted(differentiated(p, found, order), (*after, *found.rest))
    body = p.factor()
    arrays = [each for each in variables(body) if isinstance(each, Sym) and not each.is_scalar]
    if len(arrays) != 1 or p.starts_factor() or isinstance(body, Sym):
        raise Unreadable(r"say with respect to what the gradient is taken, as in \nabla_w", at)
    return p.scripted(_derivatives(p, body, [arrays[0]] * order, at), after)


def _of_call(p: Cursor, by: list[Tokens], at: Token) -> Term | None:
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
    if places and texts(by[0]) == texts(by[-1]) and function(*args).is_scalar:
        point, others = args[places[0]], args[: places[0]] + args[places[0] + 1 :]
        if variable is None or (
            isinstance(variable, Sym)
            and not any(variable in part.free for part in (function, *others))
            and (point is variable or (variable not in point.free and (at.text == r"\nabla" or not point.is_scalar)))
        ):
            return (Grad if len(by) == 1 else Hess)(in_one_argument(function, args, places[0]), point)
    p.place = start
    return None


def _operator(p: Cursor, by: list[Tokens], at: Token) -> Term:
    """A derivative of what follows. How far it reaches must follow from the brackets or the types."""
    start = p.place
    if (direct := _of_call(p, by, at)) is not None and not (
        direct.is_scalar and (p.starts_factor() or p.peek() == "^")
    ):
        if p.peek() != "^" or p.peek(2) in ("T", r"\top"):
            return direct
    p.place = start
    wrt = [p.read(tokens) for tokens in by]
    if p.peek() in ("[", r"\{"):
        body = p.read(p.bracketed())
        if p.peek() != "^" or (body.is_scalar and p.peek(2) in ("T", r"\top")):
            return _derivatives(p, body, wrt, at)
        p.place = start
    factors = p.factors(until_derivative=True)
    varying = [n for n, (factor, _) in enumerate(factors) if any(_moves(factor.term, each) for each in wrt)] or [0]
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
    # In ∇_w f(w)^T v the transpose belongs to the gradient.
    if body.is_scalar and texts(p.tokens[p.place - 4 : p.place]) in (["^", "{", t, "}"] for t in ("T", r"\top")):
        if not wrt[0].is_scalar and (p.tokens[p.place - 2].text != "T" or p.scope.entry(Key("T")) is None):
            return _derivatives(p, body, wrt, at).T
    return _derivatives(p, body, wrt, at)


def _moves(body: Term, by: Term) -> bool:
    while isinstance(by, Entry | Transpose):
        by = by.operand
    return any(free in body.free for free in by.free if not isinstance(free, Sym) or free.kind == "real")


def _derivatives(p: Cursor, body: Term, wrt: list[Term], at: Token) -> Term:
    if not _moves(body, wrt[0]) and body.free:
        p.notes.doubts.append(f"by the context lines, {text(body)} does not depend on {text(wrt[0])}")
    for entry in p.scope.entries:
        for hypothesis in entry.state.hypotheses if isinstance(entry.state, Resolved) else ():
            rule = hypothesis.prop
            if isinstance(rule, Recurrence) and rule.sequence in body.free and wrt[0] in rule.free:
                raise Unreadable("derivatives through a recurrence are not checked", at)
    plain = [each.operand if isinstance(each, Transpose) else each for each in wrt]
    if len(wrt) == 2 and plain[0] is plain[1] and not isinstance(plain[0], Entry):
        return Hess(*_as_function(body, plain[0], at))
    for by in reversed(wrt):
        body = derivative_by(body, by, at)
    return body


def derivative_by(body: Term, by: Term, at: Token) -> Term:
    match by:
        case Entry(array, row, column) if body.is_scalar:
            return Entry(Grad(*_as_function(body, array, at)), row, column)
        case Transpose(vector) if vector.shape[1] == 1 and body.shape in (vector.shape, (1, 1)):
            gradient = Grad(*_as_function(body, vector, at))
            return gradient.T if body.is_scalar else gradient
        case Entry() | Transpose():
            raise Unreadable("only a scalar can be differentiated by a component or a row", at)
    if not body.is_scalar and not by.is_scalar and not (isinstance(body, Grad) and body.at is by):
        raise Unreadable("a Jacobian depends on the layout convention", at)
    try:
        return Grad(*_as_function(body, by, at))
    except ShapeError as error:
        raise Unreadable(str(error), at) from None


def _as_function(body: Term, by: Term, at: Token) -> tuple[Definition, Term]:
    """`body` as a function of the quantity `by`, and the point at which to differentiate that."""
    if isinstance(by, Sym) and by.kind == "real":
        return Definition("", (by,), body), by
    source = by.family if isinstance(by, At) else by.function if isinstance(by, Apply) else None
    if source is None or isinstance(source, Function):
        raise Unreadable(f"cannot differentiate with respect to {text(by)}", at)
    body = _exposed(body, source)
    s = fresh(Sym("s", by.shape), body, by, taken=[n.name for n in walk(body) if isinstance(n, Sym)])
    uses = [n for n in walk(body) if isinstance(n, At | Apply) and n.children[0] is source]
    rebound = any(n.binder and not by.free.isdisjoint(_bound_by(n)) and by in walk(n) for n in walk(body))
    if uses == [by] and not rebound:
        return Definition("", (s,), _rewritten(body, lambda node: s if node is by else None)), by
    k = fresh(Sym("k", kind="integer"), body, by)
    indexed = isinstance(source, Family) or [param.kind for param in source.params] == ["integer"]
    member = source[k] if isinstance(source, Family) else source(k) if indexed else by
    first, last = natural_range(k, member) or (None, None)
    if not uses or first is not ONE or last is None:
        raise Unreadable(f"it is not clear how this depends on {text(by)}", at)
    # Each member moves by s times Kronecker's delta. The index is put in last, so that no sum captures it.
    j = fresh(Sym("j", kind="integer"), taken=[n.name for n in walk(body) if isinstance(n, Sym)])
    delta = Identity((last, last))
    moved = _rewritten(body, lambda n: n + Entry(delta, n.children[1], j) * s if n in uses else None)
    return substitute(Definition("", (s,), moved), {j: by.children[1]}), zero(by.shape)


def _bound_by(node: Node) -> list[Node]:
    assert node.binder is not None
    return list(nodes_in(getattr(node, node.binder)))


def _exposed(body: Term, source: Node) -> Term:
    """`body` with the definitions that hide uses of `source` written out."""

    def opened(node: Node) -> Term | None:
        if isinstance(node, Apply) and isinstance(f := node.function, Definition) and source in walk(f.body):
            return _exposed(f.expand(*node.args), source)
        return None

    return _rewritten(body, opened)


def _rewritten(root: Term, change: Callable[[Any], Term | None]) -> Term:
    done: dict[Node, Node] = {}

    def visit(node: Any) -> Any:
        if node not in done:
            done[node] = change(node) or node.map(visit)
        return done[node]

    rewritten: Term = visit(root)
    return rewritten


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
