"""Small projects, each with the outcome that it must have. Every file in `scenes/` is played.

A scene writes its `files` into an empty folder and runs the shell line `run` there. The other keys are optional:
`status` is the exit status; `proved`, `caught` and `suspect` count the results in o.json; `then` is a shell line that
must succeed afterwards.
"""

import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

SCENES = {
    f"{path.stem}/{scene['id']}": scene
    for path in sorted((Path(__file__).parent / "scenes").glob("*.toml"))
    for scene in tomllib.loads(path.read_text(encoding="utf-8"))["scene"]
}
COUNTS = {
    "proved": lambda result: result["verdict"] == "proved",
    "caught": lambda result: result["verdict"] in ("refuted", "ill-posed"),
    "suspect": lambda result: bool(result.get("suspect")),
}


def shell(project, line):
    """With the commands of this interpreter's environment first on the path."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return project.run("bash", "-c", line, env={"PATH": path}, errors="replace")


@pytest.mark.skipif(not shutil.which("bash"), reason="scenes are shell lines")
@pytest.mark.parametrize("name", SCENES)
def test_scene(project, name):
    scene = SCENES[name]
    for file, text in scene["files"].items():
        project.write(file, "").write_text(text, encoding="utf-8")
    done = shell(project, scene["run"])
    told = f"{scene['why']}\n{done.stdout}{done.stderr}"
    assert "Traceback" not in done.stderr, told
    got = {key: sum(map(test, project.results("o.json"))) for key, test in COUNTS.items() if key in scene}
    got |= {"status": done.returncode} if "status" in scene else {}
    assert got == {key: scene[key] for key in got}, told
    if "then" in scene:
        assert shell(project, scene["then"]).returncode == 0, told
