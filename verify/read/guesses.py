"""A first guess at the `let` line for a name that is not declared, from how it is used."""

from __future__ import annotations

from verify.read.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.names import Name, Script, key_of
from verify.read.tex.tokens import texts
from verify.terms import SCALAR, Dim, Shape, Sym, Term, term
from verify.terms.printing.latex import latex

STATISTICS = (r"\mathbb{E}", r"\mathbb{P}", r"\mathcal{O}", r"\mathrm{Var}", r"\mathrm{Cov}")
FUNCTION_LETTERS = ("f", "g", "h", r"\sigma", r"\ell", r"\phi")


def space(shape: Shape) -> str:
    size = r" \times ".join(latex(term(dim)) for dim in (shape[:1] if shape[1] == 1 else shape))
    return r"\mathbb{R}" + ("" if size == "1" else f"^{size}" if len(size) == 1 else f"^{{{size}}}")


def is_counter(script: Script) -> bool:
    """t or t+1, which in brackets above a name is an index far more often than a power."""
    spelled = texts(script.index)
    shifted = len(spelled) == 3 and spelled[0].isalpha() and spelled[1] in "+-" and spelled[2].isdigit()
    return len(spelled) == 1 or shifted


def undeclared(p: Cursor, name: Name) -> Unreadable:
    first = name.head[0]
    if first.text in STATISTICS or (first.text == "O" and p.peek() == "("):
        return Unreadable("expectations, probabilities and orders of growth are not checked", first)
    shown = Name(name.head, tuple(s for s in name.scripts if s.slot != "^#" or s.label in ("^*", "^+", "^-")))
    size: Dim = next((shape[0] for shape in p.scope.shapes()[1:]), Sym("n", kind="count"))
    shape = SCALAR
    if isinstance(plain := p.scope.find(key_of(name.head)), Term):
        shape = plain.shape
    elif name.font or p.peek() in (r"\|", r"\rVert") or any(s.label in ("^T", r"^\top") for s in name.scripts):
        shape = (size, size if first.text.isupper() else 1)
    line = rf"let {shown} \in {space(shape)}"
    for script in filter(is_counter, shown.scripts):
        if (letter := script.index[0].text) in (*p.notes.ranges, "i", "j", "k", "t"):
            slot = Script(script.mark, [token for token in script.inside if token not in script.index[1:]])
            span = p.notes.ranges.get(letter) or (r"\in \mathbb{N}" if letter in "kt" else "= 1..N")
            line = rf"let {shown.without(script)}{slot} \in {space(shape)} for {letter} {span}"
    if p.peek() == "(" and (first.text in FUNCTION_LETTERS or not first.text.islower()):
        line = rf"let {shown} : {space((size, 1) if p.scope.shapes()[1:] else SCALAR)} \to \mathbb{{R}}"
    return Undeclared(str(shown), line, first)
