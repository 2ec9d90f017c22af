"""Unicode letters, signs, accents and scripts as the LaTeX that they stand for."""

import unicodedata

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, texts

COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
VARIANTS = frozenset("ϕϵϑϱϖϰ")
ALPHABETS = {"SCRIPT": r"\mathcal", "DOUBLE-STRUCK": r"\mathbb", "FRAKTUR": r"\mathfrak", "BLACK-LETTER": r"\mathfrak"}


def from_unicode(tokens: Tokens) -> list[Token]:
    done: list[Token] = []
    script, written = "", set(texts(tokens))
    for token in tokens:
        if token.text.isascii() or token.text in v.SAME:
            font = v.SPELLED_AS.get(token.text, token.font)
            done.append(token._replace(text=v.SAME.get(token.text, token.text), font=font))
            script = ""
            continue
        tag = unicodedata.decomposition(token.text[-1]).partition(" ")[0]
        mark = {"<super>": "^", "<sub>": "_"}.get(tag, "")
        base, *accents = list(unicodedata.normalize("NFKD", token.text))
        if tag == "<circle>" or (token.text in VARIANTS and base in written):  # a label, or another letter
            done.append(token)
        elif alphabet := _alphabet(token.text[-1], base):
            done += map(token.saying, [alphabet, "{", base, "}"])
        elif base in COMBINING and done:
            is_lettered = done[-1].text == "}" and not v.ALPHABETS.isdisjoint(texts(done[-4:-3]))
            done.insert(-4 if is_lettered else -1, token.saying(COMBINING[base]))
        elif mark:
            done[len(done) - (mark == script) :] = [] if mark == script else [token.saying(mark), token.saying("{")]
            done += [token.saying(_character(base)), token.saying("}")]
        elif tag == "<fraction>":
            top, bottom = "".join([base, *accents]).split("⁄")
            done += map(token.saying, [r"\frac", "{", *top, "}", "{", *bottom, "}"])
        elif all(accent in COMBINING for accent in accents):
            done += [token.saying(COMBINING[accent]) for accent in accents]
            font = "bold" if "BOLD" in unicodedata.name(token.text[-1], "") else ""
            done.append(token.saying(_character(base))._replace(font=font))
        else:
            done.append(token)
        script = mark
    return done


def _alphabet(character: str, base: str) -> str:
    name = unicodedata.name(character, "")
    is_told_apart = base != character and base.isascii() and (base.isupper() or base == "1") and "ITALIC" not in name
    return next((command for word, command in ALPHABETS.items() if word in name.split() and is_told_apart), "")


def _character(character: str) -> str:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", case, "LETTER", name]:
            command = "\\" + (name.lower() if case == "SMALL" else name.title())
            return command if command in v.GREEK else character
    return v.SAME.get(character, character)
