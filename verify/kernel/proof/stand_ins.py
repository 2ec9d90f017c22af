"""What a model puts into a claim before all else: a formula for a function, and one value of a law for another."""

from verify import terms as t
from verify.kernel.evidence import Model, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import conditions_of, mentions


def with_formulas(claim: t.Claim, model: Model) -> t.Claim:
    for f, formula in model.formulas:
        if not (isinstance(f, t.Function) and f.is_variable):
            raise Rejected("a model gives a whole function, and not a section of it")
        if f.leading:
            raise Rejected("a model gives only functions of one argument")
        z = t.Sym("z", f.domain)
        if formula.free or Context().missing(formula(z)) or formula(z).shape != f.codomain:
            raise Rejected("a function of a model is a formula with a value everywhere")
    formulas = dict(model.formulas)
    # The gradient of an unknown function needs its class, and that of a formula only the chain rule at one point.
    needs = [each for prop in claim.hypotheses for each in conditions_of(prop) if not each.free.isdisjoint(formulas)]
    classes = Context(tuple(each for each in t.conjuncts(*claim.hypotheses) if isinstance(each, t.Has)))
    unsaid = [each for each in dict.fromkeys(needs) if mentions(t.Has, each) and not classes.evident(each)]
    return t.substitute(t.Claim((*claim.hypotheses, *unsaid), claim.goal), formulas)


def with_copies(claim: t.Claim, model: Model) -> t.Claim:
    """One value of a named law is made from another."""
    for copy, original in model.copies:
        stated = {each.subject: each for each in t.conjuncts(*claim.hypotheses) if isinstance(each, t.Distributed)}
        are_drawn = all(isinstance(each, t.Sym) and each.is_random and each in stated for each in (copy, original))
        if copy is original or not are_drawn:
            raise Rejected("only a value of a named law is copied")
        one, other = stated[original].law, stated[copy].law
        is_fixed = not any(each.is_random for each in one.free | other.free) and copy not in dict(model.draws)
        if one.name != other.name or not is_fixed or copy.kind != original.kind:
            raise Rejected("a copy has a law of the same kind, with fixed parameters")
        value: t.Term = original
        needs = [*conditions_of(stated[copy])]
        if one.name == "Normal" and copy.is_scalar:
            (m, v), (mean, variance) = one.parameters, other.parameters
            value = mean + t.Func("sqrt", variance / v) * (original - m)
        else:
            needs += [t.Rel(u, "=", v) for u, v in zip(one.parameters, other.parameters, strict=True)]
        rest = [each for each in t.conjuncts(*claim.hypotheses) if each is not stated[copy]]
        claim = t.substitute(t.Claim((*needs, *rest), claim.goal), {copy: value})
    return claim
