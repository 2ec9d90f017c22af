"""Sums, products, minima and maxima over an index."""

from __future__ import annotations

from typing import Literal, NamedTuple

from verify.read import vocabulary as v
from verify.read.algebra import product, total
from verify.read.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.indices import index_uses, natural_range
from verify.read.names import Key, Name, Script
from verify.read.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens, cut, is_bracketed, split, step, texts
from verify.terms import (
    ONE,
    Apply,
    At,
    Cases,
    Definition,
    Family,
    Fold,
    Function,
    Num,
    Sym,
    Term,
    rel,
    substitute,
    variables,
    zero,
)
from verify.terms.printing.latex import latex

FOLDS: dict[str, Literal["sum", "prod", "min", "max"]] = {
    r"\sum": "sum",
    r"\prod": "prod",
    r"\min": "min",
    r"\max": "max",
}


class Range(NamedTuple):
    letters: list[Token]
    first: Term | None = None  # None: as far as the family goes
    last: Term | None = None
    excluded: Term | None = None


def limit(p: Cursor, tokens: Tokens) -> Term:
    if r"\infty" in texts(tokens):
        raise Unreadable("infinite sums and products are not checked", tokens[0])
    try:
        return p.read(tokens, "ijk")
    except Undeclared as error:
        assert error.at is not None
        raise Undeclared(error.at.text, rf"let {error.at.text} \in \mathbb{{N}}", error.at) from None


def dotted_ends(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    """The first and last of 1..N or 1, 2, ..., N. The last is empty when the list goes on for ever."""
    if len(halves := split(tokens, v.DOTS)) != 2:
        return None
    before, after = ([part for part in split(half, ",") if part] for half in halves)
    numbers = ["".join(texts(part)) for part in before]
    steps_by_one = len(numbers) == 1 or numbers in (list("0123"[start : start + len(numbers)]) for start in (0, 1))
    return (before[0], after[-1] if after else ()) if before and steps_by_one else None


def index_range(p: Cursor, tokens: Tokens, above: Tokens = ()) -> Range | None:
    """i, i = 1 (with a limit above), i = 1..N, 1 ≤ i ≤ N, i ∈ [N] or j ≠ i; also for i, j together."""
    sides, signs = cut(tokens, v.RELATIONS)
    spelled = texts(signs)
    named = sides[1] if len(sides) == 3 else sides[0]
    letters = [token for token in named if token.text != ","]
    if not letters or not all(map(is_letter, letters)):
        return None
    last = limit(p, above) if above else None
    match spelled:
        case []:
            return Range(letters, None, last)
        case ["=" | r"\in"]:
            listed = sides[1][1:-1] if spelled != ["="] and is_bracketed(sides[1]) else sides[1]
            if (ends := dotted_ends(listed)) is not None:
                return Range(letters, limit(p, ends[0]), limit(p, ends[1]) if ends[1] else None)
            if spelled == ["="]:
                return Range(letters, limit(p, listed), last)
            if sides[1] and sides[1][0].text == "[" and "," not in texts(listed):
                return Range(letters, ONE, limit(p, listed))
        case [r"\ne"]:
            return Range(letters, None, last, limit(p, sides[1]))
        case [r"\le" | "<" as sign]:
            return Range(letters, None, limit(p, sides[1]) - 1 if sign == "<" else limit(p, sides[1]))
        case [r"\le" | "<" as lower, r"\le" | "<" as upper]:
            first, last = limit(p, sides[0]), limit(p, sides[2])
            return Range(letters, first + 1 if lower == "<" else first, last - 1 if upper == "<" else last)
    return None


def fold(p: Cursor, operator: Token, scripts: tuple[Script, ...]) -> Term:
    op = FOLDS[operator.text]
    below, above = (next((s.inside for s in scripts if s.mark.text == mark), ()) for mark in "_^")
    span = index_range(p, below, above) if below else Range(_implied_index(p, operator))
    declared = [p.find(Key(letter.text)) for letter in span.letters] if span else []
    if span is None or (op in ("min", "max") and span.last is None and any(map(_is_real, declared))):
        raise Unreadable(f"{operator.text} is checked only over a range of integers, such as i = 1..N", operator)
    indices = [Sym(letter.text, kind="integer") for letter in span.letters]
    outer = p.bound
    for letter, index in zip(span.letters, indices, strict=True):
        p.bound = p.binding(Name([letter]), index)
        known = isinstance(span.first, Num) and isinstance(span.last, Sym)
        p.notes.ranges[index.name] = (
            f"= {latex(span.first)}..{latex(span.last)}" if span.first and span.last and known else ""
        )
    # An abbreviation that mentions the declared t follows the bound t.
    renamed = {
        old: new for old, new in zip(declared, indices, strict=True) if isinstance(old, Sym) and old.kind == "natural"
    }
    try:
        body = _body(p, operator, {*indices, *renamed})
    finally:
        p.bound = outer
    body = substitute(body, renamed)
    edges = [edge for edge in (span.excluded, span.last) if edge and not above and len(indices) == 1]
    if any(other in edge.free and other in body.free for edge in edges for other in p.notes.free_indices.values()):
        p.notes.doubts.append(f"{operator.text} may run over both of its indices; give each its limits")
    for index in reversed(indices):
        first, last = _limits(span, index, body, operator)
        if span.excluded is not None:
            if op not in ("sum", "prod"):
                raise Unreadable(f"cannot read the range of {operator.text}", operator)
            neutral = zero(body.shape) if op == "sum" else ONE
            body = Cases(((rel(index, "!=", span.excluded), body), (rel(index, "=", span.excluded), neutral)))
        body = Fold(op, index, first, last, body)
    return body


def _is_real(meaning: object) -> bool:
    return isinstance(meaning, Sym) and meaning.kind == "real"


def _implied_index(p: Cursor, operator: Token) -> list[Token]:
    """The one free index of the term after a bare Σ."""
    ahead = p.over(p.tokens[p.place :])
    ahead.bars = p.bars
    taken = set(p.bound.values())
    free = variables(*(factor.term for factor, _ in ahead.factors()))
    indices = [each for each in free if isinstance(each, Sym) and each.kind == "integer" and each not in taken]
    if len(indices) != 1:
        raise Unreadable(f"say over which index {operator.text} runs", operator)
    return [operator.saying(indices[0].name)]


def _limits(span: Range, index: Sym, body: Term, operator: Token) -> tuple[Term, Term]:
    first, last = span.first, span.last
    if first is None or last is None:
        own_first, own_last = natural_range(index, body) or (None, None)
        first, last = first or own_first, last or own_last
    if first is None or last is None:
        raise Unreadable(f"the range of {index.name} is not clear; give {operator.text} its limits", operator)
    for use in index_uses(body):
        if use.is_component and use.index is index and use.last is not None:
            foreign = any(
                each.kind != "integer" and each not in use.last.free for each in last.free if isinstance(each, Sym)
            )
            unsized = any(each.name.startswith("#") for each in use.last.free)
            if (foreign or (isinstance(first, Num) and first.value < 1)) and not unsized:
                raise Unreadable(f"{index.name} does not run over components 1, 2, ...; declare a family", operator)
    return first, last


def _body(p: Cursor, operator: Token, indices: set[Sym]) -> Term:
    """A sum reaches to the last term in which its index is free."""
    reach = _last_mention(p, {index.name for index in indices})
    if operator.text == r"\sum":
        terms = p.terms(reach)
        count = max((n for n, (term, _) in enumerate(terms, 1) if not indices.isdisjoint(term.free)), default=1)
        p.place = terms[count - 1][1]
        if count == 1 and p.peek() == "-" and not p.notes.brackets and _is_offset(terms[0][0], p.tokens[p.place + 1 :]):
            p.notes.doubts.append("it is not clear whether the term that is subtracted is in the sum; add brackets")
        return total([term for term, _ in terms[:count]], p.notes, operator)
    factors = p.factors()
    count = max((n for n, (f, _) in enumerate(factors, 1) if not indices.isdisjoint(f.term.free)), default=1)
    p.place = factors[count - 1][1]
    if (count < len(factors) and factors[count][0].start.text not in FOLDS) or reach >= p.place:
        raise Unreadable(f"it is not clear how far {operator.text} reaches; put its operand in brackets", operator)
    return product([factor for factor, _ in factors[:count]], p.notes)


def _is_offset(summand: Term, following: Tokens) -> bool:
    """Σ f(x_t) − f(x*) and Σ x_i − x̄ are commonly written for sums of differences."""
    match summand:
        case Apply(Function(name) | Definition(name)) | At(Family(name)):
            return name[:1] in texts(following[:3]) or name in texts(following[:3])
    return False


def _last_mention(p: Cursor, letters: set[str]) -> int:
    """The last place, before the enclosing bracket closes, where one of the letters is not another sum's index."""
    p.scope.spend((len(p.tokens) - p.place) // 2)
    last, depth = p.place, 0
    shadowed: set[tuple[str, int]] = set()
    for place in range(p.place, len(p.tokens)):
        token = p.tokens[place]
        depth += step(token)
        shadowed = {(letter, level) for letter, level in shadowed if level <= depth}
        if token.text in FOLDS and texts(p.tokens[place + 1 : place + 3]) == ["_", "{"]:
            own = next((t.text for t in p.tokens[place + 3 : place + 8] if is_letter(t)), "")
            shadowed |= {(own, depth)} if own in letters else set()
        elif token.text in letters and all(letter != token.text for letter, _ in shadowed):
            last = place
    return last
