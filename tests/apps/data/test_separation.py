from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import linprog

from verify.apps.data.dataset import from_arrays
from verify.apps.data.farkas import cut_off
from verify.apps.data.separation import separation


def margins(x, y, direction):
    rows = [[Fraction(1), *(Fraction(str(entry)) for entry in row)] for row in np.reshape(x, (len(y), -1))]
    return [(2 * int(label) - 1) * np.dot(row, direction) for row, label in zip(rows, y, strict=True)]


def kind_by_a_float_solver(x, y):
    """Reliable on small integers."""
    signed = np.column_stack([np.ones(len(y)), x]) * (2 * y - 1)[:, None]
    if linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None)).success:
        return "complete"
    gain = -linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun
    return "quasi-complete" if gain > 1e-6 else "none"


def test_small_tables_agree_with_another_solver_and_carry_their_evidence():
    random, seen = np.random.default_rng(0), set()
    for _ in range(150):
        x = random.integers(-1, 2, (random.integers(3, 13), random.integers(1, 4)))
        y = np.array([0, 1, *random.integers(2, size=len(x) - 2)])
        found = separation(from_arrays(x, y))
        seen.add(found.kind)
        assert found.kind == kind_by_a_float_solver(x, y)
        if found.direction:
            each = margins(x, y, found.direction)
            assert min(each) >= 0 < max(each)
            assert each.count(0) == found.ties
        else:
            assert len(found.collinear) == x.shape[1] + 1 - np.linalg.matrix_rank(np.column_stack([y * 0 + 1, x]))
            assert not any(any(margins(x, y, direction)) for direction in found.collinear)
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("first_positive", "kind"),
    [(1.0000000000000002, "complete"), (1.0, "quasi-complete"), (0.9999999999999999, "none")],
)
def test_the_last_digit_decides(first_positive, kind):
    assert separation(from_arrays([0, 1, first_positive, 2], [0, 0, 1, 1])).kind == kind


def test_ties_are_those_of_the_decimals_as_written():
    """0.1 + 0.2 and 0.3 + 0 are equal on paper, and not as floats."""
    x = [[0.1, 0.2], [0.3, 0], [0, 0.3], [1, 1], [0, 0]]
    found = separation(from_arrays(x, [1, 0, 0, 1, 0]))
    assert (found.kind, found.direction, found.ties) == ("quasi-complete", (-3, 10, 10), 3)


def test_one_row_among_thousands_decides():
    random = np.random.default_rng(1)
    x, y = random.normal(size=(3000, 3)), random.integers(2, size=3000)
    x[:, 0], y[[1234, 2345]] = 0, (1, 0)
    assert separation(from_arrays(x, y)).collinear == ((0, 1, 0, 0),)
    x[1234, 0] = 1e-30
    assert separation(from_arrays(x, y)).kind == "quasi-complete"
    x[2345, 0] = 1
    found = separation(from_arrays(x, y))
    assert (found.kind, found.collinear) == ("none", ())


@pytest.mark.parametrize("start", [(), (0, 1), (0, 0), (1, 2), (2, 6)])
def test_a_bad_hint_from_the_float_solver_changes_no_answer(start):
    rows = [[fmpq(1), fmpq(0)], [fmpq(1), fmpq(1)], [fmpq(1), fmpq(2)]]
    assert cut_off(rows, [fmpq(2), fmpq(1)], start) is None
    a, b = cut_off(rows, [fmpq(1), fmpq(3)], start)
    assert a + 3 * b < 0 <= min(a, a + b, a + 2 * b)
