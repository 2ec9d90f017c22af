"""What a document assumes of a set with only a name bears on each integral over it."""

import pytest

from verify import terms as t
from verify.read import read_document


@pytest.mark.parametrize(("region", "count"), [(r"\Omega", 2), ("D", 0)])
def test_a_hypothesis_on_its_size_is_kept_though_it_shares_no_variable(tmp_path, region, count):
    context = rf"""<!-- verify
let c \in \mathbb{{R}}
assume \int_{region} 1 \, dx = c
assume c \le 1
-->
"""
    formula = r"$$\int_\Omega (f(x) + 1) \, dx \le \int_\Omega f(x) \, dx + 1$$"
    (path := tmp_path / "a.md").write_text(f"{context}\n{formula}\n", "utf-8")
    (obligation,) = read_document(path)
    assert sum(t.Sym("c") in each.free for each in obligation.claim.hypotheses) == count
