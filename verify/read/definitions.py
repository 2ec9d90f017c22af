"""`define`: abbreviations, functions, and the choice between these and a recurrence."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product

from verify.read import vocabulary as v
from verify.read.algebra import fitted, need_sizes
from verify.read.declarations import family_range, imply
from verify.read.errors import PastLimit, Unreadable
from verify.read.names import Name, Script, as_name, leading_name, letters, names_in
from verify.read.parser import Parser
from verify.read.scope import Defined, Entry, Hypothesis, Resolved, Scope
from verify.read.sequences import Rule, early_members, member_of_sequence, resolve_sequence
from verify.read.spelling import is_letter
from verify.read.symbols import SEPARATORS
from verify.read.term_size import check_size
from verify.read.tex.tokens import Tokens, cut, is_bracketed, spell, texts
from verify.terms import Definition, Rel, Shape, ShapeError, Sym, Term, substitute

MOST_TRIALS = 64  # of shapes for the undeclared parameters of one function


@dataclass(frozen=True)
class Heading:
    """The left side of a definition."""

    name: Name
    index: Script | None
    parts: list[Tokens]  # between its brackets


def define(scope: Scope, tokens: Tokens, span: Tokens, origin: str) -> None:
    """`span` is what follows `for`, if anything."""
    (left, *sides), _ = cut(tokens, {"=", v.DEFINED})
    if len(sides) != 1 or not sides[0]:
        raise Unreadable("a definition has the form `define name = formula`", tokens[0] if tokens else None)
    name, rest = leading_name(left)
    if rest and not is_bracketed(rest):
        raise Unreadable("the left side of a definition is a name, with its arguments in brackets", rest[0])
    body, parts = sides[0], cut(rest[1:-1], SEPARATORS)[0] if rest else []
    script = next((s for s in name.scripts if _is_index(scope, s, body, span)), None)
    entry = Entry("define", partial(_resolve, scope, Heading(name, script, parts), body), origin, name, name.key, body)
    if script is not None:
        entry.key, entry.letter = name.family_key(script), script.index[0].text
        if not parts:
            _allow_recurrence(scope, entry, script, span)
        elif len(script.index) > 1:
            raise Unreadable("a sequence of functions cannot be defined", rest[0])
    scope.add(entry, keep_assumptions=script is not None)


def _is_index(scope: Scope, script: Script, body: Tokens, span: Tokens) -> bool:
    """t+1 is an index. A single letter is one if it counts something; else it is a label."""
    if not script.index or not is_letter(letter := script.index[0]):
        return False
    if len(script.index) > 1:
        return re.fullmatch(r"\+\d", spell(script.index[1:])) is not None
    scope.states()
    with suppress(Unreadable):
        if (meaning := scope.find(Name([letter]).key)) is not None and getattr(meaning, "kind", "real") != "count":
            return getattr(meaning, "kind", "real") != "real"
    names = [name for name in names_in(body) if scope.entry(name.key, name.font) and name.scripts]
    labels = {token for name in names for part in (name.head, *(s.inside for s in name.scripts)) for token in part}
    unexplained = [token for token in body if token not in labels and token.text not in v.GREEK]
    return letter.text in texts([*unexplained, *span])


def _allow_recurrence(scope: Scope, entry: Entry, script: Script, span: Tokens) -> None:
    """x_{t+1} = ... is a sequence. So is x_t = ... if it mentions x, or if x_0 has a value of its own."""
    name, key, abbreviation = entry.name, entry.key, entry.resolve
    assert name is not None and key is not None
    shift = int(script.index[2].text) if len(script.index) > 1 else 0
    recursive = shift > 0 or any(n.family_key(s) == key for n in names_in(entry.tokens) for s in n.scripts)
    first = family_range(Parser(span, scope), span)[1] if span and recursive else None
    space = _absorbed(scope, name, script) if recursive else ()
    rule = Rule(name, script, shift, entry.tokens, space, first)
    entry.is_sequence = lambda: recursive or any(e.role == "define" for e in early_members(scope, rule).values())
    entry.resolve = lambda e: resolve_sequence(scope, rule, e) if e.is_sequence() else abbreviation(e)
    if recursive:
        imply(scope, Name(script.index[:1]), "natural", entry.origin)


def _absorbed(scope: Scope, name: Name, script: Script) -> Tokens:
    """The set of an earlier `let x_t`, which now speaks of the sequence."""
    inside = [token for token in script.inside if token not in script.index[1:]]
    plain = Name(name.head, (*name.without(script).scripts, Script(script.mark, inside)))
    space: Tokens = ()
    for key in (name.key, plain.key, name.family_key(script)):
        if (old := scope.entry(key, name.font)) is not None and old.role == "let":
            space = old.tokens
            scope.remove(old, keep_assumptions=True)
    return space


def _resolve(scope: Scope, heading: Heading, body: Tokens, entry: Entry) -> Resolved:
    name = heading.name
    label = scope.label(entry, name.without(heading.index) if heading.index else name)
    if heading.parts or heading.index:
        return _function(scope, heading, body, label)
    p = Parser(body, scope)
    value = p.read(body)
    if (member := member_of_sequence(scope, name)) is not None:
        return Resolved(member, (Hypothesis(Rel(member, "=", fitted(value, member.shape)), member.family),))
    return Resolved(_finished(p, Definition(label, (), value))(), doubt=next(iter(p.notes.doubts), ""))


def _finished(p: Parser, definition: Definition) -> Definition:
    if loose := [index.name for index in p.notes.free_indices.values() if index in definition.free]:
        raise Unreadable(f"the index {loose[0]} is on the right side only", p.tokens[0])
    check_size(definition.body)
    need_sizes(definition, p.tokens[0])
    return definition


def _function(scope: Scope, heading: Heading, body: Tokens, label: str) -> Resolved:
    """A parameter that a `let` declares has that type. Any other takes the first shape that the body allows."""
    p = Parser(body, scope)
    written = [_parameter(p, part, body, place == 0) for place, part in enumerate(heading.parts)]
    slots = tuple(None if name else letters(part) for name, part in zip(written, heading.parts, strict=True))
    names = ([Name(heading.index.index)] if heading.index else []) + [name for name in written if name]
    declared = [_declared(p, name) for name in names]
    doubts: list[str] = []

    @cache
    def with_shapes(shapes: tuple[Shape, ...]) -> Definition:
        inside, params = Parser(body, scope), list[Sym]()
        for name, old, shape in zip(names, declared, shapes, strict=True):
            if heading.index and not params:
                params.append(Sym(str(name), kind="integer"))
            else:
                params.append(old if isinstance(old, Sym) and old.shape == shape else Sym(str(name), shape))
            inside.bound = inside.binding(name, params[-1])
        value = inside.read(body)
        if heading.index and isinstance(counter := declared[0], Sym) and counter.kind == "natural":
            value = substitute(value, {counter: params[0]})  # an abbreviation may mention the declared t
        doubts.extend(inside.notes.doubts)
        return _finished(inside, Definition(label, tuple(params), value))

    options = [list(dict.fromkeys([*([old.shape] if old else []), *scope.shapes()])) for old in declared]
    options[: bool(heading.index)] = [[(1, 1)]] * bool(heading.index)
    errors: list[Exception] = []
    for shapes in islice(product(*options), MOST_TRIALS):
        try:
            definition = with_shapes(shapes)
        except PastLimit:
            raise
        except (Unreadable, ShapeError) as error:
            errors.append(error)
            continue
        fixed = [old is not None and old.shape == shape for old, shape in zip(declared, shapes, strict=True)]

        def for_shapes(
            wanted: tuple[Shape, ...], own: tuple[Shape, ...] = shapes, fixed: list[bool] = fixed
        ) -> Definition:
            return with_shapes(tuple(a if keep else b for a, b, keep in zip(own, wanted, fixed, strict=True)))

        return Resolved(Defined(definition, bool(heading.index), slots, for_shapes), doubt=next(iter(doubts), ""))
    raise errors[0]


def _parameter(p: Parser, part: Tokens, body: Tokens, is_first: bool) -> Name | None:
    """None for a mere label, such as the data in L(θ | D)."""
    name = as_name(part)
    if name is not None and _declared(p, name) is None and _names_family(p.scope, name, body):
        return None
    used = name is not None and (is_first or name.head[0].text in texts(body) or _declared(p, name) is not None)
    return name if used else None


def _names_family(scope: Scope, name: Name, body: Tokens) -> bool:
    """Whether the body uses the name only as a family, as L(α) = Σ α_i does."""
    uses = [use for use in names_in(body) if use.head[0].text == name.head[0].text]
    return bool(uses) and all(any(scope.entry(use.family_key(s)) for s in use.scripts) for use in uses)


def _declared(p: Parser, name: Name) -> Term | None:
    with suppress(Unreadable):
        meaning = p.find(name.key, name.font)
        if isinstance(meaning, Term) and getattr(meaning, "kind", "") != "count":
            return meaning
    return None
