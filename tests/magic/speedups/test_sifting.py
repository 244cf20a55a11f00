"""Sifting passes over only what it has proved. test_restating.py tries it on every constraint."""

import tracemalloc
from itertools import chain, pairwise

import numpy as np
import pytest
from ortools.sat.python.cp_model import CpModel

from cpsolve import TimeLimitError, magic
from cpsolve.magic.speedups import enumeration, evaluation
from cpsolve.run import Clock


def many_rises(model, x):
    cells = list(chain(*x))
    rises = [model.new_bool_var("") for _ in cells[1:]]
    for i, rise in enumerate(rises):
        model.add(cells[i] < cells[i + 1]).only_enforce_if(rise)
        model.add(cells[i] > cells[i + 1]).only_enforce_if(~rise)
    model.add(sum(rises) >= 5)


def rises_in(square):
    cells = list(chain(*square.rows))
    return sum(a < b for a, b in pairwise(cells))


@pytest.mark.parametrize(
    ("module", "setting", "value", "is_sifted"),
    [
        (evaluation, "BATCH", 3, True),
        (enumeration, "BATCH", 3, True),
        (evaluation, "MOST_TRIED", 0, False),
    ],
)
def test_a_limit_never_changes_the_count(monkeypatch, module, setting, value, is_sifted):
    monkeypatch.setattr(module, setting, value)
    expected = sum(rises_in(square) >= 5 for square in magic.solutions(range(1, 10), method="dfs"))
    told = []
    assert 0 < magic.count(range(1, 10), rules=many_rises, trace=told.append) == expected < 8
    assert ("formulation: cells" not in told) == is_sifted


@pytest.mark.parametrize(
    ("setting", "value"), [("MOST_VARIABLES", 1), ("MOST_IN_A_TABLE", 1), ("MOST_VALUES", 1)]
)
def test_what_is_too_large_to_sift_still_counts(monkeypatch, setting, value):
    def rules(model, x):
        a, b = model.new_int_var(1, 9, "a"), model.new_int_var(1, 9, "b")
        model.add_allowed_assignments([a, b], [(1, 7), (7, 3), (5, 9), (3, 1)])
        model.add(x[0][0] == a + 1)
        model.add(x[0][1] == b)

    monkeypatch.setattr(evaluation, setting, value)
    assert magic.count(range(1, 10), rules=rules) == 2


def test_every_span_of_a_domain_is_tried():
    model = CpModel()
    cell = model.new_int_var(0, 9, "")
    model.add(cell == model.new_int_var(0, 9, ""))
    every = np.arange(10).reshape(-1, 1)
    allowed = evaluation.allowed(model, [[0, 9], [1, 2, 5, 5, 8, 9]], every, Clock())
    assert allowed.ravel().tolist() == [1, 2, 5, 8, 9]


def wide_all_different():
    model = CpModel()
    cells = [model.new_int_var(0, 24, "") for _ in range(25)]
    model.add_all_different([100 * a + b for a in cells for b in cells])
    rows = np.random.default_rng(0).permuted(np.tile(np.arange(25), (30_000, 1)), axis=1)
    rows[::2, 0] = rows[::2, 1]
    return model, [[0, 24]] * 25, rows


def test_a_wide_constraint_is_sifted_in_little_memory():
    problem = wide_all_different()
    tracemalloc.start()
    allowed = evaluation.allowed(*problem, Clock())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(allowed, problem[2][1::2])
    assert peak < 150 * 2**20


def test_sifting_looks_at_the_clock():
    with pytest.raises(TimeLimitError):
        evaluation.allowed(*wide_all_different(), Clock(0))


def test_an_interval_that_no_constraint_names_still_counts():
    def rules(model, x):
        model.new_interval_var(x[0][0], 3, x[1][1], "")

    assert magic.count(range(1, 10), rules=rules) == 2


def test_an_assumption_counts():
    def rules(model, x):
        is_two = model.new_bool_var("")
        model.add(x[0][0] == 2).only_enforce_if(is_two)
        model.add_assumption(is_two)

    assert magic.count(range(1, 10), rules=rules) == 2


def test_a_negative_quotient_is_rounded_as_cp_sat_rounds_it():
    model = CpModel()
    model.add_division_equality(-1, model.new_int_var(-5, 5, ""), 2)
    every = np.arange(-5, 6).reshape(-1, 1)
    assert evaluation.allowed(model, [[-5, 5]], every, Clock()).tolist() == [[-3], [-2]]


def test_the_pandiagonal_squares_of_order_5_are_sifted():
    def rules(model, x):
        model.add(x[0][0] > 1)

    # A cyclic shift takes any cell to the corner, so each number is there equally often.
    assert magic.count(range(1, 26), pandiagonal=True, rules=rules) == 28_800 * 24 // 25
