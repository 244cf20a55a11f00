"""The pruner never skips a candidate that has exactly one solution, however tight its limits."""

import re

import pytest

from cpsolve.digit import textbook
from cpsolve.digit.puzzle import make_puzzle
from cpsolve.digit.solving.formulations import prepare
from cpsolve.digit.speedups import memory, pruner
from cpsolve.methods.method import Method
from cpsolve.run import Clock, Report
from cpsolve.solver.sat import Solver

# Every multiplication of the shape `* * **`, one to a row and with no spaces.
PRODUCTS = "\n".join(f"{x}{y}{x * y}" for x in range(10) for y in range(10) if x * y > 9)


def has_one_solution(candidate):
    return len(re.findall(candidate.replace("*", "."), PRODUCTS)) == 1


@pytest.mark.parametrize("text", ["7 8 11", "* 3 *9", "4 * 2*"])
@pytest.mark.parametrize(
    "limits",
    [
        {},
        {"CAPACITY": 2},
        {"CAPACITY": 2, "LISTED_AT": 1},
        {"NEARBY": 1},
        {"NEARBY": 1, "SMALL_SHAPE": 0, "EDIT_SET_CALLS": 1},
        {"NEARBY": 1, "SMALL_SHAPE": 0, "EDIT_SET_CALLS": 1, "EDIT_SET_SOLUTIONS": 2},
        {"NEARBY": 1, "SMALL_SHAPE": 0, "EDIT_SET_CALLS": 1, "CAPACITY": 2},
    ],
    ids=str,
)
def test_no_candidate_with_one_solution_is_skipped(monkeypatch, text, limits):
    for name, value in limits.items():
        monkeypatch.setattr(memory if name == "CAPACITY" else pruner, name, value)
    puzzle = make_puzzle(text.split())
    report = Report()
    prepared = prepare(Method(), Solver(Clock(), report), report.trace, puzzle.all_blank())

    checked = 0
    for edits in range(3):
        unique = list(filter(has_one_solution, textbook.edited(puzzle.characters, edits)))
        kept = list(filter(has_one_solution, prepared.pruner.candidates(puzzle.characters, edits)))
        assert kept == unique
        checked += len(unique)
    assert checked > 0


def test_a_solution_that_is_found_twice_is_still_one_solution():
    known = memory.Memory(4)
    known.add([(2, 8, 16), (2, 8, 16), (4, 4, 16)])
    assert (known.matches("2*16"), known.matches("**16")) == (1, 2)
