"""An improper integral of an unknown function is taken to converge only where the claim needs it to.

Any other might never do so, and then anything would follow. Nor need the claim's own converge at other values of its
symbols, or outside the premise that it stands under.
"""

from collections.abc import Iterator, Mapping, Sequence

from verify import terms as t
from verify.kernel.evidence import Fact, Known, Lemma, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.grants import Grants, NotGranted, new_symbols
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import statement_of
from verify.kernel.theory.integrands import may_be_improper
from verify.terms.node import nodes_in


class ImproperIntegrals:
    def __init__(self, proof: Proof, lemmas: Mapping[str, t.Claim]) -> None:
        self.lemmas, nodes = lemmas, list(t.walk(proof, *lemmas.values()))
        self.is_needed = any(isinstance(each, t.Integral) for each in nodes)
        self.means = [each for each in nodes if isinstance(each, Fact) and each.name == "mean by density"]

    def check(self, step: Proof, path: Sequence[Goal]) -> None:
        """`path` holds the goals from the claim's to that of this step."""
        if self.is_needed:
            brought = [each for arg in step.args for each in self._brought(path[-1].context, arg)]
            if self._is_too_much(brought, path):
                raise Rejected("the certificate brings in an improper integral of an unknown function")

    def check_lemma(self, use: Lemma, grants: Grants, path: Sequence[Goal]) -> None:
        """An integral of f is improper once g(x)/x stands for f(x), whether or not the lemma's statement shows it."""
        if self._is_too_much(grants, path):
            raise NotGranted(f"the proof of {use.id} brings in an improper integral of an unknown function")

    def _is_too_much(self, brought: Sequence[t.Node], path: Sequence[Goal]) -> bool:
        context = path[-1].context
        needs = [each for node in brought for each in (node, *context.domain.conditions(node))]
        if not any(_needs_more(context, each, frozenset()) for each in needs):
            return False
        granted = frozenset(self._granted(path))
        return any(_needs_more(context, each, granted) for each in needs)

    def _brought(self, context: Context, node: t.Node) -> Iterator[t.Node]:
        if isinstance(node, Fact | Lemma):
            yield statement_of(node, self.lemmas)
        if isinstance(node, t.Term | t.Prop):
            yield node
        elif not (node.binder or (isinstance(node, Known) and node.prop in context.hypotheses)):
            yield from (each for child in node.children for each in self._brought(context, child))

    def _granted(self, path: Sequence[Goal]) -> Iterator[t.Prop]:
        """The side conditions of a goal hold wherever its hypotheses do. So do those of a mean, as an integral."""
        context = path[-1].context
        found = [each for prop in context.hypotheses for each in context.domain.conditions(prop)]
        general: set[t.Node] = set()  # a symbol of that name was another one further up
        for k, (earlier, prop) in enumerate(reversed(path)):
            general |= new_symbols(earlier, prop) if k else set()
            if earlier.hypotheses.keys() <= context.hypotheses.keys():
                found += [each for each in context.domain.conditions(prop) if general.isdisjoint(each.free)]
        for each in (*context.hypotheses, *found):
            yield each
            while isinstance(each, t.Implies) and context.evident(each.premise):
                yield (each := each.conclusion)
        for cited in self.means:
            mean, integral = statement_of(cited, self.lemmas).children
            if not context.missing(mean) and isinstance(integral, t.Integral):
                yield t.Converges(integral)


def _needs_more(context: Context, whole: t.Node, granted: frozenset[t.Prop]) -> bool:
    """Whether it says that an improper integral, or a limit of one, has a value, other than as that is granted."""
    pending, seen = [(whole, frozenset[t.Node]())], set()
    while pending:
        node, bound = place = pending.pop()
        if place in seen or (node in granted and bound.isdisjoint(node.free)):
            continue
        seen.add(place)
        match node:
            case t.Converges(t.Integral() as u) if may_be_improper(u, context.domain.conditions):
                return True
            case t.Finite(limit) if any(_is_improper(context, each) for each in t.walk(limit)):
                return True
        bound = bound.union(nodes_in(getattr(node, node.binder))) if node.binder else bound
        pending += [(each, bound) for each in node.children]
    return False


def _is_improper(context: Context, node: t.Node) -> bool:
    return isinstance(node, t.Integral) and may_be_improper(node, context.domain.conditions)
