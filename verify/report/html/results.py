"""The page of a run: first what matters, then each file in its own order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from verify.claims import gate
from verify.claims.document import Document
from verify.claims.result import ACCEPTED, LABELS, Result
from verify.kernel.theory import opened
from verify.report.evidence import readable_values
from verify.report.html.advice import reason_and_comment
from verify.report.html.document import placed
from verify.report.html.facts import entries
from verify.report.html.page import page
from verify.report.html.proof import explained
from verify.report.html.steps import Step
from verify.terms import Prop, Rel, conjuncts
from verify.terms.printing.latex import definitions, latex_declarations, latex_definition
from verify.terms.printing.text import text


@dataclass(frozen=True)
class Card:
    """A result with what the page says about it."""

    result: Result
    anchor: str
    failure: str | None
    proof: Step | None
    repairs: Sequence[Result]  # of an erratum: the claims beside it that answer the same rows of the source

    @property
    def place(self) -> str:
        return f"cell {self.result.cell}, " * (self.result.cell is not None) + f"line {self.result.line}"

    @property
    def name(self) -> str:
        return self.result.id if self.result.origin == "module" else f"{self.result.file}, {self.place}"

    @property
    def reason(self) -> str:
        return reason_and_comment(self.result)[0]

    @property
    def is_told_by_its_proof(self) -> bool:
        return self.proof is not None and self.result.reason == ACCEPTED

    @property
    def advice(self) -> str:
        return reason_and_comment(self.result)[1]

    @property
    def hypotheses(self) -> list[Prop]:
        return conjuncts(*self.result.claim.hypotheses) if self.result.claim else []

    @property
    def declarations(self) -> list[str]:
        return latex_declarations(self.result.claim) if self.result.claim else []

    @property
    def definitions(self) -> list[str]:
        claim = self.result.claim
        return [latex_definition(each, claim) for each in definitions(claim)] if claim else []

    @cached_property
    def relation(self) -> Rel | None:
        """The relation whose sides a witness or a plot gives values to."""
        goal = opened(self.result.claim).goal if self.result.claim else None
        return goal if isinstance(goal, Rel) else None

    @property
    def trials(self) -> str:
        closest = self.result.closest
        if not self.result.trials:
            return "none were run"
        met = f"{self.result.trials:,} met the hypotheses"
        if closest is None or self.result.witness:
            return met
        if self.relation is not None and self.relation.op == "=":
            return f"{met}, and the sides agreed in each"
        return f"{met}; the closest " + (
            "touched the bound" if closest < 1e-9 else f"left {100 * closest:.3g}% of room"
        )

    @property
    def instance(self) -> list[str]:
        values = readable_values(self.result.instance) if self.result.instance else {}
        return [f"{name} = {value}" for name, value in values.items()]

    @property
    def words(self) -> str:
        """What a search looks through, beside the text of the card."""
        result = self.result
        goal = text(result.claim.goal) if result.claim else ""
        parts = (result.id, result.file, result.title, result.label, result.reason, result.source, goal)
        return " ".join((*parts, *result.cites, "erratum" * result.erratum)).lower()


def render(
    results: Sequence[Result],
    require: str | None = None,
    problems: Sequence[str] = (),
    allow_empty: bool = False,
    strict: bool = False,
    documents: Sequence[Document] = (),
) -> str:
    """`require` is the gate's floor for documents, and `problems` are the files that could not be read."""
    claims = {result.id: result.claim for result in results if result.claim}
    cards = [
        Card(
            result, anchor, gate.failure(result, require, strict), explained(result, claims), _repairs(result, results)
        )
        for result, anchor in zip(results, _anchors(results), strict=True)
    ]
    files: dict[str, list[Card]] = {}
    for card in cards:
        files.setdefault(card.result.file, []).append(card)
    counts = Counter(result.label for result in results)
    marks = placed(documents, results)
    users: dict[str, list[str]] = {}
    for result in results:
        for lemma in result.lemmas:
            users.setdefault(lemma, []).append(result.id)
    return page(
        "results.html",
        passed=gate.passes(results, require, problems, strict=strict, allow_empty=allow_empty),
        checked=gate.checked(results),
        require=require,
        problems=problems,
        results=results,
        counts={verdict: counts[verdict] for verdict in LABELS if counts[verdict]},
        known=Counter(card.result.label for card in cards if card.result.erratum and not card.failure),
        files=files,
        documents=documents,
        marks=marks,
        marked={result.id for each in marks.values() for result in each.results},
        users=users,
        facts=entries(results),
        anchors={card.result.id: card.anchor for card in cards},
        wrong=[card for card in cards if card.failure and not card.result.suspect],
        suspects=[card for card in cards if card.result.suspect and not card.result.erratum],
        unchecked=[card for card in cards if card.result.label == "open" and not card.failure],
        errata=[card for card in cards if card.result.erratum and not card.failure],
    )


def _repairs(erratum: Result, results: Sequence[Result]) -> list[Result]:
    if not (erratum.erratum and erratum.cites):
        return []
    beside = (each for each in results if each.file == erratum.file and each.claim and not each.erratum)
    repairs = [each for each in beside if each.verdict != "given" and set(each.cites) & set(erratum.cites)]
    return sorted(repairs, key=lambda each: (each.line < erratum.line, abs(each.line - erratum.line)))[:1]


def _anchors(results: Sequence[Result]) -> list[str]:
    """Names for links, made from the ids so that they stay the same from run to run."""
    seen: Counter[str] = Counter()
    anchors = []
    for result in results:
        seen[stem := "r-" + re.sub(r"[^A-Za-z0-9_.]+", "-", result.id)] += 1
        anchors.append(stem if seen[stem] == 1 else f"{stem}~{seen[stem]}")
    return anchors
