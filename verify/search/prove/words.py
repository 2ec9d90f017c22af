"""Polynomials in matrices that do not commute, and rewriting them by equations while keeping track of how."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import product
from operator import mul
from typing import NamedTuple, TypeAlias

from verify import terms as t
from verify.kernel.algebra.rational import NOTHING, UNIT, Atom, Value
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.derivative import unfolded
from verify.search.budget import spend

Word: TypeAlias = tuple[Atom, ...]
Polynomial: TypeAlias = dict[Word, Value]
MOST_STEPS, MOST_RULES, LONGEST = 120, 24, 16


class Use(NamedTuple):
    """factor · left · (the difference of the equation's sides) · right."""

    factor: Value
    left: Word
    equation: t.Rel
    right: Word


class Rule(NamedTuple):
    """The word `lead` equals `rest`, since lead - rest is the sum of the uses."""

    lead: Word
    rest: Polynomial
    uses: list[Use]


def plus(*parts: tuple[Value, Word, Polynomial, Word]) -> Polynomial:
    found: Polynomial = {}
    for factor, left, middle, right in parts:
        for word, c in middle.items():
            key = left + word + right
            found[key] = found.get(key, NOTHING) + factor * c
    return {word: c for word, c in found.items() if c.top}


def within(factor: Value, left: Word, uses: list[Use], right: Word) -> list[Use]:
    return [Use(factor * each.factor, left + each.left, each.equation, each.right + right) for each in uses]


class Words:
    def __init__(self, context: Context) -> None:
        self.context, self.algebra = context, context.algebra
        self.letters: dict[Atom, t.Term] = {}
        self.rules: list[Rule] = []

    def written(self, word: Word, size: t.Dim) -> t.Term:
        return reduce(mul, map(self.letters.__getitem__, word)) if word else t.Identity((size, size))

    def of(self, u: t.Term, turned: bool = False) -> Polynomial:
        """A number that scales a matrix is a coefficient. A product that happens to be 1 by 1 is still a word."""
        spend(3)
        match u:
            case t.Add(terms):
                return plus(*[(UNIT, (), self.of(each, turned), ()) for each in terms])
            case t.Neg(a):
                return plus((-UNIT, (), self.of(a, turned), ()))
            case t.Div(a, b):
                return plus((self.algebra.value(1 / b), (), self.of(a, turned), ()))
            case t.Transpose(a):
                return self.of(a, not turned)
            case t.Mul(a, b) if a.is_scalar != b.is_scalar:
                scale, other = (a, b) if a.is_scalar else (b, a)
                return plus((self.algebra.value(scale), (), self.of(other, turned), ()))
            case t.Mul(a, b):
                left, right = (self.of(each, turned) for each in ((b, a) if turned else (a, b)))
                return plus(*[(c, word, right, ()) for word, c in left.items()])
            case t.Pow(t.Norm(a), t.Num(n)) if n == 2 and a.shape[1] == 1 and not a.is_scalar:
                return self.of(a.T * a)
            case t.Identity():
                return {(): UNIT}
            case t.Fill(t.ZERO):
                return {}
            case t.Apply() if (plain := unfolded(u)) is not None:
                return self.of(plain, turned)
            case t.Sym() | t.At() if isinstance(leaf := self.algebra.leaf(u), t.Term):
                return self.of(leaf, turned)
        if u.is_scalar:
            return plus((self.algebra.value(u), (), {(): UNIT}, ()))
        letter = self.algebra.matrix(shown := u.T if turned else u)
        self.letters.setdefault(letter, shown)
        return {(letter,): UNIT}

    def _depth(self, letter: Atom) -> int:
        return sum(isinstance(each, t.Inverse | t.MatrixRoot) for each in t.walk(self.letters[letter]))

    def _order(self, word: Word) -> tuple[int, int, Word]:
        return len(word), sum(map(self._depth, word)), word

    def learn(self, equation: t.Rel) -> None:
        self._add(self.of(equation.left - equation.right), [Use(UNIT, (), equation, ())])

    def _add(self, zero: Polynomial, uses: list[Use]) -> None:
        rest, more = self.reduced(zero)
        if rest and (lead := max(rest, key=self._order)) and len(self.rules) < MOST_RULES:
            scale = self.context.ring.power(rest.pop(lead), -1)
            made = within(scale, (), uses + within(-UNIT, (), more, ()), ())
            self.rules.append(Rule(lead, plus((-scale, (), rest, ())), made))

    def complete(self) -> None:
        """One round of Buchberger's: where two rules overlap, the two results are equal."""
        for a, b in product(list(self.rules), repeat=2):
            for k in range(1, min(len(a.lead), len(b.lead))):
                if a.lead[-k:] == b.lead[:k]:
                    left, right = a.lead[:-k], b.lead[k:]
                    uses = within(UNIT, (), a.uses, right) + within(-UNIT, left, b.uses, ())
                    self._add(plus((-UNIT, (), a.rest, right), (UNIT, left, b.rest, ())), uses)

    def _places(self, word: Word, cyclic: bool) -> Iterator[tuple[Word, Rule, Word]]:
        for rule, k in product(self.rules, range(len(word))):
            left, rest = ((), word[k:] + word[:k]) if cyclic else (word[:k], word[k:])
            if rest[: len(rule.lead)] == rule.lead:
                yield left, rule, rest[len(rule.lead) :]

    def reduced(self, whole: Polynomial, cyclic: bool = False) -> tuple[Polynomial, list[Use]]:
        """What is left, and the uses that were taken away. Under a trace, a word may be rotated."""
        uses: list[Use] = []
        for _ in range(MOST_STEPS):
            spend(5 + len(whole))
            words = sorted((word for word in whole if len(word) <= LONGEST), key=self._order, reverse=True)
            found = next(((word, *place) for word in words for place in self._places(word, cyclic)), None)
            if found is None:
                break
            word, left, rule, right = found
            uses += within(whole[word], left, rule.uses, right)
            whole = plus(
                (UNIT, (), {w: c for w, c in whole.items() if w != word}, ()), (whole[word], left, rule.rest, right)
            )
        return whole, uses
