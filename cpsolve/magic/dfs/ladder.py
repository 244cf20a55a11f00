"""The two searches that people write first: fill the square row by row, smallest number first.

`brute` checks the sums only when the square is full. `rows` also checks each row as it ends.
The ladder goes on in `reference.py`: each search cuts a branch sooner than the one before it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from math import factorial

from cpsolve.magic.dfs import TreeSearch
from cpsolve.magic.puzzle import Grid, Line, Puzzle

LEGEND = "A node is one number placed. A cut is a node at which a check fails."

MOST_CELLS_FOR_ROWS = 16  # with more open cells, there are too many ways to fill the rows


class RowByRow(TreeSearch):
    """The search `rows`."""

    checks_rows = True

    def smallest(self, puzzle: Puzzle) -> Grid | None:
        """Return the first square. Like the usual program, this tries every copy of a number."""
        return next(self._squares(puzzle, tries_every_copy=True), None)

    def solutions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield each square once. A second copy of a number would give the same squares again."""
        return self._squares(puzzle, tries_every_copy=False)

    def _squares(self, puzzle: Puzzle, tries_every_copy: bool) -> Iterator[Grid]:
        """Yield the squares in lexicographic order."""
        tree = self._tree
        checks = checks_by_cell(puzzle, self.checks_rows)
        grid = [0] * len(puzzle.numbers)

        def fill(cell: int, unused: tuple[int, ...]) -> Iterator[Grid]:
            if cell == len(grid):
                if tree:
                    tree.found("a magic square")
                yield tuple(grid)
                return
            for value, rest in choices(puzzle.clues[cell], unused, tries_every_copy):
                if tree:
                    tree.enter(cell + 1, f"{puzzle.cell_name(cell)} = ", value)
                self._report.stats.dfs_nodes += 1
                self._clock.check()
                grid[cell] = value
                if passes(checks[cell]):
                    yield from fill(cell + 1, rest)

        def passes(lines: Sequence[Line]) -> bool:
            for line in lines:
                actual = sum(grid[cell] for cell in line.cells)
                wanted = puzzle.sum_of(line)
                if actual != wanted:
                    if tree:
                        tree.cut(
                            f"wrong {line.kind}", f"{line.name} sums to {actual}, not {wanted}"
                        )
                    return False
            return True

        if tree:
            tree.legend = LEGEND
        if len(puzzle.unplaced) == len(puzzle.open_cells):
            yield from fill(0, puzzle.unplaced)
        elif tree:
            tree.cut("clues", "the clues use a number more often than it is given")


class Brute(RowByRow):
    checks_rows = False


def checks_by_cell(puzzle: Puzzle, checks_rows: bool) -> list[list[Line]]:
    """Return, for each cell, the lines to check once it is filled."""
    checks: list[list[Line]] = [[] for _ in puzzle.numbers]
    for i, line in enumerate(puzzle.lines):
        is_row = i < puzzle.order
        if is_row and checks_rows:
            checks[max(line.cells)].append(line)
        else:
            checks[-1].append(line)
    return checks


def choices(
    clue: int | None, unused: tuple[int, ...], tries_every_copy: bool
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each value for a cell, with the numbers that it leaves for the later open cells."""
    if clue is not None:
        yield clue, unused
        return
    for i, value in enumerate(unused):
        if tries_every_copy or i == 0 or value != unused[i - 1]:
            yield value, unused[:i] + unused[i + 1 :]


# Counting the nodes of `brute` and `rows` without visiting them. The size of a subtree depends only
# on the numbers that are left, and on what the open row still needs. So even the 219,821,703,751
# nodes that `brute` takes on 1..16 are counted in a moment.


class TreeSizes:
    def __init__(self, puzzle: Puzzle, checks_rows: bool) -> None:
        self._puzzle = puzzle
        self._checks_rows = checks_rows
        self._from = cache(self._count)

    def until(self, square: Grid | None) -> Iterator[int]:
        """Yield sizes that add up to the nodes of a search that ends at this square, or at none."""
        if len(self._puzzle.unplaced) != len(self._puzzle.open_cells):
            return  # the clues use a number too often, so no search starts
        if square is None:
            yield self.below(())
            return
        for cell, value in enumerate(square):
            if self._puzzle.clues[cell] is None:
                for smaller in self.unused(square[:cell]):
                    if smaller < value:
                        yield 1 + self.below((*square[:cell], smaller))
            yield 1

    def unused(self, placed: Sequence[int]) -> tuple[int, ...]:
        """Return the numbers that are left for the open cells after these first cells."""
        used = [
            value for value, clue in zip(placed, self._puzzle.clues, strict=False) if clue is None
        ]
        return tuple(sorted((Counter(self._puzzle.unplaced) - Counter(used)).elements()))

    def below(self, placed: Sequence[int]) -> int:
        """Return how many nodes are under the node that has filled these first cells."""
        n = self._puzzle.order
        in_last_row = placed[(len(placed) - 1) // n * n :] if placed else []
        need = self._puzzle.total // n - sum(in_last_row)
        if len(in_last_row) == n:
            if self._checks_rows and need != 0:
                return 0
            need = self._puzzle.total // n
        return self._from(len(placed), self.unused(placed), need)

    def _count(self, first: int, unused: tuple[int, ...], need: int) -> int:
        """Count the nodes from this cell on, if the rest of its row has to add up to `need`."""
        clues, n = self._puzzle.clues, self._puzzle.order
        next_check = (first // n + 1) * n if self._checks_rows else len(clues)
        nodes = 0
        ways = 1
        open_cells = 0
        for clue in clues[first:next_check]:
            if clue is None:
                ways *= len(unused) - open_cells
                open_cells += 1
            else:
                need -= clue
            nodes += ways
        if next_check >= len(clues):
            return nodes
        for row in combinations(unused, open_cells):
            if sum(row) == need:
                rest = list(unused)
                for value in row:
                    rest.remove(value)
                in_any_order = factorial(open_cells)
                nodes += in_any_order * self._from(next_check, tuple(rest), self._puzzle.total // n)
        return nodes
