from pathlib import Path

import pytest

from tests.commands.solve.test_solving import drawn
from tests.support import EXAMPLES

EXERCISES = EXAMPLES / "exercises"
HEAD = "def rules(model, x):\n    model.add(x[0][0] > 1)\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "    model.add(x[3][0] > 1)", "r.py, line 3: IndexError"),
        (HEAD + "    model.add(", "r.py, line 3: SyntaxError"),
        (HEAD + "    raise SystemExit(0)", "r.py, line 3: SystemExit"),
        (HEAD + "    model.minimize(x[0][0])\n    pass", "r.py, line 3: it sets an objective"),
        (HEAD + "    model.new_int_var(3, 1, 'v')", "r.py, line 3: this variable has no values"),
        (HEAD + "    raise OSError('a\\n\\x1b[2J')", "line 3: OSError: a \\x1b[2J"),
        ("\nimport no_such_module", "r.py, line 2: ModuleNotFoundError"),
        ("\ndef rules(x): pass", "r.py, line 2: TypeError"),
        ("rule = print", "r.py does not define a function named rules"),
    ],
)
@pytest.mark.parametrize("command", ["magic", "explain magic", "compare magic --methods all"])
def test_an_error_in_the_file_names_its_line(cli, command, text, message):
    Path("r.py").write_text(text)
    code, out, err = cli(*command.split(), "--order", 3, "--rules", "r.py")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_what_the_file_prints_is_no_result(cli):
    Path("r.py").write_text("print('loading')\n" + HEAD + "    print('adding')")
    assert cli("magic", "--order", 3, "--count", "--rules", "r.py") == (
        0,
        "8\n",
        "loading\nadding\n",
    )


def test_dfs_refuses_rules(cli):
    ran = cli("magic", "--order", 4, "--rules", EXERCISES / "durer.py", "--method", "dfs")
    assert ran == (2, "", "cpsolve: the dfs method has no model to add rules to\n")


def test_rules_that_leave_nothing_are_said_and_drawn(cli):
    argv = ["magic", "--order", 4, "--rules", EXERCISES / "even_corners.py"]
    reason = "no magic square: there are squares of these numbers, but none obeys the rules"
    said = f"{reason}\nTo see which rules conflict, give the same input to explain --why.\n"
    assert cli(*argv, "--svg", "m.svg") == (1, "", said)
    assert " ".join(drawn("m.svg")) == reason
    assert cli(*argv, "--count") == (0, "0\n", said)


def test_an_impossible_multiplication_is_drawn_among_the_others(cli):
    cli("digit", "--svg", "d.svg", stdin="1 11 1\n2 3 6")
    assert "".join(drawn("d.svg")) == "Case 1×1111impossibleCase 2×236Solution×236"


def test_explain_shows_the_rules_and_says_what_it_exports(cli):
    argv = ["explain", "magic", "--order", 4, "--rules", EXERCISES / "durer.py", "--export"]
    _, out, err = cli(*argv, "m.lp")
    assert "rule 1: 100 x42 + x43 = 1514" in out
    assert "symmetry" not in out
    assert "proto in binary format" in err
    for name in ("m.txt", "m.textproto"):
        assert "proto in text format" in cli(*argv, name).err
        assert Path(name).read_text().startswith("variables {")
