"""The symbols of a theorem module, and the hypotheses that come with them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, overload

from verify.author.chance import Density, Law
from verify.author.methods import ConvexSet, operator_classes
from verify.author.notation import (
    Expr,
    Indexed,
    Map,
    Value,
    any_of,
    belongs,
    every,
    function_of,
    statement,
    symbol_of,
    term_of,
)
from verify.kernel.theory import QUALITIES
from verify.terms import (
    DIFFERENTIABLE,
    SCALAR,
    Add,
    At,
    Definition,
    Distributed,
    Family,
    ForAll,
    Function,
    Has,
    Is,
    Joint,
    Minimizes,
    MinimizesOver,
    Node,
    OperatorIs,
    Prop,
    Recurrence,
    Region,
    Sample,
    SetIs,
    Shape,
    ShapeError,
    Space,
    Sym,
    conjuncts,
    fresh,
    of_members,
    rel,
    substitute,
    surely,
    variables,
)

GREEK = re.compile(
    r"(?<![\\A-Za-z])(alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|xi|pi|rho|[sS]igma"
    r"|tau|[pP]hi|chi|[pP]si|[oO]mega|ell)(?![A-Za-z])"
)
DIMENSION = Expr(Sym("n", kind="count"))
MATRIX_QUALITIES = [each for each in QUALITIES if each != "integer"]


def latex_name(name: str) -> str:
    """`mu` is μ, `lambda_` is λ and `x_star` is x_*. Any other name is LaTeX already."""
    if not isinstance(name, str) or not re.fullmatch(r"[^#,\s][^#,]*", name):
        raise ShapeError(f'{name!r} is not a name; give each symbol a string of its own, as in real("a", "b")')
    return GREEK.sub(r"\\\1", re.sub(r"_star$", "_*", name.removesuffix("_")))


class Declarations:
    def __init__(self, setting: Declarations | None) -> None:
        self._hypotheses: list[Prop] = list(setting._hypotheses) if setting else []
        self._declared: dict[tuple[str, bool], Node] = dict(setting._declared) if setting else {}

    def assume(self, *hypotheses: Prop) -> None:
        """Hypotheses for the claims that follow."""
        self._hypotheses += map(surely, conjuncts(*map(statement, hypotheses)))

    def hypotheses_for(self, *roots: Node) -> list[Prop]:
        """Those that share a variable with the roots, directly or through one another, other than a dimension."""
        linked = _linking(*roots)
        while True:
            kept = [each for each in self._hypotheses if _bears_on(each, linked)]
            if _linking(*kept) <= linked:
                return list(dict.fromkeys(kept))
            linked |= _linking(*kept)

    def _declare(self, variable: Any) -> Any:
        # x and x_i may stand side by side, as they do on paper.
        if self._declared.setdefault((variable.name, isinstance(variable, Family)), variable) is not variable:
            raise ShapeError(f"{variable.name} is already declared as something else; use another name")
        return variable

    def _symbols(self, names: Sequence[str], like: Sym, *conditions: Callable[[Expr], Prop]) -> Any:
        made = tuple(Expr(self._declare(like.replace(name=latex_name(name)))) for name in names)
        self.assume(*[condition(each) for each in made for condition in conditions])
        return made[0] if len(made) == 1 else made

    @overload
    def real(self, name: str, /, *, among: Sequence[Value] = ()) -> Expr: ...
    @overload
    def real(self, name: str, other: str, /, *more: str, among: Sequence[Value] = ()) -> tuple[Expr, ...]: ...
    def real(self, *names: str, among: Sequence[Value] = ()) -> Any:
        """Real numbers, or members of the finite set `among`."""
        return self._symbols(names, Sym(""), *[lambda each: _one_of(each, among)] * bool(among))

    @overload
    def positive(self, name: str, /) -> Expr: ...
    @overload
    def positive(self, name: str, other: str, /, *more: str) -> tuple[Expr, ...]: ...
    def positive(self, *names: str) -> Any:
        return self._symbols(names, Sym(""), lambda each: each > 0)

    @overload
    def vector(self, name: str, /, *, dim: Value = ...) -> Expr: ...
    @overload
    def vector(self, name: str, other: str, /, *more: str, dim: Value = ...) -> tuple[Expr, ...]: ...
    def vector(self, *names: str, dim: Value = DIMENSION) -> Any:
        """Columns. Unless `dim` says otherwise they have length n, which is any dimension."""
        return self._symbols(names, Sym("", _column(dim)))

    def natural(self, name: str) -> Expr:
        """Any of 0, 1, 2, ..."""
        return Expr(self._declare(Sym(latex_name(name), kind="natural")))

    def count(self, name: str) -> Expr:
        """Any of 1, 2, 3, ...: a dimension or a number of samples."""
        return Expr(self._declare(Sym(latex_name(name), kind="count")))

    def matrix(self, name: str, rows: Value = DIMENSION, columns: Value = DIMENSION, *qualities: str) -> Expr:
        if unknown := [each for each in qualities if each not in MATRIX_QUALITIES]:
            raise ShapeError(f"a matrix can't be {unknown[0]!r}; choose from {', '.join(MATRIX_QUALITIES)}")
        made = self._declare(Sym(latex_name(name), (term_of(rows), term_of(columns))))
        self.assume(*[Is(made, quality) for quality in qualities])
        return Expr(made)

    def family(self, name: str, count: Value, *, dim: Value = DIMENSION, among: Sequence[Value] = ()) -> Indexed:
        """x_1, ..., x_count: vectors, scalars when `dim` is 1, or members of the finite set `among`."""
        made = Indexed(self._declare(Family(latex_name(name), SCALAR if among else _column(dim), 1, term_of(count))))
        if among:
            self.assume(every(lambda i: _one_of(made[i], among), 1, count))
        return made

    def sequence(self, name: str, *, dim: Value = DIMENSION, random: bool = False, law: Law | None = None) -> Indexed:
        """x_0, x_1, ...: free until a `recurrence` ties them. With a law they are i.i.d., given its parameters."""
        shape = law.law.shape if law else _column(dim)
        made = self._declare(Family(latex_name(name), shape, 0, None, "random" if random or law else "fixed"))
        if law:
            step = fresh(Sym("t", kind="natural"), law.law)
            self.assume(ForAll(step, Distributed(made[step], law.law)))
            self.assume(*[] if law.law.is_random else [Sample(made, "identical")])
        return Indexed(made)

    def random(self, name: str, law: Law | None = None, *, dim: Value = 1) -> Expr:
        """A random number or column, of this law or of any."""
        made = self._declare(Sym(latex_name(name), law.law.shape if law else _column(dim), nature="random"))
        self.assume(*[Distributed(made, law.law)] if law else [])
        return Expr(made)

    def sample(
        self,
        name: str,
        count: Value,
        law: Law | None = None,
        *,
        dim: Value = 1,
        independent: bool = False,
        iid: bool = False,
    ) -> Indexed:
        """Random x_1, ..., x_count. With a law they are i.i.d., given its parameters."""
        shape = law.law.shape if law else _column(dim)
        made = Indexed(self._declare(Family(latex_name(name), shape, 1, term_of(count), "random")))
        if law:
            self.assume(every(lambda i: Distributed(term_of(made[i]), law.law), 1, count))
        if independent or (iid := iid or bool(law and not law.law.is_random)):
            self.assume(Sample(made.family, "identical" if iid else "any"))
        return made

    def density(self, name: str, *variables: Expr, discrete: bool = False) -> Density:
        """Any positive joint density of these real symbols; with `discrete`, on finite sets."""
        spaces = tuple(Space(symbol_of(each).name, "counting" if discrete else "length") for each in variables)
        return Density(self._declare(Joint(latex_name(name), spaces)))

    def recurrence(self, member: Expr, value: Value) -> None:
        """x[t + 1] equals the value, for every natural number t."""
        defined = term_of(member)
        if not isinstance(defined, At) or len(indices := variables(defined.index)) != 1:
            raise ShapeError("a recurrence defines x[t + 1] of a `sequence` x, for a `natural` number t")
        if term_of(value).is_random > defined.is_random:
            raise ShapeError("a sequence that is made from random values must be declared random")
        self.assume(Recurrence(indices[0], defined, term_of(value), int(indices[0].kind == "count")))

    def function(self, name: str, *, dim: Value = DIMENSION, **classes: Value | bool) -> Map:
        """Any real-valued function of the classes named, as in `belongs`. Their constants are positive."""
        made = Map(self._declare(Function(latex_name(name), _column(dim))))
        member = belongs(made, **classes)
        mu, L = classes.get("strongly_convex"), classes.get("smooth")
        constants = [each.constant for each in conjuncts(member) if isinstance(each, Has) and each.constant]
        written = [term_of(each) for each in classes.values() if isinstance(each, Expr)]
        self.assume(*[rel(each, ">", 0) for each in constants if each in written], member)
        if mu is not None and L is not None and (order := rel(term_of(mu), "<=", term_of(L))).free:
            self.assume(order)
        return made

    def operator(self, name: str, *, dim: Value = DIMENSION, **classes: Value | bool) -> Map:
        """Any map from vectors to vectors of the classes named, such as monotone=True or lipschitz=L."""
        made = self._declare(Function(latex_name(name), _column(dim), _column(dim)))
        members = operator_classes(made, classes)
        constants = [each.constant for each in members if isinstance(each, OperatorIs) and each.constant]
        self.assume(*[rel(each, ">", 0) for each in constants if each.free], *members)
        return Map(made)

    def convex_set(self, name: str, *, dim: Value = DIMENSION, diameter: Value | None = None) -> ConvexSet:
        """Any closed convex set that is not empty."""
        made = self._declare(Region(latex_name(name), _column(dim)))
        self.assume(SetIs(made, "closed convex"))
        if diameter is not None:
            self.assume(SetIs(made, "of diameter", term_of(diameter)))
        return ConvexSet(made)

    def mapping(self, name: str, *dims: Value, to: Value = 1, derivatives: int = 1) -> Map:
        """Any function from vectors of these lengths to one of length `to`, with up to three derivatives."""
        if not dims or derivatives not in range(len(DIFFERENTIABLE) + 1):
            raise ShapeError('a mapping takes the length of each argument, as in mapping("g", m, n, derivatives=2)')
        shapes = tuple(map(_column, dims))
        made = self._declare(Function(latex_name(name), shapes[-1], _column(to), shapes[:-1]))
        self.assume(*[Has(made, each) for each in DIFFERENTIABLE[:derivatives]])
        return Map(made)

    def functions(self, name: str, count: Value, *, dim: Value = DIMENSION, **classes: Value | bool) -> Map:
        """f_1, ..., f_count, each in the classes named. `f[i]` is one of them."""
        one = Declarations(None)
        model = one.function(name, dim=dim, **classes).function
        family = self._declare(Function(model.name, model.domain, SCALAR, (SCALAR,), 1, term_of(count)))

        def of_each(prop: Prop) -> list[Prop]:
            return of_members(family, lambda f, _: substitute(prop, {model: f})) if model in prop.free else [prop]

        self.assume(*[each for prop in one._hypotheses for each in of_each(prop)])
        return Map(family)

    def define(self, name: str, parameters: Expr | Sequence[Expr], formula: Value) -> Map:
        """The function that a formula gives, of one or more of its symbols."""
        symbols = parameters if isinstance(parameters, Sequence) else [parameters]
        return Map(Definition(latex_name(name), tuple(map(symbol_of, symbols)), term_of(formula)))

    def minimizer(self, f: Map | Sequence[Map], name: str = "x_star", *, over: ConvexSet | None = None) -> Expr:
        """A minimiser of f, or of the sum of several, taken to exist by the claims that follow."""
        function, *others = map(function_of, f if isinstance(f, list | tuple) and f else [f])
        point, z = (
            self._declare(Sym(latex_name(name), function.domain)),
            fresh(Sym("z", function.domain), function, *others),
        )
        if others:
            function = Definition("", (z,), Add(tuple(each(z) for each in (function, *others))))
        self.assume(Minimizes(point, function) if over is None else MinimizesOver(point, function, over.region))
        return Expr(point)


def _column(dim: Value) -> Shape:
    return term_of(dim), 1


def _one_of(value: Expr, options: Sequence[Value]) -> Prop:
    return any_of(*[value == option for option in options])


def _linking(*roots: Node) -> set[Node]:
    found = set(variables(*roots))
    return found - {size for each in found for size in each.free if size is not each}


def _bears_on(hypothesis: Prop, linked: set[Node]) -> bool:
    if isinstance(hypothesis, Recurrence):
        return hypothesis.sequence in linked
    own = _linking(hypothesis)
    return not own.isdisjoint(linked) or all(getattr(each, "kind", "") == "count" for each in own)
