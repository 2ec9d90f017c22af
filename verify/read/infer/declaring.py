"""The `let` lines for the symbols of a formula, once their shapes are solved."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.read.errors import Unreadable
from verify.read.infer.facts import Fact, Known
from verify.read.infer.symbols import Symbol, Written, name_source, source
from verify.read.infer.usage import Usage, Use
from verify.read.shapes.solver import Solver, is_unknown
from verify.read.syntax.names import Key, Name
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, spell, tokenize
from verify.read.vocabulary import ARRAY_FONTS
from verify.terms import SCALAR, Shape, Sym, term
from verify.terms.printing.latex import latex

SIZES, COUNTS = "nmdpqrsuvabc", "NMKPQRSUV"
NATURALS, FROM_ONE = r"\mathbb{N}", r"\mathbb{N}_{\ge 1}"
FREE_INDICES = "ijklmnst"


class Line(NamedTuple):
    text: str
    fact: Fact | None = None  # what it repeats; otherwise it comes from the formula itself
    symbol: Symbol | None = None  # that it declares or defines


@dataclass
class Declaring:
    usage: Usage
    solver: Solver
    known: Known
    letters: set[str]  # all that the formulas use, so that no new size takes one of them
    last: dict[str, str | None] = field(default_factory=dict)  # by index: where it ends, or None for a sequence
    sizes: set[str] = field(default_factory=set)
    spare: Sym | None = None

    def lines(self) -> list[Line]:
        uses = self.usage.uses
        self._refuse_varying_labels()
        self._find_ranges()
        entries = [use for use in uses.values() if self._is_entry(use)]
        for shape, letter in self.usage.components:
            self._fit(shape, [letter])
        members = [use for use in uses.values() if self._is_member(use)]
        wholes = self._wholes()
        free = [use for use in uses.values() if use.definition is None and use not in (*entries, *members)]
        lets = [
            self._by_chance(Line(self._let(use), self._typed(use), use.first.symbol))
            for use in free
            if use.first.symbol not in wholes
        ]
        declared = [self._by_chance(line) for symbol, line in wholes.items() if symbol.key.head not in self.sizes]
        lets = [line for line in lets if line.symbol and not self._is_size(line.symbol)]
        return [*declared, *lets, *self._starts(wholes), *self._unit_sums()]

    def size_of_identity(self, use: Use) -> str:
        """In A = cI only the uses of A say how large I is. Empty for any other definition."""
        mentions = use.definition.mentions if use.definition and use.domain is None else frozenset()
        others = (each for each in mentions if each in self.usage.uses)
        if not any(each.key == Key("I") for each in mentions) or any(self._shape(each) != SCALAR for each in others):
            return ""
        size = self.solver.find(use.shape[0])
        return "" if is_unknown(size) or size == 1 else latex(term(size))

    def _starts(self, wholes: dict[Symbol, Line]) -> list[Line]:
        """A sequence has no member before the one at 0, though its formula may give a value there."""
        least: dict[str, int] = {}
        for use in self.usage.uses.values():
            is_explicit = use.definition is not None and use.first.symbol not in use.definition.mentions
            for index in (each.index for each in use.written if each.index and is_explicit):
                if found := re.fullmatch(r"([a-z])-(\d)", spell(index.index.tokens)):
                    least[found[1]] = max(int(found[2]), least.get(found[1], 0))
        free = [letter for letter in least if letter not in self.usage.bound and Symbol(Key(letter)) in wholes]
        return [Line(rf"assume {letter} \ge {least[letter]}") for letter in free]

    def _by_chance(self, line: Line) -> Line:
        """Under an expectation, a line says whether its symbol was taken to be random."""
        use, state = self.usage.uses.get(line.symbol) if line.symbol else None, self.usage.randomness
        if use is None or use.domain is not None:
            return line
        words, fact = state.described(use.first)
        if line.symbol in state.events and use.first.index is None:
            return line._replace(text=f"let {name_source(use.first.name)} be an event")
        return line._replace(text=line.text + words, fact=fact or line.fact)

    def _unit_sums(self) -> Iterator[Line]:
        """For the entries y_j that the formula sums, if the text says that they, or those of y, sum to 1."""
        for use in self.usage.uses.values():
            first, index = use.first, use.first.index
            if index is None or index.mark.text != "_" or use.definition or use.domain or first.name.array_font:
                continue
            whole = first.name.without(index).key
            symbols = [first.symbol, *(Symbol(whole, font) for font in ("", *ARRAY_FONTS))]
            fact = next(filter(None, map(self.known.normalized, symbols)), None)
            letter = spell(index.index.tokens)
            if fact and letter in self.usage.sums and self.last.get(letter) and self._shape(first.symbol) == SCALAR:
                yield Line(rf"assume \sum_{{{letter}=1}}^{{{self.last[letter]}}} {name_source(first.name)} = 1", fact)

    def _is_size(self, symbol: Symbol) -> bool:
        return symbol.key.head in self.sizes and not symbol.key.labels and self._shape(symbol) == SCALAR

    def _shape(self, symbol: Symbol) -> Shape:
        return self.solver.found(self.usage.uses[symbol].shape)

    def _typed(self, use: Use) -> Fact | None:
        fact = self.known.typed(use.first.symbol)
        is_kept = fact and (use.domain is not None or fact.shape == self.solver.found(use.shape))
        return fact if is_kept else None

    def _refuse_varying_labels(self) -> None:
        """As a name of its own, the x_{σ(i)} in a sum over i would be a constant."""
        varying = set(self.usage.bound)
        for use in self.usage.uses.values():
            if use.definition is not None:
                varying |= {*use.definition.written.index_letters}
                varying |= {each.letter for each in use.definition.parameters or () if each and not each.name.scripts}
        for use in self.usage.uses.values():
            if use.definition is None and (letters := use.first.label_letters & varying):
                name = use.first.name
                raise Unreadable(f"it is not clear how {name} depends on {min(letters)}", name.head[0])

    def _find_ranges(self) -> None:
        """Indices that meet in a family share a range. It is 1..N if all their sums say so, and else unending."""
        groups: dict[str, set[str]] = {}
        shifted: set[str] = set()
        for use in self.usage.uses.values():
            indexed = [each for each in use.written if each.index and not each.is_tuple]
            shifted |= {n for each in indexed if not each.is_pair and _is_shifted(each) for n in each.index_letters}
            for place in (0, 1) if use.first.is_pair else (0,):
                letters = {n for each in indexed for n in each.index_letters[place : place + 1]}
                joined = letters.union(*(groups.get(letter, ()) for letter in letters))
                groups |= dict.fromkeys(joined, joined)
        for letter in [*groups, *(letter for _, letter in self.usage.components)]:
            if letter not in self.last:
                group = groups.get(letter, {letter})
                self.last |= dict.fromkeys(group, None if group & shifted else self._common_end(group))

    def _common_end(self, letters: set[str]) -> str | None:
        spans = [span for letter in sorted(letters) for span in self.usage.sums.get(letter, ())]
        starts = {spell(span.first.value.tokens) for span in spans if span.first}
        ends = {source(span.last.value.tokens) for span in spans if span.last}
        if starts - {"1"} or len(ends) > 1 or any(end in letters or not is_letter(tokenize(end)[0]) for end in ends):
            return None
        if any(len(tokenize(end)) > 1 or end in self.usage.bound for end in ends):
            return None
        is_bare = self.usage.has_bare_sum and not letters <= {"t"}
        return min(ends) if ends else self._fresh(COUNTS) if spans or is_bare else None

    def _fresh(self, letters: str) -> str:
        letter = next((each for each in letters if each not in self.letters and not self._is_declared(each)), None)
        if letter is None:
            raise Unreadable("the formula has too many sizes to name")
        self.letters.add(letter)
        return letter

    def _is_declared(self, letter: str) -> bool:
        return self.usage.scope.entry(Key(letter)) is not None

    def _is_entry(self, use: Use) -> bool:
        """x_i is an entry of x, if that is an array here and x_i a number."""
        first = use.first
        if first.index is None or first.is_tuple or use.definition or use.domain or first.index.mark.text != "_":
            return False
        key = first.name.without(first.index).key
        arrays = [each for symbol, each in self.usage.uses.items() if symbol.key == key and each.domain is None]
        shapes = [each.shape for each in arrays if self.solver.is_scalar(each.shape) is False]
        if (
            not shapes
            or not self.solver.is_scalar(use.shape)
            or (any(map(_is_shifted, use.written)) and not first.is_pair)
        ):
            return False
        if (1 in self.solver.found(shapes[0])) == first.is_pair:
            return False
        self._fit(shapes[0], first.index_letters)
        return True

    def _fit(self, shape: Shape, letters: Iterable[str]) -> None:
        """An array is as long as the sums over its entries."""
        for size, letter in zip([each for each in self.solver.found(shape) if each != 1], letters, strict=False):
            if (last := self.last.get(letter)) and is_unknown(self.solver.find(size)):
                self.solver.unify(size, Sym(last, kind="count"))

    def _is_member(self, use: Use) -> bool:
        family = self.usage.family_of(use)
        if family is not None and any(spell(script.index.tokens) == "0" for script in use.first.name.scripts):
            self.last |= dict.fromkeys(family.first.index_letters)
        return family is not None

    def _wholes(self) -> dict[Symbol, Line]:
        """Limits count from 1. An index of a sequence, and one that is also a value, is a natural number."""
        sets = {key: (name_source(name), FROM_ONE) for key, name in self.usage.wholes.items()}
        for use in self.usage.uses.values():
            for letter in (n for each in use.written for n in each.index_letters):
                is_value = Symbol(Key(letter)) in self.usage.uses
                if not self.last.get(letter):
                    sets[Key(letter)] = letter, NATURALS
                elif is_value or letter not in FREE_INDICES:
                    sets[Key(letter)] = letter, rf"\{{1, \dots, {self.last[letter]}\}}"
        found = {
            Symbol(key): Line(rf"let {name} \in {space}", None, Symbol(key)) for key, (name, space) in sets.items()
        }
        for symbol, use in self.usage.uses.items():
            fact = self.known.typed(symbol)
            is_plain = use.first.index is None and use.domain is None and self._shape(symbol) == SCALAR
            if fact and fact.whole and is_plain and symbol not in found:
                found[symbol] = Line(rf"let {name_source(use.first.name)} \in {fact.whole}", fact, symbol)
            elif symbol in found and (use.definition is not None or not is_plain):
                del found[symbol]
        return {symbol: line for symbol, line in found.items() if self.usage.scope.entry(symbol.key) is None}

    def _let(self, use: Use) -> str:
        first = use.first
        if any(each.is_tuple for each in use.written):
            return self._let_with_indices(use)
        letters = first.index_letters[: 1 + first.is_pair]
        name = name_source(_general(first, letters))
        spans = ", ".join(self._span(letter, first.is_pair) for letter in letters)
        values = self._space(use.shape)
        if use.domain is not None:
            values = r" \times ".join(map(self._space, use.domain)) + rf" \to {values}"
        sign = r"\in" if use.domain is None else ":"
        return f"let {name} {sign} {values}{f' for {spans}' * bool(spans)}"

    def _let_with_indices(self, use: Use) -> str:
        first = use.first
        if first.index is None or use.domain is not None or any(each.arity != first.arity for each in use.written):
            raise Unreadable(f"{first.name} is a kind of function or family that is not checked", first.name.head[0])
        letters = FREE_INDICES[: first.arity]
        name = name_source(first.name.at(first.index, tokenize(",".join(letters))))
        spans = ", ".join(rf"{letter} \in \mathbb{{Z}}" for letter in letters)
        return rf"let {name} \in {self._space(use.shape)} for {spans}"

    def _span(self, letter: str, must_end: bool) -> str:
        if must_end and not self.last.get(letter):
            self.last[letter] = self._fresh(COUNTS)
        if last := self.last.get(letter):
            self.sizes.add(last)
        return f"{letter} = 1..{last}" if last else rf"{letter} \in {NATURALS}"

    def _space(self, shape: Shape) -> str:
        for size in shape:
            if is_unknown(size := self.solver.find(size)):
                is_wide = self.solver.is_scalar((size, 1)) is False
                self.solver.unify(size, self._size() if is_wide else 1)
        rows, columns = (term(size) for size in self.solver.found(shape))
        self.sizes |= {each.name for each in rows.free | columns.free if not self._is_array(each.name)}
        sizes = r" \times ".join(map(latex, (rows,) if self.solver.find(shape[1]) == 1 else (rows, columns)))
        return r"\mathbb{R}" + ("" if sizes == "1" else f"^{sizes}" if len(sizes) == 1 else f"^{{{sizes}}}")

    def _size(self) -> Sym:
        """A new one, unless the formula names the size of an I that nothing else has."""
        named = [each for each in self.usage.named_sizes if not self._is_declared(each.name)]
        had = {size for use in self.usage.uses.values() for size in self.solver.found(use.shape)}
        self.spare = self.spare or next((each for each in named if each not in had), None)
        return self.spare or Sym(self._fresh(SIZES), kind="count")

    def _is_array(self, letter: str) -> bool:
        return any(each.key == Key(letter) and self._shape(each) != SCALAR for each in self.usage.uses)


def _is_shifted(written: Written) -> bool:
    return written.index is not None and len(written.index.index.tokens) > 1


def _general(written: Written, letters: list[str]) -> Name:
    """x_t for x_{t+1}."""
    if written.index is None:
        return written.name
    index: list[Token] = [written.index.mark.saying(letter) for letter in letters]
    return written.name.at(written.index, index)
