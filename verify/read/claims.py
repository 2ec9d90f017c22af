"""From a link to a claim: its goal, and the hypotheses that bear on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from verify.read.algebra import is_unknown, need_sizes
from verify.read.chains import Link
from verify.read.conditions import why_a_condition
from verify.read.errors import Unreadable
from verify.read.indices import index_uses, range_conditions
from verify.read.names import Name, names_in
from verify.read.parser import Parser
from verify.read.scope import Defined, Entry, Hypothesis, Resolved, Scope, subjects
from verify.read.statements import add_premises, read_statement
from verify.read.term_size import check_size
from verify.terms import (
    Apply,
    At,
    Claim,
    Definition,
    Family,
    Fold,
    Function,
    Grad,
    Has,
    Hess,
    Identity,
    Node,
    Num,
    Prop,
    Rel,
    Sym,
    Term,
    substitute,
    variables,
    walk,
)
from verify.terms import Entry as Component
from verify.terms.printing.text import text


@dataclass(frozen=True)
class Reading:
    claim: Claim
    doubts: tuple[str, ...]  # reasons why the author may mean something weaker
    warnings: tuple[str, ...]
    least: Sym | None
    condition_because: str


def read_link(link: Link, scope: Scope, least: Name | None = None) -> Reading:
    states = scope.states()
    p = Parser(link.tokens, scope)
    p.notes.has_components = any(token.text in (r"\partial", r"\delta") for token in link.tokens)
    constant = None
    if least is not None:
        constant = known if isinstance(known := p.find(least.key), Sym) and known.is_scalar else Sym(str(least))
        p.bound = p.binding(least, constant)
    goal, setting = read_statement(p, link.tokens, link.conditions)
    warnings = tuple(dict.fromkeys(p.notes.warnings))
    add_premises(p, link.premises, setting)
    goal, *premises = _with_delta_sizes([goal, *setting.premises])
    for prop in (goal, *premises):
        check_size(prop)
        need_sizes(prop, link.sign)
    implied = [state.meaning for entry, state in states if entry.role == "implicit" and isinstance(state, Resolved)]
    indices = [*p.notes.free_indices.values(), *(s for s in implied if isinstance(s, Sym) and s.kind == "natural")]
    # Whoever writes x_{t-1} means t ≥ 1.
    steps = [each for each in variables(goal) if isinstance(each, Sym) and each.kind == "natural"]
    started = [each for each in range_conditions(steps, goal) if isinstance(each, Rel) and isinstance(each.left, Num)]
    premises = [*range_conditions(indices, goal, *premises), *started, *premises]
    resolved = [state for _, state in states if isinstance(state, Resolved)]
    hypotheses, connected = _connected([each for state in resolved for each in state.hypotheses], [goal, *premises])
    props = [*(each.prop for each in hypotheses), *premises]
    claim = Claim(tuple(dict.fromkeys([*props, *_differentiability(goal, props)])), goal)
    doubts = [*link.doubts, *p.notes.doubts, *(f"a condition is unreadable: {error}" for error in setting.unread)]
    doubts += [*_index_doubts(goal, [*p.notes.free_indices.values()]), *_generality_doubts(goal, hypotheses)]
    doubts += [f"{name} stands both with and without its argument" for name in p.notes.bare & p.notes.applied]
    doubts += _dependence_doubts(goal, props)
    doubts += _context_doubts(scope, states, claim, connected)
    return Reading(
        claim, tuple(doubts), warnings, constant if constant in goal.free else None, why_a_condition(p, link, goal)
    )


def _with_delta_sizes(props: list[Prop]) -> list[Prop]:
    """Kronecker's δ is as large as the range of its indices."""
    ends: dict[Term, Term] = {node.index: node.last for node in walk(*props) if isinstance(node, Fold)}
    ends |= {u.index: u.last for u in index_uses(*props) if u.last and not any(map(is_unknown, u.last.free))}
    sizes: dict[object, Term] = {}
    for node in walk(*props):
        if isinstance(node, Component) and isinstance(node.operand, Identity) and is_unknown(node.operand.shape[0]):
            lasts = {ends[index] for index in (node.row, node.column) if index in ends}
            sizes |= {node.operand.shape[0]: lasts.pop()} if len(lasts) == 1 else {}
    return [substitute(prop, sizes) for prop in props]


def _connected(hypotheses: list[Hypothesis], goals: Sequence[Prop]) -> tuple[list[Hypothesis], set[Node]]:
    """The hypotheses that bear on the goals, in the order written, and all their variables."""
    reached: set[Node] = set().union(*(goal.free for goal in goals))
    rests_on: dict[Node, set[Node]] = {}
    for each in hypotheses:
        if isinstance(each.subject, Family):
            rests_on.setdefault(each.subject, set()).update(each.about)
    about = [frozenset([h.subject]) if h.subject else _closure(h.about, rests_on) for h in hypotheses]
    kept: set[int] = set()
    while new := [n for n, own in enumerate(about) if n not in kept and not (own and reached.isdisjoint(own))]:
        kept.update(new)
        reached.update(*(hypotheses[n].prop.free for n in new))
    return [hypotheses[n] for n in sorted(kept)], reached


def _closure(own: frozenset[Node], rests_on: dict[Node, set[Node]]) -> frozenset[Node]:
    """An assumption on an iterate also bears on the function and the step size that made it."""
    while rests_on and (wider := own.union(*(rests_on.get(each, ()) for each in own))) != own:
        own = wider
    return own


def _differentiability(goal: Prop, hypotheses: list[Prop]) -> list[Prop]:
    """Whoever writes ∇f takes it to exist, except that a convex Lipschitz function has subgradients."""
    orders: dict[Function, int] = {}
    through_formula: set[Function] = set()
    for node in walk(goal, *hypotheses):
        if isinstance(node, Grad | Hess):
            order = 1 + isinstance(node, Hess)
            uses = [(node.function, 0)] if isinstance(node.function, Function) else _varying_uses(node.function)
            for function, own in uses:
                orders[function] = max(orders.get(function, 0), order + own)
                through_formula |= {function} - {node.function}
    found: list[Prop] = []
    for function, order in orders.items():
        classes = {each.property for each in hypotheses if isinstance(each, Has) and each.function is function}
        subgradient = {"convex", "lipschitz"} <= classes and function not in through_formula
        if order > 1:
            found.append(Has(function, "twice differentiable"))
        elif not subgradient and not classes & {"smooth", "twice differentiable"}:
            found.append(Has(function, "differentiable"))
    return found


def _varying_uses(definition: Definition) -> list[tuple[Function, int]]:
    """The unknown functions in a formula, each with how often it is already differentiated there."""
    uses = (node for node in walk(definition.body) if isinstance(node, Apply | Grad | Hess))
    return [(use.function, int(not isinstance(use, Apply))) for use in uses if isinstance(use.function, Function)]


def _index_doubts(goal: Prop, indices: list[Sym]) -> Iterator[str]:
    for index in indices:
        if len({use.last for use in index_uses(goal) if use.index is index}) > 1:
            yield f"{index.name} is not declared, and indexes things of different lengths"


def _dependence_doubts(goal: Prop, hypotheses: list[Prop]) -> Iterator[str]:
    """A derivative by x holds y fixed, even where y = 2x is assumed."""
    formulas = [n.function for n in walk(goal) if isinstance(n, Grad | Hess) and isinstance(n.function, Definition)]
    for each in hypotheses if formulas else ():
        if isinstance(each, Rel) and each.op == "=" and isinstance(each.left, Sym):
            varying = (f for f in formulas if each.left in f.free and not each.right.free.isdisjoint(f.params))
            yield from (f"the derivative holds {text(each.left)} fixed; give it by `define`" for _ in varying)


def _generality_doubts(goal: Prop, hypotheses: list[Hypothesis]) -> Iterator[str]:
    """An assumption on x_t holds for that one t, though its author may mean every t."""
    for each in hypotheses:
        own = [node for node in walk(each.prop) if _is_general(node, each)] if each.subject is None else []
        heads = {node.children[0] for node in own}
        uses = (node for node in walk(goal) if isinstance(node, At | Apply | Grad) and node.children[0] in heads)
        if any(use not in walk(each.prop) for use in uses):
            yield f"{text(each.prop)} is assumed at one point only; add `for all` if it holds at each"


def _is_general(node: Node, hypothesis: Hypothesis) -> bool:
    match node:
        case At(_, index):
            return any(getattr(s, "kind", "") == "natural" and s in hypothesis.prop.free for s in index.free)
        case Apply(Function(), (Sym() as point,)) | Grad(Function(), Sym() as point):
            return not hypothesis.pointwise and point in hypothesis.prop.free
    return False


def _context_doubts(
    scope: Scope, states: list[tuple[Entry, Resolved | Unreadable]], claim: Claim, connected: set[Node]
) -> Iterator[str]:
    used = set(walk(claim))
    for entry, state in states:
        if isinstance(state, Resolved):
            meaning = state.meaning.definition if isinstance(state.meaning, Defined) else state.meaning
            if (doubt := state.doubt or entry.doubt) and (
                meaning in used or any(each.prop in used for each in state.hypotheses)
            ):
                yield doubt
        elif entry.role == "assume" and (not (about := _mentioned(scope, entry)) or about & connected):
            yield f"{entry.origin} is unreadable: {state}"


def _mentioned(scope: Scope, entry: Entry) -> set[Node]:
    found: set[Node] = set()
    for name in names_in(entry.tokens):
        for key in (name.key, Name(name.head).key, *map(name.family_key, name.scripts)):
            with suppress(Unreadable):
                meaning = scope.find(key, name.font)
                if meaning is not None:
                    found |= subjects(meaning.definition if isinstance(meaning, Defined) else meaning)
    return found
