"""Equations between matrices as rows: each is weighted by whatever surrounds one of its products in the goal."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations

from verify.kernel.algebra.rational import UNIT, Atom, Value, over
from verify.kernel.algebra.signs import NIL
from verify.kernel.algebra.sums import Ranges, total, unused_indices
from verify.kernel.evidence import Fact, Known, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.search.budget import spend
from verify.search.prove.linear.known_signs import Row
from verify.search.prove.matrix_products import flattened, monomial_value
from verify.search.prove.occurrences import atoms_in, relations
from verify.search.prove.readable_terms import Writer
from verify.terms import Identity, Inverse, Rel, Sym, inner

MOST_ROWS, MOST_MATCHES, MOST_LINKS = 60, 800, 9


def matrix_rows(writer: Writer, values: list[Value], widen: bool) -> list[Row]:
    """With `widen`, an identity matrix may also be slipped in beside any vector or matrix that occurs once."""
    context = writer.context
    equations: list[tuple[Rel, Source | None]] = [
        (each, None) for each in relations(context) if each.op == "=" and not each.left.is_scalar
    ]
    for atom in atoms_in(*values):
        if atom.kind == "inverse" and not atom.indices:
            a = writer.atom(atom.args[0])
            for side in (a * Inverse(a), Inverse(a) * a):
                equations.append((Rel(side, "=", Identity(a.shape)), Fact("inverse", (a,))))
    rows: dict[Value, Row] = {}
    pending = list(dict.fromkeys(atom for value in values for atom in value.atoms if atom.kind == "sum"))
    first = len(pending)
    for number, atom in enumerate(pending if equations else ()):
        for equation, source in equations:
            difference = equation.left - equation.right
            with suppress(Rejected):
                for general, i, j in _surroundings(context, atom, equation, widen and number < first):
                    spend(350)
                    weight = writer.array(general, i, j, difference.shape)
                    value = context.algebra.value(inner(weight, difference))
                    if value.top and value not in rows:
                        rows[value] = Row(value, NIL, (Known(equation),), weight, needs=source)
                        pending += [each for each in value.atoms if _is_short_sum(each) and each not in pending]
        if len(rows) > MOST_ROWS:
            break
    return list(rows.values())


def _is_short_sum(atom: Atom) -> bool:
    return atom.kind == "sum" and len(atom.args[0]) <= MOST_LINKS


def _surroundings(context: Context, atom: Atom, equation: Rel, widen: bool) -> Iterator[tuple[Value, Sym, Sym]]:
    """What is left of the sum, entry by entry, once a monomial of the equation is taken out of it."""
    algebra = context.algebra
    difference = equation.left - equation.right
    i, j, ends = algebra.probes(difference)
    body, ranges = flattened(context, atom.value, (i, j))
    if len(body.top) != 1:
        return
    (whole,) = body.top
    present = {a.args[0] for a, _ in whole if a.kind == "entry"}
    for monomial in algebra.entry(difference, i, j).top:
        moving = monomial_value(tuple(each for each in monomial if each[0].indices & set(ends)))
        pattern, inside = flattened(context, moving, (i, j, *ranges))
        kinds = {a.kind for a in pattern.atoms}
        if kinds == {"delta"} and widen and len(ends) == 2:
            yield from ((general, i, j) for general in _cuts(context, body, ranges, i, j, ends[i]))
        wholes = {a.args[0] for a in pattern.atoms if a.kind == "entry" and not a.args[0].indices}
        if len(pattern.top) != 1 or not pattern.atoms or "delta" in kinds or not wholes <= present:
            continue
        sizes = ends | inside
        for chosen in islice(_assignments(list(sizes), list(ranges), len(ends) == 2), MOST_MATCHES):
            if any(sizes[own] != ranges[other] for own, other in chosen.items()):
                continue
            spend(3)
            image = algebra.renamed(pattern, chosen)
            rest = over(whole, next(iter(image.top), ()))
            used = {chosen[k] for k in inside}
            if len(image.top) == 1 and all(n > 0 and not a.indices & used for a, n in rest):
                left = Value(monomial_value(rest).top, body.bottom)
                closed = algebra.entry(Identity(difference.shape), i, j) if chosen.get(i) is chosen.get(j) else UNIT
                general = closed * algebra.renamed(left, {chosen[k]: k for k in ends})
                yield total(algebra, general, {k: n for k, n in ranges.items() if k not in chosen.values()}), i, j


def _assignments(own: list[Sym], others: list[Sym], square: bool) -> Iterator[dict[Sym, Sym]]:
    for chosen in permutations(others, len(own)):
        yield dict(zip(own, chosen, strict=True))
    # In a trace the two ends of a product meet.
    for chosen in permutations(others, len(own) - 1) if square else ():
        yield dict(zip(own, (chosen[0], *chosen), strict=True))


def _cuts(context: Context, body: Value, ranges: Ranges, i: Sym, j: Sym, size: Value) -> Iterator[Value]:
    algebra = context.algebra
    (spare,) = unused_indices(1, {i, j, *ranges})
    for atom, n in next(iter(body.top)):
        alone = atom.kind == "entry" and n == 1 and sum(a.args[:1] == atom.args[:1] for a in body.atoms) == 1
        for k in ranges if alone and atom.args[0].kind == "symbol" else ():
            if k in atom.indices and ranges[k] == size:
                cut = body * monomial_value(((atom, -1),)) * algebra.renamed(atom.value, {k: spare})
                others = {index: length for index, length in ranges.items() if index is not k}
                for a, b in ((i, j), (j, i)):
                    yield total(algebra, algebra.renamed(cut, {k: a, spare: b}), others)
