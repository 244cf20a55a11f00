"""Stages of a lexicographic objective that settle several variables at once, for any model."""

import math
from collections.abc import Sequence

from ortools.sat.python.cp_model import IntVar

from cpsolve.solver.sat import Stage

# CP-SAT compares objective bounds as doubles, which hold integers exactly up to here.
EXACT_OBJECTIVE = 2**53


def stages(variables: Sequence[IntVar], most: int) -> list[Stage]:
    """Cut the variables into runs of up to `most`, each with an objective that stays exact."""
    runs: list[list[IntVar]] = []
    for variable in variables:
        if runs and len(runs[-1]) < most and _is_exact(_weighted([*runs[-1], variable])):
            runs[-1].append(variable)
        else:
            runs.append([variable])
    return [_weighted(run) for run in runs]


def _weighted(variables: Sequence[IntVar]) -> Stage:
    """Weigh the variables so that one step of each outweighs all those after it.

    For three digits, the weights are 100, 10 and 1.
    """
    spans = [variable.domain.max() - variable.domain.min() + 1 for variable in variables]
    return [(math.prod(spans[i + 1 :]), variable) for i, variable in enumerate(variables)]


def _is_exact(stage: Stage) -> bool:
    largest = sum(weight * max(-x.domain.min(), x.domain.max()) for weight, x in stage)
    return bool(largest < EXACT_OBJECTIVE)
