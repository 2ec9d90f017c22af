import sys

import pytest

from verify.terms.stack import deeply


def depth(n):
    return n and 1 + sum(map(depth, [n - 1]))  # through C, so that the stack itself grows


def test_deep_recursion_has_room_and_endless_recursion_is_an_error():
    limit = sys.getrecursionlimit()
    assert deeply(depth, 3_000) == 3_000
    with pytest.raises(RecursionError):
        deeply(depth, -1)
    assert sys.getrecursionlimit() == limit
