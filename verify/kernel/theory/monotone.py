"""Classes of operators, each given by one quadratic inequality between two points, and resolvents."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from verify import terms as t
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Undecided
from verify.kernel.theory.records import Relationship, fact, nothing, theory_of
from verify.kernel.theory.subgradients import implicit_step, not_negative, solved_in_table
from verify.terms import ONE, ZERO, OperatorIs, Prop, Resolvent, Term, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope

BAUSCHKE = "Bauschke and Combettes, Convex Analysis and Monotone Operator Theory in Hilbert Spaces"


class Sector(NamedTuple):
    """xx |dx|^2 + xg <dx, dF> + gg |dF|^2 >= 0, where dx = u - v and dF = F(u) - F(v). Always gg <= 0."""

    xx: Term
    xg: Term
    gg: Term


SECTORS: dict[str, Callable[[Term], Sector]] = {
    "monotone": lambda _: Sector(ZERO, ONE, ZERO),
    "strongly monotone": lambda mu: Sector(-mu, ONE, ZERO),
    "cocoercive": lambda beta: Sector(ZERO, ONE, -beta),
    "lipschitz": lambda L: Sector(L**2, ZERO, -ONE),
}


def sector_of(member: OperatorIs) -> Sector:
    return SECTORS[member.quality](member.constant or ZERO)


def _weighted(member: OperatorIs, *parts: Term) -> Term:
    pairs = zip(sector_of(member), parts, strict=True)
    return t.Add(tuple(part if c is ONE else c * part for c, part in pairs if c is not ZERO))


def _between(member: OperatorIs, u: Term, v: Term) -> Prop:
    dx, dF = u - v, member.function(u) - member.function(v)
    return rel(_weighted(member, t.Norm(dx) ** 2, t.inner(dF, dx), t.Norm(dF) ** 2), ">=", 0)


def _defined(member: OperatorIs) -> Prop:
    u, v = (t.fresh(t.Sym(name, member.function.domain), member) for name in "uv")
    return t.for_all((u, v), _between(member, u, v))


def _by_jacobian(scope: Scope, member: OperatorIs) -> bool:
    """The matrices that meet a sector form a convex set, so it holds the mean Jacobian along any segment."""
    z = t.fresh(t.Sym("z", member.function.domain), member)
    J = t.Grad(member.function, z)
    room = _weighted(member, t.Identity(J.shape), (J + J.T) / 2, J.T * J)
    return bool(scope.truth(t.And((*not_negative(member), t.ForAll(z, t.Is(room, "positive semidefinite"))))))


def _differentiable(scope: Scope, member: OperatorIs) -> bool:
    z = t.fresh(t.Sym("z", member.function.domain), member)
    return bool(scope.truth(t.ForAll(z, t.Rel(t.Grad(member.function, z), "=", t.Grad(member.function, z)))))


def _of_a_formula(test: Callable[[Scope, OperatorIs], bool]) -> Callable[[Scope, OperatorIs], bool]:
    return lambda scope, member: member.free.isdisjoint(scope.point.samples) and test(scope, member)


def _class(name: str, implies: Callable[[OperatorIs], list[Prop]]) -> Relationship:
    return Relationship(
        f"operator: {name}", BAUSCHKE, implies, nothing, _defined, not_negative, _of_a_formula(_by_jacobian)
    )


def _is(member: OperatorIs | Resolvent, quality: str) -> Prop:
    return OperatorIs(member.of if isinstance(member, Resolvent) else member.function, quality)


MONOTONE = _class("monotone", nothing)
STRONGLY_MONOTONE = _class("strongly monotone with a constant", lambda member: [_is(member, "monotone")])
COCOERCIVE = _class(
    "cocoercive with a constant",
    lambda member: [_is(member, "monotone"), t.given(rel(member.constant or ZERO, ">", 0), _is(member, "continuous"))],
)
LIPSCHITZ = _class("lipschitz with a constant", lambda member: [_is(member, "continuous")])
CONTINUOUS = Relationship(
    "operator: continuous", "calculus", nothing, nothing, None, nothing, _of_a_formula(_differentiable)
)


def _solvable(u: Resolvent) -> list[Prop]:
    """A continuous monotone map of the whole space is maximal, and then Minty's theorem applies."""
    return [_is(u, "monotone"), _is(u, "continuous"), rel(u.step, ">", 0)]


def _resolvent(scope: Scope, u: Resolvent) -> Grid:
    if not scope.truth(t.And(tuple(_solvable(u)[:2]))):
        raise Undecided("a resolvent is evaluated only for a continuous monotone operator")
    return solved_in_table(scope, u)


RESOLVENT = implicit_step("Resolvent", BAUSCHKE, _solvable, _resolvent)


@fact("the inequality that defines a class of operators", "the definition")
def operator_class(member: OperatorIs, u: Term, v: Term) -> Prop:
    return t.given(member, _between(member, u, v) if member.quality in SECTORS else t.TRUE)


@fact("a resolvent solves its equation", "the definition")
def resolvent(u: Resolvent) -> Prop:
    return t.Rel(u.of(u), "=", (u.at - u) / u.step)


THEORY = theory_of(globals())
