"""From the clauses of a formula to its chains, and the steps in which they stand with their conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Literal, TypeAlias

from verify.read import vocabulary as v
from verify.read.syntax.bounds import (
    are_alternatives,
    differentiates,
    is_bound,
    is_constant,
    is_plain_bound,
    is_range,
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
DENIAL = re.compile(r"(?i)\b(?:false|wrong|incorrect|invalid|fails?|never|for no|not (?:true|hold|valid|correct))\b")
EXCEPTED = "the words beside it may turn its condition round; write the condition under which it holds"
EXCEPTING = re.compile(r"(?i)\b(?:except|unless|there (?:exists?|is|are))\b")
SAYS_MORE = "the words beside it claim more than it shows; write that as a formula"
ADDING = re.compile(r"(?i)\b(?:vice versa|conversely|not both)\b")
SEVERAL_CASES = "its conditions may be separate cases; write `or` between them, or a row for each"
HEADING = "a condition on a row of its own may belong to the rows above or below it; put it beside its statement"
# These say that a statement may be a condition, and not that it says less than it seems to.
MAY_BE_SOLVED = "the row below may solve it; write ⟹ between them"
MAY_CONSTRAIN = "it may be a condition of the rows beside it; write `if` before a condition"
CALCULATING = v.OPERATORS | {*"+-|", r"\frac", r"\sqrt"}  # which conditions such as AB = BA and A² = A lack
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
    cited: set[int] = field(default_factory=set)  # the links that words beside them give a ground for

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
    nearby: list[Clause] = field(default_factory=list)  # conditions of other rows, which may be meant for it too
    labels: list[Tokens] = field(default_factory=list)
    sequels: list[Tokens] = field(default_factory=list)  # each with the side that it goes on from
    is_premise: Premise = ""

    @property
    def spelled(self) -> set[str]:
        return {token.text for chain in self.chains for token in chain.tokens}


def steps(rows: list[Row], last: Step | None) -> list[Step]:
    """The steps of a formula. One that starts with a relation or a connective goes on from `last`."""
    found: list[Step] = []
    standing: list[Clause] = []  # conditions that come before every statement
    lent: list[Clause] = []  # those that rows above put before their own statements
    halves = [case for whole in rows for half in _by_implication(whole) for case in _by_case(half)]
    parted = [part for half in halves for part in _side_by_side(list(_by_statement(half)))]
    is_headed = _has_a_heading_between(parted)
    for row in parted:
        on_row: dict[Step, None] = {}
        leading = _leading(row)
        leading = leading if found or any(map(_picks_a_case, leading)) else []
        was_condition = is_implicit = False
        opening: list[Clause] = []  # the words that start the row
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
            elif clause.role in ("sequel", "citation") and found and found[-1].chains:
                _note_beside(clause, found[-1])
            elif clause.role == "neighbour" and found:
                if is_wordlike(clause.tokens):
                    found[-1].labels.append(clause.tokens)
                else:
                    found[-1].guesses.append(BESIDE)
            elif was_condition:
                is_implicit |= clause.role == "statement" and v.DOTS not in texts(clause.tokens)
                if on_row and ((is_implicit and found[-1].connective) or _may_be_claim(clause, found[-1])):
                    found[-1].guesses.append(CLAIM_OR_CONDITION)
                if on_row and any(_are_cases(earlier, clause) for earlier in found[-1].conditions[:inherited]):
                    found[-1].guesses.append(CASES)
                if on_row and _may_open_a_statement(clause, row):
                    found[-1].guesses.append(CLAIM_OR_CONDITION)
                if on_row and _is_another_case(clause, found[-1]):
                    found[-1].guesses.append(SEVERAL_CASES)
                _add_condition(clause, row, list(on_row), found, standing)
            elif clause.role == "qualification":
                for step in on_row or found[-1:]:
                    step.doubts.append(f"the remark on line {clause.tokens[0].line} may qualify the statement")
                    step.guesses += _turned_by(clause, step)
                opening += [] if on_row else [clause]
            elif clause.role == "statement":
                count = len(found)
                _place(clause, found, last, bool(on_row), standing)
                inherited = len(found[-1].conditions) if len(found) == count and not on_row else inherited
                found[-1].conditions += [] if on_row else leading
                found[-1].nearby += [] if on_row or leading else lent
                found[-1].nearby += [] if on_row else row.beside
                found[-1].doubts += ["the words before it may qualify it"] * bool(opening)
                found[-1].guesses += [guess for words in opening for guess in _turned_by(words, found[-1])]
                if row.loose and not on_row and len(found) > count > 0 and found[-2].chains:
                    above, below = found[-2].chains[-1], found[-1].chains[0]
                    doubt = f"it is not clear whether line {clause.tokens[0].line} goes on from the row above"
                    above.guesses[above.length] = below.guesses[0] = doubt
                on_row[found[-1]] = None
        lent = leading or lent
    for step in found if is_headed else ():
        step.guesses.append(HEADING)
    _note_solving(found)
    _note_constraints([step for step in found if step.chains])
    return found


def _note_beside(clause: Clause, step: Step) -> None:
    chain = step.chains[-1]
    if clause.role == "sequel":
        step.sequels.append([*cut(chain.tokens, v.RELATIONS)[0][-1], *clause.tokens])
    else:
        chain.cited.add(chain.length - 1)


def _picks_a_case(clause: Clause) -> bool:
    """`if x > 0` may speak of one step. `for all x`, `i = 1..N` and `where s = …` say what the symbols are."""
    is_general = re.search(r"\b(?:where|with|let|all|any|each|every|some)\b", clause.lead) is not None
    return not is_general and has_relation(clause.tokens) and {v.DOTS, r"\in"}.isdisjoint(texts(clause.tokens))


def _add_condition(clause: Clause, row: Row, on_row: list[Step], found: list[Step], standing: list[Clause]) -> None:
    if not found:
        standing.append(clause)
    elif not _picks_a_case(clause):
        for step in on_row or found:
            step.conditions.append(clause)
    elif on_row:
        for step in on_row:
            step.conditions.append(replace(clause, since=row.clauses[0].tokens[0]))
    else:
        found[-1].conditions.append(clause)
        for step in found[:-1]:
            step.nearby.append(clause)


def _has_a_heading_between(rows: list[Row]) -> bool:
    """Whether a row of conditions alone stands between two statements that it may belong to."""
    starts = [any(c.role == "statement" and c.tokens[0].text not in v.RELATIONS for c in row.clauses) for row in rows]
    return True in starts and any(
        row.clauses and all(c.role == "condition" and _picks_a_case(c) for c in row.clauses) and is_followed
        for row, is_followed in zip(rows[starts.index(True) :], starts[starts.index(True) + 1 :], strict=False)
    )


def _may_open_a_statement(clause: Clause, row: Row) -> bool:
    """In `A, and if x > 0 then B` the condition is that of B."""
    return re.match(r"(?:and|but),? ", clause.joint) is not None and clause is not row.clauses[-1]


def _is_another_case(clause: Clause, step: Step) -> bool:
    """The y = 0 of `for x = 0 and for y = 0`, and the B of `when A and when B`."""
    word = clause.joint.removeprefix("and ")
    is_repeated = word != clause.joint and any(each.lead == word and _picks_a_case(each) for each in step.conditions)
    return is_repeated and _picks_a_case(clause) and (word != "for" or "=" in texts(clause.tokens))


def _turned_by(remark: Clause, step: Step) -> list[str]:
    words = remark.tokens[0].words
    is_other_case = bool(step.conditions or step.nearby) and OTHERWISE.search(words) is not None
    turns = ((DENIAL, DENIED), (EXCEPTING, EXCEPTED), (ADDING, SAYS_MORE))
    return [CASES] * is_other_case + [why for pattern, why in turns if pattern.search(words)]


def _note_solving(found: list[Step]) -> None:
    for before, step in pairwise(found):
        if step.connective is None and before.before is not None:  # it may go on under the same premise
            step.reasons += [Clause("condition", each.tokens) for each in before.before.chains if each.length]
        if step.chains and step.chains[0].tokens[0].words == "or" and before.chains and before.chains[-1].length == 1:
            before.doubts.append("the row below may be an alternative; put `or` on the same row")
        if step.connective is None and (_is_stationary(before) or SOLVING in before.doubts):
            step.doubts.append(SOLVING)
        if step.connective is None and before.connective and _may_be_two_solutions(before, step):
            before.doubts.append("the row below may be another solution; write `or` between them")


def _are_cases(earlier: Clause, later: Clause) -> bool:
    """x ≥ 0 and x < 0 on two rows of a chain: different conditions on the same symbols."""
    return (
        _letters(earlier) == _letters(later)
        and later.lead != "for all"
        and texts(earlier.tokens) != texts(later.tokens)
    )


def _may_be_two_solutions(above: Step, below: Step) -> bool:
    are_apart = any(
        are_alternatives(one.tokens, other.tokens) for one in above.chains[-1:] for other in below.chains[:1]
    )
    return are_apart or _solved(above) == _solved(below) != []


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
            step.doubts.append(MAY_BE_SOLVED)
        elif others and all(map(limits_values, chains)):
            step.doubts.append(MAY_CONSTRAIN)


def _is_rearranged(above: Step, below: Step) -> bool:
    """ax + b = c over ax = c - b: one relation each, in the same symbols, of which one has changed sides."""
    sides = [side for chain in (*above.chains, *below.chains) for side in cut(chain.tokens, v.RELATIONS)[0]]
    if len(sides) != 4 or len(above.chains) != 1 or len(below.chains) != 1 or above.chains[0].length != 1:
        return False
    left, right, new_left, new_right = ({t.text for t in side if is_letter(t)} - {"e"} for side in sides)
    moved = (left - right) & (new_right - new_left) or (right - left) & (new_left - new_right)
    return bool(moved) and left | right == new_left | new_right and not any(map(differentiates, sides))


def _by_implication(row: Row) -> list[Row]:
    """`A, and if x > 0 then B` is two rows."""
    for place, (condition, then) in enumerate(pairwise(row.clauses)):
        if place and _may_open_a_statement(condition, row) and texts(then.tokens) == [r"\implies"]:
            rest = Row([replace(condition, joint=""), *row.clauses[place + 2 :]])
            return [Row(row.clauses[:place], row.loose), *_by_implication(rest)]
    return [row]


def _by_case(row: Row) -> list[Row]:
    """`if x > 0: A, if x < 0: B` is two rows."""
    leading = _leading(row)
    for place, (condition, then) in enumerate(pairwise(row.clauses) if leading else ()):
        is_led_alike = condition.role == "condition" and condition.joint == leading[0].lead != ""
        is_claim = then.role in ("statement", "condition") and has_relation(then.tokens) and not is_range(then.tokens)
        if place > len(leading) and is_led_alike and is_claim and not then.joint:
            rest = Row([condition, Clause("statement", then.tokens), *row.clauses[place + 2 :]])
            return [Row(row.clauses[:place], row.loose), *_by_case(rest)]
    return [row]


def _side_by_side(parts: list[Row]) -> Iterator[Row]:
    """In `A (x > 0), B (y > 0)` each condition may be meant for both."""
    own = [[each for each in row.clauses if _is_condition(each)] for row in parts]
    for place, row in enumerate(parts):
        letters = {letter for each in own[place] for letter in _letters(each)}
        near = (each for others in own[max(place - NEAR_ROWS, 0) : place + NEAR_ROWS] for each in others)
        beside = [replace(each, role="condition") for each in near if letters.isdisjoint(_letters(each))]
        yield replace(row, beside=tuple(each for each in beside if parts[1:] and _letters(each)))


def _is_condition(clause: Clause) -> bool:
    return clause.role == "condition" or (clause.role == "statement" and is_range(clause.tokens))


def _by_statement(row: Row) -> Iterator[Row]:
    """`A if x > 0, B if x < 0` is two rows: B is no condition of A, since it has its own."""
    clauses, start = list(row.clauses), 0
    for place in range(2, len(clauses) - 1):
        before, this, after = clauses[place - 1 : place + 2]
        if _has_its_own_condition(clauses[start:place], this, after):
            yield Row(clauses[start:place], row.loose and not start)
            start = place
        elif before.role == this.role == after.role == "condition" and this.joint in ("", "and"):
            is_led_alike = bool(after.joint) and after.joint.split()[:1] == this.lead.split()[:1]
            is_own = bool(after.joint or not after.lead) and _picks_a_case(before) and _picks_a_case(after)
            is_led_alike |= is_own and after.joint != "and" and _are_alike(before, after) and not is_range(this.tokens)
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


def _has_its_own_condition(earlier: list[Clause], this: Clause, after: Clause) -> bool:
    """The B of `A (x > 0), B (x < 0)` or `A, x > 0; B, x < 0`."""

    def is_claim(clause: Clause) -> bool:
        return clause.role == "statement" and has_relation(clause.tokens) and not is_range(clause.tokens)

    is_one = any(map(is_claim, earlier)) and all(each.role != "connective" for each in earlier)
    is_another = is_claim(this) and this.tokens[0].text not in v.RELATIONS and this.lead != ASIDE
    is_beside = is_one and is_another and _is_condition(earlier[-1]) and _is_condition(after)
    return is_beside and (_are_alike(earlier[-1], after) or (_picks_a_case(earlier[-1]) and _picks_a_case(after)))


def _are_alike(one: Clause, other: Clause) -> bool:
    return not _letters(one).isdisjoint(_letters(other))


def _letters(clause: Clause) -> set[str]:
    return {token.text for token in clause.tokens if is_letter(token)}


def _may_be_claim(clause: Clause, step: Step) -> bool:
    """The B of `A for all x and B` or of `A if x > 0, B`, unless it looks like a condition."""
    if not has_relation(clause.tokens) or states_a_range(clause.tokens):
        return False
    sides = cut(clause.tokens, v.RELATIONS)[0]
    explains = clause.lead in ("where", "with", "let") and (is_symbol(sides[0]) or texts(sides[0][1:2]) == ["("])
    if clause.joint or not clause.lead or explains or not {v.DOTS, r"\in"}.isdisjoint(texts(clause.tokens)):
        return clause.universal and clause.joint == "and"
    left, right = ({token.text for token in side if is_letter(token)} for side in (sides[0], sides[-1]))
    around = step.spelled.union(*map(_letters, step.conditions))
    is_law = bool(left & right) and not CALCULATING.isdisjoint(texts(clause.tokens))
    return is_law or around.isdisjoint(_letters(clause))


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
    step = Step(connective, before, [], list(before.conditions), nearby=list(before.nearby))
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
        found.append(replace(kept, chains=[chain], nearby=list(last.nearby), sequels=[], is_premise=""))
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
    if clause.role != "statement" or not step.chains or not is_range(clause.tokens):
        return False
    return not is_plain_bound(step.chains[0].tokens)
