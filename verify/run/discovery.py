"""Which files a run looks at."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from verify.claims.settings import BUNDLED, INSTALLED, STANDARD_STREAM, SUFFIXES, Settings, UsageError

FILE_BYTES = 5_000_000  # as much as the reader takes
NOT_OURS = ("node_modules", "__pycache__", "site-packages", "_build", "_site", "_book", "_freeze", "renv", "htmlcov")
# What only an environment, a cache or a built site holds.
TELLTALES = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".buildinfo", ".doctrees", "sitemap.xml.gz")
LATEX = re.compile(
    rb"\\(?:begin\{|[\[(].{0,999}\\[\])]|(?:[dt]?frac|sqrt|sum|prod|int|nabla|partial|[lg]eq?|cdot|times|left|math[a-z]+|pmb"
    rb"|alpha|beta|gamma|delta|theta|lambda|mu|sigma|eta)(?![A-Za-z\\/.]))"
    rb"|\\[A-Za-z]+[ _^{(][^\n]{0,200}=|=[^\n:]{0,200}\\[A-Za-z]{2}"
    rb"|\$\$[^$]{1,999}\$\$|(?<![\w$])\$(?![A-Z_]{2}|[{(]\w{2}|\s)[^$\n]{0,200}[=<>^][^$\n]{0,200}(?<!\s)\$(?![\w{(])"
    rb"|(?:<!--|%)\s*[Vv]erify\b"
)


def is_theorem_module(path: Path) -> bool:
    """Judged from the text, since importing every script in a folder would run it."""
    if path.suffix != ".py" or any(map(path.match, ("test_*.py", "*_test.py", "conftest.py"))):
        return False
    try:
        source = path.read_bytes()
    except OSError:
        return True  # so that loading it reports the cause
    if b"Theorem" not in source or not re.search(rb"(?m)^\W*(from|import)\s+verify\b", source):
        return False
    try:
        names = [getattr(node, field, "") for node in ast.walk(ast.parse(source)) for field in ("id", "attr", "name")]
    except (SyntaxError, ValueError):
        return True
    return "Theorem" in names


def find_files(paths: Iterable[Path], settings: Settings) -> list[Path]:
    """The files named, and the documents and theorem modules in the folders named: each once, in a fixed order.

    A folder that cannot be opened is listed itself, so that it is reported like a file that cannot.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            raise UsageError(f"{path}: no such file or folder")
        if path == STANDARD_STREAM:
            files = [path]
        elif settings.force_exclude and _is_excluded(path, settings):
            files = []
        elif path.is_dir():
            files = list(_below(path, settings))
        elif path.suffix.lower() in (".py", *SUFFIXES):
            passed_over = settings.force_exclude and not (path.suffix == ".py" or _is_document(path, settings))
            files = [] if passed_over else [path]
        else:
            kinds = ", ".join(sorted(SUFFIXES))
            raise UsageError(f"{path}: not a theorem module (.py), a document ({kinds}) or a folder")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def shown_path(file: str | Path) -> str:
    """Short, and the same on every machine, where that is possible."""
    path = Path(file).resolve()
    base = INSTALLED if path.is_relative_to(BUNDLED) else Path.cwd()
    return path.relative_to(base).as_posix() if path.is_relative_to(base) else str(path)


def _matches_exclude(path: Path, settings: Settings) -> bool:
    relative = Path(os.path.relpath(path, settings.root)).as_posix()
    return any(fnmatch(relative, each.rstrip("/")) for each in settings.exclude)


def _is_excluded(path: Path, settings: Settings) -> bool:
    """Itself, or with a folder of the project that it is in."""
    relative = Path(os.path.relpath(path, settings.root))
    return any(_matches_exclude(settings.root / each, settings) for each in (relative, *relative.parents[:-1]))


def _below(folder: Path, settings: Settings) -> Iterator[Path]:
    try:
        entries = [(path, path.is_file(), path.is_dir() and not path.is_symlink()) for path in sorted(folder.iterdir())]
    except OSError:
        yield folder
        return
    for path, is_file, is_folder in entries:
        if path.name.startswith(".") or _matches_exclude(path, settings):
            continue
        if is_file and (_is_document(path, settings) or is_theorem_module(path)):
            yield path
        elif is_folder and path.name not in NOT_OURS and not any(os.path.lexists(path / each) for each in TELLTALES):
            yield from _below(path, settings)


def _is_document(path: Path, settings: Settings) -> bool:
    """Most .txt files are lists, logs and data."""
    if path.suffix.lower() != ".txt" or settings.context_of(path):
        return path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") as file:
            return bool(LATEX.search(file.read(FILE_BYTES).replace(b"\0", b"")))  # the zeros of UTF-16
    except OSError:
        return True  # so that reading it reports the cause
