"""What a context line does to the scope. Declared and inferred lines all come in here."""

from __future__ import annotations

from typing import NoReturn

from verify.read.context.chance import Densities, Drawn, Events, LetLaw
from verify.read.context.entries import Entry, Origin
from verify.read.context.line_text import LineText
from verify.read.context.lines import (
    Assume,
    Define,
    Describe,
    Let,
    LetSet,
    Line,
    Marks,
    Optimum,
    Reset,
    Unread,
    read_line,
    unread,
)
from verify.read.context.scope import Scope
from verify.read.elaborate import unknown_densities
from verify.read.elaborate.assumptions import assume, assume_qualities
from verify.read.elaborate.convex_sets import declare_set
from verify.read.elaborate.declarations import declare, declare_optimum
from verify.read.elaborate.definitions import define
from verify.read.elaborate.randomness import declare_densities, declare_drawn, declare_events, declare_law
from verify.read.errors import Unreadable


def obey(text: LineText, scope: Scope, origin: Origin) -> Marks | Reset | None:
    """Add the line to the scope, unless it is a mark or `reset`, which are for the caller."""
    lines = read_line(text)
    if not isinstance(lines, list):
        return lines
    try:
        for line in lines:
            enter(line, scope, origin)
    except Unreadable as error:
        enter(unread(text, error), scope, origin)
    except RecursionError:
        enter(unread(text, Unreadable("it is nested too deeply")), scope, origin)
    return None


def enter(line: Line, scope: Scope, origin: Origin) -> None:
    scope.steps = 0
    match line:
        case Let():
            declare(scope, line, origin)
        case LetSet():
            declare_set(scope, line, origin)
        case Drawn():
            declare_drawn(scope, line, origin)
        case LetLaw():
            declare_law(scope, line, origin)
        case Events():
            declare_events(scope, line, origin)
        case Densities(names, []):
            unknown_densities.declare(scope, names, origin)
        case Densities():
            declare_densities(scope, line, origin)
        case Optimum():
            declare_optimum(scope, line, origin)
        case Define() if not unknown_densities.define(scope, line.left, line.body, origin):
            define(scope, line, origin)
        case Assume():
            assume(scope, line, origin)
        case Describe():
            assume_qualities(scope, line, origin)
        case Unread():
            _keep_unread(scope, line, origin)


def _keep_unread(scope: Scope, line: Unread, origin: Origin) -> None:
    def fail(_: Entry) -> NoReturn:
        raise line.error

    for name in line.names:  # they must not keep an earlier meaning
        scope.add(Entry("let", fail, origin, name, name.key), keep_assumptions=True)
    if not line.names or any(name.scripts for name in line.names):
        scope.add(Entry("assume", fail, origin, tokens=line.tokens))
