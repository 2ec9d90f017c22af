"""Which means a certificate may take to exist besides the claim's own, and the list of them that a verdict depends on.

Hypotheses can force a mean to diverge, as f(x) ≥ x does 𝔼 f(exp X²) for a normal X, and then anything would follow.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import count
from string import ascii_letters
from typing import Any, cast

from verify import terms as t
from verify.kernel.evidence import Instance, Known, Lemma, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.grants import EXCHANGES, Grants, NotGranted, is_shown
from verify.kernel.proof.hypotheses import conditions_of
from verify.kernel.proof.rules import first_goal
from verify.kernel.proof.sources import statement_of
from verify.kernel.theory.integrands import expanded, is_unknown, may_be_improper
from verify.kernel.theory.probability import growth
from verify.kernel.theory.probability.laws import is_endless
from verify.kernel.theory.probability.sources import drawn_variable
from verify.terms.node import nodes_in
from verify.terms.printing.text import plain_name, text

AVERAGES = (t.Expectation, t.Average)
OVER_ALL_VALUES = (t.ForAll, t.Definition, t.Table, t.Average, t.Total, t.Limit)


def taken_to_exist(claim: t.Claim, proof: Proof, brought: Grants) -> Grants:
    """Those that are neither the claim's own nor shown to exist. Raises `NotGranted` if one is too much to ask."""
    if not brought:
        return ()
    tails, own = _Tails(claim), {_up_to_names(each, claim) for each in _own(claim)}
    plain = dict.fromkeys(t.Expectation(each.operand) if isinstance(each, t.Expectation) else each for each in brought)
    further = tails.not_shown([each for each in plain if _up_to_names(each, claim) not in own], proof)
    tails.check([each for each in further if isinstance(each, AVERAGES)], _instances(claim, proof))
    return tuple({_up_to_names(each, claim): _plainly_named(each, claim) for each in further}.values())


def needs_a_grant(claim: t.Claim, proof: Proof, grants: Grants) -> bool:
    """Whether one is not shown to exist, be it the claim's own."""
    return bool(grants and _Tails(claim).not_shown(list(grants), proof))


def proviso(further: Grants) -> str:
    """For a reason or a note."""
    terms = "; ".join(map(text, further))
    return f"provided that these exist too, with their parts and at all values of any new symbol: {terms}"


def _plainly_named(grant: t.Term | t.Has, claim: t.Claim) -> t.Term | t.Has:
    """A certificate chooses its own names, and could make any term look like a harmless one."""
    stated = set(t.walk(claim))
    variables = [each for each in t.walk(grant, *claim.free) if each.is_variable]
    looks = Counter(_look(each) for each in variables)
    spare = (name for k in count(1) if _look(t.Sym(name := f"s_{{{k}}}")) not in looks)

    @cache
    def renamed(node: t.Node) -> t.Node:
        found = node.map(renamed)
        if isinstance(node, t.Definition) and node not in stated:
            return found.replace(name="")
        if isinstance(node, t.Sym) and node not in claim.free:
            is_clear = looks[_look(node)] == 1 and _look(node) in {*ascii_letters} - {"e"}
            return (
                found if is_clear or (node in stated and looks[_look(node)] == 1) else found.replace(name=next(spare))
            )
        return found

    return cast(t.Term | t.Has, renamed(grant))


def _look(variable: Any) -> str:
    return plain_name(variable.name)


def _instances(claim: t.Claim, proof: Proof) -> Iterator[t.Prop]:
    """The cases of its hypotheses that the proof cites."""
    stated = t.conjuncts(*claim.hypotheses)
    for each in t.walk(proof):
        if isinstance(each, Instance) and isinstance(each.source, Known) and each.source.prop in stated:
            yield statement_of(each, {})


def _own(claim: t.Claim) -> Iterator[t.Node]:
    """A mean that stands under a premise, or in a range, need not exist outside it."""
    needed = _needed(*t.conjuncts(*claim.hypotheses), claim.goal)
    yield from (each for each in needed if isinstance(each, (t.Total, *EXCHANGES)) and each.free <= claim.free)
    for condition in (each for prop in (*claim.hypotheses, claim.goal) for each in conditions_of(prop)):
        while isinstance(condition, t.ForAll | t.Surely) and claim.free.isdisjoint(condition.children[:-1]):
            condition = condition.body if isinstance(condition, t.ForAll) else condition.statement
        if isinstance(condition, t.Converges):
            yield condition.operand


def _needed(*statements: t.Node) -> set[t.Node]:
    """Their parts that stand under no premise, in no case and in no range that may be empty."""
    pending, found = list(statements), set[t.Node]()
    while pending:
        if (part := pending.pop()) in found:
            continue
        found.add(part)
        match part:
            case t.Implies(first, _) | t.And((first, *_)) | t.Cases(((first, _), *_)):
                pending.append(first)
            case _ if part.binder is None or isinstance(part, OVER_ALL_VALUES):
                pending += part.children
    return found


def _up_to_names(node: t.Node, claim: t.Claim) -> t.Node:
    bound = sorted((each for each in node.free - claim.free if isinstance(each, t.Sym) and each.is_scalar), key=repr)
    return t.substitute(node, {u: u.replace(name=f"#{k}") for k, u in enumerate(bound) if u.kind != "count"})


def _has_many_values(node: t.Node) -> bool:
    """An indicator has two, and an unknown function has a mean over those."""
    return node.is_random and (node.is_variable or isinstance(node, t.Expectation))


def _unguarded(node: t.Node) -> Iterator[t.Node]:
    """Its parts, less those that only choose a case or are given."""
    pending, seen = [node], set()
    while pending:
        if (part := pending.pop()) not in seen and not isinstance(part, t.Prop):
            seen.add(part)
            yield part
            pending += [part.operand] if isinstance(part, t.Expectation) else part.children


class _Tails:
    def __init__(self, claim: t.Claim) -> None:
        self.claim, self.laws = claim, dict(filter(None, map(drawn_variable, t.conjuncts(*claim.hypotheses))))
        self.levels: dict[t.Node, int] = {}  # of growth, for the symbols that stand in for other terms
        for _ in tuple(self.laws):  # a law says nothing of the tails if nothing is known of its parameters
            self.laws = {x: law for x, law in self.laws.items() if not self._unknowns(expanded(law))}

    def not_shown(self, grants: list[t.Term | t.Has], proof: Proof) -> list[t.Term | t.Has]:
        """An unknown passes for bounded, and a hypothesis or a lemma may write one into any mean."""
        if not any(isinstance(u, Lemma) or self._has_no_formula(u) for u in t.walk(self.claim, proof, *grants)):
            return []  # nothing could be granted, so the proof has shown each where it uses it
        bare = self._without_unknowns()
        return [each for each in grants if (u := self._at_any_values(each)) is None or not bare._exists(u)]

    def _at_any_values(self, grant: t.Term | t.Has) -> t.Term | t.Has | None:
        """A symbol that was bound may have stood for anything: a definition's natural parameter may be given -2."""
        try:
            for each in sorted(grant.free - self.claim.free, key=repr):
                if isinstance(each, t.Sym) and (each.kind != "real" or each.name.startswith("#")):
                    grant = t.substitute(grant, {each: t.fresh(each.replace(name="k", kind="real"), grant, self.claim)})
        except t.ShapeError:
            return None
        return grant

    def _without_unknowns(self) -> "_Tails":
        """A value whose law is dropped becomes an unknown in its turn."""
        stated = tuple(t.conjuncts(*self.claim.hypotheses))
        kept = tuple(each for each in stated if not self._may_write_an_unknown(each))
        return self if kept == stated else _Tails(t.Claim(kept, t.TRUE))._without_unknowns()

    def _may_write_an_unknown(self, prop: t.Prop) -> bool:
        """Other than one fixed number, such as f(0)."""
        if isinstance(prop, t.Independent | t.Sample):
            return False
        nodes = list(t.walk(prop))
        bound = {symbol for each in nodes if each.binder for symbol in nodes_in(getattr(each, each.binder))}
        return any(self._has_no_formula(u) and (u.is_random or not bound.isdisjoint(u.free)) for u in nodes)

    @cached_property
    def _context(self) -> Context:
        return first_goal(self.claim.replace(goal=t.TRUE)).context

    def _exists(self, grant: t.Term | t.Has) -> bool:
        if isinstance(grant, t.Total):
            return grant.space.measure != "length"
        if any(map(self._has_no_formula, t.walk(grant))):
            if not isinstance(grant, AVERAGES) or any(map(self._has_no_formula, _unguarded(grant))):
                return False
            if self._grows_by_guards(self._body(grant), by_signs=False):  # the body has one name for many values
                return False
        try:
            return is_shown(self._context, grant)
        except Rejected:
            return False

    def check(self, means: list[t.Term], instances: Iterable[t.Prop]) -> None:
        if not means:
            return
        nodes = list(t.walk(self.claim, expanded(self.claim), *instances))
        improper = [u for u in nodes if isinstance(u, t.Integral) and may_be_improper(u, conditions_of)]
        own = [self._integrand(expanded(each)) for each in nodes if isinstance(each, AVERAGES)]
        own += [_put(expanded(u.body), u.variable, self._stand_in(u.variable.shape, growth.LIGHT)) for u in improper]
        has_tails, averaged = bool(improper) or any(map(is_endless, nodes)), self._linked(own)
        if not any(isinstance(each, t.Law) for each in nodes):  # then only endlessly many events force a heavy tail
            single = [each for each in nodes if isinstance(each, t.Expectation) and each.free <= self.claim.free]
            averaged |= self._linked([part for each in single for part in t.walk(each) if self._has_no_law(part)])
        parts = {each for u in own for each in _unguarded(u)}
        for mean in means:
            body = self._body(mean)
            unknowns = {each for each in self._unknowns(body) if has_tails or not isinstance(each, t.Function)}
            if not has_tails and any(map(is_endless, t.walk(mean))) and self._unknowns(body):
                fault = "the claim names no law with endlessly many values"
            elif not unknowns <= averaged:
                fault = "the claim takes no mean of that function or value"
            elif has_tails and self._unknowns(body) and not self._is_moderate(mean, parts):
                fault = "that may grow too fast"
            else:
                continue
            raise NotGranted(f"the proof takes {text(mean)} to exist, and {fault}")

    def _has_no_law(self, node: t.Node) -> bool:
        return node.is_variable and getattr(node, "nature", "") == "random" and node not in (*self.laws, *self.levels)

    def _has_no_formula(self, node: t.Node) -> bool:
        return is_unknown(node) or isinstance(node, t.Total) or self._has_no_law(node)

    def _grows_by_guards(self, body: t.Node, *, by_signs: bool = True) -> bool:
        """Whether its size may turn on what only chooses a case or is given: 1/P(Z > Y | Y) may be exp Y."""

        def level(variable: t.Node) -> int | None:
            return growth.UNKNOWN if self._has_no_law(variable) else self._level(variable)

        parts, context = [each for each in _unguarded(body) if isinstance(each, t.Term)], Context()
        if any(isinstance(each, t.Expectation) and not each.free.isdisjoint(self.levels) for each in parts):
            return True  # it moves with a variable that is averaged further out
        return any(growth.growth(context, each, level, by_signs=by_signs) == growth.UNKNOWN for each in parts)

    def _unknowns(self, body: t.Node) -> set[t.Node]:
        """The values of no named law that it grows with, and the functions that it takes at random points."""
        parts = set(_unguarded(body))
        hidden = {each for each in t.walk(body) if self._has_no_formula(each)} - parts
        if hidden and self._grows_by_guards(body):
            parts |= hidden
        uses = [each.free for each in parts if is_unknown(each) and any(map(_has_many_values, _unguarded(each)))]
        return {*filter(self._has_no_law, parts), *[f for each in uses for f in each if isinstance(f, t.Function)]}

    def _linked(self, own: list[t.Node]) -> set[t.Node]:
        """What the claim averages, and what one of its statements ties to that."""
        found = {each for body in own for each in self._unknowns(body)}
        props = t.conjuncts(*self.claim.hypotheses, self.claim.goal)
        links = [{u for u in each.free if isinstance(u, t.Function) or self._has_no_law(u)} for each in props]
        for _ in links:
            found = found.union(*[each for each in links if each & found])
        return found

    def _stand_in(self, shape: t.Shape, level: int, *, is_new: bool = False) -> t.Sym:
        self.levels[symbol := t.Sym(f"#{level}.{len(self.levels) + 1 if is_new else 0}", shape, nature="random")] = (
            level
        )
        return symbol

    def _body(self, mean: t.Node) -> t.Node:
        return self._integrand(expanded(mean.operand if isinstance(mean, t.Expectation) else mean))

    def _integrand(self, node: t.Node, bound: frozenset[t.Node] = frozenset()) -> t.Node:
        """With one name for the members of a random family, and for the variables that are averaged over alike."""
        match node:
            case t.Average(x, law, body):
                inner, is_fixed = self._integrand(body, bound | {x}), not law.is_random and bound.isdisjoint(law.free)
                if is_endless(law):
                    inner = _put(inner, x, self._stand_in(x.shape, growth.of_law(law)))
                return inner if is_fixed else node.replace(body=inner)
            case t.At(t.Family(nature="random") as family, index) if not index.is_random:
                return family[family.first]
        return node if node.is_variable else node.map(lambda part: self._integrand(part, bound))

    def _level(self, variable: t.Node) -> int | None:
        if (law := self.laws.get(variable)) is not None:
            return growth.of_law(law) if is_endless(law) or law.is_random else None
        if not self._has_no_law(variable):
            return self.levels.get(variable)
        for stated in t.conjuncts(*self.claim.hypotheses):
            match stated:
                case t.Surely(t.Rel(y, "=", u)) if y is variable and not any(map(self._has_no_law, u.free)):
                    return min(growth.growth(Context(), u, self._level), growth.TAME)
        return growth.TAME

    def _is_moderate(self, mean: t.Term, own: set[t.Node]) -> bool:
        """Whether it has a mean if unknown functions are polynomials, and what the claim averages has every moment."""
        context = Context()
        is_reserved = any(isinstance(each, t.Fold) and each.index.name.startswith("#") for each in t.walk(mean))
        by_signs = not (is_reserved or _shares_a_name(expanded(mean))) and self._at_any_values(mean) is mean

        def has_moments(node: t.Node) -> bool:
            """In each part, since the derivative of the bounded sin(a u) brings u out."""
            parts = (each for each in _unguarded(node) if isinstance(each, t.Term))
            return all(growth.growth(context, each, self._level, by_signs=by_signs) < growth.UNKNOWN for each in parts)

        @cache
        def tamed(node: t.Node) -> t.Node:
            if node.is_variable and (node not in own or has_moments(node)):
                return node
            found = node if node.is_variable else node.map(tamed)
            if not isinstance(node, t.Term) or not node.is_random:
                return found
            if is_unknown(node):
                inner = [part for each in found.children for part in (each, *getattr(each, "others", ()))]
                is_tame = node in own or all(has_moments(each) for each in inner if isinstance(each, t.Term))
                return self._stand_in(node.shape, growth.TAME if is_tame else growth.UNKNOWN, is_new=True)
            is_granted = node in own and not has_moments(found)
            return self._stand_in(node.shape, growth.TAME, is_new=True) if is_granted else found

        return has_moments(tamed(self._body(mean)))


def _shares_a_name(mean: t.Node) -> bool:
    """Whether `_integrand` may give two of its values one name, so that their difference would pass for 0."""
    nodes = list(t.walk(mean))
    merged = [u.family for u in nodes if isinstance(u, t.At) and getattr(u.family, "nature", "") == "random"]
    return len(merged) > len(set(merged)) or sum(isinstance(each, t.Average) for each in nodes) > 1


def _put(node: t.Node, old: t.Sym, new: t.Sym) -> t.Node:
    """Unlike a substitution, it may put a random value inside an expectation."""
    return new if node is old else node.map(lambda part: _put(part, old, new)) if old in node.free else node
