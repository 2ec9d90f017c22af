"""What named laws say of the shapes of their parameters and their values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.read.elaborate.laws import NAMES, spelled_law, word_ahead
from verify.read.infer.drawn import LawName
from verify.read.shapes.constraints import SEPARATORS, Local
from verify.read.syntax import tree as t
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import texts
from verify.terms import SCALAR, Shape

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage


def law_ahead(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """A law, by its own name or by one that stands for it. The shape is that of a value."""
    if not isinstance(row.item(), t.Letter):
        return None
    word, count = word_ahead(row)
    if word in NAMES and isinstance(group := row.item(count), t.Group) and row.peek() != r"\Gamma":
        is_at_a_value = len(t.items(group.inside, ("|", ";"))) == 2
        if (len(word) > 1 and word != "Exp") or row.peek() != word[0] or is_at_a_value:
            row.place += count + 1
            return _parameters(usage, NAMES[word], group.inside, local)
    written = usage.habits.take(ahead := Spine(row.items, row.place))
    if (named := usage.randomness.law(written)) is None or written.bracket is None:
        return None
    row.place = ahead.place + 1
    shape = _named(usage, named, local)
    return usage.solver.same(shape, usage.of(t.items(written.bracket.inside, SEPARATORS)[0], local))


def _parameters(usage: Usage, name: str, inside: t.Tree, local: Local) -> Shape:
    parts = t.items(inside, SEPARATORS)
    if name == "Uniform" and isinstance(parts[-1], t.Group):
        parts = t.items(parts[-1].inside)
        ends = parts[-1].tokens if parts[2:] else ()
        usage.wholes |= {each.name.key: each.name for each in usage.habits.occurrences(parts[-1]) if ends}
    state = usage.randomness
    values = [usage.of(each, local) for each in parts[: len(parts) > 2 and name == "Normal"]]
    *means, spread = (usage.of(each, local) for each in parts[len(values) :])
    is_at_a_value = isinstance(inside, t.Listed) and "," not in texts(inside.signs)
    state.parameters |= {each.symbol for part in parts[is_at_a_value:] for each in usage.habits.occurrences(part)}
    if name != "Normal":
        for shape in (*means, spread):
            usage.solver.same(shape, SCALAR)
        return SCALAR
    for shape in (*values, *means):
        usage.solver.same(shape, (spread[0], 1))
    usage.solver.unify(*spread)
    if any(each.is_capital for each in usage.habits.occurrences(parts[-1]) if each.letter not in "NLT"):
        usage.normed.append((spread[0], 1))
    return spread[0], 1


def _named(usage: Usage, named: LawName, local: Local) -> Shape:
    state, known = usage.randomness, spelled_law(named.law)
    assert known is not None
    state.laws[named] = None
    shape = _parameters(usage, *known, local)
    typed = state.known.typed(named.drawn) if state.known and named.drawn else None
    if typed and typed.shape:
        usage.solver = usage.solver.preferring(shape, typed.shape)
    return shape


def _is_a_law(usage: Usage, tree: t.Tree) -> LawName | bool:
    row = Spine(spine(tree))
    if spelled_law(tree) or not isinstance(row.item(), t.Letter):
        return spelled_law(tree) is not None
    written = usage.habits.take(row)
    return row.item(written.bracket is not None) is None and (usage.randomness.law(written) or False)


def whole_law(usage: Usage, tree: t.Tree, local: Local) -> Shape | None:
    if isinstance(named := _is_a_law(usage, tree), LawName):
        return _named(usage, named, local)
    known = spelled_law(tree)
    return _parameters(usage, *known, local) if known else None


def of_laws(usage: Usage, inside: t.Tree, local: Local) -> bool:
    sides = t.items(inside, (r"\|", "|", ","))
    sides = [inside] if _is_a_law(usage, inside) else sides
    if not all(_is_a_law(usage, each) for each in sides):
        return False
    shape = usage.solver.shape()
    for each in sides:
        usage.solver.same(shape, whole_law(usage, each, local) or shape)
    return True
