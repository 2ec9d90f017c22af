"""The normal form: each entry of a term as a rational function of atoms, equal to it wherever the term has a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import combinations, permutations
from typing import Any

from gmpy2 import mpq

from verify.kernel.algebra import powers as elementary
from verify.kernel.algebra.rational import NOTHING, UNIT, Atom, Value, add, constant, indices_in, product
from verify.kernel.algebra.ring import Ring
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, POSITIVE, Signs, SignTable, within
from verify.kernel.algebra.sums import total, unused_indices
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.meaning.domain import Domain
from verify.terms import (
    ONE,
    Add,
    Apply,
    At,
    Cases,
    Det,
    Diag,
    Dim,
    Div,
    Entry,
    Extremum,
    Family,
    Fill,
    Fold,
    Func,
    Grad,
    Hadamard,
    Hess,
    Identity,
    Inverse,
    Matrix,
    Mul,
    Neg,
    Norm,
    Num,
    Pi,
    Pow,
    Prop,
    Recurrence,
    Rel,
    Shape,
    Sym,
    Table,
    Term,
    Trace,
    Transpose,
    inner,
    negation,
    rel,
    substitute,
    term,
)

LONGEST_FOLD, LARGEST_INVERTED = 200, 3


class Algebra:
    """Normal forms under some hypotheses, which a `Context` teaches it."""

    def __init__(self, table: SignTable, evident: Callable[[Prop], bool]) -> None:
        self.ring: Ring = table.ring
        self.table, self.evident = table, evident
        self.equals: dict[Atom, Term] = {}
        self.symmetric: set[Atom] = set()
        self.recurrences: dict[Family, Recurrence] = {}
        # A form is tentative if it met a sign that it could not tell: more hypotheses may simplify it.
        self.settled: dict[tuple[Any, ...], Any] = {}
        self.tentative: dict[tuple[Any, ...], Any] = {}
        self.doubts = 0

    def sign(self, value: Value) -> Signs:
        signs = self.table.of(value)
        self.doubts += signs not in (NEGATIVE, NIL, POSITIVE)
        return signs

    def at_least(self, value: Value, bound: int) -> bool:
        return within(self.sign(value - constant(bound)), NONNEGATIVE)

    def _remembered(self, compute: Callable[..., Any], *args: Any) -> Any:
        found = self.settled.get(args)
        if found is None:
            before = self.doubts
            found = self.tentative.get(args)
            if found is None:
                found = compute(*args)
            else:
                self.doubts += 1
            (self.settled if self.doubts == before else self.tentative)[args] = found
        return found

    def value(self, scalar: Term) -> Value:
        return self.entry(scalar, ONE, ONE)

    def entry(self, u: Term, i: Term, j: Term) -> Value:
        rows, columns = u.shape
        found: Value = self._remembered(self._entry, u, ONE if rows == 1 else i, ONE if columns == 1 else j)
        return found

    def _entry(self, u: Term, i: Term, j: Term) -> Value:
        match u:
            case Num(number):
                return constant(mpq(number.numerator, number.denominator))
            case Add(terms):
                return add([self.entry(each, i, j) for each in terms])
            case Neg(a):
                return -self.entry(a, i, j)
            case Mul(a, b) if not (a.is_scalar or b.is_scalar):
                (k,) = unused_indices(1, indices_in((u, i, j)))
                return total(self, self.entry(a, i, k) * self.entry(b, k, j), {k: self.size(a.shape[1])})
            case Mul(a, b) | Hadamard(a, b):
                return self.entry(a, i, j) * self.entry(b, i, j)
            case Div(a, b):
                return self.entry(a, i, j) * self.ring.power(self.value(b), -1)
            case Transpose(a):
                return self.entry(a, j, i)
            case Sym() | At() | Apply() | Grad() | Hess():
                leaf = self.leaf(u)
                return self.entry(leaf, i, j) if isinstance(leaf, Term) else self._entry_of(leaf, u.shape, i, j)
            case Pow(Norm(a), Num(n)) if n % 2 == 0:
                return self.ring.power(self.value(inner(a, a)), int(n) // 2)
            case Pow(base, exponent):
                return elementary.power(self, self.value(base), self.value(exponent))
            case Func(name, a):
                return elementary.function(self, name, self.entry(a, i, j))
            case Norm(a):
                return self._norm(a)
            case Pi():
                return self.ring.atom("pi", (), Pi).value
            case Extremum(op, terms):
                side = 1 if op == "max" else -1
                return elementary.maximum(self, [self.value(each).scaled(side) for each in terms]).scaled(side)
            case Fold():
                return self._fold(u, i, j)
            case Cases(branches):
                self.doubts += 1
                for guard, branch in branches:
                    if self.evident(guard):
                        return self.entry(branch, i, j)
                    if not self.evident(negation(guard)):
                        break
                return self._opaque(u, i, j)
        return self._matrix_entry(u, i, j)

    def _matrix_entry(self, u: Term, i: Term, j: Term) -> Value:
        match u:
            case Entry(a, row, column):
                return self.entry(a, row, column)
            case Table():
                return self.value(u.at(i, j))
            case Fill(number, _):
                return self.value(number)
            case Identity((n, _)):
                return self._delta(i, j, n)
            case Diag(a):
                return self._delta(i, j, a.shape[0]) * self.entry(a, i, ONE)
            case Trace(a):
                (k,) = unused_indices(1, indices_in((u,)))
                return total(self, self.entry(a, k, k), {k: self.size(a.shape[0])})
            case Matrix(rows):
                return add(
                    self._delta(i, term(r), len(rows)) * self._delta(j, term(c), len(row)) * self.value(each)
                    for r, row in enumerate(rows, 1)
                    for c, each in enumerate(row, 1)
                )
            case Det(a) | Inverse(a) if isinstance(n := a.shape[0], int) and n <= LARGEST_INVERTED:
                return self.entry(_by_cofactors(u, a, n), i, j)
            case Det(a) | Inverse(a):
                straight, turned = self.matrix(a), self.matrix(a.T)
                least = min(straight, turned)
                if isinstance(u, Det):
                    return self.ring.atom("det", (least,), lambda: Det(least.term)).value
                inverse = self.ring.atom("inverse", (least,), lambda: Inverse(least.term))
                i, j = (i, j) if least == straight else (j, i)
                return self._entry_of(inverse, u.shape, i, j, symmetric=straight == turned)
        raise Rejected(f"no normal form for {type(u).__name__}")

    def size(self, dim: Dim) -> Value:
        return self.value(term(dim))

    def probes(self, u: Term) -> tuple[Sym, Sym, dict[Sym, Value]]:
        """Indices for a general entry of u, with their ranges."""
        i, j = unused_indices(2, indices_in((u,)))
        return i, j, {k: self.size(n) for k, n in zip((i, j), u.shape, strict=True) if n != 1}

    def matrix(self, u: Term) -> Atom:
        """One atom for all terms with the same entries: how arguments of unknown functions are compared."""
        i, j, _ = self.probes(u)
        general, shape = self.entry(u, i, j), u.shape
        if u.is_scalar:
            return self.ring.atom("scalar", (general,), lambda: general.term)
        return self.ring.atom("matrix", (i, j, shape, general), lambda: Table((i, j), shape, general.term), (i, j))

    def leaf(self, u: Term) -> Atom | Term:
        """The atom for a variable, member, function value or derivative; or a term known to equal it."""
        found: Atom | Term = self._remembered(self._leaf, u)
        return found

    def _leaf(self, u: Term) -> Atom | Term:
        if (plain := unfolded(u)) is not None:
            return plain
        match u:
            case At(Family() as family, index):
                position = self.value(index)
                rule = self.recurrences.get(family)
                if rule is not None and self.at_least(position, rule.offset + rule.first):
                    return substitute(rule.body, {rule.index: (position - constant(rule.offset)).term})
                atom = self.ring.atom("member", (family, position), lambda: At(family, position.term))
            case Apply(f, (at,)):
                point = self.matrix(at)
                atom = self.ring.atom("value", (f, point), lambda: f(point.term))
            case Grad(f, at) | Hess(f, at):
                point, kind = self.matrix(at), type(u)
                atom = self.ring.atom(kind.__name__.lower(), (f, point), lambda: kind(f, point.term))
            case _:
                atom = self.ring.atom("symbol", (u,), lambda: u)
        return self.equals.get(atom, atom)

    def _entry_of(self, whole: Atom, shape: Shape, i: Term, j: Term, symmetric: bool = False) -> Value:
        if shape == (1, 1):
            return whole.value
        row, column = self.value(i), self.value(j)
        if (symmetric or whole.kind == "hess" or whole in self.symmetric) and column.key < row.key:
            row, column = column, row
        return self.ring.atom("entry", (whole, row, column), lambda: Entry(whole.term, row.term, column.term)).value

    def _delta(self, i: Term, j: Term, n: Dim) -> Value:
        row, column = sorted((self.value(i), self.value(j)), key=lambda each: each.key)
        if row == column or not self.sign(row - column) & NIL:
            return UNIT if row == column else NOTHING
        build = lambda: Entry(Identity((n, n)), row.term, column.term)  # noqa: E731
        return self.ring.atom("delta", (row, column, self.size(n)), build).value

    def _opaque(self, u: Term, i: Term, j: Term) -> Value:
        return self._entry_of(self.ring.atom("opaque", (u,), lambda: u), u.shape, i, j)

    def _norm(self, u: Term) -> Value:
        if u.is_scalar:
            return self.value(u) if self.evident(rel(u, ">=", 0)) else elementary.absolute(self, self.value(u))
        i, j, ranges = self.probes(u)
        lead, factors = self.ring.factors(self.entry(u, i, j))
        scale = product(self.ring.power(p, n) for p, n in factors if p.indices.isdisjoint(ranges)).scaled(lead)
        rest = product(self.ring.power(p, n) for p, n in factors if not p.indices.isdisjoint(ranges))
        length = elementary.function(self, "sqrt", total(self, rest * rest, ranges))
        return elementary.absolute(self, scale) * length

    def _fold(self, u: Fold, i: Term, j: Term) -> Value:
        count = self.value(u.last - u.first + 1)
        combine = add if u.op == "sum" else product
        if (n := count.number) is not None and n <= LONGEST_FOLD:
            terms = tuple(u.at(self.value(u.first + step).term) for step in range(int(n)))
            if u.op == "min" or u.op == "max":
                return self.value(Extremum(u.op, terms))
            return combine([self.entry(each, i, j) for each in terms])
        if u.op in ("min", "max") or not self.at_least(count, 0):
            return self._opaque(u.replace(first=self.value(u.first).term, last=self.value(u.last).term), i, j)
        # Terms past the symbolic end are split off, which is the step of an induction.
        if n is None and 0 < count.top.get((), 0) <= LARGEST_INVERTED and self.at_least(count, 1):
            return combine([self.entry(u.replace(last=u.last - 1), i, j), self.entry(u.at(u.last), i, j)])
        (k,) = unused_indices(1, indices_in((u, i, j)))
        summand = u.at(u.first + k - 1)
        if not self.at_least(count, 1) and not all(self._is_safe(each, k) for each in Domain().conditions(summand)):
            return self._opaque(u, i, j)
        body = self.entry(summand, i, j)
        # An empty sum has a value even where its summand divides by zero, so such a divisor must stay inside.
        divisors = [*body.bottom, *[atom.value for monomial in body.top for atom, power in monomial if power < 0]]
        if not self.at_least(count, 1) and any(k not in p.indices and self.sign(p) & NIL for p in divisors):
            return self._opaque(u, i, j)
        if u.op == "sum":
            return total(self, body, {k: count})
        if self.sign(body) == POSITIVE:
            return elementary.exp(self, total(self, elementary.log(self, body), {k: count}))
        if k not in body.indices:
            return elementary.power(self, body, count)
        return self.ring.atom("prod", (k, count, body), lambda: Fold("prod", k, ONE, count.term, body.term), (k,)).value

    def _is_safe(self, condition: Prop, k: Sym) -> bool:
        """What does not vary with k may leave a sum, so it needs a value even if the sum is empty."""
        self.doubts += 1
        with suppress(Rejected):
            if isinstance(condition, Rel) and condition.left.is_scalar:
                return k in self.value(condition.left - condition.right).indices or self.evident(condition)
            return self.evident(condition)
        return False

    def renamed(self, value: Value, names: Mapping[Sym, Term]) -> Value:
        """The value with some bound indices replaced."""
        names = {old: new for old, new in names.items() if old is not new and old in value.indices}
        if not names:
            return value

        def of_atom(atom: Atom, n: Any) -> Value:
            used = tuple((old, new) for old, new in names.items() if old in atom.indices)
            if not used:
                return Value({((atom, n),): mpq(1)})
            found: Value = self._remembered(self._renamed_power, atom, n, used, "renamed")
            return found

        top = add([product([of_atom(*each) for each in monomial]).scaled(c) for monomial, c in value.top.items()])
        return product([top, *[self.ring.power(self.renamed(p, names), -n) for p, n in value.bottom.items()]])

    def _renamed_power(self, atom: Atom, n: Any, names: tuple[tuple[Sym, Term], ...], _: str) -> Value:
        return elementary.power(self, self.value(substitute(atom.term, dict(names))), constant(n))


def _by_cofactors(u: Term, a: Term, n: int) -> Term:
    def determinant(rows: list[int], columns: list[int]) -> Term:
        terms = []
        for order in permutations(columns):
            part = term((-1) ** sum(p > q for p, q in combinations(order, 2)))
            for row, column in zip(rows, order, strict=True):
                part *= Entry(a, term(row), term(column))
            terms.append(part)
        return Add(tuple(terms))

    every = list(range(1, n + 1))
    without = {k: [other for other in every if other != k] for k in every}
    adjugate = tuple(tuple((-1) ** (r + c) * determinant(without[c], without[r]) for c in every) for r in every)
    return determinant(every, every) if isinstance(u, Det) else Matrix(adjugate) / determinant(every, every)
