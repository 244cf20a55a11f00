"""The second call of a user's function cannot be seen, and every model gets the same recording."""

import contextlib
import copy
import sys
import threading
import time
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

from cpsolve import InputError, SolverError, TimeLimitError, digit, magic
from cpsolve.usercode import confining
from cpsolve.usercode.function import UserCode
from tests.support import LO_SHU
from tests.usercode.files import written

USED_UP = """\
PAIRS = zip([0, 0], [0, 1])
def rules(model, x):
    for row, column in PAIRS:
        model.add(x[row][column] > 2)
"""


def test_a_function_that_does_not_repeat_itself_is_refused(cli):
    Path("r.py").write_text(USED_UP)
    code, out, err = cli("magic", "--order", 3, "--rules", "r.py")
    assert (code, out) == (2, "")
    assert "r.py, line 2: this function adds other constraints when it is called again" in err


def test_so_is_such_a_formulation():
    least = iter([3, 1, 1, 1, 1, 1])

    def formulation(model, words):
        x, y, z = (model.new_int_var(1, 9, name) for name in "xyz")
        model.add_multiplication_equality(z, x, y)
        model.add(x >= next(least))
        return x, y, z

    with pytest.raises(InputError, match="called again"):
        digit.repair("* * *", method=formulation)


def test_a_print_is_shown_once_however_many_calls_there_are(cli):
    body = "print('a'); print('b', file=__import__('sys').stderr)\nassert x[0][0] in x[0]\n"
    rules = written(body + "model.add(x[1][1] > 1)")
    assert cli("magic", "--order", 3, "--rules", rules) == (0, LO_SHU, "a\nb\n")


def test_other_threads_may_print_meanwhile(capsys):
    def rules(model, x):
        model.add(x[0][0] == 2)
        print("mine")
        other = threading.Thread(target=print, args=["theirs"])
        other.start()
        other.join()

    before = sys.stdout
    magic.count(range(1, 10), rules=rules)
    printed = capsys.readouterr().out.split()
    assert printed.count("mine") == 1 < printed.count("theirs")
    assert sys.stdout is before


@pytest.mark.filterwarnings("error")
def test_ortools_is_as_usual_in_other_threads_and_after_the_call():
    seen = []

    def use_ortools():
        model = cp_model.CpModel()
        a, b = model.new_int_var(1, 9, "a"), model.new_int_var(1, 9, "b")
        with pytest.raises(NotImplementedError):
            bool(a > 0)
        seen.append((a in [b], a in {1, a}, "a" in str(a), copy.deepcopy(a) is a))

    def rules(model, x):
        other = threading.Thread(target=use_ortools)
        other.start()
        other.join()
        model.add(x[0][0] == 2)

    assert magic.count(range(1, 10), rules=rules) == 2
    use_ortools()
    assert seen == [(False, True, True, False)] * 3


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("def rules(model, x):\n    while True: model.add(x[0][0] > 1)", 2),
        ("def rules(model, x):\n    n = 0\n    while n != 1: n += 2", 3),
        ("n = 0\nwhile n != 1: n += 2\ndef rules(model, x): pass", 2),
        (
            "def rules(model, x):\n    try:\n        while True: x = 1\n    except Exception: pass",
            3,
        ),
    ],
)
def test_the_time_limit_stops_an_endless_loop_and_names_its_line(cli, monkeypatch, text, line):
    monkeypatch.setattr(confining, "GRACE_SECONDS", 0)
    Path("r.py").write_text(text)
    code, out, err = cli("magic", "--order", 3, "--count", "--rules", "r.py", "--time-limit", 0.3)
    assert (code, out) == (3, "")
    assert err.endswith(f"out of time after 0.3 s: r.py, line {line} was still running\n")


def test_a_function_that_swallows_the_interruption_gives_no_count():
    def endless(model, x):
        with contextlib.suppress(BaseException):
            while True:
                time.sleep(0.01)
        model.add(x[0][0] > 2)

    with pytest.raises(TimeLimitError):
        magic.count(range(1, 10), rules=endless, time_limit=0.1)


def test_a_recording_that_does_not_parse_is_a_loud_failure():
    shared = UserCode(lambda model, x: model.add(x[0][0] == 2))
    assert magic.count(range(1, 10), rules=shared) == 2
    shared.recordings[0].text += "no_such_field: 1"
    with pytest.raises(SolverError, match="could not read back"):
        magic.count(range(1, 10), rules=shared)


def test_a_variable_that_the_function_keeps_belongs_to_the_built_model():
    kept = {}

    def rules(model, x):
        kept["gap"] = model.new_int_var(0, 8, "gap")
        model.add_abs_equality(kept["gap"], x[0][0] - x[0][1])

    model, _ = magic.build_model(range(1, 10), rules=rules)
    model.maximize(kept["gap"])
    solver = cp_model.CpSolver()
    solver.solve(model)
    assert solver.value(kept["gap"]) == 7


def every_kind_of_constraint(model, x):
    a, b, c = x[0]
    p, q = model.new_bool_var("vars: 1"), model.new_bool_var("q")
    first = model.new_fixed_size_interval_var(a, 2, "first")
    second = model.new_optional_fixed_size_interval_var(b, 2, ~p, "second")
    i, j = model.new_int_var(0, 1, "i"), model.new_int_var(0, 1, "j")
    model.add_no_overlap([first, second])
    model.add_no_overlap_2d([first, second], [second, first])
    model.add_cumulative([first, second], [1, j], 1)
    model.add_reservoir_constraint_with_active([a, b], [1, -1], [q, p], -1, 1)
    model.add_inverse([i, j], [i, j])
    model.add_circuit([(0, 1, q), (1, 0, ~p), (1, 1, p), (0, 0, p)])
    model.add_element(i, [a, c], model.new_int_var(3, 6, "picked"))
    model.add_automaton([j], 0, [1], [(0, 0, 1), (0, 1, 1)])
    model.add_forbidden_assignments([a, b], [(4, 9)])
    model.add_bool_xor([p, q])
    model.add(c > 9).only_enforce_if(~q)
    model.add_bool_and([~p])
    model.add_hint(i, 0)
    model.add_assumption(q)


def test_a_pasted_recording_has_the_solutions_of_a_direct_call():
    expected = 0
    for square in magic.solutions(range(1, 10), method="dfs"):
        model = cp_model.CpModel()
        every_kind_of_constraint(model, [[model.new_int_var(v, v, "") for v in square.rows[0]]])
        expected += cp_model.CpSolver().solve(model) == cp_model.OPTIMAL
    assert 0 < expected < 8
    # One recording goes into models with 9 and 90 variables, and with other constraints before it.
    shared = UserCode(every_kind_of_constraint)
    for method in ("cells", "plain", "subsets"):
        assert magic.count(range(1, 10), rules=shared, method=method) == expected
    assert len(shared.recordings) == 1


def test_a_recording_is_not_used_where_the_domains_are_wider():
    largest = UserCode(lambda model, x: model.add(x[0][0] >= x[0][0].domain.max() - 1))
    clues = [[2, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert magic.solve(range(1, 10), rules=largest, clues=clues).rows[0][0] == 2
    assert magic.solve(range(1, 10), rules=largest).rows[0][0] == 8
    assert magic.solve(range(0, 9), rules=largest).rows[0][0] == 7


def test_a_reservoir_keeps_its_own_literals_in_every_model():
    def rules(model, x):
        is_large = model.new_bool_var("is large")
        model.add(x[0][0] > 4).only_enforce_if(is_large)
        model.add(x[0][0] <= 4).only_enforce_if(~is_large)
        model.add_reservoir_constraint_with_active([0], [2], [~is_large], 0, 1)

    for method in ("plain", "cells"):
        assert magic.solve(range(1, 10), rules=rules, method=method).rows[0] == (6, 1, 8)


def test_rules_given_twice_both_apply(cli):
    Path("a.py").write_text("def rules(model, x):\n    model.add(x[0][0] > 4)\n")
    Path("b.py").write_text("def rules(model, x):\n    model.add(x[0][1] > 4)\n")
    both = ["magic", "--order", 3, "--rules", "a.py", "--rules", "b.py"]
    assert cli(*both, "--all") == (0, "15\n6 7 2\n1 5 9\n8 3 4\n", "")
    assert "rule 1: x11 ≥ 5\n  rule 2: x12 ≥ 5" in cli("explain", *both).out

    def even(model, numbers, digits):
        model.add_modulo_equality(0, numbers[0], 2)

    def ordered(model, numbers, digits):
        model.add(numbers[0] < numbers[1])

    assert list(digit.solutions("* * 6", rules=[even, ordered])) == [(2, 3, 6)]
