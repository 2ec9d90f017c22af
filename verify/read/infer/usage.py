"""What the use of undeclared symbols says of them: their shapes, their indices, and which are functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from verify.read import vocabulary as v
from verify.read.context.lookup import Naming
from verify.read.infer.chance import Chance
from verify.read.infer.chance import factor as of_probability
from verify.read.infer.facts import Defining
from verify.read.infer.moments import drawn_from
from verify.read.infer.moments import factor as of_randomness
from verify.read.infer.randomness import Randomness
from verify.read.infer.symbols import Habits, Symbol, Written
from verify.read.shapes.constraints import OVER_AN_INDEX, Constraints, Local
from verify.read.syntax import tree as t
from verify.read.syntax.names import TRANSPOSES, Key, Name, key_of, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.ranges import WrittenRange, named_set, without_guards, written_pair, written_range
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, spell
from verify.terms import SCALAR, Shape, Sym

STATISTICS = (r"\mathbb{E}", r"\mathbb{P}", r"\mathrm{Var}", r"\mathrm{Cov}", r"\mathcal{O}")


def _span(below: Tokens, above: t.Tree | None) -> WrittenRange | None:
    """The indices of a set, and those of i < j, go as far as their families."""
    if (member := named_set(below)) is not None:
        return WrittenRange([member[0]])
    if (pair := written_pair(below)) and (pair.ends or {pair.lower.text, pair.upper.text} == {"i", "j"}):
        return (written_range(pair.ends) or WrittenRange([]))._replace(letters=[pair.lower, pair.upper])
    return written_range(below, above)


@dataclass(eq=False)
class Use:
    """All that was seen of one symbol."""

    written: list[Written]
    shape: Shape
    domain: list[Shape] | None = None  # of a function, one for each argument
    definition: Defining | None = None
    is_array: bool = False  # it is bold or transposed
    follows: Shape | None = None  # that of a capital or a row which it is multiplied by
    is_differentiated: bool = False
    has_labels_only: bool = False  # what is between its brackets only repeats its definition

    @property
    def first(self) -> Written:
        return self.written[0]

    @property
    def is_operator(self) -> bool:
        """A word with arguments that nothing defines. It may stand for anything."""
        return self.definition is None and self.domain is not None and bool(self.first.name.head[0].words)


@dataclass(kw_only=True)
class Usage(Constraints):
    habits: Habits
    is_function: Callable[[Written], bool]
    definition_of: Callable[[Symbol], Defining | None] = lambda _: None
    may_omit_arguments: bool = False  # as ∂L/∂w does
    uses: dict[Symbol, Use] = field(default_factory=dict)
    sums: defaultdict[str, list[WrittenRange]] = field(default_factory=lambda: defaultdict(list))  # by index
    bound: set[str] = field(default_factory=set)  # the letters under any Σ
    declared_symbols: set[Symbol] = field(default_factory=set)
    named_sizes: list[Sym] = field(default_factory=list)  # the n of I_n
    has_bare_sum: bool = False
    wholes: dict[Key, Name] = field(default_factory=dict)  # the names in limits and sizes
    normed: list[Shape] = field(default_factory=list)
    transposed: list[Shape] = field(default_factory=list)
    points: list[Shape] = field(default_factory=list)  # where gradients are taken
    numbers: list[Shape] = field(default_factory=list)  # the arguments of log, exp and the like
    components: list[tuple[Shape, str]] = field(default_factory=list)  # arrays, each with the index of its entries
    chance: Chance = field(default_factory=Chance)
    randomness: Randomness = field(default_factory=Randomness)
    _open: list[Symbol] = field(default_factory=list)

    def naming(self, row: Spine, local: Local) -> Naming | None:
        """A declared x leaves x_t and x' to be inferred."""
        found = super().naming(row, local)
        if found is None or not isinstance(row.item(), t.Letter):
            return found
        written = self.habits.take(Spine(row.items, row.place))
        is_other = any(script in found.rest for script in written.name.scripts)
        is_entry = written.index_letters[:1] in (["i"], ["j"]) and not written.name.array_font
        is_declared = found.key not in local and found.key not in self.ranges
        self.declared_symbols |= {written.symbol} if is_declared else set()
        if not is_declared and written.bracket and self.is_function(written):
            return None
        return None if is_other and not (is_entry and is_declared) else found

    def of(self, tree: t.Tree, local: Local) -> Shape:
        return drawn_from(self, tree, local) or super().of(tree, local)

    def factor(self, row: Spine, local: Local) -> Shape:
        if (of_chance := of_randomness(self, row, local) or of_probability(self, row, local)) is not None:
            return of_chance
        item = row.item()
        if isinstance(item, t.Letter) and self.naming(row, local) is None:
            return self._symbol(row, local, [])
        if isinstance(item, t.Bars) and item.doubled:
            row.take()
            shape = self.of(item.inside, local)
            scripts = row.scripts()
            self.note_measured(shape, item.inside.tokens)
            self.normed += [] if any(script.label == "_F" for script in scripts) else [shape]
            return self.scripted(SCALAR, [script for script in scripts if script.mark.text == "^"], local)
        if isinstance(item, t.Group) and item.start.text == r"\langle":
            self.normed.append(self.alike(t.items(row.take().children[0]), local))
            return SCALAR
        if isinstance(item, t.Command | t.Postfix):
            for child in row.take().children:
                self.of(child, local)
            return self.solver.shape()
        shape = super().factor(row, local)
        self.numbers += [shape] if isinstance(item, t.Root) else []
        return shape

    def scripted(self, shape: Shape, scripts: Sequence[t.Script], local: Local, *, is_name: bool = False) -> Shape:
        self.transposed += [shape] if any(script.label in TRANSPOSES[:2] for script in scripts) else []
        return super().scripted(shape, scripts, local, is_name=is_name)

    def operator(self, row: Spine, sign: str, scripts: tuple[t.Script, ...], local: Local) -> Shape:
        below, above = (next((s.body for s in scripts if s.mark.text == mark), None) for mark in "_^")
        if sign in OVER_AN_INDEX and below:
            span = _span(without_guards(below.tokens)[0], above)
            letters = span.letters if span else [token for token in below.tokens if is_letter(token)]
            self.bound |= {letter.text for letter in letters}
            for letter in letters if span else ():
                self.sums[letter.text] += [span] if span else []
            for end in filter(None, (span.first, span.last) if span else ()):
                self.wholes |= {name.key: name for name in names_in(end.value)}
        for guard in without_guards(below.tokens)[1] if below and sign in OVER_AN_INDEX[:2] else ():
            self.of(parse(guard), local)
        self.has_bare_sum |= sign in OVER_AN_INDEX[:2] and not below
        if sign == r"\nabla" and below:
            self.points.append(self.of(below, local))
        shape = super().operator(row, sign, scripts, local)
        self.numbers += [shape] if sign in v.FUNCTIONS - {r"\tr", r"\det", r"\diag"} else []
        return shape

    def gradient(self, row: Spine, order: int, local: Local) -> Shape:
        if not isinstance(row.item(), t.Letter) or self.naming(row, local) is not None:
            return super().gradient(row, order, local)
        points: list[Shape] = []
        self._symbol(row, local, points, is_differentiated=True)
        if len(points) != 1:
            return self.solver.shape()
        self.points += points
        return points[0] if order == 1 else (points[0][0], points[0][0])

    def use(self, written: Written) -> Use:
        if (use := self.uses.get(written.symbol)) is None:
            use = self.uses[written.symbol] = Use([], self.solver.shape())
        self.randomness.note(written)
        use.written.append(written)
        use.is_array |= bool(written.name.array_font)
        return use

    def _symbol(self, row: Spine, local: Local, points: list[Shape], *, is_differentiated: bool = False) -> Shape:
        start = row.place
        written = self.habits.take(row)
        if (shape := self._conventional(written, row, local)) is not None:
            return shape
        use = self.use(written)
        use.is_differentiated |= is_differentiated
        is_called = written.bracket is not None and (is_differentiated or self.is_function(written))
        definition = self.definition_of(written.symbol)
        if definition is not None and is_called != (definition.parameters is not None):
            definition = definition if self.may_omit_arguments and not is_called else None
        if is_called and definition is not None and self._stands_for_its_body(written, definition):
            row.take()
            use.has_labels_only = True
            return self._called(use, written, definition, [], points)
        if is_called:
            return self._called(use, written, definition, self.arguments(row, local), points)
        if definition is not None and use.definition is None:
            use.definition = definition
            use.written.append(definition.written)
            self.solver.same(use.shape, self.of(definition.body, {}))
        if any(script.label in TRANSPOSES[:2] for script in written.rest) and not self._is_power(written):
            use.is_array = True
        self._note_neighbour(use, row, start)
        for script in written.rest:
            self.components += [(use.shape, script.index.start.text)] if script.mark.text == "_" else []
        return use.shape if self._is_power(written) else self.scripted(use.shape, written.rest, local)

    def _stands_for_its_body(self, call: Written, definition: Defining) -> bool:
        """L(y, p) with the very arguments of its definition, which speaks only of y_j and of a p_j that is defined."""
        own = definition.written.bracket
        if self.may_omit_arguments or own is None or call.bracket is None or call.symbol in self._open:
            return False
        letters = {each.letter for each in definition.parameters or () if each}
        members = [each for each in self.habits.occurrences(definition.body) if each.letter in letters]
        is_verbatim = spell(own.tokens) == spell(call.bracket.tokens) and all(each.index for each in members)
        return is_verbatim and any(self.definition_of(each.symbol) for each in members)

    def _is_power(self, written: Written) -> bool:
        """γ^T, where T counts steps."""
        is_greek = written.letter in (r"\gamma", r"\rho", r"\lambda") and not written.name.array_font
        return is_greek and [script.label for script in written.rest] == ["^T"] and Key("T") in self.wholes

    def _note_neighbour(self, use: Use, row: Spine, start: int) -> None:
        place = start - 1
        while place >= 0 and isinstance(row.items[place], t.Script):
            place -= 1
        if place >= 0 and isinstance(row.items[place], t.Letter):
            before = self.habits.take(Spine(row.items, place))
            is_row = any(script.label in TRANSPOSES[:2] for script in before.rest)
            if (before.is_capital or is_row) and before.symbol in self.uses:
                use.follows = self.uses[before.symbol].shape

    def _conventional(self, written: Written, row: Spine, local: Local) -> Shape | None:
        """I, e, π, δ_ij and the operators of probability need no line."""
        letter, labels = written.letter, written.name.scripts
        if letter in STATISTICS or len(written.name.head) > 1:
            self.arguments(row, local) if letter in STATISTICS else None
            return self.solver.shape() if letter in STATISTICS else None
        is_named = self.definition_of(written.symbol) is not None or (written.bracket and self.is_function(written))
        if letter in ("I", r"\mathbb{I}") and not is_named:
            sizes = [token.text for script in labels for token in script.body.tokens if is_letter(token)]
            size = Sym(sizes[0], kind="count") if sizes else self.solver.size(wide=True)
            self.named_sizes += [size] if sizes else []
            return size, size
        is_plain = not labels and not written.name.array_font and self.definition_of(written.symbol) is None
        is_raised = any(script.label not in TRANSPOSES for script in written.rest)
        if is_plain and (letter == "e" or (letter == r"\pi" and not written.bracket)):
            return self.scripted(SCALAR, written.rest, local) if is_raised or not written.rest else None
        return SCALAR if letter == r"\delta" and written.is_pair else None

    def _called(
        self, use: Use, written: Written, definition: Defining | None, arguments: list[Shape], points: list[Shape]
    ) -> Shape:
        points += arguments
        if definition is None and len(arguments) == 1 and written.letter in self.habits.activations:
            use.domain = [self.solver.same(SCALAR, use.shape)]
            use.is_differentiated |= any(script.mark.text == "'" for script in written.rest)
            return self.scripted(arguments[0], [script for script in written.rest if script.mark.text != "'"], {})
        use.domain = use.domain or arguments
        if definition is not None and written.symbol not in self._open:
            # A defined function is looked into at each call, since its parameters take any shape.
            use.definition = definition
            pairs = zip(definition.parameters or (), arguments, strict=False)
            local = {parameter.name.key: shape for parameter, shape in pairs if parameter}
            self._open.append(written.symbol)
            shape = self.of(definition.body, local)
            self._open.pop()
        else:
            for own, argument in zip(use.domain, arguments, strict=False):
                self.solver.same(own, argument)
            shape = use.shape
        if arguments and (primes := sum(script.mark.text == "'" for script in written.rest)):
            use.is_differentiated = True
            return self.solver.product(shape, arguments[-1] if primes == 1 else (arguments[-1][0], arguments[-1][0]))
        return self.scripted(shape, written.rest, {})

    def family_of(self, use: Use) -> Use | None:
        """That of x_0 and x_N, beside x_i."""
        name = use.first.name
        for script in name.scripts if use.first.index is None and use.definition is None else ():
            tokens = script.index.tokens
            is_number = spell(tokens).isdigit() or (bool(tokens) and key_of(tokens[:1]) in self.wholes)
            family = self.uses.get(Symbol(name.family_key(script), name.array_font))
            if is_number and family is not None and (family.domain is None) == (use.domain is None):
                return family
        return None

    def all_of(self, trees: Sequence[t.Tree]) -> None:
        for tree in trees:
            if isinstance(tree, t.Related) and any(sign.text in v.ORDERS for sign in tree.signs):
                self.solver.unify(*self.alike(tree.sides, {}))
            elif spine(tree):
                self.of(tree, {})
