"""What occurs in a goal: its terms as they were written, and the atoms of its normal form."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from verify.kernel.algebra.rational import Atom, Value
from verify.kernel.algebra.signs import NONNEGATIVE, within
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.budget import spend
from verify.terms import Apply, At, Grad, Node, Rel, Sym, Term, walk

MOST_TERMS = 3000


def target_of(goal: Goal) -> Value:
    """The larger side of the goal minus the smaller."""
    return goal.context.algebra.value(margin(goal.prop)[0])


def is_nonnegative(context: Context, value: Value) -> bool:
    return within(context.algebra.table.of(value), NONNEGATIVE)


def relations(context: Context) -> list[Rel]:
    return [each for each in context.hypotheses if isinstance(each, Rel)]


def terms_in(context: Context, *roots: Node) -> list[Term]:
    """The terms with no bound variable, looking through definitions, recurrences and symbols with a known value."""
    found: dict[Term, None] = {}
    pending = list(roots)
    for root in pending:
        for node in walk(root):
            if isinstance(node, Term) and node not in found and node.free <= root.free and len(found) < MOST_TERMS:
                found[node] = None
                if isinstance(node, Sym | At | Apply) or (isinstance(node, Grad) and unfolded(node) is None):
                    with suppress(Rejected):
                        pending += [plain for plain in [context.algebra.leaf(node)] if isinstance(plain, Term)]
    spend(len(found))
    return list(found)


def distinct(context: Context, terms: Iterable[Term]) -> list[Term]:
    """The first way of writing each value, leaving out those that may have none."""
    found: dict[Atom, Term] = {}
    for each in terms:
        with suppress(Rejected):
            if not context.missing(each):
                found.setdefault(context.algebra.matrix(each), each)
    return list(found.values())


def atoms_in(*parts: object) -> list[Atom]:
    """The atoms of these values and of their atoms' arguments, outermost first."""

    def below(part: object) -> Iterator[Atom]:
        if isinstance(part, tuple):
            for each in part:
                yield from below(each)
        elif isinstance(part, Value | Atom):
            yield from part.atoms if isinstance(part, Value) else [part]

    found = list(dict.fromkeys(below(parts)))
    seen = set(found)
    for atom in found:
        for each in below(atom.args):
            if each not in seen:
                seen.add(each)
                found.append(each)
    return found
