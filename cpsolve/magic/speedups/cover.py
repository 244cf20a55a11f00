"""A complete search for squares that are rare: their lines as an exact cover.

Every line of a magic square is a candidate line. The rows share out the numbers, and so do the
columns. Each row meets each column in one number, and so does each diagonal. The search chooses
lines on those terms, as Knuth's Algorithm X would, without putting them in order. `arrangements`
then makes squares of them. It misses none, so finding none is a proof under any user's rules too.

Leaving out the order saves a factor of (n!)². See Knuth, "Dancing links", 2000.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

from cpsolve.magic.puzzle import Grid, Line, Puzzle
from cpsolve.magic.speedups.candidate_lines import CandidateLines, LineSet, NumberSet, members
from cpsolve.magic.speedups.question import Found, Impossible, Outcomes, Paused, Question, Smallest
from cpsolve.magic.speedups.wide_cover import Lines, WideCover

COVER = "the exact cover"
ROWS = 0
COLUMNS = 1
FAMILIES = (ROWS, COLUMNS)
STEP = 100  # nodes between two chances to stop; it sets only how soon a time limit is noticed
# Until this many lines are chosen, every number is weighed for a branch. At order 6, doing so never
# took 1.3 times as long, and doing so always took 1.2 times.
SHALLOW = 5
WIDE = range(400, 3000)  # a node with so many candidate rows and columns goes to NumPy
# But not before a search has taken so many nodes. Without that, 36 primes took 4 times as long.
EASY_NODES = 1500
FEW_TWINS = 3  # NumPy tells equal numbers apart, so each pair of them doubles its work
ENUMERATION = "full enumeration"
TOO_MANY = 5000  # squares; more show that the numbers have a pattern, and the estimate is wrong
PROBES = 4  # short exact cover searches in the first slice; with 1, order 6 took 1.2 times as long


class Node(NamedTuple):
    """What is left to a search, once some lines have been chosen."""

    candidates: tuple[LineSet, LineSet]  # those that can still be rows, and columns
    uncovered: tuple[NumberSet, NumberSet]  # the numbers that are in no row yet, and in no column
    main: LineSet  # those that can still be the main diagonal
    anti: LineSet
    twins: NumberSet  # bit i: numbers i - 1 and i are equal, and nothing tells them apart yet


class Cover:
    """One search, in an order that depends on `rng`."""

    def __init__(self, candidates: CandidateLines, puzzle: Puzzle, rng: Random) -> None:
        self._all = candidates
        self._puzzle = puzzle
        self._rng = rng
        self._chosen: tuple[list[NumberSet], list[NumberSet]] = ([], [])
        self._nodes = 0

        self._clues: dict[int, int] = {}  # for each cell with a clue, the place of its number
        for cell in puzzle.clued_cells:
            copies = [i for i, value in enumerate(candidates.values) if value == puzzle.clues[cell]]
            self._clues[cell] = next(i for i in copies if i not in self._clues.values())
        self._clued: NumberSet = sum(1 << i for i in self._clues.values())

        n = puzzle.order
        self._families = (puzzle.lines[:n], puzzle.lines[n : 2 * n])
        # A row or column that has clues can be recognised by them, so its place is known.
        self._places: list[dict[NumberSet, int]] = []
        for family in self._families:
            clues_on = [self._clues_on(line) for line in family]
            self._places.append({clues: place for place, clues in enumerate(clues_on) if clues})
        # One clue from each such line makes a good number to branch on.
        self._anchors = [sum(map(_lowest, places)) for places in self._places]

    def search(self) -> Iterator[Found | Paused | Impossible]:
        """Yield each square at least once, then `Impossible`. `Paused` is a chance to stop."""
        n = self._puzzle.order
        values = self._all.values
        twins = sum(1 << i for i in range(1, n * n) if values[i] == values[i - 1])
        twins &= ~(self._clued | self._clued << 1)  # a clue is told apart by its cell
        everything = (1 << n * n) - 1
        rows, columns = self._families
        root = Node(
            candidates=(self._fitting(*rows), self._fitting(*columns)),
            uncovered=(everything, everything),
            main=self._fitting(self._puzzle.lines[2 * n]),
            anti=self._fitting(self._puzzle.lines[2 * n + 1]),
            twins=twins,
        )
        yield from self._extend(root)
        yield Impossible(COVER)

    def _extend(self, node: Node) -> Iterator[Found | Paused]:
        """Try each way to cover one more number, and go on from there."""
        family, options = self._branch(node)
        if not options:
            return
        if self._suits_numpy(node):
            yield from self._extend_widely(node)
            return
        parallel = node.candidates[family]
        crossing = node.candidates[1 - family]
        is_first_line = not (self._clues or any(self._chosen))
        order = members(options)
        if self._depth() < SHALLOW:  # deeper down, the order hardly matters
            self._rng.shuffle(order)
        for j in order:
            line = self._all.lines[j]
            if line & node.twins & ~(line << 1):
                continue  # it has a number but not its earlier twin, so it repeats another line
            self._nodes += 1
            if self._nodes % STEP == 0:
                yield Paused()
            if is_first_line:
                crossing &= ~(1 << j)  # later squares with this as a column are just transposes
            child = self._child(node, family, line, parallel, crossing)
            if child is None:
                continue
            self._chosen[family].append(line)
            if child.uncovered == (0, 0):
                yield from self._squares(self._chosen, child.main, child.anti)
            else:
                yield from self._extend(child)
            self._chosen[family].pop()

    def _suits_numpy(self, node: Node) -> bool:
        if self._nodes <= EASY_NODES or self._depth() == 0 or node.twins.bit_count() > FEW_TWINS:
            return False
        return sum(each.bit_count() for each in node.candidates) in WIDE

    def _extend_widely(self, node: Node) -> Iterator[Found | Paused]:
        """Do what `_extend` does, for the whole subtree at once."""
        sets = [*node.candidates, node.main, node.anti]
        kinds = [[self._all.lines[j] for j in members(each)] for each in sets]
        for lines in WideCover(kinds, len(self._all.values)).completions(node.uncovered):
            if lines is None:
                yield Paused()
                continue
            rows, columns = lines
            crossing = self._all.every
            for line in rows + columns:
                crossing &= self._all.meeting(line)[1]
            chosen = (self._chosen[ROWS] + rows, self._chosen[COLUMNS] + columns)
            yield from self._squares(chosen, node.main & crossing, node.anti & crossing)

    def _child(
        self, node: Node, family: int, line: NumberSet, parallel: LineSet, crossing: LineSet
    ) -> Node | None:
        """Return what is left once the line is chosen, or None if a diagonal has no candidate."""
        apart, meeting_once = self._all.meeting(line)
        main = node.main & meeting_once
        anti = node.anti & meeting_once
        if main and anti and line & self._clued:
            main, anti = self._diagonals_at_crossings(line, family, main, anti)
        if not (main and anti):
            return None
        parallel &= apart
        crossing &= meeting_once
        in_no_row, in_no_column = node.uncovered
        twins = node.twins & ~(line ^ (line << 1))  # twins stay so if it has both or neither
        if family == ROWS:
            return Node((parallel, crossing), (in_no_row ^ line, in_no_column), main, anti, twins)
        return Node((crossing, parallel), (in_no_row, in_no_column ^ line), main, anti, twins)

    def _branch(self, node: Node) -> tuple[int, LineSet]:
        """Return a family, and the lines that can cover its scarcest number: none at a dead end."""
        fewest = math.inf
        best = (ROWS, 0)
        is_shallow = self._depth() < SHALLOW
        for family in FAMILIES:
            uncovered = node.uncovered[family]
            candidates = node.candidates[family]
            weighed = uncovered
            if uncovered and not is_shallow:  # the extreme numbers are mostly the scarcest
                highest = 1 << (uncovered.bit_length() - 1)
                weighed &= self._anchors[family] | _lowest(uncovered) | highest
            for holding in self._all.holding_each(weighed, node.twins & uncovered):
                options = candidates & holding
                count = options.bit_count()
                if count < fewest:
                    if count <= 1:  # a dead end, or nothing to choose: no need to look further
                        return family, options
                    fewest = count
                    best = (family, options)
        return best

    def _diagonals_at_crossings(
        self, line: NumberSet, family: int, main: LineSet, anti: LineSet
    ) -> tuple[LineSet, LineSet]:
        """Narrow the diagonals. Where two lines with known places cross, the cell is known too."""
        place = self._places[family].get(line & self._clued)
        if place is None:
            return main, anti
        for other in self._chosen[1 - family]:
            other_place = self._places[1 - family].get(other & self._clued)
            if other_place is not None:
                holding = self._all.holding[(line & other).bit_length() - 1]
                main &= holding if place == other_place else ~holding
                anti &= holding if place + other_place == self._puzzle.order - 1 else ~holding
        return main, anti

    def _squares(self, chosen: Lines, main: LineSet, anti: LineSet) -> Iterator[Found | Paused]:
        """Yield the squares that the chosen rows and columns make with these diagonals."""
        if (main | anti).bit_count() < min(2, self._puzzle.order):
            return
        mains = [self._all.lines[j] for j in members(main)]
        antis = [self._all.lines[j] for j in members(anti)]
        # With no clues the transposes were skipped, so they are added back here.
        ways = [chosen] if self._clues else [chosen, chosen[::-1]]
        for rows, columns in ways:
            for diagonal in mains:
                yield Paused()
                for grid in arrangements(rows, columns, diagonal, antis):
                    if all(grid[cell] == i for cell, i in self._clues.items()):
                        yield Found(tuple(self._all.values[i] for i in grid), COVER)

    def _depth(self) -> int:
        return len(self._chosen[ROWS]) + len(self._chosen[COLUMNS])

    def _clues_on(self, line: Line) -> NumberSet:
        return sum(1 << self._clues[cell] for cell in line.cells if cell in self._clues)

    def _fitting(self, *lines: Line) -> LineSet:
        """Return the candidates that hold all the clues of one of these lines, and no others."""
        fitting = 0
        for line in lines:
            candidates = self._all.every
            for cell, i in self._clues.items():
                holding = self._all.holding[i]
                candidates &= holding if cell in line.cells else ~holding
            fitting |= candidates
        return fitting


def _lowest(numbers: NumberSet) -> NumberSet:
    return numbers & -numbers


def by_full_enumeration(q: Question, goal: Puzzle, lines: CandidateLines) -> Outcomes:
    """Look at every square of the goal and keep the least, unless there are too many."""
    least: Grid | None = None
    seen = 0
    for outcome in Cover(lines, goal, q.context.rng).search():
        q.context.solver.clock.check()
        if isinstance(outcome, Found):
            seen += 1
            if seen == TOO_MANY:
                return
            is_better = least is None or outcome.square < least
            if is_better and q.context.accepts(goal, outcome.square):
                least = outcome.square
    yield Impossible(ENUMERATION) if least is None else Smallest(least, ENUMERATION)


def by_exact_cover(q: Question, lines: CandidateLines) -> Outcomes:
    """Run one search to its end. Short ones in other orders help where it is stuck."""
    thorough = Cover(lines, q.puzzle, q.context.rng).search()
    for doublings in count():
        for _ in range(PROBES * 2**doublings):
            probe = Cover(lines, q.puzzle, q.context.rng).search()
            for search, steps in ((thorough, 30), (probe, 10)):
                for outcome in islice(search, steps):
                    q.context.solver.clock.check()
                    if not isinstance(outcome, Paused):
                        yield outcome
        yield Paused()


# Putting unordered rows, columns and diagonals in their places. Assumes that each
# row meets each column, and each diagonal, once. A diagonal then pairs each row with a column. Row
# i meets the main diagonal in column i and the other in column n - 1 - i, so the two pairings must
# put the rows in couples that swap their columns. Each couple takes a place and its mirror image,
# and every such choice is a square.


def arrangements(
    rows: Sequence[NumberSet],
    columns: Sequence[NumberSet],
    main: NumberSet,
    antis: Sequence[NumberSet],
) -> Iterator[list[int]]:
    """Yield each square that these lines make, as the place of the number in every cell."""

    def pairing(diagonal: NumberSet) -> dict[NumberSet, NumberSet]:
        """Pair each row with the column in which it meets the diagonal."""
        return {row: column for row in rows for column in columns if row & column & diagonal}

    column_of = pairing(main)
    row_of = {column: row for row, column in column_of.items()}
    for anti in antis:
        if (main & anti).bit_count() != len(rows) % 2:  # they share the centre, if there is one
            continue
        partner = {row: row_of[column] for row, column in pairing(anti).items()}
        if all(partner[partner[row]] == row for row in rows):
            for order in _mirrored(list(rows), partner):
                columns_in_order = [column_of[row] for row in order]
                crossings = [row & column for row in order for column in columns_in_order]
                yield [crossing.bit_length() - 1 for crossing in crossings]


def _mirrored(
    rows: list[NumberSet], partner: Mapping[NumberSet, NumberSet]
) -> Iterator[list[NumberSet]]:
    """Yield every order of the rows in which partners stand opposite each other."""
    if len(rows) <= 1:
        yield rows
    for row in rows:
        if partner[row] != row:
            inner = [other for other in rows if other not in (row, partner[row])]
            for middle in _mirrored(inner, partner):
                yield [row, *middle, partner[row]]
