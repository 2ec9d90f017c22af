"""An inequality in one real variable, from a point where it holds and the sign of the derivative on each side."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.algebra.rational import Atom, Value, fraction
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, POSITIVE, within
from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.occurrences import atoms_in, target_of
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search
from verify.terms import ONE, ZERO, Definition, Func, Sym, Term, fresh, rel, term, walk

TRANSCENDENTAL = ("exp", "log", "sin", "cos", "root")


def by_derivative(search: Search, goal: Goal) -> Proof | None:
    context, target, wanted = goal.context, target_of(goal), margin(goal.prop)[1]
    inside = atoms_in(*[atom.args for atom in target.atoms if atom.kind in TRANSCENDENTAL])
    free = [atom for atom in inside if atom.kind in ("symbol", "member", "sum", "value") and not atom.indices]
    writer, z = Writer(context, goal.prop), fresh(Sym("s"), goal.prop, *context.hypotheses)
    for atom in free[:3] if wanted != NIL else ():
        x, f = writer.atom(atom), Definition("", (z,), Writer(context, names={atom: z}).scalar(target))
        if x.is_scalar and z in f.body.free:
            named = [u for u in walk(f.body) if isinstance(u, Func) and u.free and u.free <= f.free]  # such as log a
            for anchor in _anchors(goal, f, atom, [*(writer.atom(each) for each in free if each != atom), *named[:2]]):
                if proof := _outward(search.easier(), goal, f, anchor, x):
                    return proof
    return None


def _anchors(goal: Goal, f: Definition, atom: Atom, others: list[Term]) -> Iterator[Term]:
    """Points at which the goal is evident; those where it is tight come first."""
    context = goal.context
    found = []
    for anchor in (ZERO, ONE, *[each for each in others if each.is_scalar], term(Fraction(1, 2)), *_roots(goal, atom)):
        with suppress(Rejected):
            if not context.missing(f(anchor)) and within(signs := context.sign(f(anchor)), NONNEGATIVE):
                found.append((signs != NIL, anchor))
    yield from list(dict.fromkeys(anchor for _, anchor in sorted(found, key=lambda each: each[0])))[:2]


def _roots(goal: Goal, atom: Atom) -> Iterator[Term]:
    """The ends of the variable's range."""
    for known in goal.context.algebra.table.known.get(atom.value, ()):
        bound: Value = known[0][0]
        if set(bound.top) == {(), ((atom, 1),)} and not bound.bottom:
            yield term(fraction(-bound.top[()] / bound.top[((atom, 1),)]))


def _outward(search: Search, goal: Goal, f: Definition, anchor: Term, x: Term) -> Proof | None:
    falling = f.replace(body=-f.body)
    strict = margin(goal.prop)[1] == POSITIVE and goal.context.sign(f(anchor)) != POSITIVE
    name = "strict mean value" if strict else "mean value"

    def side(left: Goal) -> Proof | None:
        above = left.context.evident(rel(x, ">=", anchor))
        trail = search.use(left, Fact(name, (f, anchor, x) if above else (falling, x, anchor)))
        return search.finish(trail, lambda last: from_hypotheses(search, last))

    if goal.context.evident(rel(x, ">=", anchor)) or goal.context.evident(rel(x, "<=", anchor)):
        return side(goal)
    return search.apply(goal, "cases", Fact("excluded middle", (rel(x, ">=", anchor),)), by=side)
