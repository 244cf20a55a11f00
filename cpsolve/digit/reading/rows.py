"""The rows of multiplications on paper, and where one ends and the next begins."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cpsolve.digit.puzzle import END
from cpsolve.text.lines import SourceLine, word_places

TIMES = ("x", "×", "*")
LONGEST = 80  # rows to look ahead, which is more than any multiplication has


class PaperRow(NamedTuple):
    """One input line. The examples are for `x 3 4` with `-----` under it."""

    line: SourceLine
    is_number: bool  # False if it has several numbers; the fields below then mean nothing
    sign: str  # "x": in the margin, and plainly not a part of the number
    number: str  # "34": without any spaces
    end: int  # 5: the column of its last character
    pitch: int  # 2: the columns from one digit to the next
    bar: str = ""  # "-----"

    @property
    def is_end(self) -> bool:
        return self.is_number and self.number == END

    @property
    def is_underscores(self) -> bool:
        """Tell whether it is like `___`, which may be a bar or a number of three blanks."""
        return bool(re.fullmatch("__+", self.number))


def rows_of(block: list[SourceLine]) -> list[PaperRow]:
    """Return a row for each input line. A bar is no row: it belongs to the row above it."""
    pitch = _pitch(block)
    rows: list[PaperRow] = []
    for line in block:
        if not line.is_bar:
            below_a_number = bool(rows) and rows[-1].is_number
            rows.append(_row(line, pitch, below_a_number))
        elif rows:
            rows[-1] = rows[-1]._replace(bar=line.text.strip())
    return rows


def _pitch(block: list[SourceLine]) -> int:
    """Return the columns from one digit to the next: 1 in `123`, and 2 in `1 2 3`.

    `1 2 3` could also be three numbers, so it takes a times sign or a bar to show that it is one.
    """
    underscore_bars = [line for line in block[2:LONGEST] if "__" in line.text]
    figures = [line for line in block[:LONGEST] if not line.is_bar and line not in underscore_bars]
    if len(figures) < 3:
        return 1
    x, y, *products = [word_places(line.text.expandtabs()) for line in figures]

    has_times_sign = y[0].group().startswith(("x", "X", "×"))
    has_bar = block[2] not in figures
    if not (has_times_sign or has_bar):
        return 1

    rows = [x, y[1:], *products]  # the first word of y may be a sign, or have one
    if any(len(word.group()) > 1 for row in rows for word in row):
        return 1
    longest_product = len(x) + sum(word.group() not in ("X", "×") for word in y)
    if any(len(row) > longest_product for row in rows):
        return 1  # that row must be another puzzle

    gaps = []
    for row in rows:
        for left, right in pairwise(row):
            if left.group() not in ("+", "="):
                gaps.append(right.start() - left.start())
    return min(gaps, default=1)


def _row(line: SourceLine, pitch: int, below_a_number: bool) -> PaperRow:
    """Split an input line into its sign and its number."""
    places = word_places(line.text.replace("X", "x").expandtabs())
    words = [place.group() for place in places]
    text = "".join(words)

    # An x or a * may also be a blank. It is plainly a sign only if it stands apart from the digits.
    stands_apart = len(places) > 1 and places[1].start() - places[0].start() > pitch
    is_times = below_a_number and stands_apart and words[0] in ("x", "*")
    sign = text[0] if is_times or text[0] in "×+=" else ""
    number = text.removeprefix(sign)

    is_one_word = len(words) == 1 or (len(words) == 2 and words[0] == sign)
    is_number = (is_one_word or pitch > 1) and bool(re.fullmatch("[^×=]+", number))
    return PaperRow(line, is_number, sign, number, places[-1].end(), pitch)


# Finding where one multiplication on paper ends and the next begins. In each function, `rows`
# starts at the first factor, x, so `rows[1]` is the second factor, y.


def multiplications(rows: list[PaperRow]) -> Iterator[list[PaperRow]]:
    """Yield the rows of each multiplication, as several may follow each other with no gap."""
    start = 0
    while start < len(rows):
        length = _length_of_first(rows[start : start + LONGEST])
        yield rows[start : start + length]
        start += length


def is_complete(rows: list[PaperRow]) -> bool:
    """Tell whether it would be of no use to wait for another row."""
    rows = [row for row in rows if not row.is_underscores]
    if not rows:
        return False
    if rows[0].is_end or not rows[-1].is_number:
        return True
    return len(rows) > 2 and len(rows) >= _full_length(rows)


def has_product(rows: list[PaperRow]) -> bool:
    """Tell whether the last row is long enough to be the product."""
    if len(rows) < 3:
        return False
    shortest_product = len(rows[0].number) + _digits_in_y(rows) - 1
    return len(rows[-1].number) >= shortest_product


def _length_of_first(rows: list[PaperRow]) -> int:
    """Return how many of the rows belong to the first multiplication."""
    if rows[0].is_end:
        return 1
    for i in range(1, len(rows)):
        if _is_final_zero(rows, i) or _is_above_times_sign(rows, i) or _is_past_product(rows, i):
            return i
    return len(rows)


def _is_final_zero(rows: list[PaperRow], i: int) -> bool:
    """Tell whether row i is the 0 that ends the input, and not a partial product of 0."""
    if not rows[i].is_end or i == 2:  # row 2 is the first partial product
        return False
    lowest_product_row = _full_length(rows) - 1 + _spare_rows(rows)
    is_among_partials = 2 < i < lowest_product_row
    number_follows = i + 1 < len(rows) and re.fullmatch("[0-9*?_□x]+", rows[i + 1].number)
    return not (is_among_partials and number_follows)


def _is_above_times_sign(rows: list[PaperRow], i: int) -> bool:
    """Tell whether row i starts a new multiplication, as a times sign in the next row shows."""
    if not 3 <= i < len(rows) - 1:
        return False
    below = rows[i + 1]
    # The x of `x34` is a sign only if no x stands where it must be a blank, and a product follows.
    x_is_a_blank = "x" in rows[0].number or any("x" in row.number[1:] for row in rows)
    has_attached_sign = below.number.startswith("x") and not x_is_a_blank and i + 2 < len(rows)
    # A sign on a partial product starts nothing.
    is_past_partials = has_product(rows[:i]) or i + 2 >= _full_length(rows)
    return (below.sign in TIMES or has_attached_sign) and is_past_partials


def _is_past_product(rows: list[PaperRow], i: int) -> bool:
    """Tell whether row i starts a new multiplication because the first has all its rows."""
    if i != _full_length(rows):
        return False
    spare = _spare_rows(rows)
    if any(_is_above_times_sign(rows, lower) for lower in range(i + 1, i + spare + 1)):
        return False  # a times sign shows that the new one starts a little lower
    rows_left = sum(not row.is_end for row in rows[i:])
    return rows_left >= 3 and rows_left > spare


def _digits_in_y(rows: list[PaperRow]) -> int:
    """Count the digits of y, without an attached times sign or a spreadsheet's `.0`."""
    y = rows[1]
    number = y.number if y.sign else y.number.removeprefix("x")
    return len(number.partition(".")[0])


def _full_length(rows: list[PaperRow]) -> int:
    """Count the rows for x, y, a partial product for each digit of y, and z."""
    return 3 + max(1, _digits_in_y(rows))


def _spare_rows(rows: list[PaperRow]) -> int:
    """Count the rows that the multiplication may have beyond its full length.

    Two rows of underscores may be bars. An x at the start of y may be a blank, and that digit
    then has a partial product too.
    """
    bars = min(2, sum(row.is_underscores for row in rows))
    return bars + 1 if rows[1].number.startswith("x") else bars
