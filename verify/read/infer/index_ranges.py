"""What is said of x_i "for i = 1, …, m" is said of no other member, so it bears on no sum that has more."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from verify.read.infer.symbols import Habits, Symbol
from verify.read.syntax import tree as t
from verify.read.tex.tokens import texts

LAST = re.compile(r"(?:\\dots,?|\\le|\\in\[|=[01]:)([A-Za-z])(?:\\\}|\])?[.,;]?$")
PART = re.compile(r"\\ne|\\notin|\\in(?:[A-Z]|\\mathcal)|>(?!0)|\\ge(?![01](?!\d))|=[2-9]|<|^[a-z]=\d+(?:,\d+)*[.,;]?$")


def last_of(ranges: Collection[str]) -> str:
    """The m of i = 1, …, m, of i ≤ m and of i ∈ [m]."""
    return next((found[1] for each in ranges if (found := LAST.search(each))), "")


def runs_past(tree: t.Tree, habits: Habits, family: Collection[Symbol], last: str) -> bool:
    """Whether a sum or a product takes the family up to an end that is not seen to be at most `last`."""
    letters = {letter for each in habits.occurrences(tree) if each.symbol in family for letter in each.index_letters}
    folds = list(_folds(tree))
    within = {last, *(index for index, _ in folds), *habits.counters, *"ijkt"}
    return any(index in letters and not _is_at_most(end, within) for index, end in folds)


def _is_at_most(end: list[str], within: set[str]) -> bool:
    return "".join(end).isdigit() or (end[0] in within and end[1:2] in ([], ["-"]))


def _folds(tree: t.Tree) -> Iterator[tuple[str, list[str]]]:
    """The index and the upper end of each."""
    for each in t.subtrees(tree):
        if isinstance(each, t.Scripted) and each.start.text in (r"\sum", r"\prod"):
            scripts = {script.mark.text: texts(script.body.tokens) for script in each.scripts}
            if scripts.get("_") and scripts.get("^"):
                yield scripts["_"][0], scripts["^"]
