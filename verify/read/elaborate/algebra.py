"""Putting terms together by their types: what a product of vectors means, and how large an unsized I or 0 is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

from verify.read.elaborate.cursor import Factor, Notes
from verify.read.errors import Misfit, Mismatch, Unreadable
from verify.read.shapes.solver import UNKNOWN, Solver, is_unknown
from verify.read.tex.tokens import Token
from verify.terms import (
    ONE,
    ZERO,
    Add,
    Dim,
    Div,
    Fill,
    Hadamard,
    Identity,
    Mul,
    Neg,
    Node,
    Num,
    Prop,
    Rel,
    Shape,
    ShapeError,
    Sym,
    Term,
    fresh,
    inner,
    substitute,
    walk,
    zero,
)
from verify.terms.printing.text import text

ADDED_NUMBER = r"a number is added to a vector or matrix; write \mathbf{1} or I"


def need_sizes(node: Node, at: Token | None) -> None:
    if any(map(is_unknown, node.free)):
        raise Unreadable(r"the size of I or of a vector of ones is not clear; write I_n or \mathbf{1}_n", at)


def of_any_size(goal: Prop) -> Prop:
    """In a I + b I = (a + b) I the size does not matter, since no number is made of it."""
    if not isinstance(goal, Rel) or not is_unknown(size := goal.left.shape[0]):
        return goal
    if any(isinstance(part, Term) and part.is_scalar and size in part.free - {part} for part in walk(goal)):
        return goal
    return substitute(goal, {size: fresh(Sym("n", kind="count"), goal)})


def _sized(part: Term, pairs: Iterable[tuple[Dim, Dim]]) -> Term:
    solver = Solver()
    for have, want in pairs:
        if is_unknown(have) and want != 1:
            solver.unify(have, want)
    return solver.solved(part)


def fitted(part: Term, shape: Shape) -> Term:
    """`part` with the given shape, if it is 0 or its size was left open."""
    return zero(shape) if part is ZERO else _sized(part, zip(part.shape, shape, strict=True))


def alike(parts: Sequence[Term]) -> list[Term]:
    """Terms that should share one shape, with open sizes filled in."""
    model = min(parts, key=lambda part: (part is ZERO, any(map(is_unknown, part.shape))))
    return [fitted(part, model.shape) for part in parts]


def mismatch(error: ShapeError, notes: Notes, at: Token) -> Unreadable:
    message = " ".join("any" if word.startswith(UNKNOWN) else word for word in str(error).replace(";", " ;").split())
    if notes.may_be_scalar and "scalar" in message:
        return Unreadable(notes.may_be_scalar, at)
    return (Mismatch if notes.shapes_are_sure else Misfit)(message.replace(" ;", ";"), at)


def total(parts: Sequence[Term], notes: Notes, at: Token) -> Term:
    if len(parts) == 1:
        return parts[0]
    parts = _with_a_bias(_broadcast(alike(parts), notes), notes)
    parts = with_identities(parts, notes) if any(part.is_scalar and part.free for part in parts) else parts
    try:
        return Add(tuple(parts))
    except ShapeError as error:
        if all(not part.free for part in parts if part.is_scalar) and any(part.is_scalar for part in parts):
            arrays = [part for part in parts if not part.is_scalar]
            if len(shapes := {part.shape for part in arrays}) > 1 or 1 in shapes.pop() or notes.claimed is None:
                raise Misfit(ADDED_NUMBER, at) from None
            notes.guesses.append(ADDED_NUMBER)  # either way it is a matrix, so the shapes can still be judged
            return Add(tuple(Fill(part, arrays[0].shape) if part.is_scalar else part for part in parts))
        raise mismatch(error, notes, at) from None


def with_identities(parts: Sequence[Term], notes: Notes) -> Sequence[Term]:
    """The other reading of A + λ and A A⁻¹ = 1, by an author who writes no I. A trace or a norm is a slip there."""
    numbers, shapes = [part for part in parts if part.is_scalar], {part.shape for part in parts if not part.is_scalar}
    if not numbers or len(shapes) != 1 or len({*(shape := shapes.pop())}) != 1 or notes.style.writes_identity:
        return parts
    is_plain = all(each.is_scalar for each in walk(*numbers) if isinstance(each, Term))
    if not (is_plain and notes.may_broadcast and notes.forks.needs("a number stands for that multiple of I")):
        return parts
    return [Mul(part, Identity(shape)) if part.is_scalar else part for part in parts]


def _with_a_bias(parts: Sequence[Term], notes: Notes) -> Sequence[Term]:
    """The other reading of X W + b, for a batch of inputs."""
    layer, *others = sorted(parts, key=lambda part: 1 in part.shape)
    if len(others) != 1 or not isinstance(layer, Mul) or 1 in (*layer.left.shape, *layer.right.shape):
        return parts
    (rows, columns), bias = layer.shape, others[0] if others[0].shape[1] == 1 else others[0].T
    is_named = not any(isinstance(each, Mul) for each in (others[0], *others[0].children))
    fits = is_named and layer.left is not layer.right.T and bias.shape in ((rows, 1), (columns, 1))
    if not (fits and notes.may_broadcast and notes.forks.needs("a vector is added to each row or column")):
        return parts
    return [layer, bias * Fill(ONE, (1, columns)) if bias.shape[0] == rows else Fill(ONE, (rows, 1)) * bias.T]


def _broadcast(parts: list[Term], notes: Notes) -> list[Term]:
    """A scalar that is added to a vector is added to each entry."""
    arrays = {part.shape for part in parts if not part.is_scalar}
    if not notes.may_broadcast or len(arrays) != 1 or 1 not in (shape := arrays.pop()):
        return parts
    if any(part.is_scalar for part in parts):
        notes.warnings.append("a scalar was added to each entry of a vector")
    return [Fill(part, shape) if part.is_scalar else part for part in parts]


def negative(part: Term) -> Term:
    return Num(-part.value) if isinstance(part, Num) else Neg(part)


def quotient(top: Term, bottom: Term, at: Token) -> Term:
    if not bottom.is_scalar:
        raise Misfit("cannot divide by a vector or matrix", at)
    if isinstance(top, Num) and isinstance(bottom, Num) and bottom.value > 1:
        value = top.value / bottom.value
        if top.value == value.numerator and bottom.value == value.denominator:
            return Num(value)
    return Div(top, bottom)


def times(left: Term, right: Term) -> Term:
    if not left.is_scalar and not right.is_scalar:
        right = _sized(right, [(right.shape[0], left.shape[1])])
        left = _sized(left, [(left.shape[1], right.shape[0])])
    return Mul(left, right)


def product(factors: Sequence[Factor], notes: Notes) -> Term:
    """The matrix product where there is one; else an inner product, if only one reading gives that."""
    arrays = [place for place, factor in enumerate(factors) if not factor.term.is_scalar]
    between = [factor.sign for factor in factors[arrays[0] + 1 : arrays[-1] + 1]] if arrays else []
    at = factors[arrays[-1] if arrays else 0].start
    if "*" in between:
        raise Unreadable(r"* between vectors or matrices is ambiguous; write \odot or a matrix product", at)
    if r"\cdot" in between and all(1 not in factors[place].term.shape for place in arrays):
        notes.may_be_scalar = r"a dot between matrices may be their inner product; write \langle A, B \rangle for that"
    if any(factor.sign == r"\odot" for factor in factors[1:]):
        return _entrywise(factors, notes)
    try:
        return _matrix_product(factors)
    except ShapeError as error:
        vectors = [factors[place].term for place in arrays if factors[place].term.shape[1] == 1]
        dots = [place for place in range(arrays[0] + 1, arrays[-1] + 1) if factors[place].sign == r"\cdot"]
        if len(vectors) == 2 and r"\times" not in between and (dots or len(arrays) == 2):
            middle = dots[-1] if dots else arrays[1]
            try:
                left, right = alike([_matrix_product(factors[:middle]), _matrix_product(factors[middle:])])
                read = inner(left, right)
            except ShapeError:
                raise mismatch(error, notes, at) from None
            if not dots:
                notes.shapes_are_sure = False
                notes.warnings.append(f"a transpose is missing: read as the inner product {text(read)}")
            return read
        if len({factors[place].term.shape for place in arrays}) == 1 or len(vectors) > 2:
            raise Unreadable(f"this product is ambiguous: {error}", at) from None
        raise mismatch(error, notes, at) from None


def _matrix_product(factors: Sequence[Factor]) -> Term:
    done, place = factors[0].term, 1
    while place < len(factors):
        sign, right, start = factors[place]
        place += 1
        # In A x^T y, the row and what follows it make a scalar first.
        if not done.is_scalar and done.shape[1] != 1 and right.shape[0] == 1:
            while not right.is_scalar and place < len(factors) and factors[place].sign != "/":
                right, place = times(right, factors[place].term), place + 1
        done = quotient(done, right, start) if sign == "/" else times(done, right)
    return done


def _entrywise(factors: Sequence[Factor], notes: Notes) -> Term:
    groups: list[list[Factor]] = []
    for factor in factors:
        if factor.sign == r"\odot" or not groups:
            groups.append([])
        groups[-1].append(factor)
    if any(sum(not factor.term.is_scalar for factor in group) != 1 for group in groups):
        raise Unreadable(
            r"\odot needs a vector or matrix on each side, with brackets around products", groups[1][0].start
        )
    try:
        return reduce(Hadamard, alike([_matrix_product(group) for group in groups]))
    except ShapeError as error:
        raise mismatch(error, notes, groups[1][0].start) from None
