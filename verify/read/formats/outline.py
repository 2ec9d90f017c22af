"""The parts of a document: those that its markup names, and those that a paragraph or a heading announces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from verify.read import size_limits as limits
from verify.read.formats.blocks import REFERENCE, Block, ContextLine, Formula, Part, PartKind, Prose
from verify.read.formats.lists import Listing, Lists
from verify.read.formats.part_names import announced, kind_of

STATEMENTS = ("theorem", "exercise")
QED = re.compile(r"(?:[∎□■◻◼▢]|\bQ\.?E\.?D\b)\W*$")
TOMBSTONES = {r"\qed", r"\qedhere", r"\qedsymbol", r"\blacksquare", r"\square", r"\Box"}
GOES_ON = re.compile(r"\W*(?:[a-z]|(?:Then|Moreover|Further|In particular|In addition|Here|If|Also|Alors|Dann)\b)")


class Opening(NamedTuple):
    """With no part it is a box or a quotation, which bounds what is announced in it."""

    part: Part | None
    key: str = ""  # what closes it
    level: int = 0  # of a heading, from 1; it is closed by the next that is no deeper


class Closing(NamedTuple):
    key: str


class Naming(NamedTuple):
    label: str
    ahead: bool = False  # it names what opens next


Event: TypeAlias = Block | Opening | Closing | Naming | Listing


def outlined(events: list[Event]) -> list[Block]:
    """The blocks, each with the parts that it is in."""
    outline, lists, blocks = _Outline(), Lists(), list[Block]()
    events = list(_with_announcements(_with_titles(events)))
    for event, proof_is_next in zip(events, _proofs_ahead(events), strict=True):
        match event:
            case Opening():
                outline.open(event, proof_is_next)
            case Closing(key):
                outline.close(key)
            case Naming(label, ahead):
                (outline.waiting if ahead or not outline.within else outline.within[-1].labels).append(label)
            case Listing():
                lists.follow(event)
            case _:
                outline.meet(event)
                blocks.append(replace(event, within=outline.within, items=lists.around(event, outline.within)))
    _resolve_proofs(outline.parts)
    return blocks


def _with_titles(events: list[Event]) -> list[Event]:
    """A heading such as "Proof of Theorem 2" makes its section a part of that kind."""
    parts: list[tuple[Part, list[str]]] = []
    events = [event for before, event in pairwise([None, *events]) if event and not _is_title_of(before, event)]
    for event in events:
        if isinstance(event, Opening) and event.part:
            parts.append((event.part, []))
        elif isinstance(event, Prose | Formula) and event.in_title and parts:
            parts[-1][1].append(event.text if isinstance(event, Prose) else f"${event.source}$")
    for part, title in parts:
        part.title = part.title or " ".join("".join(title).split())
        if part.kind == "section" and (found := announced(part.title, is_heading=True)):
            part.kind, part.name = found.kind, found.name
            part.labels += found.numbers
    return events


def _is_title_of(before: Event | None, event: Event) -> bool:
    """In Quarto, a heading that starts a theorem is its name."""
    return (
        isinstance(before, Opening)
        and bool(before.part and before.key)
        and isinstance(event, Opening)
        and event.level > 0
    )


def _with_announcements(events: list[Event]) -> Iterator[Event]:
    paragraph = -1
    for event in events:
        if isinstance(event, Prose | Formula) and event.paragraph != paragraph:
            paragraph = event.paragraph
            if isinstance(event, Prose) and not event.in_title and (found := announced(event.text)):
                yield Opening(Part(found.kind, found.name, event.span, found.title, found.numbers))
        yield event


def _proofs_ahead(events: list[Event]) -> list[bool]:
    ahead, is_proof = [], False
    for event in reversed(events):
        ahead.append(is_proof)
        if isinstance(event, Opening) and event.part:
            is_proof = event.part.kind in ("proof", "solution")
    return ahead[::-1]


@dataclass
class _Announced:
    """A part that nothing in the markup closes."""

    part: Part
    boxes: int  # those around it
    is_open_ended: bool  # it is a proof or an example, or leads up to one; otherwise it ends with its statement
    paragraph: int = -1
    ending: str = ""  # of the latest paragraph: "sentence", "proof" or nothing


class _Outline:
    def __init__(self) -> None:
        self.stack: list[Opening] = []
        self.within: tuple[Part, ...] = ()
        self.parts: list[tuple[Part, tuple[Part, ...]]] = []  # each with those around it
        self.boxes: list[str] = []
        self.announced: _Announced | None = None
        self.waiting: list[str] = []  # labels

    def open(self, opening: Opening, proof_is_next: bool) -> None:
        part, key, level = opening
        if part is None:
            self.boxes.append(key)
            return
        if part.kind != "algorithm" or not key:
            self.end_announced()
        while level and self.stack and self.stack[-1].level >= level:
            self.stack.pop()
        self.cut(len(self.stack))
        around = self.stack[-1] if self.stack else None
        if not key and around and around.part and around.part.kind == part.kind and (around.key or not level):
            around.part.labels += part.labels  # its own name, printed by the markup or said again
            if not level:
                return
        if len(self.stack) < limits.NESTING:
            self.parts.append((part, self.within))
            part.labels += self.waiting
            self.waiting = []
            self.stack.append(opening)
            self.within += (part,)
            if not key and not level:
                lasts = proof_is_next or bool(self.boxes) or part.kind in ("proof", "solution", "example")
                self.announced = _Announced(part, len(self.boxes), lasts)

    def close(self, key: str) -> None:
        if self.boxes[-1:] == [key]:
            self.boxes.pop()
            if self.announced and self.announced.boxes > len(self.boxes):
                self.end_announced()
        elif places := [place for place, opening in enumerate(self.stack) if opening.key == key]:
            self.cut(places[-1])

    def cut(self, depth: int) -> None:
        del self.stack[depth:]
        self.within = tuple(opening.part for opening in self.stack if opening.part)
        if self.announced and self.announced.part not in self.within:
            self.announced = None

    def end_announced(self) -> None:
        if self.announced:
            self.cut(self.within.index(self.announced.part))

    def meet(self, block: Block) -> None:
        self.waiting = self.waiting if isinstance(block, ContextLine) else []
        if (current := self.announced) is None or not isinstance(block, Prose | Formula):
            return None
        if block.paragraph != current.paragraph:
            starts_anew = isinstance(block, Prose) and not GOES_ON.match(block.text)
            if current.ending == "proof" or (current.ending and starts_anew and not current.is_open_ended):
                return self.end_announced()
            current.paragraph = block.paragraph
        if isinstance(block, Formula):
            last = next((token.text for token in reversed(block.tokens) if token.text not in "}.,"), "")
            current.ending = "proof" if last in TOMBSTONES else "sentence" if block.display else ""
        elif QED.search(block.text[-20:]):
            current.ending = "proof"
        elif current.ending != "proof" or any(map(str.isalpha, block.text)):
            is_name = block.span == current.part.span and len(block.text.strip(" .:")) <= len(current.part.title)
            current.ending = "sentence" if block.text.rstrip().endswith((".", "。")) and not is_name else ""
        return None


def _resolve_proofs(parts: list[tuple[Part, tuple[Part, ...]]]) -> None:
    """A proof is of what its title names, and otherwise of the latest theorem before it."""
    named = {label: part for part, _ in parts if part.kind not in ("proof", "solution") for label in part.labels}
    named |= {f"{part.name} {label}": part for part, _ in parts for label in part.labels}
    unproved: dict[PartKind, list[tuple[Part, tuple[Part, ...]]]] = {"proof": [], "solution": []}
    latest: Part | None = None
    for part, around in parts:
        if part.kind in unproved:
            waiting = unproved[part.kind]
            cited = _cited(part.title)
            enclosing = next((each for each in reversed(around) if each.kind == part.kind), None)
            if cited:
                part.proves = next((named[label] for label in cited if label in named), None)
            if enclosing and not part.proves and not (waiting and enclosing in waiting[-1][1]):
                part.proves = enclosing.proves
            elif not cited:
                part.proves = waiting[-1][0] if waiting else latest
            if waiting and waiting[-1][0] is part.proves:
                waiting.clear()
            latest = part.proves
        elif part.kind == "section":
            latest = None
        else:
            latest = part if part.kind in (*STATEMENTS, "definition") else None
            if part.kind in STATEMENTS:
                unproved["proof" if part.kind == "theorem" else "solution"].append((part, around))


def _cited(title: str) -> list[str]:
    numbered = re.findall(r"(\w+)\.?\s+(\d+(?:\.\d+)*)", title[:200])
    references = [label for label in REFERENCE.findall(title) if label.strip(" :")]
    return references + [f"{word.lower()} {number}" for word, number in numbered if kind_of(word) in STATEMENTS]
