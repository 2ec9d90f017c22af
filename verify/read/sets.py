"""The sets that a symbol can range over."""

from __future__ import annotations

from dataclasses import dataclass

from verify.read import vocabulary as v
from verify.read.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.folds import dotted_ends
from verify.read.names import Script, names_in, scripts_at
from verify.read.tex.tokens import Tokens, closing, split, texts
from verify.terms import (
    ONE,
    SCALAR,
    ZERO,
    Apply,
    Definition,
    Entry,
    Every,
    Is,
    Kind,
    Or,
    Prop,
    Rel,
    Relation,
    Shape,
    Sym,
    Term,
    all_of,
    fresh,
    term,
)

REALS = (r"\mathbb{R}", "R", r"\mathcal{R}")
INTEGERS: dict[str, Kind] = {r"\mathbb{N}": "natural", "N": "natural", r"\mathbb{Z}": "integer", "Z": "integer"}
SIGNS: dict[str, Relation] = {"+": ">=", r"\ge 0": ">=", "0": ">=", "+ +": ">", "> 0": ">", r"\ge 1": ">", "*": "!="}
CONES: dict[Relation | None, str] = {None: "symmetric", ">=": "positive semidefinite", ">": "positive definite"}


@dataclass(frozen=True)
class Space:
    shape: Shape = SCALAR
    kind: Kind = "real"
    bounds: tuple[tuple[Relation, Term], ...] = ()  # on each entry
    members: tuple[Term, ...] = ()  # of a finite set
    quality: str | None = None
    doubt: str = ""

    def constraints(self, value: Term) -> list[Prop]:
        """What membership says of a value that already has this shape and kind."""
        if self.quality:
            return [Is(value, self.quality)]
        if value.is_scalar:
            options = [Rel(value, "=", member) for member in self.members]
            listed: list[Prop] = [Or(tuple(options))] if len(options) > 1 else [*options]
            return [*(Rel(value, op, bound) for op, bound in self.bounds), *listed]
        i, j = (fresh(Sym(letter, kind="integer"), value) for letter in "ij")
        rows, columns = map(term, value.shape)
        if not (each := self.constraints(Entry(value, i, ONE if columns is ONE else j))):
            return []
        body = all_of(*each)
        return [Every(i, ONE, rows, body if columns is ONE else Every(j, ONE, columns, body))]

    def membership(self, value: Term) -> list[Prop]:
        """All that membership says of a value of this shape."""
        whole: list[Prop] = [] if self.kind == "real" else [Is(value, "integer")]
        least: list[Prop] = [Rel(value, ">=", ZERO)] if self.kind == "natural" else []
        return [*whole, *least, *self.constraints(value)]


def _parts(tokens: Tokens) -> tuple[Tokens, tuple[Script, ...]]:
    if not tokens:
        raise Unreadable("a set is missing")
    end = closing(tokens, 0) + 1
    scripts, after = scripts_at(tokens, end)
    if after < len(tokens):
        raise Unreadable("cannot read this set", tokens[after])
    return tokens[:end], scripts


def _sign(script: Script) -> Relation | None:
    return SIGNS.get(" ".join(texts(script.inside)))


def dimension_tokens(tokens: Tokens) -> Tokens:
    return [token for s in _parts(tokens)[1] if s.mark.text == "^" and _sign(s) is None for token in s.inside]


def dimension(p: Cursor, tokens: Tokens) -> Term:
    """A size. A letter that stands for something else here, as d may, is a count of its own in a size."""
    inside = p.over(tokens)
    for name in names_in(tokens):
        meaning = None if p.scope.is_working(name.key) else p.find(name.key)
        if isinstance(meaning, Apply) and isinstance(meaning.function, Definition) and meaning.is_scalar:
            inside.bound = inside.binding(name, meaning.function.body)
        elif not (isinstance(meaning, Sym) and meaning.kind == "count"):
            inside.bound = inside.binding(name, Sym(str(name), kind="count"))
    return inside.read(tokens)


def read_set(p: Cursor, tokens: Tokens) -> Space:
    base, scripts = _parts(tokens)
    sign = next(filter(None, map(_sign, scripts)), None)
    if any(script.mark.text != "^" and _sign(script) is None for script in scripts):
        raise Unreadable("cannot read this set", scripts[0].mark)
    sizes = [dimension(p, part) for part in split(size, r"\times", "*")] if (size := dimension_tokens(tokens)) else []
    if len(sizes) > 2:
        raise Unreadable("only scalars, vectors and matrices are checked", base[0])
    shape = Sym("", (sizes[0], sizes[1] if sizes[1:] else 1)).shape if sizes else SCALAR
    head = base[0].text
    if head in REALS:
        vague = any(script.label in ("_+", "^+") for script in scripts)
        doubt = r"\mathbb{R}_+ may or may not hold 0; write (0, \infty) or [0, \infty)" if vague else ""
        return Space(shape, bounds=((sign, ZERO),) if sign else (), doubt=doubt)
    if head in (r"\mathbb{S}", "S") and len(sizes) == 1 and sign in CONES:
        return Space((shape[0], shape[0]), quality=CONES[sign])
    if head in INTEGERS and not sizes:
        positive = sign is not None and scripts[0].label not in ("_0", r"_\ge 0")
        return Space(kind="natural" if sign else INTEGERS[head], bounds=((">=", ONE),) if positive else ())
    if len(base) > 2 and sign is None:
        return _listed(p, base, shape) if head == r"\{" else _interval(p, base, shape)
    raise Unreadable("cannot read this set", base[0])


def _listed(p: Cursor, tokens: Tokens, shape: Shape) -> Space:
    inside = tokens[1:-1]
    if v.DOTS in texts(inside):
        if (ends := dotted_ends(inside)) is None or shape != SCALAR:
            raise Unreadable("cannot read this set", tokens[0])
        upper: tuple[tuple[Relation, Term], ...] = (("<=", p.read(ends[1])),) if ends[1] else ()
        return Space(kind="integer", bounds=((">=", p.read(ends[0])), *upper))
    members: list[Term] = []
    for part in split(inside, ","):
        members += [-p.read(part[1:]), p.read(part[1:])] if texts(part[:1]) == [r"\pm"] else [p.read(part)]
    return Space(shape, members=tuple(members))


def _interval(p: Cursor, tokens: Tokens, shape: Shape) -> Space:
    ends = split(tokens[1:-1], ",", ";")
    if len(ends) == 1 and tokens[0].text == "[" and shape == SCALAR:
        return Space(kind="integer", bounds=((">=", ONE), ("<=", p.read(ends[0]))))
    if len(ends) != 2 or tokens[0].text not in "([" or tokens[-1].text not in ")]":
        raise Unreadable("cannot read this set", tokens[0])
    bounds: list[tuple[Relation, Term]] = []
    if texts(ends[0]) != ["-", r"\infty"]:
        bounds.append((">" if tokens[0].text == "(" else ">=", p.read(ends[0])))
    if texts(ends[1]) not in ([r"\infty"], ["+", r"\infty"]):
        bounds.append(("<" if tokens[-1].text == ")" else "<=", p.read(ends[1])))
    return Space(shape, bounds=tuple(bounds))
