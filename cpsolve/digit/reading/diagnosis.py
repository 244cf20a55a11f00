"""Naming the cause when an input line holds something that is never read."""

import re

from cpsolve.digit.reading.rows import TIMES, PaperRow
from cpsolve.text.lines import DASH, SourceLine
from cpsolve.text.phrases import quoted

LETTER = re.compile(r"[^\W\d_xX]")  # other than x
_SIGN = re.compile(r"[×=]|(?<!\S)[xX*+](?!\S)")
_DOT = re.compile(r"[·•⋅…]|\.(?!0+(?![0-9*?_□.]))")  # but not the .0 that a spreadsheet adds
_SIGN_AT_THE_END = re.compile(r"[0-9*?_□]+(\s*×|\s+[xX])")  # 47 x

NAMES = frozendict({"+": "an addition", "-": "a subtraction"})  # any other sign divides
LONGEST_ROW = 300  # characters to look at, as the patterns below are slow on very long text

_N = r"[\w*?□.]+"  # a number
_SPACED = r"[\w*?□\s]*"  # a number that may have spaces in it, or nothing
_IN_A_ROW = re.compile(
    rf"""(?:{_N}\s*=\s*)? {_N} \s*([-+÷/:])\s* {_N}.*  # between two numbers
       | ([-÷/]) (?:{_N} | \s{_SPACED})                # before one
       | {_SPACED} ([-+÷/])                            # after one, or alone
       | {_SPACED} ([÷⟌厂]) {_SPACED}                  # a long division""",
    re.VERBOSE,
)
_BESIDE_A_BAR = re.compile(rf"([-+]) +[{DASH}]{{2,}}|[{DASH}]{{2,}} +([-+])")


def refuse_unreadable(pieces: list[list[PaperRow]]) -> None:
    """Raise an error that names the cause, if the pieces of a block hold more than puzzles."""
    rows = [row for piece in pieces for row in piece]
    for i, row in enumerate(rows):
        row.line.refuse_latex("7 x ** = 8*")
        if _is_heading(rows, i):
            raise row.line.error(
                f"{quoted(row.line.text.strip())} looks like a heading; remove it, or put # "
                "before it (letters in a puzzle need --rules)"
            )
    for piece in pieces:
        refuse_others(piece)
    for row in rows:
        text = row.line.text.strip()
        if _DOT.search(text):
            raise row.line.error(
                f"found {quoted(text)}; a dot may be a decimal point, so write * for a blank, "
                "x for times, and whole numbers only"
            )
        if not row.is_number and _SIGN_AT_THE_END.fullmatch(text):
            advice = "write the times sign before the second factor, as in x 6"
            raise row.line.error(f"found {quoted(text)}; {advice}")


def _is_heading(rows: list[PaperRow], i: int) -> bool:
    """Tell whether row i is prose among the puzzles, and not a number written in letters."""
    line = rows[i].line
    if len(LETTER.findall(line.text)) < 2 or not line.is_title or _SIGN.search(line.text):
        return False
    if line.number == 1:  # a title there has been skipped, so this is a puzzle
        return False
    above = rows[max(i - 1, 0) : i]
    below = rows[i + 1 : i + 2]
    if any(LETTER.search(row.line.text) for row in above + below):
        return False
    is_first_factor = any(row.sign in TIMES for row in below)
    # Puzzles in letters use capitals, so capitals are a heading only at the top of a block.
    may_be_a_number = line.text.isupper() and bool(above or not below)
    return not (is_first_factor or may_be_a_number)


def with_division_sign(line: SourceLine, above: list[SourceLine]) -> SourceLine:
    """Turn `12)345` into `12÷345` if it has the bar of a long division above it."""
    has_bar = 0 < len(above) <= 2 and re.fullmatch(rf"\s+[{DASH}_+]+\s*", above[-1].text)
    if has_bar and re.fullmatch(rf"\s*[\w*?□]{_SPACED}[|/)]\s*[\w*?□]{_SPACED}", line.text):
        return line._replace(text=re.sub("[|/)]", "÷", line.text))
    return line


def refuse_others(rows: list[PaperRow]) -> None:
    """Raise an error that names the operation, if the rows are not a multiplication."""
    may_add_or_subtract = (
        len(rows) > 1 and rows[1].sign not in TIMES and not rows[1].number.startswith("x")
    )
    for i, row in enumerate(rows):
        sign = _sign_in(_IN_A_ROW, row.line.text)
        if not sign and may_add_or_subtract:
            sign = _sign_in_the_margin(rows, i)
        if sign:
            name = NAMES.get(sign, "a division")
            raise row.line.error(f"this is {name}, and only multiplications are taken")


def _sign_in_the_margin(rows: list[PaperRow], i: int) -> str:
    """Return the + or - that stands beside row i or under it, or "" if there is none."""
    if i == 0 and rows[0].bar == "-":  # a minus by itself looks like a very short bar
        return "-"
    if _adds(rows, i):
        return "+"
    return _sign_in(_BESIDE_A_BAR, rows[i].bar)


def _sign_in(pattern: re.Pattern[str], text: str) -> str:
    """Return the sign that the pattern captures, or "" if the text does not match."""
    match = pattern.fullmatch(text.strip()[:LONGEST_ROW])
    return "".join(match.groups("")) if match else ""


def _adds(rows: list[PaperRow], i: int) -> bool:
    """Tell whether row i has a plus that makes the rows an addition."""
    if rows[i].sign != "+":
        return False
    if re.match(r"\s*\+\S", rows[0].line.text):  # the writer gives numbers a sign, as in +12
        return False
    if i < 2:
        return True
    if i == len(rows) - 1:
        return False
    # A plus may also stand beside a partial product. A bar under y shows that it does, and so
    # do five rows or more with no bar at all.
    has_bar_under_y = rows[1].bar or rows[2].is_underscores
    is_long_and_bare = len(rows) >= 5 and not any(row.bar for row in rows)
    return not (has_bar_under_y or is_long_and_bare)
