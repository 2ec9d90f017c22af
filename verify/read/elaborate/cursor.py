"""The state of an elaboration, which its parts share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from verify.read.context.entries import Meaning
from verify.read.context.scope import Scope
from verify.read.context.style import Style
from verify.read.elaborate.marginals import Densities
from verify.read.elaborate.unsupported import refusal
from verify.read.errors import Unreadable
from verify.read.forks import Forks
from verify.read.shapes.solver import Solver
from verify.read.syntax.links import Link
from verify.read.syntax.names import Key, Name
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Script, Tree
from verify.read.tex.tokens import Token, Tokens
from verify.terms import Family, Prop, Sym, Term


@dataclass
class Notes:
    """What reading found out besides the term."""

    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # the author may mean less than this: never refute it
    guesses: list[str] = field(default_factory=list)  # the author may mean something else: never prove it either
    widened: list[str] = field(default_factory=list)  # sets that were read as the larger of two
    forks: Forks = field(default_factory=Forks)
    style: Style = field(default_factory=Style)
    shapes_are_sure: bool = True
    free_indices: dict[Key, Sym] = field(default_factory=dict)
    sizes: Solver = field(default_factory=Solver)  # of an I or a vector of ones that is written without one
    brackets: int = 0  # how many the reading is inside
    expectations: int = 0  # how many the reading is inside
    may_be_scalar: str = ""  # how a matrix in it is a number for some authors
    has_layout: bool = False  # ∂f/∂x is a column for us, and a row for some authors
    may_broadcast: bool = True  # not in a formula that is marked as an erratum
    has_jacobian: bool = False
    turns_jacobians: bool = False  # they have a column for each output, as some authors write them
    takes_offsets: bool = False  # Σ x_i − x̄ is a sum of differences
    has_total_derivative: bool = False  # d/dx, which unlike ∂/∂x lets all that depends on x move
    totals: list[Token] = field(default_factory=list)  # where each of those starts
    derivatives: list[tuple[Term, Term]] = field(default_factory=list)  # of what, and by what
    evaluated: list[tuple[Term, Sym]] = field(default_factory=list)  # the u and x of u|_{x = a}
    separators: dict[tuple[Key, int], set[str]] = field(default_factory=dict)  # after each argument of a function
    argument_names: dict[tuple[str, int], Key] = field(default_factory=dict)  # the w of ∇_w L(v), by L and its place
    has_components: bool = False  # so that x_k is an entry of the vector x, and not an iterate
    if_not_scalar: list[str] = field(default_factory=list)  # guesses that a scalar on the other side settles
    paired: set[Key] = field(default_factory=set)  # the j of a sum over i ≠ j that was read as over both
    excluded: set[Sym] = field(default_factory=set)  # the i of a sum over j ≠ i that was read as over j alone
    unranged: set[str] = field(default_factory=set)  # the indices of the sums that have no lower limit
    optimized: set[str] = field(default_factory=set)  # the letters over which an optimum is taken
    bare: set[str] = field(default_factory=set)  # the functions written without their arguments
    applied: set[str] = field(default_factory=set)  # those that a bracket follows which may be a factor
    whole: Tokens = ()  # of the formula
    set_ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # that hold the members of each named set
    ordered_pairs: set[str] = field(default_factory=set)  # the letters of each Σ_{i<j} that was read as over both
    claimed: Link | None = None  # None in a context line
    implied: list[Prop] = field(default_factory=list)  # hypotheses that the notation itself states
    second_values: dict[Sym | Family, Sym | Family] = field(default_factory=dict)  # of the variables of ∝ or + const
    densities: Densities = field(default_factory=Densities)

    def guess(self, reason: str) -> None:
        """The author may mean something else, and of another shape."""
        self.guesses.append(reason)
        self.shapes_are_sure = False

    def by_convention(self, reading: str) -> None:
        """A documented reading. The result says that it was used, and is never a refutation."""
        self.warnings.append(reading)
        self.doubts.append(reading)


class Factor(NamedTuple):
    sign: str  # what joins it to the factor before: \cdot, /, ... or "" for juxtaposition
    term: Term
    start: Token


@dataclass(kw_only=True)
class Cursor(Spine, ABC):
    scope: Scope
    bound: Mapping[Key, Term] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)
    index_letters: str = ""  # undeclared letters that are free indices here
    must_be_array: bool = False  # it is a whole side, and the other is a vector or a matrix

    @abstractmethod
    def terms(self, end: int | None = None) -> list[tuple[Term, int]]:
        """Signed terms, each with the place after it. No new term starts at or after `end`."""

    @abstractmethod
    def expression(self) -> Term: ...

    @abstractmethod
    def factors(self, until_derivative: bool = False) -> list[tuple[Factor, int]]:
        """The factors of a product, each with the place after it."""

    @abstractmethod
    def factor(self) -> Term: ...

    @abstractmethod
    def starts_factor(self) -> bool: ...

    @abstractmethod
    def scripted(self, base: Term, scripts: tuple[Script, ...]) -> Term: ...

    @abstractmethod
    def condition(self, tree: Tree) -> Prop: ...

    def over(self, items: Sequence[Tree], index_letters: str = "") -> Self:
        """The same surroundings, at the start of other items."""
        return type(self)(items, scope=self.scope, bound=self.bound, notes=self.notes, index_letters=index_letters)

    def read(self, tree: Tree, index_letters: str = "") -> Term:
        """All of a tree as one term."""
        return self.read_all(spine(tree), index_letters)

    def read_all(self, items: Sequence[Tree], index_letters: str = "", *, must_be_array: bool = False) -> Term:
        inside = self.over(items, index_letters)
        self.notes.whole = self.notes.whole or inside.written(0)
        inside.must_be_array = must_be_array
        term = inside.expression()
        if inside.peek():
            raise inside.unexpected()
        return term

    def unexpected(self) -> Unreadable:
        return refusal(self.take())

    def find(self, key: Key, font: str = "") -> Meaning | None:
        entry = self.scope.entry(key, font)
        declared_font = entry.name.font if entry and entry.name else ""
        if (local := self.bound.get(in_font(key, declared_font))) is not None:
            return local
        return self.scope.find(key, font) or self.notes.free_indices.get(key)

    def binding(self, name: Name, value: Term) -> Mapping[Key, Term]:
        """The local names, with one more."""
        entry = self.scope.entry(name.key, name.font)
        return {**self.bound, in_font(name.key, entry.name.font if entry and entry.name else ""): value}


def in_font(key: Key, font: str) -> Key:
    return key._replace(head=f"{font} {key.head}") if font else key
