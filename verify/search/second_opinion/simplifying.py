"""Whether sympy reduces an expression to zero. Each of its methods runs only on what is small enough for it."""

from collections import Counter
from functools import lru_cache, reduce
from math import comb, prod
from operator import add, or_
from typing import TypeAlias

import sympy as sp

from verify.search.second_opinion.written_out import Expr

Powers: TypeAlias = Counter[tuple[Expr, int]]  # the exponent of each factor, given with its length
MOST_MONOMIALS, MOST_FACTORED, MOST_SIMPLIFIED = 20_000, 200, 40


def vanishes(expression: Expr) -> bool:
    if expression == 0:
        return True
    if not _is_small(expression):
        return False
    tidy = sp.bottom_up(expression, _with_plain_arguments)
    if not _is_small(tidy):
        return False
    if sp.expand(sp.together(tidy).as_numer_denom()[0]) == 0:
        return True
    return bool(
        sp.count_ops(tidy) <= MOST_SIMPLIFIED and _monomials(tidy)[0] <= MOST_FACTORED and sp.simplify(tidy) == 0
    )


def _with_plain_arguments(part: Expr) -> Expr:
    """Equal arguments come to look alike, and the logarithm or root of a product comes apart."""
    if isinstance(part, sp.log | sp.Abs) or (part.is_Pow and not part.exp.is_Integer):
        inside, *rest = part.args
        if max(_monomials(inside)) <= MOST_FACTORED:
            top, bottom = sp.expand(inside).as_numer_denom()
            return sp.expand_log(part.func(sp.factor(top) / sp.factor(bottom), *rest))
    elif isinstance(part, sp.Function) and not isinstance(part, sp.Piecewise):
        return part.func(*map(sp.expand, part.args))
    return part


def _is_small(expression: Expr) -> bool:
    return all(max(_monomials(part)) <= MOST_MONOMIALS for part in sp.postorder_traversal(expression))


def _monomials(part: Expr) -> tuple[int, int]:
    """Bounds on the length of the numerator and of the denominator, multiplied out."""
    top, divisors = _as_fraction(part)
    return top, _length(divisors)


def _length(powers: Powers) -> int:
    return prod(comb(min(length, MOST_MONOMIALS) + n - 1, n) for (_, length), n in powers.items())


@lru_cache(maxsize=4096)
def _as_fraction(part: Expr) -> tuple[int, Powers]:
    if part.is_Pow and part.exp.is_Rational:
        n = min(int(abs(part.exp)) + (not part.exp.is_Integer), MOST_MONOMIALS)
        length, divisors = _as_fraction(part.base)
        top, bottom = Counter({(part.base, length): n}), Counter({each: k * n for each, k in divisors.items()})
        return (_length(top), bottom) if part.exp > 0 else (_length(bottom), top)
    if not (part.is_Mul or part.is_Add):
        return 1, Counter()
    tops, bottoms = zip(*map(_as_fraction, part.args), strict=True)
    if part.is_Mul:
        return prod(tops), reduce(add, bottoms)
    common = reduce(or_, bottoms)
    return sum(top * _length(common - bottom) for top, bottom in zip(tops, bottoms, strict=True)), common
