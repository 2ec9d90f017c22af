"""A witness must meet every hypothesis that was stated, and not only those that seemed to bear on its claim."""

from contextlib import suppress

from verify import terms as t
from verify.kernel.evidence import Rejected, Witness
from verify.search.checks import checked_witness
from verify.search.schedule import Schedule


def extends(witness: Witness, claim: t.Claim, set_aside: tuple[t.Prop, ...], schedule: Schedule) -> bool:
    """Whether the kernel confirms the witness against all the hypotheses, once the other variables have values too."""
    if not set_aside:
        return True
    mentioned = t.And(set_aside).free
    shared = [t.Rel(name, "=", value) for name, value in witness.values if name in mentioned and name.is_scalar]
    rest = schedule.instance(t.Claim((*set_aside, *shared), t.FALSE))
    if rest is not None:
        own = {name.family if isinstance(name, t.At) else name for name, _ in witness.values}
        values = [pair for pair in rest.values if getattr(pair[0], "family", pair[0]) not in own]
        functions = dict(rest.functions) | dict(witness.functions)
        proofs = [pair for pair in rest.proofs if pair[0].free.isdisjoint(dict(witness.functions))]
        whole = Witness((*witness.values, *values), tuple(functions.items()), (*witness.proofs, *proofs))
        with suppress(Rejected):
            checked_witness(t.Claim((*claim.hypotheses, *set_aside), claim.goal), whole)
            return True
    return False
