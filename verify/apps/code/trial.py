"""One call of the code beside the true value, and what kind of fault the difference is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from verify.apps.code.arguments import Argument
from verify.apps.code.formula import Formula
from verify.apps.code.reference import Reference
from verify.apps.code.samples import Sample
from verify.kernel.evidence import Rejected
from verify.search.stress.duals import Array
from verify.terms.printing.text import text

ROUNDINGS = 200  # of each input, whose effect on the true value is not the code's fault
GROSS = 1e-3  # a relative error that no ordinary rounding explains


class Fault(IntEnum):
    """From the mildest to the worst."""

    NONE = 0
    IMPRECISE = 1
    INACCURATE = 2
    NOT_FINITE = 3
    OVERFLOW = 4
    WRONG = 5
    MUTATES = 6
    BROKEN = 7


@dataclass(frozen=True)
class Tolerance:
    rtol: float | None  # None goes by the precision of what the code returns
    atol: float | None
    typical: float = 1.0  # the size of the formula's values at ordinary inputs, if it is below 1


@dataclass(frozen=True)
class Trial:
    formula: Formula
    sample: Sample
    inputs: dict[str, object]
    expected: Array
    got: Array | Exception
    overflowed: bool  # numpy said so during the call
    changed: tuple[str, ...] = ()  # the arguments that the code wrote to, other than one that it returns

    @property
    def has_shape(self) -> bool:
        """A column may come as a flat array or with one column."""
        return not isinstance(self.got, Exception) and self.got.squeeze().shape == self.expected.squeeze().shape

    @property
    def values(self) -> Array:
        assert not isinstance(self.got, Exception)
        return self.got.reshape(self.expected.shape).astype(float)

    @property
    def size(self) -> float:
        return float(np.abs(self.expected).max())

    @property
    def error(self) -> float:
        return float(np.abs(self.values - self.expected).max())

    @cached_property
    def precision(self) -> np.finfo[np.floating]:
        narrow = not isinstance(self.got, Exception) and self.got.dtype in (np.float16, np.float32)
        return np.finfo(getattr(self.got, "dtype", float) if narrow else float)

    @cached_property
    def spread(self) -> float:
        """How far the true value moves when the inputs are rounded: no code can be asked to do better."""
        constructor, random, moves = self.sample.constructor, np.random.default_rng(0), [0.0]
        for _ in range(3):
            nudges = ROUNDINGS * float(self.precision.eps) * random.uniform(-1, 1, len(self.sample.state))
            nearby = Reference(constructor.layout, (self.sample.state * (1 + nudges * constructor.movable)).tolist())
            with suppress(Rejected):
                moves.append(float(np.abs(nearby.value(self.formula.value) - self.expected).max()))
        return max(moves)

    def fault(self, tolerance: Tolerance, *, extreme: bool) -> Fault:
        """The same gross error is a wrong formula at an ordinary input, and lost accuracy at an extreme one."""
        if isinstance(self.got, OverflowError):
            return Fault.OVERFLOW
        if isinstance(self.got, Exception) and extreme:
            return Fault.NOT_FINITE
        if not self.has_shape:
            return Fault.BROKEN
        if self.changed:
            return Fault.MUTATES
        if self.size > float(self.precision.max):
            return Fault.NONE
        if not np.isfinite(self.values).all():
            return Fault.OVERFLOW if self.overflowed else Fault.NOT_FINITE
        allowed = self._allowed(tolerance)
        if self.error <= allowed or self.error <= (allowed := allowed + self.spread):
            return Fault.NONE
        if self.overflowed:
            return Fault.OVERFLOW
        if self.error <= max(GROSS * self.size, 10 * allowed):
            return Fault.IMPRECISE
        return Fault.INACCURATE if extreme else Fault.WRONG

    def _allowed(self, tolerance: Tolerance) -> float:
        eps = float(self.precision.eps)
        rtol = eps**0.6 if tolerance.rtol is None else tolerance.rtol
        # Where all inputs are tiny, a tiny error may be the whole value, as in exp(x) - 1.
        reach = float(np.abs(self.sample.state * self.sample.constructor.movable).max(initial=0)) or 1.0
        atol = eps**0.75 * min(reach, 1) * tolerance.typical if tolerance.atol is None else tolerance.atol
        return rtol * self.size + atol + float(self.precision.tiny)


def trial(
    code: Callable[..., object], formula: Formula, arguments: Sequence[Argument], sample: Sample, in_place: bool = False
) -> Trial | None:
    """None where the hypotheses fail, or the formula has no value to compare with."""
    reference = Reference(sample.constructor.layout, sample.state)
    try:
        if not reference.is_allowed():
            return None
        expected = reference.value(formula.value)
        inputs = {each.name: reference.argument(each.meaning) for each in arguments}
        other = expected if formula.other_side is None else reference.value(formula.other_side)
        got, overflowed, changed = _called(code, arguments, inputs)
    except Rejected:
        return None
    made = Trial(formula, sample, inputs, expected, got, overflowed, () if in_place else changed)
    # Hypotheses that are equations hold only up to rounding, and then so does the claim.
    if (gap := np.abs(other - expected).max()) > 1e-9 * (made.size + 1) and gap > made.spread:
        assert formula.other_side is not None
        sides = f"{text(formula.value)} is {expected}, and {text(formula.other_side)} is {other}"
        raise ValueError(f"the equation itself is false at {inputs}: {sides}")
    return made


def _called(
    code: Callable[..., object], arguments: Sequence[Argument], inputs: dict[str, object]
) -> tuple[Array | Exception, bool, tuple[str, ...]]:
    """The code gets copies, since an update step may well change its arguments."""
    signals: list[str] = []
    copies = {name: copy(value) for name, value in inputs.items()}
    placed = [copies[each.name] for each in arguments if not each.by_keyword]
    named = {each.name: copies[each.name] for each in arguments if each.by_keyword}
    try:
        with np.errstate(all="call", call=lambda signal, _: signals.append(signal)):
            returned = code(*placed, **named)
        got = np.array(returned)
        if got.dtype.kind not in "biuf":
            raise TypeError(f"the code returns {returned!r}, and not real numbers")
    except Rejected:  # from a function that we handed to the code
        raise
    except Exception as error:
        return error, False, ()
    arrays = {name: each for name, each in copies.items() if isinstance(each, np.ndarray) and each is not returned}
    changed = tuple(name for name, each in arrays.items() if not np.array_equal(each, np.asarray(inputs[name])))
    # Other libraries give no signal, and an infinity without a division by zero is then an overflow too.
    return got, "overflow" in signals or (bool(np.isinf(got).any()) and "divide by zero" not in signals), changed
