"""`verify recheck`: replay a results file with the kernel alone. The file is data, and none of it is trusted."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, TypeVar, get_args

from verify.claims.gate import CHECKED
from verify.claims.obligation import Verdict
from verify.claims.result import Sufficient
from verify.claims.settings import UsageError
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.meaning.point import holds
from verify.kernel.proof.check import Basis, check_proof
from verify.kernel.proof.grants import Grants
from verify.kernel.proof.hypotheses import conditions_of, where_it_has_a_value
from verify.kernel.proof.least import check_lower_end, claim_at, may_take
from verify.kernel.proof.tails import proviso
from verify.kernel.proof.witness import check_instance, check_witness
from verify.report.console import show
from verify.report.json import SCHEMA, certificate_fields, claim_fields, holds_if_fields, instance_fields
from verify.report.sides import says
from verify.report.statement import among_the_names, has_nothing_new, readable_claim, unseen_sizes
from verify.terms import FALSE, Claim, Node, Prop, ShapeError, Sym, conjuncts
from verify.terms.codec import RATIONAL, FormatError, decode
from verify.terms.printing.latex import latex
from verify.terms.stack import deeply

N = TypeVar("N", bound=Node)
Entry = Mapping[str, Any]


@dataclass(frozen=True)
class Replay:
    confirmed: Counter[str]  # by verdict
    unsupported: Counter[str]  # results whose verdict comes with no evidence, such as `tested`
    rejected: list[tuple[str, str]]  # the id of a claim, and why
    notes: list[tuple[str, str]]  # what a confirmed result takes for granted, or leaves unsaid


def run(path: Path) -> int:
    replay = deeply(recheck, deeply(read_entries, path))
    show((f"{name}: rejected: {why}", "red") for name, why in replay.rejected)
    show((f"{name}: {note}", None) for name, note in replay.notes)
    for heading, counts in (("Confirmed by the kernel", replay.confirmed), ("No evidence", replay.unsupported)):
        if counts:
            print(f"{heading}: {', '.join(f'{count:,} {verdict}' for verdict, count in counts.most_common())}")
    if replay.rejected:
        show([(f"FAILED: {len(replay.rejected):,} rejected", "red")])
    elif {*CHECKED, "suspect"}.isdisjoint(replay.confirmed + replay.unsupported):
        show([("FAILED: the file holds nothing that was checked", "red")])
    else:
        show([("PASSED: each verdict belongs to its statement and its evidence", "green")])
        return 0
    return 1


def read_entries(path: Path) -> list[Entry]:
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=_said_once)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is truncated or is not JSON: {error}") from error
    match content:
        case {"schema": schema} if type(schema) is not int or schema != SCHEMA:
            raise UsageError(f"{path} has the schema version {schema!r:.40}; this verify reads version {SCHEMA}")
        case {"schema": _, "results": list(entries)}:
            for number, entry in enumerate(entries, 1):
                if not (isinstance(entry, dict) and isinstance(entry.get("id"), str)):
                    raise UsageError(f"{path}: result number {number} has no id")
            return entries
    raise UsageError(f'{path} is not a results file of `verify check`: it needs "schema" and a list of "results"')


def _said_once(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two members with one name, a person would read the first and the kernel the last."""
    if len(found := dict(members)) < len(members):
        ((name, _),) = Counter(name for name, _ in members).most_common(1)
        raise ValueError(f"an object has the key {name!r:.40} twice")
    return found


def recheck(entries: list[Entry]) -> Replay:
    by_id = {entry["id"]: entry for entry in entries}
    repeated = [name for name, times in Counter(entry["id"] for entry in entries).items() if times > 1]
    faults = dict.fromkeys(repeated, "more than one result has this id")
    proved: dict[str, Claim] = {}
    granted: dict[str, Grants] = {}
    notes: list[tuple[str, str]] = []
    confirmed: Counter[str] = Counter()
    unsupported: Counter[str] = Counter()
    for name in _lemmas_first(by_id, faults):
        entry = by_id[name]
        try:
            lemmas = {lemma: _lemma(lemma, by_id, proved) for lemma in _lemmas_needed(entry)}
            claim, basis = _replay(entry, lemmas, {lemma: granted[lemma] for lemma in lemmas})
            unclear = [*_unclear(entry), *_unmet(entry), *_unmet(entry.get("suspect") or {})]
        except (Rejected, ValueError, ShapeError, RecursionError) as error:
            faults[name] = str(error)
            continue
        granted[name] = basis.granted
        unclear += [f"what it proves holds {proviso(basis.further)}"] if basis.further else []
        (confirmed if claim else unsupported)["suspect" if entry.get("suspect") else entry["verdict"]] += 1
        if claim and entry["verdict"] == "proved":
            proved[name] = claim
        notes += [(name, note) for note in (*unclear, *(_unsaid(entry, claim) if claim else ()))]
    rejected = [(name, faults[name]) for name in by_id if name in faults]
    return Replay(confirmed, unsupported, rejected, notes)


def _unsaid(entry: Entry, claim: Claim) -> Iterator[str]:
    if entry["verdict"] == "proved" and entry.get("instance") is None:
        yield "no instance is stored to show that its hypotheses can be met"
    if sizes := [each for each in unseen_sizes(claim) if each not in entry.get("sizes", ())]:
        yield f"its statement does not show that {', '.join(sizes)}"


def _unmet(holder: Entry) -> Iterator[str]:
    """A suggestion has no instance of its own, but the witness beside it will mostly do."""
    if holder.get("suggestion") is not None:
        try:
            check_instance(_node(holder["suggestion"]["claim"], Claim), _node(holder.get("witness"), Witness))
        except (Rejected, FormatError):
            yield "no stored point shows that the hypotheses of its suggestion can be met"


def _unclear(entry: Entry) -> Iterator[str]:
    """What an accepted entry says, where a name in its text could be taken for something else."""
    holders = {
        "its claim": entry,
        "its suggestion": entry.get("suggestion"),
        "the suggestion for its suspect": (entry.get("suspect") or {}).get("suggestion"),
        "the claim of its best constant": entry.get("best_constant") and entry["least"],
    }
    for role, holder in holders.items():
        if holder and holder.get("claim") is not None:
            clear = readable_claim(_node(holder["claim"], Claim))
            if not _agree(holder, clear):
                parts = (clear["statement"], *clear["definitions"], *clear["declarations"])
                yield f"a name in {role} may mislead, and it means {'; '.join(parts)}"
    if entry.get("holds_if") is not None:
        hypothesis = _node(entry["holds_if"]["hypothesis"], Prop)
        if (meant := among_the_names(hypothesis, _node(entry["claim"], Claim))) != latex(hypothesis):
            yield f"a name in the hypothesis of holds_if may mislead, and it means {meant}"


def _lemmas_needed(entry: Entry) -> list[str]:
    """A list of any other form is rejected later, when it is compared with what the certificate uses."""
    names = entry.get("lemmas") if entry.get("certificate") else None
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def _lemmas_first(by_id: Mapping[str, Entry], faults: dict[str, str]) -> list[str]:
    """The ids that have no fault yet. Those on a cycle get one."""
    while True:
        graph = {name: _lemmas_needed(entry) for name, entry in by_id.items() if name not in faults}
        try:
            return [name for name in TopologicalSorter(graph).static_order() if name in graph]
        except CycleError as error:
            cycle = error.args[1][::-1]
            faults |= dict.fromkeys(cycle, f"its lemmas form a cycle: {' uses '.join(cycle)}")


def _lemma(name: str, by_id: Mapping[str, Entry], proved: Mapping[str, Claim]) -> Claim:
    if name not in by_id:
        raise Rejected(f"its lemma {name} is missing from the file")
    if by_id[name].get("erratum"):
        raise Rejected(f"its lemma {name} is marked as an erratum")
    if name not in proved:
        raise Rejected(f"its lemma {name} is not proved")
    return proved[name]


def _replay(entry: Entry, lemmas: Mapping[str, Claim], granted: Mapping[str, Grants]) -> tuple[Claim | None, Basis]:
    """The claim, if evidence confirms its verdict and None if that has no evidence, and what its proof rests on."""
    basis = Basis((), (), ())
    beside: Grants = ()  # what the proofs that stand beside the verdict take to exist
    verdict, claim = entry.get("verdict"), _claim(entry)
    if verdict not in get_args(Verdict):
        raise Rejected(f"{verdict!r:.40} is not a verdict")
    if entry.get("suggestion") is not None:
        beside += _replay_suggestion(entry["suggestion"], claim)
    if entry.get("holds_if") is not None:
        beside += _replay_holds_if(None if verdict == "proved" else claim, entry["holds_if"])
    suspected = None if entry.get("suspect") is None else _replay_suspect(entry, claim)
    if (entry.get("suspect") or {}).get("suggestion") is not None:
        beside += _replay_suggestion(entry["suspect"]["suggestion"], claim)
    match claim, verdict, entry.get("certificate"), entry.get("witness"):
        case Claim(), "proved" | "ill-posed", certificate, None if certificate is not None:
            shown = claim if verdict == "proved" else claim.replace(goal=FALSE)
            basis = _replay_certificate(shown, entry, lemmas, granted)
            _same(entry, {"lemmas": sorted(basis.lemmas), "facts": sorted(basis.facts)}, "its certificate")
        case Claim(), "refuted" | "ill-posed", None, witness if witness is not None:
            _replay_witness(claim, verdict, witness)
        case (_, "tested" | "open" | "given", None, None) | (None, "ill-posed", None, None):
            claim = None  # where shapes disagree, there is no claim to have evidence about
        case None, _, _, _:
            raise Rejected(f"it is {verdict}, but its claim is missing")
        case _, _, None, None:
            raise Rejected(f"it is {verdict}, but its {'certificate' if verdict == 'proved' else 'witness'} is missing")
        case _, _, _, witness:
            raise Rejected(f"it is {verdict}, but it holds a {'certificate' if witness is None else 'witness'}")
    if entry.get("instance") is not None:
        _replay_instance(claim if verdict == "proved" else None, entry["instance"])
    elif claim and verdict == "proved":
        _refuse_false_hypotheses(claim)
    if entry.get("best_constant") is not None:
        _replay_best_constant(entry, claim if verdict == "proved" else None)
    return claim or suspected, replace(basis, further=tuple(dict.fromkeys(basis.further + beside)))


def _replay_suspect(entry: Entry, claim: Claim | None) -> Claim | None:
    """The claim, if a witness is stored against it. Where shapes disagree there is neither."""
    suspect = entry["suspect"]
    if entry["verdict"] != "open":
        raise Rejected(f"it is {entry['verdict']}, and only an open result can be a suspect")
    if not isinstance(suspect, dict) or not isinstance(suspect.get("reason"), str):
        raise Rejected("it is a suspect, but gives no reason")
    if (claim is None) != (suspect.get("witness") is None):
        raise Rejected(f"it is a suspect, but its {'claim' if claim is None else 'witness'} is missing")
    if claim is not None:
        _replay_witness(claim, None, suspect["witness"])
    return claim


def _replay_holds_if(claim: Claim | None, stored: object) -> Grants:
    if claim is None or not isinstance(stored, dict):
        raise Rejected("holds_if needs a claim that is not proved, and a hypothesis")
    try:
        hypothesis, proof = _node(stored.get("hypothesis"), Prop), _node(stored.get("certificate"), Proof)
        found = Sufficient(hypothesis, proof, _node(stored.get("instance"), Witness))
        basis = check_proof(found.added_to(claim), proof)
        check_instance(found.added_to(claim), found.instance)
    except (Rejected, FormatError) as error:
        raise Rejected(f"it is not proved under the hypothesis of holds_if: {error}") from error
    if not has_nothing_new(hypothesis, claim):
        raise Rejected("the hypothesis of holds_if has a variable or a definition that its claim does not show")
    _same(stored, holds_if_fields(found), "the evidence of holds_if")
    return basis.further


def _claim(holder: Entry) -> Claim | None:
    """The claim, once the formulas that people read are known to be this claim's."""
    claim = None if holder.get("claim") is None else _node(holder["claim"], Claim)
    fields = claim_fields(claim)
    earlier = not _agree(holder, fields)  # an earlier release told fewer names apart, and a note then does
    if claim and earlier:
        fields |= readable_claim(claim, earlier=True)
    _same(holder, fields, "the claim that the evidence is about")
    if "sizes" in holder:  # an earlier release listed fewer, and a note names the others
        stored = holder["sizes"] if isinstance(holder["sizes"], list) else []
        sizes = [each for each in unseen_sizes(claim, earlier=earlier) if each in stored] if claim else []
        _same(holder, {"sizes": sizes}, "the claim that the evidence is about")
    return claim


def _replay_certificate(
    claim: Claim, holder: Entry, lemmas: Mapping[str, Claim], granted: Mapping[str, Grants]
) -> Basis:
    proof = _node(holder.get("certificate"), Proof)
    try:
        basis = check_proof(claim, proof, lemmas, granted)
    except Rejected as error:
        raise Rejected(f"the certificate does not prove this claim: {error}") from error
    _same(holder["certificate"], certificate_fields(proof), "the certificate")
    return basis


def _replay_witness(claim: Claim, verdict: str | None, stored: Entry) -> None:
    witness = _node(stored, Witness)
    try:
        found = check_witness(claim, witness)
    except Rejected as error:
        raise Rejected(f"the witness does not refute this claim: {error}") from error
    if verdict not in (None, found.verdict):
        raise Rejected(f"it is {verdict}, but its witness makes it {found.verdict}")
    _same(stored, instance_fields(witness), "the witness")
    for field, side in (("left", found.left), ("right", found.right)):
        if not says(stored.get(field), side):
            raise Rejected(f'"{field}" does not match the witness')


def _refuse_false_hypotheses(claim: Claim) -> None:
    """The least that can be asked where no instance is stored."""
    if any(not each.free and holds(each) is False for each in conjuncts(*claim.hypotheses)):
        raise Rejected("one of its hypotheses is false, so it claims nothing")


def _replay_instance(proved: Claim | None, stored: Entry) -> None:
    if proved is None:
        raise Rejected("it holds an instance, but it is not proved")
    try:
        check_instance(proved, instance := _node(stored, Witness))
    except (Rejected, FormatError) as error:
        raise Rejected(f"its instance does not meet its hypotheses: {error}") from error
    _same(stored, instance_fields(instance), "the instance")


def _replay_suggestion(stored: object, written: Claim | None) -> Grants:
    try:
        if not isinstance(stored, dict) or (claim := _claim(stored)) is None:
            raise Rejected("its claim is missing")
        basis = _replay_certificate(claim, stored, {}, {})
        _refuse_false_hypotheses(claim)
        needed = {*conditions_of(claim.goal), *where_it_has_a_value(claim.goal)}
        if written is None or not set(claim.hypotheses) <= {*written.hypotheses, *needed}:
            raise Rejected("it assumes what its claim does not")
    except (Rejected, FormatError) as error:
        raise Rejected(f"its suggestion is not proved: {error}") from error
    return basis.further


def _replay_best_constant(entry: Entry, proved: Claim | None) -> None:
    match entry["best_constant"], entry.get("least"):
        case {"lower": str(lower), "upper": str(upper)}, dict(least) if all(map(RATIONAL.fullmatch, (lower, upper))):
            general, constant = _claim(least), _node(least.get("constant"), Sym)
        case _:
            raise Rejected("best_constant needs two rationals, and the claim that they are about")
    low, high = Fraction(lower), Fraction(upper)
    if general is None or low > high or not may_take(constant, high) or proved is not claim_at(general, constant, high):
        raise Rejected(f"best_constant is wrong: the result is not a proof of the bound at its upper end, {upper}")
    try:
        proof = None if least.get("certificate") is None else _node(least["certificate"], Proof)
        check_lower_end(general, constant, low, _node(least.get("witness"), Witness), proof)
    except (Rejected, FormatError) as error:
        raise Rejected(f"best_constant is wrong: its lower end, {lower}, is not confirmed: {error}") from error
    if proof is not None:
        _same(least["certificate"], certificate_fields(proof), "the certificate of the lower end")


def _node(holder: object, kind: type[N]) -> N:
    return decode(holder.get("nodes") if isinstance(holder, dict) else None, kind)


def _agree(stored: Entry, derived: Entry) -> bool:
    return all(stored.get(field) == value for field, value in derived.items())


def _same(stored: Entry, derived: Entry, origin: str) -> None:
    for field, value in derived.items():
        if stored.get(field) != value:
            raise Rejected(f'"{field}" does not match {origin}')
