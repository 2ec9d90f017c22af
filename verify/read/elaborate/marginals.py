"""Unknown densities as terms, and how they add up.

The joint density of some variables is exp(ℓ) for an unknown function ℓ of their indices and values. Where a formula
sums over z, p(x, z) is then written as p(x) exp(ℓ(x, z)) / Σ_z exp(ℓ(x, z)). That is true of every density, and needs
no hypothesis for Σ_z p(x, z) = p(x) to follow.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from verify import terms as t

if TYPE_CHECKING:
    from verify.read.elaborate.cursor import Notes
    from verify.read.elaborate.sets import Space
    from verify.read.syntax.densities import WrittenDensity
    from verify.read.syntax.names import Key

MOST_SUMMED = 4  # variables of one density


class Whole(NamedTuple):
    space: t.Space

    def total(self, x: t.Sym, body: t.Term) -> t.Term:
        return t.Total(x, self.space, body)


class Listed(NamedTuple):
    members: tuple[t.Term, ...]

    def total(self, x: t.Sym, body: t.Term) -> t.Term:
        return t.Add(tuple(t.substitute(body, {x: each}) for each in self.members))


class Counted(NamedTuple):
    first: t.Term
    last: t.Term

    def total(self, x: t.Sym, body: t.Term) -> t.Term:
        k = t.fresh(t.Sym("k", kind="integer"), body, self.first, self.last)
        return t.Fold("sum", k, self.first, self.last, t.substitute(body, {x: k}))


Domain: TypeAlias = Whole | Listed | Counted


class Slot(NamedTuple):
    """One variable of a density."""

    kind: str
    indices: tuple[t.Term, ...]
    value: t.Term
    place: tuple[str, ...] = ()  # its indices as they are written
    is_block: bool = False

    @property
    def identity(self) -> tuple[str, tuple[t.Term, ...]]:
        return self.kind, self.indices

    @property
    def order(self) -> tuple[str, list[tuple[str, int]]]:
        """x_{t-1} comes before x_t, as x_0 does before x_1."""
        return self.kind, [_shift(each) for each in self.place]


def _shift(index: str) -> tuple[str, int]:
    base = index.rstrip("0123456789")
    if base == index or base[-1:] not in "+-":
        return index, 0
    return base[:-1], int(index[max(len(base) - 1, 0) :])


@dataclass(frozen=True)
class Joint:
    label: str  # its letter, and after semicolons its labels and the names of its parameters
    parameters: tuple[t.Term, ...]
    slots: tuple[Slot, ...]

    def of(self, slots: Iterable[Slot]) -> Joint:
        return replace(self, slots=tuple(sorted(slots, key=lambda each: each.order)))

    def name(self, variables: str) -> str:
        letter, *labels = self.label.split(";")
        return f"{letter}[{'; '.join([variables, *labels])}]"

    @property
    def arguments(self) -> tuple[t.Term, ...]:
        return (*(u for each in self.slots for u in (*each.indices, each.value)), *self.parameters)

    @property
    def function(self) -> t.Function:
        *leading, last = (each.shape for each in self.arguments)
        return t.Function(r"\log " + self.name(_kinds(self.slots)), last, leading=tuple(leading))

    @property
    def logarithm(self) -> t.Term:
        return t.applied(self.function, *self.arguments) if self.slots else t.ZERO

    def in_symbols(self) -> Joint:
        """With a symbol of its own for each argument."""
        symbols = (t.Sym(f"u_{{{k}}}", each.shape) for k, each in enumerate(self.arguments, 1))
        slots = [
            each._replace(indices=tuple(next(symbols) for _ in each.indices), value=next(symbols))
            for each in self.slots
        ]
        return Joint(self.label, tuple(symbols), tuple(slots))

    @property
    def symbols(self) -> tuple[t.Sym, ...]:
        return tuple(each for each in self.arguments if isinstance(each, t.Sym))


def _kinds(slots: Iterable[Slot]) -> str:
    return ", ".join(each.kind for each in slots)


@dataclass
class Densities:
    """The unknown densities of one formula."""

    joints: list[Joint] = field(default_factory=list)
    domains: dict[str, Domain] = field(default_factory=dict)  # by the kind of variable: all the values that it has
    summed: set[t.Term] = field(default_factory=set)  # the values that a sum or an integral runs over
    written: list[WrittenDensity] = field(default_factory=list)
    set_values: list[tuple[str, t.Term, Space]] = field(default_factory=list)  # by name, with the declared range
    set_names: dict[t.Space, Key] = field(default_factory=dict)  # the first name that is set to a value of each space
    is_declared: bool = False  # by the author, and not only inferred

    def is_summed(self, slot: Slot) -> bool:
        domain = self.domains.get(slot.kind)
        return domain is not None and (slot.value in self.summed or not isinstance(domain, Whole))

    def kinds_at(self, value: t.Term) -> list[str]:
        """The variables that are given this value."""
        return sorted({each.kind for joint in self.joints for each in joint.slots if each.value is value})


def conditional(notes: Notes, empty: Joint, of: list[Slot], given: list[Slot]) -> t.Term:
    """It has a name, so that it is shown much as it was written."""
    notes.densities.joints += [joint for joint in (empty.of(of + given), empty.of(given)) if joint.slots]
    written = replace(empty, slots=(*of, *given))
    own = written.in_symbols()
    logarithm = own.of(own.slots).logarithm
    logarithm = logarithm - own.of(own.slots[len(of) :]).logarithm if given else logarithm
    name = empty.name(_kinds(of) + (" | " + _kinds(given)) * bool(given))
    return t.Definition(name, own.symbols, t.Func("exp", logarithm))(*written.arguments)


def adding_up(densities: Densities, goal: t.Prop) -> t.Prop:
    """The goal, with each density written so that it adds up over the variables whose values are all known."""
    formulas: dict[t.Function, t.Definition] = {}
    joints = {joint.function: joint.in_symbols() for joint in densities.joints}
    places = {(j.function, k) for j in densities.joints for k, each in enumerate(j.slots) if densities.is_summed(each)}

    def logarithm(joint: Joint) -> t.Term:
        """Of one in symbols."""
        summed = [each for k, each in enumerate(joint.slots) if (joint.function, k) in places]
        if joint.slots and joint.function not in formulas and 0 < len(summed) <= MOST_SUMMED:
            rest = joint.of(each for each in joint.slots if each not in summed)
            scale = logarithm(rest) - t.Func("log", _total(densities, summed, joint))
            formulas[joint.function] = t.Definition("", joint.symbols, joint.logarithm + scale)
            for gone in (each for count in range(1, len(summed)) for each in combinations(summed, count)):
                part = joint.of(each for each in joint.slots if each not in gone)
                formula = t.Func("log", _total(densities, gone, joint)) + scale
                if formula.free.isdisjoint(set(joint.symbols) - set(part.symbols)):
                    formulas.setdefault(part.function, t.Definition("", part.symbols, formula))
        is_known = joint.slots and joint.function in formulas
        return formulas[joint.function].expand(*joint.arguments) if is_known else joint.logarithm

    for joint in sorted(joints.values(), key=lambda each: -len(each.slots)):
        logarithm(joint)
    return t.substitute(goal, formulas)


def _total(densities: Densities, slots: Iterable[Slot], joint: Joint) -> t.Term:
    found: t.Term = t.Func("exp", joint.logarithm)
    for each in slots:
        assert isinstance(each.value, t.Sym)
        found = densities.domains[each.kind].total(each.value, found)
    return found
