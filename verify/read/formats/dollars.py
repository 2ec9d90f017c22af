"""Which dollar signs of a Markdown page enclose an inline formula."""

from __future__ import annotations

import re

from verify.read.formats.bare import RELATION, has_prose, is_plain_equation

INLINE_DOLLARS = re.compile(r"\$((?:\\(?:text|mbox)\{[^{}]{0,200}\}|\\.|[^$\\\n]|\n(?![ \t>]*\n))++)\$", re.DOTALL)
BEFORE_FORMULA = re.compile(r"""[\s(\["“（，。：>][*_']*\Z""")
COMPUTED = re.compile(r"`(?:r|\{\w+\}) [^`]+`")  # a value that knitr or Quarto puts in


def inline_formula(text: str, start: int) -> re.Match[str] | None:
    """The one that the sign at `start` opens, unless that is the sign of a currency or of a shell."""
    if not (found := INLINE_DOLLARS.match(text, start)):
        return None
    inside, following = COMPUTED.sub("x", found[1]), text[found.end() : found.end() + 1]
    if "`" in inside or (following.isdigit() and not _is_tight_statement(inside)):
        return None
    if inside[-1].isspace() and re.match(r"[\w\\]", following) and not re.search(r"[^\W\d]|[\\=<>]", inside):
        return None  # the second sign opens one: 5$, $x = 1$
    if _gives_way(inside, text, found.end() - 1):
        return None
    is_loose, is_amount = inside[0].isspace() or inside[-1].isspace(), inside[0].isdigit()
    if is_amount and is_loose and not re.search(r"[\\=^_]|[<>] *\w", inside):
        return None
    return None if (is_amount or is_loose) and has_prose(inside) and not _is_tight_statement(inside) else found


def _gives_way(inside: str, text: str, second: int) -> bool:
    """The second sign stands where a formula starts, and a statement follows it: costs $5 ($x = 1$)."""
    if not BEFORE_FORMULA.search(inside[-9:]) or RELATION.search(re.sub(r"-+>|\">|</?\w+>", "", inside)):
        return False
    other = INLINE_DOLLARS.match(text, second)
    if not other or RELATION.match(other[1]) or re.match(r"[A-Za-z\d\\]", text[other.end() : other.end() + 1]):
        return False
    return _is_tight_statement(other[1]) and is_plain_equation(other[1])


def _is_tight_statement(inside: str) -> bool:
    ends_well = re.match(r"[\w)}\]|]", inside[-1]) and not re.search(r"\b[A-Z]{1,3}$", inside)  # as US$5 does not
    return bool(RELATION.search(inside) and not inside[0].isspace() and ends_well)
