"""The top rung of the ladder: guess as `brute` and `rows` do, and propagate after each guess.

The guesses are ours: the first cell that has several candidates gets each in turn, smallest first.
The propagation is CP-SAT's. A node is one guess, so a cell that propagation fills costs none.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from cpsolve.magic.dfs import TreeSearch
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.run import Report
from cpsolve.solver.sat import Solver
from cpsolve.study.tree.record import Tree

LEGEND = """\
A node is one guess. After each, CP-SAT propagates, and a cell with one candidate left is filled.
A cut is a guess after which propagation shows that no square fits."""

type Candidates = list[list[int]]  # the values that each cell may still take, in rising order
type Build = Callable[[Puzzle], tuple[CpModel, list[IntVar]]]
# It is told the depth, the cell that was guessed, and the candidates before and after propagation.
type Watcher = Callable[[int, int | None, Candidates, Candidates | None], None]


class Propagating(TreeSearch):
    def __init__(self, build: Build, solver: Solver, report: Report, tree: Tree | None) -> None:
        super().__init__(solver.clock, report, tree)
        self._build = build
        self._solver = solver

    def solutions(self, puzzle: Puzzle, watcher: Watcher | None = None) -> Iterator[Grid]:
        """Yield the squares in lexicographic order."""
        model, x = self._build(puzzle)
        tree = self._tree

        def search(before: Candidates, depth: int, guessed: int | None) -> Iterator[Grid]:
            """Propagate, and then guess each candidate of the first cell that has several."""
            candidates = self._propagated(model, x, puzzle, before)
            if watcher:
                watcher(depth, guessed, before, candidates)
            if candidates is None:
                if tree:
                    tree.cut("propagation", "propagation shows that no square fits")
                return
            cell = next((cell for cell, values in enumerate(candidates) if len(values) > 1), None)
            if cell is None:
                if tree:
                    tree.found("a magic square")
                yield tuple(values[0] for values in candidates)
                return
            for value in candidates[cell]:
                if tree:
                    tree.enter(depth + 1, f"{puzzle.cell_name(cell)} = ", value)
                self._report.stats.dfs_nodes += 1
                guess = [*candidates[:cell], [value], *candidates[cell + 1 :]]
                yield from search(guess, depth + 1, cell)

        if tree:
            tree.legend = LEGEND
        yield from search(first_candidates(puzzle), 0, None)

    def _propagated(
        self, model: CpModel, x: list[IntVar], puzzle: Puzzle, candidates: Candidates
    ) -> Candidates | None:
        """Return the candidates that are left once nothing changes, or None at a dead end."""
        while all(candidates):
            for cell, values in zip(x, candidates, strict=True):
                cell.domain = Domain.from_values(values)
            domains = self._solver.propagate(model)
            if domains is None:
                return None
            narrowed = within(candidates, [domains[cell.index] for cell in x])
            narrowed = _without_used_up(narrowed, puzzle)
            if narrowed == candidates:
                # Propagation alone may not settle the variables of a user's rules.
                is_full = all(len(values) == 1 for values in candidates)
                return None if is_full and self._solver.solve(model) is None else candidates
            candidates = narrowed
        return None


def first_candidates(puzzle: Puzzle) -> Candidates:
    unplaced = sorted(set(puzzle.unplaced))
    return [unplaced if clue is None else [clue] for clue in puzzle.clues]


def within(candidates: Candidates, domains: list[list[int]]) -> Candidates:
    """Return the candidates that lie in these domains, each of which is the ends of its spans."""
    pairs = zip(candidates, map(Domain.from_flat_intervals, domains), strict=True)
    return [[value for value in values if domain.contains(value)] for values, domain in pairs]


def _without_used_up(candidates: Candidates, puzzle: Puzzle) -> Candidates:
    """Take the placed numbers from the other cells, as CP-SAT may report only a domain's ends."""
    left = Counter(puzzle.numbers) - Counter(values[0] for values in candidates if len(values) == 1)
    return [
        values if len(values) == 1 else [value for value in values if value in left]
        for values in candidates
    ]
