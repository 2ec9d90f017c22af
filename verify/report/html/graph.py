"""The lemma graph, laid out from left to right: each claim stands to the right of all that it rests on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean

from verify.claims.obligation import Verdict
from verify.claims.result import Result

BOX_WIDTH, BOX_HEIGHT, GAP_X, GAP_Y = 176, 40, 44, 10
WEAKEST_FIRST: tuple[Verdict, ...] = ("refuted", "ill-posed", "open", "given", "tested", "proved")
Slot = tuple[str, int]  # a claim in its own column, or its edges on their way through a later one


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
    for claim in reversed(depth):  # a lemma moves up to its first user, which keeps edges short
        depth[claim] = min((depth[user] - 1 for user in uses if claim in uses[user]), default=depth[claim])
    distinct = {groups[claim][0]: groups[claim] for claim in uses}
    return [_drawing(group, uses, depth, verdicts) for group in distinct.values()]


def _drawing(
    claims: Sequence[str], uses: Mapping[str, Sequence[str]], depth: Mapping[str, int], verdicts: Mapping[str, Verdict]
) -> Drawing:
    feeds: dict[Slot, list[Slot]] = {}
    for claim in claims:
        feeds[claim, depth[claim]] = [(lemma, depth[claim] - 1) for lemma in uses.get(claim, ())]
        for lemma in uses.get(claim, ()):
            feeds |= {(lemma, column): [(lemma, column - 1)] for column in range(depth[lemma] + 1, depth[claim])}
    columns = defaultdict(list)
    for slot in feeds:
        columns[slot[1]].append(slot)
    middle: dict[Slot, float] = {}
    for column in sorted(columns):
        wanted = {slot: fmean([middle[each] for each in feeds[slot]] or [0]) for slot in columns[column]}
        floor = 1.0
        for slot in sorted(wanted, key=lambda slot: wanted[slot] if feeds[slot] else float("inf")):
            half = BOX_HEIGHT / 2 if depth[slot[0]] == column else 1
            middle[slot] = round(max(floor + half, wanted[slot]))
            floor = middle[slot] + half + GAP_Y
    pitch = BOX_WIDTH + GAP_X
    edges = []
    for (claim, column), sources in feeds.items():
        x, y = column * pitch + 1, middle[claim, column]
        onward = "" if depth[claim] == column else f"h{BOX_WIDTH}"
        edges += [
            f"M{x - GAP_X} {middle[source]}C{x - GAP_X // 2} {middle[source]} {x - GAP_X // 2} {y} {x} {y}{onward}"
            for source in sources
        ]
    boxes = [Box(c, verdicts[c], depth[c] * pitch + 1, middle[c, depth[c]] - BOX_HEIGHT / 2) for c in claims]
    return Drawing(
        tuple(boxes), tuple(edges), max(columns) * pitch + BOX_WIDTH + 2, max(middle.values()) + BOX_HEIGHT / 2 + 2
    )
