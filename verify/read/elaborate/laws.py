"""Named laws as authors write them, alone or at a value."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import pairwise
from operator import ge, gt, le, lt

from verify import terms as t
from verify.kernel.theory.probability import laws
from verify.read import vocabulary as v
from verify.read.elaborate.algebra import fitted
from verify.read.elaborate.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.shapes.solver import is_unknown
from verify.read.syntax.names import Key, Name, as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Group, Letter, Listed, Tree, items, letters
from verify.read.tex.tokens import find, texts
from verify.terms.printing.text import text

SPELLINGS = {
    "Normal": "N Normal Gaussian",
    "Bernoulli": "Bernoulli Bern Ber",
    "Binomial": "Binomial Binom Bin",
    "Poisson": "Poisson Pois Poi",
    "Exponential": "Exponential Expon Exp",
    "Uniform": "Uniform Unif U",
    "Beta": "Beta",
    "Gamma": "Gamma Gam Ga",
    "Laplace": "Laplace Lap",
}
NAMES = {spelling: name for name, spellings in SPELLINGS.items() for spelling in spellings.split()}
FONT = re.compile(r"\\math[a-z]+|[\\{}\s]")
ORDERS = {"<": lt, "<=": le, ">": gt, ">=": ge}
SIZES = [f"_{each}" for each in "23dknpDKN"]  # of a normal law, as in N_d
LONGEST_NAME = max(map(len, NAMES))


def word_ahead(p: Spine) -> tuple[str, int]:
    """What the letters here spell, whatever their font, and how many they are."""
    count = 0
    while count <= LONGEST_NAME and isinstance(p.item(count), Letter):
        count += 1
    return FONT.sub("", "".join(texts(p.written(p.place, p.place + count)))), count


def spelled_law(tree: Tree) -> tuple[str, Tree] | None:
    """The name of the law that the whole tree spells, and its parameters."""
    row = Spine(spine(tree))
    if row.peek() == r"\chi":
        return _chi_squared(row)
    word, count = ("Exp", 1) if row.peek() == r"\exp" else word_ahead(row)  # the two are spelt alike by now
    count += word == "N" and Spine(row.items, count).next_script in SIZES
    if word not in NAMES or len(row.items) != count + 1 or not isinstance(group := row.item(count), Group):
        return None
    return NAMES[word], group.inside


def is_exponential(tree: Tree, value: Tree) -> bool:
    """Whether it is the law Exp(λ) of this value, and not the function that is spelt alike."""
    law = spelled_law(tree) if tree.start.font == v.CAPITAL else None
    return law is not None and law[1].start.text != "-" and value.start.text not in texts(law[1].tokens)


def _chi_squared(row: Spine) -> tuple[str, Tree] | None:
    """With k degrees of freedom, it is the gamma law of shape k/2 and rate 1/2."""
    chi, scripts = row.take().start, row.scripts()
    degrees = [each.body for each in scripts if each.mark.text == "_"]
    degrees += [row.bracketed()] if row.peek() == "(" else []
    if len(degrees) != 1 or row.item() or [each.label for each in scripts if each.mark.text != "_"] != ["^2"]:
        return None
    return "Gamma", parse([chi.saying("("), *degrees[0].tokens, *map(chi.saying, ")/2,1/2")])


def arguments_label(bracket: Group | None) -> str:
    return letters(bracket.inside.tokens) if bracket else ""


def law_key(name: Name, bracket: Group | None, *, any_arguments: bool = True) -> Key:
    """A law that is named with arguments has them as a part of its name. It also answers to its bare name."""
    return Key(name.key.head, ("law" if any_arguments else "bare law", arguments_label(bracket), *name.key.labels))


def named(p: Cursor) -> tuple[t.Law, Tree | None] | None:
    """The law that a line has given the name here, which is then passed, and the value in its brackets."""
    if not isinstance(p.item(), Letter):
        return None
    row = Spine(p.items, p.place)
    name = Name(row.take().tokens, row.scripts())
    bracket = item if isinstance(item := row.item(), Group) and row.peek() == "(" else None
    if bracket and find(bracket.inside.tokens, v.RELATIONS) is not None:  # the P of a probability
        return None
    keys = [law_key(name, bracket, any_arguments=bracket is not None)]
    keys += [law_key(name, None)] if bracket and not isinstance(bracket.inside, Listed) else []
    for key in keys:
        if isinstance(law := p.find(key, name.font), t.Law):
            p.place = row.place + (bracket is not None)
            return law, items(bracket.inside, ("|", ";"))[0] if bracket else None
    return None


def whole_named(p: Cursor, tree: Tree) -> tuple[t.Law, Tree | None] | None:
    found = named(row := p.over(spine(tree)))
    return None if row.peek() else found


def law_in(p: Cursor, tree: Tree, shape: t.Shape | None = None) -> t.Law | None:
    """The whole tree as a law, if it has the name of one. `shape` is that of a value, if it is known."""
    if found := whole_named(p, tree):
        return found[0]
    spelled = spelled_law(tree)
    return _law(p, spelled[0], items(spelled[1]), tree, shape) if spelled else None


def required_law(p: Cursor, tree: Tree, shape: t.Shape | None = None) -> t.Law:
    if (law := law_in(p, tree, shape)) is None:
        word = word_ahead(p.over(spine(tree)))[0]
        raise Unreadable(
            f"the law {word or tree.start.text} is not known; write one of {', '.join(SPELLINGS)}", tree.start
        )
    return law


def at_a_value(p: Cursor) -> t.Term | None:
    """N(x | μ, σ²) or N(x; μ, σ²), or p(x) for a law that is named p: the density."""
    start = p.place
    if (found := named(p)) and found[1]:
        return _density(p, p.read(found[1]), found[0])
    p.place = start
    for count in range(1, word_ahead(p)[1] + 1):
        word = FONT.sub("", "".join(texts(p.written(p.place, p.place + count))))
        group = p.item(count)
        inside = group.inside if isinstance(group, Group) else None
        if word in NAMES and isinstance(inside, Listed) and texts(inside.signs) in (["|"], [";"]):
            p.place += count + 1
            value = p.read(inside.parts[0])
            law = _law(p, NAMES[word], written := items(inside.parts[1]), p.items[p.place - 1], value.shape)
            spread = texts(written[-1].tokens)
            if law.name == "Normal" and spread[0] == r"\sigma" and "^" not in spread:
                p.notes.doubts.append("the σ of a normal density may be its standard deviation; write its variance")
            return _density(p, value, law)
    return None


def _density(p: Cursor, value: t.Term, law: t.Law) -> t.Term:
    has_ends = bool(laws.record_of(law).ends(*law.parameters))
    vanishes = has_ends and p.notes.forks.takes("a density is 0 at the ends of its support")
    return laws.density(fitted(value, law.shape), law, at_ends=not vanishes)


def _law(p: Cursor, name: str, written: list[Tree], whole: Tree, shape: t.Shape | None = None) -> t.Law:
    if name == "Uniform" and len(written) == 1 and isinstance(written[0], Group):
        members = items(written[0].inside)
        if written[0].start.text != r"\{":
            return _law(p, name, members, whole)
        written = members
    if name == "Uniform" and _is_on_a_set(whole):
        if [texts(each.tokens) for each in written[:-1]] not in ([["1"], [v.DOTS]], [["1"], ["2"], [v.DOTS]]):
            raise Unreadable(r"a uniform law on a finite set is read only on \{1, \dots, N\}", whole.start)
        name, written = "UniformIndex", written[-1:]
    wanted = laws.LAWS[name].parameters
    if len(written) != len(wanted):
        raise Unreadable(f"the law {name} takes its {' and its '.join(wanted)}", whole.start)
    name, parameters = _as_meant(p, name, [p.read(each) for each in written], written[-1])
    if name == "Normal":
        parameters = _of_one_size(p, parameters[0], parameters[1], shape)
    if name in ("Exponential", "Gamma") and whole.start.text != r"\chi":
        p.notes.warnings.append(f"the last parameter of {name} was read as a rate")
    law = t.Law(name, tuple(parameters))
    for each in [bound for bound in laws.allowed(law) if isinstance(bound, t.Rel)]:
        left, right = number(each.left), number(each.right)
        if left is not None and right is not None and not ORDERS[each.op](left, right):
            role = laws.LAWS[name].parameters[parameters.index(each.left)]
            raise Unreadable(f"the {role} of {name} is out of range: {text(each)} fails", whole.start)
    return law


def _is_on_a_set(law: Tree) -> bool:
    """And not on an interval: {-1, 1} has two members, and [[1, N]] has N."""
    spelled = texts(law.tokens)
    return v.DOTS in spelled or r"\{" in spelled or ("[", "[") in pairwise(spelled)


def _as_meant(p: Cursor, name: str, parameters: list[t.Term], written: Tree) -> tuple[str, list[t.Term]]:
    """With the second readings, where the last parameter has the name that another convention gives it."""
    *others, last = parameters
    letter = written.start.text if as_name(written) and "^" not in texts(written.tokens) and last.is_scalar else ""
    takes = p.notes.forks.takes
    if name == "Normal" and letter == r"\sigma" and takes("the σ of a normal law is its standard deviation"):
        return name, [*others, last**2]
    if name in ("Exponential", "Gamma") and letter == r"\theta" and takes(f"the last parameter of {name} is a scale"):
        return name, [*others, 1 / last]
    is_counted = name == "Uniform" and others == [t.ONE] and getattr(last, "kind", "real") != "real"
    if is_counted and takes("a uniform law from 1 to N is on the whole numbers"):
        return "UniformIndex", [last]
    return name, parameters


def _of_one_size(p: Cursor, mean: t.Term, spread: t.Term, shape: t.Shape | None) -> list[t.Term]:
    """0 and I take the size of the other, or of the value, or of the vectors at hand."""
    sizes = [u.shape[0] for u in (spread, mean) if u is not t.ZERO] + ([shape[0]] if shape else [])
    size = next((each for each in sizes if not any(map(is_unknown, t.term(each).free))), None) or p.scope.usual_size()
    if size is None:
        raise Unreadable("the size of this normal law is not known; write I_n for its covariance")
    return [fitted(mean, (size, 1)), fitted(spread, (size, size))]


def number(u: t.Term) -> Fraction | None:
    match u:
        case t.Num(value):
            return value
        case t.Neg(t.Num(value)):
            return -value
        case t.Div(t.Num(top), t.Num(bottom)) if bottom:
            return top / bottom
    return None
