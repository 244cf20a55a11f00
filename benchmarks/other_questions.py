"""The workloads that ask for any square, check, list or count squares, or show the steps."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from checks import has_same_words, is_a_rising_list, is_a_square_of
from workloads import CASES, ROOT, Workload, named_cases, normal_input

PRIMES = [n for n in range(2, 2000) if all(n % divisor for divisor in range(2, n))]


def any_square() -> Iterator[Workload]:
    inputs = {f"1..{order**2}": normal_input(order) for order in (8, 14, 20)}
    inputs["64 primes"] = consecutive_primes(8)
    inputs["100 primes"] = consecutive_primes(10)
    inputs["Muncey's 144"] = judges_input(12, [1, *PRIMES[1:144]])
    for order in (7, 8, 10, 12):
        inputs[f"order {order} to 300"] = random_numbers(order, 300)
    for name, given in inputs.items():
        yield Workload(
            f"any, {name}",
            "magic --any",
            [(given, given)],
            target=3,
            quick=name == "64 primes",
            solver_arguments=("--any",),
            for_solvers=True,
            is_right=is_a_square_of,
        )
    for name, target in (("half-given", 8), ("43-clues", 20)):
        clues = CASES / f"order-9-{name}.txt"
        yield Workload(
            f"any, n9-{name}",
            shlex.join(["magic", "--any", "--clues", str(clues)]),
            [(normal_input(9), f"{normal_input(9)} {clues.read_text()}")],
            target=target,
            quick=False,
            solver_arguments=("--any", "--clues", str(clues)),
            for_solvers=True,
            is_right=is_a_square_of,
        )


def checking() -> Iterator[Workload]:
    """Yield a square of order 20 as clues: right, with two cells swapped, and with a row open."""
    _, answer = named_cases("magic-cliffs.jsonl")["n20-normal"]
    right = [row.split() for row in answer.splitlines()[1:]]
    swapped = [[right[0][1], right[0][0], *right[0][2:]], *right[1:]]
    inputs = [
        (grid(right), answer),
        (grid(swapped), ""),
        (grid([*right[:-1], ["*"] * 20]), answer),
        (grid([*swapped[:-1], ["*"] * 20]), ""),
    ]
    yield Workload("check order 20", "magic --clues -", inputs, target=2)


def listing() -> Iterator[Workload]:
    for limit, target in ((40, 3), (1000, 10)):
        yield Workload(
            f"list {limit} of order 5",
            f"magic --order 5 --limit {limit}",
            [("", str(limit))],
            target=target,
            is_right=is_a_rising_list,
        )
    count = "magic --order 5 --pandiagonal --count"
    yield Workload("count pandiagonal order 5", count, [("", "28800")], target=4)


def counting_order_5() -> Iterator[Workload]:
    """The counts with clues are those of a plain C++ search, and the others are published."""
    four, three = {0: 1, 8: 3, 12: 13, 24: 9}, {0: 1, 12: 13, 24: 9}
    no_change = ["--rules", str(ROOT / "benchmarks" / "rules" / "no_change.py")]
    with TemporaryDirectory() as folder:
        for name, clues, options, count, target in (
            ("count, 4 clues", four, ["--count"], 17_522, 4),
            ("list, 4 clues", four, ["--all"], 17_522, 6),
            ("count, 4 clues and a rule", four, ["--count", *no_change], 17_522, 6),
            ("count, 3 clues", three, ["--count"], 163_360, 20),
            ("list, pandiagonal", {}, ["--all", "--pandiagonal"], 28_800, 6),
            ("count, associative", {}, ["--count", "--associative"], 388_352, 30),
            ("count, 1 in the centre", {12: 1}, ["--count"], 34_926_336, 200),
        ):
            file = Path(folder, "clues.txt")
            cells = [str(clues.get(cell, "*")) for cell in range(25)]
            file.write_text(grid([cells[start : start + 5] for start in range(0, 25, 5)]))
            yield Workload(
                f"order 5: {name}",
                shlex.join(["magic", *options, "--clues", str(file)]),
                [(normal_input(5), str(count))],
                target=target,
                quick=target < 10,
                solver_arguments=(*options, "--clues", str(file)),
                for_solvers="--count" in options and "--rules" not in options,
                is_right=has_same_words if "--count" in options else is_a_rising_list,
            )


def counting_under_rules() -> Iterator[Workload]:
    """Yield counts under the rules in rules/. Gecode's model has the same rules."""
    counts = {"low_corner": (6624, 27648), "product": (6461, 28224), "rises": (6424, 18240)}
    for rule, (of_order_4, of_pandiagonal) in counts.items():
        rules = ["--rules", str(ROOT / "benchmarks" / "rules" / f"{rule}.py")]
        for name, order, variant, count, target in (
            ("order 4", 4, [], of_order_4, 4),
            ("pandiagonal order 5", 5, ["--pandiagonal"], of_pandiagonal, 15),
        ):
            yield Workload(
                f"count {name}, {rule}",
                shlex.join(["magic", "--count", *variant, *rules]),
                [(normal_input(order), str(count))],
                target=target,
                solver_arguments=("--count", *variant, "--rule", rule),
                for_solvers=True,
            )


def stepping() -> Iterator[Workload]:
    clues = "1 2 * *\n" + "* * * *\n" * 3
    yield Workload(
        "steps at order 4",
        "explain magic --why --steps",
        [(clues, "row 1: x13 and x14 go from 3..16 to 15..16")],
        target=3,
        is_right=lambda output, step: step in output,
    )


def consecutive_primes(order: int) -> str:
    """Return the first run of odd primes whose magic sum is even, as an even order needs."""
    runs = (PRIMES[start : start + order**2] for start in range(1, len(PRIMES)))
    return judges_input(order, next(run for run in runs if sum(run) % (2 * order) == 0))


def random_numbers(order: int, largest: int) -> str:
    rng = Random(order)
    while True:
        numbers = rng.sample(range(1, largest + 1), order**2)
        if sum(numbers) % order == 0:
            return judges_input(order, numbers)


def judges_input(order: int, numbers: list[int]) -> str:
    return " ".join(map(str, [order, *numbers]))


def grid(rows: list[list[str]]) -> str:
    return "\n".join(" ".join(row) for row in rows)
