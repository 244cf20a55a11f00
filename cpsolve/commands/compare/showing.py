"""Showing trials, as text and as JSON, with the notes that go beside them."""

from collections.abc import Mapping
from typing import Any

from cpsolve.compare.program.running import Program
from cpsolve.compare.side_by_side import side_by_side
from cpsolve.compare.trial import Trial
from cpsolve.errors import Fault
from cpsolve.terminal.console import Console

SHOWN_INPUT_LINES = 20  # a longer input would push its verdict off the screen


def as_text(trial: Trial[Any], name: str) -> str:
    """Return the agreed answer, or else both outputs, the fault and its likely causes."""
    if not trial.fault:
        is_the_same = trial.expected.split() == trial.actual.output.split()
        # With --any, the other square may differ. It is checked, so it holds only numbers.
        answer = (trial.expected if is_the_same else trial.actual.output).strip()
        return f"{answer or 'No solution.'}\ncpsolve and {name} agree."
    parts: list[str] = []
    # The output is not worth comparing if the run failed, or if only its time or memory did.
    if not trial.actual.fault and (trial.has_wrong_answer or trial.layout):
        parts.extend(side_by_side(trial.expected, trial.actual.output, name))
    return "\n".join([*parts, describe_fault(trial.fault), *trial.causes])


def first_input_lines(given: str) -> list[str]:
    """Return the lines of text of an input, with a count in place of any that are too many."""
    input_lines = given.splitlines()
    if len(input_lines) <= SHOWN_INPUT_LINES:
        return input_lines
    return [*input_lines[:SHOWN_INPUT_LINES], f"... ({len(input_lines)} input lines in all)"]


def describe_fault(fault: Fault) -> str:
    """Return a text such as "Wrong sum: the sum line is 14, not 15"."""
    kind = fault.kind.replace("_", " ").capitalize()
    return f"{kind}: {fault.evidence}"


def serialize_fault(fault: Fault) -> dict[str, str]:
    return {"kind": fault.kind, "evidence": fault.evidence}


def as_json(trial: Trial[Any]) -> dict[str, object]:
    return {
        "status": trial.status,
        "fault": serialize_fault(trial.fault) if trial.fault else None,
        "causes": trial.causes,
        "layout": trial.layout,
        "expected": trial.expected,
        "actual": trial.actual.output,
        "actual_seconds": trial.actual.seconds,
        **usage_as_json(trial),
    }


def usage_as_json(trial: Trial[Any]) -> dict[str, object]:
    """Return the fields that only a run of a program has."""
    if not isinstance(trial.contender, Program):
        return {}
    run = trial.actual
    return {
        "wall_seconds": run.wall_seconds,
        "peak_bytes": run.peak_bytes,
        "waiting": run.was_waiting,
    }


def add_notes(trials: Mapping[str, list[Trial[Any]]], console: Console) -> None:
    """Note a program's greatest memory and longest wait, and the first layout that was let pass.

    Each input has a label for the messages, such as " at order 4". That of a lone input is "".
    """
    labelled = [(label, trial) for label, row in trials.items() for trial in row]
    runs = {label: each.actual for label, each in labelled if isinstance(each.contender, Program)}
    if peaks := {label: run.megabytes for label, run in runs.items() if run.peak_bytes}:
        label = max(peaks, key=lambda label: peaks[label])
        console.note(f"The program's peak memory was {peaks[label]} MB{label}.")

    waits = [
        (trial.actual.wall_seconds or 0, trial.actual.seconds, label)
        for label, trial in labelled
        if isinstance(trial.contender, Program) and not trial.actual.fault
        if (trial.actual.wall_seconds or 0) > trial.contender.timeout
    ]
    if waits:
        wall_seconds, seconds, label = max(waits)
        console.note(
            f"The program took {wall_seconds:.3f} s by the clock{label}, but used only "
            f"{seconds:.3f} s of CPU time, which is within the timeout."
        )

    for label, trial in labelled:
        if trial.layout and not trial.fault:
            only_strict = "Beyond the judge's limits, only --strict checks the layout"
            console.note(f"{only_strict}: in {trial.name}{label}, {trial.layout}")
            return
