"""A side that may go on in the next formula."""

import pytest

from verify.read.formats.files import read_blocks
from verify.read.formulas import SPLIT, formulas


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("$a = a$ $+ 1$", [SPLIT, ""]),
        ("$a = a$\n$- 1$", [SPLIT, ""]),
        ("$a = a$ and $+ 1$", ["", ""]),
        ("$a = a$ $-b = c$", ["", ""]),
        ("$$a = a$$\n$$+ 1 = b$$", [""]),
        ("$$a = a$$ and so $$+1 = 2 - 1$$", [SPLIT, SPLIT]),
        ("$$a = a$$\n\n# Signs\n\n$$+1 = 2 - 1$$", ["", ""]),
    ],
)
def test_it_is_joined_only_where_that_is_certain(tmp_path, text, errors):
    (tmp_path / "a.md").write_text(text)
    assert [formula.error for formula in formulas(read_blocks(tmp_path / "a.md"))] == errors
