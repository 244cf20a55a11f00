"""A heuristic: tabu search for some magic square. Finding nothing proves nothing.

It assumes that the lines and the clues are the only conditions.

See Glover, "Tabu search, part I", 1989.
"""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from cpsolve.magic.speedups.question import Found, Outcomes, Paused, Question
from cpsolve.magic.speedups.remainder import Array, Remainder, filled

# With more open cells, a step looks only at the swaps that touch one wrong line. Without that,
# orders 6 to 12 took 1.3 times as long.
ONE_LINE_ABOVE = 64
SWAPS = 40  # for each open cell, in the first slice; with 10, orders 6 to 11 took 1.7 times as long


def walk(q: Question, remainder: Remainder) -> Iterator[tuple[Array, Array]]:
    """Make the swap that most lowers the squared errors, again and again, until there are none.

    Yield each arrangement with its wrong lines. Two things get it out of a local minimum. A swap is
    tabu for a while, which means that it may not be undone. And a line that stays wrong builds up a
    debt that pulls ever harder.
    """
    rng = q.context.rng
    lines = remainder.lines.astype(float)
    x = _first_arrangement(q).astype(float)
    shared = lines.T @ lines  # [i, j]: how many lines hold both cells
    unshared = np.diag(shared)[:, None] + np.diag(shared) - 2 * shared  # or just one of the two
    tabu_until = np.zeros_like(shared)
    debts = np.zeros(len(lines))
    cells_of = [np.flatnonzero(line) for line in lines]
    every_cell = np.arange(len(x))
    is_large = len(x) > ONE_LINE_ABOVE
    for step in count():
        q.context.solver.clock.check()
        errors = lines @ x - remainder.needs
        wrong = np.flatnonzero(errors)
        yield x.astype(np.int64), wrong
        if len(wrong) == 0:
            break
        movers = cells_of[wrong[rng.randrange(len(wrong))]] if is_large else every_cell
        if len(movers) == 0:
            break  # a line of clues is wrong
        debts += errors / (20 if is_large else 5)
        pull = 2 * (errors + debts) @ lines  # [i]: the cost of adding one to cell i

        rise = x - x[movers, None]  # [k, j]: what mover k gains from a swap with cell j
        cost = rise * (pull[movers, None] - pull + rise * unshared[movers])
        cost[(rise == 0) | (tabu_until[movers] > step)] = np.inf
        k, j = divmod(int(cost.argmin()), len(x))
        i = movers[k]
        x[i], x[j] = x[j], x[i]
        tabu_until[i, j] = tabu_until[j, i] = step + rng.randint(2, 3 + len(x) // 2)


def by_tabu_search(q: Question) -> Outcomes:
    for doublings in count():
        swaps = q.size * min(q.size, SWAPS) * 2**doublings
        for x, wrong in islice(walk(q, q.remainder), swaps + 1):
            if len(wrong) == 0:
                yield Found(filled(q.puzzle, x.tolist()), "tabu search")
        yield Paused()


def _first_arrangement(q: Question) -> Array:
    """Arrange the unplaced values in the same order as the incumbent's, or else at random."""
    if q.incumbent:
        keys: list[float] = [q.incumbent[cell] for cell in q.puzzle.open_cells]
    else:
        keys = [q.context.rng.random() for _ in q.puzzle.open_cells]
    ranks = np.argsort(np.argsort(keys, kind="stable"))
    return q.remainder.values[ranks]
