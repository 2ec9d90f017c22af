"""A theorem module's claims: what is stated, what it rests on, and which rows of a source it answers."""

from __future__ import annotations

import ast
import inspect
import linecache
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, get_args

from verify.author.declarations import Declarations, latex_name
from verify.author.dependence import HiddenDependence, with_dependence_shown
from verify.author.methods import ConvexSet
from verify.author.notation import Expr, Indexed, Map, Value, related, statement, symbol_of, term_of
from verify.claims.obligation import Hints, LemmaUse, Obligation
from verify.terms import Claim, Family, Node, Prop, Region, Relation, ShapeError, Term, conjuncts, surely, variables
from verify.terms.printing.text import text

Rows: TypeAlias = str | Sequence[str]
Link: TypeAlias = tuple[Relation, Value] | tuple[Relation, Value, Rows]
Expectation: TypeAlias = Literal["proved", "tested", "open"]


@dataclass(frozen=True)
class Statement:
    """A claim that has been stated. Other claims take it in `using`."""

    obligation: Obligation
    bindings: tuple[tuple[Node, Node], ...] = ()

    def where(self, **values: Value | Map | Indexed | ConvexSet) -> Statement:
        """The claim with its variables, by their declared names, replaced. Those left out stand for themselves."""
        free = variables(self.obligation.claim) if self.obligation.claim else []
        bindings = []
        for name, value in values.items():
            new, named = _node_of(value), [each for each in free if each.name == latex_name(name)]
            if not named:
                raise ShapeError(f"{self.obligation.id} has no variable {name}; it has {', '.join(map(text, free))}")
            alike = [each for each in named if _sort(each) == _sort(new)]
            if not alike:
                raise ShapeError(f"{name} is {_sort(named[0])} in {self.obligation.id}, and is given {_sort(new)}")
            bindings.append((alike[0], new))
        return Statement(self.obligation, (*self.bindings, *bindings))


class Guidance(TypedDict, total=False):
    assuming: Sequence[Prop]  # hypotheses of this claim alone
    using: Sequence[Statement]  # lemmas
    steps: Sequence[Prop]  # proved in order, each usable by the next and by the claim
    at: Sequence[Value]  # further points at which to use the hypotheses
    example: Mapping[Expr, Value]  # values to try first as a witness
    cites: Rows


class Theorem(Declarations):
    """Declarations and claims, in the order of a textbook: a claim has the hypotheses stated before it."""

    def __init__(self, title: str, *, setting: Theorem | None = None) -> None:
        """With a `setting`, start from the symbols and hypotheses that another theorem has by now."""
        super().__init__(setting)
        self.title = title
        self.file = _caller().f_code.co_filename
        self.obligations: list[Obligation] = []

    def claim(
        self,
        name: str,
        goal: Prop,
        *,
        expect: Expectation = "proved",
        least: Expr | None = None,
        **guidance: Unpack[Guidance],
    ) -> Statement:
        """State a claim. With `least=C`, find the best constant C for it."""
        if expect not in get_args(Expectation):
            raise ValueError(f"expect is one of {', '.join(get_args(Expectation))}; mark a false claim with `erratum`")
        return self._state(name, goal, guidance, expect=expect, least=None if least is None else symbol_of(least))

    def erratum(self, name: str, goal: Prop, *, repair: Prop | None = None, **guidance: Unpack[Guidance]) -> Statement:
        """A claim known to be false, which must be caught. Its repair becomes `<name>_repaired`, and is returned."""
        mistaken = {key: value for key, value in guidance.items() if key not in ("using", "steps")}
        caught = self._state(name, goal, mistaken, erratum=True)
        return caught if repair is None else self.claim(f"{name}_repaired", repair, **guidance)

    def chain(self, name: str, first: Value, *links: Link, **guidance: Unpack[Guidance]) -> Statement:
        """Links (relation, side) or (relation, side, cites) become `<name>_1`, ..., and `name` relates the ends."""
        if not links or not all(isinstance(link, tuple) and len(link) in (2, 3) for link in links):
            raise ShapeError('after its first side a chain takes links, such as ("<=", side) or ("=", side, "row")')
        overall = _overall([link[0] for link in links])
        sides, steps = [first, *[link[1] for link in links]], []
        for k, (link, line) in enumerate(zip(links, _last_argument_lines(len(links)), strict=True), 1):
            goal, rows = related(sides[k - 1], link[0], sides[k]), link[2] if len(link) == 3 else ()
            steps.append(self._state(f"{name}_{k}", goal, {**guidance, "cites": rows}, line=line))
        return self._state(name, related(first, overall, sides[-1]), {**guidance, "using": steps, "steps": ()})

    def given(self, name: str, what: Prop | str, *, cites: Rows = ()) -> None:
        """A definition or a modelling assumption, recorded as it stands. It does not become a hypothesis."""
        goal, words = (None, what) if isinstance(what, str) else (what, "")
        self._state(name, goal, {"cites": cites}, settled="given", reason=words or "A definition.", source=words)

    def informal(self, name: str, reason: str, *, cites: Rows = ()) -> None:
        """A remark that is no mathematical statement, and why."""
        self._state(name, None, {"cites": cites}, settled="open", reason=reason, expect="open")

    def _state(self, name: str, goal: Prop | None, guidance: Mapping[str, Any], **fields: Any) -> Statement:
        if unknown := sorted(set(guidance) - set(Guidance.__annotations__)):
            raise TypeError(f"a claim takes no argument {unknown[0]!r}; it takes {', '.join(Guidance.__annotations__)}")
        if not isinstance(name, str):
            raise TypeError('a claim starts with its name, as in claim("bound", a <= b)')
        identifier = f"{Path(self.file).stem}.{name}"
        if any(each.id == identifier for each in self.obligations):
            raise ValueError(f"there is already a claim named {name!r}; give this one another name")
        frame = _caller()
        fields = {"line": frame.f_lineno, "title": self.title, "cites": _listed(guidance, "cites"), **fields}
        made = Obligation(identifier, frame.f_code.co_filename, claim=None, **fields)
        if goal is not None:
            own, hints = [*map(surely, conjuncts(*map(statement, _listed(guidance, "assuming"))))], _hints(guidance)
            hypotheses = dict.fromkeys([*self.hypotheses_for(statement(goal), *own), *own])
            set_aside = tuple(each for each in dict.fromkeys(self._hypotheses) if each not in hypotheses)
            claim = Claim(tuple(hypotheses), goal)
            try:
                claim = with_dependence_shown(claim, [*hypotheses, *set_aside])
            except HiddenDependence as error:
                made = made if made.settled else replace(made, settled="open", reason=str(error))
            made = replace(made, claim=claim, set_aside=set_aside, hints=hints)
        self.obligations.append(made)
        return Statement(made)


def _listed(guidance: Mapping[str, Any], key: str) -> tuple[Any, ...]:
    """A single item needs no brackets."""
    value = guidance.get(key, ())
    return (value,) if isinstance(value, str | Expr) or not isinstance(value, Iterable) else tuple(value)


def _hints(guidance: Mapping[str, Any]) -> Hints:
    lemmas = _listed(guidance, "using")
    for lemma in lemmas:
        if not isinstance(lemma, Statement):
            raise TypeError("`using` takes what `claim` and `chain` return; a formula goes in `steps` or `assuming`")
        if lemma.obligation.erratum:
            raise ValueError(f"{lemma.obligation.id} is an erratum and can't be a lemma; use its repair")
    return Hints(
        tuple(LemmaUse(lemma.obligation, lemma.bindings) for lemma in lemmas),
        tuple(map(statement, _listed(guidance, "steps"))),
        tuple(map(term_of, _listed(guidance, "at"))),
        tuple((term_of(old), term_of(new)) for old, new in guidance.get("example", {}).items()),
    )


def _node_of(value: Value | Map | Indexed | ConvexSet) -> Node:
    if isinstance(value, ConvexSet):
        return value.region
    return value.function if isinstance(value, Map) else value.family if isinstance(value, Indexed) else term_of(value)


def _sort(node: Node) -> str:
    if isinstance(node, Region):
        return "a set"
    return "a family" if isinstance(node, Family) else "a value" if isinstance(node, Term) else "a function"


def _overall(ops: Sequence[Relation]) -> Relation:
    directions: tuple[tuple[Relation, ...], ...] = (("=",), ("<", "<=", "="), (">", ">=", "="))
    for direction in directions:
        if ops and set(ops) <= set(direction):
            return next(op for op in direction if op in ops)
    raise ShapeError("the links of a chain must all point one way: =, <= and <, or =, >= and >")


def _caller() -> FrameType:
    frame = inspect.currentframe()
    while frame is not None and frame.f_back is not None and frame.f_globals is globals():
        frame = frame.f_back
    assert frame is not None
    return frame


def _last_argument_lines(count: int) -> list[int]:
    """Where the last positional arguments of the call under way are written, or else where the call starts."""
    frame = _caller()
    span = inspect.getframeinfo(frame, context=0).positions
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
            if isinstance(node, ast.Call) and span and (node.end_lineno, node.end_col_offset) == span[1::2]:
                written = [each.lineno for each in node.args[-count:] if not isinstance(each, ast.Starred)]
                if len(written) == count:
                    return written
    return [frame.f_lineno] * count
