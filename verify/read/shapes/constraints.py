"""What a tree says about the shapes in it. Notation whose meaning is unsure says nothing, and is no error here."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from verify.read import vocabulary as v
from verify.read.context.entries import Body, Defined, Entry, Resolved
from verify.read.context.lookup import Naming, namings
from verify.read.context.scope import Scope
from verify.read.context.steps import lowest_over, written_step
from verify.read.errors import Inherited
from verify.read.shapes.solver import SCALAR_FIRST, Choice, Solver, is_unknown
from verify.read.syntax import tree as t
from verify.read.syntax.names import TRANSPOSES, Key, Name, as_name, is_counter, is_label
from verify.read.syntax.parser import DIGITS, parse
from verify.read.syntax.ranges import ARROWS, WrittenRange, approach, written_range
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, cut, texts
from verify.terms import SCALAR, Family, Function, Shape, Sym, Term

Local: TypeAlias = Mapping[Key, Shape]
SEPARATORS = (",", ";", "|")
FUNCTION_LETTERS = ("f", "g", "h", r"\sigma", r"\ell", r"\phi")
COUNT = re.compile(r"[-+0-9ijklmnrKMN]+")
OVER_AN_INDEX = (r"\sum", r"\prod", r"\min", r"\max")


@dataclass
class Unknown:
    """A name that no line declares."""

    name: Name
    shape: Shape
    index: t.Script | None = None  # it looks like a member of a family
    domain: Shape | None = None  # it looks like a function
    is_array: bool = False  # it is bold, transposed or under a norm


@dataclass
class Constraints:
    """Any number of trees may be added, and their names then have one shape throughout."""

    scope: Scope
    solver: Solver = field(default_factory=Solver)
    unknown: dict[Key, Unknown] = field(default_factory=dict)
    ranges: dict[Key, WrittenRange] = field(default_factory=dict)  # of the indices of sums
    defined: dict[Entry, Shape] = field(default_factory=dict)  # the definitions that have no meaning yet
    numbered: int = 0  # the length that components such as x_3 call for
    measured: list[Shape] = field(default_factory=list)  # whose norm, trace or determinant says little of a number
    _calling: list[Entry] = field(default_factory=list)

    def solve(self, choices: Sequence[Choice]) -> list[Shape]:
        """A shape for each choice. Where none fit, the shapes are those that are forced, and otherwise scalars."""
        others = [(shape, SCALAR_FIRST) for shape in self.defined.values()]
        solver = self.solver.choose([*choices, *others]) or self.solver
        shapes = [solver.found(shape) for shape, _ in choices]
        is_open = any(is_unknown(size) for shape in shapes for size in shape)
        size = (self.scope.usual_size(self.numbered) if is_open else None) or Sym("n", kind="count")
        return [solver.completed(shape, size) for shape in shapes]

    def of(self, tree: t.Tree, local: Local) -> Shape:
        self.scope.spend()
        match tree:
            case t.Related(sides, signs) if all(sign.text not in v.INFORMAL | {r"\in"} for sign in signs):
                shape = self.alike(sides, local)
                if any(sign.text in ("<", ">", r"\le", r"\ge") for sign in signs):
                    self.solver.same(shape, SCALAR)
                return shape
            case t.Related(parts, _) | t.Listed(parts, _):
                for part in parts[: 1 if isinstance(tree, t.Related) and tree.signs[0].text == r"\in" else None]:
                    self.of(part, local)
                return self.solver.shape()
            case t.Sum(terms, _):
                for term in filter(_awaits_operand, terms):
                    self.of(term, local)
                return self.alike([term for term in terms if not _awaits_operand(term)], local)
            case t.Number("0"):
                return self.solver.shape()
        return self.product(Spine(spine(tree)), local)

    def alike(self, trees: Sequence[t.Tree], local: Local) -> Shape:
        shape = self.solver.shape()
        for tree in trees:
            self.solver.same(shape, self.of(tree, local))
        return shape

    def scalar(self, tree: t.Tree, local: Local) -> Shape:
        return self.solver.same(SCALAR, self.of(tree, local))

    def product(self, row: Spine, local: Local) -> Shape:
        shape, sign = SCALAR, ""
        while (item := row.item()) is not None:
            if isinstance(item, t.Sign | t.Script):
                sign = row.take().start.text
            elif sign == r"\odot":
                return self.solver.same(shape, self.product(row, local))
            else:
                factor = self.operand(row, local)
                shape = self.solver.product(shape, self.solver.same(SCALAR, factor) if sign == "/" else factor)
                sign = ""
        return shape

    def operand(self, row: Spine, local: Local) -> Shape:
        """In A x^T y, what is transposed goes with what follows it."""
        shape = self.scripted(self.factor(row, local), row.scripts(), local)
        is_transposed = Spine(row.items, row.place - 1).next_script in TRANSPOSES
        if is_transposed and not isinstance(row.item(), t.Sign | None):
            return self.solver.product(shape, self.operand(row, local))
        return shape

    def factor(self, row: Spine, local: Local) -> Shape:
        with suppress(Inherited):
            if (step := written_step(row, self.scope)) is not None:
                row.place += 2
                for shape in self.arguments(row, local):
                    self.solver.same(step.space, shape)
                return SCALAR if step.kind == "bregman" else step.space
            if (over := lowest_over(row, self.scope)) is not None:
                row.place = len(row.items)
                return over[1].element
        if (naming := self.naming(row, local)) is not None:
            return self.named(row, naming, local)
        match item := row.take():
            case t.Letter():
                return self.undeclared(row, Name(item.tokens, row.scripts()), local)
            case t.Number("1") if isinstance(guard := row.item(), t.Group) and isinstance(guard.inside, t.Related):
                for side in row.take().children[0].children:  # an indicator
                    self.scalar(side, local)
                return SCALAR
            case t.Number(digits) if digits in "01" and (item.start.font in v.ARRAY_FONTS or row.peek() == "_"):
                row.scripts()
                return self.solver.size(wide=True), 1
            case t.Number():
                return SCALAR
            case t.Operator():
                return self.operator(row, item.start.text, row.scripts(), local)
            case t.Group(inside) if item.start.text == r"\langle":
                self.alike(t.items(inside), local)
                return SCALAR
            case t.Group(inside) | t.Root(_, inside):
                return self.of(inside, local)
            case t.Bars(inside, doubled):
                self.of(inside, local)
                if doubled and (name := as_name(inside)) and name.key in self.unknown:
                    self.unknown[name.key].is_array = True
                return self.scripted(SCALAR, [each for each in row.scripts() if each.mark.text == "^"], local)
            case t.Quotient(top, bottom):
                self.scalar(bottom, local)
                return self.of(top, local)
            case t.Derivative(operand, by):
                return self.derivative(Spine(spine(operand)) if operand else row, by, local)
            case t.Branches(rows):
                for guard in filter(None, (guard for _, guard in rows)):
                    self.of(guard, local)
                return self.alike([value for value, _ in rows], local)
            case t.Grid(rows) if _may_be_binomial(item, rows):
                for (cell,) in rows:
                    self.scalar(cell, local)
            case t.Grid(rows) if rows and not any(token.text == v.DOTS for token in item.tokens):
                for cell in (cell for cells in rows for cell in cells):
                    self.scalar(cell, local)
                return SCALAR if "vmatrix" in item.start.text else (len(rows), len(rows[0]))
        return self.solver.shape()

    def scripted(self, shape: Shape, scripts: Sequence[t.Script], local: Local, *, is_name: bool = False) -> Shape:
        for script in sorted(scripts, key=lambda script: script.mark.text != "_"):
            if script.label in TRANSPOSES:
                if is_name and script.label == "^T" and self.scope.entry(Key("T")) is None:
                    self.solver.not_scalar(shape)
                shape = shape[1], shape[0]
            elif script.mark.text == "_" and script.label != "_+":
                self.solver.not_scalar(shape)
                digits = [int(token.text) for token in script.body.tokens if token.text in DIGITS]
                self.numbered = max(self.numbered, 2 * bool(digits), *digits)
                if len(script.body.tokens) == 2 or isinstance(script.body, t.Listed):
                    self.solver.require(shape, "matrix")
                shape, is_name = SCALAR, False
            elif script.mark.text == "^":
                self.solver.unify(*shape)
                if script.label not in ("^- T", r"^- \top"):
                    self.scalar(script.body, local)
        return shape

    def operator(self, row: Spine, sign: str, scripts: tuple[t.Script, ...], local: Local) -> Shape:
        below, above = (next((s.body for s in scripts if s.mark.text == mark), None) for mark in "_^")
        if sign in OVER_AN_INDEX and (below or sign in OVER_AN_INDEX[:2]):
            if below and (span := written_range(below.tokens, above)):
                self.ranges |= {Name([letter]).key: span for letter in span.letters}
            return SCALAR
        if sign == r"\lim" and below and (way := approach(below.tokens)):
            if way.point is not None:
                self.solver.same(self.of(parse(cut(below.tokens, ARROWS)[0][0]), local), self.of(way.point, local))
            return SCALAR
        if sign in (r"\nabla", r"\partial"):
            order = 1 + any(script.label == "^2" for script in scripts)
            naming = self.naming(row, local)
            is_call = naming is not None and isinstance(Spine(row.items, naming.end).item(), t.Group)
            if below and not (is_call and self.naming(Spine(spine(below)), local) is None):
                shape = self.derivative(row, [below] * order, local)
            else:
                shape = self.gradient(row, order, local)
            return self.scripted(shape, [script for script in scripts if script.label in TRANSPOSES], local)
        start = row.place
        if isinstance(group := row.item(), t.Group):
            row.take()
            shape = self.alike(t.items(group.inside), local)
        elif row.item() is not None and sign in v.FUNCTIONS:
            shape = self.product(row, local)
        else:
            return self.solver.shape()
        if sign in (r"\tr", r"\det", r"\diag"):
            self.note_measured(shape, row.written(start, row.place)[isinstance(group, t.Group) :])
        if sign in (r"\tr", r"\det"):
            self.solver.unify(*shape)
            return SCALAR
        return (shape[0], shape[0]) if sign == r"\diag" else shape

    def note_measured(self, shape: Shape, written: Tokens) -> None:
        """A value of a function may well be a number, and so is the xᵀAx that a trace is put around."""
        if {"(", "T", r"\top", "'"}.isdisjoint(texts(written)):
            self.measured.append(shape)

    def gradient(self, row: Spine, order: int, local: Local) -> Shape:
        """∇f(x) has the shape of x."""
        if row.item() is None:
            return self.solver.shape()
        points: list[Shape] = []
        if (naming := self.naming(row, local)) is not None:
            self.named(row, naming._replace(rest=()), local, points)
        elif isinstance(row.item(), t.Letter):
            self.undeclared(row, Name(row.take().tokens, row.scripts()), local, points)
        if len(points) != 1:
            return self.solver.shape()
        return points[0] if order == 1 else (points[0][0], points[0][0])

    def derivative(self, row: Spine, by: Sequence[t.Tree], local: Local) -> Shape:
        """A scalar by anything, anything by a scalar, or a vector by a vector."""
        variables = [self.of(each, local) for each in by]
        body = self.product(row, local)
        return self.solver.product(variables[0], body, is_derivative=True) if len(by) == 1 else self.solver.shape()

    def naming(self, row: Spine, local: Local) -> Naming | None:
        found = [
            each
            for each in namings(row, self.scope, local, self.ranges)
            if each.key in local or each.key in self.ranges or self.scope.entry(each.key, each.name.font)
        ]
        # The x_0 of a sequence has the shape of the sequence, whatever line it has of its own.
        members = (each for each in found if each.indexed and each.rest == found[0].rest and self.is_sequence(each))
        first = next(members, next(iter(found), None))
        return None if first is None or any(map(is_label, first.rest)) else first

    def is_sequence(self, naming: Naming) -> bool:
        entry = self.scope.entry(naming.key, naming.name.font)
        return entry is not None and entry.is_sequence()

    def named(self, row: Spine, naming: Naming, local: Local, points: list[Shape] | None = None) -> Shape:
        """`points` gets the shapes of the arguments, if it is a function."""
        row.place, points = naming.end, [] if points is None else points
        entry = self.scope.entry(naming.key, naming.name.font)
        if naming.key in local or naming.key in self.ranges or entry is None:
            shape = local.get(naming.key, SCALAR)
        elif entry.body is not None and entry.body.parameters():
            shape = self.called(entry, entry.body, self.arguments(row, local), points)
        elif entry.body is not None and not isinstance(entry.state, Resolved):
            shape = self.definition(entry, entry.body)
        else:
            shape = self.declared(row, naming, local, points)
        if points and (primes := sum(script.label == "'" for script in naming.rest)):
            return self.solver.product(shape, points[-1] if primes == 1 else (points[-1][0], points[-1][0]))
        index = naming.indexed.index if naming.indexed and not _has_several_indices(entry) else None
        if index and (isinstance(index, t.Listed) or _is_pair(index)):
            return SCALAR
        return self.scripted(shape, naming.rest, local, is_name=not points)

    def arguments(self, row: Spine, local: Local) -> list[Shape]:
        group = row.take() if row.peek() in ("(", "[") else None
        return (
            [self.of(part, local) for part in t.items(group.inside, SEPARATORS)] if isinstance(group, t.Group) else []
        )

    def declared(self, row: Spine, naming: Naming, local: Local, points: list[Shape]) -> Shape:
        with suppress(Inherited):
            match self.scope.find(naming.key, naming.name.font):
                case Function(first=None) as f if naming.indexed:
                    return f.codomain
                case Function() as f:
                    given = self.arguments(row, local)
                    if len(given) == 1 and f.arguments == (SCALAR,) and f.codomain == SCALAR:
                        is_array = any(not is_unknown(size) and size != 1 for size in self.solver.found(given[0]))
                        is_open = any(is_unknown(size) for size in self.solver.found(given[0]))
                        if is_array or (is_open and self.defined):  # it acts on each entry
                            return given[0]
                    points += map(self.solver.same, f.arguments[f.first is not None :], given)
                    return f.codomain
                case Term() if naming.indexed:
                    return SCALAR
                case Term(shape=shape) | Family(size=shape):
                    return shape
                case Defined(definition):
                    return definition.body.shape
        return self.solver.shape()

    def definition(self, entry: Entry, body: Body) -> Shape:
        """Of an abbreviation or a sequence. It is looked into once, so a recurrence meets its own unknown shape."""
        if entry not in self.defined:
            shape = self.defined[entry] = body.declared_shape() or self.solver.shape()
            index = {Key(entry.letter): SCALAR} if entry.letter else {}
            for tree in [body.tree, *(each.body.tree for each in body.first_members() if each.body)]:
                self.solver.same(shape, self.of(tree, index))
        return self.defined[entry]

    def called(self, entry: Entry, body: Body, arguments: list[Shape], points: list[Shape]) -> Shape:
        """A defined function is looked into at each call, since an undeclared parameter takes any shape."""
        if entry in self._calling:
            return self.solver.shape()
        local = {Key(entry.letter): SCALAR} if entry.letter else {}
        for name, shape in zip(body.parameters(), arguments, strict=False):
            if name is not None:
                local[name.key] = shape
                points.append(shape)
        own = [name.key for name in body.parameters() if name]
        for key in own:
            with suppress(Inherited):
                if key in local and isinstance(old := self.scope.find(key), Sym) and not old.is_scalar:
                    self.solver.same(old.shape, local[key])
        self._calling.append(entry)
        try:
            return self.of(body.tree, local)
        finally:
            self._calling.pop()

    def undeclared(self, row: Spine, written: Name, local: Local, points: list[Shape] | None = None) -> Shape:
        letter = written.head[0].text
        own = tuple(script for script in written.scripts if script.mark.text == "_" or is_label(script))
        rest = [script for script in written.scripts if script not in own]
        if letter in ("I", r"\mathbb{I}") and row.peek() not in ("(", "["):
            return (size := self.solver.size(wide=True)), size
        if (letter in ("e", r"\pi") and not own) or (letter == r"\delta" and own and len(own[0].body.tokens) > 1):
            return self.scripted(SCALAR, rest, local)
        name = Name(written.head, own)
        index = next((s for s in own if is_counter(s) and self.counts(Name(s.index.tokens[:1]).key)), None)
        key = name.family_key(index) if index else name.key
        unknown = self.unknown.setdefault(key, Unknown(name, self.solver.shape(), index))
        unknown.is_array |= bool(name.array_font) or any(script.label in TRANSPOSES[:2] for script in rest)
        if row.peek() == "(" and (
            points is not None
            or letter in FUNCTION_LETTERS
            or not letter.lstrip("\\").islower()
            or written.head[0].words
        ):
            unknown.domain = unknown.domain or self.solver.shape()
            for shape in self.arguments(row, local)[:1]:
                self.solver.same(unknown.domain, shape)
            if points is not None:
                points.append(unknown.domain)
            return self.solver.same(unknown.shape, SCALAR)
        return self.scripted(unknown.shape, rest, local, is_name=True)

    def counts(self, key: Key) -> bool:
        return key in self.ranges or key.head in ("i", "j", "k", "t")


def _may_be_binomial(grid: t.Tree, rows: Sequence[Sequence[t.Tree]]) -> bool:
    """A column of two counts, such as n over k or 5 over 2, has the shape that its place gives it."""
    if [len(row) for row in rows] != [1, 1] or "bmatrix" in grid.start.text:
        return False
    top, bottom = (t.letters(row[0].tokens).replace(" ", "") for row in rows)
    if top.isdigit() and bottom.isdigit():
        return (len(top), top) > (len(bottom), bottom) > (1, "1")
    return all(map(COUNT.fullmatch, (top, bottom))) and not {*"nmN"}.isdisjoint(top)


def _awaits_operand(term: t.Tree) -> bool:
    """The Σ of Σ -x_i is no term of its own."""
    return isinstance(next(item for item in reversed(spine(term)) if not isinstance(item, t.Script)), t.Operator)


def _has_several_indices(entry: Entry | None) -> bool:
    """Such a family is a function of its indices, and its members need not be numbers."""
    return entry is not None and isinstance(getattr(entry.state, "meaning", None), Function)


def _is_pair(index: t.Tree) -> bool:
    return (
        isinstance(index, t.Product)
        and [type(each) for each in index.factors] == [t.Letter] * 2
        and not any(index.signs)
    )
