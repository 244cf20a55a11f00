"""From text to puzzles: in the judge's form, or else one to an input line or as on paper.

An empty input line or a puzzle's numbering starts a block, and a block is cut into pieces. Rows
that hold one number each make up a multiplication on paper, which is one piece. Any other row is
a piece by itself.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise, takewhile, tee

from cpsolve.digit.puzzle import END, Puzzle
from cpsolve.digit.reading import diagnosis, judges, paper, rows
from cpsolve.digit.reading.choice import STAR_AS_SIGN, X_AS_BLANK, Options, Reading, choose
from cpsolve.digit.reading.rows import LONGEST, PaperRow, rows_of
from cpsolve.errors import InputError
from cpsolve.run import Trace
from cpsolve.text.lines import MOST_ROWS, Entry, Notes, SourceLine, lines_of, words
from cpsolve.text.phrases import quoted

_QUOTED_PUZZLE = re.compile(r"""(["'])([^"',\s]+ [^"',]+)\1""")  # "7 ** 8*"
_LONE_X = re.compile(r"(?<![^\W\d_])[xX](?![^\W\d_])")  # with no letter beside it
_SECOND_FACTOR = re.compile(r"[xX*] +\S+|×.*|[A-WYZ][A-Z0-9*?_□]*")  # x 34, ×34 or TWO
# The only * before the =, with a factor on each side: 4?*6=2?2 or 4? *6 = 2?2.
_STAR_BETWEEN_FACTORS = re.compile(r"\s*([0-9?_□]+) ?\* ?([0-9?_□]+)\s*=\s*([0-9*?_□]+)\s*")
# A7 x B = 8C, or 7 ** 8* after some words, or A7 B 8C
_MULTIPLICATION = re.compile(
    r"""[\w*?□] \s*[x×*]\s* [\w*?□]{1,30} \s*=\s* [\w*?□]
      | (?<!\S) (?=[0-9 ]{0,90}[*?_□]) [0-9*?_□]+ (\s+[0-9*?_□]+){2} (?!\S)
      | ^ (?=.*[A-Z][0-9*?_□] | .*[0-9*?_□][A-Z]) (\s*(?<!\S)[A-Z0-9*?_□]+){3} \s*$""",
    re.VERBOSE,
)
_SIGNS_IN_WORDS = frozendict(
    {  # these count only between two numbers
        "乘以?|かける|times|multiplied by": "×",
        "等于|等於|得|は|equals|is equal to": "=",
        "加上?|plus": "+",
        "减去?|minus": "-",
        "除以|divided by": "÷",
    }
)
_RESPELLINGS = [
    (rf"(?i)(?<=[0-9*?_□]) ?(?:{spelt}) ?(?=[0-9*?_□])", f" {sign} ")
    for spelt, sign in _SIGNS_IN_WORDS.items()
]
_SIGN_OR_BAR = re.compile(r"[xX×][^=]*|_{3,}")
_THOUSANDS_COMMA = re.compile(r"(?<=[0-9*?_□]),(?=[0-9*?_□]{3}(?![0-9*?_□]))")
# 1) or (a), then 1. or 1、, then Case 1: and its like, then ①
_NUMBERING = re.compile(
    r"""\s*( \(?(\d{1,4}|[a-h])\) (?!\s*\()
           | \d{1,4} ([.:](?!\d) | 、(?!.*、))
           | (case|no|q|problem|puzzle|question|第|問|例)\.?\s?\d+ [.:)题問]?
           | [①-⑳] )""",
    re.VERBOSE | re.IGNORECASE,
)


def read_puzzles(lines: Iterable[SourceLine], options: Options) -> Iterator[Entry[Puzzle]]:
    """Yield each puzzle, up to the 0 that ends the input."""
    lines, again = tee(lines)
    if puzzles := judges.puzzles_in(lines):
        yield from map(Entry, puzzles)
        return
    blocks = _blocks(_without_title(map(_with_signs, again)))
    for block in blocks:
        pieces = list(_pieces(block))
        wanted = list(takewhile(lambda piece: not piece[0].is_end, pieces))
        diagnosis.refuse_unreadable(wanted)  # first, because the cause may break up a piece
        for piece in wanted:
            yield from _entries(piece, options)
        if len(wanted) < len(pieces):
            end, *unread = pieces[len(wanted) :]
            if unread or any(blocks):
                end[0].line.note("end", "0 ends the input, so the lines after it were not read")
            return


def read_one(puzzle: str | Puzzle, options: Options, note: Trace = lambda message: None) -> Puzzle:
    """Return the only puzzle in the text, and give `note` each thing that was guessed."""
    if not isinstance(puzzle, str | Puzzle):
        raise InputError(f"expected a puzzle such as '7 ** 8*', found {quoted(puzzle)}")
    notes = Notes()
    entries = list(read_puzzles(lines_of(str(puzzle), notes), options))
    if len(entries) != 1:
        raise InputError(f"expected one puzzle such as '7 ** 8*', found {len(entries)}")
    for each in notes.take():
        note(each)
    return entries[0].puzzle


def finished(typed: list[SourceLine], may_go_on: bool) -> list[SourceLine]:
    """Return typed input lines, ready to be read, or raise `Incomplete` if it is wise to wait."""
    if may_go_on and not _is_complete(typed):
        # The rows of a puzzle on paper get no reminder, but what looks like a puzzle does.
        raise typed[-1].may_go_on(reminds=len(typed) == 1 or len(words(typed[-1].text)) >= 3)
    if judges.has_whole_triples(typed):  # such as `7 **` and `8*`, which lack only the final 0
        return [*typed, typed[-1]._replace(text=END)]
    return typed


def _is_complete(lines: list[SourceLine]) -> bool:
    pieces = [piece for block in _blocks(map(_with_signs, lines)) for piece in _pieces(block)]
    if judges.has_whole_triples(lines) and judges.cannot_be_paper(lines):
        return True
    if not pieces or judges.may_go_on(lines):
        return False
    return has_end(lines) or (not pieces[-1][0].is_end and rows.is_complete(pieces[-1]))


def has_end(lines: list[SourceLine]) -> bool:
    """Tell whether the 0 that ends the input has come."""
    for block in _blocks(lines):
        for above, piece in pairwise([[], *_pieces(block)]):
            # A 0 under an unfinished multiplication may yet turn out to be a partial product.
            if piece[0].is_end and (len(above) < 2 or rows.has_product(above)):
                return True
    return judges.puzzles_in(lines) is not None


def _entries(piece: list[PaperRow], options: Options) -> Iterator[Entry[Puzzle]]:
    """Yield the puzzles of a piece. One that was not typed as `x y z` is also written out."""
    top = piece[0]
    puzzles = [paper.read(piece, options)] if top.is_number else _on_one_line(top.line, options)
    for puzzle in puzzles:
        x, y, *_, z = puzzle.words
        is_judges = top.line.text.split() == [x, y, z]
        yield Entry(puzzle, "" if is_judges else str(puzzle))


def _with_signs(line: SourceLine) -> SourceLine:
    """Turn `7 times ** equals 8*` into `7 × ** = 8*`."""
    return line.respelt(_RESPELLINGS)


def _without_title(lines: Iterable[SourceLine]) -> Iterator[SourceLine]:
    """Skip prose at the top, unless it is the first factor of a multiplication in letters."""
    rest = iter(lines)
    top = _next_with_words(rest)
    if top is None:
        return rest
    unnumbered = _NUMBERING.sub("", top.text, count=1)
    is_prose = top.is_title and diagnosis.LETTER.search(unnumbered)
    if not is_prose or _MULTIPLICATION.search(unnumbered[:MOST_ROWS]):
        return chain([top], rest)

    below = _next_with_words(rest)
    if below is None:
        return iter([top])
    if len(words(top.text)) == 1 and _SECOND_FACTOR.fullmatch(below.text.strip()):
        return chain([top, below], rest)
    top.skip_as_title()
    return chain([below], rest)


def _next_with_words(lines: Iterator[SourceLine]) -> SourceLine | None:
    return next((line for line in lines if not line.is_bar and words(line.text)), None)


def _blocks(lines: Iterable[SourceLine]) -> Iterator[list[SourceLine]]:
    """Yield each run of input lines, with spaces in place of a puzzle's numbering."""
    block: list[SourceLine] = []
    short = 0  # input lines in a row that are no puzzle by themselves
    for line in _single_spaced(lines):
        line = diagnosis.with_division_sign(_without_thousands_commas(line), block)
        if numbering := _NUMBERING.match(line.text):
            if not numbering[1].startswith("Case"):  # which is how the answers are printed
                note = f"{quoted(numbering[1])} was read as the puzzle's number"
                if re.fullmatch(r"\s*\d+\.+\s*", line.text):
                    note += " (for a blank, write * and not a dot)"
                line.note("numbering", note)
            line = line._replace(text=" " * numbering.end() + line.text[numbering.end() :])
        width = len(words(line.text))
        if block and (numbering or not width):
            yield block
            block = []
        if width and (block or not line.is_bar):
            block.append(line)
        short = short + 1 if block and width < 3 else 0
        if short > MOST_ROWS:
            raise line.error(f"expected at most {MOST_ROWS:,} rows on paper with no empty line")
    if block:
        yield block


def _single_spaced(lines: Iterable[SourceLine]) -> Iterator[SourceLine]:
    """Drop every other input line, if a multiplication on paper has an empty one after each row."""
    rest = iter(lines)
    start = list(islice(rest, LONGEST))
    texts = [line.text.strip() for line in start]
    has_neighbours = any(above and below for above, below in pairwise(texts))
    is_on_paper = any(line.is_bar or _SIGN_OR_BAR.fullmatch(line.text.strip()) for line in start)
    is_double_spaced = is_on_paper and not has_neighbours and sum(map(bool, texts)) > 2
    follows_a_row = False
    for line in chain(start, rest):
        is_empty = not line.text.strip()
        if not (is_double_spaced and is_empty and follows_a_row):
            yield line
        follows_a_row = not is_empty


def _without_thousands_commas(line: SourceLine) -> SourceLine:
    """Join `1,**8` into one number, unless commas are what parts the numbers here."""
    joined = _THOUSANDS_COMMA.sub("", line.text)
    numbers = [word for word in words(joined) if word not in ("x", "X", "×")]
    is_one_number = len(numbers) == 1 and line.text.count(",") == 1
    is_whole = len(numbers) >= 3 or "=" in joined
    return line._replace(text=joined) if "," not in joined and (is_one_number or is_whole) else line


def _pieces(block: list[SourceLine]) -> Iterator[list[PaperRow]]:
    """Yield the rows of each multiplication on paper, and each other row by itself."""
    for are_numbers, run in groupby(rows_of(block), key=lambda row: row.is_number):
        if are_numbers:
            yield from rows.multiplications(list(run))
        else:
            for row in run:
                yield [row]


def _on_one_line(line: SourceLine, options: Options) -> list[Puzzle]:
    """Return the puzzle on an input line, or several if it is a list of quoted puzzles."""
    listed = [match[2] for match in _QUOTED_PUZZLE.finditer(line.text)]
    is_a_list = listed and not words(_QUOTED_PUZZLE.sub("", line.text))
    texts = listed if is_a_list else [line.text]
    return [choose(_readings(text, line), line, options) for text in texts]


def _readings(text: str, line: SourceLine) -> list[Reading]:
    """Return every reading of the text. In the first, the literal one, a lone x means times."""
    numbers = _numbers(_LONE_X.sub("×", text))
    readings = [Reading(numbers)]
    # In `12 * 3 36`, the * may be the times sign.
    if len(numbers) > 3 and numbers[1] == "*" and not re.search("[xX×=]", text):
        readings.append(Reading([numbers[0], *numbers[2:]], (STAR_AS_SIGN,)))
    # A * that touches a factor is the sign if nothing else parts the factors, as in `7*12=8*`.
    # It may also be the sign if the blanks look different, as in `4? *6 = 2?2`.
    if touching := _STAR_BETWEEN_FACTORS.fullmatch(text):
        is_only_reading = numbers[1] == "="
        blanks_look_different = text.count("*") == 1 and re.search("[?_□]", text)
        if is_only_reading or blanks_look_different:
            readings.append(Reading(list(touching.groups()), (STAR_AS_SIGN,), is_likelier=True))
    # In `7 x xx 8x`, each x may be a blank, or each but the one between the factors.
    with_x = [word for word in words(text) if "x" in word.lower()]
    if any(len(word) > 1 or len(numbers) < 3 for word in with_x):
        one_sign = re.sub(r"^(\s*\S+\s+)[xX](?=\s)", r"\1×", text)
        for variant in (one_sign, text):
            readings.append(Reading(_numbers(re.sub("[xX]", "*", variant)), (X_AS_BLANK,)))
    if all("=" in reading.words for reading in readings):
        raise line.error(f"expected x y z, or x * y = z with spaces, found {quoted(text.strip())}")
    return readings


def _numbers(text: str) -> list[str]:
    """Return the words without the signs between them: `7×**=8*` gives 7, ** and 8*."""
    parts = words(re.sub("[×=]", r" \g<0> ", text))
    if parts[1:2] == ["×"] or (parts[1:2] == ["*"] and parts[3:4] == ["="]):
        del parts[1]
    if parts[2:3] == ["="]:
        del parts[2]
    return parts
