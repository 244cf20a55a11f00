"""The classical ways to write down a magic square of 1..n², with no search.

They serve any evenly spaced numbers, such as 10, 13, 16, … Each construction gives the rank of the
number in a cell: 0 for the smallest, and n² - 1 for the largest. Most of them write the rank as two
digits in base n, and make each digit magic by itself.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, product

from cpsolve.magic.puzzle import Grid, Puzzle, violations

type Construction = Callable[[int, int], int]  # gives the rank for a row and a column


def constructed(puzzle: Puzzle) -> Grid | None:
    """Return a square that solves the puzzle, if one of the constructions gives one."""
    numbers = sorted(puzzle.numbers)
    if len({high - low for low, high in pairwise(numbers)}) != 1:
        return None
    cells = list(product(range(puzzle.order), repeat=2))
    for rank in _constructions(puzzle.order):
        grid = tuple(numbers[rank(row, column)] for row, column in cells)
        if not violations(puzzle, grid):
            return grid
    return None


def _constructions(n: int) -> Iterator[Construction]:
    if n % 2 == 1:
        yield _siamese(n)
        if n > 3:
            yield _knights_move(n)
    elif n % 4 == 0:
        yield _complemented(n)
        yield _most_perfect(n)
        if n > 4:
            yield _ultramagic(n)
    elif n > 2:
        yield _lux(n)


def _siamese(n: int) -> Construction:
    """Count up and to the right, and step down after every n numbers. The square is associative."""
    return lambda r, c: n * ((r + c + (n + 1) // 2) % n) + (r + 2 * c + 1) % n


def _knights_move(n: int) -> Construction:
    """Repeat each digit a knight's move away. The square is pandiagonal and associative."""
    middle = n // 2
    digits = list(range(-middle, middle + 1))  # counted from the middle, as are rows and columns
    if n % 3 == 0:
        # A diagonal then meets only every third digit, so each third must sum to 0 by itself.
        third = _signed_to_zero(range(1, middle + 1), n // 3)
        others = [size for size in range(1, middle + 1) if size not in map(abs, third)]
        for place, digit in zip(range(3, middle + 1, 3), others, strict=True):
            digits[middle + place] = digit
            digits[middle - place] = -digit
        places = [place for place in range(-middle, middle + 1) if place % 3 == 1]
        for place, digit in zip(places, third, strict=True):
            digits[middle + place] = digit
            digits[middle - place] = -digit

    def rank(r: int, c: int) -> int:
        high = digits[(r + 2 * (c - middle)) % n]
        low = digits[(r - 2 * (c - middle)) % n]
        return n * (high + middle) + low + middle

    return rank


def _complemented(n: int) -> Construction:
    """Count in order, but backwards on the diagonals of each 4 × 4 block. It is associative."""

    def rank(r: int, c: int) -> int:
        is_on_a_diagonal = r % 4 == c % 4 or r % 4 + c % 4 == 3
        return n * n - 1 - (n * r + c) if is_on_a_diagonal else n * r + c

    return rank


def _most_perfect(n: int) -> Construction:
    """Put each digit half a row away from its complement. The square is pandiagonal."""
    half = range(n // 2)
    return _alternating(n, [*half, *(n - 1 - digit for digit in half)])


def _ultramagic(n: int) -> Construction:
    """Make the row read the same both ways. The square is pandiagonal and associative."""
    half = [(n - 1 + size) // 2 for size in _signed_to_zero(range(1, n, 2), n // 2)]
    return _alternating(n, half + half[::-1])


def _alternating(n: int, row: list[int]) -> Construction:
    """Use the row and its complement in turn for the high digit, and likewise down for the low."""

    def digit(r: int, c: int) -> int:
        return row[c] if r % 2 == 0 else n - 1 - row[c]

    return lambda r, c: n * digit(r, c) + digit(c, r)


def _lux(n: int) -> Construction:
    """Use Conway's LUX method: blow up each cell of a Siamese square into a 2 × 2 block."""
    middle = n // 4
    block_rank = _siamese(n // 2)
    shapes = {"L": ((3, 0), (1, 2)), "U": ((0, 3), (1, 2)), "X": ((0, 3), (2, 1))}

    def rank(r: int, c: int) -> int:
        row, column = r // 2, c // 2
        letter = "L" if row <= middle else "U" if row == middle + 1 else "X"
        if column == middle and row in (middle, middle + 1):
            letter = "U" if letter == "L" else "L"
        return 4 * block_rank(row, column) + shapes[letter][r % 2][c % 2]

    return rank


def _signed_to_zero(sizes: range, count: int) -> list[int]:
    """Return so many of the sizes, with signs that make their sum 0, such as [1, 2, -3]."""
    for chosen in combinations(sizes, count):
        for signs in product((1, -1), repeat=count):
            signed = [sign * size for sign, size in zip(signs, chosen, strict=True)]
            if sum(signed) == 0:
                return signed
    raise ValueError(f"no {count} of {sizes} can sum to 0")
