"""A model's linear equalities among some variables, and those that follow from them.

Each is a combination of constraints that the model has, so it is a redundant constraint:
adding it loses no solution.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import batched
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from cpsolve.run import Clock

LARGEST_SUM = 2**60  # CP-SAT rejects a model in which a sum may pass 64 bits


class Equality(NamedTuple):
    weights: dict[int, int]  # by place in the list of variables
    total: int


def stated(model: CpModel, x: Sequence[IntVar]) -> Iterator[Equality]:
    """Yield the equalities that always hold and name no other variable."""
    place_of = {variable.index: place for place, variable in enumerate(x)}
    for constraint in model.proto.constraints:
        if not constraint.has_linear() or constraint.enforcement_literal:
            continue
        linear = constraint.linear
        is_equality = len(set(linear.domain)) == 1
        if not is_equality or not set(linear.vars) <= place_of.keys():
            continue
        weights: dict[int, int] = {}
        total = linear.domain[0]
        for index, weight in zip(linear.vars, linear.coeffs, strict=True):
            place = place_of[index]
            if x[place].domain.size() == 1:  # a fixed variable counts as its value
                total -= weight * x[place].domain.min()
            else:
                weights[place] = weights.get(place, 0) + weight
        yield _reduced(weights, total)


def of_permutations(model: CpModel, x: Sequence[IntVar]) -> Iterator[Equality]:
    """Yield the total of any n variables that are all different, and have just n values."""
    place_of = {variable.index: place for place, variable in enumerate(x)}
    for constraint in model.proto.constraints:
        if not constraint.has_all_diff() or constraint.enforcement_literal:
            continue
        terms = constraint.all_diff.exprs
        plain = [term.vars[0] for term in terms if list(term.coeffs) == [1] and term.offset == 0]
        places = {place_of[index] for index in plain if index in place_of}
        values = reduce(Domain.union_with, (x[place].domain for place in places), Domain(1, 0))
        if len(terms) == len(places) == values.size():
            ends = values.flattened_intervals()
            spans = batched(ends, 2, strict=True)
            total = sum(sum(range(low, high + 1)) for low, high in spans)
            yield Equality(dict.fromkeys(places, 1), total)


def eliminated(equalities: Sequence[Equality], clock: Clock) -> list[Equality]:
    """Return equalities that give each of the last variables from earlier ones.

    This is Gaussian elimination. From a + b = 5 and a + b + c = 9 it makes a + b = 5 and c = 4.
    """
    pivots: dict[int, Equality] = {}
    for row in equalities:
        clock.check()
        for place, pivot in pivots.items():
            row = _without(place, row, pivot)
        if row.weights:
            last = max(row.weights)
            pivots = {place: _without(last, pivot, row) for place, pivot in pivots.items()}
            pivots[last] = row
    return [pivots[place] for place in sorted(pivots)]


def add(model: CpModel, x: Sequence[IntVar], implied: Sequence[Equality]) -> None:
    """Add the equalities to the model, except any whose sum could overflow."""
    largest = max(max(-variable.domain.min(), variable.domain.max()) for variable in x)
    for weights, total in implied:
        if sum(map(abs, weights.values())) * largest + abs(total) < LARGEST_SUM:
            terms = [x[place] for place in weights]
            model.add(LinearExpr.weighted_sum(terms, list(weights.values())) == total)


def _without(place: int, row: Equality, pivot: Equality) -> Equality:
    """Subtract a multiple of the pivot from the row, so that this variable drops out."""
    if place not in row.weights:
        return row
    a = pivot.weights[place]
    b = row.weights[place]
    places = sorted(row.weights | pivot.weights)
    weights = {i: a * row.weights.get(i, 0) - b * pivot.weights.get(i, 0) for i in places}
    return _reduced(weights, a * row.total - b * pivot.total)


def _reduced(weights: dict[int, int], total: int) -> Equality:
    """Return the equality in lowest terms, with a positive weight on the last variable."""
    weights = {place: weight for place, weight in weights.items() if weight}
    divisor = math.gcd(total, *weights.values()) or 1
    if weights and weights[max(weights)] < 0:
        divisor = -divisor
    return Equality({i: weight // divisor for i, weight in weights.items()}, total // divisor)
