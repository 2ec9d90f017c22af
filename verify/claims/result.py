"""What checking a claim gives: the one record that the terminal, the reports and the gate all read."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from verify.claims.obligation import Obligation, Span, Verdict
from verify.kernel.evidence import Proof, Witness
from verify.terms import Claim, Has, Node, Prop, Sym, Term

ACCEPTED = "The kernel accepted a certificate."  # the whole reason of a proof that takes nothing for granted
EditKind: TypeAlias = Literal[
    "relation",
    "direction",
    "letter",
    "index",
    "sign",
    "number",
    "factor",
    "term",
    "power",
    "transpose",
    "order",
    "operation",
]
LABELS = ("proved", "suspect", "tested", "refuted", "ill-posed", "open", "given")  # in the order that they are counted


@dataclass(frozen=True)
class Shown:
    """A witness for people. Every string is LaTeX that we printed."""

    values: tuple[tuple[str, str], ...]  # (what, its value), functions included
    left: str | None = None  # the sides at these values, when the goal is a relation and they have one
    right: str | None = None


@dataclass(frozen=True)
class Plot:
    """Both sides of a claim along one variable: a real run under its bound, or the surroundings of a witness."""

    variable: str
    points: tuple[float, ...]
    left: tuple[float, ...]
    right: tuple[float, ...]
    marked: float | None = None  # where the witness is


@dataclass(frozen=True)
class Edit:
    """What a suggestion replaces by what, so that an editor can do the same to the source."""

    kind: EditKind
    side: Literal["left", "right"] | None  # None when the relation itself changes
    old: Node
    new: Node
    occurrence: int | None = None  # which one of `old` in that side, from 0 and left to right; None for all


@dataclass(frozen=True)
class Sufficient:
    """One more hypothesis, the proof of the claim under it, and a point that meets them all."""

    hypothesis: Prop
    certificate: Proof
    instance: Witness

    def added_to(self, claim: Claim) -> Claim:
        return claim.replace(hypotheses=(*claim.hypotheses, self.hypothesis))


@dataclass(frozen=True)
class UsedLine:
    """A context line that a result rests on and nobody declared, with the place that it came from."""

    text: str
    file: str
    line: int
    cell: int | None = None
    step: str = ""  # the id of the earlier link that it repeats
    unproved: bool = False  # that link is taken on trust

    @property
    def place(self) -> str:
        return _place(self.file, self.cell, self.line)


@dataclass(frozen=True)
class Result:
    id: str
    file: str
    line: int
    verdict: Verdict
    reason: str
    claim: Claim | None = None
    cell: int | None = None
    source: str = ""
    title: str = ""
    origin: Literal["module", "document"] = "module"
    cites: tuple[str, ...] = ()
    erratum: bool = False
    expect: Literal["proved", "tested", "open"] | None = None
    skipped: bool = False
    warnings: tuple[str, ...] = ()
    # Of the goal when proved; of FALSE from the hypotheses when they contradict each other (ill-posed).
    certificate: Proof | None = None
    instance: Witness | None = None  # when proved: a point that meets the hypotheses
    witness: Witness | None = None
    shown: Shown | None = None
    lemmas: tuple[str, ...] = ()  # the ids that it rests on directly
    facts: tuple[str, ...] = ()  # the trusted facts that its own certificate uses
    granted: tuple[Term | Has, ...] = ()  # the means and integrals that a use as a lemma may have to show to exist
    suggestion: Claim | None = None  # "did you mean": a small edit that the kernel proved
    suggestion_note: str = ""  # the edit in words
    suggestion_certificate: Proof | None = None
    least: tuple[Claim, Sym] | None = None  # after `find least`: the claim as written, and its constant
    best_constant: tuple[Fraction, Fraction] | None = None  # lower, upper
    lower_witness: Witness | None = None  # reaches the bound at the lower end
    lower_certificate: Proof | None = None  # that the witness breaks the bound at every smaller constant
    slack: Fraction | None = None  # a proved bound stays true with its larger side multiplied by this, below 1
    trials: int = 0
    closest: float | None = None  # the least relative margin that a trial left; 0 is touching the bound
    plots: tuple[Plot, ...] = ()
    steps: int = 0  # of the budget
    seconds: float = 0.0
    search_seconds: float = 0.0  # until the kernel accepted evidence, or the searches ended
    sympy: Literal["agrees", "undecided", "disagrees"] | None = None  # its second opinion, if it was asked
    inconsistent: bool = False  # a witness, or sympy, contradicts an accepted proof: our fault, exit status 3
    crashed: bool = False  # the check raised or its process died: also exit status 3
    span: Span | None = None  # of a document's link
    suggestion_edit: Edit | None = None
    holds_if: Sufficient | None = None
    inferred: tuple[UsedLine, ...] = ()
    suspect: bool = False  # an `open` link that very likely holds a slip. `reason` says why, and `witness` where

    @property
    def place(self) -> str:
        return _place(self.file, self.cell, self.line)

    @property
    def label(self) -> str:
        """The verdict, as people are told it."""
        return "suspect" if self.suspect else self.verdict


def _place(file: str, cell: int | None, line: int) -> str:
    """`file:line`, or `file:cell 2:line` in a notebook."""
    return f"{file}:{line}" if cell is None else f"{file}:cell {cell}:{line}"


def result_of(obligation: Obligation, verdict: Verdict, reason: str) -> Result:
    """A result with no evidence yet, that says where the claim was written and what is expected of it."""
    claim, constant = obligation.claim, obligation.least
    return Result(
        obligation.id,
        obligation.file,
        obligation.line,
        verdict,
        reason,
        claim,
        cell=obligation.cell,
        source=obligation.source,
        title=obligation.title,
        origin=obligation.origin,
        cites=obligation.cites,
        erratum=obligation.erratum,
        expect=obligation.expect,
        skipped=obligation.skipped,
        warnings=obligation.warnings,
        span=obligation.span,
        least=(claim, constant) if claim and constant else None,
    )
