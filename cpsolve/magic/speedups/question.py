"""What a search is asked, what it may use, and what it can say.

A search yields what it finds, and `Paused` at the end of a time slice. Each slice is twice as
long as the one before it. Most searches know nothing of a user's rules, so a square is an offer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from cpsolve.magic.puzzle import Grid, Puzzle, violations
from cpsolve.magic.speedups import candidate_lines, subsets
from cpsolve.magic.speedups.candidate_lines import CandidateLines
from cpsolve.magic.speedups.cells import CellValues
from cpsolve.magic.speedups.full_model import AddRules, FullModel
from cpsolve.magic.speedups.lagrangian import LagrangianBound
from cpsolve.magic.speedups.remainder import Remainder
from cpsolve.solver.sat import Solver


class Context:
    """All that the questions about one puzzle share."""

    def __init__(
        self,
        puzzle: Puzzle,
        solver: Solver,
        few_cells: int,
        listed: Sequence[subsets.Subset] | None = None,
        add_rules: AddRules | None = None,
    ) -> None:
        self.puzzle = puzzle
        self.solver = solver
        self.few_cells = few_cells  # CP-SAT's objective needs no help with this many
        self.has_rules = add_rules is not None
        self.full_model: FullModel | None = None
        if self.has_rules or puzzle.has_variant:
            self.full_model = FullModel(puzzle, solver, add_rules)
        self.bound = LagrangianBound(self.full_model.sums if self.full_model else [], solver.clock)
        self.log_squares = subsets.log_expected_squares(puzzle)
        self.rng = Random(0)
        self._listed = listed

    def accepts(self, puzzle: Puzzle, grid: Grid) -> bool:
        """Tell whether the grid solves the puzzle and obeys the user's rules."""
        if violations(puzzle, grid):
            return False
        return self.full_model is None or self.full_model.accepts(grid)

    @property
    def has_few_free_cells(self) -> bool:
        """Tell whether the equalities of the rules and variants fix nearly all of the cells."""
        model = self.full_model
        return bool(model and model.has_more_equalities and model.free_cells <= self.few_cells)

    @cached_property
    def candidate_lines(self) -> CandidateLines | None:
        """Every set of numbers that could fill a line, if the exact cover can use them."""
        if self.puzzle.has_variant or len(self.puzzle.open_cells) <= self.few_cells:
            return None  # it knows nothing of a variant's lines, and a small square is easy
        return candidate_lines.of(self.puzzle, self._listed, self.solver.clock)


@dataclass
class Question:
    """Has this puzzle a square?"""

    puzzle: Puzzle
    context: Context
    goal: Puzzle | None = None  # the proof wants this one's smallest square; it has fewer clues
    incumbent: Grid | None = None  # the goal's best square so far

    @property
    def size(self) -> int:
        return len(self.puzzle.open_cells)

    @cached_property
    def remainder(self) -> Remainder:
        return Remainder.of(self.puzzle, self.context.bound.sums)

    @cached_property
    def domains(self) -> CellValues:
        """The values that the Lagrangian bound leaves for each open cell."""
        return self.context.bound.domains(self.puzzle)


@dataclass(frozen=True)
class Found:
    """Here is a square. It counts only once it has been checked."""

    square: Grid
    by: str


@dataclass(frozen=True)
class Smallest:
    """Here is the square that the whole proof is looking for: no other comes before it."""

    square: Grid
    by: str


@dataclass(frozen=True)
class Impossible:
    """There is no square, apart from any that this search has already offered."""

    by: str


@dataclass(frozen=True)
class Paused:
    """This time slice is over, and nothing is proved."""


type Outcomes = Iterator[Found | Smallest | Impossible | Paused]  # what a search yields
