"""The context lines that a reason recommends, as a comment that works when it is pasted into the document."""

import re
from pathlib import PurePath

from verify.claims.result import Result

LINES = re.compile(r"; add a context line such as: (.+)", re.DOTALL)
MARK = re.compile(r"mark it `(\w+)`")


def reason_and_comment(result: Result) -> tuple[str, str]:
    """The reason without the lines, and the comment, which is empty if there is no such advice."""
    if result.origin != "document":
        return result.reason, ""
    if found := LINES.search(result.reason):
        return result.reason[: found.start()], _comment(re.split(r"(?<!\\); (?=[a-z]+ )", found[1]), result.file)
    found = MARK.search(result.reason)
    return result.reason, _comment([found[1]], result.file) if found else ""


def _comment(lines: list[str], file: str) -> str:
    match PurePath(file).suffix.lower():
        case ".tex":
            return "".join(f"% verify: {line}\n" for line in lines)
        case ".rst":
            return "".join(f".. verify: {line}\n\n" for line in lines)
        case ".context":
            return "".join(f"{line}\n" for line in lines)
    return "\n".join(["<!-- verify", *lines, "-->\n"])
