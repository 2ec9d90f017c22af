from pathlib import Path

import pytest

from verify.claims.settings import Settings, UsageError, read_settings


def test_paths_count_from_the_folder_of_the_settings(project, monkeypatch):
    project.write(
        "pyproject.toml",
        """
        [tool.verify]
        paths = ["notes"]
        examples = 0
        timeout = 2.5
        context = "all.context"
        contexts = { "notes/a.txt" = "a.context" }
        """,
    )
    monkeypatch.chdir(project.write("notes/a.txt", "").parent)
    settings = read_settings(Path.cwd())
    assert (settings.paths, settings.examples, settings.timeout) == ((Path("../notes"),), 0, 2.5)
    assert settings.context_of(Path("a.txt")) == Path("../a.context")
    assert settings.context_of(Path("b.txt")) == Path("../all.context")
    assert settings.cache_folder.resolve() == project.folder / ".verify_cache"


def test_a_project_without_the_table_gets_the_defaults(project):
    project.write("pyproject.toml", "[tool.other]\nseed = 4\n")
    assert read_settings(project.folder) == Settings()


def test_a_file_saved_on_windows(project):
    (project.folder / "pyproject.toml").write_bytes(b"\xef\xbb\xbf[tool.verify]\r\nseed = 4\r\n")
    assert read_settings(project.folder).seed == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exampels = 3", "no setting exampels; did you mean examples"),
        ("examples = -1", "examples .* must be a whole number from 0, not -1"),
        ("seed = true", "seed .* must be a whole number"),
        ("jobs = 0", "from 1"),
        ("timeout = nan", "timeout .* above 0"),
        ('require = "proven"', '"proved" or "tested"'),
        ('paths = "notes"', "a list of paths"),
        ("seed = ", "pyproject.toml: .*line 2"),
    ],
)
def test_a_bad_setting_is_named(project, line, message):
    project.write("pyproject.toml", f"[tool.verify]\n{line}\n")
    with pytest.raises(UsageError, match=message):
        read_settings(project.folder)
