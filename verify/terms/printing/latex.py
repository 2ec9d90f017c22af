"""Terms, statements and claims as LaTeX that the reader reads back and latex2mathml can render."""

from verify.terms.expressions import Definition, Family, Function, Region, Sym, Term
from verify.terms.node import Node, variables, walk
from verify.terms.printing.layout import Notation, Printer

FENCES = {
    "(": ("(", ")"),
    "[": ("[", "]"),
    "{": (r"\{", r"\}"),
    "|": (r"\lvert ", r" \rvert"),
    "||": (r"\lVert ", r" \rVert"),
}
TALL = (r"\frac", r"\sum", r"\prod", r"\begin")
FORMS = {
    "=": "=",
    "!=": r"\ne",
    "<": "<",
    "<=": r"\le",
    ">": ">",
    ">=": r"\ge",
    ",": r",\quad ",
    "claim": r"%s \quad\Longrightarrow\quad %s",
    "mapsto": r"%s \mapsto %s",
    "defined": "%s := %s",
    "function": r"%s : %s \to %s",
    "in": r"%s \in %s",
    "subset": r"%s \subseteq %s",
    "by": r"%s \times %s",
    "real": r"\mathbb{R}",
    "integer": r"\mathbb{Z}",
    "natural": r"\mathbb{N}",
    "count": r"\{1, 2, \ldots\}",
    "times": "%s %s",
    "dot": r"%s \cdot %s",
    "hadamard": r"%s \odot %s",
    "over": r"\frac{%s}{%s}",
    "transpose": r"%s^{\top}",
    "sqrt": r"\sqrt{%s}",
    "elementary": "\\%s",
    "operator": r"\operatorname{%s}",
    "fold sum": r"\sum_{%s=%s}^{%s} %s",
    "fold prod": r"\prod_{%s=%s}^{%s} %s",
    "fold min": r"\min_{%s = %s, \ldots, %s} %s",
    "fold max": r"\max_{%s = %s, \ldots, %s} %s",
    "zeros": r"\mathbf{0}",
    "ones": r"\mathbf{1}",
    "identity": "I",
    "cases": r"\begin{cases} %s \end{cases}",
    "branch": r"%s & \text{if } %s",
    "otherwise": r"%s & \text{otherwise}",
    "matrix": r"\begin{bmatrix} %s \end{bmatrix}",
    "next row": r" \\ ",
    "next entry": " & ",
    "nabla 1": r"\nabla %s",
    "nabla 2": r"\nabla^{2} %s",
    "nabla by 1": r"\nabla_{%s}",
    "nabla by 2": r"\nabla^{2}_{%s}",
    "partial": r"\partial",
    "slot": r"\cdot",
    "d 1": r"\frac{d}{d %s}",
    "d 2": r"\frac{d^{2}}{d %s^{2}}",
    "at": r"\left. %s \right|_{%s = %s}",
    "is integer": r"%s \in \mathbb{Z}",
    "is symmetric": r"%s \text{ is symmetric}",
    "is invertible": r"%s \text{ is invertible}",
    "is positive semidefinite": r"%s \succeq 0",
    "is positive definite": r"%s \succ 0",
    "is": r"%s \text{ is %s}",
    "is with": r"%s \text{ is } %s\text{-%s}",
    "minimises over": r"%s \text{ minimises } %s \text{ over } %s",
    "subgradients": r"\partial %s",
    "normals": r"N_{%s}",
    "diameter": r"%s \text{ has diameter at most } %s",
    "minimises": r"%s \text{ minimises } %s",
    "and": r" \;\land\; ",
    "or": r" \;\lor\; ",
    "not": r"\neg ",
    "true": r"\text{true}",
    "false": r"\text{false}",
    "implies": r"%s \implies %s",
    "iff": r"%s \iff %s",
    "for all": r"\forall %s :\; %s",
    "exists": r"\exists %s :\; %s",
    "every": r"%s \text{ for } %s = %s, \ldots, %s",
    "from": r"%s \text{ for } %s \ge %s",
    "limit": r"\lim_{%s \to %s} %s",
    "both": "%s",
    "above": "%s^+",
    "below": "%s^-",
    "far above": r"-\infty",
    "far below": r"\infty",
    "finite": r"%s \text{ exists}",
    "tends": r"\lim_{%s \to \infty} %s = %s",
}


def _fence(kind: str, inside: str) -> str:
    left, right = FENCES[kind]
    if any(command in inside for command in TALL):
        left, right = (r"\|", r"\|") if kind == "||" else ("|", "|") if kind == "|" else (left, right)
        return rf"\left{left} {inside} \right{right}"
    return left + inside + right


LATEX = Notation(FORMS, lambda name: name.replace("#", r"\#"), _fence, lambda script: "{" + script + "}", stacked=True)


def latex(node: Node) -> str:
    """A term, statement or claim. A family or a named function prints as its name."""
    return Printer(LATEX, node).show(node)


def definitions(*nodes: Node) -> list[Definition]:
    """The named definitions in use, each after those that it uses."""
    ordered: dict[Definition, None] = {}
    for node in walk(*nodes):
        if isinstance(node, Definition) and node.name and node not in ordered:
            ordered |= dict.fromkeys([*definitions(node.body), node])
    return list(ordered)


def latex_definition(definition: Definition, within: Node | None = None) -> str:
    """`f(x) := body`. It keeps clear of the names of the claim `within` which it is used: exp(x) if that has an e."""
    return Printer(LATEX, definition if within is None else within).definition(definition)


def latex_declaration(variable: Sym | Family | Function | Region) -> str:
    """What a free variable ranges over."""
    return Printer(LATEX, variable).declaration(variable)


def latex_declarations(*nodes: Node) -> list[str]:
    """The declaration of each free variable, in order of first appearance."""
    return [latex_declaration(variable) for variable in variables(*nodes)]


def latex_size(term: Term) -> str:
    printer = Printer(LATEX, term)
    return printer.form("in", printer.term(term), printer.space(term.shape))
