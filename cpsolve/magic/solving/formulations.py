"""The table of formulations, and how `auto` chooses."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ortools.sat.python.cp_model import CpModel

from cpsolve.errors import Refusal
from cpsolve.magic import textbook
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.magic.solving import custom
from cpsolve.magic.speedups import candidate_lines, cells, subsets, symmetry
from cpsolve.magic.speedups.enumeration import Enumeration
from cpsolve.magic.speedups.full_model import AddRules
from cpsolve.magic.speedups.proof import CellByCell
from cpsolve.magic.speedups.question import Context
from cpsolve.magic.textbook import Encoding
from cpsolve.methods.method import Method
from cpsolve.run import Clock, Trace
from cpsolve.solver.sat import Solver

# CP-SAT's objective gets this many open cells. With 24, orders 5 to 8 took over 7 times as long.
FEW_CELLS = 16
# Below 10^RARE expected squares, the subsets are listed. Without that, orders 5 to 8 took over 1.8
# times as long.
RARE = 3
# The subsets model has a Boolean for each line and subset, so these bound its size.
FEW_SUBSETS = 500  # when auto chooses it
MAX_SUBSETS = 2000  # when it is asked for by name

type Images = Callable[[Grid], set[Grid]]  # the squares that one solution of a model stands for


@dataclass(frozen=True)
class Formulation:
    name: str
    encode: Callable[[CpModel, Puzzle], Encoding]
    is_symmetric: bool = False  # whether it uses symmetry, as far as the rules let it
    is_cell_by_cell: bool = False
    listed: Sequence[subsets.Subset] | None = None  # every subset with the magic sum
    add_rules: AddRules | None = None

    @property
    def left_out(self) -> tuple[str, ...]:
        """Name the speed-ups that a user's rules have turned off."""
        return ("symmetry breaking",) if self.is_symmetric and self.add_rules else ()

    def build(self, solver: Solver, puzzle: Puzzle) -> tuple[CpModel, Encoding, Images]:
        model = solver.new_model()
        encoding = self.encode(model, puzzle)
        if self.add_rules:
            self.add_rules(model, puzzle, encoding.x)
        elif self.is_symmetric:  # only then, as the image of a square may break a rule
            return model, encoding, symmetry.break_symmetry(model, puzzle, encoding.x)
        return model, encoding, lambda grid: {grid}

    def proof(self, puzzle: Puzzle, solver: Solver, trace: Trace) -> CellByCell | None:
        if not self.is_cell_by_cell:
            return None
        return CellByCell(Context(puzzle, solver, FEW_CELLS, self.listed, self.add_rules), trace)


def plain(puzzle: Puzzle, clock: Clock) -> Formulation:
    return Formulation("plain", textbook.encode)


def by_cells(puzzle: Puzzle, clock: Clock) -> Formulation:
    return Formulation("cells", cells.encode, is_symmetric=True)


def by_subsets(puzzle: Puzzle, clock: Clock, most: int = MAX_SUBSETS) -> Formulation:
    listed = subsets.magic_subsets(puzzle, most, clock)
    if listed is None:
        limits = f"order {subsets.MOST_IN_A_SUBSET} and at {most} subsets with the magic sum"
        raise Refusal(f"the subsets method stops at {limits}", "too large")
    many_repeats = candidate_lines.count(puzzle.numbers, listed) > candidate_lines.MOST_LINES
    is_for_cp_sat = len(puzzle.open_cells) <= FEW_CELLS or puzzle.has_variant or many_repeats
    return Formulation(
        "subsets",
        partial(subsets.encode, listed=listed),
        is_symmetric=True,
        is_cell_by_cell=not is_for_cp_sat,
        listed=listed,
    )


def by_bounds(puzzle: Puzzle, clock: Clock) -> Formulation:
    if not puzzle.open_cells:
        return by_cells(puzzle, clock)  # there is nothing to bound
    return Formulation("bounds", cells.encode, is_symmetric=True, is_cell_by_cell=True)


def auto(puzzle: Puzzle, clock: Clock) -> Formulation:
    """Return the formulation that is likely to be the quickest."""
    if len(puzzle.open_cells) <= FEW_CELLS:
        return by_cells(puzzle, clock)
    if subsets.log_expected_squares(puzzle) < RARE:
        with suppress(Refusal):  # too many to list
            return by_subsets(puzzle, clock, FEW_SUBSETS)
    return by_bounds(puzzle, clock)


def log_squares(puzzle: Puzzle) -> float:
    """Estimate log10 of the number of squares, or return 0 if there are few open cells."""
    if len(puzzle.open_cells) <= FEW_CELLS:
        return 0
    log = subsets.log_expected_squares(puzzle)
    if puzzle.order == 5:  # of the squares of 1..25, one in 10^4.9 and one in 10^3.8 are so
        log -= 4.9 * puzzle.pandiagonal + 3.8 * puzzle.associative
    return log


def enumeration(method: Method, solver: Solver, trace: Trace) -> Enumeration | None:
    """Return the way in which `auto` counts and lists. Each named method keeps to its model."""
    if method.name != "auto" or method.formulation:
        return None
    return Enumeration(_rules_of(method, solver.clock), solver, trace)


FORMULATIONS: frozendict[str, Callable[[Puzzle, Clock], Formulation]] = frozendict(
    {
        "auto": auto,
        "plain": plain,
        "cells": by_cells,
        "subsets": by_subsets,
        "bounds": by_bounds,
    }
)


def choose(method: Method, puzzle: Puzzle, clock: Clock) -> Formulation:
    if method.formulation:
        encode = partial(custom.encode_own, method.formulation, clock)
        formulation = Formulation(method.name, encode)
    else:
        formulation = FORMULATIONS[method.name](puzzle, clock)
    return replace(formulation, add_rules=_rules_of(method, clock))


def bare(method: Method, puzzle: Puzzle, clock: Clock) -> Formulation:
    """Return a formulation with no symmetry breaking and no redundant constraints."""
    if method.formulation or method.name == "plain":
        return choose(method, puzzle, clock)
    return Formulation("cells", cells.encode_bare, add_rules=_rules_of(method, clock))


def _rules_of(method: Method, clock: Clock) -> AddRules | None:
    return partial(custom.add_rules, method.rules, clock) if method.rules else None
