"""Recurrences. A sequence has the type that its recurrence forces, and its first members may be given apart."""

from __future__ import annotations

from dataclasses import dataclass

from verify.read.algebra import fitted
from verify.read.errors import PastLimit, Unreadable
from verify.read.indices import index_uses, offset
from verify.read.names import Key, Name, Script
from verify.read.parser import Parser
from verify.read.scope import Entry, Hypothesis, Resolved, Scope
from verify.read.sets import Space, read_set
from verify.read.tex.tokens import Tokens, spell, tokenize
from verify.terms import (
    Apply,
    At,
    Definition,
    Div,
    Family,
    ForAll,
    Func,
    Mul,
    Num,
    Pow,
    Recurrence,
    Shape,
    ShapeError,
    Sym,
    Term,
    describe,
    term,
    walk,
)

EARLY = range(-2, 4)  # the members that may be given a value of their own


@dataclass(frozen=True)
class Rule:
    """`define x_{t + shift} = body`."""

    name: Name
    script: Script
    shift: int
    body: Tokens
    space: Tokens  # from an earlier `let` of the members, or empty
    first: int | None  # from `for t ≥ 1`

    def member_key(self, number: int) -> Key:
        """The name of x_0 or x^{(0)}."""
        index = tokenize(str(number))
        wrapped = self.script.index is not self.script.inside
        inside = [self.script.inside[0], *index, self.script.inside[-1]] if wrapped else index
        return Name(self.name.head, (*self.name.without(self.script).scripts, Script(self.script.mark, inside))).key


def member_of_sequence(scope: Scope, name: Name) -> At | None:
    """x_0, when x is a sequence."""
    for script in name.scripts:
        number = spell(script.index)
        if number in map(str, EARLY) and (entry := scope.entry(name.family_key(script), name.font)):
            family = scope.find(name.family_key(script), name.font) if entry.is_sequence() else None
            if isinstance(family, Family) and int(number) >= family.first:
                return At(family, term(int(number)))
    return None


def early_members(scope: Scope, rule: Rule) -> dict[int, Entry]:
    return {number: entry for number in EARLY if (entry := scope.entry(rule.member_key(number), rule.name.font))}


def resolve_sequence(scope: Scope, rule: Rule, entry: Entry) -> Resolved:
    p, early = Parser(rule.body, scope), early_members(scope, rule)
    space = read_set(p, rule.space) if rule.space else None
    declared = [read_set(p, each.tokens).shape for each in early.values() if each.role == "let" and each.tokens]
    errors: list[Unreadable] = []
    for shape in [space.shape] if space else declared[:1] or scope.shapes():
        try:
            return _with_shape(scope, rule, entry, shape, space or Space(shape))
        except PastLimit:
            raise
        except Unreadable as error:
            errors.append(error)
        except ShapeError as error:
            errors.append(Unreadable(str(error)))
    entry.state = errors[min(1, len(errors) - 1)]
    assert entry.key is not None
    scope.changed(entry.key)
    raise entry.state


def _with_shape(scope: Scope, rule: Rule, entry: Entry, shape: Shape, space: Space) -> Resolved:
    early = early_members(scope, rule)
    family = Family(scope.label(entry, rule.name.without(rule.script)), shape, min([0, *early]), None)
    scope.suppose(entry, family)
    letter = Name(rule.script.index[:1])
    counter = Sym(str(letter), kind="natural")
    p = Parser(rule.body, scope)
    p.bound = p.binding(letter, counter)
    body = fitted(p.read(rule.body), shape)
    if body.shape != shape:
        raise Unreadable(f"the recurrence turns {describe(shape)} into {describe(body.shape)}")
    for given in early.values():
        if given.state != "working" and isinstance(state := scope.state(given), Unreadable):
            raise state
    uses = [(use, shift) for use in index_uses(body) if (shift := offset(use.index, counter)) is not None]
    if any(use.last is not None for use, _ in uses):
        raise Unreadable(rf"the recurrence runs past the end of a family; declare that for {letter} \in \mathbb{{N}}")
    if any(
        isinstance(n, At)
        and n.family is family
        and (offset(n.index, counter) or 0) >= rule.shift
        and offset(n.index, counter) is not None
        for n in walk(body)
    ):
        raise Unreadable("the recurrence defines a member by itself or by a later one; state it with `assume`")
    starts = [int(_divides_by(body, counter)), rule.first or 0]
    starts += [int(use.first.value) - shift for use, shift in uses if isinstance(use.first, Num)]
    starts += [number - rule.shift + 1 for number, given in early.items() if given.role == "define"]
    member = At(family, counter + rule.shift if rule.shift else counter)
    hypotheses = [Hypothesis(Recurrence(counter, member, body, max(starts)), family)]
    hypotheses += [Hypothesis(ForAll(counter, each)) for each in space.membership(family[counter])]
    return Resolved(family, tuple(hypotheses), next(iter(p.notes.doubts), ""))


def _divides_by(body: Term, counter: Sym) -> bool:
    """Whether a step such as 1/t has no value at 0, so that the recurrence starts at 1."""

    def vanishes(part: Term) -> bool:
        match part:
            case Mul(left, right):
                return vanishes(left) or vanishes(right)
            case Pow(base, _) | Func("sqrt", base):
                return vanishes(base)
        return part is counter

    return any(
        (isinstance(node, Div) and vanishes(node.denominator))
        or (
            isinstance(node, Apply)
            and isinstance(f := node.function, Definition)
            and counter in node.args
            and _divides_by(f.expand(*node.args), counter)
        )
        for node in walk(body)
    )
