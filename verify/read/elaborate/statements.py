"""Reading one statement with the conditions beside it: `for all x`, `i = 1..N`, `where s = ...`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from verify.read import vocabulary as v
from verify.read.elaborate import analysis, limits
from verify.read.elaborate.algebra import alike
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.folds import index_range
from verify.read.elaborate.indexing import MEMBER_LETTERS
from verify.read.elaborate.sets import Space, read_set
from verify.read.elaborate.unrolling import with_later_layers
from verify.read.errors import PastLimit, Undeclared, Unreadable
from verify.read.syntax.clauses import SOME, Clause
from verify.read.syntax.names import Key, Name, as_name, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Related, Tree
from verify.read.tex.tokens import cut, split, texts
from verify.terms import (
    Family,
    Fill,
    Function,
    Identity,
    Kind,
    Num,
    Prop,
    Rel,
    ShapeError,
    Sym,
    Tends,
    conjuncts,
    rel,
    substitute,
    walk,
)

NARROWING: tuple[Kind, ...] = ("real", "integer", "natural", "count")


@dataclass
class Setting:
    """What the conditions of a statement come to."""

    symbols: list[Sym] = field(default_factory=list)  # those that they quantify
    premises: list[Prop] = field(default_factory=list)
    beside: list[Prop] = field(default_factory=list)  # the premises that are conditions, and stand before no ⟹
    placed: set[Sym] = field(default_factory=set)  # the declared symbols that a condition puts in a set of reals
    unread: list[Unreadable] = field(default_factory=list)
    # The declared symbols that `for all` gives a range of their own, each with whether that is a whole set.
    rebound: dict[Sym, bool] = field(default_factory=dict)
    retyped: dict[Sym, Sym] = field(default_factory=dict)
    wide_statement: list[str] = field(default_factory=list)  # a set in it was read as the larger of two
    wide_premises: list[str] = field(default_factory=list)


def read_statement(
    p: Cursor, tree: Tree, conditions: Sequence[Clause] = (), premises: Sequence[Tree] = ()
) -> tuple[Prop, Setting]:
    setting, later = Setting(), []
    if [each.lead for each in conditions] == [SOME] and not premises:
        return with_later_layers(p, analysis.for_some(p, conditions[0].tree, tree), []), setting
    for clause in conditions:
        setting.placed.update(_on_the_whole_line(p, clause))
        try:
            later += [] if _binds(p, clause, setting) else [clause.tree]
        except Undeclared as error:
            setting.unread.append(error)
            _note_unread_range(p, clause, setting)
        except (Unreadable, ShapeError):
            later.append(clause.tree)
            _note_unread_range(p, clause, setting)
    statement = limits.infinite(p, tree)
    statement = _limit(p, tree) if statement is None else statement
    statement = _plain_or_analytic(p, tree) if statement is None else statement
    setting.wide_statement, p.notes.widened = p.notes.widened, setting.wide_premises
    if p.notes.if_not_scalar and not (isinstance(statement, Rel) and statement.left.is_scalar):
        p.notes.guesses += p.notes.if_not_scalar
    _add_premises(p, later, setting)
    setting.beside = list(setting.premises)
    warnings = list(p.notes.warnings)  # those of an earlier statement were given there
    _add_premises(p, premises, setting)
    p.notes.warnings = warnings
    statement = with_later_layers(p, statement, setting.premises)
    # An abbreviation that mentions the declared symbol follows the quantified one.
    same = {old: new for old, new in setting.retyped.items() if old.kind != "count" or not _is_size(old, statement)}
    setting.symbols = [same.get(symbol, symbol) for symbol in setting.symbols]
    setting.retyped, setting.premises = same, [substitute(premise, same) for premise in setting.premises]
    return substitute(statement, same), setting


def _plain_or_analytic(p: Cursor, tree: Tree) -> Prop:
    try:
        return limits.as_convergence(p.condition(tree))
    except Unreadable as error:
        if isinstance(error, PastLimit) or (found := analysis.statement(p, tree)) is None:
            raise
        return found


def _is_size(count: Sym, statement: Prop) -> bool:
    """If so, "for all n ∈ ℕ" speaks of that size, which starts at 1."""
    sized = (node for node in walk(statement) if isinstance(node, Sym | Family | Function | Identity | Fill))
    return any(node is not count and count in node.free for node in sized)


def _note_unread_range(p: Cursor, clause: Clause, setting: Setting) -> None:
    """A set that cannot be read may hold values outside the range that its variable is declared with."""
    sides, signs = cut(clause.tokens, v.RELATIONS)
    for name in names_in(parse(sides[0])) if clause.universal and signs else ():
        with suppress(Unreadable):
            if isinstance(old := p.find(name.key, name.font), Sym):
                setting.rebound[old] = True
                if old.kind != "real":
                    p.notes.guesses.append(f"the range that `for all` gives {name} cannot be read")


def _on_the_whole_line(p: Cursor, clause: Clause) -> list[Sym]:
    """The x of -∞ < x < ∞ and of x ∈ ℝ \\ {0}, which are not read as sets."""
    sides, signs = cut(clause.tokens, v.RELATIONS)
    is_unbounded = bool(signs) and texts(sides[0]) == ["-", r"\infty"]
    is_punctured = texts(signs) == [r"\in"] and texts(sides[1][:2]) == [r"\mathbb{R}", r"\setminus"]
    names = names_in(parse(sides[is_unbounded])) if is_unbounded or is_punctured else []
    with suppress(Unreadable):
        return [x for name in names if isinstance(x := p.find(name.key, name.font), Sym)]
    return []


def _add_premises(p: Cursor, premises: Sequence[Tree], setting: Setting) -> None:
    for tree in premises:
        try:
            setting.premises += conjuncts(p.condition(tree))
        except PastLimit:
            raise
        except Unreadable as error:
            setting.unread.append(error)
        except ShapeError as error:
            setting.unread.append(Unreadable(str(error), tree.start))


def _binds(p: Cursor, clause: Clause, setting: Setting) -> bool:
    """Give a meaning to the names that the condition introduces. True if it says nothing more."""
    sides, signs = cut(clause.tokens, v.RELATIONS)
    spelled = texts(signs)
    subject = sides[1] if len(sides) == 3 and sides[1] and is_letter(sides[1][0]) else sides[0]
    names = [name for part in split(subject, ",") if (name := as_name(parse(part)))]
    if len(names) != len(split(subject, ",")):
        return False
    if spelled == ["="] and v.DOTS in texts(sides[1]):
        span = index_range(p, clause.tokens)
        if span is None or span.first is None:
            return False
        for name in names:
            index = _introduce(p, name, Space(kind="integer", bounds=((">=", span.first),)), clause, setting)
            setting.premises += [rel(span.first, "<=", index), *([rel(index, "<=", span.last)] if span.last else [])]
        return True
    if spelled in (["="], [v.DEFINED]):
        if len(names) > 1 or _is_known(p, parse(subject)):
            return False
        p.bound = p.binding(names[0], p.read(parse(sides[1], signs[0])))
        return True
    space = read_set(p, parse(sides[1], signs[0])) if spelled == [r"\in"] else None
    for name in names:
        old = p.find(name.key, name.font)
        if space and (clause.universal or not _is_known(p, parse(name.head))):
            _introduce(p, name, space, clause, setting)
        elif isinstance(old, Sym):
            setting.symbols += [old] * clause.universal
            if space and (space.kind == "real" or space.members) and clause.lead not in ("where", "with"):
                setting.placed.add(old)
            if space == Space() and old.is_scalar and p.notes.claimed and clause.lead not in ("where", "with"):
                _widen(p, old, setting)
            elif space == Space(kind="integer") and old.kind in NARROWING[2:] and p.notes.claimed:
                p.notes.guesses.append(f"{name} is declared natural, and is any integer here; write `for all`")
            if signs and clause.universal and clause.lead != "for":
                setting.rebound.setdefault(old, False)
        elif old is None and str(name) in MEMBER_LETTERS and (clause.universal or signs):
            p.notes.free_indices.setdefault(name.key, Sym(str(name), kind="integer"))
        elif old is None and signs and clause.universal and not name.scripts:
            _introduce(p, name, Space(), clause, setting)
        elif old is None and len(name.head) > 1:  # words, as in `for some i`
            raise Unreadable("cannot read this condition", name.head[0])
    return not signs


def _widen(p: Cursor, x: Sym, setting: Setting) -> None:
    """`, x ∈ ℝ` beside a formula may claim it for every real x, whatever the context lines say."""
    setting.rebound.setdefault(x, False)
    if x.kind != "real":
        p.notes.guesses.append(f"{x.name} is declared whole, and is real here; write `for all` before it")


def _is_known(p: Cursor, tree: Tree) -> bool:
    try:
        p.read(tree)
    except Undeclared:
        return False
    return True


def _introduce(p: Cursor, name: Name, space: Space, clause: Clause, setting: Setting) -> Sym:
    """A declared symbol keeps its identity if its type holds the whole set, since definitions may mention it."""
    old, symbol = p.find(name.key, name.font), Sym(str(name), space.shape, space.kind)
    if isinstance(old, Sym):
        setting.rebound |= {old: True} if clause.universal else {}
        if (
            old.shape == space.shape
            and _holds(old.kind, space)
            and (old.kind != "real" or v.DOTS not in texts(clause.tokens))
        ):
            symbol = old
        elif old.shape == space.shape:
            setting.retyped[old] = symbol
            symbol = old if old.kind == "count" else symbol  # until the statement shows whether it is a size there
    p.bound = p.binding(name, symbol)
    setting.symbols.append(symbol)
    return symbol


def _holds(kind: Kind, space: Space) -> bool:
    least = 1 if kind == "count" else 0
    if space.members and kind != "real":
        return all(
            isinstance(each, Num) and each.value.denominator == 1 and each.value >= least for each in space.members
        )
    starts = [end for op, end in space.bounds if op == ">="]
    is_above = any(end.value >= least for end in starts if isinstance(end, Num)) or any(
        NARROWING.index(end.kind) >= NARROWING.index(kind) for end in starts if isinstance(end, Sym)
    )
    return NARROWING.index(kind) <= NARROWING.index(space.kind) or (space.kind != "real" and is_above)


def _limit(p: Cursor, tree: Tree) -> Prop | None:
    """lim_{t → ∞} u = v."""
    if not isinstance(tree, Related) or texts(tree.signs) != ["="] or tree.start.text != r"\lim":
        return None
    inside = p.over(spine(tree.sides[0]))
    _, scripts = inside.take(), inside.scripts()
    below = scripts[0].body.tokens if len(scripts) == 1 else ()
    if texts(below[1:]) not in ([r"\to", r"\infty"], [r"\to", "+", r"\infty"]) or not inside.peek():
        return None
    if texts(tree.sides[0].tokens).count(r"\lim") > 1:
        return None
    counter, declared = Sym(below[0].text, kind="natural"), p.find(Key(below[0].text))
    if declared is not counter and (declared is not None or counter.name not in MEMBER_LETTERS):
        return None
    inside.bound = inside.binding(Name(below[:1]), counter)
    value, limit = alike([inside.read_all(inside.items[inside.place :]), p.read(tree.sides[1])])
    if counter in limit.free:
        raise Unreadable(f"the limit itself depends on {counter.name}", tree.sides[1].start)
    return Tends(counter, value, limit)
