"""A theorem module's claims: what is stated, what it rests on, and which rows of a source it answers."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from verify.declarations import Declarations, latex_name, statement
from verify.notation import Expr, Indexed, Map, Value, symbol_of, term_of
from verify.terms import Claim, Hints, LemmaUse, Node, Obligation, Prop, Rel, Relation, ShapeError, conjuncts, variables

Rows: TypeAlias = str | Sequence[str]
Link: TypeAlias = tuple[Relation, Value] | tuple[Relation, Value, Rows]


@dataclass(frozen=True)
class Statement:
    """A claim that has been stated. Other claims take it in `using`."""

    obligation: Obligation
    bindings: tuple[tuple[Node, Node], ...] = ()

    def where(self, **values: Value | Map | Indexed) -> Statement:
        """The claim with its variables, by their declared names, replaced. Those left out stand for themselves."""
        free = variables(self.obligation.claim) if self.obligation.claim else []
        bindings = []
        for name, value in values.items():
            named = [each for each in free if each.name == latex_name(name)]
            if not named:
                raise ShapeError(f"{self.obligation.id} has no variable {name}")
            bindings.append((named[0], _node_of(value)))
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

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.file, _ = _caller()
        self.obligations: list[Obligation] = []

    def claim(
        self,
        name: str,
        goal: Prop,
        *,
        expect: Literal["proved", "tested", "open"] = "proved",
        least: Expr | None = None,
        **guidance: Unpack[Guidance],
    ) -> Statement:
        """State a claim. With `least=C`, find the best constant C for it."""
        return self._state(name, goal, guidance, expect=expect, least=None if least is None else symbol_of(least))

    def erratum(self, name: str, goal: Prop, *, repair: Prop | None = None, **guidance: Unpack[Guidance]) -> Statement:
        """A claim known to be false, which must be caught. Its repair becomes `<name>_repaired`, and is returned."""
        mistaken = {key: value for key, value in guidance.items() if key not in ("using", "steps")}
        caught = self._state(name, goal, mistaken, erratum=True)
        return caught if repair is None else self.claim(f"{name}_repaired", repair, **guidance)

    def chain(self, name: str, first: Value, *links: Link, **guidance: Unpack[Guidance]) -> Statement:
        """Links (relation, side) or (relation, side, cites) become `<name>_1`, ..., and `name` relates the ends."""
        sides = [term_of(first), *[term_of(link[1]) for link in links]]
        ends = Rel(sides[0], _overall([link[0] for link in links]), sides[-1])
        steps = [
            self._state(f"{name}_{k}", Rel(sides[k - 1], op, sides[k]), {**guidance, "cites": rows[0] if rows else ()})
            for k, (op, _, *rows) in enumerate(links, 1)
        ]
        return self._state(name, ends, {**guidance, "using": steps, "steps": ()})

    def given(self, name: str, what: Prop | str, *, cites: Rows = ()) -> None:
        """A definition or a modelling assumption, recorded as it stands. It does not become a hypothesis."""
        goal, words = (None, what) if isinstance(what, str) else (what, "")
        self._state(name, goal, {"cites": cites}, settled="given", reason=words or "A definition.", source=words)

    def informal(self, name: str, reason: str, *, cites: Rows = ()) -> None:
        """A remark that is no mathematical statement, and why."""
        self._state(name, None, {"cites": cites}, settled="open", reason=reason, expect="open")

    def _state(self, name: str, goal: Prop | None, guidance: Mapping[str, Any], **fields: Any) -> Statement:
        if unknown := sorted(set(guidance) - set(Guidance.__annotations__)):
            raise TypeError(f"a claim takes no argument {unknown[0]!r}")
        identifier = f"{Path(self.file).stem}.{name}"
        if any(each.id == identifier for each in self.obligations):
            raise ValueError(f"there is already a claim named {name!r}; give this one another name")
        cites = guidance.get("cites", ())
        rows = (cites,) if isinstance(cites, str) else tuple(cites)
        made = Obligation(identifier, *_caller(), None, title=self.title, cites=rows, **fields)
        if goal is not None:
            own, hints = conjuncts(*map(statement, guidance.get("assuming", ()))), _hints(guidance)
            hypotheses = dict.fromkeys([*self.hypotheses_for(statement(goal), *own), *own])
            made = replace(made, claim=Claim(tuple(hypotheses), goal), hints=hints)
        self.obligations.append(made)
        return Statement(made)


def _hints(guidance: Mapping[str, Any]) -> Hints:
    lemmas: Sequence[Statement] = guidance.get("using", ())
    for lemma in lemmas:
        if lemma.obligation.erratum:
            raise ValueError(f"{lemma.obligation.id} is an erratum and can't be a lemma; use its repair")
    return Hints(
        tuple(LemmaUse(lemma.obligation, lemma.bindings) for lemma in lemmas),
        tuple(map(statement, guidance.get("steps", ()))),
        tuple(map(term_of, guidance.get("at", ()))),
        tuple((term_of(old), term_of(new)) for old, new in guidance.get("example", {}).items()),
    )


def _node_of(value: Value | Map | Indexed) -> Node:
    return value.function if isinstance(value, Map) else value.family if isinstance(value, Indexed) else term_of(value)


def _overall(ops: Sequence[Relation]) -> Relation:
    directions: tuple[tuple[Relation, ...], ...] = (("=",), ("<", "<=", "="), (">", ">=", "="))
    for direction in directions:
        if ops and set(ops) <= set(direction):
            return next(op for op in direction if op in ops)
    raise ShapeError("the links of a chain must all point one way: =, <= and <, or =, >= and >")


def _caller() -> tuple[str, int]:
    frame = inspect.currentframe()
    while frame is not None and frame.f_back is not None and frame.f_globals is globals():
        frame = frame.f_back
    assert frame is not None
    return frame.f_code.co_filename, frame.f_lineno
