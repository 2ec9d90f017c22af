"""Certificates and witnesses: the plain data that search hands to the kernel, and that the JSON stores."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from verify.terms import At, Definition, Family, Function, Node, Prop, Region, Sym, Term, substitute
from verify.terms.node import nodes_in

T = TypeVar("T")


class Rejected(Exception):
    """The kernel does not accept this evidence. That says nothing about whether the claim is true."""


@dataclass(frozen=True, eq=False)
class Known(Node):
    """A statement that is a hypothesis, or evident from them."""

    prop: Prop


@dataclass(frozen=True, eq=False)
class Fact(Node):
    """An entry of the table in `facts`, at these arguments."""

    name: str
    args: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Lemma(Node):
    """A proved claim, with its variables replaced."""

    id: str
    bindings: tuple[tuple[Node, Node], ...] = ()


@dataclass(frozen=True, eq=False)
class Instance(Node):
    """A "for all" statement at these values, outermost first."""

    source: Source
    values: tuple[Term, ...]


Source: TypeAlias = Known | Fact | Lemma | Instance


@dataclass(frozen=True, eq=False)
class Square(Node):
    """The squared norm of a term."""

    root: Term


@dataclass(frozen=True, eq=False)
class Gram(Node):
    """The sum of matrix[i][j] <vectors[i], vectors[j]> for a positive semidefinite matrix: many squares at once."""

    vectors: tuple[Term, ...]
    matrix: tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, eq=False)
class Summand(Node):
    """A weight times factors of known sign. A source stands for its larger side minus its smaller side.

    The weight must evidently be nonnegative, unless a factor is an equation (left minus right). If that equation is
    between matrices it is the only factor, and the weight has its shape and meets it in an inner product.
    """

    weight: Term
    factors: tuple[Source | Square | Gram, ...]


@dataclass(frozen=True, eq=False)
class Proof(Node):
    """A rule of `rules` with its arguments, and a proof of each goal that the rule leaves.

    Most leaves are Proof("combine", (D, Summand, ...)): D * (larger side - smaller side) = the sum of the summands.
    """

    rule: str
    args: tuple[Node, ...] = ()
    parts: tuple[Proof, ...] = ()


@dataclass(frozen=True, eq=False)
class Samples(Node):
    """A function known at finitely many points, each row (point, gradient, value) made of constant terms.

    A convex function may list a point once for each subgradient. For a set the rows are (point, normal, 0), and for an
    operator (point, image, 0).
    """

    rows: tuple[tuple[Term, Term, Term], ...]


@dataclass(frozen=True, eq=False)
class Model(Node):
    """A probability space and densities, up to the numbers that the rest of a witness gives. See `proof.models`."""

    weights: tuple[Term, ...]  # of the faces of one draw
    draws: tuple[tuple[Sym | Family, tuple[int, ...]], ...]  # on which each random value depends
    copies: tuple[tuple[Sym, Sym], ...]  # the first value of a named law is made from the second
    formulas: tuple[tuple[Function, Definition], ...]
    width: Term  # of a step of a density
    times: tuple[tuple[Sym, Term], ...] = ()  # the steps at which a run is written out
    added_fields = 1


@dataclass(frozen=True, eq=False)
class Witness(Node):
    """Exact values for the free variables of `opened(claim)`, dimensions and sample counts included.

    A value is a constant term. Members x[3] are given one by one; those that a recurrence fixes are left out.
    """

    values: tuple[tuple[Sym | At, Term], ...]
    functions: tuple[tuple[Function | Region, Definition | Samples], ...] = ()
    proofs: tuple[tuple[Prop, Proof], ...] = ()  # of hypotheses at these values, where evaluation cannot decide
    model: Model | None = None  # if there is one, the values are those of the claim in that model
    added_fields = 1

    def put_into(self, statement: T) -> T:
        """With the symbols and formulas put in. This is what an entry of `proofs` has to prove."""
        given = [pair for pair in self.values if isinstance(pair[0], Sym)]
        formulas = [pair for pair in self.functions if isinstance(pair[1], Definition)]
        counts = {name: value for name, value in given if isinstance(name, Sym) and name.kind == "count"}
        brought = {each for _, value in (*given, *formulas) for each in value.free}
        around = brought.union(*[node.free for node in nodes_in(statement)])
        if any(one.name == other.name and one is not other for one in brought for other in around):
            raise Rejected("two variables have one name")
        return specialised(statement, {name: substitute(value, counts) for name, value in (*given, *formulas)})


def specialised(statement: T, values: Mapping[Any, Any]) -> T:
    """With these values put in. Two variables of one name must not become one when their sizes come to agree."""
    others = {each for node in nodes_in(statement) for each in node.free} - values.keys()
    if len({substitute(each, values) for each in others}) < len(others):
        raise Rejected("two variables have one name")
    return substitute(statement, values)
