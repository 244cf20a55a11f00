"""Repairing a digit puzzle: the whole method, which `--method plain` runs as it stands.

The default runs the same loop, with speed-ups that assume no other constraints. So add yours
through `rules=` or `--rules`, or, if you edit this file, run it with `--method plain`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from cpsolve.digit.puzzle import BLANK, DIGITS, SYMBOLS, Puzzle, Repair, Shape, Solution
from cpsolve.solver.sat import Solver


class Number(NamedTuple):
    value: IntVar
    digits: list[IntVar]  # the units digit first


def encode(model: CpModel, shape: Shape) -> list[Number]:
    """The digits of x and y determine the rest, so the model has one solution for each pair."""
    x, y = add_number(model, "x", shape[0]), add_number(model, "y", shape[1])
    partials = [
        add_number(model, f"p{j}", length, may_be_zero=length == 1)
        for j, length in enumerate(shape[2:-1], 1)
    ]
    z = add_number(model, "z", shape[-1])
    # x · y = z, and x · y[j - 1] = p[j]
    model.add_multiplication_equality(z.value, x.value, y.value).with_name("product")
    for j, (p, digit) in enumerate(zip(partials, y.digits, strict=False), 1):
        model.add_multiplication_equality(p.value, x.value, digit).with_name(f"partial {j}")
    return [x, y, *partials, z]


def add_number(model: CpModel, name: str, length: int, may_be_zero: bool = False) -> Number:
    """Add a variable for a number and one for each of its digits, and tie them together."""
    # CP-SAT starts by branching in order of creation; values first would be tried one by one.
    digits = [model.new_int_var(0, 9, f"{name}_{i}") for i in range(length)]
    # N = Σ 10^i N[i], and N ≥ 10^(k - 1), which forbids a leading zero
    value = model.new_int_var(0 if may_be_zero else 10 ** (length - 1), 10**length - 1, name)
    model.add(value == sum(10**i * d for i, d in enumerate(digits))).with_name(f"digits of {name}")
    return Number(value, digits)


def set_domains(numbers: list[list[IntVar]], puzzle: Puzzle, blanks: str = DIGITS) -> None:
    """Fix each digit that the puzzle shows, and let the others be any of `blanks`."""
    hidden = Domain.from_values([int(digit) for digit in blanks])
    for digits, word in zip(numbers, puzzle.words, strict=True):
        for digit, shown in zip(digits, reversed(word), strict=True):
            digit.domain = hidden if shown == BLANK else Domain(int(shown), int(shown))


class SolutionCounter(NamedTuple):
    """One model serves all the puzzles of a shape: a puzzle only sets the digits' domains."""

    model: CpModel
    numbers: list[Number]
    solver: Solver

    @property
    def digits(self) -> list[list[IntVar]]:
        return [number.digits for number in self.numbers]

    def model_for(self, puzzle: Puzzle, blanks: str = DIGITS) -> tuple[CpModel, list[IntVar]]:
        """Set the model to the puzzle, and return it with a variable for each number."""
        set_domains(self.digits, puzzle, blanks)
        return self.model, [number.value for number in self.numbers]

    def up_to(self, limit: int, puzzle: Puzzle, blanks: str = DIGITS) -> list[Solution]:
        """Return at most `limit` of the puzzle's solutions, in any order."""
        return self.solver.up_to(limit, *self.model_for(puzzle, blanks))


def edited(text: str, edits: int) -> Iterator[str]:
    """Yield every text that differs in exactly `edits` characters, in lexicographic order."""
    if edits == 0:
        yield text
    elif edits <= len(text):
        up_to_an_edit = [text[:i] + s for i, old in enumerate(text) for s in SYMBOLS if s != old]
        for start in sorted(up_to_an_edit):
            for rest in edited(text[len(start) :], edits - 1):
                yield start + rest


def repair(
    puzzle: Puzzle,
    up_to: Callable[[int, Puzzle], list[Solution]],
    candidates: Callable[[str, int], Iterable[str]] = edited,
    on_count: Callable[[Puzzle, list[Solution]], None] = lambda candidate, found: None,
) -> Repair | None:
    """The first candidate with exactly one solution, at the fewest edits."""
    for edits in range(len(puzzle.characters) + 1):
        for text in candidates(puzzle.characters, edits):
            candidate = puzzle.with_characters(text)
            found = up_to(2, candidate)
            on_count(candidate, found)
            if len(found) == 1:
                return Repair(candidate, edits, found[0])
    return None
