"""The judge's form: triples and a final 0, however the input lines break."""

import re
from collections.abc import Iterable

from cpsolve.digit.puzzle import END, MAX_FACTOR, Puzzle
from cpsolve.text.lines import MOST_ROWS, SourceLine

JUDGE_FACTOR = 2  # the most digits that UVa 12107 gives a factor


def puzzles_in(lines: Iterable[SourceLine]) -> list[Puzzle] | None:
    """Return the puzzles if the input must be read as triples, and None otherwise."""
    rows = _rows(lines)
    words = [word for row in rows for word in row]
    if len(words) % 3 != 1 or words[-1] != END:
        return None
    if rows[-1] == [END] and all(map(_is_a_puzzle, rows[:-1])):
        return None  # each row is then read by itself, as it may have partial products
    return _triples(words[:-1], MAX_FACTOR)


def may_go_on(lines: list[SourceLine]) -> bool:
    """Tell whether the input is the judge's form so far, broken in the middle of a puzzle."""
    rows = _rows(lines)
    is_start = _triples([word for row in rows for word in row], JUDGE_FACTOR) is not None
    return is_start and any(len(row) != 3 for row in rows)


def has_whole_triples(lines: list[SourceLine]) -> bool:
    """Tell whether the input is the judge's form, oddly broken, and lacks only the final 0."""
    rows = _rows(lines)
    if not may_go_on(lines) or sum(map(len, rows)) % 3 != 0:
        return False
    for i, row in enumerate(rows):
        may_be_second_factor = i > 0 and len(row) == 2 and row[0] == "*"
        if not (len(row) == 1 or may_be_second_factor or _is_a_puzzle(row)):
            return True  # no other form has such a row
    return False


def cannot_be_paper(lines: list[SourceLine]) -> bool:
    """Tell whether a row has two numbers. `7 **` has, but `4 7` and `* 12` may each be one."""
    for row in _rows(lines):
        if len(row) > 1 and row[0] != "*" and any(len(word) > 1 for word in row):
            return True
    return False


def _is_a_puzzle(row: list[str]) -> bool:
    """Tell whether the words are x, y and z, or those and a partial product for each digit of y."""
    return len(row) > 2 and len(row) in (3, 3 + len(row[1]))


def _rows(lines: Iterable[SourceLine]) -> list[list[str]]:
    """Return the words of each input line, or nothing if the judge would not write them."""
    rows = []
    short = 0  # rows that are no puzzle by themselves
    for line in lines:
        rows.append(line.text.split())
        if len(rows[-1]) < 3:
            short += 1
        if short > MOST_ROWS or not re.fullmatch(r"[0-9*\s]*", line.text):
            return []
    return [row for row in rows if row]


def _triples(words: list[str], longest_factor: int) -> list[Puzzle] | None:
    """Return a puzzle for every three words, or None if the judge would not give these.

    The last triple may be unfinished, and then gives no puzzle.
    """
    xs, ys, zs = words[0::3], words[1::3], words[2::3]
    if END in xs or any(len(factor) > longest_factor for factor in xs + ys):
        return None
    puzzles = [Puzzle(triple) for triple in zip(xs, ys, zs, strict=False)]
    return puzzles if all(puzzle.lengths_fit for puzzle in puzzles) else None
