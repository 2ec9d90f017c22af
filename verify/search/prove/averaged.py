"""What is sure of the iterates of a stochastic method, and what is assumed of its steps, as relations between means."""

from collections.abc import Iterator
from contextlib import suppress

from verify import terms as t
from verify.kernel.evidence import Fact, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove import classes, summed
from verify.search.prove.occurrences import distinct, terms_in


def is_a_random_run(context: Context) -> bool:
    return any(isinstance(each, t.Recurrence) and each.is_random for each in context.hypotheses)


def fresh_draws(context: Context) -> Iterator[Source]:
    for rule in [each for each in context.hypotheses if isinstance(each, t.Recurrence) and each.is_random]:
        with suppress(Rejected, t.ShapeError):
            start = context.algebra.leaf(rule.sequence[rule.first + rule.offset - 1])
            if isinstance(start, t.Term):
                statement_of(fact := Fact("fresh draw", (rule, start)), {})  # rejects other kinds of step
                yield fact


def facts(context: Context, terms: list[t.Term], given: tuple[t.Term, ...] = ()) -> Iterator[Source]:
    sure = context.sure
    members = [u for u in terms if isinstance(u, t.At) and u.is_random]
    assumed = list(_assumed(sure, members))
    terms = list(dict.fromkeys([*terms, *terms_in(sure, *assumed)]))
    functions = classes.members(sure, terms)
    sources = [*[each for f in functions for each in classes.textbook_facts(f)], *summed.facts(sure, terms)]
    rooms = [t.Norm(u) ** 2 for f in functions for u in classes.vectors(f)]
    rooms += [u for u in terms if isinstance(u, t.Pow) and isinstance(u.base, t.Norm)]
    for source in sources:
        with suppress(Rejected, t.ShapeError):
            rooms.append(margin(premises_and_conclusion(statement_of(source, {}))[1])[0])
    rooms += [margin(each)[0] for each in assumed if each.op != "="]
    for room in dict.fromkeys(rooms):
        yield Fact("positive mean", (t.Expectation(room, given),))
    vectors = [u for u in terms if isinstance(u, t.Sym | t.At | t.Grad) and u.shape[1] == 1]
    for stated in [each for each in assumed if each.op == "=" and not given]:
        if isinstance(mean := stated.left, t.Expectation) and mean.given:
            known = [u for u in vectors if u.shape == mean.shape and (not u.is_random or _is_given(u, mean))]
            yield from (Fact("tower", (mean.replace(operand=t.inner(mean.operand, u)),)) for u in known)


def _is_given(u: t.Term, mean: t.Expectation) -> bool:
    return u in mean.given or (isinstance(u, t.Grad) and u.at in mean.given)


def _assumed(sure: Context, members: list[t.At]) -> Iterator[t.Rel]:
    """The hypotheses on the conditional moments of a direction, at the steps whose directions are in use."""
    directions = [u for u in members if u.family not in sure.algebra.recurrences]
    for prop in sure.hypotheses:
        match prop:
            case t.Surely(t.ForAll(step, t.Rel(_, op)) as general) if step.kind != "real" and op != "!=":
                for index in distinct(sure, [u.index for u in directions if u.family in general.free]):
                    if isinstance(stated := general.at(index), t.Rel):
                        yield stated
