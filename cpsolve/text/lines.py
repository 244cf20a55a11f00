"""From text as people save it to clean, numbered input lines and their words."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

lazy from bs4 import UnicodeDammit

from cpsolve.errors import InputError
from cpsolve.text.phrases import counted, quoted

# These limits let a huge file that is no puzzle be refused quickly.
MAX_WORDS = 500  # more than any legal input line has
MOST_ROWS = 10_000  # in one block, or in one run of input lines with no figures


# One spelling for characters that look alike; the first entry is for the full-width forms.
# Unicode's own NFKC normalization would also read ² and ① as digits.
_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("“”‘’", '"')
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("■☐▢▯◻◼◽◾⬜⬛○◯●〇口囗", "□")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
    | {"【": "[", "】": "]", "〔": "[", "〕": "]", "∗": "*", "✕": "×"}
)
_WORD = re.compile(r"""[^\s,、;|\[\](){}"']+""")
# Empty brackets, such as ( ) or [?], which stand for a blank.
_BOX = re.compile(r"[(\[{<〈《「『⟨]\s*[?_□]?\s*[)\]}>〉》」』⟩]")
_PROSE = re.compile(r"[^\W\d_]{3}|[一-鿿]")  # three letters, or a Chinese character
# A command, the end of a row, a formula between dollar signs, or the & between two cells.
_LATEX = re.compile(
    r"\\(begin|end|hline|times|cdot|square|[Bb]ox|ast|underline|overline|phantom|text|quad)"
    r"|\\\\(?!\w)|\$\$|\$[^$]*[^\s$,;]\$|[\d*?_□]\s?&\s?[-\d*?_□]"
)
_FIGURES = re.compile(r"[#0-9*?_□x×=\s]*")
DATA = re.compile(r"[-+]?[0-9*?_□.]+|None")
DASH = r"-=~‒—―⎯‾¯￣ー\u2500-\u257f"  # the range is the box-drawing characters


class PlacedError(InputError):
    """An error that names an input line."""

    line_number: int
    so_far: str  # what to tell someone who may go on typing


class Incomplete(PlacedError):
    """What has been read is right so far, but more is needed, or may follow."""


@dataclass(frozen=True)
class Entry[P]:
    puzzle: P
    as_read: str = ""  # the puzzle written out, unless it came in the judge's form


class Notes:
    """The one place that reports what was dropped or guessed. Each kind is said once."""

    def __init__(self) -> None:
        self._waiting: dict[str, dict[int, str]] = {}  # by kind, then by input line

    def add(self, kind: str, number: int, message: str) -> None:
        self._waiting.setdefault(kind, {}).setdefault(number, message)

    def take(self) -> list[str]:
        """Return one message for each kind of note that is waiting, and forget them."""
        taken = []
        for lines in self._waiting.values():
            (number, message), *others = lines.items()
            more = f" (and likewise on {counted(len(others), 'more line')})" if others else ""
            taken.append(f"line {number}: {message}{more}")
        self._waiting = {}
        return taken


class SourceLine(NamedTuple):
    """An input line. It knows its number, so that a note or an error can name the place."""

    number: int
    text: str
    notes: Notes

    @property
    def is_bar(self) -> bool:
        """Tell whether it is a drawn stroke, such as `-----` or `|---|---|`."""
        only_punctuation = re.fullmatch(rf"[{DASH}\s|+:]*", self.text)
        return bool(only_punctuation and re.search(f"[{DASH}]", self.text))

    @property
    def is_title(self) -> bool:
        """Tell whether it is prose. If it is mostly numbers, it is data with a typing mistake."""
        parts = words(self.text)
        if not parts:
            return False
        starts_with_a_letter = parts[0][0].isalpha()
        if not (starts_with_a_letter or _PROSE.search(self.text)):
            return False
        numbers = [part for part in parts if DATA.fullmatch(part)]
        return len(numbers) <= len(parts) / 2

    def respelt(self, spellings: Iterable[tuple[str, str]]) -> SourceLine:
        """Return it with each pattern in turn replaced by its plain spelling."""
        text = self.text
        for pattern, plain in spellings:
            text = re.sub(pattern, plain, text)
        return self._replace(text=text)

    def note(self, kind: str, message: str) -> None:
        self.notes.add(kind, self.number, message)

    def skip_as_title(self) -> None:
        self.note("title", f"skipped as a title: {quoted(self.text.strip())}")

    def error(self, message: object, incomplete: bool = False) -> InputError:
        """Return an error that names this place. `incomplete` says that more input may mend it."""
        error = (Incomplete if incomplete else PlacedError)(f"line {self.number}: {message}")
        error.line_number, error.so_far = self.number, f"So far: {message}."
        return error

    def may_go_on(self, reminds: bool = True) -> InputError:
        """Return the error that makes a dialogue wait, although the puzzle could end here."""
        error = Incomplete()
        error.line_number = self.number
        error.so_far = "An empty line ends this puzzle." if reminds else ""
        return error

    def refuse_latex(self, example: str) -> None:
        """Raise an error if it is written in LaTeX. `example` shows what to type instead."""
        if _LATEX.search(self.text):
            raise self.error(f"LaTeX is not read; type it as plain text, such as {example}")


def decode(data: bytes) -> str:
    """Return the text of UTF-8, UTF-16, UTF-32, or what Windows saves in China and in the West."""
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns even of an empty file
    return UnicodeDammit(data, user_encodings=["utf-8", "gb18030", "cp1252"]).unicode_markup or ""


def lines_of(text: str, notes: Notes) -> Iterator[SourceLine]:
    """Split a text into cleaned input lines, whichever system's line endings it has."""
    # A sheet may end in a million empty rows, of which only the first can be open cells.
    text = text[: len(text.rstrip(" \t\r\n,;")) + MOST_ROWS // 2]
    matches = re.finditer(r"([^\r\n]*)(?:\r*\n|\r|\Z)", text)
    return cleaned((match[1] for match in matches), notes)


def cleaned(lines: Iterable[str], notes: Notes, first: int = 1) -> Iterator[SourceLine]:
    """Yield the input lines, numbered from `first`, without comments and code fences.

    Empty ones stay, as they can end a puzzle.
    """
    last_figure = first - 1
    for number, raw in enumerate(lines, first):
        text, sign, comment = raw.translate(_PLAIN).partition("#")
        if sign and _is_part_of_a_number(text, comment):  # it stays, and so it is refused
            text, sign, comment = text + sign + comment, "", ""
        line = SourceLine(number, _BOX.sub("□", text), notes)
        if DATA.search(line.text):
            last_figure = number
        if number - last_figure > MOST_ROWS:
            raise line.error(f"expected at most {MOST_ROWS:,} lines in a row with no figures")
        if sign and _FIGURES.fullmatch(comment) and (text + comment).strip():
            line.note("comment", f"# began a comment, so {quoted(sign + comment)} was not read")
        is_only_a_comment = sign and not text.strip()
        if not is_only_a_comment and not text.startswith("```"):
            yield line


def words(text: str) -> list[str]:
    """Split a text at spaces, commas, brackets and the like: `[1, 2]` gives 1 and 2."""
    return [match[0] for match in word_places(text)]


def word_places(text: str) -> list[re.Match[str]]:
    """Return each word as a match, which also tells where the word stands."""
    return list(islice(_WORD.finditer(text), MAX_WORDS))


def _is_part_of_a_number(before: str, after: str) -> bool:
    """Tell whether a # touches a number, since some people write it for a blank."""
    starts_a_number = DATA.match(after) and _FIGURES.fullmatch(before + after)
    is_a_sheets_error = re.match(r"(N/A|[A-Z/0]+[!?])([,;\t]|\Z)", after)  # #N/A or #DIV/0!
    return bool(starts_a_number or is_a_sheets_error or re.search(r"[0-9*?_□]\Z", before))
