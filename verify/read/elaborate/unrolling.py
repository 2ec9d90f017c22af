"""Derivatives through a recurrence h_{t+1} = F(h_t): by an earlier member, or by a parameter of F."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from verify import terms as t
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import tied_to
from verify.read.elaborate.immediate import may_be_immediate
from verify.read.elaborate.variation import derivative_by, exposed, rewritten
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms.node import nodes_in
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

ONWARD = r"\Phi"  # the map from a member to one that is an unknown number of steps later
ONE_STEP = "a partial derivative holds the earlier members of the recurrence fixed"
LONGEST = 6  # steps that are written out


def through_recurrence(p: Cursor, body: t.Term, by: t.Term, at: Token, *, is_total: bool) -> t.Term | None:
    """None where no recurrence stands between the two."""
    rules = _rules(p, body)
    used = [each for each in rules.values() if each.sequence in body.free]
    if len(used) != 1 or not _is_plain(rule := used[0], rules):
        return None
    if (found := _through(p, body, by, rule, at, is_total=is_total)) is not None:
        p.notes.derivatives.append((body, rule.sequence[rule.sequence.first]))  # nothing else may move with it
    return found


def refuse_second_derivative(p: Cursor, body: t.Term, at: Token) -> None:
    """What stands for a derivative through many steps would be held fixed."""
    slopes = {each.sequence for each in p.notes.implied if isinstance(each, t.Recurrence)}
    if slopes & body.free or _marks(body):
        raise Unreadable("a derivative through many steps of a recurrence is not differentiated again", at)


def _through(p: Cursor, body: t.Term, by: t.Term, rule: t.Recurrence, at: Token, *, is_total: bool) -> t.Term | None:
    whole, family = by.operand if isinstance(by, t.Entry) else by, rule.sequence
    s = _new_symbol("s", whole.shape, body, by, rule)
    if isinstance(whole, t.At) and whole.family is family:
        members = _members(written := exposed(body, family), rule)
        if members == [whole]:
            return None
        if whole is family[family.first] and None in [_gap(each.index, whole.index) for each in members]:
            return _by_parameter(p, written, by, rule, at) if by is whole else None
        moved = _from_member(written, whole, s, rule, at)
        if s not in moved.free:  # the step may be meant to be undone
            p.notes.by_convention(f"the members before {text(whole)} were held fixed")
    elif (index := _index_of(whole)) is not None and (lag := _lag(whole.children[0], rule)) is not None:
        equations = (each for each in _hypotheses(p, body) if isinstance(each, t.Rel) and each.op == "=")
        if any({family, whole.children[0]} <= each.free for each in equations):
            return None  # it may enter the first member too
        made = t.At(family, index + lag if lag else index)  # the one member that it enters directly
        step = t.substitute(rule.body, {rule.index: made.index - rule.offset if rule.offset else made.index})
        p.notes.implied += [t.rel(made.index, ">", family.first)] * bool(lag <= 0 and index.free)
        value, written = (exposed(_with_value(each, whole, s, at), family) for each in (step, body))
        moved = _from_member(written, made, value, rule, at)
    else:
        # In ∂F(h_t, w)/∂w the member is held. In ∂h_t/∂w and ∂L/∂w it usually is not.
        is_named = isinstance(body, t.At | t.Apply) and all(_is_a_count(u) for u in body.children[1:])
        is_followed = isinstance(by, t.Sym) and by in rule.body.free and (is_total or is_named)
        if not is_followed:
            return None
        direct = _last_step(body, rule)
        if by in direct.free and may_be_immediate(p, at) and p.notes.forks.takes(ONE_STEP, at):
            return derivative_by(direct, by, at)
        return _by_parameter(p, exposed(body, family), by, rule, at)
    return t.substitute(derivative_by(moved, s if by is whole else by.replace(operand=s), at), {s: whole})


def _last_step(body: t.Term, rule: t.Recurrence) -> t.Term:
    """A member as its step makes it from the one before. Any other term stays."""
    if not isinstance(body, t.At) or body is rule.sequence[rule.sequence.first]:
        return body
    return t.substitute(rule.body, {rule.index: body.index - rule.offset if rule.offset else body.index})


def _is_a_count(u: t.Node) -> bool:
    return all(getattr(each, "kind", "real") != "real" for each in u.free)


def _index_of(u: t.Node) -> t.Term | None:
    """Of a member of a family, or of a definition with an index."""
    match u:
        case t.At(_, index) | t.Apply(t.Definition(_, (t.Sym(kind="integer"),)), (index,)):
            return index
    return None


def _uses(source: t.Node, u: t.Term) -> dict[t.Node, t.Term]:
    """With their indices."""
    return {each: index for each in t.walk(u) if (index := _index_of(each)) and each.children[0] is source}


def _lag(source: t.Node, rule: t.Recurrence) -> int | None:
    """By how much the index of a member exceeds that of what it is made with."""
    lags = {_gap(rule.member.index, index) for index in _uses(source, exposed(rule.body, source)).values()}
    return lags.pop() if len(lags) == 1 else None


def _with_value(u: t.Term, member: t.Term, value: t.Term, at: Token) -> t.Term:
    source, index = member.children[0], _index_of(member)
    assert index is not None
    written = exposed(u, source)
    gaps = {use: _gap(other, index) for use, other in _uses(source, written).items()}
    is_derived = isinstance(source, t.Definition)  # so that a far one comes from a far member of the sequence
    if any(not use.free <= written.free or (gap is None and not is_derived) for use, gap in gaps.items()):
        raise Unreadable(f"it is not clear how this depends on {text(member)}", at)
    return rewritten(written, lambda node: value if gaps.get(node) == 0 else None)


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
    is_first_order = all(
        _gap(rule.member.index, each.index) == 1 for each in _members(exposed(rule.body, rule.sequence), rule)
    )
    others = [each for each in rules.values() if each is not rule]
    is_alone = not any(rule.sequence in each.body.free or each.sequence in rule.body.free for each in others)
    return is_first_order and is_alone and rule.first + rule.offset == rule.sequence.first + 1


def _gap(later: t.Term, earlier: t.Term) -> int | None:
    """How many steps lie between two indices, if that is a number."""
    counts: Counter[t.Term] = Counter()
    total = Fraction(0)
    waiting = [(later, 1), (earlier, -1)]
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


def _from_member(body: t.Term, member: t.At, value: t.Term, rule: t.Recurrence, at: Token) -> t.Term:
    """With this value for the member. Later ones are written out from it, and earlier ones stay."""
    bound = {name for node in t.walk(body) if node.binder for name in nodes_in(getattr(node, node.binder))}
    moved: dict[t.Node, t.Term] = {}
    for each in _members(body, rule):
        gap = _gap(each.index, member.index)
        if not bound.isdisjoint(each.index.free | member.index.free) or (gap is None and not each.index.free):
            raise Unreadable(f"it is not clear how this depends on {text(member)}", at)
        if gap is None:
            moved[each] = _onward(rule.sequence)(member, each, value)
        elif gap >= 0:
            moved[each] = _run(rule, member.index, value, gap)
    return rewritten(body, moved.get)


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
    gaps = {
        each: _gap(each.index, first.index) for each in starts if isinstance(each, t.At) and each.family is first.family
    }
    is_summed = not all(each.free <= written.free for each in (*starts, end))
    if len(set(ends)) > 1 or len(gaps) < len(set(starts)) or None in gaps.values() or is_summed:
        raise Unreadable("derivatives through many steps of a recurrence are checked only by neighbouring members")
    last, rule = max(gaps, key=lambda each: gaps[each] or 0), _rules(p, written)[first.family]
    rest = t.Function(rf"{ONWARD}_{{{latex(last)} \to {latex(end)}}}", end.shape, end.shape)

    def joined(node: t.Node) -> t.Term | None:
        if node not in _marks(node)[:1] or not isinstance(node, t.Apply) or not isinstance(start := node.args[0], t.At):
            return None
        return rest(_run(rule, start.index, node.args[2], _gap(last.index, start.index) or 0))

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
    bounds = [each for each in _hypotheses(p, end) if isinstance(each, t.Rel)]
    if any(end.index.free & (each.right if ">" in each.op else each.left).free for each in bounds):  # it may be earlier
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
