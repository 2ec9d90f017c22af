"""What a class says of a function, and a quality of a matrix or a number."""

from __future__ import annotations

from verify.read.context.entries import Hypothesis, Used
from verify.read.context.qualities import CLASSES, MATRICES, OF_CHANCE, OPERATORS, SIGNS, Described
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.forks import Forks
from verify.terms import (
    ONE,
    SCALAR,
    AnyFunction,
    Has,
    Identity,
    Is,
    Norm,
    Num,
    OperatorIs,
    Prop,
    Rel,
    Term,
    conjuncts,
    rel,
    value_shape,
    zero,
)
from verify.terms.printing.text import text

MODULI = ("strongly convex", "strongly monotone", "cocoercive")  # at 0, each is a class in its own right


def of_function(p: Cursor, function: AnyFunction, described: list[Described]) -> list[Hypothesis]:
    """The classes, with their constants positive and μ ≤ L."""
    found: list[Hypothesis] = []
    constants: dict[str, Term] = {}
    for word, written in described:
        if value_shape(function) != SCALAR and (word in OPERATORS or CLASSES.get(word) == "lipschitz"):
            constant = ONE if word == "non expansive" else p.read(written) if written else None
            quality = OPERATORS.get(word, "lipschitz").replace("nonexpansive", "lipschitz")
            found.append(Hypothesis(OperatorIs(function, quality, constant), is_structural=True))
            constants |= {} if constant is None else {quality: constant}
            continue
        if word not in CLASSES:
            raise Unreadable(f"a function cannot be {word}")
        constant = p.read(written) if written else None
        found.append(Hypothesis(Has(function, CLASSES[word], constant), is_structural=True))
        if constant is not None:
            constants[CLASSES[word]] = constant
    orders = [rel(constant, ">", 0) for constant in constants.values()]
    if {"strongly convex", "smooth"} <= constants.keys():
        orders.append(rel(constants["strongly convex"], "<=", constants["smooth"]))
    moduli = [rel(constants[name], ">", 0) for name in MODULI if name in constants]
    return found + [Hypothesis(each, unless_zero_is_allowed=each in moduli) for each in orders if not _is_plain(each)]


def with_zero_as_stated(used: list[Used], premises: list[Prop], forks: Forks) -> list[Used]:
    """Whoever writes μ ≥ 0 includes the function that is merely convex, or may just be loose."""
    stated = conjuncts(*premises, *(each.prop for _, each in used))

    def gives_way(each: Hypothesis) -> bool:
        if not (each.unless_zero_is_allowed and isinstance(each.prop, Rel)):
            return False
        c = each.prop.left
        return (rel(c, ">=", 0) in stated or rel(0, "<=", c) in stated) and not forks.takes(f"{text(c)} is positive")

    return [(entry, each) for entry, each in used if not gives_way(each)]


def _is_plain(order: Rel) -> bool:
    if not isinstance(order.left, Num) or not isinstance(order.right, Num):
        return False
    return (order.left.value > order.right.value) == (order.op == ">")


def of_value(value: Term, described: list[Described]) -> list[Prop]:
    found: list[Prop] = []
    for word, _ in described:
        if word in MATRICES:
            found.append(Is(value, MATRICES[word]))
        elif word in SIGNS:
            found.append(Rel(value, SIGNS[word], zero(value.shape)))
        elif word == "orthogonal":
            found += [Rel(product, "=", Identity(value.shape)) for product in (value.T * value, value * value.T)]
        elif word == "unit":
            found.append(rel(Norm(value), "=", 1))
        elif word in OF_CHANCE:
            if not value.is_random:
                raise Unreadable("say that a symbol is random where it is declared")
        else:
            raise Unreadable(f"only a function can be {word}")
    return found
