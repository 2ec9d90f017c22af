"""The notation of first-order methods: prox, projections, subgradients, the linear oracle and least values."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from verify import terms as t
from verify.read.context.entries import Defined
from verify.read.context.steps import lowest_over, named, written_step
from verify.read.elaborate.algebra import fitted
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import lookup
from verify.read.errors import Unreadable
from verify.read.syntax.names import STARS, as_name
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Group, Letter, Tree, items


def atom(p: Cursor) -> t.Term | None:
    return _step(p) or _least_value(p)


def _step(p: Cursor) -> t.Term | None:
    if (written := written_step(p, p.scope)) is None:
        return None
    start, of = p.here, written.of
    p.place += 2
    args = [fitted(p.read(each), written.space) for each in items(p.bracketed())]
    if len(args) != 1 + (written.kind == "bregman"):
        raise Unreadable("this takes " + ("two points" if written.kind == "bregman" else "one point"), start)
    size = p.read_all(written.size) if written.size else t.ONE
    if isinstance(of, t.Region) or written.kind == "prox":
        return t.Prox(of, size, args[0])
    if written.kind == "resolvent":
        return t.Resolvent(of, size, args[0])
    x, y = args
    p.notes.warnings.append(f"D_{of.name}(x, y) was read as the Bregman divergence, with the gradient taken at y")
    return of(x) - of(y) - t.inner(t.Grad(of, y), x - y)


def _least_value(p: Cursor) -> t.Term | None:
    r"""f^*, f_*, \inf f and \min f, where a line declares a minimiser of f."""
    is_word = p.peek() in (r"\inf", r"\min") and isinstance(p.item(1), Letter)
    row = p.over(p.items[p.place + is_word :])
    if not is_word and not (isinstance(p.item(), Letter) and p.peek(1) in ("^", "_")):
        return None
    found = lookup(row)
    if found is None or found.index or isinstance(row.item(found.end), Group):
        return None
    f = found.meaning.definition if isinstance(found.meaning, Defined) else found.meaning
    labels = ["^" + script.label[1:] for script in found.rest]
    if not isinstance(f, t.AnyFunction) or not (not labels if is_word else len(labels) == 1 and labels[0] in STARS):
        return None
    lines = p.scope.hypotheses(f.free, lambda *_: False)
    best = [each.prop for _, each in lines if isinstance(each.prop, t.Minimizes | t.MinimizesOver)]
    best = [each for each in best if each.function is f]
    # With a constraint, the bare sign may mean either least value.
    if len({getattr(each, "region", None) for each in best}) != 1 or (is_word and not isinstance(best[0], t.Minimizes)):
        return None
    p.place += is_word + found.end
    return f(best[0].point)


class Choices(NamedTuple):
    """A set that a method picks from."""

    shape: t.Shape
    holds: Callable[[t.Term], t.Prop]
    nearest: Callable[[t.Term], t.Term]


def choices(p: Cursor, tree: Tree) -> Choices | None:
    r"""A declared set, \partial f(x), or \arg\min_{s \in C} of an inner product with s."""
    row = p.over(spine(tree))
    if isinstance(region := named(row.items, p.scope), t.Region):
        return Choices(region.element, lambda u: t.Belongs(u, region), lambda u: t.Prox(region, t.ONE, u))
    if row.peek() == r"\partial" and isinstance(last := row.items[-1], Group):
        f = named(row.items[1:-1], p.scope)
        if isinstance(f, t.AnyFunction):
            at = fitted(p.read(last.inside), f.domain)
            return Choices(f.domain, lambda u: t.Subgradient(u, f, at), lambda u: t.NearestSubgradient(f, at, u))
    if (over := lowest_over(row, p.scope)) is None or (name := as_name(over[0])) is None:
        return None
    within, point = over[1], t.Sym("point of the set", over[1].element)
    row.bound = row.binding(name, point)
    match row.read_all(row.items[2:]):
        case t.Mul(t.Transpose(a), b) | t.Mul(a, b) if point in (a, b) and a.shape == b.shape:
            slope = b if a is point else a
            if point not in slope.free:
                return Choices(
                    point.shape,
                    lambda u: t.Subgradient(-slope, within, u),
                    lambda u: t.LinearMinimiser(within, slope, u),
                )
    return None


def chosen(p: Cursor, tree: Tree, sequence: t.Family, index: t.Term) -> t.Term:
    """Any choice, made anew at each step: the allowed point that is nearest to the member of a free sequence."""
    if (options := choices(p, tree)) is None:
        raise Unreadable(r"a choice is made from a set, from \partial f(x), or from \arg\min of an inner product")
    return options.nearest(sequence.replace(name=rf"\mathrm{{any}}\,{sequence.name}")[index])
