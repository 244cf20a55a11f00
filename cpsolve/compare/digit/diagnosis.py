"""Naming the fault in another program's answers to digit puzzles."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from cpsolve.compare.evidence import Experiment
from cpsolve.digit.puzzle import Puzzle, distance, equation
from cpsolve.digit.solving.reasons import with_leading_zero
from cpsolve.digit.solving.search import Search
from cpsolve.errors import Fault, WrongFormulation
from cpsolve.statuses import Verdict
from cpsolve.text.phrases import counted, quoted

_HEADING = re.compile(r"Case\s*([0-9]+)\s*:")

NO_REPAIR = "impossible"
# To run a case alone starts the program again, so a file with more cases is not worth the wait.
MOST_CASES_ALONE = 10


class PrintedCase(NamedTuple):
    """One case of an output, such as "Case 2: ** ** 1*1"."""

    number: str  # "2"
    answer: str  # "** ** 1*1"


def answer(puzzle: Puzzle, number: int, search: Search) -> str:
    """Repair one puzzle, and return its answer in the judge's format."""
    try:
        repair = search.repair(puzzle)
    except WrongFormulation as wrong:  # its answer is diagnosed like any other output
        if wrong.answer is None:
            raise
        return f"Case {number}: {wrong.answer}\n"
    return f"Case {number}: {repair.puzzle if repair else NO_REPAIR}\n"


def diagnose(puzzles: Sequence[Puzzle], expected: str, actual: str, search: Search) -> Fault | None:
    """Return the first fault in the actual output, or None if all its answers are right."""
    before_cases = _HEADING.split(actual, maxsplit=1)[0].strip()
    if before_cases:
        return Fault(Verdict.UNREADABLE_OUTPUT, f"expected 'Case 1:', found {quoted(before_cases)}")
    cases = zip_longest(puzzles, _cases(expected), _cases(actual))
    for number, (puzzle, right, printed) in enumerate(cases, 1):
        if printed is None:
            wanted = counted(len(puzzles), "case")
            found = "none" if number == 1 else str(number - 1)
            return Fault(Verdict.MISSING_OUTPUT, f"expected {wanted}, found {found}")
        if puzzle is None:
            extra = quoted(f"Case {printed.number}: {printed.answer}")
            return Fault(Verdict.EXTRA_OUTPUT, f"{extra} follows the last case")
        if printed.number != str(number):
            return Fault(
                Verdict.WRONG_NUMBERING, f"case {number} is numbered {quoted(printed.number)}"
            )
        if printed.answer.split() != right.answer.split():
            search.clock.restart()
            search.report.begin(f"Case {number}")
            fault = _diagnose_case(puzzle, right.answer.split(), printed.answer.split(), search)
            return Fault(fault.kind, f"case {number} ({puzzle}): {fault.evidence}")
    return None


def _diagnose_case(puzzle: Puzzle, expected: list[str], actual: list[str], search: Search) -> Fault:
    """Return the fault in one answer, whose words are known to differ from the expected ones."""
    right = Puzzle(tuple(expected))
    printed = Puzzle(tuple(actual))
    if actual[: len(expected)] == expected:
        extra = quoted(" ".join(actual[len(expected) :]))
        return Fault(Verdict.EXTRA_OUTPUT, f"the answer is right, but {extra} follows it")
    if not actual:
        return Fault(Verdict.MISSING_OUTPUT, "no answer follows the heading")
    if actual == [NO_REPAIR]:
        return Fault(Verdict.UNREADABLE_OUTPUT, f"it says {NO_REPAIR}, but the answer is {right}")
    if not re.fullmatch(r"[0-9* ]+", str(printed)):
        return Fault(Verdict.UNREADABLE_OUTPUT, f"expected {right}, found {quoted(str(printed))}")
    if printed.shape != puzzle.shape:
        found = quoted(list(printed.shape))
        wanted = quoted(list(puzzle.shape))
        return Fault(
            Verdict.WRONG_LENGTH, f"{quoted(str(printed))} has lengths {found}, not {wanted}"
        )

    equations = [equation(solution) for solution in search.solutions(printed, limit=2)]
    padded = with_leading_zero(printed, search)
    if not equations:
        cause = f", for {padded} has a leading zero" if padded else ""
        return Fault(Verdict.NO_SOLUTION, f"{printed} has no solution{cause}")
    if len(equations) == 2:
        both = " and ".join(equations)
        return Fault(Verdict.NOT_UNIQUE, f"{printed} has more than one solution: {both}")

    cause = ""
    if not padded and (second := with_leading_zero(right, search)):
        cause = f"; {second} has a leading zero, so it is no second solution of that"
    edits = distance(puzzle, printed)
    fewest_edits = distance(puzzle, right)
    if edits > fewest_edits:
        evidence = f"{counted(edits, 'edit')} where {fewest_edits} will do"
        return Fault(Verdict.TOO_MANY_EDITS, f"{printed} takes {evidence}: {right}{cause}")
    return Fault(
        Verdict.NOT_FIRST, f"{printed} has the fewest edits, but {right} comes before it{cause}"
    )


def experiments(
    puzzles: Sequence[Puzzle], expected: str, actual: str, fault_kind: Verdict
) -> Iterator[Experiment[Puzzle]]:
    """Yield a test of whether the program keeps state between cases, if one applies."""
    advice = "some state is kept between cases, so reset it for each."
    if fault_kind == Verdict.CRASH:
        # A crash may lose the output, so any of the cases may be the one that failed.
        if 1 < len(puzzles) <= MOST_CASES_ALONE:
            each_alone = [[puzzle] for puzzle in puzzles]
            yield Experiment(each_alone, f"Each case passes by itself: {advice}")
    elif fault_kind not in (Verdict.WRONG_NUMBERING, Verdict.MISSING_OUTPUT, Verdict.EXTRA_OUTPUT):
        pairs = zip(_cases(expected), _cases(actual), strict=False)
        wrong = [i for i, (a, b) in enumerate(pairs) if a.answer.split() != b.answer.split()]
        if wrong and (index := wrong[0]):  # the first case inherits no state
            yield Experiment([[puzzles[index]]], f"Case {index + 1} passes by itself: {advice}")


def _cases(output: str) -> list[PrintedCase]:
    """Split an output into its cases, and ignore any text before the first."""
    parts = _HEADING.split(output)  # [text before, number, answer, number, answer, ...]
    return list(map(PrintedCase, parts[1::2], map(str.strip, parts[2::2]), strict=True))
