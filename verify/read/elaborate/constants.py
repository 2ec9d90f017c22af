"""u = v + const and u ∝ v: the difference or the ratio is the same at a second value of the variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import alike
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Group, Letter, Listed, Product, Script, Sum, Tree, items
from verify.read.tex.tokens import Token, Tokens, split

WORDS = v.words("const constant constants cst cte konst")
PROPORTIONAL = r"\propto"


class Side(NamedTuple):
    tokens: Tokens  # without its constant
    constant: str = ""  # how that was joined to it: "+" or PROPORTIONAL


def is_constant(tokens: Tokens) -> bool:
    return "".join(token.words or token.text for token in tokens).lower().rstrip(". ") in WORDS


def _is_free_constant(p: Cursor, tree: Tree) -> bool:
    """An author may also declare a symbol of that name."""
    if not is_constant(tree.tokens):
        return False
    entry = p.scope.entry(name.key) if (name := as_name(tree)) else None
    return entry is None or entry.origin.kind == "inferred"


def _side(p: Cursor, tree: Tree) -> Side:
    if _is_free_constant(p, tree):
        return Side([tree.start.saying("0")], "+")
    if isinstance(tree, Sum | Product):
        parts, joint = (tree.terms, "+") if isinstance(tree, Sum) else (tree.factors, PROPORTIONAL)
        joins = ("+", "-") if joint == "+" else (r"\cdot", r"\times")
        first, last = (sign is None or sign.text in joins for sign in (tree.signs[0], tree.signs[-1]))
        if last and _is_free_constant(p, parts[-1]):
            return Side(tree.tokens[: -len(parts[-1].tokens) - bool(tree.signs[-1])], joint)
        if first and _is_free_constant(p, parts[0]):
            return Side(tree.tokens[len(parts[0].tokens) + (joint != "+" and bool(tree.signs[0])) :], joint)
    return Side(tree.tokens)


def up_to_a_constant(p: Cursor, left: Tree, sign: Token, right: Tree) -> t.Prop | None:
    """None for any other relation."""
    sides = [_side(p, left), _side(p, right)] if sign.text in ("=", PROPORTIONAL) else []
    joints = {sign.text, *(side.constant for side in sides)} & {"+", PROPORTIONAL}
    if not joints:
        return None
    if len(joints) > 1 or p.notes.claimed is None or sign != p.notes.claimed.sign:
        raise Unreadable("a relation up to a constant is checked only as a claim of its own", sign)
    u, w = alike([p.read(parse(side.tokens, sign)) for side in sides])
    shown, other = (u, w) if sides[0].constant and not sides[1].constant else (w, u)
    named = _arguments(p, p.notes.claimed.head or left.tokens)
    moving = named if not shown.free.isdisjoint(named) else _reals(shown) or _reals(other)
    if not moving:
        raise Unreadable("it is not clear in which variable this is constant", sign)
    taken: list[str] = []
    for each in moving:
        p.notes.second_values[each] = t.fresh(each, u, w, taken=[each.name, *taken])
        taken.append(p.notes.second_values[each].name)
    reading = f"the constant was taken not to depend on {', '.join(each.name for each in moving)}"
    p.notes.warnings.append(reading)
    is_sure = len(_reals(u, w)) == 1 and bool(shown.free) and all(each.kind == "real" for each in _symbols(u, w))
    p.notes.doubts += [] if is_sure else [reading]
    p.notes.derivatives += [(side, _value(each)) for side in (u, w) for each in moving]
    p.notes.has_total_derivative = True
    u2, w2 = t.substitute((u, w), p.notes.second_values)
    if joints == {"+"}:
        return t.Rel(u - w, "=", u2 - w2)
    if not u.is_scalar or not w.is_scalar:
        raise Unreadable("∝ between vectors or matrices is not checked", sign)
    fixed = [each for each in (*_factors(u), *_factors(w)) if each.free and each.free.isdisjoint(moving)]
    p.notes.implied += [t.rel(each, "!=", 0) for each in fixed]
    return t.And((t.Rel(u * w2, "=", u2 * w), t.Iff(t.rel(u, "=", 0), t.rel(w, "=", 0))))


def _value(variable: t.Sym | t.Family) -> t.Term:
    return variable if isinstance(variable, t.Sym) else variable[variable.first]


def _symbols(*sides: t.Term) -> list[t.Sym]:
    sizes = {size for each in t.variables(*sides) for size in each.free - {each}}
    return [each for each in t.variables(*sides) if isinstance(each, t.Sym) and each not in sizes]


def _reals(*sides: t.Term) -> list[t.Sym | t.Family]:
    """Or the whole numbers, if there is nothing else: k! ∝ k is about k."""
    families = [each for each in t.variables(*sides) if isinstance(each, t.Family)]
    reals: list[t.Sym | t.Family] = [*(each for each in _symbols(*sides) if each.kind == "real"), *families]
    return reals or [*_symbols(*sides)]


def _factors(value: t.Term) -> Iterator[t.Term]:
    match value:
        case t.Mul(left, right) | t.Div(left, right) if left.is_scalar:
            yield from (*_factors(left), *(_factors(right) if isinstance(value, t.Mul) else ()))
        case t.Neg(operand):
            yield from _factors(operand)
        case _:
            yield value


def _arguments(p: Cursor, head: Tokens) -> list[t.Sym | t.Family]:
    """The w of a chain that starts with f(w), log p(w | y) or -log q(w; θ)."""
    *name, bracket = spine(parse(head))
    letters = [each for each in name if isinstance(each, Letter)]
    if len(letters) != 1 or not isinstance(bracket, Group) or len(split(head, "+", "-")) > 1 + (head[0].text == "-"):
        return []
    if not isinstance(name[-1], Letter | Script):
        return []
    inside = bracket.inside
    while isinstance(inside, Listed) and inside.signs[0].text in ("|", ";"):
        inside = inside.parts[0]
    found: list[t.Sym | t.Family] = []
    for part in items(inside):
        argument = as_name(part)
        if argument and [script.label for script in argument.scripts] == ["^2"]:
            argument = argument._replace(scripts=())
        if not isinstance(symbol := argument and p.find(argument.key, argument.font), t.Sym):
            return []
        found.append(symbol)
    return found


def ranges_of(second: Mapping[t.Sym | t.Family, t.Sym | t.Family], hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """What is assumed of the variables holds of their second values, unless it would leave them no room to move."""
    about = [each for each in hypotheses if not each.free.isdisjoint(second)]
    return [t.substitute(each, second) for each in about if _leaves_room(each)]


def _leaves_room(hypothesis: t.Prop) -> bool:
    """A strict inequality does, and so does a bound by a number."""
    match hypothesis:
        case t.Rel(left, op, right):
            return op in ("<", ">", "!=") or (op != "=" and not (left.free and right.free))
        case t.Or(parts):
            return len(hypothesis.free) == 1 and len(parts) > 1
        case t.Every(body=body) | t.ForAll(body=body):
            return _leaves_room(body)
        case t.And(parts):
            return all(map(_leaves_room, parts))
    return isinstance(hypothesis, t.Is)
