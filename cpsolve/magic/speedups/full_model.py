"""The full model: the square with the user's rules and any variant in it.

It assumes nothing. It is the judge of every square that a search offers under rules.

A rule only removes squares, so a value that is impossible in all magic squares stays impossible.
This model helps to prove more: its propagation fixes cells, its plain sums join the Lagrangian
bound, and Gaussian elimination gives each of the last cells from earlier ones.
"""

from collections.abc import Callable, Iterator

from ortools.sat.python.cp_model import CHOOSE_FIRST, SELECT_MIN_VALUE, CpModel, Domain, IntVar

from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.magic.speedups import cells
from cpsolve.magic.speedups.remainder import Sum
from cpsolve.magic.textbook import Encoding, minimize_in_stages
from cpsolve.solver import equalities, lexicographic
from cpsolve.solver.sat import Solver, Stage, Tuning

type AddRules = Callable[[CpModel, Puzzle, list[IntVar]], None]


class FullModel:
    def __init__(self, puzzle: Puzzle, solver: Solver, add_rules: AddRules | None) -> None:
        self._puzzle = puzzle
        self._solver = solver
        self._model = solver.new_model()
        self._x, _ = cells.encode_bare(self._model, puzzle)
        of_the_puzzle = len(list(equalities.stated(self._model, self._x)))
        if add_rules:
            add_rules(self._model, puzzle, self._x)
        stated = list(equalities.stated(self._model, self._x))

        # The Lagrangian bound can use a plain sum in the rules as it uses a line.
        self.sums: list[Sum] = []
        for weights, total in stated[of_the_puzzle:]:
            if set(weights.values()) == {1}:
                self.sums.append((tuple(weights), total))

        independent = equalities.eliminated(stated, solver.clock)
        self.free_cells = len(puzzle.open_cells) - len(independent)
        self.has_more_equalities = len(independent) > 2 * puzzle.order + 1  # than a plain square
        if self.has_more_equalities:
            equalities.add(self._model, self._x, independent)

    def narrowed(self, puzzle: Puzzle, domains: cells.CellValues) -> tuple[CpModel, list[IntVar]]:
        """Return a copy of the model with the puzzle's clues and these domains, and its cells."""
        model = self._model.clone()
        x = [model.get_int_var_from_proto_index(cell.index) for cell in self._x]
        for cell, values in domains.items():
            x[cell].domain = Domain.from_values(values)
        for cell, clue in enumerate(puzzle.clues):
            if clue is not None:
                x[cell].domain = Domain(clue, clue)
        return model, x

    def accepts(self, grid: Grid) -> bool:
        model, _ = self.narrowed(self._puzzle.with_clues(dict(enumerate(grid))), {})
        return self._solver.solve(model) is not None

    def propagated(self, puzzle: Puzzle) -> Puzzle | None:
        """Return the puzzle with a clue for each cell that propagation fixes, or None if it fails.

        The last cell stays open, so that a search always has one to fill.
        """
        model, x = self.narrowed(puzzle, {})
        domains = self._solver.propagate(model)
        if domains is None:
            return None
        fixed: dict[int, int | None] = {}
        for cell in puzzle.open_cells[:-1]:
            ends = domains[x[cell].index]
            if ends[0] == ends[-1]:
                fixed[cell] = ends[0]
        return puzzle.with_clues(fixed)

    def minimize(
        self, puzzle: Puzzle, domains: cells.CellValues, tuning: Tuning
    ) -> Iterator[tuple[Stage, Grid]]:
        """Minimise the open cells in stages, as `textbook.minimize_in_stages` does."""
        model, x = self.narrowed(puzzle, domains)
        open_cells = [x[cell] for cell in puzzle.open_cells]
        if tuning.in_order:
            model.add_decision_strategy(open_cells, CHOOSE_FIRST, SELECT_MIN_VALUE)
        stages = lexicographic.stages(open_cells, most=puzzle.order)
        return minimize_in_stages(model, Encoding(x, stages), self._solver.tuned(tuning))
