"""The forms that an input may have. A new one is a function and a row of `FORMS`.

Each form returns the numbers to place, or None if the sheet does not have that form.
"""

import math

from cpsolve.magic.puzzle import MAX_ORDER, Puzzle, make_puzzle, obstacle
from cpsolve.magic.reading import clues
from cpsolve.magic.reading.clues import Cell
from cpsolve.magic.reading.sheet import Sheet
from cpsolve.magic.solving.search import Search
from cpsolve.text.lines import Entry

JUDGE_ORDER = 4  # the largest in Luogu P1406


def judges(sheet: Sheet) -> list[int] | None:
    """Read n and then n² numbers. Past the judge's orders, CSPLib's triples come first."""
    n, *rest = sheet.numbers or [0]
    are_triples = n > JUDGE_ORDER and sheet.triples
    return rest if n > 0 and len(rest) == n * n and not are_triples else None


def labelled(sheet: Sheet) -> list[int] | None:
    """Read `n = 3` and then n² numbers."""
    return sheet.numbers if len(sheet.numbers) == (sheet.order or 0) ** 2 else None


def grid(sheet: Sheet) -> list[int] | None:
    """Read n rows of n numbers."""
    n = len(sheet.widths)
    return sheet.numbers if n > 1 and sheet.widths == [n] * n else None


def listed(sheet: Sheet) -> list[int] | None:
    """Read n² numbers with no order before them, unless the first looks like an order."""
    numbers = sheet.numbers
    n = math.isqrt(len(numbers))
    if not numbers or n * n != len(numbers):
        return None
    first = numbers[0]
    if first == n and n > 1:  # more likely the judge's form with a number missing
        return None
    if sheet.is_bracketed:
        return numbers
    stands_alone = sheet.widths[0] == 1 and (max(sheet.widths) > 1 or first > n)
    may_be_the_order = n == 1 or (stands_alone and 0 < first <= MAX_ORDER)
    return None if may_be_the_order or sheet.has_gaps else numbers


FORMS = (judges, labelled, grid, listed)


def first_fitting(sheet: Sheet) -> Entry[Puzzle] | None:
    """Return the puzzle in the first form that fits, unless a partial square is likelier."""
    puzzle = None
    for form in FORMS:
        numbers = form(sheet)
        is_of_another_order = sheet.order and len(numbers or []) != sheet.order**2
        if numbers and len(numbers) <= MAX_ORDER**2 and not is_of_another_order:
            puzzle = make_puzzle(numbers)
            break
    cells = _partial_square(sheet)
    if cells and (puzzle is None or _gives_way(puzzle, cells, sheet, form is listed)):
        clues.note_triples(sheet)
        return _as_read(clues.by_itself(cells))
    if puzzle is None:
        return None
    _say_what_was_guessed(sheet, puzzle, form)
    return Entry(puzzle) if form is judges else _as_read(puzzle)


def _as_read(puzzle: Puzzle) -> Entry[Puzzle]:
    """Return the puzzle with a text that shows how it was read, such as `1 2 / 3 4`."""
    cells = ["*" if clue is None else clue for clue in puzzle.clues]
    rows = puzzle.rows(list(map(str, cells if puzzle.clued_cells else puzzle.numbers)))
    return Entry(puzzle, " / ".join(map(" ".join, rows)))


def _partial_square(sheet: Sheet) -> list[Cell] | None:
    """Return the cells if the sheet may be a partial square, and None otherwise.

    A mark or triples make one. From order 3, so do empty cells, or zeros in a bare grid.
    """
    cells = clues.cells_in(sheet, sheet.order)
    if cells is None or sheet.has_marks or sheet.triples:
        return cells
    is_a_bare_grid = len(sheet.written) > 1 and not sheet.order_alone
    has_zeros = is_a_bare_grid and any(cell.clue == 0 for cell in cells)
    return cells if len(cells) >= 9 and (clues.has_open_cell(cells) or has_zeros) else None


def _gives_way(puzzle: Puzzle, cells: list[Cell], sheet: Sheet, is_a_list: bool) -> bool:
    """Tell whether a sheet that reads both as numbers and as a partial square is the latter.

    Gaps inside a square are open cells. Margins and zeros are too, if only that reading can work.
    """
    if clues.has_open_cell(cells) and (sheet.has_gaps or is_a_list):
        return True
    if len(cells) < 9 or clues.misfit(cells):
        return False
    return puzzle.order == 1 or _has_no_square(puzzle)


def _has_no_square(puzzle: Puzzle) -> bool:
    """Return True if arithmetic, or a search at a small order, shows that there is no square."""
    is_small = puzzle.order <= JUDGE_ORDER
    return bool(obstacle(puzzle)) or (is_small and not Search("dfs").count(puzzle, 1))


def _say_what_was_guessed(sheet: Sheet, puzzle: Puzzle, form: object) -> None:
    top, n = sheet.written[0].line, puzzle.order
    if form is listed and not sheet.is_bracketed:
        top.note("list", f"no order comes first, so all {n * n} were read as numbers")
    if sheet.has_gaps:
        top.note("gaps", "empty cells were skipped; for an open cell, write *")
    ends_in_a_grid = sheet.widths[-n:] == [n] * n
    if n > 2 and ends_in_a_grid and 0 in puzzle.numbers:
        could_be_clues = not clues.misfit([Cell(top, number) for number in puzzle.numbers])
        if form is not judges or (could_be_clues and (n > JUDGE_ORDER or _has_no_square(puzzle))):
            grid_rows = sheet.written[-n:]
            line = grid_rows[puzzle.numbers.index(0) // n].line
            line.note("zero", "0 was read as a number; for an open cell, write *")
