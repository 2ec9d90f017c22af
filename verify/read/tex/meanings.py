"""What commands mean, and for how long: a definition ends with its group."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from verify.read.tex.tokens import Token, Tokens

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    """How an argument is found. `signs` are its brackets, its flag, its mark or what ends it."""

    kind: Literal["plain", "bracketed", "flag", "marked", "until", "prefix", "body"] = "plain"
    signs: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE, 0, 0),)


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...] = ()  # an argument is one token, such as #1
    parameters: tuple[Parameter, ...] = ()
    primitive: str = ""  # after \let: the token that it stands for, whatever that is later defined as
    ours: bool = field(default=False, compare=False)  # to the document it counts as undefined
    doubt: str = field(default="", compare=False)  # the conditional, of unknown outcome, on which it depends


Lookup: TypeAlias = Callable[[str], Macro | None]


def placeless(tokens: Tokens) -> tuple[Token, ...]:
    return tuple(Token(token.text, 0, 0, token.spaced, "", token.words) for token in tokens)


def compiled(body: Tokens) -> tuple[Token, ...]:
    """With # and a digit as one token, and ## as #."""
    done: list[Token] = []
    waiting = False
    for token in placeless(body):
        if waiting and token.text in "#123456789":
            done[-1], waiting = done[-1].saying("#" + token.text.strip("#")), False
        else:
            done.append(token)
            waiting = token.text == "#"
    return tuple(done)


class Meanings:
    """Every change is kept, so that the state at any moment can be held on to without a copy."""

    def __init__(self, outer: Lookup) -> None:
        self._outer, self._changes = outer, 0
        self._history: dict[str, list[tuple[int, Macro | None]]] = {}
        self._groups: list[tuple[str, dict[str, tuple[int, Macro | None]]]] = []  # each with what to restore
        self._open: Counter[str] = Counter()
        self._last_global: dict[str, tuple[int, Macro | None]] = {}

    def get(self, name: str) -> Macro | None:
        history = self._history.get(name)
        return history[-1][1] if history else self._outer(name)

    def own(self, name: str) -> Macro | None:
        macro = self.get(name)
        return None if macro is None or macro.ours else macro

    def defined(self) -> dict[str, Macro]:
        return {name: macro for name in self._history if (macro := self.get(name))}

    def frozen(self) -> Lookup:
        return partial(self._as_of, self._changes)

    def define(self, name: str, macro: Macro | None, *, globally: bool = False) -> None:
        if globally:
            self._last_global[name] = self._changes + 1, macro
        elif self._groups:
            self._groups[-1][1].setdefault(name, (self._changes, self.get(name)))
        self._set(name, macro)

    @property
    def innermost(self) -> str:
        return self._groups[-1][0] if self._groups else ""

    def open(self, group: str) -> None:
        """A group is named by what opens it."""
        self._groups.append((group, {}))
        self._open[group] += 1

    def is_open(self, group: str) -> bool:
        return self._open[group] > 0

    def close(self, group: str) -> None:
        """Also the groups that were left open inside it."""
        closed = None
        while self.is_open(group) and closed != group:
            closed, saved = self._groups.pop()
            self._open[closed] -= 1
            for name, earlier in saved.items():
                self._set(name, max(earlier, self._last_global.get(name, earlier), key=lambda each: each[0])[1])

    def _set(self, name: str, macro: Macro | None) -> None:
        self._changes += 1
        self._history.setdefault(name, []).append((self._changes, macro))

    def _as_of(self, moment: int, name: str) -> Macro | None:
        history = self._history.get(name, [])
        known = bisect_right(history, moment, key=lambda change: change[0])
        return history[known - 1][1] if known else self._outer(name)
