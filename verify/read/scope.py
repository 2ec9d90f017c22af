"""What the context lines in force say: the meaning of each name, and the hypotheses.

A line is worked out when it is needed, and again when a name that it uses changes. So lines may come in any order, and
a definition follows a later `let` or `define` of the symbols in it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from verify.read import size_limits as limits
from verify.read.errors import Inherited, PastLimit, Unreadable
from verify.read.names import Key, Name
from verify.read.tex.tokens import Tokens
from verify.terms import SCALAR, Definition, Family, Function, Node, Prop, Shape, ShapeError, Sym, Term


@dataclass(frozen=True)
class Defined:
    """A function or an indexed abbreviation given by `define`."""

    definition: Definition
    indexed: bool  # its first parameter is the index
    slots: tuple[str | None, ...]  # what is between its brackets: None for an argument, else a label to repeat
    for_shapes: Callable[[tuple[Shape, ...]], Definition]  # an undeclared parameter takes the shape of its argument


Meaning: TypeAlias = Term | Family | Function | Defined


@dataclass(frozen=True)
class Hypothesis:
    prop: Prop
    subject: Node | None = None  # set when it says nothing of its other variables, and matters only with this one
    pointwise: bool = True  # False when its author may mean it for every argument of its functions

    @cached_property
    def about(self) -> frozenset[Node]:
        return subjects(self.prop)


def subjects(node: Node) -> frozenset[Node]:
    """Its variables. Sharing a dimension does not connect two statements, unless one is about dimensions alone."""
    return frozenset(each for each in node.free if getattr(each, "kind", "") != "count") or node.free


@dataclass(frozen=True)
class Resolved:
    meaning: Meaning | None
    hypotheses: tuple[Hypothesis, ...] = ()
    doubt: str = ""  # why a claim that uses it must not be refuted


@dataclass(eq=False)
class Entry:
    """One name of a `let` or `define`, or one assumption."""

    role: Literal["let", "implicit", "define", "assume"]
    resolve: Callable[[Entry], Resolved]
    origin: str  # where it was written
    name: Name | None = None
    key: Key | None = None
    tokens: Tokens = ()
    letter: str = ""  # the index of a family
    counts: frozenset[Key] = frozenset()  # the names that it uses as dimensions
    borrows_shape: bool = False  # from a function, whose own shape may still be on trial
    is_sequence: Callable[[], bool] = bool
    state: Resolved | Unreadable | Literal["working"] | None = None
    doubt: str = ""  # what the document itself says of the name, beyond this line
    was_read: bool = False  # it had a meaning at some time
    uses: set[Entry] = field(default_factory=set)


class Scope:
    def __init__(self) -> None:
        self.named: dict[Key, dict[str, Entry]] = {}  # by font
        self.entries: dict[Entry, None] = {}  # in the order written
        self.added: list[Entry] = []  # those that were replaced too
        self.longest_head = 1
        self.steps = 0
        self._readers: defaultdict[Key, set[Entry]] = defaultdict(set)
        self._working: list[Entry] = []

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > limits.PARSER_STEPS:
            raise PastLimit(f"reading it takes more than {limits.PARSER_STEPS:,} steps")

    def entry(self, key: Key, font: str = "") -> Entry | None:
        """A font matters only where a name is declared in more than one."""
        if self._working:
            self._readers[key].add(self._working[-1])
        fonts = self.named.get(key, {})
        if font not in fonts and len(fonts) > 1:
            return next(entry for other, entry in fonts.items() if other)
        return fonts.get(font) or next(iter(fonts.values()), None)

    def find(self, key: Key, font: str = "") -> Meaning | None:
        if (entry := self.entry(key, font)) is None:
            return None
        if self._working:
            self._working[-1].uses.add(entry)
        state = self.state(entry)
        if isinstance(state, Unreadable):
            explained = isinstance(state, Inherited) or entry.state == "working"
            raise Inherited(state.cause if explained else f"{entry.origin} is unreadable: {state}")
        return state.meaning

    def state(self, entry: Entry) -> Resolved | Unreadable:
        if entry.state == "working":
            return Unreadable(f"{entry.name} is defined in terms of itself")
        if entry.state is None:
            if len(self._working) > limits.NESTING // 2:
                raise PastLimit("too many definitions wait for later ones")
            self.steps *= bool(self._working)
            self._working.append(entry)
            entry.state, entry.uses = "working", set()
            try:
                entry.state = entry.resolve(entry)
                entry.was_read = True
            except Unreadable as error:
                entry.state = error
            except ShapeError as error:
                entry.state = Unreadable(str(error))
            except RecursionError:
                entry.state = PastLimit("it is nested too deeply")
            finally:
                self._working.pop()
        return entry.state

    def suppose(self, entry: Entry, meaning: Meaning) -> None:
        """Give a sequence a type on trial, while its own recurrence is read."""
        assert entry.key is not None
        self.changed(entry.key)
        entry.state = Resolved(meaning)

    def changed(self, key: Key) -> None:
        waiting = [key]
        while waiting:
            readers = self._readers[waiting.pop()]
            for reader in readers.difference(self._working):
                readers.remove(reader)
                reader.state = None
                waiting += [reader.key] if reader.key else []

    def add(self, entry: Entry, *, keep_assumptions: bool = False) -> None:
        if entry.name is not None and entry.key is not None:
            if (old := self.named.get(entry.key, {}).get(entry.name.font)) is not None:
                self.remove(old, keep_assumptions=keep_assumptions)
            self.named.setdefault(entry.key, {})[entry.name.font] = entry
            self.longest_head = max(self.longest_head, len(entry.key.head.split()))
            self.changed(entry.key)
        self.entries[entry] = None
        self.added.append(entry)

    def remove(self, old: Entry, *, keep_assumptions: bool) -> None:
        """Forget a name and, with it, what was assumed of it."""
        assert old.name is not None and old.key is not None
        if not keep_assumptions and any(entry.role == "assume" for entry in self.entries):
            for entry, state in self.states():
                unread = isinstance(state, Unreadable) and old.name.head[0].text in (t.text for t in entry.tokens)
                if entry.role == "assume" and (old in entry.uses or unread):
                    del self.entries[entry]
        del self.entries[old], self.named[old.key][old.name.font]
        self.changed(old.key)

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """Lines added inside the block are forgotten after it."""
        named = {key: dict(fonts) for key, fonts in self.named.items()}
        entries, count = dict(self.entries), len(self.added)
        unread = [entry for entry in entries if not entry.was_read]
        try:
            yield
        finally:
            tried, self.added[count:] = self.added[count:], []
            self.named, self.entries = named, entries
            for key in filter(None, (entry.key for entry in tried)):
                self.changed(key)
            for entry in unread:
                entry.was_read = False

    def states(self) -> list[tuple[Entry, Resolved | Unreadable]]:
        """Every line, worked out. Sequences go first, because a cycle of definitions must pass through one."""
        for entry in self.entries:
            if entry.state is None and entry.is_sequence():
                self.state(entry)
        states = [(entry, self.state(entry)) for entry in self.entries]
        self.steps = 0
        return states

    def shapes(self) -> list[Shape]:
        """The shapes that an undeclared parameter or a sequence might have, the scalar first."""
        return sorted(dict.fromkeys([SCALAR, *self._declared_shapes()]), key=lambda shape: 1 not in shape)

    def _declared_shapes(self) -> Iterator[Shape]:
        for entry in reversed(self.entries):
            if entry.role == "let" and entry.key is not None and not entry.borrows_shape:
                self.entry(entry.key)
                match self.state(entry):
                    case Resolved(Term(shape=shape) | Family(size=shape) | Function(domain=shape)):
                        yield shape
                        if 1 not in shape:
                            yield from ((shape[1], 1), (shape[0], 1))

    def is_working(self, key: Key) -> bool:
        entry = self.entry(key)
        return entry is not None and entry.state == "working"

    def holds(self, symbol: Sym) -> bool:
        """Whether a `let` declares this very symbol."""
        lets = (entry.state for entry in self.entries if entry.role == "let")
        return any(isinstance(state, Resolved) and state.meaning is symbol for state in lets)

    def label(self, entry: Entry, name: Name) -> str:
        """The name to print: with its font only if another font is declared too."""
        assert entry.key is not None
        self.entry(entry.key)
        if not name.font or len(self.named.get(entry.key, ())) < 2:
            return str(name)
        command = r"\boldsymbol" if name.font == "bold" else r"\vec"
        return f"{command}{{{Name(name.head)}}}" + "".join(map(str, name.scripts))
