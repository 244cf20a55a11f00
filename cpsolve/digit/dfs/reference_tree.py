"""What reference.py does with each edit, put into words for a search tree. It decides nothing."""

from cpsolve.digit.puzzle import NO_SUCH_SHAPE, Puzzle, Solution, equation
from cpsolve.study.tree.record import Tree
from cpsolve.text.phrases import counted

LEGEND = """\
For each number of edits, the search chooses positions, and then a new symbol for each.
A ? is a position that has no symbol yet, and counts as a blank. A cut is a puzzle that fails.
A node is one step of the inner search, which looks for the solutions of a puzzle."""


class Watcher:
    def __init__(self, tree: Tree, puzzle: Puzzle) -> None:
        self._tree = tree
        self._puzzle = puzzle
        self._edits = 0
        tree.legend = LEGEND
        tree.depth_name = "edits"
        tree.answer_name = "repair"

    def deepen(self, edits: int) -> None:
        self._edits = edits
        self._tree.enter(1, "", counted(edits, "edit"), row=edits)

    def enter(self, draft: Puzzle, positions: tuple[int, ...]) -> None:
        """Record a puzzle in which these positions still wait for their new symbols."""
        text = "".join("?" if i in positions else c for i, c in enumerate(draft.characters))
        level = 2 + self._edits - len(positions)
        self._tree.enter(level, "", f"[{self._puzzle.with_characters(text)}]", row=self._edits)

    def counted(self, found: list[Solution]) -> None:
        """Record the solutions of the current puzzle, of which at most two were asked for."""
        if not found:
            self._tree.cut("no solution", "no solution")
        elif len(found) == 1:
            self._tree.found(f"one solution, {equation(found[0])}")
        else:
            first, second = map(equation, found)
            self._tree.cut("2+ solutions", f"both {first} and {second} fit")

    def sorts_after(self, best: Puzzle) -> None:
        self._tree.cut("sorts too late", f"it cannot sort before [{best}]")

    def no_such_shape(self) -> None:
        self._tree.cut("no solution", NO_SUCH_SHAPE)
