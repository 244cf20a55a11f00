"""Splitting text into a sheet: rows of cells, empty ones too. Titles and bars are dropped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from cpsolve.magic.puzzle import MAX_ORDER
from cpsolve.magic.reading import spellings
from cpsolve.magic.reading.spellings import check_spellings, integer
from cpsolve.text.lines import DATA, MAX_WORDS, SourceLine, words
from cpsolve.text.phrases import quoted

MOST_WORDS = 3000  # a square has 400, but triples take three for a clue and may repeat it
PAST_THE_LIMIT = f"expected at most {MAX_ORDER**2} numbers (order {MAX_ORDER})"

MARK = re.compile(r"[.□]|_+|\*+|\?+|None")  # of an open cell
OPEN = re.compile(rf"{MARK.pattern}|[-xX]|null|nan|NaN|")  # the others count only in a whole grid

# `n = 3` or `order 3`, but not `size 3x3`
_ORDER = re.compile(r"(?i)\s*(?:n|order|size|阶数?)\s*[=:]?\s*([0-9]{1,2})(?![\w.]| *[x×] *\1):?")
_LABEL = re.compile(r"\s*[^\W\d]\w* ?[=:]")  # `numbers =`
_BETWEEN_LISTS = re.compile(r"[\])}]\s*[,;]?\s*(?=[\[({])")  # the `], ` in `[1, 2], [3, 4]`
_ROW_NAME = re.compile(r"(?i)[ |]*(?:r|row|第) ?([0-9]{1,2})行?(?: *[:,;\t]| *(?=\|)| )")


class SheetRow(NamedTuple):
    line: SourceLine
    cells: list[str]  # "" where one is empty

    @property
    def words(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def fitted(self, width: int, may_trim: bool = True) -> list[str]:
        """Return the row as `width` cells, or [] if it has more or fewer.

        With `may_trim`, spare empty cells at the end are dropped.
        """
        if width > MAX_ORDER:
            return []
        if len(self.words) == width:
            return self.words
        cells = self.cells
        if may_trim and not any(cells[width:]):
            cells = cells[:width]
        return cells if len(cells) == width else []


@dataclass(frozen=True)
class Sheet:
    rows: list[SheetRow]
    order: int | None  # if a label states it
    titles: list[SourceLine] = field(default_factory=list)  # what was skipped above the rows

    @cached_property
    def written(self) -> list[SheetRow]:
        """Return the rows that are not empty."""
        return [row for row in self.rows if row.words]

    @cached_property
    def widths(self) -> list[int]:
        """Return how many words each written row has."""
        return [len(row.words) for row in self.written]

    @cached_property
    def words(self) -> list[str]:
        return [word for row in self.written for word in row.words]

    @cached_property
    def numbers(self) -> list[int]:
        """Return all the numbers, or [] if a word stands for an open cell."""
        if any(map(OPEN.fullmatch, self.words)):
            return []
        return [integer(word, row.line) for row in self.written for word in row.words]

    @cached_property
    def triples(self) -> list[tuple[SourceLine, int, int, int]]:
        """Return each clue's input line, row, column and value, or [] if the form is not CSPLib's.

        That form has the order and a count, and then a row, a column and a value to an input line.
        """
        if self.widths != [2] + [3] * (len(self.widths) - 1) or not self.numbers:
            return []
        is_a_grid = [len(row.cells) for row in self.written] == [3, 3, 3]
        if is_a_grid and len(set(self.numbers) & set(range(1, 10))) == 8:
            return []  # it is a square of 1..9 with an empty cell in its first row
        n, count, *rest = self.numbers
        lines = [row.line for row in self.written[1:]]
        rows, columns, values = rest[0::3], rest[1::3], rest[2::3]
        fits = count == len(lines) and all(0 <= i <= n <= MAX_ORDER for i in rows + columns)
        return list(zip(lines, rows, columns, values, strict=True)) if fits else []

    @property
    def order_alone(self) -> int | None:
        """Return the order if the first row holds nothing else, and None otherwise."""
        first = " ".join(self.rows[0].cells) if len(self.rows) > 1 else ""
        return int(first) if re.fullmatch("[2-9]|1[0-9]|20", first) else None

    @property
    def has_marks(self) -> bool:
        return any(map(MARK.fullmatch, self.words))

    @cached_property
    def has_gaps(self) -> bool:
        """Tell whether any empty cell is more than a margin. The order may stand in the margin."""
        rows = self.written[1:] if self.widths[:1] == [1] else self.written
        margin = min((row.cells.index(row.words[0]) for row in rows), default=0)
        return any("" in row.cells[margin : margin + len(row.words)] for row in rows)

    @property
    def is_bracketed(self) -> bool:
        return self.rows[0].line.text.lstrip(" \t(").startswith("[")

    @property
    def lacks_numbers(self) -> bool:
        """Tell whether it is the judge's form so far, with more to come."""
        numbers = [self.order, *self.numbers] if self.order and self.numbers else self.numbers
        return bool(numbers) and 0 < numbers[0] <= MAX_ORDER and len(numbers) <= numbers[0] ** 2


def lex(lines: Iterable[SourceLine], are_clues: bool = False) -> Sheet:
    """Split the input into a sheet."""
    content, order, titles = _without_heading(_without_row_names(list(_content(lines))))
    rows = []
    for line in _without_bars(content):
        line.refuse_latex("3  1 2 3 4 5 6 7 8 9")
        if len(content) > 1 and _is_prose(line):
            raise line.error(
                f"expected numbers, found {quoted(line.text.strip())}; remove a heading, or put # "
                "before it, and give one square at a time"
            )
        check_spellings(line)
        rows += [SheetRow(line, _cells(part)) for part in _rows_in(line.text)]
    sheet = Sheet([row for row in rows if row.cells != [""]], order, titles)
    return _with_letters_open(_without_sum(_without_labels(sheet), are_clues))


def _rows_in(text: str) -> list[str]:
    """Split an input line that has several rows, as `[[1, 2], [3, 4]]` and `[1 2; 3 4]` do."""
    for separator in (_BETWEEN_LISTS, ";"):
        parts = [part for part in re.split(separator, text, maxsplit=MAX_WORDS) if words(part)]
        are_rows = separator != ";" or all(len(words(part)) == len(parts) for part in parts)
        if len(parts) > 1 and are_rows:
            return parts
    return [text]


def _without_row_names(lines: list[SourceLine]) -> list[SourceLine]:
    """Drop labels such as `r1` or `Row 1:`, if they count the rows in order."""
    names = {line.number: name for line in lines if (name := _ROW_NAME.match(line.text))}
    if len(names) < 2 or not is_counting([name[1] for name in names.values()]):
        return lines
    return [
        line._replace(text=line.text[names[line.number].end() :]) if line.number in names else line
        for line in lines
    ]


def is_counting(labels: list[str]) -> bool:
    """Tell whether the labels count up from 0 or from 1."""
    return any(labels == [str(first + i) for i in range(len(labels))] for first in (0, 1))


def _without_labels(sheet: Sheet) -> Sheet:
    """Drop the numbers of the columns and the rows, which R and pandas print around a table."""
    if len(sheet.written) < 4:
        return sheet
    rows = sheet.written
    n = sum(len(row.words) for row in rows if row.line is rows[0].line)
    top = [word for row in rows for word in row.words][:n]
    below = [row for row in rows if row.line is not rows[0].line]
    if not is_counting(top) or [row.words[0] for row in below] != top:
        return sheet
    unlabelled = [SheetRow(row.line, row.fitted(n + 1)[1:]) for row in below]
    return replace(sheet, rows=unlabelled) if all(row.cells for row in unlabelled) else sheet


def _without_sum(sheet: Sheet, are_clues: bool) -> Sheet:
    """Take a number above a grid for a title, if it is the magic sum and cannot be the order."""
    n = len(sheet.written) - 1
    if sheet.widths != [1] + [n] * n or not re.fullmatch("-?[0-9]{1,20}", sheet.words[0]):
        return sheet
    top, *grid = sheet.written
    below = replace(sheet, rows=grid, titles=[*sheet.titles, top.line])
    figure = int(top.words[0])
    is_a_row = len(top.cells) > 2 and (n < 3 or below.has_gaps)  # that has just one clue
    if n < 1 or figure == n or (are_clues and is_a_row):
        return sheet
    is_its_sum = n > 2 and (below.has_marks or sum(below.numbers) == n * figure)
    return below if are_clues or is_its_sum else sheet


def _with_letters_open(sheet: Sheet) -> Sheet:
    """Return the sheet with * in place of each letter, if it is a grid with letters as open cells.

    In any other sheet a letter is a typing mistake, and stays to be reported.
    """
    if not spellings.has_letter(sheet.words):
        return sheet
    rows = sheet.written[1:] if sheet.order_alone else sheet.written
    stated = sheet.order or sheet.order_alone
    n = stated or max(len(rows), *sheet.widths)
    rows_with_letters = sum(spellings.has_letter(row.cells) for row in rows)
    if n < 3 or not (rows_with_letters > 1 or all(row.fitted(n) for row in rows)):
        return sheet
    grid = [(row.line, row.fitted(n) or row.cells) for row in rows]
    may_be_a_list = not stated and len(rows) == 1 and n >= 9
    if may_be_a_list or not spellings.are_open_cells(grid):
        return sheet
    opened = []
    for row in sheet.rows:
        cells = ["*" if spellings.LETTER.fullmatch(cell) else cell for cell in row.cells]
        opened.append(SheetRow(row.line, cells))
    return replace(sheet, rows=opened)


def _content(lines: Iterable[SourceLine]) -> Iterator[SourceLine]:
    """Yield the input lines that are neither empty nor a bar of underscores."""
    count = 0
    for line in lines:
        count += len(words(line.text))
        if count > MOST_WORDS:
            raise line.error(PAST_THE_LIMIT)
        if line.text.strip(" \xa0\u3000") and not re.fullmatch(r"\s*_{3,}\s*", line.text):
            yield line.respelt(spellings.RESPELLINGS)


def _without_heading(
    content: list[SourceLine],
) -> tuple[list[SourceLine], int | None, list[SourceLine]]:
    """Return the input lines under the heading, the order if that is stated, and any title.

    A heading may have a title, the order and a label, such as `numbers =`.
    """
    order = None
    titles: list[SourceLine] = []
    worded = [line for line in content if words(line.text) and not line.is_bar]
    for line in worded[:3]:
        stated = _ORDER.match(line.text)
        label = _LABEL.match(line.text)
        rest = _LABEL.sub("", line.text[stated.end() :].lstrip(" ,;")) if stated else ""
        is_title = line.is_title and line is not worded[-1] and not _is_data(line.text)
        if stated and _is_data(rest) and not (is_title and len(words(rest)) == 1):
            order = int(stated[1])
        elif is_title and not titles and not _is_top_row(line, content):
            line.skip_as_title()
            titles.append(line)
            rest = ""
        elif label:
            line.note("label", f"skipped as a label: {quoted(label[0].strip())}")
            rest = line.text[label.end() :]
        else:
            break
        content = content[content.index(line) + 1 :]
        if words(rest):  # data may follow on the same input line
            content.insert(0, line._replace(text=rest))
    return content, order, titles


def _is_data(text: str) -> bool:
    return all(DATA.fullmatch(word) or OPEN.fullmatch(word) for word in words(text))


def _is_row_with_letters(text: str) -> bool:
    """Tell whether the text is like `a 9 b`: three cells or more, of data and single letters."""
    others = [word for word in words(text) if not spellings.LETTER.fullmatch(word)]
    has_letter = spellings.has_letter(words(text))
    return has_letter and len(_cells(text)) >= 3 and _is_data(" ".join(others))


def _is_top_row(line: SourceLine, content: list[SourceLine]) -> bool:
    """Tell whether what looks like a title, such as `a 9 b`, is the top row of a grid.

    It is if a row below has letters too, or if the rows below are too few for a square.
    """
    if not _is_row_with_letters(line.text):
        return False
    below = [other for other in content if other.number > line.number and not other.is_bar]
    if any(_is_row_with_letters(other.text) for other in below):
        return True
    width = len(words(line.text))
    for other in below:
        cells = words(other.text)
        # Beside a dash as an open cell, a row of dashes may have been taken for a bar.
        if len(cells) != width or "-" in cells or not _is_data(other.text):
            return False
    return len(below) < width


def _is_prose(line: SourceLine) -> bool:
    """Tell whether an input line starts with a word, and is not mostly numbers."""
    if not line.is_title:
        return False
    first = words(line.text)[0]
    return len(first) > 1 and first[:2].isalpha() and not OPEN.fullmatch(first)


def _without_bars(lines: list[SourceLine]) -> list[SourceLine]:
    """Drop the bars of a table. Dashes stay as a row of open cells if other rows have them."""
    dashes_are_open = any("-" in words(line.text) for line in lines if not line.is_bar)
    has_header = len(lines) > 1 and lines[1].is_bar and "|" in lines[1].text
    kept = []
    for i, line in enumerate(lines):
        is_open_row = dashes_are_open and set(words(line.text)) == {"-"}
        if not line.is_bar or (is_open_row and not (has_header and i == 1)):
            kept.append(line)
    # A Markdown table must have a header, so an empty row above a full square is only that.
    if has_header and not words(lines[0].text) and len(kept) == len(_cells(lines[0].text)) + 1:
        del kept[0]
    return kept


def _cells(text: str) -> list[str]:
    """Split a row into its cells: `1,,3 4` gives "1", "", "3" and "4"."""
    if "|" in text:
        text = text.strip().removeprefix("|").removesuffix("|")
    separator = "[,、;|]" if re.search("[,、;|]", text) else "\t"
    parts = re.split(separator, text, maxsplit=MAX_WORDS)
    cells = []
    for part in parts:
        cells += words(part) or [""]
    return cells
