"""Text that any terminal, log or locale can take."""

import codecs
import locale
import os
import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable
from io import TextIOWrapper
from typing import TextIO

COLOURS = {"red": 31, "green": 32, "yellow": 33}
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
WORKFLOW_COMMAND = re.compile(r"(?m)^\s*::|##\[")
NARROWEST = 40
SIGNS = {
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "⪰": ">=",
    "≻": ">",
    "≈": "~",
    "⟹": "==>",
    "⟺": "<=>",
    "↦": "->",
    "→": "->",
    "‖": "||",
    "·": "*",
    "×": "x",
    "⊙": ".*",
    "−": "-",
    "ᵀ": "^T",
    "²": "^2",
    "³": "^3",
    "∞": "inf",
    "√": "sqrt",
    "∈": "in",
    "∇": "grad ",
    "Σ": "sum",
    "Π": "prod",
    "\u0302": "_hat",
    "\u0303": "_tilde",
    "\u0304": "_bar",
}


def printable(text: str) -> str:
    """With control characters spelled out, so that users' text cannot steer a terminal or break XML."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def inert(text: str) -> str:
    """Printable, and with no line that a CI runner would take for a command."""
    return WORKFLOW_COMMAND.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", printable(text))


def in_ascii(text: str) -> str:
    return "".join(character if character.isascii() else _spelled(character) for character in text)


def _spelled(character: str) -> str:
    if character in SIGNS:
        return SIGNS[character]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.lower() if greek[1] == "SMALL" else name.title()
    plain = unicodedata.normalize("NFKC", character)
    return plain if plain.isascii() else ascii(character)[1:-1]


def ascii_locale() -> bool:
    return codecs.lookup(locale.getencoding()).name == "ascii"


def prepare_streams() -> None:
    """Spell out what the output's encoding lacks. In an ASCII locale Python itself would write UTF-8."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return in_ascii(error.object[error.start : error.end]), error.end

    codecs.register_error("spell", spell)
    narrow = ascii_locale() and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="ascii" if narrow else None, errors="spell")


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def fitted(text: str, indent: int = 4, continued: str = "") -> list[str]:
    """In lines of the terminal's width, or of COLUMNS. A log or a pipe gets whole lines, which can be searched.

    A command has `continued` at the end of each line but the last, and is broken only between its words.
    """
    if not (is_terminal(sys.stdout) or os.environ.get("COLUMNS")):
        return [text]
    width = max(shutil.get_terminal_size().columns, NARROWEST)
    wrapper = textwrap.TextWrapper(
        width - len(continued), subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=not continued
    )
    lines = []
    for line in printable(in_ascii(text) if ascii_locale() else text).split("\n"):
        *first, last = [line] if len(line) <= width else wrapper.wrap(line) or [""]
        lines += [*(part + continued for part in first), last]
    return lines


def show(lines: Iterable[tuple[str, str | None]]) -> None:
    """Print lines, each with its colour where there is a terminal and NO_COLOR is not set."""
    coloured = is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    _print(f"\x1b[1;{COLOURS[hue]}m{inert(line)}\x1b[0m" if hue and coloured else inert(line) for line, hue in lines)


def command(lines: Iterable[str]) -> None:
    """Print workflow commands of our own."""
    _print(map(printable, lines))


def _print(lines: Iterable[str]) -> None:
    try:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except BrokenPipeError:  # whoever read the output has gone, which does not change the exit status
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    print(f"error: {inert(message)}", file=sys.stderr)
