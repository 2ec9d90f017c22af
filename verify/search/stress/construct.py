"""Move drawn states until they meet the hypotheses.

A hypothesis with a variable alone on one side places that variable directly, in an order that keeps earlier ones
in place. Newton's method solves what is left, such as equations and bounds on norms.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from verify import terms as t
from verify.search.stress.duals import Array
from verify.search.stress.inputs import Condition, Layout
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Batch, Key
from verify.search.stress.problem import LEAST

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
NEWTON_STEPS, NEWTON_WIDTH, NEWTON_LANES, NUDGE = 12, 150, 1200, 1e-7
STRIDES = np.array([1, 2, 0.5, 0.1])  # twice Newton's step is what a double root needs


@dataclass(frozen=True)
class Rule:
    """`key` stands in a relation to `others[0]`, is "in" the set `others`, or has a quality."""

    key: Key
    op: str
    others: tuple[t.Term, ...]
    condition: Condition


class Constructor:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        options = [list(self._rules(condition)) for condition in layout.conditions]
        rank = {variable: k for k, variable in enumerate(_in_order(layout.variables, options))}

        def place(key: Key) -> tuple[int, float]:
            return (rank[key], 0) if isinstance(key, t.Sym) else (rank[key[0]], np.inf if key[1] is None else key[1])

        self.rules: dict[Key, list[Rule]] = {key: [] for key in sorted(layout.slots, key=place)}
        self.has_equations = False
        for condition, rules in zip(layout.conditions, options, strict=True):
            if rules:
                rule = max(rules, key=lambda each: place(each.key))
                self.rules[rule.key].append(rule)
            self.has_equations |= not rules and _is_equation(condition.prop)
        for rules in reversed(self.rules.values()):
            for implied in _implied(rules):
                if choices := list(self._rules(implied)):
                    rule = max(choices, key=lambda each: place(each.key))
                    self.rules[rule.key] += [rule] * (rule not in self.rules[rule.key])
        self.whole = {
            key
            for key, rules in self.rules.items()
            if getattr(key, "kind", "real") != "real" or any(rule.op == "integer" for rule in rules)
        }
        self.movable = np.ones(layout.width)
        for key, rules in self.rules.items():
            if key in self.whole or any(rule.op == "in" for rule in rules):
                self.movable[layout.slots[key].columns] = 0

    def _rules(self, condition: Condition) -> Iterator[Rule]:
        options: list[tuple[t.Term, str, tuple[t.Term, ...]]] = []
        match condition.prop:
            case t.Rel(left, op, right):
                options = [(left, op, (right,)), (right, MIRRORED[op], (left,))]
            case t.Is(subject, quality):
                options = [(subject, quality, ())]
            case t.Or((t.Rel(subject), *_) as parts):
                values = [p.right for p in parts if isinstance(p, t.Rel) and (p.left, p.op) == (subject, "=")]
                options = [(subject, "in", tuple(values))] if len(values) == len(parts) else []
        for subject, how, others in options:
            if (key := self.layout.key(subject, condition)) is not None and subject not in set(t.walk(*others)):
                yield Rule(key, how, others, condition)

    def draw(self, rng: np.random.Generator, lanes: int) -> Array:
        """Only states that meet the hypotheses, so there may be fewer than `lanes`."""
        states = self.layout.draw(rng, lanes)
        for key in (key for key in self.rules if key in self.whole):
            spread = np.floor(np.exp(rng.uniform(0, 1, lanes) ** 2 * np.log(30_000)))
            column = self.layout.slots[key].columns.start
            states[lanes // 2 :, column] = spread[lanes // 2 :]
        return np.asarray(states[self.construct(states, rng)])

    def construct(self, states: Array, rng: np.random.Generator | None = None, held: Array | None = None) -> Array:
        """Changes `states`, and says which now meet the hypotheses.

        A value out of range is drawn again with `rng`, or else moved to the edge. Newton leaves `held` columns alone.
        """
        self._place(states, rng)
        met = self.layout.met(states)
        if met.mean() >= (1 if self.has_equations else 0.7) or not 0 < self.layout.width <= NEWTON_WIDTH:
            return met
        movable = self.movable * np.ones_like(states) * (1 if held is None else ~held)
        beyond = np.full(len(states), 0.01) if rng is None else rng.choice([1e-3, 0.1, 0.5], len(states))
        probed = any(isinstance(each.prop, t.Has | t.Minimizes | t.ForAll) for each in self.layout.conditions)
        lanes = np.flatnonzero(~met)[: max(NEWTON_LANES // (self.layout.width * (10 if probed else 1)), 6)]
        for step in range(NEWTON_STEPS):
            moved = self._newton(states[lanes], movable[lanes], beyond[lanes])
            self._place(moved, rng)
            states[lanes], was_met = moved, met[lanes]
            met[lanes] = self.layout.met(moved)
            # An equation gets one step more than it needs, which takes it to the last digit.
            lanes = lanes[~(met[lanes] & (was_met | (not self.has_equations))) & np.isfinite(moved).all(axis=1)]
            if len(lanes) <= (len(states) // 4 if step >= 3 and rng is not None else 0):
                break
        return met

    def _place(self, states: Array, rng: np.random.Generator | None) -> None:
        layout = self.layout
        values = layout.batch(states).values
        for key, rules in self.rules.items():
            if not rules and key not in self.whole:
                continue
            batch, x = Batch(values, layout.functions, layout.problem.recurrences, layout.allowance), values[key]
            given = [(rule.op, [rule.condition.frame(batch).value(other) for other in rule.others]) for rule in rules]
            if (least := LEAST.get(getattr(key, "kind", "real"))) is not None:
                x[:] = np.where(x < least, -x if rng else least, x)
                given.append((">=", [np.full_like(x, least)]))
            if key in self.whole:
                x[:] = _whole(x, given)
            elif any(op[0] in "<>" for op, _ in given):
                x[:] = _within(x, given, rng)
            for rule, (op, others) in zip(rules, given, strict=False):
                if op[0] not in "<>":
                    x[:] = _shaped(x, op, others, margin(rule.condition.frame(batch), rule.condition.prop) >= 0, rng)

    def _residuals(self, states: Array) -> tuple[Array, Array]:
        """A row for each state, and which columns are equations. The others are to be made nonnegative."""
        batch = self.layout.batch(states)
        columns, equations = [], []
        for condition in self.layout.conditions:
            frame, prop = condition.frame(batch), condition.prop
            if isinstance(prop, t.Rel) and prop.op == "=":
                difference = frame.value(prop.left) - frame.value(prop.right)
                found = difference.reshape(len(difference), -1)
            else:
                found = margin(frame, prop, relative=False)[:, None]
            columns.append(found + np.zeros((len(states), 1)))
            equations += [_is_equation(prop)] * found.shape[1]
        return np.hstack(columns), np.array(equations)

    def _newton(self, states: Array, movable: Array, beyond: Array) -> Array:
        """The shortest step that would settle what is violated. Large entries move most, which tends to keep signs."""
        lanes, width = states.shape
        weights = np.sqrt(np.abs(states) + 1e-3) * movable
        nudged = states[:, None] + NUDGE * np.vstack([np.zeros(width), np.eye(width)]) * weights[:, None]
        residuals, equations = self._residuals(nudged.reshape(-1, width))
        residuals = np.nan_to_num(residuals.reshape(lanes, width + 1, -1), posinf=0, neginf=0).clip(-1e100, 1e100)
        now = residuals[:, 0]
        active = equations | (now < 0)
        jacobian = (residuals[:, 1:] - now[:, None]).swapaxes(1, 2) / NUDGE * active[..., None]
        wanted = np.where(equations, -now, beyond[:, None] * np.maximum(-now, 0.1) - now) * active
        self.layout.allowance.spend(50 + jacobian.size * min(jacobian.shape[1:]) // 1000)
        step = weights * (np.linalg.pinv(jacobian, rcond=1e-7) @ wanted[..., None])[..., 0]
        tried = states[:, None] + STRIDES[:, None] * step[:, None]
        after = self._residuals(tried.reshape(-1, width))[0]
        faults = (np.where(equations, after, np.minimum(after, 0)) ** 2).sum(axis=1).reshape(lanes, -1)
        return np.asarray(tried[np.arange(lanes), np.nan_to_num(faults, nan=np.inf).argmin(axis=1)])


def _implied(rules: list[Rule]) -> Iterator[Condition]:
    """A variable has room only if its lower bounds are below its upper bounds, which binds earlier variables."""
    for low, high in product(rules, rules):
        if ">" in low.op and "<" in high.op and not low.condition.indices + high.condition.indices:
            yield Condition(t.Rel(low.others[0], "<=" if (low.op, high.op) == (">=", "<=") else "<", high.others[0]))


def _is_equation(prop: t.Prop) -> bool:
    return isinstance(prop, t.Rel) and prop.op == "="


def _in_order(variables: list[Any], options: list[list[Rule]]) -> list[Any]:
    """Each variable after those that its own bounds are made of, as far as that can be."""
    needs: dict[Any, set[Any]] = {variable: set() for variable in variables}
    for rule in (rules[0] for rules in options if len(rules) == 1):
        variable = rule.key if isinstance(rule.key, t.Sym) else rule.key[0]
        needs[variable].update(free for other in rule.others for free in other.free if free is not variable)
    ordered: list[Any] = []
    while needs:
        ordered.append(next((v for v in needs if needs.keys().isdisjoint(needs[v])), next(iter(needs))))
        del needs[ordered[-1]]
    return ordered


def _whole(x: Array, given: list[tuple[str, list[Array]]]) -> Array:
    x = np.round(x)
    for op, others in given:
        if op in ("<", "<="):
            x = np.fmin(x, np.floor(others[0]) if op == "<=" else np.ceil(others[0]) - 1)
        elif op in (">", ">="):
            x = np.fmax(x, np.ceil(others[0]) if op == ">=" else np.floor(others[0]) + 1)
    return x


def _within(x: Array, given: list[tuple[str, list[Array]]], rng: np.random.Generator | None) -> Array:
    ends = {op: np.full_like(x, np.inf if "<" in op else -np.inf) for op in ("<", "<=", ">", ">=")}
    for op, others in given:
        if op in ends:
            ends[op] = (np.fmin if "<" in op else np.fmax)(ends[op], others[0])
    low, high = np.fmax(ends[">"], ends[">="]), np.fmin(ends["<"], ends["<="])
    open_low, open_high = ends[">"] == low, ends["<"] == high
    inside = (x > ends[">"]) & (x >= ends[">="]) & (x < ends["<"]) & (x <= ends["<="])
    if rng is None:
        share, sliver = (x >= high).astype(float), np.full_like(x, 1e-3)
    else:
        plain = rng.choice([0, 0, 1, 1, 1, 0.5, 0.5, 0.25, 0.75, 0.1, 0.9], x.shape)
        share = np.where(rng.random(x.shape) < 0.7, plain, np.round(rng.random(x.shape), 2))
        sliver = 10.0 ** -rng.choice([1, 1, 1, 2, 2, 3, 5, 8], x.shape)
    share = np.where((share == 0) & open_low, sliver, np.where((share == 1) & open_high, 1 - sliver, share))
    edge, side, is_open = np.where(low > -np.inf, low, high), np.where(low > -np.inf, 1, -1), open_low & open_high
    away = np.abs(x - edge) * (share if rng else is_open)
    outward = edge + side * np.where(is_open & (away == 0), 1, away)
    return np.where(inside, x, np.where(np.isfinite(high - low), low * (1 - share) + high * share, outward))


def _shaped(x: Array, op: str, others: list[Array], holds: Array, rng: np.random.Generator | None) -> Array:
    changed = x
    match op:
        case "=":
            return np.broadcast_to(others[0], x.shape)
        case "!=":
            changed = x + (1 if rng is None else rng.choice([1, -1, 0.5], (len(x), 1, 1)))
        case "in":
            choices = np.stack([np.broadcast_to(other, x.shape) for other in others])
            nearest = np.abs(choices - x).sum(axis=(-2, -1)).argmin(axis=0)
            changed = choices[nearest if rng is None else rng.integers(len(others), size=len(x)), np.arange(len(x))]
        case "symmetric":
            changed = np.triu(x) + np.triu(x, 1).swapaxes(1, 2)
        case "positive semidefinite" | "positive definite":
            mirrored, strictly = _shaped(x, "symmetric", [], holds, rng), op == "positive definite"
            definite = np.linalg.eigvalsh(np.nan_to_num(mirrored))[:, :1, None] > (1e-6 if strictly else -1e-12)
            changed = np.where(definite, mirrored, x @ x.swapaxes(1, 2) + strictly * np.eye(x.shape[1]))
        case "invertible":
            changed = x + (1 + np.abs(x).sum(axis=2).max(axis=1))[:, None, None] * np.eye(x.shape[1])
    return np.where(holds[:, None, None], x, changed)
