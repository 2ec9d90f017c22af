"""Equations that are off by no more than the rounding of their decimals. This only excuses, so floats will do."""

import re
from fractions import Fraction
from functools import reduce
from operator import add

from verify import terms as t
from verify.search.suggest.places import Side, parts, unsigned
from verify.search.suggest.screen import Screen

DECIMAL = re.compile(r"(\d*)(?:\.|\{[.,]\})(\d+)")
MOST_DECIMALS = 24


def is_rounded(claim: t.Claim, source: str) -> bool:
    """Whether the sides are as close as half a unit in the last place of each decimal can bring them."""
    goal = claim.goal
    if not isinstance(goal, t.Rel) or goal.op != "=":
        return False
    halves: dict[Fraction, Fraction] = {}
    for whole, digits in DECIMAL.findall(source):
        value, half = Fraction(f"{whole or 0}.{digits}"), Fraction(1, 2 * 10 ** len(digits))
        halves[value] = min(half, halves.get(value, half))
    difference = t.Add((goal.left, -goal.right))
    results = [unsigned(side) for side in (goal.left, goal.right)]
    decimals = [each for each in dict.fromkeys(parts(difference)) if isinstance(each, t.Num) and each.value in halves]
    # The 0.1 of 0.1 + 0.2 is meant as it stands, and the 0.3 of 1/3 = 0.3 is not.
    rounded = [each for each in decimals if each in results or each.value >= 20 * halves[each.value]]
    rounded = rounded or [each for each in decimals if not all(set(parts(side)) & set(decimals) for side in results)]
    if not 0 < len(rounded) <= MOST_DECIMALS:
        return False
    side = Side(difference)
    moves = [side.replaced(each, t.term(each.value + halves[each.value]), None) - difference for each in rounded]
    return Screen(claim).holds(t.rel(t.Norm(difference), "<=", reduce(add, map(t.Norm, moves))))
