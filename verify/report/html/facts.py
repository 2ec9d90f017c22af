"""A trusted fact as a textbook states it, and the values at which a proof applies it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from inspect import signature

from verify.claims.result import Result
from verify.kernel.evidence import Fact, Rejected
from verify.kernel.theory import FACTS
from verify.report.html.steps import Cited, Words, listed
from verify.terms import AnyFunction, Definition, Function, Node, Num, Prop, ShapeError, Sym, Term, fresh, walk

SPELLED = {"mu": r"\mu", "best": "x_*", "index": "j", "scale": "C", "ratio": "q", "share": "s"}
SPARE = "uvwzpq"


@dataclass(frozen=True)
class General:
    """A fact with letters for some of its arguments."""

    fact: Fact
    letters: tuple[int, ...]  # their places

    @property
    def statement(self) -> Prop:
        return FACTS[self.fact.name].at(self.fact.args)

    def at(self, use: Fact) -> Words:
        return at_values((self.fact.args[place], use.args[place]) for place in self.letters)


def cited(fact: Fact) -> Cited:
    return Cited(FACTS[fact.name].title, fact.name)


def at_values(pairs: Iterable[tuple[Node, Node]]) -> Words:
    changed = [(old, new) for old, new in pairs if old is not new]
    if any(old in new.free for old, _ in changed for _, new in changed):
        return (" with ", *listed((new, " for ", old) for old, new in changed))
    values = listed((old, " = ", new) for old, new in changed)
    return (" at ", *values) if values else ()


def form_of(use: Fact) -> object:
    """Uses of one form can share a statement."""
    pairs = zip(use.args, FACTS[use.name].types, strict=True)
    return use.name, *(arg.shape if kind is Term and isinstance(arg, Term) else arg for arg, kind in pairs)


def generalised(uses: Sequence[Fact]) -> General:
    """An argument keeps its own name if it is a mere symbol or number, and the same in every use."""
    first, record = uses[0], FACTS[uses[0].name]
    taken = {each.name for use in uses for each in use.free if isinstance(each, Sym | Function)}
    args, letters = list(first.args), []
    for place, (name, arg) in enumerate(zip(signature(record.state).parameters, first.args, strict=True)):
        is_plain = isinstance(arg, Sym | Num) and arg not in args[:place] and {use.args[place] for use in uses} == {arg}
        if record.types[place] is Term and isinstance(arg, Term) and not is_plain:
            name = next((each for each in (SPELLED.get(name, name), *SPARE) if each not in taken), SPARE[0])
            args[place] = letter = fresh(Sym(name, arg.shape), taken=taken)
            taken.add(letter.name)
            letters.append(place)
    return _if_stated(General(Fact(first.name, tuple(args)), tuple(letters))) or General(first, ())


def _if_stated(general: General) -> General | None:
    """Some facts ask for arguments of a special form."""
    try:
        _ = general.statement
    except (Rejected, ShapeError, TypeError):
        return None
    return general


@dataclass(frozen=True)
class Entry:
    """For the list of the facts that a page uses."""

    title: str
    source: str
    statement: Prop
    is_example: bool  # the fact is about any statement or formula, so one use stands for it


def entries(results: Iterable[Result]) -> dict[str, Entry]:
    certificates = (result.certificate for result in results if result.certificate)
    uses = {each.name: each for proof in certificates for each in walk(proof) if isinstance(each, Fact)}
    return {name: entry for name in sorted(uses) if name in FACTS and (entry := _entry(uses[name]))}


def _entry(use: Fact) -> Entry | None:
    record = FACTS[use.name]
    args: list[Node] = []
    for name, kind, arg in zip(signature(record.state).parameters, record.types, use.args, strict=True):
        if kind is Term and isinstance(arg, Term):
            arg = fresh(Sym(SPELLED.get(name, name), arg.shape), *args)
        elif kind == AnyFunction and isinstance(arg, Definition) and len(arg.params) == 1:
            arg = Function(name, arg.params[0].shape, arg.body.shape)
        args.append(arg)
    general = _if_stated(General(Fact(use.name, tuple(args)), ()))
    shown = general or _if_stated(General(use, ()))
    is_example = general is None or not {*record.types} <= {Term, AnyFunction}
    return Entry(record.title, record.source, shown.statement, is_example) if shown else None
