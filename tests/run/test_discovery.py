from pathlib import Path

import pytest

from verify.claims.settings import Settings, UsageError
from verify.read import DocumentError, read_document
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


def test_a_folder_passes_over_built_sites_environments_and_text_without_mathematics(project):
    for name in ("_site/a.md", "html/.buildinfo", "html/a.rst", "env/conda-meta/history", "env/a.md", "a.Rmd"):
        project.write(name, "")
    project.write("log.txt", 'lr = 0.1\nC:\\Users\\pi\\log\nexport A=$HOME/a B=$PATH\n"\\n"')
    for name, text in {
        "bare": r"a \le b",
        "dollars": "so $a = b$",
        "marked": "<!-- verify\n-->",
        "placed": "a = b",
    }.items():
        project.write(f"{name}.txt", text)
    (project.folder / "wide.txt").write_text(r"\frac12", encoding="utf-16")
    settings = Settings(project.folder, contexts={project.folder / "placed.txt": project.folder / "a.context"})
    found = [path.stem for path in find_files([project.folder], settings)]
    assert found == ["a", "bare", "dollars", "marked", "placed", "wide"]


def test_a_folder_that_cannot_be_opened_is_named_and_the_rest_is_found(project, monkeypatch):
    """Permissions do not bind root, so the refusal is played."""
    closed, listing = project.write("closed/a.md", "").parent, Path.iterdir

    def refusing(folder):
        if folder == closed:
            raise PermissionError(13, "Permission denied", str(folder))
        return listing(folder)

    monkeypatch.setattr(Path, "iterdir", refusing)
    other = project.write("open/a.md", "")
    assert find_files([project.folder], Settings(project.folder)) == [closed, other]
    with pytest.raises(DocumentError, match="closed: cannot open the folder"):
        read_document(closed)
