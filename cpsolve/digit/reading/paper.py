"""Reading a multiplication that is written as on paper, with a number to a row.

Three things may be in doubt: whether underscores are a bar, whether y starts with a times sign,
and which digits of y the partial products belong to. Each combination of answers is a reading,
and `choice.py` chooses among them.
"""

import math
import re
from collections.abc import Iterator
from itertools import combinations

from cpsolve.digit.puzzle import BLANK, Puzzle
from cpsolve.digit.reading.choice import STAR_AS_SIGN, X_AS_BLANK, Guesses, Options, Reading, choose
from cpsolve.digit.reading.rows import TIMES, PaperRow
from cpsolve.text.phrases import quoted

_BAR_OF_UNDERSCORES = "_ as a bar"

# Each placement costs a search, and among more than this, no single one would stand out.
MOST_PLACEMENTS = 100


def read(rows: list[PaperRow], options: Options) -> Puzzle:
    """Return the puzzle in the rows of one multiplication, or raise an error that names a row."""
    numbers = [row.number.replace("x", BLANK) for row in rows]
    for i, row in enumerate(rows):
        is_y = i == 1
        if row.sign == "*" and not is_y:
            raise row.line.error(f"expected one number, found {quoted(row.line.text.strip())}")
        if row.sign in TIMES and not is_y:
            row.line.note("times", "the times sign is not on the second factor, and was skipped")
        if fault := options.fault_in(numbers[i], numbers):
            raise row.line.error(fault)
    return choose(list(_readings(rows)), rows[0].line, options)


def _readings(rows: list[PaperRow]) -> Iterator[Reading]:
    """Yield every reading of the rows, the literal one first."""
    for kept, bar_guesses in _without_bars(rows):
        if len(kept) < 3:  # too few for a puzzle, which `choose` will report
            yield Reading([row.number.removeprefix("x") for row in kept])
            continue
        x, z = kept[0], kept[-1]
        for y, sign_guesses in _second_factors(kept):
            for middle in partial_readings(kept, y):
                words = [x.number, y, *middle.words, z.number]
                guesses = middle.guesses + bar_guesses + sign_guesses
                if x.pitch > 1:
                    guesses += ("spaces inside the numbers",)
                if any("x" in word for word in words):
                    words = [word.replace("x", BLANK) for word in words]
                    guesses += (X_AS_BLANK,)
                yield Reading(
                    words, guesses, middle.is_a_correction, _marks_are_no_blanks(words, guesses)
                )


def _marks_are_no_blanks(words: list[str], guesses: Guesses) -> bool:
    """Tell whether the guesses only drop a bar or a sign that looks unlike the puzzle's blanks.

    In `4?` over `*6`, the blanks are written as ?, so the * is likely to be the times sign.
    """
    marks = {_BAR_OF_UNDERSCORES: "_", STAR_AS_SIGN: "*"}
    blanks = set("".join(words)) & set("*?_□")
    are_unlike = all(guess in marks and marks[guess] not in blanks for guess in guesses)
    return bool(guesses and blanks) and are_unlike


def _without_bars(rows: list[PaperRow]) -> Iterator[tuple[list[PaperRow], Guesses]]:
    """Yield the rows as they are, if they can all be numbers, and then without bars."""
    under_y = 2
    above_z = len(rows) - 2
    bars = [
        i for i in range(2, len(rows) - 1) if i in (under_y, above_z) and rows[i].is_underscores
    ]
    # Where the digits have spaces between them, a number would be `_ _ _` and never `___`.
    sure_bars = {i for i in bars if rows[i].pitch > 1 and "__" in rows[i].line.text}
    if not sure_bars:
        yield rows, ()
    for how_many in range(len(bars), 0, -1):
        for dropped in combinations(bars, how_many):
            if sure_bars.issubset(dropped):
                kept = [row for i, row in enumerate(rows) if i not in dropped]
                yield kept, (_BAR_OF_UNDERSCORES,)


def _second_factors(rows: list[PaperRow]) -> list[tuple[str, Guesses]]:
    """Return what y may be, the likeliest first: `x34` is 34 after a times sign, or is *34.

    The way in which the puzzle writes its other blanks may settle it.
    """
    y = rows[1]
    mark, rest = y.number[:1], y.number[1:]
    if y.sign == "*":
        return [(y.number, (STAR_AS_SIGN,))]
    if y.sign or mark not in ("x", "*") or not rest:
        return [(y.number, ())]

    elsewhere = rest + "".join(row.number for row in rows if row is not y)
    other_blanks = set(elsewhere) & set("x*?□")
    blanks_look_different = bool(other_blanks) and mark not in other_blanks
    as_blank = (y.number, ())
    if mark == "x":
        as_sign: tuple[str, Guesses] = (rest, ())
        return [as_sign] if blanks_look_different else [as_sign, as_blank]

    as_sign = (rest, (STAR_AS_SIGN,))
    if blanks_look_different and y.pitch > 1:
        return [as_sign]
    if "*" in other_blanks and y.pitch == 1:
        return [as_blank]
    return [as_blank, as_sign]


# Matching the partial products that are written on paper with the digits of y. A digit's place
# counts from the units, which have place 0. For 12 × 304, a puzzle has the partial products 48, 0
# and 36. A writer may leave out the zero row, or write it as 00, and may write the shifting zeros,
# as in 3600.


def partial_readings(rows: list[PaperRow], y: str) -> Iterator[Reading]:
    """Yield each way to read the rows between y and z as a partial product for each digit of y.

    If there is no way, yield them as they are written, so that an error can name what is wrong.
    """
    written = [row.number for row in rows[2:-1]]
    shifts = _shifts(rows)
    placements = _placements(len(written), y, shifts)
    if not placements:
        yield Reading(written)
    for places in placements:
        guesses = ("a zero row put back",) if len(places) < len(y) else ()
        by_place = dict(zip(places, written, strict=True))
        yield _with_zero_rows(by_place, len(y), guesses)

        # A writer who indents the rows has no need of shifting zeros.
        if not shifts and _has_shifting_zeros(by_place):
            cut = {place: word[: len(word) - place] or "0" for place, word in by_place.items()}
            reading = _with_zero_rows(cut, len(y), (*guesses, "the shifting zeros dropped"))
            yield reading._replace(is_a_correction=True)


def _shifts(rows: list[PaperRow]) -> list[float]:
    """Return how many digits to the left of z each partial product ends.

    The list is empty if the indentation says nothing: x, y and z are not lined up at the right,
    or no row is shifted.
    """
    x, y, *partials, z = rows
    shifts = [(z.end - row.end) / z.pitch for row in partials]
    is_lined_up = x.end == y.end == z.end
    return shifts if is_lined_up and any(shifts) else []


def _placements(row_count: int, y: str, shifts: list[float]) -> list[list[int]]:
    """Return each list of places that the written rows may stand for.

    For two rows and y = "3**", they are [1, 2] and [0, 2], as either blank may be the 0.
    """
    if not 0 < row_count <= len(y):
        return []
    every_place = list(range(len(y)))
    if row_count == len(y):
        return [every_place]

    # A digit that cannot be 0 must have a row.
    digits = y[::-1]
    needed = {place for place in every_place if digits[place] in "123456789"}
    needed.add(len(y) - 1)
    if shifts:  # The indentation shows which others have one.
        places = [place for place in every_place if place in needed or place in shifts]
        return [places] if places == shifts else []

    # A writer who leaves out one zero row leaves them all out, so the other rows are for blanks.
    blanks = [place for place in every_place if place not in needed and digits[place] != "0"]
    other_rows = row_count - len(needed)
    if other_rows < 0 or math.comb(len(blanks), other_rows) > MOST_PLACEMENTS:
        return []
    return [sorted([*needed, *others]) for others in combinations(blanks[::-1], other_rows)]


def _has_shifting_zeros(by_place: dict[int, str]) -> bool:
    """Tell whether each row ends in as many zeros as its place, as {0: "48", 2: "3600"} does."""
    for place, word in by_place.items():
        if not (_is_zeros(word) or word[1:].endswith("0" * place)):
            return False
    return max(by_place) > 0


def _with_zero_rows(by_place: dict[int, str], length: int, guesses: Guesses) -> Reading:
    """Return a word for each place, with a single 0 for a missing row or a row of zeros."""
    written = [by_place.get(place, "0") for place in range(length)]
    words = ["0" if _is_zeros(word) else word for word in written]
    if words != written:
        guesses += ("a row of zeros as 0",)
    return Reading(words, guesses)


def _is_zeros(word: str) -> bool:
    return bool(re.fullmatch("0+", word))
