"""The settings of a run: defaults, overridden by `[tool.verify]` of pyproject.toml, overridden by the command line."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from verify.claims.options import Options

INSTALLED = Path(__file__).resolve().parents[2]
BUNDLED = INSTALLED / "theorems"
SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".rst", ".tex", ".ipynb", ".txt")  # of documents
STANDARD_STREAM = Path("-")
SOURCE_SUFFIXES = (*SUFFIXES, ".py", ".context", ".sty", ".cls")
LARGEST = 1_000_000  # of a budget or a timeout; the operating system's waits overflow not far above
EXPECTED = {
    "paths": "a list of paths",
    "exclude": "a list of patterns",
    "force_exclude": "true or false",
    "context": "a path",
    "contexts": "a table from documents to context files",
    "require": '"proved" or "tested"',
    "examples": "a whole number from 0",
    "seed": "a whole number from 0",
    "timeout": f"a number of seconds above 0, at most {LARGEST:,}",
    "budget": f"a number above 0, at most {LARGEST:,}",
    "jobs": "a whole number from 1",
    "cache": "true or false",
    "infer": "true or false",
    "allow_empty": "true or false",
    "strict": "true or false",
    "json": "a path",
    "html": "a path",
    "junit": "a path",
}


class UsageError(Exception):
    """A setting or a path that cannot be used. The message says which, and why."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    root: Path = Path()  # the folder of the pyproject.toml that has the settings
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    force_exclude: bool = False  # `exclude` also applies to files that are named
    context: Path | None = None
    contexts: Mapping[Path, Path] = field(default_factory=dict)  # by resolved document
    require: str | None = None
    examples: int = Options.examples
    seed: int = Options.seed
    timeout: float = Options.timeout
    budget: float = Options.budget
    jobs: int = min(_cores(), 8)
    cache: bool = True
    infer: bool = True
    allow_empty: bool = False
    strict: bool = False
    json: Path | None = None
    html: Path | None = None
    junit: Path | None = None

    @property
    def options(self) -> Options:
        return Options(self.examples, self.seed, self.timeout, float(self.budget))

    @property
    def cache_folder(self) -> Path | None:
        return (self.root / ".verify_cache").absolute() if self.cache else None

    def context_of(self, document: Path) -> Path | None:
        return self.contexts.get(document.resolve(), self.context)


def refuse_to_replace_sources(*reports: Path | None) -> None:
    """After `--html *.md`, the shell has put a chapter where the name of the report was forgotten."""
    for report in filter(None, reports):
        if report.is_file() and {report.suffix.lower(), report.resolve().suffix.lower()} & {*SOURCE_SUFFIXES}:
            raise UsageError(
                f"a report would replace {report}, which has the extension of a document or a module; "
                "give the report a name of its own, such as report.html"
            )


def read_settings(folder: Path) -> Settings:
    """From the nearest pyproject.toml at or above the folder. Paths in it count from its own folder."""
    candidates = (each / "pyproject.toml" for each in (folder.resolve(), *folder.resolve().parents))
    if (found := next(filter(Path.is_file, candidates), None)) is None:
        return Settings()
    file = Path(os.path.relpath(found))
    try:
        project = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{file}: {error}") from error
    match project:
        case {"tool": {"verify": dict(table)}}:
            return Settings(file.parent, **{key: _setting(key, value, file) for key, value in table.items()})
    return Settings()


def _setting(key: str, value: object, file: Path) -> Any:
    root = file.parent
    match key, value:
        case ("paths" | "exclude", list(items)) if all(isinstance(item, str) for item in items):
            return tuple(root / item if key == "paths" else item for item in items)
        case "context" | "json" | "html" | "junit", str(path):
            return root / path
        case "contexts", dict(table) if all(isinstance(context, str) for context in table.values()):
            return {(root / document).resolve(): root / context for document, context in table.items()}
        case ("require", "proved" | "tested") | (
            "cache" | "strict" | "infer" | "force_exclude" | "allow_empty",
            bool(),
        ):
            return value
        case _, bool():
            pass
        case "examples" | "seed" | "jobs", int(number) if number >= (key == "jobs"):
            return number
        case "timeout", int(seconds) | float(seconds) if 0 < seconds <= LARGEST:
            return seconds
        case "budget", int(scale) | float(scale) if 0 < scale <= LARGEST:
            return scale
    if key in EXPECTED:
        raise UsageError(f"{file}: {key} in [tool.verify] must be {EXPECTED[key]}, not {value!r}")
    near = get_close_matches(key, EXPECTED, 1)
    advice = f"did you mean {near[0]}?" if near else f"the settings are {', '.join(EXPECTED)}"
    raise UsageError(f"{file}: [tool.verify] has no setting {key}; {advice}")
