"""Iris (Fisher 1936) and the Wisconsin breast-cancer data (Wolberg, Street, Mangasarian) come from scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression

from verify import check_data
from verify.apps.data.command import run
from verify.apps.data.findings import findings, headline
from verify.terms import Has

IRIS = load_iris()
X, SPECIES = IRIS.data[50:], IRIS.target_names[IRIS.target[50:]]


def needs_strong_convexity(guarantee):
    return any(isinstance(each, Has) and each.property == "strongly convex" for each in guarantee.claim.hypotheses)


def test_iris_has_a_minimiser_but_no_linear_rate():
    report = check_data(X, SPECIES, steps=300)
    assert (round(report.L, 2), report.mu, round(report.optimum, 6)) == (1909.90, 0, 5.949273)
    assert report.minimizer_unique
    assert report.stationary
    assert report.scaling_gain > 10
    assert {needs_strong_convexity(each) for each in report.guarantees if each.is_rate} == {False}
    assert {each.applies for each in report.guarantees if needs_strong_convexity(each)} == {False}


def test_iris_with_a_ridge_has_the_linear_rate_and_the_optimum_of_scikit_learn():
    report = check_data(X, SPECIES, ridge=1)
    ones = np.column_stack([np.ones(len(X)), X])
    peer = LogisticRegression(C=1, fit_intercept=False, solver="newton-cholesky", tol=1e-12).fit(ones, SPECIES)
    assert report.weights == pytest.approx(peer.coef_[0], abs=1e-8)
    linear = [each for each in report.guarantees if each.is_rate and needs_strong_convexity(each)]
    assert linear
    assert all(each.observed_steps <= each.promised_steps for each in linear)
    assert all(each.broken_at is None for each in report.guarantees)


def test_breast_cancer_is_separated():
    x, y = load_breast_cancer(return_X_y=True)
    report = check_data(x, y, steps=50)
    assert report.separation.kind == "complete"
    assert (report.minimizer_exists, report.optimum, report.weights) == (False, None, None)
    assert any(each.applies and each.checked == 51 for each in report.guarantees)
    assert not any(each.applies and each.observed_steps for each in report.guarantees)


def test_a_ridge_gives_quasi_separated_data_a_minimiser():
    x, y = [0, 1, 1, 2], [0, 0, 1, 1]
    assert "2 rows on the boundary" in dict(findings(check_data(x, y, steps=20)))["Minimiser"]
    assert check_data(x, y, 0.5, steps=20).stationary


def test_collinear_columns_are_named_and_leave_the_optimum_as_it_is():
    report = check_data(np.column_stack([X, 2 * X[:, 0]]), SPECIES, steps=20)
    assert (report.minimizer_exists, report.minimizer_unique) == (True, False)
    assert round(report.optimum, 6) == 5.949273
    assert report.weights[5] == pytest.approx(2 * report.weights[1])
    assert "2·'x1' - 1·'x5' is 0" in dict(findings(report))["Collinear"]


def test_columns_that_are_collinear_but_for_rounding():
    report = check_data(np.column_stack([X, X[:, 0] / 3 + X[:, 1]]), SPECIES, steps=20)
    assert "in floating point it is not unique" in headline(report)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_optimum_does_not_depend_on_the_units(scale):
    assert round(check_data(X * [scale, 1, 1, 1], SPECIES, steps=20).optimum, 6) == 5.949273


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([[1.0], [np.nan]], [0, 1], {}, r"row 1 .*column 'x1': nan is not a finite"),
        ([["a"], ["b"]], [0, 1], {}, "table of numbers"),
        ([1, 2, 3], [0, 1], {}, "one label"),
        ([1, 2], [0, None], {}, "label is missing"),
        ([1, 2], [0, 1], {"ridge": -1}, "ridge"),
        ([1, 2], [0, 1], {"accuracy": 0}, "accuracy"),
    ],
)
def test_bad_arrays(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        check_data(x, y, **options)


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "doses.csv").write_text("<i>dose</i> [red],cured\n1,no\n2,yes\n3,no\n4,yes\n")
    return path


def test_the_command_prints_and_writes_its_findings(table, tmp_path, capsys):
    assert run(table, "cured", "1/2", tmp_path / "out.json", tmp_path / "out.html", steps=5) == 0
    assert "stopped at the budget of 5 steps" in capsys.readouterr().out
    saved = json.loads((tmp_path / "out.json").read_text())
    assert saved["schema"] == 1
    data = saved["data"]
    assert (data["rows"], data["features"], data["mu"], data["minimizer_exists"]) == (4, 1, 0.5, True)
    w = np.array(data["weights"])
    margins = np.array([-1, 1, -1, 1]) * (w[0] + w[1] * np.arange(1, 5))
    assert data["optimum"] == pytest.approx(np.logaddexp(0, -margins).sum() + w @ w / 4)
    assert "&lt;i&gt;dose" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_the_command_refuses_with_status_2_and_keeps_the_data(table, capsys):
    before = table.read_text()
    assert run(table, "dose") == run(table, "cured", "much") == run(table, "cured", json=table) == 2
    assert run(table, "cured", html=table / "page.html", steps=5) == 2
    errors = capsys.readouterr().err
    assert all(words in errors for words in ("'<i>dose</i> [red]'", "not 'much'", "is the data", "cannot write"))
    assert table.read_text() == before
