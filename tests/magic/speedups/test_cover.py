"""The exact cover must find every square, or it would lose the smallest without a sign."""

from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from cpsolve.compare.magic.cases import complete
from cpsolve.magic.dfs.reference import DepthFirst
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.speedups import cover, subsets, wide_cover
from cpsolve.magic.speedups.candidate_lines import CandidateLines, count
from cpsolve.magic.speedups.question import Found, Impossible
from cpsolve.run import Clock, Report
from tests.depth import scale_count
from tests.magic.strategies import puzzles
from tests.support import SAGRADA, magic_cases, numbers_of

DFS = DepthFirst(Clock(), Report())


@pytest.fixture(
    autouse=True, params=[range(0), range(10**6)], ids=["in Python", "in NumPy"], scope="module"
)
def each_way_to_search(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cover, "WIDE", request.param)
        patch.setattr(cover, "EASY_NODES", 3)
        patch.setattr(wide_cover, "BATCH", 4)
        patch.setattr(wide_cover, "WEIGHED", 3)
        patch.setattr(wide_cover, "SHALLOW", 1)
        yield


def covered(puzzle, seed=0):
    listed = subsets.magic_subsets(puzzle, 10**4, Clock())
    candidates = CandidateLines(puzzle.numbers, listed)
    assert len(set(candidates.lines)) == count(puzzle.numbers, listed)
    *outcomes, last = cover.Cover(candidates, puzzle, Random(seed)).search()
    assert isinstance(last, Impossible)
    squares = [outcome.square for outcome in outcomes if isinstance(outcome, Found)]
    # A count removes duplicates only if some numbers are equal.
    assert puzzle.has_repeats or len(squares) == len(set(squares))
    return set(squares)


def test_cover_finds_each_square_once_with_clues_on_a_diagonal():
    puzzle = make_puzzle(range(1, 17)).with_clues({0: 1, 5: 6})
    assert covered(puzzle) == set(DFS.solutions(puzzle)) != set()


def test_vectorized_cover_never_chooses_a_padding_line():
    # The numbers 0 to 3 in a 2 × 2 grid. Row {0} and row {1, 2, 3} would cover them too.
    rows, columns = [0b0011, 0b1100, 0b1110], [0b0101, 0b1010]
    search = wide_cover.WideCover([rows, columns, [0b1001], [0b0110]], size=4)
    completions = filter(None, search.completions((0b1111, 0b1111)))
    assert [(sorted(r), sorted(c)) for r, c in completions] == [(rows[:2], columns)]
    assert not any(search.completions((0b0001, 0b0000)))


@pytest.mark.parametrize("shallow", [0, 5])
@given(puzzle=puzzles(orders=(3, 4, 4)))
@settings(max_examples=scale_count(12))
def test_it_finds_just_the_squares_that_dfs_does(shallow, puzzle):
    if puzzle.total % puzzle.order or len(puzzle.unplaced) > len(puzzle.open_cells):
        return  # arithmetic has refused these before any search
    puzzle = make_puzzle(puzzle.numbers, puzzle.rows(puzzle.clues))  # without the variants
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cover, "SHALLOW", shallow)
        assert covered(puzzle) == set(DFS._completions(puzzle))


@pytest.mark.parametrize(("numbers", "known"), [(range(1, 17), 7040), (SAGRADA, 1696)])
def test_known_counts(numbers, known):
    assert len(covered(make_puzzle(numbers))) == known


@pytest.mark.parametrize("numbers", [[1, 0, -1, 0, 2, -1, -2, 0, 1], [0, 1, 2] * 3])
def test_every_pair_of_clues_among_repeats(numbers):
    blank = make_puzzle(numbers)
    every = set(DFS.solutions(blank))
    for grid, cells in product(every, combinations(range(9), 2)):
        expected = {each for each in every if all(each[cell] == grid[cell] for cell in cells)}
        assert covered(blank.with_clues({cell: grid[cell] for cell in cells})) == expected


@pytest.mark.parametrize("seed", range(scale_count(12)))
def test_order_4_with_clues_on_repeats(seed):
    rng = Random(seed)
    grid = complete(4, [rng.randint(0, 4) for _ in range(8)])
    puzzle = make_puzzle(grid).with_clues({cell: grid[cell] for cell in rng.sample(range(16), 4)})
    assert covered(puzzle, seed) == set(DFS._completions(puzzle))


@pytest.mark.parametrize("name", ["n5-normal", "n5-mid50", "n5-rep2"])
@pytest.mark.parametrize("seed", range(scale_count(3)))
def test_order_5_with_scattered_clues(name, seed):
    case = magic_cases("magic-large")[name]
    answer = list(map(int, case["output"].split()[1:]))
    cells = Random(seed).sample(range(25), 8)
    puzzle = make_puzzle(numbers_of(case)).with_clues({cell: answer[cell] for cell in cells})
    assert covered(puzzle, seed) == set(DFS._completions(puzzle))


def test_the_wide_search_sees_every_word_and_every_number():
    """The only cover is past the first 64 lines of each family, and uses numbers past 32."""
    grid = np.arange(36).reshape(6, 6)[::-1]
    rng = Random(0)

    def line(numbers):
        return sum(1 << int(number) for number in numbers)

    rows, columns = [line(row) for row in grid], [line(column) for column in grid.T]
    decoys = [line([0, 35, *rng.sample(range(1, 32), 4)]) for _ in range(64)]
    kinds = [
        decoys + rows,
        decoys + columns,
        [line(grid.diagonal())],
        [line(grid[::-1].diagonal())],
    ]
    found = filter(None, wide_cover.WideCover(kinds, 36).completions((2**36 - 1, 2**36 - 1)))
    assert [list(map(set, each)) for each in found] == [[set(rows), set(columns)]]
