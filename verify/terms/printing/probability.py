"""The layout of expectations, laws, densities and integrals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.terms import probability as p
from verify.terms.expressions import ONE, ZERO, Add, Cases, Family, Mul, Neg, Sym, Term, Transpose
from verify.terms.integrals import Integral, Special
from verify.terms.node import Node, fresh
from verify.terms.statements import TRUE

if TYPE_CHECKING:
    from verify.terms.printing.layout import Printer

FORMS = {  # as LaTeX, and as text
    "mean": (r"\mathbb{E}%s", "𝔼%s"),
    "chance": (r"\mathbb{P}%s", "ℙ%s"),
    "average": (r"\mathbb{E}_{%s \sim %s}%s", "𝔼_{%s ~ %s}%s"),
    "given": (r"%s \mid %s", "%s | %s"),
    "Normal": (r"\mathcal{N}%s", "𝒩%s"),
    "integral": (r"\int_{%s}^{%s} %s \, d%s", "∫_{%s}^{%s} %s d%s"),
    "infinity": (r"\infty", "∞"),
    "counting": (r"\sum_{%s} %s", "Σ_{%s} %s"),
    "length": (r"\int_{%s} %s \, d%s", "∫_{%s} %s d%s"),
    "space": (r"\operatorname{range}(%s)", "range(%s)"),
    "gamma": (r"\Gamma%s", "Γ%s"),
    "digamma": (r"\operatorname{digamma}%s", "digamma%s"),
    "surely": (r"%s \text{ almost surely}", "%s almost surely"),
    "drawn": (r"%s \sim %s", "%s ~ %s"),
    "are": (r"%s \text{ are %s}", "%s are %s"),
    "members": (r"\text{all the members of } %s", "all the members of %s"),
    "converges": (r"%s \text{ exists}", "%s exists"),
    "joint": (r"%s \text{ is a positive density of } %s", "%s is a positive density of %s"),
    "discrete": (r"%s \text{ (discrete)}", "%s (discrete)"),
}


def _form(printer: Printer, key: str, *parts: str) -> str:
    return FORMS[key][not printer.notation.stacked] % parts


def of_term(printer: Printer, term: Term) -> str | None:
    """Each of these brings its own brackets."""
    fence, name = printer.notation.fence, printer.notation.name
    match term:
        case p.Expectation():
            return _expectation(printer, term)
        case p.Average(variable, law, body):
            return _form(printer, "average", printer.term(variable), _law(printer, law), fence("[", printer.term(body)))
        case Integral(variable, lower, upper, body):
            endless = _form(printer, "infinity")
            limits = printer.term(lower) if lower else "-" + endless, printer.term(upper) if upper else endless
            parts = fence("[", printer.term(body)), printer.term(variable)
            return printer.round(_form(printer, "integral", *limits, *parts))
        case p.Total(variable, space, body):
            over, inside = _form(printer, "space", name(space.name)), fence("[", printer.term(body))
            if space.measure == "counting":
                return printer.round(
                    _form(printer, "counting", printer.form("in", printer.term(variable), over), inside)
                )
            return printer.round(_form(printer, "length", over, inside, printer.term(variable)))
        case p.Density(joint, at):
            pairs = [(name(space.name), printer.term(u)) for space, u in zip(joint.spaces, at, strict=True) if u]
            return _joint(printer, joint) + printer.round(", ".join(u if u == s else f"{s} = {u}" for s, u in pairs))
        case Special(function, operand):
            return _form(printer, function, printer.round(printer.term(operand)))
    return None


def _expectation(printer: Printer, mean: p.Expectation) -> str:
    def conditional(inside: str) -> str:
        return _form(printer, "given", inside, _listed(printer, mean.given)) if mean.given else inside

    match mean.operand:
        case Cases(((event, one), (otherwise, zero))) if (one, otherwise, zero) == (ONE, TRUE, ZERO):
            return _form(printer, "chance", printer.round(conditional(printer.prop(event))))
        case Mul(Add((*_, Neg(p.Expectation(u)))), Add((*_, Neg(p.Expectation(v))))) | Mul(
            Add((*_, Neg(p.Expectation(u)))), Transpose(Add((*_, Neg(p.Expectation(v)))))
        ) if u.shape[1] == v.shape[1] == 1 and p.covariance(u, v, mean.given) is mean:
            word, parts = ("Var", (u,)) if u is v and u.is_scalar else ("Cov", (u, v))
            return printer.form("operator", word) + printer.round(conditional(printer.listed(parts)))
    return _form(printer, "mean", printer.notation.fence("[", conditional(printer.term(mean.operand))))


def _listed(printer: Printer, parts: tuple[Node, ...]) -> str:
    def one(part: Node) -> str:
        return printer.show(part) if isinstance(part, Term) else printer.round(_members(printer, part))

    return ", ".join(map(one, parts))


def _members(printer: Printer, family: Node) -> str:
    if not isinstance(family, Family):
        return _form(printer, "members", printer.show(family))
    return _form(printer, "members", printer.term(family[fresh(Sym("i", kind="integer"), family)]))


def _law(printer: Printer, law: p.Law) -> str:
    parameters = printer.round(printer.listed(law.parameters))
    return (
        _form(printer, "Normal", parameters)
        if law.name == "Normal"
        else printer.form("operator", law.name) + parameters
    )


def _joint(printer: Printer, joint: p.Joint) -> str:
    name = printer.notation.name(joint.name)
    return printer.sub(name, printer.listed(joint.parameters)) if joint.parameters else name


def declaration(printer: Printer, joint: p.Joint) -> str:
    def space(each: p.Space) -> str:
        name = printer.notation.name(each.name)
        return _form(printer, "discrete", name) if each.measure == "counting" else name

    return _form(printer, "joint", _joint(printer, joint), ", ".join(map(space, joint.spaces)))


def of_statement(printer: Printer, prop: Node) -> str | None:
    match prop:
        case p.Surely(statement):
            return _form(printer, "surely", printer.part(statement))
        case p.Independent(parts):
            return _form(printer, "are", _listed(printer, parts), "independent")
        case p.Sample(family, laws):
            return _form(printer, "are", _members(printer, family), "i.i.d." if laws == "identical" else "independent")
        case p.Distributed(subject, law):
            return _form(printer, "drawn", printer.term(subject), _law(printer, law))
        case p.Converges(operand):
            return _form(printer, "converges", printer.term(operand))
    return None
