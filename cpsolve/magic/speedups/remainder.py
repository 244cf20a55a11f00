"""The open part of a puzzle as NumPy arrays, which the bound and the heuristics work on.

Values are counted in steps above the smallest number. For 3, 10, 17, … they are 0, 1, 2, …
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpsolve.magic.puzzle import Grid, Puzzle

type Array = NDArray[Any]
type Sum = tuple[tuple[int, ...], int]  # some cells, and what they must sum to


@dataclass(frozen=True)
class Remainder:
    lines: Array  # [line, open cell]: 1 where the cell is on the line
    needs: Array  # [line]: what its open cells must sum to
    values: Array  # the unplaced values, ascending

    @staticmethod
    def of(puzzle: Puzzle, more: Sequence[Sum] = ()) -> Remainder:
        """Make the arrays for the puzzle's lines, and after them for any more sums."""
        sums = [(line.cells, puzzle.sum_of(line)) for line in puzzle.lines] + list(more)
        lines = np.zeros((len(sums), len(puzzle.numbers)), dtype=np.int64)
        for row, (cells, _) in zip(lines, sums, strict=True):
            row[list(cells)] = 1
        least = min(puzzle.numbers)
        # Every open cell holds at least the smallest number, so count that much as placed.
        placed = np.array([least if clue is None else clue for clue in puzzle.clues])
        needs = np.array([total for _, total in sums]) - lines @ placed
        values = np.array(puzzle.unplaced) - least
        return Remainder(lines[:, puzzle.open_cells], needs // puzzle.step, values // puzzle.step)


def filled(puzzle: Puzzle, steps: Sequence[int]) -> Grid:
    """Return the grid that has these values, given in steps, in the puzzle's open cells."""
    least = min(puzzle.numbers)
    values = (least + step * puzzle.step for step in steps)
    return tuple(next(values) if clue is None else clue for clue in puzzle.clues)


def each_bit(sets: Array) -> tuple[Array, Array]:
    """Return every bit that is set, and where: for [0b101, 0b010], [0, 1, 0] and [1, 2, 4]."""
    places = np.arange(len(sets))
    all_places = [places[:0]]
    all_bits = [sets[:0]]
    while len(remaining := np.flatnonzero(sets != 0)):  # NumPy scans Booleans far faster
        places = places.take(remaining)
        sets = sets.take(remaining)
        lowest = sets & -sets
        all_places.append(places)
        all_bits.append(lowest)
        sets = sets ^ lowest
    return np.concatenate(all_places), np.concatenate(all_bits)
