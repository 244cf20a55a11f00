"""A heuristic for irregular numbers: deal them into rows, then pick the lines across the rows.

Finding nothing proves nothing. It knows only the rows, the columns, the diagonals and the clues.
A set of sums is the bits of an integer, as is usual for the subset-sum problem: adding v to every
sum is a shift by v.
"""

import math
from collections.abc import Iterator
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

import numpy as np

from cpsolve.magic.speedups import tabu
from cpsolve.magic.speedups.question import Found, Outcomes, Paused, Question
from cpsolve.magic.speedups.remainder import Remainder, filled

WIDEST = 5000  # steps from the least number to the greatest, which bounds the size of a set of sums
WAYS = 8  # that are tried for one crossing line; with 2, order 7 took 1.5 times as long
NODES = 300  # one deal must end somewhere; from 75 to 1,200 the time was much the same
FIRST_DEALS = 30  # with 500, order 7 took over 1.4 times as long
DEALS = 250  # in later slices, where a square is scarce if there is one
STEPS = 100  # of guided deals, for each open cell; with 300, primes took much the same time
ROW_WEIGHT = 0.25  # of an error in tabu search; with half of it, a square took 3 times as long


class Need(NamedTuple):
    cells: frozenset[int]  # a line's open cells
    total: int  # what they must sum to


type Hands = dict[frozenset[int], list[int]]  # for a row's cells, the values that it has left
type Placed = dict[int, int]  # the value in each cell


def deal(remainder: Remainder, order: int, rng: Random) -> list[int] | None:
    """Deal once, and return a value for each open cell if that leads to a square."""
    needs = _needs(remainder, order)
    # The columns may serve as the rows.
    rows, columns = rng.sample([slice(order), slice(order, 2 * order)], 2)
    pool: list[int] = remainder.values.tolist()

    # Random hands would not hold what a line with an extreme sum needs, so it is filled first.
    placed: Placed = {}
    extreme = rng.uniform(1, 2)
    while unfilled := [line for line in needs if line.cells]:
        deviations, line = _tightest(unfilled, pool)
        if deviations <= extreme:
            break
        hand = _draw(pool, line, rng)
        if hand is None:
            return None
        filled = dict(zip(line.cells, hand, strict=True))
        placed |= filled
        needs = _after(needs, filled)
    nodes = _finish(needs[rows], needs[-2:] + needs[columns], {}, placed, pool, rng)
    return next(filter(None, nodes), None)


def guided_deals(q: Question) -> Iterator[list[int] | None]:
    """Deal the columns by tabu search, as random hands use up the values that tight lines need.

    Yield a square's values or None after each step. The rows need only be nearly right.
    """
    order, rest, rng = q.puzzle.order, q.remainder, q.context.rng
    needs = _needs(rest, order)
    rows, columns = needs[:order], needs[order:-2]
    weights = np.where(np.arange(len(rest.needs)) < order, ROW_WEIGHT, 1)
    weighted = Remainder(rest.lines * weights[:, None], rest.needs * weights, rest.values)
    for x, wrong in tabu.walk(q, weighted):
        wrong_columns = [needs[line] for line in wrong.tolist() if order <= line < 2 * order]
        if len(wrong_columns) <= 2:
            hands = {column.cells: x[list(column.cells)].tolist() for column in columns}
            pool = [value for column in wrong_columns for value in hands.pop(column.cells, [])]
            yield from _finish(columns, needs[-2:] + rows, hands, {}, pool, rng)
        yield None


def _needs(remainder: Remainder, order: int) -> list[Need]:
    """Return what the rows need, then the columns, and then the two diagonals."""
    pairs = zip(remainder.lines[: 2 * order + 2], remainder.needs, strict=False)
    return [Need(frozenset(line.nonzero()[0].tolist()), int(total)) for line, total in pairs]


def _finish(
    rows: list[Need], across: list[Need], hands: Hands, placed: Placed, pool: list[int], rng: Random
) -> Iterator[list[int] | None]:
    """Deal the pool to the rows that have no hand yet, and fill the lines across them."""
    while undealt := [row for row in rows if row.cells and row.cells not in hands]:
        _, row = _tightest(undealt, pool)
        hand = _draw(pool, row, rng)
        if hand is None:
            return
        hands[row.cells] = hand
    for found in islice(_cross(across, hands, placed), NODES):
        yield None if found is None else [found[cell] for cell in sorted(found)]


def _tightest(needs: list[Need], pool: list[int]) -> tuple[float, Need]:
    """Return the line whose sum is furthest from a random draw's, and by how many deviations."""
    mean = sum(pool) / len(pool)
    variance = sum((value - mean) ** 2 for value in pool) / len(pool)
    distances = []
    for line in needs:
        if size := len(line.cells):
            distances.append((abs(line.total - size * mean) / math.sqrt(size * variance + 1), line))
    return max(distances)


def _draw(pool: list[int], line: Need, rng: Random) -> list[int] | None:
    """Take random values with the line's sum out of the pool, or return None if there are none."""
    size = len(line.cells)
    rng.shuffle(pool)
    # Bit s of reachable[i][k] is set if some k of the first i values sum to s.
    reachable = [[1] + [0] * size]
    for value in pool:
        before = reachable[-1]
        reachable.append([1] + [before[k + 1] | (before[k] << value) for k in range(size)])
    if not _has(reachable[-1][size], line.total):
        return None

    hand: list[int] = []
    missing = line.total
    for i in reversed(range(len(pool))):
        more = size - len(hand)
        if more and _has(reachable[i][more - 1], missing - pool[i]):
            missing -= pool[i]
            hand.append(pool.pop(i))
    return hand


def _cross(needs: list[Need], hands: Hands, placed: Placed) -> Iterator[Placed | None]:
    """Fill the lines that cross the rows. Yield None at each node, and the cells of each square.

    The first two needs are the diagonals, and they go first. Then the column with fewest ways does.
    """
    if any(line.total != 0 for line in needs if not line.cells):
        return  # a full line has the wrong sum
    unfilled = [line for line in needs[:2] if line.cells] or [line for line in needs if line.cells]
    if not unfilled:
        yield placed
        return
    yield None

    options = []
    for line in unfilled:
        row_of = {cell: row for row in hands for cell in row & line.cells}
        ways = _one_from_each([hands[row] for row in row_of.values()], line.total)
        options.append((row_of, list(islice(ways, WAYS))))
    row_of, fewest_ways = min(options, key=lambda option: len(option[1]))
    for values in fewest_ways:
        left = {row: list(hand) for row, hand in hands.items()}
        for row, value in zip(row_of.values(), values, strict=True):
            left[row].remove(value)
        filled = dict(zip(row_of, values, strict=True))
        yield from _cross(_after(needs, filled), left, placed | filled)


def _one_from_each(hands: list[list[int]], total: int) -> Iterator[list[int]]:
    """Yield each way to take one value from every hand so that they add up to `total`.

    For the hands [1, 4] and [2, 5] and the total 6, those are [4, 2] and [1, 5].
    """
    reachable = [1]  # bit s of reachable[i] is set if the first i hands can sum to s
    for hand in hands:
        sums = 0
        for value in hand:
            sums |= reachable[-1] << value
        reachable.append(sums)

    def from_first(count: int, total: int) -> Iterator[list[int]]:
        if count == 0:
            yield []
            return
        for value in dict.fromkeys(hands[count - 1]):  # each different value once
            if _has(reachable[count - 1], total - value):
                for earlier in from_first(count - 1, total - value):
                    yield [*earlier, value]

    return from_first(len(hands), total)


def _after(needs: list[Need], filled: Placed) -> list[Need]:
    """Return what each line needs once these cells are filled."""
    return [
        Need(cells.difference(filled), total - sum(filled.get(cell, 0) for cell in cells))
        for cells, total in needs
    ]


def _has(sums: int, total: int) -> bool:
    return total >= 0 and bool((sums >> total) & 1)


def by_dealing(q: Question) -> Outcomes:
    """Deal at random. If the first slice fails, tabu search guides some of the deals."""
    for doublings in count():
        deals = DEALS * 2**doublings if doublings else FIRST_DEALS
        steps = STEPS * q.size * 2**doublings if doublings else 0
        at_random = (deal(q.remainder, q.puzzle.order, q.context.rng) for _ in range(deals))
        for found in chain(at_random, islice(guided_deals(q), steps)):
            q.context.solver.clock.check()
            if found:
                yield Found(filled(q.puzzle, found), "dealing")
        yield Paused()
