"""The words that may follow `be` or `is` in a context line."""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.kernel import theory
from verify.read.context.line_text import LineText
from verify.read.errors import Unreadable
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Tree
from verify.terms import Relation

CLASSES = {
    "twice continuously differentiable": "twice differentiable",
    "continuously differentiable": "differentiable",
    "quasi convex": "quasiconvex",
    "lipschitz continuous": "lipschitz",
    **{name: name for name in theory.CLASSES},
}
WITH_CONSTANT = [name for name, record in theory.CLASSES.items() if record.takes_constant]
MATRICES: dict[str, str] = {
    "symmetric": "symmetric",
    "positive semi definite": "positive semidefinite",
    "psd": "positive semidefinite",
    "positive definite": "positive definite",
    "spd": "positive definite",
    "invertible": "invertible",
    "non singular": "invertible",
}
SIGNS: dict[str, Relation] = {"positive": ">", "non negative": ">=", "negative": "<", "non zero": "!="}
OPERATORS = {
    "strongly monotone": "strongly monotone",
    "monotone": "monotone",
    "co coercive": "cocoercive",
    "non expansive": "nonexpansive",
}
OF_CHANCE = ("random", "independent", "i.i.d", "iid")
KNOWN = (*OF_CHANCE, *CLASSES, *OPERATORS, *MATRICES, *SIGNS, "orthogonal", "unit")
SPELLINGS = "|".join(f"({words.replace(' ', '[ -]?')})" for words in KNOWN)
WORD = re.compile(rf"(?<![A-Za-z\\])(?:{SPELLINGS})\b", re.IGNORECASE)
# The non of non-smooth is no product, and the C² of C²-smooth no square.
NO_CONSTANT = re.compile(r"(?:[^\\{}]*\b)?(?:[A-Za-z][a-z]{2,}|un|bi|co)\b.*|(?:C|\\mathcal ?\{?C\}?) ?\^.*")
FILLER = re.compile(r"(?:[\s,.]|(?:and|an?|function|matrix|vectors?|variables?|mutually|constant)(?![^\s,.]))*")


class Described(NamedTuple):
    word: str
    constant: Tree | None  # of a class


def qualities(line: LineText) -> list[Described]:
    found, start = [], 0
    for word in [*WORD.finditer(line.text), None]:
        filler = FILLER.match(line.text, start)
        assert filler is not None
        before = line.part(filler.end(), word.start() if word else None)
        name = KNOWN[word.lastindex - 1] if word and word.lastindex else ""
        constant = before.text.rstrip()
        if bool(constant) != (CLASSES.get(name) in WITH_CONSTANT or name in ("strongly monotone", "co coercive")) or (
            constant and (not constant.endswith("-") or NO_CONSTANT.fullmatch(constant))
        ):
            known = r"convex, concave, differentiable, L-smooth, \mu-strongly convex, G-Lipschitz, symmetric, "
            raise Unreadable(f"cannot read `{line.text.strip()}`; write {known}positive definite or invertible")
        if word:
            found.append(Described(name, parse(before.part(0, len(constant) - 1).tokens()) if constant else None))
            start = word.end()
    return found


def set_qualities(line: LineText) -> tuple[list[str], Tree | None]:
    """Those of a set, and its diameter."""
    (_, head), *width = line.cut("(?:of|with) diameter(?: at most)?")
    words = set(re.findall(r"[^\s,.]+", head.text.lower())) - {"a", "and", "set", "nonempty", "non-empty"}
    words = words - {"compact"} | ({"closed", "bounded"} if "compact" in words else set())
    if words - {"bounded"} != {"closed", "convex"} or len(width) > 1:
        raise Unreadable(f"cannot read `{line.text.strip()}`; write closed, convex, and perhaps of diameter D")
    return ["closed convex", *words & {"bounded"}], parse(width[0][1].tokens()) if width else None
