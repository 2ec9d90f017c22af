"""The lemma graph of a run: every claim once, under an id of its own, after the lemmas that it uses."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from verify.claims.gate import is_flagged
from verify.claims.obligation import Inference, InferredLine, Obligation
from verify.claims.result import Result
from verify.run.discovery import shown_path

Key = tuple[str, str]


class CycleError(Exception):
    """Claims that use each other as lemmas."""


class Graph:
    """Grows file by file. A lemma from a module that was not asked for joins the run, since its users rest on it."""

    def __init__(self) -> None:
        self._placed: dict[Key, Obligation] = {}
        self._by_id: dict[str, Obligation] = {}
        self._errata: dict[str, list[Obligation]] = {}  # the links of each formula that is marked as one

    def add(self, obligations: Iterable[Obligation]) -> list[Obligation]:
        """The obligations as the run knows them. A module that was imported twice still counts once."""
        return [self._place(obligation, ()) for obligation in obligations]

    def needed(self, obligations: Iterable[Obligation]) -> list[Obligation]:
        """The obligations in their own order, then whatever else it takes to judge them."""
        needed = list(obligations)
        seen = set(needed)
        for obligation in needed:
            grounds = (self._by_id[name] for name in rests_on(obligation))
            others = dict.fromkeys([*grounds, *self._errata.get(obligation.formula, ())])
            new = [other for other in others if other not in seen]
            seen.update(new)
            needed.extend(new)
        return needed

    def judged(self, obligation: Obligation, results: Mapping[str, Result]) -> Result:
        """An erratum mark is for a whole formula: once one link is caught, the others need not be false too."""
        result, links = results[obligation.id], self._errata.get(obligation.formula, ())
        excused = not is_flagged(result) and any(is_flagged(results[link.id]) for link in links)
        return replace(result, erratum=False) if excused else result

    def _place(self, obligation: Obligation, users: tuple[Key, ...]) -> Obligation:
        file = shown_path(obligation.file) if obligation.origin == "module" else obligation.file
        key = file, obligation.id
        if key in users:
            raise CycleError(" uses ".join(name for _, name in (*users[users.index(key) :], key)))
        if key not in self._placed:
            uses = [replace(use, lemma=self._place(use.lemma, (*users, key))) for use in obligation.hints.lemmas]
            hints = replace(obligation.hints, lemmas=tuple(uses))
            name = f"{file}:{obligation.id}" if obligation.id in self._by_id else obligation.id
            inference = obligation.inference and self._with_placed_steps(obligation.inference)
            placed = replace(obligation, id=name, file=file, hints=hints, inference=inference)
            self._placed[key] = self._by_id[name] = placed
            if obligation.erratum and obligation.formula:
                self._errata.setdefault(obligation.formula, []).append(self._placed[key])
        return self._placed[key]

    def _with_placed_steps(self, inference: Inference) -> Inference:
        """A link rests only on links before it, so that no verdict waits for itself."""

        def known(lines: tuple[InferredLine, ...]) -> tuple[InferredLine, ...]:
            return tuple(line if line.step in self._by_id else replace(line, step="") for line in lines)

        premises = tuple(line for line in inference.premises if not line.step or line.step in self._by_id)
        others = tuple(replace(other, lines=known(other.lines)) for other in inference.others)
        return replace(inference, lines=known(inference.lines), premises=premises, others=others)


def rests_on(obligation: Obligation) -> list[str]:
    """The ids of its lemmas, and of the earlier steps that it may use."""
    return [*(use.lemma.id for use in obligation.hints.lemmas), *obligation.earlier_steps]
