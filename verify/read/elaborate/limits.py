"""Limits at a point, from one side, and at infinity."""

from __future__ import annotations

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import total
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.indexing import MEMBER_LETTERS
from verify.read.errors import Unreadable
from verify.read.syntax.names import Name
from verify.read.syntax.ranges import approach
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Related, Tree
from verify.read.tex.tokens import texts

ENDLESS = {(r"\infty",): 1, ("+", r"\infty"): 1, ("-", r"\infty"): -1}


def limit(p: Cursor) -> t.Term:
    """It reaches to the last term that has its variable, short of the next limit."""
    sign, scripts = p.take().start, p.scripts()
    if [each.mark.text for each in scripts] != ["_"] or (way := approach(scripts[0].body.tokens)) is None:
        raise Unreadable(r"a limit is checked only of one variable, as in \lim_{x \to 0^+}", sign)
    point = None if way.point is None else p.read(way.point)
    x, outer = _variable(p, way.name, point is None and way.side == "below"), p.bound
    if point is not None and x in point.free:
        raise Unreadable(f"the point depends on {x.name} itself", sign)
    following = [k for k in range(p.place + 1, len(p.items)) if p.items[k].start.text == r"\lim"]
    signs = [k for k in range(p.place + 1, following[0]) if p.items[k].start.text in v.SIGNS] if following else []
    inside = p.over(p.items[: signs[-1] if signs else None])
    inside.place, inside.bound = p.place, p.binding(way.name, x)
    terms = inside.terms()
    count = max((n for n, (term, _) in enumerate(terms, 1) if x in term.free), default=1)
    p.place, p.bound, body = terms[count - 1][1], outer, total([term for term, _ in terms[:count]], p.notes, sign)
    if not body.is_scalar or (point is not None and not point.is_scalar):
        raise Unreadable("a limit of vectors or matrices is checked only of a sequence, as a whole side of =", sign)
    if count > 1 and isinstance(p.find(way.name.key, way.name.font), t.Term):
        p.notes.doubts.append("the limit may end at its first term; add brackets")
    if way.side == "both" and any(x in each.prop.free for _, each in p.scope.hypotheses(x.free, lambda *_: False)):
        p.notes.doubts.append(f"the limit may be meant only within the range of {x.name}; write its side, as in 0^+")
    return t.Limit(x, point, way.side, body)


def _variable(p: Cursor, name: Name, grows: bool) -> t.Sym:
    """A declared symbol keeps its identity, since definitions may mention it."""
    old = p.find(name.key, name.font)
    if old is None or name.key in p.notes.free_indices:
        return t.Sym(str(name), kind="natural" if grows and str(name) in MEMBER_LETTERS else "real")
    if not isinstance(old, t.Sym) or not old.is_scalar or (old.kind != "real" and not grows):
        raise Unreadable(f"a limit in {name} is not checked: it must be a real number, or count to ∞", name.head[0])
    return old


def note_limits(notes: Notes, claim: t.Claim) -> None:
    """A limit holds all else fixed. That is a guess where the hypotheses link something in it to its variable."""
    for node in t.walk(claim):
        if isinstance(node, t.Limit):
            x, point, body = node.variable, node.point, node.body
        elif isinstance(node, t.Tends):
            x, point, body = node.index, None, node.value
        else:
            continue
        about = [each for each in t.conjuncts(*claim.hypotheses) if node not in t.walk(each)]
        names = {x.name, body.index.name} if isinstance(body, t.Fold) else {x.name}
        linked = _linked(names, [each for each in about if not _compares(each, x, point)])
        for name in sorted(linked & {each.name for each in body.free & node.free} - names):
            notes.guesses.append(f"the limit holds {name} fixed, though it may depend on {x.name}; give it by `define`")


def _compares(hypothesis: t.Prop, x: t.Sym, point: t.Term | None) -> bool:
    return isinstance(hypothesis, t.Rel) and hypothesis.op != "=" and {hypothesis.left, hypothesis.right} == {x, point}


def _linked(names: set[str], hypotheses: list[t.Prop]) -> set[str]:
    """Directly or through each other. To have the same size is no link."""
    groups = []
    for each in hypotheses:
        sizes = {size for variable in each.free for size in variable.free - {variable}}
        groups.append({variable.name for variable in each.free if variable not in sizes or variable.name in names})
    reached = set(names)
    while more := set[str]().union(*[group for group in groups if group & reached]) - reached:
        reached |= more
    return reached


def infinite(p: Cursor, tree: Tree) -> t.Prop | None:
    """u tends to ∞ exactly if exp(-u) tends to 0."""
    if not isinstance(tree, Related) or texts(tree.signs) != ["="] or tree.start.text != r"\lim":
        return None
    if (sign := ENDLESS.get(tuple(texts(tree.sides[1].tokens)))) is None:
        return None
    if not isinstance(found := p.read_all(spine(tree.sides[0])), t.Limit):
        return None
    p.notes.warnings.append(f"that u tends to {'∞' if sign > 0 else '-∞'} was read as: exp({'-' * (sign > 0)}u) → 0")
    return t.Rel(found.replace(body=t.Func("exp", -found.body if sign > 0 else found.body)), "=", t.ZERO)


def as_convergence(statement: t.Prop) -> t.Prop:
    """A series or sequence that is a whole side of = tends to the other side. So that is false where it diverges."""
    if isinstance(statement, t.Rel) and statement.op == "=":
        for own, other in ((statement.left, statement.right), (statement.right, statement.left)):
            match own:
                case _ if any(isinstance(each, t.Limit) for each in t.walk(other)):
                    continue
                case t.Limit(t.Sym(kind="natural") as n, _, _, value):
                    return t.Tends(n, value, other)
                case t.Table(places, _, t.Limit(n, _, _, t.Fold(body=t.Entry(whole, i, j)) as partial)) if (
                    places == (i, j) and whole.free.isdisjoint(places) and n.kind == "natural"
                ):
                    return t.Tends(n, partial.replace(body=whole), other)
    return statement
