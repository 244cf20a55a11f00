"""What is wrong with an input that fits no form, or whose title says something else."""

import math
import re

from cpsolve.errors import InputError
from cpsolve.magic.puzzle import MAX_ORDER, Puzzle
from cpsolve.magic.reading.sheet import PAST_THE_LIMIT, Sheet, is_counting
from cpsolve.magic.reading.spellings import integer
from cpsolve.text.lines import SourceLine
from cpsolve.text.phrases import counted, quoted

_FIGURE = r"(-?[0-9]{1,20})(?![0-9]| ?[x×] ?[0-9])"  # but not the 3 of 3x3
_STATED_SUM = re.compile(
    r"(?i)(?:\b(?:sums?|totals?|constant)\b(?: of|\D{0,80}(?: is| be| are| equals?|=))?"
    rf"|\b(?:sums?|adds?)(?: up)? to|幻和|和[都均]?(?:为|是|等于|=)|^(?=[-0-9 ]*$))[ :(]*{_FIGURE}"
)
_STATED_RANGE = re.compile(
    r"(?i)(?:\b(?:numbers|integers|values|digits|use|using|with|place|put|fill in)\b"
    rf"|[数字用把将填入])(?: from)?[ :(]*{_FIGURE} ?(?:to|through|\.\.+|[-~…到至]) ?{_FIGURE}"
)
_OTHER_NUMBERS = "give the numbers too: magic NUMBERS_FILE --clues CLUES_FILE"


def of_numbers(sheet: Sheet) -> InputError:
    """Return the error for a sheet that was meant to hold the numbers to place."""
    numbers = [integer(word, row.line) for row in sheet.written for word in row.words]
    top, bottom = sheet.written[0].line, sheet.written[-1].line
    width = sheet.widths[0]
    if len(numbers) > MAX_ORDER**2 + 1:
        return bottom.error(PAST_THE_LIMIT)
    if sheet.order is None and width > 1 and len(sheet.written) > 1:
        return _of_grid(sheet)

    n, *rest = numbers if sheet.order is None else [sheet.order, *numbers]
    may_be_a_first_row = len(sheet.written) == 1 and 1 < width <= MAX_ORDER
    may_grow = sheet.lacks_numbers or may_be_a_first_row
    if not 1 <= n <= MAX_ORDER:
        return top.error(f"expected the order n first, from 1 to {MAX_ORDER}, found {n}", may_grow)
    message = f"expected {counted(n * n, 'number')} after n = {n}, found {len(rest)}"
    if sheet.order is None and width > 1 and width == math.isqrt(len(numbers)) ** 2:
        message += f" (if {n} is one of them, put n above it)"
    return bottom.error(message, may_grow)


def _of_grid(sheet: Sheet) -> InputError:
    """Return the error for rows of numbers that do not make a square."""
    width, height = sheet.widths[0], len(sheet.written)
    expected = f"expected {width} rows of {width} numbers, or n first"
    for row in sheet.written:
        if len(row.words) != width:
            message = f"{expected}; found a row of {len(row.words)}"
            return row.line.error(message, incomplete=sheet.lacks_numbers)
    message = f"{expected}; found {counted(height, 'row')}{_about_labels(sheet)}"
    return sheet.written[-1].line.error(message, incomplete=sheet.lacks_numbers or height < width)


def _about_labels(sheet: Sheet) -> str:
    """Return a hint if each row has one word too many, and those at the left look like labels."""
    n = len(sheet.written)
    left = [row.words[0] for row in sheet.written]
    are_names = all(word[0].isalpha() for word in left)
    are_labels = n > 2 and (are_names or is_counting(left)) and sheet.widths == [n + 1] * n
    return " (if the first column holds labels, remove it)" if are_labels else ""


def of_clues(sheet: Sheet, order: int | None) -> InputError:
    """Return the error for a sheet that was meant to be a partial square."""
    if sheet.triples:
        return _of_triples(sheet, order)
    rows = sheet.rows
    if sheet.order_alone and order in (None, sheet.order_alone):
        order = sheet.order_alone
        rows = rows[1:]
    if order:
        n = order
    elif all(rows[0].cells):
        n = min(len(rows[0].cells), MAX_ORDER)
    else:  # empty cells may be spare, so the first row does not show the order
        n = min(len(rows), MAX_ORDER)
    if hint := _about_labels(sheet):
        return rows[-1].line.error(f"there are more columns than rows{hint}", incomplete=True)
    for i, row in enumerate(rows):
        text = quoted(row.line.text)
        if i == n:
            return row.line.error(f"expected only {n} rows of clues, found {text} as well")
        if not row.fitted(n):
            return row.line.error(f"expected {n} clues, with * where open, found {text}")
    return rows[-1].line.error(f"expected {n} rows of clues, found {len(rows)}", incomplete=True)


def _of_triples(sheet: Sheet, order: int | None) -> InputError:
    values: dict[tuple[int, int], int] = {}
    for line, row, column, value in sheet.triples:
        if 0 in (row, column):
            return line.error("expected rows and columns to count from 1, found 0")
        if (other := values.setdefault((row, column), value)) != value:
            return line.error(f"row {row}, column {column} has a clue already, {other}")
    message = f"expected clues for order {order}, found them for order {sheet.numbers[0]}"
    return sheet.written[0].line.error(message)


def check_titles(titles: list[SourceLine], puzzle: Puzzle) -> None:
    """Raise an error if a title above clues plainly states another sum, or other numbers."""
    low, high = min(puzzle.numbers), max(puzzle.numbers)
    as_read = f"{low}..{high}" if len(set(puzzle.numbers)) == high - low + 1 else "those read"
    for title in titles:
        text = title.text.strip()
        advice = f"{_OTHER_NUMBERS}, or remove this line"
        if (ends := _STATED_RANGE.search(text)) and (int(ends[1]), int(ends[2])) != (low, high):
            stated = f"the numbers {ends[1]}..{ends[2]}, not {as_read}"
            raise title.error(f"{quoted(text)} states {stated}; {advice}")
        if (total := _STATED_SUM.search(text)) and int(total[1]) * puzzle.order != puzzle.total:
            stated = f"the sum {total[1]}, which is not that of {as_read}"
            raise title.error(f"{quoted(text)} states {stated}; {advice}")
