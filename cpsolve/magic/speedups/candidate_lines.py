"""The candidate lines: every set of n numbers with the magic sum, indexed for `cover.py`.

It assumes only that the list of subsets is complete. Equal numbers are told apart by their places
in sorted order, and a set is the bits of an integer. Among 1..9, the line {1, 5, 9} is 0b100010001.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, combinations, product

import numpy as np

from cpsolve.magic.puzzle import Puzzle
from cpsolve.magic.speedups import subsets
from cpsolve.magic.speedups.subsets import Subset
from cpsolve.run import Clock

type NumberSet = int  # bit i: the i-th smallest number
type LineSet = int  # bit j: the j-th candidate line

MOST_LINES = 25_000  # at order 6, 5,000 took over 2.3 times as long, and 100,000 took 1.6 times
HIGHEST_ORDER = 6  # at order 7, the half subsets alone number 200,000, and the lines far more
CACHE_BITS = 2**30  # for remembered results, which is 128 MB


class CandidateLines:
    def __init__(self, numbers: Sequence[int], listed: Sequence[Subset]) -> None:
        self.values = sorted(numbers)
        self.lines: list[NumberSet] = []
        for subset in listed:
            self.lines += self._ways_to_pick(subset)
        self.every: LineSet = (1 << len(self.lines)) - 1

        lines = np.array(self.lines, dtype=np.uint64)  # which holds the 64 numbers of order 8
        self.holding: list[LineSet] = []  # [i]: the lines that hold number i
        for i in range(len(numbers)):
            holds_it = (lines & np.uint64(1 << i)) != 0
            packed = np.packbits(holds_it, bitorder="little")
            self.holding.append(int.from_bytes(packed.tobytes(), "little"))
        self._highest_first = [(1 << i, lines) for i, lines in enumerate(self.holding)][::-1]
        self.meeting = lru_cache(CACHE_BITS // (2 * len(self.lines) + 1))(self._meeting)
        self.holding_each = lru_cache(2**16)(self._holding_each)

    def _ways_to_pick(self, subset: Subset) -> list[NumberSet]:
        """Return each way to pick these values, when copies of one value count as different."""
        choices = []
        for value in sorted(set(subset)):
            copies = [1 << i for i, each in enumerate(self.values) if each == value]
            choices.append(combinations(copies, subset.count(value)))
        return [sum(chain(*choice)) for choice in product(*choices)]

    def _holding_each(self, numbers: NumberSet, twins: NumberSet) -> list[LineSet]:
        """Return the lines that hold each number. For equal numbers, the first stands for all."""
        while later := numbers & twins:
            numbers = (numbers ^ later) | (later >> 1)
        return [lines for bit, lines in self._highest_first if numbers & bit]

    def _meeting(self, line: NumberSet) -> tuple[LineSet, LineSet]:
        """Return the lines that share no number with this one, and those that share exactly one."""
        some = 0
        several = 0
        for i in members(line):
            several |= some & self.holding[i]
            some |= self.holding[i]
        return self.every ^ some, some ^ several


def of(puzzle: Puzzle, listed: Sequence[Subset] | None, clock: Clock) -> CandidateLines | None:
    """Return the puzzle's candidate lines, or None if there are too many to be of use."""
    is_worth_listing = puzzle.order <= HIGHEST_ORDER and subsets.expected_lines(puzzle) < MOST_LINES
    if listed is None and is_worth_listing:
        listed = subsets.magic_subsets(puzzle, MOST_LINES, clock)
    if listed is None or count(puzzle.numbers, listed) > MOST_LINES:
        return None
    return CandidateLines(puzzle.numbers, listed)


def count(numbers: Sequence[int], listed: Sequence[Subset]) -> int:
    """Count the candidate lines without making them."""
    copies = Counter(numbers)
    total = 0
    for subset in listed:
        total += math.prod(math.comb(copies[value], subset.count(value)) for value in set(subset))
    return total


def members(bits: int) -> list[int]:
    """Return the places of the bits that are set, highest first: [4, 0] for 0b10001."""
    found = []
    while bits:
        highest = bits.bit_length() - 1
        found.append(highest)
        bits ^= 1 << highest
    return found
