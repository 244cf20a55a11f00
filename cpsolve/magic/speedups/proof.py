"""The cell-by-cell proof that a square is the smallest.

The best square so far is called the incumbent. Take its cells in order. For each value below the
one in the cell, either no square has that value there, or some square does. That square is the new
incumbent.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import NamedTuple

from cpsolve.errors import SolverError
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.magic.speedups import backtracking, cells, cover, cp_sat, dealing, subsets, tabu
from cpsolve.magic.speedups.cp_sat import OBJECTIVE
from cpsolve.magic.speedups.question import (
    Context,
    Found,
    Impossible,
    Outcomes,
    Paused,
    Question,
    Smallest,
)
from cpsolve.magic.textbook import minimize_in_stages
from cpsolve.run import Trace
from cpsolve.solver.sat import PLAIN, Stage

# Given a puzzle, a cell, a value and the incumbent: has the puzzle a square with that value there?
type Decide = Callable[[Puzzle, int, int, Grid], Found | Smallest | Impossible]

BOUND = "the Lagrangian bound"
PROPAGATION = "propagation"

# Full enumeration is tried below 10^SCARCE expected squares. At order 6, a search for each value
# took up to 4 times as long below that, and a third as long just above it.
SCARCE = 0.5
# It is also tried below 10^ALONE, once a row is proved. Without that, hard inputs of order 6 took
# 1.1 to 3 times as long.
ALONE = -3
# Up to this many open cells, CP-SAT goes first under rules. With 36, it took twice as long.
SMALL = 25


class ProvedCell(NamedTuple):
    value: int
    ruled_out: Counter[str]  # how many smaller values each search proved impossible
    incumbent: Found | Smallest


def prove(
    puzzle: Puzzle, cells: Sequence[int], incumbent: Found | Smallest, decide: Decide
) -> Iterator[ProvedCell]:
    """Yield the least value of each cell, given the values of the cells before it."""
    for cell in cells:
        ruled_out: Counter[str] = Counter()
        for value in values_below(incumbent, puzzle, cell):
            match decide(puzzle, cell, value, incumbent.square):
                case Impossible(by):
                    ruled_out[by] += 1
                case Found() | Smallest() as better:
                    incumbent = better
                    break  # the values rise, so every smaller one is ruled out by now
        yield ProvedCell(incumbent.square[cell], ruled_out, incumbent)
        puzzle = puzzle.with_clues({cell: incumbent.square[cell]})


def values_below(incumbent: Found | Smallest, puzzle: Puzzle, cell: int) -> list[int]:
    """Return the unplaced values that would give a smaller square than this one, lowest first."""
    if isinstance(incumbent, Smallest) or cell in puzzle.clued_cells:
        return []
    return sorted({value for value in puzzle.unplaced if value < incumbent.square[cell]})


class CellByCell:
    def __init__(self, context: Context, trace: Trace) -> None:
        self.context = context
        self._trace = trace

    @property
    def early_cells(self) -> Sequence[int]:
        puzzle = self.context.puzzle
        if len(puzzle.open_cells) > self.context.few_cells:
            return puzzle.open_cells[: -self.context.few_cells]
        # The user asked for this method by name, so show it at work on one row.
        return puzzle.open_cells[:-2][: puzzle.order]

    def first_square(self, is_for_a_proof: bool) -> Found | Smallest | None:
        """Return any square. For a proof, a search may take longer, to find the smallest."""
        puzzle = self.context.puzzle
        outcome = decide(Question(puzzle, self.context, puzzle if is_for_a_proof else None))
        if isinstance(outcome, Impossible):
            self._trace(f"{outcome.by} proves that there is no square")
            return None
        if not is_for_a_proof:
            self._trace(f"{outcome.by} finds a square")
        return outcome

    def prove_early_cells(self, incumbent: Found | Smallest) -> Iterator[tuple[int, str, bool]]:
        """Yield each early cell's value, the reason in words, and whether the objective gave it."""
        puzzle = self.context.puzzle
        if self.context.full_model:  # the cells that the rules fix are clues for the bound
            puzzle = self.context.full_model.propagated(puzzle) or puzzle
        decide_here = partial(decide_value, self.context)
        for proved in prove(puzzle, self.early_cells, incumbent, decide_here):
            yield proved.value, _in_words(proved), proved.incumbent.by == OBJECTIVE

    def last_stages(self, puzzle: Puzzle) -> Iterator[tuple[Stage, Grid]]:
        """Minimise the cells that are still open with CP-SAT's objective."""
        solver = self.context.solver
        domains = self.context.bound.domains(puzzle)
        if self.context.full_model:
            return self.context.full_model.minimize(puzzle, domains, PLAIN)
        model = solver.new_model()
        return minimize_in_stages(model, cells.encode(model, puzzle, domains), solver)

    def find_with(self, puzzle: Puzzle, cell: int, value: int, known: Grid) -> Grid | None:
        """Return a square of the puzzle that has this value in this cell, if there is one."""
        outcome = decide_value(self.context, puzzle, cell, value, known, is_goal=False)
        return None if isinstance(outcome, Impossible) else outcome.square


def _in_words(proved: ProvedCell) -> str:
    if isinstance(proved.incumbent, Smallest):
        return f"{proved.incumbent.by} proves this minimal"
    proofs = [f"{by} rules out {count} smaller" for by, count in proved.ruled_out.items()]
    why = ", ".join(proofs) or "nothing smaller is left"
    return f"{why}; incumbent from {proved.incumbent.by}"


# Deciding whether a puzzle has a square, which is the one question that the proof asks. The cheap
# tests come first: the Lagrangian bound, and then propagation. After them the searches of the
# portfolio get time slices in turn, until one finds a square or proves that there is none.


def decide_value(
    context: Context, puzzle: Puzzle, cell: int, value: int, incumbent: Grid, is_goal: bool = True
) -> Found | Smallest | Impossible:
    """Decide whether the puzzle has a square with this value in this cell."""
    if value not in context.bound.domains(puzzle)[cell]:  # earlier multipliers rule it out
        return Impossible(BOUND)
    goal = puzzle if is_goal else None  # then a search may return its smallest square instead
    return decide(Question(puzzle.with_clues({cell: value}), context, goal, incumbent))


def decide(question: Question) -> Found | Smallest | Impossible:
    """Return a checked square of the question's puzzle, or else what proves that it has none."""
    bound = question.context.bound
    full_model = question.context.full_model
    if bound.refutes(question.puzzle):
        return Impossible(BOUND)
    if full_model:
        narrowed = full_model.propagated(question.puzzle)
        if narrowed is None:
            return Impossible(PROPAGATION)
        if narrowed != question.puzzle and bound.refutes(narrowed):
            return Impossible(BOUND)
        question = replace(question, puzzle=narrowed)
    if not all(question.domains.values()):  # some cell has no value left
        return Impossible(BOUND)
    return _interleave(question, searches_for(question))


def _interleave(question: Question, searches: Iterable[Outcomes]) -> Found | Smallest | Impossible:
    """Give each search a time slice, again and again. A search that has ended is passed over."""
    context = question.context
    for search in cycle(searches):
        context.solver.clock.check()
        for outcome in search:
            match outcome:
                case Found(square) if context.accepts(question.puzzle, square):
                    return outcome
                case Smallest(square) if question.goal and context.accepts(question.goal, square):
                    return outcome
                case Impossible():
                    return outcome
                case Paused():
                    break
    raise SolverError("the portfolio has no search for this puzzle")


# Which searches are tried for a question, and in what order. Several searches that share the time
# are called an interleaved portfolio. The choice here changes only the speed. Every list has a
# complete search that never gives up, so every question is answered. See Gomes and Selman,
# "Algorithm portfolios", 2001.


def searches_for(q: Question) -> Iterator[Outcomes]:
    """Yield the searches to try. A later one is set up only if those before it fail at first."""
    context = q.context
    has_full_model = context.full_model is not None

    # CP-SAT's objective may find the smallest square at once, with no help.
    if q.goal and q.incumbent is None and context.has_few_free_cells:
        yield cp_sat.by_objective_in_row_order(q)

    lines = context.candidate_lines
    if lines and q.goal and _has_few_squares(q, q.goal):
        yield cover.by_full_enumeration(q, q.goal, lines)

    if has_full_model and q.size <= SMALL:
        yield cp_sat.by_full_model(q)

    if lines:
        yield cover.by_exact_cover(q, lines)
    elif not context.has_rules and backtracking.suits(q.puzzle):
        yield backtracking.by_backtracking(q)
    elif _is_irregular(q.puzzle):
        yield dealing.by_dealing(q)
    else:
        yield tabu.by_tabu_search(q)

    if not lines and _suits_the_lp(q):
        yield cp_sat.by_linear_relaxation(q)

    if has_full_model and q.size > SMALL:
        yield cp_sat.by_full_model(q)
    if not has_full_model and not lines:
        yield cp_sat.by_cell_model(q)


def _has_few_squares(q: Question, goal: Puzzle) -> bool:
    """Tell whether one search through all the goal's squares beats one search for each value."""
    if q.incumbent is None:
        return q.context.log_squares < SCARCE
    has_a_full_row = goal.open_cells[0] >= goal.order
    return has_a_full_row and subsets.log_expected_squares(goal) < ALONE


def _is_irregular(puzzle: Puzzle) -> bool:
    """Tell whether the numbers have such gaps that a swap seldom mends a sum, as primes do."""
    if puzzle.has_variant:
        return False  # dealing knows nothing of their lines
    span = (max(puzzle.numbers) - min(puzzle.numbers)) // puzzle.step
    return 1.5 * len(puzzle.numbers) < span < dealing.WIDEST


def _suits_the_lp(q: Question) -> bool:
    """Tell whether a domain has lost a value. If none has, the LP sees no more than the bound."""
    fits = max(map(abs, q.puzzle.numbers)) <= 10**14  # a sum of 8,000 terms has to fit in 64 bits
    return fits and any(len(values) < q.size for values in q.domains.values())
