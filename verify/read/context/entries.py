"""One entry of the scope: the line that it comes from, and what that line means once it is worked out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from verify.read.errors import Unreadable
from verify.read.forks import Forks
from verify.read.formats.blocks import Span
from verify.read.syntax.densities import WrittenDensity
from verify.read.syntax.names import Key, Name
from verify.read.syntax.tree import Derivative, Tree, subtrees
from verify.read.tex.tokens import Tokens
from verify.terms import Definition, Family, Function, Joint, Law, Prop, Region, Shape, Space, Sym, Term


@dataclass(frozen=True)
class Origin:
    """The line that an entry comes from."""

    text: str
    span: Span | None = None  # where it is written, or what it was inferred from
    kind: Literal["declared", "given", "inferred"] = "declared"

    def __str__(self) -> str:
        if self.kind == "given" and self.span:
            return f"the given formula on line {self.span.line}"
        return f"the {'inferred' if self.kind == 'inferred' else 'context'} line `{self.text[:80]}`"


@dataclass(frozen=True)
class Defined:
    """A function or an indexed abbreviation given by `define`."""

    definition: Definition
    indexed: bool  # its first parameter is the index
    slots: tuple[str | None, ...]  # what is between its brackets: None for an argument, else a label to repeat
    for_shapes: Callable[[tuple[Shape, ...]], Definition]  # an undeclared parameter takes the shape of its argument
    limits: tuple[Term | None, Term | None] | None = None  # of its index, if the line gives any


@dataclass(frozen=True)
class AnyDensity:
    """A density of whatever its arguments name, or the formula that `define` gives it for some of them."""

    rule: WrittenDensity | None = None
    body: Tree | None = None
    free: frozenset[Term] = frozenset()


Meaning: TypeAlias = Term | Family | Function | Region | Defined | AnyDensity | Joint | Space | Law


@dataclass(frozen=True)
class Hypothesis:
    prop: Prop
    is_structural: bool = False  # it says what a function or a sequence is, and restricts no other variable
    pointwise: bool = True  # False when its author may mean it for every argument of its functions
    guess: str = ""  # why the line may mean something else, so that no proof may use it


@dataclass(frozen=True)
class Resolved:
    meaning: Meaning | None
    hypotheses: tuple[Hypothesis, ...] = ()
    doubt: str = ""  # why a claim that uses it must not be refuted
    guess: str = ""  # why such a claim must not be proved either
    horizon: Term | None = None  # the index of the last member, where a recurrence is stated up to a limit


@dataclass(frozen=True)
class Body:
    """The right side of a `define`, from which shapes are found before it has a meaning."""

    tree: Tree
    parameters: Callable[[], list[Name | None]] = list  # one for each place between its brackets; None for a label
    declared_shape: Callable[[], Shape | None] = lambda: None  # of the members of a sequence
    first_members: Callable[[], list[Entry]] = list

    @cached_property
    def has_total_derivative(self) -> bool:
        return any(isinstance(part, Derivative) and not part.is_partial for part in subtrees(self.tree))


@dataclass(eq=False)
class Entry:
    """One name of a `let` or `define`, or one assumption."""

    role: Literal["let", "implicit", "define", "assume"]
    resolve: Callable[[Entry], Resolved]
    origin: Origin
    name: Name | None = None
    key: Key | None = None
    tokens: Tokens = ()  # of an assumption
    space: Tree | None = None  # of a `let`
    body: Body | None = None
    letter: str = ""  # the index of a family
    counts: frozenset[Key] = frozenset()  # the names that it uses as sizes
    only_abbreviates: bool = False  # it never has hypotheses, so it can wait until it is used
    only_bounds: bool = False  # as `let x > 0` does, which names no space
    narrows: bool = False  # it is a `let` that says more than a shape
    is_sequence: Callable[[], bool] = bool
    state: Resolved | Unreadable | Literal["working"] | None = None
    doubt: str = ""  # what the document itself says of the name, beyond this line
    is_random: bool = False
    is_density: bool = False
    was_read: bool = False  # it had a meaning at some time
    uses: set[Entry] = field(default_factory=set)
    forks: Forks = field(default_factory=Forks)  # the other readings of its notation
    evaluated: list[tuple[Term, Sym]] = field(default_factory=list)  # the u and x of each u|_{x = a} in it
    number: int = -1  # in the order written


Used: TypeAlias = tuple[Entry, Hypothesis]


def with_their_uses(entries: Iterable[Entry]) -> list[Entry]:
    """These lines and all that they rest on, in the order written."""
    found = set(waiting := list(entries))
    while waiting:
        new = waiting.pop().uses - found
        found |= new
        waiting += new
    return sorted(found, key=lambda entry: entry.number)
