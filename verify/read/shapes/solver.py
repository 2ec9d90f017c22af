"""One solver for all that is unknown about shapes, by unification of sizes.

A shape is a pair of sizes, and an unknown size is a symbol whose name starts with #. Equal shapes unify at once. A
product may be a scaling or a product of matrices, so it waits until its factors are known to be scalars or not. What
the constraints leave open is then chosen in the caller's order of preference.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, TypeAlias

from verify.terms import Dim, Shape, Sym, Term, substitute, term

UNKNOWN = "#"
MOST_CHOICES = 300  # beyond one for each shape
Form: TypeAlias = Literal["scalar", "column", "matrix", "row"]
FORMS: dict[Form, tuple[bool, bool]] = {  # whether each size is more than 1
    "scalar": (False, False),
    "column": (True, False),
    "matrix": (True, True),
    "row": (False, True),
}
SCALAR_FIRST: tuple[Form, ...] = ("scalar", "column", "matrix", "row")
VECTOR_FIRST: tuple[Form, ...] = ("column", "matrix", "scalar", "row")
MATRIX_FIRST: tuple[Form, ...] = ("matrix", "column", "scalar", "row")
Choice: TypeAlias = tuple[Shape, Sequence[Form]]


def is_unknown(size: object) -> bool:
    return isinstance(size, Sym) and size.name.startswith(UNKNOWN)


@dataclass
class Solver:
    """A constraint that cannot be met is counted in `clashes` and passed over, so that the others still tell."""

    clashes: int = 0
    _equal: dict[Dim, Dim] = field(default_factory=dict)
    _wide: set[Dim] = field(default_factory=set)  # the unknown sizes that are not 1
    _arrays: list[Shape] = field(default_factory=list)
    _products: list[tuple[Shape, Shape, Shape, bool]] = field(default_factory=list)
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def size(self, *, wide: bool = False) -> Sym:
        size = Sym(f"{UNKNOWN}{next(self._numbers)}", kind="count")
        self._wide |= {size} if wide else set()
        return size

    def shape(self) -> Shape:
        return self.size(), self.size()

    def find(self, size: Dim) -> Dim:
        while size in self._equal:
            size = self._equal[size]
        return size

    def found(self, shape: Shape) -> Shape:
        return self.find(shape[0]), self.find(shape[1])

    def solved(self, part: Term) -> Term:
        """`part` with the sizes that are known by now."""
        return substitute(part, {size: term(self.find(size)) for size in self._equal})

    def unify(self, first: Dim, second: Dim) -> None:
        first, second = self.find(first), self.find(second)
        if not is_unknown(first):
            first, second = second, first
        if first == second:
            return
        if not is_unknown(first) or (first in self._wide and second == 1):
            self.clashes += 1
            return
        self._equal[first] = second
        self._wide |= {second} if first in self._wide else set()

    def same(self, first: Shape, second: Shape) -> Shape:
        for pair in zip(first, second, strict=True):
            self.unify(*pair)
        return first

    def require(self, shape: Shape, form: Form) -> None:
        for size, wide in zip(shape, FORMS[form], strict=True):
            self.unify(self.size(wide=True) if wide else 1, size)

    def not_scalar(self, shape: Shape) -> None:
        self._arrays.append(shape)

    def product(self, left: Shape, right: Shape, *, is_derivative: bool = False) -> Shape:
        """A derivative of `right` by `left` has the shape of their product, unless it is a Jacobian."""
        if not self._multiplies(left, right, result := self.shape(), is_derivative):
            self._products.append((left, right, result, is_derivative))
        return result

    def is_scalar(self, shape: Shape) -> bool | None:
        """None while it is open."""
        sizes = self.found(shape)
        if any(size != 1 and (size in self._wide or not is_unknown(size)) for size in sizes):
            return False
        return True if sizes == (1, 1) else None

    def _multiplies(self, left: Shape, right: Shape, result: Shape, is_derivative: bool) -> bool:
        """Whether enough is known to say which product this is."""
        scalars = self.is_scalar(left), self.is_scalar(right)
        if True in scalars:
            self.same(result, right if scalars[0] else left)
            return True
        if None in scalars:
            return False
        left, right = self.found(left), self.found(right)
        if is_derivative and right[0] != 1:
            self.unify(right[1], 1)
            self.unify(left[left[0] != 1], 1)
            self.same(result, (right[0], left[left[0] == 1]))
        elif left[1] == right[1] == 1:  # an inner product, written with a dot or without its transpose
            self.same(left, right)
            self.same(result, (1, 1))
        else:
            self.unify(left[1], right[0])
            self.same(result, (left[0], right[1]))
        return True

    def propagate(self) -> None:
        while len(waiting := [each for each in self._products if not self._multiplies(*each)]) < len(self._products):
            self._products = waiting
        self.clashes += sum(self.is_scalar(shape) is True for shape in self._arrays)
        self._arrays = [shape for shape in self._arrays if self.is_scalar(shape) is None]

    def copy(self) -> Solver:
        return replace(
            self, _equal=dict(self._equal), _wide=set(self._wide), _arrays=[*self._arrays], _products=[*self._products]
        )

    def preferring(self, shape: Shape, wanted: Shape) -> Solver:
        """With the two shapes equal, unless that adds a clash."""
        self.propagate()
        trial = self.copy()
        trial.same(shape, wanted)
        trial.propagate()
        return trial if trial.clashes == self.clashes else self

    def choose(self, choices: Sequence[Choice]) -> Solver | None:
        """The first solution in the order of preference that adds no clash, if a bounded search finds one."""
        self.propagate()
        stack = [(self, 0, 0)]  # how many shapes have their form, and which form the next one tries
        for _ in range(len(choices) * len(FORMS) + MOST_CHOICES):
            if not stack:
                break
            solver, done, option = stack.pop()
            if done == len(choices):
                return solver
            shape, forms = choices[done]
            stack += [(solver, done, option + 1)] if option + 1 < len(forms) else []
            trial = solver.copy()
            trial.require(shape, forms[option])
            trial.propagate()
            stack += [(trial, done + 1, 0)] if trial.clashes == self.clashes else []
        return None

    def completed(self, shape: Shape, size: Dim) -> Shape:
        """A shape with nothing unknown: a size that is still open becomes `size`, or 1 if it may."""
        for each in shape:
            if is_unknown(each := self.find(each)):
                self.unify(each, size if each in self._wide else 1)
        return self.found(shape)
