"""From the clauses of a formula to its links: each relation between two neighbouring sides, with its premises."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from verify.read import vocabulary as v
from verify.read.clauses import Clause, Row, has_relation
from verify.read.names import as_name
from verify.read.tokens import Token, Tokens, cut, find, split, texts

LOOSE = "it is not clear whether the row on line {} goes on from the one above"


@dataclass(frozen=True)
class Link:
    tokens: Tokens  # both sides and the sign
    sign: Token
    conditions: tuple[Clause, ...] = ()
    premises: tuple[Tokens, ...] = ()
    condition_because: str = ""  # why it may be a condition that holds only sometimes
    doubts: tuple[str, ...] = ()


@dataclass
class Chain:
    tokens: list[Token]
    checked: int = 0  # how many of its links belong to earlier formulas
    doubts: dict[int, str] = field(default_factory=dict)  # by side

    @property
    def signs(self) -> list[Token]:
        return cut(self.tokens, v.RELATIONS)[1]


@dataclass
class Step:
    """The chains that stand together, between two connectives or on one row."""

    connective: Token | None = None
    before: Step | None = None
    chains: list[Chain] = field(default_factory=list)
    conditions: list[Clause] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    is_premise: bool = False


def steps(rows: list[Row], last: Step | None) -> list[Step]:
    """The steps of a formula. One that starts with a relation or a connective goes on from `last`."""
    found: list[Step] = []
    standing: list[Clause] = []  # conditions that come before every statement
    for row in rows:
        on_row: list[Step] = []
        for clause in row.clauses:
            current = found[-1] if found else None
            if clause.role == "connective":
                if current is not None and (on_row or len(current.chains[-1:] and current.chains[-1].signs) < 2):
                    current.is_premise |= clause.tokens[0].text == r"\implies" and current.connective is None
                before = current or last
                found.append(Step(clause.tokens[0], before, conditions=list(before.conditions) if before else standing))
            elif clause.role == "condition" or (on_row and current and _is_side_condition(clause, current)):
                for conditions in [step.conditions for step in on_row or found] or [standing]:
                    conditions.append(clause)
                continue
            elif clause.role == "qualification":
                for step in on_row or found[-1:]:
                    step.doubts.append(f"the remark on line {clause.tokens[0].line} may qualify the statement")
                continue
            elif clause.role == "statement":
                _place(clause.tokens, found, last, bool(on_row), standing)
                if row.loose and not on_row and len(found) > 1 and (above := found[-2].chains):
                    above[-1].doubts[len(above[-1].signs)] = found[-1].chains[0].doubts[0] = LOOSE.format(
                        clause.tokens[0].line
                    )
            on_row += [step for step in found[-1:] if clause.role != "remark" and all(step is not s for s in on_row)]
    return found


def _place(tokens: Tokens, found: list[Step], last: Step | None, shares_row: bool, standing: list[Clause]) -> None:
    continues = tokens[0].text in v.RELATIONS
    if continues and not found and last is not None and last.chains:
        old = last.chains[-1]
        head = old.tokens[:-1] if old.tokens[-1].text in v.RELATIONS else old.tokens
        chain = Chain(list(head), len(cut(head, v.RELATIONS)[1]))
        found.append(replace(last, chains=[chain], conditions=list(last.conditions), doubts=[], is_premise=False))
    if continues and found and found[-1].chains:
        found[-1].chains[-1].tokens += tokens
    elif found and (shares_row or not found[-1].chains):
        found[-1].chains.append(Chain(list(tokens)))
    else:
        found.append(Step(chains=[Chain(list(tokens))], conditions=list(standing)))


def _is_bound(tokens: Tokens) -> bool:
    """x > 0, a, b ∈ S, 0 < η ≤ 2/L, |x| < 1 or i = 1..N: how a range of values is written."""
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or "=" in texts(signs):
        return v.DOTS in texts(tokens)
    named = [[token for token in side if token.text not in ("|", r"\|")] for side in sides]
    return any(side and all(as_name(part) for part in split(side, ",")) for side in named) and len(tokens) < 30


def _is_side_condition(clause: Clause, step: Step) -> bool:
    if clause.role != "statement" or not step.chains or not _is_bound(clause.tokens):
        return False
    first = step.chains[0].tokens
    return not _is_bound(first) or bool(set(texts(first)) & (v.OPERATORS | {"^", r"\frac", "("}))


def links(found: list[Step]) -> Iterator[Link]:
    # The left of ⟺ or ⟸ is checked only from the right.
    covered = {id(step.before) for step in found if step.connective and step.connective.text != r"\implies"}
    for step in found:
        if step.connective is None and id(step) in covered:
            continue
        before = step.before
        premises = tuple(chain.tokens for chain in before.chains if has_relation(chain.tokens)) if before else ()
        sign = step.connective.text if step.connective else ""
        doubts = [f"the statement before {sign} is missing"] if sign and not premises else []
        if sign != r"\impliedby":
            yield from _links(step, premises, doubts)
        if before is not None and step.connective and sign != r"\implies" and step.chains:
            own = tuple(chain.tokens for chain in step.chains)
            for link in _links(replace(before, conditions=step.conditions, is_premise=False), own, [], every=True):
                yield replace(link, sign=step.connective.saying(link.sign.text))


def _links(step: Step, premises: tuple[Tokens, ...], doubts: list[str], *, every: bool = False) -> Iterator[Link]:
    doubts = [*doubts, *step.doubts]
    if any(_sets_symbol(chain.tokens, step.chains[0].tokens) for chain in step.chains[1:]) and not premises:
        doubts.append("an equation beside it may be a condition; write `where` or `for` before a condition")
    for chain in step.chains:
        sides, signs = cut(chain.tokens, v.RELATIONS)
        if signs and any(token.text == r"\lor" or token.words == "or" for token in chain.tokens):
            because = "it is a premise" if step.is_premise else ""
            yield Link(chain.tokens, signs[0], tuple(step.conditions), premises, because, tuple(doubts))
            continue
        for place in range(0 if every else chain.checked, len(signs)):
            own = [chain.doubts[side] for side in (place, place + 1) if side in chain.doubts]
            because = "it is a premise" if step.is_premise else "" if premises else _condition(sides, signs, place)
            tokens = [*sides[place], signs[place], *sides[place + 1]]
            yield Link(tokens, signs[place], tuple(step.conditions), premises, because, (*doubts, *own))


def _sets_symbol(tokens: Tokens, main: Tokens) -> bool:
    """Whether this is `x = ...` for an x that the main statement mentions."""
    sides = split(tokens, "=")
    return len(sides) == 2 and as_name(sides[0]) is not None and sides[0][0].text in texts(main)


def _condition(sides: list[Tokens], signs: list[Token], place: int) -> str:
    if signs[place].text in (v.DEFINED, v.REQUIRED):
        return "it is a definition" if signs[place].text == v.DEFINED else "it is a requirement"
    ends = [sides[-1]] * (place == len(signs) - 1) + [sides[0]] * (place == 0)
    if signs[place].text == "=" and any(_is_zero(side) for side in ends) and any(map(_has_derivative, sides)):
        return "a derivative set to 0 is a condition"
    return ""


def _is_zero(side: Tokens) -> bool:
    return texts(side[:2]) in (["0"], ["0", "_"], ["0", "^"]) and find(side, v.SIGNS) is None


def _has_derivative(side: Tokens) -> bool:
    spelled = texts(side)
    fraction = any(spelled[place : place + 3] == [r"\frac", "{", "d"] for place in range(len(spelled)))
    primed = any(spelled[place : place + 2] == ["'", "("] for place in range(len(spelled)))
    return fraction or primed or r"\nabla" in spelled or r"\partial" in spelled
