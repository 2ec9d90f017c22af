"""Whatever the text, reading gives obligations and never an exception."""

import random
import tomllib
from pathlib import Path

import pytest

from verify.read import read_document
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import subtrees
from verify.read.tex.tokens import TOKEN, texts, tokenize
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

FOLDER = Path(__file__).parents[1] / "cases"
CASES = [case for path in sorted(FOLDER.glob("*.toml")) for case in tomllib.loads(path.read_text("utf-8"))["case"]]
SIGNS = r"""
{ } ( ) [ ] ^ _ ' | \| & \\ , . ; : = < + - / * ! 0 1 9 x i t T d e I \frac \sqrt \sum \prod \min \lim \nabla \partial
\left \right \left. \right| \langle \rangle \text \text{if} \text{for all} \text{or} \mathbf \hat \quad \implies \iff
\in \forall \dots \cdot \odot \log \to \infty \begin{cases} \end{cases} \begin{bmatrix} \end{bmatrix} \begin{array}
\over \def \newcommand \overset \underbrace # % $ ² ∇ 是 \mathbb{R} := _{} ^{} {} () \succeq \{ \} \pm \delta
\operatorname \int \binom \lfloor \rfloor \det \sim \cup \unknown \mid \max \land
"""
NOISE = SIGNS.split()
WORDS = [" let ", " be ", " for ", " define ", " assume ", " minimize ", " is ", " and ", "\n", "..", " given "]
MARKUP = ["$", "$$", "\\[", "\\]", "```", "```math", "\n", "\n\n", "> ", "    ", "<!--", "<!-- verify\n", "-->", "`"]
MARKUP += ["% verify: ", r"\begin{align}", r"\end{align}", r"\input{x}", r"\verb", r"\iffalse", ":::{math}\n", "---\n"]


def mutated(source, noise, rng):
    parts = [found[0] for found in TOKEN.finditer(source)]
    for _ in range(rng.choice([1, 1, 2, 5])):
        place, length = rng.randrange(len(parts) + 1), rng.choice([0, 0, 1, 1, 3])
        parts[place : place + length] = rng.choice([[], [rng.choice(noise) + " "], rng.choices([*parts, " "], k=2)])
    return "".join(parts)


def fuzz(folder, seed, rounds):
    rng = random.Random(seed)
    for _ in range(rounds):
        case, target = rng.choice(CASES), rng.choice(["math", "math", "context", "markup"])
        math = mutated(case["math"], NOISE, rng) if target == "math" else case["math"]
        context = mutated(case["context"], NOISE + WORDS * 3, rng) if target == "context" else case["context"]
        content, suffix = f"<!-- verify\n{context}\n-->\n\n$$\n{math}$$\n", ".md"
        if target == "markup":
            content, suffix = mutated(content, MARKUP, rng), rng.choice([".md", ".tex", ".txt"])
        path = folder / f"fuzz{suffix}"
        path.write_text(content, encoding="utf-8")
        for each in read_document(path):
            assert 1 <= each.line <= content.count("\n") + 1, content
            assert each.span[:2] <= each.span[2:], content
            assert (each.settled and each.reason) or (latex(each.claim) and text(each.claim)), content


@pytest.mark.parametrize("seed", range(3))
def test_damaged_documents_are_read_or_refused(tmp_path, seed):
    fuzz(tmp_path, seed, 300)


def test_any_tokens_get_a_tree_that_loses_none():
    rng = random.Random(0)
    for _ in range(3000):
        tokens = tokenize(" ".join(rng.choices(NOISE, k=rng.randint(1, 12))).replace("%", "").replace(r"\quad", ""))
        tree = parse(tokens)
        assert "".join(texts(tree.tokens)).replace(r"\|", "||") == "".join(texts(tokens)).replace(r"\|", "||")
        for part in subtrees(tree):
            assert all(set(child.tokens) <= set(part.tokens) for child in part.children if child.children), texts(
                tokens
            )
