"""A link as a claim under proposed lines, with what each of those lines brought to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from verify.claims.obligation import InferredLine
from verify.read.context.entries import Defined, Entry, Origin, Resolved, with_their_uses
from verify.read.context.line_text import LineText
from verify.read.context.lines import Line as Record
from verify.read.context.lines import Marks, Unread, read_line
from verify.read.context.scope import Scope
from verify.read.elaborate.claims import Reading
from verify.read.elaborate.directives import enter
from verify.read.errors import Inherited, Unreadable
from verify.read.infer.declaring import Line
from verify.read.infer.domains import used_outside
from verify.read.infer.facts import Assuming, Defining
from verify.read.infer.proposals import Proposal, Proposer
from verify.read.infer.stale import is_stale
from verify.read.infer.symbols import Symbol
from verify.read.obligations import reading_of
from verify.read.syntax.links import Link
from verify.read.tex.macros import Macros, built_in
from verify.terms import Family, Function, Node, Sym

ATTEMPTS = 4  # each leaves out the lines that the one before could not read


@dataclass(frozen=True)
class Inferred:
    reading: Reading
    lines: tuple[InferredLine, ...]
    proposal: Proposal
    in_inferred_symbols: bool
    unread: tuple[Assuming, ...]  # hypotheses that bear on it and have no meaning
    link: Link

    @property
    def definitions(self) -> list[Defining]:
        return [line.fact for line in self.proposal.lines if isinstance(line.fact, Defining)]


@dataclass
class Attempt:
    """Reads one link under inferred lines, and leaves the scope as it was."""

    proposer: Proposer
    marks: Marks
    unreadable: set[Defining] = field(default_factory=set)
    unread: dict[Assuming, None] = field(default_factory=dict)
    stale: dict[Defining, bool] = field(default_factory=dict)

    def read(
        self, definition_of: Callable[[Symbol], Defining | None], *, as_scalars: bool = False, assumes: bool = True
    ) -> Inferred | Unreadable:
        def readable(symbol: Symbol) -> Defining | None:
            found = definition_of(symbol)
            is_left_out = found is None or found.is_partial or found in self.unreadable or self._is_stale(found)
            return None if is_left_out else found

        scope, unread = self.proposer.scope, dict[Assuming, None]()
        for left in reversed(range(ATTEMPTS)):
            try:
                proposal = self.proposer.proposal(readable, without=unread if assumes else None, as_scalars=as_scalars)
            except Unreadable as error:
                return error
            except RecursionError:
                return Unreadable("the formula is nested too deeply", self.proposer.link.sign)
            with scope.for_now():
                origins = {self._enter(line): line for line in proposal.lines}
                scope.settle()
                labelled = {symbol for symbol, use in proposal.usage.uses.items() if use.has_labels_only}
                broken = [line for at, line in origins.items() if _has_failed(scope, at, line.symbol in labelled)]
                failed = [line.fact for line in broken]
                failed += used_outside(proposal, self.proposer.link, self.proposer.habits, self.proposer.known.memory)
                definitions = [each for each in failed if isinstance(each, Defining)]
                hypotheses = [each for each in failed if isinstance(each, Assuming)]
                if left and (definitions or hypotheses):
                    self.unreadable.update(_innermost(definitions))
                    unread |= {} if definitions else dict.fromkeys(hypotheses)
                    continue
                if definitions:
                    break
                reading = reading_of(self.proposer.link, scope, self.marks)
                if isinstance(reading, Inherited) and (lets := [line for line in broken if line.symbol]):
                    name = lets[0].text.split()[1]
                    return Unreadable(
                        f"{name} is a kind of function or family that is not checked", self.proposer.link.sign
                    )
                if isinstance(reading, Unreadable):
                    return reading
                return self._inferred(reading, proposal, origins, tuple(unread))
        return Unreadable("the definitions behind it cannot be read", self.proposer.link.sign)

    def _is_stale(self, definition: Defining) -> bool:
        if definition not in self.stale:
            self.stale[definition] = not self.proposer.known.is_trusting and is_stale(definition, self.proposer)
        return self.stale[definition]

    def _enter(self, line: Line) -> Origin:
        link, here = self.proposer.link, self.proposer.known.here
        span = (line.fact.place if line.fact else here).formula.span
        origin = Origin(line.text, span._replace(line=line.fact.line if line.fact else link.sign.line), "inferred")
        for record in _records(line.text):
            try:
                enter(record, self.proposer.scope, origin)
            except Unreadable as error:
                enter(Unread(error, [], ()), self.proposer.scope, origin)
        return origin

    def _inferred(
        self, reading: Reading, proposal: Proposal, origins: dict[Origin, Line], unread: tuple[Assuming, ...]
    ) -> Inferred:
        in_goal = with_their_uses(reading.named)
        behind = [(each.prop, with_their_uses([entry])) for entry, each in reading.used if not each.guess]
        entries = dict.fromkeys([*in_goal, *(entry for _, found in behind for entry in found)])
        lines = []
        for origin, line in origins.items():
            if own := [entry for entry in entries if entry.origin == origin]:
                assert origin.span is not None
                lines.append(
                    InferredLine(
                        line.text,
                        origin.span.file,
                        origin.span.line,
                        origin.span.cell,
                        variables=tuple(_variables(own)),
                        hypotheses=tuple(each.prop for entry, each in reading.used if entry in own and not each.guess),
                        defines=isinstance(line.fact, Defining),
                        in_goal=any(entry in in_goal for entry in own),
                        needed_by=tuple(prop for prop, found in behind if any(entry in found for entry in own)),
                        step=line.fact.step if isinstance(line.fact, Defining) else "",
                    )
                )
        is_inferred = any(entry.origin.kind == "inferred" for entry in in_goal)
        return Inferred(reading, tuple(lines), proposal, is_inferred, unread, self.proposer.link)


@lru_cache(maxsize=4096)
def _records(text: str) -> Sequence[Record]:
    records = read_line(LineText(text, 1, 1, Macros(built_in())))
    assert isinstance(records, list)
    return records


def _has_failed(scope: Scope, origin: Origin, has_labels_only: bool) -> bool:
    """A function that ignores its argument has failed too: the document means it to depend on that."""
    for entry in scope.added_for_now:
        if entry.origin is origin:
            state = scope.state(entry)
            if isinstance(state, Unreadable):
                return True
            if isinstance(state.meaning, Defined) and (made := state.meaning.definition).body.free:
                reals = [each for each in made.params if each.kind == "real"]
                lacks_arguments = state.meaning.slots and not reals and not has_labels_only
                if lacks_arguments or any(each not in made.body.free for each in reals):
                    return True
    return False


def _innermost(failed: list[Defining]) -> list[Defining]:
    """The others may have failed only because they use these."""
    names = {each.subjects[0] for each in failed}
    return [each for each in failed if not (each.mentions & names) - {*each.subjects}] or failed


def _variables(entries: list[Entry]) -> Iterator[Node]:
    for entry in entries:
        if isinstance(entry.state, Resolved) and isinstance(entry.state.meaning, Sym | Family | Function):
            yield entry.state.meaning
