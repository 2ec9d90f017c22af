"""A failed trial in words: what kind of fault it is, the input, and both values."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np

from verify import terms as t
from verify.apps.code.arguments import python_name
from verify.apps.code.trial import Fault, Trial
from verify.search.stress.duals import Array
from verify.search.stress.tidy import constant, tidy
from verify.terms.printing.text import text

Kind: TypeAlias = Literal["error", "wrong", "overflow", "inexact"]
ALIKE = 1e-4  # loose enough for single precision


class CodeMismatch(AssertionError):
    """The code does not compute the formula. `inputs` is the shrunk input, by the names of the code's parameters."""

    def __init__(self, message: str, kind: Kind, trial: Trial) -> None:
        super().__init__(message)
        self.kind, self.inputs, self.got, self.expected = kind, trial.inputs, trial.got, trial.expected


def mismatch(name: str, fault: Fault, failed: Trial, ordinary: Sequence[Trial], seed: int) -> CodeMismatch:
    kind, verdict = _verdict(fault, failed, ordinary)
    rows = [(key, _shown(value)) for key, value in failed.inputs.items() if not callable(value)]
    rows += [(python_name(f.name), formula) for f, formula in _functions(failed)]
    got = f"raises {failed.got!r}" if isinstance(failed.got, Exception) else _shown(failed.got)
    lines = [
        f"{name} {verdict}",
        f"  formula:    {text(failed.formula.value)}",
        *[f"  {'input:' if k == 0 else '':12}{key} = {value}" for k, (key, value) in enumerate(rows)],
        f"  code gives: {got}",
        f"  true value: {_shown(failed.expected)}",
        f"  seed:       {seed}",
    ]
    return CodeMismatch("\n".join(lines), kind, failed)


def _verdict(fault: Fault, failed: Trial, ordinary: Sequence[Trial]) -> tuple[Kind, str]:
    right = "Its formula is right at ordinary inputs"
    match fault:
        case Fault.BROKEN:
            if isinstance(failed.got, Exception):
                return "error", "fails at an input that the formula allows."
            return "error", f"returns the shape {failed.got.shape}, and the formula has {failed.expected.shape}."
        case Fault.MUTATES:
            return "error", f"changes its argument {failed.changed[0]}. Work on a copy, or pass in_place=True."
        case Fault.WRONG:
            return "wrong", f"computes a wrong formula{_pattern(ordinary)}."
        case Fault.OVERFLOW:
            return "overflow", f"overflows. {right}, but a value on the way is too large for a float."
        case Fault.NOT_FINITE:
            return "inexact", "gives no finite value here, as when a value on the way cancels or underflows to 0."
    lost = f"a relative error of {failed.error / failed.size:.1e}" if failed.size else f"an error of {failed.error:.1e}"
    return "inexact", f"is inexact here, with {lost}. {right}, but it cancels, clips or rounds a constant."


def _pattern(trials: Sequence[Trial]) -> str:
    """One slip that explains every trial, if there is one."""
    trials = [each for each in trials if each.has_shape and np.isfinite(each.values).all()]
    got = np.concatenate([each.values.ravel() for each in trials])
    true = np.concatenate([each.expected.ravel() for each in trials])
    for name, factors in _factors(trials):
        if (multiple := _ratio(got, true * factors)) is not None:
            return ": " + _factor_in_words(multiple, name)
    if (shift := _ratio(got - true, np.ones_like(true))) is not None:
        return f": it is off by the constant {shift:.6g}"
    squares = [each for each in trials if each.expected.ndim == 2 and len(each.expected) == len(each.expected.T) > 1]
    if squares and all(np.allclose(each.values, each.expected.T, ALIKE) for each in squares):
        return ": it is transposed"
    return ""


def _factors(trials: Sequence[Trial]) -> Iterator[tuple[str, Array]]:
    """1, then each size and each scalar input, then their reciprocals, for every entry of every trial."""
    entries = [each.expected.size for each in trials]
    yield "", np.ones(sum(entries))
    numbers = [
        {name: value for name, value in each.inputs.items() if isinstance(value, float)}
        | {text(symbol): value for symbol, value in each.sample.constructor.layout.integers.items()}
        for each in trials
    ]
    for name in reversed(numbers[0]):
        factors = np.repeat([float(each[name]) for each in numbers], entries)
        yield name, factors
        yield f"1/{name}", np.divide(1, factors, out=np.full_like(factors, np.nan), where=factors != 0)


def _ratio(values: Array, units: Array) -> float | None:
    """The c, not 0, with values = c units wherever the units are known."""
    values, units = values[np.isfinite(units)], units[np.isfinite(units)]
    if np.count_nonzero(units) < 5:
        return None
    ratio = float(np.median(values[units != 0] / units[units != 0]))
    floor = ALIKE**1.5 * np.median(np.abs(values[units != 0]))
    return ratio if ratio and np.allclose(values, ratio * units, ALIKE, floor) else None


def _factor_in_words(multiple: float, name: str) -> str:
    near = Fraction(multiple).limit_denominator(100)
    number = str(near) if abs(near - multiple) <= ALIKE * abs(multiple) else f"{multiple:.6g}"
    if not name:
        return "the sign is reversed" if number == "-1" else f"it gives {number} times the true value"
    if number != "1":
        return f"it gives {number}·{name} times the true value"
    inverse = name.removeprefix("1/") if name.startswith("1/") else f"1/{name}"
    return f"it gives {name} times the true value, so a factor {inverse} is missing"


def _functions(trial: Trial) -> Iterator[tuple[t.Function, str]]:
    """The members of their classes that stood for the unknown functions."""
    layout, state = trial.sample.constructor.layout, np.array([trial.sample.state])
    values = {key: constant(slot.of(state)[0]) for key, slot in layout.slots.items() if isinstance(key, t.Sym)}
    values |= {symbol: t.term(size) for symbol, size in layout.integers.items()}
    for f, member in layout.functions.items():
        yield f, text(tidy(t.substitute(member, values)))


def _shown(value: object) -> str:
    return repr(np.asarray(value).tolist())
