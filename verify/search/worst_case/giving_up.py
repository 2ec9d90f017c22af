"""Where the search stops, and how it says why."""

MOST_POINTS = 100
MOST_POINTS_SEARCHED = 1200  # over all the values of the parameters that are tried
MOST_PRODUCTS = 3_500  # over all the constraints of one program; the solver holds a few matrices with a row for each


class Unsupported(Exception):
    """The claim is not linear in function values and inner products of finitely many points."""


class GaveUp(Exception):
    """The claim is of the right kind, but the search cannot finish. The message is a sentence for the user."""
