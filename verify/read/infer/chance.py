"""What is a density, from how a formula uses its symbols."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.read.elaborate.expectations import ROLES
from verify.read.elaborate.integrals import DIFFERENTIALS, INTEGRALS
from verify.read.elaborate.laws import FONT
from verify.read.errors import Unreadable
from verify.read.infer.symbols import Symbol, Written, name_source
from verify.read.shapes.constraints import Local
from verify.read.syntax import tree as t
from verify.read.syntax.names import Name, as_name
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, texts
from verify.terms import SCALAR, Shape

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage

DENSITIES = ("p", "q", "P", "Q")
SEPARATORS = (",", "|", ";", r"\|")
OF_PROBABILITY = re.compile(
    r"\\mathbb\{E\}|\\rangle_\{?[pq]|E[\[_]|\\int|KL|\\sum_\{[xyz]|[pqPQ](?:_\{[^()]*\})?\([^()]*\|"
)
MOST_VARIABLES = 6


@dataclass
class Chance:
    """`is_about` says that the link looks like probability, so that p(x) is a density and not any function."""

    is_about: bool = False
    integrals: int = 0  # whose differentials are still to come
    densities: dict[str, None] = field(default_factory=dict)
    variables: dict[Symbol, Written] = field(default_factory=dict)

    @staticmethod
    def of(tokens: Tokens) -> Chance:
        return Chance(bool(OF_PROBABILITY.search("".join(texts(tokens)))))

    def density_line(self, usage: Usage) -> str:
        for symbol, written in self.variables.items():
            if {*written.index_letters, *written.label_letters} & usage.bound:
                raise Unreadable(
                    f"a density of the changing variable {written.name} is not checked", written.name.head[0]
                )
            if symbol in usage.uses and (
                usage.uses[symbol].is_array or not usage.solver.is_scalar(usage.uses[symbol].shape)
            ):
                raise Unreadable(
                    f"a density of the vector {written.name} is checked only by name", written.name.head[0]
                )
        if not 0 < len(self.variables) <= MOST_VARIABLES:
            raise Unreadable("it is not clear of which variables these are densities")
        kind = "distributions" if usage.bound & {each.letter for each in self.variables.values()} else "densities"
        names = ", ".join(name_source(each.name) for each in self.variables.values())
        return f"let {', '.join(self.densities)} be {kind} of {names}"


def factor(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """The shape of the operator, density or differential here, which is then passed."""
    chance = usage.chance
    if row.peek() in INTEGRALS:
        chance.integrals += INTEGRALS[row.take().start.text]
        for limit in row.scripts():
            usage.scalar(limit.body, local)
        return SCALAR
    if not isinstance(row.item(), t.Letter) or usage.naming(row, local) is not None:
        return None
    if chance.integrals and row.peek() in DIFFERENTIALS and isinstance(row.item(1), t.Letter):
        chance.integrals, row.place = chance.integrals - 1, row.place + 2
        row.scripts()
        return SCALAR
    if _density(usage, row):
        return SCALAR
    written = usage.habits.take(ahead := Spine(row.items, row.place))
    word, labels = FONT.sub("", written.letter), [FONT.sub("", each.label) for each in written.name.scripts]
    role = "divergence" if "_KL" in labels else ROLES.get(word, "")
    is_marked = written.letter != word or role == "divergence"
    if role in ("divergence", "entropy") and written.bracket and (is_marked or chance.is_about):
        row.place = ahead.place
        for side in t.items(row.bracketed(), SEPARATORS):
            if not _density(usage, Spine(spine(side)), alone=True):
                usage.of(side, local)
    else:
        return None
    return SCALAR


def averages_over(usage: Usage, below: t.Tree) -> bool:
    """Whether the subscript of an expectation is a density."""
    sides = below.sides if isinstance(below, t.Related) else (below,)
    is_density = _density(usage, Spine(spine(sides[-1])), alone=True)
    if is_density and len(sides) == 2:
        _variables(usage, sides[0])
    return is_density


def _density(usage: Usage, row: Spine, *, alone: bool = False) -> bool:
    """`alone` allows one without arguments, as in KL(p ‖ q)."""
    if not (usage.chance.is_about and row.peek() in DENSITIES):
        return False
    written = usage.habits.take(ahead := Spine(row.items, row.place))
    if written.rest or (
        (definition := usage.definition_of(written.symbol)) is not None and definition.parameters is None
    ):
        return False
    if written.bracket is None or ahead.peek() != "(":
        if not alone or ahead.item():
            return False
    elif not _variables(usage, ahead.bracketed()):
        return False
    usage.chance.densities[name_source(written.name)] = None
    row.place = ahead.place
    return True


def _variables(usage: Usage, listed: t.Tree) -> bool:
    names = [as_name(each) if each.tokens else None for each in t.items(listed, SEPARATORS)]
    for name in filter(None, names) if all(names) else ():
        plain = Name(name.head, tuple(each for each in name.scripts if each.mark.text != "'"))
        written = usage.habits.take(Spine([t.Letter(tokens=plain.head[:1]), *plain.scripts]))
        usage.chance.variables.setdefault(written.symbol if not plain.scripts else Symbol(plain.key), written)
    return all(names)
