import pytest
from ortools.sat.python.cp_model import CpModel, Domain

import cpsolve


def described(statement):
    model = CpModel()
    names = {name: model.new_int_var(0, 9, name) for name in "xyz"}
    names |= {name: model.new_bool_var(name) for name in "pq"}
    exec(statement, names | {"m": model, "Domain": Domain})
    return [line.strip() for line in cpsolve.explain(model).splitlines()]


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ("m.add_linear_constraint(x + y, 5, 12)", "5 ≤ x + y ≤ 12"),
        ("m.add_linear_constraint(x - 2 * y + 1, 5, 12)", "4 ≤ x - 2 y ≤ 11"),
        ("m.add(x + 3 < y)", "x ≤ y - 4"),
        ("m.add(x > 3)", "x ≥ 4"),
        ("m.add(x != y + 1).only_enforce_if(p, ~q)", "if p and not q then x ≠ y + 1"),
        ("m.add_linear_expression_in_domain(x, Domain.from_values([1, 3]))", "x in {1,3}"),
        ("m.add_linear_expression_in_domain(x, Domain(2, 4).complement())", "x in {..1,5..}"),
        ("m.add_max_equality(z, [x, y + 1])", "max(x, y + 1) = z"),
        ("m.add_min_equality(3, [x, y + 1])", "min(x, y + 1) = 3"),
        ("m.add_abs_equality(z, x - y)", "max(x - y, -x + y) = z"),
        ("m.add_multiplication_equality(z, x + 1, y)", "(x + 1) × y = z"),
        ("m.add_division_equality(z, x, 2)", "x div 2 = z"),
        ("m.add_modulo_equality(0, x + y, 2)", "(x + y) mod 2 = 0"),
        ("m.add_element(x, [4, y], z)", "[4, y][x] = z"),
        ("m.add_allowed_assignments([x, y], [(1, 2), (3, 4)])", "(x, y) in {(1, 2), (3, 4)}"),
        ("m.add_forbidden_assignments([x, y], [(1, 2)])", "(x, y) not in {(1, 2)}"),
        ("m.add_bool_or(p, ~q)", "at least one of(p, not q)"),
        ("m.add_bool_xor(p, q)", "an odd number of(p, q)"),
        ("m.add_at_most_one(p, q)", "at most one of(p, q)"),
        ("m.add_implication(p, q)", "if p then all of(q)"),
        ("m.add(x == m.new_int_var(0, 1, ''))", "x = #5"),
        ("m.add(x == 1).with_name('\\x1b[2J')", "\\x1b[2J: x = 1"),
        ("m.maximize(2 * x - y + 3)", "maximise 2 x - y + 3"),
        ("m.minimize(x - 3)", "minimise x - 3"),
        ("m.maximize(0.5 * x + 1)", "maximise 0.5 x + 1"),
        ("m.add_assumption(~p)", "not p"),
    ],
)
def test_what_is_spelt_out(statement, line):
    assert line in described(statement)


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("m.add_inverse([x], [y])", "inverse"),
        ("m.add_circuit([(0, 1, p), (1, 0, q)])", "circuit"),
        ("m.add_multiple_circuit([(0, 1, p), (1, 0, q)])", "routes"),
        ("m.add_automaton([x], 0, [1], [(0, 1, 1)])", "automaton"),
        ("m.add_reservoir_constraint([x], [1], 0, 1)", "reservoir"),
        ("m.new_interval_var(x, y, z, '')", "interval"),
        ("m.add_no_overlap([])", "no_overlap"),
        ("m.add_no_overlap_2d([], [])", "no_overlap_2d"),
        ("m.add_cumulative([], [], 1)", "cumulative"),
    ],
)
def test_any_other_kind_is_named(statement, kind):
    assert f"a constraint of the kind {kind}, which is not spelt out" in described(statement)
