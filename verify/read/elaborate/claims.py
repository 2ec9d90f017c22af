"""From a link to a claim: its goal, and the hypotheses that bear on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from verify.read.context.entries import (
    Defined,
    Entry,
    Hypothesis,
    Origin,
    Resolved,
    Used,
    with_their_uses,
)
from verify.read.context.scope import Scope, links_of
from verify.read.elaborate.algebra import need_sizes, of_any_size
from verify.read.elaborate.angles import drop_unlikely_degrees
from verify.read.elaborate.bases import drop_unlikely_bases
from verify.read.elaborate.conditions import why_a_condition
from verify.read.elaborate.constants import ranges_of
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import note_dependence
from verify.read.elaborate.differentials import note_differentials
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.finite_sets import not_empty
from verify.read.elaborate.folds import may_run_over_pairs
from verify.read.elaborate.general_premises import for_every_place, scope_doubts
from verify.read.elaborate.habits import note_faces, note_labels, note_lists, note_summation, note_triple_bars
from verify.read.elaborate.indices import index_uses, range_conditions
from verify.read.elaborate.limits import note_limits
from verify.read.elaborate.matrices import note_entrywise
from verify.read.elaborate.opaque import note_unknowns
from verify.read.elaborate.outcomes import as_meant, null_event_doubts
from verify.read.elaborate.overreach import from_the_start, note_overreach
from verify.read.elaborate.own_ranges import reaches_past, type_guesses
from verify.read.elaborate.qualities import with_zero_as_stated
from verify.read.elaborate.restricted_folds import BOTH
from verify.read.elaborate.side_conditions import note_side_conditions
from verify.read.elaborate.smoothness import differentiability
from verify.read.elaborate.spaces import space_doubts
from verify.read.elaborate.statements import Setting, read_statement
from verify.read.elaborate.unknown_densities import with_sums_known
from verify.read.elaborate.variation import rewritten
from verify.read.errors import Unreadable
from verify.read.forks import Forks
from verify.read.shapes.solver import is_unknown
from verify.read.syntax.links import Link
from verify.read.syntax.names import (
    Name,
    key_of,
    names_in,
)
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.term_size import check_size
from verify.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    At,
    Call,
    Cases,
    Claim,
    Definition,
    Family,
    Fold,
    Function,
    Grad,
    Identity,
    Node,
    Num,
    Prop,
    Rel,
    ShapeError,
    Sym,
    Term,
    rel,
    surely,
    variables,
    walk,
)
from verify.terms import Entry as Component
from verify.terms.node import nodes_in
from verify.terms.printing.text import text

SLOTS = ("_#", "^(#)", "^[#]")


@dataclass(frozen=True)
class Reading:
    claim: Claim
    doubts: tuple[str, ...]  # reasons why the author may mean something weaker
    guesses: tuple[str, ...]  # reasons why the author may mean something else
    warnings: tuple[str, ...]
    least: Sym | None
    condition_because: str
    lines: tuple[Origin, ...]  # those that gave its names their meaning, or gave it a hypothesis
    named: tuple[Entry, ...]  # the lines of the names in its goal
    used: tuple[Used, ...]
    derivatives: tuple[tuple[Term, Term], ...]  # of what, and by what
    has_jacobian: bool = False
    other_layout: Claim | None = None  # with a column for each output in its Jacobians
    rivals: tuple[tuple[str, Claim], ...] = ()  # its other readings, each with its words


def read_link(
    link: Link,
    scope: Scope,
    least: Name | None = None,
    *,
    erratum: bool = False,
    turned: bool = False,
    takes_offsets: bool = False,
    forks: Forks | None = None,
) -> Reading:
    p = elaborator(scope)
    p.notes.may_broadcast, p.notes.turns_jacobians, p.notes.takes_offsets = not erratum, turned, takes_offsets
    notes, constant = p.notes, None
    notes.claimed, notes.whole, notes.forks = link, link.tokens, forks or Forks()
    notes.has_components = any(token.text in (r"\partial", r"\delta") for token in link.tokens)
    note_faces(p, link)
    note_lists(p, link)
    note_triple_bars(p, link)
    note_labels(p, link)
    note_differentials(p, link.tree)
    with scope.recording() as named:
        if least is not None:
            constant = known if isinstance(known := p.find(least.key), Sym) and known.is_scalar else Sym(str(least))
            p.bound = p.binding(least, constant)
        goal, setting = read_statement(p, link.tree, link.conditions, [parse(each) for each in link.premises])
    goal = with_sums_known(notes, goal)
    goal, *premises = _with_delta_sizes([of_any_size(goal), *setting.premises, *notes.implied, *not_empty(goal)])
    for prop in (goal, *premises):
        check_size(prop)
        need_sizes(prop, link.sign)
    premises = [*_implied_ranges(p, goal, premises), *premises]
    used = with_zero_as_stated(_hypotheses(p, setting, [goal, *premises]), premises, notes.forks)
    premises += for_every_place(premises, goal, notes.forks)
    assumed = [each.prop for _, each in used if not each.guess]
    premises += from_the_start(goal, assumed, notes.forks)
    ranges = ranges_of(notes.second_values, [*assumed, *premises])
    props = [*assumed, *premises, *ranges]
    stated = [*map(surely, assumed), *as_meant(premises, goal, assumed, notes.forks), *map(surely, ranges)]
    claim = Claim(tuple(dict.fromkeys([*stated, *differentiability(goal, props, notes.forks)])), goal)
    note_unknowns(p, claim)
    note_entrywise(notes, claim)
    note_limits(notes, claim)
    if any(each.name in notes.ordered_pairs for each in goal.free):
        notes.guesses.append(BOTH)
    entries = with_their_uses([*named, *(entry for entry, _ in used)])
    notes.forks.lines = entries
    notes.forks.met |= {fork: None for entry in entries for fork in entry.forks.met}
    drop_unlikely_bases(notes, claim)
    drop_unlikely_degrees(notes, claim)
    notes.doubts += [*setting.wide_premises, *(f"a condition is unreadable: {error}" for error in setting.unread)]
    notes.doubts += [
        *scope_doubts(premises, goal, setting.symbols),
        *_generality_doubts(goal, [each for _, each in used]),
        *_context_doubts(scope, entries, claim, used),
        *null_event_doubts(claim),
        *space_doubts(p, claim),
        *_unranged_limits(goal, premises, [*notes.free_indices.values()]),
    ]
    note_side_conditions(notes, link, goal, setting.premises)
    if not notes.paired.isdisjoint(notes.free_indices) or may_run_over_pairs(notes, goal):
        notes.guesses.append(r"\sum may run over both of its indices; give each its limits")
    notes.guesses += [*setting.wide_statement, *type_guesses(setting.beside)]
    notes.guesses += _index_guesses(goal, [*notes.free_indices.values()])
    notes.guesses += [
        f"{name} stands both with and without its argument" for name in sorted(notes.bare & notes.applied)
    ]
    notes.guesses += [
        f"in {e.origin}, {e.state.guess}" for e in entries if isinstance(e.state, Resolved) and e.state.guess
    ]
    notes.has_total_derivative |= any(entry.body.has_total_derivative for entry in entries if entry.body)
    redefined = [each for each in goal.free if (entry := scope.declaring(each)) and entry.doubt]
    notes.evaluated += [each for entry in entries for each in entry.evaluated]
    note_dependence(notes, goal, [*(each.prop for _, each in used), *premises], redefined)
    note_summation(p, link)
    note_overreach(notes, claim, entries, setting.symbols)
    return Reading(
        claim,
        (*link.doubts, *notes.doubts),
        (*link.guesses, *notes.guesses),
        tuple(dict.fromkeys(notes.warnings)),
        constant if constant in goal.free else None,
        why_a_condition(p, link, goal),
        tuple(dict.fromkeys(entry.origin for entry in entries)),
        tuple(named),
        tuple(used),
        tuple(notes.derivatives),
        has_jacobian=notes.has_jacobian,
    )


def _implied_ranges(p: Cursor, goal: Prop, premises: list[Prop]) -> list[Prop]:
    """An undeclared index ranges over what it indexes, and whoever writes x_{t-1} means t ≥ 1."""
    naturals = [each for each in variables(goal, *premises) if isinstance(each, Sym) and each.kind == "natural"]
    implied = [each for each in naturals if (entry := p.scope.declaring(each)) and entry.role == "implicit"]
    starts = range_conditions([each for each in naturals if each in goal.free], goal)
    started = [each for each in starts if isinstance(each, Rel) and isinstance(each.left, Num)]
    return [*range_conditions([*p.notes.free_indices.values(), *implied], goal, *premises), *started]


def _hypotheses(p: Cursor, setting: Setting, props: list[Prop]) -> list[Used]:
    """All that are connected to the statements, except those on a symbol that `for all` gives a range of its own."""

    def is_replaced(entry: Entry, hypothesis: Hypothesis) -> bool:
        is_rebound = not hypothesis.prop.free.isdisjoint(setting.rebound)
        if not (is_rebound or hypothesis.is_structural) and reaches_past(setting, hypothesis.prop):
            p.notes.doubts.append(f"the range beside it may be meant only where {text(hypothesis.prop)}")
            return True
        rebound = [symbol for symbol in setting.rebound if symbol in hypothesis.prop.free and symbol.kind != "count"]
        if hypothesis.is_structural or entry.role == "define" or not rebound:
            return False
        others = {each for each in hypothesis.prop.free - {*rebound} if getattr(each, "kind", "") != "count"}
        if others or not setting.rebound[rebound[0]]:
            p.notes.doubts.append(f"`for all {rebound[0].name}` may be meant only where {text(hypothesis.prop)}")
        return True

    used = p.scope.hypotheses(frozenset().union(*map(links_of, props)), is_replaced)
    for old in setting.retyped:
        if any(old in each.prop.free for _, each in used):
            p.notes.guesses.append(f"`for all {old.name}` changes its type, though other context lines rest on it")
    return used


def _with_delta_sizes(props: list[Prop]) -> list[Prop]:
    """Kronecker's δ is an entry of I where its indices run over 1..n, and otherwise 1 or 0 by cases."""
    deltas = [node for node in walk(*props) if _is_unsized_delta(node)]
    if not deltas:
        return props
    ranges: defaultdict[Term, set[tuple[Term, Term | None]]] = defaultdict(set)
    for use in index_uses(*props):
        ranges[use.index] |= set() if any(map(is_unknown, (use.last or ONE).free)) else {(use.first, use.last)}
    for node in walk(*props):
        if isinstance(node, Fold):
            ranges[node.index].add((node.first, node.last))

    def settled(node: Node) -> Term | None:
        if not isinstance(node, Component) or node not in deltas:
            return None
        (first, last), *others = ranges[node.row] | ranges[node.column] or [(ZERO, None)]
        with suppress(ShapeError):
            if first is ONE and last is not None and not others and ZERO not in (node.row, node.column):
                return Component(Identity((last, last)), node.row, node.column)
        return Cases(((rel(node.row, "=", node.column), ONE), (TRUE, ZERO)))

    return [rewritten(prop, settled) for prop in props]


def _is_unsized_delta(node: Node) -> bool:
    return isinstance(node, Component) and isinstance(node.operand, Identity) and is_unknown(node.operand.shape[0])


def _index_guesses(goal: Prop, indices: list[Sym]) -> Iterator[str]:
    for index in indices:
        if len({use.last for use in index_uses(goal) if use.index is index}) > 1:
            yield f"{index.name} is not declared, and indexes things of different lengths"


def _unranged_limits(goal: Prop, premises: list[Prop], indices: list[Sym]) -> Iterator[str]:
    """Who writes Σ_{j=1}^i with an undeclared i does not mean every integer."""
    ends = [end for node in walk(goal) if isinstance(node, Fold) for end in (node.first, node.last)]
    for index in indices:
        if any(index in end.free for end in ends) and not any(index in each.free for each in premises):
            yield f"{index.name} is a limit of a sum, and nothing says over what it ranges; declare it"


def _generality_doubts(goal: Prop, hypotheses: list[Hypothesis]) -> Iterator[str]:
    """An assumption on x_t holds for that one t, though its author may mean every t."""
    binders = [(node, x) for node in walk(goal) if node.binder for x in nodes_in(getattr(node, node.binder))]
    bound, ranging = {x for _, x in binders}, {x for node, x in binders if not isinstance(node, Definition)}
    uses = [node for node in walk(goal) if isinstance(node, At | Apply | Grad)]
    swept = {_head(use) for use in uses if use.free & ranging or use.is_random}
    for each in hypotheses:
        own = [node for node in walk(each.prop) if not each.is_structural and _is_general(node, each, swept)]
        heads = set(map(_head, own))
        if any(_head(use) in heads and (use not in walk(each.prop) or use.free & bound) for use in uses):
            yield f"{text(each.prop)} is assumed at one point only; add `for all` if it holds at each"


def _head(use: Node) -> Node:
    """Without the earlier arguments of a function."""
    if isinstance(use, Apply) and isinstance(use.function, Function):
        return Call.of(use.function, use.args[0]).whole
    return use.children[0]


def _is_general(node: Node, hypothesis: Hypothesis, swept: set[Node]) -> bool:
    """One point is of no use for a function that is `swept`: whose argument is random or runs over a range."""
    match node:
        case At(_, index):
            return any(getattr(s, "kind", "") == "natural" and s in hypothesis.prop.free for s in index.free)
        case Apply(Function(), (Sym() as point,)) | Grad(Function(), Sym() as point):
            prop = hypothesis.prop
            is_rule = isinstance(prop, Rel) and prop.op == "=" and point in prop.left.free & prop.right.free
            return (is_rule or _head(node) in swept or not hypothesis.pointwise) and point in prop.free
    return False


def _may_have_one_value(entry: Entry, claim: Claim) -> bool:
    """Of a family that is declared constant, where nothing is random."""
    is_family = isinstance(entry.state, Resolved) and isinstance(entry.state.meaning, Family)
    is_said = is_family and entry.origin.kind == "declared" and "constant" in entry.origin.text
    return is_said and all(getattr(each, "nature", "") != "random" for each in claim.free)


def _context_doubts(scope: Scope, entries: list[Entry], claim: Claim, used: list[Used]) -> Iterator[str]:
    yield from (f"in {entry.origin}, {each.guess}" for entry, each in used if each.guess)
    for entry in entries:
        if isinstance(entry.state, Resolved) and (doubt := entry.state.doubt or entry.doubt):
            yield doubt
        if _may_have_one_value(entry, claim):
            yield f"{entry.origin} only says that the members are not random; `assume` that they are equal"
    for entry in list(scope.unreadable):
        if not (about := _mentioned(scope, entry)) or about & claim.free:
            yield f"{entry.origin} is unreadable: {entry.state}"
            return


def _mentioned(scope: Scope, entry: Entry) -> set[Node]:
    """The variables of a line that could not be read, and so may follow no grammar."""
    found: set[Node] = set()
    names = [*names_in(parse(entry.tokens)), *(Name([token]) for token in entry.tokens if is_letter(token))]
    for name in names:
        for key in (name.key, *map(name.family_key, name.scripts), *(key_of(name.head, [slot]) for slot in SLOTS)):
            with suppress(Unreadable):
                if (meaning := scope.find(key, name.font)) is not None:
                    found |= (meaning.definition if isinstance(meaning, Defined) else meaning).free
    return found
