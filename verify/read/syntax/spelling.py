"""One spelling for each thing. Layout and decoration go, and every argument and script gets braces.

Braces that LaTeX does not show are removed too, so that what is read is what a person sees.
"""

from __future__ import annotations

import re

from verify.read import size_limits as limits
from verify.read import vocabulary as v
from verify.read.errors import PastLimit, Unreadable
from verify.read.syntax.accents import joins_points, marks_a_name
from verify.read.syntax.characters import from_unicode
from verify.read.syntax.compound_signs import with_compound_signs, with_primed_indices
from verify.read.syntax.grouping import may_be_an_operand, side_of_bar
from verify.read.syntax.margins import possible_label
from verify.read.syntax.spacing import is_gap, is_numbered, run_of_spaces
from verify.read.syntax.stacks import is_script
from verify.read.syntax.valued_terms import with_valued_terms
from verify.read.tex.tokens import Token, Tokens, find, group_end, is_bracketed, is_sum, spell, step, texts

DIRECTED = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert"}
DIRECTED |= {("l", "<"): r"\langle", ("r", ">"): r"\rangle"}
SWITCHES = {r"\bf": r"\mathbf", r"\boldmath": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathsf", r"\cal": r"\mathcal"}
INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
LABELLED = {r"\xlongequal": "=", r"\xRightarrow": r"\implies", r"\xLeftrightarrow": r"\iff", r"\xrightarrow": r"\to"}
LETTER = re.compile(r"[A-Za-z]'?|\\(?:math(?:cal|bb|scr|frak|rm)|hat|tilde|bar|d?dot|check|breve|underline)\{.+\}")
LENGTH = re.compile(r"-?[0-9.]+(?:pt|e[mx]|[mc]m|in|mu)")
THIN = re.compile(r"-.*|[0-5]?(?:\.\d*)?pt|[01]?(?:\.\d*)?mm|\d(?:\.\d*)?mu|0?\.[0-4]\d*em|0?\.[01]\d*cm")
SUPPOSING = re.compile(r"(?i)\b(?:if|when|whenever|suppose|assume|assuming|provided)\b|^for\b")
# Over =, these make another relation: in distribution, up to a constant, almost surely, or still in question.
OTHER_EQUALITY = re.compile(r"[cdDpP?+.]|\\(?:cdot|land|sim|odot)|.*\ba\.[se]\b.*|L\^.*")
DENYING = re.compile(r"(?i)\b(?:not?|never|false|wrong|incorrect|invalid|fails)\b|^(?:\\(?:times|neg|not|xmark)|/)$")
OVERLAYS = v.commands("only uncover visible invisible onslide alt temporal alert")
SPACES = frozenset({"~", r"\ ", r"\,", r"\;", r"\:"})
BOXES = v.commands("square Box")
BOUNDARIES = v.RELATIONS | v.CONNECTIVES | {"+", "&", ",", v.ROW, v.GAP}


def is_letter(token: Token) -> bool:
    """Whether a name can start with this token."""
    return token.text in v.GREEK or LETTER.fullmatch(token.text) is not None


def standardized(tokens: Tokens) -> list[Token]:
    depth = 0
    for token in tokens:
        depth = max(depth + step(token), 0)
        if depth > limits.NESTING:
            raise PastLimit(f"brackets are nested more than {limits.NESTING} deep", token)
    spelled = with_primed_indices(_Speller(from_unicode(tokens), 0).rest())
    # What is struck out with a value may take it only in a limit, or by an assumption.
    return [*map(_qualified, spelled)] if r"\cancelto" in texts(tokens) else with_valued_terms(tokens, spelled)


class _Speller:
    def __init__(self, tokens: Tokens, depth: int) -> None:
        self.tokens, self.depth, self.place = tokens, depth, 0
        self.done: list[Token] = []
        self.lefts: list[tuple[int, str]] = []  # where each open \left stands in `done`, and its sign
        self.right_bars: dict[int, str] = {}  # the places of the sized bars that close one, and what each stands for
        self.qualified = False  # prose between the rows has stated a condition

    def peek(self) -> str:
        return self.tokens[self.place].text if self.place < len(self.tokens) else ""

    def take(self, owner: Token) -> Token:
        if not self.peek():
            raise Unreadable(f"{owner.text} lacks an argument", owner)
        self.place += 1
        return self.tokens[self.place - 1]

    def rest(self) -> list[Token]:
        while self.peek():
            start = self.place
            width, self.place = run_of_spaces(self.tokens, start)
            if is_gap(width, self.done, self.tokens, self.place) or is_numbered(self.tokens, start):
                self.done.append(self.tokens[start].saying(v.GAP))
            elif label := possible_label(self.done, self.tokens, start, self.place):
                self.done, self.place = self.done + label[0], label[1]
            if self.place > start:
                continue
            read = _covering(self.item(), self.tokens[start], self.tokens[self.place - 1])
            self.done += map(_qualified, read) if self.qualified else read
        if (over := find(self.done, INFIXES)) is not None:
            bar = self.done[over]
            top, bottom = with_compound_signs(self.done[:over]), with_compound_signs(self.done[over + 1 :])
            return [bar.saying(INFIXES[bar.text]), *_braced(bar, top), *_braced(bar, bottom)]
        return with_compound_signs(self.done)

    def inner(self, tokens: Tokens) -> list[Token]:
        return _Speller(tokens, self.depth + 1).rest()

    def raw_argument(self, owner: Token) -> Tokens:
        if self.peek() != "{":
            return [self.take(owner)]
        start, self.place = self.place, group_end(self.tokens, self.place) + 1
        return self.tokens[start + 1 : self.place - 1]

    def argument(self, owner: Token) -> list[Token]:
        if self.peek() in ("{", ""):
            return self.inner(self.raw_argument(owner))
        self.depth += 1
        read = self.item() or self.argument(owner)
        self.depth -= 1
        return read

    def option(self) -> Tokens:
        if self.peek() != "[" or "]" not in (ahead := texts(self.tokens[self.place : self.place + 40])):
            return []
        start, self.place = self.place, self.place + ahead.index("]") + 1
        return self.tokens[start + 1 : self.place - 1]

    def item(self) -> list[Token]:
        token = self.tokens[self.place]
        text = token.text
        if self.depth > 2 * limits.NESTING:
            raise PastLimit(f"commands are nested more than {limits.NESTING} deep", token)
        if text == "{":
            return self.group(token)
        self.place += 1
        if text in (r"\color", r"\textcolor", r"\colorbox"):
            self.option()
        if text in OVERLAYS and self.peek() == "<":
            raise Unreadable(f"{text} shows different formulas on different slides", token)
        if text in v.SILENT:
            return [token] if text in BOXES and self.is_before_mathematics() else []
        if text in v.KERNS:
            length = LENGTH.match("".join(texts(self.tokens[self.place : self.place + 12])))
            self.place += length.end() if length else 0
            return []
        if text in v.SILENT_WITH_ARGUMENT:
            self.place += self.peek() == "*"
            start = self.place
            argument = self.raw_argument(token)
            if text == r"\tag" and (_is_condition(argument) or SUPPOSING.search(_words(argument))):
                self.place = start
                return [token.saying(v.GAP), *self.prose(token)]
            return [token.saying(v.GAP)] if text == r"\hspace" and not THIN.fullmatch(spell(argument)) else []
        if text in v.SIZES or text in (r"\left", r"\right", r"\mleft", r"\mright"):
            return self.delimiter(token)
        if text.startswith((r"\begin{", r"\end{")):
            return self.environment(token)
        if text in ("^", "_") or (text == r"\_" and self.is_at_subscript()):
            return self.script(token.saying(text[-1]))
        if text in v.DECORATIONS or text in (r"\textcolor", r"\colorbox", r"\cancelto", r"\bbox"):
            return self.decorated(token)
        return self.lettering(token) if text[0] == "\\" else [token]

    def is_before_mathematics(self) -> bool:
        """A box there is an operator or a blank, and does not end a proof."""
        following = next((each for each in self.tokens[self.place :] if each.text not in v.SILENT), None)
        return following is not None and (
            following.text in v.RELATIONS | v.SIGNS | v.PRODUCTS | {"^", "_", "(", r"\left", r"\frac", *v.BOLD}
            or following.text.isdigit()
            or is_letter(following)
        )

    def is_at_subscript(self) -> bool:
        """Some sites need every underscore escaped. In a name such as n\\_samples it is no subscript."""
        ahead = self.tokens[self.place : self.place + 2]
        is_word = len(ahead) == 2 and "".join(texts(ahead)).isalpha() and not ahead[1].spaced
        return bool(self.done and ahead) and not is_word and (self.peek() == "{" or self.peek().isalnum())

    def group(self, brace: Token) -> list[Token]:
        inside = self.inner(self.raw_argument(brace))
        if texts(inside) == [","]:
            return [brace.saying("{,}")]
        if not inside and self.done and self.peek() == "^" and "t" in texts(self.tokens[self.place + 1 :][:2]):
            raise Unreadable(r"a raised t before a name may transpose it; write \top after the name", brace)
        if texts(inside[:1]) == ["^"]:
            self.refuse_degree(brace)
        scripted = self.peek() in ("^", "_", "'") and len(inside) > 1 and inside[0].text not in (r"\sum", r"\prod")
        scripted = scripted and not is_bracketed(inside)  # \log{(x)}^2 shows as log(x)²
        return _braced(brace, inside) if scripted or may_be_an_operand(self.done, inside) else inside

    def delimiter(self, size: Token) -> list[Token]:
        side = "l" if size.text.endswith(("left", "l")) else "r" if size.text.endswith(("right", "r")) else ""
        if self.peek() == "{":
            return []
        sign = self.take(size)
        if not side and sign.text in ("|", r"\|") and not size.text.endswith("m"):
            side = side_of_bar(self.tokens, self.place, self.right_bars)
        if size.text.endswith("left"):
            self.lefts.append((len(self.done), sign.text))
        elif size.text.endswith("right") and self.lefts:
            start, opener = self.lefts.pop()
            inside = self.done[start + 1 :]
            if (opener, sign.text) == (".", "|"):
                self.done.insert(start, size.saying("("))
                return [sign.saying(")"), sign]
            if (opener, sign.text) == (r"\{", ".") and v.ROW in texts(inside):
                rows = inside[1:-1] if is_bracketed(inside) and inside[0].text.startswith(r"\begin") else inside
                self.done[start:] = [self.done[start].saying(r"\begin{cases}"), *rows]
                return [sign.saying(r"\end{cases}")]
        return [] if sign.text == "." else [sign.saying(DIRECTED.get((side, sign.text), sign.text))]

    def environment(self, token: Token) -> list[Token]:
        edge, name = token.text.rstrip("*}").split("{")
        if edge == r"\begin":
            if texts(self.tokens[self.place : self.place + 3]) in (["[", place, "]"] for place in "tbc"):
                self.option()
            if name in ("array", "alignat", "alignedat", "IEEEeqnarray"):
                self.raw_argument(token)
        return [] if name in v.LAYOUTS else [token.saying(f"{edge}{{{'cases' if name == 'dcases' else name}}}")]

    def script(self, mark: Token) -> list[Token]:
        if mark.text == "^" and r"\underline" in texts(self.tokens[self.place : self.place + 2]):
            raise Unreadable("an underlined power may be a falling factorial, which is not checked", mark)
        before = texts(self.tokens[max(self.place - 3, 0) : self.place - 1])
        inside = self.argument(mark)
        if mark.text == "^" and (before == ["{", "}"] or (before and before[-1] in SPACES)):
            self.refuse_degree(mark)
        if mark.text == "_":
            return [mark, *_braced(mark, inside)]
        # x^{\prime 2}, x^{*T} and x^{(i)T} hold two superscripts in one.
        done: list[Token] = []
        while inside and inside[0].text == "'":
            done.append(inside.pop(0))
        spelled = texts(inside)
        label = 1 if spelled[:1] == ["*"] and spelled[1:2] != ["*"] else 0
        if spelled[:1] in (["("], ["["]) and spelled[-1] in ("T", r"\top", "'") and is_bracketed(inside[:-1]):
            label = len(inside) - 1
        for part in (inside[:label], inside[label:]):
            done += part if texts(part) in ([], ["'"]) else [mark, *_braced(mark, part)]
        return done

    def refuse_degree(self, mark: Token) -> None:
        """After a superscript that stands on nothing."""
        if self.peek() == r"\sqrt":
            raise Unreadable(r"this may be the degree of the root; write it as in \sqrt[3]{x}", mark)

    def decorated(self, token: Token) -> list[Token]:
        if token.text not in v.DECORATIONS:
            _ = self.option() if token.text == r"\bbox" else self.raw_argument(token)
        inside = self.argument(token)
        if len(inside) == 1 and token.text == r"\underline" and is_letter(inside[0]):
            return [inside[0]._replace(text=rf"\underline{{{inside[0].text}}}")]
        if len(inside) == 1 and token.text.endswith("cancel") and inside[0].text in v.RELATIONS | v.CONNECTIVES:
            return [token.saying(r"\not"), *inside]
        if token.text.endswith("cancel") and self.is_replaced(inside):
            raise Unreadable("what stands by the part that is struck out may replace it", token)
        if self.peek() == {r"\underbrace": "_", r"\overbrace": "^"}.get(token.text):
            self.argument(self.take(token))
            if self.joins_digits(inside):
                raise Unreadable(r"digits that a brace parts may be a product; write \cdot", token)
        if self.peek() in ("^", "_", "'"):
            return _braced(token, inside)
        if not is_sum(inside) or find(inside, v.RELATIONS) is not None:
            return inside
        # A brace under a sum may or may not stand for brackets. The parser refuses braces where that matters.
        before = not self.done or self.done[-1].text in BOUNDARIES or step(self.done[-1]) > 0
        return inside if inside[0].text in v.SIGNS and not before else _braced(token, inside)

    def joins_digits(self, inside: Tokens) -> bool:
        ends = ((self.done[-1:], inside[:1]), (inside[-1:], self.tokens[self.place : self.place + 1]))
        return any(re.fullmatch(r"\d\d", "".join(texts([*left, *right]))) for left, right in ends)

    def is_replaced(self, struck: Tokens) -> bool:
        """Whether a script follows, or a digit that would join one of its own."""
        return self.joins_digits(struck) or (self.peek() in ("^", "_") and "".join(texts(struck)).isdigit())

    def lettering(self, token: Token) -> list[Token]:
        text = token.text
        if text in SWITCHES:
            rest, self.place = self.tokens[self.place :], len(self.tokens)
            return self.inner([token.saying(SWITCHES[text]), *_braced(token, rest)])
        if text in v.BOLD or text in (r"\vec", r"\overrightarrow"):
            font, covered = "bold" if text in v.BOLD else "arrow", self.argument(token)
            if font == "arrow" and joins_points(text, covered):
                return [token.saying(r"\overrightarrow"), *_braced(token, covered)]
            return [each._replace(font=font) for each in covered]
        if text in v.TEXT or text in (r"\intertext", r"\shortintertext"):
            return self.prose(token)
        if text in v.UPRIGHT:
            self.place += self.peek() == "*"
            start, inside = self.place, self.argument(token)
            raw = self.tokens[start + 1 : self.place - 1]
            letters = "".join(texts(inside)).replace("\\", "") if set(texts(inside)) & v.OPERATORS else spell(inside)
            if len(inside) == 1 and text in v.FACES and is_letter(inside[0]) and not inside[0].font:
                is_slanted = text == r"\mathit" and not re.match(r"\\[A-Z]", inside[0].text)  # all but Greek capitals
                return inside if is_slanted else [inside[0]._replace(font=v.FACES[text])]
            if len(inside) < 2 or not re.fullmatch(r"[A-Za-z][A-Za-z0-9.-]+", letters):
                return inside
            spaced = {r"\ ", "~", r"\;"} & set(texts(raw))
            return [_word(token, _words(raw) if spaced else letters)]
        if text in v.ALPHABETS or text in v.ACCENTS:
            first, *rest = self.argument(token) or [token]
            if text == r"\mathbb" and first.text == "1":
                return [first._replace(font="bold"), *rest]
            if is_letter(first) and marks_a_name(text, first, rest):
                return [first._replace(text=f"{text}{{{first.text}}}", words=""), *rest]
            return [token, *_braced(token, [first, *rest])]
        return self.command(token)

    def command(self, token: Token) -> list[Token]:
        match token.text:
            case text if text == r"\frac" or text in v.OF_TWO_ARGUMENTS:
                return [token, *_braced(token, self.argument(token)), *_braced(token, self.argument(token))]
            case r"\sqrt" if self.peek() != "(":
                degree = self.inner(self.option())
                index = [token.saying("["), *degree, token.saying("]")] if degree else []
                is_bare, radicand = self.peek() != "{", self.argument(token)
                goes_on = self.peek().isalnum() or self.peek() in ("^", "_", *v.GREEK)
                if is_bare and (self.joins_digits([token, *radicand]) or (token.font == v.BARLESS and goes_on)):
                    raise Unreadable("it is not clear how far this root reaches; add brackets", token)
                return [token, *index, *_braced(token, radicand)]
            case r"\overset" | r"\stackrel" | r"\underset":
                note, base = self.raw_argument(token), self.argument(token)
                if is_script(note, base):
                    return [
                        *base,
                        token.saying("_" if "under" in token.text else "^"),
                        *_braced(token, self.inner(note)),
                    ]
                if texts(base) == ["="] and re.search(r"def|[Dd]elta|triangle|^!$|\bset\b", said := spell(note)):
                    return [base[0].saying(v.REQUIRED if re.search("!|set", said) else v.DEFINED)]
                related = len(base) == 1 and base[0].text in v.RELATIONS | v.CONNECTIVES
                if related:
                    return _annotated(base[0], note)
                is_accent = len(base) == 1 and is_letter(base[0]) and len(note) == 1 and not is_letter(note[0])
                return base if "under" in token.text and not is_accent else [token, *_braced(token, base)]
            case text if text in LABELLED:
                return _annotated(token.saying(LABELLED[text]), [*self.option(), *self.raw_argument(token)])
            case v.ROW:
                self.place += self.peek() == "*"
                if re.match(rf"\[{LENGTH.pattern}\]", spell(self.tokens[self.place : self.place + 12])):
                    self.option()
        return [token]

    def prose(self, token: Token) -> list[Token]:
        """Text, in which dollar signs bring back mathematics."""
        pieces: list[list[Token]] = [[]]
        for each in self.raw_argument(token):
            if each.text in ("$", r"\(", r"\)"):
                pieces.append([])
            else:
                pieces[-1].append(each)
        if "intertext" in token.text:
            self.qualified |= any(map(_is_condition, pieces[1::2]))
            self.qualified |= any(SUPPOSING.search(_words(piece)) for piece in pieces[::2])
            return [token.saying(v.ROW)]
        if len(pieces) > 1 and texts(pieces[0][:1]) == ["("] and texts(pieces[-1][-1:]) == [")"]:
            pieces[0], pieces[-1] = pieces[0][1:], pieces[-1][:-1]
        done: list[Token] = []
        for number, piece in enumerate(pieces):
            if number % 2:
                done += self.inner(piece)
            elif words := _words(piece):
                face = v.TEXT_FACES.get(token.text, "") if len(words) == 1 and words.isalpha() else ""
                word, face = _word(token, words), "bold" if token.text == r"\textbf" else face
                done.append(word if word.font == v.CAPITAL else word._replace(font=face))
        return done


def _covering(read: list[Token], first: Token, last: Token) -> list[Token]:
    """The braces and commands that went are still part of the span."""
    if read and read[0].line == first.line and read[0].column > first.column:
        read[0] = read[0]._replace(column=first.column)
    if read and (read[-1].end_line, read[-1].end_column) < (last.end_line, last.end_column):
        read[-1] = read[-1]._replace(end_line=last.end_line, end_column=last.end_column)
    return read


def _is_condition(note: Tokens) -> bool:
    return any(v.SAME.get(token.text, token.text) in v.RELATIONS for token in note)


def _annotated(sign: Token, note: Tokens) -> list[Token]:
    """A sign with a note above or below it, which may deny it or limit it."""
    shown = [token for token in note if token.text not in (*v.TEXT, *v.UPRIGHT, *v.ALPHABETS, "{", "}")]
    if DENYING.search(_words(shown)):
        raise Unreadable(f"the note on {sign.text} may deny it", sign)
    is_limited = _is_condition(note) or SUPPOSING.search(_words(shown))
    return [_qualified(sign) if is_limited or OTHER_EQUALITY.fullmatch("".join(texts(shown))) else sign]


def _qualified(token: Token) -> Token:
    return token._replace(font=v.QUALIFIED) if token.text in v.RELATIONS else token


def _braced(at: Token, inside: Tokens) -> list[Token]:
    return [at.saying("{"), *inside, at.saying("}")]


def _words(tokens: Tokens) -> str:
    return " ".join("".join(" " if t.text in v.SILENT else " " * t.spaced + t.text for t in tokens).split())


def _word(at: Token, words: str) -> Token:
    """A letter, an operator, a name in upright letters, or prose."""
    operator = "\\" + words.lower().replace(" ", "")
    if v.SAME.get(operator, operator) in v.OPERATORS:
        return at.saying(v.SAME.get(operator, operator))._replace(font=v.CAPITAL if words == "Exp" else at.font)
    if len(words) == 1 and words.isascii():
        return at.saying(words)
    named = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", words) and words.lower() not in v.KEYWORDS
    return at.saying(rf"\mathrm{{{words}}}" if named else v.PROSE)._replace(words=words)
