"""Stress testing: looking for an input on which a contender fails, and shrinking that input."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from time import monotonic

from cpsolve.compare.causes import with_causes
from cpsolve.compare.program.running import Program
from cpsolve.compare.trial import Judge, TimedMethod, Trial
from cpsolve.statuses import Verdict

# Shrinking stops at the first of these limits, because the user is waiting for a report.
# With seed 1, eleven of the bugs in tests/programs took at most 125 runs and 4 s to shrink.
SHRINK_RUNS = 500
SHRINK_SECONDS = 8
# After a timeout, the test looks for a wrong answer for only this much longer.
SECONDS_AFTER_A_TIMEOUT = 4
SHORT_WAIT = 0.1  # of the timeout, for an input that is as large as one that has timed out
# Times vary, so a shrunk input must exceed the timeout by this factor, or its replay might pass.
CLEARLY_SLOW = 1.5

# This many inputs are sorted by level for a formulation. They include every kind of input, and
# to sort them all would keep a long test from starting.
SORTED_INPUTS = 100


class Stress[P]:
    """One stress test of one contender, with the counts for its summary."""

    def __init__(self, judge: Judge[P], contender: Program | TimedMethod, timeout: float) -> None:
        self.progress = ""
        self.trials: list[Trial[P]] = []  # one for each case, before any shrinking
        self.wrong: Trial[P] | None = None  # the failure that ended the test, once shrunk
        self.cut_short = 0  # the inputs that used up only the short wait, which proves nothing
        self._timeout = timeout
        self._judge = judge
        self._problem = judge.problem
        self._contender = contender
        self._is_formulation = isinstance(contender, TimedMethod)
        self._too_slow: list[Sequence[P]] = []  # the inputs that timed out

    @property
    def passed(self) -> dict[int, Trial[P]]:
        """Return the trials that it passed, by the numbers of their cases."""
        return {case: trial for case, trial in enumerate(self.trials, 1) if not trial.fault}

    @property
    def timeouts(self) -> int:
        return len(self._too_slow)

    def failures(self, cases: int, seed: int) -> Iterator[Trial[P]]:
        """Try generated inputs, and yield the first timeout and the first other failure, shrunk.

        The test goes on for a while after a timeout, because a wrong answer matters more.
        """
        deadline = math.inf
        for puzzles in self._inputs(cases, seed):
            if monotonic() > deadline:
                return
            self.progress = f"case {len(self.trials) + 1} of {cases}"
            timeout = self._timeout_for(puzzles)
            trial = self._judge.trial(replace(self._contender, timeout=timeout), puzzles)
            self.trials.append(trial)
            if trial.kind == Verdict.TIMEOUT and timeout < self._timeout:
                self.cut_short += 1
            elif trial.kind == Verdict.TIMEOUT:
                self._too_slow.append(puzzles)
                if self.timeouts == 1:
                    yield from self._shrunk(trial)
                    deadline = monotonic() + SECONDS_AFTER_A_TIMEOUT
            elif trial.fault:
                for shrunk in self._shrunk(trial):
                    self.wrong = shrunk
                    yield shrunk
                return

    def _inputs(self, cases: int, seed: int) -> Iterator[Sequence[P]]:
        """Return the inputs in the order in which to try them.

        Many formulations are meant only for the lowest levels. Those come first, so that a
        formulation's own mistake is found before an input that it was never meant for.
        """
        inputs = self._problem.inputs(cases, seed, self._judge.strict)
        if not self._is_formulation:
            return inputs
        return chain(sorted(islice(inputs, SORTED_INPUTS), key=self._problem.level), inputs)

    def _timeout_for(self, puzzles: Sequence[P]) -> float:
        """Return the full timeout, or a short wait if the input will probably time out."""
        is_large = any(self._is_as_large(puzzles, slow) for slow in self._too_slow)
        return self._timeout * (SHORT_WAIT if is_large else 1)

    def _is_as_large(self, puzzles: Sequence[P], other: Sequence[P]) -> bool:
        """Say whether an input is at least as large as another, by every measure."""
        pairs = zip(self._problem.size(puzzles), self._problem.size(other), strict=True)
        return all(size >= least for size, least in pairs)

    def _shrunk(self, failure: Trial[P]) -> Iterator[Trial[P]]:
        """Yield the smallest failure that can be found, with its causes.

        This is a generator so that, on Ctrl-C, it can give the smallest so far and then raise.
        """
        smallest = failure
        try:
            for smaller in self._smaller_failures(failure):
                smallest = smaller
            smallest = with_causes(smallest, self._judge, bool(self.passed))
        except KeyboardInterrupt:
            yield smallest
            raise
        yield smallest

    def _smaller_failures(self, failure: Trial[P]) -> Iterator[Trial[P]]:
        """Yield failures of the same kind, each on a smaller input than the one before."""
        is_timeout = failure.kind == Verdict.TIMEOUT
        contender, judge = self._contender, self._judge
        if is_timeout:
            contender = replace(contender, timeout=CLEARLY_SLOW * self._timeout)
            judge = replace(judge, timeout=contender.timeout)
        seen: set[str] = set()
        deadline = monotonic() + SHRINK_SECONDS
        candidates = self._smaller_inputs(failure)
        while len(seen) < SHRINK_RUNS and monotonic() < deadline:
            puzzles = next(candidates, None)
            if puzzles is None:
                return
            text = self._problem.write_input(puzzles)
            if text in seen:
                continue
            seen.add(text)
            if is_timeout and not (judge.strict or self._problem.is_like_the_judges(puzzles)):
                continue
            self.progress = f"shrinking case {len(self.trials)}: run {len(seen)}"
            trial = judge.trial(contender, puzzles)
            if trial.kind == failure.kind:
                # The first fault states the limit that the user knows.
                yield replace(trial, fault=failure.fault) if is_timeout else trial
                candidates = self._smaller_inputs(trial)  # start again from this input

    def _smaller_inputs(self, failure: Trial[P]) -> Iterator[Sequence[P]]:
        level = self._problem.level(failure.puzzles)
        for puzzles in self._problem.smaller_inputs(failure.puzzles):
            # At a higher level, a formulation might fail for another reason.
            if not self._is_formulation or self._problem.level(puzzles) <= level:
                yield puzzles
