"""Taking a display apart: into rows, and each row into statements, conditions on them, and remarks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeAlias

from verify.read import vocabulary as v
from verify.read.syntax.parser import parse
from verify.read.syntax.shared_bounds import with_shared_bounds
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Token, Tokens, find, is_bracketed, outermost, spell, step, texts

# A reason is a relation that is given as a ground. A neighbour is mathematics that only space parts from a statement.
# A sequel is a bracket that goes on from the last side, as (= 3x) does. A citation is words that name a ground.
Role: TypeAlias = Literal[
    "statement", "condition", "remark", "qualification", "connective", "reason", "neighbour", "sequel", "citation"
]
ASIDE = "remark"  # the lead of what follows words that are not understood
SOME = "for some"
JOINING = v.RELATIONS | v.PRODUCTS | v.SIGNS
PUNCTUATION = (",", ".", ";", ":", v.GAP)
CONDITION = re.compile(
    r"(?:and,? |but,? )?(?:(?:for|where|with)(?: all| any| each| every)?|if|when|whenever|provided(?: that)?|assuming"
    r"|given|for some|suppose|let|s\.t|subject to|such that|as long as)"
)
EVERY_NUMBER = re.compile(r"for (?:all|any|each|every) (?:(reals?(?: numbers?)?)|integers?)")
CONSEQUENCE = re.compile(r"(?:and )?(?:then|so|so that|thus|hence|therefore|implies|which gives|gives|i\.e)")
CONJUNCTION = re.compile(r"and (?:also|similarly|likewise)|but(?: also)?|whereas|as well as")
REASON = re.compile(r"(?:by|since|because|as|using|from|due to)\b")
CITING = re.compile(
    r"(?i)\b(?:def(?:n|initions?)?|assum\w+|hypothes[ie]s|construction|constraints?|above|earlier|previous|lemma"
    r"|substitut\w+|eqn?|equations?)\b|\b(?:by|from|using) \(?\d|ref\b"
)
QUALIFYING = re.compile(
    r"\b(?:if|iff|for|when|whenever|where|at|only|unless|provided|assuming|subject|otherwise|else|not|approx\w*|up to"
    r"|some|false|wrong|mod|as|even|odd|eventually|large|small|near|almost|locally"
    r"|summed|summation|einstein|except|integers?|constraints?|solutions?|fails|a\.[se]|w\.h\.p|symmetric|invertible|definite|orthogonal"
    r"|suppose|assume|contradiction|impossible|absurd|incorrect|modulo|degrees|rounded|decimals?|d\.p|to \w+ order"
    r"|case|no|never|under|roots?|solve|exists?|there (?:is|are)"
    r"|in general|generally|commuting|(?:neglect|ignor|omitt?)(?:e|ed|ing)?|drop\w* (?:the )?const\w*"
    r"|vice versa|conversely"
    r"|mistakes?|errors?|erroneous|fallacy|wlog|w\.l\.o\.g|^(?:on|over|between|within|inside|outside|once|in(?! other))"
    r"|(?:non-?)?(?:positive|negative|zero))\b|[<>≤≥≠✗]|当|若|如果|其中"
)
# An error of one of these kinds is a quantity, and no mistake.
MEASURED = re.compile(
    r"\b(?:squared?|absolute|relative|standard|training|test|validation|generali[sz]ation|prediction|reconstruction"
    r"|estimation|classification|bellman|td|temporal.difference)[ -]errors?\b"
)
RESUMING = re.compile(rf"(?:^|, ?)(?:and|but|{CONSEQUENCE.pattern})$")  # the end of a reason
PROBLEM = re.compile(r"s\.t$|subject to|m(?:in|ax)imi[sz]e")
ARROWS = {r"\to": r"\implies", r"\leadsto": r"\implies", r"\leftrightarrow": r"\iff", r"\gets": r"\impliedby"}
TAG = re.compile(r"[(\[](?:[A-Za-z]?[\d.]+[a-z]?|\*+|\\dagger|[ivx]+)[)\]]")


@dataclass(frozen=True)
class Clause:
    role: Role
    tokens: Tokens
    universal: bool = False  # a condition that starts with "for" or "for all"
    column: int = 0  # of a statement, in a display of several; an aside is in none
    lead: str = ""  # the words before it: "and", "where", "for all"
    joint: str = ""  # those right before a condition, which may share the lead of an earlier one
    since: Token | None = None  # where its row starts, if it need not hold on the rows above

    @cached_property
    def tree(self) -> Tree:
        return parse(self.tokens)


@dataclass(frozen=True)
class Row:
    clauses: list[Clause]
    loose: bool = False  # it may instead be the rest of the row above
    beside: tuple[Clause, ...] = ()  # conditions of the statements next to it, which may be meant for it too


def has_relation(tokens: Tokens) -> bool:
    return find(tokens, v.RELATIONS) is not None


def _is_or(token: Token) -> bool:
    return token.text == r"\lor" or token.words == "or"


def has_or(tokens: Tokens) -> bool:
    return any(_is_or(token) for _, token in outermost(tokens))


def are_ungrouped(parts: Sequence[Tokens], *, has_and: bool) -> bool:
    """`A and B or C`, and `A, B or C, D`: the `or` may join more than its two neighbours."""
    return len(parts) > 1 and any(map(has_or, parts if has_and else parts[1:-1]))


def rows(tokens: Tokens) -> list[Row]:
    """The rows, with a side that was broken over several put together again."""
    joined: list[tuple[list[Token], bool]] = []
    for written in _written_rows(_with_connectives(_with_named_sets(with_shared_bounds(_unwrapped(tokens))))):
        row = _without_alignment(written)
        if not (shown := _stripped(row)):
            continue
        above = joined[-1][0] if joined else []
        last = next((token.text for token in reversed(above) if token.text != v.GAP), "")
        first, indented = shown[0].text, row[0].text == v.GAP
        is_apart = last not in JOINING | v.CONNECTIVES and has_relation(above) and _has_own_left(written)
        aligned = any(token.text == "&" for token in written[: written.index(shown[0])])
        if last in JOINING and last == first:  # the sign is repeated after the break
            above += row[row.index(shown[0]) + 1 :]
        elif (
            above
            and not is_apart
            and first not in v.RELATIONS | v.CONNECTIVES
            and _goes_on(above, last, shown, indented)
        ):
            above += row[row.index(shown[0]) :]
        else:
            partial = any(not has_relation(each) and not each[0].words for each in (shown, above) if each)
            unclear = (first == "-" and aligned) or partial
            joined.append((row, bool(above) and unclear and last not in PUNCTUATION and first not in v.CONNECTIVES))
    return [Row(list(_clauses(_balanced(row), is_first=not n)), loose) for n, (row, loose) in enumerate(joined)]


def _has_own_left(row: Tokens) -> bool:
    """In `+ a &= b`, the first & aligns a relation, so the sign belongs to a left side."""
    place = find(row, {"&"})
    if not place or sum(map(step, row)) != 0 or has_relation(row[:place]) or not _stripped(row[:place]):
        return False
    return not v.RELATIONS.isdisjoint(texts(row[place + 1 : place + 2]))


def encloses_statement(tokens: Tokens) -> bool:
    """Whether a bracket or an environment that we do not take apart holds a relation, and is no set."""
    if ors := [place for place, token in outermost(tokens) if _is_or(token)] if not has_relation(tokens) else []:
        return any(encloses_statement(tokens[a + 1 : b]) for a, b in pairwise([-1, *ors, len(tokens)]))
    shown = _stripped(tokens[1:] if texts(tokens[:1]) == [r"\neg"] else tokens)
    if not shown or not is_bracketed(shown) or (shown[0].text == r"\{" and find(shown[1:-1], {":", "|"}) is not None):
        return False
    return has_relation(shown[1:-1]) or encloses_statement(shown[1:-1])


def is_system(tokens: Tokens) -> bool:
    """Equations in a brace, or the constraints of an optimisation problem: conditions, as a rule."""
    braced = texts(tokens[:1]) == [r"\begin{cases}"] and _unwrapped(tokens) is not tokens
    return braced or any(PROBLEM.match(_said(token)) for token in tokens if token.words)


def _unwrapped(tokens: Tokens) -> Tokens:
    """Without an array that only lays the rows out."""
    shown = _stripped(tokens)
    is_layout = texts(shown[:1]) in ([rf"\begin{{{name}}}"] for name in ("array", "matrix", "cases"))
    return shown[1:-1] if is_layout and is_bracketed(shown) else tokens


def _with_named_sets(tokens: Tokens) -> Tokens:
    """`for all real x` says `for all x ∈ ℝ` as well. The words stay, since they may be meant loosely."""
    for place, (words, name) in enumerate(pairwise(tokens)):
        found = EVERY_NUMBER.fullmatch(_said(words)) if words.words else None
        if found and is_letter(name) and {*texts(tokens[place + 2 : place + 3])} <= {".", v.GAP, v.ROW}:
            numbers = name.saying(r"\mathbb{R}" if found[1] else r"\mathbb{Z}")
            said = [words, words._replace(words="for all"), name, name.saying(r"\in"), numbers]
            return [*tokens[:place], *said, *tokens[place + 2 :]]
    return tokens


def _with_connectives(tokens: Tokens) -> Tokens:
    """An arrow between two equations or inequalities says that one leads to the other, and is no limit."""
    if ARROWS.keys().isdisjoint(texts(tokens)):
        return tokens
    layout = (v.GAP, v.ROW, "&")
    outer = [(place, token) for place, token in outermost(tokens)]
    beside_sign = {
        place
        for pair in pairwise(each for each in outer if each[1].text not in layout)
        if any(token.text in JOINING for _, token in pair)
        for place in range(pair[0][0], pair[1][0])
    }
    landmarks = [
        (place, token)
        for place, token in outer
        if token.text in v.RELATIONS | v.CONNECTIVES | {",", ":", v.PROSE}
        or (token.text in layout and place not in beside_sign)
    ]
    changed = list(tokens)
    for (_, before), (place, arrow), (_, after) in zip(landmarks, landmarks[1:], landmarks[2:], strict=False):
        if arrow.text in ARROWS and before.text in v.COMPARISONS and after.text in v.COMPARISONS:
            changed[place] = arrow.saying(ARROWS[arrow.text])._replace(font=v.QUALIFIED)
    return changed


def _balanced(row: Tokens) -> Tokens:
    """A bracket that is never closed spoils its own side, and hides no relation."""
    marked, waiting, unclosed = list(row), list[int](), list[int]()
    for place, token in enumerate(row):
        if step(token) > 0:
            waiting.append(place)
        elif step(token) < 0 and waiting:
            while token.text == "}" and len(waiting) > 1 and row[waiting[-1]].text != "{":
                unclosed.append(waiting.pop())
            waiting.pop()
    for place in (*unclosed, *waiting):
        marked[place] = row[place].saying(v.UNCLOSED)
    return marked


def _goes_on(above: Tokens, last: str, row: Tokens, indented: bool) -> bool:
    if last in JOINING or last in v.CONNECTIVES or sum(map(step, row)) < 0 < sum(map(step, above)):
        return True
    if _is_or(row[0]):  # after an implication; otherwise it may mean "in other words"
        return not v.CONNECTIVES.isdisjoint(texts(above))
    if row[0].text == "-":
        return last not in PUNCTUATION and (indented or not has_relation(row) or not has_relation(above))
    return row[0].text in JOINING


def _written_rows(tokens: Tokens) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for token, depth in _with_depth(tokens):
        if token.text == v.ROW and depth == 0:
            found.append([])
        else:
            found[-1].append(token)
    return found


def _with_depth(tokens: Tokens) -> Iterator[tuple[Token, int]]:
    """How many braces and environments each token is in. Brackets may span rows, so they do not count."""
    depth = 0
    for token in tokens:
        if token.text in ("{", "}") or token.text.startswith((r"\begin{", r"\end{")):
            depth = max(depth + step(token), 0)
        yield token, depth


def _without_alignment(row: Tokens) -> list[Token]:
    """An & that only aligns goes. One that starts another column becomes a gap."""
    kept: list[Token] = []
    seen = False
    for place, (token, depth) in enumerate(_with_depth(row)):
        if token.text != "&" or depth:
            kept.append(token)
            continue
        beside = {each.text for each in (*kept[-1:], *row[place + 1 : place + 2])}
        aligns = not kept or beside & v.RELATIONS or not (seen or has_relation(kept))
        aligns = aligns and texts(row[: place + 1]) != ["&"] * 3
        kept += [] if aligns else [token.saying(v.COLUMN)]
        seen = True
    return kept


def _stripped(tokens: Tokens) -> Tokens:
    places = [place for place, token in enumerate(tokens) if token.text not in (*PUNCTUATION, v.COLUMN)]
    if not places:
        return []
    decimal = places[0] > 0 and tokens[places[0] - 1].text == "." and tokens[places[0]].text.isdigit()
    return tokens[places[0] - decimal : places[-1] + 1]


def _clauses(row: Tokens, *, is_first: bool = False) -> Iterator[Clause]:
    lead, stated, explaining, previous = "", False, False, ""
    for part in (each for whole in _parts(row) for each in _without_sequel(whole)):
        joint, previous = previous, _said(part[0]) if len(part) == 1 else ""
        inside = part[1:-1] if is_bracketed(part) and part[0].text in "([" else ()
        if len(part) == 1 and part[0].text in v.CONNECTIVES:
            yield Clause("connective", part)
            lead, stated, explaining = "", False, False
        elif explaining and not CONDITION.fullmatch(said := _said(part[0])):
            yield from [Clause("reason", part)] if has_relation(part) else []
            if said != "and" and RESUMING.search(said):
                lead, explaining = ASIDE, False
        elif len(part) == 1 and (part[0].text in (v.PROSE, r"\forall", r"\because", r"\land") or part[0].words):
            said = _said(part[0])
            explaining = bool(REASON.match(said)) and stated and not CONDITION.fullmatch(said) and said != "as"
            yield from [Clause("citation", part)] if stated and CITING.search(said) else []
            if CONDITION.fullmatch(said):
                lead = said
            elif explaining and RESUMING.search(said):
                lead, explaining = ASIDE, False
            elif CONSEQUENCE.fullmatch(said) or said in ("iff", "if and only if"):
                sign = part[0].saying(r"\iff" if said.startswith("if") else r"\implies")
                yield from [Clause("connective", [sign])] if stated else []
                lead = ""
            elif said != "and" and not explaining:
                yield Clause("qualification" if QUALIFYING.search(MEASURED.sub("", said)) else "remark", part)
                lead = lead if not stated else ASIDE
        elif stated and joint == "and" and not lead and inside and not inside[0].words and has_relation(inside):
            yield Clause("statement", part, lead=joint)
        elif stated and inside and (has_relation(inside) or any(token.words for token in inside)):
            yield from _bracketed_remark(inside)
        elif lead == ASIDE:
            yield Clause("qualification" if has_relation(part) else "remark", part)
            yield from [Clause("statement", part, column=-1, lead=ASIDE)] if has_relation(part) else []
        elif lead:
            role: Role = "condition" if lead.startswith("for") or has_relation(part) else "qualification"
            yield Clause(role, part, universal=lead.startswith("for") and lead != SOME, lead=lead, joint=joint)
        elif not stated and has_relation(part) and _introduces(_after(row, part)):
            yield from [Clause("qualification", part[:1])] if part[0].words else []  # as in "Setting x = 0:"
            yield Clause("condition", part)
        elif stated and not has_relation(part):
            yield Clause("remark" if TAG.fullmatch(spell(part)) else "qualification", part)
            before = row[: len(row) - len(_after(row, part)) - len(part)]
            yield from [Clause("neighbour", part)] if _may_be_factor(part, before[::-1]) else []
        else:
            before = row[: len(row) - len(_after(row, part))]
            yield Clause("statement", part, column=texts(before).count(v.COLUMN), lead=joint)
            yield from [Clause("neighbour", part)] if _may_be_factor(part, _after(row, part)) else []
            stated = True
        is_word = len(part) == 1 and (part[0].words or not is_letter(part[0]))
        if lead and not stated and not is_word and _is_long_jump(rest := _after(row, part)):
            lead = "" if is_first or lead.startswith("for") or _introduces(rest) else lead


def _without_sequel(part: Tokens) -> list[Tokens]:
    """`a + b (= c)` is two parts."""
    if part[-1].text == ")":
        for place in range(1, len(part) - 3):
            if part[place].text == "(" and part[place + 1].text in v.COMPARISONS and is_bracketed(part[place:]):
                return [part[:place], part[place:]] if part[place - 1].text not in JOINING else [part]
    return [part]


def _may_be_factor(part: Tokens, beyond: Tokens) -> bool:
    """Whether mere space, a ratio's colon or a minimum's ∧ parts some mathematics from what is `beyond` it."""
    is_joined = texts(beyond[:1]) in ([":"], [r"\land"]) and v.GAP not in texts(beyond[1:2])
    is_joined = is_joined and r"\exists" not in texts(part)
    if has_relation(part) or not (is_joined or texts(beyond[:1]) == [v.GAP]) or any(token.words for token in part):
        return False
    nearest = next((token for token in beyond[1:] if token.text != v.GAP), None)
    if nearest is None or nearest.words or nearest.text in {*PUNCTUATION, *v.CONNECTIVES, v.COLUMN, r"\forall"}:
        return False
    is_label = TAG.fullmatch(spell(part)) or re.fullmatch(r"\([A-Z]+\d*\)", "".join(texts(part)))
    return not is_label and any(is_letter(token) or token.text.isdigit() for token in part)


def is_wordlike(tokens: Tokens) -> bool:
    return re.search(r"[A-Za-z]{3}", "".join(t.text if len(t.text) == 1 else " " for t in tokens)) is not None


def _after(row: Tokens, part: Tokens) -> Tokens:
    return row[max(place for place, token in enumerate(row) if token is part[-1]) + 1 :]


def _introduces(rest: Tokens) -> bool:
    return texts(rest[:1]) == [":"] and has_relation(rest)


def _is_long_jump(rest: Tokens) -> bool:
    """In `∀x > 0: A` or `if x > 0, A`, whether only the statement A is left."""
    parts = list(_parts(rest))
    return bool(parts) and _said(parts[0][0]) != "and" and (rest[0].text in (":", v.GAP) or len(parts) == 1)


def _bracketed_remark(inside: Tokens) -> Iterator[Clause]:
    if inside[0].text in v.RELATIONS:
        yield Clause("sequel", inside)
    elif not inside[0].words and inside[0].text not in (r"\forall", r"\because") and has_relation(inside):
        yield Clause("condition", inside)
    else:
        clauses = list(_clauses([inside[0].saying("="), inside[0].saying(v.COLUMN), *inside]))[1:]
        yield from (clause for clause in clauses if clause.lead != ASIDE)


def _said(token: Token) -> str:
    words = {r"\forall": "for all", r"\because": "because", r"\land": "and"}.get(token.text, token.words)
    said = words.lower().strip(" ,.:;()[]")
    return "and" if CONJUNCTION.fullmatch(said) else said


def _parts(row: Tokens) -> Iterator[Tokens]:
    """The row, cut at connectives, at words, at gaps and at the commas that part statements."""
    outer = dict(outermost(row))
    last_relation = max((place for place, token in outer.items() if token.text in v.RELATIONS), default=-1)
    start, related = 0, False
    for place, token in outer.items():
        before = next((t.text for t in reversed(row[max(start, place - 5) : place]) if t.text != v.GAP), "")
        after = next((t for t in row[place + 1 : place + 6] if t.text != v.GAP), token.saying(""))
        related |= token.text in v.RELATIONS
        if _stands_alone(token, before, after.text):
            yield from filter(None, (_stripped(row[start:place]), [token]))
        elif token.text == v.COLUMN or (token.text in PUNCTUATION and _parts_here(row, place, before, after)):
            if token.text in (",", ".") and not (related and (place < last_relation or after.text == r"\forall")):
                continue
            yield from filter(None, [_stripped(row[start:place])])
        else:
            continue
        start, related = place + 1, False
    yield from filter(None, [_stripped(row[start:])])


def _stands_alone(token: Token, before: str, after: str) -> bool:
    if token.text in v.CONNECTIVES or token.text in (r"\forall", r"\because", r"\land"):
        return True
    if token.text == v.PROSE:
        return token.words != "or" and before not in JOINING and (after not in v.RELATIONS or bool(before))
    return bool(token.words) and not before and after in ("", ":")


def _parts_here(row: Tokens, place: int, before: str, after: Token) -> bool:
    if row[place].text == v.GAP:
        return not ({before, after.text} & {*JOINING, v.DOTS, r"\lor"} or "or" in (after.words, row[place - 1].words))
    spaced = row[place + 1].text == v.GAP if place + 1 < len(row) else True
    in_list = v.DOTS in (before, after.text) or (before.isdigit() and after.text.isdigit() and not spaced)
    return row[place].text in (";", ":") or not (in_list and not _starts_bound(row[place + 1 : place + 4], after))


def _starts_bound(ahead: Tokens, after: Token) -> bool:
    """The 0 in `x > 1, 0 < y` starts a statement; the 5 in `0,5 < y` does not."""
    return after.spaced and any(token.text in v.RELATIONS for token in ahead[1:2])
