"""Claims whose truth does not depend on which norm, or which base of the logarithm, is meant."""

from __future__ import annotations

from functools import cache

from verify import terms as t

UNEVEN = -(10**6)  # the degree of what is not homogeneous


def is_alike_in_every_norm(claim: t.Claim) -> bool:
    """Whether it bounds one norm of a linear combination of free vectors by a nonnegative sum of others.

    If that holds in the Euclidean norm, it holds on a line. Any norm of the small side is the value of a linear form
    that the norm bounds (Hahn and Banach), and that form takes all the vectors to a line.
    """
    goal = claim.goal
    if (
        not isinstance(goal, t.Rel)
        or goal.op not in ("<=", ">=", "=")
        or not all(map(_is_of_numbers, claim.hypotheses))
    ):
        return False
    orders = {"<=": [(goal.left, goal.right)], ">=": [(goal.right, goal.left)]}
    both = [(goal.left, goal.right), (goal.right, goal.left)]
    return all(_is_one_norm(small) and _is_a_sum_of_norms(large) for small, large in orders.get(goal.op, both))


def _is_of_numbers(node: t.Node) -> bool:
    return all(each.is_scalar for each in t.walk(node) if isinstance(each, t.Term))


def _is_linear(vector: t.Term) -> bool:
    match vector:
        case t.Add(parts):
            return all(map(_is_linear, parts))
        case t.Neg(part) | t.Fold("sum", _, _, _, part) | t.Apply(t.Definition(_, (), part)):
            return _is_linear(part)
        case t.Mul(factor, part) | t.Div(part, factor):
            return _is_of_numbers(factor) and _is_linear(part)
        case t.Sym() | t.At(t.Family()):
            return not vector.is_scalar and 1 in vector.shape
    return False


def _is_one_norm(side: t.Term) -> bool:
    match side:
        case t.Norm(vector):
            return _is_linear(vector)
        case t.Mul(t.Num(value), part) | t.Div(part, t.Num(value)):
            return value > 0 and _is_one_norm(part)
        case t.Mul(t.Norm(factor), part):
            return _is_of_numbers(factor) and _is_one_norm(part)
    return False


def _is_a_sum_of_norms(side: t.Term) -> bool:
    parts = side.terms if isinstance(side, t.Add) else (side,)
    # Norms of different free vectors vanish one by one, so the claim itself makes their weights nonnegative.
    vectors = {each.right.operand for each in parts if _is_a_weighted_vector(each)}  # type: ignore[attr-defined]
    return len(vectors) == len(parts) or all(
        _is_one_norm(each.body if isinstance(each, t.Fold) and each.op == "sum" else each) for each in parts
    )


def _is_a_weighted_vector(part: t.Term) -> bool:
    match part:
        case t.Mul(weight, t.Norm(t.Sym() as vector)):
            return _is_of_numbers(weight) and _is_linear(vector)
    return False


def is_alike_in_every_base(claim: t.Claim) -> bool:
    """Whether a change of base multiplies both sides of each relation in it by one positive number."""

    @cache
    def degree(node: t.Node) -> int:
        parts = [degree(each) for each in node.children if not (isinstance(each, t.Num) and not each.value)]
        if isinstance(node, t.Func) and node.name == "log":
            return UNEVEN if any(parts) else 1
        if UNEVEN in parts or not any(parts):
            return min(parts, default=0)
        match node:
            case t.Mul():
                return sum(parts)
            case t.Div(above, below):
                return degree(above) - degree(below)
            case t.Add() | t.Extremum():
                return parts[0] if len({*parts}) == 1 else UNEVEN
            case t.Rel():
                return 0 if len({*parts}) == 1 else UNEVEN
        is_linear = (inner := _linear_in(node)) is not None and not any(
            degree(c) for c in node.children if c is not inner
        )
        return sum(parts) if is_linear else UNEVEN

    return degree(claim) == 0


def _linear_in(node: t.Node) -> t.Node | None:
    if isinstance(node, t.Definition | t.Integral | t.Total | t.Average) or (
        isinstance(node, t.Fold) and node.op != "prod"
    ):
        return node.body
    if isinstance(node, t.Neg | t.Norm | t.Expectation | t.Transpose):
        return node.operand
    return node.function if isinstance(node, t.Apply | t.Grad | t.Hess) else None
