"""Normal forms written back as terms that a person can read: uᵀv for a sum over entries, and points by their names."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from operator import mul

from verify.kernel.algebra.rational import UNIT, Atom, Monomial, Polynomial, Rational, Value, fraction
from verify.kernel.algebra.signs import NEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.kernel.algebra.sums import unused_indices
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.search.prove.matrix_products import flattened, monomial_value, only_links, opened
from verify.search.prove.occurrences import terms_in
from verify.terms import (
    ONE,
    Add,
    Apply,
    At,
    Det,
    Div,
    Entry,
    Extremum,
    Fill,
    Fold,
    Func,
    Grad,
    Hess,
    Identity,
    Inverse,
    Mul,
    Neg,
    Node,
    Norm,
    Num,
    Pow,
    Shape,
    Sym,
    Table,
    Term,
    Trace,
    fresh,
    substitute,
    term,
    zero,
)


def times(*factors: Term) -> Term:
    if factors and isinstance(factors[0], Neg):
        return Neg(times(factors[0].operand, *factors[1:]))
    return reduce(mul, [each for each in factors if each is not ONE] or [ONE])


def plus(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Add(tuple(parts))


class Writer:
    def __init__(self, context: Context, *written: Node, names: Mapping[Atom, Term] | None = None) -> None:
        self.context = context
        self.names: dict[Atom, Term] = dict(names or {})
        for each in terms_in(context, *written):
            with suppress(Rejected):
                if isinstance(each, Apply | Grad) and isinstance(leaf := context.algebra.leaf(each), Atom):
                    self.names.setdefault(leaf, each)

    def scalar(self, value: Value) -> Term:
        return _tidied(value.written(self.atom))

    def product(self, lead: Rational, factors: list[tuple[Value, Rational]]) -> Term:
        above, below = [term(abs(int(lead.numerator)))], [term(int(lead.denominator))]
        for p, n in factors:
            (above if n > 0 else below).append(self.scalar(p) if abs(n) == 1 else self.scalar(p) ** fraction(abs(n)))
        written = _tidied(times(*above) if times(*below) is ONE else times(*above) / times(*below))
        return written if lead >= 0 else Neg(written)

    def factored(self, value: Value) -> Term:
        lead, factors = self.context.ring.factors(value)
        turned = [within(self.context.algebra.table.of(p), NONPOSITIVE) and n % 1 == 0 for p, n in factors]
        lead *= (-1) ** sum(int(n) % 2 for (_, n), turn in zip(factors, turned, strict=True) if turn)
        return self.product(lead, [(-p if turn else p, n) for (p, n), turn in zip(factors, turned, strict=True)])

    def atom(self, atom: Atom) -> Term:
        if atom not in self.names:
            self.names[atom] = self._atom(atom)
        return self.names[atom]

    def _atom(self, atom: Atom) -> Term:
        match atom.kind, atom.args:
            case "scalar" | "root", (inside,):
                return self.scalar(inside)
            case "matrix", (i, j, shape, general):
                return self.array(general, i, j, shape)
            case "value" | "grad" | "hess", (f, point):
                at = self.atom(point)
                return Apply(f, (at,)) if atom.kind == "value" else Grad(f, at) if atom.kind == "grad" else Hess(f, at)
            case "Prox" | "Resolvent" | "NearestSubgradient" | "LinearMinimiser", (of, *parts):
                return type(atom.term)(of, *map(self.atom, parts))  # type: ignore[call-arg]
            case "member", (family, position):
                return At(family, self.scalar(position))
            case "entry", (whole, row, column):
                return Entry(self.atom(whole), row.term, column.term)
            case "inverse" | "det", (inside,):
                return (Inverse if atom.kind == "inverse" else Det)(self.atom(inside))
            case "exp" | "sin" | "cos", (inside,):
                return Func(atom.kind, self.scalar(inside))
            case "log", (inside,):
                signs, written = self.context.algebra.table.of(inside), self.scalar(inside)
                size = written if signs == POSITIVE else self.scalar(-inside) if signs == NEGATIVE else Norm(written)
                return Func("log", size)
            case "abs", (inside,):
                return Norm(self.scalar(inside))
            case "power", (base, exponent):
                return Pow(self.scalar(base), self.scalar(exponent))
            case "max", parts:
                return Extremum("max", tuple(map(self.scalar, parts)))
            case "sum", _:
                i, j = unused_indices(2, atom.indices)
                return self._monomial(atom.value, i, j, (1, 1)) or self._component(atom, i, j) or atom.term
        return atom.term

    def _component(self, atom: Atom, i: Sym, j: Sym) -> Term | None:
        """A sum that is one entry of a vector, such as (Xv)_k."""
        for part in atom.args[1].atoms:
            for side, place in enumerate(part.args[1:] if part.kind == "entry" else ()):
                if isinstance(k := place.term, Sym) and not place.indices and k.kind == "integer":
                    general = self.context.algebra.value(substitute(atom.term, {k: i}))
                    shape = (part.args[0].term.shape[side], 1)
                    vector = self._monomial(general, i, j, shape) if len(general.top) == 1 else None
                    return (
                        None
                        if vector is None or general.top != monomial_value(max(general.top)).top
                        else Entry(vector, k, ONE)
                    )
        return None

    def array(self, general: Value, i: Sym, j: Sym, shape: Shape) -> Term:
        """The vector or matrix whose entry (i, j) is `general`."""
        if shape == (1, 1) or not general.top:
            return self.scalar(general) if general.top else zero(shape)
        moving = {p: n for p, n in general.bottom.items() if p.indices & {i, j}}
        groups: dict[Monomial, Polynomial] = {}
        for monomial, c in general.top.items():
            inner = tuple(each for each in monomial if each[0].indices & {i, j})
            groups.setdefault(inner, {})[tuple(each for each in monomial if each not in inner)] = c
        parts: list[Term] = []
        for inner, outer in groups.items():
            if moving or (written := self._monomial(monomial_value(inner), i, j, shape)) is None:
                return Table((i, j), shape, general.term)
            scale = self.factored(Value(outer, general.bottom) * UNIT)
            parts.append(Neg(times(scale.operand, written)) if isinstance(scale, Neg) else times(scale, written))
        return plus(sorted(parts, key=lambda part: isinstance(part, Neg)))

    def _monomial(self, value: Value, i: Sym, j: Sym, shape: Shape) -> Term | None:
        (monomial,) = value.top
        if not monomial:
            return Fill(ONE, shape)
        for atom, n in monomial:
            for index, size in atom.args[0] if atom.kind == "sum" and n == 1 else ():
                if not only_links(atom.args[1], index):
                    (k,) = unused_indices(1, {i, j, *value.indices})
                    rest = value * monomial_value(((atom, -1),))
                    body = self.array(rest * opened(self.context, atom, index, k), i, j, shape)
                    name = fresh(Sym("i", kind="integer"), body, size.term, *self.context.hypotheses)
                    return Fold("sum", name, ONE, self.scalar(size), substitute(body, {k: name}))
        flat, ranges = flattened(self.context, value, (i, j))
        return self._chain(flat, i, j, shape, set(ranges)) if len(flat.top) == 1 and not flat.bottom else None

    def _chain(self, body: Value, i: Sym, j: Sym, shape: Shape, summed: set[Sym]) -> Term | None:
        """The product of matrices that a monomial of entries spells out, if it is one."""
        links: list[tuple[Term, Term, Term]] = []
        for atom, n in next(iter(body.top)):
            if atom.kind not in ("entry", "delta") or n not in (1, 2):
                return None
            if atom.kind == "delta":
                links.append((Identity((atom.args[2].term,) * 2), atom.args[0].term, atom.args[1].term))
            elif atom.args[0].indices & (summed | {i, j}):
                return None
            else:
                links += [(self.atom(atom.args[0]), atom.args[1].term, atom.args[2].term)] * int(n)
        free_ends = [link[1] for link in links if link[1] in summed]
        start = i if shape[0] != 1 else ONE if any(ONE in link[1:] for link in links) or not free_ends else free_ends[0]
        at, word = start, []
        while links:
            link = next((each for each in links if at in each[1:]), None)
            if link is None:
                return None
            links.remove(link)
            word.append(link[0] if link[1] is at else link[0].T)
            at = link[2] if link[1] is at else link[1]
            if (word[-1].shape[1] == 1) != (at is ONE) or (links and at is not ONE and at not in summed):
                return None
        if len(word) == 2 and word[0].shape[0] == 1 and word[0] is word[1].T:
            return Norm(word[1]) ** 2
        written = Trace(times(*word)) if start in summed and at is start else times(*word)
        return written if written.shape == shape and (shape[1] == 1 or at is j) else None


def _tidied(written: Term) -> Term:
    """Powers of roots and exponentials as people write them."""
    match written:
        case Pow(base, Num(n)):
            match base := _tidied(base):
                case Pow(Norm() as length, Num(square)) if square == 2:
                    return length if 2 * n == 1 else length ** (2 * n)
                case Func("exp", inside):
                    return Func("exp", n * inside)
            return Func("sqrt", base) if 2 * n == 1 else base**n
    return written.map(_tidied) if isinstance(written, Add | Mul | Div | Neg) else written
