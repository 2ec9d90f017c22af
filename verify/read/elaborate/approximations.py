"""Approximations that have an exact reading: a Taylor polynomial, and a limit as a count grows."""

from __future__ import annotations

from contextlib import suppress
from math import factorial

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import alike
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Group, Sum, Tree
from verify.read.tex.tokens import Token, Tokens, texts, tokenize
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

ORDER_SIGNS = ("O", r"\mathcal{O}")
COUNTS = tuple("nmNMKT")
HIGHEST_DEGREE = 7


def approximation(p: Cursor, left: Tree, sign: Token, right: Tree) -> t.Prop | None:
    """u ≈ P, u = P + ⋯ and u = P + O(hᵏ), where P is a polynomial and u is not. None for any other relation."""
    if p.notes.claimed is None or sign != p.notes.claimed.sign or sign.text not in ("=", r"\approx"):
        return None
    right, rest = _without_rest(right)
    if rest is None and sign.text == "=":
        return None
    with suppress(Unreadable, t.ShapeError):
        u, polynomial = alike([p.read(left), p.read(right)])
        small = None if rest is None or texts(rest.tokens) == [v.DOTS] else p.read(rest)
        if u.is_scalar and polynomial.is_scalar:
            found = _expanded(p, u, polynomial, small)
            return _for_large_counts(p, u, polynomial) if found is None and rest is None else found
    return None


def _for_large_counts(p: Cursor, u: t.Term, limit: t.Term) -> t.Prop | None:
    """(1 - 1/n)ⁿ ≈ 1/e."""
    gone = [each for each in t.variables(u) if each not in limit.free]
    if len(gone) != 1 or not isinstance(n := gone[0], t.Sym) or n.name not in COUNTS or not limit.free <= u.free:
        return None
    if not n.is_scalar or any(n in each.free for each in u.free - {n}):  # a size can't grow
        return None
    p.notes.warnings.append(reading := f"≈ was read as the limit for large {n.name}")
    p.notes.doubts.append(f"{reading}, though it may be another approximation")
    _note_other_regime(p, n, r"\infty")
    return t.Rel(t.Limit(n, None, "below", u), "=", limit)


def _note_other_regime(p: Cursor, x: t.Sym, point: str) -> None:
    """What holds near one point is not what the text claims near another."""
    for each in p.notes.claimed.regimes if p.notes.claimed else ():
        if each.letter == x.name and _spelled(each.point) != _spelled(standardized(tokenize(point))):
            p.notes.guesses.append(f"the text may mean the approximation for other values of {x.name}")


def _spelled(point: Tokens) -> str:
    return "".join(texts(point)).removeprefix("+")


def _without_rest(side: Tree) -> tuple[Tree, Tree | None]:
    """The dots at its end, or what its last term says the order of."""
    if isinstance(side, Sum) and side.signs[-1] is not None:
        last = side.terms[-1]
        shorter = parse(side.tokens[: -len(last.tokens) - 1])
        match spine(last):
            case [dots] if texts(dots.tokens) == [v.DOTS]:
                return shorter, dots
            case [order, Group(inside)] if order.start.text in ORDER_SIGNS and len(order.tokens) == 1:
                return shorter, inside
    return side, None


def _expanded(p: Cursor, u: t.Term, polynomial: t.Term, small: t.Term | None) -> t.Prop | None:
    reals = [each for each in t.variables(u) if isinstance(each, t.Sym) and each.kind == "real"]
    moving = [x for x in reals if _degree(polynomial, {x}) and _degree(u, {x}) is None and not x.is_random]
    moving = [x for x in moving if small is None or x in small.free]
    degree, order = (None if each is None else _degree(each, set(moving)) for each in (polynomial, _powers(small)))
    if not moving or degree is None or max(degree, order or 0) > HIGHEST_DEGREE or (small is not None and not order):
        return None
    centre = {x: _centre(polynomial, x) for x in moving}
    if small is not None and (not small.free <= polynomial.free or not _is_power_of(small, centre)):
        return None
    s = t.fresh(t.Sym("s"), u, polynomial)
    slopes = [t.substitute(u, {x: s * x if a is None else a + s * (x - a) for x, a in centre.items()})]
    while len(slopes) <= max(degree, order or 0):
        slopes.append(t.derivative(slopes[-1], s))
    terms = [t.substitute(each, {s: t.ZERO}) for each in slopes]
    terms = [each if k < 2 else t.ONE / factorial(k) * each for k, each in enumerate(terms)]
    where = ", ".join(f"{x.name} = {text(a or t.ZERO)}" for x, a in centre.items())
    p.notes.warnings.append(reading := f"the right side was read as a Taylor polynomial about {where}")
    for x, a in centre.items():
        _note_other_regime(p, x, latex(a or t.ZERO))
    # A line, or a polynomial about no named point, may be any kind of fit.
    is_plain = degree > 1 and (any(centre.values()) or any(isinstance(f, t.Function) for f in u.free))
    is_inferred = all((entry := p.scope.declaring(x)) and entry.origin.kind == "inferred" for x in moving)
    p.notes.doubts += [] if is_plain and is_inferred else [f"{reading}, though it may be another approximation"]
    p.notes.derivatives += [(side, x) for side in (u, polynomial) for x in moving]
    p.notes.has_total_derivative = True
    # The rest is of the order of the next term, which therefore stands on both sides and needs a value.
    return t.Rel(t.Add(tuple(terms)), "=", polynomial + terms[-1] if (order or 0) > degree else polynomial)


def _powers(small: t.Term | None) -> t.Term | None:
    """‖h‖³ as a polynomial of that degree."""
    match small:
        case t.Pow(t.Norm(h), n):
            return t.Pow(t.Entry(h, t.ONE, t.ONE), n)
    return small


def _is_power_of(small: t.Term, centre: dict[t.Sym, t.Term | None]) -> bool:
    base = small.base if isinstance(small, t.Pow) else small
    base = base.operand if isinstance(base, t.Norm) else base
    (x, a), *others = centre.items()
    return not others and (base is x if a is None else _offset(base, x) is a)


def _degree(u: t.Term, xs: set[t.Sym]) -> int | None:
    """As it is written. None if it is no polynomial in them."""
    if xs.isdisjoint(u.free) or u in xs:
        return int(u in xs)
    match u:
        case t.Apply(t.Definition() as f, args):
            return _degree(f.expand(*args), xs)
        case t.Pow(t.Norm(a), t.Num(n)) if n == 2:
            return _degree(t.inner(a, a), xs)
        case t.Pow(a, t.Num(n)) if n >= 0 and n.denominator == 1:
            return None if (inner := _degree(a, xs)) is None else inner * int(n)
        case t.Div(a, b) if xs.isdisjoint(b.free):
            return _degree(a, xs)
        case t.Neg(a) | t.Transpose(a) | t.Entry(a) | t.Fold("sum", body=a):
            return _degree(a, xs)
        case t.Add() | t.Mul():
            parts = [_degree(each, xs) for each in u.children if isinstance(each, t.Term)]
            known = [each for each in parts if each is not None]
            return None if None in parts else max(known) if isinstance(u, t.Add) else sum(known)
    return None


def _offset(u: t.Node, x: t.Sym) -> t.Term | None:
    """The a of x - a."""
    match u:
        case t.Add((first, a)) if first is x and x not in a.free:
            return a.operand if isinstance(a, t.Neg) else -a
    return None


def _centre(polynomial: t.Term, x: t.Sym) -> t.Term | None:
    """The a, if x stands only in factors x - a."""
    offsets = {_offset(each, x) for each in t.walk(polynomial) if x in each.children and each is not polynomial}
    return offsets.pop() if len(offsets) == 1 and x not in polynomial.children else None
