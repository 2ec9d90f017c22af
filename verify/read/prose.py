"""What stands around a display and may excuse it: "whenever $t > 0$", "solve", or the equation that it comes from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from verify.claims.obligation import Obligation
from verify.read.context.scope import Scope
from verify.read.elaborate.claims import read_link
from verify.read.elaborate.general_premises import FOR_EVERY
from verify.read.errors import Unreadable
from verify.read.forks import Choice, Forks
from verify.read.formats.blocks import Formula
from verify.read.infer.sentences import SLOT, Place
from verify.read.named_properties import unstated
from verify.read.syntax.bounds import differentiates, states_a_range
from verify.read.syntax.chains import CASES, NEAR_ROWS, Step
from verify.read.syntax.clauses import Clause
from verify.read.syntax.links import SEQUEL, Link
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.shared_bounds import if_shared
from verify.read.syntax.spelling import standardized
from verify.read.syntax.valued_terms import naming_notes
from verify.read.tex.tokens import written
from verify.terms import Claim, Function, Node, Rel, ShapeError

NEAR = 3  # lines: a blank one and a delimiter may stand between
NOT_CLAIMED = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|whether|provided|such that|subject to|let|define|set|setting|requires?"
    r"|we (?:want|need)|solv(?:e|ing)(?: the equation| for)?|(?:solutions?|roots?) (?:of|to)|conditions?|constraints?"
    r"|(?:consider|study|satisf\w+|graph of|has|have|with) the (?:\w+ )?(?:equation|inequality)"
    r"|(?:circle|curve|line|plane|surface|sphere|ellipse|parabola|hyperbola|region|boundary)\b.{0,30}\b(?:by|equation)"
    r"|(?:mistake|error|fallacy|wrong|tempting|incorrect)\b.{0,20}\bto (?:write|say|think|conclude|claim|assume)"
    r"|iff|(?:^|, )given|(?:to|in) the case|under|the system|satisfying|(?:points|solutions|roots|must|should) satisfy"
    r"|(?:suppose|assume)\b.{0,25}\b(?:contradiction|contrary)\W*|prove or disprove|true or false"
    r"|(?:not true|not the case|false) that|(?:not|n't|cannot|never) (?:\w+ )?(?:have|write|say|conclude))"
    r"(?: that)?\W*$"
)
NOT_CLAIMED_AFTER = re.compile(
    r"(?i)\W*(?:(?:which )?is (?:\w+ )?(?:false|wrong|incorrect|not (?:\w+ )?(?:true|valid|correct))|(?:which )?fails"
    r"|(?:which )?(?:does not|doesn't|need not) hold|(?:(?:which )?(?:holds|is true) )?(?:only|exactly) (?:if|when|for)"
    r"|(?:(?:which )?(?:holds|is true) )?(?:iff|if and only if)|(?:which )?has (?:\w+ ){0,2}(?:solutions?|roots?)"
    r"|(?:is|defines|describes) an? (?:circle|curve|line|plane|surface|sphere|ellipse|parabola|hyperbola))\b"
)
SOUGHT = re.compile(
    r"(?i)\b(?:find|determine|choose|pick|select|there (?:is|are|exists?))\b[^,]*"
    rf"{SLOT} ?(?:with|for which|so that)[\s:]*$|\blet {SLOT}(?: and {SLOT})? (?:satisfy|solve)[\s:]*$"
)
VAGUE = re.compile(
    r"(?i)\b(?:(?:large|small|big|close) enough|sufficiently (?:large|small|close)|eventually"
    rf"|for (?:all )?(?:very )?(?:large|small) {SLOT}|{SLOT} is (?:very )?(?:large|small))"
)
GROUND = re.compile(
    r"(?i)\b(?:by (?:our |the )?(?:definition|assumption|hypothesis|construction)|equating"
    r"|(?:substitut|plugg|insert)ing .{1,30} into)\b(?:\W+\w+){0,4}\W*$"
)
AT_A_POINT = re.compile(
    r"(?i)\b(?:at|in|on) (?:(?:an?|the|this|that|any|each|every) )?(?:\w+ )?(?:equilibri\w+|steady[ -]state"
    r"|optim(?:um|ality)|m(?:in|ax)im(?:um|i[sz]er)|convergence|resonance|balance|boundary|threshold|intersection"
    r"|(?:fixed|stationary|critical|saddle|turning|this|that) point)(?:\W+(?:we|have|get|obtain|find|that|then))*\W*$"
)
SUBSTITUTION = re.compile(
    rf"(?i)\b(?:substitut|replac|plug|put|writ)\w*(?: in)? ?{SLOT} ?(?:for|by|with|in\w* (?:place )?of) ?{SLOT}"
    rf"|\b(?:change of variables?|substitution) ?{SLOT}"
)
OTHER_CASE = re.compile(r"(?i)\b(?:otherwise|else|other case|instead)\b")
A_CASE = re.compile(rf"(?i)\b(?:if(?! we| you| one)|when(?! we)|whenever|case)\b|\bfor(?: \w+)? ?{SLOT}")
FOLLOWS = re.compile(
    r"(?i)\b(?:so|then|hence|thus|therefore|or|i\.e|that is|equivalent\w*|means|becomes|gives?|yields?|impl(?:y|ies)"
    r"|get|obtain|rearrang\w+|solv\w+)\b"
)
BY_ITS_WORDS = "the words before it make it a condition or deny it; mark it `claim` to have it tested"
WORKED_ON = "it may be an equation that the next one follows from; write ⟹ between them"
BY_A_GROUND = "the ground that it cites may tie its symbols together; `define` or `assume` that"
BY_A_SETTING = "the words before it may give its symbols certain values; `define` or `assume` those"
IN_A_LIMIT = "its sentence may claim it only for large or small values; state the bound"
NOT_IDENTICAL = "≠ may say only that the two sides are not always equal; mark it `claim` to have it tested"


@dataclass
class Stated:
    """A link of a display that could be refuted."""

    place: int  # of its obligation
    link: Link
    claim: Claim
    is_alone: bool  # it is all of its chain
    grounds: list[Clause] = field(default_factory=list)  # the statements beside it that it may follow from

    @property
    def condition(self) -> Clause:
        return Clause("condition", self.link.tokens)

    @property
    def sides(self) -> tuple[set[Node], set[Node]]:
        goal = self.claim.goal
        return (_values(goal.left), _values(goal.right)) if isinstance(goal, Rel) else (set(), set())

    @property
    def is_plain(self) -> bool:
        return self.is_alone and not (self.link.premises or self.link.conditions)

    @property
    def may_deny_an_identity(self) -> bool:
        """As (x + y)² ≠ x² + y² does."""
        goal, (left, right) = self.claim.goal, self.sides
        is_unequal = isinstance(goal, Rel) and goal.op == "!=" and goal.left is not goal.right
        return is_unequal and self.is_plain and bool(left) and left == right

    @property
    def is_law(self) -> bool:
        left, right = self.sides
        is_about_a_function = any(isinstance(each, Function) for each in left & right)
        return is_about_a_function or left == right == set() or differentiates(self.link.tokens)

    @property
    def ties_symbols(self) -> bool:
        """Whether one side alone has a symbol that no hypothesis ties to another, as eˣ = y has."""
        left, right = self.sides
        tied = {each for prop in self.claim.hypotheses if len(values := _values(prop)) > 1 for each in values}
        return len(left | right) > 1 and bool((left ^ right) - tied)


@dataclass
class Surroundings:
    """The latest display, and the inline conditions since."""

    display: Formula | None = None
    stated: list[Stated] = field(default_factory=list)
    is_condition: bool = False  # by the words before it
    own: list[Clause] = field(default_factory=list)
    waiting: list[tuple[Formula, Clause]] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)  # the links that a mark insists on

    def meet(self, place: Place, links: dict[int, Link], scope: Scope, found: list[Obligation | None]) -> None:
        formula = place.formula
        if formula.display:
            before = self.stated[-NEAR_ROWS:] if FOLLOWS.search(place.lead) else []
            supposed = [each.condition for each in before if self.is_condition]
            self.display, self.stated = formula, list(_stated(links, found))
            self.own = [*supposed, *(clause for inline, clause in self.waiting if _is_near(inline, formula))]
            self.waiting, self.is_condition = (
                [],
                bool(NOT_CLAIMED.search(place.lead) or SOUGHT.search(place.words_before)),
            )
            self.is_condition |= place.sentence.is_question or NOT_CLAIMED_AFTER.match(place.trail) is not None
            for each, why in self._doubts(before[-1:], place):
                if (known := found[each.place]) and not known.unless_proved and known.id not in self.claimed:
                    found[each.place] = replace(known, unless_proved="open", reason=why)
        else:
            stated = [Clause("condition", link.tokens) for link in links.values() if states_a_range(link.tokens)]
            stated += [Clause("condition", each) for each in if_shared([each.tokens for each in stated])]
            self.waiting += [(formula, clause) for clause in stated]
            if not stated or self.display is None or not _is_near(self.display, formula):
                return
            self.own += stated
        for each in self.stated:
            added = (*each.link.reasons, *each.link.nearby, *each.grounds, *self.own)
            if added and (known := found[each.place]):
                found[each.place] = _narrowed(
                    known, replace(each.link, conditions=(*each.link.conditions, *added)), scope
                )

    def _doubts(self, before: Sequence[Stated], place: Place) -> Iterator[tuple[Stated, str]]:
        is_cited = GROUND.search(place.lead) is not None
        is_vague = VAGUE.search(f"{place.words_before}{SLOT}{SLOT.join(place.sentence.gaps[place.position + 1 :][:2])}")
        is_at_a_point, is_substituted = AT_A_POINT.search(place.lead), SUBSTITUTION.search(place.words_before)
        words = f"{place.lead} {written(place.formula.tokens)}"
        for number, each in enumerate(self.stated):
            left, right = each.sides
            if why := unstated(words, each.claim):
                yield each, why
            if (left != right and (is_substituted or is_at_a_point)) or (is_at_a_point and left and not number):
                yield each, BY_A_SETTING
            if is_vague and each.link.sign.text != "=":
                yield each, IN_A_LIMIT
            if (each.link.is_cited or (is_cited and not number)) and each.ties_symbols and not each.is_law:
                yield each, BY_A_GROUND
        for each in (each for each in self.stated if each.is_alone):
            if self.is_condition:
                yield each, BY_ITS_WORDS
            elif each.may_deny_an_identity:
                yield each, NOT_IDENTICAL
        rows = [*before, *self.stated]
        for number, above in enumerate(rows):
            if above.is_plain and not above.is_law:
                yield from [(above, WORKED_ON)] * _is_worked_on(above, rows[number + 1 : number + 1 + NEAR_ROWS])


def _is_worked_on(above: Stated, rows: Sequence[Stated]) -> bool:
    """Gives it as a ground to the rows below that may follow from it. True if it can only be such a ground."""
    left, right = above.sides
    if above.ties_symbols:
        users = [each for each in rows if all(side & each.claim.goal.free for side in (left, right) if side)]
        for each in users:
            each.grounds.append(above.condition)
        return bool(users)
    for below in rows[:1]:  # 2(x + y) = xy over x + y = xy/2: each is excused if it follows from the other
        if _values(below.claim.goal) == left | right and below.is_plain:
            below.grounds.append(above.condition)
            above.grounds = above.grounds or [below.condition]
    return False


def _stated(links: dict[int, Link], found: Sequence[Obligation | None]) -> Iterator[Stated]:
    heads = [id(link.head) for link in links.values()]
    for number, (place, link) in enumerate(links.items()):
        known = found[place]
        is_inferred = known and known.inference and known.inference.in_inferred_symbols
        if known and known.claim and not (known.erratum or known.settled or is_inferred or SEQUEL in link.doubts):
            is_first = bool(link.head) and link.head[0] is link.tokens[0]
            yield Stated(place, link, known.claim, is_first and heads[number] not in heads[number + 1 : number + 2])


def _narrowed(known: Obligation, link: Link, scope: Scope) -> Obligation:
    with suppress(Unreadable, ShapeError, RecursionError):
        reading = read_link(link, scope, forks=(forks := Forks()))
        if reading.guesses and not known.unless_proved:
            return replace(known, unless_proved="open", reason=f"under the condition beside it, {reading.guesses[0]}")
        for words in (each.other for each in forks.met if each.other.startswith(FOR_EVERY)):
            general = read_link(link, scope, forks=Forks(Choice([words]))).claim
            known = replace(known, rivals=tuple(dict.fromkeys((*known.rivals, (words, general)))))
        narrower = reading.claim
        if (earlier := known.narrower or known.claim) is not None and earlier.goal is narrower.goal:
            narrower = narrower.replace(hypotheses=tuple(dict.fromkeys((*earlier.hypotheses, *narrower.hypotheses))))
        return known if narrower is known.claim else replace(known, narrower=narrower)
    return known


def doubt_other_case(first: Step, above: Place | None, place: Place) -> None:
    """In "A = B if x > 0, and otherwise = C" the C is a second case of A, and no step from B."""
    if above is None or not (first.chains and first.chains[0].continues):
        return
    start = above.position + 1 if above.sentence is place.sentence else 0
    words = SLOT.join(place.sentence.gaps[start : place.position + 1])
    was_a_case = first.conditions or (start == 0 and A_CASE.search(above.trail)) or A_CASE.search(above.words_before)
    if OTHER_CASE.search(words) or len(A_CASE.findall(words)) > (0 if was_a_case else 1):
        first.guesses.append(CASES)


def note_named_terms(formula: Formula, scope: Scope) -> None:
    """After a brace with z under it, the author no longer lets z range freely, though the context lines do."""
    for note in naming_notes(formula.tokens):
        with suppress(Unreadable):
            name = as_name(parse(spelled)) if (spelled := standardized(note)) else None
            entry = scope.entry(name.key, name.font) if name else None
            if name and entry and entry.role == "let" and not scope.counts[name.key]:
                entry.doubt = (
                    f"line {note[0].line} may name a term {name}, which the context lines leave free; `define` it"
                )


def _values(node: Node) -> set[Node]:
    return {each for each in node.free if getattr(each, "kind", "") != "count"}


def _is_near(first: Formula, second: Formula) -> bool:
    return first.span[:2] == second.span[:2] and second.span.line - first.span.end_line <= NEAR
