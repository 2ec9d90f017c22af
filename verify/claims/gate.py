"""The one rule that says whether a run passes. The command, pytest and every report apply it."""

from collections.abc import Sequence

from verify.claims.result import Result

CAUGHT = ("refuted", "ill-posed")
CHECKED = ("proved", "tested", *CAUGHT)
STRENGTH = ("open", "tested", "proved")


def is_flagged(result: Result) -> bool:
    return result.verdict in CAUGHT or result.suspect


def failure(result: Result, require: str | None = None, strict: bool = False) -> str | None:
    """Why this result fails the gate, or None if it does not."""
    if result.inconsistent:
        other = (
            "sympy disagrees with a proof" if result.sympy == "disagrees" else "it accepted both a proof and a witness"
        )
        return f"verify contradicted itself: {other}"
    if result.crashed:
        return "verify crashed on this claim"
    if result.erratum:
        return None if is_flagged(result) else f"marked as a known erratum, but it is {result.verdict}"
    if result.verdict in CAUGHT:
        return f"it is {result.verdict}"
    if result.suspect and strict:
        return "it is a suspect"
    if result.verdict == "given" or result.skipped:
        return None
    floor = result.expect or ("proved" if result.origin == "module" else require or "open")
    if STRENGTH.index(result.verdict) < STRENGTH.index(floor):
        return f"it is {result.verdict}, and must be {floor}"
    return None


def checked(results: Sequence[Result]) -> int:
    """How many results say something about whether their claim is true."""
    return sum(result.verdict in CHECKED or result.suspect for result in results)


def passes(
    results: Sequence[Result],
    require: str | None = None,
    problems: Sequence[object] = (),
    strict: bool = False,
    allow_empty: bool = False,
) -> bool:
    """No result fails, every file could be read, and something was checked."""
    return (
        (allow_empty or checked(results) > 0)
        and not problems
        and not any(failure(result, require, strict) for result in results)
    )


def excuse(result: Result) -> str | None:
    """For a result that does not fail: why a test report should not count it as a pass either."""
    if result.erratum:
        return f"known erratum, {result.label}: {result.reason}"
    return None if result.verdict in CHECKED else f"{result.label}: {result.reason}"
