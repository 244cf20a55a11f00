"""The smallest magic square: the whole method, which `--method plain` runs as it stands.

The default reuses these pieces, with speed-ups that assume no other constraints. So add yours
through `rules=` or `--rules`, or, if you edit this file, run it with `--method plain`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from cpsolve.magic.puzzle import Grid, Line, Puzzle
from cpsolve.solver.sat import Solver, Stage

type Holds = dict[int, dict[int, IntVar]]  # b[c][v]: whether the open cell c holds the value v


class Encoding(NamedTuple):
    x: list[IntVar]  # the cells, row by row
    stages: list[Stage]  # what to minimise, the most important first


def encode(model: CpModel, puzzle: Puzzle) -> Encoding:
    """The cells determine every other variable, so the model has one solution for each grid."""
    x = add_cells(model, puzzle)
    b = add_uses(model, puzzle)
    add_channelling(model, x, b)
    add_sums(model, puzzle, x, puzzle.lines)
    # lexmin (x11, x12, …, xnn)
    return Encoding(x, [[(1, x[c])] for c in puzzle.open_cells])


def add_cells(model: CpModel, puzzle: Puzzle) -> list[IntVar]:
    # x[c] ∈ V, or x[c] = its clue
    x = []
    for c, clue in enumerate(puzzle.clues):
        domain = Domain.from_values(puzzle.unplaced if clue is None else [clue])
        x.append(model.new_int_var_from_domain(domain, puzzle.cell_name(c)))
    return x


def add_uses(model: CpModel, puzzle: Puzzle) -> Holds:
    # Σ_c b[c][v] = m[v], the number of copies of v
    m = Counter(sorted(puzzle.numbers))
    b: Holds = {c: {} for c in puzzle.open_cells}
    for v in m:
        for c in b:
            b[c][v] = model.new_bool_var(f"[{puzzle.cell_name(c)}={v}]")
        uses = puzzle.clues.count(v) + sum(b[c][v] for c in b)
        model.add(uses == m[v]).with_name(f"uses of {v}")
    return b


def add_channelling(model: CpModel, x: list[IntVar], b: Holds) -> None:
    # b[c][v] ⇔ x[c] = v
    for c in b:
        for v, holds in b[c].items():
            model.add(x[c] == v).only_enforce_if(holds).with_name(f"meaning of {holds}")
            model.add(x[c] != v).only_enforce_if(~holds).with_name(f"meaning of {holds}")


def add_sums(model: CpModel, puzzle: Puzzle, x: list[IntVar], lines: Sequence[Line]) -> None:
    # Σ_{c ∈ L} x[c] = S
    for line in lines:
        model.add(sum(x[c] for c in line.cells) == puzzle.sum_of(line)).with_name(line.name)


def minimize_in_stages(
    model: CpModel, encoding: Encoding, solver: Solver
) -> Iterator[tuple[Stage, Grid]]:
    """Minimise a stage, fix it, and go on. Yields each with a square; the last is the smallest."""
    x, stages = encoding
    for stage in stages or [[]]:  # a full grid of clues still has to be checked
        model.minimize(sum(weight * variable for weight, variable in stage))
        solution = solver.solve(model)
        if solution is None:
            return
        for _, variable in stage:
            model.add(variable == solution.value(variable))
        yield stage, tuple(solution.value(cell) for cell in x)
