"""The normal form of an expectation: what is known leaves it, independent factors part, and named laws are averaged.

It is worked out under the hypotheses that hold at every outcome. What a case split has learnt of one is never used.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.functionals import linearly, sign_alone, unused_variable
from verify.kernel.algebra.rational import UNIT, Atom, Value, indices_in, product
from verify.kernel.evidence import Rejected
from verify.kernel.theory.integrands import expanded, families_searched, is_unknown
from verify.kernel.theory.probability import growth
from verify.kernel.theory.probability import sources as s
from verify.kernel.theory.probability.events import with_indicators
from verify.kernel.theory.probability.laws import is_endless, record_of
from verify.kernel.theory.probability.moments import stated_value
from verify.kernel.theory.probability.sources import Apart, Sources, sources

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.normal import Algebra

MOST_GROUPS = 6


def entry(algebra: Algebra, u: t.Expectation, i: t.Term, j: t.Term) -> Value:
    if i.is_random or j.is_random:
        raise Rejected("a random entry of an expectation is not the expectation of an entry")
    algebra.doubts += 1
    context = algebra.context.sure
    mean = Mean(context, u.given)
    mean.check_hidden_laws(u.operand)
    return mean.of(context.algebra.entry(u.operand, i, j))


def _factors(monomial: Value) -> list[Value]:
    above = [Value({(each,): mpq(1)}) for each in next(iter(monomial.top))]
    return above + [Value(UNIT.top, {p: n}) for p, n in monomial.bottom.items()]


def _sources(*parts: Value) -> Sources:
    return frozenset().union(*[sources(atom.term) for part in parts for atom in part.atoms])


def _is_conditional(atom: Atom) -> bool:
    return atom.kind == "mean" and bool(atom.args[1])


def _holds_a_conditional(value: Value) -> bool:
    return any(isinstance(each, t.Expectation) and each.is_random for each in t.walk(value.term))


class Mean:
    """The expectation given some values."""

    def __init__(self, context: Context, given: tuple[Any, ...], apart: Apart = frozenset()) -> None:
        self.context, self.algebra, self.apart = context, context.algebra, apart
        written = [self._written(each) for each in given]
        self.given = tuple(sorted({each for each in written if each.is_random}, key=repr))
        self.known = frozenset(each for each in self.given if sources(each) == {each})
        self.behind: Sources = frozenset().union(*map(sources, self.given))

    def _written(self, observed: Any) -> Any:
        found = s.plain(self.context, observed)
        return found or (self.algebra.matrix(observed).term if isinstance(observed, t.Term) else observed)

    def of(self, value: Value) -> Value:
        taken = indices_in([*self.given, *[member for pair in self.apart for member in pair]])
        prepared = partial(with_indicators, self.algebra)
        return linearly(self.algebra, value, self._varies, self._of_monomial, prepared, taken)

    def _varies(self, part: Atom | Value) -> bool:
        if isinstance(part, Atom) and _is_conditional(part) and {*part.args[1]} <= {*self.given}:
            return False
        return part.term not in self.given and not s.covers(self.known, sources(part.term))

    def _of_monomial(self, monomial: Value) -> Value:
        if monomial == UNIT:
            return UNIT
        for rule in (self._by_tower, self._by_independence, self._by_coincidence, self._by_law):
            if (found := rule(monomial)) is not None:
                return found
        return self._atom(monomial)

    def _by_tower(self, monomial: Value) -> Value | None:
        """𝔼[𝔼[u | G] v] = 𝔼[u v] for a function v of G, if no more than G is given."""
        factors = _factors(monomial)
        for atom in filter(_is_conditional, monomial.atoms):
            finer = Mean(self.context, atom.args[1])
            if atom.value not in factors or not all(self._is_known_to(finer, each) for each in self.given):
                continue
            rest = product(each for each in factors if each != atom.value)
            if not _holds_a_conditional(rest) and not any(map(finer._varies, rest.atoms)):
                return self.of(atom.args[0] * rest)
        for atom in filter(_is_conditional, monomial.atoms):
            finer = Mean(self.context, atom.args[1])
            inside = [each for each in factors if any(map(finer._varies, each.atoms))]
            outside = product(each for each in factors if each not in inside)
            # With the conditional mean inside alone, the first rule would undo this one.
            if inside and atom in outside.atoms and all(self._is_known_to(finer, each) for each in self.given):
                averaged = finer.of(product(inside)) * outside
                # An inner mean of 0 would hide a factor that has no mean.
                if not any(map(finer._varies, averaged.atoms)) and self._is_tame(monomial):
                    return self.of(averaged)
        return None

    @staticmethod
    def _is_known_to(finer: Mean, observed: t.Node) -> bool:
        return observed in finer.given or s.covers(finer.known, sources(observed))

    def _by_independence(self, monomial: Value) -> Value | None:
        groups: dict[Sources, list[Value]] = {}
        for factor in _factors(monomial):
            groups.setdefault(_sources(factor), []).append(factor)
        for size in range(1, len(groups) + bool(self.given)) if len(groups) <= MOST_GROUPS else (1,):
            for chosen in combinations(groups, size):
                others = [each for each in groups if each not in chosen]
                if s.independent(self.context, frozenset().union(*chosen), self.behind.union(*others), self.apart):
                    one, other = (product(f for each in side for f in groups[each]) for side in (chosen, others))
                    return Mean(self.context, (), self.apart).of(one) * self.of(other)
        return None

    def _by_coincidence(self, monomial: Value) -> Value | None:
        """Two members of a sample, at indices that may be equal or not."""
        pair = s.undecided_pair(self.context, _sources(monomial), self.apart)
        if pair is None or _holds_a_conditional(monomial) or any(len(_sources(f)) > 1 for f in _factors(monomial)):
            return None
        one, other = pair
        family = s.whole(one)
        if family.first != 1 or not (isinstance(family.last, t.Num) or getattr(family.last, "kind", "") == "count"):
            return None
        same = self.algebra.delta(one.index, other.index, t.Identity((family.last, family.last)).shape[0])
        together = self.of(self.algebra.value(s.replaced(monomial.term, other, one)))
        separate = Mean(self.context, self.given, self.apart | {frozenset(pair)}).of(monomial)
        return same * together + (UNIT - same) * separate

    def _by_law(self, monomial: Value) -> Value | None:
        found = _sources(monomial)
        for source in () if _holds_a_conditional(monomial) else s.in_order(found):
            law = s.law_of(self.context, source)
            if law is None or isinstance(source, t.Family) or source in self.behind:
                continue
            if any(isinstance(each, t.Expectation) for each in t.walk(law)):  # it may be this very mean
                continue
            others, parents = (found - {source}) | self.behind, sources(law)
            # A family among the parents stands for members that are not known, so it settles none of them.
            settled = {each for each in parents if not isinstance(each, t.Family)}
            if not (
                others <= settled if parents else s.independent(self.context, found & {source}, others, self.apart)
            ):
                continue
            if s.covers(parents, [source]) or s.whole(source) in found - {source}:
                continue
            x = unused_variable(source.shape, monomial.term, law)
            body = s.replaced(monomial.term, source, x)
            with suppress(Rejected):
                if not self._has_values_to_sum(t.Definition("", (x,), body), law):
                    continue
                averaged = self.algebra.value(t.Average(x, law, body))
                if not any(isinstance(each, t.Average) and each.is_random for each in t.walk(averaged.term)):
                    if (parents or others) and not self._is_tame(monomial):
                        self.of(self.algebra.value(t.Average(x, law, body**2)))  # signs may have cancelled
                    return self.of(averaged)
        return None

    def _has_values_to_sum(self, g: t.Definition, law: t.Law) -> bool:
        """That a term surely has a value says nothing of a point of mass 0, where a finite sum would evaluate it."""
        summed = record_of(law).summed
        if summed is None or (law.name == "UniformIndex" and not law.is_random):  # which has no such point
            return True
        return not self.context.missing(summed(g, *law.parameters))

    def _is_tame(self, monomial: Value) -> bool:
        laws = [each for each in t.walk(*self.context.hypotheses) if isinstance(each, t.Distributed)]
        entire = _entire_sequences(monomial.term)

        def drawn(variable: t.Node) -> int | None:
            own = [each for each in laws if variable.is_random and self._may_follow(variable, each)]
            endless = [each.law for each in own if is_endless(each.law)]
            if endless and not all(self._is_subject(variable, each) for each in own):
                return growth.UNKNOWN  # X = log Y gives Y a heavier tail than X has
            if not own and variable.is_random and any(variable in self._made_from(each) for each in laws):
                return growth.UNKNOWN
            return max(map(growth.of_law, endless), default=growth.BOUNDED if own and variable in entire else None)

        return growth.growth(self.context, monomial.term, drawn) < growth.UNKNOWN

    def _is_subject(self, variable: t.Node, stated: t.Distributed) -> bool:
        subject = stated.subject
        if isinstance(subject, t.At):
            return variable is subject.family
        return isinstance(subject, t.Sym) and variable is s.plain(self.context, subject)

    def _may_follow(self, variable: t.Node, stated: t.Distributed) -> bool:
        """An equation may have put other symbols in place of the subject."""
        subject = stated.subject
        if isinstance(subject, t.Sym):
            return variable in subject.free | self.algebra.matrix(subject).term.free
        return variable in subject.free

    def _made_from(self, stated: t.Distributed) -> frozenset[t.Node]:
        """What equations and recurrences may write for the parts of a subject that has endlessly many values."""
        if not is_endless(stated.law):
            return frozenset()
        return stated.subject.free.union(*[value.free for value in self._written_for(stated.subject)])

    def _written_for(self, subject: t.Node) -> list[t.Term]:
        rewritten = [(_head(atom.term), value) for atom, value in self.algebra.equals.items()]
        for x, rule in self.algebra.recurrences.items():
            if not any(subject is x[k] for k in range(x.first, rule.first + rule.offset)):
                rewritten.append((x, rule.body))
        found = subject.free
        for _ in rewritten:
            found = found.union(*[value.free for head, value in rewritten if head in found])
        return [value for head, value in rewritten if head in found]

    def check_hidden_laws(self, operand: t.Term) -> None:
        """An unknown function passes for bounded, but X = f(Z) leaves X the tails of its own law."""
        laws = [each for each in t.walk(*self.context.hypotheses) if isinstance(each, t.Distributed)]
        named = [(_head(each.subject), each) for each in laws if isinstance(each.subject, t.Sym | t.At)]
        reached = operand.free
        for _ in named:
            reached = reached.union(*[each.law.free for variable, each in named if variable in reached])
        endless = [(variable, each) for variable, each in named if variable in reached and is_endless(each.law)]
        if not endless or not self._hides_an_unknown(operand, [each for _, each in endless]):
            return

        def drawn(variable: t.Node) -> int | None:
            return max((growth.of_law(each.law) for subject, each in endless if subject is variable), default=None)

        if growth.growth(self.context, expanded(operand), drawn) == growth.UNKNOWN:
            raise Rejected(growth.NOT_SHOWN)

    def _hides_an_unknown(self, operand: t.Term, laws: list[t.Distributed]) -> bool:
        """Whether one is written for the subject of a law, or for a member at a random index."""
        searched = [each for part in (operand, *laws) for each in families_searched(part, lambda u: u.is_random)]
        written = [value for each in (*searched, *[law.subject for law in laws]) for value in self._written_for(each)]
        return any(map(is_unknown, t.walk(*map(expanded, written))))

    def _atom(self, monomial: Value) -> Value:
        if not self._is_tame(monomial):
            raise Rejected(growth.NOT_SHOWN)
        match s.in_order(_sources(monomial)):
            case [t.At(t.Family() as family) as member] if (
                s.is_sample(self.context, family, identical=True)
                and not (self.given or _holds_a_conditional(monomial))
                and member is not family[family.first]
            ):
                return self.of(self.algebra.value(s.replaced(monomial.term, member, family[family.first])))
        given, ring = self.given, self.algebra.ring
        signs = sign_alone(ring, monomial)
        mean = ring.atom("mean", (monomial, given), lambda: t.Expectation(monomial.term, given), sign=lambda _: signs)
        stated = stated_value(self.context, mean)
        return mean.value if stated is None else self.algebra.value(stated)


def _entire_sequences(term: t.Term) -> set[t.Node]:
    """Those of which it may use endlessly many members. It may then have endlessly many values, though each has few."""
    given = [part for each in t.walk(term) if isinstance(each, t.Expectation) for part in each.given]
    limits = [each for each in t.walk(term) if isinstance(each, t.Limit | t.Tends | t.ForAll)]
    used = (*given, *[variable for each in limits for variable in each.free])
    return {each for each in used if isinstance(each, t.Family) and each.last is None}


def _head(leaf: t.Term) -> t.Node:
    """The symbol, family or function of which it is a value."""
    head: t.Node = getattr(leaf, "family", None) or getattr(leaf, "function", leaf)
    return head.whole if isinstance(head, t.Section) else head
