"""The ways in which letters and scripts may spell a name: x_i may be a name, a member of a family or an entry."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from verify.read.context.scope import Scope
from verify.read.errors import Unreadable
from verify.read.syntax.names import Key, Name, key_of
from verify.read.syntax.spine import Spine
from verify.read.syntax.tree import Letter, Operator, Script
from verify.read.tex.tokens import Tokens, texts


class Naming(NamedTuple):
    name: Name  # with all its scripts
    key: Key
    indexed: Script | None  # the script that holds the index of a family
    rest: tuple[Script, ...]  # the scripts that are no part of the name
    end: int


def namings(row: Spine, scope: Scope, local: Container[Key], counters: Container[Key]) -> Iterator[Naming]:
    """Those that start here, the longest first. A script that is one of the `counters` in use is never a label."""
    if not isinstance(row.item(), Letter | Operator):
        return
    run = 1
    while run < scope.longest_head and isinstance(row.item(run), Letter):
        run += 1
    for length in range(run, 0, -1):
        after = Spine(row.items, row.place + length)
        name = Name(row.written(row.place, after.place), after.scripts())
        for roles in _roles(len(name.scripts)):
            labels, index, rest = ([s for s, role in zip(name.scripts, roles, strict=True) if role == r] for r in "lir")
            varies = any(key_of(label.index.tokens) in counters for label in labels)
            if not varies and all(_may_index(scope, local, name.head, script) for script in index):
                key = key_of(name.head, [*(script.label for script in labels), *(script.slot for script in index)])
                yield Naming(name, key, next(iter(index), None), tuple(rest), after.place)


@cache
def _roles(count: int) -> list[tuple[str, ...]]:
    """Each script is a label, the one index, or among the rest."""
    options = (roles for roles in product("lir", repeat=count) if roles.count("i") < 2)
    return sorted(options, key=lambda roles: roles.count("r"))


def _may_index(scope: Scope, local: Container[Key], head: Tokens, script: Script) -> bool:
    spelled = texts(script.body.tokens)
    if not spelled or spelled in (["*"], [r"\top"]):
        return False
    if script.slot == "^#" and (spelled == ["T"] or spelled[0].isdigit()):
        if spelled == ["T"] and Key("T") not in local and scope.entry(Key("T")) is None:
            return False
        if scope.entry(key_of(head, ["^#"])) and scope.entry(key_of(head)) and spelled not in (["0"], ["1"]):
            raise Unreadable("this superscript may be an index, a power or a transpose", script.mark)
    return True
