"""The normal form: each entry of a term as a rational function of atoms, equal to it wherever the term has a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra import powers
from verify.kernel.algebra.rational import (
    NOTHING,
    UNIT,
    Atom,
    Rational,
    Value,
    add,
    constant,
    fraction,
    indices_in,
    product,
)
from verify.kernel.algebra.ring import Ring
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, POSITIVE, Signs, SignTable, within
from verify.kernel.algebra.sums import total, unused_indices
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.meaning.domain import Domain
from verify.kernel.theory.table import operator_of

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

LONGEST_FOLD, MOST_SPLIT_OFF = 200, 3
MOST_RETURNS = 8  # to an atom in hand. Asking for a sign may come back to it a few times, and then ends


def _sums_itself(rule: t.Recurrence) -> bool:
    return any(isinstance(each, t.Fold) and rule.sequence in each.free for each in t.walk(rule.body))


class Algebra:
    """Normal forms under some hypotheses, which a `Context` teaches it."""

    def __init__(self, table: SignTable, context: Context) -> None:
        self.ring: Ring = table.ring
        self.table, self.context = table, context
        self.evident: Callable[[t.Prop], bool] = context.evident
        self.domain: Domain = context.domain
        self.equals: dict[Atom, t.Term] = {}
        self._being_replaced: list[Atom] = []
        self.symmetric: set[Atom] = set()
        self.recurrences: dict[t.Family, t.Recurrence] = {}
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
                self.ring.meter(1 + len(found.top) if isinstance(found, Value) else 1)
            else:
                self.doubts += 1
            (self.settled if self.doubts == before else self.tentative)[args] = found
        return found

    def value(self, scalar: t.Term) -> Value:
        return self.entry(scalar, t.ONE, t.ONE)

    def entry(self, u: t.Term, i: t.Term, j: t.Term) -> Value:
        rows, columns = u.shape
        key = u, t.ONE if rows == 1 else i, t.ONE if columns == 1 else j
        found: Value = self.settled.get(key) or self._remembered(self._entry, *key)
        return found

    def _entry(self, u: t.Term, i: t.Term, j: t.Term) -> Value:
        match u:
            case t.Num(number):
                return constant(mpq(number.numerator, number.denominator))
            case t.Add(terms):
                return add([self.entry(each, i, j) for each in terms])
            case t.Neg(a):
                return -self.entry(a, i, j)
            case t.Mul(a, b) if not (a.is_scalar or b.is_scalar):
                (k,) = unused_indices(1, indices_in((u, i, j)))
                return total(self, self.entry(a, i, k) * self.entry(b, k, j), {k: self.size(a.shape[1])})
            case t.Mul(a, b):
                return self.entry(a, i, j) * self.entry(b, i, j)
            case t.Div(a, b):
                return self.entry(a, i, j) * self.ring.power(self.value(b), -1)
            case t.Transpose(a):
                return self.entry(a, j, i)
            case t.Sym() | t.At() | t.Apply() | t.Grad() | t.Hess():
                leaf = self._remembered(self._leaf, u)
                return self.entry(leaf, i, j) if isinstance(leaf, t.Term) else self._replaced(leaf, u.shape, i, j)
            case t.Pow(t.Norm(a), t.Num(n)) if n % 2 == 0:
                return self.ring.power(self.value(t.inner(a, a)), int(n) // 2)
            case t.Pow(base, exponent):
                return powers.power(self, self.value(base), self.value(exponent))
            case t.Operation():
                return operator_of(u).entry(self, u, i, j)
            case t.Entry(a, row, column):
                return self.entry(a, row, column)
            case t.Table():
                return self.value(u.at(i, j))
            case t.Identity((n, _)):
                return self.delta(i, j, n)
            case t.Fold():
                return self._fold(u, i, j)
            case t.Cases(branches):
                self.doubts += 1
                for guard, branch in branches:
                    if self._applies(guard):
                        return self.entry(branch, i, j)
                    if not self._applies(t.negation(guard)):
                        break
                return self._opaque(u, i, j)
        raise Rejected(f"no normal form for {type(u).__name__}")

    def _replaced(self, atom: Atom, shape: t.Shape, i: t.Term, j: t.Term) -> Value:
        """By what it equals. That may come to lead back to it, as f(|x|) does to f(x) once x > 0 is learnt."""
        if self._being_replaced.count(atom) >= MOST_RETURNS:
            self.equals.pop(atom, None)
        elif atom in self.equals:
            self._being_replaced.append(atom)
            try:
                found = self.entry(self.equals[atom], i, j)
            finally:
                self._being_replaced.pop()
            if atom in self.equals:
                return found
        return self.entry_of(atom, shape, i, j)

    def _applies(self, guard: t.Prop) -> bool:
        # A quantifier opens a context that learns every hypothesis again, and so comes back to a guard in one of them.
        if self.context.is_learning_again and any(isinstance(each, t.ForAll | t.Every) for each in t.walk(guard)):
            return guard in self.context.hypotheses
        return self.evident(guard)

    def size(self, dim: t.Dim) -> Value:
        return self.value(t.term(dim))

    def probes(self, u: t.Term) -> tuple[t.Sym, t.Sym, dict[t.Sym, Value]]:
        """Indices for a general entry of u, with their ranges."""
        i, j = unused_indices(2, indices_in((u,)))
        return i, j, {k: self.size(n) for k, n in zip((i, j), u.shape, strict=True) if n != 1}

    def matrix(self, u: t.Term) -> Atom:
        """One atom for all terms with the same entries: how arguments of unknown functions are compared."""
        i, j, _ = self.probes(u)
        general, shape = self.entry(u, i, j), u.shape
        if u.is_scalar:
            return self.ring.atom("scalar", (general,), lambda: general.term)
        return self.ring.atom("matrix", (i, j, shape, general), lambda: t.Table((i, j), shape, general.term), (i, j))

    def leaf(self, u: t.Term) -> Atom | t.Term:
        """The atom for a variable, member, function value or derivative; or a term known to equal it."""
        found: Atom | t.Term = self._remembered(self._leaf, u)
        return self.equals.get(found, found) if isinstance(found, Atom) else found

    def _leaf(self, u: t.Term) -> Atom | t.Term:
        if (plain := unfolded(u)) is not None:
            return plain
        if isinstance(held := getattr(u, "function", None), t.Section):
            u = u.replace(function=held.map(lambda part: self.matrix(part).term if isinstance(part, t.Term) else part))
        match u:
            case t.At(t.Family() as family, index):
                position = self.value(index)
                rule = self.recurrences.get(family)
                # Unfolded under a sum, a rule that sums its own members would open sums for ever.
                is_endless = rule is not None and bool(position.indices) and _sums_itself(rule)
                if rule is not None and not is_endless and self.at_least(position, rule.offset + rule.first):
                    return t.substitute(rule.body, {rule.index: (position - constant(rule.offset)).term})
                atom = self.ring.atom("member", (family, position), lambda: t.At(family, position.term))
            case t.Apply(f, (at,)):
                point = self.matrix(at)
                atom = self.ring.atom("value", (f, point), lambda: f(point.term))
            case t.Grad(f, at) | t.Hess(f, at):
                point, kind = self.matrix(at), type(u)
                atom = self.ring.atom(kind.__name__.lower(), (f, point), lambda: kind(f, point.term))
            case _:
                atom = self.ring.atom("symbol", (u,), lambda: u)
        return atom

    def entry_of(self, whole: Atom, shape: t.Shape, i: t.Term, j: t.Term, symmetric: bool = False) -> Value:
        if shape == (1, 1):
            return whole.value
        row, column = self.value(i), self.value(j)
        if (symmetric or whole.kind == "hess" or whole in self.symmetric) and column.key < row.key:
            row, column = column, row
        return self.ring.atom("entry", (whole, row, column), lambda: t.Entry(whole.term, row.term, column.term)).value

    def delta(self, i: t.Term, j: t.Term, n: t.Dim) -> Value:
        row, column = sorted((self.value(i), self.value(j)), key=lambda each: each.key)
        if row == column or not self.sign(row - column) & NIL:
            return UNIT if row == column else NOTHING
        size, identity = self.size(n), t.Identity((n, n))
        with suppress(t.ShapeError):  # sizes that a hypothesis makes equal share one atom
            identity = t.Identity((size.term, size.term))
        build = lambda: t.Entry(identity, row.term, column.term)  # noqa: E731
        # The atom outlives that hypothesis, so the matrix of its term is among its arguments.
        return self.ring.atom("delta", (row, column, size, identity), build).value

    def _opaque(self, u: t.Term, i: t.Term, j: t.Term) -> Value:
        return self.entry_of(self.ring.atom("opaque", (u,), lambda: u), u.shape, i, j)

    def _fold(self, u: t.Fold, i: t.Term, j: t.Term) -> Value:
        try:
            return self._opened_fold(u, i, j)
        # Its body may divide by zero and its range be empty, or hold a mean and its range be random.
        except (Rejected, t.ShapeError):
            self.doubts += 1
            return self._opaque(u, i, j)

    def _opened_fold(self, u: t.Fold, i: t.Term, j: t.Term) -> Value:
        count = self.value(u.last - u.first + 1)
        combine = add if u.op == "sum" else product
        if (n := count.number) is not None and n <= LONGEST_FOLD:
            terms = tuple(u.at(self.value(u.first + step).term) for step in range(int(n)))
            if u.op == "min" or u.op == "max":
                if not terms:
                    raise Rejected(f"the {u.op}imum of no terms")
                return self.value(t.Extremum(u.op, terms))
            return combine([self.entry(each, i, j) for each in terms])
        if u.op in ("min", "max") or not self.at_least(count, 0):
            return self._opaque(u.replace(first=self.value(u.first).term, last=self.value(u.last).term), i, j)
        # Terms past the symbolic end are split off, which is the step of an induction.
        if n is None and 0 < count.top.get((), 0) <= MOST_SPLIT_OFF and self.at_least(count, 1):
            return combine([self.entry(u.replace(last=u.last - 1), i, j), self.entry(u.at(u.last), i, j)])
        (k,) = unused_indices(1, indices_in((u, i, j)))
        body = self.entry(u.at(u.first + k - 1), i, j)
        has_a_term = self.at_least(count, 1) or self._is_defined(u.at(u.first))
        if u.op == "sum":
            return total(self, body, {k: count}, has_a_term=has_a_term)
        if self.sign(body) == POSITIVE:
            return powers.exp(self, total(self, powers.log(self, body), {k: count}, has_a_term=has_a_term))
        if k not in body.indices and has_a_term:
            return powers.power(self, body, count)
        return self.ring.atom(
            "prod", (k, count, body), lambda: t.Fold("prod", k, t.ONE, count.term, body.term), (k,)
        ).value

    def _is_defined(self, u: t.Term) -> bool:
        needs = [each for each in self.domain.conditions(u) if each not in self.context.hypotheses]
        # A nested statement opens a context that learns every hypothesis again, this one included.
        is_costly = self.context.is_learning and not all(isinstance(each, t.Rel | t.Is) for each in needs)
        found = not is_costly and all(map(self.evident, needs))
        self.doubts += not found
        return found

    def has_value(self, part: Atom | Value, n: Rational) -> bool:
        """Whether this power of an atom or a polynomial evidently has a value."""
        whole = part.args[0] if isinstance(part, Atom) and part.kind == "entry" and n > 0 else None
        if isinstance(part, Atom) and whole and whole.kind in ("symbol", "member", "grad") and not whole.indices:
            # Renaming never writes this entry out, and nothing is known of it. So outside its matrix it may be 0.
            return all(self._is_defined(each.term) for each in part.args)
        return self._is_defined(part.term ** fraction(n))

    def renamed(self, value: Value, names: Mapping[t.Sym, t.Term]) -> Value:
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

        self.ring.meter(sum(map(len, value.top)))
        top = add([product([of_atom(*each) for each in monomial]).scaled(c) for monomial, c in value.top.items()])
        return product([top, *[self.ring.power(self.renamed(p, names), -n) for p, n in value.bottom.items()]])

    def _renamed_power(self, atom: Atom, n: Any, names: tuple[tuple[t.Sym, t.Term], ...], _: str) -> Value:
        try:
            renamed = t.substitute(atom.term, dict(names))
        except t.ShapeError as error:  # a random index stays outside a mean
            raise Rejected(str(error)) from error
        return powers.power(self, self.value(renamed), constant(n))
