"""Signs and words that are written as several tokens: `<=`, `\\not=`, `..`, and `exp` without its backslash."""

import re

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, texts

DIGRAPHS = {
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    ("!", "="): r"\ne",
    ("=", "="): "=",
    ("=", ">"): r"\implies",
    (r"\le", ">"): r"\iff",
    ("-", ">"): r"\to",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
    (":", "="): v.DEFINED,
    ("=", ":"): v.DEFINED,
    (".", "."): v.DOTS,
    (v.DOTS, "."): v.DOTS,
    (r"\arg", r"\min"): r"\argmin",
    (r"\arg", r"\max"): r"\argmax",
    (r"\implies", r"\impliedby"): "",  # the mark of a contradiction
    (r"\to", r"\gets"): "",
}
BARE_FUNCTION = re.compile(
    r"(?:exp|log|arc(?:sin|cos|tan)h?|sinh?|cosh?|tanh?|sqrt|max|min|det|diag)$|^(?:ln|[Tt]r|soft(?:plus|max)|sigmoid|ReLU)$"
)
SHORT_ARC = re.compile(r"a(?:sin|cos|tan)h?")  # an inverse, or a multiple


def with_compound_signs(tokens: Tokens) -> list[Token]:
    done: list[Token] = []
    run = ""  # the letters at the end of `done` that were written without a space
    for place, token in enumerate(tokens):
        following = texts(tokens[place + 1 : place + 6])
        joined = DIGRAPHS.get((done[-1].text, token.text)) if done else None
        if joined is not None and not _is_factorial(done[-1], token, following):
            done[-1:] = [done[-1].saying(joined)] if joined else []
        elif token.text == "-" and _is_arrow(done[-1:], token, tokens[place + 1 : place + 2]):
            done[-1] = done[-1].saying(r"\gets")
        elif (
            token.text in ("|", r"\rvert") and following[:2] == ["_", "{"] and _assigns(tokens[place + 3 : place + 23])
        ):
            done.append(token.saying(v.EVALUATED))
        else:
            done.append(token)
        run = ("" if token.spaced else run[-12:]) + token.text if _is_latin(token) else ""
        ends = not following or not _is_latin(tokens[place + 1]) or tokens[place + 1].spaced
        if ends and SHORT_ARC.fullmatch(run):
            done[-len(run) :] = [done[-len(run)].saying(rf"\mathrm{{{run}}}")._replace(words=run)]
            run = ""
        elif ends and (word := BARE_FUNCTION.search(run)) and (len(word[0]) > 2 or following[:1] == ["("]):
            command = "\\" + word[0].lower()
            done[-len(word[0]) :] = [done[-len(word[0])].saying(v.SAME.get(command, command))]
            run = ""
    return done


def with_primed_indices(tokens: Tokens) -> list[Token]:
    """Where a sum runs over j', that is one letter."""
    spelled = texts(tokens)
    starts = (place for place, text in enumerate(spelled) if text in (r"\sum", r"\prod"))
    primed = {spelled[place + 3] for place in starts if spelled[place + 4 : place + 5] == ["'"]}
    done: list[Token] = []
    for token in tokens:
        if token.text == "'" and done and done[-1].text in primed:
            done[-1] = done[-1].saying(done[-1].text + "'")
        else:
            done.append(token)
    return done


def _is_arrow(before: Tokens, minus: Token, after: Tokens) -> bool:
    """x <- y, but not x < -y or x<-y."""
    return texts(before) == ["<"] and not minus.spaced and all(each.spaced for each in (*before, *after))


def _is_factorial(mark: Token, sign: Token, following: list[str]) -> bool:
    """n! = m and n!=m, but not n != m, nor n!=0, which no factorial is."""
    return mark.text == "!" and (sign.spaced or not (mark.spaced or following[:1] == ["0"]))


def _is_latin(token: Token) -> bool:
    return token.text.isascii() and token.text.isalpha()


def _assigns(script: Tokens) -> bool:
    depth = 0
    for token in script:
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or token.text == "=":
            return depth == 0
    return False
