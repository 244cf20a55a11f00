"""Why a puzzle has no solution, or no repair."""

from itertools import product

from cpsolve.digit.puzzle import BLANK, DIGITS, NO_SUCH_SHAPE, Puzzle
from cpsolve.digit.solving.search import Search
from cpsolve.errors import Culprit, Reason, TimeLimitError, WrongFormulation
from cpsolve.methods.method import Method


def why_no_solution(puzzle: Puzzle, search: Search, blanks: str) -> Reason:
    return _user_code(puzzle, search, blanks) or Reason("no multiplication fits the puzzle")


def why_no_repair(puzzle: Puzzle, search: Search) -> Reason:
    """Say why the shape has no multiplication: any one, written out, would be a repair."""
    return _user_code(puzzle.all_blank(), search, DIGITS) or Reason(NO_SUCH_SHAPE)


def why_no_model(puzzle: Puzzle) -> str | None:
    return None if puzzle.lengths_fit else f"{puzzle}: {NO_SUCH_SHAPE}"


def with_leading_zero(puzzle: Puzzle, search: Search) -> str | None:
    """Return a multiplication that would solve the puzzle if a number could start with 0."""
    if puzzle.partials:
        return None
    x, y, z = puzzle.words
    if _may_be_zero(z) and (_may_be_zero(x) or _may_be_zero(y)):
        x, y, z = (word.replace(BLANK, "0") for word in puzzle.words)
        return f"{x} × {y} = {z}"
    for words in product(*map(_without_leading_zeros, puzzle.words)):
        if words != puzzle.words:
            for solution in search.solutions(Puzzle(words), limit=1):
                x, y, z = map(str.zfill, map(str, solution), puzzle.shape, strict=True)
                return f"{x} × {y} = {z}"
    return None


def _may_be_zero(word: str) -> bool:
    return not word.strip(BLANK + "0")


def _without_leading_zeros(word: str) -> list[str]:
    """Return the word, and what is left of it if its first one or two digits are 0."""
    return [word[i:] for i in range(min(len(word), 3)) if _may_be_zero(word[:i])]


def _user_code(puzzle: Puzzle, search: Search, blanks: str) -> Reason | None:
    """Return the reason if it lies in the user's formulation or rules, and None otherwise."""
    method = search.method
    try:
        if method.formulation:
            list(search.solutions(puzzle, blanks, 1))  # this is checked, as a count of 0 is not
        if method.rules and search.using(Method()).count(puzzle, blanks, 1):
            return Reason("there are such multiplications, but none obeys the rules", Culprit.RULES)
    except WrongFormulation as wrong:
        return Reason(str(wrong), Culprit.FORMULATION)
    except TimeLimitError:
        return Reason("time ran out before the cause was found")
    return None
