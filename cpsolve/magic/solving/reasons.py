"""Why a puzzle has no square. It is already proved that it has none, so this only explains."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from cpsolve.errors import Culprit, Reason, TimeLimitError, WrongFormulation
from cpsolve.magic.puzzle import Puzzle, obstacle
from cpsolve.magic.solving.clue_faults import clue_fault
from cpsolve.magic.solving.search import Search
from cpsolve.methods.method import Method

SECONDS = 2.0  # the most that the search for conflicting clues may add to an answer
SECONDS_IF_NEARLY_FULL = 0.2  # whoever checks a large square wants the verdict at once
SMALL_ORDER = 4  # up to here, every question of that search takes a few milliseconds
MOST_NAMED = 20  # clues in one message

type Exists = Callable[[Puzzle], object]  # true if the puzzle has a square


def why_none(puzzle: Puzzle, search: Search) -> Reason:
    """Return what is to blame: the numbers, some clues, or the user's rules or formulation."""
    fault = clue_fault(puzzle)
    if cause := obstacle(puzzle):
        return _because(fault.text if fault and not puzzle.open_cells else cause)
    search.report.progress = "no square exists; looking for the clues that conflict"
    is_large = puzzle.order > SMALL_ORDER
    is_nearly_full = is_large and len(puzzle.open_cells) <= len(puzzle.clued_cells)
    if fault and is_large:
        puzzle = _narrowed_by_arithmetic(puzzle, fault)
        if is_nearly_full:
            return _because(fault.text, Culprit.PUZZLE, puzzle.clued_cells)
    try:
        if search.method.formulation:
            search.find(puzzle)  # this is checked, as a count of 0 is not
        with search.clock.limited_to(SECONDS_IF_NEARLY_FULL if is_nearly_full else SECONDS):
            cause, culprit, cells = _blame_rules_or_clues(puzzle, search)
    except WrongFormulation as wrong:
        return Reason(str(wrong), Culprit.FORMULATION)
    except TimeLimitError:
        return _because(fault.text if fault else "time ran out before the cause was found")
    return _because(f"{fault.text}; {cause}" if fault else cause, culprit, cells)


def why_no_model(puzzle: Puzzle) -> str | None:
    cause = obstacle(puzzle)
    return cause and str(_because(cause))


def smaller_conflicts(puzzle: Puzzle, exists: Exists) -> Iterator[Puzzle]:
    """Yield the puzzle, and then each time with one clue fewer, as long as it has no square.

    No clue can be dropped from the last one.
    """
    yield puzzle
    for cell in reversed(puzzle.clued_cells):
        without = puzzle.with_clues({cell: None})
        if not exists(without):
            puzzle = without
            yield puzzle


def _narrowed_by_arithmetic(puzzle: Puzzle, fault: Reason) -> Puzzle:
    """Return the puzzle with only as many clues as it takes for arithmetic to rule it out."""
    others = set(puzzle.clued_cells) - set(fault.conflict)
    alone = puzzle.with_clues(dict.fromkeys(others))
    start = alone if clue_fault(alone) else puzzle
    *_, smallest = smaller_conflicts(start, lambda each: clue_fault(each) is None)
    return smallest


def _blame_rules_or_clues(puzzle: Puzzle, search: Search) -> Reason:
    """Find the clues that conflict, with each other or with the user's rules."""
    method = search.method
    name = "auto" if method.formulation else method.name
    if method.rules and search.using(Method()).find(puzzle):
        cells, clues, _ = _conflict(puzzle, search.using(Method(name, rules=method.rules)).find)
        if cells:
            return Reason(f"the rules conflict with {clues}", Culprit.RULES, cells)
        return Reason("there are squares of these numbers, but none obeys the rules", Culprit.RULES)
    cells, clues, is_minimal = _conflict(puzzle, search.using(Method(name)).find)
    if len(cells) > 1 and is_minimal:
        return Reason(f"these clues conflict: {clues}", Culprit.PUZZLE, cells)
    if cells:
        return Reason(f"none has {clues}", Culprit.PUZZLE, cells)
    return Reason("no arrangement of these numbers has equal sums on every line")


def _conflict(puzzle: Puzzle, exists: Exists) -> tuple[tuple[int, ...], str, bool]:
    """Return the cells of conflicting clues, the same in words, and whether all are needed."""
    is_minimal = False
    with suppress(TimeLimitError):
        for smaller in smaller_conflicts(puzzle, exists):
            puzzle = smaller
        is_minimal = True
    cells = puzzle.clued_cells
    words = [f"{puzzle.clues[cell]} at {puzzle.place(cell)}" for cell in cells[:MOST_NAMED]]
    if len(cells) > MOST_NAMED:
        words.append(f"and {len(cells) - MOST_NAMED} more")
    caution = "" if is_minimal else " (time ran out, so some of these may not be needed)"
    return cells, "; ".join(words) + caution, is_minimal


def _because(cause: str, culprit: Culprit = Culprit.PUZZLE, cells: tuple[int, ...] = ()) -> Reason:
    return Reason(f"no magic square: {cause}", culprit, cells)
