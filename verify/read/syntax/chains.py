"""From the clauses of a formula to its chains, and the steps in which they stand with their conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Literal, TypeAlias

from verify.read import vocabulary as v
from verify.read.syntax.bounds import (
    differentiates,
    is_bound,
    is_constant,
    is_plain_bound,
    is_symbol,
    is_zero,
    limits_values,
    states_a_range,
)
from verify.read.syntax.clauses import ASIDE, Clause, Row, has_relation, is_wordlike
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens, cut, outermost, split, texts

SOLVING = "it may solve the equation above it; write ⟹ between them"
CLAIM_OR_CONDITION = "a relation beside it may be a condition or a second claim; write `if` or use a row of its own"
BESIDE = "what stands beside it may be a part of it"
CASES = "it may list cases, and not the steps of one chain; write them with `cases`"
OTHERWISE = re.compile(r"\b(?:otherwise|else)\b")
DENIED = "the words beside it may deny it; mark it `erratum` if it is false on purpose"
DENIAL = re.compile(r"\b(?:false|wrong|incorrect|invalid|fails?|not (?:true|hold|valid|correct))\b", re.IGNORECASE)
REMEMBERED = 20  # links of a chain that goes on over several displays
NEAR_ROWS = 4  # how far above and below its own row a constraint may reach
Premise: TypeAlias = Literal["", "beside", "above"]  # where it stands to the ⟹ that follows it


@dataclass
class Chain:
    tokens: list[Token]
    checked: int = 0  # how many of its links belong to earlier formulas
    continues: bool = False  # from an earlier formula
    guesses: dict[int, str] = field(default_factory=dict)  # by side
    column: int = 0
    is_claimed: bool = False  # "and" joins it to the one before

    @property
    def length(self) -> int:
        return len(cut(self.tokens, v.RELATIONS)[1])


@dataclass(eq=False)
class Step:
    """The chains that stand together, between two connectives or on one row."""

    connective: Token | None = None
    before: Step | None = None
    chains: list[Chain] = field(default_factory=list)
    conditions: list[Clause] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    reasons: list[Clause] = field(default_factory=list)
    labels: list[Tokens] = field(default_factory=list)
    is_premise: Premise = ""

    @property
    def spelled(self) -> set[str]:
        return {token.text for chain in self.chains for token in chain.tokens}


def steps(rows: list[Row], last: Step | None) -> list[Step]:
    """The steps of a formula. One that starts with a relation or a connective goes on from `last`."""
    found: list[Step] = []
    standing: list[Clause] = []  # conditions that come before every statement
    for row in (part for whole in rows for part in _by_statement(whole)):
        on_row: dict[Step, None] = {}
        leading = _leading(row) if found else []
        was_condition = is_implicit = False
        opening: list[str] = []  # doubts from the words that start the row
        inherited = 0  # how many conditions the rows above gave to the chain that this one continues
        for clause in row.clauses[len(leading) :]:
            # "A and x > 0" claims both. In "A, x > 0 and y > 0" the second bound is a condition like the first.
            may_be_one = bool(on_row) and (was_condition or clause.lead != "and") and clause.lead != ASIDE
            was_condition = clause.role == "condition" or (may_be_one and _is_side_condition(clause, found[-1]))
            if clause.role == "connective":
                found.append(_connected(clause.tokens[0], found[-1] if found else last, bool(on_row), standing))
                # In A ⟹ B, C ⟹ D the C may start an implication of its own.
                is_second = any(step.connective for step in on_row)
                is_unclear = is_implicit and (is_second or clause.tokens[0].text != r"\implies")
                found[-1].guesses += [CLAIM_OR_CONDITION] * is_unclear
                on_row[found[-1]] = None
            elif clause.role == "reason" and found:
                found[-1].reasons.append(replace(clause, role="condition"))
            elif clause.role == "neighbour" and found:
                if is_wordlike(clause.tokens):
                    found[-1].labels.append(clause.tokens)
                else:
                    found[-1].guesses.append(BESIDE)
            elif was_condition:
                is_implicit |= clause.role == "statement" and v.DOTS not in texts(clause.tokens)
                if on_row and ((is_implicit and found[-1].connective) or _may_be_claim(clause)):
                    found[-1].guesses.append(CLAIM_OR_CONDITION)
                if on_row and any(_are_cases(earlier, clause) for earlier in found[-1].conditions[:inherited]):
                    found[-1].guesses.append(CASES)
                for conditions in [step.conditions for step in on_row or found] or [standing]:
                    conditions.append(clause)
            elif clause.role == "qualification":
                for step in on_row or found[-1:]:
                    step.doubts.append(f"the remark on line {clause.tokens[0].line} may qualify the statement")
                    step.guesses += [CASES] * bool(step.conditions and OTHERWISE.search(clause.tokens[0].words))
                    step.guesses += [DENIED] * bool(DENIAL.search(clause.tokens[0].words))
                opening += [] if on_row else ["the words before it may qualify it"]
            elif clause.role == "statement":
                count = len(found)
                _place(clause, found, last, bool(on_row), standing)
                inherited = len(found[-1].conditions) if len(found) == count and not on_row else inherited
                found[-1].conditions += [] if on_row else leading
                found[-1].doubts += opening
                if row.loose and not on_row and len(found) > count > 0 and found[-2].chains:
                    above, below = found[-2].chains[-1], found[-1].chains[0]
                    doubt = f"it is not clear whether line {clause.tokens[0].line} goes on from the row above"
                    above.guesses[above.length] = below.guesses[0] = doubt
                on_row[found[-1]] = None
    for before, step in pairwise(found):
        if step.connective is None and (_is_stationary(before) or SOLVING in before.doubts):
            step.doubts.append(SOLVING)
        if step.connective is None and before.connective and (solved := _solved(step)) and solved == _solved(before):
            before.doubts.append("the row below may be another solution; write `or` between them")
    _note_constraints([step for step in found if step.chains])
    return found


def _are_cases(earlier: Clause, later: Clause) -> bool:
    """x ≥ 0 and x < 0 on two rows of a chain: different conditions on the same symbols."""
    first, second = ({token.text for token in each.tokens if is_letter(token)} for each in (earlier, later))
    return first == second and later.lead != "for all" and texts(earlier.tokens) != texts(later.tokens)


def _solved(step: Step) -> list[str]:
    """The x of x = 1."""
    sides = split(step.chains[0].tokens, "=") if step.chains else []
    return texts(sides[0]) if len(sides) == 2 and is_symbol(sides[0]) and is_constant(sides[1]) else []


def _note_constraints(apart: list[Step]) -> None:
    """A row such as x + y = 1 may be a condition of the rows around it that have its symbols."""
    letters = [{t.text for chain in step.chains for t in chain.tokens if is_letter(t)} for step in apart]
    for place, step in enumerate(apart):
        chains: list[Tokens] = [chain.tokens for chain in step.chains if not chain.continues]
        is_joined = any(each.connective for each in apart[place : place + 2])
        chains += [each.tokens for each in step.conditions if chains]  # as in x + y = 1, x > 0
        is_alone = not (is_joined or step.is_premise) and all(each.role == "statement" for each in step.conditions)
        is_solved = any(_is_rearranged(step, below) for below in apart[place + 1 : place + 2])
        if not (chains and is_alone and (is_solved or all(limits_values(c) or states_a_range(c) for c in chains))):
            continue
        near = range(max(place - NEAR_ROWS, 0), min(place + NEAR_ROWS + 1, len(apart)))
        others = [apart[other] for other in near if other != place and letters[other] & letters[place]]
        for other in others:
            other.reasons += [Clause("condition", each) for each in chains]
        if is_solved:
            step.doubts.append("the row below may solve it; write ⟹ between them")
        elif others and all(map(limits_values, chains)):
            step.doubts.append("it may be a condition of the rows beside it; write `if` before a condition")


def _is_rearranged(above: Step, below: Step) -> bool:
    """ax + b = c over ax = c - b: one relation each, in the same symbols, of which one has changed sides."""
    sides = [side for chain in (*above.chains, *below.chains) for side in cut(chain.tokens, v.RELATIONS)[0]]
    if len(sides) != 4 or len(above.chains) != 1 or len(below.chains) != 1 or above.chains[0].length != 1:
        return False
    left, right, new_left, new_right = ({t.text for t in side if is_letter(t)} - {"e"} for side in sides)
    moved = (left - right) & (new_right - new_left) or (right - left) & (new_left - new_right)
    return bool(moved) and left | right == new_left | new_right and not any(map(differentiates, sides))


def _by_statement(row: Row) -> Iterator[Row]:
    """`A if x > 0, B if x < 0` is two rows: B is no condition of A, since it has its own."""
    clauses, start = list(row.clauses), 0
    for place in range(2, len(clauses) - 1):
        before, this, after = clauses[place - 1 : place + 2]
        if before.role == this.role == after.role == "condition" and this.joint in ("", "and"):
            is_led_alike = bool(after.joint) and after.joint.split()[:1] == this.lead.split()[:1]
            is_stated = any(clause.role == "statement" for clause in clauses[start:place])
            if (
                is_stated
                and is_led_alike
                and has_relation(this.tokens)
                and not (this.universal and is_bound(this.tokens))
            ):
                clauses[place] = Clause("statement", this.tokens)
                yield Row(clauses[start:place], row.loose and not start)
                start = place
    yield Row(clauses[start:], row.loose and not start)


def _may_be_claim(clause: Clause) -> bool:
    """The B of `A for all x and B`, unless it is a range."""
    is_joined = clause.universal and clause.joint == "and"
    return is_joined and has_relation(clause.tokens) and not states_a_range(clause.tokens)


def _leading(row: Row) -> list[Clause]:
    """The conditions that a row puts before its own statement."""
    conditions = list(takewhile(lambda clause: clause.role == "condition", row.clauses))
    return conditions if [clause.role for clause in row.clauses[len(conditions) :][:1]] == ["statement"] else []


def _is_stationary(step: Step) -> bool:
    sides = split(step.chains[-1].tokens, "=") if step.chains else []
    return len(sides) > 1 and any(is_zero(sides[end]) and differentiates(sides[~end]) for end in (-1, 0))


def _connected(connective: Token, before: Step | None, shares_row: bool, standing: list[Clause]) -> Step:
    if before is None:
        return Step(connective, conditions=list(standing))
    if connective.text == r"\implies" and before.connective is None and before.chains:
        before.is_premise = "beside" if shares_row else "above" if before.chains[-1].length == 1 else ""
    step = Step(connective, before, [], list(before.conditions))
    if before.before is not None:  # what a run of implications started from still holds
        started = [Clause("condition", chain.tokens) for chain in before.before.chains if has_relation(chain.tokens)]
        step.reasons = list(before.reasons if before.before.connective else started)[:REMEMBERED]
    return step


def _place(clause: Clause, found: list[Step], last: Step | None, shares_row: bool, standing: list[Clause]) -> None:
    tokens = clause.tokens
    continues = tokens[0].text in v.RELATIONS
    if continues and not found and last is not None and last.chains:
        old = ([chain for chain in last.chains if chain.column >= 0] or last.chains)[-1].tokens
        signs = [place for place, token in outermost(old) if token.text in v.RELATIONS]
        start = signs[-REMEMBERED] + 1 if len(signs) > REMEMBERED else 0
        chain = Chain(old[start:-1] if old[-1].text in v.RELATIONS else old[start:])
        chain.checked, chain.continues = chain.length, True
        kept = replace(last, conditions=list(last.conditions), reasons=last.reasons[:REMEMBERED], doubts=[], guesses=[])
        found.append(replace(kept, chains=[chain], is_premise=""))
    if continues and found and found[-1].chains:
        above = [chain for chain in found[-1].chains if chain.column == clause.column] or found[-1].chains
        above[-1].tokens += tokens
    elif found and (shares_row or not found[-1].chains):
        found[-1].chains.append(Chain(list(tokens), column=clause.column, is_claimed=clause.lead == "and"))
    else:
        found.append(Step(chains=[Chain(list(tokens), column=clause.column)], conditions=list(standing)))


def doubt_start(first: Step, latest: Step | None, is_linked: bool) -> None:
    """A display that starts with a relation may go on from the prose or an inline expression, not the display above."""
    chain, other = first.chains[:1], latest.chains[-1:] if latest else []
    if not (chain and other and chain[0].continues):
        return
    is_same = chain[0].tokens[0] is other[0].tokens[0]
    if not is_linked or (not is_same and other[0].length == 0 and not is_symbol(other[0].tokens)):
        chain[0].guesses[chain[0].checked] = "it is not clear which formula this one goes on from"


def _is_side_condition(clause: Clause, step: Step) -> bool:
    if clause.role != "statement" or not step.chains or not is_bound(clause.tokens):
        return False
    return not is_plain_bound(step.chains[0].tokens)
