"""Edits that make a claim true by making it say nothing. No person would call them a repair."""

from collections import Counter

from verify import terms as t
from verify.claims.result import Edit
from verify.search.suggest.places import negated, parts, summands, total
from verify.search.suggest.screen import Screen


def is_empty(written: t.Rel, edited: t.Rel, edit: Edit, screen: Screen) -> bool:
    if _cancellations(edited) > _cancellations(written) or edited.left is edited.right:
        return True
    if not _excess(edited):  # the same terms in another order: a step worth writing, but not worth adding a term for
        return edit.kind in ("term", "letter")
    if edited.op in ("=", "!=") or edit.side is None:
        return False
    room = _excess(edited)
    if edit.kind == "term" or all(screen.holds(t.rel(each, ">=", 0)) for each in room):
        return True
    # A term whose sign was turned must still matter: if the bound holds without it, it was only moved out of the way.
    kept = list((Counter(room) & Counter(_excess(written))).elements())
    return edit.kind == "sign" and screen.holds(t.rel(total(kept) if kept else 0, ">=", 0)) and bool(kept)


def _excess(relation: t.Rel) -> list[t.Term]:
    """The terms of the larger side minus the smaller, without those that stand on both."""
    low, high = (relation.left, relation.right) if "<" in relation.op else (relation.right, relation.left)
    plus, minus = (Counter(each for each in summands(side) if each is not t.zero(side.shape)) for side in (high, low))
    return [*(plus - minus).elements(), *map(negated, (minus - plus).elements())]


def _cancellations(relation: t.Rel) -> int:
    """How often it has x - x, x / x or x¹."""
    sums = [summands(each) for each in parts(relation) if isinstance(each, t.Add)]
    quotients = [each for each in parts(relation) if isinstance(each, t.Div) and each.numerator is each.denominator]
    powers = [each for each in parts(relation) if isinstance(each, t.Pow) and each.exponent is t.ONE]
    return len(quotients) + len(powers) + sum(not set(terms).isdisjoint(map(negated, terms)) for terms in sums)
