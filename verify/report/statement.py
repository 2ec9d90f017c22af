"""A claim as people read it in a results file. What they read must determine what the evidence is about."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import permutations
from typing import Any, TypeGuard

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.terms.node import nodes_in
from verify.terms.printing.latex import (
    LATEX,
    definitions,
    latex,
    latex_declaration,
    latex_declarations,
    latex_definition,
    latex_size,
)
from verify.terms.printing.layout import Printer
from verify.terms.printing.text import plain_name

Named = t.Sym | t.Family | t.Function | t.Region | t.Definition | t.Joint | t.Space
SCRIPT = re.compile(r"[_^](\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[A-Za-z]+|[^{}\\])")
DRESS = re.compile(r"\\(?!frac|sqrt|binom|phantom|[hv]phantom)[A-Za-z]+\*?(?=\{)")  # a font or an accent
LETTERS = re.compile(r"[^\W\d_][\w\u0300-\u036f\u20d7' *.-]*")
OPERATION = re.compile(r" [*.-]|[*.-] |(?<![^\W\d]{2})-")
WAVES = ("sin", "cos")


def readable_claim(claim: t.Claim, *, earlier: bool = False) -> dict[str, Any]:
    """With `earlier`, as an earlier release printed it, which told fewer names apart."""
    shown = _with_clear_names(_without_capture(claim), earlier)
    return {
        "statement": latex(shown),
        "declarations": [*latex_declarations(shown), *_unseen_conditions(shown)],
        "definitions": [latex_definition(each, None if earlier else shown) for each in definitions(shown)],
    }


def unseen_sizes(claim: t.Claim, *, earlier: bool = False) -> list[str]:
    """Of the parameters and the zeros whose size nothing beside them shows, and the limits over whole numbers."""
    shown = _with_clear_names(_without_capture(claim), earlier)
    nodes = list(t.walk(shown))
    uses = [each for each in nodes if isinstance(each, t.Apply | t.Grad | t.Hess | t.Minimizes)]
    applied = {use.function for use in uses if not any(map(_is_zeros, use.children))}
    unapplied = [each for each in nodes if isinstance(each, t.Definition) and each not in applied]
    sized: list[t.Term] = [param for each in unapplied for param in each.params if not param.is_scalar]
    for node in nodes:
        is_alike = isinstance(node, t.Rel | t.Add) and not all(map(_is_zeros, node.children))
        sized += [] if is_alike or node in uses else list(filter(_is_zeros, node.children))
    return list(dict.fromkeys([*map(latex_size, sized), *filter(None, map(_unseen_kind, nodes))]))


def has_nothing_new(prop: t.Prop, claim: t.Claim) -> bool:
    """Whether the claim declares and defines all that a statement printed beside it may hide."""
    hiding = {each for each in t.walk(prop) if isinstance(each, t.Definition | t.Identity)}
    return prop.free <= claim.free and hiding <= set(t.walk(claim))


def among_the_names(prop: t.Prop, claim: t.Claim) -> str:
    """LaTeX of a statement that stands beside the claim, where an e may be a variable and a name may be quoted."""
    shown = _with_clear_names(claim.replace(goal=t.And((claim.goal, prop))))
    return Printer(LATEX, shown).show(shown.goal.children[-1])


def _unseen_kind(node: t.Node) -> str | None:
    """sin(πn) and f(n) may have limits that sin(πx) and f(x) lack. A formula in exp and log has the same one."""
    if not isinstance(node, t.Tends | t.Limit):
        return None
    index, body = (node.index, node.value) if isinstance(node, t.Tends) else (node.variable, node.body)
    parts = list(t.walk(body))
    places = [each.index if isinstance(each, t.At) else each.last for each in parts if isinstance(each, t.At | t.Fold)]
    is_an_index = any(index in each.free and set(each.children) <= {index, t.ONE} for each in places)
    may_swing = any(isinstance(each, t.Cases | t.Function) or getattr(each, "operator", "") in WAVES for each in parts)
    return latex_declaration(index) if index.kind != "real" and may_swing and not is_an_index else None


def _is_zeros(node: t.Node) -> TypeGuard[t.Fill]:
    return isinstance(node, t.Fill) and node.value is t.ZERO and not node.is_scalar


def _without_capture(claim: t.Claim) -> t.Claim:
    """With a := i and i free, the a in a sum over i is another a. Renaming that index makes it so."""

    @cache
    def apart(node: Any) -> Any:
        found = node.map(apart)
        if isinstance(node, t.Fold | t.Every | t.ForAll | t.Tends) and node.binder is not None:
            bound = getattr(node, node.binder)
            if bound in claim.free and any(bound in each.free for each in definitions(*nodes_in(node.fields))):
                new = {bound: t.fresh(bound, claim, *node.children)}
                return found.replace(**{f: t.substitute(getattr(found, f), new) for f in (node.binder, *node.scope)})
        return found

    result: t.Claim = apart(claim) if definitions(claim) else claim
    return result


def _with_clear_names(claim: t.Claim, earlier: bool = False) -> t.Claim:
    """A name that could be read as a formula, or as another thing in the claim, is quoted and numbered."""
    nodes = list(t.walk(claim))
    named = [each for each in nodes if isinstance(each, Named) and (each.name or not isinstance(each, t.Definition))]
    named = [each for each in named if not isinstance(each, t.Section)]
    in_use = [each for each in named if each in claim.free or isinstance(each, t.Definition)]
    uses = Counter(map(_look, in_use))
    own_looks = {look for each in nodes if not (earlier and isinstance(each, t.Mul)) for look in _own_looks(each)}
    operations = [each for each in nodes if isinstance(each, t.Operation)]
    words = {word for each in operations for word in ((each.word or each.operator,) if earlier else _words(each))}
    bound_together: list[list[Any]] = [
        list(nodes_in(getattr(each, each.binder))) for each in nodes if each.binder is not None
    ]
    twins = {one for group in bound_together for one, other in permutations(group, 2) if _look(one) == _look(other)}
    spellings = Counter(look for look, _ in {(_look(each), each.name) for each in named})

    def is_unclear(node: Named) -> bool:
        shared = spellings[_look(node)] > 1 or (node in in_use and uses[_look(node)] > 1)
        is_a_word = _look(node)[0] == "function" and plain_name(node.name) in words
        is_own = _look(node) in own_looks
        is_taken = (is_own and node in in_use) if earlier else (is_own or node in twins)
        return shared or is_a_word or is_taken or not _is_a_name(node.name) or _is_a_part(node, named)

    names = {each: _quoted(each.name, k) for k, each in enumerate(filter(is_unclear, named), 1)}
    done: dict[t.Node, Any] = {}

    def renamed(node: t.Node) -> Any:
        if node not in done:
            inside = node.map(renamed)
            done[node] = inside.replace(name=names[node]) if node in names else inside
        return done[node]

    return renamed(claim) if names else claim


def _look(node: Named) -> tuple[str, str]:
    """x, x_i and x(y) can be told apart."""
    params = node.params if isinstance(node, t.Definition) else None
    indexed = isinstance(node, t.Family) or [each.kind != "real" for each in params or ()] == [True]
    role = "indexed" if indexed else "function" if params or isinstance(node, t.Function | t.Joint) else "value"
    return role, re.sub(r"[{}\s]", "", node.name).replace(r"\pi", "π")


def _own_looks(node: t.Node) -> list[tuple[str, str]]:
    """What the printer writes for itself."""
    match node:
        case t.Pi():
            return [("value", "π")]
        case t.Identity((size, _)):
            return [("indexed", "I"), ("value", f"I_{latex(t.term(size))}")]
        case t.Entry(t.Identity()):
            return [("indexed", r"\delta")]
        case t.Grad(f, at) | t.Hess(f, at) if at.is_scalar:
            return [("function", _look(f)[1] + "'" * (1 + isinstance(node, t.Hess)))]
        case t.Mul(last, t.Add() | t.Neg() | t.Mul()):  # a (b + c)
            while isinstance(last, t.Mul | t.Neg):
                last = last.fields[-1]
            return [("function", _look(last)[1])] if isinstance(last, t.Sym) else []
    return []


def _words(use: t.Operation) -> tuple[str, ...]:
    """The names of functions that the printer may write for it."""
    match use:
        case t.Extremum(op):
            return (op,)
        case t.Special():
            return "Γ", "digamma"
        case t.Expectation():
            return "Var", "Cov"
    return (use.word or use.operator,)


def _is_a_name(name: str) -> bool:
    if re.search(r"\\[{}]", name) or (name != "e" and re.fullmatch(r"[{\s]*e[}\s]*", name)):
        return False
    head = DRESS.sub("", SCRIPT.sub("", name))
    letters = re.sub(r"\\[A-Za-z]+", lambda word: plain_name(word[0]) * (len(plain_name(word[0])) == 1) or "\\", head)
    letters = re.sub(r"[{}]", "", letters).strip()
    return head.count("{") == head.count("}") and bool(LETTERS.fullmatch(letters)) and not OPERATION.search(letters)


def _is_a_part(node: Named, named: list[Named]) -> bool:
    """Whether it is named like a member, an entry or a power of something else in the claim."""
    role, look = _look(node)
    parts = re.fullmatch(r"(.+)([_^])([^_^]+)", look)
    if role == "indexed" or parts is None:
        return False
    stem, script, tail = parts.groups()
    if role == "function":
        families = [each for each in named if isinstance(each, t.Function) and each.first is not None]
        return script == "_" and ("function", stem) in map(_look, families)
    looks = {_look(each): each for each in named}
    whole = looks.get(("value", stem))
    has_parts = ("indexed", stem) in looks or (isinstance(whole, t.Sym) and not whole.is_scalar)
    is_a_place = tail.lstrip("-").isdigit() or ("value", tail) in looks or tail == r"\top"
    is_a_place |= bool(re.fullmatch(r"[^(\[].*[-+/].+", tail))
    return is_a_place and (whole is not None or stem == "e" if script == "^" else has_parts)


def _quoted(name: str, number: int) -> str:
    return rf"\text{{name {number}: {re.sub(r'[^0-9A-Za-z]+', ' ', name).strip()}}}"


def _unseen_conditions(claim: t.Claim) -> list[str]:
    """The side conditions that printing hides: of an argument that a nameless function drops, or of δ's size."""
    if (printed := _as_printed(claim, {})) is claim:
        return []
    domain = Context().domain
    try:
        for part in (*claim.hypotheses, claim.goal):
            domain.conditions(part)
    except Rejected:  # no rule says where it has a value, so nothing is proved of it
        return []

    def unseen(meant: Iterable[t.Prop], context: Context) -> list[t.Prop]:
        conditions = dict.fromkeys(_as_printed(each, {}) for part in meant for each in domain.conditions(part))
        return [each for each in conditions if not context.evident(each)]

    context = Context((*printed.hypotheses, *[each for part in printed.hypotheses for each in domain.conditions(part)]))
    assumed = unseen(claim.hypotheses, context)
    claimed = unseen([claim.goal], context.assume(*assumed, *domain.conditions(printed.goal)))
    return [*map(latex, assumed), *[rf"\text{{also claimed: }} {latex(each)}" for each in claimed]]


def _as_printed(node: Any, done: dict[t.Node, Any]) -> Any:
    if node not in done:
        match node.map(lambda part: _as_printed(part, done)):
            case t.Apply(t.Definition("") as f, args):
                done[node] = f.expand(*args)
            case t.At(t.Definition("") as f, index):
                done[node] = f.expand(index)
            case t.Entry(t.Identity((size, _)), row, column) if size != 1:
                done[node] = t.Cases(((t.Rel(row, "=", column), t.ONE), (t.TRUE, t.ZERO)))
            case same:
                done[node] = same
    return done[node]
