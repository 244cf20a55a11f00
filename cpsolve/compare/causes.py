"""Finding the likely causes of a fault. A cause is named only if there is evidence for it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from cpsolve.compare.program.running import Program
from cpsolve.compare.trial import Judge, TimedMethod, Trial
from cpsolve.errors import InputError, TimeLimitError, WrongFormulation
from cpsolve.statuses import Verdict

Runner = Program | TimedMethod

SLOWER = 3  # an experiment may take this many times as long as the run that failed
FREOPEN_ADVICE = "take that out, or put it under #ifndef ONLINE_JUDGE"
_MAY_NOT_BE_COMPILED = re.compile(
    r"//[^\n]*"  # a comment to the end of the line of text
    r"|/\*.*?\*/"  # a block comment
    r"|#\s*if(?!def\s+ONLINE_JUDGE).*?#\s*(?:else|endif)",  # a branch that a judge may skip
    re.DOTALL,
)


def with_causes[P](trial: Trial[P], judge: Judge[P], any_passed: bool = False) -> Trial[P]:
    """Return the trial with the likely causes of its fault added.

    `any_passed` says whether the contender has passed some other input.
    """
    if trial.fault is None or trial.causes:
        return trial
    causes: list[str] = []
    with suppress(TimeLimitError):  # the verdict stands without its causes
        if isinstance(trial.contender, Program):
            causes.extend(_in_a_program(trial, trial.contender, judge, any_passed))
        elif isinstance(trial.contender, TimedMethod) and not trial.contender.is_built_in:
            causes.extend(_in_a_formulation(trial, trial.contender, judge))
            causes.extend(_by_experiment(trial, trial.contender, judge))
    return replace(trial, causes=tuple(causes))


def _in_a_program[P](
    trial: Trial[P], program: Program, judge: Judge[P], any_passed: bool
) -> Iterator[str]:
    """Yield what the source, a checked build, experiments and the compiler's warnings show."""
    printed_nothing = trial.kind == Verdict.MISSING_OUTPUT and not trial.actual.output.strip()
    never_answers = trial.has_wrong_answer and not any_passed
    calls_freopen = re.search(r"\bfreopen\s*\(", _MAY_NOT_BE_COMPILED.sub("", program.source or ""))
    if program.source is None and printed_nothing and not any_passed:
        yield f"It printed nothing: if it calls freopen, {FREOPEN_ADVICE}."
    elif calls_freopen and (printed_nothing or never_answers):
        yield f"The source calls freopen: {FREOPEN_ADVICE}."

    def passes(puzzles: Sequence[P]) -> bool:
        return judge.trial(_hurried(program, judge.problem.timeout), puzzles).is_answer_right

    given = judge.problem.write_input(trial.puzzles)
    # After a bug of this kind, nothing else that the program does is evidence.
    if bug := program.bug_on(given, has_crashed=trial.kind == Verdict.CRASH):
        yield bug
    elif trial.kind != Verdict.TIMEOUT:
        yield from _by_experiment(trial, program, judge)
    elif not trial.actual.was_waiting and not judge.default.rules:
        yield from judge.problem.advice_on_speed(trial.puzzles, program.is_python, passes)
    if trial.has_wrong_answer:
        yield from (f"The compiler said: {warning}" for warning in program.build.warnings)


def _in_a_formulation[P](trial: Trial[P], method: TimedMethod, judge: Judge[P]) -> Iterator[str]:
    """Let the default method check a user's formulation, and name a solution that it has lost."""
    if trial.actual.fault:
        return
    search = judge.problem.search(method.method, method.timeout, rules=method.rules, verifies=True)
    try:
        with suppress(InputError):  # it may fail on a puzzle that it never reached before
            judge.problem.output(trial.puzzles, search)
    except WrongFormulation as wrong:
        yield wrong.cause or f"{wrong}."


def _by_experiment[P](trial: Trial[P], contender: Runner, judge: Judge[P]) -> Iterator[str]:
    """Run the contender on changed inputs, and yield the first conclusion that they bear out."""
    is_past_a_limit = trial.kind in (Verdict.TIMEOUT, Verdict.TOO_MUCH_MEMORY)
    if not trial.kind or not trial.has_wrong_answer or is_past_a_limit or judge.default.rules:
        return
    seconds = max(judge.problem.timeout, SLOWER * (trial.actual.seconds or 0))
    contender = _hurried(contender, seconds)
    for experiment in judge.problem.experiments(
        trial.puzzles, trial.expected, trial.actual.output, trial.kind
    ):
        tried = (judge.trial(contender, puzzles) for puzzles in experiment.inputs)
        controls = (judge.trial(contender, puzzles) for puzzles in experiment.controls)
        if all(each.is_answer_right for each in tried) and all(
            each.kind == trial.kind for each in controls
        ):
            yield experiment.conclusion
            return


def _hurried(contender: Runner, seconds: float) -> Runner:
    return replace(contender, timeout=min(contender.timeout or seconds, seconds))
