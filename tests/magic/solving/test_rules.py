"""Rules and formulations of the user's own. The expected values come from brute force."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel

from cpsolve import InputError, SolverError, magic
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving import custom, formulations
from cpsolve.magic.solving.formulations import FORMULATIONS
from cpsolve.magic.speedups import proof
from cpsolve.run import Clock
from cpsolve.usercode.function import UserCode
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles, random_rules
from tests.support import exercise


def at_least_6(model, x):
    model.add(x[0][0] >= 6)


def largest_of_row_2(model, x):
    model.add_max_equality(13, x[1])


@pytest.mark.parametrize(
    ("rules", "count", "first"),
    [
        (exercise("durer"), 32, "13 1 4 16 6 10 7 11 12 8 9 5 3 15 14 2"),
        (at_least_6, 4912, "6 1 11 16 12 15 5 2 7 4 10 13 9 14 8 3"),
        (largest_of_row_2, 1312, "1 3 14 16 10 13 4 7 15 6 11 2 8 12 5 9"),
        (exercise("even_corners"), 0, ""),
    ],
    ids=["durer", "corner", "maximum", "even"],
)
def test_known_answers(rules, count, first):
    assert magic.count(range(1, 17), rules=rules) == count
    square = magic.solve(range(1, 17), rules=rules)
    assert (str(square).split()[1:] if square else []) == first.split()


@given(puzzles(orders=(3, 3, 3, 4)), st.lists(random_rules(), min_size=1, max_size=2))
@settings(max_examples=scale_count(20))
def test_random_rules_against_filtering_the_dfs(puzzle, pairs):
    def rules(model, rows):
        for constrain, _ in pairs:
            constrain(model, [cell for row in rows for cell in row])

    if puzzle.order == 4 and not puzzle.clued_cells:  # thousands of squares would take seconds
        puzzle = puzzle.with_values(sorted(puzzle.numbers)[2:4])
    every = by("dfs").solutions(puzzle)
    expected = [s for s in every if all(holds(sum(s.rows, ())) for _, holds in pairs)]
    for method in FORMULATIONS:
        search = by(method, rules=rules)
        assert search.smallest(puzzle) == next(iter(expected), None), method
        assert list(search.solutions(puzzle)) == expected, method
        assert search.count(puzzle) == len(expected), method


@pytest.mark.parametrize("method", ["auto", "bounds"])
def test_past_16_cells_no_unsound_speed_up_is_used(method):
    told = []
    square = magic.solve(range(1, 26), rules=at_least_6, method=method, trace=told.append)
    assert square == magic.solve(range(1, 26), rules=at_least_6, method="cells")
    assert told[1:3] == [
        "left out under the rules: symmetry breaking",
        "kept under the rules: the cell-by-cell proof",
    ]


def test_a_sum_in_the_rules_is_used_by_the_bound_and_loses_no_square(monkeypatch):
    def rules(model, x):
        model.add(x[0][0] + x[1][2] + x[3][1] == 20)

    monkeypatch.setattr(formulations, "FEW_CELLS", 1)
    monkeypatch.setattr(proof, "SMALL", 0)
    every = by("dfs").solutions(make_puzzle(range(1, 17)))
    expected = next(s for s in every if s.rows[0][0] + s.rows[1][2] + s.rows[3][1] == 20)
    assert magic.solve(range(1, 17), rules=rules, method="bounds") == expected


def test_where_equalities_leave_few_cells_free_the_objective_takes_them_all():
    told = []
    square = magic.solve(range(1, 26), pandiagonal=True, associative=True, trace=told.append)
    assert square == magic.solve(range(1, 26), pandiagonal=True, associative=True, method="plain")
    assert told[-2].endswith("CP-SAT's objective proves this minimal")
    assert not any("incumbent" in line for line in told)


def test_a_rule_that_links_five_cells_of_order_5_gives_the_textbook_models_square():
    rules = exercise("falling_diagonal")
    square = magic.solve(range(1, 26), rules=rules)
    assert square == magic.solve(range(1, 26), rules=rules, method="plain")


def test_a_rule_may_narrow_a_domain():
    def rules(model, x):
        x[0][0].domain = cp_model.Domain(8, 100)

    assert magic.solve(range(1, 10), rules=rules).rows[0] == (8, 1, 6)


def test_build_model_has_the_rules():
    model, x = magic.build_model(range(1, 17), rules=exercise("durer"))
    solver = cp_model.CpSolver()
    assert solver.solve(model) == cp_model.OPTIMAL
    assert [solver.value(cell) for cell in x[3][1:3]] == [15, 14]


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"rules": lambda model, x: x[5]}, IndexError, "out of range"),
        ({"rules": lambda model, x: model.minimize(x[0][0])}, InputError, "sets an objective"),
        (
            {"rules": lambda model, x: model.add(x[0][0] > model.new_int_var(2, 1, "v"))},
            InputError,
            "no values",
        ),
        ({"rules": at_least_6, "method": "dfs"}, InputError, "no model to add rules to"),
        ({"rules": "x > 1"}, InputError, "must be a function"),
        ({"trace": True}, InputError, "must be a function"),
        ({"method": lambda model, numbers: None}, InputError, "return 3 rows, found None"),
        ({"method": lambda model, numbers: ["abc"] * 3}, InputError, "a variable for x11"),
        ({"method": lambda model, numbers: [[5] * 3] * 3}, SolverError, "not the given numbers"),
    ],
)
@pytest.mark.parametrize("question", [magic.solve, magic.count])
def test_mistakes_in_a_users_code(question, settings, error, message):
    with pytest.raises(error, match=message):
        question(range(1, 10), **settings)


def by_index(model, numbers):
    """Equal numbers can trade places, so each grid has many assignments."""
    n = round(len(numbers) ** 0.5)
    index = [model.new_int_var(0, n * n - 1, "") for _ in numbers]
    cells = [model.new_int_var(min(numbers), max(numbers), "") for _ in numbers]
    model.add_all_different(index)
    for i, cell in zip(index, cells, strict=True):
        model.add_element(i, numbers, cell)
    rows = [cells[r * n : r * n + n] for r in range(n)]
    anti = [rows[r][n - 1 - r] for r in range(n)]
    for line in [*rows, *zip(*rows, strict=True), cells[:: n + 1], anti]:
        model.add(n * sum(line) == sum(numbers))
    return [[2 * cell - cell for cell in row] for row in rows]


@given(puzzles(orders=(1, 2, 3, 3)))
def test_a_users_formulation_gets_clues_variants_and_exact_counts(puzzle):
    expected = list(by("dfs").solutions(puzzle))
    assert list(by(by_index).solutions(puzzle)) == expected
    assert by(by_index).smallest(puzzle) == next(iter(expected), None)


def test_a_users_formulation_gets_the_lines_of_a_variant():
    square = magic.solve(range(1, 17), pandiagonal=True, method=exercise("better", "formulation"))
    assert square == magic.solve(range(1, 17), pandiagonal=True, method="dfs")


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"rules": lambda model, x: model.add(x[1][1] == 4)}, "none obeys the rules"),
        (
            {"rules": at_least_6, "clues": [[None] * 3, [None, 5, None], [None, None, 8]]},
            "the rules conflict with 8 at row 3, column 3",
        ),
        ({"rules": at_least_6, "clues": [[None, 5, None], *[[None] * 3] * 2]}, "none has 5 at"),
    ],
)
def test_the_trace_gives_the_reason_behind_none_and_the_effort(settings, reason):
    told = []
    assert magic.solve(range(1, 10), trace=told.append, **settings) is None
    assert reason in told[-2]
    assert told[-1].startswith("solver calls: 1,")


def test_an_own_formulation_gains_every_line_of_a_variant():
    def bare(model, numbers):
        return [[model.new_int_var(1, 16, "") for _ in range(4)] for _ in range(4)]

    puzzle, model = make_puzzle(range(1, 17), pandiagonal=True, associative=True), CpModel()
    custom.encode_own(UserCode(bare), Clock(), model, puzzle)
    names = [constraint.name for constraint in model.proto.constraints]
    assert names == [
        *(f"broken diagonal {k}" for k in (2, 3, 4)),
        *(f"broken anti-diagonal {k}" for k in (1, 2, 3)),
        *(f"opposite pair {k}" for k in range(1, 9)),
    ]
