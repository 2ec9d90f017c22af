"""One thing to check, with where it was written: what modules and documents hand to the checker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from verify.terms.expressions import Prop, Sym, Term
from verify.terms.node import Node
from verify.terms.statements import Claim

Verdict: TypeAlias = Literal["proved", "tested", "refuted", "ill-posed", "open", "given"]


class Span(NamedTuple):
    """Where something starts and ends in a file or cell. Both count from 1, and the end is past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class LemmaUse:
    """Another claim, with what its variables stand for here. Variables left out keep their own name."""

    lemma: Obligation
    bindings: tuple[tuple[Node, Node], ...] = ()


@dataclass(frozen=True)
class Hints:
    """What a textbook would show on the way. Hints guide the search; the kernel trusts none of them."""

    lemmas: tuple[LemmaUse, ...] = ()
    steps: tuple[Prop, ...] = ()  # proved in order, each usable by the next and by the goal
    points: tuple[Term, ...] = ()  # further places at which to use "for all" hypotheses and function classes
    example: tuple[tuple[Node, Term], ...] = ()  # values of symbols or members to try first as a witness


@dataclass(frozen=True, eq=False)
class Obligation:
    id: str  # unique in a run
    file: str
    line: int
    claim: Claim | None  # None when the formula could not be read or is informal
    cell: int | None = None
    source: str = ""  # the formula or sentence as the author wrote it
    formula: str = ""  # the same for all links of one displayed formula
    title: str = ""  # the theorem that a module's claim belongs to
    origin: Literal["module", "document"] = "module"
    cites: tuple[str, ...] = ()
    erratum: bool = False
    # A verdict that needs no search: `given`, `open` (skipped, informal, unreadable) or `ill-posed` (shapes disagree).
    settled: Literal["given", "open", "ill-posed"] | None = None
    reason: str = ""  # why it is settled
    # What a formula that may be a mere condition becomes unless it is proved. It is never refuted.
    unless_proved: Literal["given", "open"] | None = None
    expect: Literal["proved", "tested", "open"] | None = None  # the gate's floor; None leaves it to --require
    skipped: bool = False  # exempt from --require
    least: Sym | None = None  # the constant of `find least`
    narrower: Claim | None = None  # the claim under the conditions that the prose beside it seems to state
    # Hypotheses that were stated and seem not to bear on the claim. A proof may do without them, but a witness may not.
    set_aside: tuple[Prop, ...] = ()
    hints: Hints = Hints()
    warnings: tuple[str, ...] = ()
    span: Span | None = None  # of a document's link
