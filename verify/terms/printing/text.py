"""Terms, statements and claims on one line of plain text, for terminals and reasons."""

import re
import unicodedata

from verify.terms.expressions import Definition, Family, Function, Region, Sym
from verify.terms.node import Node
from verify.terms.printing.layout import Notation, Printer

FENCES = {"(": "()", "[": "[]", "{": "{}", "|": "||", "||": "‖‖"}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7", "check": "\u030c"}
SIGNS = {"ell": "ℓ", "star": "*", "ast": "*", "infty": "∞"}
FORMS = {
    "=": "=",
    "!=": "≠",
    "<": "<",
    "<=": "≤",
    ">": ">",
    ">=": "≥",
    ",": ", ",
    "claim": "%s ⟹ %s",
    "mapsto": "%s ↦ %s",
    "defined": "%s := %s",
    "function": "%s : %s → %s",
    "in": "%s ∈ %s",
    "subset": "%s ⊆ %s",
    "by": "%s×%s",
    "real": "ℝ",
    "integer": "ℤ",
    "natural": "ℕ",
    "count": "{1, 2, …}",
    "times": "%s %s",
    "dot": "%s·%s",
    "hadamard": "%s ⊙ %s",
    "over": "%s/%s",
    "transpose": "%sᵀ",
    "sqrt": "sqrt(%s)",
    "elementary": "%s",
    "operator": "%s",
    "fold sum": "Σ_{%s=%s..%s} %s",
    "fold prod": "Π_{%s=%s..%s} %s",
    "fold min": "min_{%s=%s..%s} %s",
    "fold max": "max_{%s=%s..%s} %s",
    "zeros": "0",
    "ones": "𝟏",
    "identity": "I",
    "cases": "{%s}",
    "branch": "%s if %s",
    "otherwise": "%s otherwise",
    "matrix": "[%s]",
    "next row": "; ",
    "next entry": ", ",
    "nabla 1": "∇%s",
    "nabla 2": "∇²%s",
    "nabla by 1": "∇_%s",
    "nabla by 2": "∇²_%s",
    "partial": "∂",
    "slot": "·",
    "d 1": "d/d%s",
    "d 2": "d²/d%s²",
    "at": "%s at %s = %s",
    "is integer": "%s is an integer",
    "is symmetric": "%s is symmetric",
    "is invertible": "%s is invertible",
    "is positive semidefinite": "%s ⪰ 0",
    "is positive definite": "%s ≻ 0",
    "is": "%s is %s",
    "is with": "%s is %s-%s",
    "minimises over": "%s minimises %s over %s",
    "subgradients": "∂%s",
    "normals": "N_%s",
    "diameter": "%s has diameter at most %s",
    "minimises": "%s minimises %s",
    "and": " and ",
    "or": " or ",
    "not": "not ",
    "true": "true",
    "false": "false",
    "implies": "%s ⟹ %s",
    "iff": "%s ⟺ %s",
    "for all": "for all %s: %s",
    "exists": "there is %s: %s",
    "every": "%s for %s = %s..%s",
    "from": "%s for %s ≥ %s",
    "limit": "lim_{%s→%s} %s",
    "both": "%s",
    "above": "%s⁺",
    "below": "%s⁻",
    "far above": "-∞",
    "far below": "∞",
    "finite": "%s exists",
    "tends": "lim_{%s→∞} %s = %s",
}


def _letter(command: re.Match[str]) -> str:
    word = command[1]
    spelling = word.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return SIGNS.get(word) or unicodedata.lookup(
            f"GREEK {'SMALL' if word.islower() else 'CAPITAL'} LETTER {spelling}"
        )
    except KeyError:
        return command[0]


def _bold(letter: re.Match[str]) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter[1]))
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name}")
    except KeyError:
        return letter[1]


def plain_name(name: str) -> str:
    r"""A LaTeX name in Unicode: `\hat{\mu}_{in}` gives μ̂_in."""
    name = re.sub(r"\\([A-Za-z]+) ?", _letter, name)
    name = re.sub(r"\\boldsymbol\{(\w)\}", _bold, name)
    name = re.sub(r"\\([a-z]+)\{([^{}]*)\}", lambda found: found[2] + ACCENTS.get(found[1], ""), name)
    return re.sub(r"[\\{}]", "", name)


def _fence(kind: str, inside: str) -> str:
    return FENCES[kind][0] + inside + FENCES[kind][1]


def _script(script: str) -> str:
    return script if len(script) == 1 or script.isdigit() else "{" + script + "}"


TEXT = Notation(FORMS, plain_name, _fence, _script, stacked=False)


def text(node: Node) -> str:
    """A term, statement or claim. A family or a named function prints as its name."""
    return Printer(TEXT, node).show(node)


def text_definition(definition: Definition) -> str:
    """`f(x) := body`."""
    return Printer(TEXT, definition).definition(definition)


def text_declaration(variable: Sym | Family | Function | Region) -> str:
    """What a free variable ranges over."""
    return Printer(TEXT, variable).declaration(variable)
