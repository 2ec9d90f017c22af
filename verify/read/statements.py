"""Reading one statement with the conditions beside it: `for all x`, `i = 1..N`, `where s = ...`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.read import vocabulary as v
from verify.read.algebra import alike
from verify.read.clauses import Clause
from verify.read.cursor import Cursor
from verify.read.errors import PastLimit, Undeclared, Unreadable
from verify.read.folds import index_range
from verify.read.names import Key, Name, as_name, scripts_at
from verify.read.sets import read_set
from verify.read.spelling import is_letter
from verify.read.symbols import MEMBER_LETTERS
from verify.read.tex.tokens import Tokens, cut, split, texts
from verify.terms import Prop, ShapeError, Sym, Tends, conjuncts, rel


@dataclass
class Setting:
    """What the conditions of a statement come to."""

    symbols: list[Sym] = field(default_factory=list)  # those that they quantify
    premises: list[Prop] = field(default_factory=list)
    unread: list[Unreadable] = field(default_factory=list)


def read_statement(p: Cursor, tokens: Tokens, conditions: Sequence[Clause] = ()) -> tuple[Prop, Setting]:
    setting, later = Setting(), []
    for clause in conditions:
        try:
            later += [] if _binds(p, clause, setting) else [clause.tokens]
        except Undeclared as error:
            setting.unread.append(error)
        except (Unreadable, ShapeError):
            later.append(clause.tokens)
    limit = _limit(p, tokens)
    statement = p.condition(tokens) if limit is None else limit
    add_premises(p, later, setting)
    return statement, setting


def add_premises(p: Cursor, premises: Sequence[Tokens], setting: Setting) -> None:
    for tokens in premises:
        try:
            setting.premises += conjuncts(p.condition(tokens))
        except PastLimit:
            raise
        except Unreadable as error:
            setting.unread.append(error)
        except ShapeError as error:
            setting.unread.append(Unreadable(str(error), tokens[0]))


def _binds(p: Cursor, clause: Clause, setting: Setting) -> bool:
    """Give a meaning to the names that the condition introduces. True if it says nothing more."""
    sides, signs = cut(clause.tokens, v.RELATIONS)
    spelled = texts(signs)
    subject = sides[1] if len(sides) == 3 and sides[1] and is_letter(sides[1][0]) else sides[0]
    names = [name for part in split(subject, ",") if (name := as_name(part))]
    if len(names) != len(split(subject, ",")):
        return False
    if spelled == ["="] and v.DOTS in texts(sides[1]):
        span = index_range(p, clause.tokens)
        if span is None or span.first is None:
            return False
        for name in names:
            index = _introduce(p, name, Sym(str(name), kind="integer"), setting)
            setting.premises += [rel(span.first, "<=", index), *([rel(index, "<=", span.last)] if span.last else [])]
        return True
    if spelled in (["="], [v.DEFINED]):
        if len(names) > 1 or _is_known(p, subject):
            return False
        p.bound = p.binding(names[0], p.read(sides[1]))
        return True
    space = read_set(p, sides[1]) if spelled == [r"\in"] else None
    for name in names:
        old = p.find(name.key, name.font)
        if space and (clause.universal or not _is_known(p, [*name.head])) and not isinstance(old, Sym):
            _introduce(p, name, Sym(str(name), space.shape, space.kind), setting)
        elif isinstance(old, Sym):
            setting.symbols += [old] * clause.universal
        elif old is None and str(name) in MEMBER_LETTERS and (clause.universal or signs):
            p.notes.free_indices.setdefault(name.key, Sym(str(name), kind="integer"))
        elif old is None and signs and clause.universal and not name.scripts:
            _introduce(p, name, Sym(str(name)), setting)
    return not signs


def _is_known(p: Cursor, tokens: Tokens) -> bool:
    try:
        p.read(tokens)
    except Undeclared:
        return False
    return True


def _introduce(p: Cursor, name: Name, symbol: Sym, setting: Setting) -> Sym:
    """A declared whole number keeps its identity, since abbreviations may mention it."""
    old = p.find(name.key, name.font)
    if isinstance(old, Sym) and symbol.kind != "real" and old.kind in ("natural", "integer"):
        symbol = old
    p.bound = p.binding(name, symbol)
    setting.symbols.append(symbol)
    return symbol


def _limit(p: Cursor, tokens: Tokens) -> Prop | None:
    """lim_{t → ∞} u = v."""
    sides = split(tokens, "=")
    if len(sides) != 2 or texts(sides[0][:1]) != [r"\lim"]:
        return None
    scripts, start = scripts_at(sides[0], 1)
    below = scripts[0].inside if len(scripts) == 1 else ()
    if texts(below[1:]) not in ([r"\to", r"\infty"], [r"\to", "+", r"\infty"]):
        return None
    counter, declared = Sym(below[0].text, kind="natural"), p.find(Key(below[0].text))
    if declared is not counter and (declared is not None or counter.name not in MEMBER_LETTERS):
        raise Unreadable(
            rf"a limit is checked only over a natural number; add: let {counter.name} \in \mathbb{{N}}", below[0]
        )
    inside = p.over(sides[0][start:])
    inside.bound = inside.binding(Name(below[:1]), counter)
    value, limit = alike([inside.read(inside.tokens), p.read(sides[1])])
    if counter in limit.free:
        raise Unreadable(f"the limit itself depends on {counter.name}", sides[1][0])
    return Tends(counter, value, limit)
