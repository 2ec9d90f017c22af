"""Sums, products, minima and maxima over an index."""

from __future__ import annotations

from itertools import dropwhile, takewhile
from typing import Literal, NamedTuple

from verify.read import vocabulary as v
from verify.read.context.entries import Meaning
from verify.read.elaborate.algebra import product, total
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.indices import index_uses, natural_range
from verify.read.elaborate.progressions import linear
from verify.read.elaborate.variation import rewritten
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.names import (
    Key,
    Name,
)
from verify.read.syntax.ranges import End, written_range
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import (
    Group,
    Product,
    Script,
    Tree,
    subtrees,
)
from verify.read.tex.tokens import Token, Tokens, is_sum, step, texts
from verify.terms import (
    ONE,
    Apply,
    At,
    Cases,
    Definition,
    Div,
    Entry,
    Family,
    Fold,
    Func,
    Function,
    Identity,
    Limit,
    Node,
    Num,
    Prop,
    Rel,
    Sym,
    Table,
    Term,
    fresh,
    rel,
    substitute,
    variables,
    walk,
    zero,
)

OFFSET = "it is not clear whether the term that is subtracted is in the sum; add brackets"
NEXT_TERM = "a sum takes in the term after it"
FOLDS: dict[str, Literal["sum", "prod", "min", "max"]] = {
    r"\sum": "sum",
    r"\prod": "prod",
    r"\min": "min",
    r"\max": "max",
}
ENDLESS = Sym("#end", kind="natural")  # the upper limit of a series


class Range(NamedTuple):
    letters: list[Token]
    first: Term | None = None  # None: as far as the family goes
    last: Term | None = None
    excluded: Term | None = None
    is_whole: bool = False


def _limit(p: Cursor, end: End | None, *, is_series: bool = False, is_bound: bool = False) -> Term | None:
    if end is None:
        return None
    if is_series and texts(end.value.tokens) in ([r"\infty"], ["+", r"\infty"]):
        return ENDLESS
    if r"\infty" in texts(end.value.tokens):
        raise Unreadable("infinity is checked only as the upper limit of a sum", end.value.start)
    try:
        value = p.read(end.value, "ijk")
    except Undeclared as error:
        assert error.at is not None
        raise Undeclared(error.at.text, rf"let {error.at.text} \in \mathbb{{N}}", error.at) from None
    if isinstance(value, Num) and value.value.denominator > 1:
        raise Unreadable("the limits of an index are whole numbers", end.value.start)
    if any(isinstance(node, Div) for node in walk(value)):
        p.notes.doubts.append("a limit that is a quotient may be meant to be rounded")
    elif any(isinstance(node, Func) or (is_bound and getattr(node, "kind", "") == "real") for node in walk(value)):
        p.notes.doubts.append("a limit that is not a whole number may be meant to be rounded")
    return value + 1 if end.shift > 0 else value - 1 if end.shift else value


def index_range(p: Cursor, tokens: Tokens, above: Tree | None = None, *, is_series: bool = False) -> Range | None:
    if (written := written_range(tokens, above)) is None:
        return None
    first = _limit(p, written.first, is_bound=not written.is_whole)
    last = _limit(p, written.last, is_series=is_series, is_bound=not written.is_whole)
    excluded = _limit(p, written.excluded)
    return Range(written.letters, first, last, excluded, written.is_whole)


def fold(p: Cursor, operator: Token, scripts: tuple[Script, ...]) -> Term:
    op = FOLDS[operator.text]
    below, above = (next((s.body for s in scripts if s.mark.text == mark), None) for mark in "_^")
    pair = _new_pair(p, below.tokens) if below else []
    if op == "sum" and pair and _takes_both(p, operator, above):
        return _over_pairs(p, operator, pair, above)
    if below and below.tokens:
        span = index_range(p, below.tokens, above, is_series=op == "sum")
    else:
        span = Range(_implied_index(p, operator))
    declared = [p.find(Key(letter.text)) for letter in span.letters] if span else []
    if span is None or (op in ("min", "max") and not _are_whole(p, span, declared)):
        raise Unreadable(f"{operator.text} is checked only over a range of integers, such as i = 1..N", operator)
    if any(script.mark.text == "'" for script in scripts):
        raise Unreadable(f"a prime on {operator.text} may leave out terms", operator)
    if span.first and span.last and _may_count_down(span.first, span.last):
        p.notes.guesses.append(f"{operator.text} may count down; write its smaller limit below")
    if span.last is None and isinstance(span.first, Sym) and span.first.kind == "integer":
        p.notes.guesses.append(f"{operator.text} may take only the terms whose two indices are equal; give its limits")
    indices = [Sym(letter.text, kind="integer") for letter in span.letters]
    p.notes.unranged |= set() if span.first else {index.name for index in indices}
    outer = p.bound
    for letter, index in zip(span.letters, indices, strict=True):
        p.bound = p.binding(Name([letter]), index)
    # An abbreviation that mentions the declared t follows the bound t.
    renamed = {
        old: new for old, new in zip(declared, indices, strict=True) if isinstance(old, Sym) and old.kind == "natural"
    }
    try:
        body = fold_body(p, operator, {*indices, *renamed})
    finally:
        p.bound = outer
    body = substitute(body, renamed)
    for old in declared:
        if isinstance(old, Sym) and old.kind == "real" and old in body.free:
            p.notes.guesses.append(f"{old.name} is an index here, and a real number in a definition that is used")
    edges = [edge for edge in (span.excluded, None if above else span.last) if edge and len(indices) == 1]
    edges += [span.first] if span.first and not span.is_whole else []  # the i of i < j ≤ N
    # With a limit above, j ≠ i is a sum over j, and i ≠ j is as often one over pairs.
    others = [other for other in p.notes.free_indices.values() if not above or other.name > indices[0].name]
    if any(other in edge.free and other in body.free for edge in edges for other in others):
        p.notes.guesses.append(f"{operator.text} may run over both of its indices; give each its limits")
    if pair and above and isinstance(span.excluded, Sym) and span.excluded in body.free:
        p.notes.excluded.add(span.excluded)
    for index in reversed(indices):
        first, last = fold_limits(span, index, body, operator)
        if span.excluded is not None:
            if op not in ("sum", "prod"):
                raise Unreadable(f"cannot read the range of {operator.text}", operator)
            neutral = zero(body.shape) if op == "sum" else ONE
            body = Cases(((rel(index, "!=", span.excluded), body), (rel(index, "=", span.excluded), neutral)))
        body = _series(index, first, body) if last is ENDLESS else Fold(op, index, first, last, body)
    return body


def _series(index: Sym, first: Term, body: Term) -> Term:
    """The limit of its partial sums, entry by entry."""
    n = fresh(Sym("n", kind="natural"), first, body, taken=[index.name])
    if body.is_scalar:
        return Limit(n, None, "below", Fold("sum", index, first, n, body))
    i, j = (fresh(Sym(name, kind="integer"), first, body, taken=[index.name]) for name in "rs")
    return Table((i, j), body.shape, _series(index, first, Entry(body, i, j)))


def _new_pair(p: Cursor, below: Tokens) -> list[Token]:
    """The letters of i ≠ j, if neither has a meaning yet."""
    is_pair = len(below) == 3 and below[1].text == r"\ne" and below[0].text != below[2].text
    return [*below[::2]] if is_pair and all(is_letter(t) and p.find(Key(t.text)) is None for t in below[::2]) else []


def _takes_both(p: Cursor, operator: Token, above: Tree | None) -> bool:
    """That is the usual reading unless a limit stands above."""
    if above:
        return p.notes.forks.takes("a sum over j ≠ i runs over both indices", operator)
    return not p.notes.forks.takes("a sum over j ≠ i runs over j alone", operator)


def _over_pairs(p: Cursor, operator: Token, pair: list[Token], above: Tree | None) -> Term:
    span = Range(pair, last=_limit(p, End(above) if above else None))
    outer, (i, j) = p.bound, (Sym(letter.text, kind="integer") for letter in pair)
    for letter, index in zip(pair, (i, j), strict=True):
        p.bound = p.binding(Name([letter]), index)
    try:
        body = fold_body(p, operator, {i, j})
    finally:
        p.bound = outer
    p.notes.paired |= {Key(letter.text) for letter in pair}
    indexing = [index for index in (i, j) if not above or index in body.free] or [i]
    (first, last), *others = (fold_limits(span, index, body, operator) for index in indexing)
    if (
        any(other != (first, last) for other in others)
        or first is not ONE
        or getattr(last, "kind", "count") != "count"
        or not isinstance(last, Sym | Num)
    ):
        raise Unreadable(r"\sum may run over both of its indices; give each its limits", operator)
    return Fold("sum", i, first, last, Fold("sum", j, first, last, (1 - Entry(Identity((last, last)), i, j)) * body))


def may_run_over_pairs(notes: Notes, goal: Prop) -> bool:
    """Whether the i of a sum over j ≠ i, with a limit above, stands nowhere but in such sums."""

    def emptied(node: Node) -> Term | None:
        match node:
            case Fold(index=j, body=Cases(((Rel(left, "!=", i), _), _))) if left is j and i in notes.excluded:
                return zero(node.shape)
        return None

    if not notes.excluded:
        return False
    head = texts(notes.claimed.head) if notes.claimed else []
    outside = notes.excluded & rewritten(goal, emptied).free
    return any(i.name not in head or not FOLDS.keys().isdisjoint(head) for i in notes.excluded - outside)


def _may_count_down(first: Term, last: Term) -> bool:
    """From N to 1, from 2N to N, or from 5 to 2. From 1 to 0 is the usual empty range."""
    length = linear(last - first)
    steps, parts = length.pop(ONE, 0), length.values()
    if isinstance(last, Num) and parts:
        return bool(first.free) and last.value <= 1
    is_nested = any(getattr(each, "kind", "") == "integer" for each in length)
    return not is_nested and all(each < 0 for each in parts) and (steps <= 1 if parts else steps < -1)


def _are_whole(p: Cursor, span: Range, declared: list[Meaning | None]) -> bool:
    """A maximum over 0 ≤ x ≤ 1 is over the reals, unless x is declared whole or indexes something."""
    parts = (part for item in p.items[p.place :] for part in subtrees(item))
    scripts = [part for part in parts if isinstance(part, Script) and part.slot != "^#"]
    indexing = {token.text for script in scripts for token in script.body.tokens}
    return all(
        old.kind != "real" or (span.is_whole and letter.text in indexing)
        if isinstance(old, Sym)
        else span.is_whole or letter.text in indexing
        for letter, old in zip(span.letters, declared, strict=True)
    )


def _implied_index(p: Cursor, operator: Token) -> list[Token]:
    """The one free index of the term after a bare Σ."""
    ahead = p.over(p.items)
    ahead.place = p.place
    taken = set(p.bound.values())
    free = variables(*(factor.term for factor, _ in ahead.factors()))
    indices = [each for each in free if isinstance(each, Sym) and each.kind == "integer" and each not in taken]
    if len(indices) != 1:
        raise Unreadable(f"say over which index {operator.text} runs", operator)
    return [operator.saying(indices[0].name)]


def fold_limits(span: Range, index: Sym, body: Term, operator: Token) -> tuple[Term, Term]:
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


def fold_body(p: Cursor, operator: Token, indices: set[Sym]) -> Term:
    """A sum reaches to the last term in which its index is free."""
    reach = _last_mention(p, {index.name for index in indices})
    if operator.text == r"\sum":
        start, terms = p.place, p.terms(reach)
        count = max((n for n, (term, _) in enumerate(terms, 1) if not indices.isdisjoint(term.free)), default=1)
        if count > 1 and p.notes.forks.takes("a sum ends with its first term", operator):
            count = 1
        p.place = terms[count - 1][1]
        if (
            count == 1
            and p.peek() == "-"
            and not p.notes.brackets
            and _is_offset(terms[0][0], p.written(p.place + 1, p.place + 4))
        ):
            p.notes.guesses.append(OFFSET)
            if p.notes.takes_offsets:
                p.place = start
                terms, count = p.terms(terms[0][1] + 1), 2
                p.place = terms[1][1]
        else:
            has_several = count > 1
            while _may_take_in_the_next(p, has_several=has_several) and p.notes.forks.takes(NEXT_TERM, p.here):
                p.place = start
                terms = p.terms(terms[count - 1][1] + 1)
                count, p.place = len(terms), terms[-1][1]
        return total([term for term, _ in terms[:count]], p.notes, operator)
    factors = p.factors()
    count = max((n for n, (f, _) in enumerate(factors, 1) if not indices.isdisjoint(f.term.free)), default=1)
    if count < len(factors) and (following := factors[count][0].start.text) in (r"\sum", r"\prod"):
        covers = f"{operator.text} covers the {'sum' if 'sum' in following else 'product'} after it"
        count = len(factors) if p.notes.forks.takes(covers, operator) else count
    p.place = factors[count - 1][1]
    if (count < len(factors) and factors[count][0].start.text not in FOLDS) or reach >= p.place:
        raise Unreadable(f"it is not clear how far {operator.text} reaches; put its operand in brackets", operator)
    return product([factor for factor, _ in factors[:count]], p.notes)


def _may_take_in_the_next(p: Cursor, *, has_several: bool) -> bool:
    """Σ x_i − μ may be a sum of differences, unless the formula shows that its author would bracket that."""
    if p.peek() not in v.SIGNS or not p.notes.claimed:
        return False
    if has_several:  # so this author brackets no summand
        following = takewhile(lambda item: item.start.text not in v.SIGNS, p.items[p.place + 1 :])
        return all(item.start.text != r"\sum" for item in following)
    if r"\sum" in texts(p.written(p.place)) or p.notes.brackets:
        return False
    spines = (spine(part) for part in subtrees(p.notes.claimed.tree) if isinstance(part, Product))
    from_sums = (dropwhile(lambda item: item.start.text != r"\sum", each) for each in spines)
    return not any(isinstance(item, Group) and is_sum(item.inside.tokens) for each in from_sums for item in each)


def _is_offset(summand: Term, following: Tokens) -> bool:
    """Σ f(x_t) − f(x*) and Σ x_i − x̄ are commonly written for sums of differences."""
    match summand:
        case Apply(Function(name) | Definition(name)) | At(Family(name)):
            return name[:1] in texts(following[:3]) or name in texts(following[:3])
    return False


def _last_mention(p: Cursor, names: set[str]) -> int:
    """The last place, before the enclosing bracket closes, where one of the names is not another sum's index."""
    placed = [(place, token) for place in range(p.place, len(p.items)) for token in p.items[place].tokens]
    tokens = [token for _, token in placed]
    p.scope.spend(len(tokens) // 2)
    last, depth = p.place, 0
    shadowed: set[tuple[str, int]] = set()
    for number, (place, token) in enumerate(placed):
        depth += step(token)
        shadowed = {(letter, level) for letter, level in shadowed if level <= depth}
        if token.text in FOLDS and texts(tokens[number + 1 : number + 3]) == ["_", "{"]:
            own = next((t.text for t in tokens[number + 3 : number + 8] if is_letter(t)), "")
            shadowed |= {(own, depth)} if own in names else set()
        elif token.text in names and all(letter != token.text for letter, _ in shadowed):
            last = place
    return last
