"""The untyped tree of a formula. Each part keeps the tokens that it was made from, and so its place in the source.

What only types can settle stays open. `f(x)` is a product of a letter and a group, `x^T` and `x_i` are letters with a
script, and `|A|` is a pair of bars. An operator such as Σ, log or ∇ is one factor among the others, since how far it
reaches depends on what follows it.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property

from verify.claims.obligation import Span
from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, spell

INDEX = "#"


@dataclass(frozen=True, eq=False)
class Tree:
    tokens: Tokens = field(kw_only=True, repr=False)

    @property
    def start(self) -> Token:
        return self.tokens[0]

    @property
    def span(self) -> Span:
        return span_of(self.tokens or [self.start])

    @property
    def children(self) -> list[Tree]:
        return list(_trees_in(tuple(getattr(self, each.name) for each in fields(self) if each.name != "tokens")))


@dataclass(frozen=True, eq=False)
class Number(Tree):
    digits: str


@dataclass(frozen=True, eq=False)
class Letter(Tree):
    """With its accent or alphabet. A word in upright letters is one letter."""


@dataclass(frozen=True, eq=False)
class Operator(Tree):
    """What acts on the factors after it: Σ, ∫, log, argmin, lim, ∇, ∀. An evaluation bar acts on those before it."""


@dataclass(frozen=True, eq=False)
class Sign(Tree):
    """A sign with no operand, as in x^*, f(·) and 0^+."""


@dataclass(frozen=True, eq=False)
class Words(Tree):
    """Prose among the symbols."""


@dataclass(frozen=True, eq=False)
class Command(Tree):
    """Any other command, known to LaTeX or not: dots, ∞, a binomial coefficient, an accent over a sum."""

    arguments: tuple[Tree, ...]


@dataclass(frozen=True, eq=False)
class Script(Tree):
    """A subscript, a superscript or a prime."""

    body: Tree

    @property
    def mark(self) -> Token:
        return self.start

    @cached_property
    def label(self) -> str:
        return self.mark.text + letters(self.body.tokens)

    @property
    def index(self) -> Tree:
        """Without the brackets of x^{(i)}."""
        return self.body.inside if self.mark.text == "^" and isinstance(self.body, Group) else self.body

    @property
    def slot(self) -> str:
        """The label with its index left blank: _#, ^# or ^(#)."""
        inside = self.body.tokens
        return self.mark.text + (INDEX if self.index is self.body else inside[0].text + INDEX + inside[-1].text)

    def __str__(self) -> str:
        if self.mark.text == "'":
            return "'"
        # Names are printed, so they hold no prose and no unknown command.
        shown = [
            token.saying(rf"\mathrm{{{re.sub('[^A-Za-z0-9]', '', token.words)}}}") if token.words else token
            for token in self.body.tokens
        ]
        script = re.sub("[&#%$<>]", "", spell(shown))
        return self.mark.text + (script if len(script) == 1 else "{" + script + "}")


@dataclass(frozen=True, eq=False)
class Scripted(Tree):
    base: Tree
    scripts: tuple[Script, ...]


@dataclass(frozen=True, eq=False)
class Postfix(Tree):
    """A factorial or a percentage."""

    operand: Tree


@dataclass(frozen=True, eq=False)
class Group(Tree):
    """In brackets of any kind. They need not match: [0, 1) is an interval."""

    inside: Tree


@dataclass(frozen=True, eq=False)
class Bars(Tree):
    """Between single or double bars, or the brackets of a floor or a ceiling."""

    inside: Tree
    doubled: bool


@dataclass(frozen=True, eq=False)
class Quotient(Tree):
    top: Tree
    bottom: Tree


@dataclass(frozen=True, eq=False)
class Root(Tree):
    degree: Tree | None
    radicand: Tree


@dataclass(frozen=True, eq=False)
class Derivative(Tree):
    """In Leibniz's notation."""

    operand: Tree | None  # None when it follows the fraction
    by: tuple[Tree, ...]  # one for each order, unless `order` is given
    is_partial: bool
    order: Tree | None = None  # when it is not the number of the variables, as in d^n/dx^n


@dataclass(frozen=True, eq=False)
class Grid(Tree):
    """A matrix, perhaps of blocks or with dots, or any other environment of rows and columns."""

    rows: tuple[tuple[Tree, ...], ...]


@dataclass(frozen=True, eq=False)
class Branches(Tree):
    """`cases`: each value with its guard, which is None for "otherwise"."""

    rows: tuple[tuple[Tree, Tree | None], ...]


@dataclass(frozen=True, eq=False)
class Signed(Tree):
    """Signs before the rest of a product."""

    signs: tuple[Token, ...]
    operand: Tree


@dataclass(frozen=True, eq=False)
class Product(Tree):
    factors: tuple[Tree, ...]
    signs: tuple[Token | None, ...]  # between the factors; None where they stand side by side


@dataclass(frozen=True, eq=False)
class Sum(Tree):
    terms: tuple[Tree, ...]
    signs: tuple[Token, ...]  # between the terms: +, -, ±, ∪ and so on


@dataclass(frozen=True, eq=False)
class Related(Tree):
    sides: tuple[Tree, ...]
    signs: tuple[Token, ...]


@dataclass(frozen=True, eq=False)
class Listed(Tree):
    """Parts between commas, semicolons, colons, the bar of a conditional, or logical connectives."""

    parts: tuple[Tree, ...]
    signs: tuple[Token, ...]


@dataclass(frozen=True, eq=False)
class Missing(Tree):
    """Nothing, as on the left of the ≥ in ℝ_{≥ 0}."""

    near: Token

    @property
    def start(self) -> Token:
        return self.near


@dataclass(frozen=True, eq=False)
class Unparsed(Tree):
    """What a bracket holds, or a whole formula, where it follows no grammar."""

    cause: str
    at: Token
    is_past_limit: bool = False


def _trees_in(value: object) -> Iterator[Tree]:
    if isinstance(value, Tree):
        yield value
    elif type(value) is tuple:
        for item in value:
            yield from _trees_in(item)


def subtrees(root: Tree) -> Iterator[Tree]:
    """Parents first, in the order written."""
    stack = [root]
    while stack:
        yield (tree := stack.pop())
        stack += reversed(tree.children)


def items(tree: Tree, separators: Container[str] = (",",)) -> list[Tree]:
    """The parts of a list with these separators. Any other tree is a list of one."""
    if isinstance(tree, Listed) and all(sign.text in separators for sign in tree.signs):
        return [item for part in tree.parts for item in items(part, separators)]
    return [tree]


def span_of(tokens: Tokens) -> Span:
    """A macro may put its arguments in any order, so the first token need not be the earliest."""
    start = min((token.line, token.column) for token in tokens)
    return Span(*start, *max(start, *((token.end_line, token.end_column) for token in tokens)))


def letters(tokens: Tokens) -> str:
    r"""The same for `in`, `\mathrm{in}` and `\text{in}`."""
    words = (token.text[1:] if token.text in v.OPERATORS else token.words for token in tokens)
    return " ".join(" ".join(word) if word else token.text for word, token in zip(words, tokens, strict=True))
