"""Why displayed links are not checked, by count: `python -m benchmarks.reasons FOLDER`. Nothing is decided.

The folder's `index.tsv` lists its documents. Names and places are taken out of each reason, so that like ones add up.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from verify.claims.obligation import Obligation
from verify.read import read_document

STATED, GIVEN = "(stated as a claim)", "(a definition or a condition)"
PARTICULARS = (
    (r" \(line \d+, column \d+\)|; add a context line.*", ""),
    (r"^\S+(?= is (?:not declared|an unknown macro|a function|a kind)| may be a word| stands both)", "…"),
    (r"(?<=what )\S+(?= stands for)|(?<=use of )\S+|(?<=how )\S+ depends on \S+|`.*`|\".*\"|\d+", "…"),
    (r"(?<=would hold ).*|(?<=^cannot (?:add|mul)).*|(?<=^cannot compare).*", "…"),
)


def kind_of(link: Obligation) -> str:
    if link.settled in (None, "given"):
        return GIVEN if link.settled else STATED
    reason = link.reason
    for pattern, blank in PARTICULARS:
        reason = re.sub(pattern, blank, reason)
    return reason


def tally(documents: Iterable[Path]) -> list[tuple[str, list[Obligation]]]:
    found = defaultdict[str, list[Obligation]](list)
    for link in (link for path in documents for link in read_document(path)):
        if link.expect != "open":  # which an inline formula is
            found[kind_of(link)].append(link)
    return sorted(found.items(), key=lambda each: (-len(each[1]), each[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--table", default="index.tsv", help="a table in the folder with a `document` column")
    parser.add_argument("--top", type=int, default=25)
    parser.add_argument("--examples", type=int, default=0)
    arguments = parser.parse_args()
    with (arguments.folder / arguments.table).open(encoding="utf-8", newline="") as file:
        names = dict.fromkeys(row["document"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    kinds = tally(arguments.folder / name for name in names)
    print(f"{sum(len(links) for _, links in kinds)} displayed links in {len(names)} documents")
    for kind, links in kinds[: arguments.top]:
        print(f"{len(links):6} {kind}")
        for link in links[:: max(1, len(links) // max(1, arguments.examples))][: arguments.examples]:
            print(f"{'':9}{' '.join(link.source.split())[:150]}")


if __name__ == "__main__":
    main()
