"""The deep part of `cover.py`'s search, which NumPy runs on thousands of nodes at once.

It takes the same steps: choose a line for the scarcest number, and keep the lines that still fit.
It tells equal numbers apart, so it may find a square more than once.
A set of lines is a column of 64-bit words, and an array has a column for each node.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.magic.speedups.candidate_lines import NumberSet
from cpsolve.magic.speedups.remainder import Array, each_bit

BATCH = 8192  # nodes at a time, so that their arrays stay in the processor's cache
FAMILIES = (0, 1)  # the rows and the columns
# Once SHALLOW lines are chosen here, only so many numbers are weighed for a branch. At order 6,
# weighing 12 or all of them took 1.4 times as long.
WEIGHED = 20
SHALLOW = 3
NO_NEED = 2**15  # in place of the count for a number that a family has already

type Lines = tuple[list[NumberSet], list[NumberSet]]  # some rows, and some columns


class Nodes(NamedTuple):
    candidates: Array  # [word, node]: the rows, columns, main diagonals and anti-diagonals in turn
    uncovered: Array  # [family, node]: the numbers that are in none of its lines yet
    chosen: Array  # [depth, node]: places in the list of all the candidates

    def only(self, nodes: Array) -> Nodes:
        return Nodes(*(each.take(nodes, axis=1) for each in self))


class WideCover:
    def __init__(self, kinds: Sequence[Sequence[NumberSet]], size: int) -> None:
        """Get ready to choose among the rows, columns, main diagonals and anti-diagonals."""
        self._words: list[slice] = []  # of each kind
        lines: list[NumberSet] = []
        for kind in kinds:
            first_word = len(lines) // 64
            lines += [*kind, *[0] * (-len(kind) % 64)]
            self._words.append(slice(first_word, len(lines) // 64))
        self._lines = np.array(lines, dtype=np.uint64)
        self._first_column = 64 * self._words[1].start
        self._every = _packed(self._lines != 0)

        numbers = np.arange(size, dtype=np.uint64)
        holds = ((self._lines >> numbers[:, None]) & 1).astype(bool)  # [number, line]
        self._holding = _packed(holds)  # [number, word]
        self._fitting = self._what_fits(holds[:, : 64 * self._words[1].stop])

        self._bits = np.uint64(1) << numbers
        self._scarce_first = self._by_scarcity()

    def _by_scarcity(self) -> Array:
        """Return each family with each number that it can cover, the scarcest of both in turn."""
        ranked = []
        for family in FAMILIES:
            counts = np.bitwise_count(self._holding[:, self._words[family]]).sum(axis=1)
            numbers = [number for number in np.argsort(counts) if counts[number]]
            ranked += [(rank, family, number) for rank, number in enumerate(numbers)]
        return np.array(sorted(ranked)).reshape(-1, 3)[:, 1:]

    def _what_fits(self, holds: Array) -> Array:
        """Return [word, line]: the candidates that are left once this row or column is chosen."""
        some = np.zeros((holds.shape[1], len(self._every)), dtype=np.uint64)
        several = some.copy()
        for holders, holding in zip(holds, self._holding, strict=True):
            several[holders] |= some[holders] & holding
            some[holders] |= holding
        fitting = some ^ several  # those that meet it once
        for family in FAMILIES:
            words = self._words[family]
            own = slice(64 * words.start, 64 * words.stop)
            fitting[own, words] = ~some[own, words]  # but its own family must not meet it at all
        return np.ascontiguousarray(fitting.T)

    def completions(self, uncovered: tuple[NumberSet, NumberSet]) -> Iterator[Lines | None]:
        """Yield each way to cover these numbers. None is a chance for the caller to stop."""
        nothing_chosen = np.zeros((0, 1), dtype=np.intp)
        root = Nodes(self._every[:, None], np.array([uncovered], np.uint64).T, nothing_chosen)
        return self._extend(root)

    def _extend(self, nodes: Nodes) -> Iterator[Lines | None]:
        yield None
        if not nodes.uncovered[:, 0].any():  # all the nodes are equally deep
            for places in nodes.chosen.T:
                is_row = places < self._first_column
                yield self._lines[places[is_row]].tolist(), self._lines[places[~is_row]].tolist()
            return
        all_parents, all_places = self._options(nodes)
        for start in range(0, len(all_parents), BATCH):
            places = all_places[start : start + BATCH]
            children = self._children(nodes.only(all_parents[start : start + BATCH]), places)
            if children.chosen.size:
                yield from self._extend(children)

    def _options(self, nodes: Nodes) -> tuple[Array, Array]:
        """Return each node's choices for its scarcest number, as a parent and a line for each."""
        family_of, number_of, is_needed = self._weighed(nodes)
        counts = np.empty(is_needed.shape, dtype=np.uint16)
        for count, family, number in zip(counts, family_of, number_of, strict=True):
            words = self._words[family]
            in_each_word = np.bitwise_count(
                nodes.candidates[words] & self._holding[number, words, None]
            )
            in_each_word.sum(axis=0, out=count)
        counts |= ~is_needed * np.uint16(NO_NEED)

        fewest = counts.min(axis=0)
        alive = np.flatnonzero((fewest > 0) & (fewest < NO_NEED))
        scarcest = counts.take(alive, axis=1).argmin(axis=0)
        parents, places = [], []
        for family in FAMILIES:
            words = self._words[family]
            is_chosen = family_of[scarcest] == family
            options = nodes.candidates[words].take(alive[is_chosen], axis=1)
            options &= self._holding[number_of[scarcest[is_chosen]], words].T
            found, lowest = each_bit(options.ravel())
            word, node = np.divmod(found, options.shape[1] or 1)
            parents.append(alive[is_chosen][node])
            places.append(64 * (words.start + word) + np.bitwise_count(lowest - np.uint64(1)))
        return np.concatenate(parents), np.concatenate(places)

    def _weighed(self, nodes: Nodes) -> tuple[Array, Array, Array]:
        """Return the families and numbers to count lines for, and which nodes need each of them."""
        taken = self._scarce_first[: WEIGHED if len(nodes.chosen) >= SHALLOW else None]
        for families, numbers in (taken.T, self._scarce_first.T):
            is_needed = nodes.uncovered[families] & self._bits[numbers, None] != 0
            if is_needed.any(axis=0).all():  # or else some node would have nothing to branch on
                break
        return families, numbers, is_needed

    def _children(self, parents: Nodes, places: Array) -> Nodes:
        """Add a line to each parent, and return those children that still have two diagonals."""
        candidates = parents.candidates & self._fitting.take(places, axis=1)
        is_in_family = np.array([places < self._first_column, places >= self._first_column])
        uncovered = parents.uncovered ^ (self._lines[places] * is_in_family)
        children = Nodes(candidates, uncovered, np.vstack([parents.chosen, places]))
        has_main, has_anti = (candidates[words].any(axis=0) for words in self._words[2:])
        is_possible = has_main & has_anti
        return children if is_possible.all() else children.only(np.flatnonzero(is_possible))


def _packed(bits: Array) -> Array:
    return np.ascontiguousarray(np.packbits(bits, axis=-1, bitorder="little")).view(np.uint64)
