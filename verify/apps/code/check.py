"""Test a function against a formula: first at ordinary inputs, where it must be right, then at extreme ones."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from typing import Literal

import hypothesis
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from verify.apps.code.arguments import arguments
from verify.apps.code.diagnosis import mismatch
from verify.apps.code.formula import Written, formula_of
from verify.apps.code.samples import Sample, samples
from verify.apps.code.trial import Fault, Tolerance, Trial, trial
from verify.author.notation import Expr
from verify.author.theorem import Theorem


@dataclass(frozen=True)
class Tested:
    trials: int  # different inputs at which the code agreed with the formula
    verdict: Literal["tested"] = "tested"
    __test__ = False  # it is no class of tests, whatever pytest makes of the name


def check_code(
    code: Callable[..., object],
    formula: Written,
    context: str | Theorem = "",
    *,
    inputs: Sequence[str | Expr] | None = None,
    examples: int = 200,
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    extremes: bool = True,
) -> Tested:
    """Raise an `AssertionError` with a shrunk input unless `code` computes `formula`. See docs/your-code.md.

    The formula is LaTeX under the context lines `context`, an expression of the Theorem `context`, or a claim.
    The code's parameters are matched to its variables by name, or in order by `inputs`.
    """
    __tracebackhide__ = True
    if examples < 1:
        raise ValueError("examples must be at least 1")
    meant = formula_of(formula, context)
    given = arguments(code, meant, inputs, context)
    run = cache(partial(trial, code, meant, given))
    draws = partial(samples, meant, [each.node for each in given])

    ordinary = _survey(draws(extreme=False), run, examples, seed)
    if not ordinary:
        raise ValueError("no input was found that meets the hypotheses and gives the formula a value")
    tolerance = Tolerance(rtol, atol, min(max(each.size for each in ordinary), 1) or 1)
    found = [(each.fault(tolerance, extreme=False), False, each) for each in ordinary]
    if extremes and all(fault < Fault.WRONG for fault, _, _ in found):
        far_out = _survey(draws(extreme=True), run, examples, seed)
        found += [(each.fault(tolerance, extreme=True), True, each) for each in far_out]
    worst, far, failed = max(found, key=lambda each: each[0])
    if worst is Fault.NONE:
        return Tested(len({each.sample for _, _, each in found}))

    def as_bad(sample: Sample) -> bool:
        return (made := run(sample)) is not None and made.fault(tolerance, extreme=far) is worst

    # Dropping a row shifts every later entry, which Hypothesis's shrinker seldom gets past, so size 1 is tried apart.
    shrunk = _find(draws(extreme=far, largest=1), as_bad, examples, seed)
    shrunk = shrunk or _find(draws(extreme=far), as_bad, examples, seed)
    failed = (shrunk and run(shrunk)) or failed
    cause = failed.got if isinstance(failed.got, Exception) else None
    raise mismatch(getattr(code, "__name__", "The code"), worst, failed, ordinary, seed) from cause


def _survey(
    draws: SearchStrategy[Sample], run: Callable[[Sample], Trial | None], examples: int, seed: int
) -> list[Trial]:
    """Every trial, so that the worst kind of fault is reported and not merely the first."""
    seen: dict[Sample, None] = {}
    _find(draws, lambda sample: bool(seen.setdefault(sample)), examples, seed)
    return [made for made in map(run, seen) if made]


def _find(draws: SearchStrategy[Sample], wanted: Callable[[Sample], bool], examples: int, seed: int) -> Sample | None:
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    )
    with suppress(NoSuchExample, Unsatisfiable, Flaky):
        return hypothesis.find(draws, wanted, settings=settings, random=Random(seed))
    return None
