"""What a theory is made of. No field has a default, so a record that leaves something unsaid cannot be built."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_type_hints

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.triggers import Trigger

if TYPE_CHECKING:
    from verify.kernel.algebra.rational import Value
    from verify.kernel.algebra.signs import Signs
    from verify.kernel.exact.grids import Grid
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.derivative import Motion
    from verify.kernel.meaning.domain import Domain
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra


@dataclass(frozen=True)
class Operator:
    """The meaning of a `t.Operation`. Each function is given a use of it, whose operands have values."""

    name: str
    source: str
    conditions: Callable[[Any], list[t.Prop]]  # under which it has a value
    entry: Callable[[Algebra, Any, t.Term, t.Term], Value]  # the normal form at a row and a column
    sign: Callable[[Context, Any], Signs]  # of a scalar use, from how it is written
    derivative: Callable[[Motion, Any], t.Term]  # where this has a value, the use is differentiable
    value: Callable[[Scope, Any], Grid]


@dataclass(frozen=True)
class Binding(Operator):
    """An operator that needs its operand at many points or outcomes."""

    inside: Callable[[Domain, Any], list[t.Prop]]  # under which its parts have values at all of them


@dataclass(frozen=True)
class Assertion:
    """The meaning of a `t.Assertion`. A witness meets one only in a model."""

    name: str
    source: str
    conditions: Callable[[Domain, Any], list[t.Prop]]  # all those under which it has a value
    implies: Callable[[Any], list[t.Prop]]  # assumed along with it
    evident: Callable[[Context, Any], bool]


@dataclass(frozen=True)
class Notion:
    """The meaning of a `t.Is` or a `t.Has`. Each function is given that statement."""

    name: str
    source: str
    implies: Callable[[Any], list[t.Prop]]  # weaker notions, perhaps under a premise
    criteria: Callable[[Any], list[t.Prop]]  # each is enough for it, where it has a value
    definition: Callable[[Any], t.Prop] | None  # None if it is primitive


@dataclass(frozen=True)
class Quality(Notion):
    test: Callable[[Grid], bool | None]


@dataclass(frozen=True)
class Relationship(Notion):
    """The meaning of a `t.Predicate`."""

    conditions: Callable[[Any], list[t.Prop]]  # under which it has a value
    confirmed: Callable[[Scope, Any], bool]  # at a witness; where it is not, the definition is evaluated


@dataclass(frozen=True)
class Bounds:
    """On the curvature along every line, on the slope, and on how many derivatives there are at least."""

    least: t.Term | None = None
    greatest: t.Term | None = None
    steepest: t.Term | None = None
    derivatives: int = 0


@dataclass(frozen=True)
class FunctionClass(Notion):
    takes_constant: bool
    # From the constant, bounds that hold of exactly the members. Without them no table of points is a witness.
    bounds: Callable[[t.Term], Bounds] | None


@dataclass(frozen=True)
class TrustedFact:
    """True for all arguments that have values, wherever its own terms have values."""

    name: str
    title: str
    source: str
    state: Callable[..., t.Prop]
    types: tuple[type, ...]
    triggers: tuple[Trigger, ...]  # empty if only a tactic cites it

    def at(self, args: tuple[t.Node, ...]) -> t.Prop:
        if len(args) != len(self.types) or not all(map(isinstance, args, self.types)):
            raise Rejected(f"wrong arguments for {self.title}")
        return self.state(*args)


@dataclass(frozen=True)
class Theory:
    operators: tuple[Operator, ...]
    notions: tuple[Notion, ...]
    facts: tuple[TrustedFact, ...]
    assertions: tuple[Assertion, ...]


def fact(title: str, source: str, *triggers: Trigger) -> Callable[[Callable[..., t.Prop]], TrustedFact]:
    """The function's name, with spaces, is the name that certificates cite."""

    def record(state: Callable[..., t.Prop]) -> TrustedFact:
        types = tuple(hint for name, hint in get_type_hints(state).items() if name != "return")
        return TrustedFact(state.__name__.replace("_", " "), title, source, state, types, triggers)

    return record


def theory_of(module: Mapping[str, object]) -> Theory:
    """The records that a module has defined, given its globals."""

    def every(kind: type[Any]) -> tuple[Any, ...]:
        return tuple(each for each in module.values() if isinstance(each, kind))

    return Theory(every(Operator), every(Notion), every(TrustedFact), every(Assertion))


def nothing(_: object) -> list[t.Prop]:
    return []
