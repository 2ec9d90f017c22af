"""Hypotheses that authors take for granted, such as that a matrix is symmetric or a step size positive."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from verify import terms as t
from verify.claims.result import Sufficient
from verify.search.budget import within
from verify.search.prove import find_proof
from verify.search.stress import find_instance, find_witness
from verify.search.suggest.places import summands, unsigned
from verify.search.suggest.screen import Screen

MOST_VARIABLES, MOST_PROOFS = 8, 3
Ladder = list[tuple[t.Prop, ...]]  # what one variable may be taken to be, from the least to the most


def likely_hypotheses(claim: t.Claim, lacks_value: bool) -> Iterator[t.Prop]:
    """Those under which floats find no fault with the claim, the weakest first. `lacks_value` counts that as one."""

    def mends(*props: t.Prop) -> bool | None:
        screen = Screen(claim.replace(hypotheses=(*claim.hypotheses, *props)))
        return not screen.fails(claim.goal, lacks_value) if screen.batches else None

    if not isinstance(claim.goal, t.Rel | t.Is) or mends() is not False:
        return  # the failure is too rare for a few points to say what removes it
    yield from (each for each in _unit_sums(claim.goal) if mends(each))
    ladders = [rungs for each in t.variables(claim.goal) if (rungs := _ladder(each, claim))][:MOST_VARIABLES]
    if not ladders or mends(*(prop for rungs in ladders for prop in rungs[-1])) is False:
        return
    alone = [rungs[k] for k in range(max(map(len, ladders))) for rungs in ladders if k < len(rungs)]
    yield from (t.all_of(*props) for props in alone if mends(*props))
    chosen = [rungs[-1] for rungs in ladders]
    if len(ladders) > 1 and mends(*sum(chosen, ())):
        for k, rungs in enumerate(ladders):
            others = sum(chosen[:k] + chosen[k + 1 :], ())
            chosen[k] = next((rung for rung in [(), *rungs[:-1]] if mends(*others, *rung)), chosen[k])
        yield t.all_of(*sum(chosen, ()))


def _unit_sums(goal: t.Prop) -> list[t.Prop]:
    """That weights sum to 1, for each sum of them that the goal has, alone or with a factor that does not vary."""
    found: dict[t.Prop, None] = {}
    for fold in (each for each in t.walk(goal) if isinstance(each, t.Fold) and each.op == "sum"):
        for summand in summands(fold.body):
            varying = [each for each in _factors(unsigned(summand)) if fold.index in each.free]
            if len(varying) == 1 and isinstance(varying[0], t.At | t.Entry) and varying[0].is_scalar:
                found[t.rel(fold.replace(body=varying[0]), "=", 1)] = None
    return [each for each in found if each.free <= goal.free][:MOST_PROOFS]


def _factors(term: t.Term) -> list[t.Term]:
    return [*_factors(term.left), *_factors(term.right)] if isinstance(term, t.Mul) else [term]


def _ladder(variable: t.Node, claim: t.Claim) -> Ladder:
    match variable:
        case t.Sym(kind="real") if variable.is_scalar:
            return _for_a_number(variable)
        case t.Sym(kind="natural"):
            return [(t.rel(variable, ">=", 1),)]
        case t.Sym(kind="count") if not _is_size_only(variable, claim):
            return [(t.rel(variable, ">=", 2),)]
        case t.Sym(size=(rows, columns)) if rows == columns != 1:
            qualities = ("symmetric", "invertible", "positive semidefinite", "positive definite")
            return [(t.Is(variable, quality),) for quality in qualities]
        case t.Sym(kind="real"):
            return [(t.Rel(variable, "!=", t.zero(variable.shape)),)]
        case t.Family(size=t.SCALAR, last=t.Term() as last):
            i = t.fresh(t.Sym("i", kind="integer"), claim)
            return [(t.Every(i, t.term(variable.first), last, t.all_of(*each)),) for each in _for_a_number(variable[i])]
        case t.Function(codomain=t.SCALAR) if isinstance(claim.goal, t.Rel) and claim.goal.op != "=":
            return [(t.Has(variable, "convex"),)] if variable.codomain == t.SCALAR and not variable.leading else []
    return []


def _for_a_number(x: t.Term) -> Ladder:
    positive = t.rel(x, ">", 0)
    return [(t.rel(x, "!=", 0),), (t.rel(x, ">=", 0),), (positive,), (positive, t.rel(x, "<", 1))]


def _is_size_only(symbol: t.Sym, claim: t.Claim) -> bool:
    return not any(isinstance(each, t.Div) and symbol in each.denominator.free for each in t.walk(claim.goal))


def sufficient(claim: t.Claim, likely: Iterable[t.Prop], for_a_proof: float) -> Sufficient | None:
    """The first of the hypotheses that is proved to suffice, and that some point meets."""
    narrower = ((each, claim.replace(hypotheses=(*claim.hypotheses, each))) for each in likely)
    for hypothesis, under_it in islice((pair for pair in narrower if find_witness(pair[1]) is None), MOST_PROOFS):
        proof = within(for_a_proof, partial(find_proof, under_it, efforts=range(1, 2), refute=find_witness))
        if proof and (instance := find_instance(under_it, most=for_a_proof)):
            return Sufficient(hypothesis, proof, instance)
    return None
