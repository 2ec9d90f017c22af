"""The lemma graph. Each claim stands below all that it rests on, so a long chain needs no wide page."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean

from verify.claims.obligation import Verdict
from verify.claims.result import Result

BOX_WIDTH, BOX_HEIGHT, GAP_X, GAP_Y = 210, 70, 10, 30
MOST_IN_A_ROW, WIDTH = 4, 980
WEAKEST_FIRST: tuple[Verdict, ...] = ("refuted", "ill-posed", "open", "given", "tested", "proved")
Slot = tuple[str, int]  # a claim in its own row, or its edges on their way through a later one


@dataclass(frozen=True)
class Box:
    id: str
    verdict: Verdict  # the weakest among the claim and all that it rests on
    x: float
    y: float


@dataclass(frozen=True)
class Drawing:
    boxes: tuple[Box, ...]
    edges: tuple[str, ...]
    width: float
    height: float


def drawings(results: Sequence[Result]) -> list[Drawing]:
    """One drawing for each group of claims that lemmas connect."""
    uses = {result.id: result.lemmas for result in results if result.lemmas}
    # A lemma of a module that was not asked for has no result here. A proof can rest on it only if it is proved.
    verdicts: dict[str, Verdict] = {lemma: "open" for lemmas in uses.values() for lemma in lemmas}
    verdicts |= {lemma: "proved" for result in results if result.verdict == "proved" for lemma in result.lemmas}
    verdicts |= {result.id: result.verdict for result in results}
    depth: dict[str, int] = {}
    groups: dict[str, list[str]] = {}
    for claim in TopologicalSorter(uses).static_order():
        lemmas = uses.get(claim, ())
        depth[claim] = max((depth[lemma] + 1 for lemma in lemmas), default=0)
        verdicts[claim] = min((verdicts[each] for each in (claim, *lemmas)), key=WEAKEST_FIRST.index)
        joined = [*dict.fromkeys(member for lemma in lemmas for member in groups[lemma]), claim]
        groups |= dict.fromkeys(joined, joined)
    for claim in reversed(depth):  # a lemma moves down to its first user, which keeps edges short
        depth[claim] = min((depth[user] - 1 for user in uses if claim in uses[user]), default=depth[claim])
    distinct = {groups[claim][0]: groups[claim] for claim in uses}
    return [_drawing(group, uses, depth, verdicts) for group in distinct.values()]


def _rows(claims: Sequence[str], uses: Mapping[str, Sequence[str]], depth: Mapping[str, int]) -> dict[str, int]:
    """A claim that finds its row full goes to the next. Those that others wait for choose first."""
    used = {lemma for claim in claims for lemma in uses.get(claim, ())}
    rows: dict[str, int] = {}
    filled: Counter[int] = Counter()
    for claim in sorted(claims, key=lambda claim: (depth[claim], claim not in used)):
        row = max([depth[claim], *(rows[lemma] + 1 for lemma in uses.get(claim, ()))])
        while filled[row] == MOST_IN_A_ROW:
            row += 1
        rows[claim] = row
        filled[row] += 1
    return rows


def _drawing(
    claims: Sequence[str], uses: Mapping[str, Sequence[str]], depth: Mapping[str, int], verdicts: Mapping[str, Verdict]
) -> Drawing:
    own = _rows(claims, uses, depth)
    feeds: dict[Slot, list[Slot]] = {}
    for claim in claims:
        feeds[claim, own[claim]] = [(lemma, own[claim] - 1) for lemma in uses.get(claim, ())]
        for lemma in uses.get(claim, ()):
            feeds |= {(lemma, row): [(lemma, row - 1)] for row in range(own[lemma] + 1, own[claim])}
    rows = defaultdict(list)
    for slot in feeds:
        rows[slot[1]].append(slot)
    half = {slot: BOX_WIDTH / 2 if own[slot[0]] == slot[1] else 0 for slot in feeds}
    width = max(WIDTH, *(sum(2 * half[slot] + GAP_X for slot in slots) for slots in rows.values()))
    middle: dict[Slot, float] = {}
    for _, slots in sorted(rows.items()):
        wanted = {slot: fmean([middle[each] for each in feeds[slot]] or [0]) for slot in slots}
        slots.sort(key=lambda slot: wanted[slot] if feeds[slot] else float("inf"))
        left, room = 1.0, width - sum(2 * half[slot] + GAP_X for slot in slots)
        for slot in slots:
            shift = int(min(max(wanted[slot] - half[slot] - left, 0), room))
            middle[slot] = left + shift + half[slot]
            left, room = middle[slot] + half[slot] + GAP_X, room - shift
    pitch = BOX_HEIGHT + GAP_Y
    edges = []
    for (claim, row), sources in feeds.items():
        x, y = middle[claim, row], row * pitch
        onward, bend = "" if own[claim] == row else f"v{BOX_HEIGHT}", y - GAP_Y // 2
        edges += [f"M{middle[each]} {y - GAP_Y}C{middle[each]} {bend} {x} {bend} {x} {y}{onward}" for each in sources]
    boxes = [Box(c, verdicts[c], middle[c, own[c]] - BOX_WIDTH / 2, own[c] * pitch) for c in claims]
    right = max(middle[slot] + half[slot] for slot in feeds)
    return Drawing(tuple(boxes), tuple(edges), right + 1, max(rows) * pitch + BOX_HEIGHT)
