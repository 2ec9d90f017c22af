"""The page of `verify data`: the constants, then each theorem with the run under its bound."""

from verify.apps.data.analysis import DataReport
from verify.apps.data.findings import findings, headline, outcome, standing
from verify.kernel.theory import opened
from verify.report.html.page import page

LOSS = r"f(w) = \sum_{i} \ln(1 + \exp(-y_i w^{\top} x_i))"
RIDGE = r" + \frac{\mu}{2} \lVert w \rVert^{2}"


def render_data(report: DataReport, file: str) -> str:
    return page(
        "data.html",
        report=report,
        file=file,
        headline=headline(report),
        loss=LOSS + RIDGE * bool(report.mu),
        findings=findings(report),
        theorems=[(each, opened(each.claim).goal, standing(each), outcome(each, report)) for each in report.guarantees],
    )
