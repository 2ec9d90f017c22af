"""The rules of inference. Each turns a goal into the goals that are left to prove.

Every goal's side conditions hold in its context, and a rule checks those of whatever it brings in.
"""

from collections.abc import Mapping
from typing import NamedTuple

from verify.kernel.evidence import Instance, Known, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.evaluate import holds
from verify.kernel.proof.combination import check_combination
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.terms import (
    FALSE,
    TRUE,
    And,
    Claim,
    Definition,
    Every,
    ForAll,
    Grad,
    Hess,
    Iff,
    Implies,
    Node,
    Or,
    Prop,
    all_of,
    negation,
    walk,
)


class Goal(NamedTuple):
    context: Context
    prop: Prop


def first_goal(claim: Claim) -> Goal:
    """Side conditions of the goal are to be proved; those of a hypothesis come with it."""
    Context((claim.goal,))  # refuses reserved names
    context, prop = Context(), claim.goal
    # A formula may have a derivative where the chain rule's conditions fail, so those are never assumed.
    derived = [each for each in claim.hypotheses if _differentiates_a_formula(each)]
    plain = [each for each in claim.hypotheses if each not in derived]
    conditions = [each for hypothesis in plain for each in context.domain.conditions(hypothesis)]
    context = context.assume(*plain, *conditions)
    for hypothesis in derived:
        context, prop = (
            (context, Implies(hypothesis, prop)) if context.missing(hypothesis) else (context.assume(hypothesis), prop)
        )
    return Goal(context, all_of(*context.missing(prop), prop))


def _differentiates_a_formula(prop: Prop) -> bool:
    return any(isinstance(node, Grad | Hess) and isinstance(node.function, Definition) for node in walk(prop))


def apply_rule(goal: Goal, rule: str, args: tuple[Node, ...], lemmas: Mapping[str, Claim]) -> list[Goal]:
    context, prop = goal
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
            return [Goal(context.assume(negation(prop)), FALSE)]
        case "have", (Prop() as step,) if not context.missing(step):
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
            if isinstance(choice := _established(context, source, lemmas), Or):
                return [Goal(context.assume(part), prop) for part in choice.parts]
    raise Rejected(f"the rule {rule!r} does not apply")


def _parts(context: Context, prop: Prop) -> list[Goal]:
    match prop:
        case And(parts):
            return [Goal(context.assume(*parts[:k]), part) for k, part in enumerate(parts)]
        case Or((first, *rest)):
            return [Goal(context.assume(*map(negation, rest)), first)]
        case Implies(premise, conclusion):
            return [Goal(context.assume(premise), conclusion)]
        case Iff(left, right):
            return [Goal(context.assume(left), right), Goal(context.assume(right), left)]
        case ForAll() | Every():
            inside, symbol = context.enter(prop)
            return [Goal(inside, prop.at(symbol))]
    raise Rejected("the goal has no parts")


def _consequence(context: Context, source: Source, lemmas: Mapping[str, Claim]) -> tuple[list[Prop], Prop]:
    origin = source
    while isinstance(origin, Instance):
        origin = origin.source
    cited = origin.prop if isinstance(origin, Known) and origin.prop not in context.hypotheses else TRUE
    if context.missing(cited) or not context.evident(cited):
        raise Rejected("a statement cited as known is not evident")
    statement = statement_of(source, lemmas)
    if statement not in context.hypotheses and context.missing(statement):
        raise Rejected("a cited statement has a term that may have no value")
    return premises_and_conclusion(statement)


def _established(context: Context, source: Source, lemmas: Mapping[str, Claim]) -> Prop:
    premises, conclusion = _consequence(context, source, lemmas)
    if not all(map(context.evident, premises)):
        raise Rejected("a premise of a cited statement is not evident")
    return conclusion
