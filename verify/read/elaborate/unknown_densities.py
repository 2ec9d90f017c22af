"""The densities of `let p be a density`, which may have any arguments. Each is an unknown positive function.

There is one function for each list of variables, and a conditional density is the quotient of two. So the product rule
and Bayes' rule are algebra. `marginals` makes them add up.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from verify import terms as t
from verify.read.context.entries import AnyDensity, Entry, Origin, Resolved
from verify.read.context.scope import Scope
from verify.read.elaborate import laws, marginals
from verify.read.elaborate.bound_variables import FONTS, Bound, bound, in_labels, indices, stem_of, value_of
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.indexing import lookup
from verify.read.elaborate.marginals import Joint, Slot
from verify.read.elaborate.sets import read_set
from verify.read.elaborate.supports import note_impossible_values, note_value
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.densities import (
    HEADS,
    Variable,
    WrittenDensity,
    densities_in,
    is_literal,
    variables,
    written_density,
)
from verify.read.syntax.names import Key, Name, as_name, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Related, Script, Tree, items, subtrees
from verify.read.tex.tokens import spell, texts

Measure = Literal["counting", "length"]


def key_of_head(head: str) -> Key:
    """Apart from that of the plain letter, since the π of π(a | s) may also be a number."""
    return Key(HEADS.get(head, head), ("density",))


def is_declared(p: Cursor, head: str) -> bool:
    return p.scope.entry(key_of_head(head)) is not None


def declare(scope: Scope, names: list[Name], origin: Origin) -> None:
    for name in names:
        if name.scripts or len(name.head) > 1 or name.head[0].text not in HEADS:
            raise Unreadable(r"a density of any variables is named p, q, P, Q, f or \pi, with no script", name.head[0])
        key = key_of_head(name.head[0].text)
        scope.add(Entry("let", lambda _: Resolved(AnyDensity()), origin, Name([name.head[0].saying(key.head)]), key))


def define(scope: Scope, left: Tree, body: Tree, origin: Origin) -> bool:
    """`define p(x | z) = …`, if p is such a density."""
    rule = whole(left)
    if rule is None or not rule.of or scope.entry(key_of_head(rule.head)) is None:
        return False
    name = Name([rule.start.saying(rule.pattern())])
    scope.add(
        Entry(
            "define",
            lambda _: Resolved(AnyDensity(rule, at_its_variable(rule, body))),
            origin,
            name,
            Key(rule.pattern()),
        )
    )
    return True


def at_its_variable(rule: WrittenDensity, body: Tree) -> Tree:
    """p(x | z) = 𝒩(z, 1) gives p the formula 𝒩(x; z, 1)."""
    law = laws.spelled_law(body)
    if law is None or len(rule.of) > 1:
        return body
    tokens, has_value = list(body.tokens), len(items(law[1], ("|", ";"))) > 1
    if body.start.text == r"\exp":
        if not has_value and not laws.is_exponential(body, rule.of[0].value):
            return body
        tokens[0] = body.start.saying(r"\mathrm{Exponential}")._replace(font="")
    count = len(tokens) - len(law[1].tokens) - 1
    value = [] if has_value else [*rule.of[0].value.tokens, rule.start.saying(";")]
    return parse([*tokens[:count], *value, *tokens[count:]])


def whole(tree: Tree, *, alone: bool = False) -> WrittenDensity | None:
    row = Spine(spine(tree))
    found = written_density(row, alone=alone)
    return None if row.item() else found


def ahead(p: Cursor, *, alone: bool = False) -> WrittenDensity | None:
    """The declared density that starts here, which is then passed."""
    if p.peek() not in HEADS or not is_declared(p, p.peek()):
        return None
    start, other = p.place, lookup(p)
    found = written_density(p, alone=alone)
    if found is None or (other is not None and found.of and not found.is_marked):
        p.place = start
        return None
    p.scope.find(key := key_of_head(found.head))
    p.notes.densities.is_declared |= (entry := p.scope.entry(key)) is not None and entry.origin.kind != "inferred"
    return found


def value(p: Cursor, density: WrittenDensity) -> t.Term:
    if (defined := _by_definition(p, density)) is not None:
        return defined
    label, parameters = _head(p, density)
    of, given = ([_slot(p, part) for each in side for part in _split(p, each)] for side in (density.of, density.given))
    parameters += [p.read(each) for each in density.parameters]
    label += "".join(f";{spell(each.tokens)}" for each in density.parameters if as_name(each) is None)
    label += "".join(f";{spell(name.head)}" for each in density.parameters if (name := as_name(each)))
    if {each.identity for each in of} & {each.identity for each in given}:  # q(x' | x) is no quotient
        label += ";" + ",".join(each.kind for each in given)
        parameters, given = parameters + [u for each in given for u in (*each.indices, each.value)], []
    return marginals.conditional(p.notes, Joint(label, tuple(parameters), ()), of, given)


def _head(p: Cursor, density: WrittenDensity) -> tuple[str, list[t.Term]]:
    """p_θ and p_θ' are one function of a parameter. A script without a value is a label."""
    label, parameters = density.head, []
    for script in density.scripts:
        try:
            parameters += [p.read(each) for each in parameters_in(script)]
            names = [spell(name.head) for each in parameters_in(script) for name in names_in(each)[:1]]
        except Undeclared:
            names = []
        label += f";{script.mark.text.replace('_', '')}{','.join(names) or spell(script.body.tokens)}"
        if script.mark.text == "'":
            p.notes.by_convention(f"{density.head}' was read as another density, and not as a derivative")
        parameters += [] if names else in_labels(p, [script])
    return label, parameters


def parameters_in(script: Script) -> list[Tree]:
    """The θ and φ of p_{θ, φ}, and nothing of p_data or p_0."""
    parts = items(script.index) if script.mark.text != "'" and script.body.tokens else []
    is_named = all(name and len(name.head) == 1 and not name.head[0].words for name in map(as_name, parts))
    return parts if is_named else []


def _in_the_formula(notes: Notes) -> list[WrittenDensity]:
    notes.densities.written = notes.densities.written or densities_in(parse(notes.whole))
    return notes.densities.written


def _split(p: Cursor, block: Variable) -> list[Variable]:
    """x_{1:t} is x_{1:t-1} and x_t, in a formula that has both of those."""
    if block.extent != "i:j" or block.is_set:
        return [block]
    first, last = block.place
    others = [each for density in _in_the_formula(p.notes) for each in density.variables if not each.is_set]
    parts = [
        next((each for each in others if (each.stem, each.extent, each.place) == (block.stem, *wanted)), None)
        for wanted in (("i:j", [first, f"{last}-1"]), ("", [last]))
    ]
    return [each for each in parts if each] if all(parts) else [block]


def _slot(p: Cursor, variable: Variable) -> Slot:
    if (domain := _stated_range(p, variable)) is not None:
        p.notes.densities.domains.setdefault(variable.kind, domain)
    where, taken = tuple(indices(p, variable)), value_of(p, variable)
    if variable.is_set:
        note_value(p, variable.name, taken)
    return Slot(variable.kind, where, taken, tuple(variable.place), bool(variable.extent))


def _stated_range(p: Cursor, variable: Variable) -> marginals.Domain | None:
    """The few values, or the whole numbers between two, that a `let` gives to its name."""
    name = variable.name
    keys = [name.family_key(variable.index), name.without(variable.index).key] if variable.index else []
    for key in [name.key, *keys] if not variable.extent else ():
        if (entry := p.scope.entry(key, name.font)) is None or entry.space is None or entry.space.start.text != r"\{":
            continue
        p.scope.find(key, name.font)
        space = read_set(p, entry.space)
        if space.members and all(not each.free for each in space.members):
            return marginals.Listed(space.members)
        ends = [bound for _, bound in space.bounds]
        return marginals.Counted(*ends) if space.kind == "integer" and len(ends) == 2 else None
    return None


def _by_definition(p: Cursor, density: WrittenDensity) -> t.Term | None:
    for use, pattern in patterns(density, _is_binary(p, density)):
        found = p.scope.find(Key(pattern))
        if isinstance(found, AnyDensity) and found.rule and found.body:
            pairs = matched(found.rule, use)
            if pairs is not None and (formula := _instance(p, found.rule, found.body, pairs)) is not None:
                return formula if use is density else 1 - formula
    return None


def _is_binary(p: Cursor, density: WrittenDensity) -> bool:
    domain = _stated_range(p, density.of[0])
    return isinstance(domain, marginals.Listed) and set(domain.members) == {t.ZERO, t.ONE}


def patterns(density: WrittenDensity, is_binary: bool) -> Iterator[tuple[WrittenDensity, str]]:
    """Those of the definitions that may give it a value. P(t = 1 | z) does for P(t = 0 | z), if t is 0 or 1."""
    yield from ((density, density.pattern(with_numbers=each)) for each in (True, False))
    first, *others = density.of
    if is_binary and not others and (other := {"0": "1", "1": "0"}.get(spell(first.value.tokens))):
        flipped = replace(density, of=(replace(first, value=parse([first.value.start.saying(other)])),))
        yield flipped, flipped.pattern()


def matched(rule: WrittenDensity, use: WrittenDensity) -> list[tuple[Name, Tree]] | None:
    """The names of a definition that stand for something else in this use. None if it does not cover the use."""
    pairs: list[tuple[Name, Tree]] = []
    for own, other in zip(rule.variables, use.variables, strict=True):
        if own.index and (own.place, own.extent) != (other.place, other.extent):
            return None
    values = [(own.value, other.value) for own, other in zip(rule.variables, use.variables, strict=True)]
    for mine, theirs in [*values, *zip(rule.parameters, use.parameters, strict=True)]:
        if texts(mine.tokens) != texts(theirs.tokens):
            if is_literal(mine) or (name := as_name(mine)) is None or name.scripts:
                return None
            pairs.append((name, theirs))
    return pairs


def _instance(p: Cursor, rule: WrittenDensity, body: Tree, pairs: list[tuple[Name, Tree]]) -> t.Term | None:
    """None if the formula does not show how it depends on an argument that is replaced."""
    key = Key(rule.pattern(), ("being read",))
    if key in p.bound:
        raise Unreadable(f"{rule.label} is defined in terms of itself", rule.start)
    inside, values = p.over(p.items), dict[t.Node, t.Term]()
    inside.bound = {**p.bound, key: t.ZERO}
    for name, tree in pairs:
        given, known = p.read(tree), p.scope.find(name.key, name.font)
        kind: t.Kind = "integer" if spell(name.head) in "ijklmn" else "real"
        own = known if isinstance(known, t.Sym) else t.Sym(str(name), given.shape, kind)
        inside.bound, values[own] = inside.binding(name, own), given
        if own.shape != given.shape:
            return None
    found = inside.read(body)
    if not found.is_scalar:
        raise Unreadable(f"the formula for {rule.label} is not a number", rule.start)
    stems = {each.name for each in values if isinstance(each, t.Sym)}
    has_relatives = any(each.name.split("_")[0] in stems for each in found.free - values.keys())
    return t.substitute(found, values) if found.free >= values.keys() and not has_relatives else None


def measure_of(p: Cursor, variable: Variable) -> Measure:
    """A mean is a sum if its formula sums over the same variable."""
    spelled = "".join(texts(p.notes.whole))
    return "counting" if rf"\sum_{{{''.join(texts(variable.value.tokens))}" in spelled else "length"


def summed(p: Cursor, over: list[Bound], body: t.Term, measure: Measure | None = None) -> t.Term:
    """Over all the values of the variables."""
    for each in reversed(over):
        space = t.Space(each.written.stem, measure or measure_of(p, each.written))
        domains, kinds = p.notes.densities.domains, p.notes.densities.kinds_at(each.value) or [each.written.kind]
        domain = domains.get(kinds[0]) if len(kinds) == 1 else None
        if domain is None or (isinstance(domain, marginals.Whole) and domain.space.measure != space.measure):
            domain = marginals.Whole(space)
            domains |= dict.fromkeys(kinds, domain)
        p.notes.densities.summed.add(each.value)
        body = domain.total(*each.abstracted(p, body))
    return body


@dataclass(frozen=True)
class Weight:
    """A density to average under. Its variables are bound."""

    p: Cursor
    value: t.Term
    over: list[Bound]
    given: tuple[Variable, ...]

    @property
    def of(self) -> list[t.Term]:
        return [each.value for each in self.over]

    def summed(self, body: t.Term) -> t.Term:
        return summed(self.p, self.over, self.value * body)


def weight(p: Cursor, tree: Tree, drawn: Tree | None = None) -> Weight | None:
    """That of q(z | x), of z ∼ q or of a ∼ π(· | s). Names are bound in `p` until the caller restores what was."""
    row = p.over(spine(tree))
    density = ahead(row, alone=True)
    if density is None or row.item() is not None:
        return None
    inside = drawn.tokens[1:-1] if drawn and drawn.start.text == "(" else drawn.tokens if drawn else ()
    density = completed(density, variables(inside), _in_the_formula(p.notes))
    if density is None or (drawn and not variables(inside)):
        raise Unreadable("it is not clear of which variables this is a density", tree.start)
    if any((entry := p.scope.entry(each.name.key, each.name.font)) and entry.role == "define" for each in density.of):
        p.notes.guesses.append("the variable of a density is also defined")
    over = [bound(p, each) for each in density.of]
    given = tuple(value_of(p, each) for each in density.given if each.index and not each.is_set)
    over = [replace(each, given=given) for each in over]
    return Weight(p, value(p, density), over, density.given)


def completed(density: WrittenDensity, drawn: list[Variable], others: list[WrittenDensity]) -> WrittenDensity | None:
    """With its arguments. Where it has none, it has the conditions that it has elsewhere in the formula."""

    def spelled(listed: tuple[Variable, ...] | list[Variable]) -> list[str]:
        return ["".join(texts(each.value.tokens)) + "".join(each.place) for each in listed]

    if density.of:
        return density if not drawn or sorted(spelled(drawn)) == sorted(spelled(density.of)) else None
    if not (density.given or density.parameters):
        same = [each for each in others if each.label == density.label]
        fitting = {each.pattern(): each for each in same if not drawn or spelled(each.of) == spelled(drawn)}
        if len(fitting) == 1:
            return next(iter(fitting.values()))
        with suppress(StopIteration):
            return next(each for each in fitting.values() if drawn and not each.given)
        if fitting:
            return None
    return replace(density, of=tuple(drawn)) if drawn else None


def with_sums_known(notes: Notes, goal: t.Prop) -> t.Prop:
    """The goal, with its densities written so that they add up. What taking them as unknown leaves out is noted."""
    _note_moving_laws(notes, goal)
    note_impossible_values(notes, goal)
    if not notes.densities.joints:
        return goal
    if notes.densities.is_declared or not _stands_by(notes.densities, goal):
        notes.doubts.append("its densities are unknown functions here, and the text may say more of them")
    if isinstance(goal, t.Rel) and goal.op in ("<", ">", "!="):
        notes.guesses.append("a density was taken to be positive, though it may be 0")
    blocks = {stem_of(each.kind) for joint in notes.densities.joints for each in joint.slots if each.is_block}
    if any(stem_of(each.name) in blocks for _, by in notes.derivatives for each in by.free):
        notes.guesses.append("a list of variables is not differentiated by one of them")
    return marginals.adding_up(notes.densities, goal)


def _stands_by(densities: marginals.Densities, goal: t.Prop) -> bool:
    """Whether one density has the same arguments on both sides, so that nothing is being said of it."""
    functions = {each.function for each in densities.joints}
    uses = [
        {
            u
            for u in t.walk(side)
            if isinstance(u, t.Apply) and isinstance(u.function, t.Definition) and functions & u.function.free
        }
        for side in goal.children
    ]
    is_one = len({u.function for each in uses for u in each}) == 1
    return isinstance(goal, t.Rel) and is_one and not densities.domains and uses[0] == uses[1]


def _note_moving_laws(notes: Notes, goal: t.Prop) -> None:
    """The 𝒟_θ of x ∼ 𝒟_θ is not read, and so would be held fixed."""
    moving = {each.name for _, by in notes.derivatives for each in by.free}
    if moving and any(isinstance(each, t.Expectation) for each in t.walk(goal)):
        drawn = (each for each in subtrees(parse(notes.whole)) if isinstance(each, Related))
        laws = {text for each in drawn if r"\sim" in texts(each.signs) for text in texts(each.sides[-1].tokens)}
        notes.guesses += [f"the law of a mean may depend on {name}" for name in sorted(moving & laws)]


def is_differentiated(notes: Notes, joint: t.Joint) -> bool:
    """Whether the formula has a derivative by one of its variables or parameters."""
    names = [each.name for each in joint.spaces] + [each.name for u in joint.parameters for each in u.free]
    by = "|".join(re.escape(FONTS.sub("", each)) for each in names)
    spelled = "".join(texts(notes.whole))
    return re.search(rf"\\nabla(?!_)|(?:\\nabla_\{{|\\partial(?:_\{{)?|\}}\{{d)(?:{by})", spelled) is not None


def as_a_function(notes: Notes, density: t.Density) -> t.Term:
    """A density over a declared list of variables has derivatives only in this form."""
    joint = density.joint
    slots = [Slot(space.name, (), at or t.ZERO) for space, at in zip(joint.spaces, density.at, strict=True)]
    empty = Joint(joint.name.replace("_", ";"), joint.parameters, ())
    notes.densities.domains |= {space.name: marginals.Whole(space) for space in joint.spaces}
    notes.densities.is_declared = True
    notes.densities.summed |= {each.value for each in slots}
    notes.densities.joints.append(empty.of(slots))
    return marginals.conditional(notes, empty, [each for each, at in zip(slots, density.at, strict=True) if at], [])
