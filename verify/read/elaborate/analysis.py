"""Optima over real values and `for some`, as the statements that they come to."""

from __future__ import annotations

from itertools import product

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import alike
from verify.read.elaborate.bound_variables import stem_of
from verify.read.elaborate.constants import ranges_of
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import tied_to
from verify.read.elaborate.indexing import MEMBER_LETTERS
from verify.read.elaborate.indices import range_conditions
from verify.read.elaborate.sets import Space, read_set
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Bars, Related, Tree
from verify.read.tex.tokens import cut, texts
from verify.terms.printing.text import text

SIDES = {r"\min": 1, r"\inf": 1, r"\max": -1, r"\sup": -1, r"\argmin": 1, r"\argmax": -1}
COUNTERS = frozenset("dijklmnstKMNT")  # may be whole numbers, unless the author says that they are real
MIRRORED = {"=": "=", r"\le": r"\ge", r"\ge": r"\le"}


def statement(p: Cursor, tree: Tree) -> t.Prop | None:
    if not isinstance(tree, Related) or len(tree.signs) != 1 or (sign := tree.signs[0].text) not in MIRRORED:
        return None
    if (same := _same_optima(p, tree)) is not None:
        return same
    for (own, other), said in ((tree.sides, sign), (tree.sides[::-1], MIRRORED[sign])):
        if own.tokens and own.start.text in (*SIDES, r"\arg") and other.tokens:
            return _optimum(p, own, said, other)
    return None


def _variable(p: Cursor, below: Tree) -> tuple[t.Sym, list[t.Prop]] | None:
    """Binds the variable of `x`, `x ∈ S`, `x > 0`, `‖x‖ ≤ 1` or `0 ≤ x ≤ 1`, and gives its constraints."""
    sides, signs = cut(below.tokens, v.RELATIONS)
    subject = parse(sides[len(sides) == 3])
    is_normed = isinstance(sized := spine(subject)[0], Bars) and sized.doubled and bool(signs)
    if (name := as_name(sized.children[0] if is_normed else subject)) is None or ("=" in texts(signs)) > is_normed:
        return None
    old = p.find(name.key, name.font)
    if is_normed and old is None:
        raise Undeclared(str(name), rf"let {name} \in \mathbb{{R}}^n", below.start)
    is_member = texts(signs) == [r"\in"]
    space = read_set(p, parse(sides[1])) if is_member else Space(getattr(old, "shape", t.SCALAR))
    if space.kind != "real" or space.doubt or (old is not None and getattr(old, "kind", "") != "real"):
        return None
    x = old if isinstance(old, t.Sym) and old.shape == space.shape else t.Sym(str(name), space.shape)
    is_bounded = any(x in each.prop.free for _, each in p.scope.hypotheses(x.free, lambda *_: False))
    entry = p.scope.declaring(x)
    may_count = str(name) in COUNTERS and (old is None or (entry is not None and entry.origin.kind == "inferred"))
    if not is_member and (is_bounded or may_count or (old is None and not signs)):
        raise Unreadable(rf"say over which set {name} runs, as in {name} \in \mathbb{{R}}", below.start)
    p.bound = p.binding(name, x)
    return x, space.constraints(x) if is_member else [p.condition(below)] if signs else []


def _optimum(p: Cursor, side: Tree, sign: str, other: Tree) -> t.Prop | None:
    inside = p.over(spine(side))
    word, scripts = _word(inside), inside.scripts()
    if word not in SIDES or [each.mark.text for each in scripts] != ["_"] or not inside.peek():
        return None
    if (found := _variable(inside, scripts[0].body)) is None:
        return None
    (x, allowed), body, value = found, inside.read_all(inside.items[inside.place :]), p.read(other)
    p.notes.implied += _not_empty(x, allowed)
    p.notes.optimized.add(stem_of(x.name))
    if not allowed and (allowed := _natural_domain(x, body)):
        p.notes.warnings.append(f"{word} was taken where {' and '.join(map(text, allowed))}")
    if x in value.free:
        raise Unreadable(f"the other side depends on {x.name}, over which the optimum is taken", other.start)
    held = tied_to(x, [each.prop for _, each in p.scope.hypotheses(x.free, lambda *_: False)])
    for name in sorted(each.name for each in held & body.free):
        p.notes.guesses.append(f"{word} holds {name} fixed, though it depends on {x.name}; give it by `define`")
    no_better: t.Relation = ">=" if SIDES[word] > 0 else "<="
    if "arg" in word:
        if isinstance(body, t.Add) and x not in body.terms[-1].free and body.shape == x.shape:
            p.notes.doubts.append(f"the last term may be added to the {word}; add brackets")
        point = alike([x, value])[1]
        p.notes.warnings.append(f"{word} was read as one optimal point, which need not be the only one")
        best = t.ForAll(x, t.given(*allowed, t.Rel(body, no_better, t.substitute(body, {x: point}))))
        return t.all_of(*t.substitute(tuple(allowed), {x: point}), best) if sign == "=" else None
    bound = t.ForAll(x, t.given(*allowed, t.Rel(body, no_better, value)))
    if word in (r"\min", r"\max") and sign == "=":
        return t.And((bound, t.exists(x, t.all_of(*allowed, t.Rel(value, no_better, body)))))
    slack = t.fresh(t.Sym(r"\epsilon"), bound, taken=[x.name])
    some = t.exists(x, t.all_of(*allowed, t.Rel(value + SIDES[word] * slack, no_better, body)))
    near = t.ForAll(slack, t.given(t.rel(slack, ">", 0), some))
    if sign == "=":
        return t.And((bound, near))
    p.notes.warnings += [f"in a bound, {word} need not be attained"] * (word in (r"\min", r"\max"))
    return bound if v.COMPARISONS[sign] == no_better else near


def for_some(p: Cursor, clause: Tree, tree: Tree) -> t.Prop:
    """A relation that holds for some ξ ∈ (a, b)."""
    if (found := _variable(p, clause)) is None or not found[1]:
        raise Unreadable(r"`for some` is checked only of a real number in a range, as in \xi \in (a, b)", clause.start)
    x, allowed = found
    p.notes.implied += _not_empty(x, allowed)
    return t.exists(x, t.all_of(*allowed, p.condition(tree)))


def _not_empty(x: t.Sym, allowed: list[t.Prop]) -> list[t.Prop]:
    """Whoever writes the interval from a to b means that it has a point."""
    ends: dict[str, list[tuple[t.Term, bool]]] = {"<": [], ">": []}
    for bound in t.conjuncts(*allowed):
        match bound:
            case t.Rel(left, "<" | "<=" | ">" | ">=" as op, right) if x in (left, right):
                ends[op[0] if left is x else "<>"[op[0] == "<"]].append((right if left is x else left, "=" in op))
    pairs = product(ends[">"], ends["<"])
    found = [t.rel(low, "<=" if has_low and has_high else "<", high) for (low, has_low), (high, has_high) in pairs]
    return [each for each in found if each.free and x not in each.free]


def _natural_domain(x: t.Sym, u: t.Term) -> list[t.Prop]:
    """Where its logarithms, roots and quotients have values, innermost first."""
    if x not in u.free or u.binder or isinstance(u, t.Cases):
        return []
    if isinstance(u, t.Apply) and isinstance(u.function, t.Definition):
        return _natural_domain(x, u.function.expand(*u.args))
    found = [each for part in u.children if isinstance(part, t.Term) for each in _natural_domain(x, part)]
    match u:
        case t.Func("log" | "sqrt" as name, operand) if operand.is_scalar:
            found.append(t.rel(operand, ">" if name == "log" else ">=", 0))
        case t.Div(_, denominator) if x in denominator.free:
            found.append(t.rel(denominator, "!=", 0))
    return list(dict.fromkeys(found))


def _same_optima(p: Cursor, tree: Related) -> t.Prop | None:
    """argmax u = argmin v, by what is enough over any set: u and v put all points in the same order."""
    sides = [_objective(p, each) for each in tree.sides]
    if sides[0] is None or sides[1] is None or texts(tree.signs) != ["="]:
        return None
    if p.notes.claimed is None:
        raise Unreadable("that two optimal points are equal is checked only as a claim", tree.start)
    (one, below, first), (other, also_below, second) = sides[0], sides[1]
    name = as_name(parse(cut(below.tokens, v.RELATIONS)[0][0]))
    if name is None or texts(below.tokens) != texts(also_below.tokens):
        return None
    x = p.find(name.key, name.font)
    if x is None and str(name) in MEMBER_LETTERS:
        x = p.notes.free_indices.setdefault(name.key, t.Sym(str(name), kind="integer"))
    u, w = (inside.read_all(inside.items[inside.place :]) for inside in (first, second))
    if not isinstance(x, t.Sym) or x not in u.free & w.free:
        raise Unreadable(f"it is not clear how both sides depend on {name}", below.start)
    about = [each.prop for _, each in p.scope.hypotheses(x.free, lambda *_: False) if x in each.prop.free]
    if (
        x.kind == "real"
        and about
        and (len(below.tokens) > len(name.head) or len(ranges_of({x: x}, about)) < len(about))
    ):
        p.notes.guesses.append(f"it is not clear whether what is assumed of {name} holds where it varies")
    p.notes.second_values[x] = y = t.fresh(x, u, w)
    p.notes.implied += range_conditions([x, y] if x.kind != "real" else [], u, w, *t.substitute((u, w), {x: y}))
    p.notes.derivatives += [(u, x), (w, x)] * (x.kind == "real")
    p.notes.has_total_derivative = True
    p.notes.by_convention(f"equal optimal points were read as: both sides put all values of {name} in the same order")
    better = (
        t.Rel(each, "<=" if sign > 0 else ">=", t.substitute(each, {x: y})) for sign, each in ((one, u), (other, w))
    )
    return t.Iff(*better)


def _objective(p: Cursor, side: Tree) -> tuple[int, Tree, Cursor] | None:
    """Of an argmin or argmax: its direction, what stands under it, and the place where its operand starts."""
    if not side.tokens or side.start.text not in (r"\arg", r"\argmin", r"\argmax"):
        return None
    inside = p.over(spine(side))
    word, scripts = _word(inside), inside.scripts()
    is_plain = word in SIDES and [each.mark.text for each in scripts] == ["_"] and inside.peek()
    return (SIDES[word], scripts[0].body, inside) if is_plain else None


def _word(p: Cursor) -> str:
    word = p.take().start.text
    return word + p.take().start.text[1:] if word == r"\arg" else word
