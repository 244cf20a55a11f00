"""Showing two outputs side by side as they were printed, with ^ under the words that differ."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from cpsolve.text.phrases import printable

SHOWN_ROWS = 21  # enough for the largest square, of order 20, and its sum
CONTEXT_ROWS = 2  # enough rows around a difference to show where it is
# An actual row is cut at this width, which leaves room for a short expected row in 80 columns.
SHOWN_WIDTH = 60
SPARE_WIDTH = 10  # beside a wide expected row, this much more shows that something follows


class Word(NamedTuple):
    text: str
    row: int
    column: int


def side_by_side(expected: str, actual: str, heading: str) -> Iterator[str]:
    """Yield the rows of a table that shows both outputs, from near their first difference."""
    left, right = _rows(expected), _rows(actual)
    max_width = max([SHOWN_WIDTH, *(len(row) + SPARE_WIDTH for row in left)])
    marks: dict[int, list[str]] = {}  # the ^ signs under a row, on each side
    for side, word in _differing_words(left, right):
        if word.column < max_width:
            under = marks.setdefault(word.row, ["", ""])
            under[side] = (under[side].ljust(word.column) + "^" * len(word.text))[:max_width]

    pairs = list(zip_longest(left or ["(nothing)"], right or ["(nothing)"], fillvalue=""))
    first_difference = min(marks or [i for i, (a, b) in enumerate(pairs) if a != b], default=0)
    start = 0 if first_difference < SHOWN_ROWS else first_difference - CONTEXT_ROWS
    end = min(start + SHOWN_ROWS, max(len(left), first_difference) + CONTEXT_ROWS + 1)
    table = [["cpsolve", heading]]
    if start > 0:
        table.append(["...", "..."])
    for i, (left_row, right_row) in enumerate(pairs[start:end], start):
        if len(right_row) > max_width:
            right_row = f"{right_row[:max_width]}..."
        table.append([left_row, right_row])
        if i in marks:
            table.append(marks[i])
    if end < len(pairs):
        table.append(["...", "..."])

    left_width = max(len(left_row) for left_row, _ in table)
    for left_row, right_row in table:
        yield f"{left_row:{left_width}} | {right_row}".rstrip()


def _rows(output: str) -> list[str]:
    """Split an output into rows of text that are safe to print."""
    rows = output.rstrip().split("\n") if output.strip() else []
    return [printable(row.rstrip().expandtabs()) for row in rows]


def _differing_words(left: list[str], right: list[str]) -> Iterator[tuple[int, Word]]:
    """Yield each word that does not equal its partner, with its side: 0 is the left.

    If both sides have equally many words, rows are ignored. Otherwise words pair up row by row.
    """
    sides = [_words_by_row(left), _words_by_row(right)]
    if sum(map(len, sides[0])) == sum(map(len, sides[1])):
        sides = [[list(chain(*rows))] for rows in sides]
    for rows in zip(*sides, strict=False):
        for pair in zip_longest(*rows):
            if len({word and word.text for word in pair}) > 1:
                yield from ((side, word) for side, word in enumerate(pair) if word)


def _words_by_row(rows: list[str]) -> list[list[Word]]:
    return [
        [Word(match[0], i, match.start()) for match in re.finditer(r"\S+", row)]
        for i, row in enumerate(rows)
        if row.strip()
    ]
