"""The import rules of docs/design.md."""

import ast
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXACT_ARITHMETIC = {"flint", "gmpy2"}
SEARCH = ("verify.search", "theorems")
NUMERIC = ("numpy", "scipy", "cvxpy", "clarabel", "highspy", "hypothesis")
MAY_IMPORT = {
    "terms": [],
    "kernel": ["terms"],
    "claims": ["terms", "kernel.evidence"],
    "author": ["terms", "claims", "kernel.theory"],
    "read": ["terms", "claims", "kernel.theory"],
    "search": ["terms", "kernel", "claims"],
    "report": ["terms", "kernel", "claims"],
    "run": ["terms", "kernel", "claims", "author", "read", "search", "report.files"],
    "apps": ["terms", "kernel", "claims", "author", "read", "search", "report", "run", "theorems"],
}


@cache
def nodes(package):
    files = sorted((ROOT / package).rglob("*.py"))
    assert files
    wanted = ast.If | ast.Import | ast.ImportFrom | ast.Constant | ast.Name
    return [
        (path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, wanted)
    ]


def placed_imports(package):
    """Each file with the full names that it imports, `from a import b` as a.b, unless only for type annotations."""
    for_types = set()
    for path, node in nodes(package):
        match node:
            case ast.If(ast.Name("TYPE_CHECKING"), body):
                for_types.update(body)
            case _ if node in for_types:
                pass
            case ast.Import(names):
                yield from ((path, alias.name) for alias in names)
            case ast.ImportFrom(module, names, level):
                assert level == 0 or package == "theorems"  # those have two names, so they import each other relatively
                yield from ((path, f"{module}.{alias.name}") for alias in names)


def imports(package):
    return [name for _, name in placed_imports(package)]


def within(name, packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def test_every_folder_has_a_rule():
    folders = {path.parent.name for path in (ROOT / "verify").glob("*/__init__.py")}
    assert folders == set(MAY_IMPORT)
    assert {path.name for path in (ROOT / "verify").glob("*.py")} == {"__init__.py", "__main__.py", "theorems.py"}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(package):
    allowed = [f"verify.{each}" for each in (package, *MAY_IMPORT[package])]
    ours = {name for name in imports(f"verify/{package}") if name.startswith("verify.")}
    assert {name for name in ours if not within(name, allowed)} == set()


def test_no_folders_import_each_other_in_a_cycle():
    """Among the folders that share a parent, at every depth."""
    needs = defaultdict(set)
    for path, name in placed_imports("verify"):
        source, target = path.relative_to(ROOT).parent.parts, tuple(name.split("."))
        for depth in range(2, len(source) + 1):
            siblings = source[: depth - 1] == target[: depth - 1] and source[:depth] != target[:depth]
            if siblings and ROOT.joinpath(*target[:depth]).is_dir():
                needs[source[:depth]].add(target[:depth])
    assert ("verify", "terms") in TopologicalSorter(needs).static_order()


def test_theorems_use_the_public_api_alone():
    import verify

    ours = {name.removeprefix("verify.") for name in imports("theorems") if name.startswith("verify.")}
    assert ours <= set(verify.__all__)


@pytest.mark.parametrize("package", ["verify/terms", "verify/kernel"])
def test_what_is_trusted_uses_exact_arithmetic_only(package):
    libraries = {name.split(".")[0] for name in imports(package)} - sys.stdlib_module_names - {"verify"}
    assert libraries <= EXACT_ARITHMETIC
    floats = [
        f"{path.name}:{node.lineno}"
        for path, node in nodes(package)
        if (isinstance(node, ast.Constant) and isinstance(node.value, float))
        or (isinstance(node, ast.Name) and node.id == "float")
    ]
    assert floats == []


@pytest.mark.parametrize(
    ("arguments", "needed", "unwanted"),
    [
        (["--help"], "verify.apps.cli", (*NUMERIC, *EXACT_ARITHMETIC, "verify.terms", "rich")),
        (["recheck", str(ROOT / "tests/samples/schema-1.json")], "verify.kernel.proof.check", (*NUMERIC, *SEARCH)),
    ],
)
def test_a_command_loads_only_what_it_needs(project, arguments, needed, unwanted):
    done = project.python("-X", "importtime", "-m", "verify", *arguments)
    loaded = [line.split("|")[-1].strip() for line in done.stderr.splitlines()]
    assert (done.returncode, needed in loaded) == (0, True)
    assert [name for name in loaded if within(name, unwanted)] == []
