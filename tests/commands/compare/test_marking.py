"""Rules are marked against their meaning, one file or a whole folder at a time."""

import json
from pathlib import Path

import pytest

from cpsolve.commands.compare import marking as command
from cpsolve.compare import apart, marking
from tests.support import magic_cases

MEANINGS = magic_cases("meanings")  # model-labelled
OVER_4 = "def holds(x):\n    if x[0][0] <= 4:\n        return False\n    return True\n"


def rules(*lines):
    return "def rules(model, x):\n" + "".join(f"    {line}\n" for line in lines)


def marked(cli, mine, key, *flags, problem="magic", stdin=""):
    Path("a.py").write_text(mine)
    Path("key.py").write_text(key)
    return cli("compare", problem, "--rules", "a.py", "--against", "key.py", *flags, stdin=stdin)


@pytest.mark.parametrize("name", MEANINGS)
def test_a_slip_differs_from_its_meaning_or_is_refused_and_a_sound_file_agrees(cli, name):
    case = MEANINGS[name]
    problem, *flags = case["arguments"]
    ran = marked(cli, case["rules"], case["holds"], *flags, problem=problem, stdin=case["input"])
    if case["kind"] == "sound":
        assert (ran.code, ran.err) == (0, "")
    else:
        assert "allows this" in ran.out if ran.code == 1 else "a.py, line" in ran.err


@pytest.mark.parametrize(
    ("least", "key", "first_row", "said"),
    [
        (
            2,
            OVER_4,
            "4 3 8",
            "a.py allows this, but it is rejected by key.py, line 3:\n    return F",
        ),
        (6, OVER_4, "6 1 8", "key.py allows this, but it is rejected by a.py, line 2:\n    model."),
        (8, OVER_4, "6 1 8", "key.py allows this"),
        (2, rules("model.add(", "x[0][0] > 4)"), "4 3 8", "line 2:\n    model.add( x[0][0] > 4)\n"),
    ],
)
def test_a_difference_shows_the_first_solution_its_side_and_the_line(
    cli, least, key, first_row, said
):
    code, out, err = marked(cli, rules(f"model.add(x[0][0] > {least})"), key, "--order", 3)
    assert (code, out.splitlines()[1], said in out, err) == (1, first_row, True, "")


@pytest.mark.parametrize(
    ("submitted", "expected", "allowed_by"), [(9, 10, "a.py"), (10, 9, "key.py")]
)
def test_first_difference_is_in_numeric_order(cli, submitted, expected, allowed_by):
    submission = rules(f"model.add(x[0][0] >= {submitted})")
    reference = f"def holds(x): return x[0][0] >= {expected}"
    report = json.loads(marked(cli, submission, reference, "--order", 4, "--json").out)
    assert (report["solution"].split()[1], report["allowed_by"]) == ("9", allowed_by)


def test_a_solution_past_the_end_of_the_key_is_a_difference(cli):
    key = "def holds(x):\n    return x[0] != [8, 3, 4]"
    assert "8 3 4" in marked(cli, rules("pass"), key, "--order", 3).out


def test_a_difference_is_shown_even_if_its_line_cannot_be_found_in_time(cli, monkeypatch):
    mine = rules(
        "a, b = (model.new_int_var(0, 99, name) for name in 'ab')",
        "model.add_all_different([a, b, b])",
    )
    assert "rejected by a.py, line 3" in marked(cli, mine, OVER_4, "--order", 3).out
    monkeypatch.setattr(marking, "NAMING_SECONDS", 0)
    code, out, _ = marked(cli, mine, OVER_4, "--order", 3)
    assert (code, out.endswith("key.py allows this, but it is rejected by a.py.\n")) == (1, True)


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        ("return x[3][0] > 1", 2, "key.py, line 2: IndexError"),
        ("return x[0] > 1", 2, "key.py, line 2: TypeError"),
        ("x[0][0] > 1", 2, "line 2: holds must return True or False, but it returned None"),
        ("pass\n    return x[0][0] % 2", 2, "line 3: holds must return True or False"),
        (
            "return x[0] != (2, 7, 6)",
            2,
            "key.py, line 2: a list never equals a value of type tuple",
        ),
        ("return x[0][:2] == 9", 2, "key.py, line 2: a list never equals a value of type int"),
        ("while True: pass", 3, "key.py, line 2 was still running"),
    ],
)
def test_an_error_in_holds_names_its_line(cli, body, code, said):
    key = f"def holds(x):\n    {body}"
    ran = marked(cli, rules("pass"), key, "--order", 3, "--time-limit", 0.3 if code == 3 else 30)
    assert (ran.code, ran.out, said in ran.err) == (code, "", True)


def test_reference_with_both_holds_and_rules_is_rejected(cli):
    code, out, err = marked(cli, rules("pass"), OVER_4 + rules("pass"), "--order", 3)
    assert (code, out, "key.py defines both rules and holds" in err) == (2, "", True)


def test_invalid_blanks_error_states_the_expected_value(cli):
    expected_message = cli("digit", "--count", "--blanks", "abc", stdin="* * 6").err
    code, _, err = marked(cli, "", "", "--blanks", "abc", problem="digit", stdin="* * 6")
    assert code == 2
    assert expected_message.removeprefix("cpsolve: ").strip() in err


def test_holds_may_use_numpy_and_change_its_lists(cli):
    key = "import numpy\ndef holds(x):\n    return numpy.array(x.pop(0))[0] > 4"
    assert marked(cli, rules("model.add(x[0][0] > 4)"), key, "--order", 3).code == 0


def test_every_order_and_every_case_is_marked(cli):
    key = "def holds(x):\n    return all(cell > 1 for cell in x[0])"
    mine = rules("for j in range(3): model.add(x[0][j] > 1)")
    assert marked(cli, mine, key, "--order", 3).code == 0
    assert marked(cli, mine, key, "--order", "3..4").out.startswith("34\n")
    mine = "def rules(model, numbers, digits):\n    model.add(numbers[0] < 5)\n"
    key = "def holds(numbers, digits):\n    return digits[0] < [6]\n"
    assert marked(cli, mine, key, problem="digit", stdin="* * 4\n* * 5").out.startswith("5 1 5\n")


@pytest.mark.parametrize(
    ("problem", "given", "key", "instead"),
    [
        ("magic", ["--order", "3..5"], "def holds(x): return True", "try --order 4"),
        ("magic", ["--order", 5], rules("model.add(x[0][0] > 0)"), "try --order 4"),
        ("digit", [], "def holds(n, d): return True", "as in 9999 **** ********"),
    ],
)
def test_too_many_solutions_are_said_at_once(cli, problem, given, key, instead):
    mine = "def rules(model, *variables): pass"
    ran = marked(cli, mine, key, *given, "--json", problem=problem, stdin="**** **** ********")
    report = json.loads(ran.out)
    assert (ran.code, report["status"]) == (3, "unknown")
    assert "too many to list" in report["reason"] and instead in report["reason"]


def test_first_solution_of_an_unfinished_reference_still_shows_a_difference(cli):
    reference = rules("model.add(x[0][0] > 0)")
    result = marked(cli, rules("model.add(x[0][0] > 1)"), reference, "--order", 5, "--json")
    report = json.loads(result.out)
    assert (result.code, report["status"], report["allowed_by"]) == (1, "differ", "key.py")


def test_a_list_that_runs_out_of_time_is_no_agreement(cli):
    code, out, err = marked(cli, rules("pass"), OVER_4, "--order", 3, "--time-limit", 0)
    assert (code, out, "list is unfinished after 0 solutions" in err) == (3, "", True)


RIGHT = rules("model.add(x[0][0] > 4)")
CLASS = {
    "a.py": (RIGHT, "agree"),
    "b.py": (rules("model.add(x[0][0] > 2)"), "differ"),
    "c.py": (rules("if x[0][0] > 4: pass"), "refused"),
    "d.py": ("import os\nos._exit(0)", "refused"),
    "e.py": ("raise SystemExit", "refused"),
    "f.py": ("import time\ntime.sleep(60)", "unknown"),
    "g.py": (rules("while True: print('y')"), "unknown"),
    "h.py": ("import builtins, os\nbuiltins.sum = None\nos.chdir('..')\n1 / 0", "refused"),
    "i.PY": (f"print('hello')\n{RIGHT}", "agree"),
}


def hand_in(files):
    Path("class").mkdir()
    for name, text in {**files, "key.py": OVER_4, "._a.py": "\0", "notes.txt": ""}.items():
        Path("class", name).write_text(text)
    return ["compare", "magic", "--order", 3, "--rules", "class", "--against", "class/key.py"]


def test_each_file_of_a_folder_costs_only_its_own_row(cli, monkeypatch):
    monkeypatch.setattr(command, "SPARE_SECONDS", 0.7)
    argv = hand_in({name: text for name, (text, _) in CLASS.items()})
    code, out, err = cli(*argv, "--time-limit", 0.8)
    *rows, _, totals = [row.split(maxsplit=2) for row in out.splitlines()]
    assert [row[:2] for row in rows] == [[name, mark] for name, (_, mark) in CLASS.items()]
    assert rows[1][2] == "allows 4 3 8 / 9 5 1 / 2 7 6"
    assert rows[2][2].startswith("line 2: Python asks whether")
    assert (code, err, totals[2]) == (1, "", "2 agree, 1 differ, 4 refused, 2 unknown.")


@pytest.mark.filterwarnings("error")  # such as the warning about fork() with threads
@pytest.mark.parametrize("start_method", sorted({apart.START_METHOD, "spawn"}))
def test_a_folder_gives_json_and_exits_with_0_only_if_all_agree(cli, monkeypatch, start_method):
    monkeypatch.setattr(apart, "START_METHOD", start_method)
    code, out, _ = cli(*hand_in({"a.py": RIGHT}), "--json")
    files = [{"file": str(Path("class/a.py")), "status": "agree", "count": 4}]
    assert (code, json.loads(out)) == (
        0,
        {"status": "agree", "totals": {"agree": 1}, "files": files},
    )


def test_directory_grading_accepts_reference_from_stdin(cli):
    *argv, _ = hand_in({"a.py": RIGHT})
    Path("class/key.py").unlink()
    assert cli(*argv, "-", stdin=OVER_4).out.endswith("1 file: 1 agree.\n")


def test_a_folder_with_nothing_to_mark_does_not_pass(cli):
    assert cli(*hand_in({})) == (2, "", "cpsolve: class has no .py files to mark\n")
