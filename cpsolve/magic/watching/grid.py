"""A partly filled square as the cells of a page, with the sum of each line beside it."""

from collections.abc import Collection, Sequence

from cpsolve.magic.puzzle import Puzzle
from cpsolve.study.page import Cell

NO_CELL = "No cell is filled yet."
NO_SQUARE = "No choice is left to try. This proves that there is no such square."


class GridView:
    def __init__(self, puzzle: Puzzle) -> None:
        self.columns = puzzle.order + 1
        self.start = "Only the clues are filled." if puzzle.clued_cells else NO_CELL
        self._puzzle = puzzle
        self._numbers = sorted(set(puzzle.numbers))

    def key(self, first_cells: Sequence[int]) -> tuple[int, ...]:
        """Return the rank of each value. A script could not compare huge numbers exactly."""
        return tuple(map(self._numbers.index, first_cells))

    def cells(
        self,
        values: Sequence[int | None],
        candidates: Sequence[Sequence[int]],
        before: Sequence[Sequence[int]] | None = None,
        lit: Collection[int] = (),
        guess: int | None = None,
        is_answer: bool = False,
    ) -> list[Cell]:
        """Return the cells row by row. What `before` has and `candidates` lacks is struck out."""
        puzzle, n = self._puzzle, self._puzzle.order
        square = []
        for cell, value in enumerate(values):
            kinds = {
                "clue": puzzle.clues[cell] is not None,
                "lit": cell in lit,
                "guess": cell == guess,
                "answer": is_answer,
            }
            named = " ".join(kind for kind, applies in kinds.items() if applies)
            if value is None:
                earlier = (before or candidates)[cell]
                square.append(self._pencilled(named, candidates[cell], earlier))
            else:
                square.append(Cell(str(value), named))

        sums = [self._sum(number, values, lit) for number in range(2 * n + 2)]
        main_diagonal, anti_diagonal = sums[2 * n :]
        laid_out = [Cell()] * n + [anti_diagonal._replace(text=f"↗ {anti_diagonal.text}")]
        for row, row_sum in zip(puzzle.rows(square), sums, strict=False):
            laid_out += [*row, row_sum]
        return [*laid_out, *sums[n : 2 * n], main_diagonal._replace(text=f"↘ {main_diagonal.text}")]

    def _pencilled(self, kinds: str, left: Sequence[int], before: Sequence[int]) -> Cell:
        marks = tuple(str(number) if number in before else "" for number in self._numbers)
        struck = tuple(self._numbers.index(number) for number in before if number not in left)
        return Cell("", kinds, marks, struck)

    def _sum(self, number: int, values: Sequence[int | None], lit: Collection[int]) -> Cell:
        line = self._puzzle.lines[number]
        placed = [value for cell in line.cells if (value := values[cell]) is not None]
        kinds = "sum lit" if set(line.cells) == set(lit) else "sum"
        if len(placed) < len(line.cells):
            needed = self._puzzle.sum_of(line) - sum(placed)
            return Cell(f"needs {needed}" if placed else "", kinds)
        if sum(placed) == self._puzzle.sum_of(line):
            return Cell(f"{sum(placed)} ✓", f"{kinds} right")
        return Cell(f"{sum(placed)} ✗", f"{kinds} wrong")
