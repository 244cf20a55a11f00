"""A trial: a contender meets an input, and its output is judged against cpsolve's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import zip_longest
from string import whitespace
from typing import Any, NamedTuple

from cpsolve.compare.evidence import Outcome
from cpsolve.compare.problems import AnySearch, Problem
from cpsolve.compare.program.running import Program
from cpsolve.errors import Fault, InputError, Refusal, TimeLimitError
from cpsolve.methods.method import MethodArgument
from cpsolve.run import Report
from cpsolve.statuses import ComparisonStatus, RunStatus, Verdict
from cpsolve.text.phrases import quoted
from cpsolve.usercode.function import Rules

type Watch = Callable[[Callable[[], str]], None]  # receives a function that describes the progress


class ResultLabel(StrEnum):
    """The text for a trial in a table or in a plot's legend."""

    SAME = "same"
    DIFFERENT = "DIFFERENT"
    UNCHECKED = "unchecked"
    TIMED_OUT = "out of time"
    WAITING = "waiting"
    CRASH = "crash"
    TOO_SLOW = "too slow"
    WRONG_LAYOUT = "bad layout"
    TOO_MUCH_MEMORY = "over memory"
    UNDEFINED_BEHAVIOUR = "undefined"


VERDICT_LABELS = frozendict(  # any other verdict is labelled DIFFERENT
    {
        Verdict.CRASH: ResultLabel.CRASH,
        Verdict.TIMEOUT: ResultLabel.TOO_SLOW,
        Verdict.WRONG_LAYOUT: ResultLabel.WRONG_LAYOUT,
        Verdict.TOO_MUCH_MEMORY: ResultLabel.TOO_MUCH_MEMORY,
        Verdict.UNDEFINED_BEHAVIOUR: ResultLabel.UNDEFINED_BEHAVIOUR,
    }
)


@dataclass(frozen=True)
class TimedMethod:
    """A built-in method or a user's formulation, with a time limit."""

    problem: Problem[Any]
    method: MethodArgument = "auto"
    rules: Rules = None
    timeout: float | None = None  # seconds for each puzzle

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.method, str)

    @cached_property
    def search(self) -> AnySearch:
        return self.problem.search(self.method, self.timeout, rules=self.rules)

    @property
    def progress(self) -> str:
        return self.search.report.status() if "search" in vars(self) else "starting"

    def run(self, puzzles: Sequence[Any]) -> Outcome:
        """Solve one input. A method can time out, as a program can, and a user's code can crash."""
        try:
            search = self.search
        except Refusal as refusal:
            return Outcome("", 0, error=refusal, effort=Report().take_stats(0))
        search.report.forget()
        search.clock.lap()  # start timing here
        output, fault = "", None
        ending: Exception | None = None
        try:
            output = self.problem.output(puzzles, search)
        except Refusal as error:
            ending = error
        except TimeLimitError as error:
            fault, ending = Fault(Verdict.TIMEOUT, str(error)), error
        except InputError as error:
            if self.is_built_in:  # so the fault is in the rules, which every contender shares
                raise
            fault, ending = Fault(Verdict.CRASH, str(error)), error
        seconds, report = search.clock.lap(), search.report
        return Outcome(
            output,
            seconds,
            fault,
            error=ending,
            effort=report.take_stats(seconds),
            squeezed_cells=report.squeezed_cells,
            formulations=frozenset(report.formulations),
        )


class SavedOutput(NamedTuple):
    text: str


Contender = Program | TimedMethod | SavedOutput


@dataclass(frozen=True)
class Trial[P]:
    name: str
    contender: Contender
    puzzles: Sequence[P]
    actual: Outcome
    expected: str = ""
    fault: Fault | None = None
    reason: str = ""  # why it has no verdict
    is_answer_right: bool = False
    layout: str | None = None  # where a right answer is not laid out as the judge wants
    causes: tuple[str, ...] = ()  # a sentence for each likely cause of the fault

    @property
    def status(self) -> ComparisonStatus:
        if self.fault:
            return ComparisonStatus.DIFFER
        return ComparisonStatus.UNKNOWN if self.reason else ComparisonStatus.AGREE

    @property
    def kind(self) -> Verdict | None:
        """Return the verdict of the fault, or None if there is no fault."""
        return self.fault.kind if self.fault else None

    @property
    def has_wrong_answer(self) -> bool:
        """Say whether the answer itself is wrong or missing, not just late or badly laid out."""
        return self.fault is not None and not self.is_answer_right

    @property
    def remark(self) -> str:
        """Say how it went in a word or two, for a table."""
        if self.actual.status is RunStatus.TIMED_OUT:
            return ResultLabel.WAITING if self.actual.was_waiting else ResultLabel.TIMED_OUT
        if self.fault:
            return VERDICT_LABELS.get(self.fault.kind, ResultLabel.DIFFERENT)
        if isinstance(self.actual.error, Refusal) and self.actual.error.in_brief:
            return self.actual.error.in_brief
        return ResultLabel.UNCHECKED if self.reason else ResultLabel.SAME


@dataclass(frozen=True)
class Judge[P]:
    """A judge predicts the online judge, on any input within that judge's limits."""

    default: TimedMethod  # this gives the expected output
    strict: bool = False  # whether to hold a program to all that the statement allows
    timeout: float | None = None  # in place of the judge's time limit
    watch: Watch = lambda progress: None

    @property
    def problem(self) -> Problem[P]:
        return self.default.problem

    @property
    def search(self) -> AnySearch:
        return self.default.search

    def showing(self, progress: Callable[[], str]) -> Judge[P]:
        """Show this progress from now on, and return a judge that leaves it there."""
        self.watch(progress)
        return replace(self, watch=lambda progress: None)

    def is_within_limits(self, puzzles: Sequence[P]) -> bool:
        return not self.default.rules and all(map(self.problem.is_within_limits, puzzles))

    def trial(self, contender: Contender, puzzles: Sequence[P]) -> Trial[P]:
        (trial,) = self.trials({"the output": contender}, puzzles)
        if isinstance(trial.actual.error, Refusal):
            raise trial.actual.error
        return trial

    def trials(
        self, contenders: Mapping[str, Contender], puzzles: Sequence[P], ours: Outcome | None = None
    ) -> list[Trial[P]]:
        """Run the contenders in order on one input, and judge each.

        `ours` is the outcome of the default method, if that is known already.
        """
        trials: list[Trial[P]] = []
        for name, contender in contenders.items():
            is_like_ours = contender == replace(self.default, method=name)
            if ours and is_like_ours and ours.formulations == {name}:
                actual = ours  # auto chose this method, so it has just run
            else:
                actual = self._run(name, contender, puzzles)
            ours = actual if contender == self.default else ours
            trials.append(Trial(name, contender, puzzles, actual))
        ours = ours or self._run("cpsolve", self.default, puzzles)
        proved = [
            each.actual
            for each in trials
            if isinstance(each.contender, TimedMethod) and each.contender.is_built_in
        ]
        expected = next((each for each in [ours, *proved] if not each.error), ours)
        return [self._judged(each, expected) for each in trials]

    def _run(self, name: str, contender: Contender, puzzles: Sequence[P]) -> Outcome:
        if isinstance(contender, SavedOutput):
            return Outcome(contender.text)
        if isinstance(contender, TimedMethod):
            self.watch(lambda: f"{name}: {contender.progress}")
            return contender.run(puzzles)
        self.watch(lambda: "running the program")
        megabytes = self.problem.megabytes if self.is_within_limits(puzzles) else None
        return contender.with_heap(megabytes).run(self.problem.write_input(puzzles))

    def _judged(self, trial: Trial[P], expected: Outcome) -> Trial[P]:
        """Check the run, its answer, its layout, and what it used. The first fault counts."""
        trial = replace(trial, expected=expected.output)
        puzzles, actual = trial.puzzles, trial.actual
        if actual.fault:  # a run that failed is wrong, whatever the expected output is
            return replace(trial, fault=actual.fault)
        if actual.error or expected.error:
            return replace(trial, reason=str(actual.error or expected.error))
        self.search.clock.restart()
        try:
            fault = self.problem.diagnose(puzzles, expected.output, actual.output, self.search)
        except TimeLimitError as error:
            return replace(trial, reason=str(error))
        if fault:
            return replace(trial, fault=fault)

        layout = actual.wrong_encoding or self._layout_difference(expected.output, actual.output)
        trial = replace(trial, is_answer_right=True, layout=layout)
        # The judge gives only inputs that have an answer.
        is_judged = self.is_within_limits(puzzles) and bool(expected.output)
        if layout and (is_judged or self.strict):
            return replace(
                trial, fault=Fault(Verdict.WRONG_LAYOUT, f"the answer is right, but {layout}")
            )
        if not isinstance(trial.contender, Program):
            return trial
        if is_judged and (fault := self._past_a_limit(actual)):
            return replace(trial, fault=fault)
        if self.strict and (bug := trial.contender.bug_on(self.problem.write_input(puzzles))):
            fault = Fault(Verdict.UNDEFINED_BEHAVIOUR, "the answer is right, but only by luck")
            return replace(trial, fault=fault, causes=(bug,))
        return trial

    def _past_a_limit(self, run: Outcome) -> Fault | None:
        seconds = self.problem.timeout if self.timeout is None else self.timeout
        if run.seconds is not None and run.seconds > seconds:
            took = f"it took {run.seconds:.2f} s of CPU time, and the limit is {seconds:g} s"
            return Fault(Verdict.TIMEOUT, f"the answer is right, but {took}")
        limit = self.problem.megabytes
        if limit and not run.has_limited_heap and run.megabytes > limit:
            needed = f"it needed {run.megabytes} MB, and the limit is {limit} MB"
            return Fault(Verdict.TOO_MUCH_MEMORY, f"the answer is right, but {needed}")
        return None

    def _layout_difference(self, expected: str, actual: str) -> str | None:
        """Describe the first line of a right answer that is not the judge's, or return None."""
        if actual == expected:
            return None
        if len(actual.split()) == len(expected.split()):  # it may be another right answer
            words = iter(actual.split())
            expected = re.sub(r"\S+", lambda _: next(words), expected)
        if self.problem.ignores_trailing_space:
            actual = "\n".join(text.rstrip(whitespace) for text in actual.split("\n")).rstrip("\n")
        lines = actual.replace("\r\n", "\n").removesuffix("\n").split("\n") if actual else []
        for number, (wanted, found) in enumerate(zip_longest(expected.splitlines(), lines), 1):
            if wanted is None:
                return f"line {number} is an empty line that the judge does not want"
            if found != wanted:
                printed = quoted(found or "")
                return f"line {number} is {printed} where the judge wants {quoted(wanted)}"
        return None
