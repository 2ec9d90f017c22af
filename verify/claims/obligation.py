"""One thing to check, with where it was written: what modules and documents hand to the checker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from verify.terms.expressions import Prop, Sym, Term
from verify.terms.node import Node
from verify.terms.statements import Claim

Verdict: TypeAlias = Literal["proved", "tested", "refuted", "ill-posed", "open", "given"]
OTHER_LAYOUT = "a Jacobian was read with a column for each output, since only that layout fits"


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


@dataclass(frozen=True)
class InferredLine:
    """A context line that nobody declared, where it was inferred from, and what it brought to one claim."""

    text: str
    file: str
    line: int
    cell: int | None = None
    variables: tuple[Node, ...] = ()  # the symbols, families and functions that it declares
    hypotheses: tuple[Prop, ...] = ()
    defines: bool = False  # it defines a name that is written out in the goal, or in a hypothesis of `needed_by`
    # The goal needs a line whatever the proof is. Any other line is needed only with one of these hypotheses.
    in_goal: bool = False
    needed_by: tuple[Prop, ...] = ()
    step: str = ""  # the id of the earlier link that it repeats. If that link is flagged, nothing may rest on the line
    needs_proof: bool = False  # that link claims to be an identity: unless it is proved, it would only hide its slip


@dataclass(frozen=True)
class OtherReading:
    """Another claim that the author may mean. A link is no suspect unless this fails too."""

    claim: Claim
    lines: tuple[InferredLine, ...] = ()
    # As when a name keeps its earlier definition. Otherwise it can only excuse, as when matrices are read as scalars.
    may_prove: bool = False


@dataclass(frozen=True)
class Inference:
    """What the reader supplied for one link. It may excuse the link, and never convicts it."""

    lines: tuple[InferredLine, ...] = ()  # all that the claim rests on; their hypotheses are among the claim's
    in_inferred_symbols: bool = False  # then it is never `refuted` or `ill-posed`
    # Earlier steps, nearest first, each with its `step`. Their hypotheses are NOT in the claim: the checker adds those
    # of steps that are not flagged. A link that only repeats an unproved one is `given`.
    premises: tuple[InferredLine, ...] = ()
    others: tuple[OtherReading, ...] = ()
    in_chain: bool = False  # an equation inside a chain, which is a sign against it if it fails
    never_suspect: str = ""  # why not: it is a goal, a choice, a constraint, an equation being solved...
    unread: str = ""  # what may bear on it and was not read. It is then a suspect only if another sign proves it
    # Undefined symbols that stand on one side only. With any, it is a suspect only if an edit of an index repairs it.
    one_sided: tuple[Node, ...] = ()
    # What a text about chance may take for granted. Its place in a chain tells against a link only if it fails even so.
    tacit: tuple[Prop, ...] = ()
    redefines: bool = False  # `name = …` once more: if it fails and has no repair, it is `given` as a new definition
    misfit: str = ""  # why no shapes fit. There is then no claim, and the link is a suspect unless `never_suspect`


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
    other_layout: Claim | None = None  # the claim with its Jacobians transposed
    rivals: tuple[tuple[str, Claim], ...] = ()  # other readings of its notation, in words and as claims
    # Hypotheses that were stated and seem not to bear on the claim. A proof may do without them, but a witness may not.
    set_aside: tuple[Prop, ...] = ()
    hints: Hints = Hints()
    warnings: tuple[str, ...] = ()
    span: Span | None = None  # of a document's link
    inference: Inference | None = None  # None when the link rests on declared lines alone

    @property
    def earlier_steps(self) -> list[str]:
        """The ids of the links whose verdicts say what this one may rest on."""
        if self.inference is None or self.settled or self.claim is None:
            return []
        others = (line for other in self.inference.others for line in other.lines)
        lines = (*self.inference.lines, *self.inference.premises, *others)
        return list(dict.fromkeys(line.step for line in lines if line.step))
