from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings

from cpsolve import SolverError, magic
from cpsolve.magic.puzzle import make_puzzle, violations
from cpsolve.magic.solving import reasons
from cpsolve.magic.solving.by_model import ByModel
from cpsolve.magic.solving.search import Search
from tests.depth import scale_count, thorough_only
from tests.magic.strategies import by, puzzles
from tests.support import SAGRADA, magic_cases, numbers_of

JUDGE = magic_cases("magic-judge")
LARGE = magic_cases("magic-large")
SLOW = {"n9-normal", "n10-normal", "n11-normal", "n12-normal"}
HARD_FILES = ["magic-cliffs", "magic-random", "magic-rules", "order-7-irregular"]
HARD = {**magic_cases(file) for file in HARD_FILES}
OUT_OF_REACH = {"ultramagic-6-sparse"}
FORMULATIONS = ["plain", "cells", "subsets", "bounds"]


def judge_output(case, method="auto"):
    square = magic.solve(numbers_of(case), method=method)
    return square and f"{square}\n"


@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_judge_cases(method):
    for name, case in JUDGE.items():
        assert judge_output(case, method) == case["output"], name


@thorough_only
@pytest.mark.parametrize("method", ["plain", "cells", "subsets", "bounds", "propagate"])
def test_judge_cases_with_each_other_method(method):
    for name, case in JUDGE.items():
        assert judge_output(case, method) == case["output"], name


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[thorough_only] * (name in SLOW)) for name in LARGE]
)
def test_large_cases(name):
    assert judge_output(LARGE[name]) == LARGE[name]["output"]


@thorough_only
@pytest.mark.parametrize("name", sorted(HARD.keys() - OUT_OF_REACH))
def test_hard_cases(cli, name):
    case = HARD[name]
    arguments = case.get("arguments", ["magic"])
    if "rules" in case:
        Path("r.py").write_text(case["rules"])
        arguments = [*arguments, "--rules", "r.py"]
    assert cli(*arguments, stdin=case["input"]).out == (case["output"] or "")


@given(puzzles())
@settings(max_examples=scale_count(30))
def test_every_formulation_finds_the_square_that_dfs_does(puzzle):
    expected = by("dfs").smallest(puzzle)
    for method in FORMULATIONS:
        assert by(method).smallest(puzzle) == expected, method


@given(puzzles())
@settings(max_examples=scale_count(20))
def test_every_formulation_counts_and_lists_as_dfs_does(puzzle):
    expected = list(by("dfs").solutions(puzzle))
    assert by("dfs").count(puzzle) == len(expected)
    for method in ["cells", "subsets"] + ["plain"] * (puzzle.order < 4):
        assert by(method).count(puzzle) == len(expected), method
        assert list(by(method).solutions(puzzle)) == expected, method


def test_against_every_permutation():
    numbers = [1, 0, -1, 0, 2, -1, -2, 0, 1]
    lines = ["012", "345", "678", "036", "147", "258", "048", "246"]
    grids = set(permutations(numbers))
    wanted = sorted(g for g in grids if all(sum(g[int(c)] for c in line) == 0 for line in lines))
    assert len(wanted) == 4
    for method in Search.methods:
        assert [sum(s.rows, ()) for s in magic.solutions(numbers, method=method)] == wanted


def test_the_input_on_which_a_fixed_search_order_is_not_minimal():
    square = magic.solve([2, -8, 1, -7, 11, -9, 12, 3, 13])
    assert square.rows == ((-8, 11, 3), (13, 2, -9), (1, -7, 12))


@pytest.mark.parametrize(
    ("numbers", "variants", "expected"),
    [
        (range(1, 10), {}, 8),
        (range(1, 17), {}, 7040),
        (SAGRADA, {}, 1696),
        (range(1, 17), {"pandiagonal": True}, 384),
        (range(1, 17), {"associative": True}, 384),
        (range(1, 17), {"pandiagonal": True, "associative": True}, 0),
        (range(1, 26), {"pandiagonal": True, "associative": True}, 128),
        (range(1, 37), {"pandiagonal": True}, 0),
        (range(1, 37), {"associative": True}, 0),
    ],
)
def test_known_counts(numbers, variants, expected):
    assert magic.count(numbers, **variants) == expected


@pytest.mark.parametrize("method", ["auto", "plain", "dfs"])
def test_a_count_stops_at_its_limit(method):
    assert [magic.count(range(1, 10), limit=k, method=method) for k in (3, 8, 9)] == [3, 8, 8]


def test_listing_walks_on_from_the_smallest_square_of_order_5():
    first_six = [[1, 2, 13, 24, 25], [3, *[None] * 4], *[[None] * 5] * 3]
    expected = list(magic.solutions(range(1, 26), clues=first_six, method="dfs", limit=3))
    assert len(expected) == 3
    assert list(magic.solutions(range(1, 26), limit=3)) == expected


@given(puzzles(orders=(3, 3, 4)))
def test_a_conflict_is_minimal(puzzle):
    wrong = puzzle.with_clues({cell: puzzle.numbers[cell] for cell in (0, 1, 4, 5)})
    if by("dfs").count(wrong, 1):
        wrong = wrong.with_clues(dict.fromkeys(range(puzzle.order), max(puzzle.numbers) + 1))
    *_, smallest = reasons.smaller_conflicts(wrong, by("auto").find)
    conflict = smallest.clued_cells

    def solvable(cells):
        others = dict.fromkeys(set(range(len(wrong.clues))) - set(cells))
        return by("dfs").count(wrong.with_clues(others), 1)

    assert not solvable(conflict)
    assert all(solvable(set(conflict) - {cell}) for cell in conflict)


@pytest.mark.parametrize("variant", ["pandiagonal", "associative"])
def test_variants_of_order_5_obey_their_rules(variant):
    square = magic.solve(range(1, 26), **{variant: True})
    grid = sum(square.rows, ())
    assert not violations(make_puzzle(range(1, 26), **{variant: True}), grid)
    if variant == "associative":
        assert {a + b for a, b in zip(grid, reversed(grid), strict=True)} == {26}
    else:
        for shift in range(5):
            assert sum(square.rows[r][(shift + r) % 5] for r in range(5)) == 65
            assert sum(square.rows[r][(shift - r) % 5] for r in range(5)) == 65


@pytest.mark.parametrize(
    "grid", [(5,) * 9, (2, 7, 6, 9, 1, 5, 4, 3, 8), (4, 3, 8, 9, 5, 1, 2, 7, 6)], ids=str
)
def test_a_wrong_square_is_never_given_out(monkeypatch, grid):
    monkeypatch.setattr(ByModel, "smallest", lambda *_: grid)
    monkeypatch.setattr(ByModel, "solutions", lambda *_: [grid])
    clues = [[2, None, None], [None] * 3, [None] * 3]
    with pytest.raises(SolverError):
        magic.solve(range(1, 10), clues=clues)
    with pytest.raises(SolverError):
        next(magic.solutions(range(1, 10), clues=clues))


@pytest.mark.parametrize("method", [name for name in Search.methods if name != "propagate"])
def test_a_method_is_what_its_name_says(method):
    search = by(method)
    assert len(list(search.solutions(make_puzzle(range(9)), limit=3))) == 3
    used = set() if method in ("auto", "brute", "rows", "dfs") else {method}
    assert (search.report.formulations, search.report.stats.solver_calls) == (used, len(used))
