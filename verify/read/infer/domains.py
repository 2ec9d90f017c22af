"""A function that is defined "for x > 0" has its formula only at arguments that are seen to be in that range."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.read import vocabulary as v
from verify.read.infer.facts import REMEMBERED, Assuming, Defining, Freed, Memory
from verify.read.infer.proposals import Proposal
from verify.read.infer.ranges import ORDERS, Bound, bounds_in, follows
from verify.read.infer.symbols import Habits
from verify.read.shapes.constraints import SEPARATORS
from verify.read.syntax.links import Link
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter, standardized
from verify.read.syntax.tree import Tree, items
from verify.read.tex.tokens import Tokens, cut, texts, tokenize

BINDERS = v.commands("sum prod lim min max sup inf argmin argmax")
WHOLE_SPACE = re.compile(r"\\mathbb\{R\}(?:\^\{[^{}+]*\})?")
NAMED_SET = re.compile(r"[A-Z]|\\(?:Omega|Theta|mathcal\{[A-Z]\})")
SIGNS = {"positive": ">", "nonnegative": r"\ge", "negative": "<", "nonzero": r"\ne"}
SIGNED = re.compile(r"(?i)\bfor (?:all |any |each |every )?(positive|non-?negative|negative|non-?zero)\s*$")
INTEGRAL = re.compile(r"\\int _ \{ ([^{}]+) \} \^ \{ ([^{}]+) \}")


def limits(condition: Tokens, definition: Defining) -> bool:
    """Whether the condition leaves out values of a parameter."""
    sides, signs = cut(condition, v.RELATIONS)
    letters = {each.letter for each in definition.parameters or () if each}
    if texts(signs) == [r"\in"]:
        is_interval = texts(sides[1][:1]) in (["("], ["["], ["]"], [r"\{"], [r"\mathbb{R}"])
        is_part = is_interval and not WHOLE_SPACE.fullmatch("".join(texts(sides[1])))
        return (is_part or is_in_a_named_set(condition)) and not letters.isdisjoint(texts(sides[0]))
    return bool(signs) and set(texts(signs)) <= ORDERS and not letters.isdisjoint(texts(condition))


def is_in_a_named_set(condition: Tokens) -> bool:
    sides, signs = cut(condition, v.RELATIONS)
    return texts(signs) == [r"\in"] and NAMED_SET.fullmatch("".join(texts(sides[1]))) is not None


def by_its_signature(inputs: Tokens, definition: Defining) -> tuple[Tokens, ...]:
    """The x ∈ [0, 1] of g : [0, 1] → ℝ. A name for all of its inputs, as 𝒳 is, leaves out nothing."""
    letters = [each.letter for each in definition.parameters or () if each]
    condition = [*_written(rf"{letters[0]} \in"), *inputs] if len(letters) == 1 and inputs else []
    return (condition,) if limits(condition, definition) and not is_in_a_named_set(condition) else ()


def as_a_bound(tokens: Tokens, lead: str, definition: Defining) -> Tokens:
    """ "For positive x" and "on [0, 1]" in signs."""
    if signed := SIGNED.search(lead):
        return [*tokens, *_written(f"{SIGNS[signed[1].lower().replace('-', '')]} 0")]
    letters = [each.letter for each in definition.parameters or () if each]
    if lead.split()[-1:] == ["on"] and len(letters) == 1 and texts(tokens[:1]) in (["("], ["["]):
        return [*_written(rf"{letters[0]} \in"), *tokens]
    return tokens


def used_outside(proposal: Proposal, link: Link, habits: Habits, memory: Memory) -> Iterator[Defining]:
    """The definitions that the link may call outside their range."""
    facts = [line.fact for line in proposal.lines]
    definitions = [each for each in facts if isinstance(each, Defining)]
    if not any(each.domain for each in definitions):
        return
    assumed = [each for each in facts if isinstance(each, Assuming) and not each.is_class]
    said = [bound for each in assumed for bound in bounds_in(_written(_relation(each)))]
    held = _over([bound for each in link.conditions for bound in bounds_in(each.tokens)], said)
    for definition in (each for each in definitions if each.domain):
        # A letter of the definition of which nothing else is said is still in its range.
        symbols = {each.symbol for each in definition.parameters or () if each}
        since = (each for symbol in symbols for each in memory.about.get(symbol, [])[-REMEMBERED:])
        is_freed = any(isinstance(each, Freed) and each.number > definition.number for each in since)
        is_defined = any(each.subjects[0] in symbols for each in definitions)
        known = (
            held if is_freed or is_defined or definition.outside == "other values" else _over(held, _domain(definition))
        )
        if definition.outside == "no values":
            known = [*known, *_of_names(link.tree, definition, held, habits)]
        callers = [(tree, known) for tree in (link.tree, *map(parse, link.premises))]
        callers += [(each.body, _over(_domain(each), known)) for each in definitions]
        if any(_calls_outside(tree, definition, _inside(tree.tokens, bounds), habits) for tree, bounds in callers):
            yield definition


def _of_names(tree: Tree, definition: Defining, held: list[Bound], habits: Habits) -> Iterator[Bound]:
    """The y of g(y) is in the domain of g, unless it has bounds of its own. Those say nothing of a named set."""
    bounded = {letter for each in held if each.sign != r"\in" for letter in _letters(each)}
    for values in _arguments(tree, definition, habits):
        names = {letter: value for letter, value in values.items() if as_name(parse(value))}
        for left, sign, right in _domain(definition):
            bound = Bound(_at(left, names), sign, _at(right, names))
            is_named = names.keys() == values.keys()
            yield from [bound] if is_named and (sign == r"\in" or bounded.isdisjoint(_letters(bound))) else []


def _arguments(tree: Tree, definition: Defining, habits: Habits) -> Iterator[dict[str, Tokens]]:
    """Of each call, by the letter of the parameter."""
    letters = [each.letter if each else "" for each in definition.parameters or ()]
    for call in (each for each in habits.occurrences(tree) if each.symbol == definition.subjects[0]):
        arguments = [each.tokens for each in items(call.bracket.inside, SEPARATORS)] if call.bracket else []
        yield dict(zip(letters, arguments, strict=False))


def _relation(fact: Assuming) -> str:
    text = fact.text.removeprefix("assume ").partition(" for all ")[0]
    subject, _, quality = text.partition(" is ")
    return f"{subject} {SIGNS[quality]} 0" if quality in SIGNS else text


def _written(text: str) -> Tokens:
    return standardized(tokenize(text))


def _domain(definition: Defining) -> list[Bound]:
    return [bound for each in definition.domain for bound in bounds_in(each)]


def _letters(bound: Bound) -> set[str]:
    return {each.text for each in (*bound.left, *bound.right) if is_letter(each)}


def _over(inner: list[Bound], outer: list[Bound]) -> list[Bound]:
    """A bound on a letter takes the place of those from further out."""
    taken = {letter for each in inner for letter in _letters(each) if len(each.left) == 1 or len(each.right) == 1}
    return [*inner, *(each for each in outer if not _letters(each) <= taken)]


def _inside(tokens: Tokens, known: list[Bound]) -> list[Bound]:
    """The letter that an integral or a minimum runs over has only the bounds of that."""
    spelled = texts(tokens)
    bound = {spelled[n + 3] for n, each in enumerate(spelled[:-3]) if each in BINDERS and spelled[n + 1] == "_"}
    moving = [spelled[n + 1] for n, each in enumerate(spelled[:-1]) if each == "d" and r"\int" in spelled]
    kept = [each for each in known if {*bound, *moving}.isdisjoint(texts((*each.left[:1], *each.right[:1])))]
    if len(moving) == spelled.count(r"\int") == 1 and (ends := INTEGRAL.search(" ".join(spelled))):
        low, high = (_written(each) for each in ends.groups())
        if follows(Bound(high, ">", low), kept):
            kept += bounds_in(_written(f"{ends[1]} < {moving[0]} < {ends[2]}"))
    return kept


def _calls_outside(tree: Tree, definition: Defining, known: list[Bound], habits: Habits) -> bool:
    for values in _arguments(tree, definition, habits):
        for left, sign, right in _domain(definition):
            if not follows(Bound(_at(left, values), sign, _at(right, values)), known):
                return True
    return False


def _at(side: Tokens, values: dict[str, Tokens]) -> Tokens:
    def put(value: Tokens) -> Tokens:
        return value if len(value) == 1 or len(side) == 1 else [value[0].saying("("), *value, value[0].saying(")")]

    return [each for token in side for each in put(values.get(token.text) or [token])]
