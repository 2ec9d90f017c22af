"""What a results file shows of a claim determines it, and what it shows of a witness is true."""

import pytest
from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Witness
from verify.report.evidence import readable_values
from verify.report.sides import says, written_sides
from verify.report.statement import readable_claim, unseen_sizes
from verify.terms.codec import FormatError, decode, encode

x, y, n = t.Sym("x"), t.Sym("y"), t.Sym("n", kind="count")
xs, i = t.Family("x", t.SCALAR, 1, n), t.Sym("i", kind="integer")


def shown(goal, *hypotheses):
    return readable_claim(t.Claim(hypotheses, goal))


@pytest.mark.parametrize(
    "name",
    [
        "x_*",
        r"\tilde{w}",
        r"\mathrm{softplus}",
        "x_1'",
        r"a^{[l]}",
        r"\sigma^2",
        r"\Delta x",
        "lr",
        r"\ell",
        "α",
        r"\text{step-size}",
        r"\boldsymbol{\mu}_{k+1}",
        r"\varepsilon",
    ],
)
def test_a_name_is_shown_as_it_is(name):
    assert shown(t.rel(t.Sym(name), "=", 1))["statement"] == f"{name} = 1"


@pytest.mark.parametrize(
    "name",
    [
        "0",
        "{0}",
        r"\mathbf{1}",
        "y + 1",
        "y-1",
        r"y \implies y",
        r"\frac{y}{y}",
        r"\sqrt{y}",
        " ",
        "y}",
        r"\log",
        "y^{2}",
        "{y}",
        "y",
        "x_1",
        "e^{y}",
        "y^{n+1}",
        "{e}",
        r"y_{\{} - y_{\}}",
        "x_{n}",
        r"\pi",
    ],
)
def test_a_name_that_reads_as_something_else_is_quoted(name):
    odd = t.Definition(name, (), t.ONE)
    assert r"\text{name " in shown(t.rel(odd(), "=", y + xs[1] + t.Pi()))["statement"]


def test_a_bound_symbol_is_told_from_an_abbreviation_of_its_name():
    one = t.Definition("x", (), t.ONE)
    assert shown(t.ForAll(x, t.rel(one(), "=", 1))) != shown(t.ForAll(x, t.rel(x, "=", 1))) | {
        "definitions": ["x := 1"]
    }


def test_a_condition_that_printing_hides_is_listed():
    dropped = t.Definition("", (y,), t.ONE)(t.Func("log", x))
    assert shown(t.rel(x, ">", 0), t.rel(dropped, ">", 0))["declarations"][-1] == "x > 0"
    delta = t.Entry(t.Identity((2, 2)), i, i)
    assert shown(t.rel(i, "<=", 2), t.rel(delta, "=", 1))["declarations"][-1] == r"i \le 2"
    in_range = t.Every(i, t.ONE, t.term(2), t.rel(delta, "=", 1))
    assert shown(in_range)["declarations"] == []


def test_a_stored_side_is_the_value_or_a_rounding_of_it():
    third, long = ((mpq(1, 3),),), ((mpq(2**70 + 1, 3 * 2**70),),)
    assert written_sides(third, long) == ["1/3", "≈0.333333"]
    assert all([says("1/3", third), says("≈0.333333", long), says("≈0.333333333333", long), says(None, None)])
    for wrong in ("1/2", "1/3", "≈0.333399", "≈0.3", "≈0.333333333399", "[≈0.333333, 1]", "≈0.333333 or so", None, 1):
        assert not says(wrong, long)


def test_a_hidden_condition_is_listed_as_assumed_or_as_claimed():
    dropped = t.Definition("", (y,), t.ONE)(t.Func("log", x))
    assert shown(t.rel(t.Func("log", x), ">", 0), t.rel(dropped, ">", 0))["declarations"][-1] == "x > 0"
    assert shown(t.rel(dropped, ">", 0))["declarations"][-1] == r"\text{also claimed: } x > 0"


def test_a_sum_does_not_seem_to_bind_what_it_does_not():
    real = t.Sym("i")
    nameless = t.Definition("", (), t.Fold("sum", i, t.ONE, n, real))()
    assert r"\sum_{i=" not in shown(t.rel(nameless, "=", real))["statement"]
    a = t.Definition("a", (), i)
    assert len(shown(t.rel(t.Fold("sum", i, t.ONE, n, a()), "=", 3), t.rel(a(), "=", 5))["definitions"]) == 2


def test_a_function_is_told_from_a_derivative_and_from_an_operator():
    f, square = t.Function("f", t.SCALAR), t.Sym("A", (n, n))
    assert "name" in shown(t.rel(t.Function("f'", t.SCALAR)(x), "=", t.Grad(f, x)))["statement"]
    assert "name" in shown(t.rel(t.Function(r"\operatorname{tr}", (n, n))(square), "=", t.Trace(square)))["statement"]
    assert "name" in shown(t.rel(x * t.Sym(""), "=", x))["statement"]


def test_a_size_that_nothing_shows_is_listed():
    square, zeros = t.Sym("A", (2, 2)), t.zero((2, 2))
    trace = t.Definition("f", (square,), t.Trace(square))
    assert unseen_sizes(t.Claim((), t.Has(trace, "convex"))) == [r"A \in \mathbb{R}^{2 \times 2}"]
    assert unseen_sizes(t.Claim((), t.rel(t.Trace(t.Func("cos", zeros)), "=", 2))) == [
        r"\mathbf{0} \in \mathbb{R}^{2 \times 2}"
    ]
    assert unseen_sizes(t.Claim((t.Rel(square, "=", zeros),), t.rel(trace(square), "=", 0))) == []


def test_a_limit_over_whole_numbers_is_listed_where_that_matters():
    k, f = t.Sym("k", kind="natural"), t.Function("f", t.SCALAR)
    for value in (f(k), t.Func("sin", t.Pi() * k), f(k) * xs[1]):
        assert unseen_sizes(t.Claim((), t.Tends(k, value, t.ZERO))) == [r"k \in \mathbb{N}"]
        assert unseen_sizes(t.Claim((), t.rel(t.Limit(k, None, "below", value), "=", 0))) == [r"k \in \mathbb{N}"]
    for plain in (
        t.Tends(k, 1 / k, t.ZERO),
        t.Tends(k, f(xs[k]), t.ZERO),
        t.rel(t.Limit(x, None, "below", f(x)), "=", 0),
    ):
        assert unseen_sizes(t.Claim((), plain)) == []


@pytest.mark.parametrize(
    "goal",
    [
        t.ForAll(t.Sym(r"\pi"), t.rel(t.Pi(), ">", 0)),
        t.ForAll(t.Sym("I_2", (2, 2)), t.rel(t.Trace(t.Identity((2, 2))), "=", 2)),
        t.rel(t.Definition("g", (x, t.Sym("x", kind="natural")), x - t.Sym("x", kind="natural"))(1, 0), "=", 1),
        t.rel(y * (x + 1), "=", t.Function("y", t.SCALAR)(x)),
        t.rel(2 * y * (x + 1), "=", t.Function("y", t.SCALAR)(x)),
        t.rel(t.Special("gamma", x), "=", t.Function(r"\Gamma", t.SCALAR)(x)),
    ],
    ids=range(6),
)
def test_no_name_passes_for_what_the_printer_writes(goal):
    assert r"\text{name " in "".join([shown(goal)["statement"], *shown(goal)["definitions"]])
    assert "name" not in shown(t.ForAll(t.Sym(r"\pi"), t.rel(y * x, "=", t.Function("y", t.SCALAR)(x))))["statement"]


def test_a_definition_is_printed_among_the_names_of_its_claim():
    growth, first = (
        t.Definition("a", (), t.Func("exp", y)),
        t.Definition("b", (), t.Entry(t.Sym("x", (2, 1)), n, t.ONE)),
    )
    assert shown(t.rel(growth(), ">", first()))["definitions"] == ["a := e^{y}", "b := x_{n}"]
    assert shown(t.rel(growth(), ">", first() + t.Sym("e") + xs[1]))["definitions"] == [r"a := \exp(y)", "b := [x]_{n}"]


def test_no_value_of_a_witness_hides_another():
    assert sorted(readable_values(Witness(((x, t.ZERO), (t.Sym("{x}"), t.ONE)))).values()) == ["0", "1"]


def test_a_value_of_a_witness_hides_behind_no_name():
    five, f = t.Definition("0", (), t.term(5))(), t.Function("f", t.SCALAR)
    point = Witness(((x, five),), ((f, t.Definition("f", (y,), y + five)),))
    assert readable_values(point) == {"x": "5", "f": "y ↦ y + 5"}


def test_a_formula_too_long_to_write_out_is_refused():
    doubled = x
    for _ in range(40):
        doubled = t.Add((doubled, doubled))
    with pytest.raises(FormatError, match="too long"):
        decode(encode(doubled), t.Term)


def test_a_function_named_like_a_member_of_a_family_is_quoted():
    family, other = t.Function("f", t.SCALAR, t.SCALAR, (t.SCALAR,), 1), t.Function("f_1", t.SCALAR)
    assert shown(t.rel(other(x), "=", t.applied(family, t.ONE, x)))["statement"].startswith(r"\text{name 1")


@pytest.mark.parametrize(("name", "space", "quoted"), [("p", "x", False), ("-p", "x", True), ("p", "1) - (2", True)])
def test_a_density_or_its_variable_that_reads_as_a_formula_is_quoted(name, space, quoted):
    density = t.Density(t.Joint(name, (t.Space(space, "length"),)), (x,))
    assert (r"\text{name " in shown(t.rel(density, ">", 0))["statement"]) == quoted


def test_a_parameter_is_told_from_a_free_symbol_of_its_name():
    identity, constant = (t.Definition("", (x,), body) for body in (x, x.replace(kind="natural")))
    assert len({shown(t.Has(each, "convex"))["statement"] for each in (identity, constant)}) == 2


def test_a_derivative_that_the_kernel_has_no_rule_for_is_still_shown():
    kinked = t.Integral(y, t.ZERO, t.ONE, t.Definition("", (x,), t.Norm(x))(x - y))
    assert shown(t.rel(t.Grad(t.Definition("", (x,), kinked), x), "=", 1))["declarations"]
