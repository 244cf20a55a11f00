"""Variables that the decisions do not determine change no count."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python.cp_model import CpModel

from cpsolve.solver import distinct
from tests.depth import scale_count
from tests.support import solver

WEIGHTS = st.lists(st.integers(-3, 3), min_size=3, max_size=3)


@given(WEIGHTS, st.integers(0, 8), st.sampled_from([1, 3, 100]), st.sampled_from([4, 50_000]))
@settings(max_examples=scale_count(20))
def test_each_solution_comes_once(weights, width, most_excluded, most_held):
    def key(point):
        return sum(weight * each for weight, each in zip(weights, point, strict=True))

    model = CpModel()
    x = [model.new_int_var(0, 3, "") for _ in weights]
    model.add_linear_constraint(model.new_int_var(0, 10**6, "") - key(x), 0, width)
    model.new_int_var(0, 10**6, "unused")
    expected = [point for point in product(range(4), repeat=3) if key(point) + width >= 0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(distinct, "MOST_EXCLUDED", most_excluded)
        patch.setattr(distinct, "MOST_HELD", most_held)
        assert sorted(solver(user_code=print).up_to(1000, model, x)) == expected
        assert len(set(solver(user_code=print).up_to(7, model, x))) == min(7, len(expected))
