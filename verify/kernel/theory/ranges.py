"""Side conditions on indices, without those that hold as they are written."""

from verify import terms as t


def integers(*terms: t.Term) -> list[t.Prop]:
    def plainly(u: t.Term) -> bool:
        return u.value.denominator == 1 if isinstance(u, t.Num) else isinstance(u, t.Sym) and u.kind != "real"

    return [t.Is(u, "integer") for u in terms if not plainly(u)]


def between(index: t.Term, first: t.Term, last: t.Term | None) -> list[t.Prop]:
    def plainly(a: t.Term, b: t.Term) -> bool:
        return isinstance(a, t.Num) and isinstance(b, t.Num) and a.value <= b.value

    bounds = [(first, index)] + ([] if last is None else [(index, last)])
    return [*integers(index), *[t.rel(a, "<=", b) for a, b in bounds if not plainly(a, b)]]


def for_every(index: t.Sym, first: t.Term, last: t.Term, conditions: list[t.Prop]) -> list[t.Prop]:
    granted = [] if index in first.free | last.free else between(index, first, last)
    ends_late = last is t.ONE or (isinstance(last, t.Sym) and last.kind == "count")
    nonempty = isinstance(first, t.Num) and first.value <= 1 and ends_late
    return [
        each if nonempty and index not in each.free else t.Every(index, first, last, each)
        for each in conditions
        if each not in granted
    ]


def for_every_entry(i: t.Sym, j: t.Sym, shape: t.Shape, conditions: list[t.Prop]) -> list[t.Prop]:
    return for_every(i, t.ONE, t.term(shape[0]), for_every(j, t.ONE, t.term(shape[1]), conditions))


def row_and_column(*avoid: t.Node) -> tuple[t.Sym, t.Sym]:
    return t.fresh(t.Sym("a", kind="integer"), *avoid), t.fresh(t.Sym("b", kind="integer"), *avoid)
