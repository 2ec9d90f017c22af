"""Derivatives by the chain rule. Where a term and its derivative below both have values, it is differentiable.

At the edge of its domain that is from the inside: x^(3/2) has the derivative 0 at 0.
"""

from collections.abc import Callable

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.maps import moved_use
from verify.kernel.theory.ranges import row_and_column
from verify.kernel.theory.table import operator_of

STRICT: dict[t.Relation, t.Relation] = {"<=": "<", ">=": ">"}


def unfolded(term: t.Term) -> t.Term | None:
    """A use of a definition, or a derivative of one, written out by one level. None for any other term."""
    match term:
        case t.Apply(t.Definition() as f, args):
            return f.expand(*args)
        case t.At(t.Definition() as f, index):
            return f.expand(index)
        case t.Grad(t.Definition() as f, at):
            return _gradient(f, at)
        case t.Hess(t.Definition(_, (x,)) as f, at):
            return t.Grad(t.Definition("", (x,), t.Grad(f, x)), at)
        case t.Apply(t.Section() as part, (at,)) if (value := t.Call.of(part, at).value) is not term:
            return value
        case t.Grad(t.Function() as g, at) if g.codomain != t.SCALAR:
            z = t.fresh(t.Sym("z", g.domain), term)
            return _gradient(t.Definition("", (z,), g(z)), at)
    return None


def _gradient(f: t.Definition, at: t.Term) -> t.Term:
    (x,) = f.params
    if x.is_scalar:
        return t.substitute(along(f.body, x, t.ONE), {x: at})
    a, b = row_and_column(f, at, x)
    if f.body.is_scalar:
        table = t.Table((a, b), x.shape, along(f.body, x, _unit(a, b, x.shape)))
    else:
        column = along(f.body, x, _unit(b, t.ONE, x.shape))
        table = t.Table((a, b), (x.shape[0], x.shape[0]), t.Entry(column, a, t.ONE))
    return t.substitute(table, {x: at})


def _unit(row: t.Term, column: t.Term, shape: t.Shape) -> t.Term:
    a, b = row_and_column(row, column)
    rows, columns = (t.Identity((dim, dim)) for dim in shape)
    return t.Table((a, b), shape, t.Entry(rows, a, row) * t.Entry(columns, b, column))


def along(term: t.Term, x: t.Sym, direction: t.Term) -> t.Term:
    """The derivative of `term` as `x` moves in `direction`."""
    return Motion(x, direction).of(term)


class Motion:
    """The symbol `x` moves in `direction`, and nothing else does."""

    unfolded = staticmethod(unfolded)  # for the theories, which this module imports

    def __init__(self, x: t.Sym, direction: t.Term) -> None:
        self.x, self.direction = x, direction
        self._done: dict[t.Term, t.Term] = {}

    def of(self, term: t.Term) -> t.Term:
        if term not in self._done:
            self._done[term] = self._of(term) if self.moves(term) else t.zero(term.shape)
        return self._done[term]

    def moves(self, *nodes: t.Node) -> bool:
        return any(self.x in node.free for node in nodes)

    def of_product(self, times: Callable[[t.Term, t.Term], t.Term], u: t.Term, v: t.Term) -> t.Term:
        pairs = ((u, (self.of(u), v)), (v, (u, self.of(v))))
        return t.Add(tuple(times(*pair) for moving, pair in pairs if self.moves(moving)))

    def _of(self, term: t.Term) -> t.Term:
        d = self.of
        if (plain := unfolded(term)) is not None:
            return d(plain)
        match term:
            case t.Operation():
                return operator_of(term).derivative(self, term)
            case self.x:
                return self.direction
            case t.Add(terms):
                return t.Add(tuple(d(each) for each in terms if self.moves(each)))
            case t.Neg() | t.Transpose():
                return term.map(d)
            case t.Entry(operand, row, column) if not self.moves(row, column):
                return t.Entry(d(operand), row, column)
            case t.Mul(u, v):
                return self.of_product(t.Mul, u, v)
            case t.Div(u, v):
                return d(u) / v - u * d(v) / v**2 if self.moves(v) else d(u) / v
            case t.Pow(t.Norm(u), t.Num(power)) if power >= 2:
                return term.exponent * t.Norm(u) ** (power - 2) * t.inner(u, d(u))
            case t.Pow(u, t.Num(power)) if power.denominator == 1:
                return term.exponent * u ** (power - 1) * d(u) if power else t.ZERO
            case t.Pow(u, power) if not self.moves(power):
                return power * u ** (power - 1) * d(u)
            case t.Pow(u, power):
                return term * (d(power) * t.Func("log", u) + power * d(u) / u)
            case t.Apply(t.Function() as f, (u,)) if term.is_scalar and not self.moves(f):  # a subgradient would not do
                return t.Cases(((t.Has(f, "differentiable"), t.inner(t.Grad(f, u), d(u))),))
            case t.Grad(t.Function() as f, u) if u.shape[1] == 1 and not self.moves(f):
                return t.Hess(f, u) * d(u)
            case t.Apply() | t.Grad() | t.Hess():
                return moved_use(self, term)
            case t.Table(_, size):
                a, b = row_and_column(term, self.direction)
                return t.Table((a, b), size, d(term.at(a, b)))
            case t.Fold("sum" | "prod" as op, index, first, last) if not self.moves(first, last):
                i = t.fresh(index, term, self.direction)
                if op == "sum":
                    return t.Fold("sum", i, first, last, d(term.at(i)))
                return term * t.Fold("sum", i, first, last, d(term.at(i)) / term.at(i))
            case t.Cases(branches):
                guards = [guard for guard, _ in branches]
                regions = [t.And((*map(t.negation, guards[:k]), guard)) for k, guard in enumerate(guards)]
                pairs = zip(regions, branches, strict=True)
                return t.Cases(tuple((self.inside(where), d(u)) for where, (_, u) in pairs))
        raise Rejected(f"no rule differentiates {type(term).__name__}")

    def inside(self, region: t.Prop) -> t.Prop:
        """A statement that keeps `region` true for all nearby x."""
        match region:
            case _ if not self.moves(region):
                return region
            case t.And(parts) | t.Or(parts):
                return type(region)(tuple(map(self.inside, parts)))
            case t.Has(t.Section(whole), name) if name in t.DIFFERENTIABLE and whole.first is None:
                return t.Has(whole, name)
            case t.Not(t.And(parts)):
                return self.inside(t.Or(tuple(map(t.negation, parts))))
            case t.Rel(left, op, right) if left.is_scalar:
                # Naming the derivatives requires the sides to be differentiable, hence continuous.
                slope = self.of(left - right)
                strictly = t.FALSE if op == "=" else t.Rel(left, STRICT.get(op, op), right)
                return t.And((t.Rel(slope, "=", slope), strictly))
        raise Rejected("no rule differentiates across this guard")
