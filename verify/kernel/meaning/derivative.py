"""Derivatives by the chain rule. Where a term and its derivative below both have values, it is differentiable."""

from verify.kernel.evidence import Rejected
from verify.terms import (
    FALSE,
    ONE,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Cases,
    Definition,
    Det,
    Diag,
    Div,
    Entry,
    Extremum,
    Fill,
    Fold,
    Func,
    Function,
    Grad,
    Hadamard,
    Has,
    Hess,
    Identity,
    Inverse,
    Matrix,
    Mul,
    Neg,
    Norm,
    Not,
    Num,
    Or,
    Pow,
    Prop,
    Rel,
    Relation,
    Shape,
    Sym,
    Table,
    Term,
    Trace,
    Transpose,
    all_of,
    fresh,
    inner,
    negation,
    rel,
    substitute,
    zero,
)

ROW, COLUMN = Sym("a", kind="integer"), Sym("b", kind="integer")
STRICT: dict[Relation, Relation] = {"<=": "<", ">=": ">"}


def unfolded(term: Term) -> Term | None:
    """A use of a definition, or a derivative of one, written out by one level. None for any other term."""
    match term:
        case Apply(Definition() as f, args):
            return f.expand(*args)
        case At(Definition() as f, index):
            return f.expand(index)
        case Grad(Definition() as f, at):
            return _gradient(f, at)
        case Hess(Definition(_, (x,)) as f, at):
            return Grad(Definition("", (x,), Grad(f, x)), at)
    return None


def _gradient(f: Definition, at: Term) -> Term:
    (x,) = f.params
    if x.is_scalar:
        return substitute(along(f.body, x, ONE), {x: at})
    a, b = fresh(ROW, f, at), fresh(COLUMN, f, at)
    if f.body.is_scalar:
        table = Table((a, b), x.shape, along(f.body, x, _unit(a, b, x.shape)))
    else:
        table = Table((a, b), (x.shape[0], x.shape[0]), Entry(along(f.body, x, _unit(b, ONE, x.shape)), a, ONE))
    return substitute(table, {x: at})


def _unit(row: Term, column: Term, shape: Shape) -> Term:
    a, b = fresh(ROW, row, column), fresh(COLUMN, row, column)
    rows, columns = shape
    return Table((a, b), shape, Entry(Identity((rows, rows)), a, row) * Entry(Identity((columns, columns)), b, column))


def along(term: Term, x: Sym, direction: Term) -> Term:
    """The derivative of `term` as `x` moves in `direction`."""
    done: dict[Term, Term] = {}

    def d(part: Term) -> Term:
        if part not in done:
            done[part] = rule(part) if x in part.free else zero(part.shape)
        return done[part]

    def rule(part: Term) -> Term:
        if (plain := unfolded(part)) is not None:
            return d(plain)
        match part:
            case Sym():
                return direction
            case Add(terms):
                return Add(tuple(d(each) for each in terms if x in each.free))
            case Neg() | Transpose() | Trace() | Diag() | Matrix():
                return part.map(d)
            case Fill(value, size):
                return Fill(d(value), size)
            case Entry(operand, row, column) if x not in row.free | column.free:
                return Entry(d(operand), row, column)
            case Mul(u, v) | Hadamard(u, v):
                pairs = ((u, (d(u), v)), (v, (u, d(v))))
                return Add(tuple(type(part)(*pair) for moving, pair in pairs if x in moving.free))
            case Div(u, v):
                return d(u) / v - u * d(v) / v**2 if x in v.free else d(u) / v
            case Pow(Norm(u), Num(power)) if power >= 2:
                return part.exponent * Norm(u) ** (power - 2) * inner(u, d(u))
            case Pow(u, Num(power)) if power.denominator == 1:
                return part.exponent * u ** (power - 1) * d(u) if power else ZERO
            case Pow(u, power) if x not in power.free:
                return power * u ** (power - 1) * d(u)
            case Pow(u, power):
                return part * (d(power) * Func("log", u) + power * d(u) / u)
            case Func(name, u):
                return _each(_slope(name, u), d(u))
            case Norm(u):
                return inner(u, d(u)) / part
            case Inverse(u):
                return -(part * d(u) * part)
            case Det(u):
                return part * Trace(Inverse(u) * d(u))
            case Apply(Function() as f, (u,)):
                return Cases(((Has(f, "differentiable"), inner(Grad(f, u), d(u))),))  # a subgradient would not do
            case Grad(Function() as f, u) if u.shape[1] == 1:
                return Hess(f, u) * d(u)
            case Table(_, size):
                a, b = (fresh(index, part, direction) for index in (ROW, COLUMN))
                return Table((a, b), size, d(part.at(a, b)))
            case Fold("sum" | "prod" as op, index, first, last) if x not in first.free | last.free:
                i = fresh(index, part, direction)
                if op == "sum":
                    return Fold("sum", i, first, last, d(part.at(i)))
                return part * Fold("sum", i, first, last, d(part.at(i)) / part.at(i))
            case Extremum(op, terms):
                wins = [[rel(u, "<" if op == "min" else ">", v) for v in terms if v is not u] for u in terms]
                return Cases(tuple((inside(all_of(*guards)), d(u)) for guards, u in zip(wins, terms, strict=True)))
            case Cases(branches):
                guards = [guard for guard, _ in branches]
                regions = [And((*map(negation, guards[:k]), guard)) for k, guard in enumerate(guards)]
                return Cases(tuple((inside(where), d(u)) for where, (_, u) in zip(regions, branches, strict=True)))
        raise Rejected(f"no rule differentiates {type(part).__name__}")

    def inside(region: Prop) -> Prop:
        """A statement that keeps `region` true for all nearby x."""
        match region:
            case _ if x not in region.free:
                return region
            case And(parts) | Or(parts):
                return type(region)(tuple(map(inside, parts)))
            case Not(And(parts)):
                return inside(Or(tuple(map(negation, parts))))
            case Rel(left, op, right) if left.is_scalar:
                # Naming the derivatives requires the sides to be differentiable, hence continuous.
                slope = d(left - right)
                strictly = FALSE if op == "=" else Rel(left, STRICT.get(op, op), right)
                return And((Rel(slope, "=", slope), strictly))
        raise Rejected("no rule differentiates across this guard")

    return d(term)


def _each(left: Term, right: Term) -> Term:
    return left * right if left.is_scalar else Hadamard(left, right)


def _slope(name: str, u: Term) -> Term:
    if not u.is_scalar:
        a, b = fresh(ROW, u), fresh(COLUMN, u)
        return Table((a, b), u.shape, _slope(name, Entry(u, a, b)))
    match name:
        case "log":
            return 1 / u
        case "sqrt":
            return 1 / (2 * Func("sqrt", u))
        case "tanh":
            return 1 - Func("tanh", u) ** 2
        case "cos":
            return -Func("sin", u)
    return Func({"exp": "exp", "sinh": "cosh", "cosh": "sinh", "sin": "cos"}[name], u)
