"""The links of a formula: each relation between two neighbouring sides, with its premises."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from verify.read import vocabulary as v
from verify.read.syntax.bounds import (
    are_alternatives,
    gives_a_function,
    is_constraint,
    is_plain_bound,
    is_zero,
    may_be_alternatives,
    sets_symbol,
    states_a_range,
)
from verify.read.syntax.chains import MAY_BE_SOLVED, MAY_CONSTRAIN, SEVERAL_CASES, SOLVING, Chain, Premise, Step
from verify.read.syntax.clauses import SOME, Clause, are_ungrouped, encloses_statement, has_or, has_relation
from verify.read.syntax.margins import EXCLAMATION, margin_guesses, may_exclaim
from verify.read.syntax.parser import parse
from verify.read.syntax.shared_bounds import if_shared
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Token, Tokens, cut, texts

BOUND_AND_FREE = "a symbol is under `for all` on one side and free on the other; rename one of them"
ALTERNATIVES = "the statements beside each other may be alternatives; write `or` with no comma"
SYSTEM = "a system of equations or constraints is a condition; mark it `claim` to have it tested"
EQUATION_BESIDE = "an equation beside it may be a condition; write `where` or `for` before a condition"
RELATION_BESIDE = "a relation beside it may be a condition; write `if` before a condition, or `and`"
BOUND_BEFORE = "the bound before it may be a condition; write `for` before a condition"
UNGROUPED = "it is not clear how far `or` reaches beside `and` or a comma"
UNDER_A_PREMISE = "the equivalence may be claimed under the premise before it; write that as a condition"
MOST_COMPARED = 8
SEQUEL = "a relation in brackets may speak of a part of the side before it, or hold for another reason"
# These doubt whether a link is claimed, and not what it says.
OF_ITS_ROLE = (SYSTEM, EQUATION_BESIDE, RELATION_BESIDE, BOUND_BEFORE, SOLVING, MAY_BE_SOLVED, MAY_CONSTRAIN)


@dataclass(frozen=True)
class Regime:
    """The point that a letter is said to be near."""

    letter: str
    point: Tokens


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
    nearby: tuple[Clause, ...] = ()  # conditions of other rows: they may excuse it, and no proof has them
    labels: tuple[Tokens, ...] = ()  # letters beside it, which are a word unless the context knows them all
    regimes: tuple[Regime, ...] = ()  # where its sentence says that an approximation holds
    is_cited: bool = False  # words beside it name its ground, as "by definition" does

    @cached_property
    def tree(self) -> Tree:
        return parse(self.tokens)

    @property
    def why_not_assumed(self) -> str:
        """Why a proof may not use it, even if it is marked `given`."""
        premise = ["it may only be the premise of what follows"] * (self.is_premise == "beside")
        nearby = ["the condition on another row may be meant for it"] * bool(self.nearby)
        doubts = [each for each in self.doubts if each not in OF_ITS_ROLE]
        return next(iter([*self.guesses, *doubts, *premise, *nearby]), "")


def links(found: list[Step]) -> Iterator[Link]:
    # The left of ⟺ or ⟸ is checked only from the right.
    covered = {step.before for step in found if step.connective and step.connective.text != r"\implies"}
    for step in found:
        step.guesses += [UNGROUPED] * any(map(_is_ungrouped, filter(None, (step, step.before))))
        if step.before and _may_be_under_a_premise(step, step.before):
            step.doubts.append(UNDER_A_PREMISE)
            step.before.doubts.append(UNDER_A_PREMISE)
    for step in found:
        yield from _in_both_directions(step, step in covered)
        for tokens in step.sequels:
            grounds = tuple(c.tokens for c in step.before.chains if c.length) if step.before else ()
            yield from _links(replace(step, chains=[Chain(list(tokens))], is_premise=""), grounds, [SEQUEL])


def _is_ungrouped(step: Step) -> bool:
    is_claimed = any(each.is_claimed for each in step.chains)
    is_joined = any(each.joint == "and" and not each.universal for each in step.conditions)
    return are_ungrouped([each.tokens for each in step.chains], has_and=is_claimed) or are_ungrouped(
        [each.tokens for each in step.conditions], has_and=is_joined
    )


def _may_be_under_a_premise(step: Step, before: Step) -> bool:
    """In x > 0 ⟹ xy > 0 ⟺ y > 0, the middle statement is no consequence of the first."""
    if not (step.connective and before.connective and before.before and before.before.is_premise == "beside"):
        return False
    if (before.connective.text, step.connective.text) != (r"\implies", r"\iff"):
        return False
    return step.connective.line == before.connective.line


def _states(tokens: Tokens) -> bool:
    return has_relation(tokens) or encloses_statement(tokens)


def _in_both_directions(step: Step, is_covered: bool) -> Iterator[Link]:
    if step.connective is None and is_covered:
        return
    before = step.before
    premises = tuple(chain.tokens for chain in before.chains if _states(chain.tokens)) if before else ()
    sign = step.connective.text if step.connective else ""
    doubts = [f"the statement before {sign} is missing"] if sign and not premises else []
    if step.connective and step.connective.font == v.QUALIFIED:
        doubts.append("the arrow was read as an implication; write ⟹ if it is one")
    if before and any(not _states(one.tokens) and two.is_claimed for one, two in pairwise(before.chains)):
        doubts.append("in `x and y > 0` the relation may be meant for both; write `x, y > 0`")
    refusal = BOUND_AND_FREE if _is_bound_on_one_side(step) else ""
    if sign in (r"\iff", r"\impliedby") and not premises and step.conditions:
        refusal = f"the statement before {sign} was read as a condition"
    if sign != r"\impliedby":
        yield from (replace(link, refusal=refusal) for link in _links(step, premises, doubts))
    if before is not None and step.connective and sign != r"\implies" and step.chains:
        own = tuple(chain.tokens for chain in step.chains)
        listed = [ALTERNATIVES] * _may_list_solutions(step)
        for link in _links(
            replace(
                before, conditions=step.conditions, guesses=[*before.guesses, *step.guesses, *listed], is_premise=""
            ),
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
    letters = {token.text for tokens in premises for token in tokens if is_letter(token)} & only_assumed
    if any(step.spelled & v.ORDERS or _has_a_form_in(letter, premises) for letter in letters):
        doubts.append("the premise may be meant for all values of a symbol that only it has; write `for all`")
    if any(sets_symbol(chain.tokens, step.chains[0].tokens) for chain in step.chains[1:]) and not premises:
        doubts.append(EQUATION_BESIDE)
    neighbours = [*pairwise(step.chains), *((step.chains[0], chain) for chain in step.chains[2:])]
    if not premises and any(_may_constrain(*pair) for pair in neighbours):
        doubts.append(RELATION_BESIDE)
    if step.chains[1:] and is_plain_bound(step.chains[0].tokens) and not is_plain_bound(step.chains[-1].tokens):
        doubts.append(BOUND_BEFORE)
    if (premises and _may_list_solutions(step)) or any(each.tokens[0].words == "or" for each in step.chains):
        doubts.append(ALTERNATIVES)
    if not all(has_relation(chain.tokens) for chain in step.chains):
        doubts.append("what stands before the statement may qualify it")
    if any(each.lead == SOME for each in step.conditions):  # links that are checked apart may have different points
        is_alone = len(step.conditions) == sum(chain.length for chain in step.chains) == 1 and not premises
        step.guesses += [] if is_alone and not doubts else ["`for some` is checked only of one relation, by itself"]
    shared = [
        Clause("condition", each)
        for said in ([c.tokens for c in step.conditions], premises)
        for each in if_shared(said)
    ]
    for chain in step.chains:
        sides, signs = cut(chain.tokens, v.RELATIONS)
        if not signs:
            continue
        whole = Link(chain.tokens, signs[0], tuple(step.conditions), premises, tuple(doubts), tuple(step.guesses))
        whole = replace(whole, is_premise=step.is_premise, reasons=tuple(step.reasons), labels=tuple(step.labels))
        if has_or(chain.tokens):
            is_restated = not premises and set(texts(signs)) == {"="}
            yield replace(whole, doubts=(*doubts, *["`or` may mean `in other words`"] * is_restated))
            continue
        ends = [(0, sides[0]), (len(signs) - 1, sides[-1])]
        zeros = [place for place, side in ends if signs[place].text == "=" and is_zero(side) and not premises]
        for place in range(0 if every else chain.checked, len(signs)):
            noted = ["a note on the relation may qualify it"] * (signs[place].font == v.QUALIFIED)
            guesses = [*step.guesses, *(chain.guesses[side] for side in (place, place + 1) if side in chain.guesses)]
            guesses += margin_guesses(sides[place], sides[place + 1])
            noted += [EXCLAMATION] * (place == len(signs) - 1 and may_exclaim(chain.tokens))
            # In a = … = b the steps between are left out.
            is_left_out = texts(sides[place]) in ([v.DOTS], [v.DOTS, ","])
            skips = place > 0 and is_left_out and texts(signs[place - 1 : place + 1]) == ["=", "="]
            later = [each for each in step.conditions if each.since and _is_before(signs[place], each.since)]
            own = tuple(each for each in step.conditions if each not in later)
            pairs = list(combinations([each.tokens for each in own[-MOST_COMPARED:]], 2))
            for one, other in pairs:
                (guesses if "=" in texts(one) else noted).extend([SEVERAL_CASES] * may_be_alternatives(one, other))
            guesses += [SEVERAL_CASES] * any(are_alternatives(*pair) for pair in pairs)
            yield replace(
                whole,
                conditions=own,
                nearby=(*step.nearby, *later, *shared),
                tokens=[*sides[place - skips], signs[place], *sides[place + 1]],
                sign=signs[place],
                doubts=(*doubts, *noted),
                guesses=tuple(guesses),
                zeroed=tuple(sides) if zeros else (),
                sets_zero=place in zeros,
                head=sides[0],
                is_cited=place in chain.cited,
            )


def _has_a_form_in(letter: str, premises: tuple[Tokens, ...]) -> bool:
    """As uᵀAu and ⟨Au, u⟩ are, of which a bound is a usual way to say something of A."""
    u = re.escape(letter)
    form = re.compile(rf"{u}(?:\^\{{?(?:T|\\top|\*|H)\}}?|')[^=<>]+{u}|\\langle(?:[^,]+{u},{u}|{u},[^,]+{u})\\rangle")
    return any(form.search("".join(texts(each))) for each in premises)


def _is_before(one: Token, other: Token) -> bool:
    return (one.line, one.column) < (other.line, other.column)


def _may_list_solutions(step: Step) -> bool:
    """x = 1, x = -1 or x > 1, x < -1."""
    listed = [
        each
        for each in step.chains
        if states_a_range(each.tokens) and (not each.is_claimed or "=" in texts(each.tokens))
    ]
    subjects = [tuple(texts(cut(each.tokens, v.RELATIONS)[0][0])) for each in listed]
    pairs = combinations([each.tokens for each in step.chains[:MOST_COMPARED]], 2)
    return len(set(subjects)) < len(subjects) or any(are_alternatives(*pair) for pair in pairs)


def _may_constrain(one: Chain, other: Chain) -> bool:
    """Whether one of two neighbours looks like a constraint on the other's symbols, as x + y = 1 or AB = BA do."""
    first, second = ({token.text for token in chain.tokens if is_letter(token)} for chain in (one, other))
    pairs = ((one.tokens, other.tokens), (other.tokens, one.tokens))
    limits = any(is_constraint(own) or gives_a_function(own, rest) for own, rest in pairs)
    return not other.is_claimed and bool(first & second) and limits
