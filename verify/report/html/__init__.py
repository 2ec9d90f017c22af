"""The HTML report: one file that needs no network."""

from verify.report.html.results import render

__all__ = ["render"]
