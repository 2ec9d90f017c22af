"""What follows from the record of any notion: its definition, its derivatives, and all that is known of a function."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.functions import NESTEROV
from verify.kernel.theory.records import Bounds, fact, theory_of
from verify.kernel.theory.table import class_of, notion_of


def meaning(prop: t.Prop) -> t.Prop | None:
    """An equivalent statement one level plainer, or None for a notion that is primitive."""
    match prop:
        case t.Has() | t.Is() | t.Predicate():
            spell_out = notion_of(prop).definition
            return None if spell_out is None else spell_out(prop)
        case t.Minimizes(point, f):
            other = t.fresh(t.Sym("z", point.shape), prop)
            return t.ForAll(other, t.rel(f(point), "<=", f(other)))
        case t.Recurrence():
            return prop.spelled_out
        case t.Iff(left, right):
            return t.And((t.Implies(left, right), t.Implies(right, left)))
    return None


def opened(claim: t.Claim) -> t.Claim:
    """A claim that fails only where this one does, and whose goal starts with no quantifier, premise or class.

    The quantified symbols become free, so a witness can give them values.
    """
    match goal := claim.goal:
        case t.ForAll(symbol, body):
            return opened(t.Claim(claim.hypotheses, t.substitute(body, {symbol: t.fresh(symbol, claim)})))
        case t.Implies(premise, conclusion):
            return opened(t.Claim((*claim.hypotheses, *t.conjuncts(premise)), conclusion))
        case t.Has() | t.Minimizes() | t.Recurrence() | t.OperatorIs() if (plainer := meaning(goal)) is not None:
            return opened(t.Claim(claim.hypotheses, plainer))
    return claim


def bounds_of(member: t.Has) -> Bounds | None:
    bounds = class_of(member).bounds
    return None if bounds is None else bounds(member.constant or t.ZERO)


@dataclass(frozen=True)
class Profile:
    """What some hypotheses say of one function."""

    classes: tuple[t.Has, ...]
    minimisers: tuple[t.Term, ...]
    least: tuple[t.Term, ...]  # lower bounds on its curvature
    greatest: tuple[t.Term, ...]
    steepest: tuple[t.Term, ...]
    derivatives: int
    beyond_bounds: tuple[t.Has, ...]  # the classes that these bounds do not express

    @staticmethod
    def of(f: t.AnyFunction, hypotheses: Iterable[t.Prop]) -> Profile:
        about = [each for each in hypotheses if isinstance(each, t.Has | t.Minimizes) and each.function is f]
        classes = {each: bounds_of(each) for each in about if isinstance(each, t.Has)}
        bounds = [each for each in classes.values() if each is not None]
        return Profile(
            tuple(classes),
            tuple(each.point for each in about if isinstance(each, t.Minimizes)),
            tuple(each.least for each in bounds if each.least is not None),
            tuple(each.greatest for each in bounds if each.greatest is not None),
            tuple(each.steepest for each in bounds if each.steepest is not None),
            max((each.derivatives for each in bounds), default=0),
            tuple(member for member, each in classes.items() if each is None),
        )

    @property
    def said(self) -> dict[str, t.Term | None]:
        """The constant of each class, and of each that they imply under some premise. For search alone."""
        found: list[t.Prop] = list(self.classes)
        for each in found:
            found += [each.conclusion] if isinstance(each, t.Implies) else []
            found += class_of(each).implies(each) if isinstance(each, t.Has) else []
        return {each.property: each.constant for each in found if isinstance(each, t.Has)}


def by_derivatives(member: t.Has) -> t.Prop:
    """Equivalent to `member` wherever the derivatives that it names exist."""
    if (bounds := bounds_of(member)) is None:
        raise Rejected("the derivatives of a function do not tell whether it is in this class")
    f = member.function
    z, v = (t.fresh(t.Sym(name, f.domain), member) for name in "zv")
    slope, parts = t.Grad(f, z), []
    if (steepest := bounds.steepest) is not None:
        parts.append(t.ForAll(z, t.And((t.rel(steepest, ">=", 0), t.rel(t.Norm(slope) ** 2, "<=", steepest**2)))))
    if bounds.least or bounds.greatest or bounds.derivatives > 1:
        curvature = t.inner(v, t.Hess(f, z) * v)
        ends: tuple[tuple[t.Relation, t.Term | None], ...] = (("<=", bounds.greatest), (">=", bounds.least))
        within = [t.Rel(curvature, op, end if end is t.ZERO else end * t.Norm(v) ** 2) for op, end in ends if end]
        parts.append(t.ForAll(z, t.ForAll(v, t.all_of(*within or [t.Rel(curvature, "=", curvature)]))))
    return t.all_of(*parts or [t.ForAll(z, t.Rel(slope, "=", slope))])


@fact("a function class from the derivatives of a formula", NESTEROV)
def class_from_derivatives(member: t.Has) -> t.Prop:
    if not isinstance(member.function, t.Definition):
        raise Rejected("only a formula can be differentiated")
    return t.given(by_derivatives(member), member)


@fact("the derivatives of a member of a function class", NESTEROV)
def derivatives_from_class(member: t.Has) -> t.Prop:
    return t.given(member, by_derivatives(member))


def _spelled_out(notion: t.Prop) -> t.Prop:
    if (plainer := meaning(notion)) is None:
        raise Rejected("that notion has no definition to unfold")
    # A convex function has subgradients, and a definition by gradients is not about those.
    if isinstance(notion, t.Has) and (bounds := bounds_of(notion)) is not None and bounds.derivatives:
        return t.And((t.Has(notion.function, "differentiable"), plainer))
    return plainer


@fact("what a notion means", "the definition")
def definition(notion: t.Prop) -> t.Prop:
    return t.given(notion, _spelled_out(notion))


@fact("a notion holds when its definition does", "the definition")
def by_definition(notion: t.Prop) -> t.Prop:
    return t.given(_spelled_out(notion), notion)


THEORY = theory_of(globals())
