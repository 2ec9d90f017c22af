"""Random claims with random points to put to the kernel as witnesses."""

from benchmarks.derivations.formulas import Formulas, N, d, k
from benchmarks.derivations.proposals import constant, hypothesis
from verify import terms as t
from verify.kernel.evidence import Samples, Witness
from verify.kernel.theory import opened


def claim_and_point(g: Formulas) -> tuple[t.Claim, Witness]:
    goal = g.statement(g.pick(1, 2, 2, 3))
    others = [g.recurrence(), g.statement(2), g.of_kind(g.pick(t.Has, t.Minimizes, t.ForAll), t.SCALAR, 2)]
    hypotheses = tuple(g.pick(hypothesis(g, goal), *others) for _ in range(g.pick(0, 1, 1, 2)))
    claim = opened(t.Claim(hypotheses, goal))
    variables = t.variables(claim)
    sizes = {each: t.term(g.pick(1, 1, 2)) for each in variables if isinstance(each, t.Sym) and each.kind == "count"}
    unused = {d: t.term(2), N: t.term(2)}  # a formula or a bound symbol may still have these sizes
    sizes = unused | sizes
    g.size = t.substitute(t.Sym("", (g.size, 1)), sizes).shape[0]

    def value(shape: t.Shape, kind: t.Kind = "real") -> t.Term:
        return constant(g, t.substitute(t.Sym("", shape, kind), sizes))

    def closed(node: t.Node) -> t.Node:
        symbols = [each for each in t.variables(node) if isinstance(each, t.Sym) and each.kind != "count"]
        return t.substitute(node, {each: value(each.shape, each.kind) for each in symbols})

    values = {each: sizes.get(each) or value(each.shape, each.kind) for each in variables if isinstance(each, t.Sym)}
    for family in [each for each in variables if isinstance(each, t.Family)]:
        rules = [each for each in claim.hypotheses if isinstance(each, t.Recurrence) and each.sequence is family]
        listed = range(family.first, rules[0].first + rules[0].offset if rules else 3)
        values |= {family[index]: value(family.size) for index in listed}
        if not rules or g.chance(0.2):
            values[family[k]] = g.pick(t.ONE, k, 1 / (k + 1), t.term(-1) ** k) * value(family.size)
    functions = []
    for f in [each for each in variables if isinstance(each, t.Function)]:
        points = dict.fromkeys(given for name, given in values.items() if name.shape == f.domain and not given.free)
        table = Samples(tuple((point, value(f.domain), g.number()) for point in list(points)[: g.pick(1, 2, 3)]))
        formula = closed(g.definition(t.substitute(f, sizes).domain, 2))
        functions.append((f, g.pick(table, formula)))
    return claim, Witness(tuple(values.items()), tuple(functions))
