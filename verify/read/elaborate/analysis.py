"""An optimum over real values, that is a whole side: the statement that it comes to."""

from __future__ import annotations

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import alike
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import tied_to
from verify.read.elaborate.sets import Space, read_set
from verify.read.errors import Unreadable
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Related, Tree
from verify.read.tex.tokens import cut, texts

SIDES = {r"\min": 1, r"\inf": 1, r"\max": -1, r"\sup": -1, r"\argmin": 1, r"\argmax": -1}
COUNTERS = frozenset("dijklmnstKMNT")  # may be whole numbers, unless the author says that they are real
MIRRORED = {"=": "=", r"\le": r"\ge", r"\ge": r"\le"}


def statement(p: Cursor, tree: Tree) -> t.Prop | None:
    if not isinstance(tree, Related) or len(tree.signs) != 1 or (sign := tree.signs[0].text) not in MIRRORED:
        return None
    for (own, other), said in ((tree.sides, sign), (tree.sides[::-1], MIRRORED[sign])):
        if own.tokens and own.start.text in (*SIDES, r"\arg") and other.tokens:
            return _optimum(p, own, said, other)
    return None


def _variable(p: Cursor, below: Tree) -> tuple[t.Sym, list[t.Prop]] | None:
    """Binds the variable of `x`, `x ∈ S`, `x > 0` or `0 ≤ x ≤ 1`, and gives its constraints."""
    sides, signs = cut(below.tokens, v.RELATIONS)
    if (name := as_name(parse(sides[len(sides) == 3]))) is None or "=" in texts(signs):
        return None
    old = p.find(name.key, name.font)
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
    word = inside.take().start.text
    word += inside.take().start.text[1:] if word == r"\arg" else ""
    scripts = inside.scripts()
    if word not in SIDES or [each.mark.text for each in scripts] != ["_"] or not inside.peek():
        return None
    if (found := _variable(inside, scripts[0].body)) is None:
        return None
    (x, allowed), body, value = found, inside.read_all(inside.items[inside.place :]), p.read(other)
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
    if sign != "=":  # that would also have to say that there is an optimum
        return None
    bound = t.ForAll(x, t.given(*allowed, t.Rel(body, no_better, value)))
    if word in (r"\min", r"\max"):
        return t.And((bound, t.exists(x, t.all_of(*allowed, t.Rel(value, no_better, body)))))
    slack = t.fresh(t.Sym(r"\epsilon"), bound, taken=[x.name])
    near = t.exists(x, t.all_of(*allowed, t.Rel(value + SIDES[word] * slack, no_better, body)))
    return t.And((bound, t.ForAll(slack, t.given(t.rel(slack, ">", 0), near))))
