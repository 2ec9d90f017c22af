"""Parameters: the atoms that multipliers are made of, and the quantities of known sign that bound them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.kernel.algebra.rational import UNIT, Atom, Monomial, Rational, Value, content, product
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.search.prove.matrix_products import monomial_value
from verify.search.prove.occurrences import atoms_in, relations

Factors = list[tuple[Value, Rational]]


def is_plain(atom: Atom) -> bool:
    """A scalar symbol or member, or a root of such: a step size, a class constant, a count."""
    if atom.kind == "root":
        return all(map(is_plain, atom.args[0].atoms))
    return atom.kind in ("symbol", "member", "pi")


def is_elementary(atom: Atom) -> bool:
    """A plain atom, or one that is built on another and has a sign of its own."""
    return is_plain(atom) or atom.kind in ("exp", "power", "max", "log", "abs")


def cleared(context: Context, value: Value, parameters: Iterable[Atom] = ()) -> tuple[Value, Factors]:
    """A polynomial with the signs of `value`, and the positive factors that make it so."""
    sign, removable = context.algebra.table.of, set(parameters)
    common = content(value.top)[0] if value.top else ()
    powers: Factors = [*value.bottom.items()]
    powers += [
        (a.value, -n) for a, n in common if n < 0 or (a in removable and not a.cycle and sign(a.value) == POSITIVE)
    ]
    factors: Factors = []
    for p, n in powers:
        signs = sign(p)
        factors.append(
            (p, n) if within(signs, NONNEGATIVE) else (-p, n) if within(signs, NONPOSITIVE) else (p, n + n % 2)
        )
    return product([value, *[context.ring.power(p, n) for p, n in factors]]), factors


@dataclass(frozen=True)
class Parameters:
    atoms: frozenset[Atom]
    generators: tuple[Value, ...]  # polynomials in the atoms, evidently nonnegative

    def split(self, monomial: Monomial) -> tuple[Monomial, Monomial]:
        """The part in the parameters, and the rest."""
        own = tuple(each for each in monomial if each[0] in self.atoms)
        return own, tuple(each for each in monomial if each[0] not in self.atoms)

    def coefficients(self, value: Value) -> dict[Monomial, Value]:
        """The value as a polynomial in the other atoms."""
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        for monomial, c in value.top.items():
            own, rest = self.split(monomial)
            groups.setdefault(rest, {})[own] = c
        return {rest: Value(top, value.bottom) * UNIT if value.bottom else Value(top) for rest, top in groups.items()}


def parameters_of(context: Context, values: list[Value], eligible: Callable[[Atom], bool]) -> Parameters:
    sign = context.algebra.table.of
    bounds, used = [], {atom for value in values for atom in value.atoms}
    for relation in relations(context):
        with suppress(Rejected):
            bound = UNIT if relation.op in ("=", "!=") else context.algebra.value(margin(relation)[0])
            # The range of a sampled index says nothing of the other parameters.
            is_idle = relation.is_random and not all(atom in used for atom in bound.atoms)
            if all(map(eligible, bound.atoms)) and not is_idle:
                bounds.append(cleared(context, bound, bound.atoms if len(bound.top) > 1 else ())[0])
    for p in {p: None for value in values for p in value.bottom}:
        if all(map(eligible, p.atoms)) and (len(p.atoms) > 1 or min(p.top.values()) < 0 or max(p.top)[0][1] > 1):
            bounds.append(-p if sign(p) == NEGATIVE else p)
    atoms = set(filter(eligible, used))
    atoms |= {each for atom in atoms if atom.cycle for each in atom.cycle[1].atoms if eligible(each)}
    for _ in range(2):
        atoms = atoms.union(*[bound.atoms for bound in bounds if not atoms.isdisjoint(bound.atoms)])
    bounds = [bound for bound in bounds if atoms.issuperset(bound.atoms)]
    for atom in sorted(atoms):
        least = min([n for value in values for m in value.top for a, n in m if a == atom and 0 < n < 1], default=1)
        power = monomial_value(((atom, least),))
        bounds += [power, -power] if atom.cycle or sign(power - UNIT) & NEGATIVE else [power - UNIT]
    signed = [each for each in bounds if each.atoms and sign(each) != NIL and within(sign(each), NONNEGATIVE)]
    generators = tuple({each.scaled(1 / abs(each.top[max(each.top)])): None for each in signed})
    return Parameters(frozenset(atom for each in generators for atom in each.atoms), generators)


def evaluated(value: Value, samples: dict[Atom, NDArray[np.float64]], size: int) -> NDArray[np.float64]:
    found = np.zeros(size)
    for monomial, c in value.top.items():
        found = found + float(c) * np.prod([samples[atom] ** float(n) for atom, n in monomial], axis=0)
    for p, n in value.bottom.items():
        found = found / evaluated(p, samples, size) ** n
    return found


def sampled(parameters: Parameters, wanted: int) -> tuple[dict[Atom, NDArray[np.float64]], int]:
    """Allowed values of the parameters, spread over several orders of size, and how many were found."""
    random, size = np.random.default_rng(0), 4000
    samples: dict[Atom, NDArray[np.float64]] = {}
    with np.errstate(all="ignore"):
        for atom in sorted(atoms_in(tuple(parameters.atoms))):
            if atom.kind == "root" and set(atom.args[0].atoms) <= set(samples):
                samples[atom] = evaluated(atom.args[0], samples, size)
            else:
                samples[atom] = np.exp(random.normal(0, 1.2, size)) * random.choice([1, 1, 1, -1], size)
        allowed = np.ones(size, dtype=bool)
        for generator in parameters.generators:
            allowed &= evaluated(generator, samples, size) > 0
    chosen = np.flatnonzero(allowed)[:wanted]
    return {atom: values[chosen] for atom, values in samples.items()}, len(chosen)
