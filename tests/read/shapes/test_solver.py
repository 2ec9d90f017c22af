"""Shapes follow from their use, over any number of formulas together."""

import pytest

from verify.read import read_term
from verify.read.context.scope import Scope
from verify.read.shapes.constraints import Constraints
from verify.read.shapes.solver import SCALAR_FIRST, VECTOR_FIRST, Solver
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import tokenize
from verify.terms import SCALAR, Sym, describe

m, n = Sym("m", kind="count"), Sym("n", kind="count")


def solved(solver, shape, forms=SCALAR_FIRST):
    found = solver.choose([(shape, forms)])
    return found and found.found(shape)


@pytest.mark.parametrize(("result", "factor"), [((m, 1), (n, 1)), ((m, n), SCALAR), ((m, m), (n, m)), ((n, 1), None)])
def test_a_factor_follows_from_the_product(result, factor):
    solver = Solver()
    unknown = solver.shape()
    solver.same(solver.product((m, n), unknown), result)
    assert solved(solver, unknown) == factor


def test_what_is_open_follows_the_preference():
    solver = Solver()
    unknown = solver.shape()
    assert solved(solver, unknown) == SCALAR
    assert solver.choose([(unknown, VECTOR_FIRST)]).completed(unknown, n) == (n, 1)


def test_a_clash_is_counted_and_the_other_constraints_still_tell():
    solver = Solver()
    unknown = solver.shape()
    solver.same((m, 1), (n, 1))
    solver.same(unknown, (n, 1))
    assert (solver.clashes, solved(solver, unknown)) == (1, (n, 1))


def test_formulas_are_solved_together():
    constraints = Constraints(Scope())
    for source in ("y = A x", r"s = x^T x", r"s \le 1", "z = y + x"):
        constraints.of(parse(standardized(tokenize(source))), {})
    shapes = constraints.solve([(each.shape, SCALAR_FIRST) for each in constraints.unknown.values()])
    found = {str(each.name): shape for each, shape in zip(constraints.unknown.values(), shapes, strict=True)}
    assert found == {"y": (n, 1), "A": SCALAR, "x": (n, 1), "s": SCALAR, "z": (n, 1)}


@pytest.mark.parametrize(
    ("body", "shape"),
    [
        ("w^2", "a scalar"),
        (r"\|X w - y\|^2", "a vector of length n"),
        ("w^T X X^T w", "a vector of length m"),
        (r"\|w - X\|_F", "a matrix of size m by n"),
        (r"\|X^T g(w) - X^T y\|", "a vector of length n"),
    ],
)
def test_a_parameter_has_the_shape_that_its_body_needs(body, shape):
    lines = r"let X \in \mathbb{R}^{m \times n}, y \in \mathbb{R}^m", "define g(u) = X u", f"define f(w) = {body}"
    point, _ = read_term("w_*", "\n".join([*lines, "let w_* minimize f"]))
    assert describe(point.shape) == shape
