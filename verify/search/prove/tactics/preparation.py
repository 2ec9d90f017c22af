"""Forward steps that lose nothing, taken before a relation is attacked. Most teach the normal form an equation."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, POSITIVE, is_integer
from verify.kernel.evidence import Fact, Instance, Known, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove.averaged import fresh_draws
from verify.search.prove.classes import members
from verify.search.prove.instances import indices
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.matrix_products import monomial_value
from verify.search.prove.methods import equations
from verify.search.prove.occurrences import atoms_in, distinct, relations, terms_in
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search, Trail
from verify.search.prove.summed import class_constants
from verify.search.prove.tactics.matrices import matrix_facts
from verify.search.prove.tactics.membership import with_feasible_iterates
from verify.terms import (
    FALSE,
    ONE,
    Definition,
    Det,
    Div,
    Every,
    ForAll,
    Func,
    Has,
    Iff,
    Implies,
    Is,
    Mul,
    Num,
    Pow,
    Prop,
    Rel,
    Relation,
    Term,
    conjuncts,
    rel,
    variables,
)


def prepared(search: Search, goal: Goal) -> Trail:
    trail, helper = Trail(goal), replace(search, preparing=False)
    for source in list(_sources(search, goal)):
        premises, conclusion = premises_and_conclusion(statement_of(source, {}))
        if not all(_is_known(trail.context, each) for each in conjuncts(conclusion)):
            of_a_formula = any(isinstance(each, Has) and isinstance(each.function, Definition) for each in premises)
            if of_a_formula or all(map(trail.context.evident, premises)):
                trail = helper.use(trail, source) or trail
    trail = with_feasible_iterates(helper, trail)
    for known in [each for each in trail.context.hypotheses if each not in goal.context.hypotheses]:
        if isinstance(known, Implies) and trail.context.evident(known.premise):
            trail = helper.use(trail, Known(known)) or trail
    for equation in relations(trail.context):
        if equation.op == "=" and (solved := _solved_form(trail.context, equation)) is not None:
            trail = helper.have(trail, solved) or trail
    for part in _guarded(trail.goal):
        trail = _with_sign(replace(helper, effort=0), trail, part)
    return trail


def _is_known(context: Context, prop: Prop) -> bool:
    is_bound = isinstance(prop, Rel) and prop.op != "=" and not context.missing(prop)
    return prop in context.hypotheses or (is_bound and context.evident(prop))


def _guarded(goal: Goal) -> list[Term]:
    """Denominators, bases and arguments of logarithms: the normal form is simpler once it knows their signs."""
    terms = terms_in(goal.context, goal.prop)
    found = [u.denominator for u in terms if isinstance(u, Div)]
    found += [u.operand for u in terms if isinstance(u, Func) and u.name in ("log", "sqrt") and u.is_scalar]
    found += [
        u.base for u in terms if isinstance(u, Pow) and not (isinstance(u.exponent, Num) and u.exponent.value > 0)
    ]
    return list(dict.fromkeys(each for each in found if each.free))


def _with_sign(search: Search, trail: Trail, part: Term) -> Trail:
    context = trail.context
    if context.missing(part):
        return trail
    known = context.algebra.table.of(context.algebra.value(part))
    ops: tuple[Relation, ...] = (">", ">=", "<") if known & NEGATIVE and known & POSITIVE else ()
    for op in (">",) if known == NONNEGATIVE and context.sign(part) == POSITIVE else ops:
        if longer := search.have(
            trail, rel(part, op, 0), lambda left: search.apply(left, "evident") or from_hypotheses(search, left)
        ):
            return longer
    return trail


def _sources(search: Search, goal: Goal) -> Iterator[Source]:
    context = goal.context
    terms = terms_in(context, goal.prop, *relations(context))
    for member in members(context, terms):
        yield from (Fact("stationary", (member.f, best)) for best in member.minimisers)
        if member.mu and member.L and not context.evident(Rel(member.mu, "<=", member.L)):
            yield Fact("class constants", (member.f, member.mu, member.L))
    yield from equations(context, terms)
    yield from fresh_draws(context)
    yield from class_constants(context)
    places = distinct(context, [each for each in indices(terms) if not each.is_random])[:6]
    mentioned = set(variables(*terms))
    for hypothesis in context.hypotheses:
        match hypothesis:
            case Implies():
                yield Known(hypothesis)
            case Iff():
                yield Fact("definition", (hypothesis,))
            case Is(a, "positive semidefinite" | "positive definite") if goal.prop is FALSE or a.free & mentioned:
                if not (isinstance(goal.prop, Rel) and goal.prop.op == "="):
                    yield from (Fact("definition", (each,)) for each in (hypothesis, Is(a, "positive semidefinite")))
            case Rel(small, "<", large) | Rel(large, ">", small) if all(_is_whole(context, u) for u in (small, large)):
                yield Fact("integer gap", (small, large))
            case Rel(u, "!=", v) if _is_whole(context, u) and _is_whole(context, v):
                yield from (Fact("integer gap", pair) for pair in ((u, v), (v, u)))
            case Every(index) | ForAll(index) if index.kind != "real" and _is_structural(hypothesis):
                yield from (Instance(Known(hypothesis), (place,)) for place in places)
    roots = distinct(context, [u.operand for u in terms if isinstance(u, Func) and u.name == "sqrt" and u.is_scalar])
    for u, v in permutations([*roots[:3], ONE] if roots else [], 2):
        yield Fact("increasing", (rel(Func("sqrt", u), "<=", Func("sqrt", v)),))
    yield from matrix_facts(context, terms_in(context, goal.prop))
    for u in terms:
        if isinstance(u, Det):
            yield Fact("determinant sign", (u.operand,))
            yield from _determinant_products(u.operand)


def _is_whole(context: Context, u: Term) -> bool:
    return u.is_scalar and is_integer(context.algebra.value(u))


def _is_structural(hypothesis: Every | ForAll) -> bool:
    """Inequalities for every index wait for the linear program, which takes only those it needs."""
    parts = conjuncts(premises_and_conclusion(hypothesis.body)[1])
    return isinstance(hypothesis, Every) or not all(isinstance(each, Rel) and each.op != "=" for each in parts)


def _determinant_products(a: Term) -> Iterator[Source]:
    if isinstance(a, Mul) and a.left.shape == a.right.shape:
        yield Fact("determinant product", (a.left, a.right))
        yield from (each for part in (a.left, a.right) for each in _determinant_products(part))


def _solved_form(context: Context, equation: Rel) -> Prop | None:
    """`variable = formula`, for an equation that the normal form does not satisfy yet."""
    with suppress(Rejected):
        difference = equation.left - equation.right
        i, j, _ = context.algebra.probes(difference)
        general = context.algebra.entry(difference, i, j)
        for atom in reversed(Value(general.top).atoms):
            whole = atom.args[0] if atom.kind == "entry" and not difference.is_scalar else atom
            holding = {m: c for m, c in general.top.items() if atom in dict(m)}
            slope = Value(holding) * monomial_value(((atom, -1),))
            rest = Value({m: c for m, c in general.top.items() if m not in holding})
            if (
                whole.kind not in ("symbol", "member", "value", "grad")
                or whole in atoms_in(slope, rest)
                or slope.indices
            ):
                continue
            writer = Writer(context, equation)
            variable = writer.atom(whole)
            integer = getattr(variable, "kind", "real") != "real"
            if (
                not integer
                and not context.algebra.table.of(slope) & NIL
                and context.algebra.entry(variable, i, j) == atom.value
            ):
                return Rel(variable, "=", writer.array(-rest * context.ring.power(slope, -1), i, j, variable.shape))
    return None
