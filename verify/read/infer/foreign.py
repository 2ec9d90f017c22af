"""Symbols and signs that look like real numbers and their product, and that the text means as something else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.read import vocabulary as v
from verify.read.infer.clause_ends import GOING_ON, PREPOSITIONS
from verify.read.infer.conventions import COMPLEX as ALL_COMPLEX
from verify.read.infer.facts import Assuming, Fact, Known, Typed
from verify.read.infer.norms import in_force
from verify.read.infer.sentences import SLOT, Place
from verify.read.infer.symbols import Habits, Symbol, Written
from verify.read.syntax.names import Key
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import Token, Tokens, cut, texts

COMPLEX = "complex"
COMPLEX_FIELD = {r"\mathbb{C}", *v.commands("C CC BbbC bbC Complex cnums")}  # the macros of a preamble that is not read
NOUNS = (
    r"(?P<complex>complex(?:-valued| (?:number|scalar|vector|matri|variable)\w*| (?:[\w-]+ ){0,2}space"
    r"|(?=\s*(?:[.,;]|$)))|(?<!real )(?:hermitian|unitary)(?: matri\w+)?)"
    r"|quaternions?|operators?|permutations?|(?:group|ring) elements?|elements? of (?:an?|the) (?:\w+ )?(?:group|ring)"
    rf"|matrix-valued|(?:matri(?:ces|x)|hessians?|jacobians?)(?=\s*(?:$|[^\w\s-])| (?:{PREPOSITIONS}|{GOING_ON})\b)"
)
WORDS = rf"(?:(?!(?:of|in|for|to|from|by|and|with|on|that|which) )[\w{SLOT}-]+ ){{0,4}}?"
OF_MATRICES = re.compile(r"(?:\\math\w+\{)?(?:M\}?_|(?:GL|SL|SO|SU|SE|Mat)\}?[_(]|O\}?\()")
STRUCTURE = re.compile(r"(?i)(?:\bbe|\bis|,) an? (?:finite |non-?\w+ )?(?:group|ring|monoid|algebra)\b(?! of)")
NAMED_AFTER = re.compile(rf"(?i)(?:(?:,| and|, and) {SLOT})*\s*(?:be|is|are|denotes?) {WORDS}(?:{NOUNS})\b")
SIZED = re.compile(rf"(?:(?:,| and|, and) {SLOT})* (?:be|is|are) {SLOT}")
NAMED_BEFORE = re.compile(rf"(?i)\b(?:{NOUNS})\s+$")
# A formula without these that holds for real numbers holds for complex ones.
ONLY_REAL = re.compile(
    r"\||\\(?:bar|overline|sqrt|log|ln|le|ge|succ|prec|langle|dagger|ne|l[vV]ert)|[<>]"
    r"|\^\{(?:[*H]|\\frac|\d[./])"
)
SPECIAL = (
    r"(?:project(?:ion|or)|idempotent|nilpotent|involution|perpendicular|orthonormal|collinear|eigenvector"
    r"|cent(?:red|ered))"
)
CALLED_SPECIAL = re.compile(rf"(?i)(?:(?:,| and|, and) {SLOT})* (?:is|are|be) (?:\w+ ){{0,2}}{SPECIAL}")
CROSS_PRODUCT = re.compile(r"(?i)\b(?:cross|vector)[ -]products?\b|叉[乘积積]")
OF_ALL_MATRICES = re.compile(r"(?i)\bmatrix (?:exponential|logarithm)|\bfor (?:\w+ ){0,2}matrices\b")
DOT_PRODUCT = re.compile(r"(?i)\b(?:(?:dot|inner|scalar) products?|vectors)\b")
OPERAND = r"\\?[A-Za-z]+(?:_\{\w\})?"
TRIPLE_PRODUCT = re.compile(rf"×\({OPERAND}×{OPERAND}\)|\({OPERAND}×{OPERAND}\)×")
CONVOLUTION = re.compile(r"(?<![A-Za-z])[fgh]\*\(?[fgh](?![(_])")


@dataclass(eq=False, kw_only=True)
class Foreign(Fact):
    """z ∈ ℂ, or "the quaternions p, q"."""

    is_complex: bool


@dataclass(eq=False, kw_only=True)
class Special(Fact):
    """ "P is a projection": a property that no context line says."""


def is_called_special(place: Place) -> bool:
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:4])
    return not place.formula.display and CALLED_SPECIAL.match(after) is not None


def made_complex(tokens: Tokens, known: Known) -> Iterator[Tokens]:
    """The z of z ∈ ℂ and the f of f : A → ℂ, wherever they stand in the formula."""
    parts, signs = cut(tokens, {*v.RELATIONS, ":", r"\to", ";", v.GAP, v.ROW})
    marks = texts(signs)
    for n, mark in enumerate(marks):
        is_signature = mark == r"\to" and marks[n - 1 : n] == [":"]
        if (mark == r"\in" or is_signature) and parts[n + 1] and _is_a_complex_set(parts[n + 1][0], known):
            at = n - is_signature
            names = cut(parts[at], {","})[0]
            follows_a_relation = at > 0 and marks[at - 1] not in (";", v.GAP, v.ROW)  # "x ∈ ℝ, z ∈ ℂ"
            yield from filter(None, names[1:] if follows_a_relation and names[1:] else names)


def _is_a_complex_set(start: Token, known: Known) -> bool:
    if start.text in COMPLEX_FIELD or (start.text == "C" and start.font == "bold"):
        return True
    return any(isinstance(each, Foreign) and each.is_complex for each in known.current(Symbol(Key(start.text))))


def kind_given(place: Place, tokens: Tokens) -> tuple[Tokens, bool] | None:
    """The names that the formula or its words take out of the real numbers, and whether they are complex."""
    sides, signs = cut(tokens, v.RELATIONS)
    if texts(signs) == [r"\in"] and texts(sides[1][:1]) == [r"\mathbb{H}"]:
        return sides[0], False
    is_of_matrices = texts(signs) == [r"\in"] and OF_MATRICES.match("".join(texts(sides[1])))
    if is_of_matrices or (texts(signs) == [r"\in"] and len(sides[1]) == 1 and STRUCTURE.search(place.sentence.text)):
        return sides[0], False
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:5])
    if not signs and (size := SIZED.match(after)) and _is_a_size(place, size[0].count(SLOT)):
        return tokens, False
    after = " be" + after if place.lead.endswith(" and ") and after.startswith((" a ", " an ", " the ")) else after
    if not signs and (found := NAMED_AFTER.match(after) or NAMED_BEFORE.search(place.lead)):
        return tokens, bool(found[COMPLEX])
    return None


def _is_a_size(place: Place, ahead: int) -> bool:
    """The n × m of "let A be n × m"."""
    spelled = "".join(texts(standardized(place.sentence.formulas[place.position + ahead].tokens)))
    return re.fullmatch(r"[a-zA-Z2-9]\\times[a-zA-Z2-9][.,]?", spelled) is not None


def _kind(symbol: Symbol, known: Known) -> Fact | None:
    """What the text last said that the symbol is."""
    said = (
        each for each in known.current(symbol) if isinstance(each, Foreign) or (isinstance(each, Typed) and each.shape)
    )
    fact = next(said, None)
    if isinstance(fact, Typed):  # the R of "a ring R" is not ℝ
        fact = next((each for each in said if isinstance(each, Foreign) and each.place is fact.place), fact)
    return fact


def foreign_symbol(symbol: Symbol, is_scalar: bool, link: Tokens, known: Known) -> str:
    fact = _kind(symbol, known)
    for definition in () if fact else known.definitions(symbol)[:1]:  # the w of w = 2z is as complex as z
        kinds = (_kind(each, known) for each in sorted(definition.mentions))
        is_real = ONLY_REAL.search("".join(texts(definition.body.tokens)))  # as r = |z| is
        fact = (
            None if is_real else next((each for each in kinds if isinstance(each, Foreign) and each.is_complex), None)
        )
    if fact is None and (setting := in_force(known, ALL_COMPLEX)):
        fact = Foreign(place=setting.place, subjects=(symbol,), line=setting.line, is_complex=True)
    is_a_matrix = isinstance(fact, Typed) and fact.shape and 1 not in fact.shape and not fact.is_function
    if fact is None or not (is_a_matrix or isinstance(fact, Foreign)) or known.is_far(fact):
        return ""
    if isinstance(fact, Foreign) and fact.is_complex:
        return f"line {fact.line} makes {symbol.key.head} complex" * bool(ONLY_REAL.search("".join(texts(link))))
    return f"by line {fact.line}, {symbol.key.head} is no number, and may not commute" * is_scalar


def array_as_a_number(numbers: list[Written], known: Known, *, is_entrywise: bool) -> str:
    """Why those symbols may be no numbers. A weak sign of a matrix counts for two, since they may not commute."""
    for each in () if is_entrywise else numbers:
        if not each.index and _is_called_a_vector(each.symbol, known):
            return f"the text makes {each.name} a vector, and its use here makes it a number"
    likely = [each.name for each in numbers if each.is_capital and not each.is_pair and _may_be_a_matrix(each, known)]
    return f"{likely[0]} and {likely[1]} may be matrices, and may not commute" if likely[1:] else ""


def _may_be_a_matrix(written: Written, known: Known) -> bool:
    for fact in known.current(written.symbol):
        if isinstance(fact, Typed):
            return fact.form == "matrix" or (fact.shape is not None and 1 not in fact.shape)
        if isinstance(fact, Assuming) and (r"\succ" in fact.text or (fact.is_square and "{N}" not in _source(fact))):
            return True
    return OF_ALL_MATRICES.search(known.here.lead) is not None


def _source(fact: Fact) -> str:
    return "".join(texts(standardized(fact.place.formula.tokens)))


def _is_called_a_vector(symbol: Symbol, known: Known) -> bool:
    fact = known.typed(symbol)
    if fact is None or fact.is_function or known.is_far(fact):
        return False
    return fact.form == "column" or (fact.shape is not None and fact.shape[0] != 1)


def scalar_dot(link: Tokens, scalars: set[str], place: Place) -> str:
    """In "the dot product satisfies (a · b) c = …" nothing but the words makes vectors of a and b."""
    dots = zip(texts(link), texts(link[1:]), texts(link[2:]), strict=False)
    is_of_numbers = any(sign == r"\cdot" and {left, right} <= scalars for left, sign, right in dots)
    return r"\cdot may be a dot product; declare its factors" * bool(is_of_numbers and DOT_PRODUCT.search(place.lead))


def foreign_product(link: Tokens, habits: Habits) -> str:
    spelled = "".join(texts(link)).replace(r"\times", "×")
    if TRIPLE_PRODUCT.search(spelled) or (habits.has_cross_products and re.search(r"[^\d]×[^\d]", spelled)):
        return r"\times may be a cross product; write \cdot, or declare its factors"
    return r"* may be a convolution; write \cdot" * bool(CONVOLUTION.search(spelled))
