"""Sums of functions, constraints and Bregman steps."""

from fractions import Fraction

from benchmarks.pepit.setting import bregman, example, mean, square
from benchmarks.pepit.unconstrained import nesterov_weights, plain_weights, with_momentum
from verify import grad, is_subgradient, minimum, prox, sqrt, subgradient

HERE, FLAT = "composite_convex_minimization/", "low_dimensional_worst_cases_scenarios/"
SAMPLED = "stochastic_and_randomized_convex_minimization/"


def composite(s, mu, L):
    f, g = s.curved(mu, L), s.curved()
    best = s.minimizer([f, g])
    return f, g, best, lambda x: f(x) + g(x) - f(best) - g(best)


@example(HERE + "proximal_gradient", L=1, mu="0.1", gamma=1, n=2)
@example(HERE + "proximal_gradient_quadratics", L=1, mu="0.1", gamma=1, n=2)  # stated for the whole class
def proximal_gradient(s, L, mu, gamma, n):
    f, g, best, _ = composite(s, mu, L)
    return square(with_momentum(s.near(best), lambda y: prox(g, gamma, y - gamma * grad(f)(y)), [0] * n) - best)


@example(HERE + "accelerated_proximal_gradient", L=1, mu=0, n=4)
def fista(s, L, mu, n, weights=nesterov_weights):
    f, g, best, gap = composite(s, mu, L)
    return gap(with_momentum(s.near(best), lambda y: prox(g, Fraction(1, L), y - grad(f)(y) / L), weights(n)))


@example(HERE + "accelerated_proximal_gradient_simplified", L=1, mu=0, n=4)
def plain_fista(s, L, mu, n):
    return fista(s, L, mu, n, plain_weights)


def split(first, second, size, w, pull=None):
    """The two points of one step of Douglas and Rachford, or with a third term of Davis and Yin."""
    x = prox(first, size, w)
    return x, prox(second, size, 2 * x - w - size * pull(x) if pull else 2 * x - w)


def drift(s, step, n=1):
    """How far apart two runs end that start 1 apart."""
    ends = [start := s.point(), s.near(start)]
    for _ in range(n):
        ends = [step(w) for w in ends]
    return square(ends[0] - ends[1])


def relaxed(first, second, size, share, pull=None):
    def step(w):
        x, y = split(first, second, size, w, pull)
        return w + share * (y - x)

    return step


@example(HERE + "douglas_rachford_splitting", L=1, alpha=1, theta=1, n=4)
def douglas_rachford(s, L, alpha, theta, n):
    (f, g, best, gap), w = composite(s, 0, L), s.point()
    s.assume(square(prox(f, alpha, w) - best) <= 1)
    for _ in range(n):
        x, y = split(f, g, alpha, w)
        w = w + theta * (y - x)
    return gap(y)


@example(HERE + "accelerated_douglas_rachford_splitting", mu="0.1", L=1, alpha="0.9", n=2)
def accelerated_douglas_rachford(s, mu, L, alpha, n):
    f, g, best, gap = composite(s, mu, L)
    u = w = s.near(best + alpha * grad(f)(best))
    for k in range(n):
        x, y = split(f, g, alpha, u)
        before, w = w, u + (1 - alpha * L) / (1 + alpha * L) * (y - x)
        u = w + Fraction(max(k - 1, 0), k + 2) * (w - before)
    return gap(y)


@example(HERE + "douglas_rachford_splitting_contraction", mu="0.1", L=1, alpha=3, theta=1, n=2)
def douglas_rachford_contraction(s, mu, L, alpha, theta, n):
    return drift(s, relaxed(s.curved(), s.curved(mu, L), alpha, theta), n)


@example(HERE + "three_operator_splitting", mu1="0.1", L1=10, L3=1, alpha=1, theta=1, n=2)
def davis_yin(s, mu1, L1, L3, alpha, theta, n):
    return drift(s, relaxed(s.curved(), s.curved(mu1, L1), alpha, theta, grad(s.curved(0, L3))), n)


@example(HERE + "frank_wolfe", L=1, D=1, R=float("inf"), center=None, n=10)
@example(FLAT + "frank_wolfe", L=1, D=1, n=5)
def frank_wolfe(s, L, D, n, **_):
    f, C = s.curved(0, L), s.region(D)
    best, x = s.minimizer(f, over=C), s.inside(C)
    for k in range(n):
        x = x + Fraction(2, k + 2) * (C.lowest(grad(f)(x), s.point()) - x)
    return f(x) - f(best)


def two_sets(s):
    A, B = s.region(), s.region()
    return A, B, s.near(s.inside(A, B))


@example(FLAT + "alternate_projections", n=5)
def alternating(s, n):
    A, B, x = two_sets(s)
    for _ in range(n):
        x = B.project(A.project(x))
    return square(A.project(x) - x)


@example(FLAT + "averaged_projections", n=5)
def averaged(s, n):
    A, B, x = two_sets(s)
    for _ in range(n):
        x = (A.project(x) + B.project(x)) / 2
    return square(A.project(x) - B.project(x))


@example(FLAT + "dykstra", n=5)
def dykstra(s, n):
    *sets, x = two_sets(s)
    owed = [0 * x, 0 * x]
    for k in range(2 * n):
        aim = x + owed[k % 2]
        x = sets[k % 2].project(aim)
        owed[k % 2] = aim - x
    return square(sets[0].project(x) - x)


def mirrored(s, mirror, size, x, slope, rest):
    """A Bregman step, by its condition of optimality. `rest` is the function or set that it keeps exact."""
    new = s.point()
    s.assume(is_subgradient((mirror(x) - mirror(new)) / size - slope, rest, new))
    return new


@example(HERE + "bregman_proximal_point", gamma=3, n=3)
def bregman_proximal_point(s, gamma, n):
    f, h, x = s.curved(), s.curved(differentiable=True), s.point()
    best = s.minimizer(f)
    s.assume(bregman(h, grad(h), best, x) <= 1)
    for _ in range(n):
        x = mirrored(s, grad(h), gamma, x, 0 * x, f)
    return f(x) - f(best)


def mixed(a, f, b, g):
    """a f + b g, with its gradient."""
    return (lambda x: a * f(x) + b * g(x)), (lambda x: a * grad(f)(x) + b * grad(g)(x))


def no_lips(s, L, gamma, n):
    """L h - f is convex, which is said by making h from f and another convex function."""
    f, C, run = s.curved(differentiable=True), s.region(), [s.point()]
    h, best = mixed(Fraction(1, L), f, Fraction(1, L), s.curved(differentiable=True)), s.minimizer(f, over=C)
    s.assume(bregman(*h, best, run[0]) <= 1)
    for _ in range(n):
        run.append(mirrored(s, h[1], gamma, run[-1], grad(f)(run[-1]), C))
    return f(run[-1]) - f(best), [bregman(*h, run[k], run[k + 1]) for k in range(n)]


@example(HERE + "no_lips_in_function_value", L=1, gamma="0.5", n=3)
def no_lips_by_value(s, L, gamma, n):
    return no_lips(s, L, gamma, n)[0]


@example(HERE + "no_lips_in_bregman_divergence", L=1, gamma=1, n=3)
def no_lips_by_divergence(s, L, gamma, n):
    return minimum(*no_lips(s, L, gamma, n)[1])


@example("nonconvex_optimization/no_lips_1", L=1, gamma="0.5", n=3)
def nonconvex_no_lips(s, L, gamma, n, order=-1):
    below, above, C = s.curved(differentiable=True), s.curved(differentiable=True), s.region()
    half, run = Fraction(1, 2), [s.inside(C)]
    (f, slope), h = mixed(half, above, -half, below), mixed(half / L, above, half / L, below)
    for _ in range(n):
        run.append(mirrored(s, h[1], gamma, run[-1], slope(run[-1]), C))
    s.assume(f(run[0]) - f(run[-1]) <= 1)
    return minimum(*[bregman(*h, *run[k : k + 2][::order]) for k in range(n)])


@example("nonconvex_optimization/no_lips_2", L=1, gamma=1, n=3)
def nonconvex_no_lips_reversed(s, L, gamma, n):
    return nonconvex_no_lips(s, L, gamma, n, order=1)


@example(HERE + "improved_interior_algorithm", L=1, mu=1, c=1, lam=1, n=2)
def interior(s, L, mu, c, lam, n):
    f, h, C = s.curved(0, L), s.curved(mu, differentiable=True), s.region()
    best = s.minimizer(f, over=C)
    x = z = s.point()
    s.assume(c * bregman(h, grad(h), best, x) + f(x) - f(best) <= 1)
    for _ in range(n):
        share = (sqrt(c * lam * (c * lam + 4)) - c * lam) / 2
        c = (1 - share) * c
        z = mirrored(s, grad(h), share / c, z, grad(f)(x + share * (z - x)), C)
        x = x + share * (z - x)
    s.assume(C.contains(x))
    return f(x) - f(best)


@example("nonconvex_optimization/difference_of_convex_algorithm", mu1="0.15", mu2="0.1", L1=2, L2=5, n=3, alpha=0)
def difference_of_convex(s, mu1, mu2, L1, L2, n, alpha):
    f, g, best, run = s.curved(mu1, L1), s.curved(mu2, L2), s.point(), [s.point()]
    s.assume(grad(g)(best) == grad(f)(best), f(run[0]) - g(run[0]) - f(best) + g(best) <= 1)
    for _ in range(n):
        run.append(s.point())
        s.assume(grad(f)(run[-1]) == grad(g)(run[-2]))
    slopes = [square(grad(f)(x) - grad(g)(x)) for x in run]
    s.assume(*[f(x) - g(x) - each / (2 * (L1 - mu2)) >= f(best) - g(best) for x, each in zip(run, slopes, strict=True)])
    return minimum(*slopes)


@example(
    "inexact_proximal_methods/partially_inexact_douglas_rachford_splitting",
    mu="0.1",
    L=5,
    n=2,
    gamma="1.4",
    sigma="0.2",
)
def inexact_douglas_rachford(s, mu, L, n, gamma, sigma):
    f, g, best, _ = composite(s, mu, L)
    z = s.near(rest := best + gamma * grad(f)(best))
    for _ in range(n):
        x = s.point()
        pull = gamma * grad(f)(x)
        y = prox(g, gamma, x - pull)
        s.assume(square(x - z + pull) <= sigma**2 * square(y - z + pull))
        z = z + y - x
    return square(z - rest)


@example("inexact_proximal_methods/accelerated_inexact_forward_backward", L="1.3", zeta="0.45", n=2)
def inexact_forward_backward(s, L, zeta, n):
    (f, g, best, gap), size, total = composite(s, 0, L), (1 - zeta**2) / L, 0
    x = z = s.near(best)
    for _ in range(n):
        gain = (size + sqrt(size**2 + 4 * size * total)) / 2
        total = total + gain
        y, x, source = x + gain / total * (z - x), s.point(), s.point()
        pull = grad(g)(source) + grad(f)(y)
        s.assume(L * square(x - y + pull / L) / 2 + bregman(g, grad(g), x, source) <= zeta**2 * square(pull) / (2 * L))
        z = z - gain * pull
    return gap(x)


def online(s, M, D, n):
    C = s.region(D)
    return [s.curved(lipschitz=M) for _ in range(n)], C, s.inside(C), s.inside(C)


@example("online_learning/online_gradient_descent", M=1, D="0.5", n=4)
def online_descent(s, M, D, n):
    (losses, C, rival, x), regret = online(s, M, D, n), 0
    for f in losses:
        regret, x = regret + f(x) - f(rival), C.project(x - D / (M * sqrt(n)) * grad(f)(x))
    return regret


@example("online_learning/online_frank_wolfe", M=1, D="0.5", n=3)
def online_frank_wolfe(s, M, D, n):
    """At n = 3 the usual step is D/(2M), and each move goes the whole way."""
    (losses, C, rival, start), regret, slopes = online(s, M, D, n), 0, 0
    x = start
    for f in losses:
        regret, slopes = regret + f(x) - f(rival), slopes + grad(f)(x)
        x = C.lowest(x - start + D / (2 * M) * slopes, s.point())
    return regret


@example("online_learning/online_follow_leader", M=1, D="0.5", n=2)
def follow_the_leader(s, M, D, n, caution=None):
    (losses, C, rival, start), regret = online(s, M, D, n), 0
    x = start
    for k, f in enumerate(losses):
        if k:
            x = s.point()
            pull = sum(subgradient(each, x, s.point()) for each in losses[:k])
            s.assume(is_subgradient(caution * (start - x) - pull if caution is not None else -pull, C, x))
        regret = regret + f(x) - f(rival)
    return regret


@example("online_learning/online_follow_regularized_leader", M=1, D="0.5", n=4)
def follow_the_regularised_leader(s, M, D, n):
    return follow_the_leader(s, M, D, n, M * sqrt(n) / D)


def balanced(s, mu, L, n):
    terms, best = [s.curved(mu, L) for _ in range(n)], s.point()
    s.assume(grad(terms[-1])(best) == -sum(grad(f)(best) for f in terms[:-1]))
    return terms, best


@example(SAMPLED + "sgd", L=1, mu="0.1", gamma="0.7", v=1, R=2, n=5)
def sgd(s, L, mu, gamma, v, R, n):
    terms, best = balanced(s, mu, L, n)
    x = s.near(best, R)
    s.assume(mean(square(grad(f)(best)) for f in terms) <= v**2)
    return mean(square(x - gamma * grad(f)(x) - best) for f in terms)


@example(SAMPLED + "sgd_overparametrized", L=1, mu="0.1", gamma="2.3", n=5)
def interpolating_sgd(s, L, mu, gamma, n):
    terms, best = [s.curved(mu, L) for _ in range(n)], s.point()
    x = s.near(best)
    s.assume(*[grad(f)(best) == 0 for f in terms])
    return mean(square(x - gamma * grad(f)(x) - best) for f in terms)


@example(SAMPLED + "saga", L=1, mu="0.1", n=3)
def saga(s, L, mu, n):
    terms, g, best, x = [s.curved(mu, L) for _ in range(n)], s.curved(), s.point(), s.point()
    stored, size = [s.point() for _ in terms], 1 / (2 * (mu * n + L))
    s.assume(is_subgradient(-mean(grad(f)(best) for f in terms), g, best))

    def potential(u, memory):
        stale = mean(bregman(f, grad(f), each, best) for f, each in zip(terms, memory, strict=True))
        return stale + square(u - best) / (2 * size * (1 - mu * size) * n)

    def after(k):
        known = [grad(f)(each) for f, each in zip(terms, stored, strict=True)]
        step = prox(g, size, x - size * (grad(terms[k])(x) - known[k] + mean(known)))
        return potential(step, [*stored[:k], x, *stored[k + 1 :]])

    s.assume(potential(x, stored) <= 1)
    return mean(map(after, range(n)))


@example(SAMPLED + "point_saga", L=1, mu="3/8", n=3)
def point_saga(s, L, mu, n):
    (terms, best), x, stored = balanced(s, mu, L, n), s.point(), [s.point() for _ in range(n)]
    size = (sqrt((n - 1) ** 2 + 4 * n * L / mu) - n + 1) / (2 * L * n)

    def potential(u, slopes):
        return square(u - best) + mean(square(a - grad(f)(best)) for f, a in zip(terms, slopes, strict=True)) / (mu * L)

    def after(k):
        aim = x + size * (stored[k] - mean(stored))
        step = prox(terms[k], size, aim)
        return potential(step, [*stored[:k], (aim - step) / size, *stored[k + 1 :]])

    s.assume(potential(x, stored) <= 1)
    return mean(map(after, range(n)))
