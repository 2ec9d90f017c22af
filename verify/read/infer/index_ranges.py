"""What is said of x_i "for i = 1, …, m" is said of no other member, so it bears on no sum that has more."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from verify.read.infer.facts import Fact
from verify.read.infer.symbols import Habits
from verify.read.syntax import tree as t
from verify.read.tex.tokens import texts

LAST = re.compile(r"(?:\\dots,?|\\le|\\in\[|=[01]:)([A-Za-z](?:-\d)?)(?:\\\}|\])?[.,;]?$")
FROM_ONE = re.compile(r"(?:=|\\\{)1[,:]|^1\\le|\\in\[")
PART = re.compile(r"\\ne|\\notin|\\in(?:[A-Z]|\\mathcal)|>(?!0)|\\ge(?![01](?!\d))|=[2-9]|<|^[a-z]=\d+(?:,\d+)*[.,;]?$")


def note_ends(fact: Fact, ranges: Collection[str]) -> None:
    """From i = 1, …, m, from i ≤ m or from i ∈ [m]."""
    for each in ranges:
        if not fact.last and (found := LAST.search(each)):
            fact.last, fact.is_from_one = found[1], FROM_ONE.search(each) is not None


def runs_past(tree: t.Tree, habits: Habits, fact: Fact) -> bool:
    """Whether the formula may have a member of which the fact does not speak."""
    members = [each for each in habits.occurrences(tree) if each.symbol in fact.subjects and each.index]
    indices = {"".join(texts(each.index.index.tokens)) for each in members if each.index}
    letters = {letter for each in members for letter in each.index_letters}
    folds = list(_folds(tree))
    counters = {*(index for index, _, _ in folds), *habits.counters, *"ijkt"}

    def is_past(end: str) -> bool:
        if end[0] == fact.last[0]:
            return not (end == fact.last or (end[1:2] == "-" and end >= fact.last))
        return not (end.isdigit() or (end[0] in counters and end[1:2] in ("", "-")))

    if any(re.fullmatch(rf"{re.escape(fact.last[0])}(?:\+\d)?", each) and is_past(each) for each in indices):
        return True
    return any(
        (index in letters and is_past(end)) or (index in indices and start == "=0" and fact.is_from_one)
        for index, start, end in folds
    )


def _folds(tree: t.Tree) -> Iterator[tuple[str, str, str]]:
    """Of each sum and product: its index, what follows that, and its upper end."""
    for each in t.subtrees(tree):
        if isinstance(each, t.Scripted) and each.start.text in (r"\sum", r"\prod"):
            scripts = {script.mark.text: texts(script.body.tokens) for script in each.scripts}
            if scripts.get("_") and scripts.get("^"):
                yield scripts["_"][0], "".join(scripts["_"][1:]), "".join(scripts["^"])
