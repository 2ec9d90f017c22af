"""What a text about chance may take for granted, so that a formula which fails for some laws can still be right."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify import terms as t
from verify.claims.obligation import Inference, OtherReading
from verify.read.formats.blocks import Block, Formula, Part, Prose
from verify.read.infer.drawn import IID
from verify.read.infer.readings import Attempt, Inferred
from verify.read.infer.sentences import Place

WORDS = {
    "independent": rf"{IID}|independ|indépend|unabhängig|[独獨]立|독립|uncorrelated|orthogonal|random sample",
    "centred": r"zero[ -]mean|mean (?:of )?(?:zero|0)|cent(?:er|r)ed|unbiased|white|\bnoise|martingale",
    "law": r"normally|gaussian|bernoulli|binomial|poisson|exponential(?:ly)? (?:distr|random)|uniform|indicator"
    r"|(?:normal|gamma|beta|geometric|symmetric) (?:distr|random)|rademacher|binary"
    r"|takes? (?:on )?(?:the |only )*values?|unit variance|standardi[sz]ed",
    "disjoint": r"disjoint|mutually exclusive|partition",
}
HINT = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in WORDS.items()), re.IGNORECASE)


def hints(blocks: Sequence[Block]) -> dict[int, frozenset[str]]:
    """The kinds of word in its section before each formula, by the formula's identity."""
    seen: dict[Part | None, frozenset[str]] = {}
    found = {}
    for block in blocks:
        if isinstance(block, Formula | Prose):
            section = next((part for part in reversed(block.within) if part.kind == "section"), None)
            text = block.text if isinstance(block, Prose) else block.source
            found[id(block)] = seen[section] = seen.get(section, frozenset()) | _kinds(text)
    return found


def _kinds(text: str) -> frozenset[str]:
    return frozenset(str(each.lastgroup) for each in HINT.finditer(text))


@dataclass(frozen=True)
class Tacit:
    found: Inferred
    place: Place
    before: frozenset[str]

    @property
    def values(self) -> list[t.Sym | t.Family]:
        variables = t.variables(self.found.reading.claim.goal)
        return [each for each in variables if isinstance(each, t.Sym | t.Family) and each.nature == "random"]

    def _stated(self, kind: type[t.Node]) -> frozenset[t.Node]:
        """The variables of the hypotheses that have such a node."""
        hypotheses = t.conjuncts(*self.found.reading.claim.hypotheses)
        return frozenset().union(*(h.free for h in hypotheses if any(isinstance(each, kind) for each in t.walk(h))))

    def added_to(self, inference: Inference, attempt: Attempt) -> Inference:
        claim, hinted = self.found.reading.claim, self.before | _kinds(self.place.sentence.text)
        others = list(_other_parameters(claim))
        drawn, tied = self._stated(t.Distributed), self._stated(t.Expectation) | self._may_cancel()
        # Who names the laws of two values and nothing of their joint law means them to be independent.
        if granted := list(self._granted(hinted | {"independent"} if drawn else hinted)):
            others.append(claim.replace(hypotheses=(*claim.hypotheses, *granted)))
        return replace(
            inference,
            others=(*inference.others, *self._with_fewer_random(attempt), *map(OtherReading, others)),
            unread=inference.unread or self._unread(hinted),
            one_sided=tuple(each for each in inference.one_sided if each not in drawn | tied | self._in_laws()),
            in_chain=inference.in_chain and (tied - drawn).isdisjoint(inference.one_sided),
            tacit=tuple(self._granted(frozenset(WORDS))),
        )

    def _may_cancel(self) -> frozenset[t.Node]:
        """The constants under an expectation, such as the b of Var(X + b), and the parameters of laws."""
        goal = self.found.reading.claim.goal
        means = (each for each in t.walk(goal) if isinstance(each, t.Expectation | t.Law))
        return frozenset(each for mean in means for each in mean.free if isinstance(each, t.Sym) and not each.is_random)

    def _in_laws(self) -> frozenset[t.Node]:
        """A law that is claimed has no other side."""
        goal = self.found.reading.claim.goal
        return goal.subject.free if isinstance(goal, t.Distributed) else frozenset()

    def _granted(self, kinds: frozenset[str]) -> Iterator[t.Prop]:
        values, stated = self.values, self._stated(t.Distributed) | self._stated(t.Expectation)
        if "independent" in kinds:
            yield from [t.Independent(tuple(values))] if values[1:] else []
            yield from (t.Sample(each, "identical") for each in values if isinstance(each, t.Family))
        for each in values if "centred" in kinds else ():
            first = each if isinstance(each, t.Sym) else each[each.first]
            yield from [] if each in stated else [t.Rel(t.Expectation(first), "=", t.zero(first.shape))]
            if isinstance(each, t.Family) and "independent" not in kinds:
                yield t.Sample(each, "identical")

    def _unread(self, hinted: frozenset[str]) -> str:
        usage, drawn = self.found.proposal.usage, self._stated(t.Distributed)
        state, lawless = usage.randomness, {each.name for each in self.values if each not in drawn}
        for symbol, use in usage.uses.items():
            name = str(use.first.name.without(use.first.index) if use.first.index else use.first.name)
            if name in lawless and any(each.has_unread_law for each in state.said(symbol)):
                return f"the law of {name} was not read"
        if (lawless and "law" in hinted) or (state.events and "disjoint" in hinted):
            return "the text may say more of its random values than was read"
        return ""

    def _with_fewer_random(self, attempt: Attempt) -> Iterator[OtherReading]:
        """It may prove where the text says what is random, and the rest comes in only through definitions."""
        used = {each.subjects[0]: each for each in self.found.definitions}
        other = replace(attempt, proposer=replace(attempt.proposer, is_sparing=True)).read(used.get)
        if isinstance(other, Inferred) and other.reading.claim is not self.found.reading.claim:
            states = [each.proposal.usage.randomness for each in (self.found, other)]
            written = attempt.proposer.habits.occurrences(attempt.proposer.link.tree)
            free = [each for each in written if each.symbol not in used]
            free += [use.first for symbol, use in self.found.proposal.usage.uses.items() if states[0].said(symbol)]
            is_said = any(map(states[0].said, self.found.proposal.usage.uses))
            is_kept = all(states[0].is_random(each) == states[1].is_random(each) for each in free)
            yield OtherReading(other.reading.claim, other.lines, may_prove=is_said and is_kept)


def _other_parameters(claim: t.Claim) -> Iterator[t.Claim]:
    """A rate may be a scale, and what is not written as a variance may be a standard deviation or a precision."""
    laws = [each for each in t.walk(claim) if isinstance(each, t.Law)]
    rates = [each for each in laws if each.name in ("Gamma", "Exponential")]
    spreads = [each for each in laws if each.name == "Normal" and isinstance(each.parameters[1], t.Sym | t.Num)]
    for chosen, power in ((rates, -1), ([each for each in spreads if each.shape == t.SCALAR], 2)):
        changed = {each: (*each.parameters[:-1], each.parameters[-1] ** power) for each in chosen}
        if changed := {law: new for law, new in changed.items() if law.parameters[-1] is not t.ONE}:
            yield _with_parameters(claim, changed)


def _with_parameters(claim: t.Claim, changed: dict[t.Law, tuple[t.Term, ...]]) -> t.Claim:
    def other(node: t.Node) -> t.Node:
        return (
            node.replace(parameters=changed[node]) if isinstance(node, t.Law) and node in changed else node.map(other)
        )

    return claim.map(other)
