"""A proof checker for the mathematics of machine learning and optimisation. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.apps.code.check import check_code
    from verify.apps.data.analysis import check_data
    from verify.author.calculus import (
        blocks,
        diag,
        exists,
        hadamard,
        largest_eigenvalue,
        logsumexp,
        matrix_root,
        operator_norm,
        rows_of,
        softmax,
    )
    from verify.author.chance import (
        covariance,
        divergence,
        entropy,
        gamma,
        independent,
        integral,
        law,
        mean,
        probability,
    )
    from verify.author.methods import ConvexSet, is_subgradient, prox, subgradient
    from verify.author.notation import (
        Expr,
        Map,
        all_of,
        any_of,
        belongs,
        cases,
        derivative,
        dot,
        every,
        exp,
        for_all,
        grad,
        hessian,
        identity,
        iff,
        implies,
        inverse,
        log,
        max_of,
        maximum,
        min_of,
        minimizes,
        minimum,
        negated,
        norm,
        product_of,
        sqrt,
        sum_of,
        tends_to,
        trace,
    )
    from verify.author.theorem import Statement, Theorem
    from verify.terms import Prop, ShapeError

__all__ = [
    "ConvexSet",
    "Expr",
    "Map",
    "Prop",
    "ShapeError",
    "Statement",
    "Theorem",
    "all_of",
    "any_of",
    "belongs",
    "blocks",
    "cases",
    "check_code",
    "check_data",
    "covariance",
    "derivative",
    "diag",
    "divergence",
    "dot",
    "entropy",
    "every",
    "exists",
    "exp",
    "for_all",
    "gamma",
    "grad",
    "hadamard",
    "hessian",
    "identity",
    "iff",
    "implies",
    "independent",
    "integral",
    "inverse",
    "is_subgradient",
    "largest_eigenvalue",
    "law",
    "log",
    "logsumexp",
    "matrix_root",
    "max_of",
    "maximum",
    "mean",
    "min_of",
    "minimizes",
    "minimum",
    "negated",
    "norm",
    "operator_norm",
    "probability",
    "product_of",
    "prox",
    "rows_of",
    "softmax",
    "sqrt",
    "subgradient",
    "sum_of",
    "tends_to",
    "trace",
]

_HOMES = {
    **dict.fromkeys(("covariance", "divergence", "entropy", "gamma", "independent"), "author.chance"),
    **dict.fromkeys(("integral", "law", "mean", "probability"), "author.chance"),
    **dict.fromkeys(
        [
            "blocks",
            "diag",
            "exists",
            "hadamard",
            "largest_eigenvalue",
            "logsumexp",
            "matrix_root",
            "operator_norm",
            "rows_of",
            "softmax",
        ],
        "author.calculus",
    ),
    **dict.fromkeys(("ConvexSet", "is_subgradient", "prox", "subgradient"), "author.methods"),
    "Prop": "terms",
    "ShapeError": "terms",
    "Statement": "author.theorem",
    "Theorem": "author.theorem",
    "check_code": "apps.code.check",
    "check_data": "apps.data.analysis",
}


def __getattr__(name: str) -> Any:
    # pytest loads this package in every project, so nothing is imported until it is used.
    if name not in __all__:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(f"verify.{_HOMES.get(name, 'author.notation')}"), name)
