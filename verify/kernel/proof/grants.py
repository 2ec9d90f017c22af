"""What a lemma's proof took for granted of unknown functions and laws is shown afresh once they are known.

The lemma's statement need not mention it: the proof may have integrated a function, or differentiated a mean.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Lemma, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import mentions
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.kernel.theory.probability.sources import drawn_variable
from verify.terms.node import nodes_in

Grants = tuple[t.Term | t.Has, ...]
MEANS = (t.Expectation, t.Average, t.Integral, t.Total)
EXCHANGES = (t.Grad, t.Hess, t.Has, t.Limit)


class NotGranted(Rejected):
    """A proof, or that of a lemma as it is applied, takes something to exist that it may not."""


def grants_of(
    claim: t.Claim,
    proof: Proof,
    lemmas: Mapping[str, t.Claim],
    granted: Mapping[str, Grants],
    general: set[t.Node],
    *,
    stated: bool = True,
) -> Grants:
    """The means and integrals of a proof, of what it cites and of its lemmas, with their derivatives and limits.

    With `stated`, also those of the claim. `general` holds the new symbols by which the proof shows a "for all".
    """
    cited = [statement_of(each, lemmas) for each in t.walk(proof) if isinstance(each, Fact | Lemma | Instance)]
    nodes = list(t.walk(*[claim] * stated, proof, *cited))
    params = {z for each in nodes if isinstance(each, t.Definition) for z in each.params if z.kind != "real"}
    written = (each for each in nodes if isinstance(each, t.Term | t.Has) and _is_a_grant(each))
    found = [_unbound(each, params, claim) for each in written]
    for use in (each for each in nodes if isinstance(each, Lemma)):
        found += _applied(granted.get(use.id, ()), lemmas[use.id], use, claim)
    bound = {symbol for each in t.walk(claim, *nodes) if each.binder for symbol in nodes_in(getattr(each, each.binder))}
    return tuple(dict.fromkeys(_renamed(each, (bound | general) & claim.free, claim) for each in found))


def _unbound(grant: t.Term | t.Has, params: set[t.Sym], claim: t.Claim) -> t.Term | t.Has:
    """A parameter may be given any number, whatever its kind, and an index with a reserved name may be negative."""
    for each in sorted(grant.free, key=repr):
        if isinstance(each, t.Sym) and (each in params or each.name.startswith("#")):
            plain = t.fresh(each.replace(name="k"), grant, claim)
            grant = t.substitute(grant, {each: plain})
            if each in params:
                with suppress(t.ShapeError):  # it is a dimension, and only a count can be given for it
                    grant = t.substitute(grant, {plain: plain.replace(kind="real")})
    return grant


def new_symbols(context: Context, goal: t.Prop) -> set[t.Node]:
    """What a split of the goal brings in. It stands for every value, and may have the name of a symbol of the claim."""
    return {context.enter(goal)[1]} if isinstance(goal, t.ForAll | t.Every) else set()


def shown_afresh(context: Context, use: Lemma, lemmas: Mapping[str, t.Claim], granted: Grants) -> Grants:
    """The grants that this use has to show again. The certificate brings them in, as if it had written them."""
    if not granted:
        return ()
    lemma, (premises, _) = lemmas[use.id], premises_and_conclusion(statement_of(use, lemmas))
    has_a_formula = any(isinstance(new, t.Definition) for _, new in use.bindings)
    if not (has_a_formula or _gives_a_law(context, use, lemma, premises)):
        return ()
    inside = context.assume(*premises)
    afresh, needed = inside.without(_says_what_exists), tuple(_applied(granted, lemma, use, *inside.hypotheses))
    if not all(is_shown(afresh, each) for each in needed):
        raise NotGranted(f"what the proof of {use.id} takes to exist is not shown to for this formula or law")
    return needed


def _says_what_exists(prop: t.Prop) -> bool:
    """That a limit or a mean exists does not allow the steps by which the lemma worked it out."""
    return mentions(t.Converges | t.Finite, prop)


def _is_a_grant(node: t.Node) -> bool:
    if not isinstance(node, EXCHANGES):
        return isinstance(node, MEANS)
    return any(isinstance(each, MEANS) for each in t.walk(node if isinstance(node, t.Limit) else node.function))


def _gives_a_law(context: Context, use: Lemma, lemma: t.Claim, premises: list[t.Prop]) -> bool:
    """Whether a value that had no named law in the lemma may have one here, by a binding or a further hypothesis."""
    named = {variable for variable, _ in filter(None, map(drawn_variable, t.conjuncts(*lemma.hypotheses)))}
    lawless = {each for each in lemma.free if each.is_random} - named
    changed = [each for old, new in use.bindings if new is not old for each in (old, new)]
    added = context.hypotheses.keys() - Context(tuple(premises)).hypotheses.keys()
    is_touched = any(not lawless.isdisjoint(each.free) for each in (*added, *changed))
    return is_touched and any(isinstance(each, t.Distributed) for each in t.walk(*premises, *context.hypotheses))


def is_shown(context: Context, grant: t.Term | t.Has) -> bool:
    if isinstance(grant, t.Has):
        return not context.missing(grant) and context.evident(grant)
    if isinstance(grant, MEANS):  # the kernel grants a sum over a space, whatever it holds
        return isinstance(grant, t.Total) or context.evident(t.Converges(grant))
    try:
        return not context.missing(grant)
    except Rejected:
        return False


def _applied(granted: Grants, lemma: t.Claim, use: Lemma, *avoid: t.Node) -> list[t.Term | t.Has]:
    """The symbols that only its proof had are known to nothing here."""
    apart = (_renamed(each, each.free - lemma.free, lemma, use, *avoid) for each in granted)
    return [t.substitute(each, dict(use.bindings)) for each in apart]


def _renamed(grant: t.Term | t.Has, variables: Iterable[t.Node], *avoid: t.Node) -> t.Term | t.Has:
    for each in sorted(grant.free.intersection(variables), key=repr):
        if isinstance(each, t.Sym):
            grant = t.substitute(grant, {each: t.fresh(each, grant, *avoid)})
    return grant
