"""Several gradients at once, changed arguments, and dropped minibatches."""

import numpy as np
import pytest

from verify import check_code

LAYER = r"let W \in \mathbb{R}^{m \times n}; let x \in \mathbb{R}^n; let g \in \mathbb{R}^m; define J = g^T \tanh(W x)"
GRADIENTS = (r"\frac{\partial J}{\partial W}", r"\frac{\partial J}{\partial x}")
MEAN = r"\frac{1}{N} \sum_{i=1}^N a_i", r"let a_i \in \mathbb{R} for i = 1..N"


def test_a_tuple_of_gradients():
    def backward(W, x, g):
        delta = g * (1 - np.tanh(W @ x) ** 2)
        return np.outer(delta, x), W.T @ delta

    def slip(W, x, g):
        return backward(W, x, g)[0], W.T @ g

    assert check_code(backward, GRADIENTS, LAYER, examples=20, extremes=False).trials > 5
    with pytest.raises(AssertionError, match="Value 2 of slip computes a wrong formula"):
        check_code(slip, GRADIENTS, LAYER, examples=20, extremes=False)


def test_the_textbook_slope_of_tanh_is_no_failure():
    assert check_code(lambda z: 1 - np.tanh(z) ** 2, r"\frac{d}{dz} \tanh(z)", r"let z \in \mathbb{R}").trials > 20


def test_a_dropped_last_minibatch():
    def mean(a):
        starts = range(0, max(len(a) - 31, 1), 32)
        return sum(a[k : k + 32].sum() for k in starts) / len(a)

    assert check_code(lambda a: a.mean(), *MEAN, examples=20).trials > 5
    with pytest.raises(AssertionError, match="wrong formula"):
        check_code(mean, *MEAN, examples=20)


def test_a_changed_argument():
    def mean(a):
        a /= len(a)
        return a.sum()

    assert check_code(mean, *MEAN, examples=20, in_place=True).trials > 5
    with pytest.raises(AssertionError, match="changes its argument a"):
        check_code(mean, *MEAN, examples=20)
