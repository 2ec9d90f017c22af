"""The random symbols and members that a term is a function of, and what the hypotheses say of their joint law."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, TypeAlias

from verify import terms as t
from verify.kernel.algebra.rational import Atom
from verify.kernel.algebra.signs import NIL
from verify.kernel.evidence import Rejected
from verify.terms.node import nodes_in

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

Source: TypeAlias = t.Sym | t.At | t.Family  # a family stands for all its members
Sources: TypeAlias = frozenset[Source]
Apart: TypeAlias = frozenset[Sources]  # pairs of members whose indices are taken to differ


@lru_cache(maxsize=4096)
def sources(node: t.Node, is_sure_to_be_used: bool = True) -> Sources:
    """A member is named only if it exists wherever the term has a value."""
    match node:
        case _ if not node.is_random:
            return frozenset()
        case t.Sym() | t.Family() if node.nature == "random":
            return frozenset([node]).union(*map(sources, node.children))
        case t.At(t.Family(nature="random") as family, index) if is_sure_to_be_used and not index.is_random:
            return frozenset([node]).union(*map(sources, family.children))
        case t.Expectation(_, given):
            return frozenset().union(*[sources(each, is_sure_to_be_used) for each in given])
        case t.Cases(((t.Rel() as guard, value), *rest)):
            later = [sources(part, False) for part in (value, *[each for branch in rest for each in branch])]
            return sources(guard, is_sure_to_be_used).union(*later)
    is_sure = is_sure_to_be_used and not isinstance(node, t.Cases) and (_has_a_term(node) or not node.binder)
    found = frozenset().union(*[sources(each, is_sure) for each in node.children])
    return frozenset(each if each.free <= node.free else whole(each) for each in found)


def _has_a_term(node: t.Node) -> bool:
    if isinstance(node, t.Fold):
        return node.first is t.ONE and isinstance(node.last, t.Sym) and node.last.kind == "count"
    return isinstance(node, t.Table)


def whole(source: Source) -> Any:
    return source.family if isinstance(source, t.At) else source


def covers(known: Iterable[Source], wanted: Iterable[Source]) -> bool:
    known = set(known)
    return all(each in known or whole(each) in known for each in wanted)


def in_order(found: Iterable[Source]) -> list[Source]:
    return sorted(found, key=repr)


def replaced(node: Any, source: Source, value: t.Term) -> Any:
    """With a value for one source. An expectation inside keeps its own outcomes."""
    if node is source:
        return value
    if node.spans_outcomes or not node.is_random:
        return node
    if node.binder is not None and not source.free.isdisjoint(nodes_in(getattr(node, node.binder))):
        raise Rejected("a binder hides the index of a member")
    if node.binder is not None:  # this renames what would capture the value
        spare = t.fresh(t.Sym("spare", value.shape), node, taken=[getattr(each, "name", "") for each in t.walk(node)])
        return t.substitute(node.map(lambda part: replaced(part, source, spare)), {spare: value})
    return node.map(lambda part: replaced(part, source, value))


def instances(context: Context, members: Iterable[Source]) -> Iterator[t.Prop]:
    """Each hypothesis, and those about a whole family at the index of each of these members."""
    places = [each for each in in_order(members) if isinstance(each, t.At)]
    for prop in context.hypotheses:
        if not isinstance(prop, t.Every | t.ForAll):
            yield prop
            continue
        for member in places:
            yield from _at_member(prop, member)


@lru_cache(maxsize=4096)
def _at_member(prop: t.Every | t.ForAll, member: t.At) -> tuple[t.Prop, ...]:
    body = for_each_member(prop, member.family) if isinstance(member.family, t.Family) else None
    return () if body is None else tuple(t.conjuncts(prop.replace(body=body).at(member.index)))


def for_each_member(prop: t.Prop, family: t.Family) -> t.Prop | None:
    """What the statement says at each index of the family, if it speaks of them all."""
    match prop:
        case t.Every(_, first, last, body) if (first, last) == (t.term(family.first), family.last):
            return body
        case t.ForAll(index, body) if index.kind == "integer" or (
            index.kind != "real" and family.first >= (index.kind == "count")
        ):
            starts = isinstance(body, t.Implies) and body.premise is t.rel(index, ">=", family.first)
            return body.conclusion if starts and isinstance(body, t.Implies) else body
    return None


def drawn_variable(prop: t.Prop) -> tuple[Any, t.Law] | None:
    """The symbol or the whole family to which a hypothesis gives a law."""
    if isinstance(prop, t.Distributed):
        return (prop.subject, prop.law) if isinstance(prop.subject, t.Sym) and prop.subject.is_random else None
    for family in t.variables(prop) if isinstance(prop, t.Every | t.ForAll) else ():
        body = for_each_member(prop, family) if isinstance(family, t.Family) and family.nature == "random" else None
        if isinstance(body, t.Distributed) and body.subject is family[prop.fields[0]]:
            return family, body.law
    return None


def plain(context: Context, observed: t.Node) -> Source | None:
    """The source that it is, if it is one, as the normal form writes it."""
    if isinstance(observed, t.Family):
        return observed
    found = context.algebra.leaf(observed) if isinstance(observed, t.Sym | t.At | t.Apply) else None
    if isinstance(found, t.Term):  # a loop would never leave a member that is defined by itself
        return plain(context, found)
    written = found.term if isinstance(found, Atom) else None
    return written if isinstance(written, t.Sym | t.At) and sources(written) == {written} else None


def law_of(context: Context, source: Source) -> t.Law | None:
    for prop in instances(context, [source]):
        if isinstance(prop, t.Distributed) and plain(context, prop.subject) is source:
            return prop.law
    return None


def is_sample(context: Context, family: Any, *, identical: bool = False) -> bool:
    kinds: tuple[Any, ...] = ("identical",) if identical else ("identical", "any")
    return isinstance(family, t.Family) and any(t.Sample(family, each) in context.hypotheses for each in kinds)


def are_apart(context: Context, one: Source, other: Source, apart: Apart) -> bool:
    if not (isinstance(one, t.At) and isinstance(other, t.At)):
        return False
    algebra = context.algebra
    return frozenset((one, other)) in apart or not algebra.sign(algebra.value(one.index - other.index)) & NIL


def independent(context: Context, left: Sources, right: Sources, apart: Apart = frozenset()) -> bool:
    if not left or not right:
        return True
    both = left | right
    if left & right:
        return False
    if len({*map(whole, both)}) == 1:
        pairs = [(one, other) for one in left for other in right]
        return is_sample(context, whole(pairs[0][0])) and all(are_apart(context, *pair, apart) for pair in pairs)
    for prop in instances(context, both):
        if isinstance(prop, t.Independent):
            groups, rest = [], both
            for part in filter(None, (plain(context, each) for each in prop.parts)):
                groups.append(group := frozenset(each for each in rest if covers([part], [each])))
                rest -= group
            splits = not rest and both not in groups
            if splits and all(independent(context, left & group, right & group, apart) for group in groups):
                return True
    return False


def undecided_pair(context: Context, found: Sources, apart: Apart) -> tuple[t.At, t.At] | None:
    """Two members of a sample that are either one or independent."""
    for one, other in combinations(in_order(found), 2):
        if not (isinstance(one, t.At) and isinstance(other, t.At) and one.family is other.family):
            continue
        if is_sample(context, one.family) and not are_apart(context, one, other, apart):
            return one, other
    return None
