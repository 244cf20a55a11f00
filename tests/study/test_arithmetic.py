"""A step's reason is given only if it accounts for the whole step."""

from ortools.sat.python.cp_model import CpModel, Domain

import cpsolve
from cpsolve.study.notation import Formulas
from cpsolve.study.steps import Step, why_narrowed


def with_variables(**domains):
    model = CpModel()
    return model, [
        model.new_int_var_from_domain(Domain.from_values(values), name)
        for name, values in domains.items()
    ]


def test_a_number_is_not_called_taken_when_others_go_with_it():
    model, variables = with_variables(a=[1], b=[2, 3], c=[2, 3], d=[1, 2, 3, 4, 5])
    model.add_all_different(variables)
    others = [[1, 1], [2, 3], [2, 3]]

    def reason(left_of_d):
        step = Step([0], before=[*others, [1, 5]], after=[*others, left_of_d])
        return why_narrowed(model.proto.constraints[0], 3, step, Formulas(model.proto, full=True))

    assert reason([2, 5]) == "1 is taken"
    assert reason([4, 5]) == "the other cells need those numbers"


def test_a_sum_that_fails_on_gaps_is_not_blamed_on_its_bounds():
    model, (a, b) = with_variables(a=[0, 10], b=[0, 10])
    model.add(a + b == 5)
    text = cpsolve.explain(model, why=True, steps=True)
    assert "no choice of the values that are left makes a + b = 5" in text
