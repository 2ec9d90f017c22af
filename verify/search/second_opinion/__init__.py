"""sympy's opinion of a proved equation. It shares nothing with the kernel's algebra, and makes no verdict."""

from verify.search.second_opinion.opinion import with_second_opinion

__all__ = ["with_second_opinion"]
