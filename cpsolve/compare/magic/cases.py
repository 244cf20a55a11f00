"""Generating magic inputs that keep the judge's guarantees.

Random numbers almost never form a magic square, so each input starts as a square: a few free
cells are drawn at random, and they determine the rest.

The counts and ranges here only make the inputs varied. Changing one changes what a seed gives.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from random import Random

from cpsolve.compare.evidence import Level
from cpsolve.compare.magic.ladder import is_easy_by_rows
from cpsolve.magic.puzzle import Puzzle, make_puzzle, obstacle
lazy from cpsolve.magic.solving.formulations import log_squares

JUDGE_LIMIT = 10**8  # the statement allows no number of a greater magnitude
# For each of the judge's orders, these cells determine a magic square. Cells count row by row.
FREE_CELLS = frozendict({1: (0,), 2: (0,), 3: (0, 2, 4), 4: (0, 1, 2, 3, 4, 5, 6, 8)})
# These have squares that a search by rows finds soon. Few random squares with repeats do.
EASY_WITH_REPEATS = [
    [0, 0, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 6, 6, 6],
    [0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 3, 3, 5, 5, 5, 6],
    [0, 1, 1, 1, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 6, 6],
    [0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 8, 9],
    [0, 1, 2, 4, 5, 6, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9],
]


def generate(rng: Random, strict: bool = False) -> Iterator[list[Puzzle]]:
    """Yield inputs without end, the small ones first.

    The judge accepts a search that checks only the rows. So the inputs that are hard for such a
    search come only with `strict`, although the statement allows them.
    """
    return (puzzles for puzzles in _legal_inputs(rng) if strict or is_easy_by_rows(puzzles))


def _legal_inputs(rng: Random) -> Iterator[list[Puzzle]]:
    """Yield every kind of input. Order 3 is the most common, since even slow programs finish it."""
    for fixed in ([5], [2] * 4, range(1, 10), [-7], [-3] * 4, [0] * 9):
        yield [make_puzzle(fixed)]
    yield from _shuffled(_easy_squares(rng), rng)
    yield [make_puzzle(range(16, 0, -1))]
    # Programs use these values to mean "empty", "none yet" or "infinity".
    for only_value in (0, -1, JUDGE_LIMIT, -JUDGE_LIMIT):
        yield [make_puzzle([only_value] * 16)]
    for batch in count():
        yield from _shuffled(_easy_squares(rng) + _other_squares(batch, rng), rng)


def is_within_limits(puzzle: Puzzle) -> bool:
    """Tell whether the judge's statement allows the puzzle."""
    is_plain = not (puzzle.clued_cells or puzzle.has_variant)
    return is_plain and puzzle.order in FREE_CELLS and max(map(abs, puzzle.numbers)) <= JUDGE_LIMIT


def log_solutions(puzzle: Puzzle) -> float:
    return 0 if obstacle(puzzle) else log_squares(puzzle)


def size(puzzles: Sequence[Puzzle]) -> tuple[int, ...]:
    """Return measures that are greater for inputs that take a DFS longer."""
    (puzzle,) = puzzles
    return puzzle.order, len(set(puzzle.numbers))


def write_input(puzzles: Sequence[Puzzle]) -> str:
    """Return the input in the judge's format."""
    (puzzle,) = puzzles
    numbers = " ".join(map(str, puzzle.numbers))
    return f"{puzzle.order}\n{numbers}\n"


def complete(n: int, free: Sequence[int]) -> list[int]:
    """Return the magic square of order n that has these values in its free cells, row by row.

    For example, complete(3, [2, 6, 5]) is [2, 7, 6, 9, 5, 1, 4, 3, 8].
    """
    if n <= 2:  # all the cells of such a square are equal
        return [free[0]] * (n * n)
    if n == 3:
        # a b c
        # d e f
        # g h i
        a, c, e = free
        total = 3 * e  # at order 3, the centre is always a third of the magic sum
        b, g, i = total - a - c, total - c - e, total - a - e
        return [a, b, c, total - a - g, e, total - c - i, g, total - b - e, i]
    # a b c d
    # e f g h
    # i j k m
    # n p q r
    a, b, c, d, e, f, g, i = free
    total = a + b + c + d
    h = total - e - f - g
    n = total - a - e - i
    j = total - d - g - n
    r = total - a - d - n  # at order 4, the corners always have the magic sum too
    k = total - a - f - r
    m = total - i - j - k
    p = total - b - f - j
    q = total - c - g - k
    return [a, b, c, d, e, f, g, h, i, j, k, m, n, p, q, r]


def _shuffled(squares: Iterable[list[int]], rng: Random) -> Iterator[list[Puzzle]]:
    for numbers in squares:
        yield [make_puzzle(rng.sample(numbers, len(numbers)))]


def _easy_squares(rng: Random) -> list[list[int]]:
    """Return every kind of square at order 3, and two easy ones of order 4 with repeats."""
    squares = [kind(3, rng) for kind in KINDS]
    for pattern in rng.sample(EASY_WITH_REPEATS, 2):
        step, shift = rng.choice([1, 1, 3, 10**6]), rng.randint(-4, 1)
        squares.append([step * (value + shift) for value in pattern])
    return squares


def _other_squares(batch: int, rng: Random) -> list[list[int]]:
    """Return squares that are mostly of order 4. Any three batches in a row have every kind."""
    squares = [_slow_by_rows(rng), _large_first_cell(rng), _few_values(4, rng)]
    for kind in KINDS[batch % 3 :: 3]:
        squares.append(kind(4, rng))
    order = 1 + batch % 3
    only_value = rng.choice([-JUDGE_LIMIT, JUDGE_LIMIT])
    squares.append([only_value] * order**2)
    return squares


def _random_square(
    n: int, rng: Random, low: int, high: int, is_wanted: Callable[[list[int]], bool]
) -> list[int]:
    """Draw squares until one is wanted and has values from low to high that are not all equal."""
    while True:
        free = [rng.randint(low, high) for _ in FREE_CELLS[n]]
        square = complete(n, free)
        if low <= min(square) < max(square) <= high and is_wanted(square):
            return square


def _all_different(square: list[int]) -> bool:
    return len(set(square)) == len(square)


def _small(n: int, rng: Random) -> list[int]:
    high = 15 if n == 3 else 40
    return _random_square(n, rng, 1, high, _all_different)


def _repeats(n: int, rng: Random) -> list[int]:
    return _random_square(n, rng, 0, 7, lambda square: not _all_different(square))


def _few_values(n: int, rng: Random) -> list[int]:
    """Return a square with at most four different values."""
    return _random_square(n, rng, 0, rng.randint(1, 3), lambda square: True)


def _negatives(n: int, rng: Random) -> list[int]:
    return _random_square(n, rng, -20, rng.choice([-1, 20]), lambda square: min(square) < 0)


def _around_zero(n: int, rng: Random) -> list[int]:
    """Return a square that has -1, 0 and 1, and few other values."""
    return _random_square(n, rng, -2, 2, lambda square: {-1, 0, 1}.issubset(square))


def _sum_of_zero(n: int, rng: Random) -> list[int]:
    """Return a square of different values whose magic sum is 0."""
    square = _small(n, rng)
    magic_sum = sum(square[:n])
    return [n * value - magic_sum for value in square]


def _evenly_spaced(n: int, rng: Random) -> list[int]:
    """Return numbers such as 5, 7, 9 and so on, which have a square because 1..n² has one.

    With a step of 2¹⁶, they are all equal in a 16-bit variable or in a small hash table.
    """
    first = rng.randint(-20, 20)
    step = rng.choice([1, 2, 10, 2**16])
    return [first + step * i for i in range(n * n)]


def _wide(n: int, rng: Random) -> list[int]:
    """Return a square with values from anywhere in the judge's range."""
    return _random_square(n, rng, -JUDGE_LIMIT, JUDGE_LIMIT, _all_different)


def _extremes(n: int, rng: Random) -> list[int]:
    """Return a square that has both the least and the greatest value that the judge allows."""
    square = _random_square(n, rng, -2, 2, lambda square: -2 in square and 2 in square)
    return [value * JUDGE_LIMIT // 2 for value in square]


def _near_the_limit(n: int, rng: Random) -> list[int]:
    """Return a square whose values are all close to one end of the judge's range."""
    square = _small(n, rng)
    sign = rng.choice([1, -1])
    shift = JUDGE_LIMIT - max(square)
    return [sign * (value + shift) for value in square]


KINDS = [_small, _repeats, _negatives, _around_zero, _wide]  # of square, at order 3 or 4
KINDS += [_evenly_spaced, _sum_of_zero, _extremes, _near_the_limit]


def _slow_by_rows(rng: Random) -> list[int]:
    """Return a square of order 4 that is slow for a DFS that checks only the rows.

    Close values make many rows with the magic sum. If the smallest values are off the diagonals,
    the answer tends to have a large first cell, so the DFS tries many of those rows before it.
    """
    squares = [_small(4, rng) for _ in range(10)]
    return max(squares, key=_count_smaller_than_diagonals)


def _large_first_cell(rng: Random) -> list[int]:
    """Return a square of order 4 whose answer starts with none of its four smallest values.

    Values that are far apart almost never have another square, except for those that move the
    cells of the diagonals among themselves. So the first cell comes from these diagonals.
    """
    return _random_square(
        4, rng, 1, 10**5, lambda square: _count_smaller_than_diagonals(square) >= 4
    )


def _count_smaller_than_diagonals(square: list[int]) -> int:
    least_on_diagonals = min(square[cell] for cell in (0, 5, 10, 15, 3, 6, 9, 12))
    return sum(value < least_on_diagonals for value in square)


def level(puzzles: Sequence[Puzzle]) -> Level:
    """Return the class of the input, ranked by how many published models are meant for it."""
    (puzzle,) = puzzles
    if puzzle.order == 1:  # a constraint between two corners makes no sense here
        return Level(4, "squares of one cell")
    if puzzle.has_repeats:
        return Level(3, "repeated numbers")
    if min(puzzle.numbers) <= 0:
        return Level(2, "distinct numbers with 0 or negatives")
    if max(puzzle.numbers) > len(puzzle.numbers):
        return Level(1, "other distinct positive numbers")
    return Level(0, "the numbers 1..n²")
