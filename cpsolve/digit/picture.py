"""Multiplications drawn as on paper: as given, repaired, and solved."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from cpsolve.statuses import SolveStatus
from cpsolve.text import svg
from cpsolve.text.phrases import counted

if TYPE_CHECKING:
    from cpsolve.digit.puzzle import Puzzle, Repair

WIDTH, HEIGHT = 28, 36  # of a character, in pixels
HEADING = 28  # the height of a panel's heading
GAP = 32  # between two panels


class Case(NamedTuple):
    heading: str
    given: Puzzle
    outcome: Repair | str  # or the status of a case that has no answer


def draw(cases: Iterable[Case]) -> str:
    """Return an SVG picture with a row of panels for each case."""
    shapes = []
    full_width = 0
    y = 0
    for heading, given, outcome in cases:
        width = (max(2, given.width) + 1) * WIDTH
        panels = [_panel(heading, given, given, given)]
        if isinstance(outcome, str):
            ink = svg.IMPOSSIBLE.ink if outcome == SolveStatus.INFEASIBLE else svg.MUTED
            middle = HEADING + len(given.words) * HEIGHT / 2
            panels.append([svg.text(0, middle, outcome, 14, ink, text_anchor="start")])
        else:
            repaired = outcome.puzzle
            solved = given.with_characters("".join(map(str, outcome.solution)))
            if outcome.edits:
                panels.append(_panel(counted(outcome.edits, "edit"), repaired, given, repaired))
            panels.append(_panel("Solution", solved, given, repaired))
        for i, panel in enumerate(panels):
            shapes += svg.moved(i * (width + GAP), y, panel)
        full_width = max(full_width, len(panels) * (width + GAP) - GAP)
        y += HEADING + len(given.words) * HEIGHT + GAP
    return svg.document("Digit puzzles and their solutions", full_width, y - GAP, shapes)


def _panel(heading: str, shown: Puzzle, given: Puzzle, repaired: Puzzle) -> list[str]:
    """Draw `shown`, coloured by whether each character was edited, blank or given."""
    right = (max(2, shown.width) + 1) * WIDTH
    shapes = [svg.text(right, 8, heading, 14, svg.MUTED, text_anchor="end")]
    shapes.append(svg.text(WIDTH / 2, HEADING + 1.5 * HEIGHT, "×"))
    for row in sorted({2, len(shown.words) - 1}):
        shapes.append(svg.line(0, HEADING + row * HEIGHT, right, HEADING + row * HEIGHT))
    for row, (word, shift) in enumerate(zip(shown.words, shown.shifts, strict=True)):
        for i, character in enumerate(word):
            x = right - (shift + len(word) - i) * WIDTH
            y = HEADING + row * HEIGHT
            before, after = given.words[row][i], repaired.words[row][i]
            if before != after:
                look = svg.EDITED
            elif before.isdigit():
                look = svg.GIVEN
            else:
                look = svg.FOUND
            digit = character if character.isdigit() else None
            shapes += svg.cell(x + 2, y + 4, WIDTH - 4, HEIGHT - 8, digit, look)
    return shapes
