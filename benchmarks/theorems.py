"""The bundled theorems: seconds for each claim, and the time and memory of the whole run.

python benchmarks/theorems.py [options of verify]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil


def megabytes(process):
    """Of a process and its workers together, with the pages that they share counted once."""
    try:
        usage = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
    except psutil.Error:
        return 0
    return sum(getattr(each, "pss", each.uss) for each in usage) / 1e6


def run(folder, label, *arguments):
    started, peak = perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "verify", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        sleep(0.05)
    print(f"{label}: {perf_counter() - started:.1f} s, {peak:.0f} MB, exit status {process.returncode}")


def measure(folder, options):
    run(folder, f"first run on {os.cpu_count()} cores", *options)
    results = json.loads((folder / "reports/results.json").read_text(encoding="utf-8"))["results"]
    run(folder, "second run", *options)
    run(folder, "without stress tests or cache", *options, "--examples", "0", "--no-cache")
    run(folder, "verify recheck", "recheck", "reports/results.json")
    searches = [result["search_seconds"] for result in results if result["verdict"] == "proved"]
    quick = sum(each < 0.5 for each in searches)
    print(f"proof search: median {median(searches):.3f} s, longest {max(searches):.2f} s")
    print(f"under 0.5 s: {quick} of {len(searches)} proved claims\n\n  total  search  verdict    claim")
    for result in sorted(results, key=lambda each: -each["seconds"]):
        print(f"{result['seconds']:7.2f} {result['search_seconds']:7.2f}  {result['verdict']:<10} {result['id']}")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        measure(Path(name), sys.argv[1:])
