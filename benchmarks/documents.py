"""How long a document takes, and how that grows with its length. Reading alone is timed beside the whole command.

python benchmarks/documents.py [--formulas 100 1000] [--jobs 2]
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from verify.read import read_document

CONTEXT = r"""<!-- verify
let a, b \in \mathbb{R}
let x, y \in \mathbb{R}^n
let A \in \mathbb{R}^{n \times n}
let u_i \in \mathbb{R}^n for i = 1..N
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
define \sigma(z) = \frac{1}{1 + e^{-z}}
-->
"""
# K is a different number in each formula, so that no two share any work. The last of the ten is false.
FORMULAS = (
    r"(a + K b)^2 = a^2 + 2 \cdot K ab + K^2 b^2",
    r"\|x - K y\|^2 = \|x\|^2 - 2 \cdot K x^T y + K^2 \|y\|^2",
    r"2 x^T y \le K \|x\|^2 + \frac{1}{K} \|y\|^2",
    r"\nabla_x \sum_{i=1}^N K \ln \sigma(u_i^T x) = K \sum_{i=1}^N (1 - \sigma(u_i^T x)) u_i",
    r"\nabla_x \|Ax - K y\|^2 = 2 A^T (Ax - K y)",
    r"f(x - \frac{1}{K L} \nabla f(x)) \le f(x) - \frac{1}{2 \cdot K L} \|\nabla f(x)\|^2",
    r"f(x + K y) \ge f(x) + K \nabla f(x)^T y",
    r"e^{a + K} \ge 1 + a + K",
    r"\nabla_x (K x^T A x) = K (A + A^T) x",
    r"\|x + K y\|^2 = \|x\|^2 - 2 \cdot K x^T y + K^2 \|y\|^2",
)


def document(count):
    """Markdown with this many displays, all different."""
    formulas = (FORMULAS[n % len(FORMULAS)].replace("K", str(n + 2)) for n in range(count))
    return CONTEXT + "".join(f"\nIt follows that\n\n$$\n{formula}\n$$\n" for formula in formulas)


def measure(folder, count, jobs):
    path, results = folder / f"{count}.md", folder / "results.json"
    path.write_text(document(count), encoding="utf-8")
    started = perf_counter()
    read_document(path)
    read = perf_counter()
    command = ["-m", "verify", "check", path.name, "--json", results.name, "--no-cache", "-j", str(jobs)]
    done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True, check=False)
    checked = perf_counter()
    if done.returncode > 1:
        raise SystemExit(done.stdout[-2000:] + done.stderr)
    verdicts = Counter(result["verdict"] for result in json.loads(results.read_text(encoding="utf-8"))["results"])
    print(f"{count} formulas: reading {read - started:.2f} s, verify check {checked - read:.1f} s, {dict(verdicts)}")
    return checked - read


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formulas", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        seconds = [measure(Path(name), count, arguments.jobs) for count in arguments.formulas]
    print(f"the longest takes {seconds[-1] / seconds[0]:.1f} times as long as the shortest")
