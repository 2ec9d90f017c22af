"""Tokens to a tree, by precedence: lists, relations, sums, products, scripts, atoms. Parsing never raises."""

from __future__ import annotations

from collections.abc import Sequence

from verify.read import size_limits as limits
from verify.read import vocabulary as v
from verify.read.errors import PastLimit, Unreadable
from verify.read.syntax import tree as t
from verify.read.syntax.layouts import derivative_parts, guarded_rows, trimmed
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import PAIRS, Token, Tokens, closing, group_end, split, step

DIGITS = frozenset("0123456789")
MOST_SCRIPTS = 5
CLOSING_BARS = {
    "|": ("|", r"\rvert"),
    r"\|": (r"\|", r"\rVert"),
    r"\lvert": (r"\rvert", "|"),
    r"\lVert": (r"\rVert", r"\|"),
    r"\lfloor": (r"\rfloor", r"\rceil"),
    r"\lceil": (r"\rceil",),
}
BARS = frozenset(bar for closers in CLOSING_BARS.values() for bar in closers)
# From the loosest to the tightest.
LEVELS = (
    frozenset({";", ".", "&", v.ROW, v.COLUMN}),
    frozenset({":"}),
    frozenset({"|", r"\|", r"\rvert", r"\lvert", r"\rVert", r"\lVert"}),
    v.CONNECTIVES,
    frozenset({r"\lor"}),
    frozenset({",", r"\land", v.GAP}),
    v.RELATIONS,
)
SEPARATORS = frozenset().union(*LEVELS)
ADDING, MULTIPLYING = v.SIGNS | v.OTHER_SUMS, v.PRODUCTS | v.OTHER_PRODUCTS
BINARY = ADDING | MULTIPLYING
LOGIC = {"and": r"\land", "or": r"\lor"}


def parse(tokens: Tokens, near: Token | None = None) -> t.Tree:
    """`near` is where to point if there are no tokens."""
    near = near or next(iter(tokens), Token("", 1, 1))
    try:
        return _Parser([_logical(token) for token in tokens], near, 0).whole()
    except PastLimit as error:
        return t.Unparsed(error.cause, error.at or near, True, tokens=tokens)
    except RecursionError:
        return t.Unparsed("the formula is nested too deeply", near, True, tokens=tokens)


def _logical(token: Token) -> Token:
    return token.saying(LOGIC[token.words]) if token.words in LOGIC else token


def unexpected(token: Token) -> Unreadable:
    if token.text == v.UNCLOSED:
        return Unreadable("this bracket is never closed", token)
    what = f'the words "{token.words}"' if token.words else token.text
    return Unreadable(f"cannot read {what} here", token)


class _Parser:
    def __init__(self, tokens: Tokens, near: Token, depth: int) -> None:
        self.tokens, self.near, self.depth = _without_idle_gaps(tokens, keep=depth > 0), near, depth
        self.is_inner = depth > 0
        self.place = 0
        self.awaited: tuple[str, ...] = ()  # the bars that close the innermost open one
        self.bars_at: dict[int, tuple[t.Tree, int] | None] = {}  # so that no bar is tried twice

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.place + ahead].text if self.place + ahead < len(self.tokens) else ""

    def take(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.place]

    @property
    def here(self) -> Token:
        return self.tokens[min(self.place, len(self.tokens) - 1)] if self.tokens else self.near

    def inner(self, tokens: Tokens) -> t.Tree:
        return _Parser(tokens, self.here, self.depth + 1).whole()

    def whole(self) -> t.Tree:
        try:
            parts, signs = [self.sum()], []
            while self.peek() in SEPARATORS:
                signs.append(sign := self.take())
                if sign.text == self.peek() == "|" and not self.starts_factor():
                    signs[-1] = sign.saying(r"\|")
                    self.take()
                parts.append(self.sum())
            if self.peek():
                raise unexpected(self.here)
        except PastLimit:
            raise
        except Unreadable as error:
            return t.Unparsed(error.cause, error.at or self.near, tokens=self.tokens)
        return _by_precedence(parts, signs, 0)

    def sum(self) -> t.Tree:
        start, terms, signs = self.place, [self.product()], []
        while self.peek() in ADDING:
            signs.append(self.take())
            terms.append(self.product())
        return t.Sum(tuple(terms), tuple(signs), tokens=self.since(start)) if signs else terms[0]

    def product(self) -> t.Tree:
        start = self.place
        if self.peek() in ADDING and not self.dangles():
            while self.peek() in ADDING:
                self.take()
            if len(before := self.since(start)) > limits.NESTING:
                raise PastLimit(f"more than {limits.NESTING} signs in a row", before[0])
            return t.Signed(tuple(before), self.product(), tokens=self.since(start))
        if not self.starts_factor() and self.peek() not in (*BINARY, "^", "_", "'"):
            if self.peek() in CLOSING_BARS and self.peek() not in SEPARATORS:
                raise Unreadable(f"{self.peek()} is never closed", self.here)
            return t.Missing(self.here, tokens=())
        factors, signs = [self.factor()], list[Token | None]()
        while (
            self.peek() in MULTIPLYING or self.dangles() or (self.peek() not in self.awaited and self.starts_factor())
        ):
            signs.append(self.take() if self.peek() in MULTIPLYING and not self.dangles() else None)
            factors.append(self.product() if signs[-1] and self.peek() in ADDING else self.factor())
        return t.Product(tuple(factors), tuple(signs), tokens=self.since(start)) if signs else factors[0]

    def dangles(self) -> bool:
        """Whether the sign here has no operand after it."""
        ahead = 0
        while self.peek(ahead) in BINARY and ahead < 3:
            ahead += 1
        following = self.peek(ahead)
        ends = not following or (following in SEPARATORS and following not in (*CLOSING_BARS, "."))
        return ahead > 0 and (ends or (following in self.awaited and ahead == 1 and self.peek() == r"\cdot"))

    def starts_factor(self) -> bool:
        text = self.peek()
        if text in BARS or text in CLOSING_BARS:
            return self.peek(1) == "_" or (text in CLOSING_BARS and self.bars() is not None)
        if text == ".":
            return self.peek(1) in DIGITS
        if not text or text in SEPARATORS or text in BINARY or step(self.here) < 0:
            return False
        return text[0] == "\\" or text in PAIRS or text in DIGITS or is_letter(self.here)

    def factor(self) -> t.Tree:
        start, base = self.place, self.atom()
        while self.peek() in ("^", "_", "'", *v.POSTFIXES):
            if self.peek() in v.POSTFIXES:
                self.take()
                base = t.Postfix(base, tokens=self.since(start))
            else:
                base = t.Scripted(base, self.scripts(), tokens=self.since(start))
                _check_limits(base)
        return base

    def scripts(self) -> tuple[t.Script, ...]:
        found = []
        while self.peek() in ("^", "_", "'"):
            start, mark = self.place, self.take()
            body = t.Missing(mark, tokens=()) if mark.text == "'" else self.inner(self.argument(mark))
            found.append(t.Script(body, tokens=self.since(start)))
            if len(found) > MOST_SCRIPTS:
                raise Unreadable("too many scripts and primes on one symbol", found[0].mark)
        return tuple(found)

    def argument(self, owner: Token) -> Tokens:
        if self.peek() != "{":
            raise Unreadable(f"{owner.text} lacks an argument", owner)
        start, self.place = self.place, group_end(self.tokens, self.place) + 1
        return self.tokens[start + 1 : self.place - 1]

    def bracketed(self) -> Tokens:
        start, self.place = self.place, closing(self.tokens, self.place) + 1
        return self.tokens[start + 1 : self.place - 1]

    def atom(self) -> t.Tree:
        start, text = self.place, self.peek()
        if text in ("^", "_", "'"):
            return t.Missing(self.here, tokens=())
        if text in BINARY:
            if not self.is_inner:
                cause = "something is missing after" if self.dangles() else "something is missing before"
                raise Unreadable(f"{cause} {text}", self.here)
            return t.Sign(tokens=[self.take()])
        if not self.starts_factor() or text == v.UNCLOSED:
            raise unexpected(self.here)
        if text in DIGITS or text == ".":
            return self.number()
        if text in CLOSING_BARS and (barred := self.bars()) is not None:
            tree, self.place = barred
            return tree
        if text in PAIRS:
            return t.Group(self.inner(self.bracketed()), tokens=self.since(start))
        if text.startswith(r"\begin{"):
            return self.environment()
        token = self.take()
        if text in BARS or text in CLOSING_BARS:
            return t.Operator(tokens=[token.saying(v.EVALUATED)])
        return t.Letter(tokens=[token]) if is_letter(token) else self.command(token)

    def command(self, token: Token) -> t.Tree:
        start = self.place - 1
        if token.text == r"\frac":
            top, bottom = self.argument(token), self.argument(token)
            if (parts := derivative_parts(top, bottom)) is None:
                return t.Quotient(self.inner(top), self.inner(bottom), tokens=self.since(start))
            operand, order = (self.inner(part) if part else None for part in (parts.operand, parts.order))
            by = tuple(map(self.inner, parts.by))
            return t.Derivative(operand, by, top[0].text == r"\partial", order, tokens=self.since(start))
        if token.text == r"\sqrt" and self.peek() in ("{", "(", "["):
            degree = self.inner(self.bracketed()) if self.peek() == "[" else None
            radicand = self.bracketed() if self.peek() == "(" else self.argument(token)
            return t.Root(degree, self.inner(radicand), tokens=self.since(start))
        if token.text in v.PREFIXES:
            return t.Operator(tokens=[token])
        if token.text == v.PROSE:
            return t.Words(tokens=[token])
        arguments = []
        while self.peek() == "{":
            arguments.append(self.inner(self.argument(token)))
        return t.Command(tuple(arguments), tokens=self.since(start))

    def number(self) -> t.Tree:
        start, has_point = self.place, False
        while self.peek() in DIGITS or (self.peek(1) in DIGITS and self.peek() in ("{,}", "" if has_point else ".")):
            if self.place > start and self.starts_ones():
                break
            has_point |= self.take().text == "."
        return t.Number("".join(token.text for token in self.since(start)), tokens=self.since(start))

    def starts_ones(self) -> bool:
        """Whether the digit here is a vector of its own: bold after a plain one, or the second in 11ᵀ."""
        before, digit = self.tokens[self.place - 1], self.here
        is_outer = before.text == digit.text == "1" and self.peek(1) in ("^", "_", "'")
        return digit.font in v.ARRAY_FONTS and (digit.font != before.font or is_outer)

    def bars(self) -> tuple[t.Tree, int] | None:
        """What the bar here opens, and the place after it. None if it is not closed, as in p(x | y)."""
        start, outer, was_inner = self.place, self.awaited, self.is_inner
        if start not in self.bars_at:
            opener = self.take()
            if self.depth > 2 * limits.NESTING:
                raise PastLimit(f"bars are nested more than {limits.NESTING} deep", opener)
            self.awaited, self.depth, self.is_inner = CLOSING_BARS[opener.text], self.depth + 1, True
            try:
                self.bars_at[start] = None
                # A left bar takes a plain one only if no right bar closes it, as in \left| a |x| b \right|.
                is_left = opener.text in (r"\lvert", r"\lVert")
                for closers in (self.awaited[:1], self.awaited)[not is_left :]:
                    self.place, self.awaited = start + 1, closers
                    inside = self.sum() if self.peek() != "_" else None
                    if inside and inside.tokens and self.peek() in self.awaited:
                        self.take()
                        self.bars_at[start] = _barred(inside, self.since(start)), self.place
                        break
            finally:
                self.place, self.awaited, self.depth, self.is_inner = start, outer, self.depth - 1, was_inner
        return self.bars_at[start]

    def environment(self) -> t.Tree:
        start, opener = self.place, self.here
        rows = [row for row in split(self.bracketed(), v.ROW) if row]
        if (closer := self.tokens[self.place - 1]).text != opener.text.replace("begin", "end", 1):
            raise Unreadable(f"{opener.text} is closed by {closer.text}", closer)
        if opener.text == r"\begin{cases}":
            branches = [
                (self.inner(value), None if if_ is None else self.inner(if_)) for value, if_ in guarded_rows(rows)
            ]
            return t.Branches(tuple(branches), tokens=self.since(start))
        cells = (tuple(self.inner(trimmed(cell)) for cell in split(row, "&")) for row in rows)
        return t.Grid(tuple(cells), tokens=self.since(start))


def _check_limits(tree: t.Scripted) -> None:
    """A second script below or above Σ restricts it further."""
    marks = [script.mark.text for script in tree.scripts]
    may_stack = tree.start.text in (*v.FUNCTIONS, r"\nabla", r"\partial")  # a power and a transpose
    if isinstance(tree.base, t.Operator) and (marks.count("_") > 1 or (marks.count("^") > 1 and not may_stack)):
        raise Unreadable(f"cannot read two scripts in one place on {tree.start.text}", tree.start)


def _barred(inside: t.Tree, tokens: Tokens) -> t.Bars:
    opener = tokens[0].text
    if opener in ("|", r"\lvert") and isinstance(inside, t.Bars) and inside.start.text == opener:
        return t.Bars(inside.inside, True, tokens=tokens)
    return t.Bars(inside, opener in (r"\|", r"\lVert"), tokens=tokens)


def _without_idle_gaps(tokens: Tokens, *, keep: bool) -> Tokens:
    """A gap matters only between two operands in brackets, where it parts entries as in [a  b]."""
    kept: list[Token] = []
    depth, joining = 0, (SEPARATORS - BARS) | BINARY | {v.DOTS}
    for place, token in enumerate(tokens):
        depth += step(token)
        beside = [each.text for each in (*kept[-1:], *tokens[place + 1 : place + 2])] if token.text == v.GAP else []
        if token.text != v.GAP or depth > 0 or (keep and len(beside) == 2 and joining.isdisjoint(beside)):
            kept.append(token)
    return kept


def _by_precedence(parts: Sequence[t.Tree], signs: Sequence[Token], level: int) -> t.Tree:
    if not signs:
        return parts[0]
    cuts = [place for place, sign in enumerate(signs) if sign.text in LEVELS[level]]
    pieces = tuple(
        _by_precedence(parts[start + 1 : end + 1], signs[start + 1 : end], level + 1)
        for start, end in zip([-1, *cuts], [*cuts, len(signs)], strict=True)
    )
    if not cuts:
        return pieces[0]
    tokens = [*parts[0].tokens]
    for sign, part in zip(signs, parts[1:], strict=True):
        tokens += [sign, *part.tokens]
    kind = t.Related if LEVELS[level] is v.RELATIONS else t.Listed
    return kind(pieces, tuple(signs[place] for place in cuts), tokens=tokens)
