"""Fixed points and monotone inclusions. An operator with a resolvent has one value here, and is continuous."""

from fractions import Fraction

from benchmarks.pepit.composite import drift, relaxed
from benchmarks.pepit.setting import example, square
from verify import grad, is_subgradient, prox

FIXED, MONOTONE = "fixed_point_problems/", "monotone_inclusions_variational_inequalities/"
FLAT = "low_dimensional_worst_cases_scenarios/"


def residual(s, shares, anchored, lipschitz=1):
    """Each step keeps a share of the start, or of the last point, and takes the rest from the image."""
    T, fixed = s.operator("T", lipschitz=lipschitz), s.point()
    s.assume(T(fixed) == fixed)
    x = start = s.near(fixed)
    for share in shares:
        x = share * (start if anchored else x) + (1 - share) * T(x)
    return square(x - T(x))


@example(FIXED + "halpern_iteration", n=25)
@example(FLAT + "halpern_iteration", n=10)
def halpern(s, n):
    return residual(s, [Fraction(1, k + 2) for k in range(n)], True)


@example(FIXED + "optimal_contractive_halpern_iteration", n=10, gamma="1.1")
def contractive_halpern(s, n, gamma):
    return residual(s, [1 / sum(gamma ** (2 * j) for j in range(k + 2)) for k in range(n)], True, 1 / gamma)


@example(FIXED + "krasnoselskii_mann_constant_step_sizes", n=3, gamma="3/4")
def mann(s, n, gamma):
    return residual(s, [1 - gamma] * n, False) / 4


@example(FIXED + "krasnoselskii_mann_increasing_step_sizes", n=3)
def bolder_mann(s, n):
    return residual(s, [Fraction(1, k + 2) for k in range(n)], False) / 4


def monotone(s, name, mu=0, **more):
    return s.operator(name, **({"strongly_monotone": mu} if mu else {"monotone": True}), continuous=True, **more)


@example(MONOTONE + "proximal_point", alpha=2, n=10)
@example(FLAT + "proximal_point", alpha="2.2", n=11)
def proximal_point(s, alpha, n):
    x = s.near(s.zero_of(A := monotone(s, "A")))
    for _ in range(n):
        before, x = x, prox(A, alpha, x)
    return square(x - before)


def corrected(s, A, size, weights):
    """Kim's form: momentum, and corrections by the last two residuals."""
    x = y = earlier = s.near(s.zero_of(A))
    for push, now, then in weights:
        new = prox(A, size, y)
        x, earlier, y = new, y, new + push * (new - x) + now * (new - y) + then * (earlier - x)
    return square(earlier - x)


@example(MONOTONE + "accelerated_proximal_point", alpha=2, n=10)
def accelerated_proximal_point(s, alpha, n):
    return corrected(s, monotone(s, "A"), alpha, [(Fraction(k, k + 2), 0, Fraction(k, k + 2)) for k in range(n)])


@example(MONOTONE + "optimal_strongly_monotone_proximal_point", n=10, mu="0.05")
def strong_proximal_point(s, n, mu):
    sums = [sum((1 + 2 * mu) ** (2 * j) for j in range(k)) for k in range(n + 2)]
    weights = [
        [each / c for each in (b - 1, 2 * mu * b, (1 + 2 * mu) * a)]
        for a, b, c in zip(sums, sums[1:], sums[2:], strict=False)
    ]
    return corrected(s, monotone(s, "A", mu), 1, weights)


@example(MONOTONE + "douglas_rachford_splitting", L=1, mu="0.1", alpha="1.3", theta="0.9")
def douglas_rachford(s, L, mu, alpha, theta):
    return drift(s, relaxed(monotone(s, "B", mu), monotone(s, "A", lipschitz=L), alpha, theta))


@example(MONOTONE + "douglas_rachford_splitting_2", beta="1.2", mu="0.1", alpha="0.3", theta="1.5")
def cocoercive_douglas_rachford(s, beta, mu, alpha, theta):
    return drift(s, relaxed(monotone(s, "B", mu), s.operator("A", cocoercive=beta), alpha, theta))


@example(MONOTONE + "three_operator_splitting", L=1, mu="0.1", beta=1, alpha="0.9", theta="1.3")
def davis_yin(s, L, mu, beta, alpha, theta):
    return drift(s, relaxed(s.operator("B", cocoercive=beta), monotone(s, "A"), alpha, theta, grad(s.curved(mu, L))))


def inequality(s, **classes):
    F, C, solution = s.operator("F", **classes), s.region(), s.point()
    s.assume(is_subgradient(-F(solution), C, solution))
    return F, C, C.project(s.near(solution))


@example(MONOTONE + "optimistic_gradient", n=5, gamma="1/4", L=1)
@example(MONOTONE + "optimistic_gradient_refined", n=1, gamma="1/4", L=1)
@example(MONOTONE + "optimistic_gradient_refined_cocoercive", n=1, gamma="1/4", beta="1/4")
def optimistic(s, n, gamma, L=None, beta=None):
    F, C, x = inequality(s, **({"monotone": True, "lipschitz": L} if L else {"cocoercive": beta}))
    y = x
    for _ in range(n):
        before, y = y, C.project(x - gamma * F(y))
        x = y + gamma * (F(before) - F(y))
    return square(y - before)


@example(MONOTONE + "past_extragradient", n=5, gamma="1/4", L=1)
def past_extragradient(s, n, gamma, L):
    F, C, x = inequality(s, monotone=True, lipschitz=L)
    y = x
    for _ in range(n):
        y = C.project(x - gamma * F(y))
        before, x = x, C.project(x - gamma * F(y))
    return square(x - before)
