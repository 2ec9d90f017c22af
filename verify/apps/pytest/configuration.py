"""What pytest's own settings and options ask of the checker."""

from pathlib import Path

import pytest

from verify.claims.settings import UsageError, read_settings, refuse_to_replace_sources
from verify.run.discovery import find_files


def checked_documents(config: pytest.Config) -> frozenset[Path]:
    """Those that `verify_documents` names, resolved. Raises for a pattern or a report that can't be used."""
    root = config.inipath.parent if config.inipath else config.rootpath
    try:
        refuse_to_replace_sources(config.getoption("verify_html"), config.getoption("verify_json"))
        named = [path for pattern in config.getini("verify_documents") for path in _matches(root, pattern)]
        files = find_files(named, read_settings(config.rootpath))
    except UsageError as error:
        raise pytest.UsageError(f"verify: {error}") from error
    return frozenset(file.resolve() for file in files if file.suffix != ".py")


def _matches(root: Path, pattern: str) -> list[Path]:
    if (path := root / pattern).exists():
        return [path]
    if not (found := sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor))))):
        raise UsageError(f"verify_documents: {pattern}: no such file or folder in {root}")
    return found
