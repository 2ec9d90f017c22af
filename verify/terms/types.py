"""Types: arrays, maps and sets. What may stand for a variable is decided here."""

from dataclasses import dataclass
from typing import TypeAlias

from verify.terms.expressions import SCALAR, Definition, Family, Function, Region, Shape, Term, value_shape
from verify.terms.node import Node, ShapeError


@dataclass(frozen=True)
class Array:
    shape: Shape
    random: bool = False


@dataclass(frozen=True)
class Map:
    """A function, or with `indexed` a family, whose one argument is a whole number."""

    domain: tuple[Shape, ...]
    codomain: Array
    indexed: bool = False


@dataclass(frozen=True)
class Set:
    element: Shape


Type: TypeAlias = Array | Map | Set


def type_of(node: Node) -> Type:
    match node:
        case Term():
            return Array(node.shape, node.is_random)
        case Family(_, size):
            return Map((SCALAR,), Array(size, node.is_random), indexed=True)
        case Function(_, _, codomain):
            return Map(node.arguments, Array(codomain, node.is_random), node.first is not None)
        case Definition(_, params):
            indexed = any(each.kind != "real" for each in params)
            return Map(tuple(each.shape for each in params), Array(value_shape(node), node.is_random), indexed)
        case Region(_, element):
            return Set(element)
    raise ShapeError(f"{type(node).__name__} has no type")


def fits(given: Type, wanted: Type) -> bool:
    """A fixed value may stand for a random one, but not the other way round."""
    match given, wanted:
        case Array(), Array():
            return given.shape == wanted.shape and given.random <= wanted.random
        case Map(), Map():
            same_arguments = (given.domain, given.indexed) == (wanted.domain, wanted.indexed)
            return same_arguments and fits(given.codomain, wanted.codomain)
        case Set(), Set():
            return given == wanted
    return False
