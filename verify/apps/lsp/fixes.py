"""A proved repair as an edit of the source. An edit is offered only if the edited document reads as that repair."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from verify.claims.result import Result
from verify.claims.settings import read_settings
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.read import DocumentError, read_document
from verify.read.formats.source import as_if_written
from verify.terms import Prop, Rel, Term
from verify.terms.printing.latex import FORMS, latex

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+|[^\s{}]")
RELATION = re.compile(r"\\(?:[lg]eq?(?:slant)?|[lg]t|neq?)(?![A-Za-z])|[<>]=?|[=≤≥≠]|\\.|[{}]")
SIDE = re.compile(r"[\s&]*(.*?)(?:[\s&]|\\\\)*", re.DOTALL)


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def replacement(result: Result, document: Path, source: str) -> Replacement | None:
    """`source` is the text of the result's file, which `document` is or includes."""
    for each in _candidates(result, source):
        edited = source[: each.start] + each.text + source[each.end :]
        with as_if_written(Path(result.file), edited), suppress(DocumentError):
            read = read_document(document, read_settings(document.parent).context_of(document))
            claim = next((link.claim for link in read if link.id == result.id), None)
            if claim and result.suggestion and _says_the_same(claim.goal, result.suggestion.goal):
                return each
    return None


def _says_the_same(read: Prop, meant: Prop) -> bool:
    if isinstance(read, Rel) and isinstance(meant, Rel) and (read.op, read.left.shape) == (meant.op, meant.left.shape):
        with suppress(Rejected):
            return all(
                Context().evident(Rel(*pair)) for pair in ((read.left, "=", meant.left), (read.right, "=", meant.right))
            )
    return read is meant


def _candidates(result: Result, source: str) -> Iterator[Replacement]:
    """The few characters that change, if they can be found, and otherwise the whole side."""
    old, new = (claim.goal if claim else None for claim in (result.claim, result.suggestion))
    if not (isinstance(old, Rel) and isinstance(new, Rel) and result.span):
        return
    starts = [0, *(found.end() for found in re.finditer("\n", source))]
    start, end = (starts[line - 1] + column - 1 for line, column in (result.span[:2], result.span[2:]))
    if (sign := _sign(source, start, end, starts[result.line - 1])) is None:
        return
    if old.op != new.op:
        yield Replacement(*sign.span(), FORMS[new.op] + " " * source[sign.end()].isalpha())
    for before, after, limits in (
        (old.left, new.left, (start, sign.start())),
        (old.right, new.right, (sign.end(), end)),
    ):
        if before is not after and (side := SIDE.fullmatch(source, *limits)):
            yield from _least_change(source, *side.span(1), before, after)
            yield Replacement(*side.span(1), " " * source[side.start(1) - 1].isalpha() + latex(after))


def _sign(source: str, start: int, end: int, line_start: int) -> re.Match[str] | None:
    depth = 0
    for found in RELATION.finditer(source, start, end):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth <= 0 and found.start() >= line_start and not re.fullmatch(r"\\.|[{}]", found[0]):
            return found
    return None


def _least_change(source: str, start: int, end: int, before: Term, after: Term) -> Iterator[Replacement]:
    """Where the two sides print differently in one place, and the author wrote that place as we print it."""
    printed = latex(after)
    written, old, new = (
        [*TOKEN.finditer(source, start, end)],
        [*TOKEN.finditer(latex(before))],
        [*TOKEN.finditer(printed)],
    )

    def compared(a: list[re.Match[str]], b: list[re.Match[str]]) -> SequenceMatcher[str]:
        return SequenceMatcher(None, [each[0] for each in a], [each[0] for each in b], autojunk=False)

    changes = [each for each in compared(old, new).get_opcodes() if each[0] != "equal"]
    places = {a + k: written[b + k] for a, b, size in compared(old, written).get_matching_blocks() for k in range(size)}
    if len(changes) == 1:
        _, first, last, new_first, new_last = changes[0]
        text = printed[new[new_first].start() : new[new_last - 1].end()] if new_first < new_last else ""
        if first == last and first in places:
            yield Replacement(places[first].start(), places[first].start(), f"{text} ")
        elif first in places and last - 1 in places:
            yield Replacement(places[first].start(), places[last - 1].end(), text)
