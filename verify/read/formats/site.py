"""What the site around a Markdown page does to its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verify.read.errors import DocumentError
from verify.read.formats.configuration import HUGO_FILES, folders_above, take_html
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.source import read_text

LAYOUT = re.compile(r"""(?m)^layout:[ ]*["']?([\w/-]+)""")
INCLUDE = re.compile(r"""\{%-?[ ]*include(?:_cached|_relative)?[ ]+["']?/?([\w./-]+\.(?:html?|liquid|js))\b""")
COMMENT = re.compile(r"(?s)<!--.*?-->|\{%-?[ ]*comment.*?endcomment")
MOST_FILES = 50  # of layouts and includes


def is_hugo_site(path: Path) -> bool:
    contents = (folder for folder in path.absolute().parents if folder.name == "content")
    return any(first_file(folder.parent / name for name in HUGO_FILES) for folder in contents)


def take_templates(reading: Reading, text: str, page: Path) -> None:
    """The macros in the layout or the HTML include of Jekyll that the text names, and in those that these name."""
    waiting, seen = list(_named(text, page)), set[Path]()
    while waiting and len(seen) < MOST_FILES:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            with suppress(DocumentError):
                html = COMMENT.sub("", read_text(path))
                waiting += _named(html, page)
                take_html(reading, html, folders_above(page))


def _named(text: str, page: Path) -> Iterator[Path]:
    names = [[f"_layouts/{name}.html", f"_layouts/{name}.liquid"] for name in LAYOUT.findall(text)[:1]]
    names += [[f"_includes/{name}", name] for name in INCLUDE.findall(text)[:MOST_FILES]]
    for options in names:
        if path := first_file(folder / name for folder in folders_above(page) for name in options):
            yield path
