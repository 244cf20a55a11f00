"""Checks of a program's output, which share no code with cpsolve."""

from itertools import pairwise
from math import isqrt


def has_same_words(output: str, answer: str) -> bool:
    return output.split() == answer.split()


def is_a_square_of(output: str, given: str) -> bool:
    """Tell whether the output is a magic square of the judge's input, with any clues after it."""
    if not output.split():
        return False
    magic_sum, *cells = map(int, output.split())
    words = given.split()
    n = int(words[0])
    numbers = [int(word) for word in words[1 : 1 + n * n]]
    clues = words[1 + n * n :]
    has_clues = all(clue in ("*", str(cell)) for clue, cell in zip(clues, cells, strict=False))
    return sorted(cells) == sorted(numbers) and has_clues and _line_sums(cells) == {magic_sum}


def is_a_rising_list(output: str, how_many: str) -> bool:
    """Tell whether the output is so many magic squares of 1..n², each larger than the last."""
    squares = [[int(word) for word in block.split()[1:]] for block in output.split("\n\n")]
    for cells in squares:
        if sorted(cells) != list(range(1, len(cells) + 1)) or len(_line_sums(cells)) != 1:
            return False
    return len(squares) == int(how_many) and all(a < b for a, b in pairwise(squares))


def _line_sums(cells: list[int]) -> set[int]:
    n = isqrt(len(cells))
    rows = [cells[start : start + n] for start in range(0, n * n, n)]
    columns = [cells[start::n] for start in range(n)]
    diagonals = [[rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]]
    return {sum(line) for line in rows + columns + diagonals}
