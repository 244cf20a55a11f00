"""The reference: depth-first search (backtracking) in pure Python, with its own edit order."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice

from cpsolve.digit.dfs.reference_tree import Watcher
from cpsolve.digit.puzzle import BLANK, DIGITS, Puzzle, Repair, Solution, multiply, solves
from cpsolve.run import Clock, Report
from cpsolve.solver.listing import Tally, ascending
from cpsolve.study.tree.record import Tree
from cpsolve.text.phrases import counted

# Solutions to sort at a time. To list the 8,291 of `2** 3** *****`, 50, 100 and 200 all took
# 0.2 s or less, so the value matters little.
BATCH = 100


class DepthFirst:
    def __init__(self, clock: Clock, report: Report, tree: Tree | None = None) -> None:
        self._clock = clock
        self._report = report
        self._tree = tree  # it is told of each step of a repair, if someone watches the search

    def repair(self, puzzle: Puzzle) -> Repair | None:
        """Return the first candidate with exactly one solution, at the fewest edits.

        Each set of positions is blanked, and then filled in again in every way.
        """
        text = puzzle.characters
        best: Repair | None = None
        watcher = Watcher(self._tree, puzzle) if self._tree else None

        def refill(draft: str, positions: tuple[int, ...]) -> None:
            """Try each new symbol at each of the positions, which are blank in the draft."""
            nonlocal best
            candidate = puzzle.with_characters(draft)
            if watcher:
                watcher.enter(candidate, positions)
            if best and str(candidate) >= str(best.puzzle):
                if watcher:
                    watcher.sorts_after(best.puzzle)
                return  # a blank sorts first, so filling one in cannot give a better candidate
            if not positions:
                found = self._up_to(2, candidate, DIGITS)
                if watcher:
                    watcher.counted(found)
                if len(found) == 1:
                    best = Repair(candidate, edits, found[0])
            elif self._up_to(1, candidate, DIGITS):  # filling in a blank never adds a solution
                i = positions[0]
                for symbol in sorted({BLANK, *DIGITS} - {text[i]}):
                    refill(draft[:i] + symbol + draft[i + 1 :], positions[1:])
            elif watcher:
                watcher.counted([])

        for edits in range(len(text) + 1):
            if watcher:
                watcher.deepen(edits)
            # Give up if no multiplication has this shape. With long partial products that check
            # is slow, so it waits until the repairs of 0 and 1 edits have been tried.
            if edits == 2 and not any(self._multiplications(puzzle.all_blank(), DIGITS)):
                if watcher:
                    watcher.no_such_shape()
                return None
            self._report.progress = f"trying {counted(edits, 'edit')}"
            self._report.trace(self._report.progress)
            for positions in combinations(range(len(text)), edits):
                draft = "".join(BLANK if i in positions else c for i, c in enumerate(text))
                refill(draft, positions)
            if best:
                break
        return best

    def count(self, puzzle: Puzzle, blanks: str, limit: int | None) -> int:
        return Tally(limit, self._report).count(self._multiplications(puzzle, blanks))

    def solutions(self, puzzle: Puzzle, blanks: str) -> Iterator[Solution]:
        split = partial(Puzzle.fill_first_blank, digits=blanks)
        return ascending(puzzle, partial(self._up_to, blanks=blanks), split, BATCH)

    def _up_to(self, limit: int, puzzle: Puzzle, blanks: str) -> list[Solution]:
        return list(islice(self._multiplications(puzzle, blanks), limit))

    def _multiplications(self, puzzle: Puzzle, blanks: str) -> Iterator[Solution]:
        """Yield each solution, by choosing the digits of x and y from the right.

        Their last i digits fix the last i of every product, so a wrong choice shows early.
        """
        width = max(map(len, puzzle.words[:2]))
        options = [_options(word, width, blanks) for word in puzzle.words]
        x_options, y_options, *partial_options, z_options = options
        x_low, x_high = _extremes(puzzle.words[0])
        y_low, y_high = _extremes(puzzle.words[1])
        z_low, z_high = _extremes(puzzle.words[-1])

        def fill(i: int, x: int, y: int) -> Iterator[Solution]:
            """Yield the solutions in which the last i digits of the factors are x and y."""
            self._report.stats.dfs_nodes += 1
            self._clock.check()
            unit = 10**i
            # Put the smallest and the largest leading digits before x and y, to bound the product.
            least = (x_low // unit * unit + x) * (y_low // unit * unit + y)
            most = (x_high // unit * unit + x) * (y_high // unit * unit + y)
            if least > z_high or most < z_low:
                return
            for j, allowed in enumerate(partial_options[:i]):
                y_digit = y // 10**j % 10
                if not _ends_well(x * y_digit, allowed, i):
                    return

            if i == width:
                solution = multiply(puzzle, x, y)
                if solves(puzzle, solution, blanks):
                    yield solution
                return
            for x_digit in x_options[i]:
                longer_x = x_digit * unit + x
                for y_digit in y_options[i]:
                    longer_y = y_digit * unit + y
                    z_digit = longer_x * longer_y // unit % 10
                    if z_digit in z_options[i]:
                        yield from fill(i + 1, longer_x, longer_y)

        return fill(0, 0, 0)


def _ends_well(value: int, options: list[list[int]], places: int) -> bool:
    """Tell whether each of the value's last digits is among the options for its place."""
    return all(value // 10**i % 10 in options[i] for i in range(places))


def _options(word: str, width: int, blanks: str) -> list[list[int]]:
    """Return the digits that each place may hold, from the units up, padded with zeros to `width`.

    For "*7", a width of 3 and the blanks "012", that is [[7], [1, 2], [0]].
    """
    options = []
    for shown in reversed(word):
        digits = blanks if shown == BLANK else shown
        options.append([int(digit) for digit in digits])
    if len(word) > 1:  # no leading zero
        options[-1] = [digit for digit in options[-1] if digit]
    return options + [[0]] * (width - len(word))


def _extremes(word: str) -> tuple[int, int]:
    """Return the smallest and the largest number that fit the word: 170 and 979 for "*7*"."""
    lowest = "1" + word[1:] if word[0] == BLANK and len(word) > 1 else word
    return int(lowest.replace(BLANK, "0")), int(word.replace(BLANK, "9"))
