"""Why a document, or one formula in it, could not be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.read.tex.tokens import Token


class DocumentError(Exception):
    """A file that cannot be read at all. The message names the file, the line where known, and the cause."""


class Unreadable(ValueError):
    """Mathematics with no certain meaning. It leaves a claim open."""

    def __init__(self, cause: str, at: Token | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.at = at

    def __str__(self) -> str:
        return self.cause if self.at is None else f"{self.cause} (line {self.at.line}, column {self.at.column})"


class Undeclared(Unreadable):
    """A name that no context line declares."""

    def __init__(self, name: str, declaration: str, at: Token) -> None:
        super().__init__(f"{name} is not declared", at)
        self.name, self.declaration = name, declaration

    def __str__(self) -> str:
        return super().__str__() + f"; add a context line such as: {self.declaration}" * bool(self.declaration)


class Inherited(Unreadable):
    """A use of a name whose context line is unreadable."""


class Misfit(Unreadable):
    """Shapes that disagree under this reading."""


class Mismatch(Misfit):
    """Shapes that disagree under every reading. It makes a claim ill-posed."""


class PastLimit(Unreadable):
    """Input beyond one of the stated limits."""
