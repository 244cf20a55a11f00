"""Arrange n² integers into a magic square (Luogu P1406).

`rules(model, x)` adds constraints on the rows of cells. `method` is a name, or a function
`formulation(model, numbers)` that returns those rows. `trace` is given each line of the search.
`clues` is n rows of n values, with None where a cell is open. `time_limit` is in seconds and
covers the whole call; running out raises `TimeLimitError`. Bad input raises `InputError`.
"""

from collections.abc import Iterator
from functools import partial

lazy from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.magic.puzzle import Clues, Numbers, Square, make_puzzle
from cpsolve.magic.solving.reasons import why_none
from cpsolve.magic.solving.search import Search
from cpsolve.methods import racing
from cpsolve.methods.method import MethodArgument
from cpsolve.run import Trace
from cpsolve.solver.listing import checked_limit
from cpsolve.solver.race_rows import RaceRow
from cpsolve.usercode.function import Rules
lazy from cpsolve.magic.watching import watch as build_page
lazy from cpsolve.study.page import Page

__all__ = ["Square", "build_model", "count", "find", "race", "solutions", "solve", "watch"]


def solve(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> Square | None:
    """Return the lexicographically smallest magic square, or None if there is none."""
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    search = Search(method, time_limit, trace, rules, verifies=True)
    square = search.smallest(puzzle)
    search.conclude(partial(why_none, puzzle, search), found=square is not None)
    return square


def find(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> Square | None:
    """Return any magic square, by the quickest means, or None if there is none."""
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    search = Search(method, time_limit, trace, rules, verifies=True)
    square = search.find(puzzle)
    search.conclude(partial(why_none, puzzle, search), found=square is not None)
    return square


def count(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    limit: int | None = None,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> int:
    """Return the number of distinct magic squares, or `limit` if there are at least that many."""
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    search = Search(method, time_limit, trace, rules, verifies=True)
    total = search.count(puzzle, checked_limit(limit))
    search.conclude(partial(why_none, puzzle, search), found=total > 0)
    return total


def solutions(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    limit: int | None = None,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> Iterator[Square]:
    """Yield the magic squares in lexicographic order, finding them as they are asked for."""
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    search = Search(method, time_limit, trace, rules, verifies=True)
    listed = search.solutions(puzzle, checked_limit(limit))
    return search.concluding(listed, partial(why_none, puzzle, search))


def race(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    methods: racing.Methods = "all",
    rules: Rules = None,
    time_limit: float | None = racing.TIME_LIMIT,
) -> list[RaceRow[Square]]:
    """Find the smallest square by each method, and return a row with its answer and its effort.

    Each method has the whole `time_limit`. One that runs out of time gets a row that says so.
    """
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    return racing.race(Search, lambda search: search.smallest(puzzle), methods, rules, time_limit)


def build_model(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    rules: Rules = None,
) -> tuple[CpModel, list[list[IntVar]]]:
    """Return the textbook model, and its cells by row.

    It has no objective and no symmetry breaking, so it is safe to add constraints to it.
    """
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    model, x = Search("plain", rules=rules).by_model.model_for(puzzle)
    return model, puzzle.rows(x)


def watch(
    numbers: Numbers,
    *,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
    rules: Rules = None,
    time_limit: float | None = None,
) -> Page:
    """Return a page on which `brute`, `rows` and `propagate` search side by side."""
    puzzle = make_puzzle(numbers, clues, pandiagonal, associative)
    return build_page([puzzle], Search("auto", time_limit, rules=rules)).whole_page()
