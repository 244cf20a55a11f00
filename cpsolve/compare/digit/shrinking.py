"""Making a digit input smaller, so that a failure on it is easier to understand."""

from collections.abc import Iterator, Sequence
from itertools import product

from cpsolve.digit.puzzle import Puzzle

SIMPLEST = Puzzle(("*", "*", "*"))
FEW_CASES = 10  # with more, it takes fewer runs to halve a file than to try each case alone


def smaller_inputs(puzzles: Sequence[Puzzle]) -> Iterator[list[Puzzle]]:
    """Yield legal inputs that are smaller than this one: fewer cases, and then simpler cases."""
    if 1 < len(puzzles) <= FEW_CASES:
        for puzzle in puzzles:
            yield [puzzle]
    # If only the number of cases matters, this one step simplifies them all.
    if any(puzzle != SIMPLEST for puzzle in puzzles):
        yield [SIMPLEST] * len(puzzles)
    yield from _with_fewer_cases(puzzles)
    for i, puzzle in enumerate(puzzles):
        for candidate in sorted(set(_candidates(puzzle)), key=_complexity):
            if _can_replace(puzzle, candidate):
                yield [*puzzles[:i], candidate, *puzzles[i + 1 :]]


def _with_fewer_cases(puzzles: Sequence[Puzzle]) -> Iterator[list[Puzzle]]:
    """Yield the input without each half, then without each quarter, and so on to single cases."""
    length = len(puzzles) // 2
    while length > 0:
        for start in range(0, len(puzzles), length):
            yield [*puzzles[:start], *puzzles[start + length :]]
        length //= 2


def _candidates(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Yield tiny puzzles, then this one with symbols deleted, and then with one symbol changed."""
    for words in product("*12", repeat=3):
        yield Puzzle(words)

    choices = []  # each word may stay as it is, or lose one symbol
    for word in puzzle.words:
        shortened = [word[:i] + word[i + 1 :] for i in range(len(word))]
        choices.append([word, *shortened])
    for words in product(*choices):
        yield Puzzle(words)

    text = str(puzzle)
    for i, old_symbol in enumerate(text):
        if old_symbol != " ":
            for symbol in "*012":
                changed = text[:i] + symbol + text[i + 1 :]
                yield Puzzle(tuple(changed.split()))


def _can_replace(puzzle: Puzzle, candidate: Puzzle) -> bool:
    """Say whether the candidate is legal, has no new leading zero, and is simpler."""
    return (
        "" not in candidate.words
        and _words_with_leading_zero(candidate).issubset(_words_with_leading_zero(puzzle))
        and candidate.lengths_fit
        and _complexity(candidate) < _complexity(puzzle)
    )


def _words_with_leading_zero(puzzle: Puzzle) -> set[int]:
    return {i for i, word in enumerate(puzzle.words) if word.startswith("0")}


def _complexity(puzzle: Puzzle) -> tuple[int, str]:
    """Return a sort key that puts short puzzles first, and then those whose text comes first."""
    return sum(puzzle.shape), str(puzzle)
