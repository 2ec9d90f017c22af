"""Signs that can be read off: from coefficients, from factors, and from hypotheses on the same polynomial."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import TypeAlias

from verify.kernel.algebra.rational import UNIT, Atom, Polynomial, Rational, Value, content
from verify.kernel.algebra.ring import Ring, atom_of
from verify.terms import Relation

Signs: TypeAlias = int  # the set of signs that a value may have, as bits
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
OF_RELATION: dict[Relation, Signs] = {
    "<": NEGATIVE, "=": NIL, ">": POSITIVE, "<=": NONPOSITIVE, "!=": NONZERO, ">=": NONNEGATIVE,
}  # fmt: skip
Choices: TypeAlias = list[tuple[Value, Signs]]  # at least one of these values has one of its signs


def within(signs: Signs, allowed: Signs) -> bool:
    return not signs & ~allowed


def of_number(c: Rational) -> Signs:
    return POSITIVE if c > 0 else NEGATIVE if c < 0 else NIL


def of_sum(a: Signs, b: Signs) -> Signs:
    if NIL in (a, b):
        return b if a == NIL else a
    either = (a | b) & NONZERO
    return ANY if either == NONZERO else either | (a & b & NIL)


def of_product(a: Signs, b: Signs) -> Signs:
    flipped = (b & NEGATIVE) << 2 | (b & POSITIVE) >> 2
    return (a | b) & NIL | (b & NONZERO if a & POSITIVE else 0) | (flipped if a & NEGATIVE else 0)


def of_power(a: Signs, n: Rational) -> Signs:
    signs = a if n % 2 == 1 else a & NIL | (POSITIVE if a & NONZERO else 0)
    return signs if n > 0 else signs & NONZERO or POSITIVE


def _shifted(top: Polynomial) -> tuple[Value, Rational, Rational]:
    """top = scale * (key + shift), where the key is monic and has no constant term."""
    scale = top[max(top)]
    return Value({m: c / scale for m, c in top.items() if m}), scale, top.get((), 0) / scale


class SignTable:
    def __init__(self, ring: Ring, general: Callable[[Atom], Iterable[Choices]]) -> None:
        self.ring = ring
        self.general = general  # what hypotheses on a whole family or function say about one atom
        self.known: dict[Value, list[Choices]] = {}
        self.cache: dict[Value, Signs] = {}

    def learn(self, choices: Choices) -> None:
        if len(choices) == 1:
            ((value, signs),) = choices
            lead, factors = self.ring.factors(value)
            for p, _ in factors if not signs & NIL else ():
                self._record([(p, NONZERO)])
            if (deduced := self.sole_unknown(lead, factors, signs)) is not None:
                self._record([deduced])
        self._record(choices)

    def sole_unknown(
        self, lead: Rational, factors: list[tuple[Value, Rational]], signs: Signs
    ) -> tuple[Value, Signs] | None:
        """From the signs of a product, those of its one factor that is not known to be positive or negative."""
        known, unknown = of_number(lead), []
        for p, n in factors:
            if (found := of_power(self.of(p), n)) in (POSITIVE, NEGATIVE):
                known = of_product(known, found)
            else:
                unknown.append((p, n))
        return (unknown[0][0], of_product(known, signs)) if len(unknown) == 1 and unknown[0][1] % 2 == 1 else None

    def _record(self, choices: Choices) -> None:
        if choices and choices[0][0].number is None:
            self.known.setdefault(_shifted(choices[0][0].top)[0] if any(choices[0][0].top) else UNIT, []).append(
                choices
            )
            self.cache.clear()

    def of(self, value: Value) -> Signs:
        if (number := value.number) is not None:
            return of_number(number)
        if value not in self.cache:
            self.cache[value] = ANY  # a question that comes back to itself learns nothing
            signs = ANY
            for found in self._readings(value):
                signs &= found
                if signs in (NEGATIVE, NIL, POSITIVE):
                    break
            self.cache[value] = signs or NIL  # no sign at all: the hypotheses contradict each other
        return self.cache.get(value, ANY)

    def _readings(self, value: Value) -> Iterator[Signs]:
        if (atom := atom_of(value)) is not None:
            yield self._of_atom(atom)
        elif value.bottom:
            yield self._of_factors(1, [(Value(value.top), 1), *[(p, -n) for p, n in value.bottom.items()]])
        else:
            yield reduce(of_sum, [self._of_factors(c, [(a.value, n) for a, n in m]) for m, c in value.top.items()])
        if any(value.top):
            yield self._from_hypotheses(value)
        if len(value.top) > 1 and not value.bottom:
            common, rest = content(value.top)
            if common:
                yield self._of_factors(1, [(Value(rest), 1), *[(a.value, n) for a, n in common]])
            elif len(rest) <= 30:
                yield self._of_factors(*self.ring.factors(value))

    def _of_factors(self, lead: Rational, factors: list[tuple[Value, Rational]]) -> Signs:
        return reduce(of_product, [of_power(self.of(p), n) for p, n in factors], of_number(lead))

    def _from_hypotheses(self, value: Value) -> Signs:
        key, scale, shift = _shifted(value.top)
        signs = ANY
        for choices in [*self.known.get(key, ()), *[each for atom in key.atoms[:4] for each in self.general(atom)]]:
            possible = 0 if choices else ANY
            for other, allowed in choices:
                if (
                    not any(other.top)
                    or other.bottom != value.bottom
                    or (split := _shifted(other.top))[0] != key
                    or (value.bottom and shift != split[2])
                ):
                    possible = ANY
                else:
                    possible |= of_sum(of_product(allowed, of_number(split[1])), of_number(shift - split[2]))
            signs &= of_product(possible, of_number(scale))
        if (atom := atom_of(key)) is not None and (least := _least(atom)) is not None and not value.bottom:
            signs &= of_product(of_sum(NONNEGATIVE, of_number(shift + least)), of_number(scale))
        return signs

    def _of_atom(self, atom: Atom) -> Signs:
        match atom.kind, atom.args:
            case "exp", _:
                return POSITIVE
            case "abs" | "root", (inside,):
                return of_power(self.of(inside), 2)
            case "delta", _:
                return NONNEGATIVE
            case "log", (inside,):
                return self.of(inside - UNIT) if self.of(inside) == POSITIVE else ANY
            case "power", (base, _):
                return NONNEGATIVE if within(self.of(base), NONNEGATIVE) else ANY if self.of(base) & NIL else NONZERO
            case "sum", (ranges, body):
                sizes = [of_power(self.of(count), 2) for _, count in ranges]
                return reduce(of_product, sizes, of_sum(self.of(body), self.of(body)))
        return ANY if atom.sign is None else atom.sign(self.of)


def _least(atom: Atom) -> int | None:
    """The first value of an integer symbol. The kernel's own bound indices start at 1."""
    if atom.kind != "symbol":
        return None
    return 1 if atom.indices and atom.args[0].kind == "integer" else {"natural": 0, "count": 1}.get(atom.args[0].kind)


def is_integer(value: Value) -> bool:
    def whole(atom: Atom, n: Rational) -> bool:
        return atom.kind == "symbol" and atom.args[0].kind != "real" and n > 0

    return not value.bottom and all(c == int(c) and all(whole(*each) for each in m) for m, c in value.top.items())
