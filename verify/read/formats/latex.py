"""Finding the mathematics, the macros and the included files of a LaTeX source."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.read.formats.bare import holds_paragraph
from verify.read.formats.source import DEFINER, ENVIRONMENT, TEX_DIRECTIVE, Piece, Source, blanked

VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture|pycode"
MARKUP = re.compile(
    rf"""(?P<comment>%[^\n]*)
    | (?P<verbatim>\\begin\s*\{{(?:{VERBATIM})\*?\}})
    | (?P<disabled>\\iffalse(?![A-Za-z]))
    | \\(?:verb\*?|lstinline)(?P<quote>[^A-Za-z\s{{[])[^\n]{{0,500}}?(?P=quote)
    | \\(?:url|href|lstinline|texttt|mintinline\{{\w+\}})\{{[^{{}}\n]*\}}
    | (?P<macro>{DEFINER})
    | \\(?:re)?newenvironment\b[^\n]*
    | \\(?:input|include|subfile)(?:\s*\{{(?P<include>[^{{}}\n]+)\}}|[ ]+(?P<word>[\w./-]+))
    | \\(?:usepackage|RequirePackage)(?:\[[^\]\n]*\])?\{{(?P<packages>[^{{}}\n]+)\}}
    | (?P<end>\\end\s*\{{document\}}|\\endinput\b)
    | (?P<opener>{ENVIRONMENT}|\$\$|\\\[|\\\(|\$)
    | (?P<command>\\[A-Za-z]+) | \\.""",
    re.VERBOSE,
)
COMMENT = re.compile(r"\\.|(%[^\n]*)")
INLINE = re.compile(r"(?:\\(?:text|mbox)\{[^{}]{0,200}\}|\\.|%[^\n]*|[^$\\\n]|\n(?![ \t]*\n))*+(?=\$)", re.DOTALL)
SHORTHAND = re.compile(rf"(\\[A-Za-z]+)\}}?\s*\{{\s*({ENVIRONMENT}|\\end\s*\{{[A-Za-z*]+\}})\s*\}}$")


def tex_pieces(source: Source, shorthands: dict[str, str]) -> Iterator[Piece]:
    r"""`shorthands` gathers, across included files, macros such as \be that stand for \begin{equation}."""
    place = 0
    while (found := MARKUP.search(source.text, place)) is not None and not found["end"]:
        place = found.end()
        if found["comment"] and (line := TEX_DIRECTIVE.match(found[0])):
            yield source.piece("directive", found.start() + line.start(1), line[1])
        elif found["verbatim"] or found["disabled"]:
            end = source.closer(found[0], place) if found["verbatim"] else source.search(r"\\(?:fi|else)\b", place)
            place = end.end() if end else len(source.text)
        elif found["macro"]:
            place = source.macro_end(found)
            definition = source.text[found.start() : place]
            if short := SHORTHAND.search(definition[:200]):
                shorthands[short[1]] = short[2]
            yield source.piece("macros", found.start(), definition)
        elif name := found["include"] or found["word"]:
            yield source.piece("include", found.start(), name.strip())
        elif found["packages"]:
            yield from (
                source.piece("include", found.start(), f"{n.strip()}.sty") for n in found["packages"].split(",")
            )
        elif found["opener"] or shorthands.get(found[0], "").startswith(r"\begin"):
            if (span := _extent(source, found[0], place, shorthands)) is None:
                yield source.piece("problem", found.start(), f"{found[0]} is never closed")
                continue
            start = found.start() if found[0].startswith(r"\begin") else place
            inline = found[0] in ("$", r"\(", r"\begin{math}")
            yield from source.formula(
                "inline" if inline else "display", start, _uncommented(source.text[start : span[0]])
            )
            place = span[1]


def _extent(source: Source, opener: str, start: int, shorthands: dict[str, str]) -> tuple[int, int] | None:
    """Where the formula ends, and where its closing delimiter does."""
    if opener == "$":
        inside = INLINE.match(source.text, start)
        return (inside.end(), inside.end() + 1) if inside else None
    if opener in shorthands:
        ending = shorthands[opener].replace("begin", "end", 1)
        closers = [ending, *(name for name, meaning in shorthands.items() if meaning == ending)]
        closer = source.search(f"(?:{'|'.join(map(re.escape, closers))})(?:(?<=}})|(?![A-Za-z]))", start)
    else:
        closer = source.closer(opener, start)
        while closer and _is_commented(source.text, closer.start()):
            closer = source.closer(opener, closer.end())
    return closer.span() if closer and not holds_paragraph(source.text, start, closer.start()) else None


def _is_commented(text: str, place: int) -> bool:
    line_start = text.rfind("\n", max(place - 1000, 0), place) + 1 or max(place - 1000, 0)
    return any(found[1] for found in COMMENT.finditer(text, line_start, place))


def _uncommented(formula: str) -> str:
    """Context lines stay, after a space: the tokeniser takes a % straight after a digit for a percentage."""

    def cleared(found: re.Match[str]) -> str:
        return found[0] if not found[1] else " " + found[0] if TEX_DIRECTIVE.match(found[0]) else blanked(found[0])

    return COMMENT.sub(cleared, formula)
