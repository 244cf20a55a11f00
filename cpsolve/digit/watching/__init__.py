"""The page that plays the repair loop: each candidate in its turn, with its solutions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from cpsolve.digit.puzzle import SYMBOLS, Puzzle, Repair, Solution, equation
from cpsolve.digit.solving.by_model import how_many_edited
from cpsolve.digit.solving.reasons import why_no_repair
from cpsolve.digit.solving.search import Search
from cpsolve.errors import TimeLimitError
from cpsolve.study.page import Cell, Frame, Panel, Watched, page, rules_in_words, stop
from cpsolve.study.tree.record import Branch
from cpsolve.text.phrases import counted

# For each number of edits, the first candidates are counted, and so are those before the answer.
FIRST_COUNTED = 100
FIRST_COUNTED_IN_FULL = 20_000  # more would make a page too large for a browser
LAST_COUNTED = 15
SHOWN_OF_A_RUN = 3  # candidates in a row with the same outcome, before the rest are folded
OUTCOMES = ("no solution", "exactly one solution", "two solutions or more")
SUMMARY = (
    "The loop tries 0 edits, then 1 edit, and so on, in dictionary order. CP-SAT counts the "
    "solutions of each candidate, up to two. The first with exactly one is the answer."
)
LEGEND = (
    "An edited character is framed and underlined. In the tree, the area of a box is its share of "
    "the candidates, and the bold boxes lead to the answer."
)


def watch(puzzles: Sequence[Puzzle], search: Search, full: bool = False) -> Watched:
    """Make a page with a panel for each puzzle. With `full`, each candidate is a step."""
    repairs = [search.repair(puzzle) for puzzle in puzzles]
    search.report.progress = "the page shows the search as far as it got"
    panels = []
    timeout = None
    for puzzle, repair in zip(puzzles, repairs, strict=True):
        panel = Panel(str(puzzle), "", puzzle.width + 1, unit="candidate")
        panels.append(panel)
        if repair is None:
            panel.note = f"It has no repair: {why_no_repair(puzzle, search)}."
            continue
        panel.about = f"Its repair takes {counted(repair.edits, 'edit')}."
        try:
            _Loop(panel, puzzle, repair, search, full).play()
        except TimeLimitError as error:
            timeout, panel.tree = error, None
            stop(panel, "Time ran out. To go further, give a longer --time-limit.")
    summary = f"{SUMMARY} {rules_in_words(search.method.rules)}"
    return Watched(page("Repairing a digit puzzle", summary, LEGEND, panels), all(repairs), timeout)


def nth_edited(text: str, edits: int, position: int) -> str:
    """Return the candidate at this position of `textbook.edited`, without listing the others."""
    chosen = ""
    for i, old in enumerate(text):
        for symbol in SYMBOLS:
            edits_left = edits - (symbol != old)
            with_symbol = how_many_edited(len(text) - i - 1, edits_left)
            if position < with_symbol:
                break
            position -= with_symbol
        chosen += symbol
        edits = edits_left
    return chosen


class _Loop:
    def __init__(
        self, panel: Panel, puzzle: Puzzle, repair: Repair, search: Search, full: bool
    ) -> None:
        self._full = full
        self._panel = panel
        self._puzzle = puzzle
        self._repair = repair
        self._search = search
        self._tried = 0

    def play(self) -> None:
        root = self._panel.tree = Branch("", "start", is_on_path=True)
        for edits in range(self._repair.edits + 1):
            level = Branch("", counted(edits, "edit"), is_on_path=edits == self._repair.edits)
            level.nodes = self._tried_with(edits)
            start = f"Try {level.choice}: {counted(self._in_all(edits), 'candidate')}."
            self._show(self._puzzle, start, depth=1)
            level.children = list(self._runs(edits, level.nodes))
            root.children.append(level)
            root.nodes += level.nodes

    def _in_all(self, edits: int) -> int:
        return how_many_edited(len(self._puzzle.characters), edits)

    def _candidate(self, edits: int, position: int) -> Puzzle:
        return self._puzzle.with_characters(nth_edited(self._puzzle.characters, edits, position))

    def _tried_with(self, edits: int) -> int:
        """Return how many candidates with so many edits the loop tries."""
        if edits < self._repair.edits:
            return self._in_all(edits)
        return 1 + bisect_left(
            range(self._in_all(edits)),
            self._repair.puzzle.characters,
            key=lambda position: self._candidate(edits, position).characters,
        )

    def _runs(self, edits: int, tried: int) -> Iterator[Branch]:
        """Show the candidates, and yield a branch for each run of them."""
        first_end = min(tried, FIRST_COUNTED_IN_FULL if self._full else FIRST_COUNTED)
        last_start = max(first_end, tried - LAST_COUNTED) if edits == self._repair.edits else tried
        yield from self._counted_runs(edits, range(first_end))
        if folded := last_start - first_end:
            self._tried += folded
            sentence = f"None of the next {counted(folded, 'candidate')} has exactly one solution."
            self._show(self._candidate(edits, last_start - 1), f"{sentence} This is the last.")
            yield Branch("", "none or several", nodes=folded)
        yield from self._counted_runs(edits, range(last_start, tried))

    def _counted_runs(self, edits: int, positions: range) -> Iterator[Branch]:
        candidates = (self._candidate(edits, position) for position in positions)
        counts = ((each, self._search.by_model.up_to_two(each)) for each in candidates)
        for found, grouped in groupby(counts, key=lambda count: len(count[1])):
            run = []
            for candidate, solutions in grouped:
                run.append(candidate)
                self._tried += 1
                self._show(candidate, _in_words(candidate, solutions), is_answer=found == 1)
            if (folded := len(run) - SHOWN_OF_A_RUN) > 1 and not self._full:
                del self._panel.frames[-folded:]
                sentence = f"The next {folded} candidates also have {OUTCOMES[found]}."
                self._show(run[-1], f"{sentence} This is the last.")
            label = ("none", str(run[0]), "several")[found]
            yield Branch("", label, nodes=len(run), is_cut=found == 0, is_on_path=found == 1)

    def _show(
        self, candidate: Puzzle, sentence: str, depth: int = 2, is_answer: bool = False
    ) -> None:
        """Add a frame with the candidate as it is written on paper."""
        cells = []
        rows = zip(candidate.words, self._puzzle.words, candidate.shifts, strict=True)
        for row, (word, given, shift) in enumerate(rows):
            sign = "×" if row == 1 else "=" if row == len(candidate.words) - 1 else ""
            cells += [Cell(sign), *[Cell()] * (candidate.width - shift - len(word))]
            for new, old in zip(word, given, strict=True):
                kinds = "digit" + " edited" * (new != old) + " answer" * is_answer
                cells.append(Cell(new, kinds))
            cells += [Cell()] * shift
        self._panel.frames.append(Frame(cells, sentence, self._tried, depth, key=()))


def _in_words(candidate: Puzzle, solutions: list[Solution]) -> str:
    sentence = f"{candidate} has {OUTCOMES[len(solutions)]}"
    if not solutions:
        return f"{sentence}."
    ending = "\nThis is the answer." if len(solutions) == 1 else ""
    return f"{sentence}:\n{' and '.join(map(equation, sorted(solutions)))}.{ending}"
