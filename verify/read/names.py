"""Names: a head of one or more letters, with labels, primes and perhaps a place for an index."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens, group_end, is_bracketed, spell

INDEX = "#"
TRANSPOSES = ("^T", r"^\top", "'")


@dataclass(frozen=True, eq=False)
class Script:
    mark: Token  # _, ^ or '
    inside: Tokens = ()

    @property
    def label(self) -> str:
        return self.mark.text + letters(self.inside)

    @property
    def slot(self) -> str:
        """The label with its index left blank: _#, ^# or ^(#)."""
        wrapped = self.mark.text == "^" and is_bracketed(self.inside)
        return self.mark.text + (self.inside[0].text + INDEX + self.inside[-1].text if wrapped else INDEX)

    @property
    def index(self) -> Tokens:
        return self.inside if self.slot[1] == INDEX else self.inside[1:-1]

    def __str__(self) -> str:
        if self.mark.text == "'":
            return "'"
        # Names are printed, so they hold no prose and no unknown command.
        shown = [t.saying(rf"\mathrm{{{re.sub('[^A-Za-z0-9]', '', t.words)}}}") if t.words else t for t in self.inside]
        script = re.sub("[&#%$<>]", "", spell(shown))
        return self.mark.text + (script if len(script) == 1 else "{" + script + "}")


class Key(NamedTuple):
    """What tells two names apart, fonts aside."""

    head: str
    labels: tuple[str, ...] = ()


def letters(tokens: Tokens) -> str:
    r"""The same for `in`, `\mathrm{in}` and `\text{in}`."""
    return " ".join(" ".join(word) if (word := _word(token)) else token.text for token in tokens)


def _word(token: Token) -> str:
    return token.text[1:] if token.text in v.OPERATORS else token.words


def key_of(head: Tokens, labels: Iterable[str] = ()) -> Key:
    return Key(letters(head), tuple(sorted(labels)))


class Name(NamedTuple):
    """A name as it is written."""

    head: Tokens
    scripts: tuple[Script, ...] = ()

    @property
    def key(self) -> Key:
        return key_of(self.head, (script.label for script in self.scripts))

    @property
    def font(self) -> str:
        return self.head[-1].font

    def family_key(self, indexed: Script) -> Key:
        return key_of(self.head, (script.slot if script is indexed else script.label for script in self.scripts))

    def without(self, script: Script) -> Name:
        return Name(self.head, tuple(other for other in self.scripts if other is not script))

    def __str__(self) -> str:
        head = spell(self.head)
        if (len(head) > 1 and head.isalpha()) or head in v.FUNCTIONS:
            head = "\\mathrm{" + head.lstrip("\\") + "}"
        return head + "".join(map(str, self.scripts))


def scripts_at(tokens: Tokens, place: int) -> tuple[tuple[Script, ...], int]:
    """The scripts and primes that start at `place`, and the place after them."""
    scripts = []
    while place < len(tokens) and tokens[place].text in ("_", "^", "'"):
        if tokens[place].text == "'":
            scripts.append(Script(tokens[place]))
            place += 1
        else:
            if place + 1 == len(tokens) or tokens[place + 1].text != "{":
                raise Unreadable(f"{tokens[place].text} lacks an argument", tokens[place])
            end = group_end(tokens, place + 1)
            scripts.append(Script(tokens[place], tokens[place + 2 : end]))
            place = end + 1
        if len(scripts) > 5:
            raise Unreadable("too many scripts and primes on one symbol", scripts[0].mark)
    return tuple(scripts), place


def leading_name(tokens: Tokens) -> tuple[Name, Tokens]:
    """The name that a declaration starts with, and what follows it."""
    length = next((place for place, token in enumerate(tokens) if not is_letter(token)), len(tokens))
    if tokens and tokens[0].text in v.FUNCTIONS:
        length = 1
    if length == 0:
        raise Unreadable("a name is expected", tokens[0] if tokens else None)
    scripts, end = scripts_at(tokens, length)
    return Name(tokens[:length], scripts), tokens[end:]


def as_name(tokens: Tokens) -> Name | None:
    """The tokens as one name, if they are nothing more."""
    if not tokens or not is_letter(tokens[0]):
        return None
    name, rest = leading_name(tokens)
    return None if rest else name


def names_in(tokens: Tokens) -> list[Name]:
    """Each single letter with its scripts, those inside scripts too."""
    return [Name([t], scripts_at(tokens, place + 1)[0]) for place, t in enumerate(tokens) if is_letter(t)]
