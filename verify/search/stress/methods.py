"""Claims about methods, made ready for trials: each set, operator and function with a step gets a formula.

So the trials run the real method: soft thresholding, projection on a box or a ball, a rotation. These formulas are
written from the mathematics and not from the kernel's records, and so are a check on them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from verify import terms as t
from verify.kernel.meaning.context import Context
from verify.kernel.theory import Profile
from verify.kernel.theory.table import operator_of
from verify.terms import Term, rel


class NoModel(Exception):
    """The claim says more of a function, set or operator than the formulas here are known to meet."""


@dataclass(frozen=True)
class Model:
    value: Callable[[Term], Term]  # for a set, something that is at most 1 exactly on it
    solve: Callable[[Term, Term], Term]  # the proximal step, projection or resolvent, given a step and a point
    choose: Callable[[Term, Term], Term]  # a subgradient at a point or a lowest point for a slope, given a wish
    conditions: list[t.Prop]
    settles: list[t.Prop]  # the hypotheses that the conditions take the place of


def _parameter(name: str, of: t.Function | t.Region, shape: t.Shape = t.SCALAR) -> t.Sym:
    return t.Sym(f"{name} of {of.name}", shape)


def _by_entry(formula: Callable[..., Term], *arrays: Term) -> Term:
    i, j = (t.fresh(t.Sym(name, kind="integer"), *arrays) for name in "ij")
    return t.Table((i, j), arrays[0].shape, formula(*[t.Entry(each, i, j) for each in arrays]))


def _clipped(u: Term, bound: Term) -> Term:
    return t.Extremum("max", (-bound, t.Extremum("min", (u, bound))))


def _signed(u: Term, size: Term, at_zero: Term) -> Term:
    return t.Cases(((rel(u, ">", 0), size), (rel(u, "<", 0), -size), (t.TRUE, _clipped(at_zero, size))))


def _root_of_size(shape: t.Shape) -> Term:
    return t.Func("sqrt", t.term(shape[0]) * t.term(shape[1]))


def _elastic_net(g: t.Function, hypotheses: list[t.Prop]) -> Model:
    """weight |z - centre|_1 + curvature |z - centre|^2 / 2."""
    known = Profile.of(g, hypotheses)
    if known.beyond_bounds:
        raise NoModel
    least = [each for each in hypotheses if isinstance(each, t.Minimizes | t.MinimizesOver) and each.function is g][:1]
    centre = least[0].point if least else _parameter("centre", g, g.domain)
    weight = t.ZERO if known.derivatives or known.greatest else _parameter("weight", g)
    curvature = t.ZERO if known.steepest else _parameter("curvature", g)
    conditions: list[t.Prop] = [rel(weight, ">=", 0), rel(curvature, ">=", 0)]
    conditions += [rel(curvature, ">=", each) for each in known.least]
    conditions += [rel(curvature, "<=", each) for each in known.greatest]
    conditions += [rel(weight, "<=", each / _root_of_size(g.domain)) for each in known.steepest]
    conditions += [t.Belongs(centre, each.region) for each in least if isinstance(each, t.MinimizesOver)]

    def value(z: Term) -> Term:
        lengths = t.inner(_by_entry(t.Norm, z - centre), t.Fill(t.ONE, g.domain) if not z.is_scalar else t.ONE)
        return weight * lengths + curvature / 2 * t.Norm(z - centre) ** 2

    def thresholded(step: Term, v: Term) -> Term:
        return centre + _by_entry(lambda u: u - _clipped(u, step * weight), v - centre) / (1 + step * curvature)

    def slope(z: Term, wish: Term) -> Term:
        return curvature * (z - centre) + _by_entry(lambda u, w: _signed(u, weight, w), z - centre, wish)

    return Model(value, thresholded, slope, conditions, [*known.classes, *least])


def _set(region: t.Region, hypotheses: list[t.Prop], is_box: bool) -> Model:
    centre, radius = _parameter("centre", region, region.element), _parameter("radius", region)
    said = [each for each in hypotheses if isinstance(each, t.SetIs) and each.region is region]
    across = 2 * _root_of_size(region.element) if is_box else t.term(2)
    conditions = [rel(radius, ">", 0), *[rel(radius, "<=", each.constant / across) for each in said if each.constant]]

    def project(_: Term, v: Term) -> Term:
        if is_box:
            return centre + _by_entry(lambda u: _clipped(u, radius), v - centre)
        return centre + radius / t.Extremum("max", (radius, t.Norm(v - centre))) * (v - centre)

    def lowest(slope: Term, wish: Term) -> Term:
        if is_box:
            return centre + _by_entry(lambda u, w: _signed(-u, radius, w), slope, wish - centre)
        edge = centre - radius / t.Norm(slope) * slope
        return t.Cases(((rel(t.Norm(slope), ">", 0), edge), (t.TRUE, project(t.ONE, wish))))

    def outside(v: Term) -> Term:
        i = t.fresh(t.Sym("i", kind="integer"), v, centre)
        farthest = t.Fold("max", i, t.ONE, t.term(region.element[0]), t.Norm(t.Entry(v - centre, i, t.ONE)))
        return (farthest if is_box else t.Norm(v - centre)) / radius

    return Model(outside, project, lowest, [*conditions], [*said])


def _rotation(F: t.Function, hypotheses: list[t.Prop]) -> Model:
    """stretch z, plus a turn in the plane of two vectors, plus a shift. Its eigenvalues are stretch (± i turn)."""
    stretch, u, w, shift = _parameter("stretch", F), *(_parameter(name, F, F.domain) for name in ("u", "w", "shift"))
    identity = t.Identity((F.domain[0], F.domain[0]))
    matrix = stretch * identity + w * u.T - u * w.T
    size = stretch**2 + t.Norm(u) ** 2 * t.Norm(w) ** 2 - t.inner(u, w) ** 2
    said = [each for each in hypotheses if isinstance(each, t.OperatorIs) and each.function is F]
    rules: dict[str, Callable[[Term], t.Prop]] = {
        "continuous": lambda _: t.TRUE,
        "monotone": lambda _: rel(stretch, ">=", 0),
        "strongly monotone": lambda mu: rel(stretch, ">=", mu),
        "cocoercive": lambda beta: rel(stretch, ">=", beta * size),
        "lipschitz": lambda L: rel(size, "<=", L**2),
    }
    return Model(
        lambda z: matrix * z + shift,
        lambda step, v: t.Inverse(identity + step * matrix) * (v - step * shift),
        lambda *_: t.ZERO,
        [rules[each.quality](each.constant or t.ZERO) for each in said],
        [*said],
    )


class _Rewriter:
    def __init__(self, models: dict[Any, Model], hypotheses: list[t.Prop]) -> None:
        self.models, self.hypotheses = models, hypotheses
        self.done: dict[t.Node, Any] = {}

    def __call__(self, node: t.Node) -> Any:
        if node not in self.done:
            self.done[node] = self._rewritten(node)
        return self.done[node]

    def _is_convex(self, f: t.AnyFunction) -> bool:
        return "convex" in Profile.of(f, self.hypotheses).said

    def _fixed(self, of: t.FunctionOrSet, at: Term, slope: Term) -> t.Prop:
        """A slope is a subgradient exactly where the proximal step takes it back."""
        return t.Rel(self(at), "=", self(t.Prox(of, t.ONE, at + slope)))

    def _rewritten(self, node: t.Node) -> Any:
        models = self.models
        match node:
            case t.Or(parts) if any(each in self.hypotheses for each in parts):
                return t.TRUE
            case t.Apply(f, (at,)) if f in models:
                return models[f].value(self(at))
            case t.Grad(t.Function(_, _, t.SCALAR) as f, at) if f in models:
                return models[f].choose(self(at), t.zero(at.shape))
            case t.Prox(of, step, at) | t.Resolvent(of, step, at) if of in models:
                return models[of].solve(self(step), self(at))
            case t.NearestSubgradient(of, at, wish) | t.LinearMinimiser(of, at, wish) if of in models:
                return models[of].choose(self(at), self(wish))
            case t.Belongs(point, region) if region in models:
                return rel(models[region].value(self(point)), "<=", 1)
            case t.Subgradient(slope, of, at):
                return self._fixed(of, at, slope)
            case t.MinimizesOver(best, f, region) if self._is_convex(f):
                return self._fixed(region, best, -t.Grad(f, best))
            case t.Minimizes(best, t.Definition(_, (z,), t.Add((t.Apply(a, (u,)), t.Apply(b, (v,)))))) if u is v is z:
                for f, g in ((a, b), (b, a)):
                    if g in models and self._is_convex(f):
                        return self._fixed(g, best, -t.Grad(f, best))
        if node in models or isinstance(node, t.Step | t.Predicate):
            raise NoModel
        return node.map(self)


def with_formulas(claim: t.Claim) -> Iterator[t.Claim]:
    """Special cases of the claim that name no step, set or operator: with boxes, and if it has sets, with balls."""
    hypotheses, nodes = t.conjuncts(*claim.hypotheses), list(t.walk(claim))
    subjects = [each.of for each in nodes if isinstance(each, t.Step | t.Subgradient)]
    subjects += [each.function for each in nodes if isinstance(each, t.OperatorIs)]
    regions = [each for each in t.variables(claim) if isinstance(each, t.Region)]
    needs = [each for u in nodes if isinstance(u, t.Step) for each in operator_of(u).conditions(u)]
    context = Context(tuple(hypotheses))
    if not all(context.evident(each) for each in needs if not isinstance(each, t.Rel)):
        return  # the formulas would give a value to a step that may have none
    for is_box in (True, False)[: 1 + bool(regions)]:
        try:
            models: dict[Any, Model] = {each: _set(each, hypotheses, is_box) for each in regions}
            for f in dict.fromkeys(each for each in subjects if isinstance(each, t.Function)):
                models[f] = (_elastic_net if f.codomain == t.SCALAR else _rotation)(f, hypotheses)
            settled = [prop for model in models.values() for prop in model.settles]
            kept = [each for each in hypotheses if each not in settled]
            kept += [prop for model in models.values() for prop in model.conditions]
            yield _Rewriter(models, hypotheses)(t.Claim(tuple(t.conjuncts(*kept)), claim.goal))
        except (NoModel, t.ShapeError):
            return
