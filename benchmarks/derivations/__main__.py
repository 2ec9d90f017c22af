"""python -m benchmarks.derivations [steps to judge] [first round]"""

import gc
import sys
from itertools import islice
from multiprocessing import Pool
from time import process_time

from benchmarks.derivations.hunt import ROUND, SHARES, Tally, hunt, schedule
from verify.kernel.theory import FACTS

COLUMNS = ("attempts", "accepted", "steps", "judged", "judged steps", "contradicted")


def one_round(number: int) -> tuple[Tally, float]:
    started = process_time()
    return hunt(islice(schedule(number), len(ROUND))), process_time() - started


if __name__ == "__main__":
    wanted, first = (*map(int, sys.argv[1:]), *(200_000, 0)[len(sys.argv) - 1 :])
    gc.set_threshold(50_000)
    tally, seconds = Tally(), 0.0
    with Pool() as pool:
        for found, spent in pool.imap(one_round, range(first, first + 1 + wanted // 100)):
            tally.counts += found.counts
            tally.uses += found.uses
            seconds += spent
            for fault in found.faults:
                print(fault, flush=True)
            if tally.total("judged steps") >= wanted:
                break
    print("strategy", *COLUMNS, sep=" | ")
    for strategy in ("fact", *SHARES, ""):
        print(strategy or "all", *(f"{tally.total(column, strategy):,}" for column in COLUMNS), sep=" | ")
    rarest = sorted({*tally.uses, *(f"fact {name}" for name in FACTS)}, key=lambda name: (tally.uses[name], name))
    print("Judged least often:", ", ".join(f"{name} ({tally.uses[name]:,})" for name in rarest[:12]))
    print(f"{seconds:.0f} s of CPU; {tally.total('abandoned')} attempts abandoned")
    sys.exit(tally.total("contradicted") > 0)
