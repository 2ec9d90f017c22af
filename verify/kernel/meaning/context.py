"""Hypotheses, and what is evident from them: what the normal form and the signs settle with no certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, product
from typing import Literal, NamedTuple

from verify import terms as t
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
    of_power,
    of_product,
    of_sum,
    within,
)
from verify.kernel.algebra.sums import LONGEST_EXPANDED, total
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.domain import Domain
from verify.kernel.meaning.normal import Algebra
from verify.kernel.theory.table import assertion_of, notion_of, operator_of


class Reason(NamedTuple):
    """Why a statement is evident."""

    ground: Literal["hypothesis", "identity", "signs", "logic", "notion"]
    because: tuple[t.Prop, ...] = ()  # other evident statements; for signs, those of the factors (see `explained`)


def gap(relation: t.Rel) -> t.Term:
    """A scalar that stands in the relation to zero."""
    left, right = relation.left, relation.right
    difference = left if right is t.ZERO else -right if left is t.ZERO else left - right
    return difference if difference.is_scalar else t.Norm(difference) ** 2


class Context:
    """Statements taken to be true. Their terms, and those of every question asked, are taken to have values."""

    def __init__(self, hypotheses: tuple[t.Prop, ...] = (), parent: Context | None = None) -> None:
        if indices_in(hypotheses):
            raise Rejected("names that start with # are reserved")
        self.parent = parent
        self.added = [each for prop in t.conjuncts(*hypotheses) for each in (prop, *_implied(prop))]
        self._parts: dict[object, Context] = {}
        self.hypotheses: dict[t.Prop, None] = (parent.hypotheses if parent else {}) | dict.fromkeys(self.added)
        self.ring: Ring = parent.ring if parent else Ring()
        self.domain: Domain = parent.domain if parent else Domain()
        self._algebra: Algebra | None = None
        self.is_learning = False
        self._evident: dict[t.Prop, Reason | None] = {}
        self._signs: dict[t.Term, Signs] = {}
        self._general: dict[t.Node, list[tuple[t.ForAll | t.Every, t.Prop]]] = {}

    def assume(self, *props: t.Prop) -> Context:
        new = tuple(prop for prop in t.conjuncts(*props) if prop not in self.hypotheses)
        return Context(new, self) if new else self

    @property
    def sure(self) -> Context:
        """What holds at every outcome: the statements that are not random, with all that they imply."""
        return self.without(_is_random)

    def without(self, dropped: Callable[[t.Prop], bool]) -> Context:
        """Fewer hypotheses, with the same atoms."""
        if dropped not in self._parts:
            kept = [each for each in self.added if not dropped(each)]
            outer = self.parent and self.parent.without(dropped)
            lost = {*self.added}.difference(kept, *map(_implied, kept))
            if outer is self.parent and not lost:
                self._parts[dropped] = self
            else:
                part = self._parts[dropped] = outer.assume(*kept) if outer else Context(tuple(kept))
                part.ring, part.domain = self.ring, self.domain
        return self._parts[dropped]

    def unknown(self, bound: t.Sym, *avoid: t.Node) -> t.Sym:
        """A symbol for a bound one. Nothing is known of it, not even that it is one of the kernel's own indices."""
        return t.fresh(bound.replace(name="k") if bound.name.startswith("#") else bound, *avoid, *self.hypotheses)

    def enter(self, binder: t.ForAll | t.Every | t.Fold, *avoid: t.Node) -> tuple[Context, t.Sym]:
        """A new symbol for the bound one, with its range and what the hypotheses say about every index in it."""
        symbol = self.unknown(binder.symbol if isinstance(binder, t.ForAll) else binder.index, binder, *avoid)
        if isinstance(binder, t.ForAll):
            return self, symbol
        inside = self.assume(t.rel(binder.first, "<=", symbol), t.rel(symbol, "<=", binder.last))
        families = [each for each in self.hypotheses if isinstance(each, t.Every)]
        covering = [
            e
            for e in families
            if self.evident(t.And((t.rel(e.first, "<=", binder.first), t.rel(binder.last, "<=", e.last))))
        ]
        return inside.assume(*[each.at(symbol) for each in covering]), symbol

    def missing(self, node: t.Node) -> tuple[t.Prop, ...]:
        """The side conditions of a term or statement, from the first that is not evident."""
        conditions = self.domain.conditions(node)
        return next((conditions[k:] for k, each in enumerate(conditions) if not self.evident(each)), ())

    @property
    def algebra(self) -> Algebra:
        if self._algebra is None:
            self._algebra = Algebra(SignTable(self.ring, self._about), self)
            self.is_learning = True
            self._learn(self._algebra)
            self.is_learning = False
        return self._algebra

    @property
    def is_learning_again(self) -> bool:
        """Whether it learns its hypotheses to answer a question that came up as an outer context learnt them."""
        outer = self.parent if self.is_learning else None
        while outer is not None and not outer.is_learning:
            outer = outer.parent
        return outer is not None

    def _learn(self, algebra: Algebra) -> None:
        for prop in self.hypotheses:
            if isinstance(prop, t.Recurrence):
                algebra.recurrences.setdefault(prop.sequence, prop)
            elif isinstance(prop, t.ForAll | t.Every):
                for head in _heads(prop):
                    self._general.setdefault(head, []).extend((prop, part) for part in t.conjuncts(prop.body))
        for kind in (t.Sym, t.At, t.Apply | t.Grad):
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

    def _learn_structure(self, algebra: Algebra, prop: t.Prop, kind: type | object) -> None:
        def atom(u: t.Term) -> Atom | None:
            leaf = algebra.leaf(u) if isinstance(u, kind) else None  # type: ignore[arg-type]
            return leaf if isinstance(leaf, Atom) else None

        match prop:
            case t.Is(u) if (found := atom(u)) and t.Is(u, "symmetric") in _consequences(prop):
                algebra.symmetric.add(found)
            case t.Rel(u, "=", v) if (found := atom(u)) and v is u.T:
                algebra.symmetric.add(found)
            case t.Rel(u, "=", v) if (found := atom(u)) and (value := _solved(algebra, found, v)):
                algebra.equals[found] = value
            case t.Rel(v, "=", u) if u.is_random < v.is_random:
                return  # a constant is never written as a random value
            case t.Rel(v, "=", u) if (found := atom(u)) and (value := _solved(algebra, found, v)):
                algebra.equals[found] = value
            case _:
                return
        algebra.settled.clear()
        self._forget(algebra)

    def _choices(self, prop: t.Prop) -> Choices:
        relations = prop.parts if isinstance(prop, t.Or) else (prop,)
        if not all(isinstance(each, t.Rel) and (each.left.is_scalar or each.op == "!=") for each in relations):
            return []
        return [(self.algebra.value(gap(each)), OF_RELATION[each.op]) for each in relations if isinstance(each, t.Rel)]

    def _about(self, atom: Atom) -> Iterator[Choices]:
        """Hypotheses on all members of a family, or all values of a function, at the one that `atom` is."""
        if atom.kind in ("member", "value"):
            head, argument = atom.args
            for quantified, part in self._general.get(head, ()):
                with suppress(Rejected, t.ShapeError):  # a hypothesis on a mean says nothing at a random argument
                    with self.ring.working_on(general := quantified.replace(body=part)):
                        choices = self._choices(general.at(argument.term))
                    yield choices

    def evident(self, prop: t.Prop) -> bool:
        return prop in self.hypotheses or self.reason(prop) is not None

    def reason(self, prop: t.Prop) -> Reason | None:
        if prop in self.hypotheses:
            return Reason("hypothesis")
        if prop not in self._evident:
            try:
                found = self._reason(prop)
            except Rejected:
                found = None
            self._evident[prop] = found
        return self._evident[prop]

    def explained(self, prop: t.Prop) -> Reason | None:
        """The reason, with the sign of each factor where it is a matter of signs. No check needs those."""
        found = self.reason(prop)
        if found is None or found.ground != "signs" or not isinstance(prop, t.Rel):
            return found
        relations = {signs: op for op, signs in OF_RELATION.items()}
        with suppress(Rejected):
            factors = [(p, self.algebra.table.of(p)) for p, _ in self.ring.factors(self.algebra.value(gap(prop)))[1]]
            return Reason("signs", tuple(t.rel(p.term, relations[signs], 0) for p, signs in factors if signs != ANY))
        return found

    def _vanishes(self, array: t.Term) -> bool:
        """In its general entry, or where its size is a number, in each."""
        i, j, ranges = self.algebra.probes(array)
        general = self.algebra.entry(array, i, j)
        sizes = [int(size.number) for size in ranges.values() if size.number is not None]
        if not general.top or len(sizes) < len(ranges):
            return not general.top
        if max(sizes) > LONGEST_EXPANDED:
            return not total(self.algebra, general * general, ranges).top
        places = product(*[map(t.term, range(1, size + 1)) for size in sizes])
        return not any(self.algebra.renamed(general, dict(zip(ranges, each, strict=True))).top for each in places)

    def _by(self, *parts: t.Prop, ground: Literal["logic", "notion"] = "logic") -> Reason | None:
        return Reason(ground, parts) if all(map(self.evident, parts)) else None

    def _reason(self, prop: t.Prop) -> Reason | None:
        match prop:
            case t.Rel(left, "=", right) if left is right:
                return Reason("identity")
            case t.Rel(left, "=", right) if not left.is_scalar:
                return Reason("identity") if self._vanishes(left - right) else None
            case t.Rel(_, op, _):
                signs = self.sign(gap(prop))
                return Reason("identity" if signs == NIL else "signs") if within(signs, OF_RELATION[op]) else None
            case t.And(parts):
                return self._by(*parts)
            case t.Or(()):
                denied = ((each, *t.conjuncts(t.negation(each))) for each in self.hypotheses)
                return next((Reason("logic", clash) for clash in denied if self.hypotheses.keys() >= {*clash}), None)
            case t.Or(parts):
                return next(filter(None, map(self._by, parts)), None)
            case t.Not(t.And(parts)):
                # A part is sure to have a value only if those before it hold.
                first = next(dropwhile(self.evident, parts), None)
                return None if first is None else self._by(t.negation(first))
            case t.Not(t.Rel() | t.Or() | t.Not() as operand):
                return self._by(t.negation(operand))
            case t.Implies(premise, conclusion):
                outright = None if self.missing(conclusion) else self._by(conclusion)
                return outright or self._by(t.negation(premise)) or _within(self.assume(premise), conclusion)
            case t.Iff(left, right):
                return self._by(t.Implies(left, right), t.Implies(right, left))
            case t.ForAll() | t.Every():
                inside, symbol = self.enter(prop)
                return _within(inside, prop.at(symbol))
            case t.Assertion():
                return Reason("notion") if assertion_of(prop).evident(self, prop) else None
            case t.Is(u, "integer") if is_integer(self.algebra.value(u)):
                return Reason("identity")
            case t.Is(t.At(t.Family() as family), "integer") if self.algebra:  # which learns what holds of every member
                for stated, part in self._general.get(family, ()):
                    if part is t.Is(family[stated.fields[0]], "integer"):
                        return Reason("notion", (stated,))
        for known in self.hypotheses:
            if (type(known) is type(prop) or isinstance(known, t.Predicate)) and self._follows(prop, known):
                return Reason("notion", (known,))
        criteria = notion_of(prop).criteria(prop) if isinstance(prop, t.Is | t.Has | t.Predicate) else []
        return next(
            filter(None, (self._by(each, ground="notion") for each in criteria if not self.missing(each))), None
        )

    def _follows(self, prop: t.Prop, known: t.Prop) -> bool:
        def same(u: t.Term | None, v: t.Term | None) -> bool:
            return u is v or (u is not None and v is not None and u.shape == v.shape and self.evident(t.Rel(u, "=", v)))

        def same_function(f: t.AnyFunction, g: t.AnyFunction) -> bool:
            z = t.fresh(t.Sym("z", f.domain), f, g, *self.hypotheses)
            is_plain = not any(getattr(each, "leading", ()) for each in (f, g))
            return f is g or (is_plain and f.domain == g.domain and same(f(z), g(z)))

        match prop, known:
            case _, t.Implies(premise, conclusion):
                return self._follows(prop, conclusion) and self.evident(premise)
            case t.Is(u, wanted), t.Is(v, given) if wanted == given:  # each quality is kept by transposing
                return same(u, v) or same(u.T, v)
            case t.Has(f, wanted, a), t.Has(g, given, b) if wanted == given:
                return same_function(f, g) and same(a, b)
            case t.Minimizes(u, f), t.Minimizes(v, g):
                return same_function(f, g) and same(u, v)
            case t.Belongs(u, region), t.Belongs(v, other):
                return region is other and same(u, v)
            case t.MinimizesOver(u, f, region), t.MinimizesOver(v, g, other):
                return region is other and same_function(f, g) and same(u, v)
            case t.Subgradient(r, f, u), t.Subgradient(s, g, v) if f is g and same(u, v) and same(r, s):
                return True
            case (t.SetIs(f, _, a), t.SetIs(g, _, b)) | (t.OperatorIs(f, _, a), t.OperatorIs(g, _, b)) if (
                f is g and prop.fields[1] == known.fields[1]
            ):
                return same(a, b)
        return isinstance(known, t.Is | t.Has | t.Predicate) and any(
            self._follows(prop, each) for each in notion_of(known).implies(known)
        )

    def sign(self, u: t.Term) -> Signs:
        """The signs of a scalar, from its normal form and from how it is written."""
        if u not in self._signs:
            signs = self._written_sign(u)
            if signs not in (NEGATIVE, NIL, POSITIVE):
                signs &= self.algebra.table.of(self.algebra.value(u))
            self._signs[u] = signs or NIL
        return self._signs[u]

    def _written_sign(self, u: t.Term) -> Signs:
        match u:
            case t.Neg(a):
                return of_product(NEGATIVE, self.sign(a))
            case t.Add(terms):
                signs = NIL
                for each in terms:
                    signs = signs if signs == ANY else of_sum(signs, self.sign(each))
                return signs
            case t.Mul(a, b) if a is b.T:
                return NONNEGATIVE if a.shape[0] == 1 else ANY
            case t.Mul(a, b) if a.is_scalar and b.is_scalar:
                return of_product(self.sign(a), self.sign(b))
            case t.Div(a, b):
                return of_product(self.sign(a), of_power(self.sign(b), -1))
            case t.Pow(t.Norm(a), t.Num(n)) if n == 2 and not a.is_scalar:
                return NONNEGATIVE
            case t.Pow(a, t.Num(n)) if n:
                return of_power(self.sign(a), n)
            case t.Pow(a, _) if within(self.sign(a), NONNEGATIVE):
                return POSITIVE | self.sign(a)
            case t.Operation():
                return operator_of(u).sign(self, u)
            case t.Apply(t.Definition() as f, args):
                return self.sign(f.expand(*args))
            case t.Fold("sum", _, first, last) if not self.is_learning:  # inside, it would all be learnt again
                inside, index = self.enter(u)
                signs = inside.sign(u.at(index))
                return of_sum(signs, signs) | (0 if self.evident(t.rel(first, "<=", last)) else NIL)
        return ANY


def _is_random(prop: t.Prop) -> bool:
    return prop.is_random


def _implied(prop: t.Prop) -> list[t.Prop]:
    """What is assumed along with a hypothesis."""
    match prop:
        case t.Assertion():
            return [each for part in t.conjuncts(*assertion_of(prop).implies(prop)) for each in (part, *_implied(part))]
        case t.Every() | t.ForAll():
            return [prop.replace(body=each) for part in t.conjuncts(prop.body) for each in _implied(part)]
        case t.Implies(premise, conclusion):
            return [t.Implies(premise, each) for each in _implied(conclusion)]
    return []


def _within(inside: Context, prop: t.Prop) -> Reason | None:
    found = inside.reason(prop)
    return found and Reason(found.ground)  # what it cites is evident only inside


def _consequences(quality: t.Prop) -> list[t.Prop]:
    weaker = notion_of(quality).implies(quality) if isinstance(quality, t.Is) else []
    return [quality, *[each for implied in weaker for each in _consequences(implied)]]


def _heads(prop: t.ForAll | t.Every) -> list[t.Node]:
    """The families and functions of which the hypothesis speaks at every argument that they have."""
    heads: list[t.Node] = []
    for node in t.walk(prop.body):
        match prop, node:
            case t.Every(index, first, last), t.At(t.Family() as family, at) if at is index:
                heads += [family] * ((first, last) == (t.term(family.first), family.last))
            case t.ForAll(t.Sym(kind="natural" | "count") as index), t.At(t.Family() as family, at) if at is index:
                heads += [family] * (family.first >= (index.kind == "count"))
            case t.ForAll(t.Sym(kind="real") as point), t.Apply(f, args) if args == (point,):
                heads.append(f)
    return heads


def _solved(algebra: Algebra, atom: Atom, value: t.Term) -> t.Term | None:
    """What to write for an atom that equals the value. It must not lead back to the atom, even where that cancels."""
    algebra.settled.clear()
    algebra.tentative.clear()
    normal = algebra.matrix(value)
    if _occurs(atom, normal):
        return None
    if not any(met is atom for cache in (algebra.settled, algebra.tentative) for met in cache.values()):
        return value
    return None if atom.term in t.walk(normal.term) else normal.term


def _occurs(atom: Atom, part: object) -> bool:
    if isinstance(part, Atom):
        return part == atom or part.kind == "opaque" or _occurs(atom, part.args)
    if isinstance(part, t.Section):
        return atom.term in t.walk(part)
    inside = part.atoms if isinstance(part, Value) else part if isinstance(part, tuple) else ()
    return any(_occurs(atom, each) for each in inside)
