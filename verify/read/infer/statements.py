"""The facts that one formula states: types, definitions and hypotheses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.read import vocabulary as v
from verify.read.context.qualities import CLASSES, MATRICES
from verify.read.context.scope import Scope
from verify.read.elaborate.expressions import elaborator
from verify.read.elaborate.laws import FONT
from verify.read.elaborate.sets import Space, read_set, written_sizes
from verify.read.errors import Unreadable
from verify.read.infer import densities
from verify.read.infer.facts import Assuming, Defining, Fact, Reach, Typed
from verify.read.infer.phrases import Phrase, Quality
from verify.read.infer.sentences import Place
from verify.read.infer.symbols import Habits, Symbol, Written, name_source, source
from verify.read.shapes.constraints import SEPARATORS
from verify.read.syntax import tree as t
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Token, Tokens, cut, find, split, texts, tokenize
from verify.terms import ZERO, ShapeError

ORDERINGS = {"<", ">", r"\le", r"\ge", r"\ne", *v.ORDERS}
FOR_ALL = re.compile(r"\bfor (?:all|every|each|any)\b")
WHOLE = {"natural": r"\mathbb{N}", "integer": r"\mathbb{Z}"}
NO_NAMES = ("I", r"\mathbb{E}", r"\mathbb{P}", r"\mathrm{Var}", r"\mathrm{Cov}")


@dataclass(frozen=True)
class Statements:
    """Reads facts at one place."""

    habits: Habits
    place: Place

    @property
    def reach(self) -> Reach:
        cues = self.place.cues
        if self.place.is_stated:
            return "sentence" if self.place.is_conclusion else "part"
        if "case" in cues or self.place.cue == "denied" or self.place.is_qualified:
            return "sentence"
        return "paragraph" if "example" in cues else "part"

    def mentions(self, *trees: t.Tree) -> frozenset[Symbol]:
        return frozenset(each.symbol for tree in trees for each in self.habits.occurrences(tree))

    def lone(self, tree: t.Tree, *, may_be_called: bool = False) -> Written | None:
        """The symbol that is the whole tree."""
        row = Spine(spine(tree))
        if not isinstance(row.item(), t.Letter):
            return None
        written = self.habits.take(row)
        row.place += may_be_called and written.bracket is not None and row.peek() == "("
        return written if row.item() is None and not written.rest and written.letter not in NO_NAMES else None

    def is_a_value(self, tree: t.Tree) -> bool:
        """Whether it is one symbol, or one call."""
        return self.lone(tree, may_be_called=True) is not None or self._is_a_call(spine(tree))

    def _is_a_call(self, items: list[t.Tree]) -> bool:
        return len(items) == 2 and isinstance(items[1], t.Group) and isinstance(items[1].inside, t.Listed)

    def names(self, tokens: Tokens) -> list[Written]:
        """`a, b, c`, or nothing."""
        found = [self.lone(parse(part)) for part in split(tokens, ",") if part and texts(part) != [v.DOTS]]
        return [each for each in found if each] if all(found) else []

    def signature(self, tokens: Tokens) -> Iterator[Fact]:
        """f : A → B, and the x ↦ … that may follow it."""
        parts, signs = cut(tokens, {":", r"\to", r"\mapsto"})
        if texts(signs[:1]) != [":"] or len(signs) < 2 or r"\sim" in texts(parts[1]):
            return
        names, domain = self.names(parts[0]), _space(parts[1])
        values = _space(split(parts[2], ",", ";", v.GAP)[0])
        for name in names:
            shape = values.shape if values else None
            yield Typed(
                place=self.place,
                subjects=(name.symbol,),
                shape=shape,
                domain=domain.shape if domain else None,
                is_function=True,
                inputs=parts[1],
            )
        if len(names) == 1 and signs[-1].text == r"\mapsto" and not (values and len(signs) == 2):
            parameter = split(parts[-2], ",", ";", v.GAP)[-1]
            if self.names(parameter):
                left = [*parts[0], signs[0].saying("("), *parameter, signs[0].saying(")")]
                yield from filter(None, [self.definition(left, split(parts[-1], ",", ".")[0])])

    def membership(self, tokens: Tokens, *, is_assumed: bool = True) -> Iterator[Fact]:
        sides, signs = cut(tokens, v.RELATIONS)
        if texts(signs) != [r"\in"] or (space := _space(sides[1])) is None:
            return
        for name in self.names(sides[0]):
            plain = not (space.bounds or space.members or space.quality)
            whole = source(sides[1]) if space.kind != "real" and plain else WHOLE.get(space.kind, "")
            reach: Reach = "part" if self.place.is_stated else self.reach
            yield Typed(place=self.place, subjects=(name.symbol,), reach=reach, shape=space.shape, whole=whole)
            if is_assumed and not plain:
                text = rf"assume {name_source(name.name)} \in {source(sides[1])}{self._for_all([name], True)}"
                ends = () if written_sizes(parse(sides[1])) else tuple(_ends(parse(sides[1])))
                yield replace(self._assuming(text, [name], ends), is_bound=True, is_square=bool(space.quality))

    def covariances(self, tokens: Tokens) -> Iterator[Fact]:
        """The Σ of 𝒩(μ, Σ) is positive semidefinite, and so symmetric."""
        for written in self.habits.occurrences(parse(tokens)) if r"\mathcal{N}" in texts(tokens) else ():
            parts = t.items(written.bracket.inside, SEPARATORS) if written.bracket else []
            name = self.lone(parts[-1]) if written.letter == r"\mathcal{N}" and parts[1:] else None
            if name is not None and name.is_capital:
                fact = self._assuming(f"assume {name_source(name.name)} is positive semidefinite", [name], ())
                yield replace(fact, is_square=True, reach="part")

    def mean(self, symbol: Symbol, index: str, last: str) -> Defining | None:
        """x̄ is the mean of the x_i."""
        letter = symbol.key.head.removeprefix(r"\bar{").removesuffix("}")
        letter = rf"\boldsymbol{{{letter}}}" if symbol.font else letter
        body = rf"\frac{{1}}{{{last}}} \sum_{{{index}=1}}^{{{last}}} {letter}_{{{index}}}"
        return self.definition(*(standardized(tokenize(each)) for each in (rf"\bar{{{letter}}}", body)))

    def relation(self, tokens: Tokens, *, insists: bool = False) -> Assuming | None:
        """A bound on a name is a hypothesis wherever it stands. Any other relation needs a word that says so."""
        sides, signs = cut(tokens, v.RELATIONS)
        if not signs or not all(sides) or not set(texts(signs)) <= {"=", *ORDERINGS} or v.DOTS in texts(tokens):
            return None
        named = [self.names(side) for side in sides]
        bounded = [] if "=" in texts(signs) else named[1] if len(sides) == 3 else named[0] or named[-1]
        if not insists and (self.place.cue == "denied" or not (bounded or self.place.cue in ("assumed", "case"))):
            return None
        tree = parse(tokens)
        subjects = bounded or list(self.habits.occurrences(tree))
        text = f"assume {source(tokens)}{self._for_all(subjects, bool(bounded))}"
        return replace(self._assuming(text, subjects, (tree,)), is_bound=bool(bounded)) if subjects else None

    def _for_all(self, subjects: Sequence[Written], is_bound: bool) -> str:
        letters = sorted({letter for each in subjects for letter in each.index_letters})
        is_general = (is_bound and self.place.cue != "case") or FOR_ALL.search(self.place.sentence.text)
        return f" for all {', '.join(letters)}" if letters and is_general else ""

    def _assuming(self, text: str, subjects: Sequence[Written], trees: tuple[t.Tree, ...]) -> Assuming:
        symbols = tuple(dict.fromkeys(each.symbol for each in subjects))
        mentions = self.mentions(*trees) | set(symbols)
        return Assuming(
            place=self.place,
            subjects=symbols,
            reach=self.reach,
            text=text,
            trees=trees,
            mentions=mentions,
        )

    def definition(self, left: Tokens, right: Tokens) -> Defining | None:
        """`name = …`, `name(x) = …` or a recurrence, if the equation has one of these forms."""
        if left and right and (of_density := densities.definition(left, right, self.habits, self.place, self.reach)):
            return of_density if isinstance(of_density, Defining) else None
        written = self.lone(parse(left), may_be_called=True) if left and right else None
        if (
            written := self.habits.take(Spine(spine(parse(left)))) if names_an_integral(left, right) else written
        ) is None:
            return None
        if _is_a_moment(written):
            return None
        body = parse(right)
        uses = list(self.habits.occurrences(body))
        parameters = None
        if written.bracket is not None:
            parameters = tuple(map(self.lone, t.items(written.bracket.inside, SEPARATORS)))
            if not all(each and _may_vary(each, len(parameters)) for each in parameters):
                return None
        index = texts(written.index.index.tokens) if written.index else []
        own = [each for each in uses if each.symbol == written.symbol]
        is_recurrence = bool(index) and all(each.index and texts(each.index.index.tokens) != index for each in own)
        if (own and (parameters or not is_recurrence)) or ("-" in index and written.arity < 2):
            return None
        mentions = frozenset(each.symbol for each in uses) - {each.symbol for each in parameters or () if each}
        is_value = not uses or (self.lone(body) is not None and self.place.cue != "assumed" and not parameters)
        return Defining(
            place=self.place,
            subjects=(written.symbol,),
            reach="sentence" if is_value and not self.place.is_stated else self.reach,
            line=left[0].line,
            text=f"define {source(left)} = {source(right)}",
            written=written,
            parameters=parameters,
            body=body,
            mentions=mentions,
            is_value=is_value,
            is_partial=written.arity > 1,
        )

    def described(self, phrase: Phrase, formulas: Sequence[Tokens]) -> Iterator[Fact]:
        """`formulas` are those of the sentence."""
        tokens = _subject(formulas[phrase.subject])
        is_gradient = texts(tokens[:1]) == [r"\nabla"]
        called = self.lone(parse(tokens[is_gradient:]), may_be_called=True) if tokens[is_gradient:] else None
        names = self.names(tokens) or ([called] if called else [])
        for name in names if not is_gradient else ():
            if phrase.is_function or (phrase.form and name.bracket is None):
                yield Typed(place=self.place, subjects=(name.symbol,), form=phrase.form, is_function=phrase.is_function)
        for quality in phrase.qualities:
            if is_gradient and quality.words != "lipschitz":
                continue
            quality = quality._replace(words="smooth") if is_gradient else quality
            if names:
                facts = (self._quality(name, quality, formulas) for name in names if _may_have(name, quality))
                yield from (replace(each, is_unsure=quality.is_unsure) for each in facts)
            elif quality.words in MATRICES and tokens:
                tree = parse(tokens)
                if subjects := list(self.habits.occurrences(tree)):
                    fact = self._assuming(f"assume {source(tokens)} is {quality.words}", subjects, (tree,))
                    yield replace(fact, is_unsure=quality.is_unsure)

    def _quality(self, name: Written, quality: Quality, formulas: Sequence[Tokens]) -> Assuming:
        written, subject = quality.constant, name_source(name.name)
        constant = tokenize(written) if isinstance(written, str) else () if written is None else formulas[written]
        constant = _subject(constant)
        if quality.words.endswith("imize"):
            function = source(constant).split("(")[0]
            point = parse(standardized(tokenize(f"{function}({subject})")))
            return self._assuming(f"let {subject} {quality.words} {function}", [name], (point,))
        words = f"{source(constant)}-{quality.words}" if constant else quality.words
        if quality.words in CLASSES:
            trees = (parse(constant),) if constant else ()
            return replace(self._assuming(f"assume {subject} is {words}", [name], trees), is_class=True)
        is_square = words in MATRICES or words == "orthogonal"
        return replace(self._assuming(f"assume {subject} is {words}", [name], ()), is_square=is_square)


def _is_a_moment(written: Written) -> bool:
    """E[u] = … and E(X) = … give a value, while E(w) = … defines an energy."""
    if written.bracket is None or FONT.sub("", written.letter) not in ("E", "V", "var", "cov"):
        return False
    is_marked = written.letter not in ("E", "V") or written.name.font == "upright"
    return is_marked or written.bracket.start.text == "[" or written.bracket.inside.start.text in ("X", "Y", "Z")


def names_an_integral(left: Tokens, right: Tokens) -> bool:
    return texts(left) == ["I"] and left[0].font not in v.ARRAY_FONTS and texts(right[:1]) == [r"\int"]


def _may_have(name: Written, quality: Quality) -> bool:
    """A convex set is no convex function, and f(x) may be convex in one argument alone."""
    if quality.words not in CLASSES:
        return name.bracket is None
    is_set = name.letter in (*"CSKDUX", r"\Omega", r"\Theta") or name.letter.startswith(r"\mathcal{X")
    return not is_set and not (name.bracket and isinstance(name.bracket.inside, t.Listed))


def _subject(tokens: Tokens) -> Tokens:
    """The A of `A ∈ ℝⁿ`, and the f of `f : ℝⁿ → ℝ`."""
    end = find(tokens, v.RELATIONS | {":"})
    tokens = tokens[:end]
    return tokens[:-1] if tokens and tokens[-1].text in ",.;" else tokens


def _may_vary(parameter: Written, count: int) -> bool:
    """f(x*) = … and f(x_t) = … give one value, and define nothing."""
    labels = [script.label for script in parameter.name.scripts]
    return not labels or (count > 1 and parameter.index is None and not any("*" in label for label in labels))


def _space(tokens: Tokens) -> Space | None:
    """A set of numbers, vectors or matrices. The letters in the ends of an interval are taken as numbers."""
    with suppress(Unreadable, ShapeError, RecursionError):
        tree = parse(tokens)
        if isinstance(tree, t.Group) and tree.start.text in "([" and len(t.items(tree.inside)) == 2:
            return Space(bounds=((">=", ZERO),))  # its bounds are read where it is assumed
        return read_set(elaborator(Scope()), tree) if tokens else None
    return None


def _ends(tree: t.Tree) -> list[t.Tree]:
    return t.items(tree.inside) if isinstance(tree, t.Group) else []


def is_opaque(tokens: Sequence[Token]) -> bool:
    """Whether a side has notation that says what a quantity is, and not how to compute it."""
    spelled = texts(tokens)
    commands = {*NO_NAMES[1:], v.DOTS, r"\int", r"\Pr", r"\lim", r"\argmin", r"\argmax", r"\arg"}
    return not commands.isdisjoint(spelled) or spelled.count("|") % 2 == 1
