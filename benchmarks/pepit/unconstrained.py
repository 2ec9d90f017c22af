"""Methods that use only gradients or subgradients of one function."""

from fractions import Fraction
from math import sqrt as float_sqrt

from benchmarks.pepit.setting import example, mean, next_weight, square
from verify import dot, for_all, grad, is_subgradient, minimum, prox, sqrt

HERE = "unconstrained_convex_minimization/"


def descend(f, x, steps):
    for size in steps:
        x = x - size * grad(f)(x)
    return x


def with_momentum(start, step, weights):
    x = y = start
    for weight in weights:
        before, x = x, step(y)
        y = x + weight * (x - before)
    return x


def nesterov_weights(n):
    weight = 1
    for _ in range(n):
        before, weight = weight, next_weight(weight)
        yield (before - 1) / weight


def plain_weights(n):
    return [Fraction(k, k + 3) for k in range(n)]


def minimised(s, mu=0, L=None, **more):
    f = s.curved(mu, L, **more)
    return f, s.minimizer(f)


@example(HERE + "gradient_descent", L=3, gamma="1/3", n=4)
def gradient_descent(s, L, gamma, n):
    f, best = minimised(s, 0, L)
    return f(descend(f, s.near(best), [gamma] * n)) - f(best)


@example("tutorials/gradient_descent_contraction", L=1, mu="0.1", gamma=1, n=1)
def contraction(s, L, mu, gamma, n):
    f, x = s.curved(mu, L), s.point()
    return square(descend(f, x, [gamma] * n) - descend(f, s.near(x), [gamma] * n))


@example("adaptive_methods/polyak_steps_in_distance_to_optimum", L=1, mu="0.1", gamma="20/11")
def polyak_by_distance(s, L, mu, gamma):
    f, best = minimised(s, mu, L)
    x = s.near(best)
    s.assume(gamma * square(grad(f)(x)) == 2 * (f(x) - f(best)))
    return square(descend(f, x, [gamma]) - best)


@example("adaptive_methods/polyak_steps_in_function_value", L=1, mu="0.1", gamma="20/11")
def polyak_by_value(s, L, mu, gamma):
    f, best = minimised(s, mu, L)
    x = s.low(f, best)
    s.assume(square(grad(f)(x)) == 2 * L * (2 - L * gamma) * (f(x) - f(best)))
    return f(descend(f, x, [gamma])) - f(best)


@example("nonconvex_optimization/gradient_descent", L=1, gamma=1, n=5)
@example("low_dimensional_worst_cases_scenarios/gradient_descent", L=1, gamma=1, n=5)
def nonconvex(s, L, gamma, n):
    f, start = s.function("f", smooth=L), s.point()
    run = [descend(f, start, [gamma] * k) for k in range(n + 1)]
    s.assume(f(start) - f(run[-1]) <= 1)
    return minimum(*[square(grad(f)(x)) for x in run])


@example("nonconvex_optimization/gradient_descent_quadratic_lojasiewicz_naive", L=1, mu="0.2", gamma=1, n=1)
@example("nonconvex_optimization/gradient_descent_quadratic_lojasiewicz_expensive", L=1, mu="0.2", gamma=1, n=1)
@example(
    "nonconvex_optimization/gradient_descent_quadratic_lojasiewicz_intermediate",
    L=1,
    mu="0.2",
    gamma=1,
    n=1,
    alpha="2/11",
)
def lojasiewicz(s, L, mu, gamma, n, alpha=None):
    f, z = s.function("f", smooth=L), s.vector("z")
    best = s.minimizer(f)
    s.assume(for_all(z, square(grad(f)(z)) >= 2 * mu * (f(z) - f(best))))
    return f(descend(f, s.low(f, best), [gamma] * n)) - f(best)


@example("potential_functions/gradient_descent_lyapunov_1", L=1, gamma=1, n=10)
def first_potential(s, L, gamma, n):
    (f, best), x = minimised(s, 0, L), s.point()
    before, after = (
        k * (f(u) - f(best)) + L * square(u - best) / 2 for k, u in enumerate((x, descend(f, x, [gamma])), n)
    )
    return after - before


@example("potential_functions/gradient_descent_lyapunov_2", L=1, gamma=1, n=10)
def second_potential(s, L, gamma, n):
    (f, best), x = minimised(s, 0, L), s.point()
    before, after = (
        (2 * k + 1) * L * (f(u) - f(best)) + k * (k + 2) * square(grad(f)(u)) + L**2 * square(u - best)
        for k, u in enumerate((x, descend(f, x, [gamma])), n)
    )
    return after - before


@example("potential_functions/accelerated_gradient_method", L=1, gamma=1, lam="6/5")
def accelerated_potential(s, L, gamma, lam):
    (f, best), x, z, weight = minimised(s, 0, L), s.point(), s.point(), next_weight(lam)
    y = x + (z - x) / weight

    def potential(weight, x, z):
        return weight**2 * (f(x) - f(best)) + L * square(z - best) / 2

    return potential(weight, descend(f, y, [gamma]), z - weight / L * grad(f)(y)) - potential(lam, x, z)


@example(HERE + "accelerated_gradient_convex", mu=0, L=1, n=4)
def nesterov(s, mu, L, n, weights=nesterov_weights):
    f, best = minimised(s, mu, L)
    return f(with_momentum(s.near(best), lambda y: y - grad(f)(y) / L, weights(n))) - f(best)


@example(HERE + "accelerated_gradient_convex_simplified", mu=0, L=1, n=4)
def plain_nesterov(s, mu, L, n):
    return nesterov(s, mu, L, n, plain_weights)


@example(HERE + "accelerated_gradient_strongly_convex", mu="0.1", L=1, n=2)
def strong_nesterov(s, mu, L, n):
    (f, best), x, root = minimised(s, mu, L), s.point(), sqrt(mu / L)
    s.assume(f(x) - f(best) + mu / 2 * square(x - best) <= 1)
    return f(with_momentum(x, lambda y: y - grad(f)(y) / L, [(1 - root) / (1 + root)] * n)) - f(best)


@example(HERE + "inexact_accelerated_gradient", L=1, epsilon="0.1", n=5)
def inexact_nesterov(s, L, epsilon, n):
    f, best = minimised(s, 0, L)
    return f(with_momentum(s.near(best), lambda y: y - s.roughly(grad(f)(y), epsilon) / L, plain_weights(n))) - f(best)


@example(HERE + "inexact_gradient_descent", L=1, mu="0.1", epsilon="0.1", n=2)
@example("low_dimensional_worst_cases_scenarios/inexact_gradient", L=1, mu="0.1", epsilon="0.1", n=3)
def inexact_descent(s, L, mu, epsilon, n):
    f, best = minimised(s, mu, L)
    x = s.low(f, best)
    for _ in range(n):
        x = x - 2 / (L + mu + epsilon * (L - mu)) * s.roughly(grad(f)(x), epsilon)
    return f(x) - f(best)


def optimised_weights(n):
    weights = [1]
    for k in range(n):
        weights.append(next_weight(weights[-1], 8 if k == n - 1 else 4))
    return weights


def twice_pushed(f, L, y, pushes):
    x = y
    for along, beyond in pushes:
        before, x = x, y - grad(f)(y) / L
        y = x + along * (x - before) + beyond * (x - y)
    return y


@example(HERE + "optimized_gradient", L=3, n=4)
@example("low_dimensional_worst_cases_scenarios/optimized_gradient", L=3, n=3)
def optimised(s, L, n):
    (f, best), w = minimised(s, 0, L), optimised_weights(n)
    return f(twice_pushed(f, L, s.near(best), [((w[k] - 1) / w[k + 1], w[k] / w[k + 1]) for k in range(n)])) - f(best)


@example(HERE + "optimized_gradient_for_gradient", L=3, n=3)
def optimised_for_gradient(s, L, n):
    (f, best), w = minimised(s, 0, L), optimised_weights(n)[::-1]
    ratios = [(2 * w[k + 1] - 1) / (2 * w[k] - 1) for k in range(n)]
    return square(grad(f)(twice_pushed(f, L, s.low(f, best), [((1 - 1 / w[k]) * r, r) for k, r in enumerate(ratios)])))


@example(HERE + "information_theoretic_exact_method", mu="0.1", L=1, n=2)
def information_theoretic(s, mu, L, n):
    (f, best), q, total = minimised(s, mu, L), mu / L, 0
    x = z = s.near(best)
    for _ in range(n):
        grown = ((1 + q) * total + 2 + 2 * sqrt((1 + total) * (1 + q * total))) / (1 - q) ** 2
        reach = ((1 - q) ** 2 * grown - (1 + q) * total) / (2 * (1 + q + q * total))
        y = z + total / ((1 - q) * grown) * (x - z)
        x, z, total = y - grad(f)(y) / L, z + reach * (q * (y - z) - grad(f)(y) / L), grown
    return square(z - best)


@example(HERE + "triple_momentum", mu="0.1", L=1, n=4)
def triple_momentum(s, mu, L, n):
    (f, best), rate = minimised(s, mu, L), 1 - sqrt(mu / L)
    before = x = s.near(best)
    for _ in range(n):
        y = x + rate**2 / ((1 + rate) * (2 - rate)) * (x - before)
        before, x = x, x + rate**2 / (2 - rate) * (x - before) - (1 + rate) / L * grad(f)(y)
    return f(x + rate**2 / (1 - rate**2) * (x - before)) - f(best)


@example(HERE + "robust_momentum", mu="1/9", L=1, lam="0.2")
def robust_momentum(s, mu, L, lam):
    """The ratio L/mu is a square here, since the potential puts its root on values of f."""
    (f, best), kappa, run = minimised(s, mu, L), L / mu, [s.point(), s.point()]
    rate = 1 - lam / kappa - (1 - lam) / round(float_sqrt(kappa))
    push, size = kappa * rate**3 / (kappa - 1), (1 - rate) ** 2 * (1 + rate) / mu
    potentials = []
    for _ in range(2):
        move = run[-1] - run[-2]
        y = run[-1] + push / (size * L) * move
        run.append(run[-1] + push * move - size * grad(f)(y))
        z = (run[-1] - rate**2 * run[-2]) / (1 - rate**2)
        gap = (L - mu) * (f(y) - f(best) - mu / 2 * square(y - best)) - square(grad(f)(y) - mu * (y - best)) / 2
        potentials.append(mu**2 * (kappa * (1 - rate**2) - 1) / (2 * rate * (1 - rate)) * square(z - best) + gap)
    s.assume(potentials[0] <= 1)
    return potentials[1]


def heavy(f, x, steps):
    before = x
    for size, push in steps:
        before, x = x, x - size * grad(f)(x) + push * (x - before)
    return x


@example(HERE + "heavy_ball_momentum", mu="0.1", L=1, alpha="0.5", beta="0.689", n=2)
def heavy_ball(s, mu, L, alpha, beta, n):
    f, best = minimised(s, mu, L)
    return f(heavy(f, s.low(f, best), [(alpha, beta)] * n)) - f(best)


@example(HERE + "gradient_descent_silver_stepsize_convex", L=10, n=7)
def silver(s, L, n):
    (f, best), ratio = minimised(s, 0, L), 1 + sqrt(2)
    steps = [sqrt(2)]
    for level in range(n.bit_length() - 1):
        steps = [*steps, 1 + ratio**level, *steps]
    return f(descend(f, s.near(best), [each / L for each in steps])) - f(best)


@example(HERE + "gradient_descent_silver_stepsize_strongly_convex", L="3.2", mu="0.1", n=4)
def strong_silver(s, L, mu, n):
    (f, best), z, inner = minimised(s, mu, L), mu / L, []

    def size(u):
        return (1 + L / mu * u) / ((1 + u) * L)

    for _ in range(n.bit_length() - 1):
        stretch = 1 - z + sqrt(1 + (1 - z) ** 2)
        inner, z = [*inner, size(z / stretch), *inner], z * stretch
    return square(descend(f, s.near(best), [*inner, size(z)]) - best)


def growing_at_most_quadratically(s, L):
    """For a convex function, f - f* <= L/2 |z - x*|^2 everywhere is the same as the inequality that is assumed."""
    (f, best), z = minimised(s), s.vector("z")
    s.assume(for_all(z, f(best) >= f(z) + dot(grad(f)(z), best - z) + square(grad(f)(z)) / (2 * L)))
    return f, best


@example(HERE + "gradient_descent_qg_convex", L=1, gamma="0.2", n=4)
def descent_with_growth(s, L, gamma, n):
    f, best = growing_at_most_quadratically(s, L)
    return f(descend(f, s.near(best), [gamma] * n)) - f(best)


@example(HERE + "gradient_descent_qg_convex_decreasing", L=1, n=3)
def decreasing_with_growth(s, L, n):
    (f, best), sizes = growing_at_most_quadratically(s, L), [Fraction(1)]
    for _ in range(n):
        sizes.append((sizes[-1] + sqrt(sizes[-1] ** 2 + 8)) / 2)
    return f(descend(f, s.near(best), [1 / (L * each) for each in sizes[1:]])) - f(best)


@example(HERE + "heavy_ball_momentum_qg_convex", L=1, n=5)
def heavy_ball_with_growth(s, L, n):
    f, best = growing_at_most_quadratically(s, L)
    return f(heavy(f, s.near(best), [(Fraction(1, L * (k + 2)), Fraction(k, k + 2)) for k in range(n)])) - f(best)


def over_the_span(s, f, x, n):
    directions = [grad(f)(x)]
    for _ in range(n):
        before, x = x, s.searched(f, x, *directions)
        directions += [grad(f)(x), x - before]
    return x


@example(HERE + "conjugate_gradient", L=1, n=2)
def conjugate_gradient(s, L, n):
    f, best = minimised(s, 0, L)
    return f(over_the_span(s, f, s.near(best), n)) - f(best)


@example(HERE + "conjugate_gradient_qg_convex", L=1, n=3)
def conjugate_gradient_with_growth(s, L, n):
    f, best = growing_at_most_quadratically(s, L)
    return f(over_the_span(s, f, s.near(best), n)) - f(best)


@example(HERE + "gradient_exact_line_search", L=1, mu="0.1", n=2)
@example(HERE + "inexact_gradient_exact_line_search", L=1, mu="0.1", epsilon="0.1", n=2)
def line_search(s, L, mu, n, epsilon=0):
    f, best = minimised(s, mu, L)
    x = s.low(f, best)
    for _ in range(n):
        x = s.searched(f, x, s.roughly(grad(f)(x), epsilon) if epsilon else grad(f)(x))
    return f(x) - f(best)


@example(HERE + "subgradient_method", M=2, n=6, gamma="0.189")
def subgradient_method(s, M, n, gamma):
    f, best = minimised(s, lipschitz=M)
    start = s.near(best)
    return minimum(*[f(descend(f, start, [gamma] * k)) - f(best) for k in range(n + 1)])


@example(HERE + "epsilon_subgradient_method", M=2, n=3, gamma="0.5", eps="0.1", R=1)
def rough_subgradients(s, M, n, gamma, eps, R):
    f, best = minimised(s)
    run = [s.near(best, R)]
    for _ in range(n):
        x, source = run[-1], s.point()
        slope = grad(f)(source)
        s.assume(f(x) - f(source) - dot(slope, x - source) <= eps, square(slope) <= M**2)
        run.append(x - gamma * slope)
    s.assume(square(grad(f)(run[-1])) <= M**2)
    return minimum(*[f(x) - f(best) for x in run])


@example(HERE + "subgradient_method_rsi_eb", mu="0.1", L=1, gamma="0.1", n=4)
def restricted_secant(s, mu, L, gamma, n):
    f, z = s.function("f", differentiable=True), s.vector("z")
    best = s.minimizer(f)
    s.assume(for_all(z, dot(grad(f)(z), z - best) >= mu * square(z - best)))
    s.assume(for_all(z, square(grad(f)(z)) <= L**2 * square(z - best)))
    return square(descend(f, s.near(best), [gamma] * n) - best)


@example(HERE + "proximal_point", gamma=3, n=4)
def proximal_point(s, gamma, n):
    f, best = minimised(s)
    return f(with_momentum(s.near(best), lambda y: prox(f, gamma, y), [0] * n)) - f(best)


@example(HERE + "accelerated_proximal_point", A0=5, gammas=["10/11", "20/11"], n=2)
def accelerated_proximal_point(s, A0, gammas, n):
    (f, best), weight = minimised(s), A0
    x = ahead = s.point()
    s.assume(f(x) - f(best) + A0 * square(x - best) / 2 <= 1)
    for size in gammas[:n]:
        share = (sqrt(weight * size * (weight * size + 4)) - weight * size) / 2
        y = x + share * (ahead - x)
        x = prox(f, size, y)
        ahead, weight = ahead + (x - y) / share, (1 - share) * weight
    return f(x) - f(best)


@example("inexact_proximal_methods/relatively_inexact_proximal_point_algorithm", n=4, gamma=10, sigma="0.65")
def inexact_proximal_point(s, n, gamma, sigma):
    f, best = minimised(s)
    x = s.near(best)
    for _ in range(n):
        before, x, slope = x, s.point(), s.point()
        s.assume(is_subgradient(slope, f, x), square(x - before + gamma * slope) <= sigma**2 * square(x - before))
    return f(x) - f(best)


def halves(s, slope):
    """The parts of a vector in two blocks of coordinates, by what they give: they are normal to each other."""
    part = s.point()
    s.assume(dot(part, slope - part) == 0)
    return part, slope - part


@example(
    "stochastic_and_randomized_convex_minimization/randomized_coordinate_descent_smooth_convex", L=1, gamma=1, d=2, t=4
)
def random_block(s, L, gamma, d, t):
    (f, best), x = minimised(s, 0, L), s.point()

    def potential(k, u):
        return (1 + Fraction(k * gamma * L, d)) * (f(u) - f(best)) + L * square(u - best) / 2

    s.assume(potential(t - 1, x) <= 1)
    return mean(potential(t, x - gamma * part) for part in halves(s, grad(f)(x)))


@example(
    "stochastic_and_randomized_convex_minimization/randomized_coordinate_descent_smooth_strongly_convex",
    L=1,
    mu="0.1",
    gamma="20/11",
    d=2,
)
def strong_random_block(s, L, mu, gamma, d):
    f, best = minimised(s, mu, L)
    x = s.near(best)
    return mean(square(x - gamma * part - best) for part in halves(s, grad(f)(x)))
