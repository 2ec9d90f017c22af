"""How many displays of real documents get a syntax tree, and why the others do not.

The folder has an `index.tsv` whose first column names the documents. A display has a tree if each of its statements
and conditions has one, with no part left unparsed.
"""

import argparse
import csv
import re
from collections import Counter
from pathlib import Path

from verify.read import DocumentError
from verify.read.formats.files import read_blocks
from verify.read.formulas import Joined, formulas
from verify.read.syntax.clauses import rows
from verify.read.syntax.tree import Unparsed, subtrees


def fault(formula: Joined) -> tuple[str, int, int] | None:
    """The cause, line and column of the first part that has no tree."""
    if formula.error:
        return formula.error, formula.block.span.line, formula.block.span.column
    clauses = (clause for row in rows(formula.tokens) for clause in row.clauses if clause.role != "remark")
    parts = (part for clause in clauses for part in subtrees(clause.tree))
    return next(((part.cause, part.at.line, part.at.column) for part in parts if isinstance(part, Unparsed)), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="print each display that has no tree")
    arguments = parser.parse_args()
    with (arguments.folder / "index.tsv").open(encoding="utf-8") as index:
        names = [row[0] for row in csv.reader(index, delimiter="\t")][1:]
    displays, causes = 0, Counter[str]()
    for name in names:
        try:
            blocks = read_blocks(arguments.folder / name, None)
        except DocumentError as error:
            print(f"refused: {error}")
            continue
        for formula in formulas(blocks):
            if isinstance(formula, Joined) and formula.block.display and formula.block.source:
                displays += 1
                if found := fault(formula):
                    causes[re.sub(r" \(line.*", "", found[0])] += 1
                    if arguments.list:
                        print(f"{formula.block.span.file}:{found[1]}:{found[2]}: {found[0]}")
    parsed = displays - causes.total()
    print(f"{parsed} of {displays} displays in {len(names)} documents have a tree: {parsed / displays:.1%}")
    for cause, count in causes.most_common(10):
        print(f"{count:6}  {cause}")


if __name__ == "__main__":
    main()
