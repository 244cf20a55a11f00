"""`compare DIR`: a verdict on each test of a folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cpsolve.commands import subcommands
from cpsolve.commands.compare import showing
from cpsolve.commands.compare.comparison import Comparison
from cpsolve.compare.causes import with_causes
from cpsolve.compare.problems import DIGIT, MAGIC, Problem
from cpsolve.compare.trial import Contender, Judge, SavedOutput, Trial
from cpsolve.errors import InputError, Refusal
from cpsolve.methods.method import DEPTH_FIRST
from cpsolve.statuses import ComparisonStatus
from cpsolve.terminal import exits, source
from cpsolve.terminal.console import Console
from cpsolve.text.phrases import counted, printable

OURS = "cpsolve"

EXPECTED_OUTPUT_SUFFIXES = (".out", ".ans")
_HIDDEN_OR_BACKUP = re.compile(
    r"[.~#].*\.in#?"  # such as ._a.in
    r"|.*\.in(~|\.bak|\.orig|\.swp)"  # such as a.in.bak
    r"|.*(~|\.bak|\.orig)\.in",  # such as a.bak.in
    re.IGNORECASE,
)


@dataclass
class Row:
    """One input file, with the trials of the contenders and of its files of expected output."""

    path: Path
    status: ComparisonStatus
    reason: str = ""  # why it has no verdict
    seconds: float | None = None  # the time that cpsolve took
    trials: list[Trial[Any]] = field(default_factory=list)
    keys: list[Trial[Any]] = field(default_factory=list)  # each is named by its path

    def remarks(self) -> list[str]:
        """Return a few words for each thing that went wrong, or else ["passed"]."""
        if self.reason:
            return [self.status]
        remarks = []
        for trial in self.trials:
            if trial.kind:
                whose = f" ({trial.name})" if len(self.trials) > 1 else ""
                remarks.append(trial.kind.replace("_", " ") + whose)
        if any(key.fault for key in self.keys):
            remarks.append("wrong key")
        return remarks or ["passed"]


def main(comparison: Comparison) -> int:
    """Run each test, print its row and then a summary, and return the worst exit code."""
    args, console = comparison.args, comparison.console
    inputs, skipped = tests_in(args.file, args.problem, console)
    judge = comparison.judge(args.time_limit)
    names = comparison.methods
    if args.rules and names != args.methods:  # from a set, a refusal would leave no test a verdict
        names = [name for name in names if name not in DEPTH_FIRST]
    contenders = comparison.contenders(names, judge)

    shown = {path: printable(str(path.relative_to(args.file))) for path in inputs}
    columns = [*(contenders or ["program"]), OURS]
    name_width = max(map(len, ["test", *shown.values()]))
    formats = [f"<{name_width}", *(f">{max(len(OURS), len(name))}" for name in columns), ""]

    rows: list[Row] = []
    judge = judge.showing(lambda: f"test {len(rows) + 1} of {len(inputs)}")
    comparison.show_row(["test", *columns, "verdict"], formats)
    for path, keys in inputs.items():
        rows.append(_run_test(path, keys, contenders, judge, comparison))
        comparison.show_row([shown[path], *_cells(rows[-1], columns)], formats)

    failed = next((row for row in rows if row.status == ComparisonStatus.DIFFER), None)
    if failed:
        passing = {trial.name for row in rows for trial in row.trials if not trial.fault}
        failed.trials = [with_causes(each, judge, each.name in passing) for each in failed.trials]
    totals = Counter(remark for row in rows for remark in row.remarks())
    status = max((row.status for row in rows), key=exits.OF_STATUS.__getitem__)
    if args.json:
        report = {"status": status, "totals": totals, "tests": list(map(_as_json, rows))}
        console.json(report | {"skipped": skipped, "startup_seconds": comparison.start_up})
    else:
        comparison.note_start_up()
        if failed:
            _show_failure(failed, comparison)
        tally = ", ".join(f"{number} {remark}" for remark, number in totals.items())
        console.result(f"\n{counted(len(rows), 'test')}: {tally}.")
    showing.add_notes({f" on {shown[row.path]}": row.trials + row.keys for row in rows}, console)
    return exits.OF_STATUS[status]


def _run_test(
    path: Path,
    keys: list[Path],
    contenders: dict[str, Contender],
    judge: Judge[Any],
    comparison: Comparison,
) -> Row:
    """Read one file as if the command had named it in place of the folder, and hold its trials."""
    args = copy(comparison.args)
    args.file = str(path)
    try:
        puzzles = list(subcommands.read(args, comparison.console))
        saved = {printable(str(key)): SavedOutput(source.read_text(str(key))) for key in keys}
    except InputError as error:
        return Row(path, ComparisonStatus.UNREADABLE, str(error))

    ours, *others = judge.trials({OURS: judge.default, **contenders, **saved}, puzzles)
    for trial in [ours, *others]:
        if isinstance(trial.actual.error, Refusal):
            return Row(path, ComparisonStatus.UNKNOWN, trial.reason)
        if reason := ours.actual.error or trial.reason:
            return Row(path, ComparisonStatus.UNKNOWN, f"{OURS}: {reason}")
    status = (
        ComparisonStatus.DIFFER if any(trial.fault for trial in others) else ComparisonStatus.AGREE
    )
    number = len(contenders)
    return Row(path, status, "", ours.actual.seconds, others[:number], others[number:])


def _cells(row: Row, columns: list[str]) -> list[str]:
    """Return a time for each column, and then the remarks."""
    times = {trial.name: trial.actual.seconds for trial in row.trials} | {OURS: row.seconds}
    cells = ["-" if times.get(name) is None else f"{times[name]:.3f}" for name in columns]
    remarks = ", ".join(row.remarks())
    if any(trial.actual.was_waiting for trial in row.trials):
        remarks += ": the program was waiting"
    return [*cells, f"{remarks}: {row.reason}" if row.reason else remarks]


def _show_failure(row: Row, comparison: Comparison) -> None:
    """Print the input and the full verdict for each fault of one test."""
    for trial in row.trials + row.keys:
        if isinstance(trial.contender, SavedOutput):
            name = Path(trial.name).name
            heading = f"The key {name} is wrong for"
        else:
            name = trial.name
            heading = "The program fails" if name == "program" else f"{name} fails"
        if trial.fault:
            given = comparison.args.problem.write_input(trial.puzzles)
            shown = "\n".join(showing.first_input_lines(given))
            comparison.console.result(f"\n{heading} {printable(str(row.path))}:\n{shown}\n")
            comparison.console.result(showing.as_text(trial, name))


def _as_json(row: Row) -> dict[str, object]:
    fields: dict[str, object] = {"file": str(row.path)}
    if row.reason:
        return fields | {"status": row.status, "reason": row.reason}
    by_name = {trial.name: showing.as_json(trial) for trial in row.trials}
    fields |= by_name.pop("program", {})
    if by_name:
        fields["methods"] = [{"method": name} | each for name, each in by_name.items()]
    keys = [{"file": key.name} | showing.as_json(key) for key in row.keys]
    return fields | {"status": row.status, "expected_seconds": row.seconds, "keys": keys}


def tests_in(
    folder: str, problem: Problem[Any], console: Console
) -> tuple[dict[Path, list[Path]], int]:
    """Return each input file with its files of expected output, and how many files were skipped."""
    inputs = []
    expected_files = defaultdict(list)  # by their path without its suffix
    skipped: Counter[str] = Counter()  # by the reason
    for path in _files_in(Path(folder)):
        is_hidden = any(
            part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parent.parts
        )
        if path.suffix.lower() in EXPECTED_OUTPUT_SUFFIXES:
            expected_files[path.with_suffix("")].append(path)
        elif _HIDDEN_OR_BACKUP.fullmatch(path.name) or (is_hidden and path.suffix.lower() == ".in"):
            skipped["hidden or backup"] += 1
        elif path.suffix.lower() == ".in":
            if other := _other_problem(path, problem):
                skipped[f"for {other}"] += 1
            else:
                inputs.append(path)

    reasons = ", ".join(f"{number} {reason}" for reason, number in skipped.items())
    summary = f"{counted(skipped.total(), 'file')}: {reasons}"
    if not inputs:
        cause = f"skipped {summary}" if skipped else "expected files named NAME.in"
        raise InputError(f"{printable(folder)} has no tests; {cause}")
    if skipped:
        console.note(f"Skipped {summary}.")
    tests = {path: expected_files[path.with_suffix("")] for path in inputs}
    return tests, skipped.total()


def _other_problem(path: Path, problem: Problem[Any]) -> str | None:
    """Return the name of the other problem, if the file is in its judge's format only."""
    try:
        text = source.read_text(str(path))
    except InputError:  # the file's own row will report this
        return None
    matching = [each for each in (MAGIC, DIGIT) if re.fullmatch(each.input_pattern, text)]
    if matching and problem.name not in [each.name for each in matching]:
        return matching[0].name
    return None


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield the files in a folder and its subfolders, in natural order: t2 comes before t10."""
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (_natural_parts(path.stem), path))
    except OSError as error:
        raise InputError(f"cannot read {printable(str(folder))}: {error.strerror}") from None
    for path in paths:
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link upward would never end
            yield from _files_in(path)


def _natural_parts(name: str) -> list[str | int]:
    """Split a name into text and numbers, so that "T10a" gives ["t", 10, "a"]."""
    parts = re.split(r"([0-9]+)", name.lower())  # the numbers are at the odd indexes
    return [int(part) if i % 2 == 1 else part for i, part in enumerate(parts)]
