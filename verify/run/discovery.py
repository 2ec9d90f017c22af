"""Which files a run looks at. pytest imports this in every project, so it stays light."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from verify.claims.settings import BUNDLED, INSTALLED, SUFFIXES, Settings, UsageError

NOT_OURS = ("node_modules", "__pycache__", "site-packages", "_build")


def is_theorem_module(path: Path) -> bool:
    """Judged from the text, since importing every script in a folder would run it."""
    if path.suffix != ".py" or any(map(path.match, ("test_*.py", "*_test.py", "conftest.py"))):
        return False
    try:
        source = path.read_bytes()
    except OSError:
        return True  # so that loading it reports the cause
    return b"Theorem" in source and bool(re.search(rb"(?m)^\W*(from|import)\s+verify\b", source))


def find_files(paths: Iterable[Path], settings: Settings) -> list[Path]:
    """The files named, and the documents and theorem modules in the folders named: each once, in a fixed order."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path}: no such file or folder")
        if path.is_dir():
            files = [f for f in _below(path, settings) if f.suffix.lower() in SUFFIXES or is_theorem_module(f)]
        elif path.suffix.lower() in (".py", *SUFFIXES):
            files = [path]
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


def _below(folder: Path, settings: Settings) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        relative = Path(os.path.relpath(path, settings.root)).as_posix()
        if path.name.startswith(".") or any(fnmatch(relative, each.rstrip("/")) for each in settings.exclude):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or path.name in NOT_OURS or (path / "pyvenv.cfg").exists()):
            yield from _below(path, settings)
