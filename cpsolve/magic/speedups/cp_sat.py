"""CP-SAT's own searches. Given the time, each finds a square or proves that there is none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from ortools.sat.python.cp_model import CpModel, LinearExpr, LinearExprT

from cpsolve.magic.speedups import cells, symmetry
from cpsolve.magic.speedups.question import Found, Impossible, Outcomes, Paused, Question, Smallest
from cpsolve.solver.sat import Tuning, Undecided

OBJECTIVE = "CP-SAT's objective"
CELL_MODEL = "CP-SAT on the cell model"
LINEAR_RELAXATION = "CP-SAT on the linear relaxation"
FULL_MODEL = "CP-SAT on the full model"

# These are in deterministic seconds, for the first slice.
FULL_MODEL_TIME = 0.2  # a quarter of it took as long, and four times it 1.2 times as long
LP_TIME = 3e-5  # for each Boolean; with ten times as much, 81 primes took twice as long
# With a ratio of 1, primes and random values at orders 7 to 9 took 1.2 times as long.
CELL_MODEL_SLICE_RATIO = 0.25


def by_objective_in_row_order(q: Question) -> Outcomes:
    """Minimise every cell. In row order, the equalities give each cell as soon as it follows."""
    assert q.context.full_model
    tuning = Tuning(presolve=True, in_order=True)
    stages = list(q.context.full_model.minimize(q.puzzle, q.domains, tuning))
    if stages:
        _, square = stages[-1]
        yield Smallest(square, OBJECTIVE)
    else:
        yield Impossible(FULL_MODEL)


def by_linear_relaxation(q: Question) -> Outcomes:
    """Run CP-SAT on a Boolean for each cell and value, a model whose linear relaxation is strong.

    The Lagrangian bound tests one set of multipliers at a time. A value may pass each of them, and
    still fail here, on all that they have removed together. CP-SAT checks its LP in integers.
    """
    model = q.context.solver.new_model()
    x: list[LinearExprT] = [clue or 0 for clue in q.puzzle.clues]
    holders = defaultdict(list)
    for cell in q.puzzle.open_cells:
        values = sorted(set(q.domains[cell]))
        b = [model.new_bool_var("") for _ in values]
        model.add_exactly_one(b)
        x[cell] = LinearExpr.weighted_sum(b, values)
        for value, holds in zip(values, b, strict=True):
            holders[value].append(holds)
    for value, copies in Counter(q.puzzle.unplaced).items():
        model.add(LinearExpr.sum(holders[value]) == copies)
    for line in q.puzzle.lines:
        model.add(LinearExpr.sum([x[cell] for cell in line.cells]) == q.puzzle.sum_of(line))
    time = LP_TIME * len(model.proto.variables)
    yield from _in_slices(q, model, x, LINEAR_RELAXATION, time, [Tuning(lp=2)])


def by_cell_model(q: Question) -> Outcomes:
    """Run CP-SAT on the model of `cells.py`, with the narrowed domains."""
    time = (64 / q.size) ** 3  # it does better the fewer cells are open
    while time < 1:  # a shorter slice would not repay the building of the model
        yield Paused()
        time *= 2
    model = q.context.solver.new_model()
    x, _ = cells.encode(model, q.puzzle, q.domains)
    if q.incumbent is None:  # then there may be no square, and this shortens the proof of that
        symmetry.break_symmetry(model, q.puzzle, x)
    # Without the expansion, order 7 with random values up to 100 took 2 to 10 times as long.
    tunings = [Tuning(expand_all_different=True)]
    yield from _in_slices(q, model, x, CELL_MODEL, CELL_MODEL_SLICE_RATIO * time, tunings)


def by_full_model(q: Question) -> Outcomes:
    """Run CP-SAT with the rules and presolve. Some rules want a light LP, and some want none."""
    assert q.context.full_model
    model, x = q.context.full_model.narrowed(q.puzzle, q.domains)
    tunings = [Tuning(presolve=True, lp=0), Tuning(presolve=True, lp=1)]
    yield from _in_slices(q, model, x, FULL_MODEL, FULL_MODEL_TIME, tunings)


def _in_slices(
    q: Question, model: CpModel, x: Sequence[LinearExprT], by: str, time: float, ways: list[Tuning]
) -> Outcomes:
    """Solve the model in each way, again and again, with a new seed and twice the time."""
    for doublings in count():
        for way in ways:
            tuning = way._replace(deterministic_time=time * 2**doublings, seed=doublings + 1)
            with suppress(Undecided):
                solution = q.context.solver.tuned(tuning).solve(model)
                yield Found(tuple(map(solution.value, x)), by) if solution else Impossible(by)
        yield Paused()
