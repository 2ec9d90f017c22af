"""The pytest plugin, in a project of its own."""

from xml.etree import ElementTree

import pytest

CLAIMS = (
    "am_gm = theorem.claim('am_gm', 2 * a * b <= a**2 + b**2)",
    "theorem.claim('wrong', 3 * a * b <= a**2 + b**2)",
    "theorem.erratum('known', a**2 >= a)",
    "theorem.claim('uses', 2 * a * b <= a**2 + b**2 + 1, using=[am_gm])",
)


@pytest.fixture
def proofs(project):
    project.write(
        "pyproject.toml", '[tool.pytest.ini_options]\ntestpaths = ["theorems"]\nverify_documents = ["notes/*"]'
    )
    project.module("theorems/squares.py", *CLAIMS)
    project.document("notes/a.md", "a + b = b + a", "a - b = b - a", "1 \\approx q")
    project.document("unnamed.md", "a = b")
    return project


@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_claim_is_an_item_and_the_reports_are_complete(proofs, workers):
    done = proofs.pytest("-n", workers, "--junitxml=out.xml", "--verify-html=out.html", "--verify-json=out.json")
    assert done.returncode == 1
    assert "2 failed, 3 passed, 1 skipped, 1 xfailed" in done.stdout
    assert "theorems/squares.py:6: refuted" in done.stdout
    assert "notes/a.md:7: refuted" in done.stdout
    assert "Checked 6 of 7 claims: 3 proved, 3 refuted, 1 open" in done.stdout.split("proof summary")[1]
    names = [f"squares.{name}" for name in ("am_gm", "wrong", "known", "uses")] + [f"notes/a.md:{n}" for n in (5, 7, 9)]
    assert list(proofs.verdicts()) == names
    assert all(name in proofs.read("out.html") for name in names)
    assert len(ElementTree.fromstring(proofs.read("out.xml")).findall(".//failure")) == 2


def test_selection_works_as_usual(proofs):
    assert "1 failed, 1 passed in" in proofs.pytest("-x").stdout
    assert " 1 failed" in proofs.pytest("--lf", "--verify-json=out.json").stdout
    assert list(proofs.verdicts()) == ["squares.wrong"]
    done = proofs.pytest("theorems/squares.py", "-k", "uses", "--verify-json=out.json")
    assert "1 passed, 3 deselected" in done.stdout
    assert proofs.verdicts() == {"squares.uses": "proved", "squares.am_gm": "proved"}


def test_a_broken_module_fails_and_the_others_run(project):
    project.module("broken.py", "1 / 0")
    project.module("good.py", CLAIMS[0])
    done = project.pytest("broken.py", "good.py")
    assert "1 failed, 1 passed" in done.stdout
    assert "broken.py:5: ZeroDivisionError" in done.stdout


def test_a_document_is_not_run_as_a_doctest_and_one_that_checks_nothing_fails(project):
    project.write("pytest.ini", "[pytest]\nverify_documents = notes.txt\n")
    project.write("notes.txt", ">>> open('ran', 'w')\n\n$$1 \\approx q$$\n")
    done = project.pytest("notes.txt")
    assert (done.returncode, (project.folder / "ran").exists()) == (1, False)
    assert "nothing was checked" in done.stdout


def test_a_missing_document_is_bad_usage(project):
    project.write("pytest.ini", "[pytest]\nverify_documents = gone.md\n")
    done = project.pytest()
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "gone.md: no such file" in done.stderr


def test_it_does_nothing_in_a_project_with_no_theorems(project):
    project.document("notes.md", "a = b")
    project.write("script.py", "raise SystemExit")
    project.write(
        "test_light.py",
        """
        import sys

        def test_light():
            assert "pytest_verify_derivations" in sys.modules
            assert not {"verify", "numpy", "sympy", "mpmath", "typer", "rich"} & set(sys.modules)
        """,
    )
    done = project.pytest()
    assert "1 passed" in done.stdout
    assert "proof summary" not in done.stdout
    assert not (project.folder / ".verify_cache").exists()
