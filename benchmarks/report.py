"""How long the report of a long document takes to write, open and filter in headless Chromium.

The baseline is the same page with every result laid out at once, as a browser does by default.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

CONTEXT = "<!-- verify\nlet a, b \\in \\mathbb{R}\nlet x, y \\in \\mathbb{R}^n\n-->\n\n"
# Each resolves, in milliseconds, once the frame after the action has been painted.
PAINTED = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)));"
OPENED = f"async () => {{ {PAINTED} return performance.now(); }}"
TIMED = "async () => {{ const start = performance.now(); {}; " + PAINTED + " return performance.now() - start; }}"
ACTIONS = {
    "filter": "document.querySelector('button[value=refuted]').click()",
    "clear the filter": "document.querySelector('button[value=refuted]').click()",
    "search": "search.value = '77'; search.dispatchEvent(new Event('input'))",
}


def formula(k: int) -> str:
    """Three in four are identities, and one in twenty is false."""
    if k % 20 == 0:
        return rf"(a - {k} b)^2 = a^2 + {2 * k} a b + {k * k} b^2"
    if k % 4 == 0:
        return rf"{2 * k} x^\top y \le \|x\|^2 + {k * k} \|y\|^2"
    return (
        rf"\left\|x + \frac{{y}}{{{k}}}\right\|^2 = \|x\|^2 + \frac{{2}}{{{k}}} x^\top y + \frac{{\|y\|^2}}{{{k * k}}}"
    )


def timings(browser: Browser, path: Path) -> list[float]:
    page = browser.new_page()
    page.goto(path.as_uri())
    found = [page.evaluate(OPENED), *[page.evaluate(TIMED.format(action)) for action in ACTIONS.values()]]
    page.close()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formulas", type=int, default=1000)
    count = parser.parse_args().formulas
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        document, report, eager = (Path(folder, name) for name in ("long.md", "report.html", "eager.html"))
        document.write_text(CONTEXT + "".join(f"$${formula(k)}$$\n\n" for k in range(1, count + 1)))

        def check(*options: str) -> float:
            start = time.perf_counter()
            command = [sys.executable, "-m", "verify", "check", document.name, *options]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False)
            return time.perf_counter() - start

        check()  # fills the cache
        writing = check("--html", report.name) - check()
        print(f"{count:,} results: {report.stat().st_size / 1e6:.1f} MB, and --html adds {writing:.1f} s\n")
        eager.write_bytes(report.read_bytes().replace(b"content-visibility: auto;", b""))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print("| median of 5, ms | open | " + " | ".join(ACTIONS) + " |\n" + "|---" * (len(ACTIONS) + 2) + "|")
        for name, path in (("the report", report), ("laid out at once", eager)):
            runs = [timings(browser, path) for _ in range(5)]
            print(f"| {name} | " + " | ".join(f"{median(each):.0f}" for each in zip(*runs, strict=True)) + " |")


if __name__ == "__main__":
    main()
