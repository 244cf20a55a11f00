"""Symmetry breaking: of the squares that are images of each other, search for only a few.

A symmetry is a rearrangement of the cells that turns every solution into a solution. It is tested
against the lines and the clues alone, so this is not sound under a user's rules. The smallest
square comes first among its images (it is the lex-leader), so these constraints keep it.

A square has 8 images at order 3, and 32 at order 4. A count takes each solution that is first among
its images, and adds its distinct images, which stays right when values repeat. See Crawford,
Ginsberg, Luks and Roy, "Symmetry-breaking predicates for search problems", 1996.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.magic.puzzle import Grid, Line, Puzzle

type Symmetry = tuple[int, ...]  # for each cell, the cell whose value it takes


def break_symmetry(model: CpModel, puzzle: Puzzle, x: list[IntVar]) -> Callable[[Grid], set[Grid]]:
    """Forbid most images of each square, but never the first. Return what gives the images back."""
    group = symmetries(puzzle)
    for number, (a, b) in enumerate(first_moves(group, range(len(x))), 1):
        model.add(x[a] <= x[b]).with_name(f"symmetry {number}")  # not <, as values may repeat

    def images(grid: Grid) -> set[Grid]:
        return {tuple(grid[source] for source in symmetry) for symmetry in group}

    return images


def first_moves(group: Sequence[Symmetry], cells: Sequence[int]) -> list[tuple[int, int]]:
    """Return pairs of cells (a, b), with x[a] ≤ x[b] in a square that is first among its images.

    Read in the order of these cells, it agrees with an image up to the first cell that is moved.
    """
    moves = ([(cell, each[cell]) for cell in cells if each[cell] != cell] for each in group)
    return sorted({each[0] for each in moves if each})


def symmetries(puzzle: Puzzle) -> list[Symmetry]:
    """Return a group of symmetries, with the identity. One that would move a clue is left out."""
    # A shift moves every cell, so a clue nearly always rules it out.
    with_shifts = puzzle.pandiagonal and not puzzle.clued_cells
    return [
        symmetry
        for symmetry in _keeping_lines(puzzle.order, puzzle.lines, with_shifts)
        if all(puzzle.clues[source] == puzzle.clues[cell] for cell, source in enumerate(symmetry))
    ]


@lru_cache
def _keeping_lines(n: int, lines: tuple[Line, ...], with_shifts: bool) -> list[Symmetry]:
    """Return the turns, reflections, swaps of rows and cyclic shifts that map lines to lines."""
    cells = [(row, column) for row in range(n) for column in range(n)]

    def swapping(*pairs: tuple[int, int]) -> Symmetry:
        """Swap these rows, and the same columns."""
        swap = dict(pairs) | {b: a for a, b in pairs}
        return tuple(swap.get(row, row) * n + swap.get(column, column) for row, column in cells)

    transpose = tuple(column * n + row for row, column in cells)
    mirror = tuple(row * n + n - 1 - column for row, column in cells)
    generators = [transpose, mirror]
    if n >= 4:
        generators += [swapping((0, n - 1)), swapping((0, 1), (n - 1, n - 2))]

    cell_sets = {frozenset(line.cells) for line in lines}

    def keeps_lines(symmetry: Symmetry) -> bool:
        return all(frozenset(symmetry[cell] for cell in each) in cell_sets for each in cell_sets)

    group = [symmetry for symmetry in _generated(generators) if keeps_lines(symmetry)]
    shift = tuple((row + 1) % n * n + column for row, column in cells)
    if with_shifts and keeps_lines(shift):
        return list(_generated([*group, shift]))
    return group


def _generated(generators: list[Symmetry]) -> set[Symmetry]:
    """Return every rearrangement that can be made by doing these, one after another."""
    identity = tuple(range(len(generators[0])))
    group: set[Symmetry] = set()
    new = {identity}
    while new:
        group |= new
        new = {tuple(a[cell] for cell in b) for a in new for b in generators} - group
    return group
