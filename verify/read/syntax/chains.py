"""From the clauses of a formula to its links: each relation between two neighbouring sides, with its premises."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Literal, TypeAlias

from verify.read import vocabulary as v
from verify.read.syntax.clauses import ASIDE, SOME, Clause, Row, has_relation, is_wordlike
from verify.read.syntax.margins import EXCLAMATION, margin_guesses, may_exclaim
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Derivative, Tree, subtrees
from verify.read.tex.tokens import Token, Tokens, cut, find, outermost, split, texts

BOUND_AND_FREE = "a symbol is under `for all` on one side and free on the other; rename one of them"
SOLVING = "it may solve the equation above it; write ⟹ between them"
CLAIM_OR_CONDITION = "a relation beside it may be a condition or a second claim; write `if` or use a row of its own"
BESIDE = "what stands beside it may be a part of it"
CASES = "it may list cases, and not the steps of one chain; write them with `cases`"
OTHERWISE = re.compile(r"\b(?:otherwise|else)\b")
DENIED = "the words beside it may deny it; mark it `erratum` if it is false on purpose"
DENIAL = re.compile(r"\b(?:false|wrong|incorrect|invalid|fails?|not (?:true|hold|valid|correct))\b", re.IGNORECASE)
COMPOSITE = v.OPERATORS | {"^", r"\frac", "("}
REMEMBERED = 20  # links of a chain that goes on over several displays
NEAR_ROWS = 4  # how far above and below its own row a constraint may reach
Premise: TypeAlias = Literal["", "beside", "above"]  # where it stands to the ⟹ that follows it


@dataclass(frozen=True)
class Link:
    tokens: Tokens  # both sides and the sign
    sign: Token
    conditions: tuple[Clause, ...] = ()
    premises: tuple[Tokens, ...] = ()
    doubts: tuple[str, ...] = ()  # the author may mean less than this, so it is never refuted
    guesses: tuple[str, ...] = ()  # the author may mean something else, so it is not proved either
    is_premise: Premise = ""
    zeroed: tuple[Tokens, ...] = ()  # the sides of its chain, if that starts or ends with = 0
    sets_zero: bool = False  # it is that = 0
    refusal: str = ""  # why it can be neither proved nor refuted
    head: Tokens = ()  # the first side of its chain
    reasons: tuple[Clause, ...] = ()  # what its author may take to hold: a counterexample has to respect it
    labels: tuple[Tokens, ...] = ()  # letters beside it, which are a word unless the context knows them all

    @cached_property
    def tree(self) -> Tree:
        return parse(self.tokens)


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
    return texts(sides[0]) if len(sides) == 2 and _is_symbol(sides[0]) and _is_constant(sides[1]) else []


def _is_constant(side: Tokens) -> bool:
    return all(token.text == "I" or not is_letter(token) for token in side)


def _note_constraints(apart: list[Step]) -> None:
    """A row such as x + y = 1 may be a condition of the rows around it that have its symbols."""
    letters = [{t.text for chain in step.chains for t in chain.tokens if is_letter(t)} for step in apart]
    for place, step in enumerate(apart):
        chains: list[Tokens] = [chain.tokens for chain in step.chains if not chain.continues]
        is_joined = any(each.connective for each in apart[place : place + 2])
        chains += [each.tokens for each in step.conditions if chains]  # as in x + y = 1, x > 0
        is_alone = not (is_joined or step.is_premise) and all(each.role == "statement" for each in step.conditions)
        is_solved = any(_is_rearranged(step, below) for below in apart[place + 1 : place + 2])
        if not (chains and is_alone and (is_solved or all(_limits_values(c) or states_a_range(c) for c in chains))):
            continue
        near = range(max(place - NEAR_ROWS, 0), min(place + NEAR_ROWS + 1, len(apart)))
        others = [apart[other] for other in near if other != place and letters[other] & letters[place]]
        for other in others:
            other.reasons += [Clause("condition", each) for each in chains]
        if is_solved:
            step.doubts.append("the row below may solve it; write ⟹ between them")
        elif others and all(map(_limits_values, chains)):
            step.doubts.append("it may be a condition of the rows beside it; write `if` before a condition")


def _is_rearranged(above: Step, below: Step) -> bool:
    """ax + b = c over ax = c - b: one relation each, in the same symbols, of which one has changed sides."""
    sides = [side for chain in (*above.chains, *below.chains) for side in cut(chain.tokens, v.RELATIONS)[0]]
    if len(sides) != 4 or len(above.chains) != 1 or len(below.chains) != 1 or above.chains[0].length != 1:
        return False
    left, right, new_left, new_right = ({t.text for t in side if is_letter(t)} - {"e"} for side in sides)
    moved = (left - right) & (new_right - new_left) or (right - left) & (new_left - new_right)
    return bool(moved) and left | right == new_left | new_right and not any(map(_differentiates, sides))


def _limits_values(tokens: Tokens) -> bool:
    """x + y = 1, ‖u‖ ≤ 1 or a < b: short, with no function in it, and a bound or with a constant for a side."""
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or len(tokens) > 40 or not v.OPERATORS.isdisjoint(texts(tokens)) or any(map(_differentiates, sides)):
        return False
    return _is_plain_bound(tokens) or (len(signs) == 1 and any(map(_is_constant, sides)) and "(" not in texts(tokens))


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
                and not (this.universal and _is_bound(this.tokens))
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
    return len(sides) > 1 and any(_is_zero(sides[end]) and _differentiates(sides[~end]) for end in (-1, 0))


def _differentiates(side: Tokens) -> bool:
    spelled = texts(side)
    if r"\nabla" in spelled or r"\partial" in spelled or ("'", "(") in pairwise(spelled):
        return True
    return any(isinstance(part, Derivative) for part in subtrees(parse(side)))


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
    if not is_linked or (not is_same and other[0].length == 0 and not _is_symbol(other[0].tokens)):
        chain[0].guesses[chain[0].checked] = "it is not clear which formula this one goes on from"


def _is_bound(tokens: Tokens) -> bool:
    """x > 0, a, b ∈ S, 0 < η ≤ 2/L, |x| < 1 or i = 1..N: how a range of values is written."""
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or "=" in texts(signs):
        return v.DOTS in texts(tokens)
    named = [[token for token in side if token.text not in ("|", r"\|")] for side in sides]
    return len(tokens) < 30 and any(all(map(_is_symbol, split(side, ","))) for side in named)


def _is_plain_bound(tokens: Tokens) -> bool:
    return _is_bound(tokens) and set(texts(tokens)).isdisjoint(COMPOSITE)


def states_a_range(tokens: Tokens) -> bool:
    """A bound, or one value as in η = 1/L."""
    sides = split(tokens, "=")
    return _is_bound(tokens) or (len(sides) == 2 and _is_symbol(sides[0]) and len(tokens) < 30)


def _is_symbol(tokens: Tokens) -> bool:
    name = as_name(parse(tokens))
    return name is not None and len(name.head) == 1 and all(s.slot != "^#" or s.label == "^*" for s in name.scripts)


def _is_side_condition(clause: Clause, step: Step) -> bool:
    if clause.role != "statement" or not step.chains or not _is_bound(clause.tokens):
        return False
    return not _is_plain_bound(step.chains[0].tokens)


def links(found: list[Step]) -> Iterator[Link]:
    # The left of ⟺ or ⟸ is checked only from the right.
    covered = {step.before for step in found if step.connective and step.connective.text != r"\implies"}
    for step in found:
        if step.connective is None and step in covered:
            continue
        before = step.before
        premises = tuple(chain.tokens for chain in before.chains if has_relation(chain.tokens)) if before else ()
        sign = step.connective.text if step.connective else ""
        doubts = [f"the statement before {sign} is missing"] if sign and not premises else []
        if step.connective and step.connective.font == v.QUALIFIED:
            doubts.append("the arrow was read as an implication; write ⟹ if it is one")
        refusal = BOUND_AND_FREE if _is_bound_on_one_side(step) else ""
        if sign in (r"\iff", r"\impliedby") and not premises and step.conditions:
            refusal = f"the statement before {sign} was read as a condition"
        if sign != r"\impliedby":
            yield from (replace(link, refusal=refusal) for link in _links(step, premises, doubts))
        if before is not None and step.connective and sign != r"\implies" and step.chains:
            own = tuple(chain.tokens for chain in step.chains)
            for link in _links(
                replace(before, conditions=step.conditions, guesses=[*before.guesses, *step.guesses], is_premise=""),
                own,
                doubts * bool(premises),
                every=True,
            ):
                yield replace(link, sign=step.connective.saying(link.sign.text), refusal=refusal)


def _is_bound_on_one_side(step: Step) -> bool:
    """In `A(y) ∀y ⟺ B(y)` the two y are different variables, which a link has no way to say."""
    if step.before is None or step.connective is None or not step.before.chains:
        return False
    start, end = step.before.chains[0].tokens[0], step.connective
    quantified = [each.tokens[0] for each in step.before.conditions if each.universal]
    return any(
        y.text in step.spelled and y.line == end.line and (start.line, start.column) < (y.line, y.column)
        for y in quantified
    )


def _links(step: Step, premises: tuple[Tokens, ...], doubts: list[str], *, every: bool = False) -> Iterator[Link]:
    doubts = [*doubts, *step.doubts]
    only_assumed = {token.text for tokens in premises for token in tokens} - step.spelled
    if any(each.universal and each.tokens[0].text in only_assumed for each in step.conditions):
        doubts.append("a `for all` may belong to the premise alone")
    if step.spelled & v.ORDERS and any(is_letter(t) and t.text in only_assumed for each in premises for t in each):
        doubts.append("the premise may be meant for all values of a symbol that only it has; write `for all`")
    if any(_sets_symbol(chain.tokens, step.chains[0].tokens) for chain in step.chains[1:]) and not premises:
        doubts.append("an equation beside it may be a condition; write `where` or `for` before a condition")
    neighbours = [*pairwise(step.chains), *((step.chains[0], chain) for chain in step.chains[2:])]
    if not premises and any(_may_constrain(*pair) for pair in neighbours):
        doubts.append("a relation beside it may be a condition; write `if` before a condition, or `and`")
    if step.chains[1:] and _is_plain_bound(step.chains[0].tokens) and not _is_plain_bound(step.chains[-1].tokens):
        doubts.append("the bound before it may be a condition; write `for` before a condition")
    subjects = [tuple(texts(split(chain.tokens, "=")[0])) for chain in step.chains if states_a_range(chain.tokens)]
    if (premises and len(set(subjects)) < len(subjects)) or any(each.tokens[0].words == "or" for each in step.chains):
        doubts.append("the statements beside each other may be alternatives; write `or` with no comma")
    if not all(has_relation(chain.tokens) for chain in step.chains):
        doubts.append("what stands before the statement may qualify it")
    if any(each.lead == SOME for each in step.conditions):  # links that are checked apart may have different points
        is_alone = len(step.conditions) == sum(chain.length for chain in step.chains) == 1 and not premises
        step.guesses += [] if is_alone and not doubts else ["`for some` is checked only of one relation, by itself"]
    for chain in step.chains:
        sides, signs = cut(chain.tokens, v.RELATIONS)
        if not signs:
            continue
        whole = Link(chain.tokens, signs[0], tuple(step.conditions), premises, tuple(doubts), tuple(step.guesses))
        whole = replace(whole, is_premise=step.is_premise, reasons=tuple(step.reasons), labels=tuple(step.labels))
        if any(token.text == r"\lor" or token.words == "or" for _, token in outermost(chain.tokens)):
            yield whole
            continue
        ends = [(0, sides[0]), (len(signs) - 1, sides[-1])]
        zeros = [place for place, side in ends if signs[place].text == "=" and _is_zero(side) and not premises]
        for place in range(0 if every else chain.checked, len(signs)):
            noted = ["a note on the relation may qualify it"] * (signs[place].font == v.QUALIFIED)
            guesses = [*step.guesses, *(chain.guesses[side] for side in (place, place + 1) if side in chain.guesses)]
            guesses += margin_guesses(sides[place], sides[place + 1])
            noted += [EXCLAMATION] * (place == len(signs) - 1 and may_exclaim(chain.tokens))
            # In a = … = b the steps between are left out.
            is_left_out = texts(sides[place]) in ([v.DOTS], [v.DOTS, ","])
            skips = place > 0 and is_left_out and texts(signs[place - 1 : place + 1]) == ["=", "="]
            yield replace(
                whole,
                tokens=[*sides[place - skips], signs[place], *sides[place + 1]],
                sign=signs[place],
                doubts=(*doubts, *noted),
                guesses=tuple(guesses),
                zeroed=tuple(sides) if zeros else (),
                sets_zero=place in zeros,
                head=sides[0],
            )


def _may_constrain(one: Chain, other: Chain) -> bool:
    """Whether one of two neighbours looks like a constraint on the other's symbols, as x + y = 1 or AB = BA do."""
    first, second = ({token.text for token in chain.tokens if is_letter(token)} for chain in (one, other))
    return not other.is_claimed and bool(first & second) and any(_is_constraint(each.tokens) for each in (one, other))


def _is_constraint(tokens: Tokens) -> bool:
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or len(tokens) > 40 or any(map(_differentiates, sides)):
        return False
    if "=" not in texts(signs) and any(map(_is_zero, sides)):  # the sign of a term in one symbol is a fact about it
        return len({token.text for token in tokens if is_letter(token)} - {"e"}) > 1
    has_constant = any(map(_is_constant, sides))
    is_named = len(sides) == 2 and _is_symbol(sides[1])
    return has_constant or is_named or "=" not in texts(signs) or set(texts(tokens)).isdisjoint(COMPOSITE - {"^"})


def _sets_symbol(tokens: Tokens, main: Tokens) -> bool:
    """Whether this is `x = ...` for an x that the main statement mentions."""
    sides = split(tokens, "=")
    return len(sides) == 2 and as_name(parse(sides[0])) is not None and sides[0][0].text in texts(main)


def _is_zero(side: Tokens) -> bool:
    return texts(side[:2]) in (["0"], ["0", "_"], ["0", "^"]) and find(side, v.SIGNS) is None
