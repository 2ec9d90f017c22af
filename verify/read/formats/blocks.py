r"""What the later stages see of a document, whatever its format: a list of blocks, in the order of reading.

`files.read_blocks` gives the list. Includes are followed, macros are expanded, the lines of a context file stand where
they start to hold, and what the author's own tool would not show is left out. Lines and columns count from 1, within
the cell in a notebook, and an end is one column past the last character.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from verify.read.tex.macros import Macros
from verify.read.tex.tokens import Token

# A "theorem" is whatever states a result: a lemma, a proposition, a corollary. A "solution" answers an "exercise".
PartKind: TypeAlias = Literal[
    "section", "theorem", "proof", "definition", "assumption", "example", "remark", "exercise", "solution", "algorithm"
]
REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")


class Span(NamedTuple):
    file: str
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int


class Anchor(NamedTuple):
    """A place in the document that was named, as a context file gives it: `at cell 2 line 7`."""

    cell: int  # 1 outside notebooks
    line: int


@dataclass(eq=False)
class Part:
    """A section, a theorem, a proof or the like. Two blocks are in the same part if they hold the same object."""

    kind: PartKind
    name: str  # the author's word for it, in lower case: "subsection", "lemma"
    span: Span  # of what opens it
    title: str = ""  # plain text, with formulas between dollar signs
    labels: list[str] = field(default_factory=list)  # also a number that the author wrote: "2.1"
    proves: Part | None = None  # the theorem of a proof, or the exercise of a solution


@dataclass(frozen=True, eq=False)
class Item:
    """Of a list. Two blocks are in the same item if they hold the same object."""

    before: Item | None = field(repr=False)  # the previous item of its list


@dataclass(frozen=True, kw_only=True)
class Placed:
    span: Span
    anchor: Anchor  # where it starts; for a block of an included file, where that is included
    within: tuple[Part, ...] = ()  # outermost first: the sections, then the theorems and proofs
    items: tuple[Item, ...] = ()  # outermost first
    paragraph: int = 0  # the same for the blocks of one paragraph, list item or title
    in_title: bool = False  # it is part of the title of `within[-1]`


class Label(NamedTuple):
    r"""From \label, \tag, `{#eq-name}` or a directive's option. That of a whole display is on its last line."""

    name: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Formula(Placed):
    r"""Mathematics without its delimiters, with macros expanded and otherwise spelt as it was written.

    Each token has its place in `span.file`. What a macro wrote has the span of the whole call, and its arguments keep
    their own. The \begin and \end of an environment such as `align` may be among the tokens.
    """

    display: bool
    tokens: tuple[Token, ...]
    source: str  # the text of `span`
    labels: tuple[Label, ...] = ()
    error: str = ""  # why it has no tokens


@dataclass(frozen=True, kw_only=True)
class ContextLine(Placed):
    """One line for us, as written. Blank lines, comments and definitions of macros are left out."""

    text: str
    macros: Macros  # those in force there: `macros.expand(tokenize(text, span.line, span.column))`
    from_context_file: bool = False
    inside: int | None = None  # the line of the formula before it from which it holds, if that is within the formula


@dataclass(frozen=True, kw_only=True)
class Problem(Placed):
    """What looks like mathematics or an include, and could not be followed. It must become an `open` result."""

    cause: str


@dataclass(frozen=True, kw_only=True)
class Prose(Placed):
    r"""Plain text from one line, never blank. Joined as they are, a paragraph's prose and formulas give its sentences.

    A reference is spelt \eqref{label} or \ref{label} in every format, and `REFERENCE` finds it.
    """

    text: str


Block: TypeAlias = Formula | ContextLine | Problem | Prose
