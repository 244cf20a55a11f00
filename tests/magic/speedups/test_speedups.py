from itertools import combinations, islice, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve.magic.dfs.reference import DepthFirst
from cpsolve.magic.puzzle import make_puzzle, obstacle, violations
from cpsolve.magic.speedups import cells, lagrangian, subsets, symmetry
from cpsolve.magic.speedups.remainder import Remainder
from cpsolve.run import Clock, Report
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles

DFS = DepthFirst(Clock(), Report())


@given(puzzles(orders=(3,)), st.randoms(use_true_random=True))
def test_the_filter_is_exactly_the_lightest_arrangement(puzzle, rng):
    grid = DFS.smallest(puzzle) or puzzle.numbers
    puzzle = puzzle.with_clues({cell: grid[cell] if cell < 4 else None for cell in range(9)})
    rest = Remainder.of(puzzle)
    multipliers = np.array([rng.randint(-1, 1) * rng.randint(1, 2**20) for _ in puzzle.lines])
    weights = (multipliers @ rest.lines).tolist()
    budget = sum(map(int.__mul__, multipliers.tolist(), rest.needs.tolist(), strict=True))
    expected = np.zeros((5, 5), dtype=bool)
    for order in permutations(range(5)):
        if sum(w * int(rest.values[j]) for w, j in zip(weights, order, strict=True)) <= budget:
            expected[range(5), order] = True
    assert (lagrangian.allowed(rest, multipliers) == expected).all()


def test_the_filter_stays_exact_past_64_bits():
    big = 10**15
    puzzle = make_puzzle([-big, -big + 1, -big + 2, -1, 0, 1, big - 2, big - 1, big])
    puzzle = puzzle.with_values(DFS.smallest(puzzle)[:2])
    allowed = lagrangian.allowed(Remainder.of(puzzle), np.array([2**20] + [0] * 7))
    for grid in DFS.solutions(puzzle):
        assert all(allowed[i, puzzle.unplaced.index(v)] for i, v in enumerate(grid[2:]))
    assert not allowed.all()


@pytest.mark.parametrize("bits", range(30, 50))
def test_the_filter_notices_a_difference_of_one_in_huge_values(bits):
    """The first cell needs the middle value, and the multiplier says that it can have no more."""
    values = np.array([0, 2**bits + 1, 2**bits + 2])
    rest = Remainder(np.array([[1, 0, 0]]), values[1:2], values)
    for multiplier in (2**20 - 1, 2**30 - 1):
        assert lagrangian.allowed(rest, np.array([multiplier]))[0].tolist() == [True, True, False]
    far = Remainder(rest.lines, np.array([1]), np.array([0, 1, 2**bits]))
    assert lagrangian.allowed(far, np.array([2**20]))[0].tolist() == [True, True, False]


def test_the_remainder_is_in_whole_steps():
    rest = Remainder.of(make_puzzle(range(3, 66, 7)))
    assert (rest.values.dtype, rest.needs.dtype) == (np.int64, np.int64)
    assert (rest.values.tolist(), set(rest.needs)) == (list(range(9)), {12})


def test_a_list_of_subsets_is_whole_or_not_given():
    puzzle = make_puzzle(range(1, 17))
    assert len(subsets.magic_subsets(puzzle, 86, Clock())) == 86
    assert subsets.magic_subsets(puzzle, 85, Clock()) is None
    assert len(subsets.magic_subsets(make_puzzle(range(1, 26)), 2000, Clock())) == 1394
    assert len(subsets.magic_subsets(make_puzzle(range(1, 37)), 40_000, Clock())) == 32_134


def test_the_bound_refutes_a_third_small_number_in_a_row_of_five():
    start = make_puzzle(range(1, 26))
    too_small = Remainder.of(start.with_values([1, 2, 12]))
    assert not lagrangian.allowed(too_small, lagrangian.propose(too_small, Clock())).any()
    assert lagrangian.propose(Remainder.of(start.with_values([1, 2, 13])), Clock()) is None


@given(puzzles())
def test_subsets_are_those_with_the_magic_sum(puzzle):
    every = set(combinations(sorted(puzzle.numbers), puzzle.order))
    expected = sorted(each for each in every if sum(each) == puzzle.total // puzzle.order)
    assert subsets.magic_subsets(puzzle, 2000, Clock()) == expected


@given(puzzles())
def test_symmetries_map_solutions_to_solutions(puzzle):
    for grid in islice(DFS.solutions(puzzle), 2):
        for sources in symmetry.symmetries(puzzle):
            assert not violations(puzzle, [grid[source] for source in sources])


@given(puzzles())
@settings(max_examples=scale_count(150))
def test_an_obstacle_is_never_wrong(puzzle):
    assert not (obstacle(puzzle) and DFS.find(puzzle))


@pytest.mark.parametrize(("order", "pandiagonal"), [(4, False), (5, True)])
def test_redundant_lines_are_combinations_of_the_real_ones(order, pandiagonal):
    puzzle = make_puzzle(range(order**2), pandiagonal=pandiagonal)

    def rank(lines):
        return np.linalg.matrix_rank([np.bincount(line.cells, minlength=25) for line in lines])

    redundant = list(cells.redundant_lines(puzzle))
    assert redundant
    assert rank([*puzzle.lines, *redundant]) == rank(puzzle.lines)


def test_clues_that_only_counting_refutes_need_no_solver():
    # The two rows need all of 91..100 between them, though either alone could do without 91.
    blank = [None] * 5
    clues = [[1, 4, 5, 8, 9, *blank], [2, 3, 6, 7, 10, *blank], *[blank * 2] * 8]
    tight = make_puzzle(range(1, 101), clues)
    search = by("auto", time_limit=30)
    assert search.smallest(tight.with_clues({20: 91})) is None
    assert search.report.stats.solver_calls == 0
