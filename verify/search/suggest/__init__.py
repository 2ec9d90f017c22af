"""What would make a false claim true: a small edit, or a natural hypothesis. Only what the kernel proves is offered."""

from verify.search.suggest.hypotheses import likely_hypotheses, sufficient
from verify.search.suggest.repairs import Suggestion, suggestion

__all__ = ["Suggestion", "likely_hypotheses", "sufficient", "suggestion"]
