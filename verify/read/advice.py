"""The `let` lines that a formula lacks, with shapes that fit together, so that they can be pasted."""

from __future__ import annotations

from verify.read.context.scope import Scope
from verify.read.errors import Undeclared, Unreadable
from verify.read.shapes.constraints import Constraints, Unknown
from verify.read.shapes.solver import MATRIX_FIRST, SCALAR_FIRST, VECTOR_FIRST, Choice
from verify.read.syntax.chains import Link
from verify.read.syntax.names import Name
from verify.read.tex.tokens import spell
from verify.terms import Shape, term
from verify.terms.printing.latex import latex

LONGEST = 400  # tokens; a longer link gets a line for its first undeclared name only


def advised(error: Undeclared, link: Link, scope: Scope) -> Undeclared:
    """The error, with a line for each name of the link that is not declared."""
    if len(link.tokens) > LONGEST or error.at is None:
        return error
    constraints = Constraints(scope)
    try:
        constraints.of(link.tree, {})
        unknown = list(constraints.unknown.values())
        shapes = constraints.solve([_choice(each, scope) for each in unknown])
    except (Unreadable, RecursionError):
        return error
    lines = [_line(each, shape, constraints) for each, shape in zip(unknown, shapes, strict=True)]
    is_covered = any(each.name.head[0] == error.at for each in unknown) and r"\mathbb{N}" not in error.declaration
    own = [] if is_covered or any(str(each.name) == error.name for each in unknown) else [error.declaration]
    return Undeclared(error.name, "; ".join([*own, *lines]), error.at)


def _choice(unknown: Unknown, scope: Scope) -> Choice:
    if unknown.domain is not None:
        return unknown.domain, VECTOR_FIRST if scope.usual_size() else SCALAR_FIRST
    is_capital = unknown.name.head[0].text.lstrip("\\")[0].isupper()
    return unknown.shape, (MATRIX_FIRST if is_capital else VECTOR_FIRST) if unknown.is_array else SCALAR_FIRST


def _line(unknown: Unknown, shape: Shape, constraints: Constraints) -> str:
    if unknown.domain is not None:
        return rf"let {unknown.name} : {_space(shape)} \to \mathbb{{R}}"
    if unknown.index is None:
        return rf"let {unknown.name} \in {_space(shape)}"
    letter = unknown.index.index.start
    span = constraints.ranges.get(Name([letter]).key)
    values = r"\in \mathbb{N}" if letter.text in "kt" else "= 1..N"
    if span and span.first and span.last and len(span.first.value.tokens) == len(span.last.value.tokens) == 1:
        values = f"= {spell(span.first.value.tokens)}..{spell(span.last.value.tokens)}"
    return rf"let {unknown.name.at(unknown.index, [letter])} \in {_space(shape)} for {letter.text} {values}"


def _space(shape: Shape) -> str:
    size = r" \times ".join(latex(term(dim)) for dim in (shape[:1] if shape[1] == 1 else shape))
    return r"\mathbb{R}" + ("" if size == "1" else f"^{size}" if len(size) == 1 else f"^{{{size}}}")
