"""A user's formulation cannot pass off a wrong answer."""

from pathlib import Path

import pytest

from cpsolve import SolverError, digit, magic
from tests.support import EXAMPLES

LOSES_A_SQUARE = """\
def formulation(model, numbers):
    x = [[model.new_int_var(1, 9, "") for _ in range(3)] for _ in range(3)]
    model.add_all_different(cell for row in x for cell in row)
    diagonals = [[x[i][i] for i in range(3)], [x[i][2 - i] for i in range(3)]]
    for line in [*x, *zip(*x), *diagonals]:
        model.add(sum(line) == 15)
    model.add(x[0][0] != {})
    return x
"""
DIGITS = """\
def formulation(model, words):
    numbers = []
    for word in words:
        digits = [model.new_int_var(0, 9, "") if c == "*" else int(c) for c in word]
        numbers.append(sum(10**i * d for i, d in enumerate(reversed(digits))))
        model.add(numbers[-1] >= {least})
    x, y, z = numbers
    model.add_multiplication_equality(z, x, y)
    {more}
    return x, y, z
"""


def saved(text):
    Path("m.py").write_text(text)
    names = {}
    exec(compile(text, "m.py", "exec"), names)
    return names["formulation"]


def test_a_lost_smallest_square_is_an_error_that_names_the_line(cli):
    formulation = saved(LOSES_A_SQUARE.format(2))
    said = "m.py is wrong: it has lost the square 2 7 6 / 9 5 1 / 4 3 8, which is rejected by m.py"
    for more in ([], ["--json"], ["--all"]):
        ran = cli("magic", "--order", 3, "--method", "m.py", *more)
        assert ran == (1, "", f"cpsolve: {said}, line 7\n")
    with pytest.raises(SolverError, match="line 7"):
        magic.solve(range(1, 10), method=formulation)
    with pytest.raises(SolverError, match="line 7"):
        magic.find(range(1, 10), method=formulation, clues=[[2, None, None]] + [[None] * 3] * 2)


def test_a_list_stops_at_the_first_square_that_is_lost(cli):
    saved(LOSES_A_SQUARE.format(8))
    code, out, err = cli("magic", "--order", 3, "--method", "m.py", "--all")
    assert (code, out.count("15\n"), "lost the square 8 1 6" in err) == (1, 6, True)


def test_a_count_is_the_models_own_and_the_true_one_is_said(cli):
    formulation = saved(LOSES_A_SQUARE.format(8))
    said = "6 is the count of the model in m.py; the true count is 8"
    assert cli("magic", "--order", 3, "--method", "m.py", "--count") == (
        0,
        "6\n",
        f"warning: {said}\n",
    )
    with pytest.warns(UserWarning, match="the true count is at least 7"):
        assert magic.count(range(1, 10), method=formulation, limit=7) == 6


def test_a_check_that_runs_out_of_time_gives_no_answer(cli, monkeypatch):
    def out_of_time(search):
        raise search.clock.out_of_time()

    monkeypatch.setattr(magic.Search, "_referee", out_of_time)
    better = EXAMPLES / "exercises" / "better.py"
    assert cli("magic", "--order", 3, "--method", better)[:2] == (3, "")


def test_a_puzzle_with_a_lost_second_solution_is_not_printed(cli):
    formulation = saved(DIGITS.format(least="10 ** (len(word) - 1)", more="model.add(x <= y)"))
    code, out, err = cli("digit", "--method", "m.py", stdin="* * 7")
    assert (code, out) == (1, "")
    assert "lost the solution 7 × 1 = 7 of * * 7, which is rejected by m.py, line 9" in err
    with pytest.raises(SolverError):
        digit.repair("* * 7", method=formulation)


@pytest.mark.parametrize("puzzle", ["3 ** 21", "** 4 *4"])
def test_a_leading_zero_is_named(cli, puzzle):
    saved(DIGITS.format(least=1, more="pass"))
    code, out, err = cli("digit", "--method", "m.py", stdin=puzzle)
    assert (code, out, "no number may start with 0" in err) == (1, "", True)
    compared = cli("compare", "digit", "--methods", "m.py", stdin="3 ** 21")
    assert (compared.code, "has a leading zero" in compared.out) == (1, True)
