"""The Lagrangian bound: exact proofs that a value cannot go in a cell.

It assumes only the lines and the given numbers, so it stays sound under a user's rules.
Give each line an integer multiplier, and weigh each cell by the multipliers of its lines. In a
magic square the weighted sum of the cells is known in advance. The lightest arrangement pairs the
heaviest cells with the smallest values. If even that one is too heavy, there is no square.
Floating point only proposes multipliers; `allowed` checks them in integers.

For example, take 1..25 with a first row that starts 1, 2, 12, and give that row the multiplier -1.
Its other two cells would need 50, and they have at most 24 + 25.

See Fisher, "The Lagrangian relaxation method for solving integer programming problems", 1981, and
Wolfe, "Finding the nearest point in a polytope", 1976.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from cpsolve.magic.puzzle import Puzzle
from cpsolve.magic.speedups.remainder import Array, Remainder, Sum
from cpsolve.run import Clock

PRECISION = 2**20  # the largest multiplier
MAX_STEPS = 400  # of Wolfe's algorithm; with 100, orders 10 and 12 took over 3 times as long
KEPT_MULTIPLIERS = 6  # a limit on space; 1 and 24 both took within a tenth of the same time


class LagrangianBound:
    """The bound, with the multipliers that worked lately, since they often work again."""

    def __init__(self, sums: Sequence[Sum], clock: Clock) -> None:
        self.sums = sums  # those of the user's rules, which serve as more lines
        self._clock = clock
        self._kept: deque[Array] = deque(maxlen=KEPT_MULTIPLIERS)
        self._domains: dict[Puzzle, dict[int, list[int]]] = {}  # for the kept multipliers

    def refutes(self, puzzle: Puzzle) -> bool:
        """Look for multipliers that prove that the puzzle has no square."""
        remainder = Remainder.of(puzzle, self.sums)
        multipliers = propose(remainder, self._clock)
        if multipliers is None or allowed(remainder, multipliers).any():
            return False
        self._kept.append(multipliers)
        self._domains.clear()
        return True

    def domains(self, puzzle: Puzzle) -> dict[int, list[int]]:
        """Return the values of each open cell that the kept multipliers do not rule out."""
        if not puzzle.open_cells:
            return {}
        if puzzle not in self._domains:
            remainder = Remainder.of(puzzle, self.sums)
            values = np.array(puzzle.unplaced)
            is_allowed = np.ones((len(values), len(values)), dtype=bool)
            for multipliers in self._kept:
                self._clock.check()
                is_allowed &= allowed(remainder, multipliers)
            rows = zip(puzzle.open_cells, is_allowed, strict=True)
            self._domains = {puzzle: {cell: values[row].tolist() for cell, row in rows}}
        return self._domains[puzzle]


def allowed(remainder: Remainder, multipliers: Array) -> Array:
    """Return a table [open cell, value], False where that placement makes any square too heavy."""
    exact = np.int64 if _fits_64_bits(remainder, multipliers) else object
    multipliers = multipliers.astype(exact)
    values = remainder.values.astype(exact)

    cell_weights = multipliers @ remainder.lines
    heaviest_first = np.argsort(-cell_weights)
    weights = cell_weights[heaviest_first]
    lightest = weights @ values  # in it, the i-th heaviest cell has the i-th smallest value
    slack = multipliers @ remainder.needs - lightest

    # If cell i takes value j instead, each cell between them moves one value down or up.
    gaps = np.diff(values, prepend=values[:1])
    saved_moving_down = np.cumsum(weights * gaps)
    added_moving_up = np.cumsum(np.roll(weights, 1) * gaps)
    i, j = np.ogrid[: len(values), : len(values)]
    others_change = np.where(
        j > i,
        saved_moving_down[i] - saved_moving_down[j],
        added_moving_up[i] - added_moving_up[j],
    )
    extra_weight = weights[i] * (values[j] - values[i]) + others_change
    is_allowed: Array = (extra_weight <= slack)[np.argsort(heaviest_first)]
    return is_allowed


def _fits_64_bits(remainder: Remainder, multipliers: Array) -> bool:
    largest = max(int(remainder.values[-1]), int(abs(remainder.needs).max()))
    terms = int(remainder.lines.sum()) + len(remainder.needs)
    return 8 * terms * largest * int(abs(multipliers).max()) < 2**63


def propose(remainder: Remainder, clock: Clock) -> Array | None:
    """Return multipliers that are likely to refute the remainder, or None if none can.

    Each arrangement of the values misses the lines' sums by a vector of errors. Wolfe's algorithm
    finds the mixture of arrangements whose errors are nearest to zero. Errors that cannot be
    mixed away are the multipliers.
    """
    lines = remainder.lines.astype(float)
    scale = max(1, int(remainder.values[-1]))

    def errors_of_lightest(multipliers: Array) -> Array:
        arrangement = np.empty_like(remainder.values)
        arrangement[np.argsort(-multipliers @ lines)] = remainder.values
        return np.asarray((lines @ arrangement - remainder.needs) / scale)

    points = np.array([errors_of_lightest(np.zeros(len(lines)))])
    shares = np.ones(1)
    for _ in range(MAX_STEPS):
        clock.check()
        nearest = shares @ points
        if nearest @ nearest < 1e-14:  # some mixture has no errors
            return None
        point = errors_of_lightest(nearest)
        if nearest @ point > 0.9 * (nearest @ nearest):  # no arrangement brings it much nearer
            break
        try:
            points, shares = _nearest_mixture(np.vstack([points, point]), np.append(shares, 0))
        except np.linalg.LinAlgError:
            break
    return np.asarray(np.rint(nearest / abs(nearest).max() * PRECISION), dtype=np.int64)


def _nearest_mixture(points: Array, shares: Array) -> tuple[Array, Array]:
    """Move the shares towards the origin, and drop each point whose share runs out."""
    while True:
        best = np.linalg.solve(points @ points.T + 1, np.ones(len(points)))
        best /= best.sum()
        if (best > 0).all():
            return points, best
        # Go towards the best shares only until the first of them reaches zero.
        reach = np.where(best > 0, np.inf, shares / np.maximum(shares - best, 1e-300))
        shares = shares + reach.min() * (best - shares)
        points = np.delete(points, reach.argmin(), axis=0)
        shares = np.delete(shares, reach.argmin())
