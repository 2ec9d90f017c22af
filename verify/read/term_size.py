"""Refusing a term that is past the limits on size."""

import math
from dataclasses import dataclass

from verify.read.errors import PastLimit
from verify.read.size_limits import DEGREE, DIMENSION, EXPONENTIAL, TERM_DEPTH, TERM_SIZE
from verify.terms import Add, Apply, Definition, Div, Fold, Func, Mul, Node, Num, Pow

HUGE = 1e300


@dataclass(frozen=True)
class Extent:
    depth: int
    size: int
    degree: float
    magnitude: float  # roughly, with every variable at 1


def check_size(root: Node) -> None:
    """Refuse a term that would be too large to compute with, without computing it."""
    known: dict[tuple[Node, tuple[tuple[Node, Extent], ...]], Extent] = {}

    def measure(node: Node, arguments: tuple[tuple[Node, Extent], ...], level: int) -> Extent:
        if level > TERM_DEPTH:
            raise PastLimit(f"the formula is nested more than {TERM_DEPTH} operations deep")
        key = node, arguments
        if key not in known:
            if isinstance(node, Apply) and isinstance(node.function, Definition):
                values = [measure(arg, arguments, level + 1) for arg in node.args]
                bound = dict(arguments) | dict(zip(node.function.params, values, strict=True))
                known[key] = measure(node.function.body, tuple(bound.items()), level + 1)
            else:
                parts = [measure(child, arguments, level + 1) for child in node.children]
                known[key] = dict(arguments).get(node) or _extent(node, parts)
            if known[key].depth > TERM_DEPTH or max(known[key].size, len(known)) > TERM_SIZE:
                raise PastLimit("the formula is too large once its definitions are written out")
        return known[key]

    measure(root, (), 0)


def _extent(node: Node, parts: list[Extent]) -> Extent:
    degree = max((part.degree for part in parts), default=1.0)
    magnitude = max((part.magnitude for part in parts), default=1.0)
    match node:
        case _ if node.is_variable:
            if magnitude > DIMENSION or any(isinstance(n, int) and n > DIMENSION for n in getattr(node, "size", ())):
                raise PastLimit(f"a dimension is past the limit of {DIMENSION:,}")
            return Extent(1, 1, 1.0, 1.0)
        case Num(value):
            degree = math.log2(max(abs(value.numerator), value.denominator)) / 10
            magnitude = float(abs(value)) if abs(value) < HUGE else HUGE
        case Add():
            magnitude = sum(part.magnitude for part in parts)
        case Mul():
            degree, magnitude = parts[0].degree + parts[1].degree, parts[0].magnitude * parts[1].magnitude
        case Div():
            degree, magnitude = parts[0].degree + parts[1].degree, parts[0].magnitude / (parts[1].magnitude or 1)
        case Pow(_, exponent):
            base, power = parts
            degree = max(base.degree, 0.1) * max(power.magnitude, 1)
            negative = isinstance(exponent, Num) and exponent.value < 0
            magnitude = _exp(math.log(base.magnitude or 1) * power.magnitude * (-1 if negative else 1))
        case Func("exp" | "sinh" | "cosh"):
            if magnitude > EXPONENTIAL:
                raise PastLimit(f"the argument of an exponential is past the limit of {EXPONENTIAL:.0e}")
            magnitude = _exp(magnitude)
        case Func("log"):
            magnitude = max(abs(math.log(magnitude or 1)), 1)
        case Fold(op, _, first, last):
            count = 1.0 if first.free or last.free else parts[1].magnitude + parts[2].magnitude
            if count > DIMENSION + 1:
                raise PastLimit(f"a sum or product has more than {DIMENSION:,} terms")
            degree *= count if op == "prod" else 1
    if degree > DEGREE:
        raise PastLimit(f"a power is past the limit of degree {DEGREE:,}, or a number past about 3,000 digits")
    depth = 1 + max((part.depth for part in parts), default=0)
    return Extent(depth, 1 + sum(part.size for part in parts), degree, min(magnitude, HUGE))


def _exp(power: float) -> float:
    return math.exp(min(power, math.log(HUGE)))
