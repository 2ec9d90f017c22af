"""The few values that a document says a variable has, which tell when its probabilities add up to 1."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.read.infer.facts import Fact, Known
from verify.read.infer.sentences import Place
from verify.read.infer.symbols import Habits, Symbol, source
from verify.read.syntax.densities import variable
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, split, texts

BINARY = r"\{0, 1\}"
LISTED = re.compile(r"\\\{(?:[01],(?:[12],)?\\dots,[A-Za-z\d]+|-?\d+(?:,-?\d+)+)\\\}")
NOUN = r"(?:(?:random )?variable|label|class|outcome|target|response|indicator)"
IS_BINARY = re.compile(rf" (?:is|are|be) (?:an? )?(?:binary|\[?Bernoulli {NOUN})\b(?! (?:vector|matri|string))")
BINARY_NOUN = re.compile(rf"\bbinary {NOUN}s? $")
EITHER = re.compile(r"\b(?:class|label|outcome) is (?:either )?$|\beither $")
ONLY = re.compile(r" (?:can only be|can be only|is either|takes (?:only )?the values?) $")
EVENT = re.compile(r"\b(?:event|probability|chance)(?: that| where| of)? $")
MORE = frozenset({" or ", ", ", ", or "})  # before a third value


@dataclass(eq=False, kw_only=True)
class HasValues(Fact):
    values: str


def stated_values(known: Known, symbols: Sequence[Symbol]) -> HasValues | None:
    found = (each for symbol in symbols for each in known.current(symbol) if isinstance(each, HasValues))
    return next((each for each in found if not (known.is_far(each) or each.is_unsure)), None)


def value_sets(place: Place, formulas: Sequence[Tokens], habits: Habits) -> Iterator[HasValues]:
    """From `Z ∈ {1, …, K}`, "y is binary", "y can only be 0 or 1" and "the class is y = 1 or y = 0"."""
    own = formulas[place.position]
    (subject, *sets), settings = split(own, r"\in"), split(own, "=")
    before, after, *later = (" ".join(f".{gap}.".split())[1:-1] for gap in place.sentence.gaps[place.position :])
    following = ["".join(texts(each)) for each in formulas[place.position + 1 :][:2]]
    if len(sets) == 1 and LISTED.fullmatch("".join(texts(sets[0]))):
        values = source(sets[0])
    elif len(settings) == 2 and EITHER.search(before) and after == " or " and MORE.isdisjoint(later[:1]):
        subject, name = settings[0], "".join(texts(settings[0]))
        values = BINARY * ({"".join(texts(own)), *following[:1]} == {f"{name}=0", f"{name}=1"})
    else:
        is_listed = (
            ONLY.fullmatch(after)
            and later[:1] == [" or "]
            and {*following} == {"0", "1"}
            and MORE.isdisjoint(later[1:2])
        )
        is_signed = any(each.startswith((r"\pm", "-1", r"\{-1", r"\{\pm", r"\{+1")) for each in following)
        values = BINARY * bool(is_listed or (not is_signed and (IS_BINARY.match(after) or BINARY_NOUN.search(before))))
    if (
        values
        and subject
        and not EVENT.search(before)
        and (named := variable(tree := parse(subject)))
        and not named.is_set
    ):
        yield HasValues(place=place, subjects=(habits.take(Spine(spine(tree))).symbol,), values=values)
