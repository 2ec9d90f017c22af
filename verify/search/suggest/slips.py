"""The slips that people make, each as the change to one part of a formula that would undo it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from verify import terms as t
from verify.claims.result import EditKind
from verify.search.suggest.places import negated, parts, scaled, summands, total, unsigned

MOST_NAMES, MOST_FACTORS, MOST_SUMMANDS = 8, 4, 8
CONFUSED = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "min": "max", "max": "min"}


class Change(NamedTuple):
    rank: int  # how far-fetched it is
    kind: EditKind
    new: t.Term


class Names:
    """What a claim has that its author may have left out, or written in the place of something else."""

    def __init__(self, claim: t.Claim) -> None:
        nodes = list(t.walk(claim.goal, *claim.hypotheses))
        self.all: list[t.Term] = [each for each in nodes if _is_name(each) and isinstance(each, t.Term)]
        free = [each for each in self.all if each.free <= claim.free]
        self.sizes = [each for each in free if isinstance(each, t.Sym) and each.kind == "count"][:MOST_FACTORS]
        self.reals = [each for each in free if each.is_scalar and not _is_whole(each)][:MOST_FACTORS]

    def like(self, part: t.Term) -> list[t.Term]:
        alike = (each for each in self.all if each.shape == part.shape and _is_whole(each) == _is_whole(part))
        return list(alike)[:MOST_NAMES]


def _is_name(node: t.Node) -> bool:
    return isinstance(node, t.Sym | t.At) or (isinstance(node, t.Apply) and not node.args)


def _is_whole(term: t.Term) -> bool:
    return isinstance(term, t.Sym) and term.kind != "real"


def changes(part: t.Term, is_side: bool, names: Names) -> Iterator[Change]:
    sources = [_of_its_form(part, names), _of_an_index(part, names), _of_a_power(part), _of_a_class(part)]
    if isinstance(part, t.Add):
        sources.append(_of_a_sum(list(part.terms), names))
    if is_side:
        sources.append(_of_a_side(part, names))
    for source in sources:
        with suppress(t.ShapeError):
            yield from (change for change in source if change.new is not part)


def _of_a_class(part: t.Term) -> Iterator[Change]:
    """0 for 1 or 1 for 0 in a probability. A conditional one is a quotient."""
    pieces = part.children if isinstance(part, t.Div) else (part,)
    densities = [each for each in pieces if isinstance(each, t.Density)]
    for k, old in (
        enumerate(densities[0].at)
        if len(densities) == len(pieces) and densities[0].joint is densities[-1].joint
        else ()
    ):
        if old in (t.ZERO, t.ONE):
            other = t.term(int(old is t.ZERO))
            new = [each.replace(at=(*each.at[:k], each.at[k] and other, *each.at[k + 1 :])) for each in densities]
            yield Change(0, "number", new[0] / new[1] if new[1:] else new[0])


def _of_its_form(part: t.Term, names: Names) -> Iterator[Change]:
    match part:
        case t.Neg(operand):
            yield Change(0, "sign", operand)
            if isinstance(operand, t.Func):
                yield Change(2, "sign", operand.replace(operand=negated(operand.operand)))
        case t.Num(value):
            for other in (2 * value, value / 2, value + 1, value - 1):
                if other > 0:
                    yield Change(1 + (other.denominator > value.denominator), "number", t.term(other))
            yield from (Change(2, "factor", each) for each in (*names.sizes, *names.reals))
        case t.Transpose(operand):
            yield Change(1, "transpose", operand)
        case t.Mul(left, right):
            yield from _of_a_product(left, right)
        case t.Div(numerator, denominator):
            yield from (Change(1, "factor", new) for new in (numerator, numerator / (2 * denominator)))
            yield Change(2, "operation", numerator * denominator)
            if numerator.is_scalar:
                yield Change(2, "order", denominator / numerator)
                yield Change(4, "operation", numerator - denominator)
        case t.Func(name, operand):
            yield Change(1, "sign", part.replace(operand=negated(operand)))
            yield Change(3, "operation", operand)
            yield from [Change(3, "operation", t.Func(CONFUSED[name], operand))] if name in CONFUSED else []
        case t.Extremum(op):
            yield Change(3, "operation", part.replace(op=CONFUSED[op]))
        case t.Matrix(rows):
            for i, row in enumerate(rows):
                for j, entry in enumerate(row):
                    changed = (*row[:j], negated(entry), *row[j + 1 :])
                    yield Change(1, "sign", t.Matrix((*rows[:i], changed, *rows[i + 1 :])))
    if _is_name(part):
        for alike in names.like(part):
            yield Change(1, "index" if _lacks_index(part, alike) else "letter", alike)


def _lacks_index(name: t.Term, member: t.Term) -> bool:
    return isinstance(name, t.Sym) and isinstance(member, t.At) and member.family.name == name.name


def _of_a_product(left: t.Term, right: t.Term) -> Iterator[Change]:
    yield from (Change(1, "factor", kept) for kept, dropped in ((left, right), (right, left)) if dropped.is_scalar)
    if right.is_scalar:
        yield Change(2, "operation", left / right)
    if left.shape == right.shape:
        yield Change(3, "operation", left + right)
    if left is t.term(2) and right.is_scalar:
        yield Change(3, "power", right**2)
    if not (left.is_scalar or right.is_scalar):
        with suppress(t.ShapeError):
            yield Change(1, "order", right * left)
        if isinstance(left, t.Mul):
            yield Change(1, "order", left.left * right * left.right)


def _of_a_power(part: t.Term) -> Iterator[Change]:
    """A square, a root, an inverse or a transpose, lost or too many."""
    match part:
        case t.Pow(base, exponent):
            yield Change(2, "power", base)
            yield Change(2, "sign", base ** negated(exponent))
            if not isinstance(exponent, t.Num):
                yield from (Change(2, "number", base ** _shifted(exponent, step)) for step in (1, -1))
        case t.Inverse(operand):
            yield Change(1, "power", operand)
        case t.Num() | t.Neg():
            pass
        case _ if part.is_scalar:
            yield Change(2 if isinstance(part, t.Norm) else 3, "power", part**2)
            yield from (Change(4, "power", new) for new in (1 / part, t.Func("sqrt", part)))
        case _ if part.shape[0] == part.shape[1]:
            yield from (Change(2, "transpose", part.T), Change(2, "power", t.Inverse(part)))
            yield Change(4, "power", part * part)


def _of_an_index(part: t.Term, names: Names) -> Iterator[Change]:
    """An index, a limit or an argument that is off by one, or another index."""
    fields: tuple[str, ...] = ()
    match part:
        case t.At():
            fields = ("index",)
        case t.Fold():
            fields = ("first", "last")
        case t.Entry(operand) if operand.shape[1] == 1:
            fields = ("row",)
        case t.Entry(_, row, column):
            fields = ("row", "column")
            yield Change(1, "index", part.replace(row=column, column=row))
        case t.Apply() | t.Operation() if not isinstance(part, t.Matrix) and part.binder is None:
            for argument in (each for each in part.children if isinstance(each, t.Term) and each.is_scalar):
                for step in (1, -1):
                    yield Change(3, "number", _with_argument(part, argument, _shifted(argument, step)))
    for field in fields:
        index = getattr(part, field)
        others = names.like(index) if _is_whole(index) and not isinstance(part, t.Fold) else []
        for new in (_shifted(index, 1), _shifted(index, -1), *others):
            yield Change(1, "index", part.replace(**{field: new}))


def _with_argument(call: t.Term, old: t.Term, new: t.Term) -> t.Term:
    return call.map(lambda child: new if child is old else child)


def _shifted(term: t.Term, step: int) -> t.Term:
    terms = summands(term)
    last = unsigned(terms[-1])
    offset = step + ((last.value if last is terms.pop() else -last.value) if isinstance(last, t.Num) else 0)
    number = [t.term(offset) if offset >= 0 else -t.term(-offset)]
    return total([*terms, *number] if offset or not terms else terms)


def _of_a_sum(terms: list[t.Term], names: Names) -> Iterator[Change]:
    def at(k: int, *new: t.Term, width: int = 1) -> t.Term:
        return total([*terms[:k], *new, *terms[k + width :]])

    for k, each in enumerate(terms):
        yield Change(0 if k or isinstance(each, t.Neg) else 1, "sign", at(k, negated(each)))
        yield from (Change(rank, "factor", at(k, new)) for rank, new in _scaled(each, names))
        yield Change(1 if each in terms[:k] else 3, "term", at(k))
        if k and each.is_scalar:
            yield Change(3, "operation", at(k - 1, terms[k - 1] * unsigned(each), width=2))
        if 0 < k < len(terms) - 1:  # a minus sign that was not carried through a bracket
            yield Change(2, "sign", total([*terms[:k], *map(negated, terms[k:])]))
    yield Change(0, "sign", total(list(map(negated, terms))))
    roots = [root for each in terms if (root := _root(unsigned(each))) is not None]
    crossed = [scaled(2, t.inner(a, b)) for a, b in combinations(roots[:MOST_FACTORS], 2) if a.shape == b.shape]
    for lost in (*crossed, *names.like(t.zero(terms[0].shape)), t.ONE):
        if lost.shape == terms[0].shape and lost not in map(unsigned, terms):
            yield from (Change(4, "term", total([*terms, new])) for new in (lost, -lost))


def _root(square: t.Term) -> t.Term | None:
    match square:
        case t.Pow(t.Norm(root), t.Num(n)) | t.Pow(root, t.Num(n)) if n == 2:
            return root
    return None


def _scaled(term: t.Term, names: Names) -> Iterator[tuple[int, t.Term]]:
    size = unsigned(term)
    for rank, factors in ((2, [t.term(2)]), (3, names.sizes), (4, names.reals)):
        for new in (each for factor in factors for each in (factor * size, size / factor)):
            yield rank, new if size is term else -new


def _of_a_side(side: t.Term, names: Names) -> Iterator[Change]:
    yield Change(1, "sign", negated(side))
    yield from (Change(min(rank, 3) - (rank == 2), "factor", new) for rank, new in _scaled(side, names))
    if side.is_scalar:
        yield from (Change(3, "term", new) for new in (1 - negated(side), 1 - side))


def lost_terms(goal: t.Rel) -> Iterator[t.Term]:
    """Terms that a side may lack, up to a number: a part of the equation, or a product from multiplying out."""
    written = [each for each in dict.fromkeys(parts(goal)) if each.free <= goal.free]
    yield from (each for each in written if each.shape == goal.left.shape and not isinstance(each, t.Add | t.Neg))
    brackets = [each for each in written if isinstance(each, t.Add) and each not in (goal.left, goal.right)]
    pieces = list(dict.fromkeys(unsigned(piece) for each in brackets for piece in summands(each)))[:MOST_SUMMANDS]
    outside = [each for each in written if isinstance(each, t.Mul) and not isinstance(each.left, t.Num | t.Add)]
    factors = list(dict.fromkeys(each.left for each in outside if each.left.is_scalar))[:MOST_FACTORS]
    products = list(pieces)
    for a, b in combinations_with_replacement(pieces, 2):
        for left, right in dict.fromkeys([(a, b), (b, a), (a.T, b), (a, b.T), (b, a.T)]):
            with suppress(t.ShapeError):
                products.append(left * right)
    fitting = [each for each in products if each.shape == goal.left.shape]
    yield from fitting
    yield from (factor * each for factor in factors for each in fitting)
