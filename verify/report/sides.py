"""The two sides of a refuted relation in plain text, and whether stored text says the same."""

import re
from collections.abc import Sequence

from flint import arb, ctx
from mpmath import mpf, nstr, workprec

from verify.kernel.exact.grids import Grid, entries, equal, size_of
from verify.kernel.exact.reals import Interval, Real, bounds, length

DIGITS = (6, 12, 24, 48)  # the fewest that tell the sides apart are shown
EXACT_BITS = 60  # a longer rational is easier to read as a decimal
BITS, SURE_DIGITS = 256, 30
NUMBER = re.compile(r"≈(-?[0-9]{1,60}\.[0-9]{1,70})(e[+-]?[0-9]{1,9})?|-?[0-9]{1,30}(/[1-9][0-9]{0,30})?")


def written_sides(left: Grid | None, right: Grid | None) -> Sequence[str | None]:
    pairs = [[(side and _grid(side, digits)) or None for side in (left, right)] for digits in DIGITS]
    same = left and right and equal(left, right)
    return pairs[0] if same else next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def says(stored: object, side: Grid | None) -> bool:
    """The last digits of a decimal depend on how it was enclosed, so it only has to be a rounding of the value."""
    if side is None or not isinstance(stored, str):
        return stored is side
    if NUMBER.sub("#", stored) != NUMBER.sub("#", _grid(side, DIGITS[0])):
        return False
    with ctx.workprec(BITS):
        return all(map(_rounds, NUMBER.finditer(stored), entries(side)))


def _rounds(written: re.Match[str], x: Real) -> bool:
    value = _ball(x)
    if not written[1]:
        top, _, bottom = written[0].partition("/")
        return bool(value.overlaps(arb(top) / arb(bottom or 1)))
    digits = min(max(len(written[1].lstrip("-0.")) - 1, DIGITS[0]), SURE_DIGITS)
    room = abs(value) * arb(10) ** (1 - digits) + arb(10) ** -SURE_DIGITS * value.contains(0)
    return bool(not abs(arb(written[0][1:]) - value) > room)


def _ball(x: Real) -> arb:
    low, high = bounds(x, BITS)
    with ctx.workprec(BITS):
        ball: arb = low.union(high)
    return ball


def _grid(grid: Grid, digits: int) -> str:
    inside = "; ".join(", ".join(_number(entry, digits) for entry in row) for row in grid)
    return inside if size_of(grid) == (1, 1) else f"[{inside}]"


def _number(x: Real, digits: int) -> str:
    if not isinstance(x, Interval) and length(x) <= EXACT_BITS:
        return str(x)
    ball = _ball(x)
    mantissa, exponent = (0, 0) if ball.contains(0) else ball.mid().man_exp()
    with workprec(BITS):
        return f"≈{nstr(mpf((int(mantissa), int(exponent))), digits)}"
