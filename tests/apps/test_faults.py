"""Hangs, deaths, interrupts, full disks, rival runs and poor terminals."""

import os
import pty
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults reach the workers through fork")

TRUE, FALSE = r"2ab \le a^2 + b^2", r"3ab \le a^2 + b^2"
REPORTS = ("--json", "out/r.json", "--html", "out/r.html", "--junit", "out/r.xml")
HANG = "ctypes.PyDLL(None).sleep(600)"  # like a solver: in C, holding the interpreter's lock
FAULTY = """
import ctypes, os, pathlib, time
import verify.search.decide
from verify.apps.cli import main

decide = verify.search.decide.decide

def faulty(obligation, *rest):
    if obligation.line == 7:
        pathlib.Path("draft").write_text(str(os.getpid()))
        os.rename("draft", "worker")
        {fault}
    return decide(obligation, *rest)

verify.search.decide.decide = faulty
main()
"""


def with_fault(project, fault):
    """Arguments for Python that check three true formulas, with the fault in the check of the second."""
    project.document("a.md", TRUE, "a = a", "a + b = b + a")
    return project.write("faulty.py", FAULTY.format(fault=fault)).name, "check", "a.md", "-j", "1", *REPORTS


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited in vain")


def alive(project):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{project.read('worker')}/stat").read_text().split()[2] != "Z"
    return False


def reports(project):
    return {path.name: path.read_bytes() for path in (project.folder / "out").iterdir()}


@pytest.fixture
def earlier(project):
    for name in REPORTS[1::2]:
        project.write(name, "an earlier report")
    return reports(project)


def test_a_claim_that_hangs_is_stopped_at_its_timeout(project):
    done = project.python(*with_fault(project, HANG), "--timeout", "5", "--examples", "0")
    assert list(project.verdicts("out/r.json").values()) == ["proved", "open", "proved"]
    assert "a.md:7: out of time: stopped at the timeout of 5 s" in done.stdout
    assert (done.returncode, alive(project)) == (0, False)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("os.kill(os.getpid(), 9)", "signal 9"), ("os._exit(0)", "exited with status 0"), ("1 / 0", "ZeroDivisionError")],
)
def test_a_worker_that_dies_costs_one_claim(project, fault, cause):
    done = project.python(*with_fault(project, fault))
    assert list(project.verdicts("out/r.json").values()) == ["proved", "open", "proved"]
    assert (done.returncode, done.stderr) == (3, "")
    assert "a.md:7: open: the check crashed" in done.stdout
    assert cause in done.stdout


AFTER_THE_VERDICT = """
import ctypes, os
import verify.search.stress, verify.search.suggest
from verify.apps.cli import main

verify.search.stress.stress = verify.search.suggest.suggestion = lambda *arguments: {fault}
main()
"""


@pytest.mark.parametrize(("fault", "status"), [(HANG, 1), ("os._exit(0)", 3), ("1 / 0", 3)])
def test_accepted_evidence_outlives_a_fault_in_the_trials_or_the_repair(project, fault, status):
    project.document("a.md", TRUE, FALSE)
    script = project.write("faulty.py", AFTER_THE_VERDICT.format(fault=fault)).name
    done = project.python(script, "check", "a.md", "-j", "2", "--timeout", "5", "--json", "out.json")
    assert (done.returncode, list(project.verdicts().values())) == (status, ["proved", "refuted"])
    assert all("after its verdict was reached" in result["warnings"][-1] for result in project.results())
    assert project.verify("recheck", "out.json").returncode == 0


def test_ctrl_c_leaves_the_earlier_reports_and_no_worker(project, earlier):
    def as_from_a_shell():
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with project.start(*with_fault(project, HANG), preexec_fn=as_from_a_shell) as run:
        until(lambda: alive(project))
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate(timeout=60)
    assert (run.returncode, errors.strip()) == (130, "error: interrupted; no report is left half written")
    assert (reports(project), alive(project)) == (earlier, False)


def test_workers_do_not_outlive_a_killed_run(project):
    with project.start(*with_fault(project, "time.sleep(600)")) as run:
        until(lambda: alive(project))
        run.kill()
    until(lambda: not alive(project))


def test_a_full_disk_leaves_the_earlier_reports(project, earlier):
    project.document("a.md", TRUE)
    done = project.verify(
        "check",
        "a.md",
        *REPORTS,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),  # each write fails part way
    )
    assert (done.returncode, reports(project)) == (2, earlier)
    assert "1 proved" in done.stdout
    assert done.stderr.count("error: cannot write out/r.") == 3


def test_an_unwritable_folder_costs_only_its_own_report(project):
    project.document("a.md", TRUE)
    project.write("out", "a file in the folder's place stops root too")
    done = project.verify("check", "a.md", "--json", "out/r.json", "--junit", "/dev/full", "--html", "r.html")
    assert done.returncode == 2
    assert "cannot write out/r.json" in done.stderr
    assert "cannot write /dev/full: No space left on device" in done.stderr
    assert project.read("r.html").rstrip().endswith("</html>")


def test_runs_at_once_in_one_folder_do_not_corrupt_each_other(project):
    project.document("a.md", *(rf"2ab \le a^2 + b^2 + {k}" for k in range(6)))
    runs = [project.start("-m", "verify", "check", "a.md", *REPORTS) for _ in range(2)]
    assert [(run.communicate(timeout=300)[1], run.returncode) for run in runs] == [("", 0), ("", 0)]
    assert sorted(reports(project)) == ["r.html", "r.json", "r.xml"]
    assert "6 proved" in project.verify("recheck", "out/r.json").stdout
    assert len(list((project.folder / ".verify_cache").iterdir())) == 6 + len(["report", ".gitignore"])


def on_a_terminal(project, **env):
    ours, theirs = pty.openpty()
    with project.start("-m", "verify", "check", "a.md", stdout=theirs, stderr=theirs, env={"TERM": "xterm", **env}):
        os.close(theirs)
        seen = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                seen += chunk
    return seen.decode()


def test_colour_and_progress_only_where_they_are_wanted(project):
    project.document("a.md", TRUE, FALSE)
    coloured, plain = on_a_terminal(project), on_a_terminal(project, NO_COLOR="1")
    assert "\x1b[" in coloured
    assert "\x1b" not in plain
    assert "\rchecked 1 of 2" in plain
    piped = project.verify("check", "a.md")
    assert (piped.stderr, "\x1b" in piped.stdout) == ("", False)
    assert "a.md:7: refuted" in piped.stdout


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "ascii"}])
def test_an_ascii_locale(project, env):
    project.document("é\x1b.md", r"<!-- verify let \mu \in \mathbb{R} -->", r"\mu^2 \le \mu")
    done = project.verify("check", ".", *REPORTS, env=env)
    assert (done.returncode, done.stdout.isascii(), "\x1b" in done.stdout) == (1, True, False)
    assert "mu^2 <= mu" in done.stdout
    assert list(project.verdicts("out/r.json").values()) == ["refuted"]
