"""Limits, read off the asymptotic expansion of their formula on each side of the point."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import TYPE_CHECKING, NoReturn

from verify import terms as t
from verify.kernel.algebra.functionals import unused_variable
from verify.kernel.algebra.rational import UNIT, Value
from verify.kernel.algebra.signs import ANY, NEGATIVE, NIL, OF_RELATION, POSITIVE
from verify.kernel.evidence import Rejected
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Undecided, Undefined, compare, require
from verify.kernel.theory.expansions import BOUNDED, Asymptotics, Expansion, fixed, of_level
from verify.kernel.theory.integrals import written_out
from verify.kernel.theory.records import Assertion, Binding, fact, nothing, theory_of

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.domain import Domain
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

HARDY = "Hardy, Orders of Infinity"
ORDERS = (2, 6)
LONGEST_FOLD = 12


class Approach(Asymptotics):
    """The expansions of formulas in x, which is point + direction/t, or -direction t if there is no point.

    A formula that has an expansion has a value for all large t.
    """

    def __init__(self, context: Context, order: int, x: t.Sym, point: t.Term | None, direction: int) -> None:
        super().__init__(context, order)
        self.x, self.point, self.direction, step = x, point, direction, UNIT.scaled(direction)
        far = Expansion(((of_level(1, 0), -step),))
        self._done: dict[t.Term, Expansion] = {x: far}
        if point is not None:
            self._done[x] = self.sum(fixed(context.algebra.value(point)), Expansion(((of_level(-1, 0), step),)))

    def of(self, u: t.Term) -> Expansion:
        if u not in self._done:
            self._done[u] = self._of(u) if self.x in u.free else fixed(self._value(u))
        return self._done[u]

    def _value(self, u: t.Term) -> Value:
        if self.context.missing(u):
            raise Rejected("a part of the formula may have no value")
        return self.context.algebra.value(u)

    def _of(self, u: t.Term) -> Expansion:
        of, x = self.of, self.x
        match u:
            case t.Add(terms):
                return self.sum(*map(of, terms))
            case t.Neg(a):
                return self.negative(of(a))
            case t.Mul(a, b) if a.is_scalar and b.is_scalar:
                return self.product(of(a), of(b))
            case t.Div(a, b):
                return self.product(of(a), self.power(of(b), -UNIT))
            case t.Pow(t.Norm(a), t.Num(n)) if n == 2:
                return of(t.inner(a, a))
            case t.Pow(a, p):
                return self.exp(of(p * t.Func("log", a))) if x in p.free else self.power(of(a), self._value(p))
            case t.Func(name, a):
                return self._elementary(name, a)
            case t.Norm(a):
                return of(self._size(a)) if a.is_scalar else of(t.Func("sqrt", t.inner(a, a)))
            case t.Extremum(op, terms):
                better: t.Relation = ">=" if op == "max" else "<="
                return of(reduce(lambda a, b: a if self._holds(t.Rel(a, better, b)) else b, terms))
            case t.Cases(branches):
                for guard, branch in branches:
                    if self._holds(guard):
                        return of(branch)
                raise Rejected("none of the cases applies")
            case t.Fold("sum", _, first, last) if (count := self._count(first, last)) is not None:
                return self.sum(*[of(u.at(first + k)) for k in range(count)])
            case t.Fold("sum") if x not in u.replace(body=t.ZERO).free:
                with suppress(Rejected):
                    return self._termwise(u)
            case t.Apply(t.Definition() as f, args) if all(self._has_a_value(each) for each in args):
                return of(f.expand(*args))
            case t.Apply(t.Function() as f, (a,)) if a.is_scalar and x not in f.free:
                return self._by_taylor(f(x), of(a))
        return self._by_taylor(u, of(x))

    def _termwise(self, u: t.Fold) -> Expansion:
        """Finitely many expansions in the same scales add up."""
        self._value(u.replace(body=t.ZERO))
        inside, k = self.context.enter(u, *filter(None, [self.point]))
        terms, error = Approach(inside, self.order, self.x, self.point, self.direction).of(u.at(k))
        weights = [c.term for scale in (error or (), *dict(terms)) for _, c in scale]
        if any(k in each.free or self.context.missing(each) for each in weights):  # the sum may be empty
            raise Rejected("the terms of a sum have different scales")
        sums = [(scale, self._value(t.Fold("sum", k, u.first, u.last, c.term))) for scale, c in terms]
        return self.sum(Expansion(tuple(sums), error))

    def _has_a_value(self, u: t.Term) -> bool:
        return not self.context.missing(u) or (u.is_scalar and self.of(u) is not None)

    def _count(self, first: t.Term, last: t.Term) -> int | None:
        if isinstance(first, t.Num) and isinstance(last, t.Num) and first.value % 1 == last.value % 1 == 0:
            return int(last.value - first.value) + 1 if last.value - first.value < LONGEST_FOLD else None
        return None

    def _size(self, u: t.Term) -> t.Term:
        return u if self.sign(self.of(u)) >= 0 else -u

    def _elementary(self, name: str, u: t.Term) -> Expansion:
        inner, grows, falls = self.of(u), t.Func("exp", u), t.Func("exp", -u)
        match name:
            case "exp":
                return self.exp(inner)
            case "log":
                return self.log(inner)
            case "sqrt":
                return self.of(u ** Fraction(1, 2))
            case "sinh" | "cosh":
                return self.of((grows - falls if name == "sinh" else grows + falls) / 2)
            case "tanh":
                return self.of((grows - falls) / (grows + falls))
            case "sin" | "cos" if self.is_growing(inner):
                return BOUNDED
            case "arctan" if self.is_growing(inner):
                return self.of(self.sign(inner) * t.Pi() / 2 - t.Func("arctan", 1 / u))
        return self._by_taylor(t.Func(name, self.x), inner)

    def _by_taylor(self, g: t.Term, inner: Expansion) -> Expansion:
        """g with `inner` for x, by Taylor's theorem in Peano's form.

        Nothing is known of x, so a derivative that evidently has a value has one everywhere.
        """
        c, small = self.settled(inner)
        derivatives = [g] * (not self.context.missing(g))
        with suppress(Rejected):
            while 0 < len(derivatives) <= self.order:
                if self.context.missing(slope := t.derivative(derivatives[-1], self.x)):
                    break
                derivatives.append(slope)
        if not derivatives or (len(derivatives) == 1 and not self._is_continuous(g)):
            raise Rejected("a part of the formula is not shown to be continuous")
        at = [t.substitute(each, {self.x: c.term}) / factorial(k) for k, each in enumerate(derivatives)]
        return self.composed([*map(self.context.algebra.value, at)], small)

    def _is_continuous(self, g: t.Term) -> bool:
        match g:
            case t.Apply(t.Function() as f, (u,)) if self.x not in f.free:
                is_smooth_inside = not self.context.missing(t.derivative(u, self.x))
                return is_smooth_inside and self.context.evident(t.Has(f, "continuous"))
        return False

    def _holds(self, guard: t.Prop) -> bool:
        """For all large t; otherwise it fails for all of them."""
        match guard:
            case t.Rel(left, op, right) if left.is_scalar and self.x in guard.free:
                return bool(OF_RELATION[op] & (NEGATIVE, NIL, POSITIVE)[self.sign(self.of(left - right)) + 1])
            case t.And(parts):
                return all(map(self._holds, parts))
            case t.Or(parts):
                return True in [*map(self._holds, parts)]
            case t.Not(operand):
                return not self._holds(operand)
        for answer, prop in ((True, guard), (False, t.negation(guard))):
            if not self.context.missing(guard) and self.context.evident(prop):
                return answer
        raise Rejected("it is not known which case applies")


def _from_each_side(context: Context, u: t.Limit) -> list[Value | None]:
    """None stands for ∞ or -∞. Whole numbers go where the real numbers go."""
    x = t.fresh(t.Sym("x"), u, *context.hypotheses)

    def found(direction: int, order: int) -> Value | None:
        approach = Approach(context, order, x, u.point, direction)
        expansion = approach.of(body)
        return None if approach.is_growing(expansion) else approach.settled(expansion)[0]

    def from_side(direction: int) -> Value | None:
        for order in ORDERS[:-1]:
            with suppress(Rejected):
                return found(direction, order)
        return found(direction, ORDERS[-1])

    try:
        body = u.at(x)
        return [from_side(direction) for direction, other in ((-1, "above"), (1, "below")) if u.side != other]
    except t.ShapeError as error:
        raise Rejected("the formula has no expansion") from error


def limit_of(context: Context, u: t.Limit) -> Value | None:
    """None unless it is shown to exist."""
    with suppress(Rejected):
        first, last = (sides := _from_each_side(context, u))[0], sides[-1]
        if first is not None and last is not None and context.evident(t.Rel(first.term, "=", last.term)):
            return first
    return None


def _inside(domain: Domain, u: t.Limit) -> list[t.Prop]:
    x = t.fresh(u.variable, u)
    point = () if u.point is None else domain.conditions(u.point)
    return [*point, *[each for each in domain.conditions(u.at(x)) if x not in each.free]]


def _entry(algebra: Algebra, u: t.Limit, *_: t.Term) -> Value:
    algebra.doubts += 1
    if (found := limit_of(algebra.context, u)) is not None:
        return found
    if u.variable.kind != "real":
        for known in algebra.context.hypotheses:  # the sum of a series comes from a fact
            match known:
                case t.Rel(left, "=", total) if left is u and not any(isinstance(n, t.Limit) for n in t.walk(total)):
                    return algebra.value(total)
        return algebra.ring.atom("opaque", (u,), lambda: u).value
    x, point = unused_variable(t.SCALAR, u), None if u.point is None else algebra.value(u.point)
    body = algebra.value(u.at(x))
    build = lambda: t.Limit(x, None if point is None else point.term, u.side, body.term)  # noqa: E731
    return algebra.ring.atom("limit", (x, point, u.side, body), build, (x,)).value


def _value(scope: Scope, u: t.Limit) -> Grid:
    scope.point.spend(20_000)
    try:
        sides = _from_each_side(scope.point.effort.knowing(()), written_out(scope, u))
    except Rejected as error:
        raise Undecided("a limit is not decided by expansion") from error
    numbers = [scope.number(each.term) for each in sides if each is not None]
    if len(numbers) < len(sides):
        raise Undefined("an infinite limit")
    if sides[0] != sides[-1]:
        require(compare(numbers[0], "=", numbers[-1]), "a limit that differs on the two sides")
    return ((numbers[0],),)


def _not_differentiated(*_: object) -> NoReturn:
    raise Rejected("a derivative is not moved inside a limit")


LIMIT = Binding(
    name="Limit",
    source=HARDY,
    inside=_inside,
    conditions=lambda u: [t.Finite(u)],
    entry=_entry,
    sign=lambda *_: ANY,
    derivative=_not_differentiated,
    value=_value,
)
FINITE = Assertion(
    name="Finite",
    source=HARDY,
    conditions=lambda domain, prop: _inside(domain, prop.limit),
    implies=nothing,
    evident=lambda context, prop: limit_of(context, prop.limit) is not None,
)


@fact("a sequence tends to the limit of its formula", HARDY)
def limit_of_formula(limit: t.Tends) -> t.Prop:
    if not limit.value.is_scalar:
        raise Rejected("only a number has an expansion")
    return t.given(t.Rel(t.Limit(limit.index, None, "below", limit.value), "=", limit.limit), limit)


THEORY = theory_of(globals())
