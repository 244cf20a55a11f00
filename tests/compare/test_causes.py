"""Each cause is named for a program that has the fault, and not for one that has another."""

import json
import shutil
from pathlib import Path

import pytest
from numpy import float32

from cpsolve.compare import stress
from cpsolve.compare.evidence import Outcome
from cpsolve.compare.magic.cases import complete
from cpsolve.compare.problems import MAGIC
from cpsolve.compare.program.running import Program
from cpsolve.errors import Fault
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.statuses import Verdict
from tests.compare.test_race import MAGIC as FORMULATION
from tests.support import EXAMPLES, program, python

needs_gcc = pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
WRONG = EXAMPLES / "exercises" / "wrong.py"


def causes(cli, problem, command, given="1 5"):
    ran = cli("compare", problem, "--program", command, "--json", stdin=given)
    assert ran.code == 1
    return " ".join(json.loads(ran.out)["causes"])


def saved(name, text):
    Path(name).write_text(text)
    return name


@needs_gcc
@pytest.mark.parametrize(
    ("line", "is_hinted"),
    [
        ('freopen("a.out.txt", "w", stdout); puts("5 5");', True),
        ("", False),
        ('// freopen("a.txt", "w", stdout);', False),
        ('#ifndef ONLINE_JUDGE\nfreopen("a.txt", "w", stdout);\n#endif', False),
    ],
)
def test_freopen_is_blamed_only_if_the_source_calls_it(cli, line, is_hinted):
    source = saved("a.cpp", f"#include <cstdio>\nint main() {{\n{line}\n}}")
    assert ("freopen" in causes(cli, "magic", source)) == is_hinted


def test_with_no_source_freopen_is_suggested_until_a_case_passes(cli):
    assert "freopen" in causes(cli, "magic", python("pass"))
    assert causes(cli, "magic", saved("quiet.py", "pass")) == ""
    assert causes(cli, "magic", python("pass").replace("-c pass", "quiet.py")) == ""
    order_1_only = python("n, a, *_ = open(0).read().split(); n == '1' and print(a, a)")
    code, out, err = cli("stress", "magic", "--program", order_1_only)
    assert (code, "freopen" in out + err) == (1, False)


@needs_gcc
def test_the_compilers_warnings_are_shown_on_a_failure_only(cli):
    text = '#include <cstdio>\nint f(int a) {{ if (a) return 1;\n}}\nint main() {{ puts("{}"); }}'
    assert "a.cpp:3:1: warning: " in causes(cli, "magic", saved("a.cpp", text.format("6 6")))
    ran = cli("compare", "magic", "--program", saved("a.cpp", text.format("5\\n5")), stdin="1 5")
    assert (ran.code, "warning" in ran.out + ran.err) == (0, False)


def test_state_kept_between_cases(cli):
    given = "7 ** 8*\n** ** ***\n0\n"
    assert causes(cli, "digit", program("digit.py", "stale"), given).startswith("Case 2 passes by")
    assert causes(cli, "digit", program("digit.py", "not-unique"), given) == ""
    first_only = python("print('Case 1:', input())")
    assert causes(cli, "digit", first_only, "2 3 6\n1 1 1\n0") == ""
    dies_later = python("a = open(0).readlines(); assert len(a) == 2; print('Case 1:', a[0])")
    assert causes(cli, "digit", dies_later, "2 3 6\n1 1 1\n0").startswith("Each case passes")


@pytest.mark.parametrize(
    "free", [(90_000_002, 90_000_006, 90_000_005), (-20_000_003, 60_000_007, 15_000_001)]
)
def test_overflow(cli, free):
    given = MAGIC.write_input([make_puzzle(sorted(complete(3, free), reverse=True))])
    assert "overflow" in causes(cli, "magic", program("magic.py", "16-bit"), given)
    assert "overflow" not in causes(cli, "magic", program("magic.py", "unsorted"), given)


@pytest.mark.parametrize(
    ("bug", "given", "said"),
    [
        ("unsorted", "3 9 8 7 6 5 4 3 2 1", "when the same numbers are sorted"),
        ("negatives", "3 4 3 2 1 0 -1 -2 -3 -4", "when 5 is added to each number"),
        ("repeats", "3 3 2 1 3 2 1 3 2 1", "when the repeated numbers are made different"),
        ("repeats", "2 -7 -7 -7 -7", "when the repeated numbers are made different"),
        ("diagonal", "3 4 3 2 1 0 -1 -2 -3 -4", None),
    ],
)
def test_the_property_that_matters_is_named(cli, bug, given, said):
    found = causes(cli, "magic", program("magic.py", bug), given)
    assert found.startswith(f"It passes {said}") if said else found == ""


def test_repeats_are_not_blamed_for_a_fault_at_order_2(cli, monkeypatch):
    def run(self, given):
        puzzles = [make_puzzle(map(int, given.split()[1:]))]
        return Outcome("0\n" if given[0] == "2" else MAGIC.output(puzzles, MAGIC.search()), 0)

    monkeypatch.setattr(Program, "run", run)
    assert causes(cli, "magic", "any", "2 1 1 1 1") == ""


@pytest.mark.parametrize(
    ("given", "output_on_small", "is_blamed"),
    [
        ("1 90000000", "1\n1\n", True),
        ("1 90000000", "1 1", True),
        ("1 90000000", "7\n7\n", False),
        ("1 5", "1\n1\n", False),
    ],
    ids=["right", "right but for its layout", "wrong", "no experiment"],
)
def test_overflow_is_blamed_only_if_small_numbers_get_the_right_answer(
    cli, monkeypatch, given, output_on_small, is_blamed
):
    def run(self, stdin):
        return Outcome(output_on_small if stdin == "1\n1\n" else "0\n0\n", 0)

    monkeypatch.setattr(Program, "run", run)
    ran = cli("compare", "magic", "--program", "any", "--strict", "--json", stdin=given)
    report = json.loads(ran.out)
    assert report["fault"]["kind"] == "wrong_sum"
    assert ["overflow" in cause for cause in report["causes"]] == ([True] if is_blamed else [])


@pytest.mark.parametrize("given", ["2 3 6\n1 1 1\n0", "1 1 1\n2 3 6\n0"])
def test_state_is_not_blamed_if_one_case_crashes_by_itself(cli, monkeypatch, given):
    def crashes_on_ones(self, stdin):
        if "1 1 1" in stdin:
            return Outcome("", 0, Fault(Verdict.CRASH, "it died"))
        return Outcome("Case 1: 2 3 6\n", 0)

    monkeypatch.setattr(Program, "run", crashes_on_ones)
    assert causes(cli, "digit", "any", given) == ""


def test_a_failure_on_large_numbers_shrinks_to_few_of_them(cli, monkeypatch):
    runs = []

    def loses_digits(self, given):
        runs.append(given)
        numbers = [int(float32(word)) for word in map(int, given.split()[1:])]
        return Outcome(MAGIC.output([make_puzzle(numbers)], MAGIC.search("dfs")), 0)

    monkeypatch.setattr(Program, "run", loses_digits)
    (failure,) = json.loads(cli("stress", "magic", "--program", "any", "--seed", 1, "--json").out)[
        "failures"
    ]
    assert "overflow" in failure["causes"][0]
    assert len(failure["input"].split()) <= 10

    monkeypatch.setattr(stress, "SHRINK_SECONDS", -1)
    runs.clear()
    report = json.loads(cli("stress", "magic", "--program", "any", "--seed", 1, "--json").out)
    assert len(runs) == report["cases"] + 2  # the last are with sorted and with small numbers


def test_stress_finds_both_mistakes_of_exercise_6_and_the_replay_agrees(cli):
    def failures_of(file):
        ran = cli(
            "stress",
            "magic",
            "--method",
            file,
            "--seed",
            1,
            "--cases",
            20,
            "--timeout",
            30,
            "--json",
        )
        return json.loads(ran.out)["failures"]

    (failure,) = failures_of(WRONG)
    assert (failure["fault"]["kind"], failure["causes"]) == ("not_magic", [])

    anti = "[rows[i][n - 1 - i] for i in range(n)]"
    text = WRONG.read_text().replace("x[:: n + 1]]", f"x[:: n + 1], {anti}]")
    (failure,) = failures_of(saved("half.py", text))
    assert failure["causes"][0] == "The true answer is rejected by half.py, line 24."
    assert "repeated numbers are made different" in failure["causes"][1]
    assert "--methods" in failure["replay"]
    replayed = cli("compare", "magic", failure["file"], "--methods", "half.py")
    assert failure["causes"][0] in replayed.out

    assert failures_of(saved("right.py", text.replace("] < rows", "] <= rows"))) == []


def test_a_formulation_that_raises_on_some_input_has_crashed(cli):
    file = saved("order3.py", FORMULATION.format(anti="x[2:7:2] if n == 3 else None", sign="<="))
    code, out, _ = cli("stress", "magic", "--method", file)
    assert (code, "Crash: order3.py, line " in out) == (1, True)
