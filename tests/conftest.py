"""A scratch project in which the commands run as a user would run them."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

from verify import Theorem
from verify.claims.options import Options
from verify.search.decide import decide

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

OUTER = ("GITHUB_", "PYTEST_", "NO_COLOR", "FORCE_COLOR", "PYTHONIOENCODING", "VERIFY_", "COLUMNS")
HEADER = """\
from verify import Theorem, exp, norm

theorem = Theorem("Squares")
a, b = theorem.real("a", "b")
"""


@dataclass(frozen=True)
class Project:
    folder: Path

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def document(self, name, *formulas):
        """About the reals a and b. The formulas stand on lines 5, 7, 9 and so on; comments among them count too."""
        blocks = (each if each.startswith("<!--") else f"$${each}$$" for each in formulas)
        return self.write(name, "<!-- verify\nlet a, b \\in \\mathbb{R}\n-->\n\n" + "\n\n".join(blocks) + "\n")

    def module(self, name, *lines):
        """About the reals a and b. The lines start at line 5."""
        return self.write(name, HEADER + "\n".join(lines) + "\n")

    def launch(self, *command, env=None, **named):
        """A program, free of the settings of the run that tests it."""
        clean = {name: value for name, value in os.environ.items() if not name.startswith(OUTER)}
        environment = clean | {"LC_ALL": "C.UTF-8"} | (env or {})
        named = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | named
        return subprocess.Popen(command, cwd=self.folder, env=environment, encoding="utf-8", **named)

    def start(self, *arguments, **named):
        return self.launch(sys.executable, *arguments, **named)

    def run(self, *command, **named):
        with self.launch(*command, **named) as process:
            try:
                output = process.communicate(timeout=900)
            finally:
                process.kill()
        return subprocess.CompletedProcess(command, process.returncode, *output)

    def python(self, *arguments, **named):
        return self.run(sys.executable, *arguments, **named)

    def verify(self, *arguments, **named):
        done = self.python("-m", "verify", *arguments, **named)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def pytest(self, *arguments, **named):
        return self.python("-m", "pytest", *arguments, **named)

    def results(self, name="out.json"):
        return json.loads(self.read(name))["results"]

    def verdicts(self, name="out.json"):
        return {result["id"]: result["verdict"] for result in self.results(name)}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    """For the tests of one module that look at one run."""
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def judge():
    """The result of one claim in a theorem's setting, which is left as it was."""

    def result(setting, goal, *, examples=30, **guidance):
        theorem = Theorem("Under test", setting=setting)
        theorem.claim("claim", goal, **guidance)
        return decide(theorem.obligations[0], {}, Options(examples=examples))

    return result
