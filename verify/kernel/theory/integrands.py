"""What the way that an integrand is written says of it, and what is taken for granted of its unknown functions.

On a bounded interval they are taken to be bounded. Elsewhere, one that is a factor is taken to vanish fast enough.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify import terms as t

JUMPLESS = (t.Sym, t.Num, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Transpose, t.Func, t.Norm, t.Extremum, t.Special)
JUMPLESS_IN_PARTS = (t.Entry, t.Table, t.Fold, t.Trace, t.Det, t.Inverse, t.Hadamard)


def is_unknown(node: t.Node) -> bool:
    """Whether it is a value or a derivative of an unknown function or density."""
    is_use = isinstance(node, t.Apply | t.Grad | t.Hess) and isinstance(node.function, t.Function)
    return is_use or isinstance(node, t.Partial | t.Density)


def expanded(node: t.Node) -> t.Node:
    """With its definitions written out. The derivative of a formula stands as the formula, which has its symbols."""
    done: dict[t.Node, t.Node] = {}

    def visit(part: t.Node) -> t.Node:
        if part not in done:
            match part:
                case t.Apply(t.Definition() as f, args):
                    done[part] = visit(f.expand(*args))
                case t.At(t.Definition() as f, at):
                    done[part] = visit(f.expand(at))
                case t.Grad(t.Definition() as f, at) | t.Hess(t.Definition() as f, at):
                    value = visit(f.expand(at))
                    assert isinstance(value, t.Term)
                    done[part] = t.Entry(value, t.ONE, t.ONE) * t.Fill(t.ONE, part.shape)
                case _:
                    done[part] = part if part.is_variable else part.map(visit)
        return done[part]

    return visit(node)


def unknowns(node: t.Node, x: t.Sym) -> Iterator[t.Node]:
    return (each for each in t.walk(expanded(node)) if is_unknown(each) and x in each.free)


def families_searched(node: t.Node, varies: Callable[[t.Node], bool]) -> list[t.Node]:
    """Those of which it takes a member at an index that varies, or over a range that does."""
    parts = list(t.walk(expanded(node)))
    members = [each for each in parts if isinstance(each, t.At) and varies(each.index)]
    folds = [each for each in parts if isinstance(each, t.Fold) and varies(each.first + each.last)]
    return [each.family for each in t.walk(*members, *folds) if isinstance(each, t.At)]


def is_a_formula_in(node: t.Node, varies: Callable[[t.Node], bool]) -> bool:
    """Whether it holds what varies outside its unknown functions."""
    if not varies(node) or is_unknown(node) or isinstance(node, t.Has):
        return False
    return node.is_variable or any(is_a_formula_in(each, varies) for each in node.children)


def is_continuous(node: t.Node, x: t.Sym, *, granted: bool = False) -> bool:
    """In x, wherever it has a value. With `granted`, if its unknown functions are."""
    match node:
        case _ if x not in node.free or (granted and is_unknown(node)):
            return True
        case t.Apply(t.Definition() as f, args):
            return is_continuous(f.expand(*args), x, granted=granted)
        case t.Pow(base, exponent) if x in base.free and x in exponent.free:  # 0^0 is a jump
            return False
        case t.Pow(base, exponent) if x in exponent.free:
            return isinstance(base, t.Num) and base.value > 0 and is_continuous(exponent, x, granted=granted)
        case t.Fold(_, _, one, other) | t.Entry(_, one, other) if x in one.free | other.free:
            return False
    parts = (is_continuous(each, x, granted=granted) for each in node.children)
    return isinstance(node, JUMPLESS + JUMPLESS_IN_PARTS) and all(parts)


def has_an_unknown_factor(node: t.Node, x: t.Sym) -> bool:
    """Whether its unknown functions of x can make it vanish. One that divides might cancel one that multiplies."""
    plain = expanded(node)
    return _can_vanish(plain, x) and not any(any(unknowns(each, x)) for each in _divisors(plain))


def _divisors(node: t.Node) -> Iterator[t.Node]:
    for part in t.walk(node):
        match part:
            case t.Pow(_, t.Num(power)) if power > 0:
                pass
            case t.Div(_, u) | t.Pow(u) | t.Inverse(u):
                yield u


def _can_vanish(node: t.Node, x: t.Sym) -> bool:
    """An unknown density is the exponential of an unknown function."""
    match node:
        case _ if x not in node.free:
            return False
        case _ if is_unknown(node):
            return True
        case t.Func("exp", u):
            moving = [each for each in (u.terms if isinstance(u, t.Add) else (u,)) if x in each.free]
            return all(map(is_unknown, moving))
        case t.Add(terms):
            return all(_can_vanish(each, x) for each in terms)
        case t.Mul(u, v) | t.Hadamard(u, v):
            return _can_vanish(u, x) or _can_vanish(v, x)
        case t.Pow(u, t.Num(power)) if power > 0:
            return _can_vanish(u, x)
        case t.Neg(u) | t.Div(u) | t.Transpose(u) | t.Entry(u) | t.Norm(u) | t.Func("sqrt", u) | t.Table(_, _, u):
            return _can_vanish(u, x)
        case t.Fold("sum", _, _, _, u) | t.Integral(_, _, _, u):
            return _can_vanish(u, x)
    return False


def integrates_an_unknown(u: t.Integral) -> bool:
    """As it is written. Only such an integral is ever taken to converge, so that `may_be_improper` sees each one."""
    # The normal form of a limit, or of the derivative of an integral, may put x into a function that did not hold it.
    moving = [each for each in t.walk(expanded(u.body)) if u.variable in each.free]
    return any(map(is_unknown, t.walk(*[each for each in moving if each.binder or is_unknown(each)])))


def may_be_improper(u: t.Integral, conditions: Callable[[t.Node], tuple[t.Prop, ...]]) -> bool:
    """Whether its convergence may ask more of its unknown functions than that they are bounded."""
    x = u.variable
    is_plain = u.lower and u.upper and not any(x in each.free for each in conditions(u.body))
    return integrates_an_unknown(u) and not (is_plain and is_continuous(u.body, x, granted=True))
