"""𝔼, Var, Cov and probabilities, however they are spelt."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.context.entries import Resolved
from verify.read.elaborate import densities, laws
from verify.read.elaborate.algebra import product
from verify.read.elaborate.bound_variables import note_hidden
from verify.read.elaborate.cursor import Cursor, Factor
from verify.read.elaborate.indexing import lookup
from verify.read.errors import Unreadable
from verify.read.syntax import tree as s
from verify.read.syntax.bounds import is_symbol
from verify.read.syntax.names import as_name
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import find, is_sum, texts

WORDS = {
    "mean": "E",
    "variance": "Var var V",
    "covariance": "Cov cov",
    "correlation": "Corr corr",
    "probability": "P Pr Prob",
    "divergence": "KL",
    "entropy": "H",
    "information": "I",
}
ROLES = {word: role for role, words in WORDS.items() for word in words.split()}
COMPLEMENTS = ("^c", "^C", r"^\complement", "'")
VARYING = {r"\partial", r"\nabla", "d", "'", r"\int", r"\min", r"\max", r"\sup", r"\inf", r"\lim"}
FURTHER = "an expectation covers the one after it"
Given = tuple[t.Term, ...]


def _spellings(row: Spine) -> Iterator[tuple[str, int, bool]]:
    """Each operator that may be spelt here, with how many items, and whether a bracket follows."""
    script = row.item(1)
    if isinstance(script, s.Script) and laws.FONT.sub("", script.label) == "_KL" and isinstance(row.item(2), s.Group):
        yield "divergence", 2, True
        return
    for count in range(min(laws.word_ahead(row)[1], 4), 0, -1) if row.peek() != r"\Pr" else (1,):
        word = laws.FONT.sub("", "".join(texts(row.written(row.place, row.place + count))))
        role = ROLES.get(word, "")
        after = next((k for k in range(count, count + 3) if not isinstance(row.item(k), s.Script)), count)
        is_called = isinstance(group := row.item(after), s.Group) and group.start.text != "{"
        if role == "information":
            is_called = isinstance(group, s.Group) and find(group.inside.tokens, {";"}) is not None
        if role and (is_called or word == "E" or row.peek() == r"\Pr"):
            yield role, count, is_called


def spelled_role(row: Spine) -> tuple[str, int]:
    """Which operator is spelt here, and with how many items."""
    return next(((role, count) for role, count, _ in _spellings(row)), ("", 0))


def role_ahead(p: Cursor) -> tuple[str, int]:
    """The same, except that a name that is declared keeps its meaning."""
    for role, count, is_called in _spellings(p):
        known = lookup(p)
        if isinstance(p.item(1), s.Script) and count == 2:
            return ("", 0) if known is not None and not known.rest else (role, count)
        if known is None or (count > 1 and is_called):
            return role, count
    return "", 0


def of_chance(p: Cursor) -> t.Term | None:
    if isinstance(item := p.item(), s.Group) and p.peek() == r"\langle" and len(s.items(item.inside)) == 1:
        p.take()
        script = p.take() if p.next_script.startswith("_") else None
        mean = _moment(p.over([item]), "mean", script.body if isinstance(script, s.Script) else None)
        if script is None and not _has_chance(mean) and ("|" in texts(item.tokens) or not mean.is_scalar):
            raise Unreadable(r"these angle brackets average nothing random; write \langle u, v \rangle", item.start)
        return mean
    if not isinstance(item, s.Letter | s.Operator | s.Command):
        return None
    if (found := densities.at_a_point(p)) is not None:
        return found
    if (density := laws.at_a_value(p)) is not None:
        return density
    role, count = role_ahead(p)
    if not role or (p.peek() == "E" and not isinstance(p.item(1), s.Letter | s.Group | s.Bars | s.Script)):
        return None
    p.place += count
    scripts = p.scripts()
    below = next((each.body for each in scripts if each.mark.text == "_"), None)
    above = tuple(each for each in scripts if each.mark.text != "_")
    if any(each.label != "^2" for each in above) or (below and role in ("divergence", "information")):
        raise Unreadable(f"cannot read the scripts on this {role}", item.start)
    return p.scripted(_operator(p, role, below), above)


def _operator(p: Cursor, role: str, below: s.Tree | None) -> t.Term:
    if role in ("mean", "variance", "covariance", "correlation", "probability"):
        return _moment(p, role, below)
    group = p.take()
    if not isinstance(group, s.Group) or below:
        raise Unreadable(f"cannot read this {role}", group.start)
    if role == "information" and isinstance(group.inside, s.Listed) and len(group.inside.parts) == 2:
        return densities.information(p, group.inside)
    return densities.divergence(p, group) if role == "divergence" else densities.entropy(p, group.inside)


def _moment(p: Cursor, role: str, below: s.Tree | None) -> t.Term:
    outer = p.bound
    p.notes.expectations += 1
    try:
        under = _under(p, below) if below else None
        if role == "probability":
            return _probability(p, under)
        operands, given, events = _operands(p, role)
    finally:
        p.bound = outer
        p.notes.expectations -= 1

    if not all(each.is_random for each in events) and not under:
        raise Unreadable("nothing in this event is declared random; add `be random`", p.here)

    def plain_mean(u: t.Term) -> t.Term:
        return under(u, given) if under else t.Expectation(u, given)

    def mean(u: t.Term) -> t.Term:
        occurs = t.indicator(t.all_of(*events))
        return plain_mean(occurs * u) / plain_mean(occurs) if events else plain_mean(u)

    def covariance(u: t.Term, w: t.Term) -> t.Term:
        return mean((u - mean(u)) * (w - mean(w)).T) if under or events else t.covariance(u, w, given)

    if len(operands) not in {"covariance": (1, 2), "correlation": (2,)}.get(role, (1,)):
        raise Unreadable(f"cannot read the arguments of this {role}", p.here)
    u, w = operands[0], operands[-1]
    if role == "correlation":
        return covariance(u, w) / t.Func("sqrt", covariance(u, u) * covariance(w, w))
    found = mean(u) if role == "mean" else covariance(u, w)
    is_square = role != "mean" and found.shape[0] == found.shape[1] != 1
    if is_square and p.notes.forks.needs("the variance of a vector is the trace of its covariance"):
        found = t.Trace(found)
    return _about_something_random(p, found) if not under and not any(map(_has_chance, operands)) else found


def _has_chance(u: t.Node) -> bool:
    return any(each.is_random for each in u.free)


def _about_something_random(p: Cursor, mean: t.Term) -> t.Term:
    """Where nothing is declared random, an expectation is of something that the context lines fail to say."""
    if mean.free and not _has_chance(mean) and not any(e.is_random for e in p.scope.added):
        raise Unreadable("nothing under this expectation is declared random; add `be random`", p.here)
    return mean


def _listed(p: Cursor, inside: s.Tree) -> tuple[list[t.Term], Given, list[t.Prop]]:
    """The arguments, and the values and the events that are given."""
    first, *rest = s.items(inside, ("|",))
    if rest[1:]:
        raise Unreadable("an expectation has at most one bar", inside.start)
    parts = [part for each in rest for part in s.items(each)]
    events = [event(p, part) for part in parts if _is_an_event(p, part)]
    if any("=" in texts(part.tokens) for part in parts):
        p.notes.doubts.append("an expectation given that a value is taken was read only where that has some chance")
    given = tuple(p.read(part) for part in parts if not _is_an_event(p, part))
    return [p.read(part) for part in s.items(first)], given, events


def _is_an_event(p: Cursor, tree: s.Tree) -> bool:
    try:
        event(p, tree)
    except Unreadable:
        if find(tree.tokens, v.RELATIONS) is not None:
            raise
        return False
    return True


def _operands(p: Cursor, role: str) -> tuple[list[t.Term], Given, list[t.Prop]]:
    if isinstance(group := p.item(), s.Group) and not _goes_on(p, role, group):
        return _listed(p, p.bracketed())
    factors = [Factor("", p.factor(), p.here)]
    while role == "mean" and p.starts_factor():
        if role_ahead(p)[0] and not (_next_is_random(p, 0) and p.notes.forks.takes(FURTHER, p.here)):
            break
        factors.append(Factor("", p.factor(), p.here))
    if p.peek() in v.PRODUCTS and _next_is_random(p, 1):
        raise Unreadable("it is not clear how far this expectation reaches; add brackets", p.here)
    return [product(factors, p.notes)], (), []


def _goes_on(p: Cursor, role: str, group: s.Group) -> bool:
    """Whether the brackets are only a part of the operand, as in E(X - μ)² and E(X - μ)(Y - ν)."""
    if isinstance(group.inside, s.Listed) or role not in ("mean", "variance"):
        return False
    after = Spine(p.items, p.place + 1)
    is_summed, is_cut = role == "mean" and is_sum(group.inside.tokens), after.next_script == "_+"
    is_raised = is_cut or after.peek() == "^"
    if is_summed and p.peek() == "{":
        p.notes.guess("braces do not show as brackets, so it is not clear how far this expectation reaches")
    if is_summed and p.peek() == "(" and (is_raised or after.peek() == "("):
        p.notes.by_convention("what follows the round brackets of an expectation was read as inside it")
        return True
    if is_summed and is_raised and (is_cut or _is_centred(group.inside)):
        script = "positive part" if is_cut else "power"
        p.notes.guess(f"it is not clear whether the {script} is inside the expectation; add brackets")
    elif is_summed and is_raised:
        p.notes.by_convention("a power after the brackets of an expectation was read as outside it")
    elif is_raised:
        is_plain = p.peek() != "(" and not isinstance(group.inside, s.Quotient) and _is_plainly_outside(p, group.inside)
        return not is_plain and p.notes.forks.takes("a power after brackets is inside the expectation", group.start)
    elif is_summed and _may_take_a_factor(p):
        p.notes.guess("it is not clear whether the next factor is inside the expectation; add brackets")
    return False


def _may_take_a_factor(p: Cursor) -> bool:
    """The round brackets of E(X - μ) · Y may be those of the sum alone."""
    if p.peek() == "(":
        return _next_is_random(p, 1 + (p.peek(1) in v.PRODUCTS))
    return isinstance(p.item(1), s.Letter | s.Group) and _next_is_random(p, 1)


def _is_plainly_outside(p: Cursor, inside: s.Tree) -> bool:
    """The power of E[X]², and that of E[XY]² in a formula that also has (XY)²."""
    operand, spelled = "".join(texts(inside.tokens)), "".join(texts(p.notes.whole))
    is_raised_within = f"({operand})^" in spelled or f"[{operand}^" in spelled
    return is_symbol(inside.tokens) or is_raised_within


def _is_centred(inside: s.Tree) -> bool:
    """X - E X or X - μ. Its mean is 0, so its square is more likely averaged."""
    if not isinstance(inside, s.Sum) or texts(inside.signs) != ["-"]:
        return False
    return inside.terms[1].start.text == r"\mu" or spelled_role(Spine(spine(inside.terms[1])))[0] == "mean"


def _next_is_random(p: Cursor, ahead: int) -> bool:
    """Whether a factor is, from there up to the next operator. An operator that stands there is if it has a bar."""
    rest = p.over(p.items[p.place + ahead :])
    if role_ahead(rest)[0]:
        return "|" in texts(rest.written(0, 3)) and rest.factor().is_random
    while rest.starts_factor() and not role_ahead(rest)[0]:
        if rest.factor().is_random:
            return True
    return False


def _under(p: Cursor, below: s.Tree) -> Callable[[t.Term, Given], t.Term]:
    """What a subscript says to average over. It binds the variables that it names."""
    drawn, law = below.sides if isinstance(below, s.Related) and texts(below.signs) == [r"\sim"] else (None, below)
    if weight := densities.weight(p, law, drawn):
        return _unconditional(below, weight.summed)
    if drawn is None and (at := laws.whole_named(p, law)):
        drawn = at[1]
    if drawn is not None and (name := as_name(drawn)) and (named := laws.law_in(p, law)):
        x, old = t.Sym(str(name), named.shape), p.find(name.key, name.font)
        p.bound = p.binding(name, x)

        def average(u: t.Term) -> t.Term:
            note_hidden(p, name, None if old is x else old, u)
            return t.Average(x, named, u)

        return _unconditional(below, average)
    if drawn is not None:
        _from_an_unknown_law(p, drawn, law)
    elif _names_the_model(p, below):
        p.notes.by_convention(r"the subscript \theta was read as the parameter of one fixed law")
        return t.Expectation
    subject, *conditions = s.items(drawn or law, ("|",))
    known = tuple(p.read(part) for each in conditions for part in s.items(each))
    averaged = frozenset().union(*[p.read(part).free for part in s.items(subject)], *[each.free for each in known])
    if not any(each.is_random for each in averaged):
        raise Unreadable("the subscript of an expectation is a declared density, a law or a random value", below.start)

    def mean(u: t.Term, given: Given) -> t.Term:
        if others := [each for each in t.variables(u) if each.is_random and each not in averaged and u.is_random]:
            p.notes.guesses.append(
                f"it is not clear whether {others[0].name} is averaged; write E[... | {others[0].name}]"
            )
        return t.Expectation(u, (*known, *given))

    return mean


def _from_an_unknown_law(p: Cursor, drawn: s.Tree, law: s.Tree) -> None:
    """In x ∼ D and x ∼ S, x is two values. A declared x has one law, so a formula may call that by only one name."""
    label, name = s.letters(law.tokens), as_name(law)
    if name is None or len(name.head) > 1 or any(is_letter(k) and not k.words for k in law.tokens[1:]):
        p.notes.guesses.append("it is not clear on what the law of this expectation depends")
        return
    spelled = s.letters(p.notes.whole)
    if spelled.count(rf"\sim {label}") > spelled.count(rf"{{ {s.letters(drawn.tokens)} \sim {label}"):
        p.notes.doubts.append(f"the values that are drawn from {name} were not taken to have one law")
    for each in filter(None, map(as_name, s.items(drawn.inside if isinstance(drawn, s.Group) else drawn))):
        entry, value = p.scope.entry(each.key, each.font), p.find(each.key, each.font)
        if isinstance(value, t.Term) and not value.is_random:
            p.notes.guesses.append(f"{each} is drawn from a law, and is not declared random")
        if entry and entry.origin.kind == "inferred" and isinstance(value, t.Sym):
            p.bound = p.binding(each, value.replace(name=f"{{{value.name}}}^{{({name})}}"))
        elif any(not each.startswith(label) for each in spelled.split(r"\sim ")[1:]):
            p.notes.guesses.append(f"{each} is drawn from several laws, and is declared with one")


def _names_the_model(p: Cursor, below: s.Tree) -> bool:
    """The θ of 𝔼_θ, in a formula that never varies it."""
    if texts(below.tokens) != [r"\theta"] or p.notes.claimed is None or p.read(below).is_random:
        return False
    return not p.bound and VARYING.isdisjoint(texts(p.notes.whole))


def _unconditional(below: s.Tree, mean: Callable[[t.Term], t.Term]) -> Callable[[t.Term, Given], t.Term]:
    def checked(u: t.Term, given: Given) -> t.Term:
        if given:
            raise Unreadable("write the condition in the density of the subscript", below.start)
        return mean(u)

    return checked


def _probability(p: Cursor, under: Callable[[t.Term, Given], t.Term] | None) -> t.Term:
    def chance(prop: t.Prop) -> t.Term:
        if not under and not _has_chance(prop):
            raise Unreadable("nothing in this event is declared random; add `be random`", inside.start)
        return under(t.indicator(prop), ()) if under else t.chance(prop)

    inside = p.bracketed()
    first, *rest = (event(p, each) for each in s.items(inside, ("|",)))
    if rest[1:]:
        raise Unreadable("a probability has at most one bar", inside.start)
    return chance(t.And((first, *rest))) / chance(rest[0]) if rest else chance(first)


def _has_a_relation(tree: s.Tree) -> bool:
    return not v.RELATIONS.isdisjoint(texts(tree.tokens))


def _is_named_event(p: Cursor, tree: s.Tree) -> bool:
    """The A of P(A, X > 0), which does not share the relation after it."""
    return not _has_a_relation(tree) and _is_an_event(p, tree)


def occurs(name: t.Term) -> t.Prop:
    return t.rel(name, "=", 1)


def as_an_event(name: t.Term) -> t.Prop:
    return t.Or((t.rel(name, "=", 0), occurs(name)))


def event(p: Cursor, tree: s.Tree) -> t.Prop:
    match tree:
        case s.Sum(parts, signs) if {*texts(signs)} == {r"\cup"}:
            return t.Or(tuple(event(p, each) for each in parts))
        case s.Sum((one, other), signs) if texts(signs) == [r"\setminus"]:
            return t.And((event(p, one), t.Not(event(p, other))))
        case s.Product(parts, signs) if {sign and sign.text for sign in signs} <= {r"\cap", None}:
            return t.And(tuple(event(p, each) for each in parts))
        case s.Listed(parts, signs) if {*texts(signs)} == {","} and find(tree.tokens, v.RELATIONS) is None:
            return t.And(tuple(event(p, each) for each in parts))
        case s.Group(inside):
            return event(p, inside)
        case s.Scripted(base, (*scripts, last)) if last.label in COMPLEMENTS:
            return t.Not(event(p, s.Scripted(base, tuple(scripts), tokens=base.tokens) if scripts else base))
        case s.Listed(parts, signs) if {*texts(signs)} == {","} and any(_is_named_event(p, each) for each in parts):
            return t.And(tuple(event(p, each) for each in parts))
        case s.Listed(parts) if "=" in texts(tree.tokens) and not all(map(_has_a_relation, parts)):
            raise Unreadable("in this list, a name may be a variable of a joint law; give each its value", tree.start)
        case s.Related() | s.Listed():
            return p.condition(tree)
    name = p.read_all(spine(tree))
    entry = p.scope.declaring(name)
    stated = [h.prop for h in entry.state.hypotheses] if entry and isinstance(entry.state, Resolved) else []
    if entry and as_an_event(name) in stated and entry.space is None:  # P(Z) of a binary Z is its whole law
        return occurs(name)
    raise Unreadable("an event is a relation, or is declared by `let A be an event`", tree.start)
