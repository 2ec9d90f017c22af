"""The templates, with what every page of ours has: escaping, formulas, charts, one style and one script."""

from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.report.html import chart, graph
from verify.report.html.mathml import mathml
from verify.report.html.steps import Cited, Latex
from verify.terms import Node
from verify.terms.printing.latex import latex


def page(template: str, **context: object) -> str:
    """A whole document. Its policy lets no script run but ours, and lets nothing be fetched."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    environment.filters |= {"math": math, "count": counted}
    environment.tests["cited"] = lambda word: isinstance(word, Cited)
    environment.globals |= {"chart": chart, "graph": graph}
    folder = files(__package__) / "templates"
    style, script = ((folder / name).read_text(encoding="utf-8") for name in ("style.css", "script.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(
        style=Markup(style), script=Markup(script), digest=digest, **context
    )


def math(formula: str | Latex | Node) -> Markup:
    formula = formula.formula if isinstance(formula, Latex) else formula
    return mathml(formula) if isinstance(formula, str) else _typeset(formula)


@lru_cache(maxsize=4096)
def _typeset(node: Node) -> Markup:
    return mathml(latex(node))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
