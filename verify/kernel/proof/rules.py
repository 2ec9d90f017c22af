"""The rules of inference. Each turns a goal into the goals that are left to prove.

Every goal's side conditions hold in its context, and a rule checks those of whatever it brings in.
"""

from collections.abc import Mapping
from typing import NamedTuple

from verify import terms as t
from verify.kernel.algebra.rational import indices_in
from verify.kernel.evidence import Instance, Known, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.point import holds
from verify.kernel.proof.combination import check_combination
from verify.kernel.proof.named_laws import reminders, support_of_claimed_law
from verify.kernel.proof.presumptions import differentiates_a_formula, presuming, takes_a_step_of_a_formula
from verify.kernel.proof.sources import arguments_of, premises_and_conclusion, statement_of


class Goal(NamedTuple):
    context: Context
    prop: t.Prop


def first_goal(claim: t.Claim) -> Goal:
    """Side conditions of the goal are to be proved; those of a hypothesis come with it."""
    Context((*claim.hypotheses, claim.goal))  # refuses reserved names
    context, prop = Context(), claim.goal
    plain = taken_to_have_values(claim)
    derived = [each for each in claim.hypotheses if differentiates_a_formula(each)]
    doubtful = [each for each in claim.hypotheses if each not in (*plain, *derived)]
    derived += filter(takes_a_step_of_a_formula, doubtful)  # its class can be proved, unlike that of an unknown
    conditions = [each for hypothesis in plain for each in context.domain.conditions(hypothesis)]
    context = context.assume(*plain, *conditions)
    for hypothesis in derived:
        context, prop = (
            (context, t.Implies(hypothesis, prop))
            if context.missing(hypothesis)
            else (context.assume(hypothesis), prop)
        )
    context = context.assume(*reminders(claim, context))
    context = context.assume(*support_of_claimed_law(context, prop))
    return Goal(context, t.all_of(*context.missing(prop), prop))


def taken_to_have_values(claim: t.Claim) -> list[t.Prop]:
    """The hypotheses that bring their side conditions with them."""
    # A formula may have a derivative where the chain rule's conditions fail, so those are never assumed.
    doubtful = presuming(claim.hypotheses)
    return [each for each in claim.hypotheses if each not in doubtful and not differentiates_a_formula(each)]


def apply_rule(goal: Goal, rule: str, args: tuple[t.Node, ...], lemmas: Mapping[str, t.Claim]) -> list[Goal]:
    context, prop = goal
    if indices_in(args):
        raise Rejected("names that start with # are reserved")
    match rule, args:
        case "evident", () if context.evident(prop):
            return []
        case "compute", () if not prop.free and holds(prop):
            return []
        case "combine", (_, *_):
            check_combination(context, prop, args, lambda source: _established(context, source, lemmas))
            return []
        case "split", ():
            return [Goal(inside.assume(*inside.missing(part)), part) for inside, part in _parts(context, prop)]
        case "contradiction", ():
            return [Goal(context.assume(t.negation(prop)), t.FALSE)]
        case "have", (t.Prop() as step,) if not context.missing(step):
            return [Goal(context, step), Goal(context.assume(step), prop)]
        case "use", (source,) if isinstance(source, Source):
            premises, conclusion = _consequence(context, source, lemmas)
            left = []
            for premise in premises:
                if not context.evident(premise):
                    left.append(Goal(context, premise))
                    context = context.assume(premise)
            return [*left, Goal(context.assume(conclusion), prop)]
        case "cases", (source,) if isinstance(source, Source):
            if isinstance(choice := _established(context, source, lemmas), t.Or):
                return [Goal(context.assume(part), prop) for part in choice.parts]
    raise Rejected(f"the rule {rule!r} does not apply")


def _parts(context: Context, prop: t.Prop) -> list[Goal]:
    match prop:
        case t.And(parts):
            return [Goal(context.assume(*parts[:k]), part) for k, part in enumerate(parts)]
        case t.Or((first, *rest)):
            return [Goal(context.assume(*map(t.negation, rest)), first)]
        case t.Implies(premise, conclusion):
            return [Goal(context.assume(premise), conclusion)]
        case t.Surely(statement):
            return [Goal(context.sure, statement)]
        case t.Iff(left, right):
            return [Goal(context.assume(left), right), Goal(context.assume(right), left)]
        case t.ForAll() | t.Every():
            inside, symbol = context.enter(prop)
            return [Goal(inside, prop.at(symbol))]
    raise Rejected("the goal has no parts")


def _computed(prop: t.Prop) -> bool:
    return isinstance(prop, t.Rel) and not prop.free and bool(holds(prop))


def _consequence(context: Context, source: Source, lemmas: Mapping[str, t.Claim]) -> tuple[list[t.Prop], t.Prop]:
    origin = source
    while isinstance(origin, Instance):
        origin = origin.source
    cited = origin.prop if isinstance(origin, Known) and origin.prop not in context.hypotheses else t.TRUE
    if context.missing(cited) or not (_computed(cited) or context.evident(cited)):
        raise Rejected("a statement cited as known is not evident")
    statement = statement_of(source, lemmas)
    if any(each not in context.hypotheses and context.missing(each) for each in (*arguments_of(source), statement)):
        raise Rejected("a cited statement has a term that may have no value")
    return premises_and_conclusion(statement)


def _established(context: Context, source: Source, lemmas: Mapping[str, t.Claim]) -> t.Prop:
    premises, conclusion = _consequence(context, source, lemmas)
    if not all(map(context.evident, premises)):
        raise Rejected("a premise of a cited statement is not evident")
    return conclusion
