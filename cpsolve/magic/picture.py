"""A square drawn with the sum of each line at its end, and its clues set apart."""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from cpsolve.text import svg

if TYPE_CHECKING:
    from cpsolve.magic.puzzle import Puzzle, Square

HEIGHT = 44  # of a cell, in pixels
SMALL = 14  # the font size of sums and captions


def draw(puzzle: Puzzle, square: Square) -> str:
    """Return an SVG picture of the square and its sums."""
    n = puzzle.order
    grid = [value for row in square.rows for value in row]
    sums = [sum(grid[cell] for cell in line.cells) for line in puzzle.lines]
    digits = len(str(square.magic_sum))
    width = max(_cell_width(grid), svg.text_width(digits, SMALL) + 8)
    right = n * width + 8
    top = 24
    bottom = top + n * HEIGHT

    def at_right(y: float, label: str) -> str:
        return svg.text(right, y, label, SMALL, svg.MUTED, text_anchor="start")

    falling, rising = sums[2 * n : 2 * n + 2]  # the diagonals come after the rows and columns
    shapes = [at_right(top - 14, f"↗ {rising}"), at_right(bottom + 16, f"↘ {falling}")]
    for i in range(n):
        shapes.append(at_right(top + (i + 0.5) * HEIGHT, f"→ {sums[i]}"))
        shapes.append(svg.text((i + 0.5) * width, bottom + 16, sums[n + i], SMALL, svg.MUTED))
    shapes += svg.moved(0, top, _cells(puzzle, grid, width))

    traits = {
        "clues in blue": bool(puzzle.clued_cells),
        "pandiagonal": puzzle.pandiagonal,
        "associative": puzzle.associative,
    }
    caption = ", ".join(trait for trait, holds in traits.items() if holds)
    if caption:
        shapes.append(svg.text(0, bottom + 44, caption, SMALL, svg.MUTED, text_anchor="start"))
    full_width = max(right + svg.text_width(digits + 2, SMALL), svg.text_width(len(caption), SMALL))
    title = f"A magic square of order {n} with sum {square.magic_sum}"
    return svg.document(title, full_width, bottom + (52 if caption else 24), shapes)


def draw_impossible(puzzle: Puzzle, reason: str, conflict: Collection[int]) -> str:
    """Return an SVG picture of the clues, with those that conflict in red, above the reason."""
    n = puzzle.order
    width = _cell_width(puzzle.numbers)
    shapes = _cells(puzzle, puzzle.clues, width, conflict)
    wrapped = textwrap.wrap(reason, 40)
    y = n * HEIGHT
    for text in wrapped:
        y += 22
        shapes.append(svg.text(0, y, text, SMALL, svg.IMPOSSIBLE.ink, text_anchor="start"))
    full_width = max(n * width, svg.text_width(max(map(len, wrapped)), SMALL))
    return svg.document(f"No magic square of order {n}", full_width, y + 8, shapes)


def _cell_width(values: Iterable[int]) -> int:
    return max(HEIGHT, svg.text_width(max(len(str(value)) for value in values), 18) + 16)


def _cells(
    puzzle: Puzzle, values: Sequence[int | None], width: int, conflict: Collection[int] = ()
) -> list[str]:
    shapes = []
    for cell, (value, clue) in enumerate(zip(values, puzzle.clues, strict=True)):
        row, column = divmod(cell, puzzle.order)
        if cell in conflict:
            look = svg.IMPOSSIBLE
        elif clue is None:
            look = svg.FOUND
        else:
            look = svg.GIVEN
        shapes += svg.cell(column * width, row * HEIGHT, width, HEIGHT, value, look)
    return shapes
