"""The depth-first searches: `brute` and `rows`, then `dfs`, and then `propagate`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.run import Clock, Report
from cpsolve.solver.listing import Tally
from cpsolve.study.tree.record import Tree


class TreeSearch(ABC):
    def __init__(self, clock: Clock, report: Report, tree: Tree | None = None) -> None:
        self._clock = clock
        self._report = report
        self._tree = tree  # it is told of each node, if someone watches the search

    @abstractmethod
    def solutions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield each square once, in lexicographic order."""

    def smallest(self, puzzle: Puzzle) -> Grid | None:
        return next(self.solutions(puzzle), None)

    def find(self, puzzle: Puzzle) -> Grid | None:
        return next(self._completions(puzzle), None)

    def count(self, puzzle: Puzzle, limit: int | None) -> int:
        return Tally(limit, self._report).count(self._completions(puzzle))

    def _completions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield each square once, in whichever order is the quickest."""
        return self.solutions(puzzle)
