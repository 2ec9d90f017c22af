"""Names: a head of one or more letters, with labels, primes and perhaps a place for an index."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Letter, Script, Scripted, Tree, Unparsed, items, letters, subtrees
from verify.read.tex.tokens import Token, Tokens, spell, split, texts

TRANSPOSES = ("^T", r"^\top", "'")
STARS = ("^*", "^+", "^-")  # labels, though they stand where a power would


class Key(NamedTuple):
    """What tells two names apart, fonts aside."""

    head: str
    labels: tuple[str, ...] = ()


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

    @property
    def array_font(self) -> str:
        """Its font, if that marks a vector or a matrix."""
        return self.font if self.font in v.ARRAY_FONTS else ""

    def family_key(self, indexed: Script) -> Key:
        return key_of(self.head, (script.slot if script is indexed else script.label for script in self.scripts))

    def without(self, script: Script) -> Name:
        return Name(self.head, tuple(other for other in self.scripts if other is not script))

    def at(self, script: Script, index: Tokens) -> Name:
        """The same name with another index in this script."""
        inside = script.body.tokens
        body = index if script.index is script.body else [inside[0], *index, inside[-1]]
        return Name(self.head, (*self.without(script).scripts, script_of(script.mark, parse(body))))

    def __str__(self) -> str:
        head = spell(self.head)
        if (len(head) > 1 and head.isalpha()) or head in v.FUNCTIONS:
            head = "\\mathrm{" + head.lstrip("\\") + "}"
        return head + "".join(map(str, self.scripts))


def script_of(mark: Token, body: Tree) -> Script:
    return Script(body, tokens=[mark, mark.saying("{"), *body.tokens, mark.saying("}")])


def is_counter(script: Script) -> bool:
    """t or t+1, which in brackets above a name is an index far more often than a power."""
    spelled = texts(script.index.tokens)
    shifted = len(spelled) == 3 and spelled[0].isalpha() and spelled[1] in "+-" and spelled[2].isdigit()
    return len(spelled) == 1 or shifted


def index_parts(tokens: Tokens) -> list[Tokens]:
    """The indices of x_{i,t-1}, x_{s:t} and x_{nk}."""
    return [tokens[:1], tokens[1:]] if len(tokens) == 2 and all(map(is_letter, tokens)) else split(tokens, ",", ":")


def is_label(script: Script) -> bool:
    """Whether a superscript makes another name, as in x^* and x^{(t)}."""
    return script.label in STARS or (script.mark.text == "^" and script.slot != "^#" and is_counter(script))


def leading_name(tree: Tree) -> tuple[Name, Sequence[Tree]]:
    """The name that a declaration starts with, and what follows it."""
    if isinstance(tree, Unparsed):
        raise Unreadable(tree.cause, tree.at)
    row = Spine(spine(tree))
    head = [row.take().start] if row.peek() in v.FUNCTIONS else []
    while isinstance(row.item(), Letter) and (not head or head[0].text not in v.FUNCTIONS):
        head.append(row.take().start)
    if not head:
        raise Unreadable("a name is expected", tree.start if tree.tokens else None)
    return Name(head, row.scripts()), row.items[row.place :]


def as_name(tree: Tree) -> Name | None:
    """The tree as one name, if it is nothing more."""
    if not isinstance(spine(tree)[0], Letter):
        return None
    name, rest = leading_name(tree)
    return None if rest else name


def names_of(tree: Tree) -> list[Name]:
    """The names of `a, b, c`."""
    names = []
    for part in items(tree):
        name, rest = leading_name(part)
        if rest:
            raise Unreadable(f"cannot read {rest[0].start.text} after the name {name}", rest[0].start)
        names.append(name)
    return names


def names_in(tree: Tree) -> list[Name]:
    """Each single letter with its scripts, those inside scripts too."""
    parts = list(subtrees(tree))
    scripts = {part.base: part.scripts for part in parts if isinstance(part, Scripted)}
    return [Name(part.tokens, scripts.get(part, ())) for part in parts if isinstance(part, Letter)]
