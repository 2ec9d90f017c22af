"""Primitives and partial sums that sympy proposes. The kernel checks each of them."""

from collections.abc import Callable
from typing import Any

from verify import terms as t

FUNCTIONS = ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh")


def by_sympy(method: Callable[[Any, Any], Any], body: t.Term, x: t.Sym) -> t.Term:
    """Raises `NotImplementedError` for what it cannot write."""
    symbols: dict[t.Term, Any] = {}

    def written(u: t.Term) -> Any:
        import sympy

        match u:
            case t.Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case _ if u.is_scalar and (u is x or x not in u.free):
                return symbols.setdefault(u, sympy.Symbol(f"s{len(symbols)}", positive=True))
            case t.Add(terms):
                return sum(map(written, terms))
            case t.Neg(a):
                return -written(a)
            case t.Mul(a, b):
                return written(a) * written(b)
            case t.Div(a, b):
                return written(a) / written(b)
            case t.Pow(a, b):
                return written(a) ** written(b)
            case t.Func(name, a):
                return getattr(sympy, name)(written(a))
        raise NotImplementedError

    def read(u: Any) -> t.Term:
        if u.is_Rational:
            return t.term(u.p) if u.q == 1 else t.term(u.p) / u.q
        if u.is_Symbol:
            return next(term for term, symbol in symbols.items() if symbol == u)
        if not (u.is_Add or u.is_Mul or u.is_Pow or type(u).__name__ in FUNCTIONS):
            raise NotImplementedError
        first, *rest = map(read, u.args)
        for each in rest:
            first = first + each if u.is_Add else first * each if u.is_Mul else first**each
        return first if rest else t.Func(type(u).__name__, first)

    if (found := method(written(body), written(x))) is None:
        raise NotImplementedError
    return read(found)
