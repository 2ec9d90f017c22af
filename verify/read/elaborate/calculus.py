"""Derivatives: ∇, d/dx and ∂/∂w, by a symbol, a component, a member of a family or a defined quantity."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.read import vocabulary as v
from verify.read.context.entries import Defined, Meaning
from verify.read.elaborate.algebra import product
from verify.read.elaborate.calls import call, differentiated, in_one_argument, value_at
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import note_slots
from verify.read.elaborate.differentials import QUOTIENT, as_a_quotient, may_be_a_quotient
from verify.read.elaborate.immediate import by_its_argument, with_names_held
from verify.read.elaborate.indexing import lookup
from verify.read.elaborate.matrices import is_declared
from verify.read.elaborate.points import FACTOR_OR_POINT, note_fixed_point, note_point
from verify.read.elaborate.unrolling import refuse_second_derivative, through_recurrence
from verify.read.elaborate.variables_of_derivatives import may_name_a_part, variables_below
from verify.read.elaborate.variation import as_function, derivative_by, moves, underlying
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax import tree as t
from verify.read.syntax.layouts import DIFFERENTIALS
from verify.read.syntax.names import TRANSPOSES, Key, Name, as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Token, is_sum, spell, texts
from verify.terms import (
    ZERO,
    Add,
    Apply,
    At,
    Definition,
    Entry,
    Family,
    Func,
    Function,
    Grad,
    Hadamard,
    Hess,
    Identity,
    Mul,
    Num,
    Sym,
    Table,
    Term,
    Transpose,
    applied,
    substitute,
    variables,
    walk,
)
from verify.terms.printing.text import text

SYMMETRIC = ("symmetric", "positive semidefinite", "positive definite")
TIED = "the entries on both sides of the diagonal of a symmetric matrix move together"
NUMERATOR_LAYOUT = "a derivative by a matrix is the transpose of the gradient"
LONGEST_OPERAND = 40  # items between the d and the slash of du/dx


def starts_derivative(p: Cursor) -> bool:
    return p.peek() in (r"\nabla", r"\partial") or isinstance(p.item(), t.Derivative)


def leibniz(p: Cursor) -> Term | None:
    """The derivative here, if it is written as a fraction."""
    if isinstance(tree := p.item(), t.Derivative):
        p.take()
        if (quotient := as_a_quotient(p, tree)) is not None:
            return quotient
    elif (tree := _slashed(p)) is None:
        return None
    if tree.order is not None:
        raise Unreadable("the order of a derivative must be a small number", tree.start)
    p.notes.has_layout = True
    p.notes.has_total_derivative |= not tree.is_partial
    p.notes.totals += [] if tree.is_partial else [tree.start]
    value = _at_point(p, tree) or _plain(p, tree)
    note_point(p)
    return value.T if _is_by_a_matrix(p, tree, value) and p.notes.forks.takes(NUMERATOR_LAYOUT) else value


def _is_by_a_matrix(p: Cursor, tree: t.Derivative, value: Term) -> bool:
    """Whether the layout of ∂tr(AB)/∂A is in question. That of a named loss, ∂L/∂W, is the one that updates W."""
    is_named = tree.operand is not None and as_name(tree.operand) is not None
    is_square = value.shape[0] == value.shape[1] != 1
    if is_named or not is_square or len(tree.by) > 1 or not p.notes.may_broadcast:  # the last, in an erratum
        return False
    try:
        return 1 not in p.read(tree.by[0]).shape
    except Undeclared:  # it only names the argument
        return not p.notes.has_jacobian


def _slashed(p: Cursor) -> t.Derivative | None:
    """∂u/∂x or du/dx. Only the context says that the d is no symbol."""
    differential = p.peek()
    if differential not in DIFFERENTIALS or p.peek(1) in ("_", "/") or p.find(Key(differential)) is not None:
        return None
    slash = next((ahead for ahead in range(1, LONGEST_OPERAND) if p.peek(ahead) in ("/", "+", "-", "")), 0)
    if p.peek(slash) != "/" or p.peek(slash + 1) != differential or not p.peek(slash + 2):
        return None
    start, p.place = p.place, p.place + slash + 3
    p.scripts()
    operand, by = parse(p.written(start + 1, start + slash)), parse(p.written(start + slash + 2, p.place))
    return t.Derivative(operand, (by,), differential != "d", tokens=p.written(start, p.place))


def _plain(p: Cursor, tree: t.Derivative) -> Term:
    if tree.operand is None:
        return _operator(p, tree.by, tree.start)
    inside = p.over(spine(tree.operand))
    if (direct := _of_call(inside, tree.by, tree.start)) is not None and not inside.peek():
        return direct
    body, wrt = p.read(tree.operand), [p.read(by) for by in tree.by]
    if may_be_a_quotient(p, tree) and not all(moves(body, each) for each in wrt):
        p.notes.guess(QUOTIENT)
    note_fixed_point(p, body, wrt[0], is_likely=not tree.is_partial)
    return _derivatives(p, body, wrt, tree.start)


def _at_point(p: Cursor, tree: t.Derivative) -> Term | None:
    """∂f/∂x (a) is the derivative at a, unless the bracket may as well be a factor."""
    bracket = p.item()
    if tree.operand is None or p.peek() != "(" or not isinstance(bracket, t.Group) or not as_name(tree.operand):
        return None
    called = [*spine(tree.operand), bracket]
    if (found := lookup(p.over(called))) is None or not _takes_arguments(found.meaning):
        return None
    value, sure = None, p.notes.shapes_are_sure
    with suppress(Unreadable):
        value = _of_call(p.over(called), tree.by, tree.start, anywhere=True) or _by_parts(p.over(called), tree)
    if value is not None and not (value.is_scalar and is_sum(bracket.inside.tokens)):
        p.take()
        is_by_components = all(isinstance(by, t.Scripted) for by in tree.by)  # here x_1 can only be one
        p.notes.shapes_are_sure |= sure and is_by_components and as_name(bracket.inside) is not None
        return value
    p.notes.guesses += [FACTOR_OR_POINT] * (value is not None)
    return None


def _by_parts(p: Cursor, tree: t.Derivative) -> Term | None:
    """By components of its parameters, or by two of them: taken at the parameters, then moved to the point."""
    if (found := lookup(p)) is None or found.rest:
        return None
    p.place = found.end
    function, args = call(p, found)
    wrt = [p.read(by) for by in tree.by]
    own = list(dict.fromkeys(map(underlying, wrt)))
    params = own if isinstance(function, Function) else list(function.params)
    if p.peek() or not all(isinstance(each, Sym) and each in params for each in own):
        return None
    if [each.shape for each in params] != [each.shape for each in args] or (
        isinstance(function, Function) and function.leading
    ):
        return None
    return substitute(
        _derivatives(p, applied(function, *params), wrt, tree.start), dict(zip(params, args, strict=True))
    )


def _takes_arguments(meaning: Meaning) -> bool:
    return isinstance(meaning, Function) or (isinstance(meaning, Defined) and bool(meaning.slots))


def nabla(p: Cursor) -> Term:
    at, scripts = p.take().start, p.scripts()
    below = [script.body for script in scripts if script.mark.text == "_"]
    above = [script for script in scripts if script.mark.text != "_"]
    order = 1 + sum(script.label == "^2" for script in above)
    after = tuple(script for script in above if script.label != "^2")
    is_plain = all(script.label in TRANSPOSES for script in after) and len(below) <= 1
    if not is_plain or (at.text != r"\nabla" and not below):
        raise Unreadable(f"cannot read this use of {at.text}", at)
    if order == 2:
        p.notes.may_be_scalar = r"\nabla^2 is read as the Hessian; write its trace for the Laplacian"
    elif after and below:
        p.notes.may_be_scalar = "a transposed ∇ may be the divergence, which is not checked"
    if below:
        value = _operator(p, variables_below(p, below[0], order, at), at)
        note_point(p)
        return p.scripted(_as_laid_out(p, value), after)
    if (found := lookup(p)) and _takes_arguments(found.meaning):
        if any(script.label not in TRANSPOSES[:2] for script in found.rest):
            raise Unreadable(f"cannot read the gradient of {found.name}", at)
        start, p.place = p.place, found.end
        value = differentiated(p, found, order)
        if not found.rest and (inner := _inner_variable(p, found.meaning, start, at)) is not None:
            value = _derivatives(p, p.read_all(p.items[start : p.place]), [inner] * order, at)
        if value.is_scalar and p.peek() == "^" and p.next_script not in TRANSPOSES:
            p.notes.doubts.append("it is not clear whether the power is inside the derivative; add brackets")
        return p.scripted(_as_laid_out(p, value), (*after, *found.rest))
    body = p.factor()
    arrays = [each for each in variables(body) if isinstance(each, Sym) and not each.is_scalar]
    if len(arrays) != 1 or p.starts_factor() or isinstance(body, Sym):
        raise Unreadable(r"say with respect to what the gradient is taken, as in \nabla_w", at)
    return p.scripted(_as_laid_out(p, _derivatives(p, body, [arrays[0]] * order, at)), after)


def _as_laid_out(p: Cursor, gradient: Term) -> Term:
    """Some authors take a gradient to be a row."""
    is_column = isinstance(gradient, Grad) and gradient.shape[1] == 1 != gradient.shape[0]
    may_be_row = is_column and p.notes.may_broadcast and not p.notes.style.has_column_gradients
    return gradient.T if may_be_row and p.notes.forks.needs("gradients are rows") else gradient


def _inner_variable(p: Cursor, function: Meaning, start: int, at: Token) -> Term | None:
    """The x of the other reading of ∇f(Ax) = Aᵀ∇f(Ax). Only a left side is so read: on the right it lacks a factor."""
    link, bracket = p.notes.claimed, p.items[p.place - 1]
    is_worked_out = link is not None and link.sign.text == "=" and at in link.tree.children[0].tokens
    if not is_worked_out or p.place == start + 1 or not isinstance(bracket, t.Group):
        return None
    if isinstance(bracket.inside, t.Listed) or r"\nabla" in texts(bracket.tokens):
        return None
    point = p.read(bracket.inside)
    vectors = [each for each in variables(point) if isinstance(each, Sym) and each.shape[1] == 1 != each.shape[0]]
    inner = [each for each in vectors if each is not point]
    if isinstance(function, Defined):  # by the b of ∇f(Ax − b), a lost sign would be excused
        products = [part for part in walk(point) if isinstance(part, Mul) and not part.left.is_scalar]
        mapped = [x for x in inner if any(x in part.free for part in products)]
        inner = mapped or [x for x in inner if x in function.definition.params] or inner
    return next((x for x in inner if p.notes.forks.takes(f"a gradient is that of the whole, by {x.name}", at)), None)


def _of_call(p: Cursor, by: Sequence[t.Tree], at: Token, *, anywhere: bool = False) -> Term | None:
    """∇_w L(v), where w only names the argument: the derivative of L, at v."""
    start, name = p.place, as_name(by[0])
    found = lookup(p) if isinstance(p.item(), t.Letter) else None
    if name is None or found is None or found.rest or not isinstance(found.meaning, Function | Defined):
        return None
    p.place = found.end
    function, args = call(p, found)
    try:
        variable = p.read(by[0])
    except Undeclared:
        variable = None
    if may_name_a_part(name, variable, function, args):
        p.place = start
        return None
    if isinstance(function, Function):
        places = _places(function, args, variable, str(name))
    else:
        places = [n for n, param in enumerate(function.params) if param is variable or param.name == str(name)]
    same_variable = spell(by[-1].tokens).removeprefix(spell(by[0].tokens)) in ("", "^{T}", r"^{\top}")
    if places and len(by) <= 2 and same_variable and value_at(function, args).is_scalar:
        point, others = args[places[0]], args[: places[0]] + args[places[0] + 1 :]
        if variable is None or (
            isinstance(variable, Sym)
            and not any(variable in part.free for part in (function, *others))
            and (
                anywhere
                or point is variable
                or (variable not in point.free and (at.text == r"\nabla" or not point.is_scalar))
            )
        ):
            is_a_label = variable is None or variable not in point.free
            if (
                is_a_label
                and p.notes.argument_names.setdefault((function.name, places[0]), name.key).head != name.key.head
            ):
                p.notes.guesses.append(f"two letters name one argument of {found.name}; say what it depends on")
            if variable is not None and isinstance(point, Sym) and point is not variable and _stands_again(p, name):
                p.notes.shapes_are_sure = False  # it may be the derivative in that direction
            body = function.expand(*args) if isinstance(function, Definition) and point is variable else None
            if body is not None and len(by) == 1 and (immediate := with_names_held(p, body, point, at)) is not None:
                return immediate
            value: Term = (Grad if len(by) == 1 else Hess)(in_one_argument(function, args, places[0]), point)
            is_by_a_row = variable is None and any(each.label in TRANSPOSES[:2] for each in name.scripts)
            return value.T if is_by_a_row else value
    p.place = start
    return None


def _stands_again(p: Cursor, name: Name) -> bool:
    return texts(p.notes.whole).count(name.head[0].text) > 1


def _places(function: Function, args: tuple[Term, ...], variable: Term | None, name: str) -> list[int]:
    """The argument that a variable names: the only one there is, or the one that it is."""
    real = range(function.first is not None, len(args))
    if len(real) > 1:
        return [k for k in real if args[k] is variable] or _named_after(name, args)
    return [k for k in real if variable is None or variable.shape == function.domain]


def _named_after(name: str, args: tuple[Term, ...]) -> list[int]:
    """In ∇_x f(ξ, x_t), the one argument that is a member of the sequence x."""
    members = [k for k, each in enumerate(args) if isinstance(each, At) and each.family.name == name]
    mentions = [each for each in args if name in [variable.name for variable in each.free]]
    return members if len(mentions) == 1 else []


def _operator(p: Cursor, by: Sequence[t.Tree], at: Token) -> Term:
    """A derivative of what follows. How far it reaches must follow from the brackets or the types."""
    start = p.place
    if p.peek() == "+" or (p.peek() == "-" and p.notes.brackets):
        raise Unreadable("a sum of operators is not checked; give each derivative its operand", at)
    if (direct := _of_call(p, by, at)) is not None:
        raised = p.peek() == "^" and (direct.is_scalar or p.next_script not in TRANSPOSES)
        raised |= direct.is_scalar and p.next_script == "_+"
        if not raised and not (direct.is_scalar and p.starts_factor()):
            return (_beyond_the_call(p, start, by, at) if direct.is_scalar else None) or direct
        if direct.is_scalar and raised and p.notes.forks.takes("the power is outside the derivative", at):
            return p.scripted(direct, p.scripts())
    p.place = start
    wrt = [p.read(each) for each in by]
    if p.peek() in ("[", r"\{"):
        body = p.read(p.bracketed())
        may_go_on = wrt[0].is_scalar and (p.peek() in v.PRODUCTS or p.starts_factor()) and not starts_derivative(p)
        if may_go_on and p.notes.forks.takes("the derivative covers the factors after its brackets", at):
            p.place = start
            return _derivatives(p, product([each for each, _ in p.factors(until_derivative=True)], p.notes), wrt, at)
        is_scripted = p.peek() == "^" or p.next_script == "_+"
        if not is_scripted or (body.is_scalar and p.next_script in TRANSPOSES):
            return _derivatives(p, body, wrt, at)
        p.place = start
    if p.items[0].start is at and (summed := _whole_sum(p, wrt[0])) is not None:
        return _derivatives(p, summed, wrt, at)
    factors = p.factors(until_derivative=True)
    varying = [n for n, (factor, _) in enumerate(factors) if any(moves(factor.term, each) for each in wrt)] or [0]
    readings: list[tuple[Term, int]] = []
    for count in range(varying[0] + 1, len(factors) + 1):
        body = product([factor for factor, _ in factors[:count]], p.notes)
        if body.is_scalar or wrt[0].is_scalar or (count == len(factors) and not readings):
            readings.append((body, count))
    whole = [reading for reading in readings if reading[1] > varying[-1]]
    body, count = whole[0] if whole else readings[-1]
    if readings[0][1] < count:
        first_end, following = p.items[factors[readings[0][1] - 1][1] - 1], factors[readings[0][1]][0]
        if first_end.tokens[-1].text in (")", "]") or following.sign:
            raise Unreadable("it is not clear how far this derivative reaches; put its operand in brackets", at)
    p.place = factors[count - 1][1]
    is_enclosed = p.place == start + 1 and isinstance(p.items[start], t.Group)
    if p.peek() in v.SIGNS and not is_enclosed and _goes_on(p, wrt[0]):
        p.notes.guesses.append("it is not clear whether the derivative covers the terms after it; add brackets")
    if p.peek() in v.SIGNS and not is_enclosed and _takes_the_rest(p, at):
        p.place = start
        return _derivatives(p, p.expression(), wrt, at)
    note_fixed_point(p, body, wrt[0])
    if not is_enclosed and starts_derivative(p) and isinstance(wrt[0], Sym) and wrt[0].is_scalar:
        is_varying = moves(p.over(p.items[p.place :]).factor(), wrt[0])
        p.notes.guesses += ["it is not clear whether the derivative covers the next one; add brackets"] * is_varying
    value = _derivatives(p, body, wrt, at)
    return value.T if body.is_scalar and _ends_in_its_transpose(p, start, at) else value


def _beyond_the_call(p: Cursor, start: int, by: Sequence[t.Tree], at: Token) -> Term | None:
    """The other readings of d/dx f(x) · g(x) and d/dx f(x) + g(x)."""
    rest = texts(p.written(p.place))
    if by[0].start.text not in rest or not {*DIFFERENTIALS, r"\nabla", "'"}.isdisjoint(rest):
        return None
    if p.peek() in v.PRODUCTS and p.notes.forks.takes("the derivative covers the factors after it", at):
        p.place = start
        return _derivatives(p, product([each for each, _ in p.factors()], p.notes), [p.read(x) for x in by], at)
    if p.peek() in v.SIGNS and _takes_the_rest(p, at):
        p.place = start
        return _derivatives(p, p.expression(), [p.read(x) for x in by], at)
    return None


def _takes_the_rest(p: Cursor, at: Token) -> bool:
    """The other reading of ∂/∂x x² + y², where no later term has a derivative of its own."""
    is_last = {*DIFFERENTIALS, r"\nabla"}.isdisjoint(texts(p.written(p.place)))
    return is_last and p.notes.forks.takes("the derivative covers the terms after it", at)


def _ends_in_its_transpose(p: Cursor, start: int, at: Token) -> bool:
    """In ∇_w f(w)^T v the transpose belongs to the gradient. In ∇_A tr AB^T it belongs to B."""
    ending = Spine(p.items, p.place - 1).next_script
    if ending != r"^\top" and (ending != "^T" or p.scope.entry(Key("T")) is not None):
        return False
    operand = texts(p.written(start, p.place))
    of_matrix = not {r"\tr", r"\det"}.isdisjoint(operand)
    if p.peek(-2) == "(" and (of_matrix or (operand[0] == "(" and not p.starts_factor())):
        raise Unreadable("it is not clear whether the derivative or its operand is transposed; add brackets", at)
    return not of_matrix


def _whole_sum(p: Cursor, by: Term) -> Term | None:
    """In ∇_w a - b with a scalar b, the gradient can only be that of the whole sum."""
    if by.is_scalar or not is_sum(p.written(p.place)):
        return None
    terms = [term for term, _ in p.over(p.items[p.place :]).terms()]
    if len(terms) < 2 or not all(term.is_scalar for term in terms) or not moves(Add(tuple(terms[1:])), by):
        return None
    return p.expression()


def _goes_on(p: Cursor, by: Term) -> bool:
    """Whether the next term has the scalar variable in it, and no derivative of its own."""
    length = next((ahead for ahead in range(1, LONGEST_OPERAND) if p.peek(ahead) in v.SIGNS), LONGEST_OPERAND)
    spelled = set(texts(p.written(p.place + 1, p.place + length)))
    return by.is_scalar and not spelled & {*DIFFERENTIALS, "'"} and any(each.name in spelled for each in by.free)


def _derivatives(p: Cursor, body: Term, wrt: list[Term], at: Token) -> Term:
    if not body.free and len(wrt) == 1 and wrt[0].is_scalar and isinstance(body, Num):
        return ZERO
    refuse_second_derivative(p, body, at)
    is_total = any(each is at for each in p.notes.totals)
    if len(wrt) == 1 and (followed := through_recurrence(p, body, wrt[0], at, is_total=is_total)) is not None:
        return _laid_out(p, followed, body, wrt[0])
    for reading in (with_names_held, by_its_argument) if len(wrt) == 1 else ():
        if (immediate := reading(p, body, wrt[0], at)) is not None:
            return _laid_out(p, immediate, body, wrt[0])
    if not moves(body, wrt[0]) and body.free:
        p.notes.doubts.append(f"by the context lines, {text(body)} does not depend on {text(wrt[0])}")
    note_slots(p.notes, body, wrt, is_total=is_total)
    p.notes.derivatives += [(body, each) for each in wrt]
    plain = [each.operand if isinstance(each, Transpose) else each for each in wrt]
    if len(wrt) == 2 and plain[0] is plain[1] and not isinstance(plain[0], Entry):
        return Hess(*as_function(body, plain[0], at))
    if len(wrt) == 1 and body.is_scalar and is_declared(p, wrt[0], *SYMMETRIC) and p.notes.forks.takes(TIED):
        free = derivative_by(body, wrt[0], at)
        return free + free.T - Hadamard(free, Identity(free.shape))
    for by in reversed(wrt):
        body = _laid_out(p, derivative_by(body, by, at), body, by)
    return body


def _laid_out(p: Cursor, derivative: Term, body: Term, by: Term) -> Term:
    is_jacobian = not (body.is_scalar or by.is_scalar or isinstance(by, Transpose))
    p.notes.has_jacobian |= is_jacobian
    if is_jacobian and _is_entrywise(body):  # many authors mean the vector of slopes
        p.notes.shapes_are_sure = False
    return derivative.T if is_jacobian and p.notes.turns_jacobians else derivative


def _is_entrywise(u: Term) -> bool:
    if isinstance(u, Apply) and isinstance(u.function, Definition):
        return _is_entrywise(u.function.body)
    return isinstance(u, Table | Func)


def primed(p: Cursor, base: Term, script: t.Script) -> Term:
    """(u)' for a scalar u: its derivative, when it has only one variable."""
    reals = [
        each for each in variables(base) if not isinstance(each, Function) and getattr(each, "kind", "real") == "real"
    ]
    if reals and all(isinstance(each, Sym | Family) and each.size != (1, 1) for each in reals):
        if texts(p.notes.whole).count("'") == 1:  # no other prime shows that this author transposes with one
            p.notes.guess("a prime on a number may be a derivative or a transpose")
        return base
    if len(reals) != 1 or not isinstance(reals[0], Sym):
        raise Unreadable("it is not clear with respect to what this prime differentiates", script.mark)
    return derivative_by(base, reals[0], script.mark)
