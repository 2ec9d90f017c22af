"""The check at the leaves of a proof: D * goal = a sum of terms whose signs are known, as an exact identity."""

from collections.abc import Callable
from math import lcm

from gmpy2 import mpq, mpz

from verify.kernel.algebra.rational import Value, add, indices_in, product
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, NONZERO, POSITIVE, Signs, of_product, of_sum, within
from verify.kernel.algebra.sums import total, unused_indices
from verify.kernel.evidence import Gram, Rejected, Source, Square, Summand
from verify.kernel.meaning.context import Context
from verify.terms import FALSE, Node, Norm, Prop, Rel, Term, inner, rel

ROUNDED_BITS = 40
SIGNS = {"=": NIL, "<": POSITIVE, ">": POSITIVE, "<=": NONNEGATIVE, ">=": NONNEGATIVE}


def margin(prop: Prop) -> tuple[Term, Signs]:
    """The larger side of a relation minus the smaller, and the signs that the relation allows it."""
    match rel(0, "<", 0) if prop is FALSE else prop:
        case Rel(left, "!=", right):
            return Norm(left - right) ** 2, POSITIVE
        case Rel(left, op, right):
            return right - left if op in ("<", "<=") else left - right, SIGNS[op]
    raise Rejected("only relations can be combined")


def check_combination(
    context: Context, goal: Prop, args: tuple[Node, ...], establish: Callable[[Source], Prop]
) -> None:
    scale, *summands = args
    target, wanted = margin(goal)
    if not (isinstance(scale, Term) and scale.is_scalar and target.is_scalar) or context.missing(scale):
        raise Rejected("a combination proves a scalar relation, times a scalar that has a value")
    if not within(context.sign(scale), NONZERO if wanted == NIL else POSITIVE):
        raise Rejected("the common denominator is not evidently positive")
    values, signs = [-context.algebra.value(scale) * context.algebra.value(target)], NIL
    for summand in summands:
        if not isinstance(summand, Summand):
            raise Rejected("a combination is made of summands")
        value, sign = _summand(context, summand, establish)
        values.append(value)
        signs = of_sum(signs, sign)
    if not within(signs, wanted):
        raise Rejected("the summands do not have the sign that the goal needs")
    if add(values).top:
        raise Rejected("the summands do not add up to the goal")


def _summand(context: Context, summand: Summand, establish: Callable[[Source], Prop]) -> tuple[Value, Signs]:
    weight, algebra = summand.weight, context.algebra
    written = [weight, *[u for each in summand.factors if isinstance(each, Square | Gram) for u in each.children]]
    if any(map(context.missing, written)):
        raise Rejected("a weight or a square may have no value")
    values, signs = [], POSITIVE
    for factor in summand.factors:
        if isinstance(factor, Gram):
            value, sign = _gram(context, factor), NONNEGATIVE
        else:
            part, sign = (
                (Norm(factor.root) ** 2, NONNEGATIVE) if isinstance(factor, Square) else margin(establish(factor))
            )
            if not part.is_scalar and len(summand.factors) == 1:
                return algebra.value(inner(weight, part)), NIL
            value = algebra.value(part + 0)  # adding 0 refuses a matrix
        values.append(value)
        signs = of_product(signs, sign)
    return product([algebra.value(weight + 0), *values]), NIL if signs == NIL else of_product(
        signs, context.sign(weight)
    )


def _gram(context: Context, gram: Gram) -> Value:
    vectors, algebra = gram.vectors, context.algebra
    if len({each.shape for each in vectors}) != 1 or {len(vectors)} != {len(gram.matrix), *map(len, gram.matrix)}:
        raise Rejected("a Gram matrix needs one row and one column for each of its vectors, all of one shape")
    matrix = [[mpq(entry.numerator, entry.denominator) for entry in row] for row in gram.matrix]
    if not is_positive_semidefinite(matrix):
        raise Rejected("the Gram matrix is not positive semidefinite")
    i, j = unused_indices(2, indices_in(vectors))
    entries = [algebra.entry(vector, i, j) for vector in vectors]
    # Each pair is taken once, and counted twice off the diagonal.
    rows = [
        add([entries[c].scaled(row[c] * (1 + (c > r))) for c in range(r, len(row))]) for r, row in enumerate(matrix)
    ]
    body = add([entry * row for entry, row in zip(entries, rows, strict=True)])
    return total(algebra, body, {k: algebra.size(n) for k, n in zip((i, j), vectors[0].shape, strict=True) if n != 1})


def is_positive_semidefinite(matrix: list[list[mpq]]) -> bool:
    if any(entry != matrix[c][r] for r, row in enumerate(matrix) for c, entry in enumerate(row)):
        return False
    # Short numbers first. Rounding moves each entry by less than 1, and so each eigenvalue by less than the size.
    largest = max((row[r] for r, row in enumerate(matrix)), default=0)
    if largest > 0 and _eliminates(_whole(matrix, 2**ROUNDED_BITS / largest, less=len(matrix))):
        return True
    return _eliminates(_whole(matrix, lcm(*[int(entry.denominator) for row in matrix for entry in row]), less=0))


def _whole(matrix: list[list[mpq]], scale: mpq, less: int) -> list[list[mpz]]:
    """The upper triangle, scaled and rounded, with `less` taken from the diagonal."""
    return [[mpz(row[r] * scale) - less, *[mpz(each * scale) for each in row[r + 1 :]]] for r, row in enumerate(matrix)]


def _eliminates(rows: list[list[mpz]]) -> bool:
    """Whether it is positive semidefinite, by fraction-free elimination, whose pivots are the leading minors."""
    previous = mpz(1)
    while rows:
        (pivot, *edge), *rows = rows
        if pivot < 0 or (pivot == 0 and any(edge)):
            return False
        if pivot:
            rows = [
                [(pivot * entry - edge[r] * other) // previous for entry, other in zip(row, edge[r:], strict=True)]
                for r, row in enumerate(rows)
            ]
            previous = pivot
    return True
