"""A shape for each symbol: the most general that fits, with what the words and the rest of the section say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.infer.facts import Known
from verify.read.infer.symbols import Symbol
from verify.read.infer.usage import Usage, Use
from verify.read.shapes.solver import FORMS, MATRIX_FIRST, SCALAR_FIRST, VECTOR_FIRST, Choice, Form, Solver
from verify.read.syntax.tree import Tree
from verify.terms import Shape


def form_of(solver: Solver, shape: Shape) -> Form:
    wide = tuple(solver.is_scalar((size, 1)) is False for size in shape)
    return next(form for form, sizes in FORMS.items() if sizes == wide)


def section_forms(usage: Usage, trees: list[Tree]) -> dict[Symbol, Form]:
    """Solved jointly. A formula that does not fit those before it has no say."""
    for tree in trees:
        before = usage.solver.copy()
        usage.scope.steps = 0
        with suppress(Unreadable, RecursionError):
            usage.all_of([tree])
            for use in usage.uses.values():
                if use.is_array and usage.solver.is_scalar(use.shape) is None:
                    usage.solver.not_scalar(use.shape)
            usage.solver.propagate()
            if not usage.solver.clashes:
                continue
        usage.solver = before
    solver = usage.solver
    for shape, forms in _choices(usage, {}):
        solver = _first_fit(solver, shape, forms)
    return {symbol: form_of(solver, use.shape) for symbol, use in usage.uses.items()}


def _first_fit(solver: Solver, shape: Shape, forms: Sequence[Form]) -> Solver:
    for form in forms if solver.is_scalar(shape) is not True else ():
        trial = solver.copy()
        trial.require(shape, form)
        trial.propagate()
        if trial.clashes == solver.clashes:
            return trial
    return solver


def solved(usage: Usage, known: Known, forms: Mapping[Symbol, Form], *, as_scalars: bool = False) -> Solver | None:
    """None if no shapes fit. `as_scalars` gives the other likely reading, in which all that may be a scalar is one."""
    solver = usage.solver
    solver.propagate()
    for use in usage.uses.values():
        if family := usage.family_of(use):
            solver = solver.preferring(use.shape, family.shape)
    typed = {symbol: fact for symbol in usage.uses if (fact := known.typed(symbol))}
    for symbol, fact in typed.items():
        use = usage.uses[symbol]
        if fact.shape and fact.is_function == (use.domain is not None):
            solver = solver.preferring(use.shape, fact.shape)
        if fact.domain and use.domain and len(use.domain) == 1:
            solver = solver.preferring(use.domain[0], fact.domain)
    for symbol, use in usage.uses.items():
        is_said = symbol in typed and typed[symbol].shape is not None
        if use.is_array and not (is_said and solver.is_scalar(use.shape)) and not _is_indexed_entry(use):
            solver.not_scalar(use.shape)
    if as_scalars:
        return _chosen(solver, [(shape, SCALAR_FIRST) for shape, _ in _choices(usage, {})])
    nouns = {symbol: fact.form for symbol, fact in typed.items() if fact.form}
    choices = list(_choices(usage, {**forms, **nouns}))
    usual = _chosen(solver, choices)
    if usual is None:
        return None
    arrays = [*usage.measured, *_likely_matrices(usage, nouns)]
    trials = (_with_arrays_measured(solver, usual, each, choices) for each in (arrays, usage.measured))
    return next(filter(None, trials), usual)


def _likely_matrices(usage: Usage, nouns: Mapping[Symbol, Form]) -> list[Shape]:
    """A norm is first taken of a vector. That must not make a number of the A of ‖AB‖ = ‖BA‖."""
    values = [use for use in usage.uses.values() if use.definition is None and use.domain is None]
    capitals = [use for use in values if use.first.is_capital and not use.first.is_pair]
    after = [use for use in capitals if any(use.follows is other.shape for other in capitals)]
    factors = [shape for use in after for shape in (use.shape, use.follows) if shape]
    said = [use.shape for use in capitals if nouns.get(use.first.symbol) == "matrix"]
    return [*factors, *said] if usage.normed else []


def _with_arrays_measured(solver: Solver, usual: Solver, measured: list[Shape], choices: list[Choice]) -> Solver | None:
    """‖Ax‖ = ‖A‖ ‖x‖ and det(a + b) = det a + det b hold only if a number is taken for what need not be one."""
    free = [shape for shape in measured if not solver.is_scalar(shape)]
    if not any(map(usual.is_scalar, free)):
        return None
    trial = solver.copy()
    for shape in free:
        trial.not_scalar(shape)
    return _chosen(trial, choices)


def _chosen(solver: Solver, choices: list[Choice]) -> Solver | None:
    solver.propagate()
    return None if solver.clashes else solver.choose(choices)


def _is_indexed_entry(use: Use) -> bool:
    return use.first.is_pair


def _choices(usage: Usage, forms: Mapping[Symbol, Form]) -> Iterator[Choice]:
    """The surest first. Scalars commute, so a symbol is one only if nothing suggests an array."""

    def choice(use: Use, usual: tuple[Form, ...]) -> Choice:
        said = forms.get(use.first.symbol)
        return use.shape, (said, *(form for form in usual if form != said)) if said else usual

    values = [use for use in usage.uses.values() if use.definition is None and use.domain is None]
    functions = [use for use in usage.uses.values() if use.definition is None and use.domain is not None]
    yield from (choice(use, MATRIX_FIRST if use.first.is_capital else VECTOR_FIRST) for use in values if use.is_array)
    yield from ((use.shape, SCALAR_FIRST) for use in functions if not use.is_array and not use.is_operator)
    yield from ((shape, VECTOR_FIRST) for shape in usage.normed)
    yield from ((shape, SCALAR_FIRST) for shape in usage.numbers)
    others = [use for use in values if not use.is_array]
    greek = [use for use in others if use.first.letter in v.GREEK and not use.first.is_capital]
    for use in others:
        if use.first.is_capital:
            yield choice(use, SCALAR_FIRST if use.first.is_pair else ("matrix", "scalar", "column", "row"))
    yield from ((shape, ("column", "matrix", "row", "scalar")) for shape in usage.transposed)
    yield from (choice(use, SCALAR_FIRST) for use in others if use.first.symbol in forms)
    yield from ((shape, VECTOR_FIRST) for shape in usage.points)
    for use in sorted(others, key=lambda use: use not in greek):
        is_acted_on = use.follows is not None and usage.solver.is_scalar(use.follows) is not True
        yield use.shape, VECTOR_FIRST if is_acted_on and use not in greek else SCALAR_FIRST
    yield from ((shape, SCALAR_FIRST) for use in functions for shape in use.domain or ())
    yield from ((use.shape, MATRIX_FIRST) for use in functions if use.is_operator and not use.is_differentiated)
    yield from ((use.shape, SCALAR_FIRST) for use in usage.uses.values() if use.domain is None or use in functions)
