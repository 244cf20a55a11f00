"""Making a magic input smaller, so that a failure on it is easier to understand.

A smaller input must still have a square. So most are made by changing the free cells of a
square and completing it again.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from cpsolve.compare.magic.cases import FREE_CELLS, JUDGE_LIMIT, complete
from cpsolve.magic.puzzle import Puzzle, make_puzzle
from cpsolve.magic.solving.search import Search

LARGE = 1000  # up to this, even the sum of all 16 numbers of a judge's input fits in 16 bits


def smaller_inputs(puzzles: Sequence[Puzzle]) -> Iterator[list[Puzzle]]:
    """Yield legal inputs that are smaller than this one, the likeliest to help first."""
    (puzzle,) = puzzles
    n = puzzle.order
    numbers = list(puzzle.numbers)
    square = Search("dfs").smallest(puzzle)
    free = [square.rows[cell // n][cell % n] for cell in FREE_CELLS[n]] if square else []

    def completed(free_values: list[int]) -> list[int]:
        return shuffled_like(numbers, complete(n, free_values))

    extreme = max(min(numbers), max(numbers), key=abs)
    big_steps = [completed(values) for values in _rescaled(free, numbers)]
    big_steps.extend(_near_one_value(extreme))
    small_steps = [completed(values) for values in _with_one_changed(free)]
    small_steps.extend(_more_sorted(numbers))
    small_steps.extend(_tiny_inputs(n))

    # If large values may be the cause, the steps that change their size are tried first.
    stages = [big_steps, small_steps] if abs(extreme) > LARGE else [big_steps + small_steps]
    for stage in stages:
        candidates = {tuple(candidate) for candidate in stage}
        for candidate in sorted(candidates, key=_complexity):
            is_simpler = _complexity(candidate) < _complexity(numbers)
            if is_simpler and magnitude(candidate) <= JUDGE_LIMIT:
                yield [make_puzzle(candidate)]


def _rescaled(free: list[int], numbers: list[int]) -> Iterator[list[int]]:
    """Yield the free values all divided by one number, and then all shifted by one number.

    The steps go from coarse to fine, so that a huge value becomes small in a few runs.
    """
    for divisor in (10**6, 1000, 10, 2):
        yield [value // divisor for value in free]
    low = min(numbers)
    for shift in (low, max(numbers), low // 2, low // 8, low // 32, low // 128, 1, -1):
        yield [value - shift for value in free]


def _near_one_value(value: int) -> Iterator[list[int]]:
    """Yield inputs of orders 1 to 3 whose numbers equal this value, or are a little nearer 0.

    If large values cause a failure, a lower order with values of the same size shows it best.
    """
    for n in (1, 2, 3):
        yield [value] * (n * n)
    sign = 0 if value == 0 else value // abs(value)
    yield [value - sign * i for i in range(9)]


def _with_one_changed(free: list[int]) -> Iterator[list[int]]:
    for i, value in enumerate(free):
        for new_value in (0, value // 2, value - 1, value + 1):
            yield [*free[:i], new_value, *free[i + 1 :]]


def _more_sorted(numbers: list[int]) -> Iterator[list[int]]:
    """Yield the numbers fully sorted, and then with each pair of neighbours sorted."""
    yield sorted(numbers)
    for i in range(len(numbers) - 1):
        yield numbers[:i] + sorted(numbers[i : i + 2]) + numbers[i + 2 :]


def _tiny_inputs(max_order: int) -> Iterator[list[int]]:
    """Yield inputs whose numbers are all equal, and inputs of order 3 with numbers near 0."""
    for first in (0, 1, 2):
        yield list(range(first, first + 9))
    for n in range(1, max_order + 1):
        for value in (0, 1, -1):
            yield [value] * (n * n)
    for left, right, centre in product((-1, 0, 1, 2), (1, 2), (0, 1, 3)):
        numbers = complete(3, [centre + left, centre + right, centre])
        yield sorted(numbers)
        yield sorted(numbers, reverse=True)


def magnitude(numbers: Sequence[int]) -> int:
    """Return the greatest absolute value."""
    return max(abs(number) for number in numbers)


def shuffled_like(numbers: Sequence[int], values: Sequence[int]) -> list[int]:
    """Return the values in the same relative order as the numbers, which may be what fails.

    For example, the numbers [30, 10, 20] and the values [1, 2, 3] give [3, 1, 2].
    """
    positions_by_size = sorted(range(len(numbers)), key=lambda position: numbers[position])
    shuffled = [0] * len(numbers)
    for position, value in zip(positions_by_size, sorted(values), strict=True):
        shuffled[position] = value
    return shuffled


def _complexity(numbers: Sequence[int]) -> tuple[int, int, list[int]]:
    """Return a sort key that prefers fewer numbers, then smaller ones, and then sorted ones."""
    weight = 0
    for number in numbers:
        weight += 2 * abs(number)
        if number < 0:  # so the values rank as 0, 1, -1, 2, -2, ...
            weight += 1
    return len(numbers), weight, list(numbers)
