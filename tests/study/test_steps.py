"""Propagation step by step: no step loses a solution, and each is the work of what it names."""

from itertools import product
from math import inf
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python.cp_model import CpModel, Domain

import cpsolve
from cpsolve import TimeLimitError, digit, magic
from cpsolve.magic.solving import custom, formulations
from cpsolve.methods.method import Method
from cpsolve.run import Clock
from cpsolve.solver import sat
from cpsolve.study.steps import steps
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles, random_rules
from tests.support import solver

REPEATS = [1, 0, -1, 0, 2, -1, -2, 0, 1]


def values(domain):
    return Domain.from_flat_intervals(domain)


def check(model, variables, solutions):
    shown = {i for i, each in enumerate(model.proto.variables) if list(each.domain) != [0, 1]}
    shown |= {variable.index for variable in variables}
    for step in steps(model, solver(), shown, most=80):
        if step.after is None:
            assert not solutions
            continue
        assert step.after != step.before
        for solution in solutions:
            for variable, value in zip(variables, solution, strict=True):
                assert values(step.after[variable.index]).contains(value)


@given(puzzles(orders=(3, 3, 4)), st.lists(random_rules(), max_size=2))
@settings(max_examples=scale_count(30))
def test_no_step_drops_a_value_of_a_square(puzzle, pairs):
    def rules(model, rows):
        model.add(True)  # there may be no pairs
        for constrain, _ in pairs:
            constrain(model, [cell for row in rows for cell in row])

    if puzzle.order == 4 and not puzzle.clued_cells:  # the DFS takes seconds on all sixteen cells
        puzzle = puzzle.with_values(puzzle.numbers[:1])
    blank = puzzle.with_clues(dict.fromkeys(puzzle.clued_cells))
    formulation = formulations.bare(Method.of("auto", rules, ["auto"]), blank, Clock())
    model, (x, _), _ = formulation.build(solver(), blank)
    custom.add_clues(model, puzzle, x)
    grids = [sum(square.rows, ()) for square in by("dfs").solutions(puzzle)]
    check(model, x, [grid for grid in grids if all(holds(grid) for _, holds in pairs)])


@given(st.from_regex(r"[1-9*][0-9*] [1-9*] [1-9*][0-9*]{1,2}", fullmatch=True), st.integers(1, 50))
@settings(max_examples=scale_count(20))
def test_no_step_drops_a_value_of_a_multiplication(text, least):
    model, numbers = digit.build_model(text, rules=lambda model, n, _: model.add(n[0] >= least))
    check(model, numbers, [s for s in digit.solutions(text, method="dfs") if s[0] >= least])


def test_a_step_follows_from_its_own_constraint_alone():
    model = CpModel()
    a, b, c = (model.new_int_var(0, 6, name) for name in "abc")
    model.add(a + b == 9)
    model.add(b + 2 <= c)
    model.add_max_equality(5, [a, c])
    tests = [lambda a, b, c: a + b == 9, lambda a, b, c: b + 2 <= c, lambda a, b, c: max(a, c) == 5]
    taken = list(steps(model, solver(), {0, 1, 2}, inf))
    assert [step.constraints for step in taken] == [[0], [1], [2], [0], [1]]
    for step in taken:
        points = product(*(range(low, high + 1) for low, high in step.before))
        allowed = [point for point in points if tests[step.constraints[0]](*point)]
        ends = [[min(column), max(column)] for column in zip(*allowed, strict=True)]
        assert step.after == (ends or None)


def test_endless_small_steps_end_in_one():
    model = CpModel()
    a, b = (model.new_int_var(0, 10**5, name) for name in "ab")
    model.add(a < b)
    model.add(b < a)
    *singles, last = steps(model, solver(), {0, 1}, most=10)
    assert (len(singles), last.constraints, last.after) == (10, [], None)


def test_the_steps_at_order_4(cli):
    code, out, _ = cli("explain", "magic", "--why", "--steps", stdin="1 2 * *\n" + "* * * *\n" * 3)
    assert (code, "row 1: x13 and x14 go from 3..16 to 15..16" in out) == (0, True)
    assert out.endswith(cli("explain", "magic", "--why", stdin="1 2 * *\n" + "* * * *\n" * 3).out)


def test_a_rule_with_a_boolean_takes_one_step(cli):
    Path("r.py").write_text(
        "def rules(model, x):\n"
        "    p = model.new_bool_var('p')\n"
        "    model.add(x[0][0] >= 20).only_enforce_if(p)\n"
        "    model.add(x[1][1] == 4).only_enforce_if(~p)\n"
    )
    code, out, _ = cli("explain", "magic", "--order", 3, "--rules", "r.py", "--why", "--steps")
    assert (code, "rule 1 to 2: x22 goes from 1..9 to 4" in out) == (1, True)


@pytest.mark.parametrize("corner", [1, 2])
def test_repeated_numbers_are_explained_in_cells(cli, corner):
    Path("clues.txt").write_text(f"{corner} * *\n* * *\n* * *")
    given = " ".join(map(str, [3, *REPEATS]))
    out = cli("explain", "magic", "--clues", "clues.txt", "--why", "--steps", stdin=given).out
    model, x = magic.build_model(REPEATS)
    model.add(x[0][0] == corner)
    for text in (out, cpsolve.explain(model, why=True)):
        assert "x22" in text and "[" not in text
        assert ("exactly" in text) == (corner == 2)


def test_out_of_time_keeps_the_steps_so_far_and_gives_no_verdict(cli, monkeypatch):
    propagate = sat.Solver.propagate
    calls = []

    def tiring(self, model):
        calls.append(model)
        if len(calls) == 3:
            raise TimeLimitError
        return propagate(self, model)

    monkeypatch.setattr(sat.Solver, "propagate", tiring)
    code, out, _ = cli("explain", "magic", "--why", "--steps", stdin="1 * *\n* * *\n* * *")
    assert (code, "2. each number once" in out, "Nothing" in out) == (3, True, False)


def test_a_name_with_a_sign_in_it_gets_brackets():
    model = CpModel()
    model.add(model.new_int_var(0, 9, "a") == 2 * model.new_int_var(0, 9, "a/2"))
    assert "a = 2 × (a/2)" in cpsolve.explain(model)
