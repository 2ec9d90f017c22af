"""The verdicts of what was read."""

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide


def verdicts(obligations):
    return [decide(each, {}, Options(examples=10)).verdict for each in obligations]


def results_of(path, context=None):
    """In order, so that each link knows how its earlier steps fared."""
    results = {}
    for each in read_document(path, context):
        results[each.id] = decide(each, {step: results[step] for step in each.earlier_steps}, Options(examples=0))
    return list(results.values())
