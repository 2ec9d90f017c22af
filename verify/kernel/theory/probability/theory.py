"""The records of probability: its operators, its statements and its facts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

from verify import terms as t
from verify.kernel.algebra.signs import ANY, POSITIVE, Signs, of_sum
from verify.kernel.evidence import Rejected
from verify.kernel.exact.reals import Undecided
from verify.kernel.theory import exchange
from verify.kernel.theory.probability import averages, densities, expectation, images, laws
from verify.kernel.theory.probability import sources as s
from verify.kernel.theory.records import Assertion, Binding, fact, nothing, theory_of
from verify.terms import Expectation, Prop, Rel, Term, Total, given, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.domain import Domain

DURRETT = "Durrett, Probability: Theory and Examples, chapters 1, 2 and 4"
COVER = "Cover and Thomas, Elements of Information Theory, chapter 2"


def _only_in_a_model(*_: object) -> NoReturn:
    raise Undecided("a witness gives no value to this without a model")


def _not_differentiated(*_: object) -> NoReturn:
    raise Rejected("a density is differentiated only as an unknown function")


def _of_parts(domain: Domain, *parts: t.Node) -> list[Prop]:
    if any(isinstance(each, t.Definition) for each in parts):
        raise Rejected("a formula does not stand for a random family")
    return [t.surely(each) for part in parts for each in domain.conditions(part)]


def _of_law(domain: Domain, law: t.Law) -> list[Prop]:
    return [*[each for part in law.parameters for each in domain.conditions(part)], *laws.allowed(law)]


def _inside_an_average(domain: Domain, u: t.Average) -> list[Prop]:
    x = t.fresh(u.variable, u)
    support = laws.support(x, u.law)
    inside = [t.ForAll(x, given(*support, each)) if x in each.free else each for each in domain.conditions(u.at(x))]
    return [*_of_law(domain, u.law), *inside]


def _inside_a_total(domain: Domain, u: Total) -> list[Prop]:
    return [t.ForAll(u.variable, each) if u.variable in each.free else each for each in domain.conditions(u.body)]


def _sign_of_mean(context: Context, u: Expectation) -> Signs:
    signs = context.sure.sign(u.operand)
    return of_sum(signs, signs)


def _sign_of_total(context: Context, u: Total) -> Signs:
    signs = context.sign(u.at(t.fresh(u.variable.replace(name="x"), u, *context.hypotheses)))
    return of_sum(signs, signs)


EXPECTATION = Binding(
    name="Expectation",
    source=DURRETT,
    inside=lambda domain, u: _of_parts(domain, u.operand, *u.given),
    conditions=lambda u: [t.Converges(Expectation(u.operand))],
    entry=expectation.entry,
    sign=_sign_of_mean,
    derivative=exchange.of_expectation,
    value=_only_in_a_model,
)
AVERAGE = Binding(
    name="Average",
    source=DURRETT,
    inside=_inside_an_average,
    conditions=lambda u: [t.Converges(u)],
    entry=averages.entry,
    sign=lambda *_: ANY,
    derivative=exchange.of_average,
    value=_only_in_a_model,
)
TOTAL = Binding(
    name="Total",
    source=COVER,
    inside=_inside_a_total,
    conditions=nothing,
    entry=densities.total,
    sign=_sign_of_total,
    derivative=exchange.of_total,
    value=_only_in_a_model,
)
DENSITY = Binding(
    name="Density",
    source=COVER,
    inside=lambda domain, u: [
        c for each in (*u.joint.parameters, *filter(None, u.at)) for c in domain.conditions(each)
    ],
    conditions=nothing,
    entry=densities.density,
    sign=lambda *_: POSITIVE,
    derivative=_not_differentiated,
    value=_only_in_a_model,
)


def _converges(context: Context, stated: t.Converges) -> bool:
    """The normal form rejects what it cannot show, or take, to converge."""
    i, j, _ = context.algebra.probes(stated.operand)
    context.algebra.entry(stated.operand, i, j)
    return isinstance(stated.operand, Expectation | t.Average | t.Integral)


def _before_convergence(domain: Domain, stated: t.Converges) -> list[Prop]:
    return [each for each in domain.conditions(stated.operand) if each is not stated]


def _are_independent(context: Context, stated: t.Independent) -> bool:
    sure = context.sure
    parts = [s.sources(sure.algebra.matrix(u).term if isinstance(u, Term) else u) for u in stated.parts]
    return all(s.independent(sure, part, frozenset().union(*parts[:k])) for k, part in enumerate(parts))


SURELY = Assertion(
    name="Surely",
    source=DURRETT,
    conditions=lambda domain, stated: _of_parts(domain, stated.statement),
    implies=lambda stated: [stated.statement],
    evident=lambda context, stated: context.sure.evident(stated.statement),
)
CONVERGES = Assertion(
    name="Converges", source=DURRETT, conditions=_before_convergence, implies=nothing, evident=_converges
)
INDEPENDENT = Assertion(
    name="Independent",
    source=DURRETT,
    conditions=lambda domain, stated: _of_parts(domain, *stated.parts),
    implies=nothing,
    evident=_are_independent,
)
SAMPLE = Assertion(
    name="Sample",
    source=DURRETT,
    conditions=lambda domain, stated: _of_parts(domain, stated.family),
    implies=nothing,
    evident=lambda context, stated: s.is_sample(context, stated.family, identical=stated.laws == "identical"),
)
DISTRIBUTED = Assertion(
    name="Distributed",
    source=DURRETT,
    conditions=lambda domain, stated: [*_of_parts(domain, stated.subject), *map(t.surely, _of_law(domain, stated.law))],
    implies=lambda stated: [t.surely(each) for each in laws.support(stated.subject, stated.law)],
    evident=lambda context, stated: images.has_law(context.sure, stated.subject, stated.law),
)


@fact("the mean of what is surely nonnegative is nonnegative", DURRETT)
def positive_mean(mean: Expectation) -> Prop:
    return given(t.Surely(rel(mean.operand, ">=", 0)), rel(mean, ">=", 0))


@fact("what is surely equal has the same mean", DURRETT)
def equal_means(one: Expectation, other: Term) -> Prop:
    return given(t.Surely(Rel(one.operand, "=", other)), Rel(one, "=", one.replace(operand=other)))


@fact("the tower rule", DURRETT)
def tower(conditional: Expectation) -> Prop:
    return Rel(Expectation(conditional), "=", Expectation(conditional.operand))


@fact("Jensen's inequality", DURRETT)
def jensen(member: t.Has, mean: Expectation) -> Prop:
    f = member.function
    if f.is_random or member not in (t.Has(f, "convex"), t.Has(f, "concave")):
        raise Rejected("the function must be convex or concave, and not random")
    return given(
        member, rel(f(mean), "<=" if member.property == "convex" else ">=", mean.replace(operand=f(mean.operand)))
    )


@fact("the Cauchy-Schwarz inequality for expectations", DURRETT)
def mean_cauchy_schwarz(mean: Expectation, other: Term) -> Prop:
    def of(u: Term, v: Term) -> Term:
        return mean.replace(operand=t.inner(u, v))

    one = mean.operand
    return rel(of(one, other) ** 2, "<=", of(one, one) * of(other, other))


@fact("the mean of a product over independent samples", DURRETT)
def independent_product(mean: Expectation) -> Prop:
    match mean:
        case Expectation(t.Fold("prod", index, first, last, body) as fold, ()) if not (first + last).is_random:
            match list(s.sources(body)):
                case [t.At(t.Family() as family, at)] if at is index:
                    return given(t.Sample(family, "any"), rel(mean, "=", fold.replace(body=Expectation(body))))
    raise Rejected("each factor must be a function of its own member of one family")


@fact("a new draw is independent of the iterate that the earlier draws made", DURRETT)
def fresh_draw(rule: t.Recurrence, start: Term) -> Prop:
    x, time = rule.sequence, rule.index
    steps = {_steps_after(time, each): each for each in s.sources(rule.body) if s.whole(each) is x}
    match [each for each in s.sources(rule.body) if s.whole(each) is not x]:
        case [t.At(t.Family(last=None) as draws) as draw] if _steps_after(time, draw) is not None:
            is_one_step = len(s.sources(rule.body)) == 2 and list(steps) == [rule.offset - 1]
            if is_one_step and not start.is_random and not time.is_random:
                k = t.fresh(t.Sym("k", kind="natural"), rule)
                apart = t.Independent((draw, steps[rule.offset - 1]))
                later = t.substitute(apart, {time: k + rule.first if rule.first else k})
                first = Rel(x[rule.first + rule.offset - 1], "=", start)
                return given(t.Surely(rule), t.Surely(first), t.Sample(draws, "any"), t.ForAll(k, later))
    raise Rejected("a step must use the member before it, one new draw, and nothing else that is random")


def _steps_after(time: t.Sym, member: t.Node) -> int | None:
    for steps in (-1, 0, 1):
        if isinstance(member, t.At) and member.index is (time, time + 1, time - 1)[steps]:
            return steps
    return None


@fact("a mean is the integral against the density", DURRETT)
def mean_by_density(mean: t.Average) -> Prop:
    record, x = laws.record_of(mean.law), t.fresh(mean.variable, mean)
    ends: dict[str, Term] = {}
    for bound in laws.support(x, mean.law):
        if record.is_discrete or not isinstance(bound, Rel) or bound.left is not x or bound.op not in ("<", ">"):
            raise Rejected("the law must have a density on an interval")
        ends[bound.op] = bound.right
    return Rel(
        mean, "=", t.Integral(x, ends.get(">"), ends.get("<"), record.density(x, *mean.law.parameters) * mean.at(x))
    )


def _totals(total: Total) -> tuple[list[Total], Term]:
    """The nest, outermost first, and its body."""
    if isinstance(total.body, Total):
        nest, body = _totals(total.body)
        return [total, *nest], body
    return [total], total.body


def _over(nest: list[Total], body: Term) -> Term:
    return nest[0].replace(body=_over(nest[1:], body)) if nest else body


@fact("the sum or integral of what is nonnegative is nonnegative", COVER)
def positive_total(total: Total) -> Prop:
    nest, body = _totals(total)
    return given(t.for_all(tuple(each.variable for each in nest), rel(body, ">=", 0)), rel(total, ">=", 0))


@fact("the log sum inequality", COVER)
def log_sum(total: Total, other: Term) -> Prop:
    """`other` is in the variables of the nest."""
    nest, one = _totals(total)
    positive = t.for_all(tuple(each.variable for each in nest), t.And((rel(one, ">", 0), rel(other, ">", 0))))
    bound = total * laws.log(total / _over(nest, other))
    return given(positive, rel(_over(nest, one * laws.log(one / other)), ">=", bound))


@fact("a probability is at most that of fewer conditions", COVER)
def mass(joint: t.Density, marginal: t.Density) -> Prop:
    places: Any = zip(joint.joint.spaces, joint.at, marginal.at, strict=False)
    if joint.joint is not marginal.joint or not all(
        v is u or (not v and x.measure == "counting") for x, u, v in places
    ):
        raise Rejected("the second must be the first, summed over some finite spaces")
    return rel(joint, "<=", marginal)


THEORY = theory_of(globals())
