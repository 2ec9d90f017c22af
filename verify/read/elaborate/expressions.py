"""A tree as a term. The declarations settle what it leaves open: calls, scripts, bars and the reach of operators."""

from __future__ import annotations

import re
from functools import reduce

from verify.read import size_limits as limits
from verify.read import vocabulary as v
from verify.read.context.scope import Scope
from verify.read.elaborate import (
    algebra,
    calculus,
    environments,
    expectations,
    folds,
    functions,
    indexing,
    integrals,
    matrices,
    methods,
    opaque,
    relations,
    restricted_folds,
    symbols,
)
from verify.read.elaborate.arguments import note_combined_functions
from verify.read.elaborate.cursor import Cursor, Factor, Notes
from verify.read.elaborate.decimals import with_its_period
from verify.read.elaborate.dots import JOINTS, filled_product, filled_sum
from verify.read.elaborate.limits import limit
from verify.read.elaborate.points import note_point
from verify.read.errors import PastLimit, Unreadable
from verify.read.syntax import tree as t
from verify.read.syntax.names import TRANSPOSES, Key, is_label
from verify.read.term_size import check_size
from verify.read.tex.tokens import Token, is_sum, spell, texts
from verify.terms import (
    ONE,
    ZERO,
    Add,
    Div,
    Extremum,
    Func,
    Grad,
    Hadamard,
    Hess,
    Inverse,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Prop,
    Sym,
    Term,
    Transpose,
    inner,
    on_each_entry,
    substitute,
    walk,
)

ENDS = frozenset({"", "+", "-", v.EVALUATED})
SCIENTIFIC = re.compile(r"[eE][+-]?\d")


def elaborator(scope: Scope) -> Elaborator:
    return Elaborator((), scope=scope, notes=Notes(forks=scope.forks, style=scope.style, evaluated=scope.evaluated))


def _varies(value: Term) -> bool:
    return any(getattr(each, "kind", "real") == "real" for each in value.free)


class Elaborator(Cursor):
    def condition(self, tree: t.Tree) -> Prop:
        return relations.condition(self, tree)

    def expression(self) -> Term:
        start, elsewhere = self.here, self.notes.may_be_scalar
        self.notes.may_be_scalar = ""  # a Laplacian on one side does not excuse a sum on the other
        try:
            return algebra.total([term for term, _ in self.terms()], self.notes, start)
        finally:
            self.notes.may_be_scalar = self.notes.may_be_scalar or elsewhere

    def terms(self, end: int | None = None) -> list[tuple[Term, int]]:
        terms = [(self.product(), self.place)]
        while self.peek() in v.SIGNS and (end is None or self.place < end):
            minus = self.take().start.text == "-"
            if (self.peek(), self.peek(1)) == (v.DOTS, "-" if minus else "+"):
                dots, _, last = self.take().start, self.take(), self.product()
                whole, count = filled_sum([term for term, _ in terms], Neg(last) if minus else last, dots, self.notes)
                terms[-count:] = [(whole, self.place)]
                continue
            term = self.product()
            terms.append((Neg(term) if minus else term, self.place))
        return terms

    def product(self) -> Term:
        start, factors = self.place, [factor for factor, _ in self.factors()]
        if self.peek() not in ENDS:  # before any shapes are judged
            raise self.unexpected()
        value = algebra.product(factors, self.notes)
        if self.peek() != v.EVALUATED:
            return value
        value = self.evaluated(value, start, len(factors) == 1)
        if not self.starts_factor():
            return value
        rest = [factor for factor, _ in self.factors()]
        return algebra.product([Factor("", value, rest[0].start), *rest], self.notes)

    def evaluated(self, value: Term, start: int, alone: bool) -> Term:
        """u|_{x = a}."""
        enclosed, bar, scripts = self.peek(-1) in ("(", "["), self.take().start, self.scripts()
        point = scripts[0].body if len(scripts) == 1 else None
        sides = point.sides if isinstance(point, t.Related) and texts(point.signs) == ["="] else ()
        if not sides or not isinstance(variable := self.read(sides[0]), Sym):
            raise Unreadable("cannot read this evaluation bar", bar)
        if not alone or not (enclosed or isinstance(value, Grad | Hess)):
            raise Unreadable("it is not clear how far back this bar reaches; add brackets", bar)
        earlier = texts(self.written(0, start))
        if variable.name in earlier and v.EVALUATED not in earlier:
            self.notes.doubts.append("this bar may reach back over the terms before it; add brackets")
        self.notes.evaluated.append((value, variable))
        return substitute(value, {variable: algebra.fitted(self.read(sides[1]), variable.shape)})

    def factors(self, until_derivative: bool = False) -> list[tuple[Factor, int]]:
        start = self.here
        factors = [(Factor("", self.signed(), start), self.place)]
        while self.peek() in v.PRODUCTS or self.starts_factor():
            before = self.place
            sign = self.take().start.text if self.peek() in v.PRODUCTS else ""
            if until_derivative and calculus.starts_derivative(self) and any(f.term.free for f, _ in factors):
                self.place = before
                break
            start = self.here
            if sign and self.items[before].start.font == v.STAR:
                raise Unreadable(r"\star may be any operation; write \cdot for a product", self.items[before].start)
            if self.peek() == v.DOTS and sign in JOINTS and self.peek(1) not in ENDS:
                self.place += 1 + (self.peek(1) in JOINTS)
                return filled_product(factors, self.factors(until_derivative), start, self.notes)
            if sign and self.items[before].start.font == v.BULLET and 1 not in factors[-1][0].term.shape:
                raise Unreadable(r"a heavy dot may be an inner product; write \langle A, B \rangle", start)
            self.check_joint(factors[-1][0], sign)
            if sign == "/" == factors[-1][0].sign:
                self.check_slashes(self.items[factors[-2][1]].start, self.items[before].start)
            is_ring, factor = self.items[before].start.font == v.RING, Factor(sign, self.signed(), start)
            factors.append((self.joined(factors[-1][0], factor, is_ring=is_ring), self.place))
            if len(factors) > limits.TERM_DEPTH:
                raise PastLimit(f"a product has more than {limits.TERM_DEPTH} factors", start)
        return factors

    def joined(self, before: Factor, factor: Factor, *, is_ring: bool) -> Factor:
        """With the sign of its other reading, where that is taken."""
        takes, (rows, columns) = self.notes.forks.takes, factor.term.shape
        if is_ring and rows == columns != 1 and takes("∘ is the product of matrices", factor.start):
            return factor._replace(sign="")
        is_dotted = factor.sign == r"\cdot" and not factor.term.is_scalar and before.term.shape == (rows, columns)
        if is_dotted and rows != columns and self.notes.forks.needs("a dot multiplies entry by entry", factor.start):
            return factor._replace(sign=r"\odot")
        may_divide = before.sign == "/" and factor.sign in JOINTS and factor.term.is_scalar
        if may_divide and takes("the factor after a denominator is a part of it", factor.start):
            return factor._replace(sign="/")
        return factor

    def check_joint(self, before: Factor, sign: str) -> None:
        """Refuse the products that people read in more than one way."""
        start = self.here
        if not sign and before.sign == "/":
            raise Unreadable(r"it is not clear how far the denominator reaches; use brackets or \frac", start)
        in_sum = any(isinstance(each, Sym) and each.kind == "integer" for each in self.bound.values())
        if sign == "/" and start.text in folds.FOLDS and in_sum:
            raise Unreadable(r"it is not clear what is divided; use brackets or \frac", start)
        match self.item(-1), self.item():
            case t.Script(t.Number(digits)), t.Number() if len(digits) == 1 and not start.spaced:
                raise Unreadable("a script of several digits needs braces", start)
            case t.Number(), t.Number(digits) if digits != "1" or start.font not in v.ARRAY_FONTS:
                raise Unreadable(r"these digits may be one number or a product; write \cdot", start)
            case t.Number(), t.Quotient(t.Number(), t.Number()):
                self.notes.guesses.append(r"a number before a fraction may be a mixed number; write \cdot or +")

    def check_slashes(self, first: Token, second: Token) -> None:
        """In 1/2 ÷ 3/4 and 1/2 / 3/4 the divisor is a fraction."""
        if second.font != v.OBELUS and (first.font == v.OBELUS or (first.spaced and not second.spaced)):
            raise Unreadable(r"the divisor may be a fraction; use brackets or \frac", second)

    def starts_factor(self) -> bool:
        return self.peek() not in ENDS and not isinstance(self.item(), t.Sign | t.Script)

    def signed(self) -> Term:
        """As in Python, a leading minus belongs to the first factor."""
        minuses = 0
        while self.peek() in v.SIGNS:
            minuses += self.take().start.text == "-"
        if minuses > 1:
            self.notes.guesses.append("a run of minus signs may be a dash")
        return reduce(lambda value, _: algebra.negative(value), range(minuses), self.factor())

    def factor(self) -> Term:
        self.scope.spend()
        return self.scripted(self.atom(), self.scripts())

    def scripted(self, base: Term, scripts: tuple[t.Script, ...]) -> Term:
        powers = [each for each in scripts if each.mark.text == "^" and each.label not in TRANSPOSES]
        if powers[1:] and base.is_scalar:
            raise Unreadable("it is not clear which of two powers comes first; add brackets", powers[1].mark)
        for script in self.in_order(base, scripts):
            if script.label == "_+" and base.is_scalar:
                base = Extremum("max", (ZERO, base))
            elif script.mark.text == "_":
                base = indexing.subscripted(self, base, script)
            elif script.mark.text == "'" and base.is_scalar:
                base, self.notes.has_total_derivative = calculus.primed(self, base, script), True
                note_point(self)
            elif script.mark.text == "'":
                base = Transpose(base)
            else:
                base = self.raised(base, script)
        return base

    def in_order(self, base: Term, scripts: tuple[t.Script, ...]) -> list[t.Script]:
        """A subscript and a superscript print alike in either order. A transpose comes first, and a power last."""
        if len(scripts) != 2 or [each.mark.text for each in scripts].count("_") != 1:
            return [*scripts]
        below, above = sorted(scripts, key=lambda each: each.mark.text != "_")
        if above.label in TRANSPOSES:
            return [*scripts] if base.is_scalar else [above, below]
        is_inverted = texts(above.body.tokens)[:1] == ["-"]
        if base.shape[0] == base.shape[1] != 1:
            if is_inverted != (above is scripts[0]):
                self.notes.guesses.append("it is not clear whether the matrix or its entry is raised; add brackets")
            return [*scripts]
        return [below, above]

    def raised(self, base: Term, script: t.Script) -> Term:
        spelled = texts(script.body.tokens)
        of_arrays = spelled == ["T"] and any(isinstance(part, Term) and not part.is_scalar for part in walk(base))
        is_upright = spelled == ["T"] and script.body.start.font in ("upright", "sans")
        if spelled == [r"\top"] or is_upright or (of_arrays and not (base.is_scalar and self.find(Key("T")))):
            return base.T
        if base.is_scalar:
            if spelled == ["T"] and isinstance(base, Mul) and not base.right.is_scalar:
                raise Unreadable(r"T may be a power or a transpose here; write \top for a transpose", script.mark)
            if spelled in (["t"], ["H"]) and isinstance(base, Mul) and not base.right.is_scalar:
                self.notes.doubts.append(rf"{spelled[0]} may be a power or a transpose here; write \top for that")
            if is_label(script) and script.slot == "^(#)" and _varies(base):
                notes = self.notes.doubts if spelled[3:] else self.notes.guesses
                notes.append(f"{script} may be a power, a derivative or a rising factorial; leave out its brackets")
            check_size(power := Pow(base, self.read(script.body)))
            return power
        if base.shape[0] == base.shape[1]:
            if (root := matrices.root(base, script.body)) is not None:
                return root
            if spelled in (["-", "1"], ["-", "T"], ["-", r"\top"]):
                return Inverse(base) if spelled[1] == "1" else Inverse(base).T
            if spelled and spelled[-1] in "123456789" and spelled[:-1] in ([], ["-"]):
                return reduce(Mul, [Inverse(base) if spelled[:-1] else base] * int(spelled[-1]))
            is_whole = len(spelled) == 1 and getattr(self.find(Key(spelled[0])), "kind", "real") != "real"
            if is_whole and self.notes.claimed and isinstance(base, Add):
                self.notes.guesses.append("a matrix to a power that is not a number is not checked")
                return base  # for its shape
        raise Unreadable("cannot read this power of a vector or matrix", script.mark)

    def atom(self) -> Term:
        if (indicator := environments.indicator(self)) is not None:
            return indicator
        if (step := methods.atom(self)) is not None:
            return step
        if (found := expectations.of_chance(self) or integrals.of_analysis(self)) is not None:
            return found
        if (named := matrices.atom(self)) is not None:
            return named
        if (derivative := calculus.leibniz(self)) is not None:
            return derivative
        match item := self.item():
            case t.Number():
                return self.number(item)
            case t.Letter():
                return symbols.symbol(self)
            case t.Operator():
                return self.operator()
            case t.Group():
                return self.inner_product() if self.peek() == r"\langle" else self.group()
            case t.Bars() if self.peek() in (r"\lfloor", r"\lceil"):
                return opaque.rounded(self, item)
            case t.Bars():
                return functions.norm(self, item)
            case t.Grid() | t.Branches():
                self.take()
                return environments.environment(self, item)
            case t.Quotient(top, bottom):
                self.take()
                return self.fraction(self.read(top), self.read(bottom), item.start)
            case t.Root():
                self.take()
                return self.root(item)
        raise self.unexpected()

    def operator(self) -> Term:
        match self.peek():
            case r"\nabla" | r"\partial":
                return calculus.nabla(self)
            case r"\lim":
                return limit(self)
            case r"\min" | r"\max" if self.peek(1) != "_":
                return functions.extremum(self, self.take().start)
            case text if text in folds.FOLDS:
                return restricted_folds.fold(self, self.take().start, self.scripts())
            case text if text in v.FUNCTIONS:
                return symbols.symbol(self) if indexing.lookup(self) else functions.builtin(self)
        raise self.unexpected()

    def fraction(self, top: Term, bottom: Term, at: Token) -> Term:
        if bottom.is_scalar or 1 not in bottom.shape or not (top.is_scalar or top.shape == bottom.shape):
            return algebra.quotient(top, bottom, at)
        self.notes.warnings.append("a division by a vector was read entry by entry")
        self.notes.shapes_are_sure = False
        return (Mul if top.is_scalar else Hadamard)(top, on_each_entry(lambda z: 1 / z, bottom))

    def root(self, tree: t.Root) -> Term:
        radicand = self.read(tree.radicand)
        if tree.degree is not None:
            self.notes.doubts.append("a root of a negative number was taken to have no value")
            return Pow(radicand, algebra.quotient(ONE, self.read(tree.degree), tree.start))
        if 1 not in radicand.shape:
            raise Unreadable("square roots of matrices are not checked", tree.start)
        if isinstance(radicand, Num) and radicand.value < 0:
            self.notes.doubts.append("the root of a negative number may be imaginary, which is not checked")
        return Func("sqrt", radicand)

    def inner_product(self) -> Term:
        start, sides = self.here, t.items(self.bracketed())
        if len(sides) != 2:
            raise Unreadable("an inner product needs two arguments", start)
        self.place += self.next_script == "_F"
        u, w = algebra.alike([self.read(side) for side in sides])
        if u.is_scalar and not any(isinstance(each, Grad) for each in walk(u, w)):
            self.notes.doubts.append("⟨a, b⟩ of two numbers may be a pair, or an inner product of functions")
        return inner(u, w)

    def number(self, tree: t.Number) -> Term:
        digits, first = tree.digits, self.take().start
        if "," in digits or (digits.startswith("00") and "." not in digits):
            raise Unreadable("write a number without separators", first)
        if len(digits) > limits.DIGITS:
            raise PastLimit(f"a number has more than {limits.DIGITS:,} digits", first)
        if SCIENTIFIC.match(spell(self.written(self.place, self.place + 3)[:3])) and not self.here.spaced:
            raise Unreadable(r"write a power of ten as \cdot 10^{k}", self.here)
        if digits in ("0", "1") and (self.peek() == "_" or (first.font and digits == "1")):
            return matrices.filled(self, first)
        return Num(with_its_period(self, digits))

    def note_brackets(self, inside: t.Tree, value: Term) -> None:
        """Square and curly brackets that group nothing, as in [x], [n/2] and [x^n] f(x), may be operators."""
        is_fraction = isinstance(value, Div | Func) or (isinstance(value, Num) and value.value.denominator > 1)
        if isinstance(inside, t.Letter) or (is_fraction and not _varies(value)):
            self.notes.guesses.append("these brackets may take the whole or the fractional part of what they hold")
        elif isinstance(value, Pow) and isinstance(value.base, Sym) and self.starts_factor():
            self.notes.doubts.append("a power in brackets may pick a coefficient of what follows")

    def group(self) -> Term:
        opener, before = self.here, self.peek(-1)
        inside = self.bracketed()
        if opener.text == "{":
            # Braces do not show, so they group only where it makes no difference.
            summed, scripted = is_sum(inside.tokens), bool(self.next_script)
            value = self.read(inside)
            tight = before not in ("", "+") or self.peek() in v.PRODUCTS or self.starts_factor()
            is_product = isinstance(value, Mul) and not isinstance(inside, t.Group)
            if scripted and isinstance(inside, t.Signed | t.Product) and inside.tokens[-1].text not in ")]":
                notes = self.notes.guesses if isinstance(inside, t.Signed) else self.notes.doubts
                notes.append("braces do not show as brackets, so the script may be on the last symbol")
            if (summed and tight) or (scripted and (summed or is_product)):
                raise Unreadable("braces do not show as brackets, so the grouping here is ambiguous", opener)
            return value
        entries = t.items(inside)
        if opener.text == r"\{" and isinstance(inside, t.Listed):
            raise Unreadable(r"a set is checked only after \in", opener)
        is_alone = before in ("", "+", "-") and not self.next_script
        # Neither a multiple nor a power of a letter needs brackets: 2[x], x[n] and [x]².
        is_factor = before in ("", "+", "-") or isinstance(self.item(-2), t.Number | t.Letter)
        is_alone |= is_factor and isinstance(inside, t.Letter) and "_" not in (self.peek(), self.peek(1))
        if len(entries) == 1:
            self.notes.brackets += 1
            try:
                value = self.read(inside)
            finally:
                self.notes.brackets -= 1
            if is_alone and opener.text != "(" and value.is_scalar:
                self.note_brackets(inside, value)
            note_combined_functions(self, inside)
            return value
        self.notes.shapes_are_sure = False
        if isinstance(self.item(-2), t.Letter) and opener.text == "(":
            self.notes.doubts.append("a list in brackets after a name may be its arguments")
        row = tuple(self.read(entry) for entry in entries)
        return Matrix((row,)) if self.peek() in ("^", "'") else Matrix(tuple((entry,) for entry in row))
