"""The sets that a symbol can range over."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from verify.read import vocabulary as v
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.methods import choices
from verify.read.errors import Unreadable
from verify.read.syntax.names import (
    names_in,
)
from verify.read.syntax.parser import parse
from verify.read.syntax.ranges import dotted_ends
from verify.read.syntax.tree import (
    Group,
    Letter,
    Listed,
    Missing,
    Related,
    Script,
    Scripted,
    Signed,
    Tree,
    items,
)
from verify.read.tex.tokens import split, texts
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
    Num,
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
NAMES: dict[Kind, str] = {"real": r"\mathbb{R}", "integer": r"\mathbb{Z}"}
SIGNS = ("+", "+ +", "-", "- -", "*", "0")


def _signs(*scripts: str) -> frozenset[str]:
    return frozenset(scripts)


EITHER_SIDE: dict[frozenset[str], Relation] = {
    **dict.fromkeys((_signs("+"), _signs("+", "0")), ">="),
    **dict.fromkeys((_signs("+ +"), _signs("+", "*")), ">"),
    **dict.fromkeys((_signs("-"), _signs("-", "0")), "<="),
    **dict.fromkeys((_signs("- -"), _signs("-", "*")), "<"),
}
SIGNED: dict[Kind, dict[frozenset[str], Relation]] = {
    "real": EITHER_SIDE | {_signs("*"): "!="},
    "integer": EITHER_SIDE,
    "natural": {_signs("0"): ">=", _signs("+"): ">", _signs("*"): ">", _signs("+ +"): ">", _signs("1"): ">"},
}
CONES: dict[frozenset[str], str] = {
    _signs(): "symmetric",
    **dict.fromkeys((_signs("+"), _signs(r"\ge 0"), _signs(r"\succeq 0")), "positive semidefinite"),
    **dict.fromkeys((_signs("+ +"), _signs("> 0"), _signs(r"\succ 0")), "positive definite"),
}


@dataclass(frozen=True)
class Space:
    shape: Shape = SCALAR
    kind: Kind = "real"
    bounds: tuple[tuple[Relation, Term], ...] = ()  # on each entry
    members: tuple[Term, ...] = ()  # of a finite set
    quality: str | None = None
    doubt: str = ""
    holds: Callable[[Term], Prop] | None = None  # of a declared set, or one that a method picks from

    def constraints(self, value: Term) -> list[Prop]:
        """What membership says of a value that already has this shape and kind."""
        if self.holds:
            return [self.holds(value)]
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


def _parts(tree: Tree) -> tuple[Tree, tuple[Script, ...]]:
    if not tree.tokens:
        raise Unreadable("a set is missing", tree.start)
    base, scripts = (tree.base, tree.scripts) if isinstance(tree, Scripted) else (tree, ())
    if not isinstance(base, Letter | Group):
        raise Unreadable("cannot read this set", tree.start)
    return base, scripts


def _is_size(script: Script) -> bool:
    return script.mark.text == "^" and not isinstance(script.body, Related) and script.label[1:] not in SIGNS


def written_sizes(tree: Tree) -> list[Tree]:
    sizes = [script for script in _parts(tree)[1] if _is_size(script)]
    return [parse(part, script.mark) for script in sizes for part in split(script.body.tokens, r"\times", "*")]


def listed_ends(tree: Tree) -> tuple[Tree | None, Tree | None]:
    """The first and last of {m, ..., n}, or the last of [K]."""
    match tree:
        case Group(inside) if tree.start.text == r"\{":
            return dotted_ends(inside.tokens) or (None, None)
        case Group(inside) if tree.start.text == "[" and not isinstance(inside, Listed):
            return None, inside
    return None, None


def dimension(p: Cursor, tree: Tree) -> Term:
    """A size. A letter that stands for something else here, as d may, is a count of its own in a size."""
    inside = p.over(())
    for name in names_in(tree):
        meaning = None if p.scope.is_working(name.key) else p.find(name.key)
        if isinstance(meaning, Apply) and isinstance(meaning.function, Definition) and meaning.is_scalar:
            inside.bound = inside.binding(name, meaning.function.body)
        elif not (isinstance(meaning, Sym) and meaning.kind == "count"):
            inside.bound = inside.binding(name, Sym(str(name), kind="count"))
    return inside.read(tree)


def read_set(p: Cursor, tree: Tree) -> Space:
    if (options := choices(p, tree)) is not None:
        return Space(options.shape, holds=options.holds)
    base, scripts = _parts(tree)
    marks = [script for script in scripts if not _is_size(script)]
    signs = frozenset(script.label[1:] for script in marks)
    sizes = [dimension(p, part) for part in written_sizes(tree)]
    if len(sizes) > 2:
        raise Unreadable("only scalars, vectors and matrices are checked", base.start)
    shape = Sym("", (sizes[0], sizes[1] if sizes[1:] else 1)).shape if sizes else SCALAR
    head = base.start.text
    if head in (r"\mathbb{S}", "S") and len(sizes) == 1 and signs in CONES:
        return Space((shape[0], shape[0]), quality=CONES[signs])
    if head in REALS or (head in INTEGERS and not sizes):
        return _numbers(p, INTEGERS.get(head, "real"), marks, shape)
    if isinstance(base, Group) and base.inside.tokens and not marks:
        return _listed(p, base, shape) if head == r"\{" else _interval(p, base, shape)
    raise Unreadable("cannot read this set", base.start)


def _numbers(p: Cursor, kind: Kind, marks: list[Script], shape: Shape) -> Space:
    """ℝ, ℤ or ℕ, with a bound or signs. Where authors differ on whether it holds 0, it does."""
    signs = frozenset(script.label[1:] for script in marks)
    bound: tuple[Relation, Term]
    doubt = ""
    match [script.body for script in marks]:
        case []:
            return Space(shape, kind)
        case [Related((Missing(), end), (sign,))] if sign.text in v.COMPARISONS:
            bound = v.COMPARISONS[sign.text], p.read(end)
        case _ if signs in SIGNED[kind]:
            bound = SIGNED[kind][signs], ZERO
            if signs in (_signs("+"), _signs("-")) and kind != "natural":
                if kind == "integer" and marks[0].mark.text == "^":
                    bound = ">" if "+" in signs else "<", ZERO
                else:
                    doubt = rf"{NAMES[kind]}{marks[0]} may or may not hold 0; write {NAMES[kind]}_{{> 0}} or the like"
        case _:
            raise Unreadable(
                r"authors differ on what this set holds; write a bound, as in \mathbb{Z}_{\ge 0}", marks[0].mark
            )
    if kind != "real" and bound in ((">", ZERO), (">=", ONE), (">=", ZERO)):
        return Space(kind="natural", bounds=() if bound == (">=", ZERO) else ((">=", ONE),), doubt=doubt)
    if bound[0] == "!=" and shape != SCALAR:
        raise Unreadable("it is not clear whether this leaves out the zero vector or every zero entry", marks[0].mark)
    return Space(shape, kind, (bound,), doubt=doubt)


def _listed(p: Cursor, tree: Group, shape: Shape) -> Space:
    if v.DOTS in texts(tree.tokens):
        first, last = listed_ends(tree)
        if first is None or shape != SCALAR:
            raise Unreadable("cannot read this set", tree.start)
        return _between(p.read(first), p.read(last) if last else None, tree)
    members: list[Term] = []
    for part in items(tree.inside):
        both = isinstance(part, Signed) and texts(part.signs) == [r"\pm"]
        value = p.read(part.operand if both and isinstance(part, Signed) else part)
        members += [-value, value] if both else [value]
    return Space(shape, members=tuple(members))


def _between(first: Term, last: Term | None, tree: Tree) -> Space:
    is_real = any(isinstance(each, Sym) and each.kind == "real" for each in first.free)
    if is_real or (isinstance(first, Num) and first.value.denominator != 1):
        raise Unreadable("a list with dots is read only where it runs over whole numbers", tree.start)
    upper: tuple[tuple[Relation, Term], ...] = (("<=", last),) if last else ()
    return Space(kind="integer", bounds=((">=", first), *upper))


def _interval(p: Cursor, tree: Group, shape: Shape) -> Space:
    ends, opener, closer = items(tree.inside, (",", ";")), tree.start.text, tree.tokens[-1].text
    if len(ends) == 1 and opener == "[" and shape == SCALAR:
        return _between(ONE, p.read(ends[0]), tree)
    if len(ends) != 2 or opener not in "([" or closer not in ")]":
        raise Unreadable("cannot read this set", tree.start)
    bounds: list[tuple[Relation, Term]] = []
    if texts(ends[0].tokens) != ["-", r"\infty"]:
        bounds.append((">" if opener == "(" else ">=", p.read(ends[0])))
    if texts(ends[1].tokens) not in ([r"\infty"], ["+", r"\infty"]):
        bounds.append(("<" if closer == ")" else "<=", p.read(ends[1])))
    return Space(shape, bounds=tuple(bounds))
