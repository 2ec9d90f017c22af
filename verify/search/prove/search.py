"""The state of one proof search, and the moves that tactics build proofs from. The kernel vets every move."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TypeAlias

from verify.kernel.evidence import Proof, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal, apply_rule
from verify.kernel.proof.sources import arguments_of, statement_of
from verify.search.budget import spend
from verify.terms import Claim, Function, Limit, Node, Prop, Recurrence, ShapeError, Tends, Term, walk

Solver: TypeAlias = Callable[[Goal], Proof | None]
Tactic: TypeAlias = Callable[["Search", Goal], Proof | None]


@dataclass(frozen=True)
class Trail:
    """A goal after some forward steps. Each step still lacks its last part, the proof of what follows it."""

    goal: Goal
    steps: tuple[Proof, ...] = ()

    @property
    def context(self) -> Context:
        return self.goal.context

    def closed_by(self, proof: Proof) -> Proof:
        for step in reversed(self.steps):
            proof = step.replace(parts=(*step.parts, proof))
        return proof


@dataclass(frozen=True)
class Search:
    """Methods that take a trail accept None, the trail of a move that failed, and pass the failure on."""

    strategy: Tactic
    lemmas: Mapping[str, Claim]
    points: tuple[Term, ...]
    refute: Callable[[Claim], object]  # a quick search for a counterexample, to drop false guesses early
    effort: int  # how many more guesses may be nested; at 0 only steps that lose nothing are taken
    barred: frozenset[Tactic] = frozenset()
    preparing: bool = True
    memory: dict[object, Proof | None] = field(default_factory=dict)
    refuted: dict[object, bool] = field(default_factory=dict)

    def easier(self, *barred: Tactic) -> Search:
        return replace(self, effort=max(self.effort - 1, 0), barred=self.barred.union(barred))

    def without(self, *barred: Tactic) -> Search:
        return replace(self, barred=self.barred.union(barred))

    def prove(self, goal: Goal) -> Proof | None:
        spend(200)
        if goal.context.evident(goal.prop):
            return Proof("evident")
        return self.once(goal, (self.effort, self.barred, self.preparing), lambda: self.strategy(self, goal))

    def once(self, goal: Goal, attempt: object, make: Callable[[], Proof | None]) -> Proof | None:
        """An attempt is never repeated, and one that comes back to its own goal fails."""
        key = (tuple(goal.context.hypotheses), goal.prop)
        if key not in self.memory and (key, attempt) not in self.memory:
            self.memory[key, attempt] = None
            if (proof := make()) is not None:
                self.memory[key] = proof
        return self.memory.get(key)

    def is_hopeless(self, goal: Goal) -> bool:
        key = (tuple(goal.context.hypotheses), goal.prop)
        if key not in self.refuted:
            claim = Claim(*key)  # with these, a counterexample costs more than the search it would save
            is_costly = any(isinstance(each, Function | Limit | Tends) for each in walk(claim))
            is_costly |= any(isinstance(each, Recurrence) and each.is_random for each in claim.hypotheses)
            self.refuted[key] = not is_costly and bool(self.refute(claim))
        return self.refuted[key]

    def leaves(self, goal: Goal, rule: str, args: tuple[Node, ...]) -> list[Goal] | None:
        spend(50)
        try:
            return apply_rule(goal, rule, args, self.lemmas)
        except (Rejected, ShapeError):
            return None

    def apply(self, goal: Goal, rule: str, *args: Node, by: Solver | None = None) -> Proof | None:
        left = self.leaves(goal, rule, args)
        parts = None if left is None else _solved(left, by or self.prove)
        return None if parts is None else Proof(rule, args, parts)

    def have(self, start: Goal | Trail | None, prop: Prop, by: Solver | None = None) -> Trail | None:
        trail = self.defined(start, prop)
        return trail if trail is None or prop in trail.context.hypotheses else self._advance(trail, "have", prop, by)

    def use(self, start: Goal | Trail | None, source: Source, by: Solver | None = None) -> Trail | None:
        """Take in what a source concludes, once its premises are proved."""
        trail = reduce(self.defined, arguments_of(source), start)
        return self._advance(self.defined(trail, statement_of(source, self.lemmas)), "use", source, by)

    def defined(self, start: Goal | Trail | None, node: Node) -> Trail | None:
        """Prove the side conditions of a term or statement."""
        trail = Trail(start) if isinstance(start, Goal) else start
        while trail is not None and node not in trail.context.hypotheses and (left := trail.context.missing(node)):
            trail = self._advance(trail, "have", left[0], None)
            if trail is not None and trail.context.missing(node)[:1] == left[:1]:
                return None
        return trail

    def finish(self, trail: Trail | None, by: Solver | None = None) -> Proof | None:
        proof = None if trail is None else (by or self.prove)(trail.goal)
        return None if trail is None or proof is None else trail.closed_by(proof)

    def finish_evidently(self, trail: Trail | None) -> Proof | None:
        return self.finish(trail, lambda left: self.apply(left, "evident"))

    def _advance(self, trail: Trail | None, rule: str, arg: Node, by: Solver | None) -> Trail | None:
        if trail is None or (left := self.leaves(trail.goal, rule, (arg,))) is None:
            return None
        parts = _solved(left[:-1], by or self.prove)
        return None if parts is None else Trail(left[-1], (*trail.steps, Proof(rule, (arg,), parts)))


def _solved(goals: list[Goal], solver: Solver) -> tuple[Proof, ...] | None:
    parts = []
    for goal in goals:
        if (proof := solver(goal)) is None:
            return None
        parts.append(proof)
    return tuple(parts)
