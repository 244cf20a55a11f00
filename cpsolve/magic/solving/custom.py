"""A user's rules added to a model of a square, and a user's own formulation."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.errors import InputError
from cpsolve.magic.puzzle import Puzzle
from cpsolve.magic.textbook import Encoding, add_sums
from cpsolve.run import Clock
from cpsolve.solver import lexicographic
from cpsolve.usercode import adding
from cpsolve.usercode.adding import as_variable, listed
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.recording import Call


def add_rules(
    rules: Sequence[UserCode], clock: Clock, model: CpModel, puzzle: Puzzle, x: list[IntVar]
) -> None:
    def arguments(model: CpModel, cells: list[IntVar]) -> list[object]:
        return [puzzle.rows(cells)]

    call = Call(puzzle.numbers, x, arguments, are_different=not puzzle.has_repeats)
    for code in rules:
        adding.add(code, call, model, clock)


def encode_own(formulation: UserCode, clock: Clock, model: CpModel, puzzle: Puzzle) -> Encoding:
    """Add the user's model of a plain magic square, and then the clues and any variant."""
    n = puzzle.order
    call = Call(
        puzzle.numbers,
        given=[],
        arguments=lambda model, given: [list(puzzle.numbers)],
        read_result=partial(_returned_cells, formulation.__name__, puzzle),
    )
    x = adding.add(formulation, call, model, clock)
    add_clues(model, puzzle, x)
    add_sums(model, puzzle, x, puzzle.lines[2 * n + 2 :])
    return Encoding(x, lexicographic.stages([x[cell] for cell in puzzle.open_cells], most=n))


def add_clues(model: CpModel, puzzle: Puzzle, x: list[IntVar]) -> None:
    for cell in puzzle.clued_cells:
        model.add(x[cell] == puzzle.clues[cell]).with_name(f"clue {puzzle.cell_name(cell)}")


def _returned_cells(who: str, puzzle: Puzzle, model: CpModel, result: Any) -> list[IntVar]:
    """Return the cells row by row, from rows, a flat list or a dict keyed by (row, column)."""
    n = puzzle.order
    if isinstance(result, Mapping):
        result = _from_dict(who, result, n)
    elif isinstance(result, Iterable):
        result = [list(item) if isinstance(item, Iterable) else item for item in result]
    if isinstance(result, list) and result and not isinstance(result[0], list):
        cells = listed(who, result, n * n, "cells")
    else:
        rows = listed(who, result, n, "rows")
        cells = [cell for row in rows for cell in listed(who, row, n, "cells in a row")]
    return [as_variable(model, cell, puzzle.cell_name(i), who) for i, cell in enumerate(cells)]


def _from_dict(who: str, cells: Mapping[object, object], n: int) -> list[object]:
    for first in (0, 1):
        keys = list(product(range(first, first + n), repeat=2))
        if set(cells) == set(keys):
            return [cells[key] for key in keys]
    raise InputError(f"{who}: expected a dict whose keys go from (0, 0) to ({n - 1}, {n - 1})")
