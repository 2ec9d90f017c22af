"""Names whose subscript is a declared function or set: prox, a projection, a resolvent and a Bregman divergence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from verify.read.context.entries import Defined
from verify.read.context.lookup import namings
from verify.read.context.scope import Scope
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Group, Letter, Operator, Related, Script, Tree
from verify.terms import SCALAR, Function, FunctionOrSet, Region, Shape, value_shape

Kind = Literal["prox", "projection", "resolvent", "bregman"]
SPELLINGS: dict[str, Kind] = {
    "prox": "prox",
    **dict.fromkeys((r"\Pi", r"\pi", "P", r"\mathcal{P}", "proj"), "projection"),
    **dict.fromkeys(("J", "res"), "resolvent"),
    **dict.fromkeys(("D", "B"), "bregman"),
}


class WrittenStep(NamedTuple):
    kind: Kind
    size: Sequence[Tree]  # what stands before the function in the subscript
    of: FunctionOrSet

    @property
    def space(self) -> Shape:
        return self.of.element if isinstance(self.of, Region) else self.of.domain


def named(items: Sequence[Tree], scope: Scope) -> FunctionOrSet | None:
    """The function of one argument or the set that all of these items spell."""
    for naming in namings(Spine(items), scope, (), ()):
        if naming.end == len(items) and not naming.rest and not naming.indexed:
            entry = scope.entry(naming.key, naming.name.font)
            if entry is not None and not entry.is_sequence() and entry.state != "working":
                match meaning := scope.find(naming.key, naming.name.font):
                    case Function() | Region():
                        return meaning
                    case Defined(definition, False, (None,)):
                        return definition
    return None


def written_step(row: Spine, scope: Scope) -> WrittenStep | None:
    """One that starts here, as a letter, a subscript and a bracket. A name that a line declares is never one."""
    head, script = row.item(), row.item(1)
    if not (isinstance(head, Letter) and isinstance(script, Script) and isinstance(row.item(2), Group)):
        return None
    kind = SPELLINGS.get(head.start.words.lower() or head.start.text)
    if kind is None or script.mark.text != "_":
        return None
    whole = [each for each in namings(row, scope, (), ()) if not each.rest and not each.indexed]
    if any(scope.entry(each.key, each.name.font) for each in whole):
        return None
    items = spine(script.body)
    for start in range(len(items) if kind in ("prox", "resolvent") else 1):
        if (of := named(items[start:], scope)) is not None:
            fits = isinstance(of, Region) == (kind == "projection")
            is_operator = not isinstance(of, Region) and value_shape(of) != SCALAR
            return WrittenStep(kind, items[:start], of) if fits and is_operator == (kind == "resolvent") else None
    return None


def lowest_over(row: Spine, scope: Scope) -> tuple[Tree, Region] | None:
    r"""The s and C of \arg\min_{s \in C}, if that starts here."""
    head, script = row.item(), row.item(1)
    if isinstance(head, Operator) and head.start.text == r"\argmin" and isinstance(script, Script):
        match script.body:
            case Related((point, within), (sign,)) if sign.text == r"\in":
                return (point, region) if isinstance(region := named(spine(within), scope), Region) else None
    return None
