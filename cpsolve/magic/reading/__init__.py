"""From text to a magic square puzzle.

The text is split once into a sheet of cells, and the forms are tried on that in order. If none
fits, `diagnosis.py` says what is wrong.
"""

from collections.abc import Callable, Iterable, Iterator

from cpsolve.magic.puzzle import MAX_ORDER, Puzzle
from cpsolve.magic.reading import clues, diagnosis, forms
from cpsolve.magic.reading.clues import Cell
from cpsolve.magic.reading.sheet import Sheet, lex
from cpsolve.text.lines import Entry, SourceLine


def read_puzzle(lines: Iterable[SourceLine], may_go_on: bool = False) -> Iterator[Entry[Puzzle]]:
    """Yield the puzzle, unless the input is empty. With `may_go_on`, more may be typed yet."""
    sheet = lex(lines)
    if sheet.words in ([], ["□"]):  # which is how an empty list arrives
        return
    entry = forms.first_fitting(sheet)
    if entry is None:
        is_partial = sheet.has_marks or sheet.has_gaps or sheet.triples
        raise diagnosis.of_clues(sheet, sheet.order) if is_partial else diagnosis.of_numbers(sheet)
    if entry.puzzle.clued_cells or sheet.has_marks:  # then its numbers are assumed
        diagnosis.check_titles(sheet.titles, entry.puzzle)
    if may_go_on and _may_grow(sheet):
        raise sheet.written[-1].line.may_go_on()
    yield entry


def read_clues(
    order: int | None,
    with_numbers: Callable[[list[Cell]], Puzzle],
    lines: Iterable[SourceLine],
    may_go_on: bool,
) -> Iterator[Puzzle]:
    """Yield the puzzle that `with_numbers` makes of a partial square, unless the input is empty."""
    sheet = lex(lines, are_clues=True)
    if not sheet.rows:
        return
    cells = clues.cells_in(sheet, order or sheet.order)
    if not cells:
        raise diagnosis.of_clues(sheet, order or sheet.order)
    clues.note_triples(sheet)
    puzzle = with_numbers(cells)
    diagnosis.check_titles(sheet.titles, puzzle)
    if may_go_on and not order and _may_be_one_row(sheet):
        raise sheet.rows[-1].line.may_go_on()
    yield puzzle


def _may_be_one_row(sheet: Sheet) -> bool:
    """Tell whether the cells of a square may be just the first row of a larger one."""
    return len(sheet.written) <= 1 and len(sheet.words) <= MAX_ORDER and not sheet.is_bracketed


def _may_grow(sheet: Sheet) -> bool:
    """Tell whether input that can be read may also be the start of a longer one."""
    if sheet.is_bracketed:
        return "]" not in sheet.written[-1].line.text
    if sheet.triples:
        return False
    if sheet.lacks_numbers or (sheet.has_marks and not sheet.order and _may_be_one_row(sheet)):
        return True
    # What reads as a list so far may be the first rows of a larger grid.
    may_be_rows = len(sheet.numbers) == 4 or len(sheet.written) > 1
    is_a_list = forms.listed(sheet) and not (forms.grid(sheet) or forms.labelled(sheet))
    return bool(may_be_rows and is_a_list)
