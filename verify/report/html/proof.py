"""A certificate as a proof to read. The kernel's own rules say what each step has to show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from verify.claims.result import Result
from verify.kernel.evidence import Fact, Gram, Instance, Known, Lemma, Proof, Rejected, Source, Square, Summand
from verify.kernel.proof.rules import Goal, apply_rule, first_goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.kernel.theory import FACTS
from verify.terms import FALSE, ONE, ZERO, And, Claim, Iff, Implies, Node, Norm, Or, Prop, Rel, Term, inner, walk
from verify.terms.printing.latex import latex
from verify.terms.statements import Every, ForAll

SHORT = 12  # sentences and terms in a proof that is shown unfolded
MOST_TERMS = 24  # of one sum
MOST_STEPS, MOST_CITED = 60, 4
DEEPEST = 12


@dataclass(frozen=True)
class Line:
    """One term of a sum, with the names of the statements that give it its sign."""

    sign: str
    formula: str
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    words: tuple[str | Node, ...] = ()  # prose and formulas
    lines: tuple[Line, ...] = ()
    parts: tuple[Step, ...] = ()
    omitted: int = 0

    @property
    def size(self) -> int:
        return bool(self.words) + len(self.lines) + self.omitted + sum(part.size for part in self.parts)

    @property
    def short(self) -> bool:
        return self.size <= SHORT

    def after(self, *words: str | Node) -> Step:
        return replace(self, words=(*words, *self.words))


def explained(result: Result, lemmas: Mapping[str, Claim]) -> Step | None:
    """The proof of a result. `lemmas` are the claims of the run, by id."""
    if result.certificate is None or result.claim is None:
        return None
    claim = result.claim if result.verdict != "ill-posed" else Claim(result.claim.hypotheses, FALSE)
    try:
        return _Telling(lemmas).proof(first_goal(claim), result.certificate, 0)
    except Rejected:
        return Step(("The certificate is in the JSON. It cannot be spelled out without lemmas that are not here.",))


def _evident(goal: Goal) -> tuple[str | Node, ...]:
    reason = goal.context.explained(goal.prop)
    if reason is None:
        raise Rejected("the step is not evident")
    if goal.prop is FALSE:
        return ("The hypotheses contradict each other directly.",)
    plain = [each for each in reason.because if not any("#" in getattr(node, "name", "") for node in walk(each))]
    cited = [word for each in plain[:MOST_CITED] for word in (", ", each)][1:]
    match reason.ground:
        case "hypothesis":
            return ("This is known from above.",)
        case "identity" if isinstance(goal.prop, Rel):
            return ("Written out and simplified exactly, both sides are the same.",)
        case "signs":
            return ("Written out and simplified exactly, the difference of the sides shows its sign", *_since(cited))
    return ("This is immediate", *_since(cited))


def _since(cited: list[str | Prop]) -> tuple[str | Node, ...]:
    return (", since ", *cited, ".") if cited else (".",)


class _Telling:
    def __init__(self, lemmas: Mapping[str, Claim]) -> None:
        self.lemmas = lemmas
        self.left = MOST_STEPS

    def proof(self, goal: Goal, proof: Proof, depth: int) -> Step:
        """Rules that add a statement and go on with the same goal are told one after another, not nested."""
        steps: list[Step] = []
        while proof.rule in ("have", "use") and self.left > 0:
            self.left -= 1
            *before, goal = apply_rule(goal, proof.rule, proof.args, self.lemmas)
            *proofs, rest = proof.parts
            shown = [self.part(each, inside, depth) for each, inside in zip(before, proofs, strict=True)]
            if isinstance(source := proof.args[0], Source):
                lead = f"{_reason(source)[:1].upper()}{_reason(source)[1:]}"
                lead = f"By {source.id}" if isinstance(source, Lemma) else lead
                needs = ", once we show:" if shown else "."
                shown = [Step((f"{lead}: ", self.conclusion(source), needs), parts=tuple(shown))]
            steps += shown
            proof = rest
        last = self.step(goal, proof, depth)
        if not steps:
            return last
        finally_ = ("Now the contradiction. ",) if goal.prop is FALSE else ("Hence ", goal.prop, ". ")
        return Step(parts=(*steps, last.after(*finally_)))

    def part(self, goal: Goal, proof: Proof, depth: int) -> Step:
        return self.proof(goal, proof, depth + 1).after(goal.prop, ". ")

    def step(self, goal: Goal, proof: Proof, depth: int) -> Step:
        self.left -= 1
        if self.left < 0 or depth > DEEPEST:
            return Step(omitted=_steps_in(proof))
        if proof.rule == "evident":
            return Step(_evident(goal))
        if proof.rule == "combine":
            return self.combination(goal.prop, proof.args)
        pairs = list(zip(apply_rule(goal, proof.rule, proof.args, self.lemmas), proof.parts, strict=True))
        match proof.rule, proof.args, goal.prop:
            case "cases", (Known() | Fact() | Lemma() | Instance() as source,), _:
                choice = self.conclusion(source)
                assert isinstance(choice, Or)
                cases = [
                    self.proof(*pair, depth + 1).after("If ", case, ": ")
                    for case, pair in zip(choice.parts, pairs, strict=True)
                ]
                return Step(("Take the cases in turn.",), parts=tuple(cases))
            case "contradiction", _, _:
                return self.proof(*pairs[0], depth).after("Suppose not. ")
            case "split", _, Implies(premise):
                return self.proof(*pairs[0], depth).after("Suppose ", premise, ". ")
            case "split", _, ForAll() | Every():
                return self.proof(*pairs[0], depth).after("For arbitrary values, we show ", pairs[0][0].prop, ". ")
            case "split", _, Or():
                return self.proof(*pairs[0], depth).after("If the others fail, then ", pairs[0][0].prop, ". ")
        lead = {And: "Take the parts in turn.", Iff: "Each side follows from the other."}.get(type(goal.prop))
        return Step((lead or f"By {proof.rule}.",), parts=tuple(self.part(*pair, depth) for pair in pairs))

    def combination(self, goal: Prop, args: Sequence[Node]) -> Step:
        scale, *rest = args
        assert isinstance(scale, Term)
        summands = [each for each in rest if isinstance(each, Summand)]
        # The squares go last, and stay when a long sum is cut.
        summands.sort(key=lambda each: all(isinstance(factor, Square | Gram) for factor in each.factors))
        kept = summands if len(summands) <= MOST_TERMS else [*summands[: MOST_TERMS - 1], summands[-1]]
        lines = [self.line("+" if k else "=", summand) for k, summand in enumerate(kept)]
        if goal is FALSE:
            words, whole = "These terms add up to zero, yet their signs make the sum positive:", ZERO
        else:
            sign = "zero" if isinstance(goal, Rel) and goal.op == "=" else "nonnegative"
            strict = " and one is positive" * (isinstance(goal, Rel) and goal.op in ("<", ">", "!="))
            words, whole = f"In this identity each term on the right is {sign}{strict}:", _margin(goal)
        first = Line("", latex(_times(scale, whole)))
        return Step((words,), (first, *(lines or [Line("=", "0")])), omitted=len(summands) - len(kept))

    def line(self, sign: str, summand: Summand) -> Line:
        product, reasons = summand.weight, []
        for factor in summand.factors:
            match factor:
                case Gram(vectors):
                    size, weight = len(vectors), "" if product is ONE else rf"\left({latex(product)}\right)"
                    formula = weight + rf"\sum_{{i,j=1}}^{{{size}}} S_{{ij}} v_i^{{\top}} v_j"
                    return Line(sign, formula, (f"squares: S is a positive semidefinite {size} by {size} matrix",))
                case Square(root):
                    product = _times(product, (root if root.is_scalar else Norm(root)) ** 2)
                    reasons.append("a square")
                case _:
                    product = _times(product, _margin(self.conclusion(factor)))
                    reasons.append(_reason(factor))
        return Line(sign, latex(product), tuple(reasons) or ("by the signs of its parts",))

    def conclusion(self, source: Source) -> Prop:
        return premises_and_conclusion(statement_of(source, self.lemmas))[1]


def _reason(source: Source) -> str:
    match source:
        case Fact(name):
            return FACTS[name].title
        case Lemma(name):
            return name
        case Instance(general):
            return _reason(general)
    return "known from above"


def _margin(prop: Prop) -> Term:
    """The larger side minus the smaller, as one would write it."""
    if not isinstance(prop, Rel):
        return ZERO
    larger, smaller = (prop.right, prop.left) if prop.op in ("<", "<=") else (prop.left, prop.right)
    margin = larger if smaller is ZERO else -smaller if larger is ZERO else larger - smaller
    return Norm(margin) ** 2 if prop.op == "!=" else margin


def _times(weight: Term, factor: Term) -> Term:
    if weight is ONE or factor is ZERO:
        return factor
    return weight * factor if factor.is_scalar else inner(weight, factor)


def _steps_in(proof: Proof) -> int:
    found = [proof]
    for each in found:
        found += each.parts
    return len(found)
