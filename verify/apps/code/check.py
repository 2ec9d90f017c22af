"""Test a function against a formula: first at ordinary inputs, where it must be right, then at extreme ones."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random
from typing import Literal

import hypothesis
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from verify.apps.code.arguments import Argument, arguments
from verify.apps.code.diagnosis import mismatch
from verify.apps.code.formula import Formula, Written, formula_of, together
from verify.apps.code.samples import Sample, long_samples, samples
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
    formula: Written | tuple[Written, ...],
    context: str | Theorem = "",
    *,
    inputs: Sequence[str | Expr] | None = None,
    examples: int = 200,
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    extremes: bool = True,
    in_place: bool = False,
) -> Tested:
    """Raise an `AssertionError` with a shrunk input unless `code` computes `formula`. See docs/your-code.md.

    The formula is LaTeX under the context lines `context`, an expression of the Theorem `context`, or a claim.
    The code's parameters are matched to its variables by name, or in order by `inputs`.
    A tuple of formulas is for code that returns as many values. With `in_place`, the code may change its arguments.
    """
    __tracebackhide__ = True
    if examples < 1:
        raise ValueError("examples must be at least 1")
    parts = [formula_of(each, context) for each in (formula if isinstance(formula, tuple) else (formula,))]
    if not isinstance(formula, tuple):
        given = arguments(code, parts[0], inputs, context)
        return _check(code, parts[0], given, examples, seed, Tolerance(rtol, atol), extremes, in_place)
    whole = together(parts)
    given, limits = arguments(code, whole, inputs, context), (examples, seed, Tolerance(rtol, atol), extremes, in_place)
    counts = [
        _check(_picking(code, k, len(parts)), replace(each, hypotheses=whole.hypotheses), given, *limits).trials
        for k, each in enumerate(parts)
    ]
    return Tested(min(counts))


def _picking(code: Callable[..., object], place: int, count: int) -> Callable[..., object]:
    def one(*args: object, **named: object) -> object:
        if not isinstance(values := code(*args, **named), tuple | list) or len(values) != count:
            raise TypeError(f"the code must return {count} values, one for each formula")
        return values[place]

    one.__name__ = f"Value {place + 1} of {getattr(code, '__name__', 'the code')}"
    return one


def _check(
    code: Callable[..., object],
    meant: Formula,
    given: Sequence[Argument],
    examples: int,
    seed: int,
    tolerance: Tolerance,
    extremes: bool,
    in_place: bool,
) -> Tested:
    __tracebackhide__ = True
    run = cache(partial(trial, code, meant, given, in_place=in_place))
    draws = partial(samples, meant, [each.node for each in given])

    ordinary = _survey(draws(extreme=False), run, examples, seed)
    if not ordinary:
        raise ValueError("no input was found that meets the hypotheses and gives the formula a value")
    tolerance = replace(tolerance, typical=min(max(each.size for each in ordinary), 1) or 1)
    found = [(each.fault(tolerance, extreme=False), False, each) for each in ordinary]
    if all(fault < Fault.WRONG for fault, _, _ in found):
        long = [each for each in map(run, long_samples(meant, [each.node for each in given], seed)) if each]
        found += [
            (fault, False, each) for each in long if (fault := each.fault(tolerance, extreme=False)) >= Fault.WRONG
        ]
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
