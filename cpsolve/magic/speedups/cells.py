"""The textbook model with a global constraint and redundant constraints, where they apply.

Assumes nothing: it has just the textbook model's squares. `all_different` says that each of n²
distinct numbers is used once, and each redundant sum is a combination of the puzzle's lines.

At order 4, add both diagonals and the outer rows, and subtract the inner columns. Twice the corners
remain, so the corners have the magic sum. The solver would find that out only by failing.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from ortools.sat.python.cp_model import CpModel, Domain

from cpsolve.magic.puzzle import Line, Puzzle
from cpsolve.magic.textbook import Encoding, add_cells, add_channelling, add_sums, add_uses
from cpsolve.solver import lexicographic

type CellValues = Mapping[int, Sequence[int]]  # the values that an open cell is known to be among


def encode(model: CpModel, puzzle: Puzzle, domains: CellValues | None = None) -> Encoding:
    encoding = encode_bare(model, puzzle, domains)
    add_sums(model, puzzle, encoding.x, list(redundant_lines(puzzle)))
    return encoding


def encode_bare(model: CpModel, puzzle: Puzzle, domains: CellValues | None = None) -> Encoding:
    """Add the model without its redundant constraints."""
    x = add_cells(model, puzzle)
    for cell, values in (domains or {}).items():
        x[cell].domain = Domain.from_values(values)
    if not puzzle.has_repeats:
        model.add_all_different(x).with_name("each number once")
    else:
        add_channelling(model, x, add_uses(model, puzzle))
    add_sums(model, puzzle, x, puzzle.lines)
    open_cells = [x[cell] for cell in puzzle.open_cells]
    return Encoding(x, lexicographic.stages(open_cells, most=puzzle.order))


def redundant_lines(puzzle: Puzzle) -> Iterator[Line]:
    """Yield sums that follow from the lines, but by algebra that the solver does not do."""
    if puzzle.order == 4:
        yield Line("corners", (0, 3, 12, 15))
        yield Line("centre", (5, 6, 9, 10))
        yield Line("top and bottom middles", (1, 2, 13, 14))
        yield Line("left and right middles", (4, 7, 8, 11))
    if puzzle.order == 5 and puzzle.pandiagonal:
        for cell, (a, b) in product(range(25), [(0, 1), (1, 1), (0, 2), (2, 2)]):
            row, column = divmod(cell, 5)
            arms = [(0, 0), (a, b), (b, -a), (-a, -b), (-b, a)]
            cross = tuple((row + r) % 5 * 5 + (column + c) % 5 for r, c in arms)
            yield Line(f"cross {a},{b} around {puzzle.cell_name(cell)}", cross)
