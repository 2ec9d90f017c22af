"""What the hypotheses say of each unknown function, and the kernel's facts for its class, as coefficients."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from verify.kernel.theory import Profile
from verify.kernel.theory.monotone import SECTORS, sector_of
from verify.search.worst_case.exact import Number, Vector, combined, difference
from verify.search.worst_case.forms import CONSTANT, Form
from verify.terms import ONE, Function, OperatorIs, Prop, Region, SetIs, Subgradient, Term


class Sample(NamedTuple):
    """A point at which the claim uses a function, an operator or a set."""

    term: Term
    point: Vector
    gradient: Vector  # empty at a stationary point; the image under an operator, or a normal of a set
    value: int  # a scalar unknown
    own: int | None  # the basis vector that is its gradient, unless a hypothesis gives that
    why: Subgradient | None = None  # where the gradient is not simply that of the function


class Constant(NamedTuple):
    term: Term
    value: Number


@dataclass(frozen=True)
class PairFact:
    """rise * (f(x) - f(y) - <grad f(y), dx>) >= xx |dx|^2 + xg <dx, dg> + gg |dg|^2 - bound.

    Here dx = x - y, and dg alike.
    """

    name: str
    constants: tuple[Term, ...]
    rise: Number = 1
    xx: Number = 0
    xg: Number = 0
    gg: Number = 0
    unit: Term = ONE  # of `rise`
    bound: Number = 0
    member: OperatorIs | None = None

    @property
    def is_symmetric(self) -> bool:
        return not self.rise and self.name != "smooth strongly convex"

    def form(self, x: Sample, y: Sample) -> Form:
        dx, dg = difference(x.point, y.point), difference(x.gradient, y.gradient)
        products = ((-self.rise, y.gradient, dx), (-self.xx, dx, dx), (-self.xg, dg, dx), (-self.gg, dg, dg))
        values = combined(((self.rise, {x.value: 1}), (-self.rise, {y.value: 1}), (self.bound, {CONSTANT: 1})))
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
    own_facts: tuple[PairFact, ...] | None = None  # of an operator or a set

    @staticmethod
    def of(f: Function | Region, hypotheses: Iterable[Prop], number: Callable[[Term], Number]) -> "FunctionClass":
        if isinstance(f, Region):
            return _of_set(f, hypotheses, number)
        if f.codomain != (1, 1):
            return _of_operator(f, hypotheses, number)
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
        if self.own_facts is not None:
            return list(self.own_facts)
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


def _of_set(region: Region, hypotheses: Iterable[Prop], number: Callable[[Term], Number]) -> FunctionClass:
    widths = [each.constant for each in hypotheses if isinstance(each, SetIs) and each.region is region]
    narrow = [PairFact("diameter", (D,), rise=0, xx=1, bound=number(D) ** 2) for D in widths if D is not None]
    return FunctionClass(True, False, False, None, None, None, (), (PairFact("normal", ()), *narrow))


def _of_operator(F: Function, hypotheses: Iterable[Prop], number: Callable[[Term], Number]) -> FunctionClass:
    """On a line an operator is the derivative of a function, so its classes are ranges of curvature too."""
    members = [each for each in hypotheses if isinstance(each, OperatorIs) and each.function is F]
    facts = [
        PairFact("operator class", (), 0, *[-number(c) for c in sector_of(each)], member=each)  # type: ignore[misc]
        for each in members
        if each.quality in SECTORS
    ]
    constants = {each.quality: number(each.constant) for each in members if each.constant}
    least = constants.get("strongly monotone")
    greatest = constants.get("lipschitz") or (1 / beta if (beta := constants.get("cocoercive")) else None)
    strong, smooth = (Constant(ONE, each) if each else None for each in (least, greatest))
    monotone = any(each.xg for each in facts)
    return FunctionClass(monotone, False, False, strong, smooth, None, (), tuple(facts))
