"""Worst cases of first-order methods, by semidefinite programming, with exact certificates and witnesses."""

from verify.search.worst_case.constant import LeastConstant, least_constant, slack
from verify.search.worst_case.search import Outcome, examine, instance, is_fixed

__all__ = ["LeastConstant", "Outcome", "examine", "instance", "is_fixed", "least_constant", "slack"]
