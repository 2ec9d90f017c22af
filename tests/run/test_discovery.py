import pytest

from verify.claims.settings import Settings, UsageError
from verify.run.discovery import find_files


def test_a_folder_gives_documents_and_theorem_modules_only(project):
    for name in ("b.md", "a/deep.tex", ".git/x.md", "env/pyvenv.cfg", "env/x.md", "drafts/x.md", "plot.png"):
        project.write(name, "")
    project.write("train.py", "raise SystemExit('a script must not be run')")
    project.module("squares.py")
    project.module("test_squares.py")
    (project.folder / "loop").symlink_to(project.folder)
    found = find_files([project.folder, project.folder / "b.md"], Settings(project.folder, exclude=("drafts/",)))
    assert [path.relative_to(project.folder).as_posix() for path in found] == ["a/deep.tex", "b.md", "squares.py"]


def test_bad_paths(project):
    with pytest.raises(UsageError, match=r"gone\.md: no such file"):
        find_files([project.folder / "gone.md"], Settings())
    with pytest.raises(UsageError, match=r"paper\.pdf: not a theorem module"):
        find_files([project.write("paper.pdf", "")], Settings())
