"""The layout of a formula, shared by `latex` and `text`. Brackets follow the tree: products group to the left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import partial, reduce
from typing import TypeVar

from verify.terms import expressions as e
from verify.terms import maps
from verify.terms import methods as m
from verify.terms import operators as o
from verify.terms import statements as s
from verify.terms.limits import Finite, Limit
from verify.terms.matrices import Blocks
from verify.terms.node import Node, fresh, nodes_in, substitute, walk
from verify.terms.printing import methods, probability
from verify.terms.probability import Joint

N = TypeVar("N", bound=Node)


class Level(IntEnum):
    """How tightly a printed term holds together."""

    SUM = 0
    SIGNED = 1  # starts with a minus sign
    PRODUCT = 2
    OPERATOR = 3  # reaches to the right, as a big sum or a derivative does
    FACTOR = 4  # cannot take a superscript
    ATOM = 5


@dataclass(frozen=True)
class Notation:
    forms: Mapping[str, str]  # a %-template for each construct
    name: Callable[[str], str]
    fence: Callable[[str, str], str]  # (kind of bracket, contents)
    script: Callable[[str], str]  # groups a subscript or superscript
    stacked: bool  # whether a fraction bar groups its two parts


class Printer:
    def __init__(self, notation: Notation, root: Node) -> None:
        self.notation = notation
        self.forms = notation.forms
        named = [n for n in walk(root) if isinstance(n, e.Sym | e.Family | e.Function | e.Definition)]
        self.names = {node.name for node in named}
        self.families = {node.name for node in named if isinstance(node, e.Family)}

    def show(self, node: Node) -> str:
        match node:
            case e.Term():
                return self.term(node)
            case e.Prop():
                return self.prop(node)
            case s.Claim(hypotheses, goal):
                premises = self.forms[","].join(self.part(each) for each in hypotheses)
                return self.form("claim", premises, self.part(goal)) if hypotheses else self.prop(goal)
            case e.Definition(""):
                node = _unshadowed(node)
                return self.form("mapsto", self.listed(node.params), self.term(node.body))
            case maps.Section():
                return self.section(node)
            case e.Definition(name) | e.Function(name) | e.Family(name) | e.Region(name):
                return self.notation.name(name)
        raise TypeError(f"cannot print {type(node).__name__}")

    def form(self, key: str, *parts: str) -> str:
        return self.forms[key] % parts

    def round(self, inside: str) -> str:
        return self.notation.fence("(", inside)

    def listed(self, terms: Iterable[e.Term]) -> str:
        return ", ".join(map(self.term, terms))

    def sub(self, base: str, index: str) -> str:
        return f"{self.round(base) if '_' in base and base[-1] not in ')]' else base}_{self.notation.script(index)}"

    def size(self, shape: e.Shape) -> str:
        rows, columns = (self.term(e.term(dim), Level.PRODUCT if shape[1] != 1 else Level.SUM) for dim in shape)
        return rows if shape[1] == 1 else self.form("by", rows, columns)

    def space(self, shape: e.Shape) -> str:
        reals = self.forms["real"]
        return reals if shape == e.SCALAR else f"{reals}^{self.notation.script(self.size(shape))}"

    def domain(self, symbol: e.Sym) -> str:
        space = self.space(symbol.shape) if symbol.kind == "real" else self.forms[symbol.kind]
        return self.of_nature(self.form("in", self.term(symbol), space), symbol)

    def of_nature(self, declared: str, variable: e.Sym | e.Family) -> str:
        return self.form("is", declared, "random") if variable.nature == "random" else declared

    def term(self, term: e.Term, least: Level = Level.SUM, *, followed: bool = False) -> str:
        """`followed` says that something comes next which an operator at the end must not swallow."""
        shown, level = self.layout(_unshadowed(term), followed)
        return self.round(shown) if level < least or (followed and level == Level.OPERATOR) else shown

    def layout(self, term: e.Term, followed: bool) -> tuple[str, Level]:
        if (shown := probability.of_term(self, term)) is not None:
            return shown, Level.FACTOR
        match term:
            case e.Num(value) if value < 0:
                return "-" + self.term(e.Num(-value)), Level.SIGNED
            case e.Num(value) if value.denominator == 1:
                return str(value), Level.ATOM
            case e.Num(value):
                return self.layout(e.term(value.numerator) / value.denominator, followed)
            case e.Sym(name):
                return self.notation.name(name), Level.FACTOR if "^" in name or "'" in name else Level.ATOM
            case e.Add(terms):
                return self.sum(terms), Level.SUM
            case e.Neg(operand):
                return "-" + self.term(operand, Level.OPERATOR, followed=followed), Level.SIGNED
            case e.Mul(left, right):
                first = self.term(left, Level.SIGNED, followed=True)
                second = self.term(right, Level.OPERATOR, followed=followed)
                if (not self.notation.stacked and _ends_in_fraction(left)) or _scales(left, right):
                    first = self.round(first)
                key = "dot" if second[:1].isdigit() or (first[-1:].isdigit() and isinstance(right, e.Num)) else "times"
                return self.form(key, first, second), Level.SIGNED if first[:1] == "-" else Level.PRODUCT
            case o.Hadamard(left, right):
                return self.form("hadamard", *(self.term(side, Level.FACTOR) for side in (left, right))), Level.SUM
            case e.Div(top, bottom) if self.notation.stacked:
                return self.form("over", self.term(top), self.term(bottom)), Level.FACTOR
            case e.Div(top, bottom):
                least = Level.FACTOR if _ends_in_fraction(top) else Level.PRODUCT
                parts = self.term(top, least, followed=True), self.term(bottom, Level.FACTOR)
                return self.form("over", *parts), Level.PRODUCT
            case e.Pow(base, exponent):
                return self.raised(self.term(base, Level.ATOM), self.term(exponent))
            case e.Transpose(operand):
                return self.form("transpose", self.term(operand, Level.ATOM)), Level.FACTOR
            case o.Inverse(operand):
                return self.raised(self.term(operand, Level.ATOM), "-1")
            case o.Func("exp", operand) if operand.is_scalar and "e" not in self.names:
                return ("e", Level.ATOM) if operand is e.ONE else self.raised("e", self.term(operand))
            case e.Fold(op, index, first, last, body):
                limits = (self.term(part) for part in (index, first, last))
                return self.form(f"fold {op}", *limits, self.term(body, Level.PRODUCT)), Level.OPERATOR
            case Limit(variable, point, side, body):
                where = self.forms[f"far {side}"] if point is None else self.form(side, self.term(point, Level.ATOM))
                return self.form("limit", self.term(variable), where, self.term(body, Level.PRODUCT)), Level.OPERATOR
            case m.Prox() | m.Resolvent() | m.NearestSubgradient() | m.LinearMinimiser():
                return methods.step(self, term, Level.FACTOR), Level.FACTOR
            case e.Apply(maps.Section() as part, (at,)):
                return self.section(part, at), Level.ATOM
            case maps.Partial(whole, args, entry, by):
                slots = (self.sub(self.forms["partial"], f"{k + 1}; {self.listed(at)}") for k, *at in by)
                return " ".join([*slots, self.called(whole, [*map(self.term, args)], entry)]), Level.OPERATOR
            case e.Apply() | e.At() | e.Grad() | e.Hess():
                return self.use(term)
            case o.Fill(value, size):
                if value is e.ZERO:
                    return self.forms["zeros"], Level.ATOM
                ones = self.sub(self.forms["ones"], self.size(size))
                if value is e.ONE:
                    return ones, Level.ATOM
                return self.form("dot", self.term(value, Level.FACTOR), ones), Level.PRODUCT
            case e.Cases(branches):
                rows = (self.branch(guard, value) for guard, value in branches)
                return self.form("cases", self.forms["next row"].join(rows)), Level.OPERATOR
        is_call = isinstance(term, o.Func) or (isinstance(term, o.Operation) and term.word)
        return self.closed(term), Level.FACTOR if is_call else Level.ATOM

    def closed(self, term: e.Term) -> str:
        """The terms that bring their own brackets."""
        match term:
            case o.Pi():
                return self.notation.name(r"\pi")
            case o.Func("sqrt", operand):
                return self.form("sqrt", self.term(operand))
            case o.Func(name, operand):
                return self.form("elementary", name) + self.round(self.term(operand))
            case o.Operation() if term.word:
                return self.form("operator", term.word) + self.round(", ".join(map(self.show, term.children)))
            case o.Extremum(op, terms):
                return self.form("elementary", op) + self.round(self.listed(terms))
            case o.Norm(operand):
                shown = self.notation.fence("|" if operand.is_scalar else "||", self.term(operand))
                return shown if 1 in operand.shape else shown + "_F"
            case e.Identity(size):
                return self.sub(self.forms["identity"], self.size((size[0], 1)))
            case o.Matrix(rows) | Blocks(rows):
                lines = (self.forms["next entry"].join(map(self.term, row)) for row in rows)
                return self.form("matrix", self.forms["next row"].join(lines))
            case e.Table(indices, size, body):
                ranges = (self.prop(s.rel(index, "<=", dim)) for index, dim in zip(indices, size, strict=True))
                return self.sub(self.notation.fence("[", self.term(body)), ", ".join(ranges))
            case e.Entry(operand, row, column):
                place = self.listed((row,) if operand.shape[1] == 1 and column is e.ONE else (row, column))
                if isinstance(operand, e.Identity) and operand.shape != e.SCALAR:
                    return self.sub(self.notation.name(r"\delta"), place)
                shown = self.term(operand)
                plain = isinstance(operand, e.Sym) and operand.name not in self.families and not {*"_^'"} & {*shown}
                return self.sub(shown if plain else self.notation.fence("[", shown), place)
        raise TypeError(f"cannot print {type(term).__name__}")

    def branch(self, guard: e.Prop, value: e.Term) -> str:
        if guard is s.TRUE:
            return self.form("otherwise", self.term(value))
        return self.form("branch", self.term(value), self.prop(guard))

    def raised(self, base: str, exponent: str) -> tuple[str, Level]:
        return f"{base}^{self.notation.script(exponent)}", Level.FACTOR

    def sum(self, terms: tuple[e.Term, ...]) -> str:
        indices = [{v.name for v in term.free if isinstance(v, e.Sym) and v.kind != "real"} for term in terms]
        last_use = {name: place for place, names in enumerate(indices) for name in names}
        shown = []
        for place, term in enumerate(terms):
            # An unbracketed sum would reach to the last term in which its index is free.
            reaches = any(isinstance(n, e.Fold) and last_use.get(n.index.name, 0) > place for n in walk(term))
            if place == 0:
                shown.append(self.term(term, Level.SIGNED, followed=reaches))
            elif isinstance(term, e.Neg):
                shown.append("- " + self.term(term.operand, Level.PRODUCT, followed=reaches))
            else:
                shown.append("+ " + self.term(term, Level.PRODUCT, followed=reaches))
        return " ".join(shown)

    def use(self, term: e.Apply | e.At | e.Grad | e.Hess) -> tuple[str, Level]:
        """A function, a family or a derivative, at its arguments."""
        if isinstance(term, e.At):
            function: e.Family | e.AnyFunction = term.family
            args: tuple[e.Term, ...] = (term.index,)
        else:
            function, args = term.function, term.args if isinstance(term, e.Apply) else (term.at,)
        if isinstance(function, e.Definition) and not function.name:
            return self.nameless(term, function, args)
        name = self.show(function)
        level = Level.FACTOR if not args and ("^" in name or "'" in name) else Level.ATOM
        if isinstance(function, e.Family) or isinstance(term, e.At) or _is_indexed(function):
            return self.sub(name, self.listed(args)), Level.FACTOR if "^" in name else Level.ATOM
        if isinstance(term, e.Grad | e.Hess):
            order = 1 if isinstance(term, e.Grad) else 2
            if args[0].is_scalar:
                name = (self.round(name) if "^" in name else name) + "'" * order
            else:
                name = self.form(f"nabla {order}", name)
        return name + (self.round(self.listed(args)) if args else ""), level

    def called(self, whole: e.Function, args: list[str], entry: tuple[e.Term, ...]) -> str:
        name = self.show(whole) if whole.first is None else self.sub(self.show(whole), args.pop(0))
        shown = name if args == [self.forms["slot"]] else name + self.round(", ".join(args))
        return self.sub(self.notation.fence("[", shown), self.listed(entry)) if entry else shown

    def section(self, part: maps.Section, at: e.Term | None = None) -> str:
        args = [*map(self.term, part.others)]
        args.insert(part.place, self.forms["slot"] if at is None else self.term(at))
        return self.called(part.whole, args, part.entry)

    def nameless(self, use: e.Term, function: e.Definition, args: tuple[e.Term, ...]) -> tuple[str, Level]:
        if not isinstance(use, e.Grad | e.Hess):
            return self.layout(_unshadowed(function.expand(*args)), True)
        (variable,) = function.params
        if variable is not args[0] and (renamed := fresh(variable, function)) is not variable:
            return self.nameless(use, e.Definition("", (renamed,), function.expand(renamed)), args)
        key = f"{'d' if variable.is_scalar else 'nabla by'} {1 if isinstance(use, e.Grad) else 2}"
        shown = self.form(key, self.term(variable, Level.ATOM)) + self.notation.fence("[", self.term(function.body))
        if variable is not args[0]:
            shown = self.form("at", shown, self.term(variable), self.term(args[0]))
        return shown, Level.OPERATOR

    def part(self, prop: e.Prop) -> str:
        """A statement inside another."""
        simple = isinstance(prop, s.Rel | s.Is | s.Has | s.Minimizes | s.Belongs | s.Tends) or prop in (s.TRUE, s.FALSE)
        simple = simple or isinstance(prop, m.Predicate)
        return self.prop(prop) if simple or _finite_set(prop) else self.round(self.prop(prop))

    def prop(self, prop: e.Prop) -> str:
        if (stated := probability.of_statement(self, prop)) is not None:
            return stated
        if members := _finite_set(prop):
            return self.form("in", self.term(members[0]), self.notation.fence("{", self.listed(members[1:])))
        match _unshadowed(prop):
            case s.Rel(left, op, right):
                return f"{self.term(left)} {self.forms[op]} {self.term(right)}"
            case s.Is(subject, quality):
                key, shown = f"is {quality}", self.term(subject)
                return self.form(key, shown) if key in self.forms else self.form("is", shown, quality)
            case m.Predicate() as predicate:
                return methods.predicate(self, predicate, Level.FACTOR)
            case s.Belongs(point, region):
                return self.form("in", self.term(point), self.show(region))
            case s.Has(function, quality, None):
                return self.form("is", self.function(function), quality)
            case s.Has(function, quality, e.Term() as constant):
                words = quality.replace("lipschitz", "Lipschitz")
                return self.form("is with", self.function(function), self.term(constant, Level.FACTOR), words)
            case s.Minimizes(point, function):
                return self.form("minimises", self.term(point), self.function(function))
            case s.And(parts):
                return self.forms["and"].join(map(self.part, parts)) or self.forms["true"]
            case s.Or(parts):
                return self.forms["or"].join(map(self.part, parts)) or self.forms["false"]
            case s.Not(s.ForAll(_, s.Not()) as denial):
                denial = _unshadowed(denial)
                return self.form("exists", self.domain(denial.symbol), self.prop(s.negation(denial.body)))
            case s.Not(operand):
                return self.forms["not"] + self.round(self.prop(operand))
            case s.Implies(left, right) | s.Iff(left, right):
                return self.form("iff" if isinstance(prop, s.Iff) else "implies", self.part(left), self.part(right))
            case s.ForAll(symbol, body):
                return self.form("for all", self.domain(symbol), self.prop(body))
            case s.Every(index, first, last, body):
                return self.form("every", self.part(body), self.term(index), self.term(first), self.term(last))
            case s.Recurrence(index, member, body, first):
                return self.form("from", self.prop(s.Rel(member, "=", body)), self.term(index), str(first))
            case Finite(limit):
                return self.form("finite", self.term(limit))
            case s.Tends(index, value, limit):
                return self.form("tends", self.term(index), self.term(value, Level.PRODUCT), self.term(limit))
        raise TypeError(f"cannot print {type(prop).__name__}")

    def function(self, function: e.AnyFunction) -> str:
        return self.show(function) if function.name else self.round(self.show(function))

    def definition(self, definition: e.Definition) -> str:
        definition = _unshadowed(definition)
        return self.form("defined", self.term(definition(*definition.params)), self.term(definition.body))

    def declaration(self, variable: e.Sym | e.Family | e.Function | e.Region | Joint) -> str:
        if isinstance(variable, Joint):
            return probability.declaration(self, variable)
        if isinstance(variable, e.Region):
            return self.form("subset", self.show(variable), self.space(variable.element))
        if isinstance(variable, e.Sym):
            return self.domain(variable)
        if isinstance(variable, e.Function):
            name, spaces = self.show(variable), [*map(self.space, variable.arguments)]
            if variable.first is not None:
                name, spaces = self.sub(name, "i"), spaces[1:]
            domain = reduce(partial(self.form, "by"), spaces)
            shown = self.form("function", name, domain, self.space(variable.codomain))
            if variable.last is not None:
                return self.form("every", shown, "i", str(variable.first), self.term(variable.last))
            return shown if variable.first is None else self.form("from", shown, "i", str(variable.first))
        index = fresh(e.Sym("t" if variable.last is None else "i", kind="integer"), variable)
        member = self.of_nature(self.form("in", self.term(variable[index]), self.space(variable.size)), variable)
        if variable.last is None:
            return self.form("from", member, index.name, str(variable.first))
        return self.form("every", member, index.name, str(variable.first), self.term(variable.last))


def _scales(left: e.Term, right: e.Term) -> bool:
    """Whether an inner product scales a vector or matrix, as in (xᵀ y) z."""
    return isinstance(left, e.Mul) and left.is_scalar and not left.right.is_scalar and not right.is_scalar


def _ends_in_fraction(term: e.Term) -> bool:
    match term:
        case e.Neg(operand):
            return isinstance(operand, e.Num) and _ends_in_fraction(operand)
        case e.Num(value):
            return value.denominator != 1
    return isinstance(term, e.Div)


def _is_indexed(function: e.AnyFunction) -> bool:
    return isinstance(function, e.Definition) and [param.kind != "real" for param in function.params] == [True]


def _finite_set(prop: e.Prop) -> list[e.Term]:
    """[y, a, b] for the statement y = a or y = b."""
    if not isinstance(prop, s.Or) or len(prop.parts) < 2:
        return []
    equations = [part for part in prop.parts if isinstance(part, s.Rel) and part.op == "="]
    if len(equations) < len(prop.parts) or len({each.left for each in equations}) > 1:
        return []
    return [equations[0].left, *(each.right for each in equations)]


def _unshadowed(node: N) -> N:
    """The node with a bound symbol renamed if a free symbol or an abbreviation inside it has the same name."""
    if (binder := node.binder) is None:
        return node
    for symbol in nodes_in(getattr(node, binder)):
        assert isinstance(symbol, e.Sym)
        abbreviations = {each.name for each in walk(node) if isinstance(each, e.Definition) and not each.params}
        if symbol.name in abbreviations.union(free.name for free in node.free if isinstance(free, e.Sym)):
            new = fresh(symbol, *node.children, taken=abbreviations)
            node = node.replace(**{f: substitute(getattr(node, f), {symbol: new}) for f in (binder, *node.scope)})
    return node
