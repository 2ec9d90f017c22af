"""Habits of some authors that we do not follow: a face that makes another name, and sums that are not written."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby, pairwise

from verify.read import vocabulary as v
from verify.read.elaborate.cursor import Cursor
from verify.read.syntax.chains import BESIDE
from verify.read.syntax.densities import densities_in, variable
from verify.read.syntax.links import Link
from verify.read.syntax.names import Key, Name, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Bars, subtrees
from verify.read.tex.tokens import cut, texts

CONVENTIONAL = (*"deEINP", r"\pi")  # they mean one thing in any face


def note_faces(p: Cursor, link: Link) -> None:
    """One letter in two faces, of which the context lines know one."""
    parts = [link.tokens, *link.premises, *(clause.tokens for clause in link.conditions)]
    tokens = [token for part in parts for token in part]
    if not any(token.font for token in tokens):
        return
    signs = {after for before, after in pairwise(tokens) if before.text == "{" and after.text == "T"}
    faces: defaultdict[tuple[Key, object], set[str]] = defaultdict(set)
    for name in (name for part in parts for name in names_in(parse(part))):
        below = name._replace(scripts=tuple(script for script in name.scripts if script.mark.text == "_"))
        keys = (name.key, below.key, *map(below.family_key, below.scripts), name._replace(scripts=()).key)
        entry = next(filter(None, (p.scope.entry(key, name.font) for key in keys)), None)
        is_constant = name.head[0].text in (CONVENTIONAL if entry is None else ("d",))
        if name.head[0] not in signs and not is_constant:
            faces[below.key, entry].add(name.font)
    for (key, line), fonts in faces.items():
        if len(fonts) > 1:
            p.notes.shapes_are_sure = False  # v may be the length of the bold v
            if line is None or fonts not in ({"", "bold"}, {"", "arrow"}):
                p.notes.guesses.append(f"{key.head} stands in two faces, which may be two things; declare both")


def note_lists(p: Cursor, link: Link) -> None:
    """A list of variables, or one that is set to a value, is known by its letter alone."""
    forms: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for written in (each for density in densities_in(link.tree) for each in density.variables):
        for each in filter(None, (written, variable(written.value) if written.extent else None)):
            if each.extent or each.is_set:
                forms[each.kind].add((each.name.font, each.index.slot if each.index else ""))
    for kind in sorted(kind for kind, own in forms.items() if len(own) > 1):
        p.notes.guesses.append(f"{kind} is written in two ways, which may be two variables; give one another letter")


def note_triple_bars(p: Cursor, link: Link) -> None:
    """|||x||| is some other norm than ‖x‖."""
    for bars in (each for each in subtrees(link.tree) if isinstance(each, Bars)):
        if len(bars.tokens) - len(bars.inside.tokens) > 4:
            p.notes.guesses.append("three bars may be another norm")


def note_labels(p: Cursor, link: Link) -> None:
    """Beside a formula, abc is a product if its letters are declared, and QED is a word if they are not."""
    for label in link.labels:
        plain = (name for name in names_in(parse(label)) if not name.scripts)
        names = [*plain] or [Name([token]) for token in label if is_letter(token)]
        if all(p.scope.entry(name.key, name.font) for name in names):
            p.notes.guesses.append(BESIDE)


def _contracts(term: list[str], index: str) -> bool:
    """Whether a product has the index twice, and in each part of its sums, unlike s_i (1 - s_i)."""
    parts = (list(part) for is_sign, part in groupby(term, v.SIGNS.__contains__) if not is_sign)
    inner = [part[part.index("(") :] if place == 0 and "(" in part else part for place, part in enumerate(parts)]
    is_even = len(inner) == 1 or all(index in part for part in inner)
    return term.count(index) > 1 and is_even and {r"\exp", r"\log"}.isdisjoint(term)


def note_summation(p: Cursor, link: Link) -> None:
    """By Einstein's convention, an index is summed that stands twice in each term that has it."""
    if link.sign.text != "=" or r"\sum" in texts(link.tokens):
        return
    terms = [_without_labels(texts(each)) for each in cut(link.tokens, v.SIGNS | v.RELATIONS)[0]]
    ranged = {token.text for clause in link.conditions for token in clause.tokens}
    for index in p.notes.free_indices.values():
        own = [each for each in terms if index.name in each]
        if own and index.name not in ranged and all(_contracts(each, index.name) for each in own):
            p.notes.doubts.append(rf"the repeated index {index.name} may be summed; write \sum or `for all`")


def _without_labels(term: list[str]) -> list[str]:
    """The l of a^{[l]} and the i of x^{(i)} name a layer or a sample, which nobody sums by convention."""
    return [each for k, each in enumerate(term) if term[max(k - 3, 0) : k] not in (["^", "{", "["], ["^", "{", "("])]
