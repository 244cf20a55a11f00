"""The order in which `backtracking.py` fills the cells. It changes the speed, and no answer.

One line is finished after another. The number of partial squares after each is estimated, and a
beam search looks for the order of lines in which those numbers add up to the least. So short lines
come early, and so do lines that need unusually small or large numbers.
"""

import math
from typing import NamedTuple

import numpy as np

from cpsolve.magic.speedups.candidate_lines import members
from cpsolve.magic.speedups.remainder import Remainder

BEAM = 6  # plans that are kept at each step; with 20, order 9 took 1.1 times as long
OUTLOOK = 10  # a plan is ranked by its work so far, and by this many times its partial squares

type CellSet = int  # bit i: the i-th open cell


class Plan(NamedTuple):
    work: float  # the partial squares of all the steps so far
    squares: float  # after the last step
    steps: tuple[CellSet, ...]  # the cells that each step fills


def filling_order(remainder: Remainder, order: int, symmetries: int) -> list[int]:
    """Return the open cells, by their places in the remainder, in the order to fill them."""
    size = len(remainder.values)
    chance_of = {}  # that random numbers give a line its sum
    for number, (line, need) in enumerate(zip(remainder.lines, remainder.needs, strict=True)):
        if cells := sum(1 << int(cell) for cell in np.flatnonzero(line)):
            chance_of[cells] = _chance(remainder, cells.bit_count(), int(need))
            if number // 2 == order:  # a diagonal, on which symmetry breaking does its cutting
                chance_of[cells] /= math.sqrt(symmetries)

    def after(plan: Plan, filled: CellSet, step: CellSet) -> Plan:
        ways = math.perm(size - filled.bit_count(), step.bit_count())
        finished = [
            p for line, p in chance_of.items() if line & step and not line & ~filled & ~step
        ]
        squares = plan.squares * ways * math.prod(finished)
        # Each number is tried in the last cell but one, and only those that are unused go on.
        tried = plan.squares * ways * min(finished) * size / (size - filled.bit_count())
        return Plan(plan.work + tried, squares, (*plan.steps, step))

    # Plans are compared only with those that have filled equally many cells.
    plans: list[dict[CellSet, Plan]] = [{} for _ in range(size + 1)]
    plans[0][0] = Plan(0, 1, ())
    for alike in plans[:-1]:
        ranked = sorted(alike.items(), key=lambda item: item[1].work + OUTLOOK * item[1].squares)
        for filled, plan in ranked[:BEAM]:
            steps = sorted({line & ~filled for line in chance_of} - {0}, key=int.bit_count)
            for step in steps[:1] if steps[0].bit_count() == 1 else steps:
                longer = after(plan, filled, step)
                rivals = plans[(filled | step).bit_count()]
                rivals[filled | step] = min(longer, rivals.get(filled | step, longer))
    (best,) = plans[-1].values()
    return [cell for step in best.steps for cell in members(step)]


def _chance(remainder: Remainder, cells: int, need: int) -> float:
    """Return the chance, under a normal curve, that so many of the numbers have this sum."""
    values = remainder.values
    variance = 1 + float(values.var()) * cells * (1 - cells / len(values))
    excess = need - cells * float(values.mean())
    return math.exp(-min(30, excess**2 / (2 * variance))) / math.sqrt(2 * math.pi * variance)
