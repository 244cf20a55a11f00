"""Counting and listing under `auto`: a source gives the squares in batches, and rules sift them.

A source knows no rules, so it may use symmetry. Where no source suits the puzzle, or where
`evaluation.py` cannot prove what the rules allow, this gives up, and CP-SAT does the whole work.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from time import monotonic
from typing import NamedTuple

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cpsolve.errors import TimeLimitError
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.magic.speedups import backtracking, candidate_lines, cells, evaluation
from cpsolve.magic.speedups.backtracking import Backtracking
from cpsolve.magic.speedups.cover import Cover
from cpsolve.magic.speedups.evaluation import GaveUp
from cpsolve.magic.speedups.full_model import AddRules
from cpsolve.magic.speedups.question import Found
from cpsolve.magic.speedups.remainder import Array
from cpsolve.magic.speedups.subsets import log_expected_squares
from cpsolve.magic.speedups.symmetry import Symmetry, break_symmetry, symmetries
from cpsolve.magic.textbook import add_cells
from cpsolve.run import Trace
from cpsolve.solver.listing import Tally
from cpsolve.solver.sat import Solver
from cpsolve.solver.scopes import assumptions_to_constraints

BATCH = 50_000  # squares that are sifted at a time
MOST_KEPT = 300_000  # squares in memory, to be sorted
SMALL = 25  # open cells; backtracking suits any puzzle with no more
RARE = 3  # below 10^RARE expected squares, the exact cover is the quicker
FEW = 2500  # squares; CP-SAT may list so many before sifting has found them
TRIAL_SECONDS = 0.3  # of sifting, to see whether many squares pass
SIFTED_IN_A_SECOND = 500_000


class Source(NamedTuple):
    """It gives at least one square from each set of symmetric squares."""

    name: str
    batches: Iterable[Array]  # a square is a row; an empty batch is a chance to stop
    group: list[Symmetry]
    cells: list[int]  # read in this order, the first square of each set is among those given


class Enumeration:
    def __init__(self, add_rules: AddRules | None, solver: Solver, trace: Trace) -> None:
        self._add_rules = add_rules
        self._solver = solver
        self._trace = trace

    def count(self, puzzle: Puzzle, tally: Tally) -> int | None:
        """Return the number of squares, or None if CP-SAT has to count them."""
        with suppress(GaveUp):
            if self._add_rules or puzzle.has_repeats:
                sizes = (len(batch) for batch in self._squares(puzzle))
            else:  # each square that is given stands for as many as there are symmetries
                source = self._source(puzzle)
                sizes = (len(batch) * len(source.group) for batch in source.batches)
            for size in sizes:
                self._solver.clock.check()
                if tally.add(size):
                    break
            return tally.total
        return None

    def listed(self, puzzle: Puzzle) -> Iterator[Grid] | None:
        """Return every square in order, or None if they cannot all be kept."""
        kept = [np.empty((0, len(puzzle.clues)), dtype=np.int64)]
        size = 0
        try:
            for batch in self._squares(puzzle):
                kept += [batch] if len(batch) else []
                size += len(batch)
                if size > MOST_KEPT:
                    return None
        except GaveUp:
            return None
        squares = np.concatenate(kept)
        return (tuple(squares[i].tolist()) for i in np.lexsort(squares.T[::-1]))

    def _source(self, puzzle: Puzzle) -> Source:
        """Choose the source that is likely to be the quickest."""
        size = len(puzzle.open_cells)
        unclued = puzzle.with_clues(dict.fromkeys(puzzle.clued_cells))
        is_rare = size > 16 and not puzzle.has_variant and log_expected_squares(unclued) < RARE
        identity = [tuple(range(len(puzzle.clues)))]
        if puzzle.pandiagonal and puzzle.order == 5:  # it sees the most in the redundant sums
            source = Source("CP-SAT", self._by_cp_sat(puzzle), identity, [])
        elif is_rare and (lines := candidate_lines.of(puzzle, None, self._solver.clock)):
            source = Source("the exact cover", _by_cover(lines, puzzle), identity, [])
        elif size <= SMALL or backtracking.suits(puzzle):
            search = Backtracking(puzzle, group=(group := symmetries(puzzle)))
            source = Source("backtracking", search.search(size > SMALL), group, search.cells)
        else:
            raise GaveUp
        self._trace(f"{source.name} gives the squares{' to sift' if self._add_rules else ''}")
        return source

    def _by_cp_sat(self, puzzle: Puzzle) -> Iterator[Array]:
        model = self._solver.new_model()
        x, _ = cells.encode(model, puzzle)
        images_of = break_symmetry(model, puzzle, x)
        found = self._solver.without_user_code().up_to(FEW, model, x)
        if len(found) == FEW:
            raise GaveUp
        squares: set[Grid] = set()
        for grid in found:
            if grid not in squares:
                squares |= images_of(grid)
        yield _as_array(squares, puzzle)

    def _squares(self, puzzle: Puzzle) -> Iterator[Array]:
        """Yield once, in batches, each square that obeys the rules."""
        if self._add_rules is None:
            return self._with_images(self._source(puzzle), puzzle)
        model = self._solver.new_model()
        x = add_cells(model, puzzle)
        self._add_rules(model, puzzle, x)
        assumptions_to_constraints(model)
        return self._with_a_turn_for_cp_sat(self._sifted(model, puzzle), puzzle)

    def _sifted(self, model: CpModel, puzzle: Puzzle) -> Iterator[Array]:
        domains = self._solver.propagate(model)  # a rule's own variables are often declared wide
        if domains is None:
            return
        fixed = {cell: domains[cell][0] for cell in puzzle.open_cells if len({*domains[cell]}) == 1}
        narrowed = puzzle.with_clues({**fixed})
        if len(narrowed.unplaced) != len(narrowed.open_cells):  # a number is fixed too often
            return
        for batch in _joined(self._with_images(self._source(narrowed), narrowed)):
            if len(batch):
                batch = evaluation.allowed(model, domains, batch, self._solver.clock)
            yield batch

    def _with_a_turn_for_cp_sat(self, batches: Iterator[Array], puzzle: Puzzle) -> Iterator[Array]:
        """If few squares pass the rules at first, give CP-SAT as long as the sifting would take."""
        passed: set[Grid] = set()
        turn_at = monotonic() + TRIAL_SECONDS
        for batch in batches:
            yield batch
            passed.update(map(tuple, batch[:FEW].tolist()))
            if len(passed) >= FEW:
                break
            if monotonic() > turn_at:
                seconds = 10 ** min(log_expected_squares(puzzle), 15) / SIFTED_IN_A_SECOND
                if (every := self._all_by_cp_sat(puzzle, seconds)) is None:
                    break
                yield _as_array(set(every) - passed, puzzle)
                return
        yield from batches

    def _all_by_cp_sat(self, puzzle: Puzzle, seconds: float) -> list[Grid] | None:
        assert self._add_rules
        model = self._solver.new_model()
        x, _ = cells.encode(model, puzzle)
        self._add_rules(model, puzzle, x)
        with suppress(TimeLimitError), self._solver.clock.limited_to(seconds):
            found = self._solver.up_to(FEW, model, x)
            return found if len(found) < FEW else None
        return None

    def _with_images(self, source: Source, puzzle: Puzzle) -> Iterator[Array]:
        """Yield every square once."""
        step = max(1, BATCH // len(source.group))
        for batch in source.batches:
            self._solver.clock.check()
            if len(source.group) == 1 or not len(batch):
                yield batch
                continue
            for start in range(0, len(batch), step):
                some = batch[start : start + step]
                images = some[:, source.group]  # [square, symmetry, cell]
                if puzzle.has_repeats:  # then a set may be given twice, and images may be equal
                    rise = (images - some[:, None])[..., source.cells or [0]]
                    first_rise = np.take_along_axis(rise, (rise != 0).argmax(2)[..., None], 2)
                    images = images[(first_rise >= 0).all(axis=(1, 2))]
                    yield np.unique(images.reshape(-1, batch.shape[1]), axis=0)
                else:
                    yield images.reshape(-1, batch.shape[1])


def _by_cover(lines: candidate_lines.CandidateLines, puzzle: Puzzle) -> Iterator[Array]:
    seen: set[Grid] = set()  # it may find a square twice, with two equal numbers swapped
    for outcome in Cover(lines, puzzle, Random(0)).search():
        squares = {outcome.square} - seen if isinstance(outcome, Found) else set()
        if puzzle.has_repeats:
            seen |= squares
        if len(seen) > MOST_KEPT:
            raise GaveUp
        yield _as_array(squares, puzzle)


def _joined(batches: Iterable[Array]) -> Iterator[Array]:
    """Join small batches, since each costs much to sift. The first ones stay small."""
    waiting: list[Array] = []
    size, enough = 0, 1
    for batch in batches:
        waiting += [batch] if len(batch) else []
        size += len(batch)
        if size >= enough:
            yield np.concatenate(waiting)
            waiting, size, enough = [], 0, min(BATCH, 4 * size)
        else:
            yield batch[:0]
    if waiting:
        yield np.concatenate(waiting)


def _as_array(squares: Iterable[Grid], puzzle: Puzzle) -> Array:
    return np.array(list(squares), dtype=np.int64).reshape(-1, len(puzzle.clues))
