"""The manual's examples, run as they stand.

A fenced block after `<!-- file: NAME -->` is a file. A `console` block on the same page is run, and each line of
output that it shows must appear, in that order; `...` stands for any text.
"""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

import verify
from verify.apps.cli import app
from verify.claims.settings import EXPECTED
from verify.kernel.theory import FACTS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FILE = re.compile(r"<!-- file: (\S+) -->")


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def play(project, session):
    lines = session.splitlines()
    script = "\n".join(line.removeprefix("$ ") for line in lines if line.startswith("$ "))
    env = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    output = subprocess.run(
        script, shell=True, cwd=project.folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900
    ).stdout.decode()
    remaining = iter(output.splitlines())
    for line in lines:
        if not line.startswith("$ ") and line.strip() not in ("", "..."):
            pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
            assert any(map(pattern.fullmatch, remaining)), f"{line!r} is not in the output of {script!r}:\n{output}"


@pytest.mark.parametrize("page", [page for page in PAGES if FILE.search(text_of(page))], ids=lambda page: page.name)
def test_examples(project, page):
    for before, block in pairwise(MarkdownIt().parse(text_of(page))):
        if block.type == "fence" and (named := FILE.match(before.content)):
            project.write(named[1], block.content)
        elif block.type == "fence" and block.info == "console":
            play(project, block.content)


def test_links_lead_somewhere_and_the_index_has_every_page():
    for page in PAGES:
        inline = [child for token in MarkdownIt().parse(text_of(page)) for child in token.children or ()]
        targets = [target for child in inline if (target := child.attrs.get("href") or child.attrs.get("src"))]
        assert [t for t in targets if "://" not in t and not (page.parent / t.split("#")[0]).exists()] == [], page
    assert [
        page.name for page in PAGES if page.name != "README.md" and page.name not in text_of("docs/README.md")
    ] == []


def test_the_reference_has_every_option_and_setting():
    main = get_command(app)
    names = [name for command in (main, *main.commands.values()) for each in command.params for name in each.opts]
    wanted = [f"`{name}" for name in names if name.startswith("-")] + [f"`{name}`" for name in EXPECTED]
    assert [name for name in wanted if name not in text_of("docs/command-line.md")] == []


def test_the_reference_has_every_public_name_and_trusted_fact():
    methods = [name for name in dir(verify.Theorem) if not name.startswith("_") and name != "hypotheses_for"]
    assert [name for name in (*verify.__all__, *methods) if f"`{name}" not in text_of("docs/api.md")] == []
    assert [name for name in FACTS if f"| `{name}` |" not in text_of("docs/trusted.md")] == []


def test_the_workflow_and_the_hook_run_a_command_that_works(project):
    project.document("notes.md", "a + b = b + a")
    workflow = re.search(r"run: verify (.*)", text_of("docs/workflow.yml"))[1]
    hook = re.search(r"entry: verify (.*)", text_of(".pre-commit-hooks.yaml"))[1]
    assert project.verify(*workflow.split()).returncode == 0
    assert len(list((project.folder / "reports").iterdir())) == 3
    assert project.verify(*hook.split(), project.write("prose.md", "No mathematics.")).returncode == 0
    assert project.verify(*hook.split(), project.document("slip.md", "a - b = b - a")).returncode == 1
