"""Solutions that CP-SAT has found, and the candidates that they leave in doubt.

Assumes only that what is added is a solution. Forgetting one is safe unless `complete` is set.

The memory is a bitmap index. A set of solutions is an integer, in which bit k stands for the k-th
solution added, so `a & b` is the intersection of two sets and `bit_count()` is a set's size.
A text is a puzzle or a solution without its spaces: 7 × 12 = 84 is "71284", and matches "7**8*".
"""

from collections.abc import Iterable, Iterator

from cpsolve.digit.puzzle import BLANK, SYMBOLS, Solution
from cpsolve.run import Clock

# A limit on space, and on the length of the integers. The most that a file in tests/cases needs
# is under 30,000 solutions, for digit-sparse.in, so half or twice this changes nothing there.
CAPACITY = 100_000

ALL = -1  # the integer with every bit set: it holds every solution, even those added later


class Memory:
    """The known solutions of one shape."""

    def __init__(self, length: int) -> None:
        self.complete = False  # whether it holds every solution that a candidate could have
        self._known: set[str] = set()
        # For each position and symbol, the solutions that the symbol matches there.
        self._matching = [dict.fromkeys(SYMBOLS, 0) | {BLANK: ALL} for _ in range(length)]

    def __len__(self) -> int:
        return len(self._known)

    @property
    def is_full(self) -> bool:
        return len(self) == CAPACITY

    def add(self, solutions: Iterable[Solution]) -> None:
        """Remember each solution that is new, as long as there is room."""
        for solution in solutions:
            text = "".join(map(str, solution))
            if text in self._known or self.is_full:
                continue
            bit = 1 << len(self)
            self._known.add(text)
            for sets, digit in zip(self._matching, text, strict=True):
                sets[digit] |= bit

    def matches(self, text: str) -> int:
        """Count the known solutions that the text matches."""
        solutions = (1 << len(self)) - 1
        for sets, symbol in zip(self._matching, text, strict=True):
            solutions &= sets[symbol]
        return solutions.bit_count()

    def in_doubt(self, text: str, edits: int, clock: Clock) -> Iterator[str]:
        """Yield what `textbook.edited` does, except those known to have no solution or several.

        This is a depth-first search that writes a candidate from left to right, and keeps the set
        of known solutions that match it so far.
        """
        # One match leaves a doubt. So does none, unless there are no solutions but the known ones.
        doubtful = (1,) if self.complete else (0, 1)
        matching_rest = self._matching_rest(text)

        stack = [("", ALL, edits)]  # a prefix, the solutions that match it, and the edits to make
        while stack:
            prefix, solutions, edits_left = stack.pop()
            position = len(prefix)
            if edits_left == 0:
                candidate = prefix + text[position:]
                # Count afresh, because the caller may have added solutions since the search began.
                if self.matches(candidate) in doubtful:
                    yield candidate
                continue

            clock.check()
            positions_after = len(text) - position - 1
            with_the_rest = solutions & matching_rest[position + 1]
            if edits_left == 1 and self.complete and not with_the_rest:
                # No edit here leaves a solution, so the last one comes later.
                kept = solutions & self._matching[position][text[position]]
                if kept and positions_after:
                    stack.append((prefix + text[position], kept, 1))
                continue
            # The last symbol goes on the stack first, so that the first comes off first.
            for symbol, with_symbol in reversed(self._matching[position].items()):
                left = edits_left if symbol == text[position] else edits_left - 1
                if left > positions_after:
                    continue  # the remaining edits would not fit
                narrowed = (solutions if left else with_the_rest) & with_symbol
                if left == 0:
                    # Missing a new solution here is safe: a count of two can only grow, and a
                    # complete memory gains no solutions.
                    may_be_unique = narrowed.bit_count() in doubtful
                else:
                    may_be_unique = narrowed != 0 or not self.complete
                if may_be_unique:
                    stack.append((prefix + symbol, narrowed, left))

    def _matching_rest(self, text: str) -> list[int]:
        """Return a list whose item i is the set of known solutions that match `text[i:]`."""
        matching = [(1 << len(self)) - 1] * (len(text) + 1)
        for i in reversed(range(len(text))):
            matching[i] = matching[i + 1] & self._matching[i][text[i]]
        return matching
