"""The records of all theories, by name. What is not here, the kernel rejects."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TypeVar

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory import (
    analysis,
    arrays,
    blocks,
    elementary,
    functions,
    gamma,
    integrals,
    limits,
    logic,
    maps,
    matrices,
    monotone,
    order,
    series,
    spectra,
    subgradients,
)
from verify.kernel.theory.probability import theory as probability
from verify.kernel.theory.records import Assertion, FunctionClass, Notion, Operator, Quality, Relationship, TrustedFact

R = TypeVar("R", bound=Operator | Assertion | Notion | TrustedFact)
THEORIES = tuple(each.THEORY for each in (logic, order, elementary, arrays, matrices, analysis, functions))
THEORIES += (subgradients.THEORY, monotone.THEORY)
THEORIES += (maps.THEORY, spectra.THEORY, blocks.THEORY, series.THEORY, limits.THEORY)
THEORIES += (gamma.THEORY, integrals.THEORY, probability.THEORY)


def by_name(records: Iterable[R]) -> Mapping[str, R]:
    table: dict[str, R] = {}
    for record in records:
        if table.setdefault(record.name, record) is not record:
            raise ValueError(f"two records are named {record.name}")
    return MappingProxyType(table)


OPERATORS: Mapping[str, Operator] = by_name(each for theory in THEORIES for each in theory.operators)
ASSERTIONS: Mapping[str, Assertion] = by_name(each for theory in THEORIES for each in theory.assertions)
QUALITIES = by_name(each for theory in THEORIES for each in theory.notions if isinstance(each, Quality))
CLASSES = by_name(each for theory in THEORIES for each in theory.notions if isinstance(each, FunctionClass))
RELATIONSHIPS = by_name(each for theory in THEORIES for each in theory.notions if isinstance(each, Relationship))


def operator_of(use: t.Operation) -> Operator:
    if use.operator not in OPERATORS:
        raise Rejected(f"the operator {use.operator} is not known")
    return OPERATORS[use.operator]


def assertion_of(statement: t.Assertion) -> Assertion:
    if type(statement).__name__ not in ASSERTIONS:
        raise Rejected(f"the statement {type(statement).__name__} is not known")
    return ASSERTIONS[type(statement).__name__]


def quality_of(statement: t.Is) -> Quality:
    if statement.quality not in QUALITIES:
        raise Rejected(f"the quality {statement.quality!r} is not known")
    return QUALITIES[statement.quality]


def class_of(member: t.Has) -> FunctionClass:
    known = CLASSES.get(member.property)
    if known is None or known.takes_constant != (member.constant is not None):
        raise Rejected(f"the function class {member.property!r} is not known, or not with this constant")
    return known


def relationship_of(statement: t.Predicate) -> Relationship:
    if statement.notion not in RELATIONSHIPS:
        raise Rejected(f"the notion {statement.notion!r} is not known")
    return RELATIONSHIPS[statement.notion]


def notion_of(statement: t.Is | t.Has | t.Predicate) -> Notion:
    if isinstance(statement, t.Predicate):
        return relationship_of(statement)
    return quality_of(statement) if isinstance(statement, t.Is) else class_of(statement)
