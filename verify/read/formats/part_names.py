"""The words by which authors name a theorem, a proof or the like."""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.read.formats.blocks import PartKind

WORDS: dict[PartKind, str] = {
    "theorem": "theorem lemma proposition corollary claim fact property observation conjecture théorème lemme "
    "corollaire propriété satz korollar teorema lema proposición corolario теорема лемма следствие утверждение "
    "定理 引理 推论 命题 補題 命題 정리 보조정리",
    "proof": "proof preuve démonstration beweis demostración demonstração dimostrazione доказательство 证明 証明 증명",
    "definition": "definition définition definición definição definizione определение 定义 定義 정의",
    "assumption": "assumption hypothesis axiom hypothèse annahme 假设 仮定 가정",
    "example": "example counterexample exemple beispiel ejemplo exemplo esempio пример 例 예제",
    "remark": "remark remarque bemerkung замечание",
    "exercise": "exercise problem question exercice aufgabe ejercicio задача 练习 演習",
    "solution": "solution answer lösung solución решение 解答",
    "algorithm": "algorithm algorithme algorithmus algoritmo алгоритм 算法",
}
# As the names of environments and directives, and the prefixes of Quarto's labels.
SHORT: dict[PartKind, str] = {
    "theorem": "thm thrm theo lem prop prp cor coro cnj criterion restatable",
    "proof": "pf prf proofof proofsketch ieeeproof",
    "definition": "def defn defi dfn",
    "assumption": "assum assump asm assu",
    "example": "ex exm exmp eg",
    "remark": "rem rmk",
    "exercise": "exr exer",
    "solution": "sol soln",
    "algorithm": "alg",
}
KINDS = {word: kind for table in (SHORT, WORDS) for kind, words in table.items() for word in words.split()}
WORD = "|".join(sorted((word for words in WORDS.values() for word in words.split()), key=len, reverse=True))
NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*"
ANNOUNCEMENT = re.compile(
    rf"""\W{{0,3}}(?P<title>(?P<word>(?i:{WORD}))(?:\s*(?P<number>{NUMBER})(?!\.?\d))?
    (?:\s+(?i:sketch|idea|outline))?(?P<of>\s+(?:of|to|d[eu]|von)\s(?:\\ref\{{[^{{}}]*\}}|\.(?=\d)|[^.:]){{1,99}})?
    (?P<name>\s*[(\[（][^()\[\]]{{0,99}}[)\]）]?)?)(?P<rest>.*)""",
    re.VERBOSE,
)


class Announcement(NamedTuple):
    kind: PartKind
    name: str
    title: str
    numbers: list[str]


def kind_of(word: str) -> PartKind | None:
    word = word.lower().rstrip("*")
    return KINDS.get(word) or KINDS.get(word.removeprefix("my"))


def announced(text: str, *, is_heading: bool = False) -> Announcement | None:
    """What a paragraph or a heading that starts so opens: "Lemma 2." does, and "Lemma 2 shows" does not."""
    found = ANNOUNCEMENT.match(text[:300].strip())
    if found and (kind := kind_of(found["word"])) and not found["word"][0].islower():
        rest, is_proof = found["rest"], kind in ("proof", "solution")
        is_set_off = re.match(r"\s*(?:$|[.:：．—–])", rest) or (rest[0] == " " and rest.lstrip()[0].isupper())
        if found["of"] and not (is_proof and (is_heading or re.search(r"\d|\\ref", found["of"]))):
            return None
        if is_set_off and (
            found["number"] or found["name"] or is_proof or not rest.strip(" .:：")[:1] or rest[0] != " "
        ):
            numbers = [found["number"]] if found["number"] else []
            return Announcement(kind, found["word"].lower(), found["title"].strip(), numbers)
    last = text.lower().rpartition(" ")[2]
    if is_heading and last in ("theorem", "lemma") and not text.lower().startswith("proof"):
        return Announcement("theorem", last, text, [])
    return None
