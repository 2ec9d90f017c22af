"""Look for a witness against a claim, or for an instance of its hypotheses: small sizes first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from math import inf

import numpy as np

from verify import terms as t
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.proof.models import needs_a_model
from verify.kernel.theory import opened
from verify.search.budget import Share, count, spend
from verify.search.checks import checked_instance, checked_witness
from verify.search.methods import uses_methods
from verify.search.stress.confirm import Judge, Prover, attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.far import far_point
from verify.search.stress.inputs import Layout
from verify.search.stress.models import QUICK, in_some_model, white_noise
from verify.search.stress.noise import FEW_COINS, NoisyRun, with_noise
from verify.search.stress.problem import Problem, Structure
from verify.search.stress.refine import climbed, shrunk, ugliness
from verify.search.stress.rotations import as_rotations

KINDS = 12  # at least as many as the members of any class that need no solver
SMALL = (
    Structure(),
    Structure(steps=(1,)),
    Structure(counts=(2,), steps=(2, 1)),
    Structure((2,), (1, 2), (1, 0)),
    Structure((2,), (2,), (1, 2)),
    *(Structure(counts=(2,), steps=(1,), members=(k,)) for k in (1, 2, 3)),
    Structure((3, 2), (3,), (3,)),
)
LARGER = (
    Structure((1, 2), (3, 2), (4, 2)),
    Structure((2, 1), (4,), (5,)),
    Structure((2, 3), (2, 3), (2, 3)),
    *(Structure((n,), (n + 1,), (n + 1,), (k, k + 1)) for n in (1, 2) for k in range(KINDS)),
    *(Structure(counts=(k,), steps=(k,), members=(m,)) for k in (6, 8, 12, 20, 40, 120) for m in (0, 1)),
    Structure((4,), (5,), (3,)),
    Structure((6,), (2,), (1,)),
    Structure((12,), (1,), (1,)),
)
MOST_EDGES, MOST_CLIMBS, FOR_A_BATCH = 8, 7, 30_000


def find_witness(
    claim: t.Claim,
    seed: int = 0,
    *,
    example: Iterable[tuple[t.Node, t.Term]] = (),
    thorough: bool = False,
    work: int = FOR_A_BATCH,
    prove: Prover | None = None,
) -> Witness | None:
    """A witness that the kernel has confirmed. `example` holds values to try first; the others are drawn.

    A quick search stops after some `work`. A thorough one goes on to larger sizes, to the points where a side may
    have no value or the sides may meet, to differences that floats can't see, and to a local search for narrow
    failures.
    """
    if needs_a_model(claim):

        def search(modelled: t.Claim) -> Witness | None:
            return find_witness(
                modelled, seed, example=white_noise(modelled), thorough=thorough, work=work, prove=prove
            )

        if (noisy := with_noise(opened(claim))) is not None:
            return _along_a_run(claim, islice(noisy, FEW_COINS, None) if thorough else islice(noisy, FEW_COINS), seed)
        return in_some_model(claim, search) if thorough else in_some_model(claim, search, QUICK)
    if uses_methods(claim):  # most of its witnesses are tables, which the worst-case search makes
        turned = as_rotations(opened(claim)) if thorough else None
        found = turned and find_witness(turned.claim, seed, thorough=True, work=work)
        return turned.confirmed(claim, found) if turned and found else None
    plain = opened(claim)
    rng = np.random.default_rng(abs(seed))
    judge = Judge(claim, checked_witness, patience=40 if thorough else 4, stamina=24 if thorough else 2, prove=prove)
    if pinned := list(example):
        for constructor in _constructors(_pinned(plain, pinned), SMALL):
            if found := _sampled(constructor, judge, rng, 64):
                return found
    tried: list[Constructor] = []
    for constructor in _constructors(plain, SMALL + LARGER if thorough else SMALL):
        if found := _sampled(constructor, judge, rng, 256 if thorough or not tried else 96):
            return found
        tried.append(constructor)
        if not thorough and sum(each.layout.allowance.spent for each in tried) > work:
            break
    if not thorough or isinstance(plain.goal, t.Tends):  # a local search only finds slow convergence
        return None
    judge.patience = 20
    for constructor in tried[:MOST_CLIMBS] + [each for each in tried[MOST_CLIMBS:] if each.layout.width <= 12][::4]:
        if found := _narrow(constructor, judge, rng):
            return found
    for edge in islice(dict.fromkeys(_edges(plain.goal)), MOST_EDGES):
        if found := _instance(t.Claim((*plain.hypotheses, edge), plain.goal), judge, rng, SMALL[:5], 2):
            return found
    return None


def _along_a_run(claim: t.Claim, runs: Iterable[NoisyRun], seed: int) -> Witness | None:
    rng = np.random.default_rng(abs(seed))
    for run in runs:
        judge = Judge(run.claim, partial(run.checked, claim), patience=4, stamina=3)
        for constructor in _constructors(run.claim, [Structure(steps=(run.time,))]):
            if found := _sampled(constructor, judge, rng, 2048):
                return run.for_ever(found)
    return None


def find_instance(claim: t.Claim, seed: int = 0, prove: Prover | None = None, most: float = inf) -> Witness | None:
    """A point at which the kernel confirms that all the hypotheses hold. Each unrelated group gets `most` steps."""
    if needs_a_model(*claim.hypotheses):
        return in_some_model(claim.replace(goal=t.FALSE), partial(find_instance, seed=seed, prove=prove, most=most))
    points = []
    for group in _unrelated(t.conjuncts(*claim.hypotheses)):
        point, steps = _meeting(group, abs(seed), prove, most)
        count(steps)
        if point is None:
            return None
        points.append(point)
    values, functions, proofs = (sum((each.fields[k] for each in points), ()) for k in range(3))
    joined = Witness(values, functions, proofs)
    try:
        checked_instance(claim, joined)
    except Rejected:
        return None
    return joined


@lru_cache(maxsize=1024)
def _meeting(
    hypotheses: tuple[t.Prop, ...], seed: int, prove: Prover | None, most: float
) -> tuple[Witness | None, int]:
    """With the steps that it took, which every claim pays, so that none gains from those before it."""
    claim, share = t.Claim(hypotheses, t.FALSE), Share(most)
    judge = Judge(claim, checked_instance, patience=0, prove=prove)
    point = share.run(lambda: _instance(claim, judge, np.random.default_rng(seed), SMALL + LARGER[:14], 3), most * 0.8)
    point = point or share.run(lambda: far_point(claim, checked_instance))
    return point, share.spent


def _unrelated(hypotheses: list[t.Prop]) -> list[tuple[t.Prop, ...]]:
    """Groups that share no variable, and so can be met one at a time."""
    groups: list[set[t.Prop]] = []
    for prop in hypotheses:
        touching = [group for group in groups if any(prop.free & other.free for other in group)]
        groups = [*[group for group in groups if group not in touching], {prop}.union(*touching)]
    return [tuple(prop for prop in hypotheses if prop in group) for group in groups]


def _constructors(claim: t.Claim, structures: Iterable[Structure]) -> Iterator[Constructor]:
    problem, seen = Problem(claim), set()
    for structure in structures:
        made = None
        spend(50)
        with attempt():
            layout = Layout(problem, structure)
            if (key := (*layout.integers.values(), *layout.functions.values())) not in seen:
                seen.add(key)
                made = Constructor(layout)
        if made:
            yield made


def _pinned(claim: t.Claim, example: list[tuple[t.Node, t.Term]]) -> t.Claim:
    """The claim at the example. Entries are set one by one, since the example's shapes also give the dimensions."""
    pins: list[t.Prop] = []
    for name, value in example:
        if isinstance(name, t.Term) and name.shape == value.shape:
            pins.append(t.Rel(name, "=", value))
        elif isinstance(name, t.Term):
            pins += [t.rel(dim, "=", k) for dim, k in zip(name.shape, value.shape, strict=True)]
            i, j = (t.fresh(t.Sym(letter, kind="integer"), name) for letter in "ij")
            pins.append(t.Rel(name, "=", t.Table((i, j), name.shape, t.Entry(value, i, j))))
    return t.Claim((*claim.hypotheses, *pins), claim.goal)


def _sampled(constructor: Constructor, judge: Judge, rng: np.random.Generator, lanes: int) -> Witness | None:
    constructor.layout.allowance.left = FOR_A_BATCH
    with attempt():
        if len(states := constructor.draw(rng, max(lanes // (1 + constructor.layout.width // 30), 16))):
            return judge.confirmed(constructor, states, constructor.layout.room(states))
    return None


def _narrow(constructor: Constructor, judge: Judge, rng: np.random.Generator) -> Witness | None:
    spend(0)
    layout = constructor.layout
    layout.allowance.left = FOR_A_BATCH
    with attempt():
        if len(states := constructor.draw(rng, 256)) and layout.width:
            best = climbed(constructor, states, rng)
            if found := judge.confirmed(constructor, best, layout.room(best)):
                return found
        # Where floats see a tie, exact arithmetic may not.
        ties = states[np.abs(layout.room(states)) < 1e-8] if len(states) and layout.width <= 12 else states[:0]
        ties = ties[np.argsort(ugliness(ties) + 10 * (ties == 0).sum(axis=1), kind="stable")]
        for state in ties[:: max(len(ties) // 2, 1)]:
            if isinstance(answer := judge.accepted(constructor, state), Witness):
                return answer
    return None


def _instance(
    claim: t.Claim, judge: Judge, rng: np.random.Generator, structures: Iterable[Structure], tries: int
) -> Witness | None:
    """A point that meets the hypotheses and that the judge accepts, whatever floats make of the goal."""
    for constructor in _constructors(claim, structures):
        constructor.layout.allowance.left = FOR_A_BATCH
        with attempt():
            states = constructor.draw(rng, 24)
            for state in states[np.argsort(ugliness(states), kind="stable")[:tries]]:
                if isinstance(answer := judge.accepted(constructor, state), Witness):
                    return answer
                plainer = shrunk(constructor, state, lambda trials: np.ones(len(trials), dtype=bool))
                if isinstance(answer := judge.accepted(constructor, plainer), Witness):
                    return answer
    return None


def _edges(node: t.Node) -> Iterator[t.Prop]:
    """Equations that mark where a term may lose its value, or a strict relation may fail by a tie."""
    inside: Iterable[t.Node] = node.children
    match node:
        case t.Apply(t.Definition() as f, args):
            inside = [f.expand(*args)]
        case t.Grad(t.Definition() as f, at) | t.Hess(t.Definition() as f, at):
            inside = [f.expand(at)]
        case t.Fold(_, _, first) | t.Every(_, first):
            inside = [node.at(first)]
        case t.Rel(left, "<" | ">" | "!=", right):
            yield t.Rel(left, "=", right)
            # Where the sides only touch, the root is double and hard to reach. That of the derivative is simple.
            reals = [each for each in t.variables(node) if isinstance(each, t.Sym) and each.kind == "real"]
            for x in reals[:1] if left.is_scalar else ():
                yield t.Rel(t.Grad(t.Definition("", (x,), left - right), x), "=", t.zero(x.shape))
        case t.Pow(_, t.Num(n)) if n >= 0:
            pass
        case t.Div(_, u) | t.Pow(u) | t.Func("log", u) if u.free and u.is_scalar:
            yield t.rel(u, "=", 0)
        case t.Inverse(u):
            yield t.rel(t.Det(u), "=", 0)
        case _ if node.binder is not None:
            inside = []
    for part in inside:
        yield from _edges(part)
