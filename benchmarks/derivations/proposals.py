"""Derivations to put to the kernel. Many are wrong on purpose: a premise or a side condition is left out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import product
from operator import mul
from random import Random
from typing import get_args

from benchmarks.derivations import analysis, chance, kernel
from benchmarks.derivations.formulas import FIRSTS, LASTS, Formulas, N, k
from verify import terms as t
from verify.kernel.evidence import Fact, Gram, Instance, Known, Lemma, Proof, Rejected, Source, Square, Summand
from verify.kernel.theory import FACTS

TRIES = 40


@dataclass(frozen=True)
class Proposal:
    hypotheses: tuple[t.Prop, ...]
    goal: t.Prop
    sketch: Proof | None = None  # the first steps; the goals that they leave are closed by `kernel.derived`
    lemmas: Mapping[str, t.Claim] = field(default_factory=dict)
    more: tuple[t.Prop, ...] = ()  # further goals under the same hypotheses, each derived on its own

    @property
    def claim(self) -> t.Claim:
        return t.Claim(tuple(dict.fromkeys(self.hypotheses)), self.goal)


def _most(g: Formulas, props: list[t.Prop]) -> tuple[t.Prop, ...]:
    return tuple(each for each in props if g.chance(0.93))


def _with_values(g: Formulas, *nodes: t.Node) -> tuple[t.Prop, ...]:
    return _most(g, kernel.conditions(*nodes))


def hypothesis(g: Formulas, about: t.Node) -> t.Prop:
    """Mostly on a part of `about`."""
    part = g.pick(g.leaf(t.SCALAR, ()), *[each for each in t.walk(about) if isinstance(each, t.Term)])
    if g.chance(0.15):
        return g.statement(2)
    if isinstance(part, t.At) and isinstance(family := part.family, t.Family):
        if family.last is None and g.chance(0.7):
            return g.recurrence()
        return t.Every(k, t.ONE, g.pick(N, N, N - 1), g.relation(family[k], t.zero(part.shape)))
    if part.shape[0] == part.shape[1] and g.chance(0.1 if part.is_scalar else 0.8):
        return g.of_kind(t.Is, part.shape, 1).replace(subject=part)
    if g.chance(0.1):
        return t.Or(tuple(t.Rel(part, "=", g.term(part.shape, 0)) for _ in range(2)))
    return g.relation(part, t.zero(part.shape) if g.chance(0.6) else g.term(part.shape, g.pick(0, 0, 1)))


def _setting(g: Formulas, node: t.Node) -> tuple[t.Prop, ...]:
    return (*[hypothesis(g, node) for _ in range(g.pick(0, 0, 1, 1, 2))], *_with_values(g, node))


def _any_term(g: Formulas, shape: t.Shape) -> t.Term:
    if g.chance(0.25):
        at = g.term(g.shape(), g.pick(0, 0, 1))
        derivative = g.pick(t.Grad, t.Grad, t.Grad, t.Hess)(g.definition(at.shape, g.pick(1, 2, 2)), at)
        return derivative if derivative.shape == shape else t.inner(derivative, g.leaf(derivative.shape, ()))
    return g.term(shape, g.pick(2, 2, 3))


def _across_a_binder(g: Formulas) -> t.Term:
    """One operand varies with the index and one does not, so that the kernel may move it out."""
    fixed, moving = g.term(t.SCALAR, g.pick(0, 0, 0, 1)), g.pick(k, k, g.family(t.SCALAR)[k], k + 1)
    body = g.pick(t.Mul, t.Mul, t.Div, t.Pow, t.Term.__add__)(*g.random.sample([fixed, moving], 2))
    inside = [body, 1 / body, t.Func("log", body), t.Func("sqrt", body), body ** g.number()]
    body = g.pick(*inside, t.Func(g.pick(*t.ELEMENTARY), body))
    return t.Fold(g.pick("sum", "sum", "sum", "prod", "prod", "min", "max"), k, g.pick(*FIRSTS), g.pick(*LASTS), body)


def _divisors(u: t.Term) -> list[t.Term]:
    below = [each.denominator for each in t.walk(u) if isinstance(each, t.Div) and each.free <= u.free]
    return list(dict.fromkeys(each.base if isinstance(each, t.Pow) else each for each in below))


def _read_off(g: Formulas, u: t.Term, *known: t.Prop) -> Proposal:
    """Whatever the kernel makes of the term and of its parts: their signs, their order and their normal forms."""
    hypotheses = (*known, *_setting(g, u))
    reader = kernel.Reader(hypotheses)
    parts = [each for each in t.walk(u, *hypotheses) if isinstance(each, t.Term) and each.free <= u.free]
    parts = [u, *[each for each in parts[1:] if any(getattr(x, "kind", "real") == "real" for x in each.free)][:7]]
    scalars = [each for each in parts if each.is_scalar] or [t.Norm(u)]
    parts += [t.Func("exp", each) for each in scalars if isinstance(each, t.Fold)]
    parts += [g.pick(t.Term.__sub__, t.Mul)(g.pick(*scalars), g.pick(t.ONE, *scalars)) for _ in range(4)]
    found = []
    for part in parts:
        with suppress(Rejected):
            found += reader.readings(part)
            # A divisor of the normal form cancels in a product, and then has no side condition to guard it.
            for divisor in _divisors(reader.normal_form(part))[:2]:
                found += reader.readings(g.pick(divisor, t.Norm(divisor), t.Norm(divisor)) * part)
    if not found:
        raise Rejected("there is nothing to read off")
    goal, *more = dict.fromkeys(found)
    return Proposal((*hypotheses, *(reader.missing(goal) if g.chance(0.3) else ())), goal, more=tuple(more))


def by_chance(g: Formulas) -> Proposal:
    if g.chance(0.1):
        f = t.Function("f", t.SCALAR)
        return Proposal((t.Has(f, g.pick("convex", "differentiable", "quasiconvex")),), t.Has(f, "continuous"))
    return _read_off(g, chance.term(g), *chance.hypotheses(g))


def read_off(g: Formulas) -> Proposal:
    return _read_off(g, _any_term(g, g.pick(t.SCALAR, t.SCALAR, g.shape())))


def across_a_binder(g: Formulas) -> Proposal:
    return _read_off(g, _across_a_binder(g))


def guess(g: Formulas) -> Proposal:
    """A statement, or a neighbour or a side condition of a hypothesis."""
    if g.chance(0.05):
        f = g.section(g.shape(), ())
        said = t.Has(g.pick(f, getattr(f, "whole", f)), g.pick(*t.DIFFERENTIABLE))
        return Proposal((said, *_with_values(g, f)), t.Has(f, g.pick(*t.DIFFERENTIABLE)))
    known = g.recurrence() if g.chance(0.1) else g.statement(g.pick(1, 2, 2, 3))
    if g.chance(0.3):
        return Proposal(_setting(g, known), g.pick(known, t.negation(known)))
    goal = g.pick(g.twin(known), g.twin(known), g.pick(g.twin(known), *kernel.conditions(known)))
    if isinstance(known, t.Has | t.Is) and g.chance(0.7):
        other = g.of_kind(type(known), t.SCALAR, 1)
        goal = type(known)(known.fields[0], *other.fields[1:])
    return Proposal((known, *_with_values(g, goal)), goal)


def computation(g: Formulas) -> Proposal:
    g.size = g.pick(1, 1, 2)
    statement = in_numbers(g, g.statement(g.pick(2, 3)))
    return Proposal((), statement if kernel.computes(statement) else t.negation(statement), Proof("compute"))


def in_numbers(g: Formulas, node: t.Node) -> t.Node:
    """With a number for each symbol. The sizes of its arrays must be numbers already."""
    return t.substitute(node, {each: constant(g, each) for each in t.variables(node) if isinstance(each, t.Sym)})


def constant(g: Formulas, like: t.Sym) -> t.Term:
    """A value for a symbol whose size is in numbers."""
    if like.kind != "real":
        return t.term(g.pick(0, 1, 1, 2) + {"count": 1, "natural": 0, "integer": -1}[like.kind] * g.chance(0.7))
    rows = tuple(tuple(g.number() for _ in range(like.shape[1])) for _ in range(like.shape[0]))
    return rows[0][0] if like.is_scalar else t.Matrix(rows)


@cache
def _signatures(name: str, size: t.Dim, shape: t.Shape) -> list[tuple[t.Shape, ...]]:
    """The ways to give a fact's arguments this shape or that of a scalar."""
    found, g, record = [], Formulas(Random(0), size), FACTS[name]
    for shapes in product(dict.fromkeys((shape, t.SCALAR)), repeat=len(record.types)):
        for _ in range(3):
            with suppress(t.ShapeError):
                with suppress(Rejected):
                    record.at(tuple(g.of_kind(kind, s, 0) for kind, s in zip(record.types, shapes, strict=True)))
                found.append(shapes)
    return [each for each in found if shape in each] or found or [(t.SCALAR,) * len(record.types)]


def _fact(g: Formulas, name: str) -> Fact:
    if (own := chance.arguments(g, name) or analysis.arguments(g, name)) is not None:
        return Fact(name, own)
    record, deepest = FACTS[name], g.pick(0, 1, 1, 2)
    kinds = [g.pick(*get_args(kind) or [kind]) for kind in record.types]  # a rare choice gets all the tries too
    for attempt in range(TRIES):
        args: list[t.Node] = []
        with suppress(t.ShapeError, Rejected):
            for kind, shape in zip(kinds, g.pick(*_signatures(name, g.size, g.shape())), strict=True):
                if (
                    args
                    and isinstance(args[-1], kind)
                    and getattr(args[-1], "shape", shape) == shape
                    and g.chance(0.25)
                ):
                    args.append(g.pick(args[-1], g.twin(args[-1])))
                else:
                    args.append(g.of_kind(kind, shape, g.pick(0, deepest) + 2 * (attempt > 5)))
            record.at(tuple(args))
            return Fact(name, tuple(args))
        g.kinds = Formulas(g.random, g.size).kinds
    raise Rejected("no arguments were found")


def _instances(g: Formulas, source: Source, lemmas: Mapping[str, t.Claim]) -> Source:
    while isinstance(general := kernel.stated(source, lemmas)[1], t.ForAll | t.Every) and g.chance(0.8):
        symbol = general.fields[0]
        whole = symbol.kind != "real" and g.chance(0.8)
        source = Instance(source, (g.index(()) if whole else g.term(symbol.shape, g.pick(0, 1)),))
    return source


def _citing(g: Formulas, source: Source, lemmas: Mapping[str, t.Claim], *known: t.Prop) -> Proposal:
    source = _instances(g, source, lemmas)
    premises, conclusion = kernel.stated(source, lemmas)
    brought_in = [each for part in t.walk(source) if isinstance(part, Source) for each in part.children]
    arguments = [each for each in brought_in if isinstance(each, t.Term) and g.chance(0.7)]
    hypotheses = (*known, *_most(g, premises), *_with_values(g, *arguments, conclusion))
    if isinstance(conclusion, t.Or) and g.chance(0.7):
        parts = g.random.sample(conclusion.parts, len(conclusion.parts))
        return Proposal(hypotheses, t.Or(tuple(_most(g, parts))), Proof("cases", (source,)), lemmas)
    return Proposal(hypotheses, conclusion, Proof("use", (source,)), lemmas)


def fact(g: Formulas, name: str | None = None) -> Proposal:
    return _citing(g, _fact(g, name or g.pick(*sorted(FACTS))), {})


def instance(g: Formulas) -> Proposal:
    known = g.of_kind(g.pick(t.ForAll, t.Every, t.Every, t.Or), t.SCALAR, g.pick(1, 2, 3))
    return _citing(g, Known(known), {}, *_most(g, [known]))


def lemma(g: Formulas) -> Proposal:
    """A claim that the kernel has just accepted, with other things in the place of its variables."""
    claim = (first := g.pick(fact, read_off, across_a_binder)(g)).claim
    kernel.derived(claim, first.sketch, (), {}, g.random)
    bindings: dict[t.Node, t.Node] = {}
    for old in sorted(t.variables(claim), key=lambda each: len(each.free)):
        resized = old.map(lambda part: t.substitute(part, bindings))
        g.size = t.substitute(t.Sym("", (g.size, 1)), bindings).shape[0]
        if g.chance(0.5):
            continue
        if isinstance(old, t.Sym):
            whole = old.kind != "real" and g.chance(0.9)
            bindings[old] = g.pick(*LASTS) if whole else g.term(resized.shape, g.pick(0, 1))
        elif isinstance(old, t.Function):
            bindings[old] = g.function(resized.domain, 2, (), resized.codomain)
        elif isinstance(old, t.Family):
            formula = t.Definition("", (k,), g.term(resized.size, 1, (k,)))
            bindings[old] = g.pick(g.family(resized.size), formula)
    return _citing(g, Lemma("lemma", tuple(bindings.items())), {"lemma": claim})


def combination(g: Formulas) -> Proposal:
    hypotheses: list[t.Prop] = []
    summands, parts = [], []
    for _ in range(g.pick(1, 1, 2)):
        factors, values = zip(*[_factor(g, hypotheses) for _ in range(g.pick(1, 1, 2))], strict=True)
        value = reduce(mul, values)
        weight = g.pick(t.ONE, g.number(), g.term(t.SCALAR, 1)) if value.is_scalar else g.term(value.shape, 1)
        summands.append(Summand(weight, factors))
        parts.append(t.inner(weight, value))
    scale = g.pick(t.ONE, t.ONE, t.ONE, g.number(), g.term(t.SCALAR, 1))
    whole = t.Add((*parts, *[g.number()] * g.chance(0.05))) / scale
    goal = g.pick(t.rel(whole, ">=", 0), t.rel(0, "<=", whole), g.relation(whole, t.ZERO))
    signs = [t.rel(each, g.pick(">", ">", ">="), 0) for each in (scale, *[s.weight for s in summands]) if each.free]
    sketch = Proof("combine", (scale, *summands))
    return Proposal((*_most(g, hypotheses + signs), *_with_values(g, goal)), goal, sketch)


def _factor(g: Formulas, hypotheses: list[t.Prop]) -> tuple[t.Node, t.Term]:
    """A factor of a summand, and the term that it stands for. What it needs joins the hypotheses."""
    shape = g.shape()
    u, v = g.term(shape, g.pick(0, 1)), g.term(shape, g.pick(0, 1))
    if g.chance(0.2):
        return Square(u), t.Norm(u) ** 2
    if g.chance(0.2):
        a, b, c = (Fraction(g.pick(*each)) for each in ((0, 1, 2, 4), (0, 1, -1, 2), (0, 1, 1, 2, -1)))
        return Gram((u, v), ((a, b), (b, c))), a * t.inner(u, u) + 2 * b * t.inner(u, v) + c * t.inner(v, v)
    source = _fact(g, g.pick(*sorted(FACTS))) if g.chance(0.2) else Known(g.relation(u, v))
    premises, relation = kernel.stated(source, {})
    hypotheses += [relation] if isinstance(source, Known) else premises
    if not isinstance(relation, t.Rel):
        raise Rejected("only relations are combined")
    gap = relation.right - relation.left if "<" in relation.op else relation.left - relation.right
    return source, t.Norm(gap) ** 2 if relation.op == "!=" else gap


def rearranged(g: Formulas, proposal: Proposal) -> Proposal:
    """The same derivation inside a step of logic."""
    hypotheses, goal, sketch = proposal.hypotheses, proposal.goal, proposal.sketch or Proof("evident")
    match g.pick("premise", "for all", "every", "have", "contradiction"):
        case "premise" if hypotheses:
            kept = g.random.randrange(len(hypotheses))
            goal = t.Implies(t.all_of(*hypotheses[kept:]), goal)
            return replace(proposal, hypotheses=hypotheses[:kept], goal=goal, sketch=Proof("split", (), (sketch,)))
        case "for all" | "every" as how if symbols := [each for each in t.variables(goal) if isinstance(each, t.Sym)]:
            symbol = g.pick(*symbols)
            ranged = how == "every" and symbol.kind == "integer"
            goal = t.Every(symbol, g.pick(*FIRSTS), g.pick(*LASTS), goal) if ranged else t.ForAll(symbol, goal)
            return replace(proposal, goal=goal, sketch=Proof("split", (), (sketch,)))
        case "have":
            other = g.statement(1)
            weaker = g.pick(t.Or((other, goal)), t.Implies(other, goal), t.Iff(goal, other), g.twin(goal), goal)
            sketch = Proof("have", (goal,), (sketch,))
            return replace(proposal, hypotheses=(*hypotheses, *_with_values(g, other)), goal=weaker, sketch=sketch)
    return replace(proposal, sketch=Proof("contradiction", (), (Proof("have", (goal,), (sketch,)),)))


STRATEGIES: dict[str, Callable[[Formulas], Proposal]] = {
    each.__name__.replace("_", " "): each
    for each in (read_off, by_chance, across_a_binder, guess, computation, instance, lemma, combination)
} | {f"fact {name}": partial(fact, name=name) for name in FACTS}
