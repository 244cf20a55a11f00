"""`compare --methods` and `compare --order A..B`: who finishes how soon, as a table or a plot."""

import os
import sys
from argparse import SUPPRESS
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cpsolve.commands.compare import showing
from cpsolve.commands.compare.comparison import Comparison
from cpsolve.commands.options import Args, Parser
from cpsolve.compare.causes import with_causes
from cpsolve.compare.problems import MAGIC, Problem
from cpsolve.compare.program.running import Program
from cpsolve.compare.trial import Contender, Judge, ResultLabel, Trial
from cpsolve.errors import InputError
from cpsolve.run import Report, heading
from cpsolve.statuses import ComparisonStatus, RunStatus, Verdict
from cpsolve.terminal import exits
from cpsolve.text import files, shell, table
from cpsolve.text.phrases import counted, printable
lazy from cpsolve.compare import plot

type Trials = list[Trial[Any]]

CONCLUSIONS = frozendict(
    {
        ComparisonStatus.AGREE: "The methods that finished agree.",
        ComparisonStatus.DIFFER: "The methods differ.",
        ComparisonStatus.UNKNOWN: "No method finished.",
    }
)

PLOT_KINDS = frozendict({"png": files.PNG, "svg": files.PICTURE, "pdf": files.PDF})


def by_method(comparison: Comparison) -> int:
    """Print a row for each contender on one input, and return the exit code."""
    judge = comparison.judge(comparison.method_limit)
    trials = _race(judge, _contenders(comparison, judge), comparison.puzzles)
    if not comparison.args.json:
        _show_methods(trials, comparison)
    return _conclude({"": trials}, {"methods": list(map(_as_json, trials))}, judge, comparison)


def _show_methods(trials: Trials, comparison: Comparison) -> None:
    """Print the table of effort, and say where it leaves work out."""
    # Under "all", auto comes first. If it chose one method, that method's row stands for both.
    is_all = comparison.args.methods == ["all"]
    chosen = trials[0].actual.formulations if is_all else frozenset()
    shown = trials[1:] if len(chosen) == 1 else trials
    stat_names = list(Report().take_stats(0))
    rows = [["method", *map(heading, stat_names), "answer"]]
    for trial in shown:
        name = f"{trial.name} (auto)" if chosen == {trial.name} else trial.name
        rows.append([name, *(_figure(trial, stat) for stat in stat_names), trial.remark])
    alignments = "<" + ">" * len(stat_names) + "<"
    comparison.console.result("\n".join(table.fitted(rows, alignments)))

    for trial in shown:
        if trial.actual.squeezed_cells:
            cells = counted(trial.actual.squeezed_cells, "cell")
            comparison.console.note(
                f"{trial.name} settled {cells} mostly outside CP-SAT. "
                "Its branches leave that work out."
            )


def by_order(comparison: Comparison) -> int:
    """Print a row for each order, and return the exit code.

    Each row is printed when it is ready, because one row can take all of its time limits.
    """
    args, console = comparison.args, comparison.console
    judge = comparison.judge(comparison.method_limit)
    contenders = _contenders(comparison, judge)
    names = list(contenders)
    formats = [
        f">{len('order')}",
        *(f">{max(len(name), len(ResultLabel.TIMED_OUT))}" for name in names),
    ]

    rows: dict[int, Trials] = {}
    last_solved = dict.fromkeys(names, "none")
    comparison.show_row(["order", *names], formats)
    for puzzle in comparison.puzzles:
        rows[puzzle.order] = _race(judge, contenders, [puzzle]) if contenders else []
        cells = dict.fromkeys(names, "-")
        for trial in rows[puzzle.order]:
            cells[trial.name] = trial.remark
            if trial.status == ComparisonStatus.AGREE:
                cells[trial.name] = _figure(trial, "seconds")
                last_solved[trial.name] = str(puzzle.order)
            if (
                trial.actual.status is RunStatus.TIMED_OUT
            ):  # it ran out of time, so it skips larger orders
                del contenders[trial.name]
        comparison.show_row([puzzle.order, *cells.values()], formats)

    if not args.json:
        reached = ", ".join(f"{name} {order}" for name, order in last_solved.items())
        console.result(f"Times are in seconds. The last order solved: {reached}.")
    orders = [{"order": order, "methods": list(map(_as_json, row))} for order, row in rows.items()]
    races = {f" at order {order}": row for order, row in rows.items()}
    code = _conclude(races, {"orders": orders}, judge, comparison)
    if args.plot is not None:
        save_plot(rows, args.plot)
    return code


def _contenders(comparison: Comparison, judge: Judge[Any]) -> dict[str, Contender]:
    usual = ["auto"] if comparison.program else ["auto", comparison.reference]
    return comparison.contenders(comparison.methods or usual, judge)


def _race(judge: Judge[Any], contenders: dict[str, Contender], puzzles: list[Any]) -> Trials:
    trials = judge.trials(contenders, puzzles)
    for trial in trials:
        if trial.actual.error and trial.kind == Verdict.CRASH:  # a formulation's code is refused
            raise trial.actual.error
    return [with_causes(trial, judge) for trial in trials]


def _is_failure(trial: Trial[Any], finishers: set[str], judge: Judge[Any]) -> bool:
    """Say whether the trial counts against its contender.

    Everything runs out of time at some order. For a program, that is a failure only within the
    judge's limits, or if it has finished nothing.
    """
    if trial.actual.status is not RunStatus.TIMED_OUT:
        return trial.fault is not None
    is_due = judge.is_within_limits(trial.puzzles) or trial.name not in finishers
    return isinstance(trial.contender, Program) and is_due


def _conclude(
    races: dict[str, Trials], fields: dict[str, object], judge: Judge[Any], comparison: Comparison
) -> int:
    """Print the JSON, or else each contender's first fault and a conclusion. Return the exit code.

    Each race has a label for the messages, such as " at order 4".
    """
    console = comparison.console
    labelled = [(label, trial) for label, trials in races.items() for trial in trials]
    finishers = {trial.name for _, trial in labelled if trial.actual.status is RunStatus.FINISHED}
    status = (
        ComparisonStatus.AGREE
        if any(trial.status == ComparisonStatus.AGREE for _, trial in labelled)
        else ComparisonStatus.UNKNOWN
    )
    if any(_is_failure(trial, finishers, judge) for _, trial in labelled):
        status = ComparisonStatus.DIFFER
    if comparison.args.json:
        console.json({"status": status, **fields, "startup_seconds": comparison.start_up})
        showing.add_notes(races, console)
        return exits.OF_STATUS[status]

    comparison.note_start_up()
    showing.add_notes(races, console)
    already_named = set()
    for label, trial in labelled:
        if trial.fault is None or trial.name in already_named:
            continue
        already_named.add(trial.name)
        if _is_failure(trial, finishers, judge):
            fault = f"{trial.name}{label}: {showing.describe_fault(trial.fault)}"
            console.result("\n".join([fault, *trial.causes]))
        elif isinstance(trial.contender, Program):
            stopped = f"The program was stopped{label}: {trial.fault.evidence}."
            console.note("\n".join([stopped, *trial.causes]))
    if status == ComparisonStatus.UNKNOWN and finishers:
        console.result("No proved answer was found in time to check against.")
    else:
        console.result(CONCLUSIONS[status])
    return exits.OF_STATUS[status]


def _figure(trial: Trial[Any], stat: str) -> str:
    value = trial.actual.stats.get(stat)
    if value is None:
        return "-"
    return f"{value:.3f}" if stat == "seconds" else f"{value:,}"


def _as_json(trial: Trial[Any]) -> dict[str, object]:
    run = trial.actual
    fields: dict[str, object] = {"method": trial.name, "status": run.status}
    if run.status is RunStatus.FINISHED:
        fields["output"] = run.output
    else:
        fields["reason"] = run.fault.evidence if run.fault and not run.error else str(run.error)
    fields |= {"stats": run.stats, "squeezed_cells": run.squeezed_cells}
    if trial.fault and not run.error:
        fields |= {"fault": showing.serialize_fault(trial.fault), "causes": trial.causes}
    return fields | showing.usage_as_json(trial)


def add_plot_option(parser: Parser, problem: Problem[Any]) -> None:
    text = "with --order A..B, draw time and effort in a .png, .svg or .pdf file"
    parser.add_argument("--plot", metavar="FILE", help=text if problem is MAGIC else SUPPRESS)


def check_plot(args: Args) -> None:
    """Raise an InputError if the plot could not be made, so that no long race is wasted."""
    if not isinstance(args.order, range):
        raise InputError("--plot needs a range of orders, as in: compare magic --order 3..8")
    kind = PLOT_KINDS.get(_format_of(args.plot))
    if kind is None:
        reason = "the name of a plot must end in .png, .svg or .pdf"
        raise InputError(f"cannot write {printable(args.plot)}: {reason}")
    files.check_target(args.plot, kind, [*args.rules, args.program])
    # To import it now would raise our own peak memory, under which a program's could hide.
    if find_spec("matplotlib") is None:
        install = shell.join([sys.executable, "-m", "pip", "install", "matplotlib"])
        raise InputError(f"--plot needs matplotlib; install it: {install}")


def save_plot(rows: Mapping[int, Sequence[Trial[Any]]], path: str) -> None:
    os.environ.pop("MPLBACKEND", None)  # a bad one stops the import, and a file needs none
    files.write_whole(path, plot.picture(rows, _format_of(path)))


def _format_of(path: str) -> str:
    return Path(path).suffix.lower().removeprefix(".")
