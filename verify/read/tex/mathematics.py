"""Reading one formula, up to what closes it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable
from verify.read.tex.environments import MATHEMATICS, OWN, environment_of
from verify.read.tex.expander import ACTIVE, Expander
from verify.read.tex.layout import STRETCH, is_layout
from verify.read.tex.meanings import Macro
from verify.read.tex.tokens import CONTEXT_LINE, PARAGRAPH, Token, Tokens, commands, outermost, spell, written

TEXT = commands("text textrm textit textbf textsf texttt textnormal textup mbox hbox emph intertext shortintertext tag")
# A macro is one whole argument of these: \frac\a\b divides all of \a by all of \b.
ARGUMENTS = dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset"), 2)
ARGUMENTS |= dict.fromkeys(commands("stackrel textcolor cancelto"), 2)
ARGUMENTS |= dict.fromkeys(
    commands(
        "sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check breve boxed underbrace overbrace "
        "mathbf boldsymbol bm pmb mathrm mathit mathsf mathcal mathbb operatorname text mathscr mathfrak mathtt "
        "overrightarrow phantom hphantom vphantom smash cancel bcancel xcancel substack pmod"
    ),
    1,
)
PRIMITIVE = commands("sqrt widehat widetilde")  # in TeX itself these take only the first thing that the macro gives
LONGEST_LIGATURE = 4  # signs
OPTIONAL = ("bracketed", "flag", "marked")
LENGTH = re.compile(
    r"[-+]*(?:[\d.,]+(?i:(?:true)?(?:p[tcx]|r?em|ex|[mc]m|in|mu|[bs]p|dd|cc))"
    r"|[\d.]*\\(?:jot|\w*(?:skip|amount|height|sep)))" + STRETCH
)


@dataclass
class Gathered:
    tokens: list[Token] = field(default_factory=list)
    labels: list[tuple[str, Token]] = field(default_factory=list)
    context_lines: list[Token] = field(default_factory=list)
    closer: Token | None = None
    error: Unreadable | None = None  # the first


def gather(expander: Expander, ends: Callable[[Token, int], bool]) -> Gathered:
    """`ends` is asked of each token, with the number of braces that are open."""
    found, modes = Gathered(), list[bool]()  # for each open brace, whether mathematics was being read outside it
    expander.in_math, expander.uses, before = True, 0, ""
    while True:
        try:
            if (token := expander.next()) is None or ends(token, len(modes)):
                found.closer = token
                break
            if token.text == "{":
                modes.append(expander.in_math)
                expander.in_math &= before not in TEXT
                if expander.scoped:
                    expander.meanings.may_skip("a command in a formula")
            elif token.text == "}" and modes:
                expander.in_math = modes.pop()
            elif token.text in ("$", r"\(", r"\)") and modes:
                expander.in_math = not expander.in_math
            elif token.text in ("&", "\\\\") and expander.scoped:
                next_cell(expander)
            elif token.text in (r"\left", r"\middle", r"\right") and expander.scoped:
                _fence(expander, token.text)
            before = token.text
            if not is_layout(expander, token):
                _take(expander, token, found)
        except Unreadable as error:
            found.error = found.error or error
    expander.in_math, expander.uses = False, None
    return found


def between_rows(tokens: Tokens) -> Iterator[list[Token]]:
    r"""The inline formulas in the prose of an \intertext."""
    prose: list[Token] | None = None
    depth = 0
    for token in tokens:
        if prose is None:
            prose = [] if token.text in (r"\intertext", r"\shortintertext") else None
        elif depth := depth + (token.text == "{") - (token.text == "}"):
            prose.append(token.saying("$") if token.text in (r"\(", r"\)") else token)
        else:
            runs = (list(run) for is_dollar, run in groupby(prose, lambda each: each.text == "$") if not is_dollar)
            yield from islice(runs, 1, None, 2)
            prose = None


def next_cell(expander: Expander) -> None:
    """Each cell of an alignment is a group."""
    meanings, group = expander.meanings, expander.meanings.innermost
    if group not in ("", "{", r"\begingroup", r"\left") and not meanings.own(rf"\end{group}"):
        meanings.close(group)
        meanings.open(group)


def _fence(expander: Expander, name: str) -> None:
    """What stands between two of them is a group."""
    if name != r"\left" and expander.meanings.innermost == r"\left":
        expander.meanings.close(r"\left")
    if name != r"\right":
        expander.meanings.open(r"\left")


def _take(expander: Expander, token: Token, found: Gathered) -> None:
    stream, text = expander.stream, token.text
    if text == CONTEXT_LINE:
        found.context_lines.append(token)
    elif text == r"\label":
        stream.optional()
        found.labels.append((expander.text_of(token), token))
    elif len(text) == 1 and (active := expander.meanings.get(ACTIVE + text)):
        if not active.body or active.doubt:
            raise Unreadable(f"the document defines {text} as a command, which is not followed", token)
        expander.call(active, token)
    elif text != PARAGRAPH and not token.words.startswith(OWN) and not found.error:
        if found.tokens and _is_display(token, r"\begin{") and _is_display(found.tokens[-1], r"\end{"):
            found.tokens.append(found.tokens[-1].saying("\\\\"))  # two displays are no product
        found.tokens.append(token._replace(words="") if token.words else token)
        if len(found.tokens) > limits.TOKENS:
            raise PastLimit(f"the formula has more than {limits.TOKENS:,} tokens", found.tokens[0])
        if len(text) == 1 and not text.isalnum():
            _refuse_ligatures(expander, found.tokens)
        elif text == r"\tag":
            stream.skip("*")
            name = stream.argument(token)
            found.labels.append((written(name).strip("$() "), token))
            stream.push([token.saying("{"), *name, stream.last.saying("}")], token)
        elif text == "\\\\":
            _pass_over_length(expander, token)
        elif text in ARGUMENTS:
            _brace_macros(expander, token)


def _refuse_ligatures(expander: Expander, tokens: Tokens) -> None:
    for length in range(2, LONGEST_LIGATURE + 1):
        if expander.meanings.get(ACTIVE + (signs := spell(tokens[-length:]))):
            raise Unreadable(f"the document defines {signs} as a command, which is not followed", tokens[-1])


def _is_display(token: Token, edge: str) -> bool:
    return token.text.startswith(edge) and environment_of(token) in MATHEMATICS


def _pass_over_length(expander: Expander, row: Token) -> None:
    stream, ahead = expander.stream, list[Token]()
    stream.skip("*")
    while stream.peek() == "[" if not ahead else stream.peek() and len(ahead) < 30 and ahead[-1].text != "]":
        ahead.append(stream.pending.pop())
    if not (ahead and ahead[-1].text == "]" and LENGTH.fullmatch(spell(ahead[1:-1]))):
        stream.push(ahead, row)


def _is_several(macro: Macro | None) -> bool:
    return macro is not None and any(place for place, _ in outermost(macro.body))


def _brace_macros(expander: Expander, command: Token) -> None:
    stream, ahead = expander.stream, list[Token]()
    if command.text in (r"\sqrt", r"\cfrac", r"\smash") and stream.peek() == "[":
        ahead += [stream.pending[-1], *(stream.optional() or ()), stream.last]
    elif command.text in PRIMITIVE and expander.scoped and _is_several(expander.meanings.get(stream.peek())):
        return
    for left in reversed(range(ARGUMENTS[command.text])):
        macro = expander.meanings.get(stream.peek())
        macro = None if macro is None or macro.primitive else macro
        is_optional = ARGUMENTS[command.text] > 1 and macro and all(p.kind in OPTIONAL for p in macro.parameters)
        if macro and (is_optional or not macro.parameters):
            token = stream.pending.pop()
            ahead += [token.saying("{"), token, token.saying("}")]
        elif left and stream.peek() == "{":
            ahead += [stream.pending[-1], *stream.argument(command), stream.last]
        elif left and stream.peek() and not macro:
            ahead.append(stream.pending.pop())
    if ahead:
        stream.push(ahead, command)
