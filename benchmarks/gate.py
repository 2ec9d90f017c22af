"""How the command behaves as a gate: start-up, the cache, more cores, long documents, and the report in a browser.

python benchmarks/gate.py [--formulas 1000]
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

CONTEXT = r"""<!-- verify
let a, b \in \mathbb{R}
let x, y \in \mathbb{R}^n
let A \in \mathbb{R}^{n \times n}
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
-->
"""
# K is a different number in each formula, so that no two share any work. One in ten is false.
FORMULAS = (
    r"(a + K b)^2 = a^2 + 2 \cdot K ab + K^2 b^2",
    r"\|x - K y\|^2 = \|x\|^2 - 2 \cdot K x^T y + K^2 \|y\|^2",
    r"2 x^T y \le K \|x\|^2 + \frac{1}{K} \|y\|^2",
    r"\frac{d}{da} \ln(1 + e^{-K a}) = \frac{-K}{1 + e^{K a}}",
    r"\nabla_x \|Ax - K y\|^2 = 2 A^T (Ax - K y)",
    r"f(x - \frac{1}{K L} \nabla f(x)) \le f(x) - \frac{1}{2 \cdot K L} \|\nabla f(x)\|^2",
    r"f(x + K y) \ge f(x) + K \nabla f(x)^T y",
    r"e^{K a} \ge 1 + K a",
    r"\nabla_x (K x^T A x) = K (A + A^T) x",
    r"\|x + K y\|^2 = \|x\|^2 - 2 \cdot K x^T y + K^2 \|y\|^2",
)


def document(count):
    formulas = (FORMULAS[n % len(FORMULAS)].replace("K", str(n + 2)) for n in range(count))
    return CONTEXT + "".join(f"\n$$\n{formula}\n$$\n" for formula in formulas)


def seconds(folder, *command):
    started = perf_counter()
    done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stdout[-2000:] + done.stderr)
    return perf_counter() - started


def check(folder, name, *options):
    return seconds(folder, "-m", "verify", "check", name, "--json", "results.json", *options)


def browse(report):
    """Seconds until the page is drawn, and until it is drawn again after a search."""
    from playwright.sync_api import sync_playwright

    drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = perf_counter()
        page.goto(report.as_uri())
        page.evaluate(drawn)
        opened = perf_counter()
        page.fill("input[type=search]", "refuted")
        page.evaluate(drawn)
        return opened - started, perf_counter() - opened


def measure(folder, count):
    bare, helped = (median(seconds(folder, *words) for _ in range(9)) for words in (["-c", ""], ["-m", "verify", "-h"]))
    print(f"verify --help: {helped:.2f} s (Python alone: {bare:.2f} s)")
    (folder / "short.md").write_text(document(count // 10))
    (folder / "long.md").write_text(document(count))
    short = check(folder, "short.md", "-j", "2", "--no-cache")
    one = check(folder, "long.md", "-j", "1", "--no-cache")
    two = check(folder, "long.md", "-j", "2")
    again = check(folder, "long.md", "-j", "2")
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))["results"]
    print(f"verdicts: {dict(Counter(result['verdict'] for result in results))}")
    print(f"{count // 10} formulas, two cores: {short:.1f} s")
    print(f"{count} formulas, two cores: {two:.1f} s ({two / short:.1f} times as long)")
    print(f"{count} formulas, one core: {one:.1f} s (two are {one / two:.2f} times as fast)")
    print(f"second run: {again:.1f} s ({two / again:.1f} times as fast as the first)")
    print(f"verify recheck: {seconds(folder, '-m', 'verify', 'recheck', 'results.json'):.1f} s")
    check(folder, "long.md", "--html", "report.html")
    opening, filtering = browse(folder / "report.html")
    size = (folder / "report.html").stat().st_size / 1e6
    print(f"report of {size:.1f} MB: opens in {opening:.2f} s, filters in {filtering:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formulas", type=int, default=1000)
    with TemporaryDirectory() as name:
        measure(Path(name), parser.parse_args().formulas)
