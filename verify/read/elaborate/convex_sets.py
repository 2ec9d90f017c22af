"""`let` for a convex set."""

from __future__ import annotations

from verify import terms as t
from verify.read.context.entries import Entry, Hypothesis, Origin, Resolved
from verify.read.context.lines import LetSet
from verify.read.context.scope import Scope
from verify.read.elaborate.declarations import imply, imply_reals
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.sets import Space, read_set, written_sizes
from verify.read.errors import Unreadable
from verify.read.syntax.names import names_in


def declare_set(scope: Scope, line: LetSet, origin: Origin) -> None:
    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        p = elaborator(scope)
        space = read_set(p, line.space)
        if space != Space(space.shape):
            raise Unreadable(r"a set is declared inside all of \mathbb{R}^n", line.space.start)
        region = t.Region(scope.label(entry, entry.name), space.shape)
        props: list[t.Prop] = [t.SetIs(region, each) for each in line.qualities]
        if line.diameter is not None:
            width = p.read(line.diameter)
            props += [*[t.rel(width, ">", 0)] * bool(width.free), t.SetIs(region, "of diameter", width)]
        return Resolved(region, tuple(Hypothesis(each, is_structural=isinstance(each, t.SetIs)) for each in props))

    sizes = [name for size in written_sizes(line.space) for name in names_in(size)]
    for name in line.names:
        scope.add(Entry("let", resolve, origin, name, name.key, counts=frozenset(size.key for size in sizes)))
    for name in sizes:
        imply(scope, name, "count", origin)
    if line.diameter:
        imply_reals(scope, line.diameter, origin)
