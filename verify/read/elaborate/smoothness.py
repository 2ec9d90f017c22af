"""Whoever writes ∇f takes it to exist, except that a convex Lipschitz function has subgradients."""

from collections.abc import Iterator
from functools import cache

from verify import terms as t
from verify.read.forks import Forks
from verify.terms.printing.text import text


def differentiability(goal: t.Prop, hypotheses: list[t.Prop], forks: Forks) -> list[t.Prop]:
    orders: dict[t.Function, int] = {}
    through_formula: set[t.Function] = set()
    for node in t.walk(goal, *hypotheses):
        for function, order in _orders(node).items() if isinstance(node, t.Grad | t.Hess) else ():
            orders[function] = max(orders.get(function, 0), order)
            through_formula |= {function} if isinstance(node.children[0], t.Definition) else set()
    props = [goal, *hypotheses]
    return [each for f, order in orders.items() for each in _needed(f, order, f in through_formula, props, forks)]


def _has_two_slopes(f: t.Function, props: list[t.Prop]) -> bool:
    """Whether ∇f may stand where another subgradient is known. Elsewhere, rounding off a kink changes little."""
    nodes = list(t.walk(*props))
    least = [each.point for each in nodes if isinstance(each, t.Minimizes | t.MinimizesOver)]
    slopes = [each for each in nodes if isinstance(each, t.Grad) and each.function is f]
    if any(each.at in least for each in slopes):
        return True
    # An equation, or a strict comparison with the least value, singles out a minimiser that has another name.
    marks = {*least, *slopes, *[f(each) for each in least if each.shape == f.domain]} if least else set()
    exact = [each for each in nodes if isinstance(each, t.Rel) and each.op not in ("<=", ">=")]
    if any(each.left in marks or each.right in marks for each in exact):
        return True
    return any(isinstance(each, t.Step | t.Subgradient) and each.of is f for each in nodes)


def _needed(f: t.Function, order: int, through_formula: bool, props: list[t.Prop], forks: Forks) -> Iterator[t.Prop]:
    _, *hypotheses = props
    said = [*hypotheses, *[each.body for each in hypotheses if isinstance(each, t.Every)]]
    classes = {each.property for each in said if isinstance(each, t.Has) and _whole(each.function) is f}
    subgradient = {"convex", "lipschitz"} <= classes and not through_formula
    if order > 1:
        yield from (t.Has(f, each) for each in t.DIFFERENTIABLE[1:order])
    elif not classes & {"smooth", "twice differentiable"}:
        matters = subgradient and "differentiable" not in classes and _has_two_slopes(f, props)
        if not subgradient or (matters and forks.takes(f"{text(f)} is differentiable")):
            yield t.Has(f, "differentiable")


def _whole(f: t.AnyFunction) -> t.AnyFunction:
    return f.whole if isinstance(f, t.Section) else f


def _orders(root: t.Node) -> dict[t.Function, int]:
    """How often each unknown function is differentiated, at most."""

    @cache
    def below(node: t.Node) -> dict[t.Function, int]:
        if isinstance(node, t.Function) and node.is_variable:
            return {node: 0}
        found: dict[t.Function, int] = {}
        for child in node.children:
            own = 1 + isinstance(node, t.Hess) if isinstance(node, t.Grad | t.Hess) and child is node.function else 0
            found |= {f: max(found.get(f, 0), order + own) for f, order in below(child).items()}
        return found

    return {f: order for f, order in below(root).items() if order}
