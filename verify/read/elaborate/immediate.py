"""Other readings of a partial derivative, which follow fewer of the paths from its variable."""

from __future__ import annotations

from verify import terms as t
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.variation import derivative_by, rewritten, underlying
from verify.read.tex.tokens import Token

NAMES_HELD = "a partial derivative holds the other defined quantities fixed"


def may_be_immediate(p: Cursor, at: Token) -> bool:
    """A d or a ∇ follows every path, and so does a ∂ in an erratum."""
    return at.text != r"\nabla" and all(each is not at for each in p.notes.totals) and p.notes.may_broadcast


def with_names_held(p: Cursor, body: t.Term, by: t.Term, at: Token) -> t.Term | None:
    """None unless that reading is taken. ∂z/∂x follows x only where z's formula shows it, and holds other names."""
    whole = underlying(by)
    source = whole.children[0] if isinstance(whole, t.At | t.Apply) else whole
    if not may_be_immediate(p, at) or not isinstance(source, t.Sym | t.Family | t.Definition):
        return None
    twin = source.replace(name=f"{source.name} held")

    def hides_it(node: t.Node) -> bool:
        return _is_a_name(node) and source in t.walk(node.children[0].children[-1])

    def held(node: t.Node) -> t.Node | None:
        return rewritten(node, lambda part: twin if part is source else None) if hides_it(node) else None

    while twin in t.walk(moved := rewritten(body, held)) and source not in t.walk(moved):
        body = rewritten(body, lambda node: node.function.expand(*node.args) if hides_it(node) else None)
    if moved is body or not p.notes.forks.takes(NAMES_HELD, at):
        return None
    found = derivative_by(moved, by, at)
    if isinstance(source, t.Sym) and isinstance(twin, t.Sym):
        return t.substitute(found, {twin: source})
    return rewritten(found, lambda part: source if part is twin else None)


def by_its_argument(p: Cursor, body: t.Term, by: t.Term, at: Token) -> t.Term | None:
    """The same for ∇_x f(tx) as the gradient of f, at tx. In the side that is worked out, that is a slip."""
    link, whole = p.notes.claimed, underlying(by)
    if link is None or at in (link.head or link.tree.children[0].tokens) or at in p.notes.totals:
        return None
    if not (isinstance(body, t.Apply) and isinstance(whole, t.Sym)):
        return None
    call = t.Call.of(body.function, body.args[0]) if isinstance(body.function, t.Function) else None
    f, args = (call.whole, call.args) if call else (body.function, body.args)
    point, *others = [each for each in args if whole in each.free] or [whole]
    if others or point is whole or point.shape != whole.shape or whole in f.free:
        return None
    if not p.notes.forks.takes(f"{whole.name} only names an argument of {f.name}", at):
        return None
    plain = t.applied(f, *(whole if each is point else each for each in args))
    return t.substitute(derivative_by(plain, by, at), {whole: point})


def _is_a_name(node: t.Node) -> bool:
    """An abbreviation, perhaps with an index, and no function of a number."""
    if not (isinstance(node, t.Apply) and isinstance(f := node.function, t.Definition)):
        return False
    return bool(f.name) and all(each.kind != "real" for each in f.params)
