"""`let`: symbols, families, unknown functions and minimisers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from verify.read import vocabulary as v
from verify.read.context.entries import (
    Defined,
    Entry,
    Hypothesis,
    Origin,
    Resolved,
)
from verify.read.context.lines import WHOLE_SPACE, Let, Optimum
from verify.read.context.qualities import OF_CHANCE, Described
from verify.read.context.scope import CONSTANTS, Scope
from verify.read.context.steps import named
from verify.read.elaborate.compound_names import note_compound
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.folds import Range, index_range
from verify.read.elaborate.indexing import lookup
from verify.read.elaborate.indices import whole_number
from verify.read.elaborate.matrices import SPECTRAL
from verify.read.elaborate.qualities import of_function, of_value
from verify.read.elaborate.sequences import member_of_sequence
from verify.read.elaborate.sets import Space, dimension, listed_ends, read_set, written_sizes
from verify.read.errors import Unreadable
from verify.read.syntax.names import (
    TRANSPOSES,
    Key,
    Name,
    as_name,
    is_label,
    names_in,
)
from verify.read.syntax.parser import parse
from verify.read.syntax.ranges import written_range
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import (
    Product,
    Script,
    Sum,
    Tree,
)
from verify.read.tex.tokens import Tokens, spell, texts
from verify.terms import (
    SCALAR,
    Add,
    AnyFunction,
    Definition,
    Distributed,
    Every,
    Family,
    ForAll,
    Function,
    Implies,
    Independent,
    Kind,
    Minimizes,
    MinimizesOver,
    Prop,
    Region,
    Sample,
    Sym,
    Term,
    applied,
    for_all,
    fresh,
    of_members,
    rel,
    section,
    substitute,
    term,
    walk,
)
from verify.terms.expressions import Nature


def imply(scope: Scope, name: Name, kind: Kind, origin: Origin, doubt: str = "") -> None:
    """Declare a dimension, a class constant or a step counter that no `let` has declared."""

    def resolve(_: Entry) -> Resolved:
        member = _numbered_member(scope, name)
        if member is not None and kind == "real":
            return Resolved(member)
        hides = member is not None or _is_general_member(scope, name) or (kind == "real" and _is_an_entry(scope, name))
        hides |= (base := _base_of_power(scope, name)) is not None and scope.entry(base.key) is not None
        apart = f"{name} is read as a number of its own; give it another name"
        return Resolved(Sym(str(name), kind=kind), (), apart if hides else doubt)

    if scope.entry(name.key) is None and not (kind == "real" and _is_general_member(scope, name)):
        scope.add(Entry("implicit", resolve, origin, name, name.key))


def _numbered_member(scope: Scope, name: Name) -> Term | None:
    """L_1, where a `let` declares a family L_i that has it."""
    for script in name.scripts:
        key, number = name.family_key(script), spell(script.index.tokens)
        if number.isdigit() and (entry := scope.entry(key)) and entry.role == "let":
            family = scope.find(key)
            if isinstance(family, Family) and family.first <= int(number):
                return family[int(number)]
    return None


def _is_general_member(scope: Scope, name: Name) -> bool:
    """As L_i is of a declared family, which a number of that name would hide. The f of L_f is a label."""
    families = [(scope.entry(name.family_key(script)), spell(script.index.tokens)) for script in name.scripts]
    return any(entry and entry.role == "let" and entry.letter == index for entry, index in families)


def _is_an_entry(scope: Scope, name: Name) -> bool:
    """As a_1 is of a declared vector."""
    numbered = [name.without(each).key for each in name.scripts if spell(each.index.tokens).isdigit()]
    return any(isinstance(whole := scope.find(key), Term) and not whole.is_scalar for key in numbered)


def _base_of_power(scope: Scope, name: Name) -> Name | None:
    """The R of R^2 and the A of A^T. A letter above an undeclared name may be a label."""
    for script in (each for each in name.scripts if each.mark.text == "^" and not is_label(each)):
        base = name.without(script)
        is_known = base.key in CONSTANTS or scope.entry(base.key) is not None
        if is_known or script.label in TRANSPOSES or not all(map(is_letter, script.body.tokens)):
            return base
    return None


def _has_index(name: Name, indices: Sequence[str]) -> bool:
    return any(each in indices for script in name.scripts for each in texts(script.index.tokens))


def imply_constants(scope: Scope, described: list[Described], origin: Origin, indices: Sequence[str] = ()) -> None:
    for _, constant in described:
        if constant:
            imply_reals(scope, constant, origin, indices)


def imply_reals(scope: Scope, constant: Tree, origin: Origin, indices: Sequence[str] = ()) -> None:
    """Not π, e or the λ_max of λ_max(A), which have a meaning, nor what has the index of its line or of a sum."""
    following = {id(token): after.text for token, after in pairwise(constant.tokens)}
    bound = [*indices, *(token.text for token in constant.tokens if following.get(id(token)) == "=")]
    for written in _whole_names(constant):
        name = (None if scope.entry(written.key) else _base_of_power(scope, written)) or written
        is_spectral = any(
            (name.key.head, script.label) in SPECTRAL and following.get(id(script.tokens[-1])) in ("(", "[")
            for script in name.scripts
        )
        if not (is_spectral or name.key in CONSTANTS or str(name) in bound or _has_index(name, bound)):
            imply(scope, name, "real", origin, f"no line gives the sign of {name}" * (name is not written))


def _whole_names(tree: Tree) -> list[Name]:
    whole = as_name(tree)
    return [whole] if whole and len(whole.head) == 1 else names_in(tree)


def declare(scope: Scope, let: Let, origin: Origin) -> None:
    sizes: list[Name] = []
    with suppress(Unreadable):  # reported when the line is worked out
        spaces = [*_factors(let.space), let.codomain] if let.codomain else [let.space]
        sizes += [name for space in spaces for size in written_sizes(space) for name in _whole_names(size)]
    indices = [next((t.text for t in span if t.text.isalpha() or t.text in v.GREEK), "") for span in let.ranges]
    lasts: list[Name] = []
    for span, letter in zip(let.ranges, indices, strict=True):
        own = [name for name in names_in(parse(span)) if name.key.head not in (letter, r"\mathbb{N}")]
        (lasts if _may_end_at_zero(span) else sizes).extend(own)
    for name in let.names:
        script = next((s for s in name.scripts if set(indices) & set(texts(s.index.tokens))), None)
        if indices and script is None:
            raise Unreadable(f"{name} has no index {indices[0]}", name.head[0])
        key = name.family_key(script) if script else name.key
        entry = Entry("let", partial(_resolve, scope, let, script), origin, name, key, space=let.space)
        entry.letter, entry.counts = "".join(indices), frozenset(size.key for size in sizes)
        entry.is_random = _nature(let) == "random"
        entry.only_bounds = let.only_bounds and not (let.ranges or let.described)
        spelled = "".join(texts((let.codomain or let.space).tokens))
        entry.narrows = bool(let.described) or WHOLE_SPACE.fullmatch(spelled) is None
        scope.add(entry)
        note_compound(scope, name, origin)
    for name in (*[each for each in sizes if not _has_index(each, indices)], *lasts):
        imply(scope, name, "count", origin)
    _imply_ends(scope, *listed_ends(let.space), origin)
    imply_constants(scope, let.described, origin, indices)
    if any(word in OF_CHANCE[1:] for word, _ in let.described):
        if not let.ranges and any(word in OF_CHANCE[2:] for word, _ in let.described):
            raise Unreadable("only the members of a family can be declared i.i.d.")
        declare_independence(scope, let.names, origin)


def _nature(let: Let) -> Nature:
    return "random" if any(word in OF_CHANCE for word, _ in let.described) else "fixed"


def declare_independence(scope: Scope, names: list[Name], origin: Origin, *, unless_related: bool = False) -> None:
    """Of the names on one line. Values whose laws share a random parameter are independent only given it."""
    entries = [each for each in scope.added if each.origin is origin and each.name in names and each.role == "let"]

    def resolve(_: Entry) -> Resolved:
        found = [scope.find(each.key, each.name.font) for each in entries if each.key and each.name]
        stated = [each.prop for entry in entries for each in getattr(entry.state, "hypotheses", ())]
        parts = tuple(each for each in found if isinstance(each, Term | Family))
        if unless_related and any(isinstance(each, Distributed) and each.law.is_random for each in walk(*stated)):
            doubt = "values on one line are independent only given their parameters"
            return Resolved(None, (Hypothesis(Independent(parts), guess=doubt),))
        return Resolved(None, (Hypothesis(Independent(parts)),))

    if len(entries) > 1:
        scope.add(Entry("assume", resolve, origin, tokens=[token for name in names for token in name.head]))


def _may_end_at_zero(span: Tokens) -> bool:
    """With i = 0..N, a natural N that is declared may still be 0."""
    written = written_range(span)
    return bool(written and written.first and written.first.value.start.text in ("0", "-"))


def _imply_ends(scope: Scope, first: Tree | None, last: Tree | None, origin: Origin) -> None:
    """The K of {1, ..., K} is a count. Other ends are no larger than the set needs to have a member."""
    start = spell(first.tokens) if first else "1"
    kind: Kind = "natural" if start == "0" else "count" if start.isdigit() else "integer"
    for name in (name for end in (first, last) if end for name in names_in(end)):
        imply(scope, name, kind, origin)


def _resolve(scope: Scope, let: Let, script: Script | None, entry: Entry) -> Resolved:
    assert entry.name is not None
    p = elaborator(scope)
    label = scope.label(entry, entry.name.without(script) if script else entry.name)
    if let.codomain is not None:
        return _function(p, let, label)
    space = read_set(p, let.space)
    if script is not None:
        return _family(p, let, space, label)
    value: Term | None = member_of_sequence(scope, entry.name)
    if value is None or value.shape != space.shape:
        counted = space.kind != "real" and entry.key is not None and scope.counts[entry.key] > 0
        value = Sym(label, space.shape, "count" if counted else space.kind, _nature(let))
    props = space.constraints(value) if isinstance(value, Sym) else space.membership(value)
    return Resolved(value, tuple(map(Hypothesis, props + of_value(value, let.described))), space.doubt)


def _factors(space: Tree) -> list[Tree]:
    """The A and B of A × B."""
    is_product = isinstance(space, Product) and all(sign and sign.text == r"\times" for sign in space.signs)
    return list(space.factors) if isinstance(space, Product) and is_product else [space]


def _function(p: Cursor, let: Let, label: str) -> Resolved:
    assert let.codomain is not None
    values, spaces = read_set(p, let.codomain), [read_set(p, each) for each in _factors(let.space)]
    if let.described and any(each != Space(each.shape) for each in spaces):
        raise Unreadable(r"a function of a class must be defined on all of \mathbb{R}^n")
    shapes = tuple(each.shape for each in spaces)
    function = Function(label, shapes[-1], values.shape, shapes[:-1])
    if let.ranges:
        return _functions(p, let, function, values)
    ends = (function, *(bound for _, bound in values.bounds), *values.members)
    points = tuple(fresh(Sym("z" + "'" * k, shape), *ends) for k, shape in enumerate(shapes))
    ranges = values.membership(applied(function, *points))
    within = [Hypothesis(for_all(points, each), is_structural=True) for each in ranges]
    return Resolved(function, (*within, *of_function(p, function, let.described)), values.doubt)


def _functions(p: Cursor, let: Let, one: Function, values: Space) -> Resolved:
    """A family of functions. The constants of their classes may have the index too."""
    if len(let.ranges) > 1 or one.leading or values != Space(values.shape):
        raise Unreadable(r"a family of functions has one index, one argument, and values in \mathbb{R}^m")
    index, first, last = family_range(p, let.ranges[0])
    family = one.replace(leading=(SCALAR,), first=first, last=last)
    p.bound = p.binding(Name(let.ranges[0][:1]), index)
    found: list[Hypothesis] = []
    for each in of_function(p, section(family, 1, (index,)), let.described):
        general = partial(_at_index, each.prop, index)
        props = of_members(family, general, index.name) if index in each.prop.free else [each.prop]
        found += [Hypothesis(prop, each.is_structural) for prop in props]
    return Resolved(family, tuple(found))


def _at_index(prop: Prop, index: Sym, _: AnyFunction, other: Sym) -> Prop:
    return substitute(prop, {index: other})


def family_range(p: Cursor, tokens: Tokens) -> tuple[Sym, int, Term | None]:
    """i = 1..N, or for a sequence t ∈ ℕ, t ≥ 1 or t = 0, 1, ..."""
    span: Range | None
    tokens = [token.saying(v.DOTS) if token.text == ":" else token for token in tokens]
    if texts(tokens[1:]) == [r"\in", r"\mathbb{N}"] or len(tokens) == 1:
        span = Range([tokens[0]], term(0))
    elif texts(tokens[1:2]) in ([r"\ge"], [">"]):
        span = Range([tokens[0]], p.read(parse(tokens[2:], tokens[1])) + int(tokens[1].text == ">"))
    else:
        inside = p.over(())
        for name in names_in(parse(tokens)):
            if name.key.head != r"\mathbb{N}" and not _is_counter(p, name.key):
                inside.bound = inside.binding(name, dimension(p, parse(name.head)))
        span = index_range(inside, tokens)
        span = span if span and (span.last is not None or v.DOTS in texts(tokens)) else None
    if span is None or len(span.letters) != 1 or span.first is None or (first := whole_number(span.first)) is None:
        raise Unreadable("cannot read this range; write it as i = 1..N", tokens[0] if tokens else None)
    return Sym(span.letters[0].text, kind="integer"), first, span.last


def _is_counter(p: Cursor, key: Key) -> bool:
    entry = p.scope.entry(key)
    return (
        entry is None or entry.role != "let" or entry.state == "working" or getattr(p.find(key), "kind", "") != "real"
    )


def _family(p: Cursor, let: Let, space: Space, label: str) -> Resolved:
    if len(let.ranges) > 1 and all(texts(span[1:]) == [r"\in", r"\mathbb{Z}"] for span in let.ranges):
        if let.described or space != Space(space.shape):
            raise Unreadable(r"a family over \mathbb{Z} in several indices has values in all of \mathbb{R}^n")
        return Resolved(Function(label, SCALAR, space.shape, (SCALAR,) * (len(let.ranges) - 1)))
    (index, first, last), *others = (family_range(p, span) for span in let.ranges)
    words = {word for word, _ in let.described}
    if others and not words.isdisjoint(OF_CHANCE[1:]):
        raise Unreadable("independent random values have one index")
    if others:
        if len(others) > 1 or space.shape != SCALAR or (first, others[0][1]) != (1, 1) or not last or not others[0][2]:
            raise Unreadable("a family with two indices must hold numbers, and both must run from 1")
        table = Sym(label, (last, others[0][2]), nature=_nature(let))
        return Resolved(table, tuple(map(Hypothesis, space.constraints(table))), space.doubt)
    family = Family(label, space.shape, first, last, _nature(let))
    index = fresh(index, family)
    member = family[index]
    each = space.membership(member) + of_value(member, let.described)
    stated = [for_each(index, first, last, prop) for prop in each]
    if not words.isdisjoint(OF_CHANCE[1:]):
        stated.append(Sample(family, "any" if words.isdisjoint(OF_CHANCE[2:]) else "identical"))
    return Resolved(family, tuple(map(Hypothesis, stated)), space.doubt)


def for_each(index: Sym, first: int, last: Term | None, body: Prop) -> Prop:
    if last is not None:
        return Every(index, term(first), last, body)
    counter = index.replace(kind="natural" if first >= 0 else "integer")
    body = ForAll(index, body).at(counter)
    return ForAll(counter, Implies(rel(counter, ">=", first), body) if first else body)


def named_function(p: Cursor, tree: Tree) -> AnyFunction | None:
    """The function that is named, as `f` or `f(x)`."""
    found = lookup(row := p.over(spine(tree)))
    if (
        found is None
        or found.rest
        or found.index
        or [each.start.text for each in row.items[found.end :]] not in ([], ["("])
    ):
        return None
    if isinstance(found.meaning, Defined) and found.meaning.slots:
        return found.meaning.definition
    return found.meaning if isinstance(found.meaning, Function) and not found.meaning.leading else None


def _objective(p: Cursor, tree: Tree) -> AnyFunction:
    """A declared function, or a sum of such."""
    parts = tree.terms if isinstance(tree, Sum) and set(texts(tree.signs)) == {"+"} else (tree,)
    functions = [f for part in parts if (f := named_function(p, part)) is not None]
    if len(functions) < len(parts):
        raise Unreadable("only a declared function can be minimised", tree.start)
    point = fresh(Sym("z", functions[0].domain), *functions)
    return Definition("", (point,), Add(tuple(f(point) for f in functions))) if parts[1:] else functions[0]


def declare_optimum(scope: Scope, line: Optimum, origin: Origin) -> None:
    def resolve(entry: Entry) -> Resolved:
        assert entry.name is not None
        function = _objective(elaborator(scope), line.function)
        point = Sym(scope.label(entry, entry.name), function.domain)
        if line.is_greatest:
            other = fresh(Sym("z", function.domain), function)
            function = Definition("", (other,), -function(other))
        if line.over is None:
            return Resolved(point, (Hypothesis(Minimizes(point, function)),))
        if not isinstance(region := named(spine(line.over), scope), Region):
            raise Unreadable("a minimiser is global, or over a declared set", line.over.start)
        return Resolved(point, (Hypothesis(MinimizesOver(point, function, region)),))

    for name in line.names:
        scope.add(Entry("let", resolve, origin, name, name.key))
