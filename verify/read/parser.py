"""A typed parser by precedence: sums, products, scripts, atoms. The declarations decide what each sign means."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import reduce

from verify.read import algebra, calculus, environments, folds, functions, relations, symbols
from verify.read import size_limits as limits
from verify.read import vocabulary as v
from verify.read.cursor import Cursor, Factor
from verify.read.dots import filled_sum
from verify.read.errors import PastLimit, Unreadable
from verify.read.names import Key, Script
from verify.read.spelling import is_letter
from verify.read.term_size import check_size
from verify.read.tex.tokens import Tokens, is_bracketed, is_sum, spell, split, texts
from verify.terms import (
    ONE,
    ZERO,
    Extremum,
    Fill,
    Func,
    Grad,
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
    substitute,
    walk,
)

DIGITS = frozenset("0123456789")
ENDS = frozenset({"", "+", "-", v.EVALUATED, "|", r"\|", r"\rvert", r"\rVert"})
SCIENTIFIC = re.compile(r"[eE][+-]?\d")
MIXED = re.compile(r"\\frac\{\d+\}\{\d+\}$")
UNCHECKED = {
    **dict.fromkeys((r"\argmin", r"\argmax", r"\sup", r"\inf"), "optimisation problems are not checked"),
    **dict.fromkeys((r"\int", r"\iint", r"\oint"), "integrals are not checked"),
    r"\lim": r"a limit is checked only in the form \lim_{t \to \infty} u = v",
    v.DOTS: r"dots are informal; write \sum or \prod",
    r"\infty": "infinity is not a value",
}


class Parser(Cursor):
    def condition(self, tokens: Tokens) -> Prop:
        return relations.condition(self, tokens)

    def expression(self) -> Term:
        start = self.here
        return algebra.total([term for term, _ in self.terms()], self.notes, start)

    def terms(self, end: int | None = None) -> list[tuple[Term, int]]:
        terms = [(self.product(), self.place)]
        while self.peek() in v.SIGNS and (end is None or self.place < end):
            minus = self.take().text == "-"
            if not minus and (self.peek(), self.peek(1)) == (v.DOTS, "+"):
                dots, _ = self.take(), self.take()
                whole, count = filled_sum([term for term, _ in terms], self.product(), dots)
                terms[-count:] = [(whole, self.place)]
                continue
            term = self.product()
            terms.append((Neg(term) if minus else term, self.place))
        return terms

    def product(self) -> Term:
        factors = [factor for factor, _ in self.factors()]
        if self.peek() not in ENDS:  # before any shapes are judged
            raise self.unexpected()
        value = algebra.product(factors, self.notes)
        if self.peek() != v.EVALUATED:
            return value
        value = self.evaluated(value, len(factors) == 1)
        if not self.starts_factor():
            return value
        rest = [factor for factor, _ in self.factors()]
        return algebra.product([Factor("", value, rest[0].start), *rest], self.notes)

    def evaluated(self, value: Term, alone: bool) -> Term:
        """u|_{x = a}."""
        enclosed, bar, scripts = self.peek(-1) in (")", "]"), self.take(), self.scripts()
        sides = split(scripts[0].inside, "=") if len(scripts) == 1 else []
        if len(sides) != 2 or not isinstance(variable := self.read(sides[0]), Sym):
            raise Unreadable("cannot read this evaluation bar", bar)
        if not alone or not (enclosed or isinstance(value, Grad | Hess)):
            raise Unreadable("it is not clear how far back this bar reaches; add brackets", bar)
        return substitute(value, {variable: algebra.fitted(self.read(sides[1]), variable.shape)})

    def factors(self, until_derivative: bool = False) -> list[tuple[Factor, int]]:
        start = self.here
        factors = [(Factor("", self.signed(), start), self.place)]
        while self.peek() in v.PRODUCTS or self.starts_factor():
            before = self.place
            sign = self.take().text if self.peek() in v.PRODUCTS else ""
            if until_derivative and calculus.starts_derivative(self) and any(f.term.free for f, _ in factors):
                self.place = before
                break
            start = self.here
            self.check_joint(factors[-1][0], sign)
            factors.append((Factor(sign, self.signed(), start), self.place))
            if len(factors) > limits.TERM_DEPTH:
                raise PastLimit(f"a product has more than {limits.TERM_DEPTH} factors", start)
        return factors

    def check_joint(self, before: Factor, sign: str) -> None:
        """Refuse the products that people read in more than one way."""
        start = self.here
        if not sign and before.sign == "/":
            raise Unreadable(r"it is not clear how far the denominator reaches; use brackets or \frac", start)
        after_script = self.peek(-1) == "}" and self.peek(-2) in DIGITS and self.peek(-4) in ("^", "_")
        if not sign and start.text in DIGITS and after_script and not start.spaced:
            raise Unreadable("a script of several digits needs braces", start)
        in_sum = any(isinstance(each, Sym) and each.kind == "integer" for each in self.bound.values())
        if sign == "/" and start.text in folds.FOLDS and in_sum:
            raise Unreadable(r"it is not clear what is divided; use brackets or \frac", start)
        if not sign and self.peek(-1) in DIGITS and MIXED.match(spell(self.tokens[self.place : self.place + 12])):
            self.notes.doubts.append(r"a number before a fraction may be a mixed number; write \cdot or +")

    def starts_factor(self) -> bool:
        text = self.peek()
        if text in functions.CLOSING_BARS:
            return text not in self.bars
        if not text or text in ENDS or text in v.PRODUCTS:
            return False
        return text[0] == "\\" or text in "([{" or text in DIGITS or is_letter(self.here)

    def signed(self) -> Term:
        """As in Python, a leading minus belongs to the first factor."""
        minuses = 0
        while self.peek() in v.SIGNS:
            minuses += self.take().text == "-"
            if minuses > limits.NESTING:
                raise PastLimit(f"more than {limits.NESTING} signs in a row", self.here)
        return reduce(lambda value, _: algebra.negative(value), range(minuses), self.factor())

    def factor(self) -> Term:
        self.scope.spend()
        return self.scripted(self.atom(), self.scripts())

    def scripted(self, base: Term, scripts: tuple[Script, ...]) -> Term:
        for script in scripts:
            if script.label == "_+" and base.is_scalar:
                base = Extremum("max", (ZERO, base))
            elif script.mark.text == "_":
                base = symbols.subscripted(self, base, script)
            elif script.mark.text == "'":
                base = calculus.primed(base, script) if base.is_scalar else Transpose(base)
            else:
                base = self.raised(base, script)
        return base

    def raised(self, base: Term, script: Script) -> Term:
        spelled = texts(script.inside)
        of_arrays = any(isinstance(part, Term) and not part.is_scalar for part in walk(base))
        if spelled == [r"\top"] or (spelled == ["T"] and of_arrays and not (base.is_scalar and self.find(Key("T")))):
            return base.T
        if base.is_scalar:
            if spelled == ["T"] and isinstance(base, Mul) and not base.right.is_scalar:
                raise Unreadable(r"T may be a power or a transpose here; write \top for a transpose", script.mark)
            exponent = self.read(script.inside)
            check_size(Pow(base, exponent))
            return Pow(base, exponent)
        if base.shape[0] == base.shape[1]:
            if spelled in (["-", "1"], ["-", "T"], ["-", r"\top"]):
                return Inverse(base) if spelled[1] == "1" else Inverse(base).T
            if spelled and spelled[-1] in "123456789" and spelled[:-1] in ([], ["-"]):
                return reduce(Mul, [Inverse(base) if spelled[:-1] else base] * int(spelled[-1]))
        raise Unreadable("cannot read this power of a vector or matrix", script.mark)

    def atom(self) -> Term:
        text = self.peek()
        if (indicator := environments.indicator(self)) is not None:
            return indicator
        if text in DIGITS or (text == "." and self.peek(1) in DIGITS):
            return self.number()
        if (parts := calculus.slashed(self)) is not None:
            return calculus.fraction_derivative(self, parts)
        if text and (is_letter(self.here) or (text in v.FUNCTIONS and symbols.lookup(self))):
            return symbols.symbol(self)
        if text in ("(", "[", r"\{", "{"):
            return self.group()
        if text in functions.CLOSING_BARS:
            return functions.norm(self)
        if text.startswith(r"\begin"):
            return environments.environment(self)
        return self.command()

    def command(self) -> Term:
        token = self.here
        match self.peek():
            case r"\frac" if (parts := calculus.leibniz(self)) is not None:
                return calculus.fraction_derivative(self, parts)
            case r"\frac":
                self.take()
                return algebra.quotient(self.read(self.bracketed()), self.read(self.bracketed()), token)
            case r"\sqrt":
                self.take()
                degree = self.read(self.bracketed()) if self.peek() == "[" else None
                radicand = self.read(self.bracketed())
                if degree is not None:
                    self.notes.doubts.append("a root of a negative number was taken to have no value")
                    return Pow(radicand, algebra.quotient(ONE, degree, token))
                if 1 not in radicand.shape:
                    raise Unreadable("square roots of matrices are not checked", token)
                return Func("sqrt", radicand)
            case r"\nabla" | r"\partial":
                return calculus.nabla(self)
            case r"\langle":
                sides = split(self.bracketed(), ",")
                if len(sides) != 2:
                    raise Unreadable("an inner product needs two arguments", token)
                if texts(self.tokens[self.place : self.place + 4]) == ["_", "{", "F", "}"]:
                    self.place += 4
                return inner(*algebra.alike([self.read(side) for side in sides]))
            case r"\min" | r"\max" if self.peek(1) != "_":
                return functions.extremum(self, self.take())
            case text if text in folds.FOLDS:
                return folds.fold(self, self.take(), self.scripts())
            case text if text in v.FUNCTIONS:
                return functions.builtin(self)
            case text if text in UNCHECKED:
                raise Unreadable(UNCHECKED[text], token)
            case "":
                self.take()
        raise self.unexpected()

    def number(self) -> Term:
        first, digits = self.here, ""
        while self.peek() in DIGITS or (self.peek() == "." and "." not in digits and self.peek(1) in DIGITS):
            digits += self.take().text
        grouped = self.peek() == "," and "".join(texts(self.tokens[self.place + 1 : self.place + 4])) == "000"
        if grouped or (digits.startswith("00") and "." not in digits):
            raise Unreadable("write a number without separators", first)
        if len(digits) > limits.DIGITS:
            raise PastLimit(f"a number has more than {limits.DIGITS:,} digits", first)
        if SCIENTIFIC.match(spell(self.tokens[self.place : self.place + 3])) and not self.here.spaced:
            raise Unreadable(r"write a power of ten as \cdot 10^{k}", self.here)
        if digits in ("0", "1") and (first.font or self.peek() == "_") and (digits == "1" or self.peek() == "_"):
            return self.filled(ONE if digits == "1" else ZERO)
        return Num(Fraction(digits))

    def filled(self, value: Term) -> Term:
        if not self.accept("_"):
            return Fill(value, (algebra.unknown_size(self.notes), 1))
        rows, *columns = (self.read(part) for part in split(self.bracketed(), r"\times"))
        return Fill(value, (rows, columns[0] if columns else 1))

    def group(self) -> Term:
        opener, before = self.here, self.peek(-1)
        inside = self.bracketed()
        if opener.text == "{":
            # Braces do not show, so they group only where it makes no difference.
            summed, scripted = is_sum(inside), self.peek() in ("^", "_", "'")
            value = self.read(inside)
            tight = before not in ("", "+") or self.peek() in v.PRODUCTS or self.starts_factor()
            if (
                (summed and tight)
                or (scripted and isinstance(value, Mul) and not is_bracketed(inside))
                or (summed and scripted)
            ):
                raise Unreadable("braces do not show as brackets, so the grouping here is ambiguous", opener)
            return value
        if len(entries := split(inside, ",")) == 1:
            self.notes.brackets += 1
            try:
                return self.read(inside)
            finally:
                self.notes.brackets -= 1
        self.notes.shapes_are_sure = False
        row = tuple(self.read(entry) for entry in entries)
        return Matrix((row,)) if self.peek() in ("^", "'") else Matrix(tuple((entry,) for entry in row))
