"""What the site around a Markdown page does to its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verify.read.errors import DocumentError
from verify.read.formats.configuration import folders_above
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.scripts import take_linked_scripts, take_settings
from verify.read.formats.source import read_text
from verify.read.formats.unfollowed import UNSHOWN
from verify.read.tex.macros import DEFINER

HUGO_FILES = [f"{name}.{suffix}" for name in ("hugo", "config") for suffix in ("toml", "yaml", "yml")]
LAYOUT = re.compile(r"""(?m)^layout:[ ]*["']?([\w/-]+)""")
INCLUDE = re.compile(r"""\{%-?[ ]*include(?:_cached|_relative)?[ ]+["']?/?([\w./-]+\.(?:html?|liquid|js))\b""")
COMMENT = re.compile(r"(?s)<!--.*?-->|\{%-?[ ]*comment.*?endcomment")
ANY_FORMULA = re.compile(r"(?s)\$\$.+?\$\$|\$[^$]+\$|\\\(.{1,20000}?\\\)|\\\[.{1,20000}?\\\]")
MOST_FILES = 50  # of layouts and includes


def is_hugo_site(path: Path) -> bool:
    contents = (folder for folder in path.absolute().parents if folder.name == "content")
    return any(
        first_file(folder.parent / each / name for name in HUGO_FILES)
        for folder in contents
        for each in ("", "config/_default")
    )


def take_templates(reading: Reading, text: str, page: Path) -> None:
    """The macros in the layout or the HTML include of Jekyll that the text names, and in those that these name."""
    waiting, seen = list(_named(text, page)), set[Path]()
    while waiting and len(seen) < MOST_FILES:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            with suppress(DocumentError):
                html = COMMENT.sub("", read_text(path))
                waiting += _named(html, page)
                take_settings(reading, html)
                take_linked_scripts(reading, html, folders_above(page))
                for formula in ANY_FORMULA.finditer(UNSHOWN.sub("", html)):
                    if re.search(DEFINER, formula[0]):
                        reading.alone(formula[0])


def _named(text: str, page: Path) -> Iterator[Path]:
    names = [[f"_layouts/{name}.html", f"_layouts/{name}.liquid"] for name in LAYOUT.findall(text)[:1]]
    names += [[f"_includes/{name}", name] for name in INCLUDE.findall(text)[:MOST_FILES]]
    for options in names:
        if path := first_file(folder / name for folder in folders_above(page) for name in options):
            yield path
