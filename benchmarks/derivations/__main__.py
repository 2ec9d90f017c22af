"""python -m benchmarks.derivations [steps to judge] [first round]"""

import gc
import sys
from itertools import islice
from time import process_time

from benchmarks.derivations.hunt import ROUND, SHARES, Tally, hunt, schedule
from verify.kernel.theory import FACTS

COLUMNS = ("attempts", "accepted", "steps", "judged", "judged steps", "contradicted")

if __name__ == "__main__":
    wanted, first = (*map(int, sys.argv[1:]), *(200_000, 0)[len(sys.argv) - 1 :])
    gc.set_threshold(50_000)
    tally, attempts = Tally(), schedule(first)
    for _ in range(wanted):
        reported = len(tally.faults)
        for fault in hunt(islice(attempts, len(ROUND)), tally).faults[reported:]:
            print(fault, flush=True)
        if tally.total("judged steps") >= wanted:
            break
    print("strategy", *COLUMNS, sep=" | ")
    for strategy in ("fact", *SHARES, ""):
        print(strategy or "all", *(f"{tally.total(column, strategy):,}" for column in COLUMNS), sep=" | ")
    rarest = sorted({*tally.uses, *(f"fact {name}" for name in FACTS)}, key=lambda name: (tally.uses[name], name))
    print("Judged least often:", ", ".join(f"{name} ({tally.uses[name]:,})" for name in rarest[:12]))
    print(f"{process_time():.0f} s of CPU")
    sys.exit(bool(tally.faults))
