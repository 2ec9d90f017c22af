"""What is random, and what is a density, from how a formula uses its symbols."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.read.elaborate.expectations import ROLES
from verify.read.elaborate.integrals import DIFFERENTIALS, INTEGRALS
from verify.read.elaborate.laws import FONT, NAMES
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
CONSTANTS = frozenset({*"abcknN", r"\mu", r"\sigma", r"\theta", r"\alpha", r"\beta", r"\lambda", r"\Sigma"})
OF_PROBABILITY = re.compile(r"\\mathbb\{E\}|E[\[_]|\\int|KL|\\sum_\{[xyz]|[pqPQ](?:_\{[^()]*\})?\([^()]*\|")
MOST_VARIABLES = 6


@dataclass
class Chance:
    """`is_about` says that the link looks like probability, so that p(x) is a density and not any function."""

    is_about: bool = False
    depth: int = 0  # of the expectations around what is being read
    integrals: int = 0  # whose differentials are still to come
    averaged: set[Symbol] = field(default_factory=set)
    outside: set[Symbol] = field(default_factory=set)
    given: set[Symbol] = field(default_factory=set)
    densities: dict[str, None] = field(default_factory=dict)
    variables: dict[Symbol, Written] = field(default_factory=dict)

    @staticmethod
    def of(tokens: Tokens) -> Chance:
        return Chance(bool(OF_PROBABILITY.search("".join(texts(tokens)))))

    def note(self, written: Written) -> None:
        (self.averaged if self.depth else self.outside).add(written.symbol)

    def is_random(self, written: Written) -> bool:
        """Whatever is averaged, unless it also stands outside every expectation or is named like a parameter."""
        symbol = written.symbol
        is_constant = symbol in self.outside or written.letter in CONSTANTS
        return symbol in self.given or (symbol in self.averaged and not is_constant)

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
    if written.bracket and written.letter != word and word in NAMES:
        row.place = ahead.place
        _law(usage, row.bracketed(), local)
    elif role in ("divergence", "entropy") and written.bracket and (is_marked or chance.is_about):
        row.place = ahead.place
        for side in t.items(row.bracketed(), SEPARATORS):
            if not _density(usage, Spine(spine(side)), alone=True):
                usage.of(side, local)
    elif role in ("mean", "variance", "covariance") and (is_marked or (word == "E" and ahead.peek() == "[")):
        row.take()
        return _moment(usage, row, role, local)
    else:
        return None
    return SCALAR


def _law(usage: Usage, inside: t.Tree, local: Local) -> None:
    *values, spread = (usage.of(each, local) for each in t.items(inside, SEPARATORS))
    for shape in values:
        usage.solver.same(shape, (spread[0], 1))
    usage.solver.unify(*spread)


def _moment(usage: Usage, row: Spine, role: str, local: Local) -> Shape:
    chance, under = usage.chance, False
    for script in row.scripts():
        sides = script.body.sides if isinstance(script.body, t.Related) else (script.body,)
        under |= _density(usage, Spine(spine(sides[-1])), alone=True)
        if under and len(sides) == 2:
            _variables(usage, sides[0])
    chance.depth += not under
    try:
        if not isinstance(row.item(), t.Group):
            return usage.factor(row, local) if row.item() else SCALAR
        first, *given = t.items(row.bracketed(), ("|",))
        shapes = [usage.of(each, local) for each in t.items(first)]
        for each in given:
            chance.given |= {written.symbol for written in usage.habits.occurrences(each)}
            for part in t.items(each):
                usage.of(part, local)
    finally:
        chance.depth -= not under
    plain = [use for use in usage.uses.values() if chance.is_random(use.first) and not use.is_array]
    usage.numbers += [use.shape for use in plain if use.first.is_capital]  # a random variable, and no matrix
    return shapes[0] if role == "mean" else (shapes[0][0], shapes[-1][0])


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
