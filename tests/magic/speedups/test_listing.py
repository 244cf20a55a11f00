"""Backtracking, the listing that rests on it, and the cyclic shifts that shorten a count."""

from itertools import chain

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpsolve import magic
from cpsolve.magic.puzzle import make_puzzle, obstacle
from cpsolve.magic.solving import by_model
from cpsolve.magic.solving.clue_faults import clue_fault
from cpsolve.magic.speedups import backtracking, cover, enumeration, symmetry
from tests.depth import scale_count
from tests.magic.speedups.routes import ROUTES, route
from tests.magic.strategies import by, puzzles, random_rules
from tests.support import SAGRADA, solver


def squares_by_backtracking(puzzle, domains=None):
    domains = dict.fromkeys(puzzle.open_cells, puzzle.unplaced) | (domains or {})
    lists = []
    for best_first in (False, True):
        batches = backtracking.Backtracking(puzzle, domains).search(best_first)
        lists.append(sorted(tuple(square) for batch in batches for square in batch.tolist()))
    assert lists[0] == lists[1]
    return lists[0]


@given(puzzles(orders=(3, 4, 4)))
def test_backtracking_finds_each_square_of_the_dfs_once(puzzle):
    if puzzle.order == 4 and not puzzle.clued_cells:  # the DFS takes seconds on all sixteen cells
        puzzle = puzzle.with_values(puzzle.numbers[:1])
    assume(not obstacle(puzzle) and not clue_fault(puzzle))
    expected = [sum(square.rows, ()) for square in by("dfs").solutions(puzzle)]
    assert squares_by_backtracking(puzzle) == expected


def test_backtracking_has_the_known_counts_in_any_size_of_batch(monkeypatch):
    monkeypatch.setattr(backtracking, "BATCH", 4999)
    assert len(squares_by_backtracking(make_puzzle(range(1, 17)))) == 7040
    assert len(squares_by_backtracking(make_puzzle(SAGRADA))) == 1696


def test_backtracking_keeps_to_the_domains_and_checks_a_full_square():
    puzzle = make_puzzle(range(1, 10))
    lo_shu = (2, 7, 6, 9, 5, 1, 4, 3, 8)
    assert squares_by_backtracking(puzzle, {0: [1, 2], 1: [3, 7]}) == [lo_shu]
    assert squares_by_backtracking(puzzle.with_values(lo_shu)) == [lo_shu]
    assert squares_by_backtracking(puzzle.with_values(range(1, 10))) == []


@pytest.mark.parametrize(("method", "most"), [("bounds", 1), ("auto", 1), ("auto", 50)])
@pytest.mark.parametrize(
    ("numbers", "variant"),
    [(SAGRADA, {}), (range(1, 17), {"pandiagonal": True}), (range(1, 17), {"associative": True})],
)
def test_a_list_is_the_same_wherever_its_branches_start(
    monkeypatch, method, most, numbers, variant
):
    monkeypatch.setattr(by_model, "FEW_CELLS", 1)
    monkeypatch.setattr(enumeration, "MOST_KEPT", most)
    expected = list(magic.solutions(numbers, method="dfs", limit=8, **variant))
    assert list(magic.solutions(numbers, method=method, limit=8, **variant)) == expected


def test_a_list_of_order_5_under_a_rule_is_the_plain_list_without_those_that_break_it():
    first, second, third, *later = magic.solutions(range(1, 26), limit=6)

    def rules(model, x):
        banned = [sum(square.rows, ()) for square in (second, third)]
        model.add_forbidden_assignments([cell for row in x for cell in row], banned)

    assert list(magic.solutions(range(1, 26), rules=rules, limit=4)) == [first, *later]


@given(puzzles(), st.none() | random_rules())
@settings(max_examples=scale_count(40))
def test_auto_counts_and_lists_what_plain_and_dfs_do(puzzle, rule):
    if puzzle.order == 4 and len(puzzle.clued_cells) < 2:  # they would take seconds
        puzzle = puzzle.with_clues({5: puzzle.numbers[0], 10: puzzle.numbers[1]})
    add, holds = rule if rule and puzzle.order > 2 else (None, lambda grid: True)
    rules = add and (lambda model, rows: add(model, list(chain(*rows))))
    expected = list(filter(holds, by("dfs").values_of_solutions(puzzle)))
    for method in ("auto", "plain"):
        assert list(by(method, rules=rules).values_of_solutions(puzzle)) == expected
    assert by("auto", rules=rules).count(puzzle) == len(expected)


@pytest.mark.parametrize(
    ("numbers", "count"), [(range(1, 17), 7040), (SAGRADA, 1696), ([0] * 12 + [1] * 4, 8)]
)
def test_each_set_of_symmetric_squares_is_counted_once(numbers, count):
    assert magic.count(numbers) == len(set(magic.solutions(numbers))) == count


@pytest.mark.parametrize(("more", "count"), [({8: 3}, 17_522), ({}, 163_360)])
def test_counts_of_order_5_are_those_of_a_plain_search_in_cpp(more, count):
    puzzle = make_puzzle(range(1, 26)).with_clues({0: 1, 12: 13, 24: 9} | more)
    assert by("auto").count(puzzle) == count


def test_rare_squares_with_a_repeated_number_are_seen_once_each(monkeypatch):
    monkeypatch.setattr(cover, "EASY_NODES", 0)
    monkeypatch.setattr(cover, "WIDE", range(10**6))
    a, b = [0, 1013, 2749, 5231, 7919], [0, 1013, 3571, 4409, 9973]
    puzzle = make_puzzle([each + other for each in a for other in b])
    puzzle = puzzle.with_clues({0: 0, 12: 2749 + 3571})
    told = []
    count = by("auto", trace=told.append).count(puzzle)
    assert told == ["the exact cover gives the squares"]
    assert count == len(squares_by_backtracking(puzzle)) > 0


@pytest.mark.parametrize("few", [2, 10**4], ids=["CP-SAT finds too many", "CP-SAT finishes"])
def test_a_turn_for_cp_sat_loses_no_square_and_repeats_none(monkeypatch, few):
    def rules(model, x):
        model.add(x[0][0] + x[0][1] + x[1][1] == 9)

    expected = list(magic.solutions(range(1, 17), rules=rules, method="cells"))
    monkeypatch.setattr(backtracking, "BATCH", 500)
    for name, value in {"TRIAL_SECONDS": -1, "SIFTED_IN_A_SECOND": 1, "FEW": few}.items():
        monkeypatch.setattr(enumeration, name, value)
    assert list(magic.solutions(range(1, 17), rules=rules)) == expected


def test_cp_sat_fallback_does_not_repeat_squares_that_already_passed(monkeypatch):
    puzzle = make_puzzle(range(1, 10))
    squares = list(by("dfs").values_of_solutions(puzzle))
    monkeypatch.setattr(enumeration, "TRIAL_SECONDS", -1)
    monkeypatch.setattr(enumeration, "SIFTED_IN_A_SECOND", 1e-6)
    enumerator = enumeration.Enumeration(lambda *_: None, solver(), print)
    batches = enumerator._with_a_turn_for_cp_sat(iter([np.array(squares[:3])]), puzzle)
    assert sorted(tuple(row) for batch in batches for row in batch.tolist()) == squares


def test_the_pandiagonal_squares_of_order_5_are_counted_with_their_shifts():
    assert magic.count(range(1, 26), pandiagonal=True) == 28_800


def test_a_shift_is_no_symmetry_of_an_associative_square():
    pandiagonal = make_puzzle(range(1, 26), pandiagonal=True)
    both = make_puzzle(range(1, 26), pandiagonal=True, associative=True)
    assert {each[12] for each in symmetry.symmetries(pandiagonal)} == set(range(25))
    assert {each[12] for each in symmetry.symmetries(both)} == {12}
    assert magic.count(range(1, 26), pandiagonal=True, associative=True) == 128


def test_an_unfinished_slice_of_backtracking_proves_nothing(monkeypatch):
    route(monkeypatch, ROUTES["backtracking"] | {"backtracking.NODES": 1, "backtracking.BATCH": 50})
    puzzle = make_puzzle(range(1, 17)).with_clues({0: 7})
    assert by("bounds").smallest(puzzle) == by("dfs").smallest(puzzle)


def test_backtracking_is_the_same_on_numbers_too_large_for_a_table():
    numbers = [10**9 * a + b for a in range(3) for b in range(3)]
    assert len(squares_by_backtracking(make_puzzle(numbers))) == 8


def test_equal_numbers_that_are_all_clues_are_listed_once():
    assert len(list(magic.solutions([5] * 9, clues=[[5] * 3] * 3))) == 1
