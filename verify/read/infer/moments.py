"""What expectations, probabilities and ∼ say of the shapes of their symbols, and of which are averaged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.read.elaborate.expectations import spelled_role
from verify.read.infer import chance, drawn
from verify.read.infer.drawn import OfChance
from verify.read.infer.law_shapes import law_ahead, of_laws, whole_law
from verify.read.infer.randomness import PARAMETERS, is_a_bound
from verify.read.infer.symbols import COUNTERS, Symbol, Written
from verify.read.shapes.constraints import SEPARATORS, Local
from verify.read.syntax import tree as t
from verify.read.syntax.names import Key
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import texts
from verify.terms import SCALAR, Shape

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage

MOMENTS = ("mean", "variance", "covariance", "correlation")


def drawn_from(usage: Usage, tree: t.Tree, local: Local) -> Shape | None:
    """Of X ∼ law."""
    if not isinstance(tree, t.Related) or texts(tree.signs) != [r"\sim"]:
        return None
    if (shape := whole_law(usage, tree.sides[1], local)) is None:
        return None
    state, subject = usage.randomness, tree.sides[0]
    state.is_about = True
    state.conditions.add(frozenset())
    stacked = t.items(subject.inside) if isinstance(subject, t.Group) else []
    shapes = _averaged(usage, stacked or [subject], local)
    written = list(usage.habits.occurrences(subject))
    state.certain |= {each.symbol for each in written if len(written) == max(len(stacked), 1)}
    for each in shapes:
        usage.solver.same(each, SCALAR if stacked[1:] else shape)
    return SCALAR


def factor(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """The shape of the expectation, probability, law or divergence of laws here, which is then passed."""
    item = row.item()
    if isinstance(item, t.Group) and row.peek() == r"\langle" and len(t.items(item.inside)) == 1:
        row.take()
        below = [row.take()] if row.next_script.startswith("_") else []
        return _moment(usage, Spine([*below, item]), "mean", local)
    if not isinstance(item, t.Letter | t.Operator | t.Command) or usage.naming(row, local) is not None:
        return None
    if law_ahead(usage, row, local) is not None or _special(usage, row, local):
        return SCALAR
    role, count = spelled_role(row)
    ahead = Spine(row.items, row.place + count)
    if role in MOMENTS and _is_an_operator(usage, row, count):
        row.place = ahead.place
        return _moment(usage, row, role, local)
    if not role or not isinstance(group := ahead.item(), t.Group):
        return None
    if role == "probability" and _probability(usage, group.inside, local):
        row.place = ahead.place + 1
        return SCALAR
    if role in ("divergence", "entropy") and of_laws(usage, group.inside, local):
        row.place = ahead.place + 1
        return SCALAR
    return None


def _special(usage: Usage, row: Spine, local: Local) -> bool:
    """Γ(a) and ψ(a) are the gamma and digamma functions where the text has a law that brings them."""
    state = usage.randomness
    if row.peek() not in (r"\Gamma", r"\psi") or row.peek(1) != "(" or not state.has_gamma:
        return False
    if usage.definition_of(usage.habits.take(Spine(row.items, row.place)).symbol) is not None:
        return False
    row.take()
    usage.scalar(row.bracketed(), local)
    return True


def _is_an_operator(usage: Usage, row: Spine, count: int) -> bool:
    """A plain E or V may be an energy or a value, unless it is applied to what looks random."""
    if count > 1 or row.peek() not in ("E", "V") or row.here.font:
        return True
    written = usage.habits.take(Spine(row.items, row.place))
    if usage.definition_of(written.symbol) is not None:
        return False
    if written.bracket is None:
        after = next((each for each in row.items[row.place + 1 :] if not isinstance(each, t.Script)), None)
        normed = usage.habits.occurrences(after) if isinstance(after, t.Bars) else ()
        return any(usage.randomness.said(each.symbol) for each in normed)
    inside = list(usage.habits.occurrences(written.bracket.inside))
    is_said = any(usage.randomness.said(each.symbol) for each in inside)
    if row.peek() == "V":
        return is_said
    is_listed = len(t.items(written.bracket.inside)) > 1
    has_capital = any(each.letter in ("X", "Y", "Z", r"\bar{X}") for each in inside)
    return written.bracket.start.text == "[" or (not is_listed and (is_said or has_capital))


def _subscript(usage: Usage, below: t.Tree, local: Local) -> bool:
    """Whether it names a law or a density, and so binds what is averaged."""
    *variable, law = below.sides if isinstance(below, t.Related) else (below,)
    if (shape := whole_law(usage, law, local)) is not None:
        bracket = spine(law)[-1]
        variable = variable or (t.items(bracket.inside, SEPARATORS)[:1] if isinstance(bracket, t.Group) else [])
        for each in variable:
            usage.solver.same(shape, usage.of(each, local))
        return True
    if chance.averages_over(usage, below, local):
        return True
    state = usage.randomness
    subject, *conditions = t.items(variable[0] if variable else law, ("|",))
    for each in conditions:
        _condition(usage, each, local)
    for each in t.items(subject):
        for written in usage.habits.occurrences(each):
            if state.said(written.symbol) or variable or written.letter not in PARAMETERS | COUNTERS:
                state.certain.add(written.symbol)
                usage.use(written)
            elif written.letter == r"\theta":
                usage.use(written)
    return False


def _moment(usage: Usage, row: Spine, role: str, local: Local) -> Shape:
    state, scripts = usage.randomness, row.scripts()
    is_bound = any(_subscript(usage, each.body, local) for each in scripts if each.mark.text == "_")
    state.is_about |= not is_bound
    if isinstance(row.item(), t.Group):
        first, *given = t.items(row.bracketed(), ("|",))
        operands = t.items(first)
    else:
        given, operands = [], []
    if not operands and row.item() is None:
        return SCALAR
    if is_bound:
        start = row.place
        shapes = [usage.of(each, local) for each in operands] or [usage.factor(row, local)]
        named = {text for each in scripts if _names_a_variable(each.body) for text in texts(each.body.tokens)}
        inside = [each for tree in operands or row.items[start : row.place] for each in usage.habits.occurrences(tree)]
        usage.chance.averaged.append((inside, named))
    else:
        shapes = _averaged(usage, operands or [row], local)
    for each in given:
        _condition(usage, each, local)
    state.conditions.add(frozenset(each.symbol for tree in given for each in usage.habits.occurrences(tree)))
    return shapes[0] if role == "mean" else (shapes[0][0], shapes[-1][0])


def _names_a_variable(below: t.Tree) -> bool:
    return isinstance(below, t.Related) or isinstance(spine(below)[-1], t.Group)


def _condition(usage: Usage, given: t.Tree, local: Local) -> None:
    for part in t.items(given):
        subject = part.sides[0] if isinstance(part, t.Related) else part
        usage.randomness.certain |= {written.symbol for written in usage.habits.occurrences(subject)}
        _averaged(usage, [part], local)


def _averaged(usage: Usage, operands: Sequence[t.Tree | Spine], local: Local) -> list[Shape]:
    state, shapes = usage.randomness, []
    state.depth += 1
    try:
        for each in operands:
            start = len(state.averaged)
            shapes.append(usage.factor(each, local) if isinstance(each, Spine) else usage.of(each, local))
            _note_operand(usage, state.averaged[start:])
    finally:
        state.depth -= 1
    return shapes


def _note_operand(usage: Usage, inside: list[Written]) -> None:
    state = usage.randomness
    sampled = {n for each in inside for n in each.index_letters if state.said(Symbol(Key(n))) and n not in usage.bound}
    for letter in sorted(sampled):
        usage.of(drawn.tree_of(letter), {})
    values = {each.symbol: each for each in inside if (use := usage.uses[each.symbol]).domain is None}
    values = {symbol: each for symbol, each in values.items() if usage.uses[symbol].definition is None}
    likely = [symbol for symbol, each in values.items() if each.letter not in PARAMETERS] or list(values)
    state.alone |= set(likely) if len(likely) == 1 and not sampled and not any(map(state.said, values)) else set()
    for symbol, written in values.items():
        use, typed = usage.uses[symbol], state.known.typed(symbol) if state.known else None
        if written.is_capital and state.is_random(written) and not (use.is_array or typed):
            (usage.normed if state.has_transpose else usage.numbers).append(use.shape)  # it is no matrix


def _probability(usage: Usage, inside: t.Tree, local: Local) -> bool:
    """P(X = x) is a density's, unless X has a named law."""
    state, written = usage.randomness, list(usage.habits.occurrences(inside))
    relations = [each for each in t.subtrees(inside) if isinstance(each, t.Related)]
    if state.has_events and not relations and written and all(each.is_capital for each in written):
        state.is_about = True
        for each in written:
            state.events.add(each.symbol)
            state.certain.add(each.symbol)
            usage.solver.same(usage.use(each).shape, SCALAR)
        return True
    stated = (fact for each in written for fact in state.known.hypotheses(each.symbol)) if state.known else ()
    if not relations or not (is_a_bound(inside) or any(isinstance(each, OfChance) and each.is_law for each in stated)):
        return False
    state.is_about = True
    state.conditions.add(frozenset())
    _averaged(usage, relations, local)
    return True
