"""Recurrences. A sequence has the type that its recurrence forces, and its first members may be given apart."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from verify.read.context.entries import (
    Entry,
    Hypothesis,
    Resolved,
)
from verify.read.context.scope import Scope
from verify.read.elaborate.algebra import fitted
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.indexing import EARLY
from verify.read.elaborate.indices import index_uses, offset
from verify.read.elaborate.methods import chosen
from verify.read.elaborate.sets import Space, read_set
from verify.read.errors import Unreadable
from verify.read.shapes.constraints import Constraints
from verify.read.shapes.solver import SCALAR_FIRST
from verify.read.syntax.names import (
    Key,
    Name,
)
from verify.read.syntax.tree import (
    Script,
    Tree,
)
from verify.read.tex.tokens import spell, tokenize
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
    Rel,
    Shape,
    Sym,
    Term,
    describe,
    term,
    walk,
)


@dataclass(frozen=True)
class Rule:
    """`define x_{t + shift} = body`."""

    name: Name
    script: Script
    shift: int
    body: Tree
    space: Tree | None  # from an earlier `let` of the members
    first: int | None  # from `for t ≥ 1`
    is_choice: bool = False

    @cached_property
    def early_keys(self) -> dict[int, Key]:
        """The names of x_0 or x^{(0)}, and its neighbours."""
        return {number: self.name.at(self.script, tokenize(str(number))).key for number in EARLY}


def member_of_sequence(scope: Scope, name: Name) -> At | None:
    """x_0, when x is a sequence."""
    for script in name.scripts:
        number = spell(script.index.tokens)
        if number in map(str, EARLY) and (entry := scope.entry(name.family_key(script), name.font)):
            family = scope.find(name.family_key(script), name.font) if entry.is_sequence() else None
            if isinstance(family, Family) and int(number) >= family.first:
                return At(family, term(int(number)))
    return None


def early_members(scope: Scope, rule: Rule) -> dict[int, Entry]:
    return {number: entry for number, key in rule.early_keys.items() if (entry := scope.entry(key, rule.name.font))}


def declared_shape(scope: Scope, rule: Rule) -> Shape | None:
    spaces = [rule.space, *(each.space for each in early_members(scope, rule).values())]
    return next((read_set(elaborator(scope), space).shape for space in spaces if space), None)


def resolve_sequence(scope: Scope, rule: Rule, entry: Entry) -> Resolved:
    assert entry.body is not None
    constraints = Constraints(scope)
    shape = declared_shape(scope, rule)
    shape = shape or constraints.solve([(constraints.definition(entry, entry.body), SCALAR_FIRST)])[0]
    space = read_set(elaborator(scope), rule.space) if rule.space else Space(shape)
    early = early_members(scope, rule)
    family = Family(scope.label(entry, rule.name.without(rule.script)), shape, min([0, *early]), None)
    scope.suppose(entry, family)
    letter = Name(rule.script.index.tokens[:1])
    counter = Sym(str(letter), kind="natural")
    p = elaborator(scope)
    p.bound = p.binding(letter, counter)
    body = chosen(p, rule.body, family, counter) if rule.is_choice else fitted(p.read(rule.body), shape)
    if body.is_random:  # so is the sequence
        scope.suppose(entry, family := family.replace(nature="random"))
        body = chosen(p, rule.body, family, counter) if rule.is_choice else fitted(p.read(rule.body), shape)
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
    guess = next(iter([*p.notes.guesses, *p.notes.if_not_scalar]), "")
    hypotheses = [Hypothesis(Recurrence(counter, member, body, max(starts)), is_structural=True, guess=guess)]
    for number in range(family.first, max(starts) + rule.shift) if family.is_random else ():
        if number not in early or not (early[number].is_random or early[number].role == "define"):
            constant = Sym(rf"\mathrm{{fixed}}({family.name}_{{{number}}})", shape)
            hypotheses.append(Hypothesis(Rel(family[number], "=", constant), is_structural=True))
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
