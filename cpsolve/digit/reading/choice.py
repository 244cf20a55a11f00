"""Choosing among the ways in which some input lines can be read as a multiplication.

The literal reading takes the text as it stands. Any other makes guesses, and a note tells the user.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from cpsolve.digit.dfs.reference import DepthFirst
from cpsolve.digit.puzzle import BLANK, DIGITS, Puzzle, make_puzzle
from cpsolve.errors import InputError
from cpsolve.run import Clock, Report
from cpsolve.text.lines import SourceLine
from cpsolve.text.phrases import quoted

# After so many nodes, about a second's work, a reading counts as solvable. A limit on the time
# would let the machine decide what an input means.
NODES_A_READING = 300_000

X_AS_BLANK = "x as a blank"
STAR_AS_SIGN = "* as the times sign"

_NUMBER = re.compile(r"\+?([0-9*?_□]+)(?:\.0+)?")  # a spreadsheet may add the sign and decimals

type Guesses = tuple[str, ...]  # such as ("x as a blank",)


class Options(NamedTuple):
    """The options of a call that bear on how its puzzles are read."""

    clock: Clock
    to_repair: bool = False
    has_rules: bool = False

    def fault_in(self, word: str, words: list[str]) -> str | None:
        """Say why one of a puzzle's words is not a number, or return None if it is one."""
        if _NUMBER.fullmatch(word):
            return None
        fault = f"expected digits and *, found {quoted(word)}"
        if "#" in word:
            return f"{fault}; write * for a blank, and put a space before a comment"
        if not any(character.isalpha() for character in word):
            return fault
        starred = re.sub(r"[^\W\d]", BLANK, " ".join(words))
        advice = f"each letter is typed as *: {quoted(starred)}"
        if self.has_rules:
            return f"{fault}; {advice}"
        return f"{fault}; letters need --rules, and {advice}"


class Reading(NamedTuple):
    words: list[str]  # such as ["7", "**", "8*"]
    guesses: Guesses = ()  # none in the literal reading
    is_a_correction: bool = False  # whether it replaces a literal reading that has no solution
    is_likelier: bool = False  # whether it replaces that reading unless only that has a solution

    @property
    def guessed(self) -> str:
        return " and ".join(self.guesses)


def choose(readings: list[Reading], line: SourceLine, options: Options) -> Puzzle:
    """Return the puzzle that the writer meant, and leave a note if that took a guess.

    It is the literal reading if its lengths are possible, or else the one guess with a solution.
    """
    puzzles = _puzzles(readings, line, options)
    first = next(iter(puzzles))
    is_literal = not puzzles[first].guesses
    possible = {puzzle: reading for puzzle, reading in puzzles.items() if puzzle.lengths_fit}
    solvable = cache(partial(_may_have_a_solution, clock=options.clock))

    if not possible or list(possible) == [first]:
        best = first
    elif is_literal and first in possible:
        best = _literal_or_its_correction(possible, solvable, line)
    else:
        likely = list(islice(filter(solvable, possible), 2))  # two are already too many
        if not likely:
            likely = [first] if is_literal else list(possible)
        if len(likely) > 1:
            either = f"this may be {quoted(str(likely[0]))} or {quoted(str(likely[1]))}"
            raise line.error(f"{either}; write the one that you mean on one line")
        best = likely[0]

    if guessed := puzzles[best].guessed:
        line.note(guessed, f"read with {guessed}, as {best}")
    return best


def _literal_or_its_correction(
    possible: dict[Puzzle, Reading], solvable: Callable[[Puzzle], bool], line: SourceLine
) -> Puzzle:
    """Return the literal reading, which is the first, unless only a correction has a solution.

    If only some other guess has a solution, raise an error. A note names one that is as good.
    """
    literal, *others = possible
    for other in others:
        reading = possible[other]
        if (
            reading.is_likelier or (reading.is_a_correction and not solvable(literal))
        ) and solvable(other):
            return other
        if reading.is_likelier and not solvable(literal):
            return other
    for other in others:
        guessed = possible[other].guessed
        if solvable(other) and not solvable(literal):
            either = f"this may be {_described(literal)} or, with {guessed}, {other}"
            raise line.error(
                f"{either}; write the one that you mean on one line, with ? for a blank"
            )
        if solvable(other) or not solvable(literal):
            line.note(guessed, f"read as {_described(literal)}; with {guessed} it is {other}")
            break
    return literal


def _puzzles(readings: list[Reading], line: SourceLine, options: Options) -> dict[Puzzle, Reading]:
    """Map each puzzle to the first reading that gives it. If none does, raise the first fault."""
    puzzles: dict[Puzzle, Reading] = {}
    faults = []
    for reading in readings:
        try:
            puzzles.setdefault(_puzzle(reading.words, options), reading)
        except InputError as fault:
            faults.append(fault)
    if not puzzles:
        raise line.error(faults[0])
    return puzzles


def _puzzle(words: list[str], options: Options) -> Puzzle:
    for word in words:
        if fault := options.fault_in(word, words):
            raise InputError(fault)
    masked = [re.sub("[?_□]", BLANK, _NUMBER.sub(r"\1", word)) for word in words]
    return make_puzzle(masked, options.to_repair)


class _TooHard(Exception):
    pass


@dataclass
class _Allowance(Clock):
    """A clock that also runs out after so many nodes. The search checks it once at each."""

    clock: Clock
    nodes: int

    def check(self) -> None:
        self.clock.check()
        self.nodes -= 1
        if self.nodes < 0:
            raise _TooHard


def _may_have_a_solution(puzzle: Puzzle, clock: Clock) -> bool:
    """Return False only if a brief search proves that there is no solution."""
    search = DepthFirst(_Allowance(clock, NODES_A_READING), Report())
    try:
        return search.count(puzzle, DIGITS, limit=1) > 0
    except _TooHard:
        return True


def _described(puzzle: Puzzle) -> str:
    if not puzzle.partials:
        return f"{puzzle} (x, y and z)"
    partials = "a partial product" if len(puzzle.partials) == 1 else "partial products"
    return f"{puzzle} (x, y, {partials} and z)"
