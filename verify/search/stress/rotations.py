"""Operators as turns of the plane. No table shows an operator to be both monotone and Lipschitz, but a formula does."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from verify import terms as t
from verify.kernel.evidence import Rejected, Witness, specialised
from verify.kernel.theory import opened
from verify.search.checks import checked_witness
from verify.search.stress.tidy import tidy

PLANE = t.term(2)


@dataclass(frozen=True)
class Rotations:
    claim: t.Claim  # in the numbers of the formulas
    dimensions: dict[t.Sym, t.Term]
    formulas: dict[t.Function, t.Definition]

    def confirmed(self, whole: t.Claim, found: Witness) -> Witness | None:
        numbers = {name: value for name, value in found.values if isinstance(name, t.Sym)}
        functions = [(f, tidy(t.substitute(formula, numbers))) for f, formula in self.formulas.items()]
        original = {t.substitute(each, self.dimensions): each for each in t.variables(opened(whole))}
        values: list[tuple[t.Sym | t.At, t.Term]] = list(self.dimensions.items())
        for name, value in found.values:
            if (variable := name.family if isinstance(name, t.At) else name) in original:
                own = original[variable]
                values.append((name.replace(family=own) if isinstance(name, t.At) else own, value))
        with suppress(Rejected):
            checked_witness(whole, witness := Witness(tuple(values), tuple(functions)))
            return witness
        return None


def as_rotations(claim: t.Claim) -> Rotations | None:
    """None unless the unknown functions are all operators, with no step that only a table can give."""
    members = [each for each in t.conjuncts(*claim.hypotheses) if isinstance(each, t.OperatorIs)]
    rest = claim.replace(hypotheses=tuple(each for each in t.conjuncts(*claim.hypotheses) if each not in members))
    operators = [f for f in t.variables(claim) if isinstance(f, t.Function)]
    if {*operators} != {each.function for each in members} or any(
        isinstance(each, t.Step | t.Predicate) for each in t.walk(rest)
    ):
        return None
    if not operators or not all(isinstance(f.domain[0], t.Sym) and f.domain[1] == 1 for f in operators):
        return None
    dimensions: dict[t.Sym, t.Term] = {f.domain[0]: PLANE for f in operators if isinstance(f.domain[0], t.Sym)}
    formulas, conditions = {}, []
    for f in operators:
        # The stretch r, and the tangent of half the angle: in these the edges of the classes are rational.
        r, half, z = t.Sym(f"stretch of {f.name}"), t.Sym(f"turn of {f.name}"), t.Sym("z", (2, 1))
        along, across = r * (1 - half**2) / (1 + half**2), r * 2 * half / (1 + half**2)
        turn = t.Matrix(((along, -across), (across, along)))
        formulas[f] = t.Definition(f.name, (z,), turn * z + t.Sym(f"shift of {f.name}", (2, 1)))
        conditions += [t.rel(r, ">=", 0), *[_met(each, r, along) for each in members if each.function is f]]
    with suppress(Rejected, t.ShapeError):
        return Rotations(
            specialised(rest.replace(hypotheses=(*rest.hypotheses, *conditions)), dimensions | formulas),
            dimensions,
            formulas,
        )
    return None


def _met(member: t.OperatorIs, stretch: t.Term, along: t.Term) -> t.Prop:
    constant = member.constant or t.ZERO
    match member.quality:
        case "lipschitz":
            return t.rel(stretch, "<=", constant)
        case "cocoercive":
            return t.rel(constant * stretch**2, "<=", along)
        case "monotone" | "strongly monotone":
            return t.rel(constant, "<=", along)
    return t.TRUE
