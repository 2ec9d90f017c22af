"""The one meaning of "has a value", for proofs and witnesses alike: the side conditions of a term or a statement.

A statement about many points has a value only if it has one at each of them.
"""

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.theory.maps import in_range
from verify.kernel.theory.ranges import between, for_every, for_every_entry, integers
from verify.kernel.theory.records import Binding
from verify.kernel.theory.table import assertion_of, notion_of, operator_of, relationship_of

ARITHMETIC = {t.Add, t.Neg, t.Mul, t.Transpose}  # most nodes; they need only that their parts have values


class Domain:
    def __init__(self) -> None:
        self._cache: dict[t.Node, tuple[t.Prop, ...]] = {}

    def conditions(self, node: t.Node) -> tuple[t.Prop, ...]:
        """Innermost first, so that the terms of each condition have values once those before it hold."""
        found = self._cache.get(node)
        if found is None:
            every = self._of(*node.children) if type(node) in ARITHMETIC else self._conditions(node)
            found = self._cache[node] = tuple(dict.fromkeys(every))
        return found

    def _of(self, *nodes: t.Node) -> list[t.Prop]:
        return [condition for node in nodes for condition in self.conditions(node)]

    def _everywhere(self, f: t.Definition, within: t.Node) -> list[t.Prop]:
        z = t.fresh(t.Sym("z", f.domain), within)
        return [t.ForAll(z, each) for each in self._of(f(z))]

    def _conditions(self, node: t.Node) -> list[t.Prop]:
        if isinstance(node, t.Is | t.Has):
            notion_of(node)  # rejects one that has no record
        match node:
            case t.Sym() | t.Region() | t.Num():
                return []
            case t.Assertion():
                return assertion_of(node).conditions(self, node)
            case t.Operation() if isinstance(record := operator_of(node), Binding):
                return record.inside(self, node) + record.conditions(node)
            case t.Section(source, _, held, entry):
                return self._of(*node.children) + in_range(source, held, entry)
            case t.Grad(t.Function() as g, at) if g.codomain != t.SCALAR:
                return [*self._of(g, at), t.Has(g, "differentiable")]
            case t.Family(last=last) | t.Function(last=last):
                return [] if last is None else self._of(last)
            case t.Apply(t.Definition(), args):
                return self._of(*args, unfolded(node) or node)
            case t.At(t.Definition(), index):
                return self._of(index, unfolded(node) or node)
            case t.Grad(t.Definition() as f, at) | t.Hess(t.Definition() as f, at):
                return self._of(f(at), unfolded(node) or node)
            case t.Has(t.Definition() as f) | t.Minimizes(_, t.Definition() as f):
                others = [child for child in node.children if child is not f]
                return [*self._of(*others), *self._everywhere(f, node)]
            case t.Predicate() | t.Prox() | t.Resolvent() | t.NearestSubgradient():
                formulas = [each for each in node.children if isinstance(each, t.Definition)]
                others = [each for each in node.children if each not in formulas]
                total = [each for f in formulas for each in self._everywhere(f, node)]
                return [*self._of(*others), *total, *_own(node)]
            case t.Fold(_, index, first, last, body) | t.Every(index, first, last, body):
                nonempty = [t.rel(first, "<=", last)] * (isinstance(node, t.Fold) and node.op in ("min", "max"))
                ends = [*self._of(first, last), *integers(first, last), *nonempty]
                return ends + for_every(index, first, last, self._of(body))
            case t.Table((i, j), size, body):
                return for_every_entry(i, j, size, self._of(body))
            case t.ForAll(symbol, body):
                return [t.ForAll(symbol, each) if symbol in each.free else each for each in self._of(body)]
            case t.Recurrence():
                return self._of(node.spelled_out)
            case t.Tends(index, value, limit):
                late = t.rel(index, ">=", 1)
                return self._of(limit) + [t.ForAll(index, t.Implies(late, each)) for each in self._of(value)]
            case t.Implies(premise, conclusion):
                return self._of(premise) + [t.Implies(premise, each) for each in self._of(conclusion)]
            case t.And(parts):
                return [t.given(*parts[:k], each) for k, part in enumerate(parts) for each in self._of(part)]
            case t.Cases(branches):
                found: list[t.Prop] = []
                passed: tuple[t.Prop, ...] = ()
                for guard, branch in branches:
                    found += [t.given(*passed, each) for each in self._of(guard)]
                    found += [t.given(*passed, guard, each) for each in self._of(branch)]
                    passed += (t.negation(guard),)
                return [*found, t.given(*passed[:-1], branches[-1][0])]
        own = _own(node)
        return self._of(*node.children) + own


def _own(node: t.Node) -> list[t.Prop]:
    """Of a node that needs all its parts to have values."""
    match node:
        case t.Identity() | t.Apply():
            return []
        case t.Rel() | t.Is() | t.Has() | t.Minimizes() | t.Belongs() | t.Or() | t.Not() | t.Iff():
            return []
        case t.Predicate():
            return relationship_of(node).conditions(node)
        case t.Operation():
            return operator_of(node).conditions(node)
        case t.Div(_, t.Num(value)) if value:
            return []
        case t.Div(_, denominator):
            return [t.rel(denominator, "!=", 0)]
        case t.Pow(base, t.Num(n)) if n.denominator == 1:
            return [t.rel(base, "!=", 0)] if n < 0 else []
        case t.Pow(base, exponent):
            whole = t.And((t.Is(exponent, "integer"), t.Or((t.rel(exponent, ">=", 0), t.rel(base, "!=", 0)))))
            return [t.Or((t.rel(base, ">", 0), t.And((t.rel(base, ">=", 0), t.rel(exponent, ">=", 0))), whole))]
        case t.At(t.Family(_, _, first, last), index):
            return between(index, t.term(first), last)
        case t.Entry(u, row, column):
            return between(row, t.ONE, t.term(u.shape[0])) + between(column, t.ONE, t.term(u.shape[1]))
        case t.Grad(f, _):
            return [t.Or((t.Has(f, "differentiable"), t.Has(f, "convex")))]
        case t.Hess(f, _):
            return [t.Has(f, "twice differentiable")]
    raise Rejected(f"no rule says where {type(node).__name__} has a value")
