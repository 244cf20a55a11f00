"""The evidence of a trial: what a run printed and used, and what each problem offers about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cpsolve.errors import Fault, Refusal
from cpsolve.statuses import RunStatus, Verdict


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float | None = None  # for a program, this is CPU time
    fault: Fault | None = None  # set if the run failed, whatever it printed

    # Only a program has these.
    wrong_encoding: str | None = None  # why a judge that compares bytes would reject the output
    wall_seconds: float | None = None  # the time by the clock
    peak_bytes: int | None = None  # None if it ended before its memory could be measured
    was_waiting: bool = False  # whether it timed out because it was idle, and not slow
    has_limited_heap: bool = False  # if so, its peak says nothing of what it needed

    # Only a method has these.
    error: Exception | None = None  # what ended it early
    effort: Mapping[str, float] = field(default_factory=dict)
    squeezed_cells: int = 0  # those that the cell-by-cell proof settled
    formulations: frozenset[str] = frozenset()  # those that it used

    @property
    def status(self) -> RunStatus:
        if isinstance(self.error, Refusal):
            return RunStatus.UNSUPPORTED
        return (
            RunStatus.TIMED_OUT
            if self.fault and self.fault.kind == Verdict.TIMEOUT
            else RunStatus.FINISHED
        )

    @property
    def stats(self) -> Mapping[str, float]:
        return {**self.effort, "seconds": round(self.seconds or 0, 4)}

    @property
    def megabytes(self) -> int:
        return math.ceil((self.peak_bytes or 0) / 2**20)


@dataclass(frozen=True)
class Experiment[P]:
    """More inputs to try on a faulty program, and what it shows if they all pass."""

    inputs: Sequence[Sequence[P]]
    conclusion: str
    controls: Sequence[Sequence[P]] = ()  # inputs that it must still fail


class Level(NamedTuple):
    """A class of inputs. The higher its rank, the fewer formulations are written for it."""

    rank: int
    name: str  # for a message, such as "repeated numbers"
