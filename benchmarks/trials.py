"""Trials a second of the stress tests, beside a plain Hypothesis test of the same claim.

python benchmarks/trials.py
"""

from time import perf_counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify import Theorem, grad, norm
from verify.claims.options import Options
from verify.search.stress import stress

TRIALS = 2000


def plain() -> int:
    """The contraction of gradient descent, on diagonal quadratics."""
    ran = []

    @settings(max_examples=TRIALS, database=None, deadline=None, derandomize=True)
    @given(st.data(), st.integers(1, 5), st.floats(0.01, 1), st.floats(1, 100))
    def test(data: st.DataObject, n: int, mu: float, L: float) -> None:
        curvature = data.draw(arrays(float, n, elements=st.floats(mu, L)))
        x, best = (data.draw(arrays(float, n, elements=st.floats(-10, 10))) for _ in range(2))
        after = x - curvature * (x - best) / L
        assert np.sum((after - best) ** 2) <= (1 - mu / L) * np.sum((x - best) ** 2) + 1e-9
        ran.append(n)

    test()
    return len(ran)


def ours(trials: int, seed: int) -> int:
    theorem = Theorem("Contraction")
    mu, L = theorem.positive("mu", "L")
    f = theorem.function("f", strongly_convex=mu, smooth=L)
    x, best = theorem.vector("x"), theorem.minimizer(f)
    theorem.claim("step", norm(x - grad(f)(x) / L - best) ** 2 <= (1 - mu / L) * norm(x - best) ** 2)
    return stress(theorem.obligations[0].claim, Options(examples=trials, seed=seed)).count


if __name__ == "__main__":
    ours(20 * TRIALS, 1)  # imports, and the optima that one process computes once
    for name, run in (("plain @given", plain), ("verify", lambda: ours(TRIALS, 0))):
        started = perf_counter()
        count = run()
        print(f"{name}: {count} trials, {count / (perf_counter() - started):,.0f} a second")
