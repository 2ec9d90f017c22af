"""Derivatives through a recurrence h_{t+1} = F(h_t): by an earlier member, or by a parameter of F."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from verify import terms as t
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import tied_to
from verify.read.elaborate.variation import derivative_by, exposed, rewritten
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms.node import nodes_in
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

ONWARD = r"\Phi"  # the map from a member to one that is an unknown number of steps later
LONGEST = 6  # steps that are written out


def through_recurrence(p: Cursor, body: t.Term, by: t.Term, at: Token, *, is_total: bool) -> t.Term | None:
    """None where no recurrence stands between the two."""
    whole = by.operand if isinstance(by, t.Entry) else by
    rules = _rules(p, body)
    if isinstance(whole, t.At) and (rule := rules.get(whole.family)) is not None and _is_plain(rule, rules):
        members = _members(written := exposed(body, rule.sequence), rule)
        if members == [whole]:
            return None
        if whole.index is not t.term(rule.sequence.first) or None not in [_gap(each, whole) for each in members]:
            return _by_member(written, by, whole, rule, at)
        return _by_parameter(p, written, by, rule, at) if by is whole else None
    moved = [rule for family, rule in rules.items() if family in body.free and by in rule.body.free]
    # In ∂F(h_t, w)/∂w the member is held. In ∂h_t/∂w and ∂L/∂w it can't be.
    is_named = isinstance(body, t.At) or (isinstance(body, t.Apply) and all(u.free <= _counters(u) for u in body.args))
    if (
        isinstance(by, t.Sym)
        and len(rules) == len(moved) == 1
        and _is_plain(moved[0], rules)
        and (is_total or is_named)
    ):
        return _by_parameter(p, exposed(body, moved[0].sequence), by, moved[0], at)
    return None


def _counters(u: t.Term) -> set[t.Sym]:
    return {each for each in u.free if isinstance(each, t.Sym) and each.kind != "real"}


def _hypotheses(p: Cursor, node: t.Node) -> list[t.Prop]:
    return [each.prop for _, each in p.scope.hypotheses(node.free, lambda *_: False)]


def _rules(p: Cursor, node: t.Node) -> dict[t.Node, t.Recurrence]:
    if not any(isinstance(each, t.Family) and each.last is None for each in node.free):
        return {}
    return {each.sequence: each for each in _hypotheses(p, node) if isinstance(each, t.Recurrence)}


def _members(u: t.Node, rule: t.Recurrence) -> list[t.At]:
    return [each for each in t.walk(u) if isinstance(each, t.At) and each.family is rule.sequence]


def _is_plain(rule: t.Recurrence, rules: dict[t.Node, t.Recurrence]) -> bool:
    """Each member after the first comes from the one before, and no other sequence takes part."""
    is_first_order = all(_gap(rule.member, each) == 1 for each in _members(exposed(rule.body, rule.sequence), rule))
    others = [each for each in rules.values() if each is not rule]
    is_alone = not any(rule.sequence in each.body.free or each.sequence in rule.body.free for each in others)
    return is_first_order and is_alone and rule.first + rule.offset == rule.sequence.first + 1


def _gap(later: t.At, earlier: t.At) -> int | None:
    """How many steps lie between them, if that is a number."""
    counts: Counter[t.Term] = Counter()
    total = Fraction(0)
    waiting = [(later.index, 1), (earlier.index, -1)]
    for part, sign in waiting:
        match part:
            case t.Add(terms):
                waiting += [(each, sign) for each in terms]
            case t.Neg(operand):
                waiting.append((operand, -sign))
            case t.Num(value):
                total += sign * value
            case _:
                counts[part] += sign
    return None if any(counts.values()) or total.denominator != 1 else int(total)


def _step(rule: t.Recurrence, index: t.Term, value: t.Term) -> t.Term:
    """The member after this index, with `value` in the place of that at it."""
    s = _new_symbol("s", value.shape, rule)
    body = rewritten(exposed(rule.body, rule.sequence), lambda node: s if node in _members(node, rule)[:1] else None)
    return t.substitute(body, {rule.index: index if rule.offset == 1 else index + (1 - rule.offset), s: value})


def _run(rule: t.Recurrence, index: t.Term, value: t.Term, steps: int) -> t.Term:
    if steps > LONGEST:
        raise Unreadable(f"a derivative is followed through at most {LONGEST} steps of a recurrence")
    for k in range(steps):
        value = _step(rule, index + k if k else index, value)
    return value


def _new_symbol(name: str, shape: t.Shape, *nodes: t.Node) -> t.Sym:
    return t.fresh(t.Sym(name, shape), *nodes, taken=[n.name for n in t.walk(*nodes) if isinstance(n, t.Sym)])


def _by_member(body: t.Term, by: t.Term, member: t.At, rule: t.Recurrence, at: Token) -> t.Term:
    """Later members are written out from it, and earlier ones stay."""
    s = _new_symbol("s", member.shape, body, by, rule)
    bound = {name for node in t.walk(body) if node.binder for name in nodes_in(getattr(node, node.binder))}
    moved: dict[t.Node, t.Term] = {}
    for each in _members(body, rule):
        if not bound.isdisjoint(each.index.free | member.index.free):
            raise Unreadable(f"it is not clear how this depends on {text(member)}", at)
        if (gap := _gap(each, member)) is None:
            moved[each] = _onward(rule.sequence)(member, each, s)
        elif gap >= 0:
            moved[each] = _run(rule, member.index, s, gap)
    slope = derivative_by(rewritten(body, moved.get), by.replace(operand=s) if by is not member else s, at)
    return t.substitute(slope, {s: member})


def _onward(family: t.Family) -> t.Definition:
    """Of the two members and a value for the first. It only marks the place, until the whole formula is known."""
    start, end, z = (t.Sym(name, family.size) for name in "uvz")
    return t.Definition(ONWARD, (start, end, z), t.Function(ONWARD, family.size, family.size)(z))


def _marks(*nodes: t.Node) -> list[t.Apply]:
    uses = (each for each in t.walk(*nodes) if isinstance(each, t.Apply) and isinstance(each.function, t.Definition))
    return [each for each in uses if each.function.name == ONWARD and len(each.args) == 3]


def with_later_layers(p: Cursor, statement: t.Prop, premises: list[t.Prop]) -> t.Prop:
    """All the steps after the last member by which the formula differentiates are one unknown map."""
    assumed = [*premises, *[statement] * (p.notes.claimed is None)]
    if _marks(*assumed, *(_hypotheses(p, statement) if _rules(p, statement) else ())):
        raise Unreadable("an assumption on a derivative through many steps of a recurrence is not read")
    if not (marks := _marks(statement)):
        return statement
    written = exposed(statement, marks[0].function)
    starts, ends = ([each.args[k] for each in _marks(written)] for k in (0, 1))
    first, end = starts[0], ends[0]
    assert isinstance(first, t.At) and isinstance(end, t.At)
    gaps = {each: _gap(each, first) for each in starts if isinstance(each, t.At) and each.family is first.family}
    is_summed = not all(each.free <= written.free for each in (*starts, end))
    if len(set(ends)) > 1 or len(gaps) < len(set(starts)) or None in gaps.values() or is_summed:
        raise Unreadable("derivatives through many steps of a recurrence are checked only by neighbouring members")
    last, rule = max(gaps, key=lambda each: gaps[each] or 0), _rules(p, written)[first.family]
    rest = t.Function(rf"{ONWARD}_{{{latex(last)} \to {latex(end)}}}", end.shape, end.shape)

    def joined(node: t.Node) -> t.Term | None:
        if node not in _marks(node)[:1] or not isinstance(node, t.Apply) or not isinstance(start := node.args[0], t.At):
            return None
        return rest(_run(rule, start.index, node.args[2], _gap(last, start) or 0))

    found = rewritten(written, joined)
    p.notes.implied += [t.rel(last.index, "<=", end.index), *[t.Rel(end, "=", rest(last))] * (end in t.walk(found))]
    reading = f"the steps from {text(last)} to {text(end)} were read as any differentiable map"
    p.notes.warnings.append(reading)
    p.notes.doubts += [] if _is_absorbed(p, found, rest, end) else [reading]
    return found


def _is_absorbed(p: Cursor, statement: t.Prop, rest: t.Function, end: t.At) -> bool:
    """Whether it is seen only through a function of which nothing is known, so that it might as well be none."""
    nodes = list(t.walk(statement))
    users = [each for each in nodes if any(isinstance(u, t.Apply) and u.function is rest for u in each.children)]
    outer = {each.function if isinstance(each, t.Apply) else each for each in users}
    if len(outer) != 1 or not isinstance(f := outer.pop(), t.Function) or end.index.free & statement.free:
        return False
    said = [each for each in _hypotheses(p, statement) if f in each.free]
    return all(each in users for each in nodes if f in each.children) and said in ([], [t.Has(f, "differentiable")])


def _by_parameter(p: Cursor, body: t.Term, by: t.Term, rule: t.Recurrence, at: Token) -> t.Term | None:
    """The derivatives of the members are a sequence, with the recurrence that the chain rule gives."""
    family, start = rule.sequence, rule.sequence[rule.sequence.first]
    about = [each for each in _hypotheses(p, body) if family in each.free and each is not rule]
    given = [each.right for each in about if isinstance(each, t.Rel) and each.left is start and each.op == "="]
    if p.notes.claimed is None or len(given) < len(about) or by.shape[1] != 1 or family.size[1] != 1:
        return None
    if any(family in each.free for each in given) or _is_tied(p, body, by, [rule, *about]):
        return None
    shape = (family.size[0], by.shape[0])
    slopes = t.Family(rf"(D_{{{latex(by)}}} {family.name})", shape, family.first, None)
    s = _new_symbol("s", by.shape, body, by, rule, *given)

    def moving(u: t.Term) -> t.Term:
        def along(node: t.Node) -> t.Term | None:
            return node + slopes[node.index] * s if isinstance(node, t.At) and node.family is family else None

        shifted = t.substitute(u, {by: by + s}) if isinstance(by, t.Sym) else u
        return rewritten(exposed(shifted, family), along)

    def jacobian(u: t.Term) -> t.Term:
        return t.jacobian(t.Definition("", (s,), u), t.zero(by.shape))

    initial = jacobian(s if by is start else moving(given[0]) if given else start)
    step = t.Recurrence(rule.index, t.At(slopes, rule.member.index), jacobian(moving(rule.body)), rule.first)
    p.notes.implied += [step, t.Rel(slopes[family.first], "=", initial)]
    return t.substitute(derivative_by(moving(body), s, at), {s: t.zero(by.shape)})


def _is_tied(p: Cursor, body: t.Term, by: t.Term, own: list[t.Prop]) -> bool:
    """Whether an assumed equation lets something else move with the parameter."""
    return isinstance(by, t.Sym) and bool(tied_to(by, [each for each in _hypotheses(p, body) if each not in own]))
