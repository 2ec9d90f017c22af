"""A data report in words, which the terminal and the page share, and as JSON."""

import math
from collections.abc import Sequence
from decimal import Decimal

from verify.apps.data.analysis import DataReport
from verify.apps.data.guarantees import Guarantee
from verify.apps.data.separation import Direction, unit
from verify.terms.printing.text import text

WORTH_SCALING = 2.0
MOST_NAMED = 8
PLAIN_FIELDS = (
    *("rows", "features", "L", "mu", "minimizer_exists", "optimum", "weights", "names", "classes", "step_size"),
    *("minimizer_unique", "gradient_norm", "stationary", "accuracy", "budget", "steps", "last_value"),
)


def headline(report: DataReport) -> str:
    if not report.minimizer_exists:
        return "No minimiser exists"
    if not report.minimizer_unique:
        return "A minimiser exists, but it is not unique"
    if report.flat and not report.mu:
        return "A minimiser exists, but in floating point it is not unique"
    return "A unique minimiser exists"


def findings(report: DataReport) -> list[tuple[str, str]]:
    """Each a topic and what was found."""
    low, high = report.classes
    condition = f"L/μ = {report.condition_number:,.6g}" if report.mu else "L/μ is infinite"
    if report.local_condition:
        condition += f"; L over the least curvature at the minimiser is {report.local_condition:,.3g}"
    found = [
        ("Data", f"{report.rows:,} rows, {report.features:,} features and an intercept; {high!r} is +1, {low!r} is -1"),
        ("Constants", f"L = {_figure(report.L)}, μ = {report.mu:g}"),
        ("Condition", condition),
        ("Safe step", f"1/L = {report.step_size:.6g}"),
        ("Minimiser", _existence(report)),
    ]
    found += [("Collinear", _collinear(report))] if report.flat and report.minimizer_exists else []
    if report.optimum is not None:
        doubt = "" if report.stationary else ". That is more than rounding explains, so the optimum is approximate"
        found += [("Optimum", f"{report.optimum:.6f}, with a gradient of norm {report.gradient_norm:.1e}{doubt}")]
    stop = f"stopped at the budget of {report.budget:,} steps" if report.steps == report.budget else None
    gap = "" if report.optimum is None else f", {max(report.last_value - report.optimum, 0):.3g} above the optimum"
    ending = stop or f"reached the target in {report.steps:,} steps"
    found += [("Descent", f"from 0 at the step 1/L, it {ending} with the loss at {report.last_value:.6f}{gap}")]
    return [*found, ("Scaling", _scaling(report))]


def _figure(value: float) -> str:
    return f"{value:.2f}" if 100 <= value < 1e9 else f"{value:.6g}"


def _existence(report: DataReport) -> str:
    split = report.separation
    if split.direction is None:
        proof = f"the classes overlap: positive weights on {split.balanced:,} rows rule out every separating direction"
        return f"exists; {proof} (confirmed exactly)"
    ties = f", but for {split.ties:,} rows on the boundary (quasi-separation)" if split.ties else ""
    separated = f"the classes are separated by the sign of {_combination(split.direction, report.names)}{ties}"
    if report.mu:
        return f"exists only because of the ridge term; {separated} (confirmed exactly)"
    return f"none; {separated} (confirmed exactly). The loss falls for ever in that direction; --ridge mends that"


def _collinear(report: DataReport) -> str:
    effect = "the ridge term keeps the minimiser unique" if report.mu else "the weights given are those nearest 0"
    first = _combination(exact[0], report.names) if (exact := report.separation.collinear) else None
    relation = f"{first} is 0 in every row" if first else "a combination of columns is 0 in every row, up to rounding"
    more = f", and so for {report.flat - 1:,} more combinations" * (report.flat > 1)
    return f"{relation}{more}; {effect}"


def _combination(direction: Direction, names: Sequence[str]) -> str:
    """A linear form in the columns: exact if its numbers are short, and otherwise rounded."""
    short = max(map(abs, direction)) < 10**6
    factors = direction if short else unit(direction).tolist()
    parts = [
        f"{'-' if factor < 0 else '+'} {abs(factor):.6g}" + (f"·{name!r}" if k else "")
        for k, (factor, name) in enumerate(zip(factors, names, strict=True))
        if factor
    ]
    more = f" + ... ({len(parts)} terms, all in the JSON)" if len(parts) > MOST_NAMED else ""
    return "about " * (not short) + " ".join(parts[:MOST_NAMED]).removeprefix("+ ") + more


def _scaling(report: DataReport) -> str:
    if report.scaling_gain < WORTH_SCALING:
        return "standardising the columns would not help much"
    caveat = " (it also changes what the ridge term penalises)" * bool(report.mu)
    gain = f"about {report.scaling_gain:,.0f} times" if report.scaling_gain < 1e12 else "vastly"
    return f"centring each column and scaling it to variance 1 would help: the conditioning improves {gain}{caveat}"


def standing(guarantee: Guarantee) -> str:
    return "does not apply" if guarantee.unmet else "applies" if guarantee.broken_at is None else "broken"


def outcome(guarantee: Guarantee, report: DataReport) -> list[str]:
    """Why a theorem does not apply, or how the run compares with it."""
    if not guarantee.applies:
        return [f"It needs that {text(each.hypothesis)}, but {each.why}." for each in guarantee.unmet]
    if guarantee.broken_at is not None:
        return [f"The run breaks the bound at step {guarantee.broken_at:,}. That is a fault in verify."]
    held = f"It held at all {guarantee.checked:,} iterates."
    if not guarantee.is_rate:
        return [held]
    promised, observed = guarantee.promised_steps, guarantee.observed_steps
    promise = (
        "no practical number of" if promised is None else f"{promised:,}" if promised < 1e12 else f"{promised:.2e}"
    )
    seen = f"had not got there after {report.steps:,}" if observed is None else f"took {observed:,}"
    return [
        held,
        f"To bring the error to {report.accuracy:g} of its start it promises {promise} steps; the run {seen}.",
    ]


def as_json(report: DataReport) -> dict[str, object]:
    split = report.separation
    ratios = {name: getattr(report, name) for name in ("condition_number", "local_condition", "scaling_gain")}
    data = {name: getattr(report, name) for name in PLAIN_FIELDS}
    data |= {name: None if ratio == math.inf else ratio for name, ratio in ratios.items()}
    data |= {
        "separation": split.kind,
        "direction": split.direction and _digits(split.direction),
        "collinear": list(map(_digits, split.collinear)),
        "theorems": [
            {
                "id": each.id,
                "applies": each.applies,
                "unmet": [{"hypothesis": text(unmet.hypothesis), "why": unmet.why} for unmet in each.unmet],
                **{name: getattr(each, name) for name in ("checked", "broken_at", "promised_steps", "observed_steps")},
            }
            for each in report.guarantees
        ],
    }
    return {"schema": 1, "data": data}


def _digits(direction: Direction) -> list[str]:
    """Strings, since readers of JSON round long integers."""
    return [str(Decimal(entry)) for entry in direction]
