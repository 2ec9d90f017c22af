"""`assume`, and formulas marked `given`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.read.context.entries import (
    Entry,
    Hypothesis,
    Origin,
    Resolved,
)
from verify.read.context.lines import Assume, Describe
from verify.read.context.qualities import OF_CHANCE
from verify.read.context.scope import Scope
from verify.read.elaborate.algebra import need_sizes
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.declarations import imply_constants, named_function
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.indices import natural_range, range_conditions
from verify.read.elaborate.qualities import of_function, of_value
from verify.read.elaborate.sequences import member_of_sequence
from verify.read.elaborate.statements import Setting, read_statement
from verify.read.errors import Unreadable
from verify.read.syntax.names import (
    names_in,
)
from verify.read.syntax.tree import (
    Tree,
    items,
)
from verify.read.term_size import check_size
from verify.read.tex.tokens import spell
from verify.terms import (
    ZERO,
    At,
    Every,
    Family,
    ForAll,
    Implies,
    Independent,
    Prop,
    Rel,
    Sample,
    Sym,
    Term,
    all_of,
    conjuncts,
    substitute,
)


def assume(scope: Scope, line: Assume, origin: Origin) -> None:
    def resolve(_: Entry) -> Resolved:
        p = elaborator(scope)
        statement, setting = read_statement(p, line.statement, line.conditions)
        if setting.unread:
            raise setting.unread[0]
        symbols = list(dict.fromkeys([*setting.symbols, *p.notes.free_indices.values()]))
        premises = [*_declared_ranges(p, setting), *setting.premises]
        props = [quantified(part, symbols, premises) for part in conjuncts(statement)]
        for prop in props:
            check_size(prop)
            need_sizes(prop, line.statement.start)
        if any(each not in statement.free and each in premise.free for each in symbols for premise in setting.premises):
            p.notes.guesses.append("a `for all` may belong to the premise alone")
        guess = line.guess or next(iter([*p.notes.guesses, *setting.wide_premises]), "")
        hypotheses = tuple(Hypothesis(prop, pointwise=line.pointwise, guess=guess) for prop in props)
        return Resolved(None, hypotheses, line.doubt or next(iter([*p.notes.doubts, *setting.wide_statement]), ""))

    _allow_earlier_members(scope, line.statement, origin)
    scope.add(Entry("assume", resolve, origin, tokens=line.statement.tokens))


def _declared_ranges(p: Cursor, setting: Setting) -> Iterator[Prop]:
    """After `let x > 0`, "for all x" speaks of positive x alone, unless it names a set of its own."""
    for symbol in setting.symbols:
        if not setting.rebound.get(symbol) and (entry := p.scope.declaring(symbol)):
            own = [each.prop for each in p.scope.declared_with(entry) if symbol in each.prop.free]
            if own and symbol in setting.rebound:
                p.notes.doubts.append(f"`for all {symbol.name}` was kept within the range that it is declared with")
            yield from own


def assume_qualities(scope: Scope, line: Describe, origin: Origin) -> None:
    described = line.described

    def resolve(_: Entry) -> Resolved:
        p = elaborator(scope)
        found: list[Hypothesis] = []
        for part in items(line.subjects):
            if (function := named_function(p, part)) is not None:
                found += of_function(p, function, described)
            else:
                props = of_value(p.read(part), described)
                found += [Hypothesis(quantified(prop, [*p.notes.free_indices.values()], [])) for prop in props]
        if words := {word for word, _ in described}.intersection(OF_CHANCE[1:]):
            parts = [p.read(part) for part in items(line.subjects)]
            found += map(Hypothesis, _independence(parts, [*p.notes.free_indices.values()], words != {"independent"}))
        guess = next(iter(p.notes.guesses), "")
        return Resolved(None, tuple(replace(each, guess=guess) for each in found))

    imply_constants(scope, described, origin)
    scope.add(Entry("assume", resolve, origin, tokens=line.subjects.tokens))


def _independence(parts: list[Term], indices: list[Sym], identical: bool) -> list[Prop]:
    """`X_i are independent` speaks of the members, and `X_i, Y are independent` of the family as a whole."""
    whole = [u.family if isinstance(u, At) and u.index in indices else u for u in parts]
    if any(index in each.free for each in whole for index in indices) or (identical and len(parts) > 1):
        raise Unreadable("it is not clear which of these are independent; declare a family to be independent")
    if len(parts) > 1:
        return [Independent(tuple(whole))]
    if not isinstance(whole[0], Family):
        raise Unreadable("name two or more values that are independent")
    return [Sample(whole[0], "identical" if identical else "any")]


def _allow_earlier_members(scope: Scope, tree: Tree, origin: Origin) -> None:
    """A mention of x_{-1} makes the sequence start there."""

    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        if (member := member_of_sequence(scope, entry.name)) is None:
            raise Unreadable(f"{entry.name} is not a member of a sequence")
        return Resolved(member)

    for name in names_in(tree):
        if len(name.scripts) == 1 and name.scripts[0].slot != "^#" and spell(name.scripts[0].index.tokens) == "-1":
            scope.add(Entry("implicit", resolve, origin, name, name.key), keep_assumptions=True)


def quantified(body: Prop, symbols: list[Sym], premises: list[Prop]) -> Prop:
    """An index ranges over its family, and any other symbol over all that the premises allow."""
    premises = list(premises)
    used = [symbol for symbol in symbols if any(symbol in part.free for part in (body, *premises))]
    ranges = {s: span for s in used if s.kind == "integer" and (span := natural_range(s, body))}
    for symbol, (first, last) in ranges.items():
        granted = [Rel(first, "<=", symbol), Rel(symbol, ">=", first), *([Rel(symbol, "<=", last)] if last else [])]
        premises = [each for each in premises if each not in granted]
    unranged = [s for s in used if s.kind != "real" and s not in ranges]
    premises += [each for each in range_conditions(unranged, body) if each not in premises]
    body = Implies(all_of(*premises), body) if premises else body
    for symbol in reversed(used):
        start, end = ranges.get(symbol, (None, None))
        if start is not None and end is not None:
            body = Every(symbol, start, end, body)
        elif start is ZERO:
            counter = symbol.replace(kind="natural")
            body = ForAll(counter, substitute(body, {symbol: counter}))
        else:
            body = ForAll(symbol, body if start is None else Implies(Rel(symbol, ">=", start), body))
    return body
