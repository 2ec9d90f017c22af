"""A finished run: what the terminal and the report files are made from."""

from dataclasses import dataclass

from verify.claims import gate
from verify.claims.document import Document
from verify.claims.result import Result
from verify.claims.settings import Settings


@dataclass(frozen=True)
class Problem:
    """A file that gave no claims, with the exit status that this calls for."""

    file: str
    message: str  # names the file, the line where known, and the cause
    status: int
    line: int = 1


@dataclass(frozen=True)
class Outcome:
    results: tuple[Result, ...]
    problems: tuple[Problem, ...]
    settings: Settings
    seconds: float = 0.0
    documents: tuple[Document, ...] = ()  # only for the HTML report

    @property
    def passes(self) -> bool:
        return not (self.failures or self.problems or self.empty)

    @property
    def empty(self) -> bool:
        """Whether the run fails for having checked nothing."""
        return not (gate.checked(self.results) or self.settings.allow_empty)

    @property
    def status(self) -> int:
        if any(result.crashed or result.inconsistent for result in self.results):
            return 3
        return max((problem.status for problem in self.problems), default=0 if self.passes else 1)

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if self.failure(result)]

    @property
    def suspects(self) -> list[Result]:
        """Those that the gate lets pass."""
        return [result for result in self.results if result.suspect and not (result.erratum or self.failure(result))]

    def failure(self, result: Result) -> str | None:
        return gate.failure(result, self.settings.require, self.settings.strict)
