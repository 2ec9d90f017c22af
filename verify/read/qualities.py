"""What follows `be` or `is` in a context line: classes of functions and qualities of matrices and numbers."""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.kernel import theory
from verify.read.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.phrases import Phrase
from verify.read.scope import Hypothesis
from verify.read.tex.tokens import Tokens
from verify.terms import AnyFunction, Has, Identity, Is, Norm, Num, Prop, Rel, Relation, Term, rel, zero

CLASSES = {
    "twice continuously differentiable": "twice differentiable",
    "continuously differentiable": "differentiable",
    "quasi convex": "quasiconvex",
    "lipschitz continuous": "lipschitz",
    **{name: name for name in theory.CLASSES},
}
WITH_CONSTANT = [name for name, record in theory.CLASSES.items() if record.takes_constant]
MATRICES: dict[str, str] = {
    "symmetric": "symmetric",
    "positive semi definite": "positive semidefinite",
    "psd": "positive semidefinite",
    "positive definite": "positive definite",
    "spd": "positive definite",
    "invertible": "invertible",
    "non singular": "invertible",
}
SIGNS: dict[str, Relation] = {"positive": ">", "non negative": ">=", "negative": "<", "non zero": "!="}
KNOWN = (*CLASSES, *MATRICES, *SIGNS, "orthogonal", "unit")
SPELLINGS = "|".join(f"({words.replace(' ', '[ -]?')})" for words in KNOWN)
WORD = re.compile(rf"(?<![A-Za-z\\])(?:{SPELLINGS})\b", re.IGNORECASE)
FILLER = re.compile(r"(?:[\s,.]|(?:and|an?|function|matrix|vector)(?![^\s,.]))*")


class Described(NamedTuple):
    word: str
    constant: Tokens  # of a class; empty when it has none


def qualities(phrase: Phrase) -> list[Described]:
    found, start = [], 0
    for word in [*WORD.finditer(phrase.text), None]:
        filler = FILLER.match(phrase.text, start)
        assert filler is not None
        before = phrase.part(filler.end(), word.start() if word else None)
        name = KNOWN[word.lastindex - 1] if word and word.lastindex else ""
        constant = before.text.rstrip()
        if bool(constant) != (CLASSES.get(name) in WITH_CONSTANT) or (constant and not constant.endswith("-")):
            known = r"convex, concave, differentiable, L-smooth, \mu-strongly convex, G-Lipschitz, symmetric, "
            raise Unreadable(f"cannot read `{phrase.text.strip()}`; write {known}positive definite or invertible")
        if word:
            found.append(Described(name, before.part(0, len(constant) - 1).tokens() if constant else ()))
            start = word.end()
    return found


def of_function(p: Cursor, function: AnyFunction, described: list[Described]) -> list[Hypothesis]:
    """The classes, with their constants positive and μ ≤ L."""
    found: list[Hypothesis] = []
    constants: dict[str, Term] = {}
    for word, tokens in described:
        if word not in CLASSES:
            raise Unreadable(f"a function cannot be {word}")
        constant = p.read(tokens) if tokens else None
        found.append(Hypothesis(Has(function, CLASSES[word], constant), function if function.is_variable else None))
        if constant is not None:
            constants[CLASSES[word]] = constant
    orders = [rel(constant, ">", 0) for constant in constants.values()]
    if {"strongly convex", "smooth"} <= constants.keys():
        orders.append(rel(constants["strongly convex"], "<=", constants["smooth"]))
    return found + [Hypothesis(order) for order in orders if not _is_plain(order)]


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
        else:
            raise Unreadable(f"only a function can be {word}")
    return found
