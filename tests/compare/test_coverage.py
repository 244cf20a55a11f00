"""The default number of inputs has every kind, whatever the seed."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve.compare.digit.cases import DEEPEST
from cpsolve.compare.problems import DIGIT, MAGIC
from cpsolve.digit.puzzle import Puzzle
from cpsolve.magic.dfs.ladder import TreeSizes
from tests.depth import scale_count

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(("group", "edits"), list(zip(DEEPEST, [4, 4, 5, 5], strict=True)))
def test_the_deepest_puzzles_need_the_edits_that_the_benchmark_worked_out(group, edits):
    search = DIGIT.search()
    assert {search.repair(Puzzle(tuple(text.split()))).edits for text in group} == {edits}


@settings(max_examples=scale_count(10))
@given(seeds, st.booleans())
def test_digit_inputs_are_deep_long_and_related(seed, strict):
    inputs = list(DIGIT.inputs(100, seed, strict))
    assert all(puzzle.lengths_fit for puzzles in inputs for puzzle in puzzles)
    texts = {str(puzzle) for puzzles in inputs for puzzle in puzzles}
    assert all(texts.intersection(group) for group in DEEPEST)
    assert any(10 < len(puzzles) < 100 for puzzles in inputs)
    assert any(len(puzzles) > 100 for puzzles in inputs)

    pairs = [pair for puzzles in inputs if len(puzzles) < 5 for pair in permutations(puzzles, 2)]
    assert any(a == b for a, b in pairs)
    assert any(a != b and a.characters == b.characters for a, b in pairs)
    assert any(a != b and str(a).startswith(str(b)) for a, b in pairs)


@settings(max_examples=scale_count(3))
@given(seeds)
def test_strict_magic_inputs_have_each_kind_at_order_4(seed):
    inputs = [
        sorted(puzzle.numbers) for (puzzle,) in MAGIC.inputs(100, seed, True) if puzzle.order == 4
    ]
    assert list(range(1, 17)) in inputs
    assert any(sum(numbers) == 0 and len(set(numbers)) == 16 for numbers in inputs)
    assert any({-1, 0, 1} <= set(numbers) for numbers in inputs)
    assert any({-(10**8), 10**8} <= set(numbers) for numbers in inputs)


def test_some_magic_answer_starts_with_none_of_the_four_smallest_numbers():
    def smaller_than_first_cell(puzzle):
        first = MAGIC.search().smallest(puzzle).rows[0][0]
        return sum(number < first for number in puzzle.numbers)

    assert any(
        smaller_than_first_cell(puzzle) >= 4 for (puzzle,) in MAGIC.inputs(40, 1, strict=True)
    )


def test_by_default_no_input_is_harder_by_rows_than_1_to_16():
    def nodes(puzzle):
        square = sum(MAGIC.search().smallest(puzzle).rows, ())
        return sum(TreeSizes(puzzle, checks_rows=True).until(square))

    assert max(nodes(puzzle) for (puzzle,) in MAGIC.inputs(45, seed=1)) == 7_279_527
    assert any(nodes(puzzle) > 10**7 for (puzzle,) in MAGIC.inputs(45, 1, strict=True))
