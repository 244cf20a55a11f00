"""The behaviours of CP-SAT that could turn into a wrong answer."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from ortools.sat.python.cp_model import CpModel

from cpsolve.errors import SolverError, TimeLimitError
from cpsolve.magic import textbook
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.run import Report
from cpsolve.solver import sat
from tests.depth import scale_count
from tests.support import ROOT, solver


def integers(count, low, high):
    model = CpModel()
    return model, [model.new_int_var(low, high, f"v{i}") for i in range(count)]


def test_enumeration_stops_at_its_limit_and_repeats_nothing():
    model, x = integers(2, 0, 9)
    assert len(solver().up_to(2, model, x)) == 2
    assert sorted(solver().up_to(101, model, x)) == [divmod(i, 10) for i in range(100)]


def test_a_brief_count_that_runs_long_starts_again(monkeypatch):
    monkeypatch.setattr(sat, "BRIEF_SECONDS", 0)
    report = Report()
    assert sorted(solver(report=report).up_to(2, *integers(1, 5, 6))) == [(5,), (6,)]
    assert report.stats.solver_calls == 2


def test_an_unfinished_enumeration_raises():
    with pytest.raises(TimeLimitError):
        solver(0.05).up_to(10**9, *integers(9, 0, 9))


def test_spent_deterministic_time_is_not_infeasibility():
    model = CpModel()
    textbook.encode(model, make_puzzle(range(64)))
    with pytest.raises(sat.Undecided):
        solver().tuned(sat.Tuning(deterministic_time=1e-6)).solve(model)


def test_a_rejected_model_raises():
    model, x = integers(2, 0, 2**61)
    model.add(100 * x[0] == 99 * x[1])
    with pytest.raises(SolverError, match="MODEL_INVALID"):
        solver().solve(model)


def test_building_watches_the_deadline():
    with pytest.raises(TimeLimitError):
        textbook.encode(solver(0).new_model(), make_puzzle(range(9)))


@pytest.fixture
def stops_at_first_solution(monkeypatch):
    """CP-SAT then ends with FEASIBLE, as it does when something outside cuts it short."""
    real = sat.CpSolver

    def hasty():
        made = real()
        made.parameters.stop_after_first_solution = True
        return made

    monkeypatch.setattr(sat, "CpSolver", hasty)


@pytest.mark.usefixtures("stops_at_first_solution")
def test_a_feasible_solution_is_not_a_minimum():
    model = CpModel()
    x, _ = textbook.encode(model, make_puzzle(range(16)))
    model.maximize(x[0] * 256 + x[1] * 16 + x[2])
    with pytest.raises(SolverError):
        solver().solve(model)
    with pytest.raises(sat.Undecided):
        solver().tuned(sat.Tuning(deterministic_time=100)).solve(model)


@pytest.mark.usefixtures("stops_at_first_solution")
@pytest.mark.parametrize("limit", [2, 5])
def test_a_feasible_solution_is_not_a_count(limit):
    with pytest.raises(SolverError):
        solver().up_to(limit, *integers(2, 0, 9))


def test_another_thread_keeps_the_deadline():
    with ThreadPoolExecutor() as pool, pytest.raises(TimeLimitError):
        pool.submit(solver(0.05).up_to, 10**9, *integers(9, 0, 9)).result()


def test_a_thread_that_outlives_the_main_one_can_solve():
    code = """
import threading
from cpsolve import magic

def late():
    threading.main_thread().join()
    print(magic.solve(range(1, 10)).magic_sum)

magic.solve([1])
threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "15\n"


def test_a_minimum_is_not_missed_by_one():
    for seed in range(scale_count(20)):
        model, x = integers(6, 0, 9)
        model.add_all_different(x)
        weights = Random(seed).sample(range(-3, 4), 6)
        model.minimize(sum(weight * each for weight, each in zip(weights, x, strict=True)))
        solution = solver().solve(model)
        assert solution.objective_value == solution.best_objective_bound


def test_a_search_that_ran_out_of_time_does_not_go_on():
    seen = []
    with pytest.raises(TimeLimitError):
        solver(0.05).each_solution(*integers(9, 0, 9), seen.append)
    time.sleep(0.3)
    before = len(seen)
    time.sleep(0.1)
    assert len(seen) == before
