"""Generating digit inputs that keep the judge's guarantees.

The chances and ranges here only make the inputs varied. Changing one changes what a seed gives.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from cpsolve.digit.puzzle import BLANK, DIGITS, END, Puzzle
from cpsolve.digit.solving.search import Search

# These are the lengths that x, y and z can have in x × y = z, within the judge's limits.
SHAPES = [(1, 1, 1), (1, 1, 2), (1, 2, 2), (2, 1, 2), (1, 2, 3), (2, 1, 3), (2, 2, 3), (2, 2, 4)]

# Each group has puzzles of one shape that need as many edits as that shape can need: 4 for the
# first two groups, and 5 for the others. benchmarks/deepest_repairs.py works out these depths.
# Fewer than 1 in 5,000 puzzles need 5 edits, so random puzzles would not reach them.
DEEPEST = [
    ["1 10 221", "1 15 978", "2 20 331", "5 16 669"],
    ["10 1 221", "10 4 831", "14 1 547", "48 1 559"],
    ["58 58 145", "88 95 147", "89 66 211", "96 96 181"],
    ["10 10 2213", "10 14 8639", "10 50 9918", "75 10 9839"],
]
# These have the least and the greatest factors, with little enough hidden to leave one solution.
EXTREMES = ["1 1 *", "9 9 **", "1 ** 10", "** 9 891", "10 10 ***", "99 ** 9801", "** 99 9801"]


def generate(rng: Random, strict: bool = False) -> Iterator[list[Puzzle]]:
    """Yield inputs without end, the small ones first.

    After a few fixed inputs, every fourth is aimed at one kind of bug, and the rest are random.
    The statement forbids a leading zero only in x. So with `strict`, every third random input
    has one in y or z.
    """
    yield [_puzzle("2 3 6")]
    yield [_puzzle("7 ** 8*")]
    for shape in SHAPES:
        yield [Puzzle(tuple(BLANK * length for length in shape))]
    yield [_puzzle(DEEPEST[-1][1])]  # early, so that a slow program has its verdict soon
    aimed_inputs = _aimed_inputs(rng)
    for number in count():
        puzzles = _random_input(number, rng)
        if strict and number % 3 == 1:
            puzzles = [_with_leading_zero(puzzle, rng) for puzzle in puzzles]
        yield puzzles
        if number % 3 == 2:
            yield next(aimed_inputs)


def is_within_limits(puzzle: Puzzle) -> bool:
    """Tell whether the judge's statement allows the puzzle."""
    return puzzle.shape in SHAPES


def log_solutions(puzzle: Puzzle, blanks: str = DIGITS) -> float:
    """Estimate log10 of the number of solutions: the factors are free, and the rest must fit."""
    factors, others = "".join(puzzle.words[:2]), "".join(puzzle.words[2:])
    choices = math.log10(len(blanks))
    return (factors + others).count(BLANK) * choices - len(others)


def with_fewer_solutions(puzzle: Puzzle, blanks: str = DIGITS) -> str:
    """Name an input of the same shape that has about 10,000 solutions."""
    while log_solutions(puzzle, blanks) > 4:
        puzzle = puzzle.with_characters(puzzle.characters.replace(BLANK, max(blanks), 1))
    return f"show more digits, as in {puzzle}"


def size(puzzles: Sequence[Puzzle]) -> tuple[int, ...]:
    """Return measures that are greater for inputs that take a DFS longer."""
    most_digits = max(sum(puzzle.shape) for puzzle in puzzles)
    return most_digits, len(puzzles)


def write_input(puzzles: Sequence[Puzzle]) -> str:
    """Return the input in the judge's format."""
    return "".join(f"{puzzle}\n" for puzzle in puzzles) + f"{END}\n"


def _random_input(number: int, rng: Random) -> list[Puzzle]:
    """Return a few random puzzles, whose shapes slowly grow with the number of the input."""
    shapes = SHAPES[: 2 + number // 2]
    has_several_cases = number % 4 == 2
    cases = rng.randint(2, 5) if has_several_cases else 1
    puzzles = []
    for _ in range(cases):
        make_puzzle = rng.choice([_solvable, _uniquely_solvable, _unrelated_digits])
        puzzles.append(make_puzzle(rng.choice(shapes), rng))
    return puzzles


def _aimed_inputs(rng: Random) -> Iterator[list[Puzzle]]:
    """Yield, round after round, the kinds of input that chance would hardly ever give.

    One round must fit in the default number of cases. Those that may be slow come last.
    """
    while True:
        yield _long_file(12, rng)
        yield _repeated(rng)
        for shape in [(1, 2, 2), (1, 2, 3)]:
            yield _split_in_two_ways(shape, rng)
        for shape in [(1, 1, 1), (1, 2, 2), (2, 2, 3)]:
            yield _one_starts_another(shape, rng)
        yield [_puzzle(text) for text in EXTREMES]
        # A long puzzle comes first, so that it can leave something behind for a short one.
        yield [_uniquely_solvable(shape, rng) for shape in reversed(SHAPES)]
        for shape in SHAPES[-3:]:
            yield _each_digit_wrong(shape, rng)
        yield _long_file(120, rng)
        for group in DEEPEST:
            yield [_puzzle(rng.choice(group))]


def _long_file(cases: int, rng: Random) -> list[Puzzle]:
    """Return many puzzles, which are so small that even a slow program can finish them all."""
    return [_solvable(rng.choice(SHAPES[:2]), rng) for _ in range(cases)]


def _repeated(rng: Random) -> list[Puzzle]:
    """Return a file in which a puzzle comes again at once, and again after another puzzle."""
    puzzle = _unrelated_digits((1, 2, 2), rng)
    return [puzzle, puzzle, _solvable((1, 2, 2), rng), puzzle]


def _split_in_two_ways(shape: tuple[int, ...], rng: Random) -> list[Puzzle]:
    """Return a true multiplication and a false one with the same digits: 2 13 26 and 21 3 26."""
    while True:
        x, y, z = _multiplication(shape, rng)
        longer_x = x + y[0]
        shorter_y = y[1:]
        if shorter_y != "0" and int(longer_x) * int(shorter_y) != int(z):
            return [Puzzle((x, y, z)), Puzzle((longer_x, shorter_y, z))]


def _one_starts_another(shape: tuple[int, ...], rng: Random) -> list[Puzzle]:
    """Return two puzzles such as 2 13 26 and 2 13 26*, in either order."""
    shorter = _uniquely_solvable(shape, rng)
    longer = _puzzle(str(shorter) + rng.choice(BLANK + DIGITS))
    return rng.sample([shorter, longer], 2)


def _each_digit_wrong(shape: tuple[int, ...], rng: Random) -> list[Puzzle]:
    """Return, for each place in the shape, a multiplication that has a wrong digit there."""
    puzzles = []
    for place in range(sum(shape)):
        right = Puzzle(tuple(_multiplication(shape, rng)))
        text = right.characters
        wrong_digit = rng.choice([digit for digit in "123456789" if digit != text[place]])
        puzzles.append(right.with_characters(text[:place] + wrong_digit + text[place + 1 :]))
    return puzzles


def _puzzle(text: str) -> Puzzle:
    return Puzzle(tuple(text.split()))


def _with_leading_zero(puzzle: Puzzle, rng: Random) -> Puzzle:
    """Return a puzzle in which y or z starts with 0.

    Usually it is a new puzzle that the zero would solve, such as 3 07 21, because that is
    what misleads a program.
    """
    words = list(puzzle.words)
    index = rng.choice([1, 1, 2])  # y twice as often as z
    if rng.random() < 0.8:
        x = rng.choice([rng.randint(2, 9), rng.randint(20, 99)])
        y = rng.randint(5, 9)
        numbers = [str(x), str(y), str(x * y)]
        numbers[index] = "0" + numbers[index]
        padded = _hide_digits(numbers, 0.2, rng)
        if padded.lengths_fit:
            words = list(padded.words)
    words[index] = "0" + words[index][1:]
    return Puzzle(tuple(words))


def _multiplication(shape: tuple[int, ...], rng: Random) -> list[str]:
    """Return the three numbers of a random true multiplication."""
    x_length, y_length, z_length = shape
    while True:
        x = _random_number(x_length, rng)
        y = _random_number(y_length, rng)
        if len(str(x * y)) == z_length:
            return [str(x), str(y), str(x * y)]


def _solvable(shape: tuple[int, ...], rng: Random) -> Puzzle:
    """Return a true multiplication with some of its digits hidden."""
    return _hide_digits(_multiplication(shape, rng), rng.uniform(0.2, 0.9), rng)


def _uniquely_solvable(shape: tuple[int, ...], rng: Random) -> Puzzle:
    while True:
        puzzle = _solvable(shape, rng)
        if Search("dfs").count(puzzle, limit=2) == 1:
            return puzzle


def _unrelated_digits(shape: tuple[int, ...], rng: Random) -> Puzzle:
    """Return a puzzle made from three random numbers, which tends to need many edits."""
    numbers = [str(_random_number(length, rng)) for length in shape]
    return _hide_digits(numbers, rng.choice([0, 0.3, 0.6]), rng)


def _random_number(length: int, rng: Random) -> int:
    return rng.randrange(10 ** (length - 1), 10**length)


def _hide_digits(numbers: list[str], chance: float, rng: Random) -> Puzzle:
    """Return a puzzle in which each digit of the numbers has this chance to be a blank."""
    puzzle = Puzzle(tuple(numbers))
    symbols = [BLANK if rng.random() < chance else digit for digit in puzzle.characters]
    return puzzle.with_characters("".join(symbols))
