"""A claim at exact values of its parameters, as a performance estimation problem (Drori and Teboulle 2014).

The unknowns are the Gram matrix of the basis vectors and the function values. The hypotheses, the facts of each
function class and the goal are all linear in those.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Proof, Source, Summand
from verify.search.worst_case.classes import FunctionClass, PairFact, Sample
from verify.search.worst_case.evaluation import Evaluation, Extreme, Root
from verify.search.worst_case.exact import Number, Vector
from verify.search.worst_case.forms import CONSTANT, Form, dot
from verify.search.worst_case.giving_up import Unsupported

TWO = t.term(2)


class NeedsCase(Unsupported):
    """A minimum is bounded below, or a maximum above: that takes one case for each of its terms."""

    def __init__(self, extreme: Extreme) -> None:
        self.extreme = extreme


@dataclass(frozen=True)
class Constraint:
    """A form that is at least zero, or equal to it, as the kernel will see from the product of `factors`."""

    form: Form
    factors: tuple[Source, ...] | None  # None if it is an identity to the kernel
    unit: t.Term  # any term with the unit of the form
    equation: bool = False


class Pair(NamedTuple):
    """A fact of a function's class, at two of its samples."""

    function: t.Function | t.Region
    fact: PairFact
    i: int
    j: int


class Problem:
    """The claim holds if `goal` is at least zero wherever `constraints` and all the pairs are met."""

    def __init__(
        self,
        claim: t.Claim,
        values: Mapping[t.Term, Number],
        scalar_points: frozenset[t.Node],
        may_be_empty: bool = False,
    ) -> None:
        assert isinstance(claim.goal, t.Rel)
        self.claim, self.relation, self.values = claim, claim.goal, values
        self.evaluation = evaluation = Evaluation(claim.hypotheses, values, scalar_points)
        functions = [f for f in t.variables(claim) if isinstance(f, t.Function | t.Region)]
        self.classes = {f: FunctionClass.of(f, claim.hypotheses, evaluation.number) for f in functions}
        for f, kind in self.classes.items():
            for best in kind.minimizers:
                evaluation.sample(f, best, {})
        for name, value in evaluation.defined.items():
            if isinstance(name, t.Grad) and isinstance(name.function, t.Function):
                evaluation.sample(name.function, name.at, evaluation.vector(value))
            elif isinstance(name, t.Apply) and isinstance(name.function, t.Function):
                evaluation.sample(name.function, name.args[0], evaluation.vector(value))
        self.least_over: dict[tuple[t.Node, t.Term], t.MinimizesOver] = {}  # where the function may have a kink
        for prop in claim.hypotheses:
            with suppress(Unsupported):
                for why in self._subgradients(prop):
                    evaluation.take(why)
        self.goal, self.squared = self._margin(claim.goal)
        self.constraints = [each for prop in claim.hypotheses for each in self._from_hypothesis(prop, Known(prop))]
        self.constraints += [*self._lengths(), *self._universal()]
        self.constraints += [each for extreme in evaluation.extremes[::-1] for each in self._bounds(extreme)]
        self.samples = {f: list(evaluation.samples.get(f, {}).values()) for f in functions}
        self.constraints += [each for f in functions for x in self.samples[f] for each in self._at_one_sample(f, x)]
        bounded = any(fact.bound for kind in self.classes.values() for fact in kind.pair_facts)
        if bounded or any(CONSTANT in form.scalars for form in self.forms):
            self.constraints.append(Constraint(Form.of(mpq(1)), (), t.ONE))
        if not evaluation.basis and not may_be_empty:
            raise Unsupported

    @property
    def forms(self) -> list[Form]:
        return [*[each.form for each in self.constraints], self.goal]

    def _subgradients(self, prop: t.Prop) -> list[t.Subgradient]:
        """What a hypothesis says of one point, written so that the kernel finds it evident."""
        match prop:
            case t.Subgradient():
                return [prop]
            case t.Belongs(point, t.Region() as region):
                return [t.Subgradient(t.zero(point.shape), region, point)]
            case t.MinimizesOver(best, t.Function() as h, region):
                if self.classes[h].differentiable:
                    return [t.Subgradient(-t.Grad(h, best), region, best)]
                self.least_over[h, best] = prop
                self.evaluation.sample(h, best, {})
                return [t.Subgradient(t.zero(best.shape), region, best)]
            case t.Minimizes(best, t.Definition(_, (z,), t.Add((t.Apply(a, (u,)), t.Apply(b, (v,)))))) if u is v is z:
                for f, g in permutations([each for each in (a, b) if isinstance(each, t.Function)], 2):
                    if self.classes[f].differentiable and self.classes[g].convex:
                        return [t.Subgradient(-t.Grad(f, best), g, best)]
        return []

    def _margin(self, relation: t.Rel) -> tuple[Form, bool]:
        """The larger side minus the smaller, and whether both had to be squared."""
        evaluation = self.evaluation
        if relation.op == "!=":
            return evaluation.form(t.Norm(relation.left - relation.right) ** 2), False
        sides = smaller_and_larger(relation)
        values = [evaluation.value(side) for side in sides]
        others = [value for value in values if not isinstance(value, Root)]
        squared = len(others) < 2 and not any(isinstance(value, Form | dict) or value < 0 for value in others)
        small, large = (evaluation.form(side**2 if squared else side) for side in sides)
        return large - small, squared

    def _from_hypothesis(self, prop: t.Prop, source: Source) -> list[Constraint]:
        """A hypothesis that is not linear is left out: a proof is then still a proof, and a witness is checked."""
        defined = self.evaluation.defined
        with suppress(Unsupported):
            match prop:
                case t.Every():
                    members = [t.term(k) for k in self.evaluation.indices(prop)]
                    return [c for k in members for c in self._from_hypothesis(prop.at(k), Instance(source, (k,)))]
                case t.Rel(a, "=", b) if defined.get(a) is b or defined.get(b) is a:
                    pass
                case t.Rel(left, op, right) if left.is_scalar or op == "!=":
                    form, squared = self._margin(prop)
                    factors: tuple[Source, ...] = (source,)
                    if squared and op == "=":
                        factors = (source, Known(t.rel(left + right, ">=", 0)))
                    elif squared:
                        factors = (Fact("power of larger", (*smaller_and_larger(prop), TWO)),)
                    size = right if left is t.ZERO else left
                    unit = t.Norm(size) ** 2 if squared or op == "!=" else size
                    if form.products or form.scalars.keys() - {CONSTANT}:
                        return [Constraint(form, factors, unit, op == "=")]
        return []

    def _lengths(self) -> Iterator[Constraint]:
        for u, length in self.values.items():
            if not isinstance(u, t.Sym):
                square = u.operand if isinstance(u, t.Func) else u**2
                yield Constraint(self.evaluation.form(square) - Form.of(length**2), None, square, equation=True)

    def _universal(self) -> Iterator[Constraint]:
        """Hypotheses on all points, at each sample."""
        points = [x.term for table in self.evaluation.samples.values() for x in table.values()]
        for prop in self.claim.hypotheses:
            if isinstance(prop, t.ForAll) and prop.symbol.kind == "real":
                for point in dict.fromkeys(each for each in points if each.shape == prop.symbol.shape):
                    yield from self._from_hypothesis(prop.at(point), Instance(Known(prop), (point,)))

    def _bounds(self, extreme: Extreme) -> list[Constraint]:
        u, unknown, parts, squared = extreme
        sign, own = 1 if u.op == "min" else -1, Form((), {unknown: mpq(1)})
        attained = [part for part, _ in parts if t.Rel(u, "=", part) in self.claim.hypotheses]
        if not attained and sign * self.goal.scalars.get(unknown, 0) > 0:
            raise NeedsCase(extreme)
        indices = self.evaluation.indices(u) if isinstance(u, t.Fold) else None
        bounds = []
        for k, (part, form) in enumerate(parts):
            fact = Fact("one term", (u, t.term(indices[k]))) if indices else Fact("extremum bound", (u, part))
            factors = (fact, Known(t.rel(u + part, ">=", 0))) if squared else (fact,)
            if part not in attained:
                bounds.append(Constraint(Form.sum(((sign, form), (-sign, own))), factors, u**2 if squared else u))
        return bounds

    def _at_one_sample(self, f: t.Function | t.Region, x: Sample) -> Iterator[Constraint]:
        kind, slope = self.classes[f], Form(((mpq(1), x.gradient, x.gradient),), {})
        if kind.lipschitz and x.gradient:
            G, bound = kind.lipschitz
            source = (
                Fact("bounded gradient", (f, G, x.term)) if x.why is None else Fact("bounded subgradient", (x.why, G))
            )
            yield Constraint(Form.of(bound**2) - slope, (source,), G**2)
        for best in kind.minimizers if not kind.convex else ():
            if isinstance(f, t.Function) and (least := self.evaluation.sample(f, best)) is not x:
                above = PairFact("minimum", ()).form(x, least)
                if kind.smooth:
                    L, size = kind.smooth
                    form = Form.sum(((1, above), (-1 / (2 * size), slope)))
                    yield Constraint(form, (Fact("smooth minimum", (f, L, best, x.term)),), f(best))
                else:
                    yield Constraint(above, (Fact("minimum", (f, best, x.term)),), f(best))

    def constraint(self, pair: Pair) -> Constraint | None:
        """None if the pair says nothing, or nothing that the kernel would grant."""
        f, fact, i, j = pair
        x, y, kind = self.samples[f][i], self.samples[f][j], self.classes[f]
        form = fact.form(x, y)
        if not form.products and not form.scalars.keys() - {CONSTANT}:
            return None
        if isinstance(f, t.Region):
            assert x.why is not None and y.why is not None
            unit = t.inner(y.why.slope, y.term) if fact.rise else t.Norm(y.term) ** 2
            return Constraint(form, (Fact(fact.name, (y.why, x.why, *fact.constants)),), unit)
        if fact.member is not None:
            unit = t.inner(f(y.term), y.term if fact.xg else f(y.term))
            return Constraint(form, (Fact(fact.name, (fact.member, x.term, y.term)),), unit)
        source = Fact(fact.name, (f, *fact.constants, x.term, y.term))
        if y.why is not None and not kind.differentiable:
            source = Fact("strong subgradient" if kind.strong else "subgradient", (y.why, *fact.constants, x.term))
        elif (over := self.least_over.get((f, y.term))) is not None:
            inside = next((each.why for each in self.samples[over.region] if each.point == x.point), None)
            if inside is None:
                return None
            form, source = PairFact("convex", ()).form(x, y), Fact("minimum over", (over, inside))
        elif y.term in kind.minimizers and not kind.differentiable:
            # Zero is a subgradient there, but it need not be the one that the claim calls the gradient.
            source = Fact("strong minimum" if kind.strong else "minimum", (f, *fact.constants, y.term, x.term))
        return Constraint(form, (source,), fact.unit * f(y.term))

    @cached_property
    def translation(self) -> Vector:
        """Basis vectors that can all be moved by one vector with no effect, so that the first can be put at zero."""
        basis = self.evaluation.basis
        placed = {k: 1 for k, u in enumerate(basis) if not isinstance(u, t.Grad | t.NearestSubgradient)}
        free = {k: 1 for k in placed if not isinstance(basis[k], t.Apply)}
        samples = [x for table in self.samples.values() for x in table]
        bare = {k: 1 for k in free if any(x.point == {k: 1} for x in samples)}
        for shift in (bare, free, placed):
            moves = [
                dot(x.point, shift) - dot(table[0].point, shift)
                or dot(x.gradient, shift) - (dot(table[0].gradient, shift) if _is_operator(f) else 0)
                for f, table in self.samples.items()
                for x in table
            ]
            if shift and not any(moves) and not any(form.times(shift) for form in self.forms):
                return shift
        return {}

    @cached_property
    def kept(self) -> list[int]:
        """The basis vectors that the Gram matrix has a row for."""
        every = list(range(len(self.evaluation.basis)))
        return [k for k in every if k != min(self.translation, default=None)] or every

    def preparations(self) -> list[tuple[str, t.Node, tuple[Proof, ...]]]:
        """Steps that the kernel needs before the constraints: a rule, its argument and its side proofs."""
        steps: list[tuple[str, t.Node, tuple[Proof, ...]]] = [
            ("use", Fact("stationary", (f, best)), ())
            for f, kind in self.classes.items()
            if kind.differentiable
            for best in kind.minimizers
        ]
        for each in self.evaluation.learned:
            if isinstance(each, t.Resolvent):
                steps.append(("use", Fact("resolvent", (each,)), ()))
            elif isinstance(each.of, t.Function) and self.classes[each.of].differentiable:
                steps.append(("use", Fact("only subgradient", (each,)), ()))
        for u, _, parts, squared in self.evaluation.extremes:
            if squared and u.op == "min":
                sums = [(Summand(t.ONE, (Known(t.Rel(u, "=", part)),)), Summand(part, ())) for part, _ in parts]
                cases = tuple(Proof("combine", (t.ONE, *each)) for each in sums)
                steps.append(("have", t.rel(u, ">=", 0), (Proof("cases", (Fact("extremum attained", (u,)),), cases),)))
        for prop in self.claim.hypotheses if self.squared else ():
            if isinstance(prop, t.Rel) and prop.op in ("<=", ">="):
                small, large = smaller_and_larger(prop)
                if isinstance(small, t.Norm):
                    both = Proof("combine", (t.ONE, Summand(t.ONE, (Known(prop),)), Summand(small, ())))
                    steps.append(("have", t.rel(large, ">=", 0), (both,)))
        return steps


def _is_operator(f: t.Function | t.Region) -> bool:
    return isinstance(f, t.Function) and f.codomain != t.SCALAR


def smaller_and_larger(relation: t.Rel) -> tuple[t.Term, t.Term]:
    """The sides in the order of the kernel's `margin`, which takes the left of an equation as the larger."""
    return (relation.left, relation.right) if relation.op in ("<", "<=") else (relation.right, relation.left)
