import json
import re
import subprocess
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import cpsolve.compare.stress
from cpsolve.compare.evidence import Outcome
from cpsolve.compare.problems import DIGIT, MAGIC, Problem
from cpsolve.compare.program.running import Program
from cpsolve.digit.puzzle import Puzzle
from cpsolve.errors import Fault
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.statuses import Verdict
from tests.support import CLI, program, python


def stress(cli, problem, command, *flags):
    ran = cli("stress", problem, "--program", command, "--seed", 5, "--json", *flags)
    return ran.code, json.loads(ran.out)


@pytest.mark.parametrize(
    ("problem", "bug", "kinds", "evidence"),
    [
        ("magic", "unsorted", {"not_smallest"}, "is possible"),
        ("magic", "diagonal", {"not_magic"}, "anti-diagonal sums to"),
        ("magic", "middle-rows", {"not_magic"}, "row 2 sums to"),
        ("magic", "repeats", {"missing_output"}, "only a sum"),
        ("magic", "negatives", {"wrong_sum"}, "is 1, not -1"),
        ("digit", "star-last", {"not_first"}, "comes before"),
        ("digit", "zeros", {"no_solution", "not_first", "too_many_edits"}, "case 1"),
        ("digit", "not-unique", {"not_unique"}, "more than one solution"),
        ("digit", "first-found", {"too_many_edits"}, "will do"),
    ],
)
def test_a_bug_is_caught_shrunk_saved_and_replayed(cli, problem, bug, kinds, evidence):
    command = program(f"{problem}.py", bug)
    code, report = stress(cli, problem, command, "--timeout", 5)
    (failure,) = report["failures"]
    assert code == 1
    assert failure["fault"]["kind"] in kinds
    assert evidence in failure["fault"]["evidence"]
    assert len(failure["input"]) <= (40 if problem == "magic" else 12)

    saved = Path(failure["file"])
    assert saved.read_text() == failure["input"]
    assert saved.with_suffix(".out").read_text() == failure["expected"]
    replayed = cli("compare", problem, saved, "--program", command, "--json")
    assert json.loads(replayed.out)["fault"] == failure["fault"]


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_a_right_program_passes(cli, problem):
    command = program(f"{problem}.py", "none")
    ran = cli("stress", problem, "--program", command, "--cases", 14, "--seed", 2, "--timeout", 30)
    assert ran[:2] == (0, "Seed 2\n14 cases: 14 passed, 0 wrong, 0 timed out.\n")
    assert "Slowest to pass: case " in ran.err
    assert "--strict goes further" in ran.err


def test_the_replay_line_works_in_this_systems_shell(tmp_path):
    command = [*CLI, "stress", "magic", "--program", python("print(1, 1)"), "--strict", "--json"]
    ran = subprocess.run([*command, "--timeout", "9"], cwd=tmp_path, capture_output=True)
    (failure,) = json.loads(ran.stdout)["failures"]
    replay = failure["replay"] + " --json"
    replayed = subprocess.run(replay, shell=True, cwd=tmp_path, capture_output=True)
    assert json.loads(replayed.stdout)["fault"] == failure["fault"]


def test_only_strict_finds_a_leading_zero_that_is_left_alone(cli):
    command = program("digit.py", "given-zeros")
    assert stress(cli, "digit", command, "--cases", 14, "--timeout", 30)[0] == 0
    code, report = stress(cli, "digit", command, "--strict", "--timeout", 30)
    assert code == 1
    assert re.fullmatch(r"\S 0\S \S\S\n0\n", report["failures"][0]["input"])


def test_ctrl_c_while_shrinking_keeps_the_smallest_failure(cli, monkeypatch):
    failed = []

    def fails_on_large_sums(self, given):
        if len(failed) == 2:
            raise KeyboardInterrupt
        if sum(map(int, given.split())) < 35:
            return Outcome(MAGIC.output([make_puzzle(map(int, given.split()[1:]))], MAGIC.search()))
        failed.append(given)
        return Outcome("")

    monkeypatch.setattr(Program, "run", fails_on_large_sums)
    code, out, _ = cli("stress", "magic", "--program", "any", "--seed", 1)
    assert code == 130
    assert f"The smallest input found:\n{failed[1]}" in out
    assert Path("counterexamples/magic-1-003.in").read_text() == failed[1] != failed[0]


def test_after_a_timeout_large_inputs_wait_less_and_the_user_is_advised(cli, monkeypatch):
    waits = []

    def never_ends(self, given):
        waits.append(self.timeout)
        return Outcome("", self.timeout, Fault(Verdict.TIMEOUT, "still running"))

    monkeypatch.setattr(Program, "run", never_ends)
    code, out, err = cli("stress", "magic", "--program", "any", "--cases", 9)
    assert (code, waits[0], waits[-8:]) == (1, 1, [0.1] * 8)
    assert out.endswith("1 case: 0 passed, 0 wrong, 1 timed out.\n")
    assert "Not counted: 8 cases" in err
    assert "No case finished. Try --timeout 8" in err


def pretend(monkeypatch, problem, outcome):
    """Stand in for a program that is right, except where `outcome` returns something."""
    search = problem.search()
    runs = []

    def run(self, given):
        runs.append(given)
        if problem is MAGIC:
            puzzles = [make_puzzle(map(int, given.split()[1:]))]
        else:
            puzzles = [Puzzle(tuple(text.split())) for text in given.splitlines()[:-1]]
        return outcome(puzzles) or Outcome(problem.output(puzzles, search), 0)

    monkeypatch.setattr(Program, "run", run)
    return runs


TIMEOUT = Outcome("", 0, Fault(Verdict.TIMEOUT, "still running"))


def test_shrinking_adds_no_timeouts(cli, monkeypatch):
    runs = pretend(monkeypatch, MAGIC, lambda puzzles: puzzles[0].order == 3 and TIMEOUT)
    code, out, _ = cli("stress", "magic", "--program", "any", "--cases", 5)
    assert sum(given.startswith("3") for given in runs) > 1
    assert (code, out.splitlines()[-1]) == (1, "5 cases: 4 passed, 0 wrong, 1 timed out.")


def test_a_timeout_names_the_users_limit_and_the_check_that_would_pass(cli, monkeypatch):
    def run(self, given):
        (puzzle,) = puzzles = [make_puzzle(map(int, given.split()[1:]))]
        if len(set(puzzle.numbers)) == 16:
            return Outcome("", 0, Fault(Verdict.TIMEOUT, f"it used up its {self.timeout:g} s"))
        return Outcome(MAGIC.output(puzzles, MAGIC.search()), 0)

    monkeypatch.setattr(Program, "run", run)
    monkeypatch.setattr(cpsolve.compare.stress, "SHRINK_RUNS", 20)
    code, out, _ = cli("stress", "magic", "--program", "any", "--cases", 18, "--seed", 1)
    assert (code, "Timeout: it used up its 1 s\nA search that checks each row's" in out) == (
        1,
        True,
    )
    assert "explain magic" in out


@pytest.mark.parametrize(
    ("numbers", "is_python", "checks_rows", "said"),
    [
        (range(1, 17), False, False, "`rows`"),
        (range(1, 17), False, True, "`dfs`"),
        (range(1, 17), True, False, "`dfs`"),
        (range(1, 10), False, False, "a loop that never ends"),
        (range(1, 10), True, True, "a loop that never ends"),
        (range(1, 10), True, False, "`rows`"),
    ],
)
def test_advice_on_speed_names_no_check_that_the_program_has(numbers, is_python, checks_rows, said):
    advice = MAGIC.advice_on_speed([make_puzzle(numbers)], is_python, lambda _: checks_rows)
    assert said in advice[0]


def test_a_wrong_answer_is_not_followed_by_the_slowest_pass(cli, monkeypatch):
    pretend(monkeypatch, MAGIC, lambda puzzles: puzzles[0].order == 3 and Outcome("0"))
    _, out, err = cli("stress", "magic", "--program", "any")
    assert out.endswith("3 cases: 2 passed, 1 wrong, 0 timed out.\n")
    assert err == ""


def test_a_long_file_shrinks_to_the_cases_that_it_needs_and_is_shown_in_part(cli, monkeypatch):
    pretend(monkeypatch, DIGIT, lambda puzzles: len(puzzles) > 21 and Outcome("", 0))
    long_file = max(DIGIT.inputs(100, seed=1), key=len)[:40]
    monkeypatch.setattr(Problem, "inputs", lambda *_: [long_file])
    _, out, _ = cli("stress", "digit", "--program", "any", "--seed", 1)
    assert "* * *\n... (23 input lines in all)\n" in out
    assert Path("counterexamples/digit-1-001.in").read_text() == "* * *\n" * 22 + "0\n"


def test_the_hunt_goes_on_after_a_timeout(cli):
    code = "n, a, *_ = open(0).read().split()\nwhile n == '2': pass\nprint(a); print(a)"
    _, report = stress(cli, "magic", python(code), "--timeout", 0.3)
    assert [each["fault"]["kind"] for each in report["failures"]] == ["timeout", "missing_output"]


def test_saving_overwrites_nothing(cli):
    Path("kept").mkdir()
    Path("kept/magic-5-001.out").write_text("mine")
    _, report = stress(cli, "magic", python("pass"), "--save", "kept")
    assert report["failures"][0]["file"] == str(Path("kept/magic-5-001-2.in"))
    assert Path("kept/magic-5-001.out").read_text() == "mine"


def test_magic_inputs_and_their_smaller_inputs_keep_the_judges_guarantees():
    inputs = list(islice(MAGIC.generate(Random(1)), 45))
    assert {puzzle.order for (puzzle,) in inputs} == {1, 2, 3, 4}
    assert {10**8, -(10**8)} <= {number for (puzzle,) in inputs for number in puzzle.numbers}
    for (puzzle,) in [
        *inputs,
        *MAGIC.smaller_inputs(inputs[12]),
        *MAGIC.smaller_inputs(inputs[27]),
    ]:
        assert max(map(abs, puzzle.numbers)) <= 10**8
        assert MAGIC.search("dfs").count(puzzle, 1)


def test_digit_inputs_and_their_smaller_inputs_keep_the_judges_guarantees():
    inputs = list(islice(DIGIT.generate(Random(1)), 80))
    assert max(map(len, inputs)) > 1
    smaller = [each for puzzles in inputs for each in islice(DIGIT.smaller_inputs(puzzles), 60)]
    for puzzles in inputs + smaller:
        for x, y, z in (puzzle.words for puzzle in puzzles):
            assert re.fullmatch(r"([1-9*][0-9*]? ){2}[1-9*][0-9*]{0,3}", f"{x} {y} {z}")
            assert len(x + y) - len(z) in (0, 1)


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_generate_gives_the_same_files_for_a_seed(cli, problem):
    def generated(folder):
        assert cli("generate", problem, "--out", folder, "--cases", 9, "--seed", 3).code == 0
        return {path.name: path.read_text() for path in Path(folder).iterdir()}

    files = generated("a")
    assert len(files) == 18
    assert generated("b") == generated("a") == files
    name = f"{problem}-3-009"
    assert cli(problem, "--method", "dfs", stdin=files[f"{name}.in"]).out == files[f"{name}.out"]


@pytest.mark.parametrize(("problem", "seconds"), [("magic", 1), ("digit", 3)])
def test_the_default_timeout_is_the_judges(cli, monkeypatch, problem, seconds):
    waits = []
    monkeypatch.setattr(Program, "run", lambda self, _: waits.append(self.timeout) or Outcome(""))
    cli("stress", problem, "--program", "any")
    assert set(waits) == {seconds}


def test_a_program_that_waits_is_not_called_slow(cli):
    sleeper = python("import time; time.sleep(60)")
    _, out, err = cli("stress", "magic", "--program", sleeper, "--timeout", 0.2, "--cases", 1)
    assert "it was waiting, not computing" in out
    assert "was waiting" in err and "Try --timeout" not in err


def test_any_passes_a_program_that_finds_another_square(cli):
    command = program("magic.py", "unsorted")
    assert stress(cli, "magic", command, "--cases", 8, "--timeout", 9)[0] == 1
    assert stress(cli, "magic", command, "--cases", 8, "--timeout", 9, "--any")[0] == 0
