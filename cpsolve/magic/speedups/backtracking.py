"""A complete search by backtracking, which NumPy runs on thousands of partial squares at once.

It finishes one line after another, in an order that makes a wrong sum show early. It can go on
first with the partial squares that look easiest to finish, but in the end it tries them all. It
knows the lines, the clues and the domains, but none of a user's rules. A set of the unplaced
numbers is the bits of a 64-bit integer.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from cpsolve.magic.puzzle import Puzzle
from cpsolve.magic.speedups.cells import CellValues
from cpsolve.magic.speedups.filling_order import filling_order
from cpsolve.magic.speedups.question import Found, Impossible, Outcomes, Paused, Question
from cpsolve.magic.speedups.remainder import Array, Remainder, each_bit
from cpsolve.magic.speedups.symmetry import Symmetry, first_moves

MOST_CELLS = 62  # a set of this many numbers fits in a signed 64-bit integer
FREE_CELLS = 20  # at most so many to choose; from 18 to 22 made little difference
BATCH = 12_000  # partial squares at a time; 5,000 and 20,000 were no faster
CHUNK = 9  # numbers whose sets share a table of partners
LARGEST_TABLE = 100_000  # up to this value, a table takes the place of a binary search
BACKTRACKING = "backtracking"
NODES = 80_000_000  # in backtracking's first slice; a quarter of it took up to 4 times as long


class Batch(NamedTuple):
    """Partial squares in which the same cells are filled. Each array has an item for each."""

    unused: Array  # the set of numbers that it has not placed
    needs: list[Array]  # what the open cells of each line must sum to, with several lines to a word
    strain: Array  # how far its lines are from needing just average numbers
    ranks: Array  # of its newest number, among the unplaced
    parents: Array  # its place in the batch before


class Filling(NamedTuple):
    """The filling of one cell."""

    domain: int
    lines: list[tuple[int, int]]  # each line through it, and how many of its cells come later
    floors: list[int]  # the lines of the single cells that may not be larger than this one
    weights: list[int]  # what a 1 in it takes from each word of the needs


class Backtracking:
    """With a group of symmetries, it passes over most of the images of each square."""

    def __init__(
        self, puzzle: Puzzle, domains: CellValues | None = None, group: Sequence[Symmetry] = ()
    ) -> None:
        self.nodes = 0
        self._puzzle = puzzle
        remainder = Remainder.of(puzzle)
        order = filling_order(remainder, puzzle.order, len(group) or 1)
        self.cells = [puzzle.open_cells[i] for i in order]  # in the order of filling
        self._values = values = remainder.values
        self._least = np.cumsum([0, *values])  # [k]: the least sum of k of the numbers
        self._greatest = np.cumsum([0, *values[::-1]])
        first = (1 << np.arange(len(values) + 1, dtype=np.int64)) - 1  # [k]: the first k numbers
        self._below = _lookup(values, first)  # the set of the numbers below a bound
        self._twins = sum(1 << i for i in range(1, len(values)) if values[i] == values[i - 1])

        # To be compared later, a cell gets a line of its own, which needs the largest value.
        moves = first_moves(group, self.cells)
        compared = sorted({low for low, _ in moves})
        lines = remainder.lines[:, order].tolist()
        own_line = {cell: len(lines) + i for i, cell in enumerate(compared)}
        lines += [[int(cell == each) for each in self.cells] for cell in compared]
        self._needs = remainder.needs.tolist() + [int(values.max(initial=0))] * len(compared)
        self._is_possible = all(
            need >= 0 if any(line) else need == 0
            for line, need in zip(lines, self._needs, strict=True)
        )
        self._bits = max(1, *self._needs).bit_length()
        self._in_a_word = 63 // self._bits

        self._steps = []
        for depth, cell in enumerate(self.cells):
            allowed = puzzle.unplaced if domains is None else domains[cell]
            domain = sum(1 << i for i, value in enumerate(puzzle.unplaced) if value in allowed)
            crossing = [i for i in range(len(remainder.lines)) if lines[i][depth]]
            through = [(i, sum(lines[i][depth + 1 :])) for i in crossing]
            floors = [own_line[low] for low, high in moves if high == cell]
            weights = self._packed([line[depth] for line in lines])
            self._steps.append(Filling(domain, through, floors, weights))

    def search(self, best_first: bool = False) -> Iterator[Array]:
        """Yield every square once, as a row of an array. An empty array is a chance to stop.

        With `best_first`, the first square tends to come far sooner, but the last one comes later.
        """
        if self._is_possible:
            unused = np.array([2 ** len(self._values) - 1])
            needs = [np.array([word]) for word in self._packed(self._needs)]
            zero = np.zeros(1, dtype=np.int64)
            yield from self._extend([Batch(unused, needs, np.zeros(1), zero, zero)], best_first)

    def _extend(self, path: list[Batch], best_first: bool) -> Iterator[Array]:
        """Fill the next cell of each partial square in every way that fits, and go on."""
        batch = path[-1]
        if len(path) > len(self._steps):
            yield self._squares(path)
            return
        step = self._steps[len(path) - 1]
        all_parents, all_numbers = each_bit(self._options(batch, step))
        size = len(all_parents)
        self.nodes += size
        all_ranks = np.bitwise_count(all_numbers - 1).astype(np.intp)
        strain = np.zeros(0)
        if best_first:
            strain = self._strain(batch, step, all_parents, self._values.take(all_ranks))
            if size > BATCH:
                easy_first = np.argsort(strain)
                all_parents, all_numbers = all_parents[easy_first], all_numbers[easy_first]
                all_ranks, strain = all_ranks[easy_first], strain[easy_first]

        parts = -(-size // BATCH)  # of equal size, as a small one costs nearly as much
        for part in range(parts):
            chosen = slice(part * size // parts, (part + 1) * size // parts)
            parents, ranks = all_parents[chosen], all_ranks[chosen]
            needs = [word.take(parents) for word in batch.needs]
            for word, weight in zip(needs, step.weights, strict=True):
                if weight:
                    word -= (self._values * weight).take(ranks)
            unused = batch.unused.take(parents) ^ all_numbers[chosen]
            yield np.empty((0, len(self._puzzle.clues)), dtype=np.int64)
            child = Batch(unused, needs, strain[chosen], ranks, parents)
            yield from self._extend([*path, child], best_first)

    def _options(self, batch: Batch, step: Filling) -> Array:
        """Return, for each partial square, the set of numbers that can go in the next cell."""
        options: Array = step.domain & batch.unused
        if self._twins:
            options &= ~(self._twins & batch.unused << 1)  # equal numbers are used in order
        for line in step.floors:
            options &= ~self._below(self._values[-1] - self._need(batch, line))
        for line, later in step.lines:
            need = self._need(batch, line)
            if later == 1:
                options &= self._pairs.halves(need, batch.unused)
            else:  # its later cells must be able to make up the rest
                options &= self._below(need - (self._least[later] - 1))
                options &= ~self._below(need - self._greatest[later])
        return options

    @cached_property
    def _pairs(self) -> _Pairs:
        return _Pairs(self._values)

    def _packed(self, of_each_line: list[int]) -> list[int]:
        words = [0] * -(-len(of_each_line) // self._in_a_word)
        for line, number in enumerate(of_each_line):
            words[line // self._in_a_word] += number << line % self._in_a_word * self._bits
        return words

    def _need(self, batch: Batch, line: int) -> Array:
        word, place = divmod(line, self._in_a_word)
        return (batch.needs[word] >> place * self._bits) & ((1 << self._bits) - 1)

    def _squares(self, path: list[Batch]) -> Array:
        """Return the full squares of the last batch, by going back through their parents."""
        places = np.arange(len(path[-1].unused))
        clues = np.array([clue or 0 for clue in self._puzzle.clues], dtype=np.int64)
        squares = np.tile(clues, (len(places), 1))
        numbers = np.array(self._puzzle.unplaced)
        for cell, batch in zip(reversed(self.cells), reversed(path), strict=False):
            squares[:, cell] = numbers[batch.ranks[places]]
            places = batch.parents[places]
        return squares

    def _strain(self, batch: Batch, step: Filling, parents: Array, placed: Array) -> Array:
        """Return the strain of each parent once it has placed its value.

        A line adds the square of what it needs above the average, divided by its open cells.
        The lower the total is, the more ways there tend to be to finish the square.
        """
        mean = self._values.mean()
        strain: Array = batch.strain.take(parents)
        for line, later in step.lines:
            excess = self._need(batch, line).take(parents) - (later + 1) * mean
            strain -= excess**2 / (later + 1)
            if later:
                strain += (excess + mean - placed) ** 2 / later
        return strain


def suits(puzzle: Puzzle) -> bool:
    """Tell whether every line has a clue, and the lines leave few cells to choose."""
    size = len(puzzle.open_cells)
    open_on_line = [sum(puzzle.clues[cell] is None for cell in line.cells) for line in puzzle.lines]
    to_choose = size - sum(map(bool, open_on_line))  # the sum of a line gives its last cell
    return size <= MOST_CELLS and to_choose <= FREE_CELLS and max(open_on_line) < puzzle.order


class _Pairs:
    """Tables of the numbers that can make a sum with one other number."""

    def __init__(self, values: Array) -> None:
        sums = values[:, None] + values
        # With each sum's predecessor among them, a sum that no pair has gets an empty place.
        distinct = np.union1d(sums, np.maximum(sums - 1, 0))
        self._place = _lookup(distinct, np.arange(len(distinct) + 1) << CHUNK)
        partners = np.zeros((len(values), len(distinct) + 1), dtype=np.int64)
        i, j = np.nonzero(~np.eye(len(values), dtype=bool))
        np.bitwise_or.at(partners, (i, np.searchsorted(distinct, sums[i, j])), 1 << j)
        self._tables = []  # [the sum's place, a set of the chunk's numbers]: their partners
        for first in range(0, len(values), CHUNK):
            table = np.zeros((len(distinct) + 1, 2**CHUNK), dtype=np.int64)
            for bit, of_one in enumerate(partners[first : first + CHUNK]):
                table[:, 2**bit : 2 ** (bit + 1)] = table[:, : 2**bit] | of_one[:, None]
            self._tables.append(table.ravel())

    def halves(self, sums: Array, numbers: Array) -> Array:
        places = self._place(sums)
        found = np.zeros_like(numbers)
        for i, table in enumerate(self._tables):
            found |= table.take(places | (numbers >> i * CHUNK) & (2**CHUNK - 1))
        return found


def _lookup(keys: Array, results: Array) -> Callable[[Array], Array]:
    """Return a function that gives, for each number, results[how many keys are below it]."""

    def by_search(numbers: Array) -> Array:
        return results.take(np.searchsorted(keys, numbers))

    if keys.max(initial=0) > LARGEST_TABLE:
        return by_search
    return partial(by_search(np.arange(keys.max(initial=0) + 2)).take, mode="clip")


def by_backtracking(q: Question) -> Outcomes:
    """Run one search to its end."""
    backtracking = Backtracking(q.puzzle, q.domains)
    nodes = NODES
    for squares in backtracking.search(best_first=True):
        q.context.solver.clock.check()
        yield from (Found(tuple(square), BACKTRACKING) for square in squares.tolist())
        if backtracking.nodes > nodes:
            nodes *= 2
            yield Paused()
    yield Impossible(BACKTRACKING)
