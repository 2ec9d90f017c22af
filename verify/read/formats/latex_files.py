"""The commands of LaTeX that bring in files, and the start and the end of its document."""

from __future__ import annotations

import re
from pathlib import Path

from verify.read import size_limits as limits
from verify.read.errors import Unreadable
from verify.read.formats.reading import Reading, first_file, span_of
from verify.read.formats.source import Source
from verify.read.tex.conditionals import choice
from verify.read.tex.expander import Command, Expander
from verify.read.tex.hidden import DRAWN, has_escapes, pass_over_drawing, shown_of_listing
from verify.read.tex.macros import package_lexer
from verify.read.tex.meanings import Macro
from verify.read.tex.prelude import PACKAGES
from verify.read.tex.tokens import Lexer, Token, texts, written

INPUTS = ("input", "include", "subfile", "subfileinclude", "includestandalone", "@input", "@@input", "loadglsentries")
IMPORTS = [sub + name for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")]
PACKAGE_SUFFIXES = (".sty", ".cls", ".def", ".cfg", ".clo")
# Drawings, and what the build writes.
PASSED_OVER = re.compile(r".*\.(?:pgf|tikz|pdf_tex|eps_tex|pdf_t|pdftex_t|pstex_t|eepic|pspdftex|bbl|aux|toc|ind)")
DISTRIBUTION = re.compile(
    r"(?:glyphtounicode|xy|xypic|epsf|psfig|epsfig|amssym|amstex|mssymb|insbox|binhex|random|cyracc|pstricks|pst-[\w-]+"
    r"|(?:pre|post)?pictex|colordvi|diagrams?|texdraw|eplain|supp-pdf|pdfcolor|tikz|pgf|rotate|ulem|xstring|listofitems"
    r"|miniltx|dvipsnam|[\w-]+\.code)(?:\.tex)?|[\w-]+\.(?:sty|def|dfu|fd|cfg|clo|ldf|mkii)"
)
BEGINS_DOCUMENT = re.compile(r"^[^%\n]{0,200}\\begin\s*\{document\}", re.MULTILINE)
DRAWING = re.compile(rb"(?:\s|%[^\n]*\n|\\(?!begin\{)[^\n$]*\n)*+\\begin\{(?:tikz|pgf|ps|)picture\}")
BRINGS_IN = re.compile("(?i)input|include|import|load|insert|embed|execute|catch")
ONLY_NAMES = re.compile(
    r"(?i)only|list|lst|mint|verb|code|text|emph|url|path|external|typeout|message|warning|error|write|open|font"
    r"|graphics|^\\(?:file|filename|tt|bf|it|em|\W)$"
)
ARGUMENTS = re.compile(r"\*?(?:\\[A-Za-z]+)?(?:[ ]?(?:\[[^\]\n]*\]|\{[^{}\n]*\})){1,4}")
DOCUMENT_SUFFIXES = (".tex", ".md", ".rnw")
LOOKAHEAD = 300  # characters


class Includes:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.in_preamble = False
        self.documents = 0  # environments of that name that are open
        self.noticed: set[tuple[int, int, str]] = set()  # files that were not read, with the origin and the line

    def commands(self) -> dict[str, Command]:
        return {
            **{rf"\{name}": self._input for name in INPUTS},
            **{rf"\{name}": self._import for name in IMPORTS},
            **dict.fromkeys([r"\usepackage", r"\RequirePackage", r"\LoadClass", r"\documentclass"], self._package),
            **dict.fromkeys([r"\ProcessOptions", r"\ExecuteOptions"], self._options),
            r"\IfFileExists": choice(self._exists),
            r"\InputIfFileExists": self._input_if_exists,
            r"\endinput": self._end_input,
            r"\bye": self._end_input,
            **dict.fromkeys([r"\lstinputlisting", r"\inputminted"], self._listing),
        }

    def begin_document(self, expander: Expander, token: Token) -> None:
        self.in_preamble, self.documents = False, self.documents + 1
        expander.conditions.clear()
        if self.documents == 1:
            expander.stream.push([token.saying(r"\@begindocumenthook")], token)

    def end_document(self, expander: Expander) -> None:
        """That of a subfile ends the subfile alone."""
        if (
            expander.doubt
            and self.documents == 1
            and r"\fi" in expander.stream.lexer.text[expander.stream.lexer.place :]
        ):
            return  # the other branch goes on
        stream, self.documents = expander.stream, self.documents - 1
        stream.pending.clear()
        stream.lexer.move_to(len(stream.lexer.text))
        if self.documents == 0:
            stream.suspended.clear()

    def notice(self, expander: Expander, token: Token) -> None:
        """A command that is not known, and whose arguments name a document: in full, unless its own name tells."""
        stream = expander.stream
        if ONLY_NAMES.search(token.text):
            return
        ahead = written(stream.pending[: -LOOKAHEAD - 1 : -1])
        ahead += stream.lexer.text[stream.lexer.place : stream.lexer.place + LOOKAHEAD - len(ahead)]
        brings_in, arguments = BRINGS_IN.search(token.text), ARGUMENTS.match(ahead)
        for name in map(_file_name, re.findall(r"[^\[\]{}=,]+(?=[\]},])", arguments[0] if arguments else "")):
            is_full = name.lower().endswith(DOCUMENT_SUFFIXES)
            file = first_file(self._options_for(name, token)) if is_full or brings_in else None
            is_document = (is_full and (brings_in or file)) or (file and file.suffix == ".tex")
            if is_document and (use := (token.origin, token.line, name)) not in self.noticed:
                self.noticed.add(use)
                raise Unreadable(
                    f"{token.text} is not known, so the file {file.name if file else name} was not read", token
                )

    def admits(self, path: Path) -> bool:
        return not _is_large_drawing(path)

    def _options_for(self, name: str, token: Token, suffixes: tuple[str, ...] = (".tex", "")) -> list[Path]:
        source = self.reading.sources[token.origin]
        imported = [each.folder for each in source.lineage if each.folder]
        paths = self.reading.meanings.get(r"\input@path")
        listed = [
            self.reading.folder / each for each in re.findall(r"\{([^{}]+)\}", written(paths.body if paths else ()))
        ]
        folders = [*imported, self.reading.folder, *listed, source.path.parent]
        return [folder / (name + suffix) for folder in folders for suffix in suffixes]

    def _enter(self, expander: Expander, token: Token, name: str, options: list[Path]) -> Source | None:
        path, parent = first_file(options), self.reading.sources[token.origin]
        if PASSED_OVER.fullmatch(name) or (not self.admits(path) if path else DISTRIBUTION.fullmatch(name)):
            return None
        if source := self.reading.included(name, options, parent, span_of(parent, token)):
            source.is_package |= source.path.suffix in PACKAGE_SUFFIXES
            lexer = Lexer(source.text, origin=source.origin, document=True)
            lexer.letters = "@" if source.is_package else expander.stream.lexer.letters
            expander.stream.enter(lexer)
        return source

    def _input(self, expander: Expander, token: Token) -> None:
        stream, doubted_uses = expander.stream, expander.doubted_uses
        stream.optional()
        if stream.peek() == "{":
            name = expander.text_of(token)
        else:  # TeX's own form ends at a space
            parts = [each for each in [stream.take()] if each]
            while re.fullmatch(r'[\w./"-]', stream.peek()) and not stream.pending[-1].spaced:
                parts.append(stream.pending.pop())
            name = written(expander.fully(parts, token))
        name = _file_name(name)
        if token.words == DRAWN:
            self._enter_drawing(expander, token, name)
            return
        if expander.doubted_uses > doubted_uses and first_file(self._options_for(name, token)):
            self._doubt_choice(expander, token, name)
        source = self._enter(expander, token, name, self._options_for(name, token))
        if source and token.text.startswith(r"\subfile"):
            source.folder = source.path.parent

    def _doubt_choice(self, expander: Expander, token: Token, name: str) -> None:
        """A macro in doubt has named the file, and another file might define its macros otherwise."""
        source = self.reading.sources[token.origin]
        cause = f"{token.text} may bring in another file than {name}, which was not read"
        self.reading.problem(source, span_of(source, token), cause)
        expander.meanings.open(r"\begingroup")
        expander.meanings.take_as_argument(f"the file that {token.text} brings in")
        expander.stream.push([token.saying(r"\endgroup")], token)

    def _enter_drawing(self, expander: Expander, token: Token, name: str) -> None:
        """Coordinates may be many, and a loop may name their files."""
        options = self._options_for(name, token)
        is_drawn = path.stat().st_size > limits.FILE_BYTES if (path := first_file(options)) else "\\" in name
        if not is_drawn and self._enter(expander, token, name, options):
            expander.stream.lexer.text += "\n" + (ending := rf"\end{{{DRAWN}}}")
            pass_over_drawing(expander, token, DRAWN, {ending})

    def _import(self, expander: Expander, token: Token) -> None:
        expander.stream.skip("*")
        name = str(Path(_file_name(expander.text_of(token)), _file_name(expander.text_of(token))))
        options = self._options_for(name, token)
        if not token.text.startswith(r"\sub"):
            options = [self.reading.folder / f"{name}.tex", self.reading.folder / name, *options]
        if source := self._enter(expander, token, name, options):
            source.folder = source.path.parent

    def _exists(self, expander: Expander, token: Token) -> bool | None:
        name = _file_name(expander.text_of(token))
        return bool(first_file(self._options_for(name, token))) or (None if DISTRIBUTION.fullmatch(name) else False)

    def _input_if_exists(self, expander: Expander, token: Token) -> None:
        name, yes, no = (expander.stream.argument(token) for _ in range(3))
        exists = first_file(self._options_for(_file_name(written(expander.fully(name, token))), token))
        expander.stream.push(
            [*yes, *map(token.saying, [r"\input", "{"]), *name, token.saying("}")] if exists else no, token
        )

    def _end_input(self, expander: Expander, _: Token) -> None:
        lexer = expander.stream.lexer
        if expander.conditions[-1:] in ([], [""]) or self.reading.sources[lexer.origin].is_package:
            lexer.text = lexer.text[: lexer.place] + lexer.text[lexer.place :].partition("\n")[0]

    def _listing(self, expander: Expander, token: Token) -> None:
        """A file of code, which may escape to LaTeX."""
        stream, meanings = expander.stream, self.reading.meanings
        options, family = stream.optional() or [], "minted" if "minted" in token.text else "lstlisting"
        name = [expander.text_of(token) for _ in range(1 + (family == "minted"))][-1]
        if "$" in texts(options):
            stream.push(options, token)
        path = first_file(self._options_for(_file_name(name), token, ("", ".tex")))
        if path and has_escapes(meanings, family, written(options)):
            parent = self.reading.sources[token.origin]
            if source := self.reading.included(name, [path], parent, span_of(parent, token)):
                shown = shown_of_listing(meanings, family, "\n" + source.text, written(options))[1:]
                stream.enter(Lexer(shown, origin=source.origin, document=True))

    def _package(self, expander: Expander, token: Token) -> None:
        """One that is not beside the document is an installed one."""
        stream, meanings, source = expander.stream, self.reading.meanings, self.reading.sources[token.origin]
        options, names = stream.optional() or [], expander.text_of(token).replace(" ", "").split(",")
        if token.text == r"\documentclass":
            if self.documents and (start := BEGINS_DOCUMENT.search(stream.lexer.text, stream.lexer.place)):
                stream.lexer.move_to(stream.lexer.text.rindex("\\begin", start.start(), start.end()))
                return  # a subfile's preamble is not used
            self.in_preamble = any(BEGINS_DOCUMENT.search(each.text) for each in source.lineage)
            meanings.define(r"\options@", Macro(tuple(options)), globally=True)
        suffix = ".cls" if "class" in token.text.lower() else ".sty"
        for name in reversed(names):
            if meanings.own(rf"\ver@{name}"):
                continue
            meanings.define(rf"\ver@{name}", Macro(), globally=True)
            meanings.define(rf"\options@{Path(name).name}", Macro(tuple(options)), globally=True)
            if first_file(paths := self._options_for(name, token, (suffix,))):
                self._enter(expander, token, name, paths)
            elif name in PACKAGES:
                known = self.reading.add(Source(PACKAGES[name], Path(name), parent=source, is_package=True))
                stream.enter(package_lexer(known.text, known.origin))

    def _options(self, expander: Expander, token: Token) -> None:
        if token.text == r"\ExecuteOptions":
            given = expander.text_of(token)
        else:
            names = r"\options@", rf"\options@{self.reading.sources[token.origin].path.stem}"
            given = ",".join(written(macro.body) for name in names if (macro := self.reading.meanings.get(name)))
        expander.stream.push([token.saying(rf"\ds@{option.strip()}") for option in given.split(",")], token)


def _file_name(name: str) -> str:
    return name.replace('"', "").replace(r"\_", "_").strip()


def _is_large_drawing(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.stat().st_size > limits.FILE_BYTES and bool(DRAWING.match(file.read(10_000)))
    except OSError:
        return False
