"""A certificate as a proof to read. The kernel's own rules say what each step has to show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify import terms as t
from verify.claims.result import Result
from verify.kernel.evidence import Fact, Gram, Instance, Known, Lemma, Proof, Rejected, Source, Square, Summand
from verify.kernel.proof.rules import Goal, apply_rule, first_goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.report.html import facts, squares
from verify.report.html.evident import HYPOTHESIS, Names, goes_without_saying, named, why_evident
from verify.report.html.steps import Cited, Line, Step, Words, listed
from verify.terms.printing.latex import latex

MOST_TERMS = 24  # of one sum
MOST_STEPS = 60
DEEPEST = 12
EVIDENT = Proof("evident")


def explained(result: Result, lemmas: Mapping[str, t.Claim]) -> Step | None:
    """The proof of a result. `lemmas` are the claims of the run, by id."""
    if result.certificate is None or result.claim is None:
        return None
    claim = result.claim if result.verdict != "ill-posed" else t.Claim(result.claim.hypotheses, t.FALSE)
    try:
        goal = first_goal(claim)
        names = named({}, t.all_of(*claim.hypotheses), HYPOTHESIS)
        return _Telling(lemmas, {*t.conjuncts(goal.prop)} - {*t.conjuncts(claim.goal)}).proof(
            goal, result.certificate, names, 0
        )
    except Rejected:
        return Step(("The certificate is in the JSON. It cannot be spelled out without lemmas that are not here.",))


class _Telling:
    def __init__(self, lemmas: Mapping[str, t.Claim], side_conditions: set[t.Prop]) -> None:
        self.lemmas, self.side_conditions = lemmas, side_conditions
        self.left = MOST_STEPS
        self.labels = 0

    def label(self) -> str:
        self.labels += 1
        return f"({self.labels})"

    def proof(self, goal: Goal, proof: Proof, names: Names, depth: int) -> Step:
        """Rules that add a statement and go on with the same goal are told one after another, not nested."""
        steps: list[Step] = []
        added = None
        while proof.rule in ("have", "use") and self.left > 0:
            *before, after = apply_rule(goal, proof.rule, proof.args, self.lemmas)
            (source,), (*proofs, proof) = proof.args, proof.parts
            new = self.conclusion(source) if isinstance(source, Source) else before[0].prop
            origin = source.source if isinstance(source, Instance) else source
            is_routine = isinstance(origin, Known) and origin.prop not in names and not before
            is_restated = is_routine and not isinstance(new, t.Rel)
            if not (new in names or is_restated or goes_without_saying(new)):
                self.left -= 1
                label = self.label()
                if isinstance(source, Source):
                    step = self.use(goal, source, list(zip(before, proofs, strict=True)), names, depth)
                else:
                    step = self.part(before[0], proofs[0], names, depth)
                steps.append(replace(step, label=label))
                names, added = named(names, new, label), new
            goal = after
        if goal.prop is added and [step.label for step in steps] == [f"({self.labels})"]:
            self.labels -= 1
            return replace(steps[0], label="")
        if goal.prop is added:
            return Step(parts=tuple(steps))
        last = self.step(goal, proof, names, depth)
        if not steps:
            return last
        shown = t.all_of(*(each for each in t.conjuncts(goal.prop) if each not in self.side_conditions))
        hence: Words = ("Now the contradiction. ",) if goal.prop is t.FALSE else ("Hence ", shown, ". ")
        return Step(parts=(*steps, last.after(*hence)))

    def part(self, goal: Goal, proof: Proof, names: Names, depth: int) -> Step:
        purpose = ", so that the claim has a value" * (goal.prop in self.side_conditions)
        return self.proof(goal, proof, names, depth + 1).after(goal.prop, f"{purpose}. ")

    def use(self, goal: Goal, source: Source, needs: list[tuple[Goal, Proof]], names: Names, depth: int) -> Step:
        new = self.conclusion(source)
        if isinstance(source, Fact) and source.name == "induction":
            return self.induction(goal, source, needs, names, depth)
        if isinstance(source, Known) and not needs and new is source.prop:
            return Step((new, ". ", *why_evident(Goal(goal.context, new), names)))
        shown = tuple(self.part(*pair, names, depth) for pair in needs if not goes_without_saying(pair[0].prop))
        lead: Words = ("By ", *self.reason(source, names), ": ", new)
        if isinstance(source, Fact):
            general = facts.generalised([source])
            is_general = premises_and_conclusion(general.statement)[1] is not new
            lead = (*self.applied(general, source), *((", which gives ", new) if is_general else ()))
        return Step((*lead, ". It needs:" if shown else "."), parts=shown)

    def applied(self, general: facts.General, use: Fact | None) -> Words:
        where = general.at(use) if use else (" at the values beside each term",)
        return ("Apply ", premises_and_conclusion(general.statement)[1], " (", facts.cited(general.fact), ")", *where)

    def induction(self, goal: Goal, fact: Fact, needs: list[tuple[Goal, Proof]], names: Names, depth: int) -> Step:
        """The certificate has no proof of a case that is evident, but a reader looks for both."""
        (whole,) = fact.args
        assert isinstance(whole, t.ForAll)
        *_, onward = premises_and_conclusion(statement_of(fact, self.lemmas))[0]
        proofs = {each.prop: (each, proof) for each, proof in needs}
        bases = [
            self.part(*proofs.get(each, (Goal(goal.context, each), EVIDENT)), names, depth)
            if not goes_without_saying(each)
            else Step(("it holds as it is written.",))
            for each in t.conjuncts(whole.at(t.ZERO))
        ]
        step = self.proof(*proofs.get(onward, (Goal(goal.context, onward), EVIDENT)), names, depth + 1)
        k = whole.symbol
        parts = (
            *(base.after("Base case, ", t.Rel(k, "=", t.ZERO), ": ") for base in bases),
            step.after("Step, from ", k, " to ", k + 1, ". "),
        )
        return Step(("By ", facts.cited(fact), " on ", k, ": ", whole, "."), parts=parts)

    def step(self, goal: Goal, proof: Proof, names: Names, depth: int) -> Step:
        self.left -= 1
        if self.left < 0 or depth > DEEPEST:
            return Step(omitted=_steps_in(proof))
        if proof.rule == "evident" and isinstance(goal.prop, t.And) and goal.prop not in names:
            proof = Proof("split", (), (EVIDENT,) * len(goal.prop.parts))
        if proof.rule == "evident":
            return Step(why_evident(goal, names))
        if proof.rule == "compute":
            return Step(("Both sides are numbers, and are computed exactly or enclosed.",))
        if proof.rule == "combine":
            return self.combination(goal.prop, proof.args, names)
        pairs = list(zip(apply_rule(goal, proof.rule, proof.args, self.lemmas), proof.parts, strict=True))
        match proof.rule, proof.args, goal.prop:
            case "cases", (Known() | Fact() | Lemma() | Instance() as source,), _:
                choice = self.conclusion(source)
                assert isinstance(choice, t.Or)
                cases = zip(choice.parts, pairs, strict=True)
                parts = tuple(self.supposing(case, *pair, names, depth + 1) for case, pair in cases)
                return Step(("Take the cases in turn (", *self.reason(source, names), ")."), parts=parts)
            case "contradiction", _, _:
                return self.supposing(t.negation(goal.prop), *pairs[0], names, depth).after("By contradiction. ")
            case "split", _, t.Implies(premise):
                return self.supposing(premise, *pairs[0], names, depth)
            case "split", _, t.ForAll() | t.Every():
                fixed = [each for each in pairs[0][0].prop.free if each not in goal.prop.free]
                return self.proof(*pairs[0], names, depth).after(*(("Take any ", fixed[0], ". ") if fixed else ()))
            case "split", _, t.Or((first, *rest)):
                denied = t.all_of(*map(t.negation, rest))
                return self.supposing(denied, *pairs[0], names, depth).after("Unless the others hold, ", first, ". ")
            case "split", _, t.Iff(left, right):
                ways = zip((left, right), pairs, strict=True)
                parts = tuple(self.supposing(given, *pair, names, depth + 1) for given, pair in ways)
                return Step(("Each side follows from the other.",), parts=parts)
        return self.in_turn(goal.prop, pairs, names, depth)

    def supposing(self, premise: t.Prop, goal: Goal, proof: Proof, names: Names, depth: int) -> Step:
        label = self.label()
        return self.proof(goal, proof, named(names, premise, label), depth).after(f"Suppose {label} ", premise, ". ")

    def in_turn(self, whole: t.Prop, pairs: list[tuple[Goal, Proof]], names: Names, depth: int) -> Step:
        def is_routine(goal: Goal, proof: Proof) -> bool:
            return (goal.prop in self.side_conditions and proof.rule == "evident") or goes_without_saying(goal.prop)

        pairs = [pair for pair in pairs if not is_routine(*pair)] or pairs[-1:]
        if len(pairs) == 1 and {*t.conjuncts(whole)} - self.side_conditions == {pairs[0][0].prop}:
            return self.proof(*pairs[0], names, depth)
        steps = []
        for goal, proof in pairs:
            label = self.label()
            steps.append(replace(self.part(goal, proof, names, depth), label=label))
            names = named(names, goal.prop, label)
        return Step(("Take the parts in turn.",), parts=tuple(steps))

    def combination(self, goal: t.Prop, args: Sequence[t.Node], names: Names) -> Step:
        scale, *rest = args
        assert isinstance(scale, t.Term)
        summands = [part for each in rest if isinstance(each, Summand) for part in squares.as_squares(each)]
        # The squares go last, and stay when a long sum is cut.
        summands.sort(key=lambda each: all(isinstance(factor, Square | Gram) for factor in each.factors))
        kept = summands if len(summands) <= MOST_TERMS else [*summands[: MOST_TERMS - 1], summands[-1]]
        factors = list(dict.fromkeys(factor for each in kept for factor in each.factors))
        forms: dict[object, list[Fact]] = {}
        for use in (each for each in factors if isinstance(each, Fact)):
            forms.setdefault(facts.form_of(use), []).append(use)
        applied: Words = ()
        values: dict[t.Node, Words] = {}
        for uses in forms.values():
            general = facts.generalised(uses)
            applied += (*self.applied(general, uses[0] if len(uses) == 1 else None), ". ")
            values |= {use: general.at(use) for use in uses if len(uses) > 1}
        lines = [self.line("+" if k else "=", summand, names, values) for k, summand in enumerate(kept)]
        if goal is t.FALSE:
            words, whole = "These terms add up to zero, yet their signs make the sum positive:", t.ZERO
        else:
            sign = "zero" if isinstance(goal, t.Rel) and goal.op == "=" else "nonnegative"
            strict = " and one is positive" * (isinstance(goal, t.Rel) and goal.op in ("<", ">", "!="))
            words, whole = f"In this identity each term on the right is {sign}{strict}:", _margin(goal)
        lines = lines or [Line("=", "0", ("arithmetic",))]
        if [line.formula for line in lines] == [left := latex(_times(scale, whole))]:  # the identity would say nothing
            return Step((*applied, "That is the statement.") if applied else ("This is ", *lines[0].reasons, "."))
        return Step(
            (*applied, words),
            (Line("", left), *lines),
            tuple(Step(squares.legend(each)) for each in factors if isinstance(each, Gram)),
            len(summands) - len(kept),
        )

    def line(self, sign: str, summand: Summand, names: Names, values: Mapping[t.Node, Words]) -> Line:
        product, form = summand.weight, ""
        reasons: list[Words] = []
        for factor in summand.factors:
            match factor:
                case Gram():
                    form += squares.quadratic_form(factor)
                    reasons.append(("a sum of squares",))
                case Square(root):
                    product = _times(product, (root if root.is_scalar else t.Norm(root)) ** 2)
                    reasons.append(("a square",))
                case _:
                    product = _times(product, _margin(self.conclusion(factor)))
                    reasons.append((*self.reason(factor, names), *values.get(factor, ())))
        weight = latex(product) if not form else "" if product is t.ONE else rf"\left({latex(product)}\right)"
        return Line(sign, weight + form, listed(reasons, "; ") or ("by the signs of its parts",))

    def conclusion(self, source: Source) -> t.Prop:
        return premises_and_conclusion(statement_of(source, self.lemmas))[1]

    def reason(self, source: Source, names: Names) -> Words:
        match source:
            case Fact():
                return (facts.cited(source),)
            case Lemma(name, bindings):
                return (Cited(name), *facts.at_values(pair for pair in bindings if isinstance(pair[1], t.Term)))
            case Instance(general, values):
                bound = _bound_in(statement_of(general, self.lemmas))
                return (*self.reason(general, names), *facts.at_values(zip(bound, values, strict=False)))
        return (names[source.prop],) if source.prop in names else (source.prop, ", which is immediate")


def _bound_in(statement: t.Prop) -> list[t.Node]:
    match statement:
        case t.Implies(_, conclusion):
            return _bound_in(conclusion)
        case t.ForAll(symbol) | t.Every(symbol):
            return [symbol, *_bound_in(statement.body)]
    return []


def _margin(prop: t.Prop) -> t.Term:
    """The larger side minus the smaller, as one would write it."""
    if not isinstance(prop, t.Rel):
        return t.ZERO
    larger, smaller = (prop.right, prop.left) if prop.op in ("<", "<=") else (prop.left, prop.right)
    margin = larger if smaller is t.ZERO else -smaller if larger is t.ZERO else larger - smaller
    return t.Norm(margin) ** 2 if prop.op == "!=" else margin


def _times(weight: t.Term, factor: t.Term) -> t.Term:
    if weight is t.ONE or factor is t.ZERO:
        return factor
    return weight * factor if factor.is_scalar else t.inner(weight, factor)


def _steps_in(proof: Proof) -> int:
    found = [proof]
    for each in found:
        found += each.parts
    return len(found)
