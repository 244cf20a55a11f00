"""What reference.py does at each node, put into words for a search tree. It decides nothing."""

from collections import Counter
from dataclasses import dataclass

from cpsolve.magic.puzzle import Puzzle
from cpsolve.study.tree.record import Tree
from cpsolve.text.phrases import counted

LEGEND = """\
A node is one number placed, or the start of a search. A cut is a number that is not placed.
A search keeps the first cells that are in its brackets, and fills the others in its own order.
It stops at its second square. Then new searches try each value of the next cell."""
MOST_LISTED = 8  # values in the label of a search

type Groups = list[tuple[int, int]]  # a cell's groups, each with how many of its cells come later


@dataclass
class Watcher:
    """It watches one search. `grid`, `needs` and `left` are the search's own, and change."""

    tree: Tree
    puzzle: Puzzle
    names: list[str]  # of the groups
    order: list[int]
    grid: list[int]
    needs: list[int]
    left: Counter[int]

    def enter(self, depth: int) -> None:
        """Record a node at which `depth` cells are filled."""
        if depth > 0:
            cell = self.order[depth - 1]
            self.tree.enter(depth + 1, f"{self.puzzle.cell_name(cell)} = ", self.grid[cell], depth)
        if depth == len(self.grid):
            self.tree.found("a magic square")

    def before_trying(self, depth: int, step: Groups, low: int, high: int) -> None:
        """Record the values below low..high, where the next cell must lie."""
        values = self._values(depth)
        clue = self.puzzle.clues[self.order[depth]]
        if clue is not None and not values:
            self._cut(depth, [clue], "used up", f"other clues have used up {clue}")
        reason = self._reason(depth, step, low, max(self.left), "≥")
        self._cut(depth, [value for value in values if value < low], "too small", reason)

    def after_trying(self, depth: int, step: Groups, low: int, high: int) -> None:
        """Record the values above low..high."""
        too_large = [value for value in self._values(depth) if value > high and value >= low]
        reason = self._reason(depth, step, high, min(self.left), "≤")
        self._cut(depth, too_large, "too large", reason)

    def _values(self, depth: int) -> list[int]:
        """Return the numbers that are left for the next cell."""
        clue = self.puzzle.clues[self.order[depth]]
        return [value for value, copies in self.left.items() if copies and clue in (None, value)]

    def _reason(self, depth: int, step: Groups, bound: int, later_value: int, relation: str) -> str:
        """Name the group that gives the bound, when its later cells all hold `later_value`."""
        giving = [(later, g) for g, later in step if self.needs[g] - later * later_value == bound]
        later, g = min(giving)
        name = self.puzzle.cell_name(self.order[depth])
        return f"{self.names[g]} needs {name} {relation if later else '='} {bound}"

    def _cut(self, depth: int, values: list[int], kind: str, reason: str) -> None:
        if values:
            name = self.puzzle.cell_name(self.order[depth])
            self.tree.enter(depth + 2, f"{name} = ", values[0], row=depth + 1)
            self.tree.cut(kind, reason, values)


def start(tree: Tree, puzzle: Puzzle) -> None:
    """Record the start of a search, and name the cells that are fixed for it."""
    tree.legend = LEGEND
    placed = min(puzzle.open_cells, default=len(puzzle.clues))
    first_cells = " ".join(map(str, puzzle.clues[:placed]))
    if placed > MOST_LISTED:
        first_cells = f"{counted(placed - 1, 'cell')}, then {puzzle.clues[placed - 1]}"
    tree.enter(1, "search from ", f"[{first_cells}]", row=0)
