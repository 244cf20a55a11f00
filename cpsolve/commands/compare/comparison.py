"""What every kind of `compare` starts from."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cpsolve.commands.options import Args
from cpsolve.compare.problems import Problem
from cpsolve.compare.program.running import Program
from cpsolve.compare.trial import Contender, Judge, TimedMethod
from cpsolve.methods.racing import TIME_LIMIT
from cpsolve.terminal import user_files
from cpsolve.terminal.console import Console
from cpsolve.text import table
from cpsolve.text.phrases import printable


class Comparison(NamedTuple):
    args: Args
    console: Console
    puzzles: list[Any]
    program: Program | None = None
    start_up: float | None = None  # cpsolve's, in seconds; it is told only beside a program's time

    @property
    def method_limit(self) -> float:
        """Return the seconds for each of --methods, since some method may never finish."""
        return TIME_LIMIT if self.args.time_limit is None else float(self.args.time_limit)

    @property
    def reference(self) -> str:
        """Return the method to compare the default with, when the user names nothing else."""
        return "plain" if self.args.rules else "dfs"

    @property
    def methods(self) -> list[str]:
        """Return the methods and files that --methods stands for. There are none without it."""
        words, sets = self.args.methods or [], self.args.problem.search.method_sets
        return [name for word in words for name in sets.get(word, [word])]

    def judge(self, time_limit: float | None) -> Judge[Any]:
        rules = user_files.rules(self.args.rules, time_limit)
        default = TimedMethod(self.args.problem, "auto", rules, time_limit)
        return Judge(default, self.args.strict, self.args.timeout, self.console.watch)

    def contenders(self, names: Iterable[str], judge: Judge[Any]) -> dict[str, Contender]:
        """Return a contender for each name of a method or of a user's file, and the program."""
        contenders: dict[str, Contender] = {}
        for name in names:
            method = user_files.method(name, self.method_limit)
            timed = TimedMethod(judge.problem, method, judge.default.rules, self.method_limit)
            contenders[printable(name)] = timed
        if self.program:
            contenders["program"] = self.program
        return contenders

    def show_row(self, cells: Sequence[object], formats: Sequence[str]) -> None:
        if not self.args.json:
            self.console.result(table.row(cells, formats))

    def note_start_up(self) -> None:
        if self.start_up is not None:
            left_out = f"cpsolve's times leave out its start-up, which took {self.start_up:.3f} s"
            self.console.note(f"{left_out}. The program's times are CPU time.")


def measure_start_up(problem: Problem[Any]) -> float:
    """Load the solver, and return the seconds that cpsolve took to become ready.

    Call this before any other work, because all the CPU time so far counts as start-up.
    """
    so_far = time.process_time()
    started = time.monotonic()
    _ = problem.search().by_model  # this imports ortools
    loading = time.monotonic() - started
    return round(so_far + loading, 4)
