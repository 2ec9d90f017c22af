"""The import rules of docs/design.md."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXACT_ARITHMETIC = {"gmpy2", "mpmath", "sympy"}
SEARCH = ("verify.prove", "verify.stress", "verify.check", "theorems")
NUMERIC = ("numpy", "scipy", "cvxpy", "clarabel", "highspy", "hypothesis")


def nodes(package):
    files = sorted((ROOT / package).rglob("*.py"))
    assert files
    return [(path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes()))]


def imports(package):
    """Full names, `from a import b` as a.b, wherever they stand in a file."""
    for _, node in nodes(package):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                assert level == 0
                yield from (f"{module}.{alias.name}" for alias in names)


def within(name, packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        ("terms", []),
        ("kernel", ["terms"]),
        ("read", ["terms"]),
        ("prove", ["terms", "kernel", "least"]),
        ("stress", ["terms", "kernel", "options", "results"]),
    ],
)
def test_a_layer_imports_only_those_below_it(package, allowed):
    ours = {name for name in imports(f"verify/{package}") if within(name, ["verify", "theorems"])}
    assert {name for name in ours if not within(name, [f"verify.{each}" for each in (package, *allowed)])} == set()


def test_reports_do_not_search():
    assert [name for name in imports("verify/report") if within(name, SEARCH)] == []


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
        (["--help"], "verify.cli", (*NUMERIC, *EXACT_ARITHMETIC, "verify.terms", "rich")),
        (["recheck", str(ROOT / "tests/samples/schema-1.json")], "verify.kernel.proof", (*NUMERIC, *SEARCH)),
    ],
)
def test_a_command_loads_only_what_it_needs(project, arguments, needed, unwanted):
    done = project.python("-X", "importtime", "-m", "verify", *arguments)
    loaded = [line.split("|")[-1].strip() for line in done.stderr.splitlines()]
    assert (done.returncode, needed in loaded) == (0, True)
    assert [name for name in loaded if within(name, unwanted)] == []
