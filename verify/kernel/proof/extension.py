"""When a table extends to a convex set, or to an operator of a class."""

from itertools import combinations, permutations
from operator import sub

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.exact.grids import dot, entries
from verify.kernel.exact.reals import Real, compare
from verify.kernel.meaning.point import Point
from verify.kernel.theory.monotone import SECTORS, sector_of
from verify.kernel.theory.table import notion_of

Row = tuple[list[Real], list[Real]]


def _need(condition: bool | None, fault: str) -> None:
    if not condition:
        raise Rejected(f"the table {fault}")


def _rows(point: Point, of: t.Function | t.Region) -> list[Row]:
    rows = [(entries(at), entries(slope)) for at, slope, _ in point.samples[of]]
    _need(bool(rows), "is empty")
    point.spend(len(rows) ** 2 * len(rows[0][0]))
    return rows


def _change(u: list[Real], v: list[Real]) -> list[Real]:
    return list(map(sub, u, v))


def check_set(point: Point, region: t.Region, hypotheses: list[t.Prop]) -> list[t.Prop]:
    """The set is the convex hull of the listed points, each of which comes with a normal. Returns what holds of it."""
    rows = _rows(point, region)
    for (x, normal), (y, _) in permutations(rows, 2):
        _need(compare(dot(normal, _change(y, x)), "<="), "has a normal that points into its set")
    widths = [each for each in hypotheses if isinstance(each, t.SetIs) and each.region is region and each.constant]
    for each in widths:
        notion_of(each)
        bound = point.number(each.constant or t.ZERO)
        gaps = [_change(x, y) for (x, _), (y, _) in combinations(rows, 2)]
        _need(all(compare(dot(gap, gap), "<=", bound * bound) for gap in gaps), "is wider than its set")
    return [t.SetIs(region, "closed convex"), t.SetIs(region, "bounded"), *widths]


def check_operator(point: Point, F: t.Function, hypotheses: list[t.Prop]) -> list[t.Prop]:
    """Each class alone has an extension: by Kirszbraun's theorem, or for monotone ones Debrunner and Flor's.

    Two together need not (Ryu, Taylor, Bergeling and Giselsson, 2020). Returns what holds of the operator.
    """
    about = [each for each in hypotheses if isinstance(each, t.OperatorIs) and each.function is F]
    classes = list(dict.fromkeys(each for each in about if notion_of(each) and each.quality in SECTORS))
    if any(each.quality in ("strongly monotone", "cocoercive") for each in classes):
        classes = [each for each in classes if each.quality != "monotone"]
    _need(len(classes) <= 1, "has no known test for two classes of operators together")
    changes = [(_change(x, y), _change(u, v)) for (x, u), (y, v) in combinations(_rows(point, F), 2)]
    _need(all(compare(dot(dx, dx), ">") for dx, _ in changes), "lists a point twice")
    holds: list[t.Prop] = [*classes]
    continuous = True
    for member in classes:
        _need(member.constant is None or compare(point.number(member.constant), ">="), "has a negative constant")
        xx, xg, gg = map(point.number, sector_of(member))
        for dx, dF in changes:
            room = xx * dot(dx, dx) + xg * dot(dx, dF) + gg * dot(dF, dF)
            _need(compare(room, ">="), "does not fit the class of its operator")
            # Past its linear part the table is then cocoercive, with some small constant.
            rest = [a + xx * b for a, b in zip(dF, dx, strict=True)]
            continuous &= bool(compare(gg, "<") or compare(room, ">") or compare(dot(rest, rest), "="))
        holds += [t.OperatorIs(F, "monotone")] * (member.quality != "lipschitz")
    return holds + [t.OperatorIs(F, "continuous")] * continuous
