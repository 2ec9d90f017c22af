"""`define`: abbreviations, functions, and the choice between these and a recurrence."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from verify.read import vocabulary as v
from verify.read.context.entries import (
    Body,
    Defined,
    Entry,
    Hypothesis,
    Origin,
    Resolved,
)
from verify.read.context.lines import Define
from verify.read.context.scope import Scope
from verify.read.elaborate.algebra import fitted, need_sizes
from verify.read.elaborate.compound_names import note_compound, parts_of
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.declarations import family_range, imply
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.folds import index_range
from verify.read.elaborate.indexing import EARLY
from verify.read.elaborate.laws import is_exponential
from verify.read.elaborate.sequences import (
    Rule,
    declared_shape,
    early_members,
    member_of_sequence,
    resolve_sequence,
)
from verify.read.errors import Undeclared, Unreadable
from verify.read.shapes.constraints import SEPARATORS, Constraints
from verify.read.shapes.solver import SCALAR_FIRST
from verify.read.syntax.clauses import is_wordlike
from verify.read.syntax.names import (
    Key,
    Name,
    as_name,
    leading_name,
    names_in,
)
from verify.read.syntax.ranges import written_range
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import (
    Group,
    Number,
    Script,
    Tree,
    items,
    letters,
)
from verify.read.term_size import check_size
from verify.read.tex.tokens import Tokens, cut, spell, texts
from verify.terms import SCALAR, Definition, Family, Rel, Shape, Sym, Term, substitute, term

PARTIAL = "the definition holds only in a part of its range"
WHOLE_SPACE = re.compile(r"\\mathbb\{R\}(?:\^\{[\w\\][^{}]*\})?")


@dataclass(frozen=True)
class Heading:
    """The left side of a definition."""

    name: Name
    index: Script | None
    parts: list[Tree]  # between its brackets


def define(scope: Scope, line: Define, origin: Origin) -> None:
    name, rest = leading_name(line.left)
    if rest and not (len(rest) == 1 and isinstance(rest[0], Group)):
        raise Unreadable("the left side of a definition is a name, with its arguments in brackets", rest[0].start)
    parts = [part for group in rest if isinstance(group, Group) for part in items(group.inside, SEPARATORS)]
    script = next((s for s in name.scripts if _is_index(scope, s, line) and not _is_an_end(scope, name, s, line)), None)
    if line.is_choice and (script is None or parts):
        raise Unreadable(
            r"`define` chooses the members of a sequence; for one point, write `let s \in …`", name.head[0]
        )
    if parts and is_exponential(line.body, parts[0]):
        raise Unreadable(f"Exp may be a law; declare {name} a density, or write \\exp", line.body.start)
    heading = Heading(name, script, parts)
    entry = Entry("define", partial(_resolve, scope, heading, line.body), origin, name, name.key)
    entry.body = Body(line.body, partial(_parameters, scope, heading, line.body))
    may_be_member = any(spell(each.index.tokens) in map(str, EARLY) for each in name.scripts)
    entry.only_abbreviates = bool(parts) or not (script or may_be_member)
    if script is not None:
        entry.key, entry.letter = name.family_key(script), script.index.start.text
        if not parts:
            _allow_recurrence(scope, entry, script, line)
        elif len(script.index.tokens) > 1:
            raise Unreadable("a sequence of functions cannot be defined", rest[0].start)
    resolve = entry.resolve
    if _is_partial(line.range, script):
        entry.resolve = lambda e: replace(resolve(e), guess=PARTIAL)
    elif script is not None and len(line.range) > 1 and r"\mathbb{Z}" not in texts(line.range):
        entry.resolve = lambda e: _with_horizon(scope, _with_limits(scope, resolve(e), line.range), line.range, script)
    scope.add(entry, keep_assumptions=script is not None)
    if not parts:
        note_compound(scope, name, origin)


def _with_limits(scope: Scope, resolved: Resolved, span: Tokens) -> Resolved:
    if not isinstance(resolved.meaning, Defined):
        return resolved
    p = elaborator(scope)
    limits: tuple[Term | None, Term | None]
    try:
        if (written := index_range(p, span)) and written.last:
            limits = written.first, written.last
        else:
            _, first, last = family_range(p, span)
            limits = term(first), last
    except Undeclared:
        return replace(resolved, doubt=resolved.doubt or PARTIAL)
    except Unreadable:
        return replace(resolved, guess=PARTIAL)
    return replace(resolved, meaning=replace(resolved.meaning, limits=limits))


def _with_horizon(scope: Scope, resolved: Resolved, span: Tokens, script: Script) -> Resolved:
    if not isinstance(resolved.meaning, Family) or (last := family_range(elaborator(scope), span)[2]) is None:
        return resolved
    return replace(resolved, horizon=last + shift if (shift := _shift(script)) else last)


def _shift(script: Script) -> int:
    """The 1 of t + 1."""
    index = script.index.tokens
    return int(index[2].text) if len(index) > 1 else 0


def _is_partial(span: Tokens, index: Script | None) -> bool:
    """Whether what follows `for` leaves out values at which the name would still be given this meaning."""
    sides, signs = cut(span, v.RELATIONS)
    if not signs:  # words, as in `for positive x`
        return is_wordlike(span)
    if index is None:
        return texts(signs) != [r"\in"] or WHOLE_SPACE.fullmatch("".join(texts(sides[1]))) is None
    written = written_range(span)
    last = written.last.value if written and written.last else None
    return r"\ne" in texts(signs) or (len(index.index.tokens) > 1 and isinstance(last, Number))


def _is_index(scope: Scope, script: Script, line: Define) -> bool:
    """t+1 is an index. A single letter is one if it counts something; else it is a label."""
    written = script.index.tokens
    if not written or not is_letter(letter := written[0]):
        return False
    if len(written) > 1:
        return re.fullmatch(r"\+\d", spell(written[1:])) is not None and not _is_a_label(scope, script, line)
    scope.settle()
    with suppress(Unreadable):
        if (meaning := scope.find(Name([letter]).key)) is not None and getattr(meaning, "kind", "real") != "count":
            return getattr(meaning, "kind", "real") != "real"
    names = [name for name in names_in(line.body) if scope.entry(name.key, name.font) and name.scripts]
    labels = {token for name in names for part in (name.head, *(s.tokens for s in name.scripts)) for token in part}
    unexplained = [token for token in line.body.tokens if token not in labels and token.text not in v.GREEK]
    return letter.text in texts([*unexplained, *line.range])


def _is_an_end(scope: Scope, name: Name, script: Script, line: Define) -> bool:
    """The T of V_T = 0, and of V_T = r_T beside a family V_t, picks one member and does not run over all."""
    letter = spell(script.index.tokens)
    if len(letter) != 1 or not letter.isupper() or line.range:
        return False
    family = scope.entry(name.family_key(script), name.font)
    return letter not in texts(line.body.tokens) or (family is not None and family.letter != letter)


def _is_a_label(scope: Scope, script: Script, line: Define) -> bool:
    """After `let W^{[l+1]}`, which is one matrix, l+1 names one layer."""
    scope.settle()
    alike = (name for name in names_in(line.body) if any(each.label == script.label for each in name.scripts))
    return not line.range and any(scope.entry(name.key, name.font) for name in alike)


def _allow_recurrence(scope: Scope, entry: Entry, script: Script, line: Define) -> None:
    """x_{t+1} = ... is a sequence. So is x_t = ... if it mentions x, or if x_0 has a value of its own."""
    name, key, abbreviation, index = entry.name, entry.key, entry.resolve, script.index.tokens
    assert name is not None and key is not None
    shift = _shift(script)
    recursive = shift > 0 or line.is_choice or _leads_to(scope, line.body, key, set())
    own = [s.index.tokens for n in names_in(line.body) for s in n.scripts if n.family_key(s) == key]
    looks_back = shift or line.range or r"\sum" in texts(line.body.tokens) or any(len(each) > 1 for each in own)
    if own and not looks_back and not line.is_choice:  # v_n = v_0 + n would define v_0 by itself
        reason = rf"{name} is defined through a member that need not be earlier; add `for {index[0].text} \ge 1`"
        raise Unreadable(reason, name.head[0])
    first = family_range(elaborator(scope), line.range)[1] if line.range and recursive else None
    rule = Rule(
        name, script, shift, line.body, _absorbed(scope, name, script) if recursive else None, first, line.is_choice
    )

    def first_members() -> list[Entry]:
        return [each for each in early_members(scope, rule).values() if each.role == "define"]

    entry.body = Body(line.body, declared_shape=partial(declared_shape, scope, rule), first_members=first_members)
    entry.is_sequence = lambda: recursive or bool(first_members())
    entry.resolve = lambda e: resolve_sequence(scope, rule, e) if e.is_sequence() else abbreviation(e)
    if recursive:
        imply(scope, Name(index[:1]), "natural", entry.origin)


def _leads_to(scope: Scope, body: Tree, key: Key, seen: set[Key]) -> bool:
    """Whether it mentions the family, perhaps through abbreviations with an index."""
    for name in names_in(body):
        for other in [each for each in map(name.family_key, name.scripts) if each not in seen]:
            seen.add(other)
            entry = scope.entry(other, name.font)
            is_open = entry is not None and entry.role == "define" and not entry.is_sequence()
            if other == key or (is_open and entry and entry.body and _leads_to(scope, entry.body.tree, key, seen)):
                return True
    return False


def _absorbed(scope: Scope, name: Name, script: Script) -> Tree | None:
    """The set of an earlier `let x_t`, which now speaks of the sequence."""
    space = None
    for key in (name.key, name.at(script, script.index.tokens[:1]).key, name.family_key(script)):
        if (old := scope.entry(key, name.font)) is not None and old.role == "let":
            space = old.space
            scope.remove(old, keep_assumptions=True)
    return space


def _resolve(scope: Scope, heading: Heading, body: Tree, entry: Entry) -> Resolved:
    name = heading.name
    label = scope.label(entry, name.without(heading.index) if heading.index else name)
    if heading.parts or heading.index:
        return _function(scope, heading, body, label)
    p = elaborator(scope)
    value = p.read(body)
    doubt, guess = _reservations(p.notes)
    if (member := member_of_sequence(scope, name)) is not None:
        equation = Rel(member, "=", fitted(value, member.shape))
        return Resolved(member, (Hypothesis(equation, is_structural=True, guess=guess),))
    return Resolved(_finished(p, Definition(label, (), value), body)(), doubt=doubt, guess=guess)


def _reservations(notes: Notes) -> tuple[str, str]:
    """The first doubt and the first guess. No other side says that the value is meant to be a scalar."""
    layout = ["a Jacobian in a definition was read with a row for each output"] * notes.has_jacobian
    return next(iter([*notes.doubts, *layout]), ""), next(iter([*notes.guesses, *notes.if_not_scalar]), "")


def _finished(p: Cursor, made: Definition, body: Tree) -> Definition:
    if loose := [index.name for index in p.notes.free_indices.values() if index in made.free]:
        raise Unreadable(f"the index {loose[0]} is on the right side only", body.start)
    check_size(made.body)
    need_sizes(made, body.start)
    return made


def _function(scope: Scope, heading: Heading, body: Tree, label: str) -> Resolved:
    """A parameter has the shape that a `let` gives it, if the body allows that, or else the one the body needs."""
    written = _parameters(scope, heading, body)
    slots = tuple(None if name else letters(part.tokens) for name, part in zip(written, heading.parts, strict=True))
    names = ([Name(heading.index.index.tokens)] if heading.index else []) + [name for name in written if name]
    declared = [_declared(scope, name) for name in names]
    reservations: list[tuple[str, str]] = []
    forks = scope.forks

    @cache
    def with_shapes(shapes: tuple[Shape, ...]) -> Definition:
        inside, params = elaborator(scope), list[Sym]()
        inside.notes.forks = forks  # other shapes are asked for after the line has been worked out
        for name, old, shape in zip(names, declared, shapes, strict=True):
            if heading.index and not params:
                params.append(Sym(str(name), kind="integer"))
            else:
                params.append(old if isinstance(old, Sym) and old.shape == shape else Sym(str(name), shape))
            inside.bound = inside.binding(name, params[-1])
        value = inside.read(body)
        if heading.index and isinstance(counter := declared[0], Sym) and counter.kind == "natural":
            value = substitute(value, {counter: params[0]})  # an abbreviation may mention the declared t
        for name in names:
            held = [each.name for each in parts_of(scope, name) if each in value.free - {*params}]
            inside.notes.guesses += [f"{each} does not move with the parameter {name}" for each in held]
        reservations.append(_reservations(inside.notes))
        return _finished(inside, Definition(label, tuple(params), value), body)

    known = [old.shape if old else None for old in declared]
    known[: bool(heading.index)] = [SCALAR] * bool(heading.index)
    own = _parameter_shapes(scope, names, known, body) if heading.parts else (SCALAR,)

    def for_shapes(wanted: tuple[Shape, ...]) -> Definition:
        return with_shapes(tuple(a if a == fixed else b for a, b, fixed in zip(own, wanted, known, strict=True)))

    defined = Defined(with_shapes(own), bool(heading.index), slots, for_shapes)
    return Resolved(defined, (), *reservations[0])


def _parameter_shapes(scope: Scope, names: list[Name], known: list[Shape | None], body: Tree) -> tuple[Shape, ...]:
    constraints = Constraints(scope)
    shapes = [constraints.solver.shape() for _ in names]
    constraints.of(body, {name.key: shape for name, shape in zip(names, shapes, strict=True)})
    for shape, declared in zip(shapes, known, strict=True):
        if declared is not None:
            constraints.solver = constraints.solver.preferring(shape, declared)
    return tuple(constraints.solve([(shape, SCALAR_FIRST) for shape in shapes]))


def _parameters(scope: Scope, heading: Heading, body: Tree) -> list[Name | None]:
    """None for a mere label, such as the data in L(θ | D)."""
    found: list[Name | None] = []
    for place, name in enumerate(map(as_name, heading.parts)):
        is_declared = name is not None and _declared(scope, name) is not None
        if name is None or (not is_declared and _names_family(scope, name, body)):
            found.append(None)
        else:
            found.append(name if place == 0 or is_declared or name.head[0].text in texts(body.tokens) else None)
    return found


def _names_family(scope: Scope, name: Name, body: Tree) -> bool:
    """Whether the body uses the name only as a family, as L(α) = Σ α_i does."""
    uses = [use for use in names_in(body) if use.head[0].text == name.head[0].text]
    return bool(uses) and all(any(scope.entry(use.family_key(s)) for s in use.scripts) for use in uses)


def _declared(scope: Scope, name: Name) -> Term | None:
    with suppress(Unreadable):
        meaning = scope.find(name.key, name.font)
        if isinstance(meaning, Term) and getattr(meaning, "kind", "") != "count":
            return meaning
    return None
