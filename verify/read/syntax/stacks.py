r"""What `\underset` and `\overset` put by an operator is its script. By a term it is only a remark."""

from __future__ import annotations

from verify.read import vocabulary as v
from verify.read.tex.tokens import Tokens, texts

OF_CHANCE = v.words(r"\mathbb{E} \mathbb{P} \mathbb{V} \mathrm{Var} \mathrm{Cov}")
WITH_LIMITS = v.OPERATORS | v.commands("sum prod int nabla Pr")


def is_script(note: Tokens, base: Tokens) -> bool:
    """A size under a matrix E is a remark, and a law under a mean is not."""
    shown, said = texts(_outside_braces(base)), texts(note)
    if shown in (["E"], ["P"]):
        return r"\sim" in said[1:] or (shown == ["E"] and len(said) == 1)
    if len(base) == 1 and base[0].text in OF_CHANCE:
        return True
    return bool(shown) and (base[-1].text in WITH_LIMITS or {*shown} <= WITH_LIMITS | {"_", "^"})


def _outside_braces(tokens: Tokens) -> Tokens:
    kept, depth = [], 0
    for token in tokens:
        depth += token.text == "{"
        kept += [token] * (not depth)
        depth -= token.text == "}"
    return kept
