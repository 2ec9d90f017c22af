"""Links that rest on what the reader inferred. Inference may excuse a formula, and never convicts it."""

from verify.search.inferred.grounds import grounds_of
from verify.search.inferred.inquiry import InferredInquiry
from verify.search.inferred.suspects import without_search

__all__ = ["InferredInquiry", "grounds_of", "without_search"]
