from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr

from cpsolve.run import Clock
from cpsolve.solver import equalities
from tests.support import solver

WEIGHTS = st.lists(st.integers(-3, 3), min_size=4, max_size=4)
POINT = st.lists(st.integers(-1, 2), min_size=4, max_size=4)


def model_of(size, low=-1, high=2):
    model = CpModel()
    return model, [model.new_int_var(low, high, "") for _ in range(size)]


@given(st.lists(WEIGHTS, min_size=1, max_size=4), POINT)
def test_the_redundant_equalities_have_just_the_solutions_of_the_stated_ones(rows, point):
    model, x = model_of(4)
    totals = (np.array(rows) @ point).tolist()
    for row, total in zip(rows, totals, strict=True):
        model.add(LinearExpr.weighted_sum(x, row) == total)
    implied = equalities.eliminated(list(equalities.stated(model, x)), Clock())
    assert len(implied) == np.linalg.matrix_rank(rows)

    other, y = model_of(4)
    equalities.add(other, y, implied)
    expected = [p for p in product(range(-1, 3), repeat=4) if (rows @ np.array(p) == totals).all()]
    assert sorted(solver().up_to(999, other, y)) == expected


def test_only_what_always_holds_among_the_variables_is_stated():
    model, x = model_of(3, 0, 9)
    x[2] = model.new_int_var(4, 4, "")
    model.add(x[0] + x[1] <= 5)
    model.add(x[0] + x[1] != 5)
    model.add(x[0] + x[1] == 3).only_enforce_if(model.new_bool_var(""))
    model.add(x[0] + model.new_int_var(0, 9, "") == 3)
    model.add(2 * x[0] - 4 * x[1] + x[2] == 6)
    assert list(equalities.stated(model, x)) == [({0: -1, 1: 2}, -1)]


def test_a_sum_that_could_overflow_is_left_out():
    model, x = model_of(2, 0, 10**15)
    equalities.add(model, x, [equalities.Equality({0: 10**5, 1: 1}, 0)])
    assert not model.validate()
    assert not model.proto.constraints


def test_a_choice_of_two_values_is_no_equality():
    model, x = model_of(2, 0, 9)
    model.add_linear_expression_in_domain(x[0] + x[1], Domain.from_values([1, 7]))
    model.add_linear_constraint(x[0] + x[1], 1, 7)
    assert not list(equalities.stated(model, x))


def test_a_fixed_variable_counts_with_its_coefficient():
    model, x = model_of(2, 0, 9)
    x[1] = model.new_int_var(3, 3, "")
    model.add(x[0] + 2 * x[1] == 10)
    assert list(equalities.stated(model, x)) == [({0: 1}, 4)]


def test_all_different_gives_a_total_only_if_it_uses_every_value():
    def totals(high, expressions):
        model, x = model_of(3, 1, high)
        model.add_all_different(expressions(*x))
        return [equality.total for equality in equalities.of_permutations(model, x)]

    assert totals(3, lambda a, b, c: [a, b, c]) == [6]
    assert totals(4, lambda a, b, c: [a, b, c]) == []
    assert totals(3, lambda a, b, c: [a, b, c + 1]) == []
    assert totals(3, lambda a, b, c: [a, b, 2 * c]) == []


def test_an_all_different_that_may_be_switched_off_gives_no_total():
    model, x = model_of(3, 1, 3)
    model.add_all_different(x).only_enforce_if(model.new_bool_var("p"))
    assert list(equalities.of_permutations(model, x)) == []
