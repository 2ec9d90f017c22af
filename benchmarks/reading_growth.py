"""How the time to find the blocks of a document grows with its length: ten times the text, beside the text once.

    python -m benchmarks.reading_growth [REPEATS]

The baseline is linear growth, a ratio of 10. Each time is the least of three, in CPU seconds.
"""

import sys
import tempfile
import time
import timeit
from pathlib import Path

from verify.read.formats.files import read_blocks

PIECES = {
    "paper.tex": "\\part{S}\\def\\f{x}\n% verify: let x\n\\begin{lemma}If $a$,\n\\[\\f = \\frac12\\]\\end{lemma}\n\n",
    "page.md": "# S\n<!-- verify: let x -->\n**Lemma.** If $a$,\n\n$$\\def\\f{x}\\f = 1$$\n\n```{note}\n- b\n```\n\n",
    "page.rst": "S\n=\n\n.. verify: let x\n\n.. lemma::\n\n   If :math:`a`,\n\n   .. math:: x = 1\n\n",
    "bare.txt": "So we have\nx = \\frac12\n+ y\n",
    "unclosed.tex": "\\[ a \\section{ $b \\begin{proof}[\n\nSome words\n\n",
    "unclosed.md": "\\[ a <!-- ` \\def\\a{ <pre> \\begin{align}\n\nSome words\n\n",
    "runaway.tex": "\\def\\a{x\\a}\\a\n\n",
    "one-line.md": "so $a = b$ and $$c$$ \\alpha = 1 ",
    "one-line.tex": "so $a = b$ and {\\bf c} \\begin{proof} ",
}


def seconds(path, text):
    path.write_text(text, encoding="utf-8")
    return min(timeit.repeat(lambda: read_blocks(path), timer=time.process_time, number=1, repeat=3))


def main():
    repeats = int(sys.argv[1]) if sys.argv[1:] else 300
    for name, piece in PIECES.items():
        with tempfile.TemporaryDirectory() as folder:
            short, long = (seconds(Path(folder, name), piece * count) for count in (repeats, 10 * repeats))
        print(f"{name:14}{short:7.3f} s{long:7.3f} s   ratio {long / short:4.1f}", flush=True)


if __name__ == "__main__":
    main()
