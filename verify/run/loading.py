"""Files to obligations. A file that cannot be used becomes a problem, and the others are still checked."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from verify.author.theorem import Theorem
from verify.claims.document import Document
from verify.claims.obligation import Obligation
from verify.claims.outcome import Problem
from verify.claims.settings import BUNDLED, Settings
from verify.read import DocumentError, read_document
from verify.read.appearance import read_appearance
from verify.run.discovery import shown_path
from verify.run.graph import CycleError, Graph
from verify.terms.stack import deeply


def load(files: Iterable[Path], settings: Settings, graph: Graph) -> dict[Path, list[Obligation] | Problem]:
    """Each file's obligations, placed in the graph.

    A file that another one includes is checked as part of that one, where it has its macros and hypotheses.
    """
    loaded = {file: _load(file, settings, graph) for file in files}
    parts = {(each.file, file) for file, found in loaded.items() if isinstance(found, list) for each in found}
    included = {Path(part).resolve() for part, file in parts if file.suffix != ".py" and part != str(file)}
    return {file: [] if file.resolve() in included else found for file, found in loaded.items()}


def appearances(files: Iterable[Path], settings: Settings) -> tuple[Document, ...]:
    """The documents among the files, if there is an HTML report to show them."""
    found = []
    for file in files if settings.html else ():
        with suppress(DocumentError):  # a module, or a file that `load` reports
            found.append(deeply(read_appearance, file, settings.context_of(file)))
    return tuple(found)


def _load(path: Path, settings: Settings, graph: Graph) -> list[Obligation] | Problem:
    found = _load_module(path) if path.suffix.lower() == ".py" else _load_document(path, settings)
    try:
        return found if isinstance(found, Problem) else deeply(graph.add, found)
    except CycleError as cycle:
        return Problem(str(path), f"{path}: lemmas rest on each other in a cycle: {cycle}", status=1)


def _load_document(path: Path, settings: Settings) -> list[Obligation] | Problem:
    try:
        return deeply(read_document, path, settings.context_of(path), infer=settings.infer)
    except DocumentError as error:
        return Problem(str(path), str(error), status=2)
    except Exception as error:
        return Problem(str(path), f"{path}: verify crashed while reading it: {cause(error)}", status=3)


def cause(error: BaseException) -> str:
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def _load_module(path: Path) -> list[Obligation] | Problem:
    file = path.resolve()
    try:
        file.open("rb").close()
    except OSError as error:
        return Problem(str(path), f"{path}: cannot be opened: {error.strerror}", status=2)
    try:
        module = _import(file)
    except (Exception, SystemExit) as error:
        return _import_problem(file, error)
    values = [item for value in vars(module).values() for item in _members(value)]
    theorems = {id(value): value for value in values if isinstance(value, Theorem)}.values()
    return [each for theorem in theorems if Path(theorem.file).resolve() == file for each in theorem.obligations]


def _members(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else [value]


def _import(file: Path) -> ModuleType:
    """Under its own name, so that it is the module whose lemmas others import; privately if that name is taken."""
    if file.parent == BUNDLED:
        return importlib.import_module(f"verify.theorems.{file.stem}")
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    if str(Path.cwd()) not in sys.path:  # a project's own `theorems` folder comes before the installed one
        sys.path.insert(0 if Path("theorems").is_dir() else len(sys.path), str(Path.cwd()))
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    importlib.invalidate_caches()
    if _origin(name) == file:
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(f"{file.stem} in {file.parent}".replace(".", "_"), file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _origin(name: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(name)
    except (ModuleNotFoundError, ValueError):
        return None
    return Path(spec.origin).resolve() if spec and spec.origin else None


def _import_problem(file: Path, error: BaseException) -> Problem:
    """At the module's own line, naming the imported module too if the cause lies there."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno or 1) for frame in frames if frame.name == "<module>"]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    own = [frame.lineno or 1 for frame in frames if Path(frame.filename).resolve() == file]
    line = own[-1] if own else places[-1][1] if places else 1
    message = f"{shown_path(file)}:{line}: {cause(error)}"
    if places and Path(places[-1][0]).resolve() != file:
        message += f" (in {shown_path(places[-1][0])}:{places[-1][1]})"
    return Problem(shown_path(file), message, status=1, line=line)
