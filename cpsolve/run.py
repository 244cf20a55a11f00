"""What goes along with a running search: a clock, and a report of its progress and effort."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from time import monotonic

from cpsolve.errors import InputError, TimeLimitError
from cpsolve.text.phrases import quoted

type Trace = Callable[[str], object]


class Clock:
    """The deadline of a call."""

    def __init__(self, time_limit: float | None = None, status: Callable[[], str] = str) -> None:
        """Start the clock. If time runs out, `status` is asked how far the search got."""
        if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
            raise InputError(f"time_limit must be 0 or more seconds, not {quoted(time_limit)}")
        self._time_limit = math.inf if time_limit is None else float(time_limit)
        self._status = status
        self._lap_started = monotonic()
        self.restart()

    def restart(self) -> None:
        """Give the next puzzle the whole time limit."""
        self._deadline = monotonic() + self._time_limit

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - monotonic())

    def check(self) -> None:
        if monotonic() >= self._deadline:
            raise self.out_of_time()

    def out_of_time(self, status: str = "") -> TimeLimitError:
        status = status or self._status()
        return TimeLimitError(f"out of time after {self._time_limit:g} s: {status}")

    def lap(self) -> float:
        """Return the seconds since the last lap."""
        started = self._lap_started
        self._lap_started = monotonic()
        return round(self._lap_started - started, 4)

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Bring the deadline nearer, for a piece of work that the answer does not depend on."""
        if seconds >= self.seconds_left:
            yield
            return
        deadline = self._deadline
        self._deadline = monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = deadline

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, so that the first puzzle does not pay for importing ortools."""
        paused_at = monotonic()
        yield
        pause = monotonic() - paused_at
        self._lap_started += pause
        self._deadline += pause


@dataclass
class Stats:
    """Effort so far. `variables` and `constraints` are those of the largest model solved."""

    solver_calls: int = 0
    variables: int = 0
    constraints: int = 0
    branches: int = 0
    conflicts: int = 0
    dfs_nodes: int = 0

    def serialize(self) -> dict[str, int]:
        """Return the counters under their public names, as in JSON and in a `RaceRow`."""
        return {
            "solver_calls": self.solver_calls,
            "variables": self.variables,
            "constraints": self.constraints,
            "branches": self.branches,
            "conflicts": self.conflicts,
            "dfs_nodes": self.dfs_nodes,
        }


class Report:
    """The trace, the effort and the progress of a search."""

    def __init__(self, trace: Trace | None = None) -> None:
        if trace is not None and not callable(trace):
            raise InputError(f"trace must be a function, such as print, not {quoted(trace)}")
        self.trace = trace or (lambda message: None)
        self.is_traced = trace is not None
        self.forget()

    def forget(self) -> None:
        self.stats = Stats()
        self.formulations: set[str] = set()
        self.squeezed_cells = 0  # those that the cell-by-cell proof settled
        self.begin("")

    def chose(self, formulation: str, left_out: Sequence[str]) -> None:
        self.formulations.add(formulation)
        self.trace(f"formulation: {formulation}")
        if left_out:
            self.trace(f"left out under the rules: {', '.join(left_out)}")

    def begin(self, label: str) -> None:
        self.label = label
        self.progress = "nothing proved yet"
        self.has_a_square = False  # whether one was found, though it may not be the smallest

    def status(self) -> str:
        return f"{self.label}: {self.progress}" if self.label else self.progress

    def take_stats(self, seconds: float) -> dict[str, float]:
        """Return the effort since the last call, which took this long, and start again."""
        taken = self.stats
        self.stats = Stats()
        return taken.serialize() | {"seconds": seconds}

    def effort(self, seconds: float) -> str:
        stats = self.take_stats(seconds).items()
        return ", ".join(f"{heading(name)}: {value:,}" for name, value in stats)


def heading(stat: str) -> str:
    return stat.replace("_", " ").replace("dfs", "DFS")
