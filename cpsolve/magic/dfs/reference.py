"""The reference: depth-first search in pure Python, sharing no geometry with the models.

It does not fill the cells in reading order, so its first square may not be the smallest. If a
search finds two squares, new searches try each value of the next cell, in rising order.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from cpsolve.magic.dfs import TreeSearch, reference_tree
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.solver.listing import ascending


class DepthFirst(TreeSearch):
    def solutions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield the squares in order: try each value of the next cell while several are left."""

        def up_to(limit: int, part: Puzzle) -> Iterator[Grid]:
            cells = len(part.clues)
            placed = min(part.open_cells, default=cells)  # the last one is still on trial
            self._report.progress = f"{max(0, placed - 1)} of {cells} cells proved"
            self._report.trace(f"completing [{' '.join(map(str, part.clues[:placed]))}]")
            return islice(self._completions(part), limit)

        def split(part: Puzzle) -> Iterator[Puzzle]:
            return (part.with_values([value]) for value in sorted(set(part.unplaced)))

        return ascending(puzzle, up_to, split, batch=2)

    def _completions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield every square, in no useful order."""
        size = len(puzzle.numbers)
        total = sum(puzzle.numbers)
        named = _groups(puzzle)
        groups = list(named.values())
        if self._tree:
            reference_tree.start(self._tree, puzzle)
        for name, group in named.items():
            if total * len(group) % size:
                if self._tree:
                    self._tree.cut("fraction", f"the sum of {name} would not be an integer")
                return
        needs = [total * len(group) // size for group in groups]
        left = Counter(sorted(puzzle.numbers))
        values = list(left)
        grid = [0] * size

        # For each cell in turn: its groups, with how many of their cells come after it.
        order = _filling_order(puzzle, groups)
        steps = []
        for i, cell in enumerate(order):
            later = set(order[i + 1 :])
            steps.append([(g, len(each & later)) for g, each in enumerate(groups) if cell in each])

        watcher = None
        if self._tree:
            watcher = reference_tree.Watcher(
                self._tree, puzzle, list(named), order, grid, needs, left
            )

        def fill(depth: int) -> Iterator[Grid]:
            """Yield the squares that keep the cells before this depth."""
            if watcher:
                watcher.enter(depth)
            self._report.stats.dfs_nodes += 1
            self._clock.check()
            if depth == size:
                yield tuple(grid)
                return
            cell = order[depth]
            step = steps[depth]
            clue = puzzle.clues[cell]
            # The later cells of each group must be able to make up the rest of its sum.
            low = max(needs[g] - later * values[-1] for g, later in step)
            high = min(needs[g] - later * values[0] for g, later in step)
            if watcher:
                watcher.before_trying(depth, step, low, high)
            if clue is not None:
                options = [clue]
            elif low == high:
                options = [low]
            else:
                options = values
            for value in options:
                if low <= value <= high and left.get(value):
                    grid[cell] = value
                    left[value] -= 1
                    for g, _ in step:
                        needs[g] -= value
                    yield from fill(depth + 1)
                    for g, _ in step:
                        needs[g] += value
                    left[value] += 1
            if watcher:
                watcher.after_trying(depth, step, low, high)

        yield from fill(0)


def _groups(puzzle: Puzzle) -> dict[str, set[int]]:
    """Return, by name, the sets of cells whose mean must be the mean of all the numbers."""
    n = puzzle.order
    where = [(cell, cell // n, cell % n) for cell in range(n * n)]
    groups = {}
    if n == 4:  # the corners, which follow from the other lines and prune far earlier
        groups["the set of corners"] = {cell for cell, r, c in where if r % 3 == c % 3 == 0}
    for k in range(n):
        if k == 0 or puzzle.pandiagonal:
            falling = f"broken diagonal {n - k}" if k else "main diagonal"
            rising = f"broken anti-diagonal {k}" if k else "anti-diagonal"
            groups[falling] = {cell for cell, r, c in where if (r - c) % n == k}
            groups[rising] = {cell for cell, r, c in where if (r + c + 1) % n == k}
        groups[f"row {k + 1}"] = {cell for cell, r, _ in where if r == k}
        groups[f"column {k + 1}"] = {cell for cell, _, c in where if c == k}
    if puzzle.associative:
        for cell, r, c in where:
            opposite = (n - 1 - r) * n + n - 1 - c
            groups[f"opposite pair {min(cell, opposite) + 1}"] = {cell, opposite}
    return groups


def _filling_order(puzzle: Puzzle, groups: list[set[int]]) -> list[int]:
    """Return the clues' cells, and then always a cell of the group that is nearest to full."""
    order = list(puzzle.clued_cells)
    while unfinished := [rest for group in groups if (rest := group.difference(order))]:
        shortest = min(unfinished, key=len)
        order.append(min(shortest))
    return order
