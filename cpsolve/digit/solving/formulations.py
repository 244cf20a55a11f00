"""The table of formulations, and how `auto` chooses."""

from typing import NamedTuple

from cpsolve.digit import textbook
from cpsolve.digit.puzzle import MAX_FACTOR, MAX_VARIABLE, Puzzle, Shape
from cpsolve.digit.solving import custom
from cpsolve.digit.solving.custom import OwnCounter
from cpsolve.digit.speedups import columns
from cpsolve.digit.speedups.columns import DigitCounter
from cpsolve.digit.speedups.pruner import Pruner, is_symmetric
from cpsolve.digit.textbook import SolutionCounter
from cpsolve.errors import Refusal
from cpsolve.methods.method import Method
from cpsolve.run import Trace
from cpsolve.solver.sat import Solver

FORMULATIONS = frozendict(
    {"plain": textbook.encode, "product": textbook.encode, "columns": columns.encode}
)


class Prepared(NamedTuple):
    """What serves all the puzzles of one shape."""

    name: str
    counter: SolutionCounter | DigitCounter | OwnCounter
    pruner: Pruner | None = None
    left_out: tuple[str, ...] = ()


def auto(shape: Shape) -> str:
    """Add the columns if a factor has three digits or more.

    They cut the CPU time of tests/cases/digit-3x3.in from 4.6 s to 1 s, and of digit-4x4.in from
    3.4 s to 0.4 s. On digit-judge.in, with two digits, they make no difference, so the smaller and
    simpler model serves.
    """
    return "product" if max(shape[:2]) <= 2 else "columns"


def prepare(method: Method, solver: Solver, trace: Trace, blank: Puzzle) -> Prepared:
    """Build the model, the counter and the pruner that serve all puzzles of the shape of `blank`.

    Rules keep the pruner, which knows only the model's solutions. A user's formulation gets none.
    """
    shape = blank.shape
    name = auto(shape) if method.name == "auto" and not method.formulation else method.name
    has_only_digits = name == "columns" and max(shape[:2]) > MAX_FACTOR and not method.formulation
    if shape[0] + shape[1] > MAX_VARIABLE and not has_only_digits:
        cause = f"a product of {shape[-1]} digits is too long for one CP-SAT variable"
        raise Refusal(f"{cause}; only the methods auto and columns do without", "too large")
    if method.formulation:
        return Prepared(name, OwnCounter(method.formulation, method.rules, solver))

    model = solver.new_model()
    numbers = None if has_only_digits else FORMULATIONS[name](model, shape)
    counter: SolutionCounter | DigitCounter
    if numbers is None:
        counter = DigitCounter(model, columns.encode_digits(model, shape), solver)
    else:
        counter = SolutionCounter(model, numbers, solver)
    custom.add_rules(method.rules, solver.clock, model, counter.digits, numbers)
    if name == "plain":
        return Prepared(name, counter)
    has_mirror = is_symmetric(shape) and not has_only_digits
    if method.rules and has_mirror:  # a rule such as x > y tells a solution from its mirror image
        return Prepared(name, counter, Pruner(blank, counter, False, trace), ("mirror images",))
    return Prepared(name, counter, Pruner(blank, counter, has_mirror, trace))
