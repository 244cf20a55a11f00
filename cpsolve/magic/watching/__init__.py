"""The page on which `brute`, `rows` and `propagate` search for one square, side by side."""

from collections.abc import Sequence
from itertools import chain

from cpsolve.magic.puzzle import Puzzle, Square
from cpsolve.magic.solving.reasons import why_no_model
from cpsolve.magic.solving.search import Search
from cpsolve.magic.watching import checking, propagation
from cpsolve.study.page import Panel, Watched, page, rules_in_words

LARGEST_SHOWN = 6  # in a larger square, the candidates would be too small to read
MOST_NAMED = 36  # numbers, in the summary
ABOUT = frozendict(
    {
        "brute": "Fill the whole square, and only then check it.",
        "rows": "Check each row as soon as it is full.",
        "propagate": "After each of our guesses, CP-SAT strikes out what can no longer fit.",
    }
)
LEGEND = (
    "Small numbers are candidates. The line at work is framed, and the newest guess is underlined. "
    "Beside each line is its sum, or what it still needs. In a tree, each box is a guess under the "
    "one before it, and its area is the work that it caused. The bold boxes lead to the answer."
)


def watch(puzzles: Sequence[Puzzle], search: Search, full: bool = False) -> Watched:
    """Make the page. With `full`, `propagate` runs to its end."""
    (puzzle,) = puzzles
    square = search.smallest(puzzle)
    answer = tuple(chain(*square.rows)) if square else None
    panels = [Panel(name, about) for name, about in ABOUT.items()]
    no_model = why_no_model(puzzle)
    for panel in panels:
        if no_model:
            panel.note = "Arithmetic shows that there is no square, so no search is needed."
        elif puzzle.order > LARGEST_SHOWN:
            panel.note = f"This search is too large to show, past order {LARGEST_SHOWN}."
        elif search.method.rules and panel.name != "propagate":
            panel.note = "This search has no model, so it cannot take your rules."

    brute, rows, propagate = panels
    story = None if propagate.note else propagation.fill(propagate, puzzle, search, full)
    # The weaker searches are counted and not run. None may seem to get further than a stronger one.
    may_end = story is not None and story.has_ended
    for panel in (rows, brute):
        if story and not panel.note:
            may_end = checking.fill(panel, puzzle, answer, panel is rows, story.visited, may_end)

    searches = sum(bool(panel.frames) for panel in panels)
    summary = [_numbers_and_clues(puzzle), rules_in_words(search.method.rules)]
    summary.append(f"There is {no_model}." if no_model else _outcome(square, searches))
    made = page(_title(puzzle, bool(search.method.rules)), " ".join(summary), LEGEND, panels)
    return Watched(made, square is not None, story.timeout if story else None)


def _title(puzzle: Puzzle, has_rules: bool) -> str:
    variants = "pandiagonal " * puzzle.pandiagonal + "associative " * puzzle.associative
    conditions = ["your clues"] * bool(puzzle.clued_cells) + ["your rules"] * has_rules
    ending = f", with {' and '.join(conditions)}" if conditions else ""
    return f"The search for the smallest {variants}magic square of order {puzzle.order}{ending}"


def _numbers_and_clues(puzzle: Puzzle) -> str:
    numbers = sorted(puzzle.numbers)
    listed = ", ".join(map(str, numbers))
    if numbers == list(range(numbers[0], numbers[0] + len(numbers))) and numbers[1:]:
        listed = f"{numbers[0]} to {numbers[-1]}"
    elif len(numbers) > MOST_NAMED:
        listed = f"{len(numbers)} given ones, from {numbers[0]} to {numbers[-1]}"
    sentences = [f"The numbers are {listed}."]
    if puzzle.pandiagonal:
        sentences.append("The broken diagonals are lines too.")
    if puzzle.associative:
        sentences.append("Any two cells that are opposite across the centre have the same sum.")
    if clues := [f"{puzzle.cell_name(cell)} = {puzzle.clues[cell]}" for cell in puzzle.clued_cells]:
        sentences.append(f"Clues: {', '.join(clues)}.")
    return " ".join(sentences)


def _outcome(square: Square | None, searches: int) -> str:
    found = "There is no such square."
    if square:
        found = f"Each line must add up to {square.magic_sum}."
    if not searches:
        rows = " / ".join(" ".join(map(str, row)) for row in square.rows) if square else ""
        return f"{found} The answer is {rows}." if square else found
    who = "The search fills" if searches == 1 else "Each search fills"
    return f"{found} {who} the cells row by row, and tries the smallest number first."
