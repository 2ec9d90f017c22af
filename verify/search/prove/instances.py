"""Hypotheses about all values, taken at the values that a goal mentions."""

from collections.abc import Iterator
from itertools import islice, product

from verify.kernel.evidence import Instance, Known, Source
from verify.kernel.meaning.context import Context
from verify.search.prove.occurrences import distinct
from verify.terms import (
    ZERO,
    Apply,
    At,
    Entry,
    Every,
    ForAll,
    Function,
    Grad,
    Implies,
    Inverse,
    Mul,
    Norm,
    Prop,
    Rel,
    Section,
    Sym,
    Term,
    Transpose,
    walk,
)

MOST_VALUES, MOST_INSTANCES = 8, 40


def hypotheses(context: Context, terms: list[Term], extra: tuple[Term, ...]) -> Iterator[Source]:
    for hypothesis in context.hypotheses:
        if symbols := _bound(hypothesis):
            options = [_values(context, symbol, hypothesis, terms, extra) for symbol in symbols]
            yield from (Instance(Known(hypothesis), values) for values in islice(product(*options), MOST_INSTANCES))
        elif isinstance(hypothesis, Rel | Implies):
            yield Known(hypothesis)


def _bound(statement: Prop) -> list[Sym]:
    match statement:
        case ForAll(symbol, body) | Every(symbol, _, _, body):
            return [symbol, *_bound(body)]
        case Implies(_, conclusion):
            return _bound(conclusion)
    return []


def indices(terms: list[Term]) -> list[Term]:
    members = [each.index for each in terms if isinstance(each, At)]
    functions = [each.function for each in terms if isinstance(each, Apply | Grad)]
    members += [f.others[0] for f in functions if isinstance(f, Section) and f.whole.first is not None]
    entries = [place for each in terms if isinstance(each, Entry) for place in (each.row, each.column)]
    return [
        *members,
        *entries,
        *[each for each in terms if isinstance(each, Sym) and each.kind in ("integer", "natural")],
    ]


def _values(context: Context, symbol: Sym, hypothesis: Prop, terms: list[Term], extra: tuple[Term, ...]) -> list[Term]:
    if symbol.kind != "real":
        found = indices(terms)
        return distinct(context, [*found, *[each - 1 for each in found], ZERO])[:MOST_VALUES]
    functions = {each.function for each in walk(hypothesis) if isinstance(each, Apply | Grad) and symbol in each.free}
    points = [
        u.args[0] if isinstance(u, Apply) else u.at
        for u in terms
        if isinstance(u, Apply | Grad) and u.function in functions
    ]
    points = [each for each in (*extra, *points) if each.shape == symbol.shape]
    if not any(isinstance(each, Function) for each in functions) or not points or _bound(hypothesis)[1:]:
        points += [each for each in terms if isinstance(each, Sym | At | Grad) and each.shape == symbol.shape]
    if not symbol.is_scalar and not functions:
        # A quadratic form may be wanted at any vector that the goal multiplies or measures.
        vectors = [each.operand for each in terms if isinstance(each, Norm | Transpose)]
        vectors += [each.right for each in terms if isinstance(each, Mul)]
        simple = [each for each in distinct(context, points) if each.shape[1] == 1]
        solved = [a * v for a in terms if isinstance(a, Inverse) for v in simple if a.shape[1] == v.shape[0]]
        vectors += solved + [u - v for u in simple for v in solved if u.shape == v.shape]
        vectors += [u - v for k, u in enumerate(simple) for v in simple[:k]]
        vectors += [u + v for k, u in enumerate(simple) for v in simple[:k]]
        points += [each for each in vectors if each.shape == symbol.shape]
        return distinct(context, points)[: 2 * MOST_VALUES]
    return distinct(context, points)[:MOST_VALUES]
