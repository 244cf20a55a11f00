"""Naming the fault in another program's answer to a magic square puzzle, and what it depends on."""

import re
from collections.abc import Iterator, Sequence

from cpsolve.compare.evidence import Experiment
from cpsolve.compare.magic.cases import FREE_CELLS, JUDGE_LIMIT, complete
from cpsolve.compare.magic.shrinking import LARGE, magnitude, shuffled_like
from cpsolve.errors import Fault, WrongFormulation
from cpsolve.magic.puzzle import Grid, Puzzle, make_puzzle, violations
from cpsolve.magic.solving.search import Search
from cpsolve.statuses import Verdict
from cpsolve.text.phrases import counted, quoted

# The length is limited, far above that of any right answer, because int() refuses huge numbers.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")

NORMAL_SQUARES = frozendict(
    {3: complete(3, [1, 5, 4]), 4: complete(4, [0, 1, 14, 15, 11, 13, 2, 12])}
)


def answer(puzzle: Puzzle, number: int, search: Search, wants_smallest: bool = True) -> str:
    """Solve the puzzle, and return the judge's output, which is empty if there is no square."""
    try:
        square: object = search.smallest(puzzle) if wants_smallest else search.find(puzzle)
    except WrongFormulation as wrong:  # its answer is diagnosed like any other output
        if wrong.answer is None:
            raise
        square = wrong.answer
    return f"{square}\n" if square else ""


def diagnose(
    puzzles: Sequence[Puzzle],
    expected: str,
    actual: str,
    search: Search,
    wants_smallest: bool = True,
) -> Fault | None:
    """Return the first fault in the actual output, or None if its answer is right."""
    (puzzle,) = puzzles
    wanted = expected.split()  # the magic sum, and then the cells
    words = actual.split()
    if words == wanted:
        return None
    for word in words[: len(puzzle.numbers) + 1]:
        if not _INTEGER.fullmatch(word):
            due = "an integer" if wanted else "no output, as no square exists"
            return Fault(Verdict.UNREADABLE_OUTPUT, f"expected {due}, found {quoted(word)}")
    if not wanted:
        printed = f"the bare sum {words[0]}" if len(words) == 1 else "a square"
        lack = "obeys the rules" if search.method.rules else "has these numbers"
        return Fault(Verdict.NO_SQUARE_EXISTS, f"it prints {printed} where no square {lack}")
    if len(words) < len(wanted):
        found = {0: "nothing", 1: "only a sum"}.get(len(words), counted(len(words), "number"))
        cells = counted(len(wanted) - 1, "cell")
        return Fault(Verdict.MISSING_OUTPUT, f"expected the sum and {cells}, found {found}")
    if words[0] != wanted[0]:
        return Fault(Verdict.WRONG_SUM, f"the sum line is {words[0]}, not {wanted[0]}")

    grid = _grid(words[: len(wanted)])
    if fault := _fault_in_square(puzzle, grid, _grid(wanted) if wants_smallest else grid, search):
        return fault
    if len(words) == len(wanted):
        return None
    extra = quoted(" ".join(words[len(wanted) :]))
    return Fault(Verdict.EXTRA_OUTPUT, f"the square is right, but {extra} follows it")


def _fault_in_square(puzzle: Puzzle, grid: Grid, smallest: Grid, search: Search) -> Fault | None:
    """Check the puzzle's conditions, then the user's rules, and then that the grid is smallest."""
    if faults := violations(puzzle, grid):
        return faults[0]
    if search.method.rules:
        all_cells_given = puzzle.with_clues(dict(enumerate(grid)))
        if search.count(all_cells_given) == 0:
            return Fault(Verdict.RULE_BROKEN, "it is magic, but does not obey the rules")
    for cell, (value, least) in enumerate(zip(grid, smallest, strict=True)):
        if value != least:
            evidence = f"{puzzle.place(cell)} is {value} where {least} is possible"
            return Fault(Verdict.NOT_SMALLEST, f"magic, but not the smallest: {evidence}")
    return None


def _grid(words: list[str]) -> Grid:
    """Return the cells of an output, which are the words after its magic sum."""
    return tuple(int(word) for word in words[1:])


# Experiments that show which property of a magic input a wrong answer depends on. Each changes one
# property, and keeps the others as far as it can.


def experiments(
    puzzles: Sequence[Puzzle], expected: str, actual: str, fault_kind: Verdict
) -> Iterator[Experiment[Puzzle]]:
    """Yield the experiments that apply, the one with the least change first."""
    (puzzle,) = puzzles
    if puzzle == make_puzzle(puzzle.numbers):  # it has no clues and no variant
        answer = [int(word) for word in expected.split()[1:]]
        for experiment in (_sorted, _made_small, _made_positive, _made_distinct):
            yield from experiment(puzzle, answer)


def _sorted(puzzle: Puzzle, answer: list[int]) -> Iterator[Experiment[Puzzle]]:
    if sorted(puzzle.numbers) != list(puzzle.numbers):
        conclusion = "It passes when the same numbers are sorted: sort all of them after reading."
        yield Experiment([[make_puzzle(sorted(puzzle.numbers))]], conclusion)


def _made_small(puzzle: Puzzle, answer: list[int]) -> Iterator[Experiment[Puzzle]]:
    """Keep the numbers' signs and their order, in the input and in the answer."""
    old_magnitude = magnitude(puzzle.numbers)
    if old_magnitude <= LARGE or not answer:
        return
    limit = min(old_magnitude // 3, 10 * LARGE)  # they must be both clearly smaller and small
    for square in _scaled_down(puzzle, answer):
        if magnitude(square) <= limit and _ranks_and_signs(square) == _ranks_and_signs(answer):
            conclusion = (
                f"It passes when the numbers are made small (none past {magnitude(square)}): "
                "look for an overflow, a float, or an array indexed by value."
            )
            yield Experiment([[make_puzzle(shuffled_like(puzzle.numbers, square))]], conclusion)
            return


def _made_positive(puzzle: Puzzle, answer: list[int]) -> Iterator[Experiment[Puzzle]]:
    shift = 1 - min(puzzle.numbers)
    if shift > 0:
        conclusion = (
            f"It passes when {shift} is added to each number, so that all are positive: "
            "look for a step that goes wrong with 0 or a negative number."
        )
        yield Experiment([[make_puzzle([number + shift for number in puzzle.numbers])]], conclusion)


def _made_distinct(puzzle: Puzzle, answer: list[int]) -> Iterator[Experiment[Puzzle]]:
    """Stretch the answer and add a normal square, which breaks the ties and keeps the signs."""
    if not puzzle.has_repeats or not answer or puzzle.order > 4:
        return
    numbers: Sequence[int] = puzzle.numbers
    controls = []
    if puzzle.order == 2:  # no such square has distinct numbers, so it must fail at order 3 too
        numbers = answer = [answer[0]] * 9
        controls.append([make_puzzle(numbers)])
    normal = NORMAL_SQUARES[max(3, puzzle.order)]
    square = [len(normal) * value + extra for value, extra in zip(answer, normal, strict=True)]
    if magnitude(square) <= JUDGE_LIMIT:
        conclusion = (
            "It passes when the repeated numbers are made different: "
            "look for a step that goes wrong when two numbers are equal."
        )
        yield Experiment([[make_puzzle(shuffled_like(numbers, square))]], conclusion, controls)


def _scaled_down(puzzle: Puzzle, answer: list[int]) -> Iterator[list[int]]:
    """Yield squares in about the proportions of the answer: one exact, and then rounded ones."""
    low = min(puzzle.numbers)
    high = max(puzzle.numbers)
    step = puzzle.step
    if low > 0:
        new_low = 1
    elif high < 0:
        new_low = (low - high) // step - 1  # this makes the greatest value -1
    else:
        new_low = low // step
    yield [new_low + (value - low) // step for value in answer]

    if puzzle.order in FREE_CELLS:
        free = [answer[cell] for cell in FREE_CELLS[puzzle.order]]
        old_magnitude = magnitude(puzzle.numbers)
        # Rounding may make two values equal, which is less likely at a greater magnitude.
        for new_magnitude in (LARGE // 10, LARGE, 10 * LARGE):
            scaled = [value * new_magnitude // old_magnitude for value in free]
            yield complete(puzzle.order, scaled)


def _ranks_and_signs(numbers: Sequence[int]) -> list[tuple[int, bool]]:
    """Return, for each number, how many are smaller and whether it is negative."""
    ascending = sorted(numbers)
    return [(ascending.index(number), number < 0) for number in numbers]
