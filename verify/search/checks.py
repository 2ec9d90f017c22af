"""The kernel's checks of a point, counted by its size. They never stop a search, so what they accept is kept."""

from verify.kernel.evidence import Samples, Witness
from verify.kernel.exact.reals import Undecided
from verify.kernel.proof.witness import Finding, check_instance, check_witness
from verify.search.budget import count
from verify.terms import Claim, walk

FOR_NO_ANSWER = 1_500  # the kernel tries every precision before it gives up


def checked_witness(claim: Claim, witness: Witness) -> Finding:
    _count_size(claim, witness)
    try:
        return check_witness(claim, witness)
    except Undecided:
        count(FOR_NO_ANSWER)
        raise


def checked_instance(claim: Claim, witness: Witness) -> None:
    _count_size(claim, witness)
    try:
        check_instance(claim, witness)
    except Undecided:
        count(FOR_NO_ANSWER)
        raise


def _count_size(claim: Claim, witness: Witness) -> None:
    pairs = sum(len(given.rows) ** 2 for _, given in witness.functions if isinstance(given, Samples))
    count(3 * (pairs + sum(1 for _ in walk(claim, witness))))
