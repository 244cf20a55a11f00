"""Count the planted bugs that `stress` catches, and those that get a true cause. It needs g++.

Run it as `python benchmarks/planted_bugs.py [SEED ...]`, with cpsolve installed. Each bug is a
variant of a right program in planted/, and gets the default `stress` with each seed. One that this
misses gets --strict. A number is the case that caught it: + marks a true cause, and ! a false one.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from cpsolve.compare.problems import DIGIT, MAGIC
from cpsolve.compare.program.running import Program, built
from cpsolve.compare.stress import Stress
from cpsolve.compare.trial import Judge, TimedMethod

CASES = 100
SEEDS = [1, 2, 3, 4, 5]
BUGS = {
    MAGIC: {
        "zero-is-empty": "0 marks an empty cell",
        "last-is-minus-1": "-1 stands for 'no value tried yet'",
        "stops-past-sum": "a line is given up when it passes the magic sum",
        "small-first-cell": "only the n smallest numbers are tried in the first cell",
        "strict-corner": "symmetry breaking at order 4 uses < for <=",
        "last-unsorted": "the sort leaves out the last number",
        "text-sort": "the numbers are sorted as text",
        "small-infinity": "10^8 stands for infinity at orders 3 and 4",
        "known-square": "16 consecutive numbers get a well-known square",
        "zero-sum-unset": "a magic sum of 0 at order 4 is taken for no sum",
        "ten-numbers": "the array of numbers has room for 10",
        "nine-marks": "an array of marks has room for 9",
        "index-by-value": "a vector is indexed by the numbers",
    },
    DIGIT: {
        "depth-kept": "the depth of the search is not reset between cases",
        "seen-kept": "the set of candidates already seen is not cleared between cases",
        "old-number": "a memo keeps the case number with the answer",
        "table-by-length": "the table of products is kept by the puzzle's total length",
        "small-buffer": "the output goes through a buffer of 1,024 bytes",
        "blank-never-0": "a blank is filled only with 1 to 9",
        "no-99": "the loop over y stops before 99",
        "swap-is-same": "x * y and y * x count as one solution",
        "never-writes-0": "no character is ever changed to 0",
        "seven-places": "the eighth character is never changed",
        "depth-3": "the search stops at 3 edits",
        "depth-4": "the search stops at 4 edits",
        "one-character": "the case number is printed as one character",
        "joined-memo": "a memo's key is the three words joined",
        "short-buffer": "a buffer has no room for a string's final zero",
    },
}

# The words of a true cause, model-labelled. A line that has the bug's name is true as well.
TRUE_CAUSES = {
    "are sorted": ["last-unsorted"],
    "made small": ["small-infinity", "index-by-value"],
    "are positive": ["zero-is-empty", "last-is-minus-1", "stops-past-sum", "zero-sum-unset"],
    "made different": ["strict-corner"],
    "kept between cases": [
        *("depth-kept", "seen-kept", "old-number", "table-by-length"),
        *("joined-memo", "small-buffer"),
    ],
}


def caught(program: Program, bug: str, judge: Judge[Any], seed: int) -> str:
    """Return the case that catches the bug, with a mark for its cause, or "" if none does."""
    build = program.build._replace(words=[*program.build.words, bug])
    stress = Stress(judge, replace(program, build=build), program.timeout)
    failure = next(stress.failures(CASES, seed), None)
    if failure is None:
        return ""
    words = [f"// {bug}", *(cause for cause, bugs in TRUE_CAUSES.items() if bug in bugs)]
    are_true = [any(each in cause for each in words) for cause in failure.causes]
    mark = " " if not are_true else "+" if all(are_true) else "!"
    return f"{len(stress.trials)}{mark}"


def main(seeds: list[int]) -> None:
    totals: Counter[str] = Counter()
    for problem, bugs in BUGS.items():
        judge: Judge[Any] = Judge(TimedMethod(problem))
        source = Path(__file__).parent / "planted" / f"{problem.name}.cpp"
        with built(str(source), problem.timeout) as program:
            if caught(program, "none", replace(judge, strict=True), seeds[0]):
                sys.exit(f"{source} fails without a bug")
            for bug, meaning in bugs.items():
                cases = [caught(program, bug, judge, seed) for seed in seeds]
                totals["are caught by default with every seed"] += all(cases)
                if not all(cases):
                    strict = replace(judge, strict=True)
                    cases = [caught(program, bug, strict, seed) for seed in seeds]
                    meaning += " (with --strict)"
                totals["are caught with every seed"] += all(cases)
                totals["get a true cause with every seed"] += all("+" in case for case in cases)
                totals["get a false cause with some seed"] += any("!" in case for case in cases)
                columns = "".join(f"{case or '- ':>5}" for case in cases)
                print(f"{problem.name} {bug:16}{columns}  {meaning}", flush=True)
    for what, count in totals.items():
        print(f"{count} of {sum(map(len, BUGS.values()))} bugs {what}.")


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or SEEDS)
