"""Trade a relation for an easier one: the signs of its factors, its squares, its logarithms, or two inequalities."""

from functools import partial

from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.kernel.evidence import Fact, Known, Proof, Summand
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.linear.combination import conclude
from verify.search.prove.linear.parameters import cleared
from verify.search.prove.matrix_products import monomial_value
from verify.search.prove.occurrences import relations, target_of
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.cases import split_on
from verify.terms import ONE, Fold, Func, Prop, Rel, Relation, Sym, Term, rel


def _finished(search: Search, trail: Trail | None) -> Proof | None:
    return search.finish(trail, lambda left: search.apply(left, "evident") or from_hypotheses(search, left))


def by_factors(search: Search, goal: Goal) -> Proof | None:
    context, wanted = goal.context, margin(goal.prop)[1]
    writer, easier = Writer(context, goal.prop), search.easier()
    _, factors = context.ring.factors(target_of(goal))
    settled = (NEGATIVE, POSITIVE) if wanted == POSITIVE else (NEGATIVE, POSITIVE, NONNEGATIVE, NONPOSITIVE)
    unsettled = [
        (p, n) for p, n in factors if context.algebra.table.of(p) not in settled and (n % 2 or wanted == POSITIVE)
    ]
    if wanted == NIL or not unsettled:
        return None
    if len(unsettled) == 1 == unsettled[0][1] and all(
        n < 0 or len(p.top) == 1 for p, n in factors if p != unsettled[0][0]
    ):
        return None
    ops: tuple[Relation, ...] = (">", "<") if wanted == POSITIVE else (">=", "<=")
    trail = Trail(goal)
    for p, n in sorted(unsettled, key=lambda each: len(each[0].top)):
        written = writer.scalar(p)
        attempts = (easier.have(trail, rel(written, op, 0)) for op in (ops if n % 2 else ("!=",)))
        if (longer := next(filter(None, attempts), None)) is None:
            both = len(unsettled) > 1 and context.algebra.table.of(p) not in (NONNEGATIVE, NONPOSITIVE)
            return search.finish(trail, partial(split_on, easier, guard=rel(written, ">=", 0))) if both else None
        trail = longer
    return _finished(search, trail)


def by_cancelling(search: Search, goal: Goal) -> Proof | None:
    """An equation that is a factor of a known one, whose other factors are not zero."""
    context, target = goal.context, target_of(goal)
    for known in relations(context) if margin(goal.prop)[1] == NIL and target.top else ():
        if known.op == "=" and known.left.is_scalar and (value := context.algebra.value(margin(known)[0])).top:
            rest = value * context.ring.power(target, -1)
            if rest.atoms and not rest.bottom:
                divisor = Writer(context, goal.prop, known).factored(rest)
                trail = search.easier(by_cancelling).have(goal, rel(divisor, "!=", 0))
                if proof := conclude(search, trail, ONE, [Summand(1 / divisor, (Known(known),))]):
                    return proof
    return None


def _sides(goal: Goal) -> list[tuple[Term, Term]]:
    """The smaller and the larger side: as written, and with each monomial on the side where it is positive."""
    assert isinstance(goal.prop, Rel)
    context, writer = goal.context, Writer(goal.context, goal.prop)
    polynomial = cleared(context, target_of(goal))[0]
    signs = {m: context.algebra.table.of(monomial_value(m).scaled(c)) for m, c in polynomial.top.items()}
    larger = Value({m: c for m, c in polynomial.top.items() if within(signs[m], NONNEGATIVE)})
    written = (goal.prop.right, goal.prop.left) if goal.prop.op in (">", ">=") else (goal.prop.left, goal.prop.right)
    return [written, (writer.scalar(larger - polynomial), writer.scalar(larger))]


def _roots(value: Value) -> int:
    return sum(atom.kind in ("root", "abs") for atom in Value(value.top).atoms)


def by_squaring(search: Search, goal: Goal) -> Proof | None:
    wanted, roots = margin(goal.prop)[1], _roots(target_of(goal))
    for small, large in _sides(goal) if roots and wanted != NIL else ():
        left = _roots(goal.context.algebra.value(large**2 - small**2))
        if left >= roots:
            continue
        trail = search.use(goal, Fact("compare squares", (small, large)))
        if wanted == POSITIVE:
            trail = search.have(search.have(trail, rel(small**2, "<", large**2)), rel(small, "!=", large))
        if proof := _finished(search, trail):
            return proof
    return None


def by_logarithms(search: Search, goal: Goal) -> Proof | None:
    """Products of powers compare as their logarithms do."""
    assert isinstance(goal.prop, Rel)
    op: Relation = "=" if goal.prop.op == "=" else "<" if goal.prop.op in "<>" else "<="
    exponents = [atom.args[0] for atom in Value(target_of(goal).top).atoms if atom.kind == "exp"]
    if not any(atom.kind in ("log", "sum") for each in exponents for atom in each.atoms):
        return None
    for small, large in _sides(goal):
        if goal.context.sign(small) == goal.context.sign(large) == POSITIVE:
            comparison = Rel(Func("exp", Func("log", small)), op, Func("exp", Func("log", large)))
            return _finished(search, search.without(by_logarithms).use(goal, Fact("increasing", (comparison,))))
    return None


def by_logarithms_of_both(search: Search, goal: Goal) -> Proof | None:
    """One comparison from the last that was assumed, each as that of the logarithms where its sides are positive."""

    def in_logarithms(relation: Prop) -> Rel | None:
        if isinstance(relation, Rel) and relation.left.is_scalar:
            sides = relation.left, relation.right
            if all(goal.context.sign(each) == POSITIVE for each in sides):
                return Rel(Func("log", sides[0]), relation.op, Func("log", sides[1]))
        return None

    trail: Trail | None = Trail(goal)
    if (known := in_logarithms(goal.context.added[-1])) is not None:
        trail = search.use(trail, Fact("increasing", (known,)))
    if (wanted := in_logarithms(goal.prop)) is not None:
        raised = Rel(Func("exp", wanted.left), wanted.op, Func("exp", wanted.right))
        trail = search.use(trail, Fact("increasing", (raised,)), lambda left: from_hypotheses(search, left))
    return _finished(search, trail)


def by_exponentials(search: Search, goal: Goal) -> Proof | None:
    """A combination of logarithms with rational coefficients is the logarithm of a product."""
    target, wanted = target_of(goal), margin(goal.prop)[1]
    if target.bottom or not any(atom.kind == "log" for atom in target.atoms):
        return None
    if any(len(m) > 1 or m[0][1] != 1 for m in target.top if any(atom.kind == "log" for atom, _ in m)):
        return None
    op: Relation = "=" if wanted == NIL else "<" if wanted == POSITIVE else "<="
    small, large = (Func("log", Func("exp", side)) for side in _sides(goal)[0])
    return _finished(search, search.easier(by_exponentials).use(goal, Fact("increasing", (Rel(small, op, large),))))


def from_both_sides(search: Search, goal: Goal) -> Proof | None:
    match goal.prop:
        case Rel(left, "=", right):
            context = goal.context
            bounded = any(each.op != "=" and not _is_about_symbols(each) for each in relations(context))
            if bounded or _roots(target_of(goal)) or any(not isinstance(each, Rel) for each in context.hypotheses):
                return _finished(search, search.easier().use(goal, Fact("antisymmetry", (left, right))))
    return None


def _is_about_symbols(relation: Rel) -> bool:
    return (
        any(isinstance(side, Sym) for side in (relation.left, relation.right))
        and len(relation.free) == 1
        and relation.op in "<>"
    )


def for_all_terms(search: Search, goal: Goal) -> Proof | None:
    """A bound on a minimum or maximum over a range, from the same bound on each of its terms."""
    if not isinstance(goal.prop, Rel) or margin(goal.prop)[1] == NIL:
        return None
    small, large = _sides(goal)[0]
    strict = goal.prop.op in "<>"
    for bound in (Rel(small, "<" if strict else "<=", large), Rel(large, ">" if strict else ">=", small)):
        if isinstance(bound.left, Fold) and bound.left.op == ("max" if bound.left is small else "min"):
            return _finished(search, search.use(goal, Fact("all terms", (bound,))))
    return None
