"""What context lines declare, and which hypotheses reach a claim."""

import pytest

from verify.read import read_claim
from verify.terms.printing.text import text

F = r"let f : \mathbb{R}^n \to \mathbb{R}"
STEP = r"define x_{t+1} = x_t - \nabla f(x_t)"


def claim(formula, *lines):
    return text(read_claim(formula, "\n".join(lines)))


@pytest.mark.parametrize(
    ("line", "formula", "hypotheses"),
    [
        (r"let c \in (0, 1]", "c = 2", "c > 0, c ≤ 1"),
        (r"let c \in \mathbb{R}_{++}", "c = 2", "c > 0"),
        (r"let $c > 0$.", "c = 2", "c > 0"),
        (r"let c \in \{\pm 1\}", "c = 2", "c ∈ {-1, 1}"),
        (r"let b \in \mathbb{R}, c \in \mathbb{R} with c < b", "c = 2", "c < b"),
        (r"let A \in \mathbb{R}^{n \times n} be symmetric, invertible", "A = A", "A is symmetric, A is invertible"),
        (r"let A \in \mathbb{S}^n_{++}", "A = A", "A ≻ 0"),
        (r"let y_i \in \{0, 1\} for i = 1, \ldots, N", "y_1 = 2", "(y_i ∈ {0, 1} for i = 1..N)"),
        (r"let y_i \in \mathbb{R} for i = 1:N; assume y_i > 0", "y_1 = 2", "(y_i > 0 for i = 1..N)"),
        (r"let y_i \in \mathbb{R} for i = 1..N", "y_{j+1} = 2", "0 ≤ j, j + 1 ≤ N"),
        (r"let h_t \in (0, \infty) for t \in \mathbb{N}", "h_0 = 2", "(for all t ∈ ℕ: h_t > 0)"),
        (r"let g : \mathbb{R} \to (0, \infty)", "g(1) = 2", "(for all z ∈ ℝ: g(z) > 0)"),
        (
            r"let g : \mathbb{R} \to \mathbb{R}; assume g(u) \ge u for all u > 0",
            "g(1) = 2",
            "(for all u ∈ ℝ: u > 0 ⟹ g(u) ≥ u)",
        ),
        (r"let g : \mathbb{R} \to \mathbb{R}; assume g is concave", "g(1) = 2", "g is concave"),
        (
            r"let g : \mathbb{R} \to \mathbb{R} be \mu-strongly convex and L-smooth",
            "g(1) = 2",
            "g is μ-strongly convex, g is L-smooth, μ > 0, L > 0, μ ≤ L",
        ),
    ],
)
def test_hypotheses_of_declarations(stated, line, formula, hypotheses):
    (shown,) = stated(formula, line)
    assert shown.rpartition(" ⟹ ")[0] == hypotheses


@pytest.mark.parametrize(
    ("classes", "formula", "added"),
    [
        ("convex", r"\nabla f(x) = x", "f is differentiable"),
        ("convex", r"\nabla_x [f(2x)] = x", "f is differentiable"),
        ("convex", r"\nabla^2 f(x) x = x", "f is twice differentiable"),
        ("convex", "f(x) = 1", ""),
        ("L-smooth", r"\nabla f(x) = x", ""),
        ("convex, G-Lipschitz", r"\nabla f(x) = x", ""),
    ],
)
def test_a_written_gradient_exists_unless_it_is_a_subgradient(classes, formula, added):
    found = read_claim(formula, f"{F} be {classes}\nlet x \\in \\mathbb{{R}}^n").hypotheses
    assert "".join(text(each) for each in found if "differentiable" in text(each)) == added


def test_only_connected_hypotheses_are_kept():
    lines = r"let a, b, c, d \in \mathbb{R}", "assume a < b", "assume b < c", "assume d > 0"
    assert claim("a = 1", *lines) == "a < b, b < c ⟹ a = 1"
    lines = r"let x \in \mathbb{R}^n", r"let A \in \mathbb{R}^{n \times n} be symmetric", r"assume n \ge 2"
    assert claim("x = x", *lines) == "A is symmetric, n ≥ 2 ⟹ x = x"


def test_a_later_line_replaces_a_name_and_what_was_assumed_of_it():
    lines = r"let a \in \mathbb{R}", "assume a > 1", "define b = 2a"
    assert claim("b = 1", *lines) == "a > 1 ⟹ b = 1"
    assert claim("b = 1", *lines, r"let a \in [0, \infty)") == "a ≥ 0 ⟹ b = 1"


def test_reset_forgets_everything(display):
    assert "a is not declared" in display("a = 1", "let a \\in \\mathbb{R}\nreset")[0].reason


@pytest.mark.parametrize(
    ("lines", "shape"),
    [
        ([r"define x_{t+1} = x_t / 2"], "1 1"),
        ([F, STEP], "n 1"),
        ([r"let A \in \mathbb{R}^{m \times m}", "define x_{t+1} = A x_t"], "m 1"),
        ([r"let x_0 \in \mathbb{R}^d", r"define x_{t+1} = x_t / 2"], "d 1"),
        ([F, r"define x_{t+1} = x_t - v_t", r"define v_{t+1} = v_t + \nabla f(x_t)"], "n 1"),
    ],
)
def test_a_sequence_has_the_type_that_its_recurrence_forces(lines, shape):
    member = read_claim("x_1 = x_0", "\n".join(lines)).goal.left
    assert " ".join(getattr(size, "name", str(size)) for size in member.shape) == shape


@pytest.mark.parametrize(
    ("lines", "hypotheses"),
    [
        (["define x_t = 2 x_{t-1}"], "(x_t = 2 x_{t - 1} for t ≥ 1)"),
        (["define x_{t+1} = x_t / t"], "(x_{t + 1} = x_t/t for t ≥ 1)"),
        (["define x_{t+1} = 2 x_t", "define x_1 = 3"], "(x_{t + 1} = 2 x_t for t ≥ 1), x_1 = 3"),
        (["define x_{t+1} = x_t + x_{t-1}"], "(x_{t + 1} = x_t + x_{t - 1} for t ≥ 1)"),
        (
            ["define x_{t+1} = x_t + x_{t-1}", "assume x_{-1} = 0"],
            "(x_{t + 1} = x_t + x_{t - 1} for t ≥ 0), x_{-1} = 0",
        ),
        (["define g_t = 2 x_t", "define x_{t+1} = g_t"], "(x_{t + 1} = g_t for t ≥ 0)"),
    ],
)
def test_where_a_recurrence_starts(lines, hypotheses):
    assert claim("x_2 = 1", *lines) == f"{hypotheses} ⟹ x_2 = 1"


def test_an_assumption_at_one_step_refutes_nothing_about_others(display):
    context = f"{F}\n{STEP}\nassume \\|\\nabla f(x_t)\\| \\le 1"
    assert display(r"\|x_t - x_0\| \le t", context)[0].unless_proved == "open"
    assert display(r"\|x_t - x_0\| \le t", context + " for all t")[0].unless_proved is None


def test_a_given_formula_is_assumed_or_defines_a_new_name(document):
    content = "<!-- verify given -->\n$$a > 1$$\n<!-- verify given -->\n$$h(z) = a z$$\n$$h(2) > 2$$"
    found = document(content, context=r"let a \in \mathbb{R}")
    assert [each.settled for each in found] == ["given", "given", None]
    assert text(found[2].claim) == "a > 1 ⟹ h(2) > 2"


def test_find_least_names_the_constant_of_the_next_formula(document):
    found = document("$$2a \\le C (a^2 + 1)$$\n$$a = C$$", context="let a \\in \\mathbb{R}\nfind least C")
    assert (found[0].least.name, found[1].settled) == ("C", "open")


@pytest.mark.parametrize("line", ["asume a > 0", r"assume a \gg 0", "assume a > z", "assume a is small"])
def test_an_unreadable_assumption_is_reported_and_blocks_refutation(document, line):
    found = document(f"<!-- verify\nlet a, b \\in \\mathbb{{R}}\n{line}\n-->\n$$|a| = a$$\n$$|b| = b$$")
    assert [(each.line, each.settled, each.unless_proved) for each in found] == [
        (3, "open", None),
        (5, None, "open"),
        (6, None, None),
    ]


@pytest.mark.parametrize(
    "line",
    [
        r"let a \in \mathbb{Q}",
        r"let a \in \mathbb{R} be small",
        "define a = a + 1",
        r"let a : (0, \infty) \to \mathbb{R} be convex",
    ],
)
def test_an_unreadable_declaration_leaves_no_earlier_meaning(display, line):
    found = display("a = 1", f"let a \\in \\mathbb{{R}}\n{line}")
    assert [each.settled for each in found] == ["open", "open"]
