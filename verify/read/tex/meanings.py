"""What commands mean, and for how long: a definition ends with its group."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from verify.read.tex.tokens import Token, Tokens, commands

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"
HOOK = re.compile(r"^\\(?:At|Before|After|every)|[Hh]ook|Option|key")  # in the name of a command that keeps code
# LaTeX has these before a document defines anything.
STANDARD = frozenset(
    commands(
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho "
        "varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
        "Psi Omega ell infty partial nabla top prime ast star cdot times div pm mp circ le leq ge geq ne neq in mid to "
        "sim approx equiv succ prec succeq preceq sum prod int sqrt frac hat tilde bar vec dot ddot overline left "
        "mathbf mathrm mathcal mathit mathsf arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf "
        "ker lg lim liminf limsup ln log max min Pr sec sin sinh sup tan tanh Re Im langle rangle vert Vert "
        "neg land lor wedge vee cup cap setminus subset subseteq lceil rceil lfloor rfloor oplus otimes odot forall"
    )
)


class Parameter(NamedTuple):
    """How an argument is found. `signs` are its brackets, its flag, its mark or what ends it."""

    kind: Literal["plain", "bracketed", "flag", "marked", "until", "word", "verbatim", "prefix", "body"] = "plain"
    signs: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE, 0, 0),)
    is_tight: bool = False  # after a space it counts as not given
    has_space: bool = False  # a space is part of what ends it


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...] = ()  # an argument is one token, such as #1
    parameters: tuple[Parameter, ...] = ()
    primitive: str = ""  # after \let: the token that it stands for, whatever that is later defined as
    ours: bool = field(default=False, compare=False)  # to the document it counts as undefined
    doubt: str = field(default="", compare=False)  # the conditional, of unknown outcome, on which it depends
    rival: Macro | None = field(default=None, compare=False, repr=False)  # what it is on the other outcome
    if_only: str = field(default="", compare=False)  # such a conditional, without which it is not defined
    is_long: bool = field(default=False, compare=False)  # \ifx tells it from one that is not
    is_robust: bool = field(default=False, compare=False)  # \edef leaves it as it is
    inner: str = field(default="", compare=False)  # where LaTeX keeps its body, which \let does not copy

    def or_else(self, rival: Macro | None, doubt: str) -> Macro:
        return replace(self, doubt=doubt, rival=rival)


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
        self._arguments: dict[int, str] = {}  # by depth, the command that may run a group without its braces
        self._skippable: dict[int, str] = {}  # by depth, the command that may never run a group
        self._changed: list[str] = []  # the name of each change
        self._hooked: dict[str, Macro] = {}  # what a hook may define again at any time
        self._open: Counter[str] = Counter()
        self._last_global: dict[str, tuple[int, Macro | None]] = {}

    def get(self, name: str) -> Macro | None:
        history = self._history.get(name)
        return history[-1][1] if history else self._outer(name)

    def own(self, name: str) -> Macro | None:
        macro = self.get(name)
        return None if macro is None or macro.ours else macro

    def is_defined(self, name: str) -> bool:
        """As TeX would say."""
        return self.own(name) is not None or (name in STANDARD and name not in self._history)

    def is_surely_defined(self, name: str) -> bool | None:
        """None where only a run of TeX would tell."""
        macro = self.own(name)
        return None if macro and (macro.if_only or (macro.doubt and not macro.rival)) else self.is_defined(name)

    def defined(self) -> dict[str, Macro]:
        return {name: macro for name in self._history if (macro := self.get(name))}

    def frozen(self) -> Lookup:
        return partial(self._as_of, self._changes)

    @property
    def moment(self) -> int:
        return self._changes

    def doubt_since(self, moment: int, cause: str) -> None:
        """What has been defined since then may have been in a group that ends here."""
        for name in dict.fromkeys(self._changed[moment:]):
            if (macro := self.get(name)) and not macro.doubt and macro != (earlier := self._as_of(moment, name)):
                self.define(name, macro.or_else(earlier, cause))

    def define(self, name: str, macro: Macro | None, *, globally: bool = False) -> None:
        if macro and not macro.doubt and name in self._hooked and macro != self._hooked[name]:
            macro = macro.or_else(self._hooked[name], self._hooked[name].doubt)
        if globally and self._skippable and macro and macro != (earlier := self.get(name)):
            macro = macro.or_else(earlier, next(reversed(self._skippable.values())))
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

    def take_as_argument(self, command: str) -> None:
        """The innermost group may be none, so that its definitions last, and it may never be run."""
        self._arguments[len(self._groups)] = command
        self.may_skip(command)

    def may_skip(self, command: str) -> None:
        """The innermost group may never be run, so its global definitions are in doubt."""
        self._skippable[len(self._groups)] = command

    def is_open(self, group: str) -> bool:
        return self._open[group] > 0

    def close(self, group: str) -> None:
        """Also the groups that were left open inside it."""
        closed = None
        while self.is_open(group) and closed != group:
            command = self._arguments.pop(len(self._groups), "")
            self._skippable.pop(len(self._groups), "")
            closed, saved = self._groups.pop()
            self._open[closed] -= 1
            for name, earlier in saved.items():
                outer = max(earlier, self._last_global.get(name, earlier), key=lambda each: each[0])[1]
                if command and ((inner := self.get(name)) != outer or (inner and inner.doubt)):
                    self._set(name, outer)
                    self.define(name, doubted := (inner or Macro(primitive=name)).or_else(outer, command))
                    self._hooked |= {name: doubted} if HOOK.search(command) else {}
                else:
                    self._set(name, outer)

    def _set(self, name: str, macro: Macro | None) -> None:
        self._changes += 1
        self._changed.append(name)
        self._history.setdefault(name, []).append((self._changes, macro))

    def _as_of(self, moment: int, name: str) -> Macro | None:
        history = self._history.get(name, [])
        known = bisect_right(history, moment, key=lambda change: change[0])
        return history[known - 1][1] if known else self._outer(name)
