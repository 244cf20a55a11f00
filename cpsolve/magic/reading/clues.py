"""The cells of a partial square: rows with open cells, or CSPLib's row, column, value triples."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cpsolve.magic.puzzle import MAX_ORDER, Puzzle, make_puzzle, violations
from cpsolve.magic.reading.sheet import OPEN, Sheet, SheetRow
from cpsolve.magic.reading.spellings import integer
from cpsolve.magic.solving.clue_faults import these_are
from cpsolve.text.lines import SourceLine

MOST_MISTYPED = 2  # a full square that lacks more of 1..n² is taken to be of other numbers


class Cell(NamedTuple):
    line: SourceLine
    clue: int | None


def cells_in(sheet: Sheet, order: int | None) -> list[Cell] | None:
    """Return all n² cells, row by row, or None if the sheet is not a square of that order.

    If no order is given, any will do. A reading with an open cell is preferred.
    """
    if sheet.triples:
        return _from_triples(sheet) if order in (None, sheet.numbers[0]) else None
    squares = list(_squares(sheet, order))
    for cells in squares:
        if has_open_cell(cells):
            return cells
    return squares[0] if squares else None


def note_triples(sheet: Sheet) -> None:
    if sheet.triples:
        form = "the order and a count, then a row, a column and a value to a line"
        sheet.written[0].line.note("triples", f"read as {form}")


def has_open_cell(cells: list[Cell]) -> bool:
    return any(cell.clue is None for cell in cells)


def with_clues(puzzle: Puzzle, cells: list[Cell]) -> Puzzle:
    """Return the puzzle with these clues. Raise an error if a clue is not one of its numbers."""
    zero_is_open = 0 not in puzzle.numbers and not has_open_cell(cells)  # no other mark is used
    for line, clue in cells:
        if clue == 0 and zero_is_open:
            line.note("zero", "0 was read as an open cell, since it is not one of the numbers")
        elif clue is not None and clue not in puzzle.numbers:
            raise line.error(f"the clue {clue} is not among the numbers")
    return make_puzzle(puzzle.numbers, puzzle.rows([cell.clue for cell in cells]))


def misfit(cells: list[Cell]) -> Cell | None:
    """Return the first cell whose clue rules out the numbers 1..n², or None if they all fit."""
    seen = set()
    zero_is_open = not has_open_cell(cells)
    for cell in cells:
        if cell.clue is None or (cell.clue == 0 and zero_is_open):
            continue
        if cell.clue in seen or not 1 <= cell.clue <= len(cells):
            return cell
        seen.add(cell.clue)
    return None


def by_itself(cells: list[Cell]) -> Puzzle:
    """Return the puzzle for a square that comes with no numbers: they are 1..n², or its own."""
    if wrong := misfit(cells):
        values = [cell.clue for cell in cells if cell.clue is not None]
        missing = set(range(1, len(cells) + 1)) - set(values)
        cause = f"the clue {wrong.clue} does not fit the numbers 1..{len(cells)}"
        if values.count(wrong.clue or 0) > 1:
            cause += ", for it is repeated"
        if not has_open_cell(cells):
            own = with_clues(make_puzzle(values), cells)
            if len(missing) > MOST_MISTYPED or not violations(own, tuple(values)):
                cells[0].line.note("numbers", "read as a full square of its own numbers")
                return own
            cause += f", and {these_are(missing)} missing"
        raise wrong.line.error(
            f"{cause}; if the square has other numbers, they must be given too: "
            "magic NUMBERS_FILE --clues CLUES_FILE"
        )
    cells[0].line.note("numbers", f"read as a partial square of the numbers 1..{len(cells)}")
    return with_clues(make_puzzle(range(1, len(cells) + 1)), cells)


def _from_triples(sheet: Sheet) -> list[Cell] | None:
    """Return the cells, or None if a triple counts from 0 or two disagree about a cell."""
    n = sheet.numbers[0]
    cells = [Cell(sheet.written[0].line, None)] * (n * n)
    for line, row, column, value in sheet.triples:
        i = (row - 1) * n + column - 1
        if 0 in (row, column) or cells[i].clue not in (None, value):
            return None
        cells[i] = Cell(line, value)
    return cells


def _squares(sheet: Sheet, order: int | None) -> Iterator[list[Cell]]:
    """Yield the cells for each way in which the sheet can be read as a square."""
    if sheet.order_alone and order in (None, sheet.order_alone):
        yield from _squares(Sheet(sheet.rows[1:], None), sheet.order_alone)
    n = order or max(3, math.isqrt(len(sheet.words)))  # four cells in a row are more likely a row
    if sheet.widths == [n * n] and n <= MAX_ORDER:
        yield [_cell(word, sheet.written[0]) for word in sheet.words]
    # Empty rows may only space out the others, or may be rows of open cells.
    is_spare = order and not any(row.words for row in sheet.rows[order:])
    for rows in (sheet.written, sheet.rows[:order] if is_spare else sheet.rows):
        n = order or len(rows)
        may_trim = bool(order) or rows is sheet.rows
        fitted = [row.fitted(n, may_trim) for row in rows]
        if rows and len(rows) == n and all(fitted):
            pairs = zip(rows, fitted, strict=True)
            yield [_cell(word, row) for row, words in pairs for word in words]


def _cell(word: str, row: SheetRow) -> Cell:
    expected = "an integer, or * for an open cell"
    return Cell(row.line, None if OPEN.fullmatch(word) else integer(word, row.line, expected))
