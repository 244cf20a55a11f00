"""The commands on the page of exercises run with the other documentation."""

import io
import json
import re
import runpy
from pathlib import Path
from random import Random

import pytest

from cpsolve import digit
from tests.support import EXAMPLES, ROOT, exercise


@pytest.mark.parametrize("key", ["589 72 1178 4123 42408", "47 23 141 94 1081"])
def test_the_setter_leaves_one_solution_and_no_clue_to_spare(key):
    puzzle = exercise("setter", "set_puzzle")(key, Random(0))
    assert list(digit.solutions(puzzle, method="dfs")) == [tuple(map(int, key.split()))]
    for i, character in enumerate(puzzle):
        if character.isdigit():
            assert digit.count(f"{puzzle[:i]}*{puzzle[i + 1 :]}", limit=2, method="dfs") == 2


PAGE = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
CORNERS = "for c in (x[0][0], x[0][-1], x[-1][0], x[-1][-1]): "
LETTERS = "(t, w, o), (s, i, x), (t2, w2, e, l, v, e2) = digits\n    "
ALL_DIFFER = "model.add_all_different([t, w, o, s, i, x, e, l, v]); "
WRONG_ANSWERS = {
    "durer": [
        "model.add(x[0][1] == 15); model.add(x[0][2] == 14)",
        "model.add(x[3][1] == 14); model.add(x[3][2] == 15)",
    ],
    "falling_diagonal": [
        "model.add(x[0][0] > x[-1][-1])",
        "for i in range(2): model.add(x[i][i] > x[i + 1][i + 1])",
        "for i in range(len(x) - 2): model.add(x[i][i] > x[i + 1][i + 1])",
    ],
    "even_corners": [
        "h = model.new_int_var(0, 8, '')\n    " + CORNERS + "model.add(c == 2 * h)",
        "model.add_modulo_equality(0, x[0][0] + x[0][-1] + x[-1][0] + x[-1][-1], 2)",
    ],
    "one_large": ["model.add(x[0][0] > 5)"],
    "pandigital": [
        "for number in digits: model.add_all_different(number)",
        "model.add_all_different(digits[0] + digits[2])",
    ],
    "alphametic": [
        LETTERS + ALL_DIFFER + "model.add(t == t2); model.add(w == w2)",
        LETTERS + ALL_DIFFER + "model.add(t == t2); model.add(e == e2)",
        LETTERS + ALL_DIFFER + "model.add(w == w2); model.add(e == e2)",
    ],
}


@pytest.mark.parametrize("name", WRONG_ANSWERS)
def test_marking_passes_the_answer_and_fails_the_starter_and_plausible_wrong_answers(cli, name):
    answer = (EXAMPLES / "exercises" / f"{name}.py").read_text(encoding="utf-8")
    starter = (EXAMPLES / "exercises" / "starters" / f"{name}.py").read_text(encoding="utf-8")
    signature = re.search("def rules.*", answer)[0]
    wrong = [f"{signature}\n    {body}\n" for body in WRONG_ANSWERS[name]]
    Path("mine.py").mkdir()  # a folder, so that the page's command lists the key only once
    for number, text in enumerate([answer, starter, *wrong]):
        Path("mine.py", f"{number}.py").write_text(text, encoding="utf-8")

    pattern = rf"`(?:echo '(.*)' \| )?python cli\.py (compare .*/keys/{name}\.py)`"
    given, command = re.search(pattern, PAGE).groups("")
    words = [ROOT / word if "/" in word else word for word in command.split()]
    _, out, err = cli(*words, "--json", stdin=given)
    right, *others = json.loads(out)["files"]
    assert (right["status"], err) == ("agree", "")
    for mark in others:
        assert (mark["status"], ".py, line " in mark["rejected_by"]) == ("differ", True)


def test_the_trace_of_exercise_2_uses_only_explained_terms(cli):
    rules = EXAMPLES / "exercises" / "falling_diagonal.py"
    trace = cli("magic", "--order", 5, "--rules", rules, "--trace").err.lower()
    models = (ROOT / "models.md").read_text(encoding="utf-8").lower()
    terms = models.split("## terms")[1].split("## ")[0]
    everyday = "left out under kept nothing smaller from proves this minimal rules better find"
    assert set(re.findall("[a-z]{4,}", trace)) <= {*re.findall("[a-z]+", terms), *everyday.split()}


@pytest.mark.parametrize(
    ("problem", "given"),
    [("magic", "3\n1 0 -1 0 2 -1 -2 0 1\n"), ("digit", "7 ** 8*\n2 05 10\n** 7 **\n0\n")],
)
def test_the_first_programs_stand_alone_and_are_right(cli, problem, given):
    program = EXAMPLES / f"first_{problem}.py"
    assert "cpsolve" not in program.read_text(encoding="utf-8")
    assert cli("compare", problem, "--program", program, "--timeout", 60, stdin=given).code == 0
    assert cli("explain", problem, "--export", "m.py", stdin=given).code == 2


@pytest.mark.parametrize(
    ("problem", "typed"),
    [
        ("magic", "1 2 3 4 5 6 7 8 9"),
        ("magic", "3 1,2,3"),
        ("digit", "7 x ** = 8*"),
        ("digit", "7 ?? 8?"),
        ("digit", ""),
    ],
)
def test_a_first_program_says_what_it_expected(monkeypatch, problem, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with pytest.raises(SystemExit, match=r"^expected "):
        runpy.run_path(str(EXAMPLES / f"first_{problem}.py"))
