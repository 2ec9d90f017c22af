"""The state of a parse, which the parts of the grammar share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.names import Key, Name, Script, scripts_at
from verify.read.scope import Meaning, Scope
from verify.read.tex.tokens import PAIRS, Token, Tokens, closing
from verify.terms import Prop, Sym, Term


@dataclass
class Notes:
    """What reading found out besides the term."""

    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # the author may mean less than this: never refute it
    shapes_are_sure: bool = True
    free_indices: dict[Key, Sym] = field(default_factory=dict)
    unknown_sizes: int = 0
    ranges: dict[str, str] = field(default_factory=dict)  # of the indices of sums, as a `let` would give them
    brackets: int = 0  # how many the parser is inside
    has_layout: bool = False  # ∂f/∂x is a column for us, and a row for some authors
    has_components: bool = False  # so that x_k is an entry of the vector x, and not an iterate
    bare: set[str] = field(default_factory=set)  # the functions written without their arguments
    applied: set[str] = field(default_factory=set)  # those that a bracket follows which may be a factor


class Factor(NamedTuple):
    sign: str  # what joins it to the factor before: \cdot, /, ... or "" for juxtaposition
    term: Term
    start: Token


@dataclass
class Cursor(ABC):
    tokens: Tokens
    scope: Scope
    bound: Mapping[Key, Term] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)
    index_letters: str = ""  # undeclared letters that are free indices here
    place: int = 0
    bars: tuple[str, ...] = ()  # the closing bars that are awaited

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
    def condition(self, tokens: Tokens) -> Prop: ...

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.place + ahead].text if 0 <= self.place + ahead < len(self.tokens) else ""

    @property
    def here(self) -> Token:
        return self.tokens[min(self.place, len(self.tokens) - 1)]

    def take(self) -> Token:
        if not self.peek():
            raise Unreadable(f"something is missing after {self.here.text}", self.here)
        self.place += 1
        return self.tokens[self.place - 1]

    def accept(self, *wanted: str) -> bool:
        found = self.peek() in wanted
        self.place += found
        return found

    def bracketed(self) -> Tokens:
        """What the bracket here holds."""
        opener = self.take()
        if opener.text not in PAIRS and not opener.text.startswith(r"\begin"):
            raise Unreadable(f"a bracket is expected in place of {opener.text}", opener)
        start, end = self.place, closing(self.tokens, self.place - 1)
        if self.tokens[end].text != PAIRS.get(opener.text, opener.text.replace("begin", "end", 1)):
            raise Unreadable(f"{opener.text} is closed by {self.tokens[end].text}", self.tokens[end])
        self.place = end + 1
        return self.tokens[start:end]

    def scripts(self) -> tuple[Script, ...]:
        scripts, self.place = scripts_at(self.tokens, self.place)
        return scripts

    def over(self, tokens: Tokens, index_letters: str = "") -> Self:
        """A parser of other tokens, in the same surroundings."""
        if not tokens:
            raise Unreadable("an expression is missing", self.here if self.tokens else None)
        return type(self)(tokens, self.scope, self.bound, self.notes, index_letters)

    def read(self, tokens: Tokens, index_letters: str = "") -> Term:
        """All of `tokens` as one term."""
        parser = self.over(tokens, index_letters)
        term = parser.expression()
        if parser.peek():
            raise parser.unexpected()
        return term

    def unexpected(self) -> Unreadable:
        token = self.here
        if token.text == v.UNCLOSED:
            return Unreadable("this bracket is never closed", token)
        what = f'the words "{token.words}"' if token.words else token.text
        return Unreadable(f"cannot read {what} here", token)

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
