"""How a cell may be spelt: as an integer, or as a letter for an open cell, as in `a 9 b`."""

import re
from decimal import Decimal
from itertools import islice

from cpsolve.magic.puzzle import MAX_VALUE
from cpsolve.text.lines import SourceLine, words
from cpsolve.text.phrases import quoted

_NUMBER = re.compile(r"[-+]?[0-9]+(\.(?P<decimals>[0-9]*))?([eE]\+?(?P<exponent>[0-9]{1,2}))?")
_DOTTED = re.compile(r"[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+")  # 1.000
# 1,234
_GROUPED = re.compile(r"(?<![0-9,.])[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9]|,[0-9])")
# 1,000 or 1 000 or 1'000
_ZEROS_APART = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}[,' \xa0\u202f]0[0-9]{2}(?![0-9])")
# Each entry has a pattern for a word that is no integer, and what to type instead.
_HINTS = (
    (_DOTTED, "; write thousands with no separator"),
    (
        re.compile(r".*(\.\.|[…⋯·•]).*|\.[0-9]+\."),
        "; dots are not read, so write out every number, and * for each open cell, with spaces",
    ),
)

_ENDS_A_CELL = r"[,、;|\t]"
# Each entry has a pattern for another way to write something, and the plain way.
RESPELLINGS = (
    (r"(?<![\w*])(\*\*|`)(-?\w+)\1(?![\w*])", r"\2"),  # Markdown's bold, and its code
    (r"(?<![\w.])[A-Za-z][\w.]*(?=\(\[)|,\s*dtype=\w+", ""),  # around NumPy's `([[1]])`
    # A minus with a space, where its number fills a cell. At the start, it may be a bullet.
    (rf"^ *- +(?=[0-9]+ *{_ENDS_A_CELL}(?:.*{_ENDS_A_CELL})? *- +[0-9])", "-"),
    (rf"({_ENDS_A_CELL}|\[) *- +(?=[0-9]+ *(?:{_ENDS_A_CELL}|\]|$))", r"\1-"),
)

LETTER = re.compile("[A-Za-zα-ωぁ-ゖァ-ヺ㋐-㋾ㄱ-ㅎ㉠-㉭甲乙丙丁戊己庚辛壬癸]")
LIKE_DIGITS = set("lIOo")  # with no other letter in the grid, these are slips for 1 and 0

type GridRow = tuple[SourceLine, list[str]]  # an input line and its cells


def integer(word: str, line: SourceLine, expected: str = "an integer") -> int:
    """Return the integer that a word such as `5`, `+5.0` or `1.25e2` spells, or raise an error."""
    match = _NUMBER.fullmatch(word)
    # A spreadsheet's 1.23E+11 has lost digits, so an exponent counts only if all are written.
    exact = match and len(match["decimals"] or "") >= int(match["exponent"] or 0)
    if not exact or (value := Decimal(word)) != value.to_integral_value():
        hint = next((hint for pattern, hint in _HINTS if pattern.fullmatch(word[:100])), "")
        raise line.error(f"expected {expected}, found {quoted(word)}{hint}")
    if not -MAX_VALUE <= value <= MAX_VALUE:
        raise line.error(f"expected at most 10^15 in size, found {quoted(word)}")
    if _DOTTED.fullmatch(word):
        line.note("dots", f"{word} was read as {int(value)}, not as {word.replace('.', '')}")
    return int(value)


def check_spellings(line: SourceLine) -> None:
    """Raise an error for a number that the split into words, or a decimal point, would change."""
    parts = words(line.text)
    has_plain_numbers = sum(part.isdecimal() for part in parts) > 1
    negative = re.search(r"\(\s*([0-9]{1,20})\s*\)", line.text)
    if negative and len(parts) > line.text.count("("):  # some numbers have no brackets
        number = negative[1]
        raise line.error(f"({number}) may be {number} or -{number}; write it with no brackets")
    if dash := re.match(r" *- +([0-9]{1,20}) *,", line.text):
        raise line.error(f"- {dash[1]} may be negative or not; remove the space, or the dash")
    for part in parts:
        if has_plain_numbers and _DOTTED.fullmatch(part):
            raise line.error(f"the dot in {part} may be a decimal point or not; write it with none")
    are_padded = len(parts) > 2 and all(len(part) == 3 for part in parts)  # as in 100 025 050
    if (zeros := _ZEROS_APART.search(line.text)) and not are_padded:
        raise line.error(
            f"{quoted(zeros[0])} would be two numbers; write thousands with no separator"
        )
    # One run of commas by itself is a list. Two may be lists, so this only explains a later error.
    grouped = [match[0] for match in islice(_GROUPED.finditer(line.text), 2)]
    if len(grouped) == 2 and not re.search(r"[\[({]", line.text):
        line.note("thousands", f"the comma split {quoted(grouped[0])} into separate numbers")


def has_letter(cells: list[str]) -> bool:
    """Tell whether a cell is a letter other than x, which is a blank in any case."""
    return any(LETTER.fullmatch(cell) and cell not in "xX" for cell in cells)


def are_open_cells(grid: list[GridRow]) -> bool:
    """Tell whether the letters of a grid, which may lack its last rows, are open cells.

    Raise an error if they may mean something else.
    """
    seen: list[str] = []
    for line, cells in grid:
        for letter in filter(LETTER.fullmatch, cells):
            if letter in seen:
                raise line.error(
                    f"the letter {letter} is repeated, so it is not a blank: it says that two "
                    "cells are equal; write * in each open cell, or a different letter in each"
                )
            seen.append(letter)
    if set(seen) <= LIKE_DIGITS:
        return False

    top, top_cells = grid[0]
    if len(grid) == len(top_cells) and _may_be_headings(grid):
        message = "these letters may be headings or open cells; remove them, or write * for each"
        raise top.error(message, incomplete=True)  # with one more row, they are headings
    first = next(line for line, cells in grid if has_letter(cells))
    first.note("letters", "each letter was read as an open cell")
    return True


def _may_be_headings(grid: list[GridRow]) -> bool:
    """Tell whether letters fill the top row, and any others are in the first column."""
    top, *below = [cells for _line, cells in grid]
    top_is_letters = all(LETTER.fullmatch(cell) for cell in top if cell) and all(top[1:])
    return top_is_letters and not any(has_letter(cells[1:]) for cells in below)
