"""The displays that we find in a folder of real documents, beside those that Pandoc finds.

    python -m benchmarks.displays FOLDER [-v]

FOLDER/index.tsv lists the documents in its first column. Both tools expand macros, each in its own way, so displays are
paired by their letters and digits: equal ones first, and then the most alike.
"""

import argparse
import json
import re
import subprocess
import time
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from verify.read.formats.blocks import Formula, Problem
from verify.read.formats.files import read_blocks
from verify.read.tex.tokens import written

READERS = {".tex": "latex", ".rst": "rst", ".ipynb": "ipynb"}
MARKDOWN = "markdown+tex_math_single_backslash"
RAW_DISPLAY = re.compile(r"\s*\\begin\{(?:equation|align|eqnarray|gather|multline|flalign|split)")
LAYOUT = re.compile(r"\\(?:begin|end|label|tag)\s*\{[^{}]*\}|\\[A-Za-z]+|[\W_]")


def displays_in(node):
    match node:
        case {"t": "Math", "c": [{"t": "DisplayMath"}, text]}:
            yield text
        case {"t": "RawBlock" | "RawInline", "c": ["tex" | "latex", text]} if RAW_DISPLAY.match(text):
            yield text
        case dict():
            yield from displays_in(list(node.values()))
        case list():
            for each in node:
                yield from displays_in(each)


def by_pandoc(path):
    """None if it gives up."""
    command = ["pandoc", "--from", READERS.get(path.suffix, MARKDOWN), "--to", "json", path.name]
    try:
        done = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=30, check=True)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        return None
    return list(displays_in(json.loads(done.stdout)["blocks"]))


def letters(text):
    return LAYOUT.sub("", text)


def paired(ours, theirs):
    """What is left of each."""
    spellings = {formula: (letters(formula.source), letters(written(formula.tokens))) for formula in ours}
    for least in (1, 0.8, 0.6):
        unpaired = []
        for text in theirs:
            wanted = letters(text)
            match = next((f for f, spelt in spellings.items() if any(alike(s, wanted, least) for s in spelt)), None)
            if match is None:
                unpaired.append(text)
            else:
                del spellings[match]
        theirs = unpaired
    return list(spellings), theirs


def alike(first, second, least):
    return first == second or (least < 1 and SequenceMatcher(None, first, second, autojunk=False).ratio() >= least)


def differences(blocks, theirs):
    """Each with its kind and its text."""
    formulas = [block for block in blocks if isinstance(block, Formula)]
    displays = [formula for formula in formulas if formula.display]
    ours, rest = paired(displays, theirs)
    yield from [("in both", "")] * (len(theirs) - len(rest))
    _, rest_too = paired([formula for formula in formulas if not formula.display and formula.source], rest)
    yield from [("inline to us", "")] * (len(rest) - len(rest_too))
    for text in rest_too:
        whole = next((f for f in displays if letters(text) in letters(f.source)), None)
        if re.search(r"\\(?:newcommand|def|DeclareMathOperator)\b", text) or not text.strip():
            yield "only definitions of macros", text
        elif whole:
            ours = [formula for formula in ours if formula is not whole]
            yield "part of one display of ours", text
        else:
            yield "only Pandoc", text
    yield from (("only we", f"{formula.span.file}:{formula.span.line}: {formula.source}") for formula in ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the differences")
    options = parser.parse_args()
    counts, seconds = Counter(), 0
    for row in (options.folder / "index.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        path, started = options.folder / row.split("\t")[0], time.process_time()
        blocks = read_blocks(path)
        seconds += time.process_time() - started
        displays = sum(isinstance(block, Formula) and block.display for block in blocks)
        counts += {
            "documents": 1,
            "our displays": displays,
            "our problems": sum(isinstance(b, Problem) for b in blocks),
        }
        if (theirs := by_pandoc(path)) is None:
            counts += {"documents that Pandoc refuses": 1, "our displays in those": displays}
            continue
        for kind, text in differences(blocks, theirs):
            counts[kind] += 1
            if options.verbose and kind.startswith("only"):
                print(f"{kind}\t{row.split()[0]}\t{' '.join(text.split())[-300:]}")
    for name, count in counts.items():
        print(f"{count:6} {name}")
    print(f"{seconds:6.1f} s of our CPU")


if __name__ == "__main__":
    main()
