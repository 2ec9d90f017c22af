"""What the lines that declare values of named laws, events and densities do to the scope."""

from __future__ import annotations

from functools import partial

from verify import terms as t
from verify.kernel.theory.probability.laws import record_of
from verify.read.context.chance import Densities, Drawn, Events, LetLaw
from verify.read.context.entries import Entry, Hypothesis, Origin, Resolved
from verify.read.context.scope import Scope
from verify.read.elaborate.declarations import declare_independence, family_range, for_each, imply
from verify.read.elaborate.expectations import as_an_event
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.laws import law_key, required_law
from verify.read.errors import Unreadable
from verify.read.syntax.names import Key, Name, leading_name, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Group, Script, letters
from verify.read.tex.tokens import texts


def declare_drawn(scope: Scope, line: Drawn, origin: Origin) -> None:
    if line.is_stacked:
        _declare_stacked(scope, line, origin)
        return
    if len(line.ranges) > 1:
        raise Unreadable("a family of random values has one index")
    letter = line.ranges[0][0].text if line.ranges else ""
    sizes = [
        each for span in line.ranges for each in names_in(parse(span)) if each.key.head not in (letter, r"\mathbb{N}")
    ]
    if r"\dots" in texts(line.law.tokens):
        sizes += [each for each in names_in(line.law) if each.head[0] in line.law.tokens[-3:]]
    for name in line.names:
        script = next((each for each in name.scripts if letter in texts(each.index.tokens)), None)
        if letter and script is None:
            raise Unreadable(f"{name} has no index {letter}", name.head[0])
        key = name.family_key(script) if script else name.key
        entry = Entry("let", partial(_drawn, scope, line, script), origin, name, key, letter=letter, is_random=True)
        entry.counts = frozenset(each.key for each in sizes)
        scope.add(entry)
    for name in sizes:
        imply(scope, name, "count", origin)
    declare_independence(scope, line.names, origin, unless_related=True)


def _drawn(scope: Scope, line: Drawn, script: Script | None, entry: Entry) -> Resolved:
    assert entry.name is not None
    p, label = elaborator(scope), scope.label(entry, entry.name.without(script) if script else entry.name)
    if script is None:
        law = required_law(p, line.law)
        is_whole = record_of(law).is_discrete and law.name != "Bernoulli"
        value = t.Sym(label, law.shape, "natural" if is_whole else "real", "random")
        return Resolved(value, (Hypothesis(t.Distributed(value, law)),))
    index, first, last = family_range(p, line.ranges[0])
    p.bound = p.binding(Name(line.ranges[0][:1]), index)
    law = required_law(p, line.law)
    family = t.Family(label, law.shape, first, last, "random")
    stated = [for_each(index, first, last, t.Distributed(family[index], law))]
    if law.is_random:
        return Resolved(
            family, tuple(map(Hypothesis, stated)), "the members are independent only given their parameters"
        )
    stated.append(t.Sample(family, "any" if index in law.free else "identical"))
    return Resolved(family, tuple(map(Hypothesis, stated)))


def _declare_stacked(scope: Scope, line: Drawn, origin: Origin) -> None:
    """Each name is an entry of one random vector."""
    if line.ranges:
        raise Unreadable("a family of random values has one name")
    label = f"({', '.join(map(str, line.names))})"

    def vector(_: Entry) -> Resolved:
        law = required_law(elaborator(scope), line.law, (len(line.names), 1))
        value = t.Sym(label, (len(line.names), 1), nature="random")
        return Resolved(value, (Hypothesis(t.Distributed(value, law)),))

    def entry(row: int, _: Entry) -> Resolved:
        whole = scope.find(Key(label))
        assert isinstance(whole, t.Term)
        return Resolved(t.Entry(whole, t.term(row), t.ONE))

    scope.add(Entry("let", vector, origin, line.names[0], Key(label), is_random=True))
    for row, name in enumerate(line.names, 1):
        scope.add(Entry("let", partial(entry, row), origin, name, name.key, is_random=True))


def declare_law(scope: Scope, line: LetLaw, origin: Origin) -> None:
    name, rest = leading_name(line.name)
    bracket = rest[0] if len(rest) == 1 and isinstance(rest[0], Group) else None
    if rest and bracket is None:
        raise Unreadable("a law has one name, such as P or q(z | x)", rest[0].start)

    def resolve(_: Entry) -> Resolved:
        return Resolved(required_law(elaborator(scope), line.law))

    for key in dict.fromkeys([law_key(name, bracket), law_key(name, None, any_arguments=False)]):
        scope.add(Entry("let", resolve, origin, name, key))


def declare_events(scope: Scope, line: Events, origin: Origin) -> None:
    """An event is its indicator."""

    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        name = t.Sym(scope.label(entry, entry.name), nature="random")
        return Resolved(name, (Hypothesis(as_an_event(name)),))

    for name in line.names:
        scope.add(Entry("let", resolve, origin, name, name.key, is_random=True))


def declare_densities(scope: Scope, line: Densities, origin: Origin) -> None:
    spaces = tuple(t.Space(str(name), line.measure) for name in line.variables)

    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        p = elaborator(scope)
        named = [p.find(each.key, each.font) for script in entry.name.scripts for each in names_in(script.body)]
        parameters = tuple(each for each in named if isinstance(each, t.Term))
        return Resolved(t.Joint(str(Name(entry.name.head) if parameters else entry.name), spaces, parameters))

    for name, space in zip(line.variables, spaces, strict=True):
        key = Key(letters(name.head), ("space", *name.key.labels))
        scope.add(Entry("let", partial(_constant, space), origin, name, key))
        scope.add(Entry("let", partial(_constant, t.Sym(space.name)), origin, name, name.key), keep_assumptions=True)
    for name in line.names:
        scope.add(Entry("let", resolve, origin, name, name.key, is_density=True))


def _constant(meaning: t.Space | t.Sym, _: Entry) -> Resolved:
    return Resolved(meaning)
