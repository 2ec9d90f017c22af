"""The page of `verify data`: the constants, the theorems that apply with the run under each, and the rest."""

from verify.apps.data.analysis import DataReport
from verify.apps.data.findings import findings, headline, outcome, standing
from verify.apps.data.guarantees import Guarantee
from verify.kernel.theory import opened
from verify.report.html.page import page

LOSS = r"f(w) = \sum_{i} \ln(1 + \exp(-y_i w^{\top} x_i))"
RIDGE = r" + \frac{\mu}{2} \lVert w \rVert^{2}"


def render_data(report: DataReport, file: str) -> str:
    applying = [each for each in report.guarantees if each.applies]
    excluded: dict[str, list[Guarantee]] = {}  # a theorem stands under each reason that rules it out
    for each in report.guarantees:
        for why in dict.fromkeys(unmet.why for unmet in each.unmet):
            excluded.setdefault(why, []).append(each)
    return page(
        "data.html",
        report=report,
        file=file,
        headline=headline(report),
        loss=LOSS + RIDGE * bool(report.mu),
        findings=findings(report),
        excluded=excluded,
        applying=[(each, opened(each.claim).goal, standing(each), outcome(each, report)) for each in applying],
    )
