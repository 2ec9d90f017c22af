"""Integrals, sums over the space of a variable, Γ, factorials and binomial coefficients."""

from __future__ import annotations

import itertools
from contextlib import suppress

from verify import terms as t
from verify.read.elaborate.algebra import product
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.densities import space_of
from verify.read.elaborate.folds import fold_body
from verify.read.elaborate.indexing import lookup
from verify.read.errors import Unreadable
from verify.read.syntax import tree as s
from verify.read.syntax.names import Name, names_of
from verify.read.tex.tokens import texts

INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
DIFFERENTIALS = ("d", r"\mathrm{d}")
SPECIAL = {r"\Gamma": "gamma", r"\psi": "digamma", r"\mathrm{digamma}": "digamma"}
ENDLESS = {"_": (["-", r"\infty"],), "^": ([r"\infty"], ["+", r"\infty"])}


def of_analysis(p: Cursor) -> t.Term | None:
    match item := p.item():
        case s.Operator() if p.peek() in INTEGRALS:
            return _integral(p)
        case s.Operator() if p.peek() == r"\sum":
            return _total(p)
        case s.Postfix(operand) if item.tokens[-1].text == "!" and not isinstance(operand, s.Postfix):
            p.take()
            return t.factorial(p.read(operand))
        case s.Command((top, bottom)) if p.peek() == r"\binom":
            p.take()
            n, k = p.read(top), p.read(bottom)
            if not (n.is_scalar and k.is_scalar) or any(getattr(u, "kind", "") == "real" for u in n.free | k.free):
                raise Unreadable("a binomial coefficient is checked only of whole numbers", item.start)
            if any(isinstance(each, t.Neg | t.Div) for each in t.walk(n)):
                p.notes.doubts.append("a binomial coefficient was taken to be 0 unless 0 ≤ k ≤ n")
            return t.binomial(n, k)
        case s.Letter() if p.peek() in SPECIAL and p.peek(1) == "(" and lookup(p) is None:
            if p.take().start.text == r"\psi":
                p.notes.by_convention(r"\psi is not declared, and was read as the digamma function")
            return t.Special("gamma" if SPECIAL[item.start.text] == "gamma" else "digamma", p.read(p.bracketed()))
    return None


def _total(p: Cursor) -> t.Term | None:
    """Σ_x, where x is a variable of a distribution."""
    below = p.item(1)
    if not isinstance(below, s.Script) or below.mark.text != "_" or isinstance(p.item(2), s.Script):
        return None
    listed = below.body.sides[0] if isinstance(below.body, s.Related) and texts(below.body.signs) == [r"\in"] else None
    names: list[Name] = []
    with suppress(Unreadable):
        names = names_of(listed or below.body)
    spaces = [space for name in names if (space := space_of(p, name)) and space.measure == "counting"]
    if not names or len(spaces) < len(names):
        return None
    if listed:
        p.notes.by_convention("a sum over a set was read as over all the values of its variable")
    operator, outer, variables = p.take().start, p.bound, [t.Sym(str(name)) for name in names]
    p.take()
    for name, x in zip(names, variables, strict=True):
        p.bound = p.binding(name, x)
    try:
        body = fold_body(p, operator, set(variables))
    finally:
        p.bound = outer
    for x, space in reversed(list(zip(variables, spaces, strict=True))):
        body = t.Total(x, space, body)
    return body


def _differential(p: Cursor, ahead: int) -> tuple[Name, int] | None:
    """The variable of a dx that starts there, and where it ends."""
    if p.peek(ahead) not in DIFFERENTIALS or not isinstance(letter := p.item(ahead + 1), s.Letter):
        return None
    row = p.over(p.items[p.place + ahead + 2 :])
    return Name(letter.tokens, row.scripts()), ahead + 2 + row.place


def _integral(p: Cursor) -> t.Term:
    sign, scripts = p.take().start, p.scripts()
    found: list[tuple[int, Name, int]] = []
    wanted = INTEGRALS[sign.text]
    for ahead in range(len(p.items) - p.place):
        wanted += INTEGRALS.get(p.peek(ahead), 0) if found[:1] == [] or found[0][0] else 0
        if len(found) < wanted and (differential := _differential(p, ahead)):
            found.append((ahead, *differential))
        if len(found) == wanted:
            break
    else:
        raise Unreadable("an integral needs its differential, such as dx", sign)
    own, outer = found[-INTEGRALS[sign.text] :], p.bound
    if len(own) > 1 and (scripts or any(one[2] != other[0] for one, other in itertools.pairwise(own))):
        raise Unreadable("cannot read this multiple integral; write one sign for each variable", sign)
    limits = _limits(p, scripts)
    variables = [t.Sym(str(name)) for _, name, _ in own]
    for (_, name, _), x in zip(own, variables, strict=True):
        if isinstance(known := p.find(name.key, name.font), t.Term) and not known.is_scalar:
            raise Unreadable("an integral over a vector is not checked", sign)
        p.bound = p.binding(name, x)
    try:
        integrand, p.place = p.items[p.place : p.place + own[0][0]], p.place + own[-1][2]
        if integrand and isinstance(integrand[-1], s.Sign) and integrand[-1].start.text == r"\cdot":
            integrand = integrand[:-1]
        body = (
            p.read_all(integrand)
            if integrand
            else product([f for f, _ in p.factors()], p.notes)
            if p.starts_factor()
            else t.ONE
        )
    finally:
        p.bound = outer
    for (_, name, _), x in zip(own, variables, strict=True):
        body = _over(p, name, x, body, limits, bool(scripts))
    return body


def _limits(p: Cursor, scripts: tuple[s.Script, ...]) -> tuple[t.Term | None, t.Term | None]:
    marked = {each.mark.text: each.body for each in scripts}
    if not marked or (marked.keys() == {"_"} and texts(marked["_"].tokens) == [r"\mathbb{R}"]):
        return None, None
    if marked.keys() != {"_", "^"}:
        raise Unreadable("an integral is checked over an interval with both its limits", scripts[0].mark)
    lower, upper = (None if texts(marked[m].tokens) in ENDLESS[m] else p.read(marked[m]) for m in "_^")
    return lower, upper


def _over(p: Cursor, name: Name, x: t.Sym, body: t.Term, limits: tuple[t.Term | None, ...], stated: bool) -> t.Term:
    space = space_of(p, name)
    if space and any(isinstance(each, t.Density) and x in each.free for each in t.walk(body)):
        if any(limits):
            raise Unreadable("a density is integrated only over all its values", name.head[0])
        return t.Total(x, space, body)
    if not stated:
        p.notes.by_convention("an integral with no limits was read as over the whole line")
    return t.Integral(x, limits[0], limits[1], body)
