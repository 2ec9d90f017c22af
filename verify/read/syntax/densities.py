"""A probability or density as it is written, such as p_θ(x_t, y = 1 | z_{1:n}; β), before its names have meanings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from verify.read import vocabulary as v
from verify.read.syntax import tree as t
from verify.read.syntax.names import Name, as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Token, Tokens, cut, find, spell, split, texts

PROBABILITY = ("P", r"\Pr", r"\mathrm{Pr}", r"\mathrm{Prob}", r"\mathbb{P}")
HEADS = {**dict.fromkeys(PROBABILITY, "P"), "p": "p", "q": "q", "Q": "Q", r"\pi": r"\pi", "f": "f"}
INDEX_LETTERS = "ijklmnstKMNT"
INDEX = re.compile(rf"\d+|[{INDEX_LETTERS}]([-+](\d+|[{INDEX_LETTERS}]))*")
PLACEHOLDER = r"\cdot"


@dataclass(frozen=True, eq=False)
class Variable:
    """One argument: x, X = x, or a block of members such as x_1, …, x_n or x_{<t}."""

    name: Name
    value: t.Tree  # of a block, one of its members
    index: t.Script | None = None  # the script of the name that picks a member, or the members of a block
    ends: tuple[t.Tree, ...] = ()  # what says how far a block goes
    extent: str = ""  # of a block, with i and j for its ends

    @property
    def letter(self) -> str:
        return spell(self.name.head).rstrip("'")

    @property
    def labels(self) -> list[t.Script]:
        """A prime marks another value in p(x'), and another variable in p(x' = 1)."""
        return [each for each in self.name.scripts if each is not self.index and (self.is_set or each.mark.text != "'")]

    @property
    def stem(self) -> str:
        """The same for x, x' and x_i."""
        return self.letter + "".join(map(str, self.labels))

    @property
    def kind(self) -> str:
        """The same for all members of a family, and for all its blocks of one form."""
        return self.stem + (f"_{{{self.extent or 'i'}}}" if self.index else "")

    @property
    def is_set(self) -> bool:
        """Whether its value is given after an = sign."""
        return self.value.start is not self.name.head[0]

    @property
    def place(self) -> list[str]:
        """How its index is written."""
        return [spell(each.tokens) for each in self.ends or ([self.index.index] if self.index else [])]


@dataclass(frozen=True, eq=False)
class WrittenDensity:
    start: Token
    head: str  # P, however that is spelt
    scripts: tuple[t.Script, ...]  # parameters and labels
    of: tuple[Variable, ...]  # empty if it stands without arguments, or with a dot for them
    given: tuple[Variable, ...] = ()
    parameters: tuple[t.Tree, ...] = ()  # what follows a semicolon, and conditions that are no variables
    is_marked: bool = False  # by a bar, an = sign or the like, so that it is no ordinary function

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.of, *self.given)

    @property
    def label(self) -> str:
        return self.head + "".join(map(str, self.scripts))

    def pattern(self, *, with_numbers: bool = True) -> str:
        """What a definition shares with the uses that it covers: p(x | z) covers p(x_i | z_i)."""
        stems = [each.stem for each in self.variables]

        def shown(each: Variable) -> str:
            place = f"[{','.join(each.place)}{each.extent}]" if each.extent or stems.count(each.stem) > 1 else ""
            is_number = with_numbers and is_literal(each.value)
            return each.stem + place + (f"={spell(each.value.tokens)}" if is_number else "")

        of, given = (",".join(map(shown, side)) for side in (self.of, self.given))
        return f"{self.label}({of}|{given};{len(self.parameters)})".replace(" ", "")


def is_literal(tree: t.Tree) -> bool:
    return isinstance(tree.operand if isinstance(tree, t.Signed) else tree, t.Number)


def written_density(row: Spine, *, alone: bool = False) -> WrittenDensity | None:
    """The one that starts here, which is then passed. `alone` allows the q of KL(q ‖ p) and the π(· | s) of a ∼ π."""
    if not isinstance(row.item(), t.Letter | t.Operator) or row.peek() not in HEADS:
        return None
    ahead = Spine(row.items, row.place)
    start, scripts = ahead.take().start, ahead.scripts()
    if start.font in v.ARRAY_FONTS and start.text != "P":
        return None
    if any(each.mark.text == "^" and not _is_a_label(each) for each in scripts):
        return None
    found: WrittenDensity | None = WrittenDensity(start, HEADS[start.text], scripts, ())
    group = ahead.item()
    opens = ("(", "[") if start.text in PROBABILITY else ("(",)
    if found and isinstance(group, t.Group) and group.start.text in opens:
        ahead.take()
        found = _with_arguments(found, group.tokens[1:-1])
    if found is None or not (found.of or (alone and ahead.item() is None)):
        return None
    found = _named_by_its_subscript(found)
    row.place = ahead.place if found else row.place
    return found


def _is_a_label(script: t.Script) -> bool:
    return script.label == "^*" or script.index is not script.body or script.label in (r"^\pi", r"^\theta")


def _with_arguments(bare: WrittenDensity, inside: Tokens) -> WrittenDensity | None:
    parts, signs = cut(inside, {"|", ";"})
    if not all(parts) or texts(signs) not in ([], ["|"], [";"], ["|", ";"]):
        return None
    of = [] if texts(parts[0]) == [PLACEHOLDER] else list(_arguments(parts[0]))
    given = list(_arguments(parts[1])) if texts(signs[:1]) == ["|"] else []
    after = [parse(each, signs[-1]) for each in split(parts[-1], ",")] if ";" in texts(signs) else []
    parameters = (*(each for each in given if isinstance(each, t.Tree)), *after)
    if any(isinstance(each, t.Tree) for each in of) or not all(map(_is_a_quantity, parameters)):
        return None
    one, other = (tuple(each for each in side if isinstance(each, Variable)) for side in (of, given))
    is_marked = "|" in texts(signs) or bare.start.text in PROBABILITY[1:] or any(each.is_set for each in one)
    return replace(bare, of=one, given=other, parameters=parameters, is_marked=is_marked)


def _is_a_quantity(tree: t.Tree) -> bool:
    """And no event, such as A ∩ B, A^c or X > 0."""
    spelled = texts(tree.tokens)
    is_event = not {r"\cap", r"\cup", r"\setminus", r"\neg", v.DOTS, v.PROSE}.isdisjoint(spelled)
    is_scripted = isinstance(tree, t.Scripted) and tree.scripts[-1].label != "^2"
    return bool(spelled) and not (is_event or is_scripted) and find(tree.tokens, v.RELATIONS) is None


def _named_by_its_subscript(density: WrittenDensity) -> WrittenDensity | None:
    """p_{X|Y}(a | b) is p(X = a | Y = b). An f is a density only so, or with a bar."""
    for script in density.scripts:
        letters = [token for token in script.body.tokens if token.text not in ",|"]
        if script.mark.text == "_" and letters and all(re.fullmatch("[A-Z]|\\\\Theta", each.text) for each in letters):
            if len(letters) != len(density.variables) or any(each.extent or each.is_set for each in density.variables):
                return None
            if ("|" in texts(script.body.tokens)) != bool(density.given):
                return None
            named = [Variable(Name([a]), each.value) for a, each in zip(letters, density.variables, strict=True)]
            count, others = len(density.of), tuple(each for each in density.scripts if each is not script)
            is_marked = density.is_marked or letters[0].text in "XYZ"
            if not is_marked:
                break
            return replace(density, scripts=others, of=(*named[:count],), given=(*named[count:],), is_marked=True)
    is_ordinary = density.head == "f" or (density.head == r"\pi" and not density.scripts)
    return None if is_ordinary and density.of and not density.is_marked else density


def _arguments(tokens: Tokens) -> Iterator[Variable | t.Tree]:
    """A tree for each that is no variable."""
    parts = [parse(each, tokens[0]) for each in split(tokens, ",")]
    found: list[Variable | t.Tree] = []
    while parts:
        part = parts.pop(0)
        if texts(part.tokens) == [v.DOTS] and found and parts and (block := _listed(found, variable(parts[0]))):
            found, parts = block, parts[1:]
        else:
            found.append(variable(part) or part)
    for each in found:
        yield from _with_its_start_apart(each) if isinstance(each, Variable) else (each,)


def variables(tokens: Tokens) -> list[Variable]:
    """Those of a list of names, or none."""
    found = list(_arguments(tokens)) if tokens else []
    named = [each for each in found if isinstance(each, Variable) and not each.is_set]
    return named if len(named) == len(found) else []


def variable(tree: t.Tree) -> Variable | None:
    subject, value = tree.sides if isinstance(tree, t.Related) and texts(tree.signs) == ["="] else (tree, tree)
    name = as_name(subject) if subject.tokens and value.tokens else None
    if name is None or len(name.head) > 1:
        return None
    indices = [each for each in name.scripts if _picks(each)]
    if any(each.mark.text == "^" and each not in indices and each.label != "^*" for each in name.scripts):
        return None
    if not indices:
        return Variable(name, value)
    index = next((each for each in indices if _extent(each)), indices[0])
    return Variable(name, value, index, *(_extent(index) or ()))


def _picks(script: t.Script) -> bool:
    if script.mark.text == "'" or (script.mark.text == "^" and script.index is script.body):
        return False
    return INDEX.fullmatch("".join(texts(script.index.tokens))) is not None or _extent(script) is not None


def _extent(script: t.Script) -> tuple[tuple[t.Tree, ...], str] | None:
    """Of x_{1:n}, x_{<t} and x_{-i}."""
    tokens = script.index.tokens
    if len(ends := split(tokens, ":")) == 2 and all(ends):
        return tuple(map(parse, ends)), "i:j"
    if len(tokens) > 1 and tokens[0].text in ("<", ">", r"\le", r"\ge", r"\ne", r"\neg", r"\setminus", "-"):
        return (parse(tokens[1:]),), f"{tokens[0].text} i"
    return None


def _listed(before: Sequence[Variable | t.Tree], last: Variable | None) -> list[Variable | t.Tree] | None:
    """The list with x_1, x_2, …, x_n at its end as one block."""
    members = [each for each in before[-2:] if isinstance(each, Variable) and last and each.kind == last.kind]
    if last is None or last.index is None or last.extent or not members or members[-1] is not before[-1]:
        return None
    if members[1:] and [each.place for each in members] not in ([["0"], ["1"]], [["1"], ["2"]]):
        return None
    if any(_form_of_value(each) != _form_of_value(last) for each in members):
        return None
    assert members[0].index is not None
    return [*before[: -len(members)], replace(last, ends=(members[0].index.index, last.index.index), extent="i:j")]


def _form_of_value(member: Variable) -> tuple[list[str], ...]:
    """The same for x'_1 and x'_n, and for X_1 = a_1 and X_n = a_n."""
    own = variable(member.value)
    if own is None or own.place != member.place:
        return (texts(member.value.tokens),)
    return texts(own.name.head), sorted(str(each) for each in own.name.scripts if each is not own.index)


def _with_its_start_apart(block: Variable) -> Iterator[Variable]:
    """x_{0:T} is x_0 and x_{1:T}, which is how a chain is conditioned on its start."""
    if block.extent != "i:j" or block.place[0] != "0" or block.is_set or block.index is None:
        yield block
        return
    zero, last = block.ends
    start = block.name.at(block.index, zero.tokens)
    scripts = [token for each in start.scripts for token in each.tokens]
    value = t.Scripted(t.Letter(tokens=start.head), start.scripts, tokens=[*start.head, *scripts])
    yield Variable(start, value, start.scripts[-1])
    yield replace(block, ends=(parse([zero.start.saying("1")]), last))


def densities_in(tree: t.Tree) -> list[WrittenDensity]:
    """Wherever they stand with their arguments, subscripts included."""
    found, rows = [], [tree]
    while rows:
        row = Spine(spine(rows.pop()))
        while row.item() is not None:
            if density := written_density(row):
                found.append(density)
            else:
                rows += row.take().children
    return found


def summed_variables(listed: list[Variable], rest: Sequence[t.Tree], is_density: Callable[[str], bool]) -> bool:
    """Whether a sum before these items is over values that densities are taken at, and not over an index."""
    tokens = [token for item in rest for token in item.tokens]
    if HEADS.keys().isdisjoint(texts(tokens)):
        return False
    tree = parse(tokens)
    found = [each for density in densities_in(tree) if is_density(density.head) for each in density.variables]
    values = {(spell(each.value.tokens).split("_")[0], *each.place[: 2 * (not each.is_set)]) for each in found}
    scripts = (each for each in t.subtrees(tree) if isinstance(each, t.Script) and each.mark.text == "_")
    indices = {spell(each.body.tokens) for each in scripts} & {*INDEX_LETTERS}
    own = [(spell(each.value.tokens).split("_")[0], *each.place) for each in listed]
    return any(each in values for each in own) and not any(each[0] in indices for each in own)
