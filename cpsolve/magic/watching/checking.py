"""The frames and the tree of `brute` or `rows`.

The first nodes are shown one by one. After them, a branch is opened only if it leads to the answer,
or if `propagate` went there too. Any other is one frame, and `TreeSizes` counts its nodes.
"""

from collections.abc import Collection

from cpsolve.magic.dfs.ladder import MOST_CELLS_FOR_ROWS, TreeSizes, checks_by_cell, choices
from cpsolve.magic.puzzle import Grid, Line, Puzzle
from cpsolve.magic.watching.grid import NO_SQUARE, GridView
from cpsolve.study.page import Frame, Panel, stop
from cpsolve.study.tree.record import Branch
from cpsolve.text.phrases import added_up, counted

FIRST_FRAMES = 300
MOST_FRAMES = 1100  # past this, only the way to the answer is opened
OPENED_DEPTH = 1  # so that the tree shows how the work is spread under each first guess


def fill(
    panel: Panel,
    puzzle: Puzzle,
    answer: Grid | None,
    checks_rows: bool,
    opened: Collection[Grid],
    may_end: bool,
) -> bool:
    """Give the panel its frames and its tree, and tell whether it shows the end of the search.

    `opened` has the first cells of branches to show.
    """
    walk = _Walk(puzzle, answer, checks_rows, opened)
    root = Branch("", "start", is_on_path=answer is not None)
    walk.show((), puzzle.unplaced, walk.view.start)
    if len(puzzle.unplaced) == len(puzzle.open_cells):
        walk.open(root, (), puzzle.unplaced)
    panel.columns = walk.view.columns
    panel.frames = walk.frames
    if walk.sizes:
        panel.tree = root
    has_ended = not walk.has_stopped and (may_end or len(walk.frames) <= FIRST_FRAMES)
    if not has_ended:
        del walk.frames[FIRST_FRAMES:]
        in_all = "It is too large even to count."
        if walk.sizes:
            in_all = f"It would need {counted(root.nodes, 'node')} to finish."
        stop(panel, f"{in_all} To follow it further, give --method {panel.name} and no --html.")
    elif answer is None:
        walk.show((), puzzle.unplaced, NO_SQUARE)
    return has_ended


class _Walk:
    def __init__(
        self, puzzle: Puzzle, answer: Grid | None, checks_rows: bool, opened: Collection[Grid]
    ) -> None:
        self.view = GridView(puzzle)
        self.frames: list[Frame] = []
        can_count = not checks_rows or len(puzzle.open_cells) <= MOST_CELLS_FOR_ROWS
        self.sizes = TreeSizes(puzzle, checks_rows) if can_count else None
        self._puzzle = puzzle
        self._answer = answer
        self._checks = checks_by_cell(puzzle, checks_rows)
        self._opened = opened
        self._nodes = 0
        self.has_stopped = False

    def open(self, parent: Branch, placed: Grid, unused: tuple[int, ...]) -> None:
        """Show each child of a node in turn, up to the one that leads to the answer."""
        cell = len(placed)
        for value, rest in choices(self._puzzle.clues[cell], unused, tries_every_copy=True):
            if self.sizes is None and len(self.frames) > FIRST_FRAMES:
                self.has_stopped = True
                return
            cells = (*placed, value)
            branch = Branch(f"{self._puzzle.cell_name(cell)} = ", value, nodes=1)
            branch.is_on_path = self._answer is not None and self._answer[: cell + 1] == cells
            self._visit(branch, cells, rest)
            parent.children.append(branch)
            parent.nodes += branch.nodes
            if branch.is_on_path:
                return

    def show(
        self, placed: Grid, unused: tuple[int, ...], sentence: str, line: Line | None = None
    ) -> None:
        cells = self.view.cells(
            values=[*placed, *self._puzzle.clues[len(placed) :]],
            candidates=[unused] * len(self._puzzle.numbers),
            lit=line.cells if line else (),
            guess=len(placed) - 1,
            is_answer=placed == self._answer,
        )
        self.frames.append(Frame(cells, sentence, self._nodes, len(placed), self.view.key(placed)))

    def _visit(self, branch: Branch, placed: Grid, unused: tuple[int, ...]) -> None:
        self._nodes += 1
        line, sum_in_words, branch.is_cut = self._check(placed)
        sentence = f"{branch.label}: {sum_in_words}."
        if placed == self._answer:
            self.show(placed, unused, f"{branch.label}: every line is right. This is the answer.")
        elif branch.is_cut:
            self.show(placed, unused, f"{sentence} Go back.", line)
        elif self.sizes is None or branch.is_on_path or self._is_worth_opening(placed):
            self.show(placed, unused, sentence, line)
            self.open(branch, placed, unused)
        else:
            below = self.sizes.below(placed)
            branch.nodes += below
            self._nodes += below
            folded = f"It tries {counted(below, 'more node')} from here, and finds no square."
            self.show(placed, unused, f"{sentence} {folded}", line)

    def _check(self, placed: Grid) -> tuple[Line | None, str, bool]:
        """Return the line that decides this node, its sum in words, and whether that is wrong."""
        last: tuple[Line | None, str, bool] = (None, "nothing is checked yet", False)
        for line in self._checks[len(placed) - 1]:
            values = [placed[cell] for cell in line.cells]
            wanted = self._puzzle.sum_of(line)
            if sum(values) != wanted:
                return line, f"{line.name} is {added_up(*values)}, not {wanted}", True
            last = (line, f"{line.name} is {added_up(*values)}", False)
        return last

    def _is_worth_opening(self, placed: Grid) -> bool:
        if len(self.frames) < FIRST_FRAMES:
            return True
        is_wanted = len(placed) <= OPENED_DEPTH or placed in self._opened
        return is_wanted and len(self.frames) < MOST_FRAMES
