"""Integrals, sums over all the values of a variable, Γ, factorials and binomial coefficients."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile

from verify import terms as t
from verify.kernel.theory.integrands import has_an_unknown_factor, unknowns
from verify.read import vocabulary as v
from verify.read.context.entries import Defined
from verify.read.elaborate import unknown_densities
from verify.read.elaborate.algebra import product
from verify.read.elaborate.bound_variables import Bound, bound, note_hidden
from verify.read.elaborate.cursor import Cursor, in_font
from verify.read.elaborate.densities import space_of
from verify.read.elaborate.folds import fold_body
from verify.read.elaborate.indexing import lookup
from verify.read.elaborate.sets import read_set
from verify.read.errors import Unreadable
from verify.read.syntax import tree as s
from verify.read.syntax.densities import Variable, summed_variables, variables
from verify.read.syntax.names import Key, as_name, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine
from verify.read.tex.tokens import Token, spell, texts

INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
DIFFERENTIALS = ("d", r"\mathrm{d}")
SPECIAL = {r"\Gamma": "gamma", r"\psi": "digamma", r"\mathrm{digamma}": "digamma"}
COLUMN = r"\binom is a vector"
SUMS_OF_PAIRS = re.compile(r"(?:[-+=0-9]*(?:\\cdot)?\\binom(?:\{-?[0-9]+\}){2})+")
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
            if _is_a_column(p, n, k):
                return t.Matrix(((n,), (k,)))
            if not (n.is_scalar and k.is_scalar) or any(getattr(u, "kind", "") == "real" for u in n.free | k.free):
                raise Unreadable("a binomial coefficient is checked only of whole numbers", item.start)
            if isinstance(n, t.Neg | t.Div) or (isinstance(n, t.Num) and (n.value < 0 or n.value.denominator > 1)):
                p.notes.guesses.append("a binomial coefficient of a negative number or a fraction is not checked")
            elif any(isinstance(each, t.Neg | t.Div) for each in t.walk(n)):
                p.notes.doubts.append("a binomial coefficient was taken to be 0 unless 0 ≤ k ≤ n")
            return t.binomial(n, k)
        case s.Letter() if p.peek() in SPECIAL and p.peek(1) == "(" and lookup(p) is None:
            if p.take().start.text == r"\psi":
                p.notes.by_convention(r"\psi is not declared, and was read as the digamma function")
            return t.Special("gamma" if SPECIAL[item.start.text] == "gamma" else "digamma", p.read(p.bracketed()))
    return None


def _is_a_column(p: Cursor, top: t.Term, bottom: t.Term) -> bool:
    """Some authors write a vector with \\binom, as in a sum of such pairs of numbers or after a matrix."""
    spelled = "".join(texts(p.notes.whole))
    if not (isinstance(top, t.Num) and isinstance(bottom, t.Num)):
        return False
    if not SUMS_OF_PAIRS.fullmatch(spelled):
        return r"\begin" in spelled and p.notes.forks.needs(COLUMN)
    if top.value < bottom.value:
        p.notes.guesses.append(r"\binom of a smaller number above a larger one may be a vector")
    return p.notes.forks.takes(COLUMN)


def _total(p: Cursor) -> t.Term | None:
    """Σ_x, where x is a variable of a distribution."""
    below = p.item(1)
    if not isinstance(below, s.Script) or below.mark.text != "_" or isinstance(p.item(2), s.Script):
        return None
    listed, region = members(below.body)
    spaces = [space for each in listed if (space := space_of(p, each.name)) and space.measure == "counting"]
    is_declared = len(spaces) == len(listed)
    rest = p.items[p.place + 2 :]
    if not listed or not (
        is_declared or summed_variables(listed, rest, lambda head: unknown_densities.is_declared(p, head))
    ):
        return None
    if region and not (len(listed) == 1 and _holds_all_values(region, listed[0])):
        if not is_declared:
            return None
        p.notes.guesses.append(f"a sum over {spell(region.tokens)} may leave out some values of its variable")
    operator, outer = p.take().start, p.bound
    p.take()
    try:
        over = [bound(p, each) for each in listed]
        body = _reach(p, operator, over)
    finally:
        p.bound = outer
    if not is_declared:
        return unknown_densities.summed(p, over, body, "counting")
    for each, space in reversed(list(zip(over, spaces, strict=True))):
        assert isinstance(each.value, t.Sym)
        note_hidden(p, each.written.name, each.hidden, body)
        body = t.Total(each.value, space, body)
    return body


def members(below: s.Tree) -> tuple[list[Variable], s.Tree | None]:
    """Of `x, y` or `x ∈ 𝒳`."""
    if isinstance(below, s.Related) and texts(below.signs) == [r"\in"]:
        return variables(below.sides[0].tokens), below.sides[1]
    return variables(below.tokens), None


def _holds_all_values(region: s.Tree, variable: Variable) -> bool:
    """𝒳 or X for x, and Θ for θ."""
    letter = re.sub(r"\\math[a-z]+|[{}]", "", spell(region.tokens))
    return letter != variable.letter and letter.lower() == variable.letter


def _reach(p: Cursor, operator: Token, over: list[Bound]) -> t.Term:
    """As far as a sum over an index does."""
    symbols = {symbol for each in over for symbol in each.value.free if getattr(symbol, "kind", "real") == "real"}
    return fold_body(p, operator.saying(r"\sum"), symbols)


def differential(row: Spine, ahead: int = 0) -> tuple[list[Token], int] | None:
    """The variable of a dx that starts there, and where it ends. The dots of dx_1 … dx_n are one too."""
    if row.peek(ahead) == v.DOTS and row.peek(ahead + 1) in DIFFERENTIALS:
        return row.written(row.place + ahead, row.place + ahead + 1), ahead + 1
    if row.peek(ahead) not in DIFFERENTIALS or not isinstance(row.item(ahead + 1), s.Letter):
        return None
    after = Spine(row.items, row.place + ahead + 2)
    after.scripts()
    return row.written(row.place + ahead + 1, after.place), after.place - row.place


def differentials(row: Spine, sign: Token) -> tuple[list[Variable], int, int] | None:
    """The variables of the integral whose integrand starts here, and where their differentials start and end."""
    found: list[tuple[int, list[Token], int]] = []
    wanted = INTEGRALS[sign.text]
    for ahead in range(len(row.items) - row.place):
        wanted += INTEGRALS.get(row.peek(ahead), 0) if found[:1] == [] or found[0][0] else 0
        if row.peek(ahead) != v.DOTS and (one := differential(row, ahead)):
            found.append((ahead, *one))
        if len(found) == wanted:
            break
    else:
        return None
    own = found[-INTEGRALS[sign.text] :]
    while one := differential(row, own[-1][2]):
        own.append((own[-1][2], *one))
    listed = variables([token for _, name, _ in own for token in (sign.saying(","), *name)][1:])
    if not listed or any(one[2] != other[0] for one, other in pairwise(own)):
        raise Unreadable("cannot read this multiple integral; write one sign for each variable", sign)
    return listed, own[0][0], own[-1][2]


def implied_variables(scripts: Sequence[s.Script]) -> list[Variable]:
    """The x of ∫_x, which needs no differential."""
    listed = members(scripts[0].body)[0] if [each.mark.text for each in scripts] == ["_"] else []
    return (
        listed if all(each.letter.lstrip("\\")[:1].islower() and "math" not in each.letter for each in listed) else []
    )


@dataclass(frozen=True)
class Extent:
    """Where an integral is taken."""

    limits: tuple[t.Term | None, t.Term | None] = (None, None)
    is_stated: bool = True
    shape: t.Shape | None = None  # of the points of ℝⁿ
    region: s.Tree | None = None  # a set that is only named


def _extent(p: Cursor, scripts: tuple[s.Script, ...]) -> Extent:
    marked = {each.mark.text: each.body for each in scripts}
    if marked.keys() == {"_", "^"}:
        lower, upper = (None if texts(marked[m].tokens) in ENDLESS[m] else p.read(marked[m]) for m in "_^")
        return Extent((lower, upper))
    region = members(marked["_"])[1] if implied_variables(scripts) else marked.get("_")
    if marked.keys() - {"_"}:
        raise Unreadable("an integral is checked over an interval with both its limits", scripts[0].mark)
    if region is None:
        return Extent(is_stated=False)
    if region.start.text == r"\mathbb{R}" or isinstance(region, s.Group):
        return _of_numbers(p, region)
    name = as_name(region)
    if name is None or len(name.head) > 1 or not all(each.label[1:].isdigit() for each in name.scripts):
        raise Unreadable(
            r"an integral is checked over an interval, \mathbb{R}^n or a set with a plain name", region.start
        )
    return Extent(region=region)


def _of_numbers(p: Cursor, region: s.Tree) -> Extent:
    space = read_set(p, region)
    if space.members or space.kind != "real" or (space.bounds and space.shape != t.SCALAR):
        raise Unreadable("an integral over this set is not checked", region.start)
    lower, upper = (next((end for op, end in space.bounds if side in op), None) for side in "><")
    if lower is not None and upper is not None and lower.free | upper.free:
        p.notes.by_convention("an interval was read as its two limits, whichever is the larger")
    return Extent((lower, upper), shape=space.shape)


def _integral(p: Cursor) -> t.Term:
    start, sign, scripts, outer = p.place, p.take().start, p.scripts(), p.bound
    found, implied = differentials(p, sign), implied_variables(scripts)
    if found is None and not implied:
        raise Unreadable("an integral needs its differential, such as dx", sign)
    listed, extent = found[0] if found else implied, _extent(p, scripts)
    if implied and {str(each.name) for each in implied} != {str(each.name) for each in listed}:
        raise Unreadable("an integral is checked over an interval with both its limits", scripts[0].mark)
    if (len(listed) > 1 or listed[0].extent) and (any(extent.limits) or extent.shape or extent.region):
        raise Unreadable("cannot read this multiple integral; write one sign for each variable", sign)
    if found and p.peek(found[2]) == "(" and isinstance(p.find(listed[-1].name.key), t.Function | Defined):
        raise Unreadable("an integral against a function, as with df(x), is not checked", sign)
    if found and not found[1] and getattr(p.find(Key("d")), "kind", "") == "real":
        p.notes.guesses.append("d is declared, and it is not clear where it is a differential")
    try:
        over = [bound(p, each, extent.shape or t.SCALAR) for each in listed]
        body = _integrand(p, *found[1:]) if found else _reach(p, sign, over)
    finally:
        p.bound = outer
    if found and _is_left_behind(p, start, leads=not found[1]):
        p.notes.guess("it is not clear whether what follows is inside the integral; put the differential last")
    for each in over:
        wanted = t.SCALAR if any(extent.limits) else extent.shape
        if wanted not in (None, each.value.shape):
            raise Unreadable(f"{each.written.name} is not of the shape of the points that it runs over", sign)
        body = _over(p, each, body, extent)
    return body


def _is_left_behind(p: Cursor, start: int, *, leads: bool) -> bool:
    """Whether one of its variables stands after it: in the same product, or anywhere if the differential `leads`."""
    ends = INTEGRALS.keys() if leads else {*INTEGRALS, *v.SIGNS}
    after = takewhile(lambda item: item.start.text not in ends, p.items[p.place :])
    names = {each.key for item in after for each in names_in(item)}
    own = (differential(Spine(p.items, place)) for place in range(start, p.place))
    return any(name.key in names for each in own if each for name in names_in(parse(each[0]))[:1])


def _integrand(p: Cursor, length: int, end: int) -> t.Term:
    """Before the differentials, or else after them."""
    integrand, p.place = p.items[p.place : p.place + length], p.place + end
    if integrand and isinstance(integrand[-1], s.Sign) and integrand[-1].start.text == r"\cdot":
        integrand = integrand[:-1]
    if integrand:
        return p.read_all(integrand)
    return product([factor for factor, _ in p.factors()], p.notes) if p.starts_factor() else t.ONE


def _has_a_bare_part(u: t.Term, x: t.Sym) -> bool:
    """Whether, multiplied out, it has a term in which nothing is unknown."""
    match u:
        case t.Add(terms):
            return any(_has_a_bare_part(each, x) for each in terms)
        case t.Neg(a) | t.Pow(a, t.Num()):
            return _has_a_bare_part(a, x)
        case t.Mul(a, b):
            return _has_a_bare_part(a, x) and _has_a_bare_part(b, x)
        case t.Div(a, b):
            return _has_a_bare_part(a, x) and not any(unknowns(b, x))
    return not any(unknowns(u, x))


def _need_a_fixed_set(p: Cursor, region: s.Tree, *, is_whole: bool) -> None:
    """A set with only a name is the same throughout a claim, so that name may stand for nothing that varies."""
    name = as_name(region)
    assert name is not None
    entry = p.scope.entry(name.key, name.font)
    is_local = not p.bound.keys().isdisjoint((name.key, in_font(name.key, name.font)))
    meaning = None
    if entry and entry.name and entry.name.font == name.font and not is_whole:
        with nullcontext() if entry.role == "define" else suppress(Unreadable):  # `let Ω ⊂ ℝ` is not read
            meaning = p.find(name.key, name.font)
    # A plain symbol may be its size, as in (1/V) ∫_V. `spaces.py` sees to a derivative by it.
    varies = isinstance(meaning, t.Term) and (meaning.is_random or (meaning.free and not meaning.is_variable))
    if is_local or varies or isinstance(meaning, Defined):
        raise Unreadable(f"{name} stands for something that may vary, and not for one fixed set", region.start)


def _over(p: Cursor, variable: Bound, body: t.Term, extent: Extent) -> t.Term:
    written, x = variable.written, variable.value
    note_hidden(p, written.name, variable.hidden, body)
    is_whole = not any(extent.limits) and (extent.region is None or _holds_all_values(extent.region, written))
    if extent.region:
        _need_a_fixed_set(p, extent.region, is_whole=is_whole)
    space = space_of(p, written.name)
    has_a_density = any(isinstance(each, t.Density) and x in each.free for each in t.walk(body))
    is_endless = is_whole and extent.is_stated and not extent.region
    is_of_a_density = has_a_density or p.notes.densities.kinds_at(x)
    if is_endless and is_of_a_density and isinstance(x, t.Sym) and _has_a_bare_part(body, x):
        p.notes.guesses.append("a part of the integrand has no density, and is not shown to converge")
    if space and isinstance(x, t.Sym) and has_a_density:
        if not is_whole:
            raise Unreadable("a density is integrated only over all its values", written.name.head[0])
        return t.Total(x, space, body)
    if is_whole and (written.extent or p.notes.densities.kinds_at(x)):
        return unknown_densities.summed(p, [variable], body, "length")
    if not (isinstance(x, t.Sym) and x.is_scalar and not x.is_random):
        x, body = variable.abstracted(p, body)
    if extent.region or (not extent.is_stated and any(unknowns(body, x)) and not has_an_unknown_factor(body, x)):
        name = spell(extent.region.tokens) if extent.region and not is_whole else written.stem
        p.notes.by_convention(f"{written.name} was taken to run over any set of positive size")
        return t.Total(x, t.Space(name, "length"), body)
    if not extent.is_stated:
        p.notes.by_convention(
            f"an integral with no limits was read as over the whole {'line' if x.is_scalar else 'space'}"
        )
    return t.Integral(x, *extent.limits, body)
