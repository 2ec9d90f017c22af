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
Taken: TypeAlias = tuple[set[Variable], set[Variable]]  # those under a derivative, and those that it is by


def note_dependence(notes: Notes, goal: Prop, hypotheses: Sequence[Prop], redefined: Iterable[Node]) -> None:
    """`redefined` are free by the context lines, though the document defines them."""
    notes.guesses += _held_in_sums(goal, hypotheses, notes.evaluated)
    taken = [(_reals(body) | _functions(body), _reals(by)) for body, by in notes.derivatives]
    _note_held(notes, [*taken, *_derivatives(goal)], hypotheses, redefined)
    # An assumed f'(x) = 0 says where x is, and ties nothing in f to it.
    plain = [each for each in hypotheses if not _derivatives(each)]
    _note_held(notes, _derivatives(*hypotheses), plain, ())


def _derivatives(*props: Prop) -> list[Taken]:
    functions = (each.function for each in walk(*props) if isinstance(each, Grad | Hess))
    return [(_reals(f.body) | _functions(f.body), set(f.params)) for f in functions if isinstance(f, Definition)]


def _note_held(notes: Notes, taken: list[Taken], hypotheses: Sequence[Prop], redefined: Iterable[Node]) -> None:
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
    drawn, on_the_right = set(), set()  # the b of A x = b is more likely data than a function of x
    for hypothesis in conjuncts(*hypotheses):
        match hypothesis:
            case Distributed(Sym() as subject, law):
                rests_on[subject] |= _symbols(law)
                drawn.add(subject)
            case Rel(Sym() as subject, "=", other) | Rel(other, "=", Sym() as subject):
                rests_on[subject] |= _symbols(other)
                on_the_right |= {subject} - {hypothesis.children[0]}
            case Minimizes(Sym() as subject, function):
                rests_on[subject] |= _reals(function)
        for whole, others in _equations(hypothesis):
            if isinstance(whole, Family | Function):
                rests_on[whole] |= others & hypothesis.free
            for each in others & hypothesis.free if whole is None else ():
                tied[each] |= others & hypothesis.free
    run = {each.sequence for each in hypotheses if isinstance(each, Recurrence)}
    moved = [*_moved(goal, *hypotheses), *((*each, True) for each in evaluated)] if hypotheses else []
    for body, x, is_swept in moved:
        averaged = {each for mean in walk(body) if isinstance(mean, Expectation) for each in mean.free}
        inside = (_symbols(body) | _reals(body) | _functions(body)) - (set() if is_swept else on_the_right)
        for held in sorted((inside - {x}) - (drawn - averaged), key=lambda each: each.name):
            reached = _reached(held, rests_on) | (_reached(held, tied) if is_swept else set())
            is_member = any(x.name.startswith(f"{each.name}_") for each in reached & run)
            if is_member or x.name in {each.name for each in reached if isinstance(each, Sym)}:
                advice = "write it out" if held in run else "give it by `define`"
                yield f"{held.name} would be held fixed, though it depends on {x.name}; {advice}"


def _moved(*props: Prop) -> Iterator[tuple[Term, Sym, bool]]:
    """Each body with a variable that takes other values in it, and whether any equation that has it counts.

    One with a parameter that the body shows does not: a x + b = 0 may speak of one point of f(x) = a x + b.
    """
    for node in walk(*props):
        match node:
            case Fold():
                yield node.body, node.index, True
            case Integral() | Total() | Average():
                yield node.body, node.variable, True
            case Apply(Definition() as f, args):
                for param, arg in zip(f.params, args, strict=True):
                    if param.kind == "real" and arg is not param:
                        yield f.body, param, param not in f.body.free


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


def _equations(
    hypothesis: Prop, general: frozenset[Node] = frozenset()
) -> Iterator[tuple[Variable | None, set[Variable]]]:
    """Each equation as the variable that it gives a value to, if one stands alone on a side, and the others in it.

    It comes once more with None, and all its variables. `general` are those under `for all`.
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
            for use in walk(hypothesis):  # f(1) = w, and f(x) = w x for all x, say what f is
                if isinstance(use, Apply) and isinstance(use.function, Function):
                    places = {each for arg in use.args for each in _reals(arg)}
                    if places <= general and use.function in hypothesis.free:
                        yield use.function, _reals(hypothesis) - general
        case ForAll(x, body):
            yield from _equations(body, general | {x})
        case Every(_, _, _, body) | Implies(_, body):
            yield from _equations(body, general)
        case And(parts) | Or(parts):
            yield from (each for part in parts for each in _equations(part, general))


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
