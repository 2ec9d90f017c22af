"""Case splits: over a finite set, at the kink of a piecewise term, and at the edge of a parameter's range."""

from collections.abc import Iterator

from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import NONNEGATIVE, NONPOSITIVE, within
from verify.kernel.evidence import Fact, Known, Proof
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.parameters import is_plain, parameters_of
from verify.search.prove.occurrences import atoms_in, relations, target_of, terms_in
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search
from verify.terms import FALSE, And, Cases, Definition, Grad, Norm, Or, Prop, Rel, negation, rel, variables, walk, zero

MOST_CHOICES = 7


def over_finite_sets(search: Search, goal: Goal) -> Proof | None:
    context = goal.context
    open_choices = [each for each in context.hypotheses if isinstance(each, Or) and each is not FALSE]
    open_choices = [each for each in open_choices if not any(map(context.evident, each.parts))]
    present = set(terms_in(context, goal.prop))
    mentioned = set(variables(goal.prop, *relations(context)))
    open_choices.sort(key=lambda each: not any(isinstance(p, Rel) and p.left in present for p in each.parts))
    for choice in open_choices:
        if choice.free & mentioned and all(isinstance(each, Rel) for each in choice.parts):
            return search.apply(goal, "cases", Known(choice))
    return None


def at_kinks(search: Search, goal: Goal) -> Proof | None:
    context = goal.context
    if sum(isinstance(each, Rel) for each in context.hypotheses) > 40:
        return None
    return _on_the_first(search, goal, _kinks(goal))


def as_written(search: Search, goal: Goal) -> Proof | None:
    """Where the author tells cases apart, nothing is known of the term until the proof does too."""
    pieces = [u for u in terms_in(goal.context, goal.prop) if isinstance(u, Cases)]
    if any(isinstance(u, Grad) and isinstance(u.function, Definition) for u in walk(goal.prop)):
        slopes = [atom.term for atom in atoms_in(target_of(goal)) if atom.kind == "opaque" and not atom.indices]
        pieces += [u for u in slopes if isinstance(u, Cases)]
    guards = [guard for u in pieces for guard, _ in u.branches]
    return _on_the_first(search, goal, (p for g in guards for p in (g.parts if isinstance(g, And | Or) else [g])))


def _on_the_first(search: Search, goal: Goal, guards: Iterator[Prop]) -> Proof | None:
    evident = goal.context.evident
    guard = next((each for each in guards if not evident(each) and not evident(negation(each))), None)
    return None if guard is None else split_on(search, goal, guard)


def between_rates(search: Search, goal: Goal) -> Proof | None:
    """A maximum of parameters is settled before any program is solved."""
    maxima = [atom for atom in atoms_in(target_of(goal)) if atom.kind in ("max", "abs")]
    simple = maxima and all(is_plain(each) for atom in maxima for each in atoms_in(atom.args))
    return at_kinks(search, goal) if simple else None


def split_on(search: Search, goal: Goal, guard: Prop) -> Proof | None:
    return search.finish(
        search.defined(goal, guard), lambda left: search.apply(left, "cases", Fact("excluded middle", (guard,)))
    )


def _kinks(goal: Goal) -> Iterator[Prop]:
    context, writer = goal.context, Writer(goal.context, goal.prop)
    assumed = [context.algebra.value(each.left - each.right) for each in relations(context) if each.left.is_scalar]
    target = target_of(goal)
    related = [value for value in assumed if goal.prop is FALSE or set(atoms_in(value)) & set(atoms_in(target))]
    atoms = [atom for atom in reversed(atoms_in(target, *related)) if not atom.indices]
    for atom in atoms if sum(atom.kind in ("abs", "max") for atom in atoms) <= MOST_CHOICES else ():
        if atom.kind == "abs":
            yield rel(writer.scalar(atom.args[0]), ">=", 0)
        elif atom.kind == "max" and len(atom.args) <= 4:
            for other in atom.args[1:]:
                yield from (rel(writer.scalar(p), ">=", 0) for p in _unsigned_factors(context, atom.args[0] - other))
        elif atom.kind == "delta":
            yield rel(writer.scalar(atom.args[0]), "=", writer.scalar(atom.args[1]))


def _unsigned_factors(context: Context, value: Value) -> list[Value]:
    sign = context.algebra.table.of
    factors = [p for p, n in context.ring.factors(value)[1] if n % 2]
    return [p for p in factors if not within(sign(p), NONNEGATIVE) and not within(sign(p), NONPOSITIVE)]


def at_edges(search: Search, goal: Goal) -> Proof | None:
    """Apart from the edge a proof may divide by the distance to it; on the edge there is one variable less."""
    context, target, easier = goal.context, target_of(goal), search.easier()
    writer = Writer(context, goal.prop)
    sizes = [writer.scalar(each) for each in parameters_of(context, [target], is_plain).generators]
    edges = [rel(size, "=", 0) for size in sizes if context.sign(size) == NONNEGATIVE]
    vectors = [u.operand for u in terms_in(context, goal.prop) if isinstance(u, Norm) and not u.operand.is_scalar]
    if any(atom.kind == "root" for atom in target.atoms):
        edges += [rel(v, "=", zero(v.shape)) for v in vectors if context.sign(Norm(v)) == NONNEGATIVE]
    for edge in edges[:3]:
        if proof := split_on(easier.without(at_edges), goal, negation(edge)):
            return proof
    return None
