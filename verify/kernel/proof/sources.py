"""What a source states: a hypothesis, a trusted fact, a lemma, or an instance of one of these."""

from collections.abc import Mapping

from verify.kernel.evidence import Fact, Instance, Known, Lemma, Rejected, Source
from verify.kernel.meaning.domain import Domain, between, integers
from verify.kernel.theory import FACTS, given
from verify.terms import (
    SCALAR,
    Claim,
    Definition,
    Every,
    Family,
    ForAll,
    Function,
    Implies,
    Node,
    Prop,
    Sym,
    Term,
    conjuncts,
    rel,
    substitute,
    value_shape,
)


def statement_of(source: Source, lemmas: Mapping[str, Claim]) -> Prop:
    match source:
        case Known(prop):
            return prop
        case Fact(name, args) if name in FACTS:
            return FACTS[name].at(args)
        case Lemma(name, bindings) if name in lemmas:
            return _applied(lemmas[name], dict(bindings))
        case Lemma(name, _):
            raise Rejected(f"the lemma {name} is missing or not proved")
        case Instance(general, values):
            statement = statement_of(general, lemmas)
            for value in values:
                statement = _instance(statement, value)
            return statement
    raise Rejected("not a known fact")


def premises_and_conclusion(statement: Prop) -> tuple[list[Prop], Prop]:
    premises = []
    while isinstance(statement, Implies):
        premises += conjuncts(statement.premise)
        statement = statement.conclusion
    return premises, statement


def _of_kind(symbol: Sym, value: Term) -> list[Prop]:
    least = {"natural": [rel(value, ">=", 0)], "count": [rel(value, ">=", 1)]} if symbol.kind != "real" else None
    return [] if least is None else [*integers(value), *least.get(symbol.kind, [])]


def _instance(statement: Prop, value: Term) -> Prop:
    match statement:
        case Implies(premise, conclusion):
            return Implies(premise, _instance(conclusion, value))
        case ForAll(symbol) if symbol.shape == value.shape:
            return given(*_of_kind(symbol, value), statement.at(value))
        case Every(_, first, last):
            return given(*between(value, first, last), statement.at(value))
    raise Rejected("the statement is not about all values of this shape")


def _applied(lemma: Claim, bindings: dict[Node, Node]) -> Prop:
    kinds: list[Prop] = []
    for old, new in bindings.items():
        match old.map(lambda part: substitute(part, bindings)) if old in lemma.free else None, new:
            case Sym() as symbol, Term() if symbol.shape == new.shape:
                kinds += _of_kind(symbol, new)
            case Function(_, size), Function() | Definition() if (new.domain, value_shape(new)) == (size, SCALAR):
                pass
            case Family(_, size), Family() if new.size == size:
                pass
            case Family(_, size), Definition(_, (Sym(kind="integer"),), body) if body.shape == size:
                pass
            case _:
                raise Rejected("a variable of the lemma is replaced by something of another type")
    # The lemma's proof took its hypotheses to have values, with its own ranges and its own unknown functions.
    domain = Domain()
    premises = [each for prop in lemma.hypotheses for each in (*domain.conditions(prop), prop)]
    return given(*kinds, substitute(given(*dict.fromkeys(premises), lemma.goal), bindings))
