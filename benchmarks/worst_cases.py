"""The tight bound on N steps of gradient descent: PEPit on two solvers, beside our exact proof.

python benchmarks/worst_cases.py
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from inspect import getsource
from itertools import count
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from verify import Theorem, grad, norm
from verify.claims.options import Options
from verify.search.decide import decide

RUNS = count()
DOCUMENT = r"""<!-- verify
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
let x_* minimize f
define x_{t+1} = x_t - \frac{1}{L} \nabla f(x_t)
-->
$$f(x_{40}) - f(x_*) \le \frac{L}{162} \|x_0 - x_*\|^2$$
"""


def by_pepit(steps: int, solver: str | None) -> None:
    from PEPit import PEP
    from PEPit.functions import SmoothConvexFunction

    problem = PEP()
    f = problem.declare_function(SmoothConvexFunction, L=1)
    best, x = f.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - best) ** 2 <= 1)
    for _ in range(steps):
        x = x - f.gradient(x)
    problem.set_performance_metric(f(x) - f(best))
    assert abs(problem.solve(verbose=0, solver=solver) * (4 * steps + 2) - 1) < 0.05


def by_us(steps: int) -> None:
    """From the statement to the kernel's verdict."""
    theorem = Theorem("Descent")
    L = theorem.positive(f"L_{next(RUNS)}")  # a new name, so that no run remembers an earlier one
    f = theorem.function("f", convex=True, smooth=L)
    x, best, t = theorem.sequence("x"), theorem.minimizer(f), theorem.natural("t")
    theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)
    theorem.claim("bound", f(x[steps]) - f(best) <= L * norm(x[0] - best) ** 2 / (4 * steps + 2))
    assert decide(theorem.obligations[0], {}, Options(examples=0)).verdict == "proved"


def seconds(run: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = perf_counter()
        run()
        times.append(perf_counter() - started)
    return median(times)


def whole_processes(folder: Path) -> None:
    def process(*arguments: str) -> float:
        return seconds(
            partial(subprocess.run, [sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        )

    (folder / "bound.md").write_text(DOCUMENT, encoding="utf-8")
    ours = process("-m", "verify", "check", "bound.md", "--examples", "0", "--no-cache", "--require", "proved")
    megabytes = getrusage(RUSAGE_CHILDREN).ru_maxrss / 1000
    theirs = min(process("-c", f"{getsource(by_pepit)}by_pepit(40, {solver!r})") for solver in (None, "CLARABEL"))
    print(f"whole process, 40 steps: PEPit {theirs:.2f} s, verify {ours:.2f} s in {megabytes:.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        whole_processes(Path(name))
    by_us(2), by_pepit(2, None), by_pepit(2, "CLARABEL")  # imports are left out
    print("N | PEPit, default solver | PEPit, Clarabel | verify | ratio")
    for steps in (5, 10, 20, 40):
        default, clarabel = (seconds(partial(by_pepit, steps, solver)) for solver in (None, "CLARABEL"))
        ours = seconds(partial(by_us, steps))
        print(
            f"{steps} | {default:.3f} | {clarabel:.3f} | {ours:.3f} | {min(default, clarabel) / ours:.1f}", flush=True
        )
    print(f"80 | | | {seconds(partial(by_us, 80)):.3f} |")
