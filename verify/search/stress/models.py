"""The models in which a claim about chance is tried, the plainest first. In each, it is a claim about numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, count
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Model, Rejected, Witness
from verify.kernel.meaning.point import holds
from verify.kernel.proof.models import in_model
from verify.kernel.theory import opened
from verify.kernel.theory.probability.laws import LAWS
from verify.kernel.theory.probability.sources import drawn_variable
from verify.search.budget import spend, steps_left, within

QUICK, FOR_A_MODEL, LATEST_STEP = 3, 2_000, 3


def modelled(claim: t.Claim, *, plainest_first: bool = True) -> Iterator[tuple[Model, t.Claim]]:
    seen = set()
    for model in _models(opened(claim), plainest_first):
        spend(FOR_A_MODEL)
        found = None
        with suppress(Rejected):
            found = in_model(claim, model)
        if found is not None and found not in seen and not _is_ruled_out(found):
            seen.add(found)
            yield model, found


def _is_ruled_out(claim: t.Claim) -> bool:
    return any(not each.free and holds(each) is False for each in claim.hypotheses)


def in_some_model(claim: t.Claim, search: Callable[[t.Claim], Witness | None], most: int = 99) -> Witness | None:
    for (model, plain), _ in zip(modelled(claim), range(most), strict=False):
        if (found := within(steps_left() / 3, lambda plain=plain: search(plain))) is not None:  # type: ignore[misc]
            return found.replace(model=model)
    return None


def white_noise(plain: t.Claim) -> list[tuple[t.Node, t.Term]]:
    """Two fair signs for each random vector on four outcomes: few draws would meet a stated covariance exactly."""
    vectors = [u for u in t.variables(plain) if isinstance(u, t.Sym) and not u.is_scalar and u.shape[1] == 1]
    corners = [t.Matrix(((t.term(a),), (t.term(b),))) for a in (1, -1) for b in (1, -1)]
    found = [(u, corners[k]) for u in vectors for k in range(4) if u.name.endswith(rf"(\omega_{{{k + 1}}})")]
    return [*found] if any(value is corners[-1] for _, value in found) else []


def _models(claim: t.Claim, plainest_first: bool) -> Iterator[Model]:
    hypotheses = t.conjuncts(*claim.hypotheses)
    laws = dict(filter(None, map(drawn_variable, hypotheses)))
    random = [each for each in t.variables(claim) if each.is_random]
    general = [each for each in random if each not in laws]
    discrete = [each for each, law in laws.items() if law.name in LAWS and LAWS[law.name].is_discrete]
    shapes = [_even(k) for k in ((2, 3, 1) if plainest_first else (3, 2, 1))]
    shapes[2:2] = [_even(4), _uneven(claim, 2), _uneven(claim, 3)]
    has_cells = any(isinstance(each, t.Space) and each.measure == "length" for each in t.walk(claim))
    if general and {*general} <= random_runs(claim).keys():
        steps = steps_of(claim)
        for k in range(LATEST_STEP + 1):
            yield Model(_even(1), (), (), (), t.ONE, tuple((each, t.term(k)) for each in steps))
    for formulas in _formulas(claim):
        for weights in shapes if general else [_even(1)]:
            for width in (1, Fraction(1, 8), 8) if has_cells else (1,):
                for copies in dict.fromkeys([(), _copies(laws, hypotheses)]):
                    yield Model(weights, _draws(general, hypotheses), copies, formulas, t.term(width))
        for weights in (_even(2), _uneven(claim, 2), _uneven(claim, 3), _even(1)) if discrete else ():
            yield Model(weights, _draws(general + discrete, hypotheses), (), formulas, t.ONE)


def random_runs(claim: t.Claim) -> dict[t.Family, t.Recurrence]:
    sure = [each.statement for each in t.conjuncts(*claim.hypotheses) if isinstance(each, t.Surely)]
    return {each.sequence: each for each in sure if isinstance(each, t.Recurrence)}


def steps_of(claim: t.Claim) -> list[t.Sym]:
    """The symbols that say how far a run has gone."""
    places = [u.index for u in t.walk(claim.goal) if isinstance(u, t.At) and u.family in random_runs(claim)]
    for u in t.walk(claim.goal):
        if isinstance(u, t.Fold) and any(u.index in each.free for each in places):
            places += [u.first, u.last]
    return [each for each in t.variables(*places) if isinstance(each, t.Sym) and each in claim.free]


def _even(faces: int) -> tuple[t.Term, ...]:
    return (t.term(Fraction(1, faces)),) * faces


def _uneven(claim: t.Claim, faces: int) -> tuple[t.Term, ...]:
    free = [t.fresh(t.Sym(f"w_{k}"), claim) for k in range(1, faces)]
    return (*free, 1 - t.Add(tuple(free)))


def _draws(variables: list[Any], hypotheses: list[t.Prop]) -> tuple[tuple[Any, tuple[int, ...]], ...]:
    """What must be independent depends on different draws, and all else on every draw."""
    rivals = _rivals(hypotheses)
    samples = {each.family for each in hypotheses if isinstance(each, t.Sample)}
    given: dict[Any, tuple[int, ...]] = {}
    for variable in variables:
        if variable in samples or any(variable in pair for pair in rivals):
            taken = {k for other, used in given.items() if {variable, other} in rivals for k in used}
            free = (k for k in count() if k not in taken)
            given[variable] = tuple(next(free) for _ in range(1 + (variable in samples)))
    every = tuple(sorted({k for used in given.values() for k in used})) or (0,)
    return tuple((each, given.get(each, every)) for each in variables)


def _rivals(hypotheses: list[t.Prop]) -> list[set[Any]]:
    stated = [each for each in t.walk(*hypotheses) if isinstance(each, t.Independent)]
    pairs = [pair for each in stated for pair in combinations(each.parts, 2)]
    return [{u, v} for one, other in pairs for u in one.free for v in other.free if u.is_random and v.is_random]


def _copies(laws: dict[Any, t.Law], hypotheses: list[t.Prop]) -> tuple[tuple[t.Sym, t.Sym], ...]:
    """Two values that nothing keeps apart."""
    symbols = [each for each, law in laws.items() if isinstance(each, t.Sym) and not law.is_random]
    for one, other in combinations(symbols, 2):
        if laws[one].name == laws[other].name and one.shape == other.shape and {one, other} not in _rivals(hypotheses):
            return ((other, one),)
    return ()


def _formulas(claim: t.Claim) -> Iterator[tuple[tuple[t.Function, t.Definition], ...]]:
    """Under a named law, only a polynomial is sure to have a mean in closed form."""
    yield ()
    functions = [f for f in t.variables(claim) if isinstance(f, t.Function) and f.domain == f.codomain == t.SCALAR]
    z = t.Sym("z")
    if functions and any(isinstance(each, t.Law) for each in t.walk(claim)):
        for body in (z**2, z, z**3):
            yield tuple((f, t.Definition("", (z,), body)) for f in functions)
