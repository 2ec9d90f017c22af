from gmpy2 import mpq

from verify.search.elimination import Elimination
from verify.search.worst_case.exact import solve_near


def test_unknowns_are_given_in_terms_of_the_least():
    solved = Elimination().solve([{3: 1, 2: -1}, {2: 2, 1: 1, 0: -4}, {3: 2, 1: 1, 0: -4}, {1: 3, 0: -1, 4: 0}])
    assert solved == {3: {0: mpq(11, 6)}, 2: {0: mpq(11, 6)}, 1: {0: mpq(1, 3)}}


def test_a_solution_near_a_guess_moves_the_freest_unknown():
    assert solve_near([{0: 1, 1: 1, 2: -1}], [1, 1, 3], [0.1, 1, 0]) == [1, 2, 3]
    assert solve_near([{0: 1, 1: -1}, {0: 1, 2: -1}], [1, 2, 3], [1, 0, 0]) is None
