"""A Gram matrix of a certificate, as the squares that it stands for or with its parts named."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel.evidence import Gram, Square, Summand
from verify.report.html.steps import Latex, Words, listed
from verify.terms import ONE, Add, Term, term

LONGEST_NUMBER, LARGEST = 10**5, 8
MATRIX, VECTOR = r"\mathsf{S}", r"\mathsf{v}"


def as_squares(summand: Summand) -> list[Summand]:
    """The same sum by completing squares, if its numbers stay short."""
    gram = next((each for each in summand.factors if isinstance(each, Gram)), None)
    if gram is None or len(gram.vectors) > LARGEST:
        return [summand]
    others = tuple(each for each in summand.factors if each is not gram)
    rows, squares = [list(row) for row in gram.matrix], []
    for k in range(len(rows)):
        if pivot := rows[k][k]:
            shares = [entry / pivot for entry in rows[k]]
            if not all(map(_is_short, (pivot, *shares))):
                return [summand]
            parts = [_scaled(share, vector) for share, vector in zip(shares, gram.vectors, strict=True) if share]
            root = Add(tuple(parts)) if len(parts) > 1 else parts[0]
            weight = term(pivot) if summand.weight is ONE else _scaled(pivot, summand.weight)
            squares.append(Summand(weight, (*others, Square(root))))
            rows = [[entry - row[k] * share for entry, share in zip(row, shares, strict=True)] for row in rows]
    return squares


def _is_short(number: Fraction) -> bool:
    return max(abs(number.numerator), number.denominator) < LONGEST_NUMBER


def _scaled(share: Fraction, vector: Term) -> Term:
    return -_scaled(-share, vector) if share < 0 else vector if share == 1 else term(share) * vector


def quadratic_form(gram: Gram) -> str:
    return rf"\sum_{{i,j=1}}^{{{len(gram.vectors)}}} {MATRIX}_{{ij}} \langle {VECTOR}_i, {VECTOR}_j \rangle"


def legend(gram: Gram) -> Words:
    """What the letters of `quadratic_form` are."""
    vectors = listed((Latex(f"{VECTOR}_{{{k}}}"), " = ", each) for k, each in enumerate(gram.vectors, 1))
    words = ("Here ", *vectors, ", and ", Latex(MATRIX), " is a positive semidefinite matrix")
    if len(gram.vectors) > LARGEST or any(abs(entry) > 10**300 for row in gram.matrix for entry in row):
        return (*words, ", whose exact entries are in the JSON.")
    rows = r" \\ ".join(" & ".join(rf"\text{{{float(entry):.3g}}}" for entry in row) for row in gram.matrix)
    rounded = Latex(rf"\begin{{bmatrix}} {rows.replace('-', '−')} \end{{bmatrix}}")
    return (*words, ", exact in the JSON and to three digits ", rounded, ".")
