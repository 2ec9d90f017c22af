"""The end of a run in plain text: how much was checked, what deserves a look, and whether the gate passed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from verify.claims import gate
from verify.claims.outcome import Outcome
from verify.claims.result import LABELS, Result
from verify.terms.printing.text import text

LISTED = 10  # entries in a list, unless it is verbose
PLACES = 3  # beside each entry
POSITION = re.compile(r" \(line \d+, column \d+\)")
GLOSSES = {"open": " (not checked)", "given": " (definitions and conditions)"}


def summary(outcome: Outcome, verbose: bool = False) -> list[str]:
    """The coverage, the suspects, what passed with a remark, and what was not checked and why."""
    passing = [result for result in outcome.results if not outcome.failure(result)]
    proved = [each for each in passing if each.verdict == "proved" and each.inferred]
    proved.sort(key=lambda each: not any(line.unproved for line in each.inferred))
    unchecked = [each for each in passing if each.label == "open"]
    lists = {
        "Suspects": [_suspect(each) for each in outcome.results if each.suspect and not each.erratum],
        "Known errata, caught": [f"{name(each)}: {each.label}" for each in passing if each.erratum],
        "Best constants": [_best_constant(each) for each in outcome.results if each.best_constant],
        "Warnings": _grouped((warning, each) for each in passing for warning in each.warnings),
        "Proved from inferred lines": _grouped(("; ".join(inferred_lines(each)), each) for each in proved),
        "Proved only under one more hypothesis": _grouped(
            (text(each.holds_if.hypothesis), each) for each in unchecked if each.holds_if
        ),
        "Tested, not proved": [name(each) for each in passing if each.verdict == "tested"],
        "Not checked": _grouped((each.reason, each) for each in unchecked if not each.holds_if),
    }
    lines = [_counts(outcome.results)]
    for heading, entries in lists.items():
        shown = entries if verbose or heading == "Suspects" else entries[:LISTED]
        lines += [f"{heading}:", *(f"  {entry}" for entry in shown)] if entries else []
        lines += [f"  and {len(entries) - len(shown):,} more; --verbose lists all"] if shown != entries else []
    return lines


def conclusion(outcome: Outcome) -> str:
    """A pass says how little it may mean."""
    if outcome.passes:
        results, suspects = outcome.results, len(outcome.suspects)
        remarks = [f"{_plural(suspects, 'suspect')} (--strict fails on them)"] if suspects else []
        remarks += [f"{gate.checked(results):,} of {_all(results)} checked"] * any(r.label == "open" for r in results)
        return f"PASSED in {outcome.seconds:.1f} s" + (f", with {' and '.join(remarks)}" if remarks else "")
    counted = {"failure": len(outcome.failures), "unusable file": len(outcome.problems)}
    causes = [_plural(count, what) for what, count in counted.items() if count]
    return f"FAILED in {outcome.seconds:.1f} s: {', '.join(causes) or 'nothing was checked'}"


def name(result: Result) -> str:
    return f"{result.id} ({result.place})" if result.origin == "module" else result.id


def inferred_lines(result: Result) -> Iterator[str]:
    for line in result.inferred:
        place = f"line {line.line}" if (line.file, line.cell) == (result.file, result.cell) else line.place
        yield f"{line.text} ({place}{', not proved' * line.unproved})"


def _suspect(result: Result) -> str:
    return f"{result.place}: {result.suggestion_note or result.reason}"


def _best_constant(result: Result) -> str:
    assert result.best_constant is not None
    lower, upper = result.best_constant
    interval = f"between {lower} and {upper}, about {float(upper):.7g}"
    return f"{name(result)}: {f'exactly {upper}' if lower == upper else interval}"


def _grouped(remarks: Iterable[tuple[str, Result]]) -> list[str]:
    """Each remark once with the places that it is about, the most frequent first."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for remark, result in remarks:
        groups.setdefault(POSITION.sub("", remark), []).append((result.place, remark))
    lines = []
    for remark, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        places = list(dict.fromkeys(place for place, _ in group))
        more = f" and {len(places) - PLACES:,} more" if len(places) > PLACES else ""
        lines.append(f"{', '.join(places[:PLACES])}{more}: {group[0][1] if len(group) == 1 else remark}")
    return lines


def _counts(results: Sequence[Result]) -> str:
    counts = Counter(result.label for result in results)
    labels = ", ".join(f"{counts[label]:,} {label}{GLOSSES.get(label, '')}" for label in LABELS if counts[label])
    return (
        f"Checked {gate.checked(results):,} of {_all(results)}: {labels}"
        if results
        else "Found no formula and no claim"
    )


def _all(results: Sequence[Result]) -> str:
    return _plural(len(results), "formula" if all(result.origin == "document" for result in results) else "claim")


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
