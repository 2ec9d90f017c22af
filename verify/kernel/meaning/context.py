"""Hypotheses, and what is evident from them: what the normal form and the signs settle with no certificate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice

from verify.kernel.algebra.rational import Atom, Value, indices_in
from verify.kernel.algebra.ring import Ring
from verify.kernel.algebra.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    OF_RELATION,
    POSITIVE,
    Choices,
    Signs,
    SignTable,
    is_integer,
    of_maximum,
    of_power,
    of_product,
    of_sum,
    within,
)
from verify.kernel.algebra.sums import total
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.domain import Domain
from verify.kernel.meaning.normal import Algebra
from verify.terms import (
    ZERO,
    Add,
    And,
    AnyFunction,
    Apply,
    At,
    Definition,
    Det,
    Div,
    Every,
    Extremum,
    Family,
    Fold,
    ForAll,
    Func,
    Grad,
    Has,
    Iff,
    Implies,
    Is,
    Minimizes,
    Mul,
    Neg,
    Node,
    Norm,
    Not,
    Num,
    Or,
    Pow,
    Prop,
    Recurrence,
    Rel,
    Sym,
    Term,
    conjuncts,
    fresh,
    negation,
    rel,
    term,
    walk,
)

IMPLIED_BY = {
    "differentiable": ("smooth", "twice differentiable"),
    "symmetric": ("positive semidefinite", "positive definite"),
    "positive semidefinite": ("positive definite",),
    "invertible": ("positive definite",),
}


def gap(relation: Rel) -> Term:
    """A scalar that stands in the relation to zero."""
    left, right = relation.left, relation.right
    difference = left if right is ZERO else -right if left is ZERO else left - right
    return difference if difference.is_scalar else Norm(difference) ** 2


class Context:
    """Statements taken to be true. Their terms, and those of every question asked, are taken to have values."""

    def __init__(self, hypotheses: tuple[Prop, ...] = (), parent: Context | None = None) -> None:
        if indices_in(hypotheses):
            raise Rejected("names that start with # are reserved")
        self.parent = parent
        self.added = conjuncts(*hypotheses)
        self.hypotheses: dict[Prop, None] = (parent.hypotheses if parent else {}) | dict.fromkeys(self.added)
        self.ring: Ring = parent.ring if parent else Ring()
        self.domain: Domain = parent.domain if parent else Domain()
        self._algebra: Algebra | None = None
        self._evident: dict[Prop, bool] = {}
        self._signs: dict[Term, Signs] = {}
        self._general: dict[Node, list[tuple[ForAll | Every, Prop]]] = {}

    def assume(self, *props: Prop) -> Context:
        new = tuple(prop for prop in conjuncts(*props) if prop not in self.hypotheses)
        return Context(new, self) if new else self

    def enter(self, binder: ForAll | Every | Fold, *avoid: Node) -> tuple[Context, Sym]:
        """A new symbol for the bound one, with its range and what the hypotheses say about every index in it."""
        bound = binder.symbol if isinstance(binder, ForAll) else binder.index
        named = bound.replace(name="k") if bound.name.startswith("#") else bound
        symbol = fresh(named, binder, *avoid, *self.hypotheses)
        if isinstance(binder, ForAll):
            return self, symbol
        inside = self.assume(rel(binder.first, "<=", symbol), rel(symbol, "<=", binder.last))
        families = [each for each in self.hypotheses if isinstance(each, Every)]
        covering = [
            e for e in families if self.evident(And((rel(e.first, "<=", binder.first), rel(binder.last, "<=", e.last))))
        ]
        return inside.assume(*[each.at(symbol) for each in covering]), symbol

    def missing(self, node: Node) -> tuple[Prop, ...]:
        """The side conditions of a term or statement, from the first that is not evident."""
        conditions = self.domain.conditions(node)
        return next((conditions[k:] for k, each in enumerate(conditions) if not self.evident(each)), ())

    @property
    def algebra(self) -> Algebra:
        if self._algebra is None:
            self._algebra = Algebra(SignTable(self.ring, self._about), self.evident)
            self._learn(self._algebra)
        return self._algebra

    def _learn(self, algebra: Algebra) -> None:
        for prop in self.hypotheses:
            if isinstance(prop, Recurrence):
                algebra.recurrences.setdefault(prop.sequence, prop)
            elif isinstance(prop, ForAll | Every):
                for head in _heads(prop):
                    self._general.setdefault(head, []).extend((prop, part) for part in conjuncts(prop.body))
        for kind in (Sym, At, Apply | Grad):
            for prop in self.hypotheses:
                with suppress(Rejected):
                    self._learn_structure(algebra, prop, kind)
        inherited = self.parent._algebra if self.parent else None
        rules = (algebra.equals, algebra.symmetric, algebra.recurrences)
        if inherited and rules == (inherited.equals, inherited.symmetric, inherited.recurrences):
            algebra.settled.update(inherited.settled)
        # Short hypotheses first: 0 < L is needed to make sense of eta <= 1/L.
        for prop in sorted(self.hypotheses, key=lambda each: len(each.free)):
            with suppress(Rejected):
                if choices := self._choices(prop):
                    algebra.table.learn(choices)
                    self._forget(algebra)

    def _forget(self, algebra: Algebra) -> None:
        for cache in (algebra.tentative, algebra.table.cache, self._evident, self._signs):
            cache.clear()

    def _learn_structure(self, algebra: Algebra, prop: Prop, kind: type | object) -> None:
        def atom(u: Term) -> Atom | None:
            leaf = algebra.leaf(u) if isinstance(u, kind) else None  # type: ignore[arg-type]
            return leaf if isinstance(leaf, Atom) else None

        match prop:
            case Is(u, "symmetric" | "positive semidefinite" | "positive definite") if found := atom(u):
                algebra.symmetric.add(found)
            case Rel(u, "=", v) if (found := atom(u)) and v is u.T:
                algebra.symmetric.add(found)
            case Rel(u, "=", v) if (found := atom(u)) and not _occurs(found, algebra.matrix(v)):
                algebra.equals[found] = v
            case Rel(v, "=", u) if (found := atom(u)) and not _occurs(found, algebra.matrix(v)):
                algebra.equals[found] = v
            case _:
                return
        algebra.settled.clear()
        self._forget(algebra)

    def _choices(self, prop: Prop) -> Choices:
        relations = prop.parts if isinstance(prop, Or) else (prop,)
        if not all(isinstance(each, Rel) and (each.left.is_scalar or each.op == "!=") for each in relations):
            return []
        return [(self.algebra.value(gap(each)), OF_RELATION[each.op]) for each in relations if isinstance(each, Rel)]

    def _about(self, atom: Atom) -> Iterator[Choices]:
        """Hypotheses on all members of a family, or all values of a function, at the one that `atom` is."""
        if atom.kind in ("member", "value"):
            head, argument = atom.args
            for quantified, part in self._general.get(head, ()):
                instance = quantified.replace(body=part).at(argument.term)
                with suppress(Rejected):
                    yield self._choices(instance)

    def evident(self, prop: Prop) -> bool:
        if prop in self.hypotheses:
            return True
        if prop not in self._evident:
            try:
                found = self._is_evident(prop)
            except Rejected:
                found = False
            self._evident[prop] = found
        return self._evident[prop]

    def _is_evident(self, prop: Prop) -> bool:
        match prop:
            case Rel(left, "=", right) if left is right:
                return True
            case Rel(left, "=", right) if not left.is_scalar:
                i, j, ranges = self.algebra.probes(left - right)
                general = self.algebra.entry(left - right, i, j)
                concrete = all(size.number is not None for size in ranges.values())
                return not general.top or (concrete and not total(self.algebra, general * general, ranges).top)
            case Rel(_, op, _):
                return within(self.sign(gap(prop)), OF_RELATION[op])
            case And(parts):
                return all(map(self.evident, parts))
            case Or(()):
                denied = (conjuncts(negation(each)) for each in self.hypotheses)
                return any(all(part in self.hypotheses for part in parts) for parts in denied)
            case Or(parts):
                return any(map(self.evident, parts))
            case Not(And(parts)):
                # A part is sure to have a value only if those before it hold.
                return any(self.evident(negation(part)) for part in islice(dropwhile(self.evident, parts), 1))
            case Not(Rel() | Or() | Not() as operand):
                return self.evident(negation(operand))
            case Implies(premise, conclusion):
                if not self.missing(conclusion) and self.evident(conclusion):
                    return True
                return self.evident(negation(premise)) or self.assume(premise).evident(conclusion)
            case Iff(left, right):
                return self.evident(Implies(left, right)) and self.evident(Implies(right, left))
            case ForAll() | Every():
                inside, symbol = self.enter(prop)
                return inside.evident(prop.at(symbol))
            case Is(u, "integer") if is_integer(self.algebra.value(u)):
                return True
            case Is(u, "symmetric") if self.evident(Rel(u, "=", u.T)):
                return True
            case Is(u, "invertible") if self.evident(rel(Det(u), "!=", 0)):
                return True
        return any(self._follows(prop, known) for known in self.hypotheses if type(known) is type(prop))

    def _follows(self, prop: Prop, known: Prop) -> bool:
        def same(u: Term, v: Term) -> bool:
            return u.shape == v.shape and self.evident(Rel(u, "=", v))

        def same_function(f: AnyFunction, g: AnyFunction) -> bool:
            z = fresh(Sym("z", f.domain), f, g, *self.hypotheses)
            return f is g or (f.domain == g.domain and same(f(z), g(z)))

        match prop, known:
            case Is(u, wanted), Is(v, given) if given in (wanted, *IMPLIED_BY.get(wanted, ())):
                return same(u, v) or same(u.T, v)
            case Has(f, "convex"), Has(g, "strongly convex", Term() as modulus):
                return same_function(f, g) and self.evident(rel(modulus, ">=", 0))
            case Has(f, wanted, a), Has(g, given, b) if given in (wanted, *IMPLIED_BY.get(wanted, ())):
                return same_function(f, g) and (a is None or b is None or same(a, b))
            case Minimizes(u, f), Minimizes(v, g):
                return same_function(f, g) and same(u, v)
        return False

    def sign(self, u: Term) -> Signs:
        """The signs of a scalar, from its normal form and from how it is written."""
        if u not in self._signs:
            signs = self._written_sign(u)
            if signs not in (NEGATIVE, NIL, POSITIVE):
                signs &= self.algebra.table.of(self.algebra.value(u))
            self._signs[u] = signs or NIL
        return self._signs[u]

    def _written_sign(self, u: Term) -> Signs:
        match u:
            case Neg(a):
                return of_product(NEGATIVE, self.sign(a))
            case Add(terms):
                signs = NIL
                for each in terms:
                    signs = signs if signs == ANY else of_sum(signs, self.sign(each))
                return signs
            case Mul(a, b) if a is b.T:
                return NONNEGATIVE if a.shape[0] == 1 else ANY
            case Mul(a, b) if a.is_scalar and b.is_scalar:
                return of_product(self.sign(a), self.sign(b))
            case Div(a, b):
                return of_product(self.sign(a), of_power(self.sign(b), -1))
            case Pow(Norm(a), Num(n)) if n == 2 and not a.is_scalar:
                return NONNEGATIVE
            case Pow(a, Num(n)) if n:
                return of_power(self.sign(a), n)
            case Pow(a, _) if within(self.sign(a), NONNEGATIVE):
                return POSITIVE | self.sign(a)
            case Norm(a):
                return of_power(self.sign(a if a.is_scalar else u**2), 2)
            case Func("sqrt", a):
                return of_power(self.sign(a), 2)
            case Func("log", a):
                return self.sign(a - 1)
            case Extremum(op, terms):
                side = POSITIVE if op == "max" else NEGATIVE
                return of_product(side, of_maximum([of_product(side, self.sign(each)) for each in terms]))
            case Apply(Definition() as f, args):
                return self.sign(f.expand(*args))
            case Fold("sum", _, first, last):
                inside, index = self.enter(u)
                signs = inside.sign(u.at(index))
                return of_sum(signs, signs) | (0 if self.evident(rel(first, "<=", last)) else NIL)
        return ANY


def _heads(prop: ForAll | Every) -> list[Node]:
    """The families and functions of which the hypothesis speaks at every argument that they have."""
    heads: list[Node] = []
    for node in walk(prop.body):
        match prop, node:
            case Every(index, first, last), At(Family() as family, at) if at is index:
                heads += [family] * ((first, last) == (term(family.first), family.last))
            case ForAll(Sym(kind="natural") as index), At(Family(first=start) as family, at) if at is index:
                heads += [family] * (start >= 0)
            case ForAll(Sym(kind="real") as point), Apply(f, args) if args == (point,):
                heads.append(f)
    return heads


def _occurs(atom: Atom, part: object) -> bool:
    if isinstance(part, Atom):
        return part == atom or part.kind == "opaque" or _occurs(atom, part.args)
    inside = part.atoms if isinstance(part, Value) else part if isinstance(part, tuple) else ()
    return any(_occurs(atom, each) for each in inside)
