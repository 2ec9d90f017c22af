"""Whether reading is linear: the CPU time for a document, beside that for one a tenth as long."""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from verify.read import read_document

FUNCTION = r"let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth"


def block(*lines: str) -> str:
    return "<!-- verify\n" + "\n".join(lines) + "\n-->\n\n"


def one_context(k: int) -> str:
    context = block(FUNCTION, r"let x, y \in \mathbb{R}^n") if k == 0 else ""
    return context + rf"So $x \ne y$ gives $$\|x - {k} y\|^2 = x^T x - {2 * k} x^T y + {k * k} y^T y \ge 0$$"


def new_names(k: int) -> str:
    a, x, h = (f"{letter}_{{{k + 10}}}" for letter in "axh")
    context = block(f"let {a} > 0", rf"let {x} \in \mathbb{{R}}^n", f"define {h}(z) = {a} z^T {x}")
    return context + rf"$${h}({x}) = {a} \|{x}\|^2$$"


def same_names(k: int) -> str:
    context = block(FUNCTION, rf"let \eta \in (0, 1/{k + 1})", r"define x_{t+1} = x_t - \eta \nabla f(x_t)")
    return context + r"$$f(x_{t+1}) \le f(x_t)$$"


def undeclared_names(k: int) -> str:
    return block(rf"let a_{{{k + 10}}} \in \mathbb{{R}}") + rf"$$a_{{{k + 10}}} u^T v = w^T M w$$"


KINDS: dict[str, Callable[[int], str]] = {
    "one context block": one_context,
    "new names in each block": new_names,
    "the same names in each block": same_names,
    "undeclared names after each block": undeclared_names,
}


def seconds(path: Path, repeats: int) -> float:
    gc.collect()
    start = time.process_time()
    for _ in range(repeats):
        read_document(path)
    return (time.process_time() - start) / repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--displays", type=int, default=150, help="in the shorter document")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, part in KINDS.items():
            paths = Path(folder, "short.md"), Path(folder, "long.md")
            for path, count in zip(paths, (arguments.displays, 10 * arguments.displays), strict=True):
                path.write_text("\n\n".join(map(part, range(count))), encoding="utf-8")
            # The short one is read ten times, so that a lull in the machine's load favours neither.
            runs = [(seconds(paths[0], 10), seconds(paths[1], 1)) for _ in range(arguments.runs)]
            short, long = map(min, zip(*runs, strict=True))
            print(f"{name:36}{short:7.2f} s{long:7.2f} s{long / short:6.1f} times")


if __name__ == "__main__":
    main()
