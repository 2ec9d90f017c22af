"""The immutable tree that terms, statements, certificates and witnesses are all made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar
from weakref import ref

T = TypeVar("T")


class ShapeError(TypeError):
    """A formula whose parts do not fit together. The message says what to change."""


if TYPE_CHECKING:
    from functools import cached_property

    remembered = cached_property
else:

    class remembered:
        """`functools.cached_property` without the lock that it takes before Python 3.12, which triples its cost."""

        def __init__(self, compute):
            self.compute, self.name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            found = instance.__dict__[self.name] = self.compute(instance)
            return found


_ALIVE: dict[tuple[Any, ...], ref[Any]] = {}  # a WeakValueDictionary, without its callbacks in Python


class Interned(type):
    """Equal nodes are one object, so `==` and hashing cost nothing however deep the tree is."""

    def __call__(cls, *args: Any, **named: Any) -> Any:
        written = (cls, *args)
        if not named and (held := _ALIVE.get(written)) and (node := held()) is not None:
            return node
        node = type.__call__(cls, *args, **named)
        settled = (cls, *node.fields)
        if named or settled != written:
            node = _interned(settled, node)
        return node if named else _interned(written, node)


def _interned(key: tuple[Any, ...], node: Any) -> Any:
    if (held := _ALIVE.get(key)) and (earlier := held()) is not None:
        return earlier
    _ALIVE[key] = ref(node, partial(_ALIVE.pop, key))
    return node


class Node(metaclass=Interned):
    """A frozen dataclass whose fields are nodes, plain data, or tuples of these."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    binder: ClassVar[str | None] = None  # the field that holds the bound symbol, or a tuple of them
    scope: ClassVar[tuple[str, ...]] = ()  # the fields in which they are bound
    is_variable: ClassVar[bool] = False
    spans_outcomes: ClassVar[bool] = False  # it speaks of all outcomes, as an expectation does
    added_fields: ClassVar[int] = 0  # last fields that a results file leaves out where they have their defaults

    @remembered
    def fields(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self.__match_args__])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields

    @remembered
    def children(self) -> tuple[Node, ...]:
        found: list[Node] = []
        for each in self.fields:
            if isinstance(each, Node):
                found.append(each)
            elif isinstance(each, tuple):
                found += nodes_in(each)
        return tuple(found)

    @remembered
    def free(self) -> frozenset[Any]:
        """The symbols, families and functions that occur unbound, dimensions included. Unordered: see `variables`."""
        if self.binder is None:
            found = _free_in(self.children)
            return found | {self} if self.is_variable else found
        inside = _free_in(nodes_in(tuple(getattr(self, name) for name in (self.binder, *self.scope))))
        outside = [getattr(self, name) for name in self.__match_args__ if name not in (self.binder, *self.scope)]
        bound = set(nodes_in(getattr(self, self.binder)))
        if dependent := sorted(free.name for free in inside - bound if free.free & bound):
            raise ShapeError(f"the size of {dependent[0]} depends on a symbol that is bound here; use another name")
        if (random := {each for each in bound if each.is_random}) and any(
            part.spans_outcomes and part.free & random for part in walk(*self.children)
        ):
            raise ShapeError("a random symbol that is bound here cannot stand inside an expectation")
        return (inside - bound) | _free_in(nodes_in(tuple(outside)))

    @property
    def is_random(self) -> bool:
        """Whether it may vary with the outcome."""
        return self._is_random

    @remembered
    def _is_random(self) -> bool:
        return getattr(self, "nature", "") == "random" or any(each.is_random for each in self.children)

    def replace(self, **changes: Any) -> Self:
        return type(self)(*[changes.get(name, getattr(self, name)) for name in self.__match_args__])

    def map(self, change: Callable[[Any], Any]) -> Self:
        """The same kind of node with `change` applied to each child. Knows nothing of binders."""
        return type(self)(*map_nodes(change, self.fields))


def _free_in(nodes: Iterable[Node]) -> frozenset[Any]:
    found: frozenset[Any] = frozenset()
    for node in nodes:
        if not (free := node.free) <= found:
            found = free if found <= free else found | free
    return found


def nodes_in(value: object) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            if isinstance(item, Node):
                yield item
            elif isinstance(item, tuple):
                yield from nodes_in(item)


def map_nodes(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, Node):
        return change(value)
    return tuple([map_nodes(change, item) for item in value]) if isinstance(value, tuple) else value


def walk(*roots: Node) -> Iterator[Node]:
    """Every distinct node below the roots, parents first, in the order written."""
    seen: set[Node] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += node.children[::-1]


def variables(*roots: Node) -> list[Any]:
    """The free symbols, families and functions, in order of first appearance."""
    free = _free_in(roots)
    return [node for node in walk(*roots) if node in free]


def fresh(variable: T, *avoid: Node, taken: Iterable[str] = ()) -> T:
    """`variable`, renamed if its name is taken or is free in one of `avoid`."""
    original: Any = variable
    names = {free.name for free in _free_in(avoid)}.union(taken)
    if original.name not in names:
        return variable
    stem = original.name.split("^{(")[0]
    renamed: T = original.replace(name=next(name for n in count(1) if (name := f"{stem}^{{({n})}}") not in names))
    return renamed


def substitute(node: T, mapping: Mapping[Any, Any]) -> T:
    """Replace free variables all at once, renaming bound ones that would capture.

    A symbol maps to a term, a function to a function or definition, and a family to a family or to a definition
    that takes the index.
    """
    done: dict[Node, Any] = {}

    def visit(part: Node) -> Any:
        if part in mapping:
            return mapping[part]
        if part.free.isdisjoint(mapping):
            return part
        if part.spans_outcomes and any(mapping[old].is_random > old.is_random for old in part.free & mapping.keys()):
            raise ShapeError("a random value cannot stand for a constant inside an expectation")
        if part not in done:
            done[part] = part.map(visit) if part.binder is None else _under_binder(part, mapping, visit)
        return done[part]

    result: T = map_nodes(visit, node)
    return result


def _under_binder(node: Node, mapping: Mapping[Any, Any], visit: Callable[[Node], Any]) -> Node:
    assert node.binder is not None
    inner = {old: new for old, new in mapping.items() if old in node.free}
    bound: list[Any] = list(nodes_in(getattr(node, node.binder)))
    values = list(inner.values())
    renamed: dict[Any, Any] = {}
    for symbol in bound:
        others = [other.name for other in (*bound, *renamed.values()) if other is not symbol]
        renamed[symbol] = fresh(symbol.map(visit), node, *values, taken=others)
    # A free variable that stands for itself stays in the mapping, which keeps its size from being replaced.
    inner = {old: new for old, new in (inner | renamed).items() if not (old is new and old in renamed)}
    changes = {name: substitute(getattr(node, name), inner) for name in node.scope}
    changes[node.binder] = map_nodes(renamed.get, getattr(node, node.binder))
    return type(node)(
        *[changes[n] if n in changes else map_nodes(visit, getattr(node, n)) for n in node.__match_args__]
    )
