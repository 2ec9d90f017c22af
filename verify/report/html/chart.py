"""Line charts as coordinates for a small inline SVG, which takes its colours from the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 380, 210
LEFT, RIGHT, TOP, BOTTOM = 62, 366, 10, 184
MOST_POINTS = 120
DECADES = 3  # values that span more than this many get a logarithmic axis
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    logarithmic: bool
    start: int  # the pixels of `low` and `high`
    end: int

    def place(self, value: float) -> float:
        """What is too small for a logarithmic axis lies on its floor."""
        at = (math.log10(value) if value > 0 else self.low) if self.logarithmic else value
        return round(self.start + (self.end - self.start) * max(at - self.low, 0) / (self.high - self.low), 1)

    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        step = max(step, 1) if self.logarithmic else step
        marks = [k * step for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        if self.logarithmic:
            return [(self.place(10.0**mark), _power(round(mark))) for mark in marks]
        return [(self.place(mark), f"{mark:.6g}".replace("-", "−")) for mark in marks]


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    paths: tuple[str, ...]  # one for each line
    marked: float | None


def chart(points: Sequence[float], lines: Sequence[Sequence[float]], marked: float | None = None) -> Chart | None:
    """None when there is nothing to draw. A value that is not finite leaves a gap."""
    values = [value for line in lines for value in line if _drawable(value)]
    if len(points) < 2 or not values or not all(map(_drawable, points)):
        return None
    # Zero has no place on a logarithmic axis, and a witness is often there.
    along, exact = [*points, *([] if marked is None else [marked])], marked is not None
    x = _axis(along, LEFT, RIGHT, linear=exact and min(along) <= 0)
    y = _axis(values, BOTTOM, TOP, linear=exact and min(values) <= 0)
    at_witness = [k for k, point in enumerate(points) if point == marked]
    kept = sorted({*range(0, len(points), -(-len(points) // MOST_POINTS)), len(points) - 1, *at_witness})
    kept = [k for k in kept if points[k] > 0 or not x.logarithmic]
    paths = []
    for line in lines:
        path, pen = "", "M"
        for k in kept:
            drawn = _drawable(line[k])
            path += f"{pen}{x.place(points[k]):g} {y.place(line[k]):g}" if drawn else ""
            pen = "L" if drawn else "M"
        paths.append(path)
    return Chart(x, y, tuple(paths), None if marked is None else x.place(marked))


def _drawable(value: float) -> bool:
    return abs(value) < 1e300


def _axis(values: Sequence[float], start: int, end: int, *, linear: bool) -> Axis:
    low, high = min(values), max(values)
    positive = [value for value in values if value > 0 and not linear]
    # A sequence that converges ends in rounding noise on both sides of zero.
    if positive and low >= -1e-12 * high and len(positive) > len(values) / 3 and high > 10**DECADES * min(positive):
        top = math.log10(high)
        return Axis(max(math.log10(min(positive)), top - 16), top, True, start, end)
    if high - low <= max(1e-9 * abs(high), 1e-300):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    return Axis(low, high, False, start, end)


def _power(exponent: int) -> str:
    return str(10**exponent) if 0 <= exponent <= 2 else "10" + str(exponent).translate(SUPERSCRIPT)
