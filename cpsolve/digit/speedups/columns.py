"""Long multiplication as it is done by hand, with carries.

Assumes nothing: the digits determine every carry, so no solution is gained or lost. `encode` adds
it to the textbook model as redundant constraints, which follow from the others but let CP-SAT rule
out digits sooner. For numbers too long for a variable, `encode_digits` uses it alone.

The product constraint reasons about ranges, so it sees the leading digits and is blind to the last
ones. The columns give the view from the right.
"""

from collections import defaultdict
from typing import NamedTuple

from ortools.sat.python.cp_model import CHOOSE_FIRST, SELECT_MIN_VALUE, CpModel, IntVar

from cpsolve.digit import textbook
from cpsolve.digit.puzzle import DIGITS, Puzzle, Shape, Solution, multiply, names_of
from cpsolve.digit.textbook import Number, set_domains
from cpsolve.solver.sat import Solver

type Digits = list[IntVar]  # of one number, the units first
type Columns = defaultdict[
    int, list[IntVar]
]  # the terms to add in each column; the units are column 0


def encode(model: CpModel, shape: Shape) -> list[Number]:
    """Build the textbook model, add the columns to it, and return its numbers."""
    numbers = textbook.encode(model, shape)
    add_by_hand(model, [number.digits for number in numbers])
    return numbers


def add_by_hand(model: CpModel, numbers: list[Digits]) -> None:
    """Require that x times y, worked digit by digit, gives the partial products and z."""
    x, y, *partials, z = numbers
    times = {}  # times[i, j] is x[i] · y[j]
    for i, a in enumerate(x):
        for j, b in enumerate(y):
            product = model.new_int_var(0, 9 * 9, f"[{a}·{b}]")
            model.add_multiplication_equality(product, a, b).with_name(f"digit product {product}")
            times[i, j] = product

    for j, partial in enumerate(partials):
        columns: Columns = defaultdict(list)
        for i in range(len(x)):
            columns[i].append(times[i, j])
        add_columns(model, f"p{j + 1}", partial, columns)

    # z is the sum of the shifted partial products if they are shown, or else of the digit products.
    columns = defaultdict(list)
    if partials:
        for j, partial in enumerate(partials):
            for i, digit in enumerate(partial):
                columns[i + j].append(digit)
    else:
        for (i, j), product in times.items():
            columns[i + j].append(product)
    add_columns(model, "z", z, columns)


def add_columns(model: CpModel, name: str, total: Digits, columns: Columns) -> None:
    """Require that the columns, added from the right with carries, give the digits of `total`."""
    width = max(len(total), len(columns))
    # With k terms of at most 81 and a carry of at most 9k, a sum is at most 90k and carries 9k.
    largest_carry = 9 * max(len(terms) for terms in columns.values())
    carry: IntVar | int = 0
    for column in range(width):
        added = carry + sum(columns[column])
        digit = total[column] if column < len(total) else 0
        if column + 1 < len(total):
            carry = model.new_int_var(0, largest_carry, f"carry({digit})")
        else:
            carry = 0  # the total has no digit left to take one
        model.add(added == digit + 10 * carry).with_name(f"column {column} of {name}")


# The column model by itself, for numbers that are too long for a CP-SAT variable. Assumes nothing:
# it has just the solutions that the textbook model would have.


def encode_digits(model: CpModel, shape: Shape) -> list[Digits]:
    """Build a model of digits and carries alone, and return the digits of each number."""
    numbers = []
    for name, length in zip(names_of(shape), shape, strict=True):
        digits = [model.new_int_var(0, 9, f"{name}_{i}") for i in range(length)]
        may_be_zero = length == 1 and name.startswith("p")  # only a partial product can be 0
        if not may_be_zero:
            model.add(digits[-1] >= 1).with_name(f"no leading zero in {name}")
        numbers.append(digits)
    add_by_hand(model, numbers)

    # Branch from the units up, as the last i digits of x and y settle the last i of every product.
    x, y, *_ = numbers
    search_order = []
    for i in range(max(len(x), len(y))):
        search_order += [factor[i] for factor in (x, y) if i < len(factor)]
    model.add_decision_strategy(search_order, CHOOSE_FIRST, SELECT_MIN_VALUE)
    return numbers


class DigitCounter(NamedTuple):
    """`textbook.SolutionCounter`, for a model whose decisions are the digits of x and y."""

    model: CpModel
    digits: list[Digits]
    solver: Solver

    def model_for(self, puzzle: Puzzle, blanks: str = DIGITS) -> tuple[CpModel, list[IntVar]]:
        """Set the model to the puzzle. Return it, and the digits of x and y as they are written."""
        set_domains(self.digits, puzzle, blanks)
        x, y, *_ = self.digits
        return self.model, [*reversed(x), *reversed(y)]

    def up_to(self, limit: int, puzzle: Puzzle, blanks: str = DIGITS) -> list[Solution]:
        """Return at most `limit` of the puzzle's solutions, in any order."""
        x_length = puzzle.shape[0]
        solutions = []
        for digits in self.solver.up_to(limit, *self.model_for(puzzle, blanks)):
            written = "".join(map(str, digits))  # x and then y
            solutions.append(multiply(puzzle, int(written[:x_length]), int(written[x_length:])))
        return solutions
