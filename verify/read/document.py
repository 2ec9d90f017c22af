"""Going through a document in order: context lines change the scope, and each link of a formula is an obligation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify.claims.obligation import Obligation
from verify.claims.obligation import Span as Extent
from verify.read.context.entries import Entry, Origin
from verify.read.context.line_text import LineText
from verify.read.context.lines import Marks, Reset
from verify.read.context.scope import Scope
from verify.read.context.style import style_of
from verify.read.elaborate.directives import obey
from verify.read.elaborate.unsupported import root_cause
from verify.read.errors import Unreadable
from verify.read.formats.blocks import Block, ContextLine, Formula, Span
from verify.read.formats.files import formula_blocks, read_blocks
from verify.read.formulas import SOURCE_LENGTH, Joined, formulas
from verify.read.infer.inferrer import Inferrer
from verify.read.infer.limit_kinds import with_real_limits
from verify.read.infer.limit_sides import with_one_sided_rivals
from verify.read.obligations import marked
from verify.read.prose import Surroundings, doubt_other_case, note_named_terms
from verify.read.syntax.chains import Step, doubt_start, steps
from verify.read.syntax.clauses import encloses_statement, has_relation, is_system, rows
from verify.read.syntax.commands import unknown_macro
from verify.read.syntax.links import SYSTEM, Link, links
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import span_of
from verify.read.tex.tokens import Tokens
from verify.terms import Claim, Prop, Rel, Term

ONLY_CONDITIONS = "it was read as conditions with no statement"
ENCLOSED = "a relation inside brackets or an unknown environment is not checked"


def read_document(path: Path, context: Path | None = None, *, infer: bool = True) -> list[Obligation]:
    """One obligation for each link of each formula, and one for each context line that cannot be read."""
    return _Reader(str(path)).read(read_blocks(path, context), infer=infer)


def inferred_context(path: Path, context: Path | None = None) -> list[str]:
    """The lines of a context file that declares what was inferred."""
    reader = _Reader(str(path))
    reader.read(read_blocks(path, context), infer=True)
    return reader.inferrer.context_file.written


def read_claim(formula: str, context: str = "") -> Claim:
    """The claim of a formula with one relation, under context lines. Raises `Unreadable`."""
    found = _Reader("").read(formula_blocks(formula, context))
    for each in found:
        if each.claim is None:
            raise Unreadable(each.reason)
    if len(found) != 1 or found[0].claim is None:
        raise Unreadable(f"the formula states {len(found)} relations, not one")
    return found[0].claim


def read_term(formula: str, context: str = "") -> tuple[Term, tuple[Prop, ...]]:
    """An expression, and the hypotheses that bear on it. Raises `Unreadable`."""
    claim = read_claim(f"{formula} = 0", context)
    if not isinstance(claim.goal, Rel):
        raise Unreadable("the formula is not one expression")
    return claim.goal.left, claim.hypotheses


def _has_a_quantifier(tokens: Tokens) -> bool:
    return any(each.text in (r"\exists", r"\nexists", r"\neg") or "there " in each.words.lower() for each in tokens)


class _Reader:
    def __init__(self, root: str) -> None:
        self.root, self.scope, self.marks = root, Scope(), Marks()
        self.last: dict[bool, Step | None] = {}  # what a display (True) and an inline formula may go on from
        self.lines: dict[Entry, tuple[ContextLine, int]] = {}  # each with its place in `found`
        self.marks_are_fresh = False  # no formula has come since the last context line
        self.surroundings = Surroundings()
        self.ids: Counter[str] = Counter()
        self.found: list[Obligation | None] = []

    def read(self, blocks: Sequence[Block], *, infer: bool = False) -> list[Obligation]:
        stream = list(formulas(blocks))
        written = [each for each in stream if isinstance(each, Joined)]
        self.inferrer = Inferrer(blocks, written, advises_only=not infer)
        self.scope.style = style_of(each.tokens for each in written)
        for each in stream:
            if isinstance(each, ContextLine):
                self.scope.together_from = self.scope.together_from if self.marks_are_fresh else len(self.scope.added)
                self.directive(each)
                self.marks_are_fresh = True
                continue
            # A mark is for the next display, unless an inline formula follows it at once.
            is_marked = each.block.display or (self.marks_are_fresh and not each.after_prose)
            kept, self.marks = (Marks(), self.marks) if is_marked else (self.marks, Marks())
            (self.unreadable if each.error else self.formula)(each)
            self.marks, self.marks_are_fresh = kept | self.marks, False
        self.report_context()
        return [each for each in self.found if each is not None]

    def blank(self, span: Span, line: int, source: str) -> Obligation:
        where = f"{span.file}:{f'cell {span.cell}:' if span.cell else ''}{line}"
        where = where if span.file == self.root else f"{self.root}:{where}"
        self.ids[where] += 1
        name = where if self.ids[where] == 1 else f"{where}#{self.ids[where]}"
        shown = source.strip()[:SOURCE_LENGTH]
        return Obligation(name, span.file, line, None, span.cell, shown, origin="document", span=Extent(*span[2:]))

    def directive(self, block: ContextLine) -> None:
        text = LineText(block.text.replace("$", " "), block.span.line, block.span.column, block.macros)
        self.found.append(None)
        for part in text.statements():
            known = len(self.scope.added)
            said = obey(part, self.scope, Origin(part.text.strip(), block.span))
            self.lines |= dict.fromkeys(self.scope.added[known:], (block, len(self.found) - 1))
            if isinstance(said, Marks):
                self.marks |= said
            elif isinstance(said, Reset):
                self.report_context()
                self.scope, self.marks = Scope(self.scope.style), Marks()
                self.last, self.surroundings = {}, Surroundings()
                self.inferrer.forget()

    def report_context(self) -> None:
        """Lines may come in any order, so only now is it known which never had a meaning."""
        self.scope.settle()
        for entry in self.scope.added:
            if entry in self.lines and not entry.was_read and entry.state is not None:
                block, place = self.lines[entry]
                reason = f"this context line is unreadable: {entry.state}"
                blank = self.found[place] or self.blank(block.span, block.span.line, block.text)
                self.found[place] = replace(blank, settled="open", reason=reason)

    def leave_open(self, block: Formula, reason: str) -> None:
        found = marked(self.blank(block.span, block.span.line, block.source), self.marks, not block.display)
        self.found.append(found if found.settled else replace(found, settled="open", reason=reason))
        self.marks = Marks()

    def unreadable(self, formula: Joined) -> None:
        self.leave_open(formula.block, formula.error)
        self.last[formula.block.display] = None
        for _, line in formula.inside:
            self.directive(line)

    def formula(self, formula: Joined) -> None:
        block = formula.block
        written = rows(formula.tokens)
        found = steps(written, self.last.get(block.display))
        for step in found if is_system(formula.tokens) and not self.marks.insists else ():
            step.doubts.append(SYSTEM)
        if found and block.display:
            doubt_start(found[0], self.last.get(False), formula.is_linked)
            above, places = self.surroundings.display, self.inferrer.places
            doubt_other_case(found[0], places[id(above)] if above else None, places[id(block)])
        if found:
            self.last[False] = self.last[block.display] = found[-1]
        stated, first = list(links(found)), ""
        marks, on_row, row = self.marks, Marks(), 0
        self.marks = Marks() if stated else marks
        placed: dict[int, Link] = {}
        self.inferrer.meet(formula, stated, self.scope)
        note_named_terms(block, self.scope)
        for number, link in enumerate(stated):
            if link.sign.line != row:
                while formula.inside and formula.inside[0][0] <= link.sign.line:
                    self.directive(formula.inside.popleft()[1])
                on_row, self.marks, row = self.marks, Marks(), link.sign.line
            blank = self.blank(block.span, link.sign.line, formula.source(link.tokens))
            first = first or blank.id
            both = on_row | marks
            placed[len(self.found)] = link
            blank = replace(blank, formula=first, span=span_of(link.tokens))
            asked = self.inferrer.obligation(number, self.scope, both, blank)
            asked = with_real_limits(asked, self.scope, self.inferrer.noting.memory)
            self.found.append(with_one_sided_rivals(asked, link, self.inferrer.noting.memory))
            self.surroundings.claimed |= {blank.id} if both.insists else set()
        self.surroundings.meet(self.inferrer.place, placed, self.scope, self.found)
        is_lost = not found or (not stated and _has_a_quantifier(formula.tokens))
        if block.display and is_lost and any(has_relation(c.tokens) for r in written for c in r.clauses):
            self.leave_open(block, ONLY_CONDITIONS)
        elif block.display and not stated and unknown_macro(formula.tokens):  # which may stand for a relation
            self.leave_open(block, str(root_cause(Unreadable(""), parse(formula.tokens))))
        elif block.display and any(
            encloses_statement(c.tokens) for r in written for c in r.clauses if c.role == "statement"
        ):
            self.leave_open(block, ENCLOSED)
        for _, line in formula.inside:
            self.directive(line)
