"""A witness for people: its values, its functions and both sides, as LaTeX."""

from contextlib import suppress
from decimal import Context as Decimals
from fractions import Fraction

from gmpy2 import mpq

from verify import terms as t
from verify.claims.result import Shown
from verify.kernel.evidence import Rejected, Samples, Witness
from verify.kernel.exact import reals
from verify.kernel.exact.grids import Grid
from verify.kernel.proof.models import described
from verify.kernel.proof.witness import check_witness
from verify.terms.printing.latex import latex

LONGEST_EXACT = 10  # digits of a denominator that is still worth reading
DIGITS = (6, 12, 30)


def show(claim: t.Claim, witness: Witness) -> Shown:
    finding = check_witness(claim, witness)
    listed = {name.family for name, _ in witness.values if isinstance(name, t.At) and isinstance(name.index, t.Num)}
    stepped = {each.of for each in t.walk(claim) if isinstance(each, t.Step | t.Subgradient)}
    values = described(witness.model, latex) if witness.model else []
    for name, value in sorted(witness.values, key=lambda pair: getattr(pair[0], "kind", "") != "count"):
        rest = isinstance(name, t.At) and isinstance(name.index, t.Sym) and name.family in listed
        values.append((r"\text{every other } " * rest + latex(name), latex(value)))
    for f, given in witness.functions:
        if isinstance(f, t.Region) and isinstance(given, Samples):
            corners = ", ".join(dict.fromkeys(latex(point) for point, _, _ in given.rows))
            values.append((latex(f), rf"\operatorname{{conv}}\left\{{{corners}\right\}}"))
        elif isinstance(given, Samples):
            for point, gradient, level in given.rows:
                at = rf"{latex(f)}\left({latex(point)}\right)"
                if isinstance(f, t.Function) and f.codomain != t.SCALAR:
                    values.append((at, latex(gradient)))
                else:
                    slope = rf"\text{{a subgradient in }} \partial {at}" if f in stepped else rf"\nabla {at}"
                    values += [(at, latex(level))] * ((at, latex(level)) not in values) + [(slope, latex(gradient))]
        else:
            values.append((f"{latex(f)}({', '.join(map(latex, given.params))})", latex(given.body)))
    sides = [[_side(side, digits) for side in (finding.left, finding.right)] for digits in DIGITS]
    left, right = next((pair for pair in sides if pair[0] != pair[1]), sides[0])  # enough digits to see a difference
    return Shown(tuple(values), left, right)


def _side(grid: Grid | None, digits: int) -> str | None:
    if grid is not None:
        with suppress(Rejected):
            rows = [" & ".join(_number(x, digits) for x in row) for row in grid]
            body = r" \\ ".join(rows)
            return body if len(grid) == len(grid[0]) == 1 else rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    return None


def _number(x: reals.Real, digits: int) -> str:
    """Exact where that is short; otherwise its first digits, followed by dots."""
    near = reals.middle(x)
    short = mpq(Fraction(int(near.numerator), int(near.denominator)).limit_denominator(10**LONGEST_EXACT))
    if reals.length(short) <= 8 * LONGEST_EXACT and reals.compare(x, "=", short):
        return latex(reals.form(short))
    rounded = Decimals(prec=digits).divide(int(near.numerator), int(near.denominator))
    mantissa, _, exponent = f"{rounded:g}".partition("e")
    return mantissa + r"\ldots" + (rf" \cdot 10^{{{int(exponent)}}}" if exponent else "")
