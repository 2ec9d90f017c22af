"""Which symbol a letter with its scripts stands for, when no line says so, and whether it is a function."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.syntax import tree as t
from verify.read.syntax.densities import densities_in
from verify.read.syntax.names import TRANSPOSES, Key, Name, index_parts, is_label
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Token, Tokens, spell, texts

FUNCTION_LETTERS = ("f", "g", "h", "F", "J", "p", "q", r"\sigma", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Gamma")
COUNTERS = frozenset("ijkt")
NEVER_COUNTERS = frozenset({*"xyzw", r"\theta"})
SUMMED = re.compile(r"\\(?:sum|prod)(?:\^\{[^{}]*\})?_\{(\\?[a-z]+)[=}]")
SHIFTED = re.compile(r"[_(]\{?([a-z])[-+]1[})]")
SAMPLE = re.compile(r"\[(?=.*[ijkmnt])[-+0-9ijklmntLMNT]+\]")  # the bracket of x[n - 1]
CONDITIONAL = re.compile(r"[pqP](?:_\{[^()]{0,40}\})?\([^|=]{1,80}\|")
MATCHED = re.compile(r"1[(\[]([a-z])=([a-z])[)\]]")  # the class y of 1(k = y)
PRIMED = re.compile(r"(?:\\odot|\\diag[(\[]|^|[=(])(\\[a-z]+|[a-z])'\(")
ITERATED = re.compile(r"(?:^|&)(\\?[A-Za-z]+)\^\{([a-z])\+1\}&?(?::?=|\\gets)\1\^\{\2\}[-+]")


class Symbol(NamedTuple):
    key: Key
    font: str = ""


@dataclass(frozen=True)
class Written:
    """One occurrence of a symbol."""

    name: Name  # with the scripts that belong to it
    index: t.Script | None  # that of them which makes it a member of a family
    rest: tuple[t.Script, ...]  # powers, transposes, components and the primes of a derivative
    bracket: t.Group | None  # the one that follows

    @cached_property
    def symbol(self) -> Symbol:
        return Symbol(self.name.family_key(self.index) if self.index else self.name.key, self.name.array_font)

    @property
    def letter(self) -> str:
        return self.name.head[-1].text

    @property
    def is_capital(self) -> bool:
        return re.sub(r"\\\w+\{|\\", "", self.letter)[:1].isupper() and not self.name.head[0].words

    @property
    def index_letters(self) -> list[str]:
        return [token.text for token in self.index.index.tokens if is_letter(token)] if self.index else []

    @property
    def is_pair(self) -> bool:
        return self.index is not None and _is_pair(self.index.index.tokens)

    @property
    def arity(self) -> int:
        """How many indices it has."""
        return len(index_parts(self.index.index.tokens)) if self.index else 0

    @property
    def is_tuple(self) -> bool:
        """Whether it has several indices, and is no plain entry of a matrix."""
        return self.arity > 1 and not self.is_pair

    @property
    def label_letters(self) -> set[str]:
        labels = (script for script in self.name.scripts if script is not self.index)
        return {token.text for script in labels for token in script.body.tokens if is_letter(token)}


def _is_pair(tokens: Tokens) -> bool:
    letters = [token.text for token in tokens if token.text != ","]
    return len(letters) == 2 and set(letters) <= set("ijkl")


@dataclass
class Habits:
    """How a whole document writes its indices."""

    counters: set[str] = field(default_factory=lambda: set(COUNTERS))
    activations: set[str] = field(default_factory=set)  # they act on each entry, as the σ of u ⊙ σ'(z) does
    iterates: set[str] = field(default_factory=set)  # the x of x^{k+1} = x^k - …
    densities: set[str] = field(default_factory=set)  # the p of p(x | z)
    has_cross_products: bool = False  # its prose speaks of them

    def learn(self, tokens: Tokens) -> None:
        spelled = "".join(texts(tokens))
        self.counters |= {*SUMMED.findall(spelled), *SHIFTED.findall(spelled)} - NEVER_COUNTERS
        for pair in MATCHED.findall(spelled):
            self.counters |= {*pair} if not self.counters.isdisjoint(pair) else set()
        if r"\odot" in spelled or r"\diag" in spelled:
            self.activations |= {*PRIMED.findall(spelled)}
        self.iterates |= {letter for letter, _ in ITERATED.findall(spelled)}
        if CONDITIONAL.search(spelled):
            self.densities |= {each.head for each in densities_in(parse(tokens)) if each.given} & {*"pqP"}

    def take(self, row: Spine) -> Written:
        """The symbol at the letter here, with its scripts. Δx is one symbol."""
        head = [row.take().start]
        if head[0].text == r"\Delta" and isinstance(row.item(), t.Letter):
            head.append(row.take().start)
        scripts = row.scripts()
        bracket = item if isinstance(item := row.item(), t.Group) and row.peek() in ("(", "[") else None
        own = [script for script in scripts if self._is_own(script, head[-1], bracket is not None)]
        indices = [script for script in own if self._counts(script)]
        if len(indices) == 2 and indices[0].mark.text != indices[1].mark.text:  # x_j^{(i)} is a component of x^{(i)}
            below = next(script for script in indices if script.mark.text == "_")
            own.remove(below)
            indices.remove(below)
        rest = tuple(script for script in scripts if script not in own)
        return Written(Name(head, tuple(own)), next(iter(indices), None), rest, bracket)

    def _is_own(self, script: t.Script, letter: Token, is_called: bool) -> bool:
        body = script.body.tokens
        if script.mark.text != "^":
            return not is_called if script.mark.text == "'" else script.label != "_+" or not is_called
        if script.label in TRANSPOSES or not body:
            return False
        is_iterate = (letter.font in v.ARRAY_FONTS or letter.text in self.iterates) and self._counts(script)
        is_start = letter.text in self.iterates and script.label == "^0"
        return is_label(script) or is_iterate or is_start or (len(body) == 1 and bool(body[0].words))

    def _counts(self, script: t.Script) -> bool:
        tokens = script.index.tokens
        if not tokens or script.mark.text == "'":
            return False
        if len(parts := index_parts(tokens)) > 1 and not _is_pair(tokens):
            return script.mark.text == "_" and self._are_indices(parts, is_joined=len(tokens) == 2)
        is_bracketed = script.index is not script.body
        first = tokens[0].text in self.counters or (is_bracketed and tokens[0].text in (*"lmn", r"\ell"))
        others = all(sign in v.SIGNS for sign in texts(tokens[1::2])) and len(tokens) % 2 == 1
        return _is_pair(tokens) or (first and others and tokens[0].font not in v.ARRAY_FONTS)

    def _are_indices(self, parts: list[Tokens], *, is_joined: bool) -> bool:
        """Letters side by side may also be a word, as in d_{in}."""
        tokens = [token for part in parts for token in part]
        letters = [token.text for token in tokens if is_letter(token)]
        if not all(parts) or any(token.font in v.ARRAY_FONTS or token.words for token in tokens):
            return False
        if is_joined:
            return self.counters.issuperset(letters) and letters != ["i", "n"]
        is_plain = all(is_letter(token) or token.text.isdigit() or token.text in ("+", "-") for token in tokens)
        return is_plain and not self.counters.isdisjoint(letters) and NEVER_COUNTERS.isdisjoint(letters)

    def occurrences(self, tree: t.Tree) -> Iterator[Written]:
        """All the symbols of a tree, apart from the letters in their labels and in the limits of sums."""
        row = Spine(spine(tree))
        while (item := row.item()) is not None:
            if isinstance(item, t.Letter):
                yield (written := self.take(row))
                inside = [script.body for script in written.rest if script.mark.text == "^"]
                inside = [each for each in inside if spell(each.tokens) != "T"]
            elif isinstance(row.take(), t.Operator):
                inside = [each.body for each in row.scripts() if item.start.text in (r"\nabla", r"\partial")]
            elif isinstance(item, t.Script):
                inside = [item.body] if item.mark.text == "^" and item.label not in TRANSPOSES else []
            else:
                inside = item.children
            for each in inside:
                yield from self.occurrences(each)


@dataclass
class Calls:
    """How some formulas follow their symbols with brackets."""

    called: set[Symbol] = field(default_factory=set)  # as in f(x), where a bracket would be needless around a factor
    bare: set[Symbol] = field(default_factory=set)

    def learn(self, occurrences: Iterable[Written]) -> Calls:
        for each in occurrences:
            if each.bracket is None:
                self.bare.add(each.symbol)
            elif _is_plainly_a_call(each, each.bracket.inside):
                self.called.add(each.symbol)
        return self

    def says(self, symbol: Symbol) -> bool | None:
        """Whether it is a function. None if these formulas do not tell."""
        return True if symbol in self.called else False if symbol in self.bare else None


def _is_plainly_a_call(written: Written, inside: t.Tree) -> bool:
    if any(script.mark.text == "'" for script in written.rest):
        return True
    if written.rest:
        return False
    if written.is_capital and any(token.words for token in inside.tokens):  # P(no rain)
        return True
    argument = inside.base if isinstance(inside, t.Scripted) else inside
    return isinstance(argument, t.Letter | t.Number | t.Listed | t.Related) or bool(written.name.head[0].words)


def looks_like_a_function(written: Written) -> bool:
    if written.bracket and SAMPLE.fullmatch("".join(texts(written.bracket.tokens))):
        return True
    return written.letter in FUNCTION_LETTERS or written.letter.startswith((r"\mathcal", r"\mathrm", r"\mathbb"))


def source(tokens: Tokens) -> str:
    """LaTeX that is read as these tokens again, fonts and words included."""

    def shown(token: Token) -> Token:
        if token.text == v.PROSE:
            return token.saying(rf"\text{{{token.words}}}")
        command = v.FONT_COMMANDS.get(token.font)
        return token.saying(
            f"{command}{{{token.text}}}" if command else "|" if token.text == v.EVALUATED else token.text
        )

    spaced = (t.saying(f"\0{t.text}\0") if t.text in v.COMPARISONS or t.text in v.ORDERS else t for t in tokens)
    text = spell([shown(token) for token in spaced]).replace("\0", " ")
    return re.sub(r"(?<=[_^])\{([A-Za-z0-9*])\}(?![A-Za-z0-9])", r"\1", text)


def name_source(name: Name) -> str:
    return source([*name.head, *(token for script in name.scripts for token in _script_tokens(script))])


def _script_tokens(script: t.Script) -> Tokens:
    mark = script.mark
    return [mark] if mark.text == "'" else [mark, mark.saying("{"), *script.body.tokens, mark.saying("}")]
