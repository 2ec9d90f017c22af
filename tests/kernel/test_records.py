"""The kernel knows what has a record, and rejects all else."""

from dataclasses import MISSING, dataclass, fields

import pytest

from verify import Theorem, belongs, dot, exp, grad, maximum
from verify import terms as t
from verify.kernel.evidence import Instance, Known, Lemma, Proof, Rejected, Samples, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_instance, check_witness
from verify.kernel.theory import CLASSES, OPERATORS, records
from verify.read import read_claim
from verify.search.stress.classes import RULES
from verify.terms.codec import decode, encode
from verify.terms.printing.latex import latex_declarations

x, y, z = map(t.Sym, "xyz")
f = t.Function("f", t.SCALAR)
FLAT = Samples(((t.ZERO, t.ZERO, t.ZERO),))


@dataclass(frozen=True, eq=False)
class StrangeTerm(t.Term):
    operand: t.Term


@dataclass(frozen=True, eq=False)
class StrangeOperation(t.Operation):
    operand: t.Term


@dataclass(frozen=True, eq=False)
class StrangeStatement(t.Prop):
    subject: t.Term


UNKNOWN = [
    t.Rel(StrangeTerm(x), "=", StrangeTerm(x)),
    t.Rel(StrangeOperation(x), "=", StrangeOperation(x)),
    StrangeStatement(x),
    t.Is(x, "lucky"),
    t.Has(f, "lucky"),
    t.Has(f, "smooth"),
    t.Has(f, "convex", t.ONE),
]


@pytest.mark.parametrize("prop", UNKNOWN, ids=range(len(UNKNOWN)))
def test_what_has_no_record_is_neither_assumed_nor_met(prop):
    with pytest.raises(Rejected):
        check_proof(t.Claim((prop,), prop), Proof("evident"))
    for function in (FLAT, t.Definition("", (z,), z**2)):
        with pytest.raises(Rejected):
            check_instance(t.Claim((prop,), t.FALSE), Witness(((x, t.ONE),), ((f, function),)))


def test_every_operator_of_the_syntax_has_a_record():
    kinds = {kind.__name__ for kind in t.Operation.__subclasses__() if kind.__module__.startswith("verify.")}
    assert kinds - {"Func"} | set(t.ELEMENTARY) == set(OPERATORS)


def test_every_function_class_has_a_float_rule():
    assert RULES.keys() == CLASSES.keys()


@pytest.mark.parametrize("kind", [records.Operator, records.Quality, records.FunctionClass, records.TrustedFact])
def test_a_record_has_no_optional_field(kind):
    assert {each.default for each in fields(kind)} == {MISSING}


def test_a_table_is_no_witness_for_a_class_without_a_test():
    table = Witness((), ((f, FLAT),))
    check_instance(t.Claim((t.Has(f, "convex"),), t.FALSE), table)
    with pytest.raises(Rejected, match="no known test"):
        check_instance(t.Claim((t.Has(f, "quasiconvex"),), t.FALSE), table)


@pytest.mark.parametrize(("body", "member"), [(z**3, True), (z**2, True), (-(z**2), False), (t.Func("cos", z), False)])
def test_a_formula_is_a_quasiconvex_witness_only_if_it_is_quasiconvex(body, member):
    claim, witness = t.Claim((t.Has(f, "quasiconvex"),), t.FALSE), Witness((), ((f, t.Definition("", (z,), body)),))
    try:
        met = check_witness(claim, witness).verdict == "refuted"
    except Rejected:
        met = False
    assert met == member


def test_a_class_with_a_record_works_in_modules_and_documents(judge):
    setting = Theorem("Quasiconvex")
    g, (u, v) = setting.function("g", quasiconvex=True, differentiable=True), setting.vector("u", "v")
    assert judge(setting, g(u / 3 + 2 * v / 3) <= maximum(g(u), g(v))).verdict == "proved"
    assert judge(setting, dot(grad(g)(v), u - v) <= 0, assuming=[g(u) <= g(v)]).verdict == "proved"
    assert judge(setting, g(u / 2 + v / 2) <= (g(u) + g(v)) / 2).verdict == "refuted"
    s = setting.real("s")
    assert judge(setting, belongs(setting.define("h", s, -exp(s)), quasiconvex=True)).verdict == "proved"
    assert judge(setting, belongs(setting.define("h", s, -(s**2)), quasiconvex=True)).verdict == "refuted"
    read = read_claim("f(0) = f(0)", r"let f : \mathbb{R} \to \mathbb{R} be quasiconvex")
    assert [each.property for each in read.hypotheses] == ["quasiconvex"]


def test_a_variable_is_replaced_only_by_something_of_its_type():
    noise, pair = t.Sym("X", nature="random"), t.Function("F", t.SCALAR, (2, 1))
    region, plane = t.Region("C", t.SCALAR), t.Region("D", (2, 1))

    def applies(lemma, old, new):
        try:
            check_proof(
                t.Claim((), t.TRUE),
                Proof("use", (Lemma("l", ((old, new),)),), (Proof("evident"),)),
                {"l": lemma},
                {"l": ()},
            )
        except Rejected:
            return False
        return True

    def same(u):
        return t.Claim((), t.Rel(u, "=", u))

    inside = t.Claim((), t.Implies(t.FALSE, t.Belongs(x, region)))
    assert [applies(same(noise), noise, x), applies(same(x), x, noise)] == [True, False]
    assert [applies(same(pair(x)), pair, pair.replace(name="G")), applies(same(pair(x)), pair, f)] == [True, False]
    assert not applies(inside, region, plane)
    general = t.ForAll(z, t.Rel(z, "=", z))
    with pytest.raises(Rejected):
        check_proof(
            t.Claim((general,), t.TRUE), Proof("use", (Instance(Known(general), (noise,)),), (Proof("evident"),))
        )


def test_maps_sets_and_random_values_are_stored_printed_and_proved():
    noise, pair, region = t.Sym("X", nature="random"), t.Function("F", t.SCALAR, (2, 1)), t.Region("C", (2, 1))
    claim = t.Claim((t.Belongs(pair(2 * noise), region),), t.Belongs(pair(noise + noise), region))
    check_proof(claim, Proof("evident"))
    with pytest.raises(Rejected):
        check_proof(claim.replace(goal=t.Belongs(pair(noise), region)), Proof("evident"))
    assert decode(encode(claim), t.Claim) is claim
    assert encode(x) == [["Sym", "x", [1, 1], "real"]]
    assert latex_declarations(claim) == [
        r"F : \mathbb{R} \to \mathbb{R}^{2}",
        r"X \in \mathbb{R} \text{ is random}",
        r"C \subseteq \mathbb{R}^{2}",
    ]


def test_what_is_evident_has_a_reason():
    smooth = t.Has(f, "smooth", x)
    context = Context((t.rel(x, ">", 0), t.rel(y, "<", 0), smooth))
    assert context.explained(t.rel(x, ">", 0)).ground == "hypothesis"
    assert context.explained(t.rel(x + x, "=", 2 * x)).ground == "identity"
    assert context.explained(t.Has(f, "differentiable")) == ("notion", (smooth,))
    ground, because = context.explained(t.rel(x * y, "<", 0))
    assert (ground, set(because)) == ("signs", {t.rel(x, ">", 0), t.rel(y, "<", 0)})
    assert context.explained(t.rel(x * y, ">", 0)) is None
