"""A document's formulas by section, with what the formulas of each say together about calls and shapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from verify.read import vocabulary as v
from verify.read.context.scope import Scope
from verify.read.formulas import Joined
from verify.read.infer.proposals import Passage
from verify.read.infer.sentences import Place
from verify.read.infer.shaping import section_forms
from verify.read.infer.symbols import Calls, Habits, Written, looks_like_a_function
from verify.read.infer.usage import Usage
from verify.read.syntax.clauses import rows
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Letter, Scripted, Tree
from verify.read.tex.tokens import Tokens

LONGEST = 60  # formulas that are solved together
MOST_TOKENS = 1_500  # of a formula that has a say


@dataclass
class Stretch:
    """Formulas of one section. They are looked at only if a link among them needs it."""

    formulas: list[Joined]
    habits: Habits

    @cached_property
    def passage(self) -> Passage:
        trees = [tree for each in self.formulas for tree in statements_of(each.tokens)]
        calls = calls_in(trees, self.habits)

        def is_function(written: Written) -> bool:
            said = calls.says(written.symbol)
            return looks_like_a_function(written) if said is None else said

        return Passage(calls, section_forms(Usage(Scope(), habits=self.habits, is_function=is_function), trees))


def stretches(formulas: Sequence[Joined], places: dict[int, Place], habits: Habits) -> dict[int, Stretch]:
    """By the identity of each formula."""
    found: dict[int, Stretch] = {}
    for _, group in groupby(formulas, key=lambda each: places[id(each.block)].section):
        members = list(group)
        for start in range(0, len(members), LONGEST):
            stretch = Stretch(members[start : start + LONGEST], habits)
            found |= {id(each): stretch for each in stretch.formulas}
    return found


def statements_of(tokens: Tokens) -> list[Tree]:
    """Each chain of a formula as one tree."""
    chains: list[Tokens] = []
    for clause in (each for row in rows(tokens[:MOST_TOKENS]) for each in row.clauses):
        if clause.role == "statement" and chains and clause.tokens[0].text in v.RELATIONS:
            chains[-1] = [*chains[-1], *clause.tokens]
        elif clause.role in ("statement", "condition"):
            chains.append(clause.tokens)
    return [parse(each) for each in chains]


def calls_in(trees: Sequence[Tree], habits: Habits) -> Calls:
    """A formula that only names a symbol does not say that it is no function."""
    telling = [tree for tree in trees if not isinstance(tree, Letter | Scripted)]
    return Calls().learn(each for tree in telling for each in habits.occurrences(tree))
