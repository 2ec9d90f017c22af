"""The templates, with what every page of ours has: escaping, formulas, charts, one style and one script."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.report.html import chart, graph
from verify.report.html.mathml import mathml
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

    @cache  # a document repeats its hypotheses under each formula
    def math(formula: str | Node) -> Markup:
        return mathml(formula if isinstance(formula, str) else latex(formula))

    environment.filters |= {"math": math, "count": counted}
    environment.globals |= {"chart": chart, "graph": graph}
    folder = files(__package__) / "templates"
    style, script = ((folder / name).read_text(encoding="utf-8") for name in ("style.css", "script.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(
        style=Markup(style), script=Markup(script), digest=digest, **context
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
