"""For each example: PEPit's value, our verdict one part in 10,000 above it, and our verdict 1% below it.

python -m benchmarks.pepit [WORD ...] [--values FILE]
"""

import json
import warnings
from argparse import ArgumentParser
from collections import Counter
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from time import process_time
from typing import Any

from cvxpy import SolverError

from benchmarks.pepit import composite, operators, unconstrained  # noqa: F401  (they fill the table)
from benchmarks.pepit.setting import EXAMPLES, Example, Setting
from verify.claims.options import Options
from verify.kernel.evidence import Proof, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_instance, check_witness
from verify.search.schedule import Schedule

NIL = 1e-6  # a value this small is a potential that does not grow


def _in_floats(value: Any) -> Any:
    return (
        float(value)
        if isinstance(value, Fraction)
        else list(map(_in_floats, value))
        if isinstance(value, list)
        else value
    )


def by_pepit(example: Example) -> float:
    module = import_module(f"PEPit.examples.{example.path.replace('/', '.')}")
    (run,) = [each for name, each in vars(module).items() if name.startswith("wc_")]
    with warnings.catch_warnings(action="ignore"):
        parameters = {name: _in_floats(value) for name, value in example.parameters.items()}
        try:
            return float(run(**parameters, solver="CLARABEL", verbose=-1)[0])
        except SolverError:
            return float(run(**parameters, solver="SCS", verbose=-1)[0])


def verdict(example: Example, bound: float, is_below: bool = False) -> str:
    setting = Setting()
    measured = example.state(setting, **example.parameters)
    setting.claim("bound", measured <= Fraction(f"{bound:.7g}"))
    obligation, options = setting.obligations[0], Options(examples=0)
    # The other searches, and the search for a repair, would only spend their budget.
    schedule, claim = Schedule(obligation, options, may_prove=True), obligation.claim
    match schedule.worst_case(claim) or (
        is_below and (schedule.witness(claim) or schedule.witness(claim, thorough=True))
    ):
        case Witness() as witness:
            return check_witness(claim, witness).verdict
        case Proof() as proof if (instance := schedule.instance(claim)) is not None:
            check_proof(claim, proof)
            check_instance(claim, instance)
            return "proved"
    return "open"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the examples with one of these in their path")
    parser.add_argument("--values", type=Path, help="keep PEPit's values in this file, and take those that it has")
    arguments = parser.parse_args()
    values = json.loads(arguments.values.read_text()) if arguments.values and arguments.values.exists() else {}
    counts: Counter[str] = Counter()
    print("example | PEPit | above | below | CPU seconds")
    for example in sorted(EXAMPLES, key=lambda each: each.path):
        if arguments.words and not any(word in example.path for word in arguments.words):
            continue
        if (key := f"{example.path} {example.parameters}") not in values:
            values[key] = by_pepit(example)
            if arguments.values:
                arguments.values.write_text(json.dumps(values))
        value, started = values[key], process_time()
        above = verdict(example, value * (1 + 0.99e-4) if value > NIL else 0)
        below = verdict(example, value * 0.99, is_below=True) if value > NIL else "no stronger bound"
        counts.update(["stated", f"above: {above}", f"below: {below}"])
        print(f"{example.path} | {value:.6g} | {above} | {below} | {process_time() - started:.1f}", flush=True)
    print(", ".join(f"{name} {number}" for name, number in sorted(counts.items())))


if __name__ == "__main__":
    main()
