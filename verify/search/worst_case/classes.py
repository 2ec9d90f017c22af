"""What the hypotheses say of each unknown function, and the kernel's facts for its class, as coefficients."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from verify.kernel.theory import Profile
from verify.search.worst_case.exact import Number, Vector, combined, difference
from verify.search.worst_case.forms import Form
from verify.terms import ONE, Function, Prop, Term


class Sample(NamedTuple):
    """A point at which the claim uses a function."""

    term: Term
    point: Vector
    gradient: Vector  # empty at a stationary point
    value: int  # a scalar unknown
    own: int | None  # the basis vector that is its gradient, unless a hypothesis gives that


class Constant(NamedTuple):
    term: Term
    value: Number


@dataclass(frozen=True)
class PairFact:
    """rise * (f(x) - f(y) - <grad f(y), dx>) >= xx |dx|^2 + xg <dx, dg> + gg |dg|^2, with dx = x - y and dg alike."""

    name: str
    constants: tuple[Term, ...]
    rise: Number = 1
    xx: Number = 0
    xg: Number = 0
    gg: Number = 0
    unit: Term = ONE  # of `rise`

    def form(self, x: Sample, y: Sample) -> Form:
        dx, dg = difference(x.point, y.point), difference(x.gradient, y.gradient)
        products = ((-self.rise, y.gradient, dx), (-self.xx, dx, dx), (-self.xg, dg, dx), (-self.gg, dg, dg))
        values = combined(((self.rise, {x.value: 1}), (-self.rise, {y.value: 1})))
        return Form(tuple(each for each in products if all(each)), values)


@dataclass(frozen=True)
class FunctionClass:
    convex: bool
    concave: bool
    differentiable: bool
    strong: Constant | None
    smooth: Constant | None
    lipschitz: Constant | None
    minimizers: tuple[Term, ...]

    @staticmethod
    def of(f: Function, hypotheses: Iterable[Prop], number: Callable[[Term], Number]) -> "FunctionClass":
        known = Profile.of(f, hypotheses)
        said = known.said

        def constant(written: Term | None) -> Constant | None:
            return Constant(written, value) if written is not None and (value := number(written)) > 0 else None

        return FunctionClass(
            convex="convex" in said,
            concave="concave" in said,
            differentiable=known.derivatives > 0,
            strong=constant(said.get("strongly convex")),
            smooth=constant(said.get("smooth")),
            lipschitz=constant(said.get("lipschitz")),
            minimizers=known.minimisers,
        )

    @property
    def curvature(self) -> tuple[Number | None, Number | None]:
        """The least and the greatest second derivative, where the class has one."""
        top = self.smooth.value if self.smooth else None
        low = self.strong.value if self.strong else mpq(0) if self.convex else top and -top
        return low, mpq(0) if self.concave else top

    @property
    def pair_facts(self) -> list[PairFact]:
        """Facts that hold for every two samples, and that together let a function of the class pass through them."""
        concave = [PairFact("concave", (), rise=-1)] * (self.concave and self.differentiable)
        match self.strong, self.smooth:
            case Constant(mu, m), Constant(L, M):
                both = PairFact("smooth strongly convex", (mu, L), M - m, m * M / 2, -m, mpq(1, 2), L)
                # At mu = L that fact says nothing of the values.
                edge = [PairFact("strongly convex", (mu,), xx=m / 2), PairFact("smooth upper", (L,), -1, -M / 2)]
                return [both, *edge] if m == M else [both]
            case Constant(mu, m), None:
                return [PairFact("strongly convex", (mu,), xx=m / 2)]
            case None, Constant(L, M) if self.convex:
                return [PairFact("smooth convex", (L,), gg=1 / (2 * M))]
            case None, Constant(L, M):
                return [PairFact("smooth nonconvex", (L,), 1, -M / 4, mpq(1, 2), 1 / (4 * M)), *concave]
        return [PairFact("convex", ())] * self.convex + concave
