"""A chapter that is checked alone has the macros that its root has defined by the time it brings the chapter in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verify.read.errors import DocumentError
from verify.read.formats.configuration import folders_above
from verify.read.formats.latex import Typesetter
from verify.read.formats.latex_files import Includes
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.source import Source, read_text
from verify.read.tex.expander import Expander
from verify.read.tex.macros import DEFINER, built_in
from verify.read.tex.meanings import Lookup
from verify.read.tex.tokens import Lexer, Token

NAMED_ROOT = re.compile(
    r"(?im)^%+[ \t]*(?:![ \t]*TeX[ \t]+root[ \t]*=|TeX-master:)[ \t]*\"?([^\n\"]+)"
    r"|^[ \t]*\\documentclass\[([^\]\n]+)\]\{subfiles\}"
)
IS_ROOT = re.compile(r"^[^%\n]{0,200}\\(?:documentclass|begin\s*\{document\})", re.MULTILINE)
MAY_INCLUDE = re.compile(r"\\(?:sub)?(?:input|include(?!graphics)|import|file)")
MATTERS = re.compile(rf"{DEFINER}|{MAY_INCLUDE.pattern}|\\[A-Za-z]+(?:true|false)\b|\{{document\}}")
LEVELS = 4  # of folders, from the chapter's own upwards
MOST_FILES = 200  # in one folder


def root_of(source: Source) -> tuple[Lookup, Path] | None:
    """The macros, and the root's folder. The root is the one that a comment names, or else one that includes it."""
    chapter = source.path
    if named := NAMED_ROOT.search(source.text):
        name = (named[1] or named[2]).strip()
        root = first_file([chapter.parent / name, chapter.parent / f"{name}.tex"])
        if root and root.resolve() != chapter.resolve() and (macros := _macros_at(root, chapter, is_named=True)):
            return macros, root.parent
    if not IS_ROOT.search(source.text):
        # A chapter that is being worked on is often commented out of its root.
        mention = re.compile(rf"{MAY_INCLUDE.pattern}\{{[^{{}}]*(?<![^\W_]){re.escape(chapter.stem)}(?:\.tex)?\}}")
        for root, text in _candidates(chapter):
            if macros := _macros_at(root, chapter, is_named=bool(mention.search(text))):
                return macros, root.parent
    return None


def _candidates(chapter: Path) -> Iterator[tuple[Path, str]]:
    """A root in a folder above must name the chapter, or the folder on the way to it."""
    for folder, step in zip(folders_above(chapter)[:LEVELS], reversed(chapter.absolute().parts), strict=False):
        way = re.compile(rf"[{{/]{re.escape(step)}[/}}]|{re.escape(chapter.stem)}(?:\.tex)?\}}")
        for path in sorted(folder.glob("*.tex"))[:MOST_FILES]:
            with suppress(DocumentError):
                if (
                    IS_ROOT.search(text := read_text(path))
                    and MAY_INCLUDE.search(text)
                    and (step == chapter.name or way.search(text))
                ):
                    yield path, text


class _Reached(Exception):
    pass


class _UpToChapter(Includes):
    def __init__(self, reading: Reading, chapter: Path) -> None:
        super().__init__(reading)
        self.chapter = chapter.resolve()
        self.of_preamble: Lookup | None = None

    def begin_document(self, expander: Expander, token: Token) -> None:
        super().begin_document(expander, token)
        self.of_preamble = self.of_preamble or self.reading.meanings.frozen()

    def admits(self, path: Path) -> bool:
        if path.resolve() == self.chapter:
            raise _Reached
        try:
            return not self.documents or bool(MATTERS.search(read_text(path)))
        except DocumentError:
            return False


def _macros_at(root: Path, chapter: Path, *, is_named: bool) -> Lookup | None:
    reading = Reading(root, built_in(), {})
    includes = _UpToChapter(reading, chapter)
    try:
        source = reading.add(Source(read_text(root), root))
        Typesetter(reading, Lexer(source.text, document=True), includes).run()
    except _Reached:
        return reading.meanings.frozen()
    except DocumentError:
        pass
    return (includes.of_preamble or reading.meanings.frozen()) if is_named else None
