"""A table of a function that is only known to be convex stands for the largest of its tangent planes.

At every point that function and its chosen subgradient are those of one plane. So a statement about all points holds
of the function if it holds of each plane. This is how a witness meets a bound on growth.
"""

from contextlib import suppress
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Samples
from verify.kernel.exact.reals import Undecided, Undefined
from verify.kernel.meaning.point import Point
from verify.kernel.theory import Profile


def met_by_planes(point: Point, f: t.Function, table: Samples, hypotheses: list[t.Prop]) -> list[t.Prop]:
    """The hypotheses on all points that hold. The table has passed `check_samples`."""
    known = Profile.of(f, hypotheses)
    if set(known.least) != {t.ZERO} or known.greatest or known.derivatives or known.beyond_bounds:
        return []
    planes = [*table.rows, *[(best, t.zero(f.domain), f(best)) for best in known.minimisers]]
    general = [each for each in hypotheses if isinstance(each, t.ForAll) and f in each.free]
    return [each for each in general if planes and all(_holds(point, each, f, plane) for plane in planes)]


def _holds(point: Point, stated: t.ForAll, f: t.Function, plane: tuple[t.Term, t.Term, t.Term]) -> bool:
    z, (place, slope, height) = stated.symbol, plane
    if z.shape != f.domain or any(z in each.free for each in plane) or not isinstance(stated.body, t.Rel):
        return False
    if any(each.binder is not None for each in t.walk(stated.body)):
        return False
    # The table's terms are written at the witness's sizes, and a symbol of any size can stand for them.
    shapes = {"p": f.domain, "s": f.domain, "h": t.SCALAR}
    names = [t.fresh(t.Sym(name, shape), z, stated) for name, shape in shapes.items()]
    on_the_plane = {f(z): names[2] + t.inner(names[1], z - names[0]), t.Grad(f, z): names[1]}

    def written(node: Any) -> Any:
        return on_the_plane[node] if node in on_the_plane else node.map(written)

    body = written(stated.body)
    # Any other use of f must be a value or a gradient at a point that does not move with z.
    uses = [each for each in t.walk(body) if f in each.children]
    if not all(isinstance(each, t.Apply | t.Grad) and z not in each.free for each in uses):
        return False
    with suppress(Undecided, Undefined):
        scope = point.bind(dict(zip(names, map(point.value, (place, slope, height)), strict=True)))
        return bool(scope.truth(t.ForAll(z, body)))
    return False
