"""`assume`, and formulas marked `given`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.read.algebra import need_sizes
from verify.read.clauses import Clause
from verify.read.declarations import imply_constants, named_function
from verify.read.errors import Unreadable
from verify.read.indices import natural_range, range_conditions
from verify.read.names import names_in
from verify.read.parser import Parser
from verify.read.qualities import Described, of_function, of_value
from verify.read.scope import Entry, Hypothesis, Resolved, Scope
from verify.read.sequences import member_of_sequence
from verify.read.statements import read_statement
from verify.read.term_size import check_size
from verify.read.tex.tokens import Tokens, spell, split
from verify.terms import ZERO, Every, ForAll, Implies, Prop, Rel, Sym, all_of, conjuncts, substitute


def assume(scope: Scope, tokens: Tokens, conditions: Sequence[Clause], origin: str, *, pointwise: bool = True) -> Entry:
    """Unless it is `pointwise`, an author may mean the statement for every argument of its functions."""

    def resolve(_: Entry) -> Resolved:
        p = Parser(tokens, scope)
        statement, setting = read_statement(p, tokens, conditions)
        if setting.unread:
            raise setting.unread[0]
        symbols = list(dict.fromkeys([*setting.symbols, *p.notes.free_indices.values()]))
        props = [_quantified(part, symbols, setting.premises) for part in conjuncts(statement)]
        for prop in props:
            check_size(prop)
            need_sizes(prop, tokens[0])
        hypotheses = tuple(Hypothesis(prop, pointwise=pointwise) for prop in props)
        return Resolved(None, hypotheses, next(iter(p.notes.doubts), ""))

    _allow_earlier_members(scope, tokens, origin)
    entry = Entry("assume", resolve, origin, tokens=tokens)
    scope.add(entry)
    return entry


def assume_qualities(scope: Scope, tokens: Tokens, described: list[Described], origin: str) -> None:
    def resolve(_: Entry) -> Resolved:
        p = Parser(tokens, scope)
        found: list[Hypothesis] = []
        for part in split(tokens, ","):
            if (function := named_function(p, part)) is not None:
                found += of_function(p, function, described)
            else:
                props = of_value(p.read(part), described)
                found += [Hypothesis(_quantified(prop, [*p.notes.free_indices.values()], [])) for prop in props]
        return Resolved(None, tuple(found))

    imply_constants(scope, described, origin)
    scope.add(Entry("assume", resolve, origin, tokens=tokens))


def _allow_earlier_members(scope: Scope, tokens: Tokens, origin: str) -> None:
    """A mention of x_{-1} makes the sequence start there."""

    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        if (member := member_of_sequence(scope, entry.name)) is None:
            raise Unreadable(f"{entry.name} is not a member of a sequence")
        return Resolved(member)

    for name in names_in(tokens):
        if len(name.scripts) == 1 and name.scripts[0].slot != "^#" and spell(name.scripts[0].index) == "-1":
            scope.add(Entry("implicit", resolve, origin, name, name.key), keep_assumptions=True)


def _quantified(body: Prop, symbols: list[Sym], premises: list[Prop]) -> Prop:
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
