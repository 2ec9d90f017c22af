"""The densities, integrals, entropies and divergences of a link, and the lines that declare its densities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.read.elaborate.expectations import spelled_role
from verify.read.elaborate.integrals import INTEGRALS, differential, differentials, implied_variables, members
from verify.read.errors import Unreadable
from verify.read.infer.densities import AVERAGED, AnyDensities, fit_one_joint, heads_in, is_no_density
from verify.read.infer.facts import Fact, Known
from verify.read.infer.randomness import PARAMETERS
from verify.read.infer.symbols import Calls, Habits, Symbol, Written, name_source
from verify.read.shapes.constraints import Local
from verify.read.syntax import tree as t
from verify.read.syntax.densities import Variable, summed_variables, variables, written_density
from verify.read.syntax.names import Name, as_name
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import texts
from verify.terms import SCALAR, Function, Shape, Sym

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage

ANY_VARIABLE = r"\omega"  # where the formula names none, as in KL(q ‖ p) ≥ 0
SEPARATORS = (",", "|", r"\|")


@dataclass
class Chance:
    heads: set[str] | None = None  # the letters that are densities; None outside any one link
    is_about: bool = False  # it has a mean, a divergence or a conditional, so that an H may be an entropy
    is_one_joint: bool = False  # its densities are all of one list of variables
    integrals: int = 0  # whose differentials may still come
    densities: dict[str, None] = field(default_factory=dict)  # of that one list
    variables: dict[Symbol, Written] = field(default_factory=dict)
    has_values: bool = False  # as P(Z = 1) does
    averaged: list[tuple[list[Written], set[str]]] = field(default_factory=list)  # with what their subscripts name
    others: AnyDensities = field(default_factory=AnyDensities)

    @staticmethod
    def of(tree: t.Tree, habits: Habits, known: Known) -> Chance:
        spelled, heads = "".join(texts(tree.tokens)), heads_in(tree, habits)
        heads = {each for each in heads if not is_no_density(each, known, spelled)}
        may_be_bare = re.search(r"KL|H[(\[]", spelled)  # as the q of KL(q ‖ p) is
        others = AnyDensities(known, Calls().learn(() if may_be_bare else habits.occurrences(tree)))
        is_about = "Q" in heads or AVERAGED.search(spelled) is not None
        return Chance(heads, is_about, bool(heads) and fit_one_joint(tree, heads, others, habits), others=others)

    def declares(self, symbol: Symbol | None) -> bool:
        return symbol in self.variables or symbol in self.others.stand_ins

    def _held_fixed(self, usage: Usage) -> Iterator[Written]:
        """What a mean under a density would take for a constant, though its author may not: the X of E_q[X]."""
        for operand, named in self.averaged:
            others = [each for each in operand if each.symbol not in self.variables]
            has_no_variable = bool(self.densities) and not named and len(others) == len(operand)
            capitals = {each.upper() for each in named & {*"xyz"}} - named
            for each in others:
                is_a_value = each.letter not in PARAMETERS or usage.randomness.said(each.symbol)
                yield from [each] if each.letter in capitals or (has_no_variable and is_a_value) else []

    def lines(self, usage: Usage) -> Iterator[tuple[str, Fact | None]]:
        yield from self.others.lines(usage)
        for each in self._held_fixed(usage):
            raise Unreadable(f"it is not clear whether {each.name} is averaged, as z is in E_q(z)", each.name.head[0])
        if not self.densities:
            return
        for symbol, written in self.variables.items():
            if symbol in usage.uses and usage.solver.is_scalar(usage.uses[symbol].shape) is False:
                raise Unreadable(
                    f"a density of the vector {written.name} is checked only by name", written.name.head[0]
                )
        is_discrete = self.has_values or usage.bound & {each.letter for each in self.variables.values()}
        names = ", ".join(sorted(name_source(each.name) for each in self.variables.values())) or ANY_VARIABLE
        yield f"let {', '.join(self.densities)} be {'distributions' if is_discrete else 'densities'} of {names}", None


def factor(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """The shape of the operator, density or differential here, which is then passed."""
    chance = usage.chance
    if row.peek() in INTEGRALS:
        _integral(usage, row, local)
        return SCALAR
    if chance.integrals and (found := differential(row)):
        row.place += found[1]
        return SCALAR
    if _sum_over_values(usage, row, local) or _density(usage, row, local):
        return SCALAR
    if not isinstance(row.item(), t.Letter) or usage.naming(row, local) is not None:
        return None
    role, count = spelled_role(row)
    if role != "divergence" and not (role == "entropy" and (chance.is_about or row.peek() != "H")):
        return None
    if not isinstance(row.item(count), t.Group):
        return None
    row.place += count
    for side in t.items(row.bracketed(), (*SEPARATORS, ";")):
        if not _density(usage, Spine(spine(side)), local, alone=True):
            usage.of(side, local)
    return SCALAR


def _integral(usage: Usage, row: Spine, local: Local) -> None:
    sign, scripts = row.take().start, row.scripts()
    found = differentials(row, sign)
    usage.chance.integrals += found is not None
    listed = found[0] if found else implied_variables(scripts)
    region = (members(scripts[0].body)[1] or scripts[0].body) if len(scripts) == 1 else None
    shape: Shape | None = None
    if region is None or isinstance(region, t.Group):
        for limit in t.items(region.inside) if region else [each.body for each in scripts]:
            shape = usage.scalar(limit, local)
    elif region.start.text == r"\mathbb{R}":
        size = [each.body for each in spine(region) if isinstance(each, t.Script) and each.mark.text == "^"]
        spelled = "".join(texts(size[0].tokens)) if size else "1"
        shape = (
            (int(spelled), 1) if spelled.isdigit() else (Sym(spelled, kind="count"), 1) if len(spelled) == 1 else None
        )
    for each in listed:
        if each.extent or (each.index and not usage.chance.is_one_joint):
            usage.chance.others.variable(usage, each, local)
        elif shape is not None:
            usage.solver.same(shape, usage.of(each.value, local))


def _sum_over_values(usage: Usage, row: Spine, local: Local) -> bool:
    """Σ_x, where densities of any arguments are taken at x."""
    chance, below = usage.chance, row.item(1)
    if (
        row.peek() != r"\sum"
        or chance.is_one_joint
        or not isinstance(below, t.Script)
        or isinstance(row.item(2), t.Script)
    ):
        return False
    listed = members(below.body)[0]
    if not chance.heads or not summed_variables(listed, row.items[row.place + 2 :], chance.heads.__contains__):
        return False
    row.place += 2
    for each in listed:
        chance.others.variable(usage, each, local)
    return True


def averages_over(usage: Usage, below: t.Tree, local: Local) -> bool:
    """Whether the subscript of an expectation is a density."""
    *drawn, law = below.sides if isinstance(below, t.Related) and texts(below.signs) == [r"\sim"] else (below,)
    if not _density(usage, Spine(spine(law)), local, alone=True):
        return False
    for tree in drawn:
        _arguments(usage, variables((tree.inside if isinstance(tree, t.Group) else tree).tokens), local)
    return True


def _density(usage: Usage, row: Spine, local: Local, *, alone: bool = False) -> bool:
    """`alone` allows one without arguments, as in KL(p ‖ q)."""
    chance, ahead = usage.chance, Spine(row.items, row.place)
    found = written_density(ahead, alone=alone)
    if found is None or chance.others.is_ordinary(found, usage.habits):
        return False
    if not (found.is_marked if chance.heads is None else found.head in chance.heads):
        return False
    if usage.naming(row, local) is not None and (
        chance.is_one_joint or not found.is_marked or _is_declared(usage, row)
    ):
        return False
    row.place = ahead.place
    if not chance.is_one_joint:
        chance.others.take(usage, found, local)
        return True
    chance.densities[name_source(Name([found.start.saying(found.head)], found.scripts))] = None
    named = [Variable(name, each) for each in found.parameters if (name := as_name(each))]
    _arguments(usage, [*found.variables, *named], local)
    return True


def _is_declared(usage: Usage, row: Spine) -> bool:
    """As more than a number, such as the π or the p of a law."""
    naming = usage.naming(row, {})
    entry = usage.scope.entry(naming.key, naming.name.font) if naming else None
    return entry is not None and (
        entry.is_density or entry.role == "define" or isinstance(getattr(entry.state, "meaning", None), Function)
    )


def _arguments(usage: Usage, listed: list[Variable], local: Local) -> None:
    chance = usage.chance
    for each in listed:
        if not chance.is_one_joint:
            chance.others.variable(usage, each, local)
            continue
        plain = Name(each.name.head, tuple(script for script in each.name.scripts if script.mark.text != "'"))
        written = usage.habits.take(Spine([t.Letter(tokens=plain.head), *plain.scripts]))
        chance.variables.setdefault(Symbol(plain.key) if plain.scripts else written.symbol, written)
        chance.has_values |= each.is_set
