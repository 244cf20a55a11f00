"""The nodes that are counted are the nodes that the searches visit."""

from hypothesis import given, settings

from cpsolve.magic.dfs.ladder import TreeSizes
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving.search import Search
from tests.depth import scale_count
from tests.magic.strategies import puzzles


def counted(puzzle, method):
    square = Search("dfs").smallest(puzzle)
    return sum(TreeSizes(puzzle, method == "rows").until(square and sum(square.rows, ())))


@given(puzzles(orders=(1, 2, 3, 3)))
@settings(max_examples=scale_count(25))
def test_against_the_searches(puzzle):
    for method in ["rows", "brute"] if len(puzzle.open_cells) < 8 else ["rows"]:
        search = Search(method)
        search.smallest(puzzle)
        assert counted(puzzle, method) == search.report.stats.dfs_nodes


def test_the_totals_that_the_write_ups_programs_reach():
    assert counted(make_puzzle(range(1, 10)), "brute") == 187_768
    assert counted(make_puzzle(range(1, 17)), "rows") == 7_279_527
    assert counted(make_puzzle(range(1, 17)), "brute") == 219_821_703_751
