"""The model for numbers that seldom hit the magic sum: each line picks a listed subset.

Assumes nothing: the list is complete or is not given, so it has just the textbook model's squares.

Where the numbers are widely spread, bounds on sums say almost nothing, but a SAT solver is good at
choosing sets. For the listing, see Horowitz and Sahni, "Computing partitions with applications to
the knapsack problem", 1974.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpsolve.magic.puzzle import Line, Puzzle
from cpsolve.magic.textbook import Encoding, Holds, add_cells, add_sums, add_uses
from cpsolve.run import Clock
from cpsolve.solver import lexicographic

type Subset = tuple[int, ...]  # ascending, with repeats
type Choice = dict[Subset, IntVar]  # how often each subset is chosen

MOST_IN_A_SUBSET = 8  # order 9 would mean 25 million half subsets


def encode(model: CpModel, puzzle: Puzzle, listed: Sequence[Subset]) -> Encoding:
    """Add the model. It minimises the cells' ranks, which sort alike but have smaller weights."""
    x = add_cells(model, puzzle)
    holds = add_uses(model, puzzle)
    ranks = [add_value_and_rank(model, x[cell], b) for cell, b in holds.items()]
    add_sums(model, puzzle, x, puzzle.lines)

    n = puzzle.order
    lines = puzzle.lines
    copies = Counter(puzzle.numbers)
    families = {"rows": lines[:n], "columns": lines[n : 2 * n], "diagonals": lines[2 * n :][:2]}
    together = defaultdict(list)
    for name, family in families.items():
        picks = [add_pick(model, puzzle, line, listed, holds) for line in family]
        used = add_family(model, puzzle, name, picks)
        if name != "diagonals":
            for value, count in _appearances(copies, used).items():
                model.add(count == copies[value]).with_name(f"{name} with {value}")
        for subset in listed:
            for pair in combinations(subset, 2):
                together[pair].append(used[subset])

    # Two cells share at most one line.
    for (a, b), sharing in together.items():
        most = math.comb(copies[a], 2) if a == b else copies[a] * copies[b]
        model.add(LinearExpr.sum(sharing) <= most).with_name(f"lines with {a} and {b}")
    return Encoding(x, lexicographic.stages(ranks, most=n))


def add_value_and_rank(model: CpModel, cell: IntVar, b: dict[int, IntVar]) -> IntVar:
    """Tie the cell to its Booleans, and return its rank: 0 for the smallest value, and so on."""
    rank = model.new_int_var(0, len(b) - 1, f"rank({cell})")
    model.add_exactly_one(b.values()).with_name(f"one value in {cell}")
    model.add(cell == sum(v * b[v] for v in b)).with_name(f"value of {cell}")
    model.add(rank == sum(i * b[v] for i, v in enumerate(b))).with_name(f"rank of {cell}")
    return rank


def add_pick(
    model: CpModel, puzzle: Puzzle, line: Line, listed: Sequence[Subset], holds: Holds
) -> Choice:
    """Make the line pick one subset, and make its cells hold just those values."""
    pick = {subset: model.new_bool_var(f"[{line.name}={_braces(subset)}]") for subset in listed}
    model.add_exactly_one(pick.values()).with_name(f"subset of {line.name}")
    clues = [puzzle.clues[cell] for cell in line.cells]
    for value, count in _appearances(puzzle.numbers, pick).items():
        held = LinearExpr.sum([holds[cell][value] for cell in line.cells if cell in holds])
        model.add(held + clues.count(value) == count).with_name(f"{value} in {line.name}")
    return pick


def add_family(model: CpModel, puzzle: Puzzle, name: str, picks: list[Choice]) -> Choice:
    """Total the picks, so that what the solver learns holds for every order of the lines."""
    used = {}
    for subset in picks[0]:
        most = min(puzzle.numbers.count(value) // subset.count(value) for value in subset)
        most = 2 if name == "diagonals" else most  # only they can share a cell
        used[subset] = model.new_int_var(0, most, f"{name}{_braces(subset)}")
        picked = LinearExpr.sum([pick[subset] for pick in picks])
        model.add(picked == used[subset]).with_name(f"{name} made of {_braces(subset)}")
    return used


def _appearances(values: Iterable[int], choice: Choice) -> dict[int, LinearExpr]:
    """Return, for each value, how often the chosen subsets hold it."""
    terms: dict[int, list[IntVar]] = {value: [] for value in sorted(values)}
    for subset, variable in choice.items():
        for value in subset:
            terms[value].append(variable)
    return {value: LinearExpr.sum(variables) for value, variables in terms.items()}


def _braces(subset: Subset) -> str:
    return "{" + ",".join(map(str, subset)) + "}"


def magic_subsets(puzzle: Puzzle, most: int, clock: Clock) -> list[Subset] | None:
    """Return every subset that could fill a line, or None if there are over `most`."""
    if puzzle.order > MOST_IN_A_SUBSET:
        return None
    found = sorted(islice(_meet_in_the_middle(puzzle, clock), most + 1))
    return found if len(found) <= most else None


def _meet_in_the_middle(puzzle: Puzzle, clock: Clock) -> Iterator[Subset]:
    """Join each possible upper half of a subset to the lower halves that complete its sum."""
    n = puzzle.order
    numbers = sorted(puzzle.numbers)
    available = Counter(puzzle.numbers)
    magic_sum = puzzle.total // n

    def halves(size: int) -> Iterator[Subset]:
        # With repeats, a half comes up again only after a larger one.
        last = None
        for half in combinations(numbers, size):
            if last is None or half > last:
                last = half
                clock.check()
                yield half

    lower_halves = defaultdict(list)
    for lower in halves(n // 2):
        if sum(lower) * n <= magic_sum * len(lower):  # a lower half is below average
            lower_halves[sum(lower)].append(lower)
    for same_sum in lower_halves.values():
        same_sum.sort(key=lambda lower: lower[-1:])
    for upper in halves(n - n // 2):
        for lower in lower_halves.get(magic_sum - sum(upper), ()):
            if lower[-1:] > upper[:1]:  # then it is not the lower half, nor are those after it
                break
            if Counter(lower + upper) <= available:
                yield lower + upper


def expected_lines(puzzle: Puzzle) -> float:
    """Estimate how many ways there are to pick a line, with equal numbers told apart."""
    n = puzzle.order
    return math.comb(n * n, n) / _likely_sums(_spread(puzzle.numbers, puzzle.step), n, n * n)


def log_expected_squares(puzzle: Puzzle) -> float:
    """Estimate log10 of the number of plain squares. This only chooses between exact methods.

    This is the number of arrangements times the chance, under a normal curve, that each
    independent line hits its sum.
    """
    left = puzzle.unplaced
    spread = _spread(left, puzzle.step)
    log = math.lgamma(len(left) + 1) - sum(math.lgamma(k + 1) for k in Counter(left).values())
    for line in puzzle.lines[1 : 2 * puzzle.order + 2]:  # the others imply the first row
        size = sum(puzzle.clues[cell] is None for cell in line.cells)
        log -= math.log(_likely_sums(spread, size, len(left)))
    return log / math.log(10)


def _spread(values: Sequence[int], step: int) -> float:
    return statistics.pstdev(values) / step


def _likely_sums(spread: float, size: int, among: int) -> float:
    """Return k, such that about one in k picks of this size has the likeliest sum."""
    return max(1, spread * math.sqrt(2 * math.pi * size * (1 - size / among)))
