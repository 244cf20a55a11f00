"""The inputs to time, their right answers, and cpsolve's targets.

A target is a goal, not a measurement. Most are in F, the time that importing cp_model takes, so
that they can be used on another machine. docs/internals.md has the measured times.
"""

import json
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from checks import has_same_words

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"

MAGIC_SAMPLE = ("3 1 2 3 4 5 6 7 8 9", "15 2 7 6 9 5 1 4 3 8")
DIGIT_SAMPLE = ("7 ** 8*\n** ** ***\n0\n", "Case 1: 7 ** 8* Case 2: ** ** 1*1")
# A 7-digit by 6-digit long multiplication with twelve digits shown: the hardest of 150 random ones.
LONG = "******* ****** *****2** **2***** 3*****6* ****1** ******** ****2*** 29**8**53*0**"
FALLING = "65 15 1 2 22 25 3 14 20 10 18 21 19 13 5 7 17 8 24 12 4 9 23 6 16 11"

# These sets and tables pick out cases by name.
QUICK = {"n5-normal", "n5-mid300", "n5-primes", "n8-normal", "n8-wide", "n10-normal", "corner-6"}
FOR_SOLVERS = {"n5-normal", "n5-primes", "n6-primes", "n8-normal"}
# Gecode and CPMpy have their own versions of these rules.
SOLVERS_RULES = {"corner-6": "corner", "most-perfect-8": "most_perfect"}
RULES_TARGETS = {"date-8": 20, "ultramagic-7": 30, "random-7-to100": 20, "random-6-to500": 35}
OUT_OF_REACH = {"ultramagic-6-sparse"}  # these take too long to be timed


class Workload(NamedTuple):
    name: str
    arguments: str
    inputs: list[tuple[str, str]]  # each with its answer
    target: float  # in F, or as a multiple of the peer program's time
    against_peer: bool = False
    peer_can_run: bool = False
    quick: bool = True  # whether --quick includes it
    solver_arguments: tuple[str, ...] = ()
    for_solvers: bool = False  # whether Gecode and CPMpy try it
    is_right: Callable[[str, str], bool] = has_same_words  # given the output and the answer


def named_cases(file: str) -> dict[str, tuple[str, str]]:
    """Return the input and the answer of each case in a file, by the name of the case."""
    cases = map(json.loads, (CASES / file).read_text().splitlines())
    return {case["name"]: (case["input"], case["output"] or "") for case in cases}


def digit_case(name: str) -> tuple[str, str]:
    given = (CASES / f"digit-{name}.in").read_text()
    answer = (CASES / f"digit-{name}.out").read_text()
    return given, answer


def magic_target(name: str) -> float:
    """Return the target in F for a name such as n5-primes, which gives an order and a kind."""
    order, kind = name.removeprefix("n").split("-")[:2]
    by_kind = {"5-primes": 2.5, "6-primes": 4, "6-to300": 40, "6-to1000": 25}
    by_order = {"5": 5, "6": 15, "7": 15, "8": 15, "9": 30, "10": 30, "20": 250}
    return by_kind.get(f"{order}-{kind}") or by_order.get(order, 80)


def rules_target(name: str) -> float:
    if name in RULES_TARGETS:
        return RULES_TARGETS[name]
    return 20 if name.startswith("primes") else 8


def normal_input(order: int) -> str:
    """Return the judge's input for the numbers 1 to order²."""
    numbers = " ".join(str(number) for number in range(1, order**2 + 1))
    return f"{order} {numbers}"


def judge_sized_magic(quick: bool) -> Iterator[Workload]:
    cases = list(named_cases("magic-judge.jsonl").values())
    if quick:
        cases = cases[::12]
    yield Workload(
        "magic, sample", "magic", [MAGIC_SAMPLE], target=1.4, peer_can_run=True, for_solvers=True
    )
    name = f"magic-judge, slowest of {len(cases)}"
    yield Workload(name, "magic", cases, target=1.4, peer_can_run=True)
    yield Workload("count order 4", "magic --order 4 --count", [("", "7040\n")], target=15)


def large_magic() -> Iterator[Workload]:
    cases = named_cases("magic-large.jsonl") | named_cases("magic-cliffs.jsonl")

    def order_of(name: str) -> int:
        given, _ = cases[name]
        return int(given.split()[0])

    for name in sorted(cases, key=order_of):
        yield Workload(
            name,
            "magic",
            [cases[name]],
            target=magic_target(name),
            quick=name in QUICK,
            for_solvers=name in FOR_SOLVERS,
        )
    for name, case in named_cases("order-7-irregular.jsonl").items():
        yield Workload(name, "magic", [case], target=20, quick=False)
    drawn = named_cases("magic-random.jsonl")
    for name, kind, target in (
        ("n6-random", "n6-random", 15),
        ("n6-repeats", "n6-repeats", 15),
        ("n9-half-given-random", "n9", 20),
    ):
        inputs = [case for case_name, case in drawn.items() if case_name.startswith(kind)]
        yield Workload(f"{name}, slowest of {len(inputs)}", "magic", inputs, target, quick=False)
    clues = CASES / "order-9-half-given.txt"
    answer = clues.with_suffix(".out").read_text()
    yield Workload(
        "n9-half-given",
        shlex.join(["magic", "--clues", str(clues)]),
        [(normal_input(9), answer)],
        target=30,
        quick=False,
        solver_arguments=("--clues", str(clues)),
        for_solvers=True,
    )


def under_rules() -> Iterator[Workload]:
    """Yield the magic workloads that have rules, variants or irregular numbers."""
    rules = ROOT / "examples" / "exercises" / "falling_diagonal.py"
    falling = shlex.join(["magic", "--order", "5", "--rules", str(rules)])
    yield Workload("n5-falling-diagonal", falling, [("", FALLING)], target=3)

    with TemporaryDirectory() as folder:
        for case in map(json.loads, (CASES / "magic-rules.jsonl").read_text().splitlines()):
            name = case["name"]
            if name in OUT_OF_REACH:
                continue
            arguments = case["arguments"]
            given = case["input"]
            if "--order" in arguments:  # the other solvers need the numbers on stdin
                command, _, order, *other_arguments = arguments
                arguments = [command, *other_arguments]
                given = normal_input(int(order))
            if "rules" in case:
                rules = Path(folder, f"{name}.py")
                rules.write_text(case["rules"])
                arguments += ["--rules", str(rules)]
            yield Workload(
                name,
                shlex.join(arguments),
                [(given, case["output"])],
                target=rules_target(name),
                quick=name in QUICK,
                solver_arguments=("--rule", SOLVERS_RULES.get(name, "")),
                for_solvers=name in SOLVERS_RULES,
            )


def digit_puzzles(quick: bool) -> Iterator[Workload]:
    yield Workload("digit, sample", "digit", [DIGIT_SAMPLE], target=1.4, peer_can_run=True)
    for name, target in (("judge", 0.7), ("3x3", 1), ("4x4", 0.1)):
        yield Workload(
            f"digit-{name}",
            "digit",
            [digit_case(name)],
            target=target,
            against_peer=True,
            peer_can_run=not (quick and name == "4x4"),
        )
    sparse = digit_case("sparse")
    yield Workload("digit-sparse", "digit", [sparse], target=20, peer_can_run=not quick)
    yield Workload("long 7×6", "digit --count", [(LONG, "Case 1: 1\n")], target=3)
    long_cases = list(named_cases("digit-long.jsonl").values())
    yield Workload("long, up to 30×30", "digit --all", long_cases, target=2)
