"""The context lines that declare values of named laws, events and densities."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from verify.read.context.line_text import LineText
from verify.read.syntax.names import Name, names_of
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Tokens

EVENTS = re.compile(r"\s*(?:an? )?events?\s*\.?\s*$")
DENSITIES = re.compile(r"\s*(?:an? )?(?:joint |probability )*(?:(densit(?:y|ies))|distributions?) (?:of|on|over) ")


@dataclass(frozen=True)
class Drawn:
    names: list[Name]
    law: Tree
    ranges: list[Tokens]


@dataclass(frozen=True)
class Events:
    names: list[Name]


@dataclass(frozen=True)
class Densities:
    names: list[Name]
    variables: list[Name]
    measure: Literal["counting", "length"]


def events_or_densities(subjects: LineText, what: LineText) -> Events | Densities | None:
    """`what` follows `be`."""
    if EVENTS.match(what.text):
        return Events(names_of(parse(subjects.tokens())))
    if found := DENSITIES.match(what.text):
        variables = [name for _, part in what.part(found.end()).cut("and") for name in names_of(parse(part.tokens()))]
        return Densities(names_of(parse(subjects.tokens())), variables, "length" if found[1] else "counting")
    return None
