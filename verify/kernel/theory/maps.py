"""Functions of several arguments, maps between vectors, and their partial derivatives up to the third."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY
from verify.kernel.evidence import Rejected
from verify.kernel.theory.ranges import between, row_and_column
from verify.kernel.theory.records import FunctionClass, Operator, theory_of

if TYPE_CHECKING:
    from verify.kernel.meaning.derivative import Motion
    from verify.kernel.meaning.normal import Algebra

CALCULUS = "calculus"
ENTIRE = ("exp", "sinh", "cosh", "tanh", "sin", "cos")


def of_the_whole(member: t.Has) -> list[t.Prop]:
    """A section has as many derivatives as its function."""
    return [member.replace(function=member.function.whole)] if isinstance(member.function, t.Section) else []


def _within(row: t.Term, column: t.Term, shape: t.Shape) -> list[t.Prop]:
    return between(row, t.ONE, t.term(shape[0])) + between(column, t.ONE, t.term(shape[1]))


def in_range(whole: t.Function, args: tuple[t.Term, ...], entry: tuple[t.Term, ...]) -> list[t.Prop]:
    """The index of a family and the place of an entry."""
    index = [] if whole.first is None else between(args[0], t.term(whole.first), whole.last)
    return index + (_within(entry[0], entry[1], whole.codomain) if entry else [])


def is_plainly_smooth(node: t.Node) -> bool:
    """Whether a formula is made only of operations that have all derivatives everywhere."""
    match node:
        case t.Sym() | t.Num() | t.Identity() | t.Pi():
            return True
        case t.Pow(t.Norm(u), t.Num(n)) if n >= 0 and n % 2 == 0:
            return is_plainly_smooth(u)
        case t.Pow(u, t.Num(n)):
            return n >= 0 and n.denominator == 1 and is_plainly_smooth(u)
        case t.Div(u, t.Num(n)):
            return n != 0 and is_plainly_smooth(u)
        case t.Func(name, u):
            return name in ENTIRE and is_plainly_smooth(u)
        case t.Add() | t.Neg() | t.Mul() | t.Transpose() | t.Matrix() | t.Hadamard() | t.Trace() | t.Fill():
            return all(map(is_plainly_smooth, node.children))
    return False


def moved(motion: Motion, call: t.Call, taken: tuple[t.Coordinate, ...] = ()) -> t.Term:
    """The chain rule for a real value of an unknown function, or for one of its partial derivatives."""
    places = [k for k, each in enumerate(call.args) if motion.moves(each)]
    fixed = (call.whole, *call.entry, *[index for _, *indices in taken for index in indices])
    if motion.moves(*fixed) or len(taken) >= len(t.DIFFERENTIABLE):
        raise Rejected("no rule gives this derivative of an unknown function")
    parts = []
    for k in places:
        change = motion.of(call.args[k])
        if not taken:
            parts.append(t.inner(t.Grad(call.along(k), call.args[k]), change))
            continue
        a, b = row_and_column(call.value, change, *fixed)
        parts.append(t.inner(t.Table((a, b), change.shape, call.partial(*taken, (k, a, b))), change))
    # Partial derivatives alone do not give the chain rule, and a subgradient would not do.
    subject = call.along(places[0]) if len({*places, *[k for k, _, _ in taken]}) == 1 and not taken[1:] else call.whole
    return t.Cases(((t.Has(subject, t.DIFFERENTIABLE[len(taken)]), t.Add(tuple(parts))),))


def moved_use(motion: Motion, use: t.Apply | t.Grad | t.Hess) -> t.Term:
    """The same for a value, a gradient or a Hessian of any shape."""
    f = use.function
    assert isinstance(f, t.Function)
    call = t.Call.of(f, use.args[0] if isinstance(use, t.Apply) else use.at)
    a, b = row_and_column(use, motion.direction)
    k = f.place if isinstance(f, t.Section) else 0
    if isinstance(use, t.Apply):
        return (
            moved(motion, call)
            if use.is_scalar
            else t.Table((a, b), use.shape, moved(motion, call._replace(entry=(a, b))))
        )
    taken = ((k, a, b),) if isinstance(use, t.Grad) else ((k, a, t.ONE), (k, b, t.ONE))
    return t.Table((a, b), use.shape, moved(motion, call, taken))


def written_out(formula: t.Definition, entry: tuple[t.Term, ...], by: tuple[t.Coordinate, ...]) -> t.Term:
    """A partial derivative of a formula, at its own parameters."""
    body = t.Entry(formula.body, *entry) if entry else formula.body
    for place, row, column in by:
        body = t.Entry(t.derivative(body, formula.params[place]), row, column)
    return body


def _conditions(u: t.Partial) -> list[t.Prop]:
    inside = [each for place, row, column in u.by for each in _within(row, column, u.args[place].shape)]
    return [*in_range(*u.call), *inside, t.Has(u.whole, t.DIFFERENTIABLE[len(u.by) - 1])]


def _entry(algebra: Algebra, u: t.Partial, *_: t.Term) -> Value:
    """The order of the derivatives does not matter, since the function has that many."""
    points = tuple(map(algebra.matrix, u.args))
    entry = tuple(map(algebra.value, u.entry))
    coordinates = [(place, algebra.value(row), algebra.value(column)) for place, row, column in u.by]
    by = tuple(sorted(coordinates, key=lambda each: (each[0], each[1].key, each[2].key)))

    def build() -> t.Term:
        written = tuple((place, row.term, column.term) for place, row, column in by)
        return t.Partial(u.whole, tuple(each.term for each in points), tuple(each.term for each in entry), written)

    return algebra.ring.atom("partial", (u.whole, points, entry, by), build).value


PARTIAL = Operator(
    name="Partial",
    source=CALCULUS,
    conditions=_conditions,
    entry=_entry,
    sign=lambda *_: ANY,
    derivative=lambda motion, u: moved(motion, u.call, u.by),
    value=lambda scope, u: scope.point.partial(scope, u.call, u.by),
)
THREE_TIMES_DIFFERENTIABLE = FunctionClass(
    name="three times differentiable",
    source=CALCULUS,
    takes_constant=False,
    implies=lambda member: [t.Has(member.function, "twice differentiable")],
    criteria=of_the_whole,
    definition=None,
    bounds=None,
)

THEORY = theory_of(globals())
