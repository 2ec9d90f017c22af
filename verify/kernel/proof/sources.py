"""What a source states: a hypothesis, a trusted fact, a lemma, or an instance of one of these."""

from collections.abc import Mapping

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Lemma, Rejected, Source
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.hypotheses import mentions
from verify.kernel.proof.named_laws import support_of_lemma
from verify.kernel.theory import FACTS
from verify.kernel.theory.probability.refusals import check_use_of_chance
from verify.kernel.theory.ranges import between, integers
from verify.terms.types import fits, type_of


def statement_of(source: Source, lemmas: Mapping[str, t.Claim]) -> t.Prop:
    match source:
        case Known(prop):
            return prop
        case Fact(name, args) if name in FACTS:
            return FACTS[name].at(args)
        case Lemma(name, bindings) if name in lemmas:
            check_use_of_chance(statement := _applied(lemmas[name], dict(bindings)))
            return statement
        case Lemma(name, _):
            raise Rejected(f"the lemma {name} is missing or not proved")
        case Instance(general, values):
            statement = statement_of(general, lemmas)
            for value in values:
                statement = _instance(statement, value)
            return statement
    raise Rejected("not a known fact")


def arguments_of(source: Source) -> list[t.Term | t.Prop]:
    """What a source brings in besides its statement, which need not mention all of it."""
    match source:
        case Known():
            return []
        case Fact(_, args):
            return [each for each in args if isinstance(each, t.Term | t.Prop)]
        case Lemma(_, bindings):
            return [new for _, new in bindings if isinstance(new, t.Term)]
        case Instance(general, values):
            return [*arguments_of(general), *values]
    raise Rejected("not a known kind of source")


def premises_and_conclusion(statement: t.Prop) -> tuple[list[t.Prop], t.Prop]:
    premises = []
    while isinstance(statement, t.Implies):
        premises += t.conjuncts(statement.premise)
        statement = statement.conclusion
    return premises, statement


def _of_kind(symbol: t.Sym, value: t.Term) -> list[t.Prop]:
    least = {"natural": [t.rel(value, ">=", 0)], "count": [t.rel(value, ">=", 1)]} if symbol.kind != "real" else None
    return [] if least is None else [*integers(value), *least.get(symbol.kind, [])]


def _instance(statement: t.Prop, value: t.Term) -> t.Prop:
    match statement:
        case t.Implies(premise, conclusion):
            return t.Implies(premise, _instance(conclusion, value))
        case t.ForAll(symbol) if fits(type_of(value), type_of(symbol)):
            return t.given(*_of_kind(symbol, value), statement.at(value))
        case t.Every(_, first, last):
            return t.given(*between(value, first, last), statement.at(value))
    raise Rejected("the statement is not about all values of this shape")


def _range(variable: t.Node) -> tuple[int, t.Term | None] | None:
    if isinstance(variable, t.Family | t.Function) and variable.first is not None:
        return variable.first, variable.last
    return None


def _speaks_of_all_members(lemma: t.Claim, family: t.Node) -> bool:
    return any(family in each.children and not isinstance(each, t.At | t.Section | t.Partial) for each in t.walk(lemma))


def _applied(lemma: t.Claim, bindings: dict[t.Node, t.Node]) -> t.Prop:
    if mentions(t.Converges, lemma.goal):  # its proof may have taken that for granted, as it would not of a formula
        raise Rejected("a lemma does not show that a mean or an integral converges")
    kinds: list[t.Prop] = []
    for old, new in bindings.items():
        if old not in lemma.free or not fits(type_of(new), type_of(old.map(lambda part: t.substitute(part, bindings)))):
            raise Rejected("a variable of the lemma is replaced by something of another type")
        if _range(new) != t.substitute(_range(old), bindings) and _speaks_of_all_members(lemma, old):
            raise Rejected("a family that the lemma speaks of as a whole is replaced by one of another range")
        if isinstance(old, t.Sym) and isinstance(new, t.Term):  # a random symbol is of its kind at every outcome
            kinds += map(t.surely, _of_kind(old, new))
    # The lemma's proof took its hypotheses to have values, with its own ranges and its own unknown functions.
    domain = Domain()
    premises = [each for prop in lemma.hypotheses for each in (*domain.conditions(prop), prop)]
    premises += support_of_lemma(premises, lemma.goal)
    return t.given(*kinds, t.substitute(t.given(*dict.fromkeys(premises), lemma.goal), bindings))
