import json
from pathlib import Path

import pytest

from cpsolve import magic
from cpsolve.compare.evidence import Outcome
from cpsolve.compare.program.running import Program
from cpsolve.errors import Fault
from cpsolve.magic.solving.search import Search
from cpsolve.statuses import Verdict
from tests.support import EXAMPLES, LO_SHU, program

DURER = EXAMPLES / "exercises" / "durer.py"


def test_auto_is_the_row_that_it_chose(cli):
    argv = ["compare", "magic", "--order", 3, "--methods", "all"]
    out = cli(*argv, "--program", program("magic.py", "none")).out
    names = [line.split("  ")[0] for line in out.splitlines()[1:-1]]
    assert names == ["plain", "cells (auto)", "subsets", "bounds", "dfs", "program"]
    assert json.loads(cli(*argv, "--json").out)["methods"][0]["method"] == "auto"


def methods_run(cli, *argv):
    report = json.loads(cli("compare", *argv, "--json").out)
    assert report["status"] == "agree"
    entries = report["tests"][0]["methods"] if "tests" in report else report["methods"]
    return {entry["method"]: entry for entry in entries}


def test_all_is_a_fixed_set_whatever_other_methods_exist(cli, monkeypatch):
    monkeypatch.setattr(Search, "methods", (*Search.methods, "newcomer"))
    Path("1.in").write_text("1 5")
    with_models = ["auto", "plain", "cells", "subsets", "bounds"]
    for source in ("1.in", "."):
        assert list(methods_run(cli, "magic", source, "--methods", "all")) == [*with_models, "dfs"]
    Path("none.py").write_text("def rules(model, x):\n    model.add(x[0][0] >= 0)")
    under_rules = methods_run(cli, "magic", ".", "--methods", "all", "--rules", "none.py")
    assert list(under_rules) == with_models


def test_the_ladder_climbs_from_brute_force_to_the_default(cli):
    rungs = methods_run(cli, "magic", "--order", 3, "--methods", "ladder")
    assert list(rungs) == ["brute", "rows", "dfs", "propagate", "plain", "auto"]
    assert {rung["output"] for rung in rungs.values()} == {LO_SHU}
    brute, rows, dfs = (rungs[name]["stats"]["dfs_nodes"] for name in ("brute", "rows", "dfs"))
    assert (brute, rows) == (187_768, 2_605)
    assert 0 < dfs < rows

    Path("1.in").write_text("1 5")
    Path("none.py").write_text("def rules(model, x):\n    model.add(x[0][0] >= 0)")
    under_rules = methods_run(cli, "magic", ".", "--methods", "ladder", "--rules", "none.py")
    assert list(under_rules) == ["propagate", "plain", "auto"]


@pytest.mark.parametrize(
    ("problem", "methods", "message"),
    [
        ("digit", "ladder", "expected all, or some of auto,"),
        ("magic", "ladder,dfs", "expected all, ladder, or some of auto,"),
    ],
)
def test_the_ladder_is_for_magic_and_stands_alone(cli, problem, methods, message):
    code, out, err = cli("compare", problem, "--methods", methods)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_one_that_runs_out_of_time_is_not_tried_on_larger_orders(cli, monkeypatch):
    tried = []

    def stops_after_order_4(self, given):
        tried.append(given[0])
        if given[0] == "4":
            return Outcome(f"{magic.solve(range(1, 17))}\n", 0.5)
        return Outcome("", 1, Fault(Verdict.TIMEOUT, ""))

    monkeypatch.setattr(Program, "run", stops_after_order_4)
    code, out, _ = cli("compare", "magic", "--order", "4..6", "--program", "any")
    assert (code, tried) == (0, ["4", "5"])
    assert [line[-11:].strip() for line in out.splitlines()[1:4]] == ["0.500", "out of time", "-"]
    assert "The last order solved: auto 6, program 4." in out


@pytest.mark.parametrize("flags", ["--order 1..3", "--order 5..5", "--order 5 --methods auto"])
def test_a_timeout_fails_within_the_judges_limits_or_if_nothing_finished(cli, monkeypatch, flags):
    late = Outcome("", 1, Fault(Verdict.TIMEOUT, "too long"))
    monkeypatch.setattr(
        Program,
        "run",
        lambda _, given: {"1": Outcome("1\n1"), "2": Outcome("")}.get(given[0], late),
    )
    code, out, _ = cli("compare", "magic", *flags.split(), "--program", "any")
    assert (code, "Timeout: too long" in out, "agree" in out) == (1, True, False)


def test_a_wrong_program_is_named_with_its_order(cli):
    argv = ["compare", "magic", "--order", "3..4", "--program", program("magic.py", "repeats")]
    assert cli(*argv[:3], "3..3", *argv[4:]).code == 0
    code, out, _ = cli(*argv[:3], "2..3", *argv[4:], "--json")
    first = json.loads(out)["orders"][0]
    assert (code, first["order"]) == (1, 2)
    assert first["methods"][1]["fault"]["kind"] == "no_square_exists"


@pytest.mark.parametrize(
    ("outcome", "code", "remark", "ending"),
    [
        (Outcome(LO_SHU, 0.5), 3, "unchecked", "No proved answer was found in time to check"),
        (Outcome("", 0.5, Fault(Verdict.CRASH, "it died")), 1, "crash", "program: Crash: it died"),
    ],
    ids=["an answer", "a crash"],
)
def test_with_no_expected_output_only_a_failed_run_is_wrong(
    cli, monkeypatch, outcome, code, remark, ending
):
    monkeypatch.setattr(Program, "run", lambda self, given: outcome)
    argv = ["compare", "magic", "--order", 3, "--methods", "plain", "--time-limit", 0]
    ran = cli(*argv, "--program", "any")
    _heading, plain_row, program_row, after_table, *_ = ran.out.splitlines()
    assert ran.code == code
    assert plain_row.endswith("out of time")
    assert program_row.endswith(remark)
    assert after_table.startswith(ending)


def test_an_error_in_a_formulation_ends_a_race_but_is_a_crash_in_a_folder(cli):
    Path("mine.py").write_text("def formulation(model, numbers):\n    return 1 / 0")
    Path("1.in").write_text("1 5")
    code, out, err = cli("compare", "magic", "1.in", "--methods", "mine.py")
    assert (code, out) == (2, "")
    assert "mine.py, line 2" in err
    code, out, _ = cli("compare", "magic", ".", "--methods", "mine.py")
    assert code == 1
    assert "Crash: mine.py, line 2" in out


def test_a_refusal_is_not_a_fault(cli):
    Path("1.in").write_text("1 5")
    Path("none.py").write_text("def rules(model, x):\n    model.add(x[0][0] >= 0)")
    options = ["--methods", "plain,dfs", "--rules", "none.py", "--json"]
    race = json.loads(cli("compare", "magic", "1.in", *options).out)
    assert [method["status"] for method in race["methods"]] == ["finished", "refused"]
    assert race["status"] == "agree"
    assert json.loads(cli("compare", "magic", ".", *options).out)["status"] == "unknown"


MAGIC = """
from itertools import combinations
def formulation(model, numbers):
    x = [model.new_int_var(min(numbers), max(numbers), "") for _ in numbers]
    index = [model.new_int_var(0, 8, "") for _ in numbers]
    model.add_all_different(index)
    for i, cell in zip(index, x):
        model.add_element(i, numbers, cell)
    for line in [x[:3], x[3:6], x[6:], x[::3], x[1::3], x[2::3], x[::4], {anti}]:
        model.add(3 * sum(line) == sum(numbers))
    for corner in x[2], x[6], x[8]:
        model.add(x[0] {sign} corner)
    return [x[:3], x[3:6], x[6:]]
"""
DIGIT = """
def formulation(model, words):
    numbers = []
    for word in words:
        ranges = [(0, 9) if shown == "*" else (int(shown), int(shown)) for shown in word]
        digits = [model.new_int_var(*each, "") for each in ranges]
        numbers.append(sum(10**i * digit for i, digit in enumerate(reversed(digits))))
    model.add_multiplication_equality(numbers[2], numbers[:2])
    return numbers
"""
REPEATS = "3 1 0 -1 0 2 -1 -2 0 1"


@pytest.mark.parametrize(
    ("problem", "given", "text", "fault"),
    [
        ("magic", REPEATS, MAGIC.format(anti="x[2:7:2]", sign="<="), None),
        ("magic", REPEATS, MAGIC.format(anti="x[2:7:2]", sign="<"), "Missing output"),
        ("magic", "3 1 2 3 4 5 6 7 8 9", MAGIC.format(anti="", sign="<="), "Not magic: anti-diag"),
        ("digit", "2 05 10", DIGIT, "No solution: case 1 (2 05 10)"),
    ],
    ids=["right", "strict symmetry breaking", "forgotten diagonal", "leading zero"],
)
@pytest.mark.parametrize("methods", ["plain,mine.py", "mine.py"])
def test_a_users_formulation_is_raced_and_diagnosed(cli, problem, given, text, fault, methods):
    Path("mine.py").write_text(text)
    code, out, err = cli("compare", problem, "--methods", methods, stdin=given)
    assert (code, err) == (int(bool(fault)), "")
    assert f"mine.py: {fault}" in out if fault else "same" in out
    assert cli(problem, "--method", "mine.py", stdin=given).code == code


def test_under_rules_plain_is_the_reference(cli):
    argv = ["compare", "magic", "--order", 4, "--rules", DURER]
    assert "3 15 14 2\ncpsolve and plain agree" in cli(*argv).out
    assert "takes no rules" in cli(*argv, "--methods", "cells,dfs").out
    unruled = cli("magic", "--order", 4).out
    assert "Rule broken" in cli(*argv, "--output", "-", stdin=unruled).out


def test_work_outside_cp_sat_is_pointed_out(cli):
    err = cli("compare", "magic", "--order", 4, "--methods", "plain,bounds").err
    assert (
        err == "bounds settled 4 cells mostly outside CP-SAT. Its branches leave that work out.\n"
    )


@pytest.mark.parametrize("mode", ["--order 3", "--order 3..3", "--order 3 --methods auto", "t"])
def test_beside_a_programs_time_the_start_up_is_told(cli, mode):
    cli("generate", "magic", "--out", "t", "--cases", 1)
    argv = ["compare", "magic", *mode.split()]
    assert "start-up" not in cli(*argv).err
    argv += ["--program", program("magic.py", "none")]
    assert "leave out its start-up, which took " in cli(*argv).err
    assert json.loads(cli(*argv, "--json").out)["startup_seconds"] > 0


@pytest.mark.parametrize(
    ("problem", "given", "text", "cause"),
    [
        ("magic", REPEATS, MAGIC.format(anti="x[2:7:2]", sign="<"), "by mine.py, line 12"),
        ("magic", "3 1 2 3 4 5 6 7 8 9", MAGIC.format(anti="x[2:7:2]", sign=">"), "line 12"),
        (
            "magic",
            REPEATS,
            MAGIC.format(anti="x[2:7:2]", sign="<=").replace("min(numbers)", "0"),
            "by the domain of a variable from mine.py, line 4",
        ),
        ("magic", "3 1 2 3 4 5 6 7 8 9", MAGIC.format(anti="", sign="<="), None),
        (
            "digit",
            "* * 6",
            DIGIT.replace("    return", "    model.add(numbers[0] > 5)\n    return"),
            "The solution 1 × 1 = 1 of * * 1 is rejected by mine.py, line 9",
        ),
    ],
    ids=[
        "strict symmetry breaking",
        "symmetry broken the wrong way",
        "narrow domain",
        "nothing lost",
        "digit",
    ],
)
def test_the_line_that_loses_the_true_answer_is_named(cli, problem, given, text, cause):
    Path("mine.py").write_text(text)
    code, out, _ = cli("compare", problem, "--methods", "mine.py", stdin=given)
    assert code == 1
    assert cause in out if cause else "rejected" not in out


def test_a_formulation_with_no_solution_is_told_its_line(cli):
    Path("mine.py").write_text(MAGIC.format(anti="x[2:7:2]", sign="<"))
    assert "rejected by mine.py, line 12" in cli("magic", "--method", "mine.py", stdin=REPEATS).err
