"""An exact example, written as the kernel's `Witness`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Rejected, Samples, Witness
from verify.kernel.exact import reals
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.meaning.point import Point
from verify.kernel.theory import opened
from verify.search.worst_case.exact import Number, Vector, fraction
from verify.search.worst_case.examples import Example
from verify.search.worst_case.forms import dot
from verify.search.worst_case.giving_up import Unsupported
from verify.search.worst_case.problem import Problem

Tables: TypeAlias = dict[t.Function | t.Region, t.Definition | Samples]


def witnesses(whole: t.Claim, problem: Problem, example: Example) -> Iterator[Witness]:
    """Values for the variables of `whole`, of which the problem is a part: with formulas if it can, and with tables."""
    variables, evaluation = t.variables(opened(whole)), problem.evaluation
    sizes = _sizes(variables, evaluation.basis[0].shape if evaluation.basis else t.SCALAR, len(example.axes))

    def written(value: Vector | Number, shape: t.Shape) -> t.Term:
        rows, columns = (_size(dim, sizes) for dim in shape)
        entries = [dot(value, axis) for axis in example.axes] if isinstance(value, dict) else [value]
        terms = [t.term(fraction(entry)) for entry in entries] + [t.ZERO] * (rows * columns)
        grid = tuple(tuple(terms[r * columns : (r + 1) * columns]) for r in range(rows))
        return terms[0] if rows == columns == 1 else t.Matrix(grid)

    values: dict[t.Sym | t.At, t.Term] = {symbol: t.term(size) for symbol, size in sizes.items()}
    for name in _names(variables, problem):
        value = 1
        with suppress(Unsupported):
            value = evaluation.value(name)
        values.setdefault(name, written(value, name.shape))
    for family in (each for each in variables if isinstance(each, t.Family) and each not in evaluation.recurrences):
        values[t.At(family, t.fresh(t.Sym("k", kind="integer"), whole))] = written({}, family.size)
    for step in evaluation.steps.values():
        if isinstance(step, t.NearestSubgradient | t.LinearMinimiser) and isinstance(step.near, t.Sym | t.At):
            values[step.near] = written(evaluation.value(step), step.shape)
    tables: Tables = {}
    for f in (each for each in variables if isinstance(each, t.Function | t.Region)):
        space = f.domain if isinstance(f, t.Function) else f.element
        rows = [
            (written(x.point, space), written(x.gradient, space), written(example.scalars.get(x.value, 0), t.SCALAR))
            for x in problem.samples.get(f, ())
        ]
        tables[f] = Samples(tuple(rows or [(written({}, space), written({}, space), t.ZERO)]))
    stepped = {each.of for each in t.walk(whole) if isinstance(each, t.Step)}
    formulas = {
        f: formula
        for f in problem.samples
        if isinstance(f, t.Function) and f not in stepped
        if (formula := (_quadratic if f.codomain == t.SCALAR else _affine)(f, problem, example, sizes))
    }
    if formulas:
        yield Witness(tuple(values.items()), tuple(_once(tables | formulas)))
    if evaluation.inexact:
        with suppress(Rejected):
            tables = _at_exact_points(problem, values, tables, lambda u: written(evaluation.value(u), u.shape))
    yield Witness(tuple(values.items()), tuple(_once(tables)))


def _once(tables: Tables) -> Iterator[tuple[t.Function | t.Region, t.Definition | Samples]]:
    for f, given in tables.items():
        yield f, Samples(tuple(dict.fromkeys(given.rows))) if isinstance(given, Samples) else given


def _at_exact_points(
    problem: Problem, values: dict[t.Sym | t.At, t.Term], tables: Tables, chosen: Callable[[t.Term], t.Term]
) -> Tables:
    """The tables with the roots that were rounded put back: the basis vectors stay, and the points follow from them."""
    evaluation = problem.evaluation
    point = Point(Witness(tuple(values.items())), ())
    # Children come first, so each member that a recurrence made finds the earlier ones known.
    for u in list(evaluation.known):
        if u in evaluation.made:
            point.known[u] = point.value(evaluation.made[u])
        elif isinstance(u, t.Grad | t.Step | t.Apply) and isinstance(evaluation.known[u], dict) and not unfolded(u):
            point.known[u] = point.value(chosen(u))

    def exact(u: t.Term) -> t.Term:
        grid = tuple(tuple(map(reals.form, row)) for row in point.value(u))
        return grid[0][0] if len(grid) == len(grid[0]) == 1 else t.Matrix(grid)

    found = dict(tables)
    for f, samples in problem.samples.items():
        if samples and isinstance(table := tables[f], Samples):
            pairs = zip(samples, table.rows, strict=True)
            rows = [
                (exact(x.term), slope if x.why is None else exact(x.why.slope), value) for x, (_, slope, value) in pairs
            ]
            found[f] = Samples(tuple(rows))
    return found


def _affine(F: t.Function, problem: Problem, example: Example, sizes: dict[t.Sym, int]) -> t.Definition | None:
    """The map a z + b of an operator on a line, through its first sample and another if it has one."""
    if len(example.axes) > 1 or any(_size(dim, sizes) > 1 for dim in F.domain):
        return None
    rows = [(dot(x.point, example.axes[0]), dot(x.gradient, example.axes[0])) for x in problem.samples[F]]
    place, image = rows[0] if rows else (0, 0)
    low, _ = problem.classes[F].curvature
    a = next((mpq(y - image) / (x - place) for x, y in rows if x != place), mpq(max(low or 0, 0)))
    z = t.Sym("z")
    return t.Definition(F.name, (z,), t.term(fraction(a)) * z + fraction(image - a * place))


def _sizes(variables: list[t.Node], shape: t.Shape, rank: int) -> dict[t.Sym, int]:
    """The least dimensions that hold the example."""
    sizes = {symbol: 1 for variable in variables for symbol in t.variables(variable) if symbol is not variable}
    for dim in shape:
        if isinstance(dim, t.Term):
            return sizes | {symbol: max(1, rank + 1 - _size(dim, sizes)) for symbol in dim.free}
    return sizes


def _size(dim: t.Dim, sizes: dict[t.Sym, int]) -> int:
    match dim:
        case t.Sym():
            return sizes[dim]
        case t.Add((t.Sym() as symbol, t.Num(extra))):
            return sizes[symbol] + int(extra)
    assert isinstance(dim, int)
    return dim


def _names(variables: list[t.Node], problem: Problem) -> list[t.Sym | t.At]:
    """The symbols, and the members that no recurrence fixes."""
    evaluation = problem.evaluation
    starts = [
        family[k]
        for family, rule in evaluation.recurrences.items()
        for k in range(family.first, rule.first + rule.offset)
    ]
    named = [*variables, *starts, *evaluation.defined, *evaluation.basis]
    return [each for each in named if isinstance(each, t.Sym | t.At)]


def _quadratic(f: t.Function, problem: Problem, example: Example, sizes: dict[t.Sym, int]) -> t.Definition | None:
    """The formula a z^2 + b z + c of a function on a line, if its samples lie on one."""
    if len(example.axes) > 1 or any(_size(dim, sizes) > 1 for dim in f.domain) or not problem.samples[f]:
        return None
    (axis,), scalars = example.axes, example.scalars
    rows = [(dot(x.point, axis), dot(x.gradient, axis), scalars.get(x.value, 0)) for x in problem.samples[f]]
    place, slope, height = rows[0]
    low, _ = problem.classes[f].curvature
    a = next(((g - slope) / (x - place) for x, g, _ in rows if x != place), mpq(max(low or 0, 0))) / 2
    b = slope - 2 * a * place
    c = height - (a * place + b) * place
    if any((g, value) != (2 * a * x + b, (a * x + b) * x + c) for x, g, value in rows):
        return None
    z = t.Sym("z")
    parts = [u if k == 1 else t.term(fraction(k)) * u for k, u in ((a, z**2), (b, z)) if k]
    parts += [t.term(fraction(c))] if c else []
    return t.Definition(f.name, (z,), t.Add(tuple(parts)) if parts[1:] else parts[0] if parts else t.ZERO)
