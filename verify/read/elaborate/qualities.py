"""What a class says of a function, and a quality of a matrix or a number."""

from __future__ import annotations

from dataclasses import replace

from verify.read.context.entries import Entry, Hypothesis, Used
from verify.read.context.qualities import CLASSES, MATRICES, OF_CHANCE, OPERATORS, SIGNS, Described
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.forks import Forks
from verify.terms import (
    ONE,
    SCALAR,
    ZERO,
    Add,
    AnyFunction,
    At,
    Div,
    Every,
    ForAll,
    Has,
    Identity,
    Implies,
    Is,
    Mul,
    Node,
    Norm,
    Num,
    OperatorIs,
    Pow,
    Prop,
    Rel,
    Term,
    conjuncts,
    rel,
    value_shape,
    zero,
)
from verify.terms.printing.text import text

TURNED = str.maketrans("<>", "><")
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
    return found + [Hypothesis(each) for each in orders if not _is_plain(each)]


def with_zero_as_stated(used: list[Used], premises: list[Prop], forks: Forks) -> list[Used]:
    """Whoever writes μ ≥ 0 includes the function that is merely convex, or may just be loose. μ = 0 leaves no doubt."""
    stated = conjuncts(*map(_of_one_member, conjuncts(*premises, *(each.prop for _, each in used))))
    relations = [each for each in stated if isinstance(each, Rel)]
    bounds: list[tuple[Term, str]] = [(each.left, each.op) for each in relations if each.right is ZERO]
    bounds += [(each.right, each.op.translate(TURNED)) for each in relations if each.left is ZERO]
    at_least_zero = {_or_its_family(u) for u, op in bounds if op == ">="}

    def as_stated(line: Entry, each: Hypothesis) -> Hypothesis:
        if (mu := _modulus_said_positive(each.prop, line, used)) is None:
            return each
        may_vanish = not at_least_zero.isdisjoint(map(_or_its_family, _factors_and_terms(mu)))
        if mu is ZERO or (mu, "=") in bounds or (may_vanish and not forks.takes(f"{text(mu)} is positive")):
            return replace(each, prop=_or_zero(each.prop))
        return each

    return [(entry, as_stated(entry, each)) for entry, each in used]


def _factors_and_terms(u: Term) -> list[Term]:
    match u:
        case Add(terms):
            return [u, *[part for each in terms for part in _factors_and_terms(each)]]
        case Mul(a, b):
            return [u, *_factors_and_terms(a), *_factors_and_terms(b)]
        case Div(a, _) | Pow(a, _):
            return [u, *_factors_and_terms(a)]
    return [u]


def _or_its_family(u: Term) -> Node:
    return u.family if isinstance(u, At) else u


def _modulus_said_positive(prop: Prop, line: Entry, used: list[Used]) -> Term | None:
    """The μ, if this is the μ > 0 that the line brings by naming a class."""
    for entry, each in used:
        match _of_one_member(each.prop) if entry is line else None:
            case Has(_, name, Term() as c) | OperatorIs(_, name, Term() as c) if name in MODULI:
                if _of_one_member(prop) is rel(c, ">", 0):
                    return c
    return None


def _of_one_member(prop: Prop) -> Prop:
    match prop:
        case Every(body=inner) | ForAll(body=inner) | Implies(conclusion=inner):
            return _of_one_member(inner)
    return prop


def _or_zero(positive: Prop) -> Prop:
    match positive:
        case Every() | ForAll():
            return positive.replace(body=_or_zero(positive.body))
        case Implies(in_range, conclusion):
            return Implies(in_range, _or_zero(conclusion))
    return positive.replace(op=">=")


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
