"""Terms at exact values of the parameters: numbers, combinations of basis vectors, and forms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import mpq

from verify import terms as t
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.theory.subgradients import optimality
from verify.search.worst_case.classes import Sample
from verify.search.worst_case.exact import Number, Vector, combined
from verify.search.worst_case.forms import Form
from verify.search.worst_case.giving_up import MOST_POINTS, GaveUp, Unsupported

LONGEST_FOLD, LARGEST_EXPONENT = 1000, 2000
COMPARE = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class NeedsLength(Unsupported):
    """A norm is added to or multiplied by something else. With a number for it, the claim may be linear."""

    def __init__(self, norm: t.Term) -> None:
        self.norm = norm


class NeedsSign(Unsupported):
    """The absolute value of this term is linear once its sign is assumed."""

    def __init__(self, inside: t.Term) -> None:
        self.inside = inside


@dataclass(frozen=True)
class Root:
    """The square root of a form, which is a multiple of the term `norm`."""

    square: Form
    norm: t.Term


class Extreme(NamedTuple):
    """A minimum or maximum, for which a scalar unknown stands. Of norms, it stands for the square."""

    term: t.Extremum | t.Fold
    unknown: int
    parts: tuple[tuple[t.Term, Form], ...]
    squared: bool


def definitions(hypotheses: Iterable[t.Prop]) -> dict[t.Term, t.Term]:
    """The symbols, first members and gradients that an equation among the hypotheses fixes."""
    hypotheses = list(hypotheses)
    starts = {each.sequence: each.first + each.offset for each in hypotheses if isinstance(each, t.Recurrence)}

    def is_free(u: t.Term) -> bool:
        match u:
            case t.At(t.Family() as family, t.Num(k)):
                return k < starts.get(family, k + 1)
            case t.Grad(t.Function()):
                return True
            case t.Apply(t.Function()):
                return not u.is_scalar
        return isinstance(u, t.Sym)

    found: dict[t.Term, t.Term] = {}
    for each in hypotheses:
        if isinstance(each, t.Rel) and each.op == "=":
            for name, value in ((each.left, each.right), (each.right, each.left)):
                if is_free(name) and name not in found and not _mentions(value, name, found):
                    found[name] = value
                    break
    return found


def _mentions(u: t.Term, name: t.Term, defined: Mapping[Any, t.Term]) -> bool:
    return any(node is name or (node in defined and _mentions(defined[node], name, defined)) for node in t.walk(u))


class Evaluation:
    """Gives each free vector and each gradient a basis vector, and each function value a scalar unknown."""

    def __init__(self, hypotheses: Sequence[t.Prop], values: Mapping[t.Term, Number], points: Iterable[t.Node]) -> None:
        self.hypotheses = frozenset(hypotheses)
        self.scalar_points = frozenset(points)
        self.defined = definitions(hypotheses)
        self.recurrences = {each.sequence: each for each in hypotheses[::-1] if isinstance(each, t.Recurrence)}
        self.known: dict[t.Term, Any] = dict(values)
        self.basis: list[t.Term] = []
        self.unknowns: list[t.Term] = [t.ONE]
        self.samples: dict[t.Function | t.Region, dict[Any, Sample]] = {}
        self.steps: dict[Any, t.Step] = {}  # one for each different use, in the order of their making
        self.learned: list[t.Subgradient | t.Resolvent] = []  # what gives a gradient or an image, in that order
        self.made: dict[t.Term, t.Term] = {}  # what each member of a sequence was evaluated as
        self.extremes: list[Extreme] = []
        self.inexact = False  # an irrational number was rounded

    def value(self, u: t.Term) -> Any:
        """A Number, a Vector, a Form or a Root."""
        found = self.known.get(u)
        if found is None:
            found = self.known[u] = self._value(u)
        return found

    def number(self, u: t.Term) -> Number:
        return _number(self.value(u))

    def vector(self, u: t.Term) -> Vector:
        return _vector(self.value(u))

    def form(self, u: t.Term) -> Form:
        return _form(self.value(u))

    def truth(self, prop: t.Prop) -> bool:
        """Of a statement about numbers."""
        match prop:
            case t.Rel(left, op, right):
                gap = self.number(left) - self.number(right)
                return (gap > 0) - (gap < 0) in COMPARE[op]
            case t.And(parts):
                return all(map(self.truth, parts))
            case t.Or(parts):
                return any(map(self.truth, parts))
            case t.Not(operand):
                return not self.truth(operand)
            case t.Is(subject, "integer"):
                return bool(self.number(subject) % 1 == 0)
        raise Unsupported

    def indices(self, over: t.Fold | t.Every) -> range:
        first, last = self.number(over.first), self.number(over.last)
        if last - first > LONGEST_FOLD:
            raise _too_many_points()
        return range(int(first), int(last) + 1)

    def sample(
        self, f: t.Function | t.Region, at: t.Term, gradient: Vector | None = None, why: t.Subgradient | None = None
    ) -> Sample:
        """A point has one value, and a sample for each subgradient that is known there."""
        point = self.vector(at)
        table = self.samples.setdefault(f, {})
        key: Any = frozenset(point.items())
        if (first := table.get(key)) and why is not None and gradient is not None and gradient != first.gradient:
            key = key, frozenset(gradient.items())
        if key not in table:
            if len(table) >= MOST_POINTS:
                raise _too_many_points()
            own = len(self.basis) if gradient is None else None
            valued = isinstance(f, t.Function) and f.codomain == t.SCALAR
            if gradient is None:
                assert isinstance(f, t.Function)
                gradient = self._new_vector(t.Grad(f, at) if valued else f(at))
            # A set or an operator has one value for all its samples, which cancels from every fact.
            alike = first if valued else next(iter(table.values()), None)
            value = alike.value if alike else self._new_unknown(t.ONE if isinstance(f, t.Region) else f(at))
            table[key] = Sample(at, point, gradient, value, own, why)
            self.learned += [] if why is None else [why]
        return table[key]

    def take(self, why: t.Subgradient) -> None:
        if isinstance(why.of, t.Definition):
            raise Unsupported
        self.sample(why.of, why.at, self.vector(why.slope), why)

    def _step(self, u: t.Step) -> Vector:
        """A new basis vector, of which only its subgradient or its equation is known."""
        if isinstance(u.of, t.Definition):
            raise Unsupported
        choice = isinstance(u, t.NearestSubgradient | t.LinearMinimiser)
        given = [self.value(each) for each in u.fields[1 : 2 if choice else 3]]
        key = (
            type(u),
            u.of,
            choice and u.fields[2],
            *[frozenset(x.items()) if isinstance(x, dict) else x for x in given],
        )
        if key in self.steps:
            return self.vector(self.steps[key])
        self.steps[key] = u
        found = self.known[u] = self._new_vector(u)
        if (why := optimality(u)) is not None:
            self.take(why)
        elif isinstance(u, t.Resolvent):
            self.sample(u.of, u, self.vector((u.at - u) / u.step))
            self.learned.append(u)
        return found

    def _new_vector(self, u: t.Term) -> Vector:
        if u.shape != (self.basis or [u])[0].shape:
            raise Unsupported
        self.basis.append(u)
        return {len(self.basis) - 1: mpq(1)}

    def _new_unknown(self, u: t.Term) -> int:
        self.unknowns.append(u)
        return len(self.unknowns) - 1

    def _value(self, u: t.Term) -> Any:
        match u:
            case t.Num(number):
                return mpq(number.numerator, number.denominator)
            case t.Add(parts):
                return _sum([self.value(part) for part in parts])
            case t.Neg(operand):
                return _product(mpq(-1), self.value(operand))
            case t.Mul(left, right) if u.is_scalar or left.is_scalar or right.is_scalar:
                return _product(self.value(left), self.value(right))
            case t.Div(above, below) if divisor := self.number(below):
                return _product(1 / divisor, self.value(above))
            case t.Transpose(operand) if 1 in u.shape:
                return self.value(operand)
            case t.Trace(t.Mul(t.Transpose(left), right)):
                return _product(self.vector(left), self.vector(right))
            case t.At(t.Family() as family, index):
                return self._member(family, index)
            case t.Sym():
                return self._leaf(u, u)
            case t.Apply(t.Function() as f, (at,)) if not u.is_scalar:
                return self.sample(f, at).gradient
            case t.Apply(t.Function() as f, (at,)):
                return Form((), {self.sample(f, at).value: mpq(1)})
            case t.Grad(t.Function(_, _, t.SCALAR) as f, at):
                return self.sample(f, at).gradient
            case t.Prox() | t.Resolvent() | t.NearestSubgradient() | t.LinearMinimiser():
                return self._step(u)
            case t.Pow(t.Norm(operand), t.Num(n)) if n == 2:
                return _product(self.value(operand), self.value(operand))
            case t.Pow(base, exponent):
                return self._power(u, self.value(base), self.number(exponent))
            case t.Func("sqrt", operand):
                return self._power(u, self.value(operand), mpq(1, 2))
            case t.Func(name, operand):
                return self._rounded(getattr(gmpy2, name)(self.number(operand)))
            case t.Pi():
                return self._rounded(gmpy2.const_pi())
            case t.Norm(operand):
                return self._norm(u, operand)
            case t.Fill(entry) if not self.number(entry):
                return {}
            case t.Extremum(_, parts):
                return self._extreme(u, parts)
            case t.Fold():
                return self._fold(u)
            case t.Cases(branches):
                for guard, branch in branches:
                    if self.truth(guard):
                        return self.value(branch)
        if (plain := unfolded(u)) is None:
            raise Unsupported
        return self.value(plain)

    def _leaf(self, u: t.Term, variable: t.Node) -> Any:
        if u in self.defined:
            return self.value(self.defined[u])
        if u.is_scalar and variable not in self.scalar_points:
            raise Unsupported
        return self._new_vector(u)

    def _position(self, index: t.Term) -> tuple[t.Sym | None, int]:
        """An index as a symbol without a value, if it has one, plus a whole number."""
        with suppress(Unsupported):
            if (number := self.number(index)) % 1 == 0:
                return None, int(number)
        match index:
            case t.Sym(kind="natural" | "count"):
                return index, 0
            case t.Add((first, *others)):
                symbol, start = self._position(first)
                if (shift := sum(map(self.number, others))) % 1 == 0:
                    return symbol, start + int(shift)
        raise Unsupported

    def _member(self, family: t.Family, index: t.Term) -> Any:
        symbol, k = self._position(index)

        def written(k: int) -> t.Term:
            return t.term(k) if symbol is None else symbol + k if k else symbol

        if index is not written(k):
            return self._as(family[index], family[written(k)])
        least = int(symbol is not None and symbol.kind == "count")
        rule = self.recurrences.get(family)
        if rule is None or k + least < (start := rule.first + rule.offset):
            return self._leaf(family[index], family)
        if k - start > LONGEST_FOLD:
            raise _too_many_points()
        if k + least > start and family[written(k - 1)] not in self.known:
            for earlier in range(start - least, k):  # from the start, which keeps the recursion shallow
                self.value(family[written(earlier)])
        return self._as(family[index], t.substitute(rule.body, {rule.index: written(k - rule.offset)}))

    def _as(self, member: t.Term, formula: t.Term) -> Any:
        self.made[member] = formula
        return self.value(formula)

    def _rounded(self, number: Any) -> Number:
        if not (isinstance(number, gmpy2.mpfr) and gmpy2.is_finite(number) and abs(gmpy2.get_exp(number)) < 1000):
            raise Unsupported
        self.inexact |= not number.is_integer()
        return mpq(number)

    def _power(self, u: t.Term, base: Any, n: Number) -> Any:
        if isinstance(base, dict | Form | Root):
            if n == 2:
                return base.square if isinstance(base, Root) else _product(base, base)
            if n == mpq(1, 2) and isinstance(base, Form):
                return Root(base, u)
            return base if n == 1 else _number(base)
        if abs(n) > LARGEST_EXPONENT or (not base and n < 0) or (base < 0 and n % 1):
            raise Unsupported
        if n % 1 == 0:
            return base ** int(n)
        if n.denominator <= LARGEST_EXPONENT:
            (above, whole), (below, also) = (gmpy2.iroot(k, n.denominator) for k in base.as_integer_ratio())
            if whole and also:
                return mpq(above, below) ** int(n.numerator)
        return self._rounded(gmpy2.mpfr(base) ** n)

    def _norm(self, u: t.Term, operand: t.Term) -> Any:
        match inside := self.value(operand):
            case dict():
                return Root(_product(inside, inside), u) if inside else mpq(0)
            case Root():
                return inside
            case Form() if t.rel(operand, ">=", 0) in self.hypotheses:
                return inside
            case Form() if t.rel(operand, "<", 0) in self.hypotheses:
                return _product(-1, inside)
            case Form():
                raise NeedsSign(operand)
        return abs(inside)

    def _fold(self, u: t.Fold) -> Any:
        parts = [u.at(k) for k in self.indices(u)]
        if u.op == "sum":
            return _sum([self.value(part) for part in parts])
        return reduce(_product, map(self.value, parts), mpq(1)) if u.op == "prod" else self._extreme(u, parts)

    def _extreme(self, u: t.Extremum | t.Fold, parts: Sequence[t.Term]) -> Any:
        if not parts:
            raise Unsupported
        values = [self.value(part) for part in parts]
        if all(value == values[0] for value in values):
            return values[0]
        if not any(isinstance(value, dict | Form | Root) for value in values):
            return min(values) if u.op == "min" else max(values)
        squared = all(isinstance(value, Root) for value in values)
        forms = [value.square if squared else _form(value) for value in values]
        unknown = self._new_unknown(u**2 if squared else u)
        self.extremes.append(Extreme(u, unknown, tuple(zip(parts, forms, strict=True)), squared))
        form = Form((), {unknown: mpq(1)})
        return Root(form, u) if squared else form


def _too_many_points() -> GaveUp:
    return GaveUp(f"The claim uses a function at more than {MOST_POINTS} points, the limit of the worst-case search.")


def _number(value: Any) -> Number:
    if isinstance(value, Root):
        raise NeedsLength(value.norm)
    if isinstance(value, dict | Form):
        raise Unsupported
    return value


def _vector(value: Any) -> Vector:
    if not isinstance(value, dict) and _number(value):
        raise Unsupported
    return value or {}


def _form(value: Any) -> Form:
    return value if isinstance(value, Form) else Form.of(_number(value))


def _sum(values: list[Any]) -> Any:
    if any(isinstance(value, dict) for value in values):
        return combined((1, _vector(value)) for value in values)
    if any(isinstance(value, Form) for value in values):
        return Form.sum((1, _form(value)) for value in values)
    return sum(map(_number, values), mpq(0))


def _product(left: Any, right: Any) -> Any:
    if isinstance(left, dict) and isinstance(right, dict):
        return Form(((mpq(1), left, right),), {}) if left and right else mpq(0)
    if isinstance(left, dict | Form) or (isinstance(left, Root) and not isinstance(right, dict | Form)):
        left, right = right, left
    c = _number(left)
    match right:
        case dict():
            return combined([(c, right)])
        case Form():
            return Form.sum([(c, right)])
        case Root() if c > 0:
            return Root(Form.sum([(c * c, right.square)]), right.norm)
    return c * _number(right) if c else c
