"""JUnit XML: a suite for each file, and a case for each claim."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.claims import gate
from verify.claims.outcome import Outcome
from verify.claims.result import Result
from verify.report.console import printable
from verify.report.terminal import details


def render_junit(outcome: Outcome) -> str:
    cases: dict[str, list[Element]] = {}
    for result in outcome.results:
        cases.setdefault(result.file, []).append(_case(result, outcome))
    for problem in outcome.problems:
        case = _element("testcase", name="load", classname=problem.file, file=problem.file, line=problem.line)
        case.append(_element("error", problem.message, message=problem.message))
        cases.setdefault(problem.file, []).append(case)
    if outcome.empty:
        case = _element("testcase", name="something is checked", classname="verify")
        SubElement(case, "failure", message="nothing was checked")
        cases.setdefault("verify", []).append(case)
    root = Element("testsuites", name="verify", time=f"{outcome.seconds:.3f}")
    for file, members in cases.items():
        root.append(suite := _element("testsuite", name=file))
        suite.extend(members)
    for group in (root, *root):
        for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
            group.set(total, str(len(list(group.iter(tag)))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, outcome: Outcome) -> Element:
    place = {"classname": result.file, "file": result.file, "line": result.line}
    case = _element("testcase", None, name=result.id, **place, time=f"{result.seconds:.3f}")
    if outcome.failure(result):
        lines = details(result, outcome.settings)
        tag = "error" if result.crashed or result.inconsistent else "failure"
        case.append(_element(tag, "\n".join(lines), message=lines[0], type=result.label))
    elif remark := gate.excuse(result):
        body = "\n".join(details(result, outcome.settings)) if result.suspect else None
        case.append(_element("skipped", body, message=remark))
    return case


def _element(tag: str, body: str | None = None, **attributes: object) -> Element:
    element = Element(tag, {name: printable(str(value)) for name, value in attributes.items()})
    element.text = body and printable(body)
    return element
