"""The earlier steps that a link may follow from."""

from __future__ import annotations

import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from verify.claims.obligation import InferredLine, Obligation
from verify.read.elaborate.folds import OFFSET
from verify.read.formats.blocks import REFERENCE
from verify.read.infer.facts import Assuming, Defining, Known, has_turned, is_under
from verify.read.infer.readings import Inferred
from verify.read.infer.sentences import SLOT, Place
from verify.read.infer.symbols import Symbol, source
from verify.read.syntax.clauses import has_relation
from verify.read.syntax.links import Link
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import cut, texts
from verify.read.vocabulary import RELATIONS
from verify.terms import Claim, Family, Function, Node, Prop, Rel, ShapeError, Sym, for_all, substitute, variables, zero
from verify.terms.probability import spaces_in

SOLVED = re.compile(r"\b(?:solv(?:e|ing)|setting|equating)\b", re.IGNORECASE)
ZEROED = re.compile(
    r"\b(?:set|setting|equate|equating)\s+"
    r"(?:(?:this|that|it|the above)\s+(?:expression\s+|result\s+)?|[^.;]{0,30}(?:derivative|gradient)[^.;]{0,50}?)?"
    rf"\b(?:equal\s+to|to|equal)\s+(?:zero\b|0(?![.,]?\d)|(?P<formula>{SLOT}))",
    re.IGNORECASE,
)
DERIVATIVE = re.compile(r"\\partial|\\nabla|\\frac\{d|[a-zA-Z]'\(")
RECENT = 24  # steps that are looked at
MOST_NEW = 4  # symbols that a cited step may bring in
MOST = 4  # that are handed on, beside those cited


@dataclass(frozen=True)
class Step:
    line: InferredLine
    goals: tuple[Prop, ...]  # under each of its readings
    place: Place
    symbols: frozenset[Symbol]
    count: int  # of the facts that were known by then
    suppositions: tuple[Assuming | Defining, ...] = ()  # what it was said under


@dataclass
class Steps:
    recent: deque[Step] = field(default_factory=lambda: deque(maxlen=RECENT))
    labelled: dict[str, list[Step]] = field(default_factory=dict)
    stationary: Step | None = None  # that the derivative which was worked out last is 0

    def note(self, link: Link, readings: list[Inferred], found: Obligation, known: Known, *, is_identity: bool) -> None:
        """Keep a link for later ones, unless it is an aim or holds only in some case."""
        place = known.here
        is_solved = bool(link.zeroed) or SOLVED.search(place.words_before) is not None
        is_aim = place.cue in ("denied", "example", "case") or (place.cue == "wished" and not is_solved)
        is_conditional = link.premises or link.nearby or any(has_relation(each.tokens) for each in link.conditions)
        is_ambiguous = any(OFFSET in each.reading.doubts for each in readings)
        if is_conditional or is_aim or is_ambiguous or (place.holder and place.holder.kind == "definition"):
            return
        every = sorted({token.text for each in link.conditions for token in each.tokens if is_letter(token)})
        text = f"assume {source(link.tokens)}" + f" for all {', '.join(every)}" * bool(every)
        goals = tuple(_for_all(each.reading.claim, every) for each in readings)
        line = InferredLine(
            text, found.file, found.line, found.cell, hypotheses=goals[:1], step=found.id, needs_proof=is_identity
        )
        facts = [each.fact for each in readings[-1].proposal.lines]
        supposed = tuple(each for each in facts if isinstance(each, Assuming | Defining))
        step = Step(line, goals, place, frozenset(readings[0].proposal.usage.uses), known.memory.count, supposed)
        self.recent.appendleft(step)
        if DERIVATIVE.search("".join(texts(link.head or link.tokens[:1]))):
            self.stationary = _at_zero(link, step)
        for label in [each for each in place.formula.labels if each.line >= found.line][:1]:
            self.labelled.setdefault(label.name, []).append(step)

    def mention(self, symbol: Symbol, here: Place) -> bool:
        """Whether a step just before speaks of the symbol, so that an equation for it may follow from that."""
        return any(symbol in step.symbols and step.place.section is here.section for step in list(self.recent)[:MOST])

    def unread_citation(self, here: Place) -> str:
        """Why a formula may follow from a cited one that is no step, as an equation in a definition is not."""
        unknown = [label for label in REFERENCE.findall(here.words_before) if label not in self.labelled]
        return "it may follow from the formula that it cites, which is not among its premises" * bool(unknown)

    def premises(self, claim: Claim, known: Known) -> tuple[InferredLine, ...]:
        """Those that are cited, then the nearest of the same proof or section that speak of the same symbols."""
        here = known.here
        labels = REFERENCE.findall(f"{here.lead} {here.formula.source}")
        cited = [step for label in labels[:MOST] for step in self.labelled.get(label, [])[-MOST:]]
        near = [step for step in self.recent if (step.place.holder, step.place.section) == (here.holder, here.section)]
        near = [step for step in near if not has_turned(step.place, here) and all(map(known.holds, step.suppositions))]
        found = [line for step in cited if (line := _premise(step, claim, known, MOST_NEW))]
        if (step := self.stationary) and step.place.section is here.section and _sets_to_zero(here):
            line = _premise(step, claim, known, MOST_NEW) if step.place.formula is not here.formula else None
            found += [replace(line, line=here.formula.span.line)] if line else []
        usable = (line for step in near if (line := _premise(step, claim, known, 1)))
        return tuple(dict.fromkeys([*found, *islice(usable, MOST)]))


def _at_zero(link: Link, step: Step) -> Step | None:
    goals = tuple(
        Rel(each.right, "=", zero(each.right.shape)) for each in step.goals if isinstance(each, Rel) and each.op == "="
    )
    right = cut(link.tokens, RELATIONS)[0][-1]
    line = replace(step.line, text=f"assume {source(right)} = 0", hypotheses=goals[:1], step="", needs_proof=False)
    return replace(step, line=line, goals=goals) if goals and goals[0].left.free else None


def _sets_to_zero(place: Place) -> bool:
    """Whether the words before it say "setting this to zero"."""
    words = place.words_before
    if (found := ZEROED.search(words)) is None or found["formula"] is None:
        return found is not None
    formula = place.sentence.formulas[place.position - words.count(SLOT, found.start("formula"))]
    return [token.text for token in formula.tokens if token.text.isalnum()] == ["0"]


def _for_all(claim: Claim, names: list[str]) -> Prop:
    """The goal for all values of these symbols, unless a hypothesis restricts them."""
    symbols = [each for each in variables(claim.goal) if isinstance(each, Sym) and each.name in names]
    free = [each for each in symbols if each.kind == "real" and not any(each in h.free for h in claim.hypotheses)]
    return for_all(tuple(free), claim.goal)


def _premise(step: Step, claim: Claim, known: Known, most_new: int) -> InferredLine | None:
    """A theorem is no premise in its own proof, and a symbol must still mean what it did."""
    place = step.place
    if place.holder and place.is_conclusion and is_under(place.holder, known.here):
        return None
    if not all(known.is_current(symbol, step.count, place) for symbol in step.symbols):
        return None
    goals = [goal for each in step.goals if (goal := _in_terms_of(claim, each)) is not None]
    goal = min(goals, key=lambda each: len(_reals(each) - claim.free), default=None)
    if goal is None or len(_reals(goal) - claim.free) > most_new:
        return None
    bears = goal.free & claim.free or spaces_in(goal) & spaces_in(claim)
    return replace(step.line, hypotheses=(goal,)) if bears else None


def _reals(goal: Prop) -> set[Node]:
    return {each for each in goal.free if getattr(each, "kind", "real") == "real"}


def _in_terms_of(claim: Claim, goal: Prop) -> Prop | None:
    """Each link names its own sizes. None if the two read a symbol in different ways."""
    own = {(type(each), each.name): each for each in claim.free}
    sizes: dict[Node, Node] = {}
    for variable in variables(goal):
        if (same := own.get((type(variable), variable.name))) is not None:
            pairs = zip(_sizes(variable), _sizes(same), strict=False)
            sizes |= {
                old: new for old, new in pairs if isinstance(old, Sym) and isinstance(new, Sym) and old not in sizes
            }
    with suppress(ShapeError):
        renamed = substitute(goal, sizes)
        if all(own.get((type(each), each.name), each) is each for each in renamed.free):
            return renamed
    return None


def _sizes(variable: Node) -> tuple[object, ...]:
    match variable:
        case Sym(size=size) | Family(size=size) | Function(domain=size):
            return tuple(size)
    return ()
