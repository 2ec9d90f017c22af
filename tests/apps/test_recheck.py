"""`verify recheck` accepts what `verify check` wrote, and names the claim after any alteration.

To write the stored sample anew: cd tests/samples && verify check . --no-cache --json schema-1.json
"""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from verify import terms as t
from verify.apps.recheck import read_entries, recheck, run
from verify.claims.result import Sufficient
from verify.claims.settings import UsageError
from verify.kernel.evidence import Lemma, Proof, Summand, Witness
from verify.report.json import certificate_fields, claim_fields, holds_if_fields, instance_fields
from verify.terms import ONE, ZERO, Claim, Definition, Norm, Sym, rel, zero
from verify.terms.codec import decode
from verify.terms.printing.latex import latex_declarations
from verify.terms.stack import deeply

RELEASED = Path(__file__).parents[1] / "released"
SAMPLES = Path(__file__).parents[1] / "samples"
AM_GM, QUARTIC, DESCENT, FALSE, NO_VALUE = (
    f"lemmas.{name}" for name in ("am_gm", "quartic", "descent", "too_strong", "no_value")
)
SLIP, LEAST, CONTRADICTORY = "notes.md:7", "notes.md:17", "notes.md:26"


@pytest.fixture(scope="module")
def written(shared_project):
    shutil.copytree(SAMPLES, shared_project.folder, dirs_exist_ok=True)
    done = shared_project.verify("check", ".", "--json", "out.json", "--examples", "20")
    assert done.returncode == 0, done.stdout
    return shared_project.read("out.json")


@pytest.fixture
def entries(written):
    return {entry["id"]: entry for entry in json.loads(written)["results"]}


def rejected(entries):
    return dict(recheck(list(entries.values())).rejected)


def claim_of(entry):
    return decode(entry["claim"]["nodes"], Claim)


def by_lemma(name):
    """The fields of a result that is proved by a lemma with the same statement."""
    proof = Proof("combine", (ONE, Summand(ONE, (Lemma(name),))))
    return {"certificate": certificate_fields(proof), "lemmas": [name], "facts": []}


def test_fresh_and_stored_results_are_accepted(entries):
    for replay in (recheck(list(entries.values())), recheck(read_entries(SAMPLES / "schema-1.json"))):
        assert replay.rejected == []
        assert (replay.confirmed, replay.unsupported) == ({"proved": 4, "refuted": 2, "ill-posed": 2}, {"open": 1})


@pytest.mark.parametrize(
    ("name", "change", "why"),
    [
        (AM_GM, {"verdict": "refuted"}, "holds a certificate"),
        (DESCENT, {"verdict": "ill-posed"}, "does not prove"),
        (DESCENT, {"verdict": "tested"}, "holds a certificate"),
        (DESCENT, {"verdict": "true"}, "not a verdict"),
        (FALSE, {"verdict": "proved"}, "holds a witness"),
        (FALSE, {"verdict": "open"}, "holds a witness"),
        (FALSE, {"verdict": "ill-posed"}, "makes it refuted"),
        (NO_VALUE, {"verdict": "refuted"}, "makes it ill-posed"),
        ("lemmas.remark", {"verdict": "proved"}, "claim is missing"),
        (FALSE, {"witness": None}, "witness is missing"),
        (NO_VALUE, {"witness": None}, "witness is missing"),
        (FALSE, {"witness": {}}, "expected the rows of a Witness"),
        (CONTRADICTORY, {"certificate": None}, "is missing"),
        (DESCENT, {"certificate": None}, "certificate is missing"),
        (DESCENT, {"certificate": {"nodes": [["__import__", "os"]]}}, "not a known kind"),
        (DESCENT, {"statement": "1 = 2"}, '"statement" does not match'),
        (DESCENT, {"declarations": []}, '"declarations" does not match'),
        (DESCENT, {"definitions": ["f(x) := 0"]}, '"definitions" does not match'),
        (DESCENT, {"claim": None}, "does not match"),
        (DESCENT, {"facts": []}, '"facts" does not match'),
        (LEAST, {"best_constant": {"lower": "1/7", "upper": "1/7"}}, "upper end"),
        (LEAST, {"best_constant": {"lower": "1/5", "upper": "1/6"}}, "best_constant is wrong"),
        (LEAST, {"best_constant": {"lower": 0.1, "upper": "1/6"}}, "two rationals"),
        (LEAST, {"least": None}, "best_constant needs"),
        (DESCENT, {"instance": instance_fields(Witness(()))}, "instance does not meet"),
        (FALSE, {"instance": instance_fields(Witness(()))}, "it is not proved"),
    ],
)
def test_an_altered_field_is_rejected(entries, name, change, why):
    entries[name] |= change
    assert why in rejected(entries)[name]


def test_evidence_moved_to_another_claim(entries):
    entries[DESCENT] |= {field: entries[AM_GM][field] for field in ("certificate", "facts", "lemmas")}
    entries[AM_GM] |= {"verdict": "refuted", "certificate": None, "witness": entries[FALSE]["witness"]}
    found = rejected(entries)
    assert "certificate does not prove this claim" in found[DESCENT]
    assert "witness does not refute this claim" in found[AM_GM]


def test_a_statement_or_hypothesis_changed_in_both_its_forms(entries):
    entries[AM_GM] |= claim_fields(claim_of(entries[FALSE]))
    descent = claim_of(entries[DESCENT])
    entries[DESCENT] |= claim_fields(descent.replace(hypotheses=descent.hypotheses[:-1]))
    found = rejected(entries)
    assert "does not prove" in found[AM_GM]
    assert "does not prove" in found[DESCENT]


def test_what_people_read_of_the_evidence_is_checked_too(entries):
    entries[FALSE]["witness"]["values"]["a"] = "12345"
    entries[DESCENT]["certificate"]["steps"] = ["obvious"]
    assert rejected(entries) == {
        FALSE: '"values" does not match the witness',
        DESCENT: '"steps" does not match the certificate',
    }


def test_a_lemma_must_be_there_proved_and_no_erratum(entries):
    entries["user"] = entries[AM_GM] | {"id": "user"} | by_lemma(AM_GM)
    assert rejected(entries) == {}
    entries[AM_GM]["erratum"] = True
    assert "is marked as an erratum" in rejected(entries)["user"]
    entries[AM_GM] |= {"erratum": False, "verdict": "tested", "certificate": None}
    assert rejected(entries)["user"] == f"its lemma {AM_GM} is not proved"
    del entries[AM_GM]
    assert rejected(entries)["user"] == f"its lemma {AM_GM} is missing from the file"
    entries["user"]["lemmas"] = []
    assert "does not prove" in rejected(entries)["user"]


def test_a_false_claim_cannot_rest_on_itself(entries):
    false = entries[FALSE] | {"verdict": "proved", "erratum": False, "witness": None}
    for name, lemma in {"egg": "hen", "hen": "egg", "self": "self", "heir": "egg"}.items():
        entries[name] = false | {"id": name} | by_lemma(lemma)
    found = rejected(entries)
    assert all("cycle" in found[name] for name in ("egg", "hen", "self"))
    assert found["heir"] == "its lemma egg is not proved"


def test_an_id_used_twice(entries):
    assert "more than one" in rejected(entries | {"copy": entries[FALSE] | {"id": AM_GM}})[AM_GM]


def test_a_suggestion_must_be_proved(entries):
    entries[SLIP]["suggestion"] |= claim_fields(claim_of(entries[FALSE]))
    assert "suggestion is not proved" in rejected(entries)[SLIP]


@pytest.mark.parametrize(("zero", "is_rejected"), [(ZERO, True), (Sym("q") - Sym("q"), False)])
def test_a_suggestion_that_may_claim_nothing_is_rejected_or_named(entries, zero, is_rejected):
    empty = Claim((rel(zero, "!=", 0),), rel(1 / zero, "=", 1 / zero))
    entries[SLIP]["suggestion"] |= claim_fields(empty) | {"certificate": certificate_fields(Proof("evident"))}
    replay = recheck([entries[SLIP]])
    assert bool(replay.rejected) == is_rejected
    assert any("hypotheses of its suggestion" in note for _, note in replay.notes) != is_rejected


def test_an_instance_must_meet_the_hypotheses_and_print_as_it_is(entries):
    instance = decode(entries[DESCENT]["instance"]["nodes"], Witness)
    values = tuple((name, ZERO if getattr(name, "name", "") == "L" else value) for name, value in instance.values)
    forged = entries[DESCENT] | {"instance": instance_fields(instance.replace(values=values))}
    assert "instance does not meet" in rejected({DESCENT: forged})[DESCENT]
    entries[DESCENT]["instance"]["values"]["L"] = "12345"
    assert rejected(entries) == {DESCENT: '"values" does not match the instance'}


def test_a_proof_without_an_instance_is_named_and_accepted(entries, tmp_path, capsys):
    assert recheck(list(entries.values())).notes == []
    entries[DESCENT]["instance"] = None
    (tmp_path / "r.json").write_text(json.dumps({"schema": 1, "results": list(entries.values())}))
    assert run(tmp_path / "r.json") == 0
    assert capsys.readouterr().out.startswith(f"{DESCENT}: no instance")


def test_sizes_that_a_file_leaves_out_are_named_and_others_are_rejected():
    claim, size = Claim((), rel(Norm(zero((2, 2))), "=", 0)), r"\mathbf{0} \in \mathbb{R}^{2 \times 2}"
    proof = {"certificate": certificate_fields(Proof("evident")), "lemmas": [], "facts": []}
    entry = {"id": "a", "verdict": "proved", **claim_fields(claim), **proof}
    for sizes, is_named in (({}, True), ({"sizes": []}, True), ({"sizes": [size]}, False)):
        replay = recheck([entry | sizes])
        assert not replay.rejected and any(size in note for _, note in replay.notes) == is_named
    for sizes in ([size, "n = 1"], size, None):
        assert recheck([entry | {"sizes": sizes}]).rejected


def test_the_hypothesis_of_holds_if_is_what_it_reads_as():
    x = Sym("x")
    claim = Claim((), rel(x, ">", 1))
    entry = {"id": "a", "verdict": "open", **claim_fields(claim)}
    for subject, least, is_forged in ((x, 1, False), (Definition("x", (), x - 1)(), 0, True)):
        found = Sufficient(rel(subject, ">", least), Proof("evident"), Witness(((x, ONE + ONE),)))
        rejections = recheck([entry | {"holds_if": holds_if_fields(found)}]).rejected
        assert ["does not show" in why for _, why in rejections] == [True] * is_forged


def test_a_name_in_holds_if_that_may_mislead_is_explained():
    x, euler = Sym("x"), t.Func("exp", ONE)
    for other, notes in (("y", []), ("e", [r"x > \exp(1)"])):
        claim = Claim((rel(Sym(other), ">", 0),), rel(x, ">", euler))
        found = Sufficient(claim.goal, Proof("evident"), Witness(((x, 3 * ONE), (Sym(other), ONE))))
        replay = recheck([{"id": "a", "verdict": "open", **claim_fields(claim), "holds_if": holds_if_fields(found)}])
        assert not replay.rejected and [note.split(" means ")[1] for _, note in replay.notes] == notes


@pytest.mark.parametrize(
    ("side", "statement", "definitions", "meant"),
    [
        (Definition("a", (), t.Func("exp", ONE))() + Sym("e"), "a + e", ["a := e"], r"a := \exp(1)"),
        (Sym("L") * (Sym("x") + t.Function("L", t.SCALAR)(1)), "L (x + L(1))", [], r"\text{name 1: L}(1)"),
        (t.Function(r"\Gamma", t.SCALAR)(t.Special("gamma", ONE)), r"\Gamma(\Gamma(1))", [], r"\text{name 1: Gamma}"),
        (Definition("g", (Sym(r"\pi"),), t.Pi())(1), "g(1)", [r"g(\pi) := \pi"], r"g(\text{name 1: pi})"),
    ],
    ids=range(4),
)
def test_the_text_of_an_earlier_release_is_accepted_and_explained(side, statement, definitions, meant):
    claim = Claim((), rel(side, "=", side))
    proof = {"certificate": certificate_fields(Proof("evident")), "lemmas": [], "facts": []}
    entry = {"id": "a", "verdict": "proved", **claim_fields(claim), **proof}
    assert not any("mislead" in note for _, note in recheck([entry]).notes)
    declared = latex_declarations(claim)
    stored = entry | {"statement": f"{statement} = {statement}", "definitions": definitions, "declarations": declared}
    replay = recheck([stored])
    assert not replay.rejected and meant in replay.notes[0][1]
    assert recheck([stored | {"statement": f"{statement} = 0"}]).rejected


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_what_a_release_wrote_is_accepted_for_ever(path):
    stored = read_entries(path)
    replay = deeply(recheck, stored)
    assert replay.rejected == []
    assert replay.confirmed == Counter(each["verdict"] for each in stored if each["certificate"] or each["witness"])


def test_a_best_constant_needs_a_certificate_that_fits(entries):
    entries[LEAST]["least"]["certificate"] = certificate_fields(Proof("evident"))
    assert "every smaller constant" in rejected(entries)[LEAST]


def test_a_best_constant_needs_its_witness(entries):
    assert entries[LEAST]["best_constant"] == {"lower": "1/6", "upper": "1/6"}
    entries[LEAST]["least"]["witness"] = entries[FALSE]["witness"]
    assert "lower end" in rejected(entries)[LEAST]


@pytest.mark.parametrize("junk", [0, "x", [], [[]], {"nodes": 1}, {"nodes": [[]]}, True])
def test_no_field_of_the_wrong_type_crashes_it_or_passes_for_evidence(entries, junk):
    for name, field in [
        (AM_GM, "certificate"),
        (AM_GM, "claim"),
        (AM_GM, "verdict"),
        (FALSE, "witness"),
        (DESCENT, "instance"),
        (LEAST, "least"),
        (LEAST, "best_constant"),
        (SLIP, "suggestion"),
    ]:
        assert name in rejected({name: entries[name] | {field: junk}})


def test_the_command_names_the_claim(written, tmp_path, capsys):
    file = tmp_path / "results.json"
    file.write_text(written.replace('"verdict": "refuted"', '"verdict": "proved"', 1), encoding="utf-8")
    assert run(file) == 1
    assert capsys.readouterr().out.startswith(f"{FALSE}: rejected")
    file.write_text('{"schema": 1, "results": []}')
    assert run(file) == 1


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda text: text[: len(text) // 2], "is truncated"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "schema version 2"),
        (lambda text: '{"schema": 1, "data": {}}', "not a results file"),
        (lambda text: '{"schema": 1, "results": [3]}', "result number 1 has no id"),
        (lambda text: text.replace('{"id"', '{"statement": "1 = 2", "id"', 1), "the key 'statement' twice"),
        (lambda text: "[" * 100_000, "not JSON"),
    ],
)
def test_a_file_that_cannot_be_used(written, tmp_path, alter, message):
    (tmp_path / "results.json").write_text(alter(written), encoding="utf-8")
    with pytest.raises(UsageError, match=message):
        run(tmp_path / "results.json")
