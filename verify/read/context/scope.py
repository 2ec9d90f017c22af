"""What the context lines in force say: the meaning of each name, and the hypotheses.

A line is worked out when it is needed, and again when a name that it uses changes. So lines may come in any order, and
a definition follows a later `let` or `define` of the symbols in it. Nothing here goes through all the lines: the work
for one formula depends on the lines that bear on it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

from verify.read import size_limits as limits
from verify.read.context.entries import Entry, Hypothesis, Meaning, Resolved, Used
from verify.read.context.style import Style
from verify.read.errors import Inherited, Misfit, PastLimit, Unreadable
from verify.read.forks import Choice, Forks
from verify.read.syntax.names import Key, Name
from verify.read.vocabulary import ARRAY_FONTS, FONT_COMMANDS
from verify.terms import SCALAR, Density, Dim, Family, Function, Node, Shape, ShapeError, Sym, Term, Total, walk
from verify.terms.probability import spaces_in

CONSTANTS = (Key("e"), Key(r"\pi"))  # set upright, they are not the variables of these names


@lru_cache(maxsize=4096)
def links_of(statement: Node) -> frozenset[Node]:
    """Its variables, and each set with only a name whose size it may turn on."""
    totals = (each for each in walk(statement) if isinstance(each, Total))
    return statement.free | {u.space for u in totals if not any(isinstance(each, Density) for each in walk(u))}


class Scope:
    def __init__(self, style: Style | None = None) -> None:
        self.style = style or Style()
        self.named: dict[Key, dict[str, Entry]] = {}  # by font
        self.added: list[Entry] = []  # those that were replaced too
        self.unreadable: dict[Entry, None] = {}  # the assumptions in force that have no meaning
        self.counts: Counter[Key] = Counter()  # how many lines use each name as a size
        self.together_from = 0  # the number of the first line since the last formula
        self.longest_head = 1
        self.steps = 0
        self._in_force: set[Entry] = set()
        self._waiting: dict[Entry, None] = {}
        self._arrays: dict[Entry, Shape] = {}
        self._constraining: defaultdict[Node | None, set[Entry]] = defaultdict(set)  # by the variables of hypotheses
        self._declaring: defaultdict[object, set[Entry]] = defaultdict(set)
        self._readers: defaultdict[Key, dict[Entry, None]] = defaultdict(dict)
        self._kept = 0
        self._working: list[Entry] = []
        self._looked_up: set[Entry] = set()
        self._read_otherwise: dict[Entry, Choice] = {}

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > limits.PARSER_STEPS:
            raise PastLimit(f"reading it takes more than {limits.PARSER_STEPS:,} steps")

    def entry(self, key: Key, font: str = "") -> Entry | None:
        """A font matters only where a name is declared in more than one."""
        if self._working:
            self._readers[key][self._working[-1]] = None
        fonts = self.named.get(key, {})
        if font == "upright" and font not in fonts and key in CONSTANTS:
            return None
        if font not in fonts and len(fonts) > 1:
            if font not in ARRAY_FONTS and "" in fonts:
                return fonts[""]
            return next(entry for other, entry in fonts.items() if other)
        return fonts.get(font) or next(iter(fonts.values()), None)

    def find(self, key: Key, font: str = "") -> Meaning | None:
        if (entry := self.entry(key, font)) is None:
            return None
        (self._working[-1].uses if self._working else self._looked_up).add(entry)
        state = self.state(entry)
        if isinstance(state, Unreadable):
            explained = isinstance(state, Inherited) or entry.state == "working"
            raise Inherited(state.cause if explained else f"{entry.origin} is unreadable: {state}")
        return state.meaning

    @contextmanager
    def recording(self) -> Iterator[set[Entry]]:
        """The lines whose names are looked up inside the block."""
        self.settle()
        self._looked_up = set()
        try:
            yield self._looked_up
        finally:
            self._looked_up = set()

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """The lines that are added inside the block go with it."""
        self.settle()
        self._kept = len(self.added)
        try:
            yield
        finally:
            for entry in reversed(self.added_for_now):
                self.remove(entry, keep_assumptions=True)
            del self.added[self._kept :]

    @property
    def forks(self) -> Forks:
        """Those of the line that is being worked out."""
        return self._working[-1].forks if self._working else Forks()

    @property
    def evaluated(self) -> list[tuple[Term, Sym]]:
        """Those of the line that is being worked out."""
        return self._working[-1].evaluated if self._working else []

    @contextmanager
    def read_as(self, forks: Forks) -> Iterator[None]:
        """Inside the block, the lines of a formula take the second readings that are chosen for it."""
        affected = [line for line in forks.lines if any(map(forks.has, line.forks.met))]
        if not affected:
            yield
            return
        try:
            self._read_otherwise = dict.fromkeys(affected, forks.chosen)
            self._work_out_again(affected, forks.lines)
            forks.met |= {fork: None for line in affected for fork in line.forks.met if forks.has(fork)}
            if any(isinstance(line.state, Unreadable) for line in affected):
                raise Misfit("a context line has no such reading")
            yield
        finally:
            self._read_otherwise = {}
            self._work_out_again(affected, forks.lines)

    def _work_out_again(self, stale: Iterable[Entry], needed: Iterable[Entry]) -> None:
        for entry in stale:
            self._set(entry, None)
            if entry.key is not None:
                self.changed(entry.key)
        self.settle()
        for entry in needed:
            self.state(entry)
            self.steps = 0

    @property
    def added_for_now(self) -> list[Entry]:
        return self.added[self._kept :]

    def state(self, entry: Entry) -> Resolved | Unreadable:
        if entry.state == "working" and not self._passed_a_sequence(entry):
            return Unreadable(f"{entry.name} is defined in terms of itself")
        if isinstance(entry.state, Resolved | Unreadable):
            return entry.state
        if len(self._working) > limits.NESTING // 2:
            raise PastLimit("too many definitions wait for later ones")
        self._working.append(entry)
        self._set(entry, "working")
        entry.uses, entry.forks = set(), Forks(self._read_otherwise.get(entry, Choice()))
        entry.evaluated = []
        state: Resolved | Unreadable
        try:
            state = entry.resolve(entry)
            entry.was_read = True
        except Unreadable as error:
            state = error
        except ShapeError as error:
            state = Unreadable(str(error))
        except RecursionError:
            state = PastLimit("it is nested too deeply")
        finally:
            self._working.pop()
        if isinstance(entry.state, Resolved) and isinstance(state, Unreadable) and entry.key:
            self.changed(entry.key)  # others have relied on what was supposed
        self._set(entry, state)
        return state

    def _passed_a_sequence(self, entry: Entry) -> bool:
        """An abbreviation may be met again from inside a recurrence, since that knows its own sequence by then."""
        since = self._working[len(self._working) - self._working[::-1].index(entry) :]
        return entry.role == "define" and any(isinstance(each.state, Resolved) and each.is_sequence() for each in since)

    def _set(self, entry: Entry, state: Resolved | Unreadable | Literal["working"] | None) -> None:
        for holders in self._indexes(entry):
            holders.discard(entry)
        for table in (self._waiting, self.unreadable, self._arrays):
            table.pop(entry, None)
        entry.state = state
        if entry not in self._in_force:
            return
        for holders in self._indexes(entry):
            holders.add(entry)
        match state:
            case None if not (entry.only_abbreviates and entry.was_read):
                self._waiting[entry] = None
            case Unreadable() if entry.role == "assume":
                self.unreadable[entry] = None
            case Resolved(Term(shape=shape) | Family(size=shape) | Function(domain=shape)) if entry.space:
                self._arrays |= {entry: shape} if shape != SCALAR else {}

    def _indexes(self, entry: Entry) -> Iterator[set[Entry]]:
        if isinstance(entry.state, Resolved):
            for each in entry.state.hypotheses:
                linked = each.prop.free | spaces_in(each.prop) if each.prop.free else [None]
                yield from (self._constraining[variable] for variable in linked)
            if entry.role != "define" and entry.state.meaning is not None:
                yield self._declaring[entry.state.meaning]

    def suppose(self, entry: Entry, meaning: Meaning) -> None:
        """Give a sequence its meaning while its own recurrence is read."""
        assert entry.key is not None
        self.changed(entry.key)
        self._set(entry, Resolved(meaning))

    def changed(self, key: Key) -> None:
        waiting = [key]
        while waiting:
            readers = self._readers[waiting.pop()]
            for reader in [each for each in readers if each not in self._working]:
                del readers[reader]
                self._set(reader, None)
                waiting += [reader.key] if reader.key and reader in self._in_force else []

    def add(self, entry: Entry, *, keep_assumptions: bool = False) -> None:
        """A line replaces an earlier one for the same name, except that an inferred one yields to the author's."""
        old = self.entry(entry.key, entry.name.font) if entry.key and entry.name else None
        if old and entry.origin.kind == "inferred" and old.origin.kind != "inferred":
            return
        if old and self._stand_together(old, entry):  # `let n ≥ 1` and `let n ∈ ℕ` both hold, in either order
            if entry.only_bounds:
                return
            keep_assumptions |= old.only_bounds
            if old.doubt or (old.narrows and old.origin.text != entry.origin.text):
                entry.doubt = (
                    old.doubt or f"{old.origin} is replaced at once, and may be meant to hold too; join the two"
                )
        self._count(entry.counts, 1)
        if entry.name is not None and entry.key is not None:
            if old is not None and old.name is not None and old.name.font == entry.name.font:
                self.remove(old, keep_assumptions=keep_assumptions)
            self.named.setdefault(entry.key, {})[entry.name.font] = entry
            self.longest_head = max(self.longest_head, len(entry.key.head.split()))
            self.changed(entry.key)
        entry.number = len(self.added)
        self.added.append(entry)
        self._in_force.add(entry)
        self._set(entry, None)

    def _stand_together(self, old: Entry, new: Entry) -> bool:
        is_same = old.name is not None and new.name is not None and old.name.font == new.name.font
        are_declared = all(each.role == "let" and each.origin.kind == "declared" for each in (old, new))
        return is_same and are_declared and old.number >= self.together_from

    def remove(self, old: Entry, *, keep_assumptions: bool = False) -> None:
        """Forget a line and, with a name, what was assumed of it."""
        if old not in self._in_force:
            return
        if old.name is not None and old.key is not None:
            if not keep_assumptions:
                self.settle()
                unread = [each for each in self.unreadable if old.name.head[0].text in (t.text for t in each.tokens)]
                for entry in [*unread, *(each for each in self._readers[old.key] if old in each.uses)]:
                    if entry.role == "assume":
                        self.remove(entry)
            del self.named[old.key][old.name.font]
            self.changed(old.key)
        self._in_force.remove(old)
        self._set(old, old.state)
        self._count(old.counts, -1)

    def _count(self, keys: Iterable[Key], change: int) -> None:
        for key in sorted(keys):
            self.counts[key] += change
            if self.counts[key] == (change > 0):
                self.changed(key)

    def settle(self) -> None:
        """Work out the lines that wait. Sequences go before other definitions: a cycle must pass through one."""
        for _ in range(limits.NESTING):
            if not self._waiting:
                break
            for entry in sorted(self._waiting, key=_urgency):
                self.steps = 0
                self.state(entry)
        self.steps = 0

    def hypotheses(self, variables: Iterable[Node], without: Callable[[Entry, Hypothesis], bool]) -> list[Used]:
        """Those that share a variable with these, directly or through others, in the order written."""
        reached: set[Node | None] = {None, *variables}
        waiting = list(reached)
        kept: dict[tuple[int, int], Used] = {}
        while waiting:
            variable = waiting.pop()
            for entry in self._constraining.get(variable, ()):
                for place, each in enumerate(entry.state.hypotheses if isinstance(entry.state, Resolved) else ()):
                    bears = variable in (links := links_of(each.prop)) or not each.prop.free
                    if bears and (entry.number, place) not in kept and not without(entry, each):
                        kept[entry.number, place] = entry, each
                        waiting += links - reached
                        reached |= links
        return [kept[place] for place in sorted(kept)]

    def stated_of(self, space: Node) -> Iterator[Hypothesis]:
        """Those with a variable that have a density on this space, or a total over it."""
        for entry in sorted(self._constraining.get(space, ()), key=lambda each: each.number):
            stated = entry.state.hypotheses if isinstance(entry.state, Resolved) else ()
            yield from (each for each in stated if each.prop.free and space in spaces_in(each.prop))

    def declared_with(self, entry: Entry) -> Iterator[Hypothesis]:
        """The hypotheses of the `let` line that declares a name, the bound of `let x > 0` among them."""
        for other in self.added[entry.number : entry.number + limits.NESTING]:
            if other.origin is entry.origin and other in self._in_force and other not in self._working:
                state = self.state(other)
                yield from state.hypotheses if isinstance(state, Resolved) else ()

    def usual_size(self, at_least: int = 0) -> Dim | None:
        """The length of the vector declared last, for a size that nothing else settles. A bound asks for a number."""
        for entry, (rows, columns) in reversed(self._arrays.items()):
            size = rows if columns == 1 else columns
            if entry.key is not None and (not at_least or (isinstance(size, int) and size >= at_least)):
                self.entry(entry.key)
                return size
        return at_least or None

    def is_working(self, key: Key) -> bool:
        entry = self.entry(key)
        return entry is not None and entry.state == "working"

    def declaring(self, variable: Node) -> Entry | None:
        """The line that declares this very symbol, family or function."""
        return max(self._declaring.get(variable, ()), key=lambda entry: entry.number, default=None)

    def label(self, entry: Entry, name: Name) -> str:
        """The name to print: with its font only if another font is declared too."""
        assert entry.key is not None
        self.entry(entry.key)
        if not name.font or len(self.named.get(entry.key, ())) < 2:
            return str(name)
        return f"{FONT_COMMANDS[name.font]}{{{Name(name.head)}}}" + "".join(map(str, name.scripts))


def _urgency(entry: Entry) -> tuple[int, int]:
    is_plain = entry.space is not None and entry.name is not None and not entry.name.scripts
    return 0 if is_plain else 1 if entry.is_sequence() else 2, entry.number
