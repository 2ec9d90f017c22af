"""Context lines: which directive each is, and what it does to the scope."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from verify.read import vocabulary as v
from verify.read.assumptions import assume, assume_qualities
from verify.read.clauses import Clause, rows
from verify.read.declarations import Let, declarations_in, declare, declare_optimum, names_of
from verify.read.definitions import define
from verify.read.errors import Unreadable
from verify.read.names import Name, as_name
from verify.read.phrases import Phrase
from verify.read.qualities import qualities
from verify.read.scope import Entry, Scope
from verify.read.tex.tokens import Token, Tokens, cut, find, split, texts, tokenize

MARKS = ("given", "skip", "claim", "erratum")
FOR = r"for all|for each|for every|for any|for"
OPTIMUM = r"(?:m(?:in|ax)imi[sz]es?|be (?:a|the) (?:global )?m(?:in|ax)imi[sz]er of)"
DIRECTIVE = re.compile(r"\s*(find\s+least\b|[A-Za-z]+\b)?:?")


@dataclass(frozen=True)
class Marks:
    """What the context lines say of the next formula."""

    words: frozenset[str] = frozenset()
    least: Name | None = None

    @property
    def insists(self) -> bool:
        """Whether the formula is a claim, however much it looks like a condition."""
        return bool(self.words & {"claim", "erratum"}) or self.least is not None


def obey(phrase: Phrase, scope: Scope, marks: Marks, origin: str) -> tuple[Scope, Marks]:
    """A line that cannot be read stays in the scope, so that nothing which it might have prevented is refuted."""
    found = DIRECTIVE.match(phrase.text)
    assert found is not None
    word, rest = " ".join((found[1] or "").lower().split()), phrase.part(found.end())
    try:
        if word == "reset":
            return Scope(), Marks()
        if word in MARKS:
            return scope, Marks(marks.words | {word}, marks.least)
        if word == "find least":
            return scope, Marks(marks.words, names_of(rest.tokens())[0])
        if word not in ACTIONS:
            raise Unreadable(f"a context line starts with let, define, assume, reset, find least, {', '.join(MARKS)}")
        ACTIONS[word](scope, rest, origin)
    except Unreadable as error:
        _keep_unread(scope, word, rest, error, origin)
    except RecursionError:
        _keep_unread(scope, word, rest, Unreadable("it is nested too deeply"), origin)
    return scope, marks


def _keep_unread(scope: Scope, word: str, rest: Phrase, error: Unreadable, origin: str) -> None:
    def fail(_: Entry) -> NoReturn:
        raise error

    tokens: Tokens = ()
    with suppress(Unreadable):
        tokens = rest.cut(rf"be|is|{OPTIMUM}")[0][1].tokens()
    names: list[Name] = []
    with suppress(Unreadable):
        head, *_ = cut(tokens, v.RELATIONS | {":", "("})[0]
        names += names_of(head) if word in ("let", "define") and len(head) < len(tokens) else []
    for name in names:  # they must not keep an earlier meaning
        scope.add(Entry("let", fail, origin, name, name.key), keep_assumptions=True)
    if not names or any(name.scripts for name in names):
        scope.add(Entry("assume", fail, origin, tokens=tokens))


def _let(scope: Scope, phrase: Phrase, origin: str) -> None:
    (_, head), *parts = phrase.cut(rf"{OPTIMUM}|be|{FOR}|with|such that|where")
    if parts and re.fullmatch(OPTIMUM, parts[0][0]):
        if len(parts) > 1:
            raise Unreadable("a minimiser is global, and takes no further conditions")
        names = names_of(split(head.tokens(), r"\in")[0])
        return declare_optimum(scope, names, parts[0][1].tokens(), "max" in parts[0][0], origin)
    described = [each for word, part in parts if word == "be" for each in qualities(part)]
    ranges = [span for word, part in parts if word.startswith("for") for span in _ranges(part.tokens())]
    for tokens in (each for _, part in head.cut("and") for each in declarations_in(part.tokens())):
        sides, signs = cut(tokens, v.RELATIONS | {":"})
        match texts(signs):
            case [r"\in"]:
                declare(scope, names_of(sides[0]), Let(sides[1], None, ranges, described), origin)
            case [":", r"\to" | r"\mapsto"]:
                declare(scope, names_of(sides[0]), Let(sides[1], sides[2], ranges, described), origin)
            case ["=" | v.DEFINED]:
                define(scope, tokens, ranges[0] if ranges else (), origin)
            case [] if described:
                assume_qualities(scope, tokens, described, origin)
            case [*bounds] if bounds and all(sign in v.COMPARISONS for sign in bounds):
                reals = [signs[0].saying(r"\mathbb{R}")]
                declare(scope, names_of(sides[len(sides) == 3]), Let(reals, None, ranges, described), origin)
                assume(scope, tokens, (), origin)
            case _:
                raise Unreadable(r"a declaration has the form `let x \in \mathbb{R}^n`", next(iter(tokens), None))
    for word, part in parts:
        if word in ("with", "such that", "where"):
            _assume(scope, part, origin)
    return None


def _ranges(tokens: Tokens) -> list[Tokens]:
    """`i = 1..n, j = 1..m` holds two, and so does `i, j = 1..n`."""
    found: list[list[Token]] = []
    waiting: list[Tokens] = []
    for part in split(tokens, ","):
        if (sign := find(part, v.RELATIONS)) is not None:
            shared = [[*name, *part[sign:]] for name in waiting]
            found, waiting = [*found, *shared, list(part)], []
            growing = found[-1 - len(shared) :]
        elif found:
            for span in growing:
                span += [*tokenize(","), *part]
        else:
            waiting.append(part)
    return [*found, *waiting]


def _define(scope: Scope, phrase: Phrase, origin: str) -> None:
    (_, head), *parts = phrase.cut(FOR)
    tokens = head.tokens()
    several = split(tokens, ",", ";")
    for each in several if all(find(part, {"=", v.DEFINED}) for part in several) else [tokens]:
        define(scope, each, parts[0][1].tokens() if parts else (), origin)


def _assume(scope: Scope, phrase: Phrase, origin: str) -> None:
    (_, subject), *described = phrase.cut("is|are")
    if len(described) == 1:
        return assume_qualities(scope, subject.tokens(), qualities(described[0][1]), origin)
    tokens: list[Token] = []
    for word, part in phrase.cut(rf"{FOR}|and|or|if|when|whenever"):
        tokens += [Token(v.PROSE, part.line, part.column, words=word)] * bool(word) + list(part.tokens())
    clauses = [clause for row in rows(tokens) for clause in row.clauses]
    statements = [clause.tokens for clause in clauses if clause.role == "statement"]
    conditions = [clause for clause in clauses if clause.role == "condition"]
    if [clause.role for clause in clauses[1:2]] == ["connective"] and clauses[1].tokens[0].text == r"\implies":
        conditions, clauses = [*conditions, Clause("condition", statements.pop(0))], clauses[2:]
    if not statements or any(clause.role not in ("statement", "condition") for clause in clauses):
        raise Unreadable("an assumption is a relation, such as x > 0, perhaps followed by `for all x`")
    ranged = [each for each in statements[1:] if v.DOTS in texts(each) and as_name(each[:1])]
    for statement in statements:
        if statement not in ranged:
            assume(scope, statement, [*conditions, *(Clause("condition", each, True) for each in ranged)], origin)
    return None


ACTIONS = {"let": _let, "define": _define, "assume": _assume}
