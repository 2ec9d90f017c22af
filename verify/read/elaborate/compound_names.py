"""A name such as σ² or xy, beside the symbols that it seems to be made of. Nothing ties it to them."""

from __future__ import annotations

from contextlib import suppress

from verify.read.context.entries import Entry, Hypothesis, Origin, Resolved
from verify.read.context.scope import Scope
from verify.read.errors import Unreadable
from verify.read.syntax.names import Name
from verify.terms import Rel, Sym

POWERS = ("^2", "^3", "^4", "^- 1", "^- 2", r"^\top", "^T")


def parts_of(scope: Scope, name: Name) -> list[Sym]:
    """The declared symbols of which it is spelt as a power or a product."""
    power = next((each for each in name.scripts if each.label in POWERS), None)
    if len(name.head) > 1:
        names = [Name([each]) for each in name.head[:-1]] + [Name(name.head[-1:], name.scripts)]
    else:
        names = [name.without(power)] if power else []
    with suppress(Unreadable):
        found = [each for part in names if isinstance(each := scope.find(part.key, part.font), Sym)]
        return found if len(found) == len(names) else []
    return []


def note_compound(scope: Scope, name: Name, origin: Origin) -> None:
    """Nothing about its parts is refuted, since the line may be meant to say something of them."""

    def resolve(_: Entry) -> Resolved:
        guess = f"{name} is read as a name of its own; use `assume` to speak of its parts"
        return Resolved(None, tuple(Hypothesis(Rel(x, "=", x), True, guess=guess) for x in parts_of(scope, name)))

    if origin.kind == "declared" and (name.head[1:] or any(each.label in POWERS for each in name.scripts)):
        scope.add(Entry("assume", resolve, origin, tokens=name.head))
