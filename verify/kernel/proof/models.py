"""A witness against a claim about chance names a model, in which the claim becomes one about numbers.

The outcomes are finitely many independent draws, each of which picks one of a few faces. A value of a named law is
independent of these and of the others, and is averaged out in closed form. A density is a step function.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import product
from operator import mul
from typing import Any, TypeAlias

from verify import terms as t
from verify.kernel.algebra.rational import indices_in
from verify.kernel.evidence import Model, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import mentions
from verify.kernel.proof.presumptions import may_have_a_value_anyway
from verify.kernel.proof.runs import written_out
from verify.kernel.proof.stand_ins import with_copies, with_formulas
from verify.kernel.proof.steps import Steps
from verify.kernel.theory import opened
from verify.kernel.theory.probability import images, laws
from verify.kernel.theory.probability.refusals import check_use_of_chance
from verify.kernel.theory.probability.sources import drawn_variable
from verify.terms.node import nodes_in

Outcome: TypeAlias = tuple[int, ...]
MOST_OUTCOMES = 64
OF_CHANCE = (t.Expectation, t.Average, t.Total, t.Density, t.Surely, t.Independent, t.Sample, t.Distributed)
# Each is continuous wherever it has a value. An index that varies is no whole number.
CONTINUOUS = (
    *(t.Rel, t.Sym, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Func, t.Special, t.Norm, t.Extremum, t.Fold),
    *(t.Transpose, t.Inverse, t.Trace, t.Det, t.Hadamard, t.Diag, t.Fill, t.Matrix, t.Blocks, t.Table, t.Entry),
    *(t.LargestEigenvalue, t.OperatorNorm, t.MatrixRoot, t.Definition, t.Apply, t.Grad, t.Hess),
)


def needs_a_model(*nodes: t.Node) -> bool:
    return any(isinstance(each, OF_CHANCE) for each in t.walk(*nodes))


def _is_sensitive_to_kinds(f: t.Definition) -> bool:
    """The closed form of a mean goes by the kinds of its symbols, and a natural parameter may be given -2."""
    return any(z.kind != "real" for z in f.params) and needs_a_model(f)


def _may_hold_by_failing(hypothesis: t.Prop) -> bool:
    """In a model, a statement about all outcomes or cells may be false where it should have no value."""
    choices = (each for each in t.walk(hypothesis) if isinstance(each, t.Not | t.Or | t.Implies | t.Iff | t.Cases))
    return any(isinstance(each, t.Assertion | t.ForAll) and needs_a_model(each) for each in t.walk(*choices))


def _moved_by(variables: set[t.Node], nodes: list[t.Node]) -> set[t.Node]:
    """These, and the bound symbols that they move: as the arguments of a definition, or through a range or a law."""
    found = set(variables)
    for node in nodes:
        if node.binder is not None:
            outside = (getattr(node, name) for name in node.__match_args__ if name not in (node.binder, *node.scope))
            if any(each.free & variables for each in nodes_in(tuple(outside))):
                found.update(nodes_in(getattr(node, node.binder)))
        if any(each.free & variables for each in node.children if not isinstance(each, t.Definition)):
            found.update(z for each in node.children if isinstance(each, t.Definition) for z in each.params)
    return found if found == variables else _moved_by(found, nodes)


def _may_jump(goal: t.Prop) -> bool:
    """As its random values move, and with them the arguments of its definitions."""
    nodes = list(t.walk(goal))
    arguments = {z for each in nodes if isinstance(each, t.Definition) for z in each.params if z.kind == "real"}
    moving = _moved_by({*arguments, *[each for each in goal.free if each.is_random]}, nodes)

    def moves(node: t.Node) -> bool:
        return node.is_random or not node.free.isdisjoint(moving)

    def jumps(node: t.Node) -> bool:
        if isinstance(node, t.Pow) and moves(node.exponent):  # 0^u does, at u = 0
            return not (isinstance(node.base, t.Num) and node.base.value > 0)
        return isinstance(node, t.Cases | t.Function) or (moves(node) and not isinstance(node, CONTINUOUS))

    return any(map(jumps, nodes))


def _may_diverge(node: t.Node, named: Mapping[t.Node, t.Law]) -> bool:
    """The normal form takes an unknown function to be bounded, and the one that a witness gives need not be."""
    nodes = list(t.walk(node))
    drawn = [*named.items(), *[(each.variable, each.law) for each in nodes if isinstance(each, t.Average)]]
    endless = {variable for variable, law in drawn if law.is_random or laws.is_endless(law)}
    endless = _moved_by(endless | {each.variable for each in nodes if isinstance(each, t.Integral)}, nodes)
    uses = (each for each in nodes if any(isinstance(part, t.Function) for part in each.children))
    return any(not each.free.isdisjoint(endless) for each in uses)


def copy_of(variable: Any, faces: Outcome) -> Any:
    """The value of a random symbol or family where its draws show these faces."""
    where = ",".join(str(face + 1) for face in faces)
    stem = variable.name if isinstance(variable, t.Sym) else f"{{{variable.name}}}"
    return variable.replace(name=rf"{stem}(\omega_{{{where}}})", nature="fixed")


@lru_cache(maxsize=64)
def in_model(claim: t.Claim, model: Model) -> t.Claim:
    """What refutes the result, or meets its hypotheses, does the same for the claim."""
    try:
        check_use_of_chance(claim := opened(claim))  # a premise has become a hypothesis
        return opened(_Translation(claim, model).claim())
    except (t.ShapeError, RecursionError) as error:
        raise Rejected(f"the model does not fit the claim: {error}") from error


class _Translation:
    def __init__(self, claim: t.Claim, model: Model) -> None:
        self.model, self.draws = model, dict(model.draws)
        self.names = {getattr(each, "name", "") for each in t.walk(claim, model)}
        self.added: list[t.Prop] = [t.rel(each, ">", 0) for each in model.weights]
        self.added.append(t.rel(t.Add(model.weights), "=", 1))
        if needs_a_model(model) or any(each.is_random for each in (*model.weights, model.width)):
            raise Rejected("a model is made of numbers")
        in_use = {getattr(each, "name", "") for each in t.walk(claim)}
        if any(each.name in in_use for weight in model.weights for each in weight.free):
            raise Rejected("a weight has a name that the claim uses")
        self.source = written_out(with_copies(with_formulas(claim, model), model), model)
        self.hypotheses = t.conjuncts(*self.source.hypotheses)
        count = 1 + max((k for used in self.draws.values() for k in used), default=0)
        if min((k for used in self.draws.values() for k in used), default=0) < 0 or count > 8:
            raise Rejected("the draws of a model are numbered from 0 to 7")
        if len(model.weights) ** count > MOST_OUTCOMES:
            raise Rejected("the model has too many outcomes")
        self.outcomes: list[Outcome] = list(product(range(len(model.weights)), repeat=count))
        self.steps = Steps(self.source, model.width, self._named, self.added)
        self.done: dict[tuple[t.Node, Outcome], Any] = {}
        self.made: dict[str, t.Node] = {}
        self._find_laws()

    def _find_laws(self) -> None:
        """Each value that no draw decides has one law, whose parameters depend on earlier such values alone."""
        self.laws: dict[t.Node, t.Law] = {}
        self.causes: dict[t.Node, set[object]] = {variable: set(used) for variable, used in self.draws.items()}
        self.stated: list[t.Prop] = []
        for prop in self.hypotheses:
            if (found := drawn_variable(prop)) and found[0] not in self.causes:
                variable, law = found
                parents = [each for each in law.free if each.is_random]
                if not self.laws.keys() >= {*parents} or (parents and isinstance(variable, t.Family)):
                    raise Rejected("the parameters of a law are not all fixed or of earlier laws")
                kind, is_whole = getattr(variable, "kind", "real"), laws.record_of(law).is_discrete
                if kind != "real" and not (is_whole and (kind != "count" or law.name == "UniformIndex")):
                    raise Rejected(f"the law of {variable.name} has values that are not of its kind")
                self.laws[variable], self.causes[variable] = (
                    law,
                    {variable}.union(*map(self.causes.__getitem__, parents)),
                )
                self.stated.append(prop)
        for variable in self.source.free:
            if variable.is_random and (variable not in self.causes or any(c.is_random for c in variable.children)):
                raise Rejected(f"the model does not say what {variable.name} is")
        roots: Any = tuple(each for each, law in self.laws.items() if not law.is_random)
        samples = [t.Sample(each, "any") for each in roots if isinstance(each, t.Family)]
        fixed = [each for each in self.hypotheses if not (each.is_random or needs_a_model(each))]
        among = [h for h in self.hypotheses if isinstance(h, t.Independent) and self.draws.keys().isdisjoint(h.free)]
        domain = Context().domain
        needs = [each for prop in self.stated for each in domain.conditions(prop)]
        self.needs = needs
        known = [*fixed, *self.stated, t.Independent(roots), *samples, *among]
        plain = [each for each in needs if not needs_a_model(each)]
        self.context = Context((*known, *plain))
        # A law is taken to have a value once it is assumed, so only the laws before it can show that it has one.
        for k, prop in enumerate(self.stated):
            before = Context((*fixed, *plain, *self.stated[:k]))
            if not all(before.evident(each) for each in domain.conditions(prop) if mentions(t.Surely, each)):
                raise Rejected("the parameters of a law are not shown to be allowed at every outcome")

    def claim(self) -> t.Claim:
        here = self.outcomes[0]
        wanted = [*self.needs, *[each for each in self.hypotheses if each not in self.stated]]
        wanted += [c for each in wanted if _may_hold_by_failing(each) for c in self.context.domain.conditions(each)]
        hypotheses = [self.at(each, here) for each in wanted]
        if any(each.is_random for each in hypotheses):
            raise Rejected("a hypothesis on a value of a named law is not evident")
        goal = self._at_a_point(self.at(self._implied(self.source.goal), here))
        is_guarded = any(isinstance(each, t.Cases) and len(each.branches) == 1 for each in t.walk(goal))
        if is_guarded and may_have_a_value_anyway(self.source.goal):
            hypotheses.append(t.Iff(goal, goal))  # met only where the goal has a value
        kept = dict.fromkeys(each for each in t.conjuncts(*self.added, *hypotheses))
        return t.Claim(tuple(kept), goal)

    def _implied(self, goal: t.Prop) -> t.Prop:
        """A law that is claimed fails if one of its moments does."""
        if not isinstance(goal, t.Distributed) or goal.law.is_random:
            return goal
        is_listed = laws.record_of(goal.law).is_discrete and self.laws.keys().isdisjoint(goal.free)
        return goal if is_listed else t.And(tuple(images.moments(goal.subject, goal.law)))

    def _at_a_point(self, goal: t.Prop) -> t.Prop:
        """A continuous relation that fails strictly at one point of an open support fails with positive probability."""
        if not goal.is_random:
            return goal
        if _may_jump(goal) or not isinstance(goal, t.Rel) or goal.op not in ("=", "<=", ">="):
            raise Rejected("a statement about a value of a named law is not decided at one point")
        points: dict[t.Node, t.Term] = {}
        for variable in [each for each in t.variables(goal) if each.is_random]:
            law = self.laws[variable]
            if not isinstance(variable, t.Sym) or law.is_random or laws.record_of(law).is_discrete:
                raise Rejected("a statement about a value of a named law is not decided at one point")
            points[variable] = self._named(variable.replace(name=rf"{variable.name}(\omega)", nature="fixed"))
            self.added += laws.support(points[variable], law)
        if self.context.missing(goal):
            raise Rejected("a statement about a value of a named law may have no value")
        return t.substitute(goal, points)

    def _named(self, variable: Any) -> Any:
        if variable.name in self.names or self.made.setdefault(variable.name, variable) is not variable:
            raise Rejected("the model needs a name that is taken")
        return variable

    def at(self, node: Any, outcome: Outcome) -> Any:
        if (node, outcome) not in self.done:
            self.done[node, outcome] = self._at(self._unshadowed(node), outcome)
        return self.done[node, outcome]

    def _unshadowed(self, node: Any) -> Any:
        """A mean is written with the weights and by the hypotheses, whose symbols no binder may capture.

        Nor may the algebra take a bound symbol for one of its own indices, which are at least 1.
        """
        for bound in nodes_in(getattr(node, node.binder)) if node.binder else ():
            named = bound.replace(name="k") if indices_in((bound,)) else bound
            is_taken = named is not bound or any(bound in each.free for each in (self.source, *self.model.weights))
            if is_taken and needs_a_model(node):
                new = t.fresh(named, self.source, *node.children, taken=self.names)
                changed = (node.binder, *node.scope)
                node = node.replace(**{name: t.substitute(getattr(node, name), {bound: new}) for name in changed})
        return node

    def _at(self, node: Any, outcome: Outcome) -> Any:
        match node:
            case t.At(t.Family() as family, index) if self._is_sample(family):
                k, (one, other) = self.at(index, outcome), self.draws[family]
                first, second, rest = (self._copy(family, (face,))[k] for face in (outcome[one], outcome[other], 0))
                guards = (t.rel(k, "=", family.first), t.rel(k, "=", family.first + 1), t.TRUE)
                return t.Cases(tuple(zip(guards, (first, second, rest), strict=True)))
            case t.Sym() | t.Family() if node in self.draws:
                if self._is_sample(node):
                    raise Rejected("a sample is used only by its members")
                return self._copy(node, tuple(outcome[k] for k in self.draws[node]))
            case t.Apply(t.Definition() as f) | t.At(t.Definition() as f) if _is_sensitive_to_kinds(f):
                args = node.args if isinstance(node, t.Apply) else (node.index,)
                return self._where_defined(args, self.at(f.expand(*args), outcome), outcome)
            case t.Expectation():
                return self._mean(node, outcome)
            case t.Average():
                return self._closed(node.map(lambda part: self.at(part, outcome)))
            case t.Density() | t.Total():
                written = self.steps.written(node, lambda part: self.at(part, outcome))
                parameters = node.joint.parameters if isinstance(node, t.Density) else ()
                return self._where_defined(parameters, written, outcome)
            case t.ForAll() if (finite := self.steps.by_cells(node)) is not None:
                return self.at(finite, outcome)
            case t.Assertion():
                return self._asserted(node, outcome)
        return node.map(lambda part: self.at(part, outcome))

    def _is_sample(self, family: Any) -> bool:
        """Its first two members have a draw each, and the others are constant."""
        stated = any(isinstance(each, t.Sample) and each.family is family for each in self.hypotheses)
        if stated and family in self.draws and not len(self.draws[family]) == len({*self.draws[family]}) == 2:
            raise Rejected("a sample needs two draws")
        return stated and family in self.draws

    def _copy(self, variable: Any, faces: Outcome) -> Any:
        if not variable.is_random:
            raise Rejected("only a random value depends on a draw")
        return self._named(copy_of(variable, faces))

    def _weight(self, outcome: Outcome) -> t.Term:
        return reduce(mul, [self.model.weights[face] for face in outcome])

    def _mean(self, mean: t.Expectation, outcome: Outcome) -> t.Term:
        if not all(isinstance(each, t.Term) for each in mean.given):
            raise Rejected("no model conditions on a whole family")
        named = tuple(each for each in mean.given if not self.laws.keys().isdisjoint(each.free))
        if any(not self.draws.keys().isdisjoint(each.free) for each in named):
            raise Rejected("no model conditions on this")
        observed = tuple(self.at(each, outcome) for each in named)
        given = [each for each in mean.given if each not in named]
        weights, terms = [], []
        for other in self.outcomes:
            same = [t.indicator(t.Rel(self.at(each, other), "=", self.at(each, outcome))) for each in given]
            weights.append(reduce(mul, same, self._weight(other)))  # "and" would pass over one that has no value
            value = self.at(mean.operand, other)
            if value.is_random or observed:  # what is given needs a value too
                value = self._closed(t.Expectation(value, observed))
            terms.append(weights[-1] * value)
        return t.Add(tuple(terms)) / t.Add(tuple(weights)) if given else t.Add(tuple(terms))

    def _closed(self, mean: t.Term) -> t.Term:
        """In closed form, with the conditions that are not evident."""
        closed = self.context.algebra.matrix(mean).term
        left = [each for each in self.context.domain.conditions(mean) if not self.context.evident(each)]
        if needs_a_model(closed, *left) or any(each.is_random for each in left) or _may_diverge(mean, self.laws):
            raise Rejected("an expectation under a named law has no closed form")
        return t.Cases(((t.all_of(*left), closed),)) if left else closed

    def _asserted(self, prop: t.Assertion, outcome: Outcome) -> t.Prop:
        match prop:
            case t.Surely(statement):
                parts = dict.fromkeys(self.at(statement, each) for each in self.outcomes)
                return t.And(tuple(p for p in parts if not (p.is_random and self._is_evident(p))))
            case t.Converges(t.Integral() as integral):
                return t.Converges(self.at(integral, outcome))
            case t.Converges(mean):
                return t.Rel(self.at(mean, outcome), "=", self.at(mean, outcome))
            case t.Independent(parts):
                causes = [{c for each in part.free for c in self.causes.get(each, ())} for part in parts]
                if sum(map(len, causes)) == len(set().union(*causes)):
                    needs = self._conditions(prop, outcome)  # where one fails it has no value, and is not false
                    return t.Rel(t.Cases(((t.And(needs), t.ZERO),)), "=", t.ZERO) if needs else t.TRUE
            case t.Sample(t.Family() as family, kind) if prop in self.hypotheses and family in self.causes:
                return t.And((*self._conditions(prop, outcome), t.TRUE if kind == "any" else self._identical(family)))
            case t.Distributed(subject, law) if laws.record_of(law).is_discrete and not law.is_random:
                return self._listed([self.at(subject, each) for each in self.outcomes], self.at(law, outcome))
        raise Rejected("the model does not show that a statement about laws holds")

    def _conditions(self, node: t.Node, outcome: Outcome) -> tuple[t.Prop, ...]:
        """Of a part that leaves no trace in the model, and must have a value all the same."""
        return tuple(self.at(each, outcome) for each in self.context.domain.conditions(node))

    def _where_defined(self, parts: tuple[t.Term, ...], value: t.Term, outcome: Outcome) -> t.Term:
        needs = [each for part in parts for each in self._conditions(part, outcome)]
        return t.Cases(((t.all_of(*needs), value),)) if needs else value

    def _is_evident(self, prop: t.Prop) -> bool:
        if self.context.missing(prop) or not self.context.evident(prop) or _may_diverge(prop, {}):
            raise Rejected("a statement about every value of a named law is not evident")
        return True

    def _identical(self, family: t.Family) -> t.Prop:
        if family in self.laws:
            if not self.laws[family].free <= self.source.free or any(
                each.fields[0] in self.laws[family].free for each in self.stated if each.binder
            ):
                raise Rejected("the law of a member depends on its index")
            return t.TRUE
        faces = [self._copy(family, (face,)) for face in range(len(self.model.weights))]
        if family.last is None:
            k = t.fresh(t.Sym("k", kind="natural"), family)
            return t.And(
                tuple(t.ForAll(k, t.Rel(each[family.first + k], "=", faces[0][family.first])) for each in faces)
            )
        k = t.fresh(t.Sym("k", kind="integer"), family)
        same = [
            t.Every(k, t.term(family.first), family.last, t.Rel(each[k], "=", each[family.first])) for each in faces
        ]
        return t.And((*[t.rel(family.last, "<=", family.first + 1)] * (len(faces) > 1), *same))

    def _listed(self, values: list[t.Term], law: t.Law) -> t.Prop:
        """Each value that is taken has its right probability, which leaves none for any other."""
        parts = laws.allowed(law)
        for value in dict.fromkeys(values):
            chances = (
                self._weight(o) * t.indicator(t.Rel(u, "=", value)) for o, u in zip(self.outcomes, values, strict=True)
            )
            right = laws.record_of(law).density(value, *law.parameters)
            parts += [*laws.support(value, law), t.Rel(t.Add(tuple(chances)), "=", right)]
        if (whole := t.And(tuple(parts))).is_random:
            raise Rejected("a value has two laws")
        return whole


def described(model: Model, show: Callable[[t.Node], str]) -> list[tuple[str, str]]:
    """What a reader needs besides the values. A value of a named law is independent unless it is listed."""
    outcomes = [t.Sym(rf"P(\omega_{{{face}}})") for face in range(1, len(model.weights) + 1)]
    rows = [*zip(map(show, outcomes), map(show, model.weights), strict=True)] * bool(model.draws)
    if len({k for _, used in model.draws for k in used}) > 1:
        for variable, used in model.draws:
            rows.append((show(t.Sym(rf"\mathrm{{draws}}({variable.name})")), ", ".join(str(k + 1) for k in used)))
    rows += [tuple(show(t.Sym(rf"\mathrm{{standardised}}({each.name})")) for each in pair) for pair in model.copies]  # type: ignore[misc]
    return rows + [(show(f(formula.params[0])), show(formula.body)) for f, formula in model.formulas]
