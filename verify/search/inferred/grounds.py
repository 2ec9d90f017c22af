"""What a link may rest on once the earlier steps have their verdicts, and what a result did rest on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from verify import terms as t
from verify.claims import gate
from verify.claims.obligation import Inference, InferredLine, Obligation, OtherReading
from verify.claims.result import Result, UsedLine
from verify.kernel.evidence import Rejected
from verify.kernel.proof.hypotheses import conditions_of, where_it_has_a_value
from verify.kernel.proof.rules import first_goal
from verify.terms.printing.latex import latex
from verify.terms.probability import spaces_in


@dataclass(frozen=True)
class Grounds:
    """One reading of a link."""

    obligation: Obligation
    inference: Inference
    steps: Mapping[str, Result]
    stated: t.Claim
    lines: tuple[InferredLine, ...]
    # Where a side has a value, as lines of their own. They grow as edited goals are tried.
    _values: dict[t.Prop, InferredLine] = field(default_factory=dict)

    @cached_property
    def claim(self) -> t.Claim:
        return self.claim_of(self.stated.goal)

    def claim_of(self, goal: t.Prop, *more: t.Prop) -> t.Claim:
        """Without what flagged steps brought, and where both sides have a value. A declared range is never narrowed."""
        barred = {prop for line in self.lines if self._is_flagged(line) for prop in line.hypotheses}
        claim = t.Claim(tuple(each for each in self.stated.hypotheses if each not in barred), goal)
        guessed = {each for line in self.lines for each in line.variables if not _is_size(each)}
        needed: list[t.Prop] = []
        with suppress(Rejected):
            context = first_goal(claim).context if self.inference.in_inferred_symbols else None
            lacking = [each for each in context.missing(goal) if not context.evident(each)] if context else []
            meant = zip(conditions_of(goal), where_it_has_a_value(goal), strict=True) if lacking else ()
            needed = [prop for condition, prop in meant if condition in lacking and self._may_narrow(prop, guessed)]
        here = self.obligation
        for prop in needed:
            self._values[prop] = InferredLine(f"assume {latex(prop)}", here.file, here.line, here.cell, (), (prop,))
        return claim.replace(hypotheses=tuple(dict.fromkeys((*claim.hypotheses, *needed, *more))))

    def _may_narrow(self, condition: t.Prop, guessed: set[t.Node]) -> bool:
        declared = condition.free - {each for line in self.lines for each in line.variables}
        return bool(condition.free) and (not guessed.isdisjoint(condition.free) or all(map(_is_size, declared)))

    @property
    def has_a_value(self) -> list[t.Prop]:
        """The hypotheses that say no more than that both sides have a value."""
        return [each for each in self.claim.hypotheses if each in self._values]

    @cached_property
    def obstacle(self) -> InferredLine | None:
        """A flagged step that the reading can't do without."""
        return next((line for line in self.lines if self._is_flagged(line) and (line.defines or line.in_goal)), None)

    @cached_property
    def others(self) -> list[tuple[Grounds, bool]]:
        """The other readings, each with whether a proof of it counts."""
        readings = [(self.read_as(other), other.may_prove) for other in self.inference.others]
        return [pair for pair in readings if pair[0].stated is not self.stated and pair[0].obstacle is None]

    def read_as(self, other: OtherReading) -> Grounds:
        return Grounds(self.obligation, self.inference, self.steps, other.claim, other.lines)

    @cached_property
    def premises(self) -> list[InferredLine]:
        """The earlier steps that are not flagged and that bear on the claim, nearest first."""
        usable = [line for line in self.inference.premises if line.hypotheses and not self._is_flagged(line)]
        usable = [line for line in usable if not (line.needs_proof and self._is_unproved(line))]
        props = [*self.claim.hypotheses, *(prop for line in usable for prop in line.hypotheses)]
        reached = related(self.claim.goal, props)
        return [line for line in usable if not reached.isdisjoint(line.hypotheses) and not self._is_identity(line)]

    @property
    def binding(self) -> list[InferredLine]:
        """The premises that may rule a witness out: the others follow from the hypotheses, or seem to."""
        return [line for line in self.premises if not self._follows(line, ("proved", "tested"))]

    @property
    def repeated(self) -> InferredLine | None:
        """The unproved step that says just what this link says."""
        goal = self.stated.goal
        mirrored = t.Rel(goal.right, _MIRRORED[goal.op], goal.left) if isinstance(goal, t.Rel) else goal
        unproved = (line for line in self.premises if self._is_unproved(line))
        return next((line for line in unproved if {goal, mirrored} & set(t.conjuncts(*line.hypotheses))), None)

    def under(self, premises: Iterable[InferredLine]) -> t.Claim:
        return self.claim_of(self.stated.goal, *(prop for line in premises for prop in line.hypotheses))

    def undeclared(self, claim: t.Claim) -> list[t.Prop]:
        """Its hypotheses that nobody declared."""
        brought = {prop for line in self._all_lines for prop in line.hypotheses}
        inferred = {prop for line in self.lines for prop in line.hypotheses}
        declared = set(self.stated.hypotheses) - inferred
        return [each for each in claim.hypotheses if each in brought and each not in declared]

    def used_by(self, claim: t.Claim) -> tuple[UsedLine, ...]:
        kept = set(self.undeclared(claim))
        unexplained, used = set(kept), []
        for line in self._all_lines:
            brings = not unexplained.isdisjoint(line.hypotheses)
            needed = line.in_goal or not set(claim.hypotheses).isdisjoint(line.needed_by)
            if brings or needed or not claim.free.isdisjoint(line.variables):
                unexplained -= set(line.hypotheses)
                unproved = bool(line.step) and not line.defines and self._is_unproved(line)
                used.append(UsedLine(line.text, line.file, line.line, line.cell, line.step, unproved))
        return tuple(dict.fromkeys(used))

    @property
    def _all_lines(self) -> list[InferredLine]:
        every = (*self.lines, *self._values.values(), *self.inference.premises)
        return [line for line in every if not self._is_flagged(line)]

    def _is_flagged(self, line: InferredLine) -> bool:
        step = self.steps.get(line.step)
        return step is not None and (gate.is_flagged(step) or step.erratum)

    def _is_unproved(self, line: InferredLine) -> bool:
        step = self.steps.get(line.step)
        if step is None or step.verdict != "proved":
            return True
        return any(each.unproved for each in step.inferred) or self._needs_more(step)

    def _needs_more(self, step: Result) -> bool:
        """Whether its proof used a hypothesis on these symbols that does not hold here, such as a cited lemma's."""
        if step.claim is None:
            return False
        # Each link names its own sizes, so the two claims are compared as they are written.
        held = {latex(each) for each in (*self.stated.hypotheses, *where_it_has_a_value(step.claim.goal))}
        texts = {line.text for line in self.lines} | {f"assume {each}" for each in held}
        names = {each.name for each in _names(self.stated.goal)}
        lacking = (each for each in step.claim.hypotheses if latex(each) not in held)
        return any(each.name in names for prop in lacking for each in _names(prop)) and any(
            each.text.startswith("assume") and not each.step and each.text not in texts for each in step.inferred
        )

    def _follows(self, line: InferredLine, verdicts: tuple[str, ...]) -> bool:
        step = self.steps.get(line.step)
        if step is None or step.verdict not in verdicts or step.claim is None:
            return False
        return set(step.claim.hypotheses) <= {*self.claim.hypotheses, *where_it_has_a_value(step.claim.goal)}

    def _is_identity(self, line: InferredLine) -> bool:
        """It holds by algebra alone, and so tells the kernel nothing."""
        step = self.steps.get(line.step)
        is_evident = step is not None and step.certificate is not None and step.certificate.rule == "evident"
        return is_evident and self._follows(line, ("proved",))


_MIRRORED: dict[t.Relation, t.Relation] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def grounds_of(obligation: Obligation, steps: Mapping[str, Result]) -> Grounds:
    """The first reading, or the next that may prove if the first rests on a flagged step."""
    assert obligation.claim is not None and obligation.inference is not None
    first = Grounds(obligation, obligation.inference, steps, obligation.claim, obligation.inference.lines)
    return next((other for other, may_prove in first.others if may_prove), first) if first.obstacle else first


def related(goal: t.Prop, props: Iterable[t.Prop]) -> set[t.Prop]:
    """Those that share a space, or a variable other than a size, with the goal, directly or through each other."""
    names, left, found = _names(goal), set(props), set[t.Prop]()
    while touching := {each for each in left if names & _names(each)}:
        names = names.union(*map(_names, touching))
        found, left = found | touching, left - touching
    return found


def _names(prop: t.Prop) -> frozenset[t.Sym | t.Family | t.Function | t.Space]:
    """Sizes count only where nothing else is spoken of."""
    return spaces_in(prop).union(each for each in prop.free if not _is_size(each)) or prop.free


def _is_size(variable: t.Node) -> bool:
    return isinstance(variable, t.Sym) and variable.kind == "count"
