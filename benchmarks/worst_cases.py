"""A published bound after N steps of six methods: PEPit on two solvers, beside our exact proof. In seconds of CPU.

python benchmarks/worst_cases.py [--ours] [--method WORD] [--most SECONDS] [N ...]
"""

import subprocess
import sys
import warnings
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import getsource
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from signal import ITIMER_PROF, SIGPROF, setitimer
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import process_time

from verify import Prop, Theorem, grad, norm, prox
from verify.claims.options import Options
from verify.search.decide import decide

RUNS = count()
SOLVERS = ("SCS", "CLARABEL")
DOCUMENT = r"""<!-- verify
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
let g : \mathbb{R}^n \to \mathbb{R} be convex
let x_* minimize f + g
define x_{t+1} = \operatorname{prox}_{\frac{1}{L} g}(x_t - \frac{1}{L} \nabla f(x_t))
-->
$$f(x_{30}) + g(x_{30}) - f(x_*) - g(x_*) \le \frac{L}{120} \|x_0 - x_*\|^2$$
"""


def descent(theorem: Theorem, N: int, *, composite: bool, accelerated: bool) -> Prop:
    L = theorem.positive("L")
    f, g = theorem.function("f", convex=True, smooth=L), theorem.function("g", convex=True) if composite else None
    best, t = theorem.minimizer([f, g] if g else f), theorem.natural("t")
    x = y = theorem.sequence(f"x^{{({next(RUNS)})}}")  # a new name, so that no run remembers an earlier one
    if accelerated:
        y = theorem.sequence("y")
        theorem.assume(y[0] == x[0])
        theorem.recurrence(y[t + 1], x[t + 1] + t / (t + 3) * (x[t + 1] - x[t]))
    step = y[t] - grad(f)(y[t]) / L
    theorem.recurrence(x[t + 1], prox(g, 1 / L, step) if g else step)
    gap = f(x[N]) + g(x[N]) - f(best) - g(best) if g else f(x[N]) - f(best)
    twice = (N * N + 5 * N + 6 if accelerated else 8 * N + 4) - 4 * composite
    return gap <= 2 * L * norm(x[0] - best) ** 2 / twice


def frank_wolfe(theorem: Theorem, N: int) -> Prop:
    L, D = theorem.positive("L", "D")
    f, C = theorem.function("f", convex=True, smooth=L), theorem.convex_set("C", diameter=D)
    best, t = theorem.minimizer(f, over=C), theorem.natural("t")
    x, wish = theorem.sequence(f"x^{{({next(RUNS)})}}"), theorem.sequence("w")
    theorem.assume(C.contains(x[0]))
    theorem.recurrence(x[t + 1], x[t] + 2 / (t + 2) * (C.lowest(grad(f)(x[t]), wish[t]) - x[t]))
    return f(x[N]) - f(best) <= 2 * L * D**2 / (N + 2)


def halpern(theorem: Theorem, N: int) -> Prop:
    T, fixed, t = theorem.operator("T", nonexpansive=True), theorem.vector("x_star"), theorem.natural("t")
    x = theorem.sequence(f"x^{{({next(RUNS)})}}")
    theorem.assume(T(fixed) == fixed)
    theorem.recurrence(x[t + 1], (x[0] + (t + 1) * T(x[t])) / (t + 2))
    return norm(x[N] - T(x[N])) ** 2 <= 4 * norm(x[0] - fixed) ** 2 / (N + 1) ** 2


def proximal_gradient_in_pepit(n: int, solver: str) -> None:
    """Its own example measures a distance."""
    from PEPit import PEP
    from PEPit.functions import ConvexFunction, SmoothConvexFunction
    from PEPit.primitive_steps import proximal_step

    problem = PEP()
    f, g = problem.declare_function(SmoothConvexFunction, L=1), problem.declare_function(ConvexFunction)
    best, x = (whole := f + g).stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - best) ** 2 <= 1)
    for _ in range(n):
        x, _, value = proximal_step(x - f.gradient(x), g, 1)
    problem.set_performance_metric(f(x) + value - whole(best))
    assert abs(problem.solve(verbose=0, solver=solver) * 4 * n - 1) < 0.1


def in_pepit(path: str, **parameters: object) -> Callable[[int, str], None]:
    def run(n: int, solver: str) -> None:
        module = import_module(f"PEPit.examples.{path}")
        (example,) = [each for name, each in vars(module).items() if name.startswith("wc_")]
        example(n=n, solver=solver, verbose=-1, **parameters)

    return run


PLAIN, SUM = "unconstrained_convex_minimization.", "composite_convex_minimization."
METHODS = {
    "gradient descent": (
        partial(descent, composite=False, accelerated=False),
        in_pepit(PLAIN + "gradient_descent", L=1, gamma=1),
    ),
    "Nesterov": (
        partial(descent, composite=False, accelerated=True),
        in_pepit(PLAIN + "accelerated_gradient_convex_simplified", mu=0, L=1),
    ),
    "proximal gradient": (partial(descent, composite=True, accelerated=False), proximal_gradient_in_pepit),
    "FISTA": (
        partial(descent, composite=True, accelerated=True),
        in_pepit(SUM + "accelerated_proximal_gradient_simplified", mu=0, L=1),
    ),
    "Frank-Wolfe": (frank_wolfe, in_pepit(SUM + "frank_wolfe", L=1, D=1, R=float("inf"), center=None)),
    "Halpern": (halpern, in_pepit("fixed_point_problems.halpern_iteration")),
}


def by_us(state: Callable[[Theorem, int], Prop], N: int) -> None:
    """From the statement to the kernel's verdict."""
    theorem = Theorem("A method")
    theorem.claim("bound", state(theorem, N))
    assert decide(theorem.obligations[0], {}, Options(examples=0)).verdict == "proved"


def seconds(run: Callable[[], object]) -> float:
    """The median of up to five runs, as many as start within half a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        started = process_time()
        run()
        times.append(process_time() - started)
    return median(times)


def peer_seconds(peer: Callable[[int, str], None], N: int, solver: str, most: float) -> float:
    """In a process of its own, which is stopped if one run takes longer than `most`. That is then the answer."""

    def limited() -> None:
        setitimer(ITIMER_PROF, most)
        peer(N, solver)

    def measure() -> None:
        peer(2, solver)  # so that the pages of the parent are copied before the clock starts
        found.value = seconds(limited)

    processes = get_context("fork")
    found = processes.Value("d", most)
    (child := processes.Process(target=measure)).start()
    child.join()
    assert child.exitcode in (0, -SIGPROF)
    return float(found.value)


def whole_processes(folder: Path, solver: str) -> None:
    def process(*arguments: str) -> float:
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before

    (folder / "bound.md").write_text(DOCUMENT, encoding="utf-8")
    ours = process("-m", "verify", "check", "bound.md", "--examples", "0", "--no-cache", "--require", "proved")
    megabytes = getrusage(RUSAGE_CHILDREN).ru_maxrss / 1000
    theirs = process("-c", f"{getsource(proximal_gradient_in_pepit)}proximal_gradient_in_pepit(30, {solver!r})")
    print(
        f"whole process, 30 proximal steps: PEPit ({solver}) {theirs:.2f} s, verify {ours:.2f} s in {megabytes:.0f} MB"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", type=int, default=[5, 10, 20, 40])
    parser.add_argument("--ours", action="store_true", help="leave PEPit out")
    parser.add_argument("--method", default="", help="only the methods with this in their name")
    parser.add_argument("--most", type=float, default=20, help="stop PEPit after this long; the ratio is then a floor")
    parser.add_argument("--process", metavar="SOLVER", choices=SOLVERS, help="time whole processes instead")
    arguments = parser.parse_args()
    if arguments.process:
        with TemporaryDirectory() as name:
            whole_processes(Path(name), arguments.process)
        return
    warnings.simplefilter("ignore")
    ratios = []
    print("method | N | PEPit, faster solver | verify | ratio")
    for name in [each for each in METHODS if arguments.method in each]:
        (state, peer), solvers = METHODS[name], () if arguments.ours else SOLVERS
        by_us(state, 2), [peer(2, each) for each in solvers]  # imports are left out
        for N in arguments.steps:
            ours, theirs, faster = seconds(partial(by_us, state, N)), arguments.most, "stopped"
            for solver in solvers:
                if (time := peer_seconds(peer, N, solver, min(2 * theirs, arguments.most))) < theirs:
                    theirs, faster = time, solver
            # SCS gains on Clarabel as N grows, so once it is ahead on a large program Clarabel is not run again.
            solvers = ("SCS",) if faster == "SCS" and N >= 20 else solvers
            ratios += [theirs / ours] * (N >= 10)
            peers = f"{theirs:.3f} {faster} | {ours:.3f} | {theirs / ours:.1f}" if solvers else f"| {ours:.3f} |"
            print(f"{name} | {N} | {peers}", flush=True)
    if ratios and not arguments.ours:
        print(f"geometric mean from N = 10: {geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
