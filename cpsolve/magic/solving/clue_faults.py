"""What is wrong with the clues, where arithmetic alone can say. This is how a square is checked."""

from collections import Counter
from collections.abc import Iterable

from cpsolve.errors import Reason
from cpsolve.magic.puzzle import Line, Puzzle
from cpsolve.text.phrases import counted

MOST_NAMED = 4  # lines or numbers in one message; two swapped cells spoil up to four straight lines


def clue_fault(puzzle: Puzzle) -> Reason | None:
    """Return a reason why no square has these clues, or None if a search must decide."""
    return _overused(puzzle) or _wrong_sums(puzzle) or _out_of_reach(puzzle)


def _overused(puzzle: Puzzle) -> Reason | None:
    """Find a number that the clues use more often than it is given."""
    used = Counter(clue for clue in puzzle.clues if clue is not None)
    extra = used - Counter(puzzle.numbers)
    if not extra:
        return None
    text = f"{these_are(extra)} repeated"
    if not puzzle.open_cells:
        text += f", and {these_are(puzzle.unplaced)} missing"
    cells = tuple(cell for cell in puzzle.clued_cells if puzzle.clues[cell] == min(extra))
    return Reason(text, conflict=cells)


def _wrong_sums(puzzle: Puzzle) -> Reason | None:
    """Find the lines that are full, but do not have their sum."""
    full = [line for line in puzzle.lines if not _open_on(puzzle, line)]
    straight = [line for line in full if len(line.cells) == puzzle.order]
    sums = Counter(_sum_of_clues(puzzle, line) for line in straight)
    # One mistyped number changes the total, and so the magic sum. Most lines still show it.
    usual = next((total for total, count in sums.items() if count > puzzle.order + 1), None)
    wrong = []
    for line in full:
        wanted = usual if usual is not None and line in straight else puzzle.sum_of(line)
        if _sum_of_clues(puzzle, line) != wanted:
            wrong.append((line, wanted))
    if not wrong:
        return None
    parts = [
        f"{line.name} sums to {_sum_of_clues(puzzle, line)}, not {wanted}"
        for line, wanted in wrong[:MOST_NAMED]
    ]
    if len(wrong) > MOST_NAMED:
        parts.append(f"{len(wrong) - MOST_NAMED} more are wrong")
    first, _ = wrong[0]
    return Reason("; ".join(parts), conflict=first.cells)


def _out_of_reach(puzzle: Puzzle) -> Reason | None:
    """Find a line whose open cells cannot make up its sum with the numbers that are left."""
    left = puzzle.unplaced
    for line in puzzle.lines:
        size = _open_on(puzzle, line)
        if size in (0, len(line.cells)):
            continue
        need = puzzle.sum_of(line) - _sum_of_clues(puzzle, line)
        if size == 1 and need not in left:
            text = f"{line.name} needs {need} in its open cell, but no {need} is left"
            return Reason(text, conflict=puzzle.clued_cells)
        if not sum(left[:size]) <= need <= sum(left[-size:]):
            cells = counted(size, "open cell")
            text = f"{line.name} needs {need} from its {cells}, which the numbers left cannot give"
            return Reason(text, conflict=puzzle.clued_cells)
    return None


def _open_on(puzzle: Puzzle, line: Line) -> int:
    return sum(puzzle.clues[cell] is None for cell in line.cells)


def _sum_of_clues(puzzle: Puzzle, line: Line) -> int:
    return sum(puzzle.clues[cell] or 0 for cell in line.cells)


def these_are(numbers: Iterable[int]) -> str:
    """Return "3 is" or "3 and 8 are"."""
    words = [str(number) for number in sorted(set(numbers))]
    if len(words) > MOST_NAMED:
        words[MOST_NAMED:] = [f"{len(words) - MOST_NAMED} more"]
    if len(words) == 1:
        return f"{words[0]} is"
    return f"{', '.join(words[:-1])} and {words[-1]} are"
