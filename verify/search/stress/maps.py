"""Formulas to try for a function of several arguments, a map between vectors, and a family of functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify import terms as t
from verify.search.stress.members import FunctionClass, Member

BENDS: tuple[Callable[[t.Term], t.Term], ...] = (
    lambda s: t.ZERO,
    lambda s: s**2,
    lambda s: s**3,
    partial(t.Func, "sin"),
)


class SmoothMaps:
    """A linear map, plus a bend along one direction that mixes all the arguments."""

    def __init__(self, f: t.Function, hypotheses: list[t.Prop]) -> None:
        self.f = f
        self.settled = tuple(each for each in hypotheses if isinstance(each, t.Has) and each.function is f)

    def members(self, size: tuple[int, int], solved: bool) -> list[Callable[[], Member]]:
        return [partial(self._member, bend) for bend in BENDS]

    def _member(self, bend: Callable[[t.Term], t.Term]) -> Member:
        f = self.f

        def parameter(name: str, shape: t.Shape) -> t.Sym:
            return t.Sym(f"{name} of {f.name}", shape)

        params = tuple(t.Sym(f"z_{k}", shape) for k, shape in enumerate(f.arguments, 1))
        mixed = t.Add(tuple(t.inner(parameter(f"direction {z.name}", z.shape), z) for z in params))
        parts = [parameter("level", f.codomain), bend(mixed) * parameter("weight", f.codomain)]
        for z in params:
            if z.shape[1] == f.codomain[1] == 1:
                parts.append(parameter(f"slope {z.name}", (f.codomain[0], z.shape[0])) * z)
            else:
                parts.append(
                    t.inner(parameter(f"tilt {z.name}", z.shape), z) * parameter(f"slope {z.name}", f.codomain)
                )
        return Member(t.Definition("", params, t.Add(tuple(parts))), (), self.settled)


class ShiftedFamily:
    """One member of the classes that all share, moved along a line as the index grows. A shift keeps every class."""

    def __init__(self, f: t.Function, hypotheses: list[t.Prop]) -> None:
        self.f, one = f, t.Function(f.name, f.domain)
        classes = {each: _shared_class(each, f) for each in hypotheses}
        shared = {each: said.replace(function=one) for each, said in classes.items() if said is not None}
        # An even member, shifted as far to one side as to the other, leaves the sum least at its centre.
        least = [p.replace(function=one) for p in hypotheses if _minimises_a_sum(p, f)]
        self.middle = (f.last + (f.first or 0)) / 2 if least and f.last is not None else t.ZERO
        self.shared, self.of_one = shared, FunctionClass(one, [*shared.values(), *least])

    def members(self, size: tuple[int, int], solved: bool) -> list[Callable[[], Member]]:
        return [partial(self._shifted, make) for make in self.of_one.members(size, solved)]

    def _shifted(self, make: Callable[[], Member]) -> Member:
        member, index = make(), t.Sym("i", kind="integer")
        (z,) = member.formula.params
        shift, rise = t.Sym(f"shift of {self.f.name}", z.shape), t.Sym(f"rise of {self.f.name}")
        formula = t.Definition("", (index, z), member.formula.expand(z - (index - self.middle) * shift) + index * rise)
        return Member(formula, member.conditions, tuple(k for k, said in self.shared.items() if said in member.settled))


def _minimises_a_sum(prop: t.Prop, f: t.Function) -> bool:
    match prop:
        case t.Minimizes(point, t.Definition() as whole):
            return f in whole.free and point.shape == f.domain
    return False


def _shared_class(prop: t.Prop, f: t.Function) -> t.Has | None:
    match prop:
        case t.Has(function) if function is f:
            return prop
        case t.Every(i, _, _, t.Has() as said) | t.ForAll(i, t.Implies(_, t.Has() as said)):
            is_alike = said.constant is None or said.constant.free.isdisjoint((i, f))
            return said if is_alike and said.function is t.section(f, 1, (i,)) else None
    return None


def candidates(f: t.Function, hypotheses: list[t.Prop]) -> FunctionClass | SmoothMaps | ShiftedFamily:
    if f.codomain != t.SCALAR or len(f.leading) > (f.first is not None):
        return SmoothMaps(f, hypotheses)
    return ShiftedFamily(f, hypotheses) if f.leading else FunctionClass(f, hypotheses)
