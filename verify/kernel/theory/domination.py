"""Conditions under which the derivative of a mean is the mean of the derivative, by dominated convergence.

A body is *separable* if it is a finite sum of products c(a) W, where a moves and W varies with the outcome. It stays in
a space of finite dimension, so it is enough that it has a mean at every a. Of any other body that is not enough:
a³ exp((1 − a²)X) has a mean at a = 0 only because it vanishes there. Near each a, such a body and its derivative
must be bounded by a polynomial in separable parts and their exponentials, all of which have enough moments.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.integrands import is_a_formula_in
from verify.kernel.theory.ranges import for_every, for_every_entry, row_and_column

if TYPE_CHECKING:
    from verify.kernel.meaning.derivative import Motion

POLYNOMIAL = (t.Add, t.Neg, t.Mul, t.Transpose, t.Hadamard, t.Entry, t.Table, t.Trace, t.Matrix, t.Fill)
GENTLE = ("sin", "cos", "tanh", "arctan")  # bounded, with bounded derivatives


def domination(motion: Motion, mean: t.Expectation | t.Average, change: t.Term) -> list[t.Prop]:
    """`change` is the derivative of what the mean holds."""
    body = mean.body if isinstance(mean, t.Average) else mean.operand
    bound = _Bound(motion, mean, change)
    found = [bound.exists(body), bound.exists(change)]
    if not bound.is_separable(body):
        found += bound.conditions(body, bound.degree(body))
    return [each for each in dict.fromkeys(found) if each is not t.TRUE]


class _Bound:
    def __init__(self, motion: Motion, mean: t.Expectation | t.Average, change: t.Term) -> None:
        self.motion, self.mean = motion, mean
        names = (motion.x.replace(name="z"), t.Sym("s"), t.Sym("w"))
        self.taken = {each.name for each in t.walk(mean, change, motion.x) if isinstance(each, t.Sym)}
        self.anywhere, self.power, self.width = (t.fresh(each, taken=self.taken) for each in names)

    def exists(self, u: t.Term) -> t.Prop:
        """That it has a mean wherever the variable is. A normal law that moves stays below a multiple of a wide one."""
        u, mean = t.substitute(u, {self.motion.x: self.anywhere}), self.mean
        if isinstance(mean, t.Average) and self.motion.moves(mean.law):
            shape, variance = mean.variable.shape, t.Func("exp", self.width)
            spread = variance if mean.variable.is_scalar else variance * t.Identity((shape[0], shape[0]))
            mean = mean.replace(law=t.Law("Normal", (t.zero(shape), spread)))
        said = t.Converges(mean.replace(body=u) if isinstance(mean, t.Average) else t.Expectation(u))
        return t.for_all(tuple(each for each in (self.anywhere, self.power, self.width) if each in said.free), said)

    def varies(self, node: t.Node) -> bool:
        return self.mean.variable in node.free if isinstance(self.mean, t.Average) else node.is_random

    def _is_mixed(self, node: t.Node) -> bool:
        return self.motion.moves(node) and self.varies(node)

    def is_separable(self, node: t.Node) -> bool:
        if not self._is_mixed(node):
            return True
        if isinstance(node, t.Term) and (plain := self.motion.unfolded(node)) is not None:
            return self.is_separable(plain)
        match node:
            case t.Div(u, below):
                return not self._is_mixed(below) and self.is_separable(u)
            case t.Pow(t.Norm(u), t.Num(n)):
                return n >= 0 and n % 2 == 0 and self.is_separable(u)
            case t.Pow(u, t.Num(n)):
                return n >= 0 and n % 1 == 0 and self.is_separable(u)
            case t.Fold("sum" | "prod", _, first, last, u):
                return not self.varies(first + last) and self.is_separable(u)
            case t.Expectation(u):  # a conditional one, which is linear and makes no moment larger
                return isinstance(self.mean, t.Expectation) and self.is_separable(u)
        return isinstance(node, (*POLYNOMIAL, t.Det)) and all(map(self.is_separable, node.children))

    def degree(self, node: t.Term) -> int:
        """Of a polynomial that bounds it and its derivative."""
        if self.is_separable(node):
            return int(self.varies(node))
        times = abs(node.exponent.value) if isinstance(node, t.Pow) and isinstance(node.exponent, t.Num) else 1
        return int(times) * sum(map(self.degree, self._parts(node)))

    def conditions(self, node: t.Term, degree: int) -> list[t.Prop]:
        """By Hölder's inequality. A power one higher leaves room for the exponentials."""
        if self.is_separable(node):
            return [self.exists(t.Extremum("max", (t.ONE, t.Norm(node))) ** (degree + 1))] * self.varies(node)
        node = self._apart(node)
        found = [each for part in self._parts(node) for each in self.conditions(part, degree)]
        match node:
            case t.Func("exp" | "sinh" | "cosh", u) if found:
                return [*found, self.exists(t.Func("exp", self.power * u))]
            case t.Div(_, u) | t.Func("log" | "sqrt", u) if found and self._is_mixed(u):
                return [*found, self._away_from_zero(u)]
            case t.Pow(u, t.Num(n)) if found and n < 0:
                return [*found, self._away_from_zero(u)]
            case t.Fold(_, index, first, last):
                return for_every(index, first, last, found)
            case t.Table((i, j), size):
                return for_every_entry(i, j, size, found)
        return found

    def _apart(self, node: t.Term) -> t.Term:
        """With indices that the law does not name, since the conditions put the law in their scope."""
        match node:
            case t.Fold(_, index):
                k = t.fresh(index, node, self.mean)
                return node.replace(index=k, body=node.at(k))
            case t.Table(_, size):
                i, j = row_and_column(node, self.mean)
                return t.Table((i, j), size, node.at(i, j))
        return node

    def _parts(self, node: t.Term) -> list[t.Term]:
        """Those that bound what is not separable. Unknown functions are taken to be bounded."""
        if (plain := self.motion.unfolded(node)) is not None:
            return [plain]
        if not is_a_formula_in(node, self.varies):
            return []
        match node:
            case t.Func("exp" | "sinh" | "cosh", u) if self.is_separable(u):
                return [u]
            case t.Func(name, u) if name in (*GENTLE, "log", "sqrt"):
                return [u]
            case t.Div(u, below):
                return [u, below if self._is_mixed(below) else 1 / below]
            case t.Pow(t.Norm(u), t.Num(n)) if n >= 0 and n % 2 == 0:
                return [u]
            case t.Pow(u, t.Num(n)) if n % 1 == 0:
                return [u]
            case t.Fold("sum", _, first, last, u) if not self.varies(first + last):
                return [u]
            case t.Table(_, _, u) | t.Entry(u) | t.Cases(((t.Has(), u),)):
                return [u]
            case t.Expectation(u) if isinstance(self.mean, t.Expectation):
                return [u]
            case t.Average(x, _, u) | t.Integral(x, _, _, u) | t.Total(x, _, u):
                if not is_a_formula_in(u, lambda part: x in part.free or self.varies(part)):
                    # An integral of what is bounded still grows with its interval.
                    return [*filter(None, (node.lower, node.upper))] if isinstance(node, t.Integral) else []
            case _ if isinstance(node, POLYNOMIAL):
                return [each for each in node.children if isinstance(each, t.Term)]
        raise Rejected("the derivative under this mean is not shown to be dominated")

    def _away_from_zero(self, u: t.Term) -> t.Prop:
        """That 1/u is bounded by a power of the exponentials in u. Of unknown functions it is taken to be.

        By Łojasiewicz's inequality, that holds of a rational function of them that is never 0, whatever they are.
        """
        if not is_a_formula_in(u, self.varies):
            return t.TRUE
        exponents: dict[t.Term, t.Sym] = {}

        def freed(part: t.Term) -> t.Term:
            if not self._is_mixed(part):
                return part
            if (plain := self.motion.unfolded(part)) is not None:
                return freed(plain)
            if part.is_scalar and self._is_exponential(part):
                exponent = t.fresh(t.Sym("e"), *exponents.values(), taken=self.taken)
                return t.Func("exp", exponents.setdefault(part, exponent))
            return part.map(freed) if isinstance(part, t.Add | t.Neg | t.Mul | t.Div | t.Pow) else part

        rational = freed(u)
        if u.is_scalar and not (self.motion.moves(rational) or self.varies(rational)):
            return t.for_all(tuple(exponents.values()), t.rel(rational, "!=", 0))
        i, j = row_and_column(u, self.mean)
        far = t.substitute(u if u.is_scalar else t.Entry(u, i, j), {self.motion.x: self.anywhere})
        large = t.all_of(*for_every_entry(i, j, u.shape, [t.rel(far, ">=", 1)]))
        always = t.ForAll(self.mean.variable, large) if isinstance(self.mean, t.Average) else t.surely(large)
        return t.ForAll(self.anywhere, always)

    def _is_exponential(self, u: t.Term) -> bool:
        """Or a sum of them that has a term."""
        match u:
            case t.Fold("sum", _, t.ONE, t.Sym(kind="count"), v) | t.Entry(v):
                return self._is_exponential(v)
        return isinstance(u, t.Func) and u.name == "exp"
