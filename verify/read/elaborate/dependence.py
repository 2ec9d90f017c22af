"""A derivative, sum or integral holds all other variables fixed: a guess where a hypothesis ties one to its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from verify.read.elaborate.cursor import Notes
from verify.terms import (
    And,
    Apply,
    At,
    Average,
    Call,
    Definition,
    Distributed,
    Entry,
    Every,
    Expectation,
    Family,
    Fold,
    ForAll,
    Function,
    Grad,
    Hess,
    Implies,
    Integral,
    Minimizes,
    Node,
    Or,
    Prop,
    Recurrence,
    Rel,
    Sym,
    Term,
    Total,
    conjuncts,
    walk,
)

Variable: TypeAlias = Sym | Family | Function


def note_dependence(notes: Notes, goal: Prop, hypotheses: Sequence[Prop], redefined: Iterable[Node]) -> None:
    """`redefined` are free by the context lines, though the document defines them."""
    notes.guesses += _held_in_sums(goal, hypotheses, notes.evaluated)
    taken = [(_reals(body) | _functions(body), _reals(by)) for body, by in notes.derivatives]
    for node in walk(goal):
        if isinstance(node, Grad | Hess) and isinstance(f := node.function, Definition):
            taken.append((_reals(f.body) | _functions(f.body), set(f.params)))
    if not taken:
        return
    rests_on: defaultdict[Variable, set[Variable]] = defaultdict(set)
    tied: defaultdict[Variable, set[Variable]] = defaultdict(set)
    for subject, others in (each for hypothesis in hypotheses for each in _equations(hypothesis)):
        if subject is not None:
            rests_on[subject] |= others
        else:
            for each in others:
                tied[each] |= others
    for inside, moving in taken:
        names = " and ".join(sorted(each.name for each in moving))
        for held in sorted(inside - moving, key=lambda each: each.name):
            reason = f"the derivative holds {held.name} fixed, though it depends on {names}"
            if (held in redefined and not isinstance(held, Function)) or moving & _reached(held, rests_on):
                advice = "derivatives through a recurrence are not checked" if isinstance(held, Family) else ""
                notes.guesses.append(f"{reason}; {advice or 'give it by `define`'}")
            elif moving & _reached(held, tied) and (notes.has_total_derivative or not inside & moving):
                notes.guesses.append(f"{reason} through an assumed equation; give it by `define`")
            elif moving & _reached(held, tied) and notes.has_layout:
                notes.doubts.append(f"{reason} through an assumed equation; give it by `define`")


def _held_in_sums(goal: Prop, hypotheses: Sequence[Prop], evaluated: list[tuple[Term, Sym]]) -> Iterator[str]:
    """The y of y = 2x, or the mean of a value whose law has x, in a sum, integral or mean over x, or at a set x."""
    rests_on: defaultdict[Variable, set[Variable]] = defaultdict(set)
    tied: defaultdict[Variable, set[Variable]] = defaultdict(set)
    drawn = set()
    for hypothesis in conjuncts(*hypotheses):
        if isinstance(hypothesis, Rel) and hypothesis.op == "=":
            for each in (linked := _symbols(hypothesis) & _reals(hypothesis)):
                tied[each] |= linked
        match hypothesis:
            case Distributed(Sym() as subject, law):
                rests_on[subject] |= _symbols(law)
                drawn.add(subject)
            case Rel(Sym() as subject, "=", other) | Rel(other, "=", Sym() as subject):
                rests_on[subject] |= _symbols(other)
        for whole, others in _equations(hypothesis):
            if isinstance(whole, Family | Function):
                rests_on[whole] |= others & hypothesis.free
    binders = [each for each in walk(goal) if isinstance(each, Fold | Integral | Total | Average)] if hypotheses else []
    moved = [(each.body, each.index if isinstance(each, Fold) else each.variable) for each in binders]
    run = {each.sequence for each in hypotheses if isinstance(each, Recurrence)}
    for body, x in (*moved, *evaluated):
        averaged = {each for mean in walk(body) if isinstance(mean, Expectation) for each in mean.free}
        inside = _symbols(body) | _reals(body) | _functions(body)
        for held in sorted((inside - {x}) - (drawn - averaged), key=lambda each: each.name):
            reached = _reached(held, rests_on) | (_reached(held, tied) if x.kind == "real" else set())
            is_member = any(x.name.startswith(f"{each.name}_") for each in reached & run)
            if is_member or x.name in {each.name for each in reached if isinstance(each, Sym)}:
                advice = "write it out" if held in run else "give it by `define`"
                yield f"{held.name} would be held fixed, though it depends on {x.name}; {advice}"


def _functions(node: Node) -> set[Variable]:
    return {each for each in node.free if isinstance(each, Function)}


def _symbols(node: Node) -> set[Variable]:
    return {each for each in node.free if isinstance(each, Sym)}


def note_slots(notes: Notes, body: Term, wrt: Iterable[Term], *, is_total: bool) -> None:
    """In ∇_x g(u, v) and ∇_x g(x, h(x)), the x may only name an argument of g."""
    if is_total or not isinstance(body, Apply):
        return
    if isinstance(f := body.function, Definition):
        args = [arg for arg, param in zip(body.args, f.params, strict=True) if param.kind == "real"]
    else:
        call = Call.of(f, body.args[0])
        args = [*call.args[call.whole.first is not None :]]
    for by in (each for each in wrt if isinstance(each, Sym) and each.shape in [arg.shape for arg in args]):
        reason = f"{by.name} may name an argument of {f.name}, and not the variable in it"
        may_name = not isinstance(f, Definition) or by.name in [param.name for param in f.params]
        if may_name and by not in body.free and (args[1:] or not body.is_scalar):
            notes.guesses.append(reason)
        elif by in args and (sum(by in each.free for each in args) > 1 or _is_in_another_slot(by, body)):
            notes.doubts.append(reason)


def _is_in_another_slot(by: Sym, call: Apply) -> bool:
    """The x of g(y, x), where g(x, y) is defined."""
    params = call.function.params if isinstance(call.function, Definition) else ()
    return any(param.name == by.name and arg is not by for param, arg in zip(params, call.args, strict=False))


def tied_to(x: Sym, hypotheses: Iterable[Prop]) -> set[Variable]:
    """The other variables that assumed equations link with x."""
    tied: defaultdict[Variable, set[Variable]] = defaultdict(set)
    for subject, others in (each for hypothesis in hypotheses for each in _equations(hypothesis)):
        for each in others if subject is None else (subject,):
            tied[each] |= others
    return {each for each in list(tied) if each is not x and x in _reached(each, tied)}


def _reals(node: Node) -> set[Variable]:
    return {each for each in node.free if isinstance(each, Family) or getattr(each, "kind", "") == "real"}


def _equations(hypothesis: Prop) -> Iterator[tuple[Variable | None, set[Variable]]]:
    """Each equation as the variable that it gives a value to, if one stands alone on a side, and the others in it.

    It comes once more with None, and all its variables.
    """
    match hypothesis:
        case Recurrence():
            yield hypothesis.sequence, _reals(hypothesis.body)
        case Distributed(subject, law):
            yield _variable(subject), _reals(law)
        case Minimizes(point, function):
            yield from ((each, _reals(function)) for each in _reals(point))
        case Rel(left, "=", right):
            alone = [(_variable(side), other) for side, other in ((left, right), (right, left)) if _variable(side)]
            yield from ((subject, _reals(other)) for subject, other in alone)
            yield None, _reals(hypothesis)
        case ForAll(x, Rel(Apply(Function() as f, point), "=", other) as rule) if point[0] is x:
            yield f, _reals(other) - {x}
            yield from _equations(rule)
        case ForAll(_, body) | Every(_, _, _, body) | Implies(_, body):
            yield from _equations(body)
        case And(parts) | Or(parts):
            yield from (each for part in parts for each in _equations(part))


def _variable(side: Node) -> Variable | None:
    match side:
        case At(whole) | Entry(whole):
            return _variable(whole)
    return side if isinstance(side, Sym | Family) else None


def _reached(start: Variable, edges: defaultdict[Variable, set[Variable]]) -> set[Variable]:
    found, waiting = set[Variable](), [start]
    while waiting:
        new = edges[waiting.pop()] - found
        found |= new
        waiting += new
    return found
