"""The bundled theorems on gradient descent, held against a run. They are picked by their form, never by name."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from verify import terms as t
from verify import theorems
from verify.apps.data.dataset import Floats
from verify.apps.data.descent import Run, along
from verify.apps.data.loss import Optimum
from verify.author.theorem import Theorem
from verify.claims.obligation import Obligation
from verify.claims.result import Plot
from verify.kernel.proof.rules import first_goal
from verify.kernel.theory import opened
from verify.terms.printing.text import text

COMPARE = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
ROUNDING = 1e-10  # relative to the sides and to the loss, from which both are computed
FURTHEST = 2.0**200  # steps
PLOTTED = 120


@dataclass(frozen=True)
class Unmet:
    hypothesis: t.Prop
    why: str  # and what would mend it


@dataclass(frozen=True)
class Guarantee:
    """What one proved claim says about this data."""

    id: str
    title: str
    claim: t.Claim
    unmet: tuple[Unmet, ...] = ()
    checked: int = 0  # iterates at which both sides were evaluated
    broken_at: int | None = None  # the first of them at which the bound fails, which would be a fault of ours
    is_rate: bool = False  # the larger side is known before the run, and falls with the steps
    promised_steps: int | None = None  # until the smaller side is `accuracy` times its first value
    observed_steps: int | None = None  # None when the budget ran out first
    plot: Plot | None = None

    @property
    def applies(self) -> bool:
        return not self.unmet


@dataclass(frozen=True)
class _Form:
    """A bound on one function at one moving point or along one sequence, with what each symbol stands for."""

    claim: t.Claim  # with 1/L for its step size, if that was a symbol
    goal: t.Rel
    moving: t.Sym  # the point, or the step count
    roles: Mapping[t.Sym, str]  # a function class for its constant, or "minimiser"


def bundled() -> Iterator[Obligation]:
    for found in pkgutil.iter_modules(theorems.__path__, "verify.theorems."):
        module = import_module(found.name)
        for theorem in vars(module).values():
            if isinstance(theorem, Theorem):
                yield from theorem.obligations


def guarantees(
    claims: Iterable[Obligation], run: Run, optimum: Optimum | None, accuracy: float
) -> tuple[Guarantee, ...]:
    found: dict[t.Claim, Guarantee] = {}
    for each in claims:
        sound = not (each.erratum or each.settled) and each.expect in (None, "proved")
        if sound and each.claim and each.claim not in found and (form := _form(each.claim)):
            try:
                with np.errstate(all="ignore"):
                    found[each.claim] = _held(each, form, run, optimum, accuracy)
            except NotImplementedError:
                continue
    return tuple(found.values())


def _form(claim: t.Claim) -> _Form | None:
    claim = opened(claim)
    hypotheses, free = t.conjuncts(*claim.hypotheses), t.variables(claim)
    functions = [each for each in free if isinstance(each, t.Function)]
    if len(functions) != 1 or not isinstance(functions[0].domain[0], t.Sym) or functions[0].domain[1] != 1:
        return None
    (f,) = functions
    roles: dict[t.Sym, str] = {}
    for hypothesis in hypotheses:
        match hypothesis:
            case t.Has(function, quality, t.Sym() as constant) if function is f and constant not in roles:
                roles[constant] = quality
            case t.Minimizes(t.Sym() as point, function) if function is f:
                roles[point] = "minimiser"
            case t.Has(_, _, t.Term()) | t.Minimizes():
                return None
    L = next((symbol for symbol, role in roles.items() if role == "smooth"), None)
    others = [each for each in free if isinstance(each, t.Sym) and each not in roles and each is not f.domain[0]]
    step_sizes = [each for each in others if each.is_scalar and each.kind == "real"]
    moving = [each for each in others if each not in step_sizes]
    if L is None or len(moving) != 1 or len(step_sizes) > 1:
        return None
    claim = t.substitute(claim, dict.fromkeys(step_sizes, 1 / L))
    sequences = [each for each in free if isinstance(each, t.Family)]
    if moving[0].shape == f.domain:
        descends = not sequences and any(isinstance(node, t.Grad) for node in t.walk(claim.goal))
    else:
        descends = len(sequences) == 1 and any(_is_descent(each, f, L) for each in t.conjuncts(*claim.hypotheses))
    if descends and isinstance(claim.goal, t.Rel) and claim.goal.op in COMPARE:
        return _Form(claim, claim.goal, moving[0], roles)
    return None


def _is_descent(prop: t.Prop, f: t.Function, L: t.Sym) -> bool:
    if not isinstance(prop, t.Recurrence) or prop.offset != 1 or prop.member.shape != f.domain:
        return False
    here = prop.sequence[prop.index]
    same = t.Rel(prop.body, "=", here - t.Grad(f, here) / L)
    context, goal = first_goal(t.Claim((t.rel(L, ">", 0), t.Has(f, "differentiable")), same))
    return context.evident(goal)


def _lacking(hypothesis: t.Prop, ridge: float, optimum: Optimum | None) -> str | None:
    """Why the loss does not meet a hypothesis on the function; None if it does."""
    match hypothesis:
        case t.Has(_, "strongly convex") if not ridge:
            return "the loss flattens out far from 0, so no μ > 0 will do; a ridge term (--ridge λ) gives μ = λ"
        case t.Has(_, "lipschitz") if ridge:
            return "the ridge term has an unbounded gradient; leave it out"
        case t.Has(_, "concave"):
            return "the loss is convex"
        case t.Minimizes() if optimum is None:
            return "the classes are separated, so there is no minimiser; any ridge term (--ridge λ) makes one"
    return None


def _held(source: Obligation, form: _Form, run: Run, optimum: Optimum | None, accuracy: float) -> Guarantee:
    assert source.claim is not None
    name, loss, hypotheses = (source.id, source.title, source.claim), run.loss, t.conjuncts(*form.claim.hypotheses)
    if unmet := [Unmet(each, why) for each in hypotheses if (why := _lacking(each, loss.ridge, optimum))]:
        return Guarantee(*name, tuple(unmet))
    values = {
        "smooth": loss.smoothness,
        "strongly convex": loss.ridge,
        "lipschitz": np.linalg.norm(loss.signed, axis=1).sum(),
        "minimiser": optimum.weights if optimum else np.nan,
    }
    constants: dict[t.Node, Floats] = {symbol: np.array(values[role], ndmin=2) for symbol, role in form.roles.items()}
    times = np.arange(run.steps + 1.0)
    known = constants | {form.moving: times[:, None] if form.moving.is_scalar else run.iterates}

    def each_step(term: t.Term) -> Floats:
        return np.broadcast_to(along(term, run, known)[:, 0], times.shape)

    sides = form.goal.left, form.goal.right
    smaller, larger = sides if form.goal.op in ("<", "<=") else sides[::-1]
    low, high = each_step(smaller), each_step(larger)
    allowed = np.isfinite(low) & np.isfinite(high) & (times >= (form.moving.kind == "count"))
    for hypothesis in hypotheses:
        if isinstance(hypothesis, t.Rel) and hypothesis.op in COMPARE:
            holds = COMPARE[hypothesis.op](each_step(hypothesis.left), each_step(hypothesis.right))
            if not holds.any():
                return Guarantee(*name, (Unmet(hypothesis, "it does not hold for gradient descent at the step 1/L"),))
            allowed &= holds
        elif not isinstance(hypothesis, t.Has | t.Minimizes | t.Recurrence):
            raise NotImplementedError(text(hypothesis))
    broken = times[allowed & (low - high > ROUNDING * (abs(low) + abs(high) + run.values[0]))]
    is_rate = form.moving.is_scalar and form.moving in larger.free and not _looks_ahead(larger, form.moving)
    reached = times[low <= accuracy * low[0]]
    shown = np.unique(np.geomspace(1, len(times), PLOTTED).astype(int)) - 1
    shown = shown[allowed[shown]]
    left, right = (tuple(each_step(side)[shown].tolist()) for side in sides)
    return Guarantee(
        *name,
        checked=int(allowed.sum()),
        broken_at=int(broken[0]) if len(broken) else None,
        is_rate=is_rate,
        promised_steps=_promised(larger, form.moving, accuracy * low[0], run, constants) if is_rate else None,
        observed_steps=int(reached[0]) if is_rate and len(reached) else None,
        plot=Plot(form.moving.name if form.moving.is_scalar else "t", tuple(times[shown].tolist()), left, right),
    )


def _looks_ahead(bound: t.Term, steps: t.Sym) -> bool:
    return any(isinstance(node, t.At | t.Fold) and steps in node.free for node in t.walk(bound))


def _promised(bound: t.Term, steps: t.Sym, target: float, run: Run, known: Mapping[t.Node, Floats]) -> int | None:
    """The fewest steps that bring a falling bound down to the target, by bisection."""

    def enough(count: int) -> bool:
        return bool(along(bound, run, {**known, steps: np.full((1, 1), float(count))})[0, 0] <= target)

    too_few, plenty = -1, int(FURTHEST)
    if not enough(plenty):
        return None
    while plenty - too_few > 1:
        middle = (too_few + plenty) // 2
        too_few, plenty = (too_few, middle) if enough(middle) else (middle, plenty)
    return plenty
