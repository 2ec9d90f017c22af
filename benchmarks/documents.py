"""How long `verify check` takes on each document of a folder, beside the time that it takes only to start."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from verify.claims.settings import Settings
from verify.run.discovery import find_files

CORES = 2


def documents(folder):
    """Those that index.tsv lists in its first column, or else all."""
    if (index := folder / "index.tsv").exists():
        return [folder / row.split("\t")[0] for row in index.read_text(encoding="utf-8").splitlines()[1:]]
    return [path for path in find_files([folder], Settings()) if path.suffix != ".py"]


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(document, scratch, jobs):
    """Seconds on the clock, seconds of CPU, and the results."""
    (output := scratch / "results.json").unlink(missing_ok=True)
    command = [sys.executable, "-m", "verify", "check", document, "--no-cache", "-j", str(jobs), "--json", output]
    started, cpu = time.monotonic(), cpu_of_children()
    subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    results = json.loads(output.read_bytes())["results"] if output.exists() else []
    return time.monotonic() - started, cpu_of_children() - cpu, results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth document")
    parser.add_argument("-j", "--jobs", type=int, default=CORES)
    options = parser.parse_args()
    times, labels, folder = [], Counter(), options.folder.resolve()
    with tempfile.TemporaryDirectory() as name:
        (smallest := Path(name, "one.md")).write_text("$$1 + 1 = 2$$\n", encoding="utf-8")
        print("{:6.1f} s {:6.1f} s of CPU for one formula".format(*measure(smallest, Path(name), options.jobs)[:2]))
        for document in documents(folder)[:: options.every]:
            wall, cpu, results = measure(document, Path(name), options.jobs)
            times.append((wall, cpu))
            labels.update("suspect" if each["suspect"] else each["verdict"] for each in results)
            print(
                f"{wall:6.1f} s {cpu:6.1f} s of CPU {len(results):5} links  {document.relative_to(folder)}", flush=True
            )
    for what, seconds in zip(("clock", "CPU"), zip(*times, strict=True), strict=True):
        print(f"{what}: median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s")
    print(f"{len(times)} documents: {', '.join(f'{count:,} {label}' for label, count in labels.most_common())}")


if __name__ == "__main__":
    main()
