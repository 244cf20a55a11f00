"""Skipping the candidates that solutions found so far already settle.

A candidate that matches two known solutions has several. One that matches nothing in a complete
list has none. CP-SAT is asked for three such lists, each by full enumeration up to a limit:

- The whole shape, if it is small, and several puzzles have it or one is crowded with solutions.
- What is within reach: the multiplications that miss at most k given digits, for k edits.
- An edit set: the solutions of the puzzle with a blank at each position that a candidate edits.

Every solution comes from the counter's own model, so this holds under any rules that do not depend
on the candidate. Only `has_mirror` assumes that there are no other rules.
"""

from collections import Counter
from collections.abc import Iterator

from cpsolve.digit.puzzle import BLANK, Puzzle, Shape, Solution
from cpsolve.digit.speedups.columns import DigitCounter
from cpsolve.digit.speedups.memory import Memory
from cpsolve.digit.textbook import SolutionCounter
from cpsolve.run import Trace

# The times below are CPU seconds. The named files are tests/cases/digit-*.in.

# The most solutions within reach to list. With 100 or 400, no file's time changed beyond the noise.
NEARBY = 200

# An edit set is listed once it has taken this many solver calls, up to this many solutions. On the
# files, half or twice either number changed no time beyond the noise. The listing pays on factors
# of three digits with half the digits blank: twelve random ones took 3.1 s with it, 5.3 s without.
EDIT_SET_CALLS = 4
EDIT_SET_SOLUTIONS = 200

# The most digits in x and y together for which the whole shape is listed: 8,100 products at most.
# The judge file took 13 s with 2, 9 s with 3, and under 2 s with 4 or 5.
SMALL_SHAPE = 4
# A small shape is listed when this many puzzles have had it. The judge file took 1.2 s with 1, and
# 1.3 s with 3. But 1 would slow a single easy puzzle: listing takes up to 0.14 s.
LISTED_AT = 3
# The seconds that must be left for that listing, so that it cannot cost a puzzle its answer.
AMPLE = 2


def is_symmetric(shape: Shape) -> bool:
    """Tell whether swapping x and y in a solution gives another, which is its mirror image.

    The factors must have one length, and no partial products may tell them apart. Remembering the
    mirror images cuts the solver calls for digit-sparse.in from 6,564 to 4,892.
    """
    return len(shape) == 3 and shape[0] == shape[1]


class Pruner:
    """A source of candidates, for all the puzzles that have the shape of `blank`."""

    def __init__(
        self, blank: Puzzle, counter: SolutionCounter | DigitCounter, has_mirror: bool, trace: Trace
    ) -> None:
        self.memory = Memory(len(blank.characters))
        self._blank = blank
        self._counter = counter
        self._has_mirror = has_mirror
        self._trace = trace
        self._puzzles = 0
        self._crowded = False  # whether the present puzzle has too many solutions nearby

    def remember(self, found: list[Solution]) -> None:
        """Add the solutions to the memory, with their mirror images if those are solutions too."""
        self.memory.add(found)
        if self._has_mirror:
            self.memory.add((y, x, z) for x, y, z in found)

    def candidates(self, text: str, edits: int) -> Iterator[str]:
        """Yield those candidates of `textbook.edited` that are still in doubt."""
        if edits == 0:
            self._puzzles += 1
            self._crowded = False
        if not self.memory.complete and (self._puzzles == LISTED_AT or self._crowded):
            self._list_shape()
        memory = self._best_memory(text, edits)
        calls: Counter[str] = Counter()  # the solver calls that each edit set has taken
        listed = set()  # the edit sets whose solutions are all in `self.memory`
        for candidate in memory.in_doubt(text, edits, self._counter.solver.clock):
            edit_set = _with_edits_blank(text, candidate)
            if edit_set in listed and self.memory.matches(candidate) == 0:
                continue
            yield candidate
            calls[edit_set] += 1
            if calls[edit_set] == EDIT_SET_CALLS and self._list_edit_set(edit_set):
                listed.add(edit_set)

    def _list_edit_set(self, text: str) -> bool:
        """Remember some of its solutions, and tell whether the memory now has them all."""
        found = self._counter.up_to(EDIT_SET_SOLUTIONS, self._blank.with_characters(text))
        self.remember(found)
        return len(found) < EDIT_SET_SOLUTIONS and not self.memory.is_full

    def _best_memory(self, text: str, edits: int) -> Memory:
        """Return a complete memory for these candidates if CP-SAT can list one cheaply.

        Otherwise return the shape's own memory.
        """
        if edits == 0 or self.memory.complete or self._crowded:
            return self.memory
        found = self._within_reach(text, edits)
        self.remember(found)
        self._crowded = len(found) == NEARBY
        if self._crowded:  # the list may be cut short, and more edits would only make it longer
            return self.memory
        self._trace(f"  CP-SAT lists every multiplication within reach: {len(found)}")
        nearby = Memory(len(text))
        nearby.add(found)
        nearby.complete = not nearby.is_full
        return nearby

    def _list_shape(self) -> None:
        """Complete the memory, if the shape is small and there is time."""
        is_small = sum(self._blank.shape[:2]) <= SMALL_SHAPE
        if not is_small or self._counter.solver.clock.seconds_left < AMPLE:
            return
        model = self._counter.model_for(self._blank)[0].clone()
        if self._has_mirror:  # which gives the other half
            x, y, _ = self._counter.digits
            model.add(x[-1] <= y[-1])
        self.remember(self._counter._replace(model=model).up_to(10**SMALL_SHAPE, self._blank))
        self.memory.complete = not self.memory.is_full
        self._trace(f"  CP-SAT lists the shape's {len(self.memory):,} solutions")

    def _within_reach(self, text: str, edits: int) -> list[Solution]:
        """List up to `NEARBY` multiplications that miss at most `edits` of the given digits.

        A candidate keeps all the other given digits, so each of its solutions is one of these.
        """
        shared_model, _ = self._counter.model_for(self._blank)
        model = shared_model.clone()
        digits = [digit for number in self._counter.digits for digit in reversed(number)]
        misses = []
        for digit, shown in zip(digits, text, strict=True):
            if shown != BLANK:
                # A reified constraint: `missed` is true exactly when the digit differs.
                missed = model.new_bool_var(f"[{digit}≠{shown}]")
                model.add(digit != int(shown)).only_enforce_if(missed)
                model.add(digit == int(shown)).only_enforce_if(~missed)
                misses.append(missed)
        model.add(sum(misses) <= edits)
        return self._counter._replace(model=model).up_to(NEARBY, self._blank)


def _with_edits_blank(text: str, candidate: str) -> str:
    """Put a blank wherever the candidate differs: "7128*" and "7138*" give "71*8*".

    Every solution of the candidate is also a solution of the result.
    """
    return "".join(old if old == new else BLANK for old, new in zip(text, candidate, strict=True))
