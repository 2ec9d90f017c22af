"""Matrix identities by rewriting words, by blocks and by determinants; and bounds on eigenvalues and operator norms."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify import terms as t
from verify.kernel.evidence import Fact, Known, Proof, Rejected, Source, Summand
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.kernel.theory.blocks import in_parts
from verify.search.prove.linear.combination import conclude
from verify.search.prove.occurrences import relations, terms_in
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search, Trail
from verify.search.prove.words import Words, plus


def matrix_facts(context: Context, terms: list[t.Term]) -> Iterator[Source]:
    """What is known of each eigenvalue, norm, root and determinant, with nothing to guess."""
    names = {t.LargestEigenvalue: "rayleigh", t.OperatorNorm: "operator norm", t.MatrixRoot: "matrix root"}
    for u in terms:
        if isinstance(u, t.LargestEigenvalue | t.OperatorNorm | t.MatrixRoot):
            yield Fact(names[type(u)], (u.operand,))
        elif isinstance(u, t.Det) and not isinstance(u.operand.shape[0], int):
            with suppress(Rejected, t.ShapeError):
                yield from _determinants(context, u.operand)


def _determinants(context: Context, a: t.Term) -> Iterator[Source]:
    if [len(row) for row in in_parts(a)] == [2, 2]:
        yield Fact("schur determinant", tuple(each for row in in_parts(a) for each in row))
        return
    words, size = Words(context), a.shape[0]
    parts = sorted(words.of(a).items(), key=lambda each: len(each[0]))
    scales = [Writer(context).scalar(c) for _, c in parts]
    if len(parts) == 1 and (scales[0] is not t.ONE or not parts[0][0]):
        yield Fact("determinant multiple", (scales[0], words.written(parts[0][0], size)))
    elif len(parts) == 2 and len(word := parts[1][0]) > 1:
        base = scales[0] * words.written(parts[0][0], size)
        if not parts[0][0]:
            yield Fact("determinant multiple", (scales[0], t.Identity(a.shape)))
            yield Fact("left inverse", (base, t.Identity(a.shape) / scales[0]))
        yield Fact("determinant update", (base, scales[1] * words.letters[word[0]], words.written(word[1:], size)))


def by_blocks(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(goal.prop, t.Rel) or not any(isinstance(each, t.Blocks) for each in t.walk(goal.prop)):
        return None
    return search.finish_evidently(search.without(by_blocks).use(goal, Fact("blockwise", (goal.prop,))))


def _is_matrix_equation(relation: t.Rel) -> bool:
    return relation.op == "=" and not relation.left.is_scalar


def by_words(search: Search, goal: Goal) -> Proof | None:
    """A scalar equation as a sum of multiples of A A⁻¹ = I and of the other matrix equations that are known."""
    if not isinstance(goal.prop, t.Rel) or goal.prop.op != "=":
        return None
    trail = Trail(goal)
    known = list(filter(_is_matrix_equation, relations(goal.context)))
    for u in terms_in(goal.context, goal.prop, *known):
        if isinstance(u, t.Inverse) and not u.is_scalar and not trail.context.missing(u):
            trail = search.use(trail, Fact("inverse", (u.operand,))) or trail
    for each in list(filter(_is_matrix_equation, relations(trail.context))):
        turned = t.Rel(each.left.T, "=", each.right.T)
        words = Words(trail.context)
        if words.of(turned.left - turned.right) not in [words.of(r.left - r.right) for r in relations(trail.context)]:
            trail = search.have(trail, turned, partial(restating, search, known=each, turned=True)) or trail
    words = Words(trail.context)
    for each in filter(_is_matrix_equation, relations(trail.context)):
        words.learn(each)
    if not words.rules:
        return None
    proof = _by_rules(search, trail, words)
    if proof is None:
        words.complete()
    return proof or _by_rules(search, trail, words)


def restating(search: Search, goal: Goal, known: t.Rel, turned: bool = False) -> Proof | None:
    """A matrix equation that is a known one, or the transpose of that, with its sides in either order."""

    def paired(left: Goal) -> Proof | None:
        assert isinstance(left.prop, t.ForAll)
        probe = left.context.enter(left.prop)[1]
        summand = Summand(probe.T if turned else probe, (Known(known),))

        def combined(last: Goal) -> Proof | None:
            return search.apply(last, "combine", t.ONE, summand) or search.apply(last, "combine", -t.ONE, summand)

        return search.apply(left, "split", by=combined)

    return search.finish_evidently(search.use(goal, Fact("same inner products", goal.prop.children), paired))


def _traces(words: Words, u: t.Term, scale: t.Term = t.ONE) -> Iterator[tuple[t.Term, t.Term]]:
    """The term as a sum of multiples of traces. A number is its own trace."""
    match u:
        case t.Add(terms):
            yield from (each for part in terms for each in _traces(words, part, scale))
        case t.Neg(a):
            yield from _traces(words, a, -scale)
        case t.Mul(a, b) if a.is_scalar and b.is_scalar and not any(words.of(a)):
            yield from _traces(words, b, scale * a)
        case t.Trace(a):
            yield scale, a
        case t.Pow(t.Norm(a), t.Num(n)) if n == 2:
            yield scale, a.T * a
        case _:
            yield scale, u


def _by_rules(search: Search, trail: Trail, words: Words) -> Proof | None:
    relation, algebra = trail.goal.prop, trail.context.algebra
    assert isinstance(relation, t.Rel)
    parts = [(algebra.value(c), (), words.of(u), ()) for c, u in _traces(words, relation.left - relation.right)]
    writer, summands = Writer(trail.context, relation), []
    for use in words.reduced(plus(*parts), cyclic=True)[1]:
        rest = words.written(use.right + use.left, use.equation.left.shape[0])
        summands.append(Summand(writer.factored(use.factor) * rest.T, (Known(use.equation),)))
    return conclude(search, trail, t.ONE, summands) if summands else None


def by_quadratic_forms(search: Search, goal: Goal) -> Proof | None:
    """An upper bound on an eigenvalue or an operator norm, from the same bound in every direction."""
    if not isinstance(goal.prop, t.Rel) or goal.prop.op not in ("<=", ">="):
        return None
    small, large = goal.prop.fields[:: 2 if goal.prop.op == "<=" else -2]
    if isinstance(large, t.Apply) and isinstance(negated := goal.context.algebra.leaf(large), t.Neg):
        small, large = (negated.operand, -small) if not isinstance(small, t.LargestEigenvalue) else (small, large)
    names = {t.LargestEigenvalue: ["eigenvalue bound"], t.OperatorNorm: ["symmetric norm bound", "operator norm bound"]}
    for name in names.get(type(small), ()):
        if proof := search.finish(search.without(by_quadratic_forms).use(goal, Fact(name, (small.operand, large)))):
            return proof
    return None
