"""A masked multiplication, and a plain checker of its conditions."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from cpsolve.digit import picture
from cpsolve.errors import Blame, InputError
from cpsolve.text.phrases import quoted
from cpsolve.text.svg import Pictured

MAX_VARIABLE = 16  # digits that a 64-bit CP-SAT variable holds, with room to compute
MAX_FACTOR = 8  # digits in a repair with no partial products: the product then fits a variable
MAX_LONG_FACTOR = 30  # digits otherwise; the model grows with the square of this length
BLANK = "*"
END = "0"  # of the judge's input
DIGITS = "0123456789"
SYMBOLS = BLANK + DIGITS  # in the order that decides between two repairs
NO_SUCH_SHAPE = "no multiplication has numbers of these lengths"

type Shape = tuple[int, ...]  # the length of each number
type Solution = tuple[int, ...]  # x, y, the partial products if the puzzle has them, z


@dataclass(frozen=True)
class Puzzle:
    """The words `x y z`, or `x y p1 … pk z`. Its `str` is the judge's form."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(self.words)

    @property
    def shape(self) -> Shape:
        return tuple(map(len, self.words))

    @property
    def partials(self) -> tuple[str, ...]:
        return self.words[2:-1]

    @property
    def characters(self) -> str:
        return "".join(self.words)

    @property
    def shifts(self) -> list[int]:
        """Return how far to the left of the units column each number ends on paper."""
        return [0, 0, *range(len(self.partials)), 0]

    @property
    def width(self) -> int:
        """Return how many columns of digits the multiplication takes on paper."""
        return max(len(word) + shift for word, shift in zip(self.words, self.shifts, strict=True))

    @property
    def lengths_fit(self) -> bool:
        """Return False if some number is plainly too long or too short for the factors."""
        x, y, *partials, z = self.shape
        if any(p not in (1, x, x + 1) for p in partials):
            return False
        if partials and partials[-1] < x:  # y has no leading zero, so the last one is not 0
            return False
        return z in (x + y - 1, x + y)

    def with_characters(self, text: str) -> Puzzle:
        """Cut the text into words of this puzzle's shape: "7**8*" may become `7 ** 8*`."""
        ends = accumulate(self.shape, initial=0)
        return Puzzle(tuple(text[start:end] for start, end in pairwise(ends)))

    def all_blank(self) -> Puzzle:
        return self.with_characters(BLANK * len(self.characters))

    def fill_first_blank(self, digits: str) -> list[Puzzle]:
        """Return a puzzle for each of the digits, with that digit in the first blank."""
        return [self.with_characters(self.characters.replace(BLANK, d, 1)) for d in digits]


@dataclass(frozen=True)
class Repair(Pictured):
    """The nearest puzzle with one solution, how many characters differ, and that solution."""

    __slots__ = ("given",)
    puzzle: Puzzle
    edits: int
    solution: Solution

    def _repr_svg_(self) -> str:
        """Draw the repair, for a notebook to show."""
        given = getattr(self, "given", None) or self.puzzle
        return picture.draw([picture.Case("Puzzle", given, self)])


def make_puzzle(words: list[str], to_repair: bool = False) -> Puzzle:
    """Make a puzzle from words of digits and blanks, or raise an InputError."""
    found = f"found {len(words)} in {quoted(' '.join(words))}"
    if len(words) < 3:
        raise InputError(f"expected three numbers, x y z, {found}")
    for factor in words[:2]:
        if len(factor) > MAX_LONG_FACTOR:
            limit = f"a factor of up to {MAX_LONG_FACTOR} digits: {quoted(factor)}"
            raise InputError(f"expected {limit}")
        if len(factor) > MAX_FACTOR and to_repair and len(words) == 3:
            limit = f"a factor of up to {MAX_FACTOR} digits: {quoted(factor)}"
            raise InputError(f"a repair with no partial products takes {limit}")
    if len(words) not in (3, 3 + len(words[1])):
        raise InputError(
            f"expected 3 numbers, or {3 + len(words[1])} with partial products, {found}"
        )
    return Puzzle(tuple(words))


def names_of(shape: Shape) -> list[str]:
    """Name the numbers: x, y, then p1, p2 and so on for the partial products, and z."""
    return ["x", "y", *(f"p{j + 1}" for j in range(len(shape) - 3)), "z"]


def distance(a: Puzzle, b: Puzzle) -> int:
    """Count the characters in which two puzzles of one shape differ."""
    return sum(old != new for old, new in zip(a.characters, b.characters, strict=True))


def multiply(puzzle: Puzzle, x: int, y: int) -> Solution:
    """Work out x times y, with partial products if the puzzle has them."""
    partials = [x * int(digit) for digit in reversed(str(y))] if puzzle.partials else []
    return (x, y, *partials, x * y)


def equation(solution: Solution) -> str:
    return f"{solution[0]} × {solution[1]} = {solution[-1]}"


def solves(puzzle: Puzzle, solution: Solution, blanks: str = DIGITS) -> bool:
    """Tell whether the numbers are a true multiplication that matches the puzzle."""
    x, y, *_ = solution
    written = Puzzle(tuple(map(str, solution)))
    if x <= 0 or y <= 0 or solution != multiply(puzzle, x, y) or written.shape != puzzle.shape:
        return False
    pairs = zip(puzzle.characters, written.characters, strict=True)
    return all(digit in (blanks if shown == BLANK else shown) for shown, digit in pairs)


def checked_solution(puzzle: Puzzle, solution: Solution, blanks: str, blame: Blame) -> Solution:
    """Return the solution if it solves the puzzle, and otherwise raise `blame`'s error."""
    if not solves(puzzle, solution, blanks):
        padded = [
            str(number).zfill(length) for number, length in zip(solution, puzzle.shape, strict=True)
        ]
        cause = ": no number may start with 0" if any(word[0] == "0" for word in padded) else ""
        raise blame(f"{' '.join(padded)}, which does not solve {puzzle}{cause}", puzzle)
    return solution


def checked_blanks(blanks: str) -> str:
    if not (isinstance(blanks, str) and re.fullmatch(r"[0-9]+", blanks)):
        raise InputError(f"blanks must be digits, such as '2357', not {quoted(blanks)}")
    return "".join(sorted(set(blanks)))
