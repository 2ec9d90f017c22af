"""Why a link that fails may still be right, and why one that is proved may not be what its author means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from verify.claims.obligation import InferredLine
from verify.read.context.scope import Scope
from verify.read.elaborate.expectations import ROLES
from verify.read.elaborate.laws import NAMES
from verify.read.elaborate.opaque import compares_norms
from verify.read.infer.conventions import FINITE, misread_row, other_convention
from verify.read.infer.drawn import OfChance, said_random
from verify.read.infer.facts import Assuming, Defining, Known
from verify.read.infer.foreign import Special, array_as_a_number, foreign_product, foreign_symbol, scalar_dot
from verify.read.infer.norms import in_force
from verify.read.infer.null_events import null_event
from verify.read.infer.properties import unread_property
from verify.read.infer.readings import Inferred
from verify.read.infer.sandwiches import blocks
from verify.read.infer.sentences import SLOT
from verify.read.infer.symbols import Habits, Symbol, Written
from verify.read.infer.usage import Usage, Use
from verify.read.syntax import tree as t
from verify.read.syntax.links import Link
from verify.read.syntax.names import TRANSPOSES, Key
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, texts, tokenize
from verify.read.vocabulary import ARRAY_FONTS
from verify.terms import (
    SCALAR,
    Apply,
    At,
    Definition,
    Family,
    Function,
    Grad,
    Hess,
    Node,
    Recurrence,
    Rel,
    Sym,
    Term,
    walk,
)
from verify.terms.probability import spaces_in

Variable: TypeAlias = Sym | Family | Function
WORD = re.compile(r"(?:[A-Za-z][a-z]{2,}|[A-Z]{3,})[(\[]|[A-Za-z][a-z]{3,}")
OF_CHANCE = re.compile(rf"(?<![A-Za-z])(?:{'|'.join([*ROLES, *NAMES])})[(\[]")
GROWTH = re.compile(
    r"(?:(?<![A-Z])O|\\(?:tilde|widetilde)\{(?:O|\\mathcal\{O\}|\\Theta|\\Omega)\}|\\Theta|\\Omega|\\omega)"
    r"\((?:[\d{}^/+.]|[nNmkTd]|\\(?:log|ln|lg|sqrt|frac|epsilon|varepsilon))+\)"
)
NO_NUMBERS = {
    "i": (re.compile(r"(?:e\^\{|\\exp\()-?\d*(?:\\pi)?i"), "the imaginary unit"),
    "d": (re.compile(r"^d\(.*=.*[a-z](?:\\,)?d[a-z]"), "a differential"),
}
EQUIVALENT = re.compile(rf"(?i)\b(?:iff|only if)\b(?:\W*{SLOT}\W*and)*\W*$")
DIFFERENCE = re.compile(r"\\Delta(?:_\{[^{}]*\})?\^\{[^{}]*\}(?:_\{[^{}]*\})?[A-Z](?!\^)")  # Δⱼ²B, for (ΔⱼB)²
PURPOSES = {
    "wished": "the words before it make it a goal, a choice or a constraint",
    "assumed": "the words before it make it a condition",
    "case": "the words before it make it a condition",
    "denied": "the words before it deny it",
}


def refusal(link: Link) -> str:
    """Why no lines may be inferred for it."""
    spelled = "".join(" " * (token.spaced and token.text.isalpha()) + _plain(token) for token in _outside_scripts(link))
    if re.search(r"(?<![A-Za-z])[Oo]_?\(", spelled) or GROWTH.search("".join(texts(link.tokens))):
        return "orders of growth are not checked"
    if word := WORD.search(OF_CHANCE.sub("?(", spelled)):
        return rf"{word[0].strip('([')} may be a word or a product; write \operatorname or \cdot"
    return ""


def _plain(token: Token) -> str:
    return token.text if len(token.text) == 1 and not (token.font in ARRAY_FONTS and token.text != "E") else "?"


def _outside_scripts(link: Link) -> Iterator[Token]:
    scripts = [part for part in t.subtrees(link.tree) if isinstance(part, t.Script) and part.mark.text == "_"]
    hidden = {id(token) for script in scripts for token in script.tokens[1:]}
    return (token for token in link.tokens if id(token) not in hidden)


def guess(found: Inferred, known: Known) -> str:
    """A derivative holds a symbol fixed, which is a guess if the document may mean it to move."""
    uses = {str(use.first.name.without(use.first.index) if use.first.index else use.first.name): use
            for use in found.proposal.usage.uses.values()}  # fmt: skip
    spelled = "".join(texts(known.here.formula.tokens))
    for name, (pattern, meaning) in NO_NUMBERS.items():
        is_bare = name in uses and not uses[name].definition and not known.typed(uses[name].first.symbol)
        if (
            is_bare
            and uses[name].domain is None
            and pattern.search(spelled)
            and f"_{name}" not in spelled.replace("{", "")
        ):
            return f"{name} may be {meaning}; declare it if it is a number"
    for name, use in uses.items():
        is_bare = use.domain is None and not use.definition and not known.typed(use.first.symbol)
        if is_bare and _is_a_word_before_a_letter(use, found.link):
            return rf"{name} may be an operator; declare it, or write \cdot after it"
    link, goal = found.link.tokens, found.reading.claim.goal
    scalars = _scalars(goal) - {name for name, use in uses.items() if use.definition or use.is_operator}
    has_matrix = any(isinstance(each, Sym) and 1 not in each.shape for each in goal.free)
    numbers = [uses[name].first for name in sorted(scalars & {*uses})]
    if why := array_as_a_number(numbers, known, is_entrywise=not has_matrix and r"\|" not in texts(link)):
        return why
    cells = {each.symbol for each in blocks(found.link.tree, found.proposal.usage.habits)}
    if (untyped := [each.name for each in numbers if each.symbol in cells and not known.typed(each.symbol)])[1:]:
        return f"{untyped[0]} and {untyped[1]} may be blocks, and may not commute; declare them if they are numbers"
    foreign = (foreign_symbol(use.first.symbol, name in scalars, link, known) for name, use in uses.items())
    if why := foreign_product(link, found.proposal.usage.habits) or next(filter(None, foreign), ""):
        return why
    if why := other_meaning(found, known) or misread_row(found.link.tree, found.reading.claim, known):
        return why
    if why := null_event(found, known) or scalar_dot(link, scalars, known.here):
        return why
    if (taken := _value_taken(found, known)) and taken in found.definitions:
        return f"{taken.written.name} is random, and takes that value only at some outcomes"
    if ")'" in "".join(texts(link)) and (primed := sorted(name for name in scalars if f"{name}'" in scalars)):
        return f"{primed[0]}' may be a derivative; write {primed[0]} with its argument"
    for body, by in found.reading.derivatives:
        moving = {each.name for each in by.free if getattr(each, "kind", "real") == "real"}
        held = {each.name for each in body.free if getattr(each, "kind", "real") == "real"}
        if held and not held & moving:
            return f"it is not clear how {min(held)} depends on {min(moving, default='the variable')}"
        symbols = {uses[name].first.symbol for name in moving if name in uses}
        for name in sorted(each.name for each in spaces_in(body)):
            if any(each.mentions & symbols for each in known.definitions(Symbol(Key(name)))[:1]):
                return f"the derivative would hold the set {name} fixed, though it depends on {min(moving)}"
        for name in sorted(held - moving):
            if name in uses and (_may_depend(uses[name], symbols, moving, known) or _is_held(uses[name], body, by)):
                return f"the derivative would hold {name} fixed, though it may depend on {min(moving)}"
    return ""


def _is_a_word_before_a_letter(use: Use, link: Link) -> bool:
    """As the Re of `\\mathrm{Re}\\, z` is."""
    heads = {id(each.name.head[-1]) for each in use.written if len(each.name.head[0].words) > 1}
    return any(id(token) in heads and is_letter(after) for token, after in pairwise(link.tokens))


def _scalars(goal: Node) -> set[str]:
    """The names of the numbers, and of the families and functions whose values are numbers."""
    values = (each for each in walk(goal) if isinstance(each, Sym | At | Apply) and each.is_scalar)
    return {getattr(each if isinstance(each, Sym) else each.children[0], "name", "") for each in values}


def other_meaning(found: Inferred, known: Known) -> str:
    return other_convention([*_behind(found)], found.reading.claim, known)


def _behind(found: Inferred) -> Iterator[t.Tree]:
    """The link with its conditions, and the definitions and hypotheses that it is read under."""
    link = found.link
    yield from (link.tree, *map(parse, link.premises), *(each.tree for each in link.conditions))
    yield from (each.body for each in found.definitions)
    yield from (tree for line in found.proposal.lines if isinstance(line.fact, Assuming) for tree in line.fact.trees)


def _value_taken(found: Inferred, known: Known) -> Defining | None:
    """The X = 1 of "if X = 1", where X is averaged and has a law or a moment. That does not make it a constant."""
    for written in found.proposal.usage.randomness.averaged:
        is_described = any(isinstance(each, OfChance) for each in known.hypotheses(written.symbol))
        for definition in known.definitions(written.symbol)[:1] if is_described else ():
            if not definition.mentions and definition.written.index is None:
                return definition
    return None


def _is_held(use: Use, body: Term, by: Term) -> bool:
    """An operator such as MSE(y) may depend on more than its arguments show."""
    calls = (each for each in walk(body) if isinstance(each, Apply) and each.function.name == str(use.first.name))
    moving = {each for each in by.free if getattr(each, "kind", "real") == "real"}
    return use.is_operator and any(moving.isdisjoint(each.free) for each in calls)


def _may_depend(use: Use, symbols: set[Symbol], names: set[str], known: Known) -> bool:
    if use.definition is not None and use.definition.parameters is None:
        return False
    laws = (each.place.formula.source for each in said_random(known, use.first.symbol))
    if use.first.label_letters & names or any(names & {*texts(tokenize(each.partition(r"\sim")[2]))} for each in laws):
        return True
    heads = {each.key.head for each in symbols}
    reached, waiting = {use.first.symbol}, [use.first.symbol]
    while waiting and len(reached) < 100:
        for definition in known.definitions(waiting.pop())[:1]:
            if heads & (
                set(texts(definition.body.tokens)) - {each.letter for each in definition.parameters or () if each}
            ):
                return True
            waiting += definition.mentions - reached
            reached |= definition.mentions
    return False


def excuse(link: Link, found: Inferred, known: Known, *, in_chain: bool) -> str:
    """Why it is never a suspect."""
    place, uses = known.here, found.proposal.usage.uses
    goal = found.reading.claim.goal
    is_computed = isinstance(goal, Rel) and goal.op == "=" and _differentiates(goal.left) and not link.zeroed
    is_meant = place.is_cue_near or place.cue == "denied" or link.sign.text != "="
    if not (in_chain or is_computed) and place.cue in PURPOSES and is_meant:
        return PURPOSES[place.cue]
    if not in_chain and place.holder and place.holder.kind == "definition":
        return "it stands in a definition"
    if (field := in_force(known, FINITE)) and not known.is_far(field):
        return f"by line {field.line}, its arithmetic may be modular"
    if compares_norms(goal):
        return "it may rest on a property of a norm that has no theory here"
    for symbol, use in uses.items():
        first = use.first
        if symbol == Symbol(Key("i")) and not any(each.first.index for each in uses.values()):
            return "i may be the imaginary unit"
        if symbol == Symbol(Key("d")) and re.search(r"d[A-Za-z(\\]", "".join(texts(link.tokens))):
            return "d may be a differential"
        if any(script.mark.text == "'" for script in first.name.scripts) and _is_followed(link, use):
            return f"the prime of {first.name} may be a transpose"
        if use.is_operator:
            return f"{first.name} is an operator that we do not know"
    return ""


def unread(found: Inferred, known: Known) -> str:
    """What may make it true, and is not among its hypotheses."""
    if left_out := [each for each in found.unread if not each.is_bound and not each.is_class]:
        return f"a hypothesis on line {left_out[0].line} cannot be read"
    for symbol, use in found.proposal.usage.uses.items():
        for fact in () if use.definition else known.current(symbol):
            if isinstance(fact, Special) and not known.is_far(fact):
                return f"what line {fact.line} says of {symbol.key.head} cannot be read"
    if taken := _value_taken(found, known):
        return f"it may speak of the outcomes at which {taken.written.name} takes the value on line {taken.line}"
    if EQUIVALENT.search(known.here.words_before):
        return "it may be one of two equivalent conditions"
    if DIFFERENCE.search("".join(texts(found.link.tokens))):
        return r"\Delta may be a difference, and no factor"
    if labelled := _with_labels_above(found):
        return f"the superscripts of {labelled} may be labels"
    return unread_property("".join(texts(found.link.tokens)), known)


def _with_labels_above(found: Inferred) -> str:
    """A symbol that has a number above it wherever it stands, once a 1, which nobody writes as a power."""
    for use in found.proposal.usage.uses.values():
        above = ["".join(script.label for script in each.rest).replace(" ", "") for each in use.written]
        if "^1" in above and len({*above}) > 1 and all(re.fullmatch(r"\^\d+", each) for each in above):
            return str(use.first.name)
    return ""


def repeated_hypothesis(found: Inferred) -> InferredLine | None:
    """The inferred line that says just what the link says."""
    goal = found.reading.claim.goal
    return next((line for line in found.lines if goal in line.hypotheses and not line.defines), None)


def misfit(link: Link, symbols: Sequence[Written], habits: Habits, known: Known) -> str:
    """Why a product has no shape, if the text gives that of each symbol. A sum may be meant entry by entry."""
    typed = [known.typed(each.symbol) for each in symbols]
    kinds = (t.Related, t.Product, t.Scripted, t.Letter, t.Group)
    is_product = all(isinstance(part, kinds) or _is_transpose(part) for part in _outer_parts(link.tree))
    if not is_product or link.sign.text != "=" or any(each.bracket or each.index for each in symbols):
        return ""
    if not all(fact and fact.shape and not known.is_far(fact) for fact in typed):
        return ""
    usage = Usage(Scope(), habits=habits, is_function=lambda _: False)
    for written, fact in zip(symbols, typed, strict=True):
        usage.solver.same(usage.use(written).shape, fact.shape if fact and fact.shape else SCALAR)
    usage.all_of([link.tree])
    usage.solver.propagate()
    return "its products do not agree with the sizes that the text gives" * bool(usage.solver.clashes)


def _outer_parts(tree: t.Tree) -> Iterator[t.Tree]:
    yield tree
    for child in () if isinstance(tree, t.Script) else tree.children:
        yield from _outer_parts(child)


def _is_transpose(part: t.Tree) -> bool:
    return isinstance(part, t.Script) and part.label in TRANSPOSES[:2]


def hides_a_definition(found: Inferred, known: Known) -> bool:
    """Whether a symbol that stays free is tied to another by a definition that could not be read."""
    uses = found.proposal.usage.uses
    heads = {symbol.key.head for symbol in uses}
    hidden = (each for symbol, use in uses.items() if not use.definition for each in known.definitions(symbol)[:1])
    others = (
        {symbol.key.head for symbol in each.mentions} - {each.subjects[0].key.head}
        for each in hidden
        if not known.is_far(each)
    )
    return any(heads & each for each in others)


def _is_followed(link: Link, use: Use) -> bool:
    tokens = link.tokens
    return any(
        mark.text == "'" and (is_letter(after) or after.text == "(") and letter.text == use.first.letter
        for letter, mark, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def one_sided(found: Inferred, known: Known) -> tuple[Node, ...]:
    """The undefined symbols on one side only. The document probably defines them in words."""
    goal = found.reading.claim.goal
    if not isinstance(goal, Rel):
        return tuple(sorted(goal.free, key=lambda each: each.name))
    rules = [each for each in found.reading.claim.hypotheses if isinstance(each, Recurrence)]
    arbitrary = {str(use.first.name) for use in found.proposal.usage.uses.values() if _is_arbitrary(use, known)}
    sides = [_written_out(side) for side in (goal.left, goal.right)]
    left, right = (_variables(side, rules) for side in sides)
    # What is differentiated may vanish.
    alone = [
        {each for each in own - other if isinstance(each, Function) or not _differentiates(side)}
        for side, own, other in zip(sides, (left, right), (right, left), strict=True)
    ]
    found_alone = alone[0] | alone[1]
    for variable in (left & right).difference(*(rule.free for rule in rules)):
        if variable.name not in arbitrary and variable not in _declared(found):
            first, second = (_values_of(variable, side) for side in sides)
            found_alone |= {variable} if first is not None and second is not None and first != second else set()
    return tuple(sorted(found_alone, key=lambda each: each.name))


def _declared(found: Inferred) -> frozenset[Node]:
    return found.reading.claim.free - {each for line in found.lines for each in line.variables}


def _is_arbitrary(use: Use, known: Known) -> bool:
    """Whether it is any function of a class, and not one that we have failed to recognise."""
    hypotheses: list[Assuming] = list(known.hypotheses(use.first.symbol))
    return use.domain is not None and any(each.is_class for each in hypotheses)


def _written_out(side: Term) -> Term:
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in done:
            is_defined = isinstance(node, Apply) and isinstance(node.function, Definition)
            done[node] = visit(node.function.expand(*node.args)) if is_defined else node.map(visit)  # type: ignore[attr-defined]
        return done[node]

    written = visit(side)
    assert isinstance(written, Term)
    return written


def _variables(side: Term, rules: list[Recurrence]) -> set[Variable]:
    found = set(side.free)
    for _ in rules:
        found = found.union(*(rule.free for rule in rules if rule.sequence in found))
    return {each for each in found if getattr(each, "kind", "real") == "real"}


def _differentiates(side: Term) -> bool:
    return any(isinstance(node, Grad | Hess) and isinstance(node.function, Definition) for node in walk(side))


def _values_of(variable: Node, side: Term) -> set[Term] | None:
    """The members of a family, or the values of a function, that a side uses. None if a sum runs over them."""
    uses: set[Term] = {
        node for node in walk(side) if isinstance(node, At | Apply | Grad | Hess) and node.children[0] is variable
    }
    if isinstance(variable, Function):
        return uses
    return None if any(not use.free <= side.free for use in uses) else uses
