"""The language server. It checks a document as it is on disk, whenever it is opened or saved."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from verify.apps.lsp.checker import Checker, Progress
from verify.apps.lsp.fixes import replacement
from verify.claims.gate import is_flagged
from verify.claims.result import Result
from verify.claims.settings import SUFFIXES, Settings
from verify.read import DocumentError
from verify.read.formats.source import read_text
from verify.report.terminal import details
from verify.terms.stack import deeply

Severity = types.DiagnosticSeverity


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("verify", version("verify-derivations"))
        self.checker: Checker | None = None
        self.documents: dict[Path, Progress] = {}  # those that are open
        self.marked: set[Path] = set()
        self.uris: dict[Path, str] = {}  # as the client spells them

    def check(self, uri: str) -> None:
        if (path := _path(uri)).suffix.lower() in SUFFIXES and path.suffix.lower() != ".ipynb":
            loop = asyncio.get_running_loop()
            self.checker = self.checker or Checker(lambda progress: loop.call_soon_threadsafe(self.update, progress))
            self.uris[path] = uri
            self.documents.setdefault(path, Progress(path))
            self.checker.request(path)

    def update(self, progress: Progress) -> None:
        if progress.document in self.documents:
            self.documents[progress.document] = progress
            self.publish()

    def publish(self) -> None:
        marks: dict[Path, list[types.Diagnostic]] = defaultdict(list)
        for document, progress in self.documents.items():
            if problem := progress.problem:
                line = types.Position(problem.line - 1, 0)
                marks[document].append(types.Diagnostic(types.Range(line, line), problem.message, Severity.Error))
        for file in {Path(each.file).resolve() for progress in self.documents.values() for each in progress.results}:
            marks[file] += [self.diagnostic(result, span) for _, result, span in self.links(file) if _is_marked(result)]
        for file in {*marks, *self.marked, *self.documents}:
            uri = self.uris.get(file) or file.as_uri()
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks[file]))
        self.marked = {file for file, found in marks.items() if found}

    def links(self, file: Path) -> Iterator[tuple[Path, Result, types.Range]]:
        """Each with the document that it was checked in. One that includes the file knows more than the file does."""
        lines = _text(file).split("\n")
        for document in sorted(self.documents, key=lambda each: each == file):
            files = {each.file for each in self.documents[document].results}
            names = {name for name in files if Path(name).resolve() == file}
            for result in self.documents[document].results:
                if result.file in names and result.span:
                    line, column, end_line, end_column = (number - 1 for number in result.span)
                    span = types.Range(types.Position(line, column), types.Position(end_line, end_column))
                    yield document, result, self.workspace.position_codec.range_to_client_units(lines, span)
            if names:
                return

    def diagnostic(self, result: Result, span: types.Range) -> types.Diagnostic:
        advice = f" Did you mean: {result.suggestion_note}?" if result.suggestion else ""
        severity = Severity.Warning if result.suspect else Severity.Error
        return types.Diagnostic(span, result.reason + advice, severity, code=result.label, source="verify")

    def is_saved(self, uri: str) -> bool:
        """Spans are those of the file on disk."""
        shown = self.workspace.get_text_document(uri).source.removeprefix("\ufeff")
        return shown.splitlines() == _text(_path(uri)).splitlines()

    def fix(self, uri: str, document: Path, result: Result, span: types.Range) -> types.CodeAction | None:
        source = _text(_path(uri))
        if (found := deeply(replacement, result, document, source)) is None:
            return None
        ends = [types.Position(source.count("\n", 0, at), at - source.rfind("\n", 0, at) - 1) for at in found[:2]]
        where = self.workspace.position_codec.range_to_client_units(source.split("\n"), types.Range(*ends))
        return types.CodeAction(
            result.suggestion_note[:1].upper() + result.suggestion_note[1:],
            types.CodeActionKind.QuickFix,
            [self.diagnostic(result, span)],
            edit=types.WorkspaceEdit({uri: [types.TextEdit(where, found.text)]}),
        )


def _is_marked(result: Result) -> bool:
    return is_flagged(result) and not result.erratum


def _path(uri: str) -> Path:
    return Path(to_fs_path(uri) or "").resolve()


def _text(file: Path) -> str:
    try:
        return read_text(file)
    except DocumentError:  # the checker reports it
        return ""


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
async def opened(parameters: types.DidOpenTextDocumentParams) -> None:
    server.check(parameters.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
async def saved(parameters: types.DidSaveTextDocumentParams) -> None:
    server.check(parameters.text_document.uri)
    path = _path(parameters.text_document.uri)
    for document, progress in server.documents.items():
        if document != path and path in {Path(name).resolve() for name in {each.file for each in progress.results}}:
            server.check(server.uris[document])


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
async def closed(parameters: types.DidCloseTextDocumentParams) -> None:
    if server.checker and server.documents.pop(path := _path(parameters.text_document.uri), None):
        server.checker.forget(path)
        server.publish()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(parameters: types.HoverParams) -> types.Hover | None:
    uri, at = parameters.text_document.uri, parameters.position
    links = server.links(_path(uri)) if server.is_saved(uri) else ()
    under = [(result, span) for _, result, span in links if span.start <= at <= span.end]
    if not under:
        return None
    shown = ["\n".join(deeply(details, result, Settings())[:-1]) for result, _ in under]  # without the replay command
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(shown)), under[0][1])


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def quick_fixes(parameters: types.CodeActionParams) -> list[types.CodeAction]:
    uri, asked = parameters.text_document.uri, parameters.range
    links = server.links(_path(uri)) if server.is_saved(uri) else ()
    touched = [
        each for each in links if each[1].suggestion and each[2].start <= asked.end and asked.start <= each[2].end
    ]
    return [action for each in touched if (action := server.fix(uri, *each))]
