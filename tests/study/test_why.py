"""What propagation leaves and what conflicts, against the DFS and against brute force."""

import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python.cp_model import CpModel, Domain

import cpsolve
from cpsolve import InputError, TimeLimitError, digit, magic
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving import custom, formulations
from cpsolve.methods.method import Method
from cpsolve.run import Clock, Report
from cpsolve.solver import sat
from cpsolve.study.conflict import conflict, without
from cpsolve.study.why import why as why_of
from tests.depth import scale_count
from tests.magic.solving.test_rules import random_rules
from tests.magic.strategies import by
from tests.support import solver


def keeping(model, members):
    return without(model, set(range(len(model.proto.constraints))) - set(members))


def check(model, variables, solutions):
    domains = solver().propagate(model)
    for solution in solutions:
        for variable, value in zip(variables, solution, strict=True):
            assert Domain.from_flat_intervals(domains[variable.index]).contains(value)
    if not solutions:
        members, is_minimal = conflict(model, solver())
        assert is_minimal
        assert solver().solve(keeping(model, members)) is None
        for member in members:
            assert solver().solve(keeping(model, set(members) - {member})) is not None


@given(
    st.sampled_from([range(1, 10), [0, 0, 0, 1, 1, 1, 2, 2, 2]]),
    st.dictionaries(st.integers(0, 8), st.integers(0, 8), max_size=2),
    st.lists(random_rules(), max_size=2),
)
def test_random_clues_and_rules_on_a_square(numbers, clues, pairs):
    def rules(model, rows):
        model.add(True)  # there may be no pairs
        for constrain, _ in pairs:
            constrain(model, [cell for row in rows for cell in row])

    blank = make_puzzle(numbers)
    puzzle = blank.with_clues({cell: numbers[i] for cell, i in clues.items()})
    formulation = formulations.bare(Method.of("auto", rules, ["auto"]), blank, Clock())
    model, (x, _), _ = formulation.build(sat.Solver(Clock(), Report()), blank)
    custom.add_clues(model, puzzle, x)
    grids = [sum(square.rows, ()) for square in by("dfs").solutions(puzzle)]
    check(model, x, [grid for grid in grids if all(holds(grid) for _, holds in pairs)])


@given(st.from_regex(r"[1-9*][0-9*] [1-9*] [1-9*][0-9*]{1,2}", fullmatch=True), st.integers(1, 50))
@settings(max_examples=scale_count(25))
def test_random_multiplications_under_a_rule(text, least):
    model, numbers = digit.build_model(text, rules=lambda model, n, _: model.add(n[0] >= least))
    check(model, numbers, [s for s in digit.solutions(text, method="dfs") if s[0] >= least])


def why(cli, clues, *more):
    return cli("explain", "magic", "--why", *more, stdin=clues)


def test_two_clues_fix_order_3_with_no_search(cli):
    code, out, _ = why(cli, "2 7 *\n* * *\n* * *")
    assert (code, out.split()[2:11]) == (0, list("276951438"))
    assert "no search" in out


def test_what_is_left_at_order_4(cli):
    code, out, _ = why(cli, "1 2 * *\n" + "* * * *\n" * 3)
    assert (code, out.splitlines()[1].split()) == (0, ["1", "2", "15..16", "15..16"])
    assert "alone does not find it" in out


@pytest.mark.parametrize("method", ["auto", "subsets", "bounds"])
def test_1_in_the_corner(cli, method):
    code, out, _ = why(cli, "1 * *\n* * *\n* * *", "--method", method)
    names = re.findall(r"^  (.*):", out, re.MULTILINE)
    assert code == 1
    assert names == ["each number once", "row 1", "column 1", "main diagonal", "clue x11"]


def test_the_lines_that_conflict_are_named(cli):
    Path("r.py").write_text(
        "from ortools.sat.python.cp_model import Domain\n"
        "def rules(model, x):\n"
        "    x[0][0].domain = Domain(7, 9)\n"
        "    model.add(x[1][1] == 5)\n"
        "    model.add_linear_constraint(x[0][0], 1, 4)\n"
    )
    assert "explain --why" in cli("magic", "--order", 3, "--rules", "r.py").err
    code, out, _ = why(cli, "", "--order", 3, "--rules", "r.py")
    assert (code, sorted(re.findall(r"r\.py, line (\d)", out))) == (1, ["3", "5"])


def test_multiplications_of_one_shape_do_not_share_their_clues(cli):
    code, out, _ = cli("explain", "digit", "--why", stdin="7 ** 8*\n7 ** 6*\n3 ** 9*")
    assert code == 1
    assert out.split()[2:10] == ["x", "7", "y", "1", "2", "z", "8", "4"]
    assert out.count("A conflict") == out.count("alone does not find it") == 1


def test_out_of_time_is_no_verdict(cli):
    code, out, _ = why(cli, "", "--order", 12, "--time-limit", 0.5)
    assert (code, "no solution" in out) == (3, False)


def test_a_conflict_cut_short_says_so_and_is_still_one(monkeypatch):
    def tiring(self, model, *others, **named):
        if next(calls) == 4:
            raise TimeLimitError
        return solve(self, model, *others, **named)

    model, _ = magic.build_model(range(1, 10), rules=lambda model, x: model.add(x[1][1] == 4))
    solve, calls = sat.Solver.solve, iter([0, 1, 2, 3, 4] * 2)
    with monkeypatch.context() as patch:
        patch.setattr(sat.Solver, "solve", tiring)
        assert "may not be minimal" in cpsolve.explain(model, why=True)
        members, is_minimal = conflict(model, solver())
    assert not is_minimal and solver().solve(keeping(model, members)) is None


def test_an_undecided_trial_drops_nothing(monkeypatch):
    monkeypatch.setattr("cpsolve.study.conflict.FIRST_TIME", 1e-9)
    model = CpModel()
    pigeons = [model.new_int_var(1, 4, "") for _ in range(5)]
    for a, b in product(pigeons, repeat=2):
        if a.index < b.index:
            model.add(a != b)
    assert conflict(model, solver()) == (list(range(10)), True)


def test_any_model_in_the_library():
    model = CpModel()
    a, b = model.new_int_var(0, 5, "a"), model.new_int_var(0, 5, "b")
    model.add(a + b == 9).with_name("sum")
    model.maximize(a)
    assert "a in {4..5}" in cpsolve.explain(model, why=True)
    model.add(a < 4).with_name("small")
    assert "  sum: a + b = 9\n  small: a ≤ 3\n" in cpsolve.explain(model, why=True)
    assert model.has_objective()


def test_assumptions_count_among_the_constraints_of_a_conflict(cli):
    Path("r.py").write_text(
        "def rules(model, x):\n"
        "    p = model.new_bool_var('p')\n"
        "    model.add_assumption(p)\n"
        "    model.add_assumptions([~p])\n"
    )
    code, out, _ = cli("explain", "magic", "--order", 3, "--why", "--rules", "r.py")
    assert (code, "A conflict of 2 constraints" in out) == (1, True)
    assert "(r.py, line 3)" in out and "(r.py, line 4)" in out


def test_explain_takes_what_build_model_returns():
    built = magic.build_model(range(1, 10), clues=[[2, 7, 6], [9, 0, 0], [0, 0, 0]])
    assert cpsolve.explain(built) == cpsolve.explain(built[0])
    assert "  9  5  1\n" in cpsolve.explain(built, why=True)
    assert "  y  1  2\n" in cpsolve.explain(digit.build_model("7 ** 8*"), why=True)
    with pytest.raises(InputError, match="expected a CpModel"):
        cpsolve.explain("7 ** 8*")


def test_an_interval_is_never_dropped_from_a_conflict():
    model = CpModel()
    starts = [model.new_int_var(0, 1, name) for name in "ab"]
    model.add_no_overlap(model.new_fixed_size_interval_var(start, 2, "") for start in starts)
    assert conflict(model, solver()) == ([2], True)


def test_an_objective_plays_no_part_in_why():
    model = CpModel()
    x = [model.new_int_var(0, 10**6, name) for name in "ab"]
    model.add(x[0] < x[1])
    model.maximize(x[0])
    report = Report()
    said = why_of(model, solver(report=report), full=False)
    model.clear_objective()
    without_it = Report()
    assert said == why_of(model, solver(report=without_it), full=False)
    assert report.stats == without_it.stats
