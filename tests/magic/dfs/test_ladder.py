"""The searches `brute` and `rows`, against the DFS and against a formula for their nodes."""

from itertools import permutations
from math import perm

import pytest
from hypothesis import given, settings

from cpsolve import InputError, TimeLimitError, magic
from cpsolve.magic.puzzle import make_puzzle
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles


def nodes(method, numbers):
    search = by(method)
    search.smallest(make_puzzle(numbers))
    return search.report.stats.dfs_nodes


def test_the_nodes_on_the_sample():
    assert (nodes("brute", range(1, 10)), nodes("rows", range(1, 10))) == (187_768, 2_605)


def test_brute_visits_each_start_of_a_permutation_up_to_the_answer():
    rank = list(permutations(range(1, 10))).index((2, 7, 6, 9, 5, 1, 4, 3, 8))
    starts = sum(rank // perm(9 - length) + 1 for length in range(1, 10))
    assert nodes("brute", range(1, 10)) == starts


@pytest.mark.parametrize("method", ["brute", "rows"])
@given(puzzle=puzzles(orders=(1, 2, 3, 3, 4)))
@settings(max_examples=scale_count(25))
def test_they_answer_as_the_dfs_does(method, puzzle):
    if square := by("dfs").smallest(puzzle):  # keep at most six cells open, to be quick
        cells = sum(square.rows, ())
        puzzle = puzzle.with_clues({cell: cells[cell] for cell in puzzle.open_cells[6:]})
    else:
        puzzle = puzzle.with_values(puzzle.unplaced[: max(0, len(puzzle.open_cells) - 6)])
    expected = list(by("dfs").solutions(puzzle))
    assert list(by(method).solutions(puzzle)) == expected
    assert by(method).count(puzzle) == len(expected)
    assert by(method).smallest(puzzle) == next(iter(expected), None)


@pytest.mark.parametrize("method", ["brute", "rows"])
def test_they_stop_at_the_time_limit_and_take_no_rules(method):
    with pytest.raises(TimeLimitError):
        magic.count(range(1, 26), method=method, time_limit=0.05)
    with pytest.raises(InputError, match="no model"):
        magic.solve(range(1, 10), method=method, rules=lambda model, x: None)
