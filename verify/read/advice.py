"""The `let` lines that a formula lacks. Each is tried out, so that the shapes fit and the lines can be pasted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.read.chains import Link
from verify.read.directives import Marks, obey
from verify.read.errors import Undeclared, Unreadable
from verify.read.guesses import space
from verify.read.parser import Parser
from verify.read.phrases import Phrase
from verify.read.scope import Scope
from verify.read.statements import read_statement
from verify.read.tex.macros import Macros
from verify.terms import Shape, ShapeError

MOST_TRIALS = 80
LONGEST = 400  # tokens; a longer link gets the first guess only


def advised(error: Undeclared, link: Link, scope: Scope) -> Undeclared:
    """The error, with lines that make the link readable if some are found."""
    trials = iter(range(MOST_TRIALS if len(link.tokens) <= LONGEST else 0))
    shapes, macros = scope.shapes(), Macros()

    def completed(missing: Undeclared, changes: int) -> list[str] | None:
        """At most `changes` of the lines differ from the first guess."""
        for line, _ in zip(_options(missing, shapes if changes else []), trials, strict=False):
            left = changes - (line != missing.declaration)
            with scope.on_trial():
                obey(Phrase(line, 1, 1, macros), scope, Marks(), line)
                scope.states()
                parser = Parser(link.tokens, scope)
                try:
                    read_statement(parser, link.tokens, link.conditions)
                except Undeclared as other:
                    if other.name != missing.name and (more := completed(other, left)):
                        return [line, *more]
                except (Unreadable, ShapeError, RecursionError):
                    continue
                else:
                    if not parser.notes.warnings:
                        return [line]
        return None

    assert error.at is not None
    found = (completed(error, changes) for changes in range(3 if shapes[1:] else 1))
    lines = next(filter(None, found), [error.declaration])
    return Undeclared(error.name, "; ".join(lines), error.at)


def _options(missing: Undeclared, shapes: list[Shape]) -> Iterator[str]:
    """The first guess, and then the same line with each shape that is in use."""
    yield missing.declaration
    head, reals, rest = missing.declaration.partition(r"\mathbb{R}")
    tail = found[0] if (found := re.search(r" (?:for|\\to) .*", rest)) else ""
    lines = (head + space(shape) + tail for shape in shapes if reals)
    yield from (line for line in lines if line != missing.declaration)
