"""`compare` on one input: one verdict on a program, a saved output or a built-in method."""

from dataclasses import replace

from cpsolve.commands.compare import showing
from cpsolve.commands.compare.comparison import Comparison
from cpsolve.compare.causes import with_causes
from cpsolve.compare.trial import Contender, SavedOutput
from cpsolve.errors import Refusal, TimeLimitError
from cpsolve.statuses import ComparisonStatus
from cpsolve.terminal import exits, source


def main(comparison: Comparison) -> int:
    """Compare cpsolve's output with the other one, print the verdict, and return the exit code."""
    args, console = comparison.args, comparison.console
    judge = comparison.judge(args.time_limit)
    other: Contender
    if comparison.program:
        name, other = "program", comparison.program
    elif args.output is not None:
        name, other = source.name_of(args.output), SavedOutput(source.read_text(args.output))
    else:
        name = "plain" if args.rules else "DFS"
        other = replace(judge.default, method=comparison.reference)

    ours, trial = judge.trials({"CP-SAT": judge.default, f"the {name}": other}, comparison.puzzles)
    for each in (ours, trial):
        if isinstance(each.actual.error, Refusal):
            raise each.actual.error
        if each.actual.error or each.reason:
            who = each.name if each.actual.error else ours.name
            reason = f"{who}: {each.actual.error or each.reason}"
            if args.json:
                console.json({"status": ComparisonStatus.UNKNOWN, "reason": reason})
            raise TimeLimitError(f"no verdict: {reason}")

    trial = with_causes(replace(trial, name=name), judge)
    if args.json:
        times = {"expected_seconds": ours.actual.seconds, "startup_seconds": comparison.start_up}
        console.json(showing.as_json(trial) | times)
    else:
        console.result(showing.as_text(trial, name))
        times = {"cpsolve": ours.actual.seconds, name: trial.actual.seconds}
        known = [f"{who} {seconds:.3f} s" for who, seconds in times.items() if seconds is not None]
        console.result(", ".join(known))
        comparison.note_start_up()
    showing.add_notes({"": [trial]}, console)
    return exits.OF_STATUS[trial.status]
