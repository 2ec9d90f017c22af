"""A premise on one member or value, as in z_i ≥ 0 ⟹ Σ_j z_j ≥ 0, may be meant of them all."""

from collections.abc import Iterator

from verify.read.elaborate.assumptions import quantified
from verify.read.forks import Forks
from verify.terms import Apply, At, Entry, Function, Grad, Hess, Node, Prop, Rel, Section, Sym, variables, walk

FOR_EVERY = "its premise holds for every"


def for_every_place(premises: list[Prop], goal: Prop, forks: Forks) -> list[Prop]:
    """What that second reading adds to them."""
    gone_through = {head for head, place in _places(goal) if not place.free <= goal.free}
    loose = {
        symbol
        for head, place in _places(*premises)
        for symbol in place.free
        if head in gone_through or (symbol not in goal.free and head in goal.free)
    }
    loose |= {symbol for each in premises for symbol in _as_a_rule(each, goal)}
    sizes = {size for each in variables(*premises) for part in each.children for size in part.free}
    symbols = [u for u in variables(*premises) if u in loose - sizes and isinstance(u, Sym) and not u.is_random]
    if not symbols or not forks.takes(f"{FOR_EVERY} {' and '.join(each.name for each in symbols)}"):
        return []
    about = [each for each in premises if not each.free.isdisjoint(symbols)]
    ranges = [each for each in about if all(place.free.isdisjoint(symbols) for _, place in _places(each))]
    return [quantified(each, symbols, ranges) for each in about if each not in ranges]


def _as_a_rule(premise: Prop, goal: Prop) -> set[Node]:
    """The x of f(x) = x², which has it on both sides, if the goal has f elsewhere or has its derivative."""
    if not isinstance(premise, Rel) or premise.op != "=":
        return set()
    stated = set(walk(premise))
    uses = (each for each in walk(goal) if isinstance(each, At | Apply | Grad | Hess) and each not in stated)
    elsewhere = {head for head, _ in _places(*uses)}
    own = {symbol for head, place in _places(premise) if head in elsewhere for symbol in place.free}
    return own & premise.left.free & premise.right.free


def scope_doubts(premises: list[Prop], goal: Prop, universal: list[Sym]) -> Iterator[str]:
    """As in "A = 0 if Au = 0 for all u"."""
    absent = {each for each in universal if each.kind == "real"} - goal.free
    names = {each for each in goal.free if getattr(each, "kind", "") != "count"}
    if any(each.free & absent and each.free & names for each in premises):
        yield "a `for all` may belong to the premise alone"


def _places(*props: Node) -> Iterator[tuple[Node, Node]]:
    """Each family, array or unknown function, with an index or argument at which it is used."""
    for node in walk(*props):
        match node:
            case At(head, index):
                yield head, index
            case Entry(head, row, column):
                yield from ((head, row), (head, column))
            case Apply(Function() as f) | Grad(Function() as f) | Hess(Function() as f):
                whole = f.whole if isinstance(f, Section) else f
                yield from ((whole, each) for each in node.children if each is not whole)
