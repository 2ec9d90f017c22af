"""All that the hunt asks of the kernel."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from random import Random

from verify import terms as t
from verify.kernel.algebra.signs import OF_RELATION
from verify.kernel.evidence import Proof, Rejected, Source
from verify.kernel.meaning.domain import Domain
from verify.kernel.meaning.point import holds
from verify.kernel.proof.rules import Goal, apply_rule, first_goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of

RELATIONS = {signs: op for op, signs in OF_RELATION.items()}


def conditions(*nodes: t.Node) -> list[t.Prop]:
    domain = Domain()
    return list(dict.fromkeys(each for node in nodes for each in domain.conditions(node)))


def stated(source: Source, lemmas: Mapping[str, t.Claim]) -> tuple[list[t.Prop], t.Prop]:
    return premises_and_conclusion(statement_of(source, lemmas))


def computes(statement: t.Prop) -> bool:
    return bool(holds(statement))


class Reader:
    """What the kernel sees in a term under some hypotheses."""

    def __init__(self, hypotheses: tuple[t.Prop, ...]) -> None:
        self.context = first_goal(t.Claim(hypotheses, t.TRUE)).context
        self.normal_form = cache(self._normal_form)

    def readings(self, u: t.Term) -> list[t.Prop]:
        """Its sign and its normal form, where these say anything."""
        op = RELATIONS.get(self.context.sign(u)) if u.is_scalar and u.free else None
        form = self.normal_form(u)
        return ([t.rel(u, op, 0)] if op else []) + ([t.Rel(u, "=", form)] if form is not u and u.children else [])

    def _normal_form(self, u: t.Term) -> t.Term:
        return _with_usable_names(self.context.algebra.matrix(u).term)

    def missing(self, u: t.Node) -> list[t.Prop]:
        return [each for each in conditions(u) if not self.context.evident(each)]


def _with_usable_names(node: t.Node) -> t.Node:
    """A claim may not hold the kernel's own indices."""
    if not any(isinstance(each, t.Sym) and "#" in each.name for each in t.walk(node)):
        return node
    return node.replace(name=node.name.replace("#", "i_")) if isinstance(node, t.Sym) else node.map(_with_usable_names)


def derived(
    claim: t.Claim, sketch: Proof | None, more: tuple[t.Prop, ...], lemmas: Mapping[str, t.Claim], random: Random
) -> dict[t.Prop, Proof]:
    """Proofs of the claim's goal and of those of `more` that the kernel accepts. Raises `Rejected` if there is none.

    The sketch is completed by the rules that take no argument.
    """

    def following(goal: Goal, step: Proof, depth: int) -> Proof:
        left = apply_rule(goal, step.rule, step.args, lemmas)
        planned = [following(*each, depth) for each in zip(left, step.parts, strict=False)]
        return step.replace(parts=(*planned, *[closing(each, depth - 1) for each in left[len(planned) :]]))

    def closing(goal: Goal, depth: int) -> Proof:
        rules = ["evident", "split"] if random.random() < 0.8 else ["split", "evident"]
        for rule in [*rules, "contradiction"] if depth > 0 and goal.prop is not t.FALSE else ["evident"]:
            with suppress(Rejected):
                return following(goal, Proof(rule), 1 if rule == "contradiction" else depth)
        raise Rejected("a goal is left")

    first, proofs = first_goal(claim), {}
    with suppress(Rejected):
        proofs[claim.goal] = closing(first, 3) if sketch is None else following(first, sketch, 3)
    for prop in more:
        with suppress(Rejected):
            if not first.context.missing(prop):
                proofs[prop] = closing(first._replace(prop=prop), 0)
    if not proofs:
        raise Rejected("no goal is derived")
    return proofs
