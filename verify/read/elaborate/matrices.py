"""Matrices as authors build them, from rows with dots and from blocks; and eigenvalues, softmax and log-sum-exp."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate import indexing
from verify.read.elaborate.algebra import fitted
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.dots import filled_sum
from verify.read.elaborate.progressions import is_written
from verify.read.errors import Unreadable
from verify.read.shapes.solver import is_unknown
from verify.read.syntax.names import TRANSPOSES
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Grid, Script, Tree
from verify.read.tex.tokens import Token, split, texts

OF_A_VECTOR: dict[str, Callable[[t.Term], t.Term]] = {
    "logsoftmax": lambda u: t.Func("log", t.softmax(u)),
    "logsumexp": t.logsumexp,
    "lse": t.logsumexp,
}
SPECTRAL: dict[tuple[str, str], Callable[[t.Term], t.Term]] = {
    (r"\lambda", "_m a x"): t.LargestEigenvalue,
    (r"\lambda", "_m i n"): t.least_eigenvalue,
    (r"\sigma", "_m a x"): t.OperatorNorm,
}
IDENTITY = "1 is the identity matrix"
HALVES = (["1", "/", "2"], [r"\frac", "{", "1", "}", "{", "2", "}"], ["0", ".", "5"])
OF_A_SQUARE = ("exp", "log", "sin", "cos", "sinh", "cosh")  # which also name functions of a whole matrix


def atom(p: Cursor) -> t.Term | None:
    """logsumexp(z) or λ_max(A), unless a line gives the name a meaning of its own."""
    word = p.here.words.lower() if p.item() else ""
    spectral = SPECTRAL.get((p.peek(), getattr(p.item(1), "label", "")))
    function, length = (spectral, 2) if spectral else (OF_A_VECTOR.get(word), 1)
    if function is None or p.peek(length) not in ("(", "[") or indexing.lookup(p.over(p.items[p.place :][:length])):
        found = indexing.lookup(p) if function and spectral and p.peek(2) == "(" else None
        if function is None or found is None or not found.rest:  # a declared λ alone is another name
            return None
    p.place += length
    return function(p.read(p.bracketed()))


def is_declared(p: Cursor, matrix: t.Term, *qualities: str) -> bool:
    """Whether its own line gives it one of these qualities."""
    entry = p.scope.declaring(matrix) if matrix.shape[0] == matrix.shape[1] != 1 else None
    stated = [each.prop for each in p.scope.declared_with(entry)] if entry else []
    return any(t.Is(matrix, quality) in stated for quality in qualities if stated)


def identity(size: t.Dim) -> t.Term:
    return t.Identity((size, size))


def filled(p: Cursor, digit: Token) -> t.Term:
    """A bold 1, or a 0 or 1 with its size. It is usually a vector."""
    value, needs = t.ONE if digit.text == "1" else t.ZERO, p.notes.forks.needs
    size = p.take() if p.peek() == "_" else None
    parts = split(size.body.tokens, r"\times") if isinstance(size, Script) else []
    rows, *columns = [p.read(parse(part, digit)) for part in parts] or [p.notes.sizes.size()]
    is_square = not columns and p.next_script not in TRANSPOSES
    if is_square and needs(IDENTITY if value is t.ONE else "0 with a size is a square matrix", digit):
        return identity(rows) if value is t.ONE else t.Fill(value, (rows, rows))
    if size is None and needs("a bold 1 is the number", digit):
        return value
    return t.Fill(value, (rows, columns[0] if columns else 1))


def root(base: t.Term, exponent: Tree) -> t.Term | None:
    """A^{1/2} or A^{-1/2}."""
    spelled = texts(exponent.tokens)
    if spelled in HALVES:
        return t.MatrixRoot(base)
    return t.Inverse(t.MatrixRoot(base)) if spelled[:1] == ["-"] and spelled[1:] in HALVES else None


def note_entrywise(notes: Notes, claim: t.Claim) -> None:
    """e^A and log A are usually the matrix exponential and logarithm."""
    for u in t.walk(claim):
        if isinstance(u, t.Func) and u.name in OF_A_SQUARE and u.shape[0] == u.shape[1] != 1:
            if u.name == "exp":
                notes.guesses.append("exp of a matrix may be entrywise or the matrix exponential")
            else:
                notes.by_convention(f"{u.name} of a square matrix was taken of each entry")


def _is_dots(cell: Tree) -> bool:
    return texts(cell.tokens) in ([v.DOTS], [])


def has_dots(grid: Grid) -> bool:
    return any(texts(cell.tokens) == [v.DOTS] for row in grid.rows for cell in row)


def _run(p: Cursor, parts: Sequence[t.Term | None], at: Token) -> t.Fold:
    """u_1, u_2, …, u_N as the sum that has those terms. None stands for the dots."""
    *first, dots, last = parts
    if dots is not None or last is None or not first or None in first:
        raise Unreadable("dots in a matrix stand between its first entries and its last", at)
    whole, count = filled_sum([each for each in first if each is not None], last, at, p.notes)
    if count != len(first) or not isinstance(whole, t.Fold) or whole.first is not t.ONE:
        raise Unreadable("the rows or columns of a matrix with dots must be numbered from 1", at)
    if first[0] is None or not is_written(whole.at(1), first[0]):  # a sum may have been turned round
        raise Unreadable("the rows or columns of a matrix with dots must be numbered upwards", at)
    return whole


def dotted(p: Cursor, grid: Grid) -> t.Term:
    """Rows one above another, or columns side by side."""
    is_stack = all(len(row) == 1 for row in grid.rows)
    if not is_stack and len(grid.rows) > 1:
        raise Unreadable("dots are read in one column of rows, or in one row of columns", grid.start)
    run = _run(p, [None if _is_dots(cell) else p.read(cell) for row in grid.rows for cell in row], grid.start)
    line = run.body if is_stack else run.body.T
    if line.shape[0] != 1:
        raise Unreadable("with dots, only rows are stacked and only columns stand side by side", grid.start)
    other = t.fresh(t.Sym("b", kind="integer"), line, taken=[run.index.name])
    entry = t.Entry(line.operand, other, t.ONE) if isinstance(line, t.Transpose) else t.Entry(line, t.ONE, other)
    table = t.Table((run.index, other), (run.last, line.shape[1]), line if line.is_scalar else entry)
    return table if is_stack else table.T


def blocks(rows: tuple[tuple[t.Term, ...], ...], at: Token) -> t.Term:
    """A 0 or an I takes its size from its row and its column."""

    def size(line: Sequence[t.Term], side: int) -> t.Dim | None:
        return next((u.shape[side] for u in line if u is not t.ZERO and not is_unknown(u.shape[side])), None)

    if len({len(row) for row in rows}) > 1:
        raise Unreadable("the rows must have the same length", at)
    heights, widths = [size(row, 0) for row in rows], [size(column, 1) for column in zip(*rows, strict=True)]
    for r, row in enumerate(rows):
        for c in (c for c, each in enumerate(row) if isinstance(each, t.Identity)):
            heights[r], widths[c] = heights[r] or widths[c], widths[c] or heights[r]
    if None in heights or None in widths:
        raise Unreadable("the size of a block is not clear; write I_n", at)
    return t.Blocks(
        tuple(
            tuple(fitted(u, (heights[r] or 1, widths[c] or 1)) for c, u in enumerate(row)) for r, row in enumerate(rows)
        )
    )
