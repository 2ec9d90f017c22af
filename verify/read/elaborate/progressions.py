"""Terms on both sides of dots that differ only in numbers which move by one: a_t a_{t-1} ... a_1, n (n-1) ... 1."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from verify.terms import ONE, Add, Apply, At, Entry, Fold, Mul, Neg, Node, Num, Pow, Sym, Term, fresh, term

Linear: TypeAlias = dict[Term, Fraction]  # the coefficient of each part, and of ONE
LEAST = {"natural": 0, "count": 1}


class Change(NamedTuple):
    """A place in which two terms differ."""

    path: tuple[int, ...]
    start: Term
    by: Linear
    is_index: bool


class Progression(NamedTuple):
    whole: Fold
    written: int  # how many of the terms before the dots it covers
    may_run_backwards: bool  # for some values of its symbols, its end comes before its start


def linear(value: Term) -> Linear:
    match value:
        case Num(number):
            return {ONE: number} if number else {}
        case Neg(operand):
            return _combined((-1, linear(operand)))
        case Add(parts):
            return _combined(*((1, linear(part)) for part in parts))
        case Mul(Num(number), operand):
            return _combined((number, linear(operand)))
    return {value: Fraction(1)}


def _combined(*parts: tuple[int | Fraction, Linear]) -> Linear:
    total: Linear = {}
    for factor, part in parts:
        for key, coefficient in part.items():
            total[key] = total.get(key, Fraction(0)) + factor * coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def _as_term(form: Linear) -> Term:
    parts = []
    for key, coefficient in sorted(form.items(), key=lambda each: (each[1] < 0, each[0] is ONE)):
        size = term(abs(coefficient)) if key is ONE else key if abs(coefficient) == 1 else abs(coefficient) * key
        parts.append(size if coefficient > 0 else Neg(size))
    return Add(tuple(parts)) if parts[1:] else parts[0] if parts else term(0)


def _is_whole(form: Linear) -> bool:
    return all(c.denominator == 1 and (key is ONE or getattr(key, "kind", "real") != "real") for key, c in form.items())


def _changes(old: Node, new: Node, path: tuple[int, ...] = (), is_index: bool = False) -> list[Change] | None:
    """None if they differ in more than whole numbers."""
    if old is new:
        return []
    if not isinstance(old, Term) or not isinstance(new, Term):
        return None
    if old.is_scalar and new.is_scalar and _is_whole(by := _combined((1, linear(new)), (-1, linear(old)))):
        return [Change(path, old, by, is_index)] if by else []
    if type(old) is not type(new) or old.binder or old.is_variable or len(old.children) != len(new.children):
        return None
    if _plain_fields(old) != _plain_fields(new):
        return None
    found: list[Change] = []
    for place, pair in enumerate(zip(old.children, new.children, strict=True)):
        if (inside := _changes(*pair, (*path, place), _is_index(old, place))) is None:
            return None
        found += inside
    return found


def _plain_fields(node: Node) -> list[object]:
    return [len(each) if isinstance(each, tuple) else each for each in node.fields if not isinstance(each, Node)]


def _is_index(node: Node, place: int) -> bool:
    if isinstance(node, Apply) and place:
        return any(each.kind != "real" for each in getattr(node.function, "params", ())[place - 1 : place])
    return isinstance(node, At | Entry) and place > 0


def _put(node: Term, values: dict[tuple[int, ...], Term], path: tuple[int, ...] = ()) -> Term:
    if path in values or not any(each[: len(path)] == path for each in values):
        return values.get(path, node)
    places = iter(range(len(node.children)))
    return node.map(lambda child: _put(child, values, (*path, next(places))))


def _with_first_powers(written: Term, last: Term) -> Term:
    """The β of β g_{t-1} is β^1, if the last term has β^{t-1}."""
    match written, last:
        case _, Pow(base) if base is written:
            return Pow(base, ONE)
        case Mul(a, b), Mul(c, d):
            return Mul(_with_first_powers(a, c), _with_first_powers(b, d))
    return written


def _without_idle_powers(value: Term) -> Term:
    match value:
        case Pow(base, Num(power)) if power in (0, 1):
            return base if power else ONE
        case Mul(left, right):
            left, right = _without_idle_powers(left), _without_idle_powers(right)
            return right if left is ONE else left if right is ONE else Mul(left, right)
    return value


def is_written(expected: Term, written: Term) -> bool:
    return [] in (_changes(expected, written), _changes(_without_idle_powers(expected), written))


def progression(op: Literal["sum", "prod"], before: Sequence[Term], last: Term) -> Progression | None:
    """None unless every term of the same form before the dots is in step."""
    before = [*before[:-1], _with_first_powers(before[-1], last)]
    changes = _changes(before[-1], last)
    if not changes:
        return None
    lead = next((each for each in changes if each.is_index), changes[0])
    if any(each.by not in (lead.by, _combined((-1, lead.by))) for each in changes):
        return None
    turns = {each.path: 1 if each.by == lead.by else -1 for each in changes}

    def moved(by: Linear) -> Term:
        places = {c.path: _as_term(_combined((1, linear(c.start)), (turns[c.path], by))) for c in changes}
        return _put(before[-1], places)

    direction = _direction(lead)
    for step in (1, -1):
        if before[1:] and is_written(moved({ONE: Fraction(-step)}), before[-2]):
            direction, written = step, 2
            break
    else:
        written = 1
    while before[written:] and is_written(moved({ONE: Fraction(-direction * written)}), before[-written - 1]):
        written += 1
    is_out_of_step = bool(before[written:]) and _changes(before[-written], before[-written - 1]) is not None
    if not direction or is_out_of_step or (written == 1 and not lead.is_index):
        return None
    origin = linear(lead.start) if _is_whole(linear(lead.start)) else {ONE: Fraction(direction * (written - 1))}
    ends = [_combined((1, origin), (direction * (1 - written), linear(ONE))), _combined((1, origin), (1, lead.by))]
    low, high = ends[::direction]
    index = fresh(Sym("i", kind="integer"), last, *before)
    whole = Fold(op, index, _as_term(low), _as_term(high), moved(_combined((1, linear(index)), (-1, origin))))
    length = _combined((1, high), (-1, low), (1, linear(ONE)))
    if set(length) <= {ONE} and length.get(ONE, 0) <= written:
        return None
    return Progression(whole, written, _may_be_negative(length))


def _direction(change: Change) -> int:
    """Up or down, by the ends alone. 0 if they do not say, as in a_s ... a_t."""
    start, end = linear(change.start), _combined((1, linear(change.start)), (1, change.by))
    if (set(start) <= {ONE}) != (set(end) <= {ONE}):
        signs = {c > 0 for key, c in (start | end).items() if key is not ONE}
        return 0 if True not in signs else 1 if set(start) <= {ONE} else -1
    signs = {c > 0 for key, c in change.by.items() if key is not ONE or len(change.by) == 1}
    return 0 if len(signs) != 1 else 1 if True in signs else -1


def _may_be_negative(form: Linear) -> bool:
    symbols = {key: c for key, c in form.items() if key is not ONE}
    kinds = {key: getattr(key, "kind", "") for key in symbols}
    if any(c < 0 or kinds[key] not in LEAST for key, c in symbols.items()):
        return True
    return form.get(ONE, 0) + sum(c * LEAST[kinds[key]] for key, c in symbols.items()) < 0
