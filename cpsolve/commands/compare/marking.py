"""`compare --rules FILE --against FILE`, and the same for each file of a folder."""

from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cpsolve.commands.compare.comparison import Comparison
from cpsolve.commands.options import Parser
from cpsolve.compare import apart, marking
from cpsolve.compare.marking import Key
from cpsolve.compare.problems import DIGIT, MAGIC, Problem
from cpsolve.digit.puzzle import checked_blanks
from cpsolve.errors import InputError, TimeLimitError
from cpsolve.statuses import ComparisonStatus, Verdict
from cpsolve.terminal import exits, source, user_files
from cpsolve.text.phrases import counted, printable

type Mark = dict[str, Any]  # the JSON fields of one comparison

SPARE_SECONDS = 1 + marking.NAMING_SECONDS  # past its time limit, a file's process is killed
MOST_IN_A_ROW = 160  # characters of a reason


def add_options(parser: Parser, problem: Problem[Any]) -> None:
    text = "a file that defines holds or rules, which should allow the same solutions as --rules"
    parser.add_argument("--against", action="append", default=[], metavar="FILE.py", help=text)
    if problem is DIGIT:
        text = "with --against, the digits that a blank may hide"
        parser.add_argument("--blanks", type=_parse_blanks, metavar="DIGITS", help=text)


def _parse_blanks(text: str) -> str:
    try:
        return checked_blanks(text)
    except InputError as error:  # argparse would replace a ValueError's message with its own
        raise ArgumentTypeError(str(error)) from None


class Marker:
    """Marks files of rules against one key, on the same puzzles."""

    def __init__(
        self,
        problem: str,
        texts: dict[str, str],
        puzzles: list[Any],
        blanks: str,
        limit: float | None,
    ) -> None:
        self._arguments = (problem, texts, puzzles, blanks, limit)
        self._puzzles = puzzles
        self.name = _name_of(list(texts))
        self.key: Key[Any] = Key(
            MAGIC if problem == MAGIC.name else DIGIT,
            *user_files.rules_and_meanings(texts, limit),
            options={"blanks": blanks} if blanks else {},
            time_limit=limit,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the listed solutions, but not the key's functions, which a worker loads again."""
        return Marker, self._arguments, self.key.listings

    def __setstate__(self, listings: dict[Any, marking.Listing]) -> None:
        self.key.listings = listings

    def obstacle(self, lists_the_key: bool) -> str | None:
        """Say why no file could be shown to agree, if that is known beforehand."""
        reasons = [None if self.key.rules else self.key.too_many(each) for each in self._puzzles]
        if lists_the_key and not any(reasons):
            reasons = [self.key.listing(puzzle).reason for puzzle in self._puzzles]
        return next(filter(None, reasons), None)

    def marks(self, files: list[str], time_limit: float | None) -> Iterator[Mark]:
        """Yield what is known after each step. The last is the mark."""
        rules = user_files.rules(files, time_limit)
        names = {Verdict.EXTRA_SOLUTION: _name_of(files), Verdict.MISSING_SOLUTION: self.name}
        count = 0
        for puzzle in self._puzzles:
            trial = self.key.trial(rules, puzzle, time_limit)
            if trial.kind:
                solution = self.key.problem.write_solution(puzzle, marking.difference(trial))
                mark = {"status": ComparisonStatus.DIFFER, "solution": solution}
                mark["allowed_by"] = names.pop(trial.kind)
                (other,) = names.values()
                yield mark | {"rejected_by": other, "line": ""}
                if found := self.key.rejection(trial):
                    yield mark | {"rejected_by": found[0], "line": found[1]}
                return
            if trial.reason:
                yield {"status": ComparisonStatus.UNKNOWN, "reason": trial.reason}
                return
            count += trial.expected.count("\n")
            yield {"status": ComparisonStatus.UNKNOWN}
        yield {"status": ComparisonStatus.AGREE, "count": count}


def main(comparison: Comparison) -> int:
    """Mark the rules, or each file of their folder, and return the exit code."""
    args, console = comparison.args, comparison.console
    is_folder = any(Path(path).is_dir() for path in args.rules)
    files = _files_to_mark(args.rules, args.against) if is_folder else args.rules
    key_texts = {path: source.read_text(path) for path in args.against}
    marker = Marker(args.problem.name, key_texts, comparison.puzzles, args.blanks, args.time_limit)
    console.watch(lambda: "listing the solutions")
    if reason := marker.obstacle(lists_the_key=is_folder):
        mark: Mark = {"status": ComparisonStatus.UNKNOWN, "reason": reason}
    elif is_folder:
        return _mark_each(files, marker, comparison)
    else:
        *_, mark = marker.marks(files, args.time_limit)

    if args.json:
        console.json(mark)
    if mark["status"] == ComparisonStatus.UNKNOWN:
        raise TimeLimitError(f"no verdict: {mark['reason']}")
    if not args.json:
        console.result(_as_text(mark, _name_of(files), marker.name))
    _warn_if_empty([mark], comparison)
    return exits.OF_STATUS[mark["status"]]


def _files_to_mark(paths: list[str], keys: list[str]) -> list[str]:
    """Return the Python files of the folder in name order, apart from hidden ones and the key."""
    if len(paths) > 1:
        raise InputError("a folder of rules is marked by itself; give --rules once")
    try:
        present = sorted(Path(paths[0]).iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise InputError(f"cannot read {printable(paths[0])}: {error.strerror}") from None
    skipped = {Path(key).resolve() for key in keys}
    files = [
        str(path)
        for path in present
        if user_files.is_file(path.name) and not path.name.startswith(".")
        if not path.is_dir() and path.resolve() not in skipped
    ]
    if not files:
        raise InputError(f"{printable(paths[0])} has no .py files to mark")
    return files


def _mark_each(files: list[str], marker: Marker, comparison: Comparison) -> int:
    """Mark each file in a process of its own, and print its row."""
    console, limit = comparison.console, comparison.method_limit
    names = {file: printable(Path(file).name) for file in files}
    formats = [f"<{max(map(len, names.values()))}", f"<{len(ComparisonStatus.UNKNOWN)}", ""]
    marks: list[Mark] = []
    console.watch(lambda: f"file {len(marks) + 1} of {len(files)}")
    for file in files:
        mark: Mark = {"status": ComparisonStatus.UNKNOWN}
        try:
            for later in apart.run(partial(_marks, marker, file, limit), limit + SPARE_SECONDS):
                mark = later
        except (TimeLimitError, apart.Died) as error:
            # A difference that was found still stands.
            if mark["status"] == ComparisonStatus.UNKNOWN:
                mark = _failed(error)
        marks.append({"file": file} | mark)
        comparison.show_row([names[file], mark["status"], _as_phrase(mark, file)], formats)

    totals = Counter(mark["status"] for mark in marks)
    status = (
        ComparisonStatus.UNKNOWN if totals[ComparisonStatus.UNKNOWN] else ComparisonStatus.AGREE
    )
    if totals[ComparisonStatus.DIFFER] or totals[ComparisonStatus.REJECTED]:
        status = ComparisonStatus.DIFFER
    if comparison.args.json:
        console.json({"status": status, "totals": totals, "files": marks})
    else:
        tally = ", ".join(f"{number} {word}" for word, number in totals.items())
        console.result(f"\n{counted(len(marks), 'file')}: {tally}.")
    _warn_if_empty(marks, comparison)
    return exits.OF_STATUS[status]


def _marks(marker: Marker, file: str, time_limit: float) -> Iterator[Mark]:
    try:
        yield from marker.marks([file], time_limit)
    except (InputError, TimeLimitError) as error:
        yield _failed(error)


def _failed(error: Exception) -> Mark:
    status = (
        ComparisonStatus.UNKNOWN if isinstance(error, TimeLimitError) else ComparisonStatus.REJECTED
    )
    return {"status": status, "reason": str(error)}


def _as_text(mark: Mark, mine: str, key: str) -> str:
    if mark["status"] == ComparisonStatus.AGREE:
        return f"{mine} and {key} allow the same {counted(mark['count'], 'solution')}."
    said = f"{mark['solution']}\n{mark['allowed_by']} allows this, but it is rejected by"
    ending = f":\n    {mark['line']}" if mark["line"] else "."
    return f"{said} {mark['rejected_by']}{ending}"


def _as_phrase(mark: Mark, file: str) -> str:
    """Return the reason for a mark, short enough for the file's row."""
    if mark["status"] == ComparisonStatus.AGREE:
        return f"the same {counted(mark['count'], 'solution')}"
    if mark["status"] == ComparisonStatus.DIFFER:
        rows = mark["solution"].splitlines()
        solution = " / ".join(rows[1:] or rows)  # a square's first line is its sum
        is_loose = mark["allowed_by"] == printable(file)
        phrase = f"allows {solution}" if is_loose else f"{mark['rejected_by']} rejects {solution}"
    else:
        phrase = mark["reason"].partition("; ")[0]  # the remedy is in the JSON
    return phrase.replace(f"{printable(file)}, ", "")[:MOST_IN_A_ROW]


def _warn_if_empty(marks: list[Mark], comparison: Comparison) -> None:
    if any(mark.get("count") == 0 for mark in marks):
        advice = "Any rule that allows nothing would pass, so choose an input with solutions."
        comparison.console.note(advice)


def _name_of(files: list[str]) -> str:
    return " with ".join(map(printable, files))
