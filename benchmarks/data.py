"""Time and peak memory of `verify data` on tables of 50 columns, beside scikit-learn on the same file.

Each run is a process of its own, start-up included. The peer only fits the model: it does not decide separation.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

COLUMNS = 50
STEPS = "1000"  # about the default budget at 100,000 rows, held fixed so that the sizes can be compared
PEER = """
import sys, numpy
from sklearn.linear_model import LogisticRegression
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
LogisticRegression(C=numpy.inf, solver="newton-cholesky", tol=1e-10).fit(table[:, :-1], table[:, -1])
"""


def write_table(path: Path, rows: int, kind: str) -> None:
    """Columns of unequal scale, on which gradient descent is slow and uses its whole budget."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, COLUMNS)).round(5)
    noise = 0 if kind == "complete" else 3 * random.logistic(size=rows)
    y = x @ random.normal(size=COLUMNS) + noise > 0
    if kind == "quasi-complete":
        x[:, 0] = y & (random.random(rows) < 0.01)
    x *= 10.0 ** (np.arange(COLUMNS) % 3)
    header = ",".join([*(f"x{k}" for k in range(COLUMNS)), "y"])
    np.savetxt(path, np.column_stack([x, y]), "%.6g", ",", header=header, comments="")


def measured(*arguments: str | Path) -> str:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{wall:.1f} s ({cpu:.1f} s CPU), {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 30_000, 100_000])
    parser.add_argument("--separation", nargs="+", default=["none", "quasi-complete", "complete"])
    options = parser.parse_args()
    print("| separation | rows | steps of descent | verify data | scikit-learn's fit |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, saved, page = (Path(folder, name) for name in ("table.csv", "data.json", "data.html"))
        for kind in options.separation:
            for rows in options.rows:
                write_table(table, rows, kind)
                flags = "--label", "y", "--steps", STEPS, "--json", saved, "--html", page
                ours = measured("-m", "verify", "data", table, *flags)
                data = json.loads(saved.read_text())["data"]
                peer = measured("-c", PEER, table) if kind == "none" else "no minimiser to find"
                print(f"| {data['separation']} | {rows:,} | {data['steps']:,} | {ours} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
