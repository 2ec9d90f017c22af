"""`verify` and `verify check`, as a user runs them."""

import json
import shlex
from fractions import Fraction
from importlib.metadata import version
from xml.etree import ElementTree

import pytest

TRUE, FALSE = "(a+b)^2 = a^2 + 2ab + b^2", "(a-b)^2 = a^2 + 2ab + b^2"
AM_GM = "am_gm = theorem.claim('am_gm', 2 * a * b <= a**2 + b**2)"


@pytest.fixture(scope="module")
def failing(shared_project):
    shared_project.document("my <notes>, 1.md", TRUE, FALSE, r"a + \q = a", "<!-- verify skip -->", "a = b")
    reports = ("--json", "out.json", "--html", "out.html", "--junit", "out.xml")
    return shared_project.verify("check", ".", *reports, "--seed", "7", env={"GITHUB_ACTIONS": "true"})


def test_a_failure_shows_its_place_witness_and_repair(failing):
    assert failing.returncode == 1
    assert failing.stdout.startswith("my <notes>, 1.md:7: refuted")
    for label in ("written", "read as", "witness", "left side", "right side", "did you mean", "replay"):
        assert f"\n  {label} " in failing.stdout


def test_the_summary_says_what_was_not_checked_and_why(failing):
    assert "Checked 2 of 4 formulas: 1 proved, 1 refuted, 2 open (not checked)" in failing.stdout
    assert "my <notes>, 1.md:9: \\q is an unknown macro" in failing.stdout
    assert "my <notes>, 1.md:13: skipped" in failing.stdout


def test_the_json_has_a_witness_that_a_script_can_use(failing, shared_project):
    proved, refuted, *_ = shared_project.results()
    assert (proved["line"], proved["witness"], proved["failure"]) == (5, None, None)
    assert proved["trials"] > 0
    assert proved["certificate"]["steps"]
    a, b = (Fraction(refuted["witness"]["values"][name]) for name in "ab")
    assert [Fraction(refuted["witness"][side]) for side in ("left", "right")] == [(a - b) ** 2, (a + b) ** 2]
    assert json.loads(shared_project.read("out.json"))["passed"] is False
    assert shared_project.verify("recheck", "out.json").returncode == 0


def test_junit_github_and_the_report_name_the_line(failing, shared_project):
    suites = ElementTree.fromstring(shared_project.read("out.xml"))
    assert [suites.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["4", "1", "0", "2"]
    (case,) = suites.findall(".//testcase[failure]")
    assert (case.get("file"), case.get("line")) == ("my <notes>, 1.md", "7")
    assert "\n::error file=my <notes>%2C 1.md,line=7,title=verify%3A refuted::" in failing.stdout
    assert "my &lt;notes&gt;, 1.md, line 7" in shared_project.read("out.html")


def test_the_replay_command_gives_the_same_failure(failing, shared_project):
    block = failing.stdout.split("\n\n")[0]
    command = shlex.split(block.split("  replay ")[1])
    again = shared_project.verify(*command[1:], "--no-cache")
    assert (again.returncode, again.stdout.split("\n\n")[0]) == (1, block)
    assert "Checked 1 of 1 formula" in again.stdout


def test_version_and_help(project):
    assert project.verify("--version").stdout == f"verify {version('verify-derivations')}\n"
    assert "recheck" in project.verify("--help").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check gone.md", "gone.md: no such file"),
        ("check", "name a file or folder"),
        ("check a.md --context gone", "gone: no such context file"),
        ("check a.md --require true", "--require"),
        ("check a.md --timeout 0", "--timeout"),
        ("check a.md -j 0", "--jobs"),
        ("check a.md --only b", "no claim has the id b"),
        ("check a.md --json a.md", "a.md is an input"),
        ("--seed 1 check a.md", "options go after the command"),
        ("recheck gone.json", "gone.json: No such file"),
        ("data gone.csv --label y", "gone.csv"),
    ],
)
def test_bad_usage_exits_2(project, arguments, message):
    before = project.document("a.md", TRUE).read_bytes()
    done = project.verify(*arguments.split())
    assert (done.returncode, (project.folder / "a.md").read_bytes()) == (2, before)
    assert message in done.stderr


def test_a_run_that_checked_nothing_fails(project):
    project.document("a.md", "1 \\approx q")
    done = project.verify("check", "a.md", "--junit", "out.xml")
    assert (done.returncode, ElementTree.fromstring(project.read("out.xml")).get("failures")) == (1, "1")
    assert "nothing was checked" in done.stdout
    assert project.verify("check", "a.md", "--allow-empty").returncode == 0


def test_an_unreadable_document_exits_2_and_the_others_are_checked(project):
    (project.folder / "a.md").write_bytes(b"caf\x00")
    project.document("b.md", TRUE)
    done = project.verify("check", "a.md", "b.md", "--json", "out.json")
    assert (done.returncode, project.verdicts()) == (2, {"b.md:5": "proved"})
    assert "a.md:1: the file is not text" in done.stdout


def test_broken_modules_give_file_line_and_cause_and_the_others_are_checked(project):
    project.module("exits.py", "raise SystemExit(0)")
    project.module("good.py", AM_GM)
    project.module("imports.py", "", "import syntax")
    project.module("shapes.py", "x = theorem.vector('x')", "theorem.claim('sum', a + x == x)")
    project.module("syntax.py", "def (")
    done = project.verify("check", ".", "--json", "out.json")
    assert (done.returncode, project.verdicts()) == (1, {"good.am_gm": "proved"})
    assert "exits.py:5: SystemExit: 0" in done.stdout
    assert "imports.py:6: SyntaxError: invalid syntax (in syntax.py:5)" in done.stdout
    assert "shapes.py:6: ShapeError: cannot add" in done.stdout
    assert "error: syntax.py:5: SyntaxError" in done.stdout


def test_modules_that_use_each_other_are_an_error(project):
    project.module("egg.py", "from hen import am_gm as other", AM_GM)
    project.module("hen.py", "from egg import am_gm as other", AM_GM)
    done = project.verify("check", ".")
    assert done.returncode == 1
    assert "egg.py:5: ImportError" in done.stdout
    assert "circular import" in done.stdout


def test_a_lemma_from_outside_the_run_is_checked_and_a_false_one_taints_its_user(project):
    project.module("proofs/base.py", "wrong = theorem.claim('wrong', a**2 <= a)")
    project.module("proofs/top.py", "from base import wrong", "theorem.claim('top', a**2 <= a + 1, using=[wrong])")
    assert project.verify("check", "proofs/top.py", "--json", "out.json").returncode == 1
    top, wrong = project.results()
    assert (wrong["id"], wrong["file"], wrong["verdict"]) == ("base.wrong", "proofs/base.py", "refuted")
    assert top["verdict"] != "proved"


def test_modules_may_share_a_name_with_each_other_and_with_an_installed_one(project):
    project.module("one/json.py", AM_GM)
    project.module("two/json.py", "theorem.claim('am_gm', 3 * a * b <= a**2 + b**2)")
    project.verify("check", "one", "two", "--json", "out.json")
    assert project.verdicts() == {"json.am_gm": "proved", "two/json.py:json.am_gm": "refuted"}


def test_settings_apply_and_options_override_them(project):
    project.write(
        "pyproject.toml", '[tool.verify]\npaths = ["a.md"]\nrequire = "proved"\nexamples = 0\njson = "out.json"'
    )
    project.document("a.md", TRUE, "1 \\approx q")
    done = project.verify("check")
    assert (done.returncode, project.results()[0]["trials"]) == (1, 0)
    assert "it is open, and must be proved" in done.stdout
    project.verify("check", "--examples", "10")
    assert project.results()[0]["trials"] > 0


def test_a_known_erratum_passes_until_it_is_no_longer_caught(project):
    project.document("a.md", "<!-- verify erratum -->", f"(b-a)^2 = {FALSE}")
    assert project.verify("check", "a.md", "--json", "out.json").returncode == 0
    assert [(each["verdict"], each["erratum"]) for each in project.results()] == [("proved", False), ("refuted", True)]
    project.document("a.md", "<!-- verify erratum -->", TRUE)
    done = project.verify("check", "a.md")
    assert done.returncode == 1
    assert "marked as a known erratum, but it is proved" in done.stdout


def test_an_included_file_is_checked_once_with_its_context(project):
    project.write("a_part.tex", f"\n\\[ {FALSE} \\]\n")
    project.write("main.tex", "\\input{a_part}\n")
    project.write("main.context", "let a, b \\in \\mathbb{R}\n")
    done = project.verify("check", ".", "--context", "main.context", "--json", "out.json")
    assert [(each["file"], each["line"], each["verdict"]) for each in project.results()] == [
        ("a_part.tex", 2, "refuted")
    ]
    assert "verify check main.tex --only main.tex:a_part.tex:2 --seed 0 --context main.context" in done.stdout


def test_cores_and_the_cache_change_no_result(project):
    project.document("a.md", *(rf"{k}ab \le a^2 + b^2" for k in range(-3, 4)))
    project.module("b.py", AM_GM, "theorem.claim('top', 2 * a * b <= a**2 + b**2 + 1, using=[am_gm])")
    runs = []
    for options in (["-j", "1", "--no-cache"], ["-j", "3"], ["-j", "2"]):
        project.verify("check", ".", "--json", "out.json", *options)
        runs.append([each | {"seconds": 0, "search_seconds": 0} for each in project.results()])
        assert (project.folder / ".verify_cache").exists() == ("--no-cache" not in options)
    assert runs[0] == runs[1] == runs[2]
    assert [each["verdict"] for each in runs[0]] == ["refuted", *["proved"] * 5, "refuted", "proved", "proved"]


@pytest.mark.parametrize(
    "arguments",
    [
        "verify check --html one.md two.md",
        "verify check --json one.TEX two.md",
        "verify check --junit one.py two.md",
        "verify check --html link.html two.md",
        "verify data table.csv --label y --html one.md",
        "pytest --verify-html one.md",
    ],
)
def test_no_report_replaces_a_document_or_a_module(project, arguments):
    kept = [project.write(name, "mine") for name in ("one.md", "one.TEX", "one.py")]
    (project.folder / "link.html").symlink_to("one.md")
    project.document("two.md", "a + a = 2a")
    project.write("table.csv", "x,y\n1,0\n2,1\n")
    done = project.python("-m", *arguments.split())
    assert done.returncode in (2, pytest.ExitCode.USAGE_ERROR)
    assert "a report would replace" in done.stderr
    assert [path.read_text() for path in kept] == ["mine"] * 3


def test_markdown_from_standard_input_and_json_alone_to_standard_output(project):
    with project.document("notes.md", "a + a = 2a", "a = b").open() as source:
        done = project.verify("check", "-", "--json", "-", "-j", "1", "--github", stdin=source)
    results = json.loads(done.stdout)["results"]
    assert [(each["line"], each["verdict"]) for each in results] == [(5, "proved"), (7, "refuted")]
    assert (done.returncode, "FAILED" in done.stderr, (project.folder / "-").exists()) == (1, True, False)


def test_past_ten_annotations_the_rest_are_counted(project):
    project.document("many.md", *[f"a = a + {k}" for k in range(1, 13)])
    assert "The log has 2 more." in project.verify("check", "many.md", "--github", "-j", "1").stdout


def test_a_closed_pipe_changes_neither_the_report_nor_the_status(project):
    project.document("a.md", "a + a = 2a")
    with project.start("-m", "verify", "check", "a.md", "--json", "out.json") as process:
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert project.verdicts() == {"a.md:5": "proved"}


def test_an_interrupt_during_start_up_prints_no_traceback(project):
    project.write("typer.py", "raise KeyboardInterrupt")
    done = project.verify("--help")
    assert (done.returncode, done.stderr) == (130, "")
