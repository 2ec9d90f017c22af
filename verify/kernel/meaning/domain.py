"""Side conditions: what must hold for each term in a statement to have a value."""

from verify.kernel.meaning.derivative import unfolded
from verify.terms import (
    ONE,
    And,
    Apply,
    At,
    Cases,
    Definition,
    Div,
    Entry,
    Every,
    Family,
    Fold,
    ForAll,
    Func,
    Function,
    Grad,
    Has,
    Hess,
    Implies,
    Inverse,
    Is,
    Minimizes,
    Node,
    Num,
    Or,
    Pow,
    Prop,
    Recurrence,
    Sym,
    Table,
    Tends,
    Term,
    all_of,
    fresh,
    meaning,
    negation,
    rel,
    term,
)


class Domain:
    def __init__(self) -> None:
        self._cache: dict[Node, tuple[Prop, ...]] = {}

    def conditions(self, node: Node) -> tuple[Prop, ...]:
        """Innermost first, so that the terms of each condition have values once those before it hold."""
        if node not in self._cache:
            self._cache[node] = tuple(dict.fromkeys(self._conditions(node)))
        return self._cache[node]

    def _of(self, *nodes: Node) -> list[Prop]:
        return [condition for node in nodes for condition in self.conditions(node)]

    def _conditions(self, node: Node) -> list[Prop]:
        match node:
            case Sym() | Family() | Function() | Num():
                return []
            case Apply(Definition(), args):
                return self._of(*args, unfolded(node) or node)
            case At(Definition(), index):
                return self._of(index, unfolded(node) or node)
            case Grad(Definition() as f, at) | Hess(Definition() as f, at):
                return self._of(f(at), unfolded(node) or node)
            case Has(Definition() as f) | Minimizes(_, Definition() as f):
                z = fresh(Sym("z", f.domain), node)
                others = [child for child in node.children if child is not f]
                return [*self._of(*others), *[ForAll(z, each) for each in self._of(f(z))]]
            case Fold(op, index, first, last, body):
                nonempty = [rel(first, "<=", last)] if op in ("min", "max") else []
                return (
                    self._of(first, last)
                    + integers(first, last)
                    + nonempty
                    + _every(index, first, last, self._of(body))
                )
            case Every(index, first, last, body):
                return self._of(first, last) + integers(first, last) + _every(index, first, last, self._of(body))
            case Table((i, j), (rows, columns), body):
                return _every(i, ONE, term(rows), _every(j, ONE, term(columns), self._of(body)))
            case ForAll(symbol, body):
                return [ForAll(symbol, each) if symbol in each.free else each for each in self._of(body)]
            case Recurrence() if (plainer := meaning(node)) is not None:
                return self._of(plainer)
            case Tends(index, value, limit):
                return self._of(limit) + [ForAll(index, Implies(rel(index, ">=", 1), each)) for each in self._of(value)]
            case Implies(premise, conclusion):
                return self._of(premise) + [Implies(premise, each) for each in self._of(conclusion)]
            case And(parts):
                return [_if(parts[:k], each) for k, part in enumerate(parts) for each in self._of(part)]
            case Cases(branches):
                found: list[Prop] = []
                passed: tuple[Prop, ...] = ()
                for guard, branch in branches:
                    found += [_if(passed, each) for each in self._of(guard)]
                    found += [_if((*passed, guard), each) for each in self._of(branch)]
                    passed += (negation(guard),)
                return [*found, _if(passed[:-1], branches[-1][0])]
        return self._of(*node.children) + _own(node)


def _own(node: Node) -> list[Prop]:
    match node:
        case Div(_, Num(value)) if value:
            return []
        case Div(_, denominator):
            return [rel(denominator, "!=", 0)]
        case Pow(base, Num(n)) if n.denominator == 1:
            return [rel(base, "!=", 0)] if n < 0 else []
        case Pow(base, exponent):
            whole = And((Is(exponent, "integer"), Or((rel(exponent, ">=", 0), rel(base, "!=", 0)))))
            return [Or((rel(base, ">", 0), And((rel(base, ">=", 0), rel(exponent, ">=", 0))), whole))]
        case Func("log" | "sqrt" as name, u):
            i, j = (fresh(Sym(letter, kind="integer"), u) for letter in "ab")
            inside = rel(u if u.is_scalar else Entry(u, i, j), ">" if name == "log" else ">=", 0)
            return _every(i, ONE, term(u.shape[0]), _every(j, ONE, term(u.shape[1]), [inside]))
        case Inverse(u):
            return [Is(u, "invertible")]
        case At(Family(_, _, first, last), index):
            return between(index, term(first), last)
        case Entry(u, row, column):
            return between(row, ONE, term(u.shape[0])) + between(column, ONE, term(u.shape[1]))
        case Grad(f, _):
            return [Or((Has(f, "differentiable"), Has(f, "convex")))]
        case Hess(f, _):
            return [Has(f, "twice differentiable")]
    return []


def integers(*terms: Term) -> list[Prop]:
    def plainly(u: Term) -> bool:
        return u.value.denominator == 1 if isinstance(u, Num) else isinstance(u, Sym) and u.kind != "real"

    return [Is(u, "integer") for u in terms if not plainly(u)]


def between(index: Term, first: Term, last: Term | None) -> list[Prop]:
    bounds = [(first, index)] + ([] if last is None else [(index, last)])
    unclear = [(a, b) for a, b in bounds if not (isinstance(a, Num) and isinstance(b, Num) and a.value <= b.value)]
    return [*integers(index), *[rel(a, "<=", b) for a, b in unclear]]


def _every(index: Sym, first: Term, last: Term, conditions: list[Prop]) -> list[Prop]:
    granted = [] if index in first.free | last.free else between(index, first, last)
    nonempty = isinstance(first, Num) and first.value <= 1 and (last is ONE or getattr(last, "kind", "") == "count")
    return [
        each if nonempty and index not in each.free else Every(index, first, last, each)
        for each in conditions
        if each not in granted
    ]


def _if(premises: tuple[Prop, ...], conclusion: Prop) -> Prop:
    return Implies(all_of(*premises), conclusion) if premises else conclusion
