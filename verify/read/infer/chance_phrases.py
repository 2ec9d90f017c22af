"""What English phrases say of chance: "independent random variables X and Y with mean μ"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.read import vocabulary as v
from verify.read.infer import clause_ends, drawn
from verify.read.infer.clause_ends import FORMULA
from verify.read.infer.drawn import IID, Subject
from verify.read.infer.facts import Fact, Typed
from verify.read.infer.sentences import SLOT
from verify.read.infer.statements import Statements
from verify.read.infer.symbols import source
from verify.read.shapes.solver import Form
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Tokens, cut, texts
from verify.terms import Sym

FORMS: dict[str, Form] = {"variable": "scalar", "vector": "column", "matri": "matrix"}
LAWS = {
    "normal|gaussian": ("Normal", "mean", "variance"),
    "bernoulli": ("Bernoulli", "parameter"),
    "poisson": ("Poisson", "parameter|mean|rate"),
    "exponential": ("Exponential", "rate"),
}
ADJECTIVE = (
    rf"{IID}|{FORMULA}\s?-\s?dimensional|(?:{'|'.join(LAWS)})(?:ly)?|independent|random|variables?|vectors?|matri\w+"
    r"|(?:zero|unit)[ -](?:mean|variance)|mean[ -]zero|standard|distributed|distribution|uncorrelated|events?"
    r"|an?|the|and|two|three|both|some|any|mutually|statistically|real|real-valued|scalar|continuous|discrete"
    r"|multivariate|univariate|sequence of|samples?|noise|following"
)
DESCRIPTION = rf"(?P<words>(?:(?<![\w-])(?:{ADJECTIVE})(?![\w-])[\s,]*)+)"
RUN = rf"(?P<subjects>{FORMULA}(?:(?:,| and|, and) {FORMULA})*)"
AFTER = re.compile(
    rf"{RUN}(?:,? (?:which|that))? (?:(?:is|are) assumed to be|to be|is|are|be|being|denotes?|follows?|has|have) "
    rf"{DESCRIPTION}(?P<next>\w*)(?=(?: (?P<other>{FORMULA}))?)",
    re.IGNORECASE,
)
BEFORE = re.compile(rf"{DESCRIPTION}(?<!,)(?<!, )(?<!and ){RUN}(?!\s*-)", re.IGNORECASE)
QUANTITY = r"mean|expected value|expectation|variance|covariance|standard deviation|parameter|probability|rate"
VALUE = re.compile(
    rf"[\s,]*(?:(?:and|with|ha(?:s|ve|ving)|they|each|all|both|an?|the|same|common|finite|success)\s+)*"
    rf"(?:(?P<word>zero|unit)[ -](?P<of>mean|variance)|(?P<quantity>{QUANTITY})(?: vector| matrix| parameter)?"
    rf"(?:,? denoted (?:as|by)| of| equal to)? (?P<value>{FORMULA}|zero\b|one\b|\d+(?=[,.;]?(?: and | |$)(?!over|/))))",
    re.IGNORECASE,
)
HAVING = re.compile(rf"{RUN}(?= (?:each |all |both )?ha(?:s|ve) )")
HAS = re.compile(r"(?:,? (?:which|that))? (?:each |all |both )?ha(?:s|ve) ")
WHOLE = re.compile(rf"(?i)\s*(?:$|[^\w\s])| (?:{clause_ends.GOING_ON}|for|over|on|each|under)\b")
OF_DATA = re.compile(r"(?i)\b(?:the|our|these) (?:observed )?(?:sample|data(?: ?set| points)?|batch|numbers) $")
LATER = re.compile(
    rf"{RUN}(?:,? (?P<each>independently)(?! of)| (?:is|has) [^{SLOT}.]{{0,50}}?(?:{FORMULA},? )?"
    rf"and (?:is )?independent of (?P<other>{FORMULA}))"
)
DEPENDENT = re.compile(
    rf"{RUN} (?:is|are|(?:need |may )?(?:not )?(?:to )?be) (?:now |\w+ly )?"
    r"(?:dependent|correlated|(?:not|no longer|(?<=not be ))(?: necessarily)? ?(?:independent|uncorrelated))\b"
)
UNIFORMLY = re.compile(r"\buniformly\b")
PICKED = re.compile(r"\b(?:at random|sampl\w+|draw\w*|chosen|choos\w+|pick\w*|select\w*)\b")
UNSURE = re.compile(r"\b(?:not|non|necessarily|if and only if|iff|called|said|pairwise|conditionally|linearly)\b|n't")
CONDITIONED = ("given", "conditional", "conditioned", "conditionally", "if", "only", "iff", "when", "or", "in")
CONDITIONAL = re.compile(rf"(?i)\bcondition\w* on\b|\bgiven (?:the \w+ )?(?:{FORMULA} ?,|$)|\b(?:fixed|fixing) $")
# After these words the description is of another value than its subject, or says less than it seems to.
CHANGED = re.compile(
    r"(?i)[\s,]*(?:but |and then )?(?:(?:truncat|restrict|clipp|censor|condition|squar|multipli|divid|(?:re)?scal|shift"
    r"|round|transform|fold|rectifi)ed|conditional\w*|given(?! by| as| in| that)|once|at (?:most|least)|respectively)\b"
    r"| ?(?:times|plus|minus|half|halves|thirds?|quarters?|or|(?:and )?\d+)\b"
)
INTRODUCING = re.compile(
    r"(?i)(?:^|[^\w\s-]|\b(?:an?|the|two|three|some|any|for|of|by|from|to|with|and|is|are|be|as|let|given|consider|take"
    r"|draw|sample|add|have|has|suppose|assume|that|if|where|new|another|single|additive|white|jointly|isotropic"
    r"|centered|centred|observe|inject|introduce|use|generate|contains?|under|plus))\s*$"
)
OF_A_SAMPLE = re.compile(r"(?:for|across|over|on|of|drawn|sampled|added|independently)\b")
DETERMINED = re.compile(r"(?:an?|the|two|three|both|some|any|and)\b")
ITS_LAW = re.compile(r"(?i)each|all|both|case|assumption|distributions?|laws?|prior|density")
NOT_UNIFORMLY = re.compile(r"(?:\bnon-?|\b(?:not|than|instead of|almost|nearly|approximately)(?: \w+)? )uniformly")
CALLED_RANDOM = re.compile(
    rf"{RUN},? (?:(?:is|are|be) (?:also |itself )?random(?=[,.;]| and | *$)|(?:(?:is|be) )?an? (?:stopping time"
    r"|random (?:parameter|number|scalar|time|weight|coefficient))\b|(?:has|have) an? (?:\w+ )?prior\b"
    rf"|(?:(?:may )?depends? on|(?:is|be) a function of) (?P<other>{FORMULA}))"
)
NOISES = ("X", "Y", "Z", r"\epsilon", r"\varepsilon", r"\xi")
SAME = {"expected value": "mean", "expectation": "mean", "covariance": "variance", "probability": "parameter"}


@dataclass
class Prose:
    """One sentence. Each phrase is noted at the formula that is its first subject."""

    said: Statements
    formulas: Sequence[Tokens]
    may_assume: bool

    def facts(self) -> Iterator[Fact]:
        self.text = clause_ends.spelled(self.said.place.sentence.text)
        for pattern in (AFTER, BEFORE, HAVING):
            for found in pattern.finditer(self.text):
                if _positions(found["subjects"])[0] == self.said.place.position:
                    facts = list(self._phrase(found))
                    yield from drawn.in_doubt(facts) if self._may_mean_less(found) else facts
        for found in CALLED_RANDOM.finditer(self.text):
            is_by_chance = all(each.text in NOISES for each in self._subjects(found["other"] or ""))
            if _positions(found["subjects"])[0] == self.said.place.position and is_by_chance:
                yield from (drawn.random(self.said, each) for each in self._subjects(found["subjects"]))
        for found in LATER.finditer(self.text):
            if _positions(found["subjects"])[0] == self.said.place.position and self._is_sure(found, found.end()):
                facts = list(self._later_independence(found))
                yield from drawn.in_doubt(facts) if self._is_of_another(found) else facts
        for found in DEPENDENT.finditer(self.text):
            if _positions(found["subjects"])[0] == self.said.place.position:
                about = self._subjects(found["subjects"])
                yield from (
                    drawn.Dependent(place=self.said.place, subjects=each.symbols, reach=self.said.reach)
                    for each in about
                )
        yield from self._sampled_index()

    def _is_sure(self, found: re.Match[str], end: int) -> bool:
        """Whether the words around it neither deny it nor make it conditional."""
        is_denied = UNSURE.search(self.text[max(found.start() - 25, 0) : end + 16])
        is_held = drawn.conditions_before(self.said)
        is_conditional = found.re is not BEFORE and (is_held or CONDITIONAL.search(self.text[: found.start()]))
        after = self.text[end:].strip(" ,").split(" ")[0]
        is_limited = found.re is not BEFORE and after in CONDITIONED
        return self.may_assume and self.said.place.cue != "wished" and not (is_denied or is_conditional or is_limited)

    def _may_mean_less(self, found: re.Match[str]) -> bool:
        """As "a truncated normal X", "the logarithm of X is normal" and "with variance v at most" do."""
        before, words = self.text[: found.start()], (found.groupdict().get("words") or "").lower()
        end = found.end("words" if found.re is AFTER else "subjects")
        while value := VALUE.match(self.text, end):
            end = value.end()
        if drawn.is_in_a_setting(self.said) or self._is_of_a_part(found, end):
            return True
        if found.re is not BEFORE:
            return bool(CHANGED.match(self.text, end)) or self._is_of_another(found) or self._goes_on(found, end)
        is_kind = re.search("|".join(LAWS), words) and not INTRODUCING.search(before)
        is_loose = re.match(rf"{IID}|independent|uncorrelated", words) and clause_ends.is_modified(
            self.text, found.start()
        )
        is_modified = not DETERMINED.match(words) and (is_kind or is_loose) and not INTRODUCING.search(before)
        return bool(is_modified or CHANGED.match(self.text, end) or re.search(r"(?i)\bcondition\w* on\b", before))

    def _is_of_a_part(self, found: re.Match[str], end: int) -> bool:
        """What X has, as in "has independent increments", is not X. Nor is the mean that a sample has that of a law."""
        if not HAS.match(self.text, found.end("subjects")):
            return False
        is_whole = WHOLE.match(self.text, len(self.text[:end].rstrip())) or self.text[:end].rstrip().endswith(
            (",", "and")
        )
        is_of_data = OF_DATA.search(self.text[: found.start("subjects")])
        if found.re is BEFORE:
            return bool(is_of_data)
        return bool(is_of_data or not is_whole or "noise" in (found.groupdict().get("words") or "").lower())

    def _goes_on(self, found: re.Match[str], end: int) -> bool:
        """Whether its clause has more words, which may change it."""
        words, rest = (found.groupdict().get("words") or "").lower(), self.text[end:].lstrip()
        if re.match(r"(?:across|over)\b", rest) and len(_positions(found["subjects"])) > 1:
            return True  # each of them may be independent only of its own other members
        if re.search("|".join(LAWS), words) and not (
            clause_ends.is_at_its_end(self.text, end) or OF_A_SAMPLE.match(rest)
        ):
            return True
        return clause_ends.is_narrowed(self.text, end) and not re.match(rf"in {FORMULA}", rest)

    def _is_of_another(self, found: re.Match[str]) -> bool:
        """Whether the verb has another subject, as in "the sum of X and Y has mean m"."""
        verb = re.match(r" (is|are|be|follows?|has|have)\b", self.text[found.end("subjects") :])
        owner = clause_ends.owner(self.text, found.start())
        is_one_of_several = verb and verb[1] in ("is", "has") and " and " in found["subjects"]
        return bool(verb and (not ITS_LAW.fullmatch(owner) if owner else is_one_of_several))

    def _later_independence(self, found: re.Match[str]) -> Iterator[Fact]:
        """ "X_i ∼ law independently", or "ε has mean 0 and is independent of x"."""
        about, others = self._subjects(found["subjects"]), self._subjects(found["other"] or "")
        if found["each"] and all(r"\sim" in texts(self.formulas[n]) for n in _positions(found["subjects"])):
            yield from drawn.independence(self.said, about)
        elif len(about) == len(others) == 1:
            yield from (drawn.random(self.said, each) for each in (*about, *others))
            yield drawn.between(self.said, [*about, *others])

    def _subjects(self, text: str) -> list[Subject]:
        listed = _positions(text)
        if listed[1:] and self.said.place.sentence.formulas[listed[-1]].display:
            listed.pop()  # as in "for independent X and Y, E[XY] = …"
        named = [drawn.subjects(self.said, cut(self._formula(n), v.RELATIONS)[0][0]) for n in listed]
        return [each for part in named for each in part] if all(named) else []

    def _formula(self, position: int) -> Tokens:
        tokens = self.formulas[position]
        return tokens[:-1] if tokens and tokens[-1].text in ",.;" else tokens

    def _phrase(self, found: re.Match[str]) -> Iterator[Fact]:
        said, about, parts = self.said, self._subjects(found["subjects"]), found.groupdict()
        words = (parts.get("words") or "").lower()
        end = found.end("words" if found.re is AFTER else "subjects")
        noun = re.search(r"random (variable|vector|matri)", words)
        is_vector = re.search("multivariate|vector|dimensional", words) or self._has_vector_values(end)
        is_drawn = any(r"\sim" in texts(self.formulas[n]) for n in _positions(found["subjects"]))
        for each in about if noun else ():
            is_new = found.re is AFTER and said.place.cue == "assumed" and not is_drawn
            yield drawn.random(said, each, is_new=is_new)
        form = FORMS[noun[1]] if noun else "scalar"
        for each in about if noun or is_vector else ():
            yield self._typed(each, "column" if is_vector and form == "scalar" else form, words)
        if not about or not self._is_sure(found, end):
            return
        if parts.get("next") in ("of", "from") and re.search(r"independent(?: noise)?\s*$", words):
            others = self._subjects(parts["other"] or "")
            is_sure = self._is_sure(found, found.end("other" if parts["other"] else 0))
            yield from [drawn.between(said, [*about, *others])] if len(about) == len(others) == 1 and is_sure else []
            return
        if (identical := re.search(IID, words)) or re.search(r"independent(?! variable)", words):
            yield from drawn.independence(said, about, identical=bool(identical))
        is_among_them = VALUE.match(self.text, end) or re.match(r"with (?:each other|one another)", self.text[end:])
        is_with_another = parts.get("next") in ("with", "to") and not is_among_them
        if "uncorrelated" in words and len(about) == 2 and not is_with_another:
            yield drawn.hypothesis(said, about, rf"\mathrm{{Cov}}({about[0].text}, {about[1].text}) = 0")
        values = self._values(words, end, is_one=len(about) == 1)
        yield from self._described(about, words, values)

    def _has_vector_values(self, end: int) -> bool:
        found = re.match(rf" ?(?:(?:with|taking|that takes?) values )?(?:in|on) ({FORMULA})", self.text[end:])
        return found is not None and texts(self.formulas[_positions(found[1])[0]][:2]) == [r"\mathbb{R}", "^"]

    def _typed(self, subject: Subject, form: Form, words: str) -> Typed:
        size = re.search(rf"({FORMULA})\s?-\s?dim", words)
        tokens = self.formulas[_positions(size[1])[0]] if size else ()
        if len(tokens) == 1 and is_letter(tokens[0]) and form != "matrix":
            return Typed(place=self.said.place, subjects=subject.symbols, shape=(Sym(tokens[0].text, kind="count"), 1))
        return Typed(place=self.said.place, subjects=subject.symbols, form=form)

    def _values(self, words: str, end: int, *, is_one: bool) -> dict[str, str]:
        """The moments and parameters that its adjectives give, and the words after them."""
        values = {"mean": "0", "variance": "1"} if re.search(r"standard (?:normal|gaussian)", words) else {}
        values |= {"mean": "0"} if re.search(r"zero[ -]mean|mean[ -]zero", words) else {}
        values |= {"variance": "1"} if re.search(r"unit[ -]variance", words) else {}
        while found := VALUE.match(self.text, end):
            end, written = found.end(), found["word"] or found["value"]
            quantity = (found["of"] or found["quantity"]).lower()
            value = {"zero": "0", "unit": "1", "one": "1"}.get(written.lower(), written)
            if SLOT in written:
                sides, signs = cut(self._formula(_positions(written)[0]), v.RELATIONS)
                if "=" in texts(signs) or re.match(r"\s*(?:,|and) " + FORMULA, self.text[end:]):
                    continue  # it says so itself, or is one of a list
                value = source(sides[len(sides) == 3])
            if quantity == "covariance" and not is_one:
                continue
            if quantity == "standard deviation":
                quantity, value = "variance", f"({value})^2"
            if not re.search(r"\\infty|\\math\w+\{(?:E|Var|Cov)\}", value):
                values[SAME.get(quantity, quantity)] = value
        return values

    def _described(self, about: list[Subject], words: str, values: dict[str, str]) -> Iterator[Fact]:
        for spelling, (name, *wanted) in LAWS.items():
            given = [next((values[word] for word in each.split("|") if word in values), "") for each in wanted]
            if re.search(spelling, words) and all(given):
                law = drawn.tree_of(rf"\mathrm{{{name}}}({', '.join(given)})").tokens
                yield from drawn.with_law(self.said, about, law, is_assumed=True)
                return
        for each in about:
            if re.search("|".join(LAWS), words) and re.search("random|distribut", words):
                yield replace(drawn.random(self.said, each), has_unread_law=True)
            for quantity, operator in (("mean", r"\mathbb{E}"), ("variance", r"\mathrm{Var}")):
                if quantity in values:
                    yield drawn.random(self.said, each)
                    yield drawn.hypothesis(self.said, [each], f"{operator}[{each.text}] = {values[quantity]}")

    def _sampled_index(self) -> Iterator[Fact]:
        """ "Draw i ∈ {1, …, n} uniformly at random", or "draw i uniformly from {1, …, n}"."""
        position = self.said.place.position
        if not (self.may_assume and UNIFORMLY.search(self.text) and PICKED.search(self.text)):
            return
        if NOT_UNIFORMLY.search(self.text) or re.search(r"\b(?:weights?|proportional)\b", self.text):
            return
        sides, signs = cut(self._formula(position), v.RELATIONS)
        among = re.search(rf"{SLOT}{position}{SLOT}[^{SLOT}]* (?:from|in|over) (?:the set )?({FORMULA})", self.text)
        members = sides[1] if texts(signs) == [r"\in"] else self._formula(_positions(among[1])[0]) if among else ()
        about = drawn.subjects(self.said, sides[0])
        if len(about) == 1 and texts(members[:2]) == [r"\{", "1"] and v.DOTS in texts(members):
            law = drawn.tree_of(rf"\mathrm{{Uniform}}({source(parse(members).tokens)})").tokens
            yield from drawn.with_law(self.said, about, law, is_assumed=True)


def _positions(text: str) -> list[int]:
    return [int(number) for number in re.findall(rf"{SLOT}(\d+){SLOT}", text)]
