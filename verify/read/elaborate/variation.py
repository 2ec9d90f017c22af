"""The derivative of a term by a quantity that need not be a symbol: a component, a member or a defined value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from verify.read.elaborate.indices import natural_range
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms import (
    ONE,
    Apply,
    At,
    Definition,
    Entry,
    Family,
    Function,
    Grad,
    Identity,
    Node,
    Num,
    Pow,
    ShapeError,
    Sym,
    Term,
    Transpose,
    fresh,
    jacobian,
    substitute,
    walk,
    zero,
)
from verify.terms.node import nodes_in
from verify.terms.printing.text import text

N = TypeVar("N", bound=Node)


def underlying(part: Term) -> Term:
    """The array that a component or a transpose is taken of."""
    return underlying(part.operand) if isinstance(part, Entry | Transpose) else part


def moves(body: Term, by: Term) -> bool:
    return any(free in body.free for free in underlying(by).free if not isinstance(free, Sym) or free.kind == "real")


def derivative_by(body: Term, by: Term, at: Token) -> Term:
    match by:
        case Entry(array, row, column) if body.is_scalar:
            return Entry(Grad(*as_function(body, array, at)), row, column)
        case Transpose(vector) if vector.shape[1] == 1 and body.shape in (vector.shape, (1, 1)):
            gradient = Grad(*as_function(body, vector, at))
            return gradient.T if body.is_scalar else gradient
        case Pow(Sym(r"\sigma", kind="real") as deviation, Num(value)) if value == 2:
            return Grad(*as_function(body, deviation, at)) / (2 * deviation)
        case Entry() | Transpose():
            raise Unreadable("only a scalar can be differentiated by a component or a row", at)
    try:
        return (Grad if body.is_scalar or by.is_scalar else jacobian)(*as_function(body, by, at))
    except ShapeError as error:
        raise Unreadable(str(error), at) from None


def as_function(body: Term, by: Term, at: Token) -> tuple[Definition, Term]:
    """`body` as a function of the quantity `by`, and the point at which to differentiate that."""
    if isinstance(by, Sym) and by.kind == "real":
        return Definition("", (by,), body), by
    source = by.family if isinstance(by, At) else by.function if isinstance(by, Apply) else None
    if source is None or isinstance(source, Function):
        s = fresh(Sym("s", by.shape), body, by)
        outer = rewritten(exposed(body, by), lambda node: s if node is by else None)
        if s not in outer.free or moves(outer, by):
            raise Unreadable(f"cannot differentiate with respect to {text(by)}", at)
        return Definition("", (s,), outer), by
    body = exposed(body, source)
    s = fresh(Sym("s", by.shape), body, by, taken=[n.name for n in walk(body) if isinstance(n, Sym)])
    uses = [n for n in walk(body) if isinstance(n, At | Apply) and n.children[0] is source]
    rebound = any(n.binder and not by.free.isdisjoint(_bound_by(n)) and by in walk(n) for n in walk(body))
    if uses == [by] and not rebound:
        return Definition("", (s,), rewritten(body, lambda node: s if node is by else None)), by
    if not body.free:
        return Definition("", (s,), body), by
    k = fresh(Sym("k", kind="integer"), body, by)
    indexed = isinstance(source, Family) or [param.kind for param in source.params] == ["integer"]
    member = source[k] if isinstance(source, Family) else source(k) if indexed else by
    first, last = natural_range(k, member) or (None, None)
    if not uses or first is not ONE or last is None:
        raise Unreadable(f"it is not clear how this depends on {text(by)}", at)
    # Each member moves by s times Kronecker's delta. The index is put in last, so that no sum captures it.
    j = fresh(Sym("j", kind="integer"), taken=[n.name for n in walk(body) if isinstance(n, Sym)])
    delta = Identity((last, last))
    moved = rewritten(body, lambda n: n + Entry(delta, n.children[1], j) * s if n in uses else None)
    return substitute(Definition("", (s,), moved), {j: by.children[1]}), zero(by.shape)


def _bound_by(node: Node) -> list[Node]:
    assert node.binder is not None
    return list(nodes_in(getattr(node, node.binder)))


def exposed(body: N, source: Node) -> N:
    """`body` with the definitions that hide uses of `source` written out."""

    def opened(node: Node) -> Term | None:
        if isinstance(node, Apply) and isinstance(f := node.function, Definition) and source in walk(f.body):
            return exposed(f.expand(*node.args), source)
        return None

    return rewritten(body, opened)


def rewritten(root: N, change: Callable[[Any], Node | None]) -> N:
    done: dict[Node, Node] = {}

    def visit(node: Any) -> Any:
        if node not in done:
            done[node] = node.map(visit) if (new := change(node)) is None else new
        return done[node]

    changed: N = visit(root)
    return changed
