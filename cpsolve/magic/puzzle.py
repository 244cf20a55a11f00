"""A magic square puzzle, its lines, and a plain check of a square against it."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import batched, chain, islice
from typing import Any, NamedTuple, SupportsIndex

from cpsolve.errors import Blame, Fault, InputError
from cpsolve.magic import picture
from cpsolve.statuses import Verdict
from cpsolve.text.phrases import quoted
from cpsolve.text.svg import Pictured

MAX_ORDER = 20
MAX_VALUE = 10**15

type Grid = tuple[int, ...]  # a value for each cell, row by row
type Numbers = Iterable[SupportsIndex] | Iterable[Iterable[SupportsIndex]]  # flat, or in rows
type Clues = Iterable[Iterable[SupportsIndex | None]]


class Line(NamedTuple):
    """Cells with a fixed sum: one n-th of the magic sum for each of them."""

    name: str
    cells: tuple[int, ...]
    kind: str = "line"  # such as "row", to group lines in statistics


@dataclass(frozen=True)
class Square(Pictured):
    """A magic square. Its `str` is the judge's output."""

    __slots__ = ("answering",)
    rows: tuple[tuple[int, ...], ...]

    @property
    def magic_sum(self) -> int:
        return sum(self.rows[0])

    def __str__(self) -> str:
        return "\n".join([str(self.magic_sum), *(" ".join(map(str, row)) for row in self.rows)])

    def _repr_svg_(self) -> str:
        """Draw it, for a notebook."""
        puzzle = getattr(self, "answering", None) or make_puzzle(chain(*self.rows))
        return picture.draw(puzzle, self)


@dataclass(frozen=True)
class Puzzle:
    numbers: tuple[int, ...]  # in the order given
    clues: tuple[int | None, ...]  # for each cell, row by row
    pandiagonal: bool = False
    associative: bool = False

    @cached_property
    def order(self) -> int:
        return math.isqrt(len(self.numbers))

    @cached_property
    def total(self) -> int:
        return sum(self.numbers)

    @cached_property
    def step(self) -> int:
        """Return the largest d such that every number is the smallest plus a multiple of d."""
        return math.gcd(*(number - self.numbers[0] for number in self.numbers)) or 1

    @cached_property
    def open_cells(self) -> tuple[int, ...]:
        return tuple(cell for cell, clue in enumerate(self.clues) if clue is None)

    @cached_property
    def clued_cells(self) -> tuple[int, ...]:
        return tuple(cell for cell, clue in enumerate(self.clues) if clue is not None)

    @cached_property
    def unplaced(self) -> tuple[int, ...]:
        placed = Counter(clue for clue in self.clues if clue is not None)
        return tuple(sorted((Counter(self.numbers) - placed).elements()))

    @property
    def has_repeats(self) -> bool:
        return len(set(self.numbers)) < len(self.numbers)

    @property
    def has_variant(self) -> bool:
        return self.pandiagonal or self.associative

    @property
    def lines(self) -> tuple[Line, ...]:
        """Return the rows, the columns and the two diagonals, and then the variants' lines."""
        return _lines(self.order, self.pandiagonal, self.associative)

    def sum_of(self, line: Line) -> int:
        return self.total * len(line.cells) // len(self.numbers)

    def with_clues(self, clues: dict[int, int | None]) -> Puzzle:
        merged = tuple(clues.get(cell, old) for cell, old in enumerate(self.clues))
        return replace(self, clues=merged)

    def with_values(self, values: Sequence[int]) -> Puzzle:
        """Return the puzzle with these values in its first open cells."""
        return self.with_clues(dict(zip(self.open_cells, values, strict=False)))

    def rows[T](self, cells: Sequence[T]) -> list[list[T]]:
        return [list(row) for row in batched(cells, self.order, strict=True)]

    def square(self, grid: Grid) -> Square:
        return Square(tuple(map(tuple, self.rows(grid)))).remembering(answering=self)

    def place(self, cell: int) -> str:
        return f"row {cell // self.order + 1}, column {cell % self.order + 1}"

    def cell_name(self, cell: int) -> str:
        row, column = divmod(cell, self.order)
        return f"x{row + 1}{'_' if self.order > 9 else ''}{column + 1}"


@lru_cache
def _lines(n: int, pandiagonal: bool, associative: bool) -> tuple[Line, ...]:
    def slanting(name: str, start: int, slope: int) -> Line:
        """Start in this column of the top row, and move `slope` columns right for each row."""
        cells = tuple(row * n + (start + slope * row) % n for row in range(n))
        return Line(name, cells, "diagonal" if slope else "column")

    lines = [Line(f"row {row + 1}", tuple(range(row * n, row * n + n)), "row") for row in range(n)]
    lines += [slanting(f"column {column + 1}", column, 0) for column in range(n)]
    lines += [slanting("main diagonal", 0, 1), slanting("anti-diagonal", n - 1, -1)]
    if pandiagonal:
        lines += [slanting(f"broken diagonal {c + 1}", c, 1) for c in range(1, n)]
        lines += [slanting(f"broken anti-diagonal {c + 1}", c, -1) for c in range(n - 1)]
    if associative:
        last = n * n - 1
        lines += [
            Line(f"opposite pair {c + 1}", (c, last - c), "opposite pair")
            for c in range(n * n // 2)
        ]
    return tuple(lines)


def make_puzzle(
    numbers: Numbers,
    clues: Clues | None = None,
    pandiagonal: bool = False,
    associative: bool = False,
) -> Puzzle:
    """Make a puzzle from plain values, or raise an InputError."""
    listed = _flattened(_listed(numbers, "numbers", MAX_ORDER**2))
    values = tuple(_integer(value, f"number {i}") for i, value in enumerate(listed, 1))
    order = math.isqrt(len(values))
    if not values or order**2 != len(values):
        raise InputError(f"expected n² numbers (1, 4, 9, 16, ...), found {len(values)}")
    puzzle = Puzzle(values, (None,) * len(values), bool(pandiagonal), bool(associative))
    if clues is None:
        return puzzle
    rows = [_listed(row, "clues in a row", order) for row in _listed(clues, "rows of clues", order)]
    if [len(row) for row in rows] != [order] * order:
        raise InputError(f"expected {order} rows of {order} clues, with None where open")
    given: dict[int, int | None] = {}
    for cell, clue in enumerate(chain(*rows)):
        value = None if clue is None else _integer(clue, f"the clue at {puzzle.place(cell)}")
        if value in values:
            given[cell] = value
        elif value:  # a 0 that is not one of the numbers is an open cell
            raise InputError(f"the clue at {puzzle.place(cell)}, {clue}, is not a given number")
    return puzzle.with_clues(given)


def _flattened(items: list[object]) -> list[object]:
    """Turn n rows of n numbers into one list. A flat list stays as it is."""
    first = items[0] if items else None
    if isinstance(first, str) or not isinstance(first, Iterable) or getattr(first, "ndim", 1) == 0:
        return items
    rows = [_listed(row, "numbers in a row", MAX_ORDER) for row in items]
    if any(len(row) != len(rows) for row in rows):
        raise InputError(f"expected {len(rows)} rows of {len(rows)} numbers, or a flat list")
    return list(chain(*rows))


def _listed(items: object, what: str, most: int) -> list[object]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"expected a list of {what}, found {quoted(items)}")
    listed = list(islice(items, most + 1))
    if len(listed) > most:
        raise InputError(f"expected at most {most} {what}")
    return listed


def _integer(value: Any, what: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} is {quoted(value)}; expected an integer") from None
    if abs(number) > MAX_VALUE:
        raise InputError(f"{what} is {quoted(number)}; expected at most 10^15 in size")
    return number


def obstacle(puzzle: Puzzle) -> str | None:
    """Return a reason why the numbers form no square, if arithmetic alone shows one."""
    n = puzzle.order
    total = puzzle.total
    step = puzzle.step
    numbers = sorted(puzzle.numbers)
    if total % n:
        return f"the total, {total}, is not divisible by {n}"
    if (total // n - n * numbers[0]) % step:
        return f"the numbers differ by multiples of {step}, so no {n} of them sum to {total // n}"
    if n == 2 and numbers[0] != numbers[-1]:
        return "a square of order 2 needs four equal numbers"
    pair_sums = {low + high for low, high in zip(numbers, reversed(numbers), strict=True)}
    if puzzle.associative and len(pair_sums) > 1:
        return "the numbers do not form pairs with equal sums"
    # The cells in odd rows and odd columns of a pandiagonal square hold a quarter of the
    # total, and so does the top right quadrant of an associative one.
    needs_quarter = n % 2 == 0 and puzzle.has_variant
    if needs_quarter and (total - n * n * numbers[0]) // step % 4:
        return f"{n * n // 4} of the numbers would have to sum to a quarter of {total}"
    return None


def violations(puzzle: Puzzle, grid: Grid) -> list[Fault]:
    """Return each way in which the grid fails to solve the puzzle."""
    faults = []
    if sorted(grid) != sorted(puzzle.numbers):
        given, used = Counter(puzzle.numbers), Counter(grid)
        extra = " ".join(map(str, sorted((used - given).elements())))
        missing = " ".join(map(str, sorted((given - used).elements())))
        evidence = f"not the given numbers: it has {extra} in place of {missing}"
        faults.append(Fault(Verdict.WRONG_NUMBERS, evidence))
    for line in puzzle.lines:
        actual = sum([grid[cell] for cell in line.cells])
        wanted = puzzle.sum_of(line)
        if actual != wanted:
            faults.append(Fault(Verdict.NOT_MAGIC, f"{line.name} sums to {actual}, not {wanted}"))
    for cell in puzzle.clued_cells:
        if grid[cell] != puzzle.clues[cell]:
            evidence = f"{puzzle.place(cell)} is {grid[cell]}, not the clue {puzzle.clues[cell]}"
            faults.append(Fault(Verdict.CLUE_CHANGED, evidence))
    return faults


def checked_square(puzzle: Puzzle, grid: Grid, blame: Blame) -> Square:
    square = puzzle.square(grid)
    if faults := violations(puzzle, grid):
        raise blame(f"a wrong square: {faults[0].evidence}", square)
    return square
