"""Bars and angle brackets that the text gives a meaning of its own. The reader takes them as Euclidean."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.read import vocabulary as v
from verify.read.elaborate.opaque import has_unnamed_norm
from verify.read.infer.facts import Fact, Known
from verify.read.infer.invariance import is_alike_in_every_norm
from verify.read.infer.sentences import Place
from verify.read.infer.symbols import Symbol
from verify.read.syntax import tree as t
from verify.read.syntax.clauses import rows
from verify.read.syntax.layouts import trimmed
from verify.read.syntax.names import Key
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, cut, texts
from verify.terms import Claim

NORM, MATRIX_NORM, PRODUCT, BARS = (Symbol(Key(each)) for each in ("norm", "matrix norm", "inner product", "bars"))
BLANKS = {r"\cdot", r"\bullet", ".", "-"}
NOUN = r"(?:(?:semi-?)?norms?|(?:inner|scalar|dot) products?|bilinear form)\b"
NAME = rf"(?P<name>(?:(?!(?:of|and|with|in|on|by|is|for) )[^\s,;]+[ -]){{0,5}}?{NOUN})"
IS = r"(?:is|be|are|denotes?|means?|stands? for|represents?|refers? to|for|as)"
NAMED_AFTER = re.compile(rf"(?i)[\s,]*(?:(?:to|will|now|always|here|which|can|may) )*{IS} {NAME}")
NAMED_BEFORE = re.compile(rf"(?i)(?<!\S){NAME}(?: on \S+)?,?(?: (?:denoted|written)(?: by| as)?| by)? $")
EQUIPPED = re.compile(rf"(?i)[\s,]*(?:is |be )?(?:equipped |endowed )?with {NAME}(?![ ,]*$)")
OTHER = re.compile(
    r"(?i)(?:^|[ -])(?:(?:\\?ell|l)?[_^]?(?:[013-9pq]|\d[./]\d+|\\frac\d\d|\\?infty|∞)"
    r"|one|max(?:imum)?|sup(?:remum)?|infinity|uniform"
    r"|manhattan|taxicab|chebyshev|weighted|energy|mahalanobis|arbitrary|any|some|general|generic|non-?euclidean"
    r"|entrywise|(?:row|column)[ -]sum|minkowski|lorentz\w*|indefinite|necessarily)[ -]|semi-?norm|bilinear"
)
NO_NORM = re.compile(
    r"(?i)(?:0|(?<!su)p|q)[ -]|\d[./]|frac|zero|quasi|pseudo|minkowski|lorentz|indefinite|necessarily|product|bilinear"
)
MEASURED = re.compile(r" is (?:.*-(?:smooth|strongly \w+|lipschitz)|unit)$")  # the qualities that rest on the norm
ANY = re.compile(r"(?i)(?:^| )(?:an?|any|some|arbitrary|general) ")
USUAL = re.compile(r"(?i)euclid|standard|usual|canonical|dot product|(?:^|[ l_^])(?:2|two)[ -]")
UNNAMED = re.compile(r"(?i)(?:(?:the|its|this|that|our|same|vector|ordinary) )*norms?")
OF_A_MATRIX = re.compile(r"(?i)frobenius|operator|spectral|nuclear|trace|schmidt")
INDUCED = re.compile(r"(?i)induced|associated|corresponding")
SPACE = re.compile(r"\([^,]+,(?:\\\||\\lVert|\|\|)(?:\\cdot|\.)(?:\\\||\\rVert|\|\|)\)")  # (X, ‖·‖)
HILBERT = re.compile(r"(?i)hilbert|(?<!non-)euclid|inner product")
SINGLE = re.compile(r"(?:\||\\lvert)(?:\\cdot|[A-Za-z])(?:\||\\rvert)")
DEFINING = re.compile(rf"(?i)\b(?:defin\w+|denot\w+|let|where|write|equip\w*|{NOUN})")
# The usual definitions, of u and w and without brackets or the range of a sum.
SQUARE = (
    r"u(?:\^(?:T|\\top|\\intercal|\*)|'|\\cdot)u|\\langleu,u\\rangle|(?:\\sum)+\|?u_[a-z,]+\|?\^2|\\\|u\\\|_[2F]\^2"
    r"|(?:u_\w\^2\+)+(?:\\dots\+)?u_\w\^2|\\?(?:mathrm|operatorname)?(?:[Tt]r|trace)(?:u\^\\?\w+u|uu\^\\?\w+)"
)
ROOT = (
    rf"\\sqrt(?:{SQUARE})|(?:{SQUARE})\^(?:1/2|\\frac12)|\\\|u\\\|_(?:2|F|op)|\\sigma_(?:1|\\?max)u"
    r"|\\(?:max|sup)\\?(?:frac)?\\\|u\w\\\|.*|\\sqrt\\lambda_\\?maxu\^\\?\w+u"
)
DOT = (
    r"(?:\\?(?:mathrm|operatorname)?(?:[Tt]r|trace))?[uw](?:\^(?:T|\\top|\\intercal)|'|\\cdot)[uw]"
    r"|(?:\\sum)+[uw]_([a-z,]+)[uw]_\1|(?:u_(\w)w_\2\+)+(?:\\dots\+)?u_(\w)w_\3"
)
RANGE = re.compile(r"(\\(?:sum|max|sup))(?:[_^]\{(?:[^{}]|\{[^{}]*\})*\})+")
COORDINATES = re.compile(r"\^\{(?:T|\\top|\\intercal)\}|\\cdot|\\nabla|\\partial|\\sum|\|_|_\{\d\}\^|_\{\d\}[a-z]_")


@dataclass(eq=False, kw_only=True)
class Meaning(Fact):
    is_usual: bool
    is_any_product: bool = False  # what holds of ⟨u, w⟩ and ‖u‖ without coordinates holds of every inner product
    is_of_a_space: bool = False  # "let H be a Hilbert space" ends a Banach space, and no norm that was named
    is_a_norm: bool = False  # it has the triangle inequality, which a formula or the ℓ₀ "norm" need not


def meanings(place: Place, sentence: Sequence[Tokens], known: Known) -> Iterator[Meaning]:
    """Those that the formula, or the words beside it, give."""
    tokens = trimmed(sentence[place.position])
    spelled = ["".join(texts(trimmed(each))).replace("{", "").replace("}", "").replace(" ", "") for each in sentence]
    gaps = [gap + formula for gap, formula in zip(place.sentence.gaps, [*spelled, ""], strict=True)]
    before, after = "".join(gaps[: place.position][-2:]) + place.lead, "".join(gaps[place.position + 1 :][:3])
    if texts(tokens[:1]) == [r"\mathbb{R}"] and (found := EQUIPPED.match(after)):
        yield from named(place, NORM if "norm" in found["name"] else PRODUCT, found["name"], known)
    if SPACE.fullmatch(spelled[place.position]) and not HILBERT.search(place.sentence.text):
        yield Meaning(place=place, subjects=(NORM,), is_usual=False, is_a_norm=True)
    if SINGLE.fullmatch(spelled[place.position]) and (found := NAMED_AFTER.match(after)) and "norm" in found["name"]:
        yield Meaning(place=place, subjects=(BARS,), is_usual=not OTHER.search(found["name"]))
    for clause in (each for row in rows(tokens) for each in row.clauses):
        sides, signs = cut(clause.tokens, v.RELATIONS | {":"})
        if not sides[0] or (notation := _notation(sides[0])) is None:
            continue
        subject, operands = notation
        is_blank = BLANKS.issuperset(operands)
        if texts(signs[:1]) in (["="], [v.DEFINED]) and sides[1]:
            is_announced = signs[0].text == v.DEFINED or (DEFINING.search(place.lead) and place.cue != "concluded")
            is_by_entries = sides[1][0].text in (r"\max", r"\sup", r"\int") or r"\sum|" in _plain(sides[1], [])
            if (is_announced or is_by_entries) and {*map(str.lower, operands)} <= {*map(str.lower, texts(sides[1]))}:
                yield _defined(place, subject, operands, sides, known)
        elif found := NAMED_AFTER.match(after) or NAMED_BEFORE.search(before):
            yield from named(place, subject, found["name"], known, is_blank=is_blank)


def _notation(tokens: Tokens) -> tuple[Symbol, list[str]] | None:
    """Of ‖u‖, ‖u‖² or ⟨u, w⟩, with letters or dots in it."""
    spelled = "".join(texts(tokens))
    operand = r"\{?(\\cdot|\\bullet|[.-]|\\?[A-Za-z]+?)\}?"
    if found := re.fullmatch(rf"(?:\\\||\\lVert|\|\|){operand}(?:\\\||\\rVert|\|\|)(?:\^\{{2\}})?", spelled):
        return MATRIX_NORM if found[1].isupper() else NORM, [found[1]]
    found = re.fullmatch(rf"\\langle{operand},{operand}\\rangle", spelled)
    return (PRODUCT, [*found.groups()]) if found else None


def named(
    place: Place, subject: Symbol, name: str, known: Known | None = None, *, is_blank: bool = False
) -> Iterator[Meaning]:
    is_other, is_any = bool(OTHER.search(name)), bool(ANY.search(name))
    subject = MATRIX_NORM if subject == NORM and (OF_A_MATRIX.search(name) or "matrix" in name) else subject
    if not is_other and (USUAL.search(name) or OF_A_MATRIX.search(name)):
        yield Meaning(place=place, subjects=(subject,), is_usual=True)
    elif not is_other and INDUCED.search(name):
        yield from [_induced(place, known)] if subject == NORM and known and in_force(known, PRODUCT) else []
    elif is_other or (is_blank and (is_any or (subject == NORM and not UNNAMED.fullmatch(name)))):
        is_any_product = subject == PRODUCT and is_any and "product" in name
        is_a_norm = subject == NORM and not NO_NORM.search(name)
        yield Meaning(
            place=place, subjects=(subject,), is_usual=False, is_any_product=is_any_product, is_a_norm=is_a_norm
        )


def _defined(place: Place, subject: Symbol, operands: list[str], sides: list[Tokens], known: Known) -> Meaning:
    body = _plain(sides[1], operands)
    if subject == NORM and r"\langleu,u" in body:
        return _induced(place, known)
    is_square = "^" in texts(sides[0])
    usual = (SQUARE if len({*operands}) == 1 else DOT) if subject == PRODUCT else SQUARE if is_square else ROOT
    return Meaning(place=place, subjects=(subject,), is_usual=re.fullmatch(usual, body) is not None)


def _induced(place: Place, known: Known) -> Meaning:
    product = in_force(known, PRODUCT)
    is_any = product is not None and product.is_any_product
    return Meaning(place=place, subjects=(NORM,), is_usual=product is None, is_any_product=is_any)


def _plain(tokens: Tokens, operands: list[str]) -> str:
    names = {"u": "?", "w": "?"}
    for operand, name in reversed([*zip(operands, "uw", strict=False)]):
        names |= {operand.lower(): name, operand: name}
    spelled = RANGE.sub(r"\1", "".join(names.get(each, each) for each in texts(trimmed(tokens))))
    return re.sub(r"[{}()\[\]]", "", re.sub(r"\\[lr]Vert|\|\|", r"\\|", re.sub(r"\\[lr]vert", "|", spelled)))


def in_force(known: Known, subject: Symbol) -> Meaning | None:
    """None if it is the usual one."""
    said = [each for each in known.current(subject) if isinstance(each, Meaning)]
    if said and said[0].is_usual and said[0].is_of_a_space:
        said = [each for each in said if not each.is_of_a_space]
    latest = next(iter(said), None)
    return None if latest is None or latest.is_usual else latest


def other_meaning(formulas: Sequence[t.Tree], claim: Claim, known: Known) -> str:
    """Why the Euclidean reading of a link, and of the lines behind it, is not what the text means."""
    facts = {each: fact for each in (NORM, MATRIX_NORM, PRODUCT, BARS) if (fact := in_force(known, each))}
    trees, has_matrix_norm = (formulas, has_unnamed_norm(claim)) if facts else ((), False)
    used = {each for tree in trees for each in _bare(tree)} | ({MATRIX_NORM} if has_matrix_norm else set())
    has_coordinates = any(COORDINATES.search("".join(texts(each.tokens))) for each in trees)
    for subject, fact in facts.items():
        if fact.is_a_norm and subject in used and _has_one_kind_of_bars(trees[0]) and is_alike_in_every_norm(claim):
            continue
        if subject in used and (has_coordinates or not fact.is_any_product):
            advice = r"write x^\top y" if subject == PRODUCT else r"write \|x\|_1, \|x\|_2 or \|x\|_\infty"
            return f"line {fact.line} gives the {subject.key.head} a meaning of its own; {advice}"
    return ""


def is_measured_otherwise(formula: t.Tree, known: Known) -> bool:
    return in_force(known, NORM) is not None and NORM in _bare(formula)


def _has_one_kind_of_bars(tree: t.Tree) -> bool:
    """‖x‖, ‖x‖₂ and |x| are one term. Single bars may stand around a factor, as in |c| ‖x‖."""
    bars = [each for each in t.subtrees(tree) if isinstance(each, t.Bars)]
    spelled = "".join(texts(tree.tokens))
    factors = re.findall(r"(?<!\\)\|\\?[A-Za-z]+\|(?:\\cdot)?\\\|", spelled)
    return sum(each.doubled for each in bars) == [*_bare(tree)].count(NORM) == len(bars) - len(factors)


def _bare(tree: t.Tree) -> Iterator[Symbol]:
    """The norms and inner products with no subscript."""
    row = Spine(spine(tree))
    while row.item() is not None:
        item = row.take()
        is_bare = all(each.mark.text != "_" for each in Spine(row.items, row.place).scripts())
        if is_bare and isinstance(item, t.Bars) and item.doubled:
            is_capital = all(each.start.text.isupper() for each in t.subtrees(item) if isinstance(each, t.Letter))
            yield from [NORM, MATRIX_NORM] if is_capital else [NORM]
        elif is_bare and isinstance(item, t.Bars) and "_" not in texts(item.inside.tokens):  # an entry is a number
            yield BARS
        elif is_bare and isinstance(item, t.Group) and item.start.text == r"\langle" and t.items(item.inside)[1:]:
            yield PRODUCT
        for child in item.children:
            yield from _bare(child)
