"""The named laws, one record each. Every function is given the parameters last."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import Literal, NamedTuple

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.ranges import between, integers
from verify.terms import ONE, ZERO, Prop, Term, rel


class Tilt(NamedTuple):
    """𝔼 exp(u S + v T) for two statistics S and T of a value, and where it is finite near u and v."""

    statistics: tuple[Term, Term]
    mean: Term
    conditions: list[Prop]


@dataclass(frozen=True)
class NamedLaw:
    name: str
    parameters: tuple[str, ...]
    allowed: Callable[..., list[Prop]]
    support: Callable[..., list[Prop]]  # of a value
    is_discrete: bool
    # "light" tails are thinner than every exponential, and "exponential" ones than every power.
    tails: Literal["finite", "bounded", "light", "exponential"]
    log_density: Callable[..., Term] | None  # at a value in the support; None where it may be -∞
    density: Callable[..., Term]  # at a value in the support
    # For each end of a continuous support: a shape, and the density's limit if that is 1. Else it is 0 or has none.
    ends: Callable[..., list[tuple[Term, Term]]]
    generating: Callable[..., tuple[Term, list[Prop]]] | None  # 𝔼 exp⟨s, X⟩ at s, and where it is finite near s
    moment: Callable[..., Term] | None  # 𝔼 X^k at a positive int k
    tilt: Callable[..., Tilt] | None  # at a value and two numbers u and v
    summed: Callable[..., Term] | None  # 𝔼 g(X) at a definition g
    cumulative: Callable[..., Term] | None  # of a continuous law


def exp(u: Term) -> Term:
    return t.Func("exp", u)


def log(u: Term) -> Term:
    return t.Func("log", u)


def gamma(u: Term) -> Term:
    return t.Special("gamma", u)


def _positive(*parameters: Term) -> list[Prop]:
    return [rel(each, ">", 0) for each in parameters]


def _chance(p: Term) -> list[Prop]:
    return [rel(p, ">=", 0), rel(p, "<=", 1)]


def _rising(a: Term, k: int) -> Term:
    return reduce(mul, [a + j for j in range(k)])


def _normal_allowed(_: Term, spread: Term) -> list[Prop]:
    variance = _in_each_direction(spread)
    return [t.Is(spread, "positive definite")] if variance is None else _positive(variance)


def _in_each_direction(spread: Term) -> Term | None:
    """The s of s I."""
    match spread:
        case _ if spread.is_scalar:
            return spread
        case t.Identity():
            return ONE
        case t.Mul(s, t.Identity()) | t.Mul(t.Identity(), s) if s.is_scalar:
            return s
    return None


def _normal_log(x: Term, mean: Term, spread: Term) -> Term:
    if x.is_scalar:
        return -log(2 * t.Pi() * spread) / 2 - (x - mean) ** 2 / (2 * spread)
    if (variance := _in_each_direction(spread)) is not None:
        return -t.term(x.shape[0]) * log(2 * t.Pi() * variance) / 2 - t.inner(x - mean, x - mean) / (2 * variance)
    volume = t.term(x.shape[0]) * log(2 * t.Pi()) + log(t.Det(spread))
    return -volume / 2 - (x - mean).T * t.Inverse(spread) * (x - mean) / 2


def _normal_density(x: Term, mean: Term, spread: Term) -> Term:
    if x.is_scalar:
        return exp(-((x - mean) ** 2) / (2 * spread)) / t.Func("sqrt", 2 * t.Pi() * spread)
    return exp(_normal_log(x, mean, spread))


def _over_indices(g: t.Definition, n: Term) -> Term:
    k = t.fresh(t.Sym("k", kind="integer"), g, n)
    return t.Fold("sum", k, ONE, n, g.expand(k)) / n


def _gamma_log(x: Term, a: Term, rate: Term) -> Term:
    return a * log(rate) - log(gamma(a)) + (a - 1) * log(x) - rate * x


def _beta_log(x: Term, a: Term, b: Term) -> Term:
    return log(gamma(a + b) / (gamma(a) * gamma(b))) + (a - 1) * log(x) + (b - 1) * log(1 - x)


def _gamma_tilt(x: Term, u: Term, v: Term, a: Term, rate: Term) -> Tilt:
    mean = gamma(a + u) / gamma(a) * exp(a * log(rate) - (a + u) * log(rate - v))
    return Tilt((log(x), x), mean, _positive(a + u, rate - v))


def _beta_tilt(x: Term, u: Term, v: Term, a: Term, b: Term) -> Tilt:
    mean = gamma(a + u) * gamma(b + v) * gamma(a + b) / (gamma(a) * gamma(b) * gamma(a + b + u + v))
    return Tilt((log(x), log(1 - x)), mean, _positive(a + u, b + v))


def _uniform_tilt(x: Term, u: Term, v: Term, a: Term, b: Term) -> Tilt:
    standard = _beta_tilt(x, u, v, ONE, ONE)
    return Tilt((log(x - a), log(b - x)), standard.mean * exp((u + v) * log(b - a)), standard.conditions)


_RECORDS = (
    NamedLaw(
        name="Normal",
        parameters=("mean", "variance"),
        allowed=_normal_allowed,
        support=lambda *_: [],
        is_discrete=False,
        tails="light",
        log_density=_normal_log,
        density=_normal_density,
        ends=lambda *_: [],
        generating=lambda s, mean, spread: (exp(t.inner(s, mean) + t.inner(s, spread * s) / 2), []),
        moment=None,
        tilt=None,
        summed=None,
        cumulative=None,
    ),
    NamedLaw(
        name="Bernoulli",
        parameters=("probability",),
        allowed=_chance,
        support=lambda x, _: [t.Or((rel(x, "=", 0), rel(x, "=", 1))), *_chance(x)],
        is_discrete=True,
        tails="finite",
        log_density=None,
        density=lambda x, p: p**x * (1 - p) ** (1 - x),
        ends=lambda *_: [],
        generating=lambda s, p: (1 - p + p * exp(s), []),
        moment=None,
        tilt=None,
        summed=lambda g, p: p * g.expand(ONE) + (1 - p) * g.expand(ZERO),
        cumulative=None,
    ),
    NamedLaw(
        name="Binomial",
        parameters=("number of trials", "probability"),
        allowed=lambda n, p: [*between(n, ZERO, None), *_chance(p)],
        support=lambda x, n, _: between(x, ZERO, n),
        is_discrete=True,
        tails="finite",
        log_density=None,
        density=lambda x, n, p: t.binomial(n, x) * p**x * (1 - p) ** (n - x),
        ends=lambda *_: [],
        generating=lambda s, n, p: (exp(n * log(1 - p + p * exp(s))), []),
        moment=None,
        tilt=None,
        summed=None,
        cumulative=None,
    ),
    NamedLaw(
        name="Poisson",
        parameters=("mean",),
        allowed=_positive,
        support=lambda x, _: between(x, ZERO, None),
        is_discrete=True,
        tails="light",
        log_density=lambda x, mean: x * log(mean) - mean - log(t.factorial(x)),
        density=lambda x, mean: mean**x * exp(-mean) / t.factorial(x),
        ends=lambda *_: [],
        generating=lambda s, mean: (exp(mean * (exp(s) - 1)), []),
        moment=None,
        tilt=None,
        summed=None,
        cumulative=None,
    ),
    NamedLaw(
        name="UniformIndex",  # on 1, ..., n
        parameters=("number of values",),
        allowed=lambda n: [*integers(n), rel(n, ">=", 1)],
        support=lambda x, n: between(x, ONE, n),
        is_discrete=True,
        tails="finite",
        log_density=lambda _, n: -log(n),
        density=lambda _, n: 1 / n,
        ends=lambda *_: [],
        generating=None,
        moment=None,
        tilt=None,
        summed=_over_indices,
        cumulative=None,
    ),
    NamedLaw(
        name="Uniform",
        parameters=("lower end", "upper end"),
        allowed=lambda a, b: [rel(a, "<", b)],
        support=lambda x, a, b: [rel(x, ">", a), rel(x, "<", b)],
        is_discrete=False,
        tails="bounded",
        log_density=lambda _, a, b: -log(b - a),
        density=lambda _, a, b: 1 / (b - a),
        ends=lambda a, b: [(ONE, 1 / (b - a))] * 2,
        generating=lambda s, a, b: ((exp(s * b) - exp(s * a)) / (s * (b - a)), [rel(s, "!=", 0)]),
        moment=lambda k, a, b: (b ** (k + 1) - a ** (k + 1)) / ((k + 1) * (b - a)),
        tilt=_uniform_tilt,
        summed=None,
        cumulative=lambda x, a, b: (t.Extremum("min", (b, t.Extremum("max", (x, a)))) - a) / (b - a),
    ),
    NamedLaw(
        name="Exponential",
        parameters=("rate",),
        allowed=_positive,
        support=lambda x, _: _positive(x),
        is_discrete=False,
        tails="exponential",
        log_density=lambda x, rate: log(rate) - rate * x,
        density=lambda x, rate: rate * exp(-rate * x),
        ends=lambda rate: [(ONE, rate)],
        generating=lambda s, rate: (rate / (rate - s), [rel(s, "<", rate)]),
        moment=None,
        tilt=lambda x, u, v, rate: _gamma_tilt(x, u, v, ONE, rate),
        summed=None,
        cumulative=lambda x, rate: 1 - exp(-rate * t.Extremum("max", (x, ZERO))),
    ),
    NamedLaw(
        name="Gamma",
        parameters=("shape", "rate"),
        allowed=_positive,
        support=lambda x, *_: _positive(x),
        is_discrete=False,
        tails="exponential",
        log_density=_gamma_log,
        density=lambda x, a, rate: rate**a / gamma(a) * x ** (a - 1) * exp(-rate * x),
        ends=lambda a, rate: [(a, rate)],
        generating=lambda s, a, rate: (exp(a * log(rate / (rate - s))), [rel(s, "<", rate)]),
        moment=lambda k, a, rate: _rising(a, k) / rate**k,
        tilt=_gamma_tilt,
        summed=None,
        cumulative=None,
    ),
    NamedLaw(
        name="Beta",
        parameters=("first shape", "second shape"),
        allowed=_positive,
        support=lambda x, *_: [rel(x, ">", 0), rel(x, "<", 1)],
        is_discrete=False,
        tails="bounded",
        log_density=_beta_log,
        density=lambda x, a, b: gamma(a + b) / (gamma(a) * gamma(b)) * x ** (a - 1) * (1 - x) ** (b - 1),
        ends=lambda a, b: [(a, b), (b, a)],
        generating=None,
        moment=lambda k, a, b: _rising(a, k) / _rising(a + b, k),
        tilt=_beta_tilt,
        summed=None,
        cumulative=None,
    ),
    NamedLaw(
        name="Laplace",
        parameters=("location", "scale"),
        allowed=lambda _, b: _positive(b),
        support=lambda *_: [],
        is_discrete=False,
        tails="exponential",
        log_density=lambda x, m, b: -log(2 * b) - t.Norm(x - m) / b,
        density=lambda x, m, b: exp(-t.Norm(x - m) / b) / (2 * b),
        ends=lambda *_: [],
        generating=lambda s, m, b: (exp(m * s) / (1 - b**2 * s**2), [rel(b * s, "<", 1), rel(b * s, ">", -1)]),
        moment=None,
        tilt=None,
        summed=None,
        cumulative=None,
    ),
)
LAWS = {each.name: each for each in _RECORDS}


def record_of(law: t.Law) -> NamedLaw:
    if law.name not in LAWS or len(law.parameters) != len(LAWS[law.name].parameters):
        raise Rejected(f"the law {law.name} is not known, or not with {len(law.parameters)} parameters")
    return LAWS[law.name]


def allowed(law: t.Law) -> list[Prop]:
    return record_of(law).allowed(*law.parameters)


def is_endless(node: t.Node) -> bool:
    """Whether it is a law that may have endlessly many values, as a finite one does whose count is random."""
    if not isinstance(node, t.Law):
        return False
    return record_of(node).tails != "finite" or (node.name != "Bernoulli" and node.parameters[0].is_random)


def support(value: Term, law: t.Law) -> list[Prop]:
    return record_of(law).support(value, *law.parameters)


def density(value: Term, law: t.Law, *, at_ends: bool = True) -> Term:
    """At any value: it is 0 outside the support, except at an end where it has a finite limit."""
    formula, inside = record_of(law).density(value, *law.parameters), support(value, law)
    ends: list[tuple[Prop, Term]] = []
    for k, (shape, limit) in enumerate(record_of(law).ends(*law.parameters) if at_ends else ()):
        bound = inside[k]
        assert isinstance(bound, t.Rel)
        if shape is ONE:
            inside[k] = bound.replace(op=f"{bound.op}=")
        elif not isinstance(shape, t.Num):
            ends.append((t.And((bound.replace(op="="), rel(shape, "=", 1))), limit))
    return t.Cases(((t.all_of(*inside), formula), *ends, (t.TRUE, ZERO))) if inside else formula


def _mean_log(x: t.Sym, law: t.Law, other: t.Law) -> t.Term:
    """The mean under the first law of the logarithm of the other's density."""
    record = record_of(other)
    if law.name != other.name or support(x, law) != support(x, other):
        raise t.ShapeError("a divergence is checked only between laws of one kind with one support")
    of_value = record.log_density or (lambda *args: log(record.density(*args)))
    return t.Average(x, law, of_value(x, *other.parameters))


def entropy(law: t.Law) -> t.Term:
    return -_mean_log(t.fresh(t.Sym("x", law.shape), law), law, law)


def divergence(law: t.Law, other: t.Law) -> t.Term:
    x = t.fresh(t.Sym("x", law.shape), law, other)
    return _mean_log(x, law, law) - _mean_log(x, law, other)
