"""CP-SAT's answers, from the formulation that is chosen for each puzzle."""

import math
from collections.abc import Callable, Iterable, Iterator

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.magic.puzzle import Grid, Puzzle, checked_square
from cpsolve.magic.solving import formulations
from cpsolve.magic.solving.custom import add_clues
from cpsolve.magic.solving.formulations import FEW_CELLS, Formulation, log_squares
from cpsolve.magic.textbook import minimize_in_stages
from cpsolve.methods.method import Method
from cpsolve.run import Clock, Report
from cpsolve.solver.listing import Tally
from cpsolve.solver.sat import Solver, Stage
from cpsolve.study.conflict import Rejection, rejection
from cpsolve.study.notation import describe
from cpsolve.study.why import Why, why

# A list is sorted in one piece, or else branch by branch. These are expected numbers of squares.
WHOLE_LIST = 50_000
FIRST_BRANCH = 1000
GROWTH = 20  # for each square that has been listed
LARGEST_BRANCH = 300_000
CELL_BY_CELL = """\
These stages are proved cell by cell: each smaller value is ruled out, or gives a better square.
CP-SAT then minimises the last {last} cells directly, several to a stage."""


class ByModel:
    def __init__(self, method: Method, clock: Clock, report: Report) -> None:
        self._method = method
        self._report = report
        self.solver = Solver(clock, report, method.user_code)

    def smallest(self, puzzle: Puzzle) -> Grid | None:
        """Return the smallest square, or None if there is none."""
        self._show_progress(puzzle)
        formulation = self._announced(puzzle)
        proof = formulation.proof(puzzle, self.solver, self._report.trace)
        if proof is None:
            model, encoding, _ = formulation.build(self.solver, puzzle)
            return self._by_objective(puzzle, minimize_in_stages(model, encoding, self.solver))

        if self._method.rules:
            self._report.trace("kept under the rules: the cell-by-cell proof")
        incumbent = proof.first_square(is_for_a_proof=True)
        if incumbent is None:
            return None
        self._report.has_a_square = True
        for value, reason, is_by_objective in proof.prove_early_cells(incumbent):
            puzzle = self._fix(puzzle, [value], reason)
            if not is_by_objective:
                self._report.squeezed_cells += 1
        return self._by_objective(puzzle, proof.last_stages(puzzle))

    def find(self, puzzle: Puzzle) -> Grid | None:
        """Return any square, or None if there is none."""
        self._report.progress = "no square found yet"
        return self._find(self._announced(puzzle), puzzle)

    def count(self, puzzle: Puzzle, limit: int | None) -> int:
        if quick := formulations.enumeration(self._method, self.solver, self._report.trace):
            total = quick.count(puzzle, Tally(limit, self._report))
            if total is not None:
                return total
        tally = Tally(limit, self._report)
        self._each_class(self._announced(puzzle), puzzle, lambda grids: tally.add(len(grids)))
        return tally.total

    def solutions(self, puzzle: Puzzle) -> Iterator[Grid]:
        """Yield every square, in lexicographic order."""
        if (every := self._every_square(puzzle, WHOLE_LIST, is_traced=True)) is not None:
            yield from every
        elif smallest := self.smallest(puzzle):
            yield smallest
            yield from self._squares_after(smallest, puzzle)

    def _squares_after(self, first: Grid, whole: Puzzle) -> Iterator[Grid]:
        """Yield in order the squares after the first, by a depth-first search.

        It sorts a small branch in one go, and enters a large one only if it finds a square there.
        """
        find_with = self._finder(whole)
        listed = 0

        def below(puzzle: Puzzle, known: Grid) -> Iterator[Grid]:
            cell = puzzle.open_cells[0]
            for value in sorted(set(puzzle.unplaced)):
                if (*known[:cell], value) < first[: cell + 1]:
                    continue
                branch = puzzle.with_clues({cell: value})
                # Sort larger branches as the list goes on, so that its start comes at once.
                most = min(FIRST_BRANCH + GROWTH * listed, LARGEST_BRANCH)
                if (every := self._every_square(branch, most, is_traced=False)) is not None:
                    yield from (square for square in every if square > first)
                elif value == known[cell]:
                    yield from below(branch, known)
                elif square := find_with(puzzle, cell, value, known):
                    yield from below(branch, square)

        for square in below(whole, first):
            listed += 1
            yield square

    def model_for(self, puzzle: Puzzle) -> tuple[CpModel, list[IntVar]]:
        model, encoding, _ = self._chosen(puzzle).build(self.solver, puzzle)
        return model, encoding.x

    def bare_model(self, puzzle: Puzzle) -> tuple[CpModel, list[IntVar]]:
        """Return a model with no symmetry breaking and no redundant constraints, and its cells."""
        formulation = formulations.bare(self._method, puzzle, self.solver.clock)
        model, encoding, _ = formulation.build(self.solver, puzzle)
        return model, encoding.x

    def explain(self, puzzle: Puzzle, full: bool) -> tuple[CpModel, str]:
        """Return the model that is built for the puzzle, and the same in ordinary notation."""
        formulation = self._chosen(puzzle)
        model, (x, stages), _ = formulation.build(self.solver, puzzle)
        use = "Each stage is minimised, then fixed."
        proof = formulation.proof(puzzle, self.solver, self._report.trace)
        if proof and not proof.context.has_few_free_cells:
            stages = [[(1, x[cell])] for cell in proof.early_cells]
            use = CELL_BY_CELL.format(last=len(puzzle.open_cells) - len(stages))
        return model, f"Formulation: {formulation.name}\n\n{describe(model, full, stages, use)}"

    def why(self, puzzle: Puzzle, full: bool, with_steps: bool) -> Why:
        """Say what propagation leaves of the puzzle, or which constraints conflict."""
        # The clues are constraints here, not domains, so that a conflict can leave some out.
        unclued = puzzle.with_clues(dict.fromkeys(puzzle.clued_cells))
        model, x = self.bare_model(unclued)
        add_clues(model, puzzle, x)
        return why(model, self.solver, full, puzzle.rows(x), with_steps)

    def rejection(self, puzzle: Puzzle, grid: Grid) -> Rejection | None:
        return rejection(*self.bare_model(puzzle), grid, self.solver)

    def _chosen(self, puzzle: Puzzle) -> Formulation:
        return formulations.choose(self._method, puzzle, self.solver.clock)

    def _announced(self, puzzle: Puzzle) -> Formulation:
        formulation = self._chosen(puzzle)
        self._report.chose(formulation.name, formulation.left_out)
        return formulation

    def _find(self, formulation: Formulation, puzzle: Puzzle) -> Grid | None:
        if proof := formulation.proof(puzzle, self.solver, self._report.trace):
            found = proof.first_square(is_for_a_proof=False)
            return found.square if found else None
        model, encoding, _ = formulation.build(self.solver, puzzle)
        solution = self.solver.solve(model)
        return None if solution is None else tuple(solution.value(cell) for cell in encoding.x)

    def _finder(self, whole: Puzzle) -> Callable[[Puzzle, int, int, Grid], Grid | None]:
        """Return the formulation's quickest way to find a square with a value in a cell."""
        formulation = self._chosen(whole)
        if proof := formulation.proof(whole, self.solver, self._report.trace):
            return proof.find_with
        return lambda puzzle, cell, value, _: self._find(
            formulation, puzzle.with_clues({cell: value})
        )

    def _every_square(self, puzzle: Puzzle, most: int, is_traced: bool) -> Iterable[Grid] | None:
        """Return every square in order, or None if they may be many more than `most`."""
        trace = self._report.trace if is_traced else lambda message: None
        quick = formulations.enumeration(self._method, self.solver, trace)
        if quick and log_squares(puzzle) <= math.log10(most):
            squares = quick.listed(puzzle)
            if squares is not None:
                return squares
        if len(puzzle.open_cells) > FEW_CELLS:
            return None
        every: list[Grid] = []
        formulation = self._announced(puzzle) if is_traced else self._chosen(puzzle)
        self._each_class(formulation, puzzle, every.extend)
        return sorted(every)

    def _each_class(
        self, formulation: Formulation, puzzle: Puzzle, enough: Callable[[set[Grid]], bool | None]
    ) -> None:
        """Show `enough` every square once, with the images that symmetry breaking hides."""
        model, encoding, images_of = formulation.build(self.solver, puzzle)

        def visit(grid: Grid) -> bool:
            if self._method.formulation:  # so that no wrong square is counted
                checked_square(puzzle, grid, self._method.wrong_answer)
            images = images_of(grid)
            return grid == min(images) and bool(enough(images))

        self.solver.each_solution(model, encoding.x, visit)

    def _by_objective(self, puzzle: Puzzle, stages: Iterable[tuple[Stage, Grid]]) -> Grid | None:
        """Trace each stage as CP-SAT proves it, and return the square from the last one."""
        grid = None
        for stage, grid in stages:
            self._report.has_a_square = True
            values = [grid[cell] for cell in puzzle.open_cells[: len(stage)]]
            puzzle = self._fix(puzzle, values, "CP-SAT's objective proves this minimal")
        if grid is None:
            self._report.trace("CP-SAT proves that there is no square")
        return grid

    def _fix(self, puzzle: Puzzle, values: list[int], proof: str) -> Puzzle:
        """Trace that the next cells have these values, and return the puzzle with them."""
        if values:
            names = " ".join(map(puzzle.cell_name, puzzle.open_cells[: len(values)]))
            self._report.trace(f"{names} = {' '.join(map(str, values))}: {proof}")
        puzzle = puzzle.with_values(values)
        self._show_progress(puzzle)
        return puzzle

    def _show_progress(self, puzzle: Puzzle) -> None:
        cells = len(puzzle.clues)
        self._report.progress = f"{min(puzzle.open_cells, default=cells)} of {cells} cells proved"
