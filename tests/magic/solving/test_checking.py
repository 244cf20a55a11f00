"""Checking a full or nearly full square, and the bounded search for clues that conflict."""

import pytest
from hypothesis import given, settings

from cpsolve import TimeLimitError, magic
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving import reasons
from cpsolve.magic.solving.clue_faults import clue_fault
from cpsolve.magic.solving.search import Search
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles
from tests.support import magic_cases


def as_clues(rows):
    return "\n".join(" ".join(map(str, row)) for row in rows)


def square_of_order(n):
    return [list(row) for row in magic.find(range(1, n * n + 1)).rows]


@given(puzzles(orders=(3, 3, 4)))
@settings(max_examples=scale_count(100))
def test_arithmetic_blames_only_clues_that_have_no_square(puzzle):
    for each in (puzzle, puzzle.with_clues({1: puzzle.numbers[0], 2: puzzle.numbers[1]})):
        if clue_fault(each):
            assert by("dfs").count(each, 1) == 0


@pytest.mark.parametrize("row", [(1, 2, None, None), (15, 16, None, None), (1, 2, 15, None)])
def test_a_line_that_can_just_reach_its_sum_is_no_fault(row):
    assert clue_fault(make_puzzle(range(1, 17), [row, *[[None] * 4] * 3])) is None


def test_two_swapped_cells_name_their_columns(cli):
    case = magic_cases("stumbles")["full-square-two-cells-swapped"]
    code, out, err = cli(*case["arguments"], stdin=case["input"])
    assert (code, out) == (1, "")
    assert "column 2 sums to 204, not 175; column 6 sums to 146, not 175" in err


@pytest.mark.parametrize("n", [5, 12, 20])
def test_a_wrong_square_is_explained_with_no_model(cli, monkeypatch, n):
    rows = square_of_order(n)
    monkeypatch.setattr(Search, "_load", None)
    lost = rows[0][0]
    rows[0][0] = rows[1][1]
    code, _, err = cli("magic", "--order", n, "--clues", "-", stdin=as_clues(rows))
    assert (code, f"{rows[1][1]} is repeated, and {lost} is missing" in err) == (1, True)


def test_a_right_square_is_printed_back(cli):
    rows = square_of_order(12)
    expected = f"870\n{as_clues(rows)}\n"
    assert cli("magic", "--clues", "-", stdin=as_clues(rows))[:2] == (0, expected)
    rows[3] = ["*"] * 12
    assert cli("magic", "--clues", "-", stdin=as_clues(rows))[:2] == (0, expected)


def test_one_mistyped_number_blames_its_own_lines():
    rows = square_of_order(5)
    rows[0][1] += 100
    puzzle = make_puzzle([cell for row in rows for cell in row], rows)
    assert clue_fault(puzzle).text == "row 1 sums to 165, not 65; column 2 sums to 165, not 65"


def test_the_search_for_a_conflict_has_a_limit_of_its_own(monkeypatch):
    allowed = []

    def never_done(search, puzzle):
        allowed.append(search.clock.seconds_left)
        raise TimeLimitError("out of time")

    monkeypatch.setattr(Search, "find", never_done)
    told = []
    clues = [[2, None, None], [None, 4, None], [None] * 3]
    assert magic.solve(range(1, 10), clues=clues, trace=told.append) is None
    assert max(allowed) <= reasons.SECONDS
    assert any("some of these may not be needed" in line for line in told)
