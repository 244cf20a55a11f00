"""What `stress --method` says about a formulation, and which line of code is blamed."""

import json
from pathlib import Path
from textwrap import indent

import pytest

from cpsolve.compare.evidence import Outcome
from cpsolve.compare.trial import TimedMethod
from cpsolve.errors import Fault
from cpsolve.statuses import Verdict
from tests.support import EXAMPLES, magic_cases

STUMBLES = magic_cases("stumbles")
TEXTBOOK = STUMBLES["stress-textbook-model"]["method"]  # its ninth line of code is the `return`


def stress(cli, code, *flags):
    Path("mine.py").write_text(code)
    return cli("stress", "magic", "--method", "mine.py", "--seed", 2, "--timeout", 30, *flags)


def test_a_model_of_1_to_n_squared_is_said_to_be_right_on_those(cli):
    code, out, err = stress(cli, TEXTBOOK)
    assert code == 1
    assert "found:\n3\n" in out
    assert "The formulation is right on the numbers 1..n²" in err
    assert "It first fails on other distinct positive numbers." in err


def test_its_own_bug_is_found_before_the_numbers_that_it_is_not_meant_for(cli):
    code, out, err = stress(cli, STUMBLES["stress-textbook-model-with-bad-cut"]["method"])
    assert code == 1
    assert "found:\n3\n1 2 3 4 5 6 7 8 9\n" in out
    assert "The true answer is rejected by mine.py, line 10." in out
    assert "is right on" not in err


def test_a_model_of_distinct_numbers_first_fails_on_repeats(cli):
    _, _, err = stress(cli, (EXAMPLES / "exercises" / "better.py").read_text(), "--cases", 15)
    assert "1..n²" in err and "positive numbers" in err and "0 or negatives" in err
    assert "It first fails on repeated numbers." in err


def test_a_right_but_slow_formulation_is_called_slow(cli, monkeypatch):
    run = TimedMethod.run

    def slow_at_order_4(self, puzzles):
        if puzzles[0].order == 4:
            return Outcome("", self.timeout, Fault(Verdict.TIMEOUT, "it ran out of time"))
        return run(self, puzzles)

    monkeypatch.setattr(TimedMethod, "run", slow_at_order_4)
    text = (EXAMPLES / "exercises" / "wrong.py").read_text().replace("] < rows", "] <= rows")
    right = text.replace("x[:: n + 1]]", "x[:: n + 1], [rows[i][-1 - i] for i in range(n)]]")
    _, out, err = stress(cli, right, "--cases", 16)
    assert " is slow. " in out and "fails" not in out
    assert out.endswith("16 cases: 15 passed, 0 wrong, 1 timed out.\n")
    assert "The formulation is slow, but every answer that it gave is right." in err


def narrow(made_at, used_at):
    domain = f"the domain of a variable from mine.py, line {made_at}"
    return f"{domain}, which is too narrow for mine.py, line {used_at}"


# The true answer is 2 7 6 / 9 5 1 / 4 3 8, and each piece of code starts at line 9.
@pytest.mark.parametrize(
    ("code", "place"),
    [
        ("s = model.new_int_var(0, 8, '')\nmodel.add(s == a + b)", narrow(9, 10)),
        ("d = model.new_int_var(0, 8, '')\nmodel.add(d == a - b)", narrow(9, 10)),
        (
            "carry = model.new_bool_var('')\n"
            "units = model.new_int_var(0, 9, '')\n"
            "model.add(3 * b == 10 * carry + units)",
            narrow("9 or from mine.py, line 10", 11),
        ),
        (
            "units = model.new_int_var(0, 9, '')\n"
            "carry = model.new_int_var(0, 1, '')\n"
            "model.add(3 * b == 10 * carry + units)",
            narrow("9 or from mine.py, line 10", 11),
        ),
        (
            "s = model.new_int_var(0, 8, '')\n"
            "p = model.new_int_var(0, 64, '')\n"
            "model.add(s == a + b)\n"
            "model.add_multiplication_equality(p, [s, s])",
            narrow(9, 11),
        ),
        (
            "m = model.new_int_var(1, 5, '')\n"
            "model.add(m == b)\n"
            "model.add_modulo_equality(a, a, m)",
            narrow(9, 10),
        ),
        (
            "s = model.new_int_var(0, 18, '')\nmodel.add(s == a + b)\nmodel.add(s >= 10)",
            "mine.py, line 11",
        ),
        (
            "p = model.new_bool_var('')\n"
            "model.add(a > b).only_enforce_if(p)\n"
            "model.add(a == 4).only_enforce_if(~p)",
            "mine.py, line 11",
        ),
        (
            "holds = [model.new_bool_var('') for _ in range(10)]\n"
            "model.add(sum(holds) == 1)\n"
            "model.add(a == sum(value * holds[value] for value in range(10)))\n"
            "model.add(holds[2] == 0)",
            "mine.py, line 12",
        ),
    ],
    ids=[
        "sum",
        "difference",
        "carry",
        "carry made last",
        "two",
        "modulus",
        "wide enough",
        "literal",
        "one of many",
    ],
)
def test_a_narrow_domain_is_told_from_a_wrong_constraint(cli, code, place):
    start = TEXTBOOK.replace("    k = range(n)", "    k = range(n); a = cell[0, 0]; b = cell[0, 1]")
    Path("mine.py").write_text(start.replace("    return", indent(code, "    ") + "\n    return"))
    ran = cli("compare", "magic", "--order", 3, "--methods", "plain,mine.py", "--json")
    _, mine = json.loads(ran.out)["methods"]
    assert mine["causes"] == [f"The true answer is rejected by {place}."]
