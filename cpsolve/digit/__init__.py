"""Solve and repair masked multiplications (UVa 12107).

`rules(model, numbers, digits)` adds constraints. `method` is a name, or a function
`formulation(model, words)` that returns the numbers. `trace` is given each message of the search.
A puzzle is a string such as "7 ** 8*". `time_limit` is in seconds and covers the whole call;
running out raises `TimeLimitError`. Bad input raises `InputError`.
"""

from collections.abc import Iterator
from functools import partial

lazy from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.digit.puzzle import DIGITS, NO_SUCH_SHAPE, Puzzle, Repair, checked_blanks
from cpsolve.digit.reading import read_one
from cpsolve.digit.reading.choice import Options
from cpsolve.digit.solving.reasons import why_no_repair, why_no_solution
from cpsolve.digit.solving.search import Search
from cpsolve.errors import InputError
from cpsolve.methods import racing
from cpsolve.methods.method import MethodArgument
from cpsolve.run import Trace
from cpsolve.solver.listing import checked_limit
from cpsolve.solver.race_rows import RaceRow
from cpsolve.usercode.function import Rules
lazy from cpsolve.digit.watching import watch as build_page
lazy from cpsolve.study.page import Page

__all__ = ["Puzzle", "Repair", "build_model", "count", "race", "repair", "solutions", "watch"]


def repair(
    puzzle: str | Puzzle,
    *,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> Repair | None:
    """Return the first puzzle with exactly one solution, at the fewest edits.

    Return None if no multiplication has the puzzle's shape.
    """
    search = Search(method, time_limit, trace, rules, verifies=True)
    parsed = _read(puzzle, search, to_repair=True)
    result = search.repair(parsed)
    search.conclude(partial(why_no_repair, parsed, search), found=result is not None)
    return result


def count(
    puzzle: str | Puzzle,
    *,
    blanks: str = DIGITS,
    limit: int | None = None,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> int:
    """Count the solutions, and stop at `limit` if there are at least that many."""
    search = Search(method, time_limit, trace, rules, verifies=True)
    parsed = _read(puzzle, search)
    total = search.count(parsed, checked_blanks(blanks), checked_limit(limit))
    search.conclude(partial(why_no_solution, parsed, search, blanks), found=total > 0)
    return total


def solutions(
    puzzle: str | Puzzle,
    *,
    blanks: str = DIGITS,
    limit: int | None = None,
    method: MethodArgument = "auto",
    rules: Rules = None,
    trace: Trace | None = None,
    time_limit: float | None = None,
) -> Iterator[tuple[int, ...]]:
    """Yield the solutions in lexicographic order, each as x, y, any partial products and z."""
    search = Search(method, time_limit, trace, rules, verifies=True)
    parsed = _read(puzzle, search)
    listed = search.solutions(parsed, checked_blanks(blanks), checked_limit(limit))
    return search.concluding(listed, partial(why_no_solution, parsed, search, blanks))


def race(
    puzzle: str | Puzzle,
    *,
    methods: racing.Methods = "all",
    rules: Rules = None,
    time_limit: float | None = racing.TIME_LIMIT,
) -> list[RaceRow[Repair]]:
    """Repair the puzzle by each method, and return a row with its answer and its effort.

    Each method has the whole `time_limit`. One that runs out of time gets a row that says so.
    """
    parsed = _read(puzzle, Search("auto", time_limit, rules=rules), to_repair=True)
    return racing.race(Search, lambda search: search.repair(parsed), methods, rules, time_limit)


def build_model(
    puzzle: str | Puzzle, *, blanks: str = DIGITS, rules: Rules = None
) -> tuple[CpModel, list[IntVar]]:
    """Return the textbook model of the puzzle as given, and a variable for each of its numbers."""
    search = Search("plain", rules=rules)
    parsed = _read(puzzle, search)
    blanks = checked_blanks(blanks)
    if not parsed.lengths_fit:
        raise InputError(f"{NO_SUCH_SHAPE}, so there is no model")
    return search.by_model.laid_out_model(parsed, blanks)


def watch(puzzle: str | Puzzle, *, rules: Rules = None, time_limit: float | None = None) -> Page:
    """Return a page that plays the repair loop, candidate by candidate."""
    search = Search("auto", time_limit, rules=rules)
    return build_page([_read(puzzle, search, to_repair=True)], search).whole_page()


def _read(puzzle: str | Puzzle, search: Search, to_repair: bool = False) -> Puzzle:
    options = Options(search.clock, to_repair, has_rules=bool(search.method.rules))
    return read_one(puzzle, options, search.report.trace)
