"""Unicode letters, signs, accents and scripts as the LaTeX that they stand for."""

import unicodedata

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens

COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}


def from_unicode(tokens: Tokens) -> list[Token]:
    done: list[Token] = []
    script = ""
    for token in tokens:
        if token.text.isascii() or token.text in v.SAME:
            font = v.SPELLED_AS.get(token.text, token.font)
            done.append(token._replace(text=v.SAME.get(token.text, token.text), font=font))
            script = ""
            continue
        tag = unicodedata.decomposition(token.text[-1]).partition(" ")[0]
        mark = {"<super>": "^", "<sub>": "_"}.get(tag, "")
        base, *accents = list(unicodedata.normalize("NFKD", token.text))
        if base in COMBINING and done:
            done.insert(-1, token.saying(COMBINING[base]))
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


def _character(character: str) -> str:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", case, "LETTER", name]:
            command = "\\" + (name.lower() if case == "SMALL" else name.title())
            return command if command in v.GREEK else character
    return v.SAME.get(character, character)
