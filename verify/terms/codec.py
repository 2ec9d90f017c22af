"""Nodes as JSON. Reading builds data only, and checks each field against its declared type."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from verify.terms import expressions
from verify.terms.node import Node

N = TypeVar("N", bound=Node)
_KINDS: dict[str, type[Node]] = {}
LONGEST = 3_000_000  # nodes, written out: a few rows that share their parts can stand for a formula that never prints
RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


class FormatError(ValueError):
    """Data that is not a well-formed node."""


def encode(root: Node) -> list[list[Any]]:
    """One row [kind, field, ...] for each distinct node, the root last. {"node": k} refers to an earlier row."""
    rows: list[list[Any]] = []
    numbers: dict[Node, int] = {}

    def write(value: object) -> object:
        if isinstance(value, Node):
            if value not in numbers:
                rows.append([type(value).__name__, *map(write, _stored_fields(value))])
                numbers[value] = len(rows) - 1
            return {"node": numbers[value]}
        if isinstance(value, Fraction):
            return {"rational": str(value)}
        return [write(item) for item in value] if isinstance(value, tuple) else value

    write(root)
    return rows


def _stored_fields(node: Node) -> tuple[Any, ...]:
    fields, names = node.fields, node.__match_args__
    for _ in range(node.added_fields):
        if fields[-1] == getattr(type(node), names[len(fields) - 1]):
            fields = fields[:-1]
    return fields


def decode(rows: object, expected: type[N]) -> N:
    nodes: list[Node] = []
    lengths: dict[Node, int] = {}

    def read(value: object) -> object:
        match value:
            case {"node": int(number)} if 0 <= number < len(nodes):
                return nodes[number]
            case {"rational": str(text)} if RATIONAL.fullmatch(text):
                return Fraction(text)
            case list():
                return tuple(map(read, value))
            case None | int() | str() if not isinstance(value, bool):
                return value
        raise FormatError(f"row {len(nodes)} holds {str(value)[:40]}, which is not a field")

    for row in rows if isinstance(rows, list) else ():
        match row:
            case [str(name), *data] if kind := _kind_named(name):
                nodes.append(_build(kind, [read(item) for item in data]))
                lengths[nodes[-1]] = 1 + sum(lengths.get(each, 1) for each in _printed_parts(nodes[-1]))
                if lengths[nodes[-1]] > LONGEST:
                    raise FormatError(f"row {len(nodes) - 1} is too long to write out")
            case _:
                raise FormatError(f"row {len(nodes)} is not a known kind of node")
    if not nodes or not isinstance(nodes[-1], expected):
        raise FormatError(f"expected the rows of a {expected.__name__}")
    return nodes[-1]


def _printed_parts(node: Node) -> Iterator[Node]:
    return (each for each in node.children if not (isinstance(each, expressions.Definition) and each.name))


def _kind_named(name: str) -> type[Node] | None:
    if name not in _KINDS:  # more kinds appear as the kernel is imported
        _KINDS.update({kind.__name__: kind for kind in _concrete_kinds(Node)})
    return _KINDS.get(name)


def _concrete_kinds(base: type[Node]) -> Iterator[type[Node]]:
    for kind in base.__subclasses__():
        if "__dataclass_fields__" in vars(kind):
            yield kind
        yield from _concrete_kinds(kind)


@cache
def _field_types(kind: type) -> list[Any]:
    hints = get_type_hints(kind, localns=vars(expressions))
    return [hints[name] for name in vars(kind)["__match_args__"]]


def _build(kind: type[Node], fields: list[object]) -> Node:
    types = _field_types(kind)
    if not 0 <= len(types) - len(fields) <= kind.added_fields or not all(map(_conforms, fields, types)):
        raise FormatError(f"wrong fields for {kind.__name__}")
    try:
        node = kind(*fields)
    except (TypeError, ValueError) as error:
        raise FormatError(f"ill-formed {kind.__name__}: {error}") from error
    return node


def _conforms(value: object, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Literal:
        return value in args
    if origin in (Union, UnionType):
        return any(_conforms(value, option) for option in args)
    if origin is tuple and isinstance(value, tuple):
        wanted = args[:1] * len(value) if args[-1] is ... else args
        return len(wanted) == len(value) and all(map(_conforms, value, wanted))
    return hint is object or (origin is None and isinstance(value, hint))
