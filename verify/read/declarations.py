"""`let`: symbols, families, unknown functions and minimisers."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from verify.read import vocabulary as v
from verify.read.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.folds import Range, index_range
from verify.read.indices import whole_number
from verify.read.names import Key, Name, Script, as_name, leading_name, names_in
from verify.read.parser import Parser
from verify.read.qualities import Described, of_function, of_value
from verify.read.scope import Defined, Entry, Hypothesis, Resolved, Scope
from verify.read.sequences import member_of_sequence
from verify.read.sets import Space, dimension, dimension_tokens, read_set
from verify.read.symbols import lookup
from verify.read.tex.tokens import Token, Tokens, cut, find, split, texts
from verify.terms import (
    SCALAR,
    AnyFunction,
    Definition,
    Every,
    Family,
    ForAll,
    Function,
    Implies,
    Kind,
    Minimizes,
    Prop,
    Sym,
    Term,
    fresh,
    rel,
    term,
)


@dataclass(frozen=True)
class Let:
    """What a `let` says of each of its names."""

    space: Tokens
    codomain: Tokens | None  # of a function
    ranges: list[Tokens]  # of the indices of a family
    described: list[Described]


def names_of(tokens: Tokens) -> list[Name]:
    names = []
    for part in split(tokens, ","):
        name, rest = leading_name(part)
        if rest:
            raise Unreadable(f"cannot read {rest[0].text} after the name {name}", rest[0])
        names.append(name)
    return names


def imply(scope: Scope, name: Name, kind: Kind, origin: str) -> None:
    """Declare a dimension, a class constant or a step counter that no `let` has declared."""
    if scope.entry(name.key) is None:
        scope.add(Entry("implicit", lambda _: Resolved(Sym(str(name), kind=kind)), origin, name, name.key))
    scope.changed(name.key)


def imply_constants(scope: Scope, described: list[Described], origin: str) -> None:
    for _, constant in described:
        for name in _whole_names(constant):
            imply(scope, name, "real", origin)


def _whole_names(tokens: Tokens) -> list[Name]:
    whole = as_name(tokens)
    return [whole] if whole and len(whole.head) == 1 else names_in(tokens)


def declare(scope: Scope, names: list[Name], let: Let, origin: str) -> None:
    counts: list[Name] = []
    with suppress(Unreadable):  # reported when the line is worked out
        counts += [name for size in split(dimension_tokens(let.space), r"\times") for name in _whole_names(size)]
    listed = texts(let.space)
    if v.DOTS in listed or (listed[:1] == ["["] and len(listed) == 3):  # {1, ..., K} or [K]
        counts += names_in(let.space)
    letters = [next((t.text for t in span if t.text.isalpha() or t.text in v.GREEK), "") for span in let.ranges]
    for span, letter in zip(let.ranges, letters, strict=True):
        counts += [name for name in names_in(span) if name.key.head not in (letter, r"\mathbb{N}")]
    for name in names:
        script = next((s for s in name.scripts if set(letters) & set(texts(s.index))), None)
        if letters and script is None:
            raise Unreadable(f"{name} has no index {letters[0]}", name.head[0])
        key = name.family_key(script) if script else name.key
        entry = Entry("let", partial(_resolve, scope, let, script), origin, name, key, let.space, "".join(letters))
        entry.counts = frozenset(count.key for count in counts)
        scope.add(entry)
    for count in counts:
        imply(scope, count, "count", origin)
    imply_constants(scope, let.described, origin)


def _resolve(scope: Scope, let: Let, script: Script | None, entry: Entry) -> Resolved:
    assert entry.name is not None
    p = Parser(let.space, scope)
    space = read_set(p, let.space)
    label = scope.label(entry, entry.name.without(script) if script else entry.name)
    if let.codomain is not None:
        return _function(p, let, space, label)
    if script is not None:
        return _family(p, let, space, label)
    value: Term | None = member_of_sequence(scope, entry.name)
    if value is None or value.shape != space.shape:
        counted = space.kind != "real" and any(entry.key in other.counts for other in scope.entries)
        value = Sym(label, space.shape, "count" if counted else space.kind)
    props = space.constraints(value) if isinstance(value, Sym) else space.membership(value)
    return Resolved(value, tuple(map(Hypothesis, props + of_value(value, let.described))), space.doubt)


def _function(p: Cursor, let: Let, domain: Space, label: str) -> Resolved:
    assert let.codomain is not None
    values = read_set(p, let.codomain)
    if values.shape != SCALAR or let.ranges:
        raise Unreadable("an unknown function must be a single one with real values; give others by `define`")
    if let.described and domain != Space(domain.shape):
        raise Unreadable(r"a function of a class must be defined on all of \mathbb{R}^n")
    function = Function(label, domain.shape)
    point = fresh(Sym("z", domain.shape), function, *(bound for _, bound in values.bounds), *values.members)
    within = [Hypothesis(ForAll(point, each), function) for each in values.membership(function(point))]
    return Resolved(function, (*within, *of_function(p, function, let.described)), values.doubt)


def family_range(p: Cursor, tokens: Tokens) -> tuple[Sym, int, Term | None]:
    """i = 1..N, or for a sequence t ∈ ℕ, t ≥ 1 or t = 0, 1, ..."""
    span: Range | None
    tokens = [token.saying(v.DOTS) if token.text == ":" else token for token in tokens]
    if texts(tokens[1:]) == [r"\in", r"\mathbb{N}"] or len(tokens) == 1:
        span = Range([tokens[0]], term(0))
    elif texts(tokens[1:2]) in ([r"\ge"], [">"]):
        span = Range([tokens[0]], p.read(tokens[2:]) + int(tokens[1].text == ">"))
    else:
        inside = p.over(tokens)
        for name in names_in(tokens):
            if name.key.head != r"\mathbb{N}" and not _is_counter(p, name.key):
                inside.bound = inside.binding(name, dimension(p, [*name.head]))
        span = index_range(inside, tokens)
        span = span if span and (span.last is not None or v.DOTS in texts(tokens)) else None
    if span is None or len(span.letters) != 1 or span.first is None or (first := whole_number(span.first)) is None:
        raise Unreadable("cannot read this range; write it as i = 1..N", tokens[0] if tokens else None)
    return Sym(span.letters[0].text, kind="integer"), first, span.last


def _is_counter(p: Cursor, key: Key) -> bool:
    entry = p.scope.entry(key)
    return (
        entry is None or entry.role != "let" or entry.state == "working" or getattr(p.find(key), "kind", "") != "real"
    )


def _family(p: Cursor, let: Let, space: Space, label: str) -> Resolved:
    (index, first, last), *others = (family_range(p, span) for span in let.ranges)
    if others:
        if len(others) > 1 or space.shape != SCALAR or (first, others[0][1]) != (1, 1) or not last or not others[0][2]:
            raise Unreadable("a family with two indices must hold numbers, and both must run from 1")
        table = Sym(label, (last, others[0][2]))
        return Resolved(table, tuple(map(Hypothesis, space.constraints(table))), space.doubt)
    family = Family(label, space.shape, first, last)
    index = fresh(index, family)
    member = family[index]
    each = space.membership(member) + of_value(member, let.described)
    return Resolved(family, tuple(Hypothesis(for_each(index, first, last, prop)) for prop in each), space.doubt)


def for_each(index: Sym, first: int, last: Term | None, body: Prop) -> Prop:
    if last is not None:
        return Every(index, term(first), last, body)
    counter = index.replace(kind="natural" if first >= 0 else "integer")
    body = ForAll(index, body).at(counter)
    return ForAll(counter, Implies(rel(counter, ">=", first), body) if first else body)


def named_function(p: Cursor, tokens: Tokens) -> AnyFunction | None:
    """The function that these tokens name, as `f` or `f(x)`."""
    found = lookup(p.over(tokens))
    if found is None or found.rest or found.index or texts(tokens[found.end : found.end + 1]) not in ([], ["("]):
        return None
    if isinstance(found.meaning, Defined) and found.meaning.slots:
        return found.meaning.definition
    return found.meaning if isinstance(found.meaning, Function) else None


def declare_optimum(scope: Scope, names: list[Name], tokens: Tokens, greatest: bool, origin: str) -> None:
    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        if (function := named_function(Parser(tokens, scope), tokens)) is None:
            raise Unreadable("only a declared function can be minimised", tokens[0])
        point = Sym(scope.label(entry, entry.name), function.domain)
        if greatest:
            other = fresh(Sym("z", function.domain), function)
            function = Definition("", (other,), -function(other))
        return Resolved(point, (Hypothesis(Minimizes(point, function)),))

    for name in names:
        scope.add(Entry("let", resolve, origin, name, name.key, borrows_shape=True))


def declarations_in(tokens: Tokens) -> list[Tokens]:
    """`x, y ∈ A, z ∈ B` holds two."""
    found: list[list[Token]] = [[]]
    parts, commas = cut(tokens, {","})
    for part, comma in zip(parts, [None, *commas], strict=True):
        if comma and find(found[-1], v.RELATIONS) is not None:
            found.append(list(part))
        else:
            found[-1] += [comma, *part] if comma else part
    return list(found)
