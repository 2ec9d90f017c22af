"""That something exists: by an example, or because a strongly convex function has a minimiser."""

from collections.abc import Iterator
from contextlib import suppress

from verify import terms as t
from verify.kernel.algebra.rational import Value, add
from verify.kernel.evidence import Fact, Instance, Known, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.kernel.theory import Profile
from verify.search.prove.occurrences import distinct
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search

MOST_EXAMPLES = 8


def by_example(search: Search, goal: Goal) -> Proof | None:
    assert isinstance(goal.prop, t.Not)
    denial = goal.prop.operand
    assert isinstance(denial, t.ForAll)
    if isinstance(wanted := t.negation(denial.body), t.Minimizes):
        mu = Profile.of(wanted.function, goal.context.hypotheses).said.get("strongly convex")
        if mu is not None and (trail := search.use(goal, Fact("minimiser exists", (wanted.function, mu)))):
            return search.finish(trail, lambda left: _renaming(search, left, denial))
    given = [each for each in search.points if each.shape == denial.symbol.shape]
    for example in distinct(goal.context, [*given, *_guesses(goal.context, denial)])[:MOST_EXAMPLES]:
        trail = search.easier().have(goal, t.negation(denial.at(example)))
        if proof := search.finish(trail, lambda left, at=example: _against(search, left, denial, at)):  # type: ignore[misc]
            return proof
    return None


def _against(search: Search, goal: Goal, denial: t.ForAll, example: t.Term) -> Proof | None:
    def absurd(left: Goal) -> Proof | None:
        return search.finish(search.use(left, Instance(Known(denial), (example,))))

    return search.apply(goal, "contradiction", by=absurd)


def _renaming(search: Search, goal: Goal, denial: t.ForAll) -> Proof | None:
    """The last hypothesis says the same with another name for its variable."""
    known = t.negation(goal.context.added[-1])

    def for_any(left: Goal) -> Proof | None:
        assert isinstance(known, t.ForAll)
        source = Instance(Known(denial), (left.context.enter(known)[1],))
        return search.apply(left, "split", by=lambda last: search.finish_evidently(search.use(last, source)))

    def absurd(left: Goal) -> Proof | None:
        return search.finish_evidently(search.have(left, known, for_any))

    return search.apply(goal, "evident") or search.apply(goal, "contradiction", by=absurd)


def _guesses(context: Context, denial: t.ForAll) -> Iterator[t.Term]:
    """The roots of its linear relations, points beside them, and then plain values."""
    x = denial.symbol
    roots: list[t.Term] = []
    for part in [each for each in t.walk(denial.body) if isinstance(each, t.Rel) and each.left.is_scalar] * x.is_scalar:
        with suppress(Rejected):
            start, end = (t.substitute(part.left - part.right, {x: at}) for at in (t.ZERO, t.ONE))
            if part.free <= denial.free | {x}:
                roots.append(Writer(context).scalar(context.algebra.value(start / (start - end))))
    yield from _stationary(context, denial)
    yield from _inverses(denial)
    yield from roots
    yield from [(roots[0] + roots[1]) / 2] if roots[1:] else (each + k for each in roots for k in (1, -1))
    yield t.zero(x.shape)
    yield from (each for each in t.variables(denial) if isinstance(each, t.Sym) and each.shape == x.shape)
    yield from (1 / each for each in t.variables(denial) if isinstance(each, t.Sym) and each.is_scalar and x.is_scalar)


def _stationary(context: Context, denial: t.ForAll) -> Iterator[t.Term]:
    """Where the last relation has the most room, if its slope is a x + b or a x² + b but for a factor."""
    x, last = denial.symbol, t.conjuncts(t.negation(denial.body))[-1]
    if not isinstance(last, t.Rel) or not last.left.is_scalar or x.kind != "real":
        return
    room = t.Definition("", (x,), last.left - last.right)
    if not x.is_scalar:
        slope = t.Grad(room, t.zero(x.shape))
        squares = [a for a in t.variables(last) if isinstance(a, t.Sym) and a.shape == (x.shape[0],) * 2]
        yield from (u / k for u in [*(t.Inverse(a) * slope for a in squares[:1]), slope] for k in (1, 2, -1, -2))
        return
    with suppress(Rejected, ValueError):
        (atom,), powers = context.algebra.value(x).atoms, dict[int, list[Value]]()
        for monomial, c in context.algebra.value(t.Grad(room, x)).top.items():
            rest = Value({tuple(each for each in monomial if each[0] != atom): c})
            powers.setdefault(dict(monomial).get(atom, 0), []).append(rest)
        low, high = sorted(powers)
        ratio = Writer(context).scalar(-add(powers[low]) * context.ring.power(add(powers[high]), -1))
        if x not in ratio.free:
            yield from [ratio] if high - low == 1 else [t.Func("sqrt", ratio), -t.Func("sqrt", ratio)]


def _inverses(denial: t.ForAll) -> Iterator[t.Term]:
    """What undoes an exponential, a logarithm or a norm of the variable."""
    x = denial.symbol
    parts = [each for each in t.walk(denial.body) if isinstance(each, t.Func | t.Norm)]
    others = [each for each in t.variables(denial) if isinstance(each, t.Sym) and each.shape == x.shape]
    if x.is_scalar:
        yield from (each for each in parts if isinstance(each, t.Func) and each.is_scalar and each.free <= denial.free)
    if x.is_scalar and any(isinstance(each, t.Func) and each.name == "exp" and x in each.free for each in parts):
        yield from (side * t.Func("log", each) for each in others for side in (1, -1))
    for u in others[:1] if t.Norm(x) in parts else ():
        unit = t.Cases(((t.rel(t.Norm(u), ">", 0), u / t.Norm(u)), (t.TRUE, t.zero(u.shape))))
        yield from (unit, -unit)
