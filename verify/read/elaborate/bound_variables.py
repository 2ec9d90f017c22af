"""A sum, integral or mean over a variable that is a name, one member of a family, or a block of members.

What may share a member with the variable becomes an unknown function of it, so nothing is taken to be constant that
is not.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify import terms as t
from verify.read.context.entries import Meaning
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.opaque import atom
from verify.read.elaborate.variation import rewritten
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.densities import INDEX_LETTERS, Variable
from verify.read.syntax.densities import variable as written_variable
from verify.read.syntax.names import Key, Name, as_name, leading_name
from verify.read.syntax.tree import Script
from verify.read.tex.tokens import spell

FONTS = re.compile(r"\\(?:math[a-z]+|boldsymbol)|[{}]")
TRAJECTORY = r"\tau"  # it stands for all the states and actions at once


def stem_of(name: str) -> str:
    """The x of x_1, x^{(i)} and x_{1:n}, in any font."""
    return re.split(r"[_^[]", FONTS.sub("", name))[0]


def indices(p: Cursor, variable: Variable) -> list[t.Term]:
    """All that says which variable it is."""
    written = variable.ends or ([variable.index.index] if variable.index else [])
    return [*(p.read(each, INDEX_LETTERS) for each in written), *in_labels(p, variable.labels)]


def in_labels(p: Cursor, labels: list[Script]) -> list[t.Term]:
    """The letters of labels that have a value here."""
    found = (p.find(Key(token.text)) for each in labels for token in each.body.tokens)
    return [each for each in found if isinstance(each, t.Term)]


def value_of(p: Cursor, variable: Variable) -> t.Term:
    if not variable.extent:
        return p.read(variable.value, INDEX_LETTERS[:8] * variable.is_set)
    if (own := written_variable(variable.value)) is None:
        raise Unreadable("the value of a list of variables is a name", variable.value.start)
    # In X_1 = x_1, …, X_n = x_n the value is that of the last member.
    is_in_step = own.place in (variable.place, variable.place[-1:]) and own.extent in (variable.extent, "")
    is_in_step |= not variable.is_set
    where = in_labels(p, own.labels) if is_in_step else indices(p, own)
    labels = "".join(map(str, own.labels))
    extent = variable.extent + ("" if is_in_step else f"; {own.extent}")
    ends = (p.read(each, INDEX_LETTERS) for each in variable.ends)
    return atom(f"{_primed(own.name)}{labels}[{extent}]", *ends, *where)


def _primed(name: Name) -> str:
    return spell(name.head) + "".join("'" for each in name.scripts if each.mark.text == "'")


@dataclass(frozen=True)
class Bound:
    written: Variable
    value: t.Term  # as the body has it
    indices: tuple[t.Term, ...]
    given: tuple[t.Term, ...] = ()  # what its density is conditioned on stays as it is
    hidden: Meaning | None = None  # what its name means outside, if that is something else

    def abstracted(self, p: Cursor, body: t.Term) -> tuple[t.Sym, t.Term]:
        """A symbol for the variable, and the body in terms of it."""
        old = self.value
        note_hidden(p, self.written.name, self.hidden, body)
        means = (each for each in t.walk(body) if each.spans_outcomes and each.is_random != old.is_random)
        if any(old in t.walk(each) for each in means):
            raise Unreadable(
                f"{self.written.name} is both random and a variable of a density", self.written.name.head[0]
            )
        names = [each.name for each in t.walk(body) if isinstance(each, t.Sym) and each is not old]
        is_plain = isinstance(old, t.Sym) and old.kind == "real" and not old.is_random
        name = old.name if isinstance(old, t.Sym) else self._label()
        x = old if is_plain and isinstance(old, t.Sym) else t.fresh(t.Sym(name, old.shape), taken=names)
        body = self._in(body, x, frozenset())
        if body.is_random:
            p.notes.guesses.append(f"a random value may depend on {self.written.name}")
        return x, body

    def _label(self) -> str:
        return f"{self.written.stem}_{{{':'.join(self.written.place)}}}" if self.written.index else self.written.stem

    def _in(self, node: Any, x: t.Sym, shadowed: frozenset[t.Node]) -> Any:
        """`shadowed` are bound further in, so that an index there is not the variable's own."""

        def changed(part: t.Node) -> Any:
            if part.binder and not shadowed.issuperset(inner := _bound_by(part)):
                if any(each in inner and each not in shadowed for each in self._own_symbols):
                    return self._in(_renamed(part, self.value, x), x, shadowed)
                return self._in(part, x, shadowed | inner)
            if part in shadowed or not isinstance(part, t.Term):
                return None
            if part is self.value:
                return x
            if part in self.given:
                return part
            if self._may_share_a_member(part):
                return self._moved(part, x)
            return (
                part if isinstance(part, t.Entry) and isinstance(self.value, t.Entry) and self._is_apart(part) else None
            )

        return rewritten(node, changed)

    @property
    def _own_symbols(self) -> frozenset[t.Node]:
        return frozenset().union(*(each.free for each in (self.value, *self.indices, *self.given)))

    def _may_share_a_member(self, part: t.Term) -> bool:
        written = leading_name(self.written.value)[0]
        stem, own = stem_of(str(written)), self.written
        match part:
            case t.At(t.Family(name), index) if stem_of(name) == stem:
                return not self._excludes(index)
            case t.Entry(t.Sym(name), row, t.ONE) if stem_of(name) == stem and isinstance(self.value, t.Entry):
                return not self._excludes(row)
            case t.At(t.Family()):
                return stem == TRAJECTORY
            case t.Apply(t.Function(name)) if name.endswith("]") and stem_of(name) in (stem, _primed(written)):
                return True
            case t.Sym(name, kind="real") if stem_of(name) == stem:
                label = FONTS.sub("", name).removeprefix(stem).strip("_^()")
                return not (own.index and label.isdigit() and self._excludes(t.term(int(label))))
        return False

    def _is_apart(self, entry: t.Entry) -> bool:
        return entry.operand is self.value.children[0] and self._excludes(entry.row)

    def _excludes(self, index: t.Term) -> bool:
        if self.written.index is None or self.written.extent not in ("", "i:j"):
            return False
        (base, offset), (own, first) = _shift(index), _shift(self.indices[0])
        return base is own and (offset < first or (offset > first and not self.written.extent))

    def _moved(self, part: t.Term, x: t.Sym) -> t.Term:
        """Its new value is decided by its old one, by which members both are, and by the variable."""
        name = getattr(part if isinstance(part, t.Sym) else part.children[0], "name", "")
        own = [each for each in part.children[1:] if isinstance(each, t.Term)]
        own = own if isinstance(part, t.At | t.Entry) else []
        if isinstance(part, t.Apply) and isinstance(part.function, t.Function):
            own = [*t.Call.of(part.function, part.args[0]).args]
        args = (*own, part, *self.indices, x)
        label = f"{name}'"
        return t.applied(t.Function(label, x.shape, part.shape, tuple(each.shape for each in args[:-1])), *args)


def _bound_by(node: t.Node) -> frozenset[t.Node]:
    bound = getattr(node, node.binder or "")
    return frozenset(bound if isinstance(bound, tuple) else (bound,))


def _renamed(node: Any, *avoid: t.Node) -> Any:
    """With other names for the symbols that it binds."""
    taken = [each.name for each in t.walk(node, *avoid) if isinstance(each, t.Sym)]
    names = {each: t.fresh(each, taken=taken) for each in _bound_by(node)}
    return node.replace(**{name: t.substitute(getattr(node, name), names) for name in (node.binder, *node.scope)})


def _shift(index: t.Term) -> tuple[t.Term, Any]:
    """t + 1 as t and 1."""
    match index:
        case t.Num(value):
            return t.ZERO, value
        case t.Add((base, t.Num(value))):
            return base, value
        case t.Add((base, t.Neg(t.Num(value)))):
            return base, -value
    return index, 0


def bound(p: Cursor, variable: Variable, shape: t.Shape = t.SCALAR) -> Bound:
    """A name is bound in `p`, until the caller restores what was bound before. `shape` is for an undeclared one."""
    if (name := as_name(variable.value)) is None:
        raise Unreadable("only a variable can be summed or averaged over", variable.value.start)
    value = None
    with suppress(Undeclared):
        value = value_of(p, variable) if variable.index else p.find(name.key, name.font)
    if isinstance(value, t.Term) and (variable.extent or isinstance(value, t.At | t.Entry)):
        return Bound(variable, value, tuple(indices(p, variable)))
    if variable.extent:
        raise Unreadable(f"it is not clear how many variables {name} stands for", name.head[0])
    hidden = None
    if not isinstance(value, t.Sym) or value.kind != "real":
        hidden, value = value, t.Sym(str(name), value.shape if isinstance(value, t.Term) else shape)
        p.bound = p.binding(name, value)
    return Bound(variable, value, tuple(indices(p, variable)), hidden=hidden)


def note_hidden(p: Cursor, name: Name, hidden: Meaning | None, body: t.Term) -> None:
    """A bound name may hide a symbol that a definition in the body uses, or a definition by the body's symbols."""
    if isinstance(hidden, t.Sym | t.Apply):
        own = {each for each in hidden.free if isinstance(each, t.Sym) and each.kind != "count"}
        for each in sorted(each.name for each in own & body.free):
            p.notes.guesses.append(f"{name} is bound here, and a definition ties it to {each}, which would be held")
