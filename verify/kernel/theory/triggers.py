"""When search should try a fact, and at which arguments. A wrong trigger can lose a proof, and never makes one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.terms import Node, Term


@dataclass(frozen=True)
class AtPoints:
    """For a function in all the classes `of`: at the function, the constants of those classes, and its points.

    The sharpest facts together say all that can be said about the points. The textbook ones give plainer proofs.
    """

    stage: Literal["sharpest", "textbook"]
    points: Literal["ordered pair", "pair", "one", "minimiser and one"]
    of: tuple[str, ...]
    unless: tuple[str, ...] = ()


@dataclass(frozen=True)
class AtOperands:
    """At each two of the operands that these functions have in the goal, `neutral` among them."""

    functions: tuple[str, ...]
    neutral: Term
    further: Callable[[list[Term]], list[tuple[Term, Term]]]  # more pairs, made from the operands


@dataclass(frozen=True)
class AtTerm:
    """At the arguments that a term of the goal suggests."""

    arguments: Callable[[Term], Iterable[tuple[Node, ...]]]


Trigger: TypeAlias = AtPoints | AtOperands | AtTerm
