"""python -m benchmarks.mutation [every k-th mutant]"""

import sys
from collections import Counter
from multiprocessing import Pool
from traceback import format_exc

from benchmarks.mutation.mutants import kind, mutants, proved_claims
from benchmarks.mutation.trial import Trial, tried
from verify.terms.printing.text import text

COLUMNS = ("mutants", "proved", "caught", "witness confirmed", "shown false", "of those caught", "contradicted")
MUTANTS = {each.id: (kind(original.claim), each) for original in proved_claims() for each in mutants(original)}


def by_name(name: str) -> Trial:
    try:
        return tried(MUTANTS[name][1])
    except Exception:  # one crash should not cost the rest of a long run
        print("CRASHED", name, format_exc(limit=-2), flush=True)
        return Trial(name, "crashed", "unsure", None)


def marks(trial: Trial) -> list[bool]:
    false = trial.on_instances == "false"
    proved, confirmed = trial.verdict == "proved", trial.at_witness == "false"
    return [True, proved, trial.caught, confirmed, false, false and trial.caught, trial.contradicted]


if __name__ == "__main__":
    counts: dict[str, Counter[str]] = {
        name: Counter() for name in ("identity", "derivative", "inequality", "rate", "all")
    }
    with Pool() as pool:
        for trial in pool.imap_unordered(by_name, list(MUTANTS)[:: int(sys.argv[1]) if sys.argv[1:] else 1], 10):
            group, mutant = MUTANTS[trial.id]
            for name in (group, "all"):
                counts[name].update(column for column, mark in zip(COLUMNS, marks(trial), strict=True) if mark)
            if trial.contradicted or (trial.on_instances == "false" and not trial.caught):
                print("CONTRADICTED" if trial.contradicted else "missed", *trial, text(mutant.claim.goal), flush=True)
    print("kind", *COLUMNS, sep=" | ")
    for name, counted in counts.items():
        print(name, *(counted[column] for column in COLUMNS), sep=" | ")
    sys.exit(counts["all"]["contradicted"] > 0)
