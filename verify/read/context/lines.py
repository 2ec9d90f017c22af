"""Context lines as records: what each says, before any of its names has a meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from verify.read import vocabulary as v
from verify.read.context.chance import Densities, Drawn, Events, LetLaw, drawn, events_or_densities
from verify.read.context.line_text import LineText
from verify.read.context.qualities import OF_CHANCE, Described, qualities, set_qualities
from verify.read.errors import Unreadable
from verify.read.syntax.bounds import are_alternatives
from verify.read.syntax.clauses import Clause, are_ungrouped, rows
from verify.read.syntax.links import MOST_COMPARED
from verify.read.syntax.names import Name, names_of
from verify.read.syntax.parser import parse
from verify.read.syntax.shared_bounds import if_shared
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Token, Tokens, cut, find, split, texts

MARKS = ("given", "skip", "claim", "erratum")
FOR = r"for all|for each|for every|for any|for"
OPTIMUM = r"(?:m(?:in|ax)imi[sz]es?|be (?:a|the) (?:global )?m(?:in|ax)imi[sz]er of)"
WHOLE_SPACE = re.compile(r"\\mathbb\{R\}(?:\^\{(?!\+)[^{}]*\})?")
UNGROUPED = "it is not clear how its parts are grouped; write each on a line of its own, or in brackets"
KEYWORD = re.compile(r"\s*(find\s+least\b|[A-Za-z]+\b)?:?")


@dataclass(frozen=True)
class Let:
    names: list[Name]
    space: Tree
    codomain: Tree | None  # of a function
    ranges: list[Tokens]  # of the indices of a family
    described: list[Described]
    only_bounds: bool = False  # as `let x > 0` does, which names no space


@dataclass(frozen=True)
class Optimum:
    names: list[Name]
    function: Tree
    is_greatest: bool
    over: Tree | None = None


@dataclass(frozen=True)
class LetSet:
    names: list[Name]
    space: Tree
    qualities: list[str]
    diameter: Tree | None


@dataclass(frozen=True)
class Define:
    left: Tree
    body: Tree
    range: Tokens = ()  # what follows `for`
    is_choice: bool = False  # the body is a set, and the member is any point of it


@dataclass(frozen=True)
class Assume:
    statement: Tree
    conditions: Sequence[Clause] = ()
    pointwise: bool = True  # False when its author may mean it for every argument of its functions
    guess: str = ""  # why it may say less than it seems to, so that no proof may use it
    doubt: str = ""  # why it may say more, so that nothing is refuted under it


@dataclass(frozen=True)
class Describe:
    """`assume A is symmetric`."""

    subjects: Tree
    described: list[Described]


@dataclass(frozen=True)
class Unread:
    """A line that stays in the scope, so that nothing which it might have prevented is refuted."""

    error: Unreadable
    names: list[Name]  # those that it seems to declare
    tokens: Tokens


@dataclass(frozen=True)
class Marks:
    """What the context lines say of the next formula."""

    words: frozenset[str] = frozenset()
    least: Name | None = None

    @property
    def insists(self) -> bool:
        """Whether the formula is a claim, however much it looks like a condition."""
        return bool(self.words & {"claim", "erratum"}) or self.least is not None

    def __or__(self, later: Marks) -> Marks:
        return Marks(self.words | later.words, later.least or self.least)


@dataclass(frozen=True)
class Reset:
    pass


Line: TypeAlias = Let | LetSet | Optimum | Define | Assume | Describe | Drawn | Events | Densities | LetLaw | Unread


def read_line(text: LineText) -> list[Line] | Marks | Reset:
    word, rest = _keyword(text)
    try:
        if word == "reset":
            return Reset()
        if word in MARKS:
            if word != "skip" and word != "erratum" and re.search(r"[<>=≤≥∈]|\\(?:[lg]eq?|in|neq?)\b", rest.text):
                raise Unreadable(
                    f"`{word}` marks the next formula, and takes none of its own; a hypothesis follows `assume`"
                )
            return Marks(frozenset({word}))
        if word == "find least":
            return Marks(least=names_of(parse(rest.tokens()))[0])
        if word not in READERS:
            raise Unreadable(f"a context line starts with let, define, assume, reset, find least, {', '.join(MARKS)}")
        return list(READERS[word](rest))
    except Unreadable as error:
        return [unread(text, error)]
    except RecursionError:
        return [unread(text, Unreadable("it is nested too deeply"))]


def unread(text: LineText, error: Unreadable) -> Unread:
    word, rest = _keyword(text)
    tokens: Tokens = ()
    names: list[Name] = []
    with suppress(Unreadable, RecursionError):
        tokens = rest.cut(rf"be|is|{OPTIMUM}")[0][1].tokens()
        head = tokens[: next((n for n, token in enumerate(tokens) if token.text in v.RELATIONS | {":"}), 0)]
        names = names_of(parse(head)) if word in ("let", "define") else []
    return Unread(error, names, tokens)


def _keyword(text: LineText) -> tuple[str, LineText]:
    found = KEYWORD.match(text.text)
    assert found is not None
    return " ".join((found[1] or "").lower().split()), text.part(found.end())


def definition(tokens: Tokens, span: Tokens = ()) -> Define:
    left, *sides = split(tokens, "=", v.DEFINED)
    if len(sides) != 1 or not sides[0]:
        raise Unreadable("a definition has the form `define name = formula`", tokens[0] if tokens else None)
    return Define(parse(left), parse(sides[0]), span)


def _let(text: LineText) -> Iterator[Line]:
    (_, head), *parts = text.cut(rf"{OPTIMUM}|be|{FOR}|with|such that|where")
    if parts and re.fullmatch(OPTIMUM, parts[0][0]):
        if len(parts) > 1:
            raise Unreadable("a minimiser is global, and takes no further conditions")
        subjects, *within = split(head.tokens(), r"\in")
        names = names_of(parse(subjects))
        (_, function), *over = parts[0][1].cut("over|on")
        if len(over) > 1:
            raise Unreadable("a minimiser is over one set")
        spelled = ["".join(texts(each)) for each in (*within, *(part.tokens() for _, part in over))]
        if within and not WHOLE_SPACE.fullmatch(spelled[0]) and spelled[1:] != spelled[:1]:
            raise Unreadable("a minimiser within a set is declared as `let x minimize f over C`")
        yield Optimum(
            names, parse(function.tokens()), "max" in parts[0][0], parse(over[0][1].tokens()) if over else None
        )
        return
    if len(subset := split(head.tokens(), r"\subseteq", r"\subset")) == 2 and [word for word, _ in parts] == ["be"]:
        yield LetSet(names_of(parse(subset[0])), parse(subset[1]), *set_qualities(parts[0][1]))
        return
    if len(parts) == 1 and parts[0][0] == "be" and (found := events_or_densities(head, parts[0][1])):
        yield found
        return
    described = [each for word, part in parts if word == "be" for each in qualities(part)]
    ranges = [span for word, part in parts if word.startswith("for") for span in _ranges(part.tokens())]
    is_constant = any(word == "be" and re.search(r"\bconstant\b", part.text) for word, part in parts)
    declarations = [each for _, part in head.cut("and") for each in _declarations_in(part.tokens())]
    for tokens in declarations:
        written, signs = cut(tokens, v.RELATIONS | {":"})
        sides = [parse(side, next(iter(signs), None)) for side in written]
        match texts(signs):
            case [r"\in"]:
                yield Let(names_of(sides[0]), sides[1], None, ranges, described)
            case [":", r"\to" | r"\mapsto"] if is_constant:
                raise Unreadable("`be constant` only says that a value is not random; `define` a constant function")
            case [":", r"\to" | r"\mapsto"]:
                yield Let(names_of(sides[0]), sides[1], sides[2], ranges, described)
            case [r"\sim"] if all(each.word in OF_CHANCE for each in described):
                yield drawn(sides[0], sides[1], ranges)
            case ["=" | v.DEFINED]:
                own = [each for _, part in parts if _is_about(each := part.tokens(), written[0][1:])]
                yield definition(tokens, next(iter([*ranges, *own]), ()))
            case [] if described:
                yield Describe(sides[0], described)
            case [*bounds] if bounds and all(sign in v.COMPARISONS for sign in bounds):
                reals = parse([signs[0].saying(r"\mathbb{R}")])
                yield Let(names_of(sides[len(sides) == 3]), reals, None, ranges, described, only_bounds=True)
                yield Assume(parse(tokens), [Clause("condition", span, True) for span in ranges])
            case _:
                raise Unreadable(r"a declaration has the form `let x \in \mathbb{R}^n`", next(iter(tokens), None))
    if declarations[1:] and (independent := [each for each in described if each.word == "independent"]):
        subjects = [token for each in declarations for token in (each[0].saying(","), *cut(each, v.RELATIONS)[0][0])]
        yield Describe(parse(subjects[1:]), independent)
    for word, part in parts:
        if word in ("with", "such that", "where"):
            yield from _assume(part)


def _is_about(condition: Tokens, inside: Tokens) -> bool:
    """Whether it bounds a letter that stands there."""
    return any(
        len(side) == 1 and is_letter(side[0]) and side[0].text in texts(inside)
        for side in cut(condition, v.RELATIONS)[0]
    )


def _declarations_in(tokens: Tokens) -> list[list[Token]]:
    """`x, y ∈ A, z ∈ B` holds two."""
    found: list[list[Token]] = [[]]
    parts, commas = cut(tokens, {","})
    for part, comma in zip(parts, [None, *commas], strict=True):
        if comma and find(found[-1], v.RELATIONS) is not None:
            found.append(list(part))
        else:
            found[-1] += [comma, *part] if comma else part
    return found


def _ranges(tokens: Tokens) -> list[Tokens]:
    """`i = 1..n, j = 1..m` holds two, and so does `i, j = 1..n`."""
    found: list[list[Token]] = []
    waiting: list[Tokens] = []
    parts, commas = cut(tokens, {","})
    for number, part in enumerate(parts):
        if (sign := find(part, v.RELATIONS)) is not None:
            shared = [[*name, *part[sign:]] for name in waiting]
            found, waiting = [*found, *shared, list(part)], []
            growing = found[-1 - len(shared) :]
        elif found:
            for span in growing:
                span += [commas[number - 1], *part]
        else:
            waiting.append(part)
    return [*found, *waiting]


def _define(text: LineText) -> Iterator[Line]:
    (_, head), *parts = text.cut(FOR)
    tokens = head.tokens()
    if len(chosen := split(tokens, r"\in")) == 2 and find(tokens, {"=", v.DEFINED}) is None:
        yield Define(parse(chosen[0]), parse(chosen[1]), parts[0][1].tokens() if parts else (), is_choice=True)
        return
    several = split(tokens, ",", ";")
    spans = [part.tokens() for _, part in parts]
    for each in several if all(find(part, {"=", v.DEFINED}) for part in several) else [tokens]:
        is_function = "(" in texts(split(each, "=", v.DEFINED)[0][1:2])
        yield definition(each, [token for span in spans[: None if is_function else 1] for token in span])


def _assume(text: LineText) -> Iterator[Line]:
    (_, subject), *described = text.cut("is|are")
    if len(described) == 1:
        yield Describe(parse(subject.tokens()), qualities(described[0][1]))
        return
    tokens: list[Token] = []
    parts = text.cut(rf"{FOR}|and|or|if|when|whenever")
    words = " ".join(word for word, _ in parts).replace("whenever", "if").replace("when", "if")
    if re.match(r" (?:and (?:and )*or|or (?:or )*and)\b|.*\bif (?:and )+if\b", words):
        raise Unreadable(UNGROUPED)
    for word, part in parts:
        tokens += [Token(v.PROSE, part.line, part.column, words=word)] * bool(word) + list(part.tokens())
    clauses = [clause for row in rows(tokens) for clause in row.clauses]
    statements = [clause.tokens for clause in clauses if clause.role == "statement"]
    conditions = [clause for clause in clauses if clause.role == "condition"]
    arrow = clauses[1].tokens[0] if statements and clauses[1:] and clauses[1].role == "connective" else None
    if arrow and arrow.text == r"\implies" and arrow.font != v.QUALIFIED:
        conditions, clauses = [*conditions, Clause("condition", statements.pop(0))], clauses[2:]
    if not statements or any(clause.role not in ("statement", "condition") for clause in clauses):
        raise Unreadable("an assumption is a relation, such as x > 0, perhaps followed by `for all x`")
    if any(
        each[0].text in "ij" and _is_about(each, statements[0][1:])
        for each in statements[1:]
        if v.DOTS not in texts(each)
    ):
        raise Unreadable("write `for` before the range of an index")
    supposed = [each.tokens for each in conditions]
    if are_ungrouped(statements, has_and=False) or are_ungrouped(supposed, has_and=" and" in words.partition("if")[2]):
        raise Unreadable(UNGROUPED)
    if any(are_alternatives(*pair) for pair in combinations(supposed[:MOST_COMPARED], 2)):
        raise Unreadable("its conditions may be separate cases; write `or` between them, or a line for each")
    ranged = [each for each in statements[1:] if v.DOTS in texts(each) and is_letter(each[0])]
    conditions += [Clause("condition", each, True) for each in ranged]
    doubt = "the `if` of an assumption may be meant for its last part alone" * words.startswith(" and if")
    doubt = doubt or "the ends of `a < x, y < b` may be meant for both names" * any(if_shared(statements))
    yield from (
        Assume(parse(each), conditions, not conditions, doubt=doubt) for each in statements if each not in ranged
    )


READERS = {"let": _let, "define": _define, "assume": _assume}
