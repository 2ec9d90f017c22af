"""The context lines that declare values of named laws, names for laws, events and densities."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from verify.read.context.line_text import LineText
from verify.read.syntax.names import Name, names_of
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Grid, Group, Scripted, Tree, items
from verify.read.tex.tokens import Tokens

EVENTS = re.compile(r"\s*(?:an? )?events?\s*\.?\s*$")
LAW = re.compile(r"\s*the law ")
ANY_DENSITIES = re.compile(r"\s*(?:an? )?(?:probability )?(?:densit(?:y|ies)|distributions?)\s*\.?\s*$")
DENSITIES = re.compile(r"\s*(?:an? )?(?:joint |probability )*(?:(densit(?:y|ies))|distributions?) (?:of|on|over) ")


@dataclass(frozen=True)
class Drawn:
    names: list[Name]
    law: Tree
    ranges: list[Tokens]
    is_stacked: bool = False  # the names are the entries of one vector, which has the law


@dataclass(frozen=True)
class LetLaw:
    name: Tree  # perhaps with arguments, as in q(z | x)
    law: Tree


@dataclass(frozen=True)
class Events:
    names: list[Name]


@dataclass(frozen=True)
class Densities:
    names: list[Name]
    variables: list[Name]  # none, if they may have any arguments
    measure: Literal["counting", "length"]


def stacked(tree: Tree) -> list[Tree]:
    """The entries of (X, Y) or of a column, however it is bracketed. Nothing for any other tree."""
    inside = tree
    while isinstance(inside, Group) or (isinstance(inside, Scripted) and isinstance(inside.base, Group | Grid)):
        inside = inside.inside if isinstance(inside, Group) else inside.base
    cells = [cell for row in inside.rows for cell in row] if isinstance(inside, Grid) else items(inside)
    return cells if len(cells) > 1 and (inside is not tree or isinstance(tree, Grid)) else []


def drawn(subjects: Tree, law: Tree, ranges: list[Tokens]) -> Drawn:
    entries = [name for each in stacked(subjects) for name in names_of(each)]
    return Drawn(entries or names_of(subjects), law, ranges, bool(entries))


def events_or_densities(subjects: LineText, what: LineText) -> Events | Densities | LetLaw | None:
    """`what` follows `be`."""
    if found := LAW.match(what.text):
        return LetLaw(parse(subjects.tokens()), parse(what.part(found.end()).tokens()))
    if EVENTS.match(what.text):
        return Events(names_of(parse(subjects.tokens())))
    if ANY_DENSITIES.match(what.text):
        return Densities(names_of(parse(subjects.tokens())), [], "length")
    if found := DENSITIES.match(what.text):
        variables = [name for _, part in what.part(found.end()).cut("and") for name in names_of(parse(part.tokens()))]
        return Densities(names_of(parse(subjects.tokens())), variables, "length" if found[1] else "counting")
    return None
