"""The cases of probability: their verdicts, the CPU time of each, and a replay of the stored results."""

import statistics
import tempfile
import time
import tomllib
from pathlib import Path

from verify.claims.options import Options
from verify.claims.result import Result
from verify.kernel.evidence import Proof, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_instance, check_witness
from verify.read import read_document
from verify.search.decide import decide
from verify.terms import Claim
from verify.terms.codec import decode, encode
from verify.terms.stack import deeply

CASES = Path(__file__).parents[1] / "tests" / "cases"
CAUGHT = ("refuted", "ill-posed")


def replay(result: Result) -> None:
    """From the stored form, by the kernel alone."""
    assert result.claim is not None
    claim = decode(encode(result.claim), Claim)
    if result.witness is not None:
        check_witness(claim, decode(encode(result.witness), Witness))
    elif result.certificate is not None and result.instance is not None:
        check_proof(claim, decode(encode(result.certificate), Proof))
        check_instance(claim, decode(encode(result.instance), Witness))


def measure(name: str, document: Path) -> None:
    cases, seconds, settled, replaying = tomllib.loads((CASES / name).read_text("utf-8"))["case"], [], [], 0.0
    for case in cases:
        document.write_text(f"<!-- verify\n{case['context']}-->\n\n$$\n{case['math']}$$\n", "utf-8")
        start = time.process_time()
        result = decide(read_document(document)[-1], {}, Options())
        seconds.append(time.process_time() - start)
        if result.verdict in (("proved",) if case["holds"] else CAUGHT):
            settled.append(case["holds"])
            replay(result)
            replaying += time.process_time() - start - seconds[-1]
        else:
            print(f"  {case['id']}: {result.verdict}: {result.reason}")
    true = sum(case["holds"] for case in cases)
    print(f"{name}: {sum(settled)} of {true} proved, {settled.count(False)} of {len(cases) - true} caught")
    print(f"  median {statistics.median(seconds):.2f} s, longest {max(seconds):.1f} s, in all {sum(seconds):.0f} s")
    print(f"  the kernel alone replays them in {replaying:.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for file in ("probability.toml", "statistics.toml"):
            deeply(measure, file, Path(folder) / "case.md")
