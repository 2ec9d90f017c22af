"""A claim as people read it in a results file. What they read must determine what the evidence is about."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.terms.printing.latex import definitions, latex, latex_declarations, latex_definition
from verify.terms.printing.text import plain_name

Named = t.Sym | t.Family | t.Function | t.Region | t.Definition
SCRIPT = re.compile(r"[_^](\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[A-Za-z]+|[^{}\\])")
DRESS = re.compile(r"\\(?!frac|sqrt|binom|phantom|[hv]phantom)[A-Za-z]+\*?(?=\{)")  # a font or an accent
LETTERS = re.compile(r"[^\W\d_][\w\u0300-\u036f\u20d7' *.-]*")
OPERATION = re.compile(r" [*.-]|[*.-] |(?<![^\W\d]{2})-")


def readable_claim(claim: t.Claim) -> dict[str, Any]:
    shown = _with_clear_names(claim)
    return {
        "statement": latex(shown),
        "declarations": [*latex_declarations(shown), *map(latex, _unseen_conditions(shown))],
        "definitions": [latex_definition(each) for each in definitions(shown)],
    }


def _with_clear_names(claim: t.Claim) -> t.Claim:
    """A name that could be read as a formula, or as another thing in the claim, is quoted and numbered."""
    nodes = list(t.walk(claim))
    named = [each for each in nodes if isinstance(each, Named) and each.name]
    in_use = [each for each in named if each in claim.free or isinstance(each, t.Definition)]
    uses = Counter(map(_look, in_use)) + Counter({("value", "π"): int(t.Pi() in nodes)})
    spellings = Counter(look for look, _ in {(_look(each), each.name) for each in named})

    def is_unclear(node: Named) -> bool:
        shared = spellings[_look(node)] > 1 or (node in in_use and uses[_look(node)] > 1)
        return shared or not _is_a_name(node.name) or _is_a_part(node, named)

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
    role = "indexed" if indexed else "function" if params or isinstance(node, t.Function) else "value"
    return role, re.sub(r"[{}\s]", "", node.name).replace(r"\pi", "π")


def _is_a_name(name: str) -> bool:
    head = DRESS.sub("", SCRIPT.sub("", name))
    letters = re.sub(r"\\[A-Za-z]+", lambda word: plain_name(word[0]) * (len(plain_name(word[0])) == 1) or "\\", head)
    letters = re.sub(r"[{}]", "", letters).strip()
    return head.count("{") == head.count("}") and bool(LETTERS.fullmatch(letters)) and not OPERATION.search(letters)


def _is_a_part(node: Named, named: list[Named]) -> bool:
    """Whether it is named like a member, an entry or a power of something else in the claim."""
    role, look = _look(node)
    parts = re.fullmatch(r"(.+)([_^])([^_^]+)", look)
    if role != "value" or parts is None:
        return False
    stem, script, tail = parts.groups()
    looks = {_look(each): each for each in named}
    whole = looks.get(("value", stem))
    has_parts = ("indexed", stem) in looks or (isinstance(whole, t.Sym) and not whole.is_scalar)
    is_a_place = tail.lstrip("-").isdigit() or ("value", tail) in looks or tail == r"\top"
    return is_a_place and (whole is not None if script == "^" else has_parts)


def _quoted(name: str, number: int) -> str:
    return rf"\text{{name {number}: {re.sub(r'[^0-9A-Za-z]+', ' ', name).strip()}}}"


def _unseen_conditions(claim: t.Claim) -> list[t.Prop]:
    """The side conditions that printing hides: of an argument that a nameless function drops, or of δ's size."""
    whole = t.And((*claim.hypotheses, claim.goal))
    if (printed := _as_printed(whole, {})) is whole:
        return []
    with suppress(Rejected):
        domain = Context().domain
        seen = [each for part in printed.parts for each in domain.conditions(part)]
        context = Context(
            (*printed.parts[:-1], *[each for part in printed.parts[:-1] for each in domain.conditions(part)])
        )
        meant = dict.fromkeys(_as_printed(each, {}) for part in whole.parts for each in domain.conditions(part))
        return [each for each in meant if each not in seen and not context.evident(each)]
    return []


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
