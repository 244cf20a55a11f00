"""Each question about a magic square puzzle, answered by one method and then checked."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from cpsolve.magic.dfs import TreeSearch
from cpsolve.magic.dfs.ladder import Brute, RowByRow
from cpsolve.magic.dfs.reference import DepthFirst
from cpsolve.magic.puzzle import Grid, Puzzle, Square, checked_square, obstacle
from cpsolve.magic.solving.clue_faults import clue_fault
from cpsolve.magic.solving.constructions import constructed
from cpsolve.methods.method import BRUTE, DFS, PROPAGATE, ROWS, BaseSearch, Method
lazy from cpsolve.magic.dfs.propagating import Propagating
lazy from cpsolve.magic.solving.by_model import ByModel


class Search(BaseSearch["ByModel", TreeSearch]):
    methods = ("auto", "plain", "cells", "subsets", "bounds", BRUTE, ROWS, DFS, PROPAGATE)
    method_sets = frozendict(
        {
            "all": ("auto", "plain", "cells", "subsets", "bounds", DFS),
            "ladder": (BRUTE, ROWS, DFS, PROPAGATE, "plain", "auto"),  # the simplest search first
        }
    )

    def smallest(self, puzzle: Puzzle) -> Square | None:
        grid = self.engine.smallest(puzzle) if self._is_worth_a_search(puzzle) else None
        square = None if grid is None else self._checked(puzzle, grid)
        if (referee := self._referee()) and (true := referee.smallest(puzzle)) and true != square:
            raise self._lost(puzzle, true)
        return square

    def find(self, puzzle: Puzzle) -> Square | None:
        """Return any square, by the quickest means, or None if it is proved that there is none."""
        if not self._is_worth_a_search(puzzle):
            return None
        if grid := self._constructed(puzzle):
            self.report.trace("a classical construction gives a square")
        if grid := grid or self.engine.find(puzzle):
            return self._checked(puzzle, grid)
        if (referee := self._referee()) and (true := referee.find(puzzle)):
            raise self._lost(puzzle, true)
        return None

    def can_find(self, puzzle: Puzzle) -> bool:
        """Tell whether it is known by now that `find` would return a square."""
        return self.report.has_a_square or self._constructed(puzzle) is not None

    def count(self, puzzle: Puzzle, limit: int | None = None) -> int:
        self.report.progress = "still counting"
        count = self.engine.count(puzzle, limit) if self._is_worth_a_search(puzzle) else 0
        self._verify_count(count, lambda referee: referee.count(puzzle, limit), limit)
        return count

    def solutions(self, puzzle: Puzzle, limit: int | None = None) -> Iterator[Square]:
        if self._is_worth_a_search(puzzle):
            own = (self._checked(puzzle, grid) for grid in self.engine.solutions(puzzle))
            yield from self._verified_list(
                islice(own, limit),
                lambda referee: referee.solutions(puzzle, limit),
                partial(self._lost, puzzle),
            )

    def values_of_solutions(self, puzzle: Puzzle) -> Iterator[Grid]:
        return (sum(square.rows, ()) for square in self.solutions(puzzle))

    def propagating(self) -> Propagating:
        by_model = self.by_model  # first, so that the import of ortools is not timed
        return Propagating(by_model.bare_model, by_model.solver, self.report, self.tree)

    def _checked(self, puzzle: Puzzle, grid: Grid) -> Square:
        return checked_square(puzzle, grid, self.method.wrong_answer)

    def _lost(self, puzzle: Puzzle, true: Square) -> Exception:
        rows = " / ".join(str(true).splitlines()[1:])
        place = self.by_model.rejection(puzzle, sum(true.rows, ()))
        return self._has_lost(f"the square {rows}", place, "The true answer")

    def _is_worth_a_search(self, puzzle: Puzzle) -> bool:
        """Return False if arithmetic shows that there is no square.

        The DFS takes no such shortcut, so that it can show one to be wrong.
        """
        return not (self.method.has_model and (obstacle(puzzle) or clue_fault(puzzle)))

    def _constructed(self, puzzle: Puzzle) -> Grid | None:
        return constructed(puzzle) if self.method == Method("auto") else None

    def _depth_first(self) -> TreeSearch:
        if self.method.name == PROPAGATE:
            return self.propagating()
        searches: dict[str, type[TreeSearch]] = {BRUTE: Brute, ROWS: RowByRow, DFS: DepthFirst}
        return searches[self.method.name](self.clock, self.report, self.tree)

    def _load(self) -> ByModel:
        return ByModel(self.method, self.clock, self.report)
