import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import EXAMPLES, LO_SHU

HARD_DIGIT = "****** ****** 1***********"


def objects(out):
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize(
    ("numbers", "reason"),
    [
        ("3 1 2 3 4 5 6 7 8 11", "the total, 47, is not divisible by 3"),
        ("3 0 0 0 0 0 0 0 0 3", "the numbers differ by multiples of 3, so no 3 of them sum to 1"),
        ("2 1 2 3 4", "a square of order 2 needs four equal numbers"),
        ("3 1 2 3 4 5 6 7 8 12", "no arrangement of these numbers has equal sums on every line"),
    ],
)
@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_no_square(cli, numbers, reason, method):
    assert cli("magic", "--method", method, stdin=numbers) == (
        1,
        "",
        f"no magic square: {reason}\n",
    )


@pytest.mark.parametrize(
    ("clues", "conflict"),
    [
        (
            "2 * *\n* 5 *\n* * 6",
            "main diagonal sums to 13, not 15; "
            "these clues conflict: 2 at row 1, column 1; 6 at row 3, column 3",
        ),
        ("2 * *\n* 4 *\n* * *", "none has 4 at row 2, column 2"),
        (
            "2 * 2\n* * *\n* * *",
            "2 is repeated; these clues conflict: 2 at row 1, column 1; 2 at row 1, column 3",
        ),
    ],
)
def test_conflicting_clues_are_named(cli, clues, conflict):
    ran = cli("magic", "--order", 3, "--clues", "-", stdin=clues)
    assert ran == (1, "", f"no magic square: {conflict}\n")


def test_magic_as_json(cli):
    rows = [[2, 7, 6], [9, 5, 1], [4, 3, 8]]
    solved = {"status": "solved", "magic_sum": 15}
    assert objects(cli("magic", "--order", 3, "--json").out) == [solved | {"rows": rows}]
    listed = solved | {"solutions": [rows], "count": 1, "at_least": True}
    assert objects(cli("magic", "--order", 3, "--json", "--limit", 1).out) == [listed]
    assert objects(cli("magic", "--order", 2, "--json").out)[0]["status"] == "impossible"


def test_count_and_list(cli):
    assert cli("magic", "--order", 2, "--count") == (0, "0\n", "")
    assert cli("magic", "--order", 2, "--all")[:2] == (1, "")
    assert cli("magic", "--order", 3, "--count", "--limit", 5).out == "at least 5\n"
    assert cli("magic", "--order", 3, "--limit", 2).out == f"{LO_SHU}\n15\n2 9 4\n7 5 3\n6 1 8\n"
    puzzles = "7 ** 8*\n2 2 5\n* * 3"
    assert cli("digit", "--count", stdin=puzzles) == (0, "Case 1: 1\nCase 2: 0\nCase 3: 2\n", "")
    listed = "Case 1: 7 12 84\nCase 2: impossible\nCase 3: 1 3 3\nCase 3: 3 1 3\n"
    reason = "Case 2: no multiplication fits the puzzle\n"
    assert cli("digit", "--all", stdin=puzzles) == (1, listed, reason)


def test_other_cases_go_on_after_one_fails(cli):
    puzzles = f"1 11 1\n{HARD_DIGIT}\n7 ** 8*"
    ran = cli("digit", "--time-limit", 0.5, stdin=puzzles)
    assert ran[:2] == (3, "Case 1: impossible\nCase 2: unknown\nCase 3: 7 ** 8*\n")
    statuses = objects(cli("digit", "--time-limit", 0.5, "--json", stdin=puzzles).out)
    assert [each["status"] for each in statuses] == ["impossible", "unknown", "solved"]


@pytest.mark.parametrize("method", ["auto", "plain", "dfs"])
def test_magic_out_of_time_says_how_far_it_got(cli, method):
    code, out, err = cli("magic", "--order", 16, "--time-limit", 0.3, "--method", method)
    assert (code, out) == (3, "")
    assert re.fullmatch(r"out of time after 0.3 s: \d+ of 256 cells proved(;.*)?\n", err)


@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_a_count_out_of_time_is_no_count(cli, method):
    flags = ["--count", "--time-limit", 0.2, "--method", method]
    assert cli("magic", "--order", 5, *flags)[:2] == (3, "")
    assert cli("digit", *flags, stdin=HARD_DIGIT)[:2] == (3, "Case 1: unknown\n")


def test_trace_and_stats_leave_stdout_alone(cli):
    _, out, err = cli("magic", "--order", 3, "--trace", "--stats")
    assert out == LO_SHU
    assert "x11 x12 x13 = 2 7 6: CP-SAT's objective proves this minimal" in err
    assert "solver calls: 3" in err
    _, out, err = cli("digit", EXAMPLES / "digit.txt", "--trace", "--method", "plain")
    assert out == "Case 1: 7 ** 8*\nCase 2: ** ** 1*1\n"
    assert "** ** 1*1  1 solution  11 × 11 = 121" in err
    assert len(err.splitlines()) < 40


def test_stats_in_json_are_for_each_puzzle(cli):
    ran = cli("digit", "--json", "--stats", stdin="7 ** 8*\n7 ** 8*")
    assert [each["stats"]["solver_calls"] for each in objects(ran.out)] == [1, 1]
    (searched,) = objects(cli("magic", "--order", 3, "--json", "--stats", "--method", "dfs").out)
    assert searched["stats"]["solver_calls"] == 0 < searched["stats"]["dfs_nodes"]


def drawn(path):
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_pictures(cli):
    assert cli("magic", "--order", 3, "--clues", EXAMPLES / "clues.txt", "--svg", "m.svg").code == 0
    assert "".join(drawn("m.svg")[-10:]) == "672159834clues in blue"
    assert sum(label.endswith("15") for label in drawn("m.svg")) == 8
    assert cli("digit", "--svg", "d.svg", stdin="** ** ***").code == 0
    assert "".join(drawn("d.svg")) == "Case 1×2 edits×11Solution×1111121"


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("magic missing.txt", "cannot read missing.txt: No such file"),
        ("magic .", "cannot read .: "),
        ("magic big.txt", "big.txt is over 10 MB"),
        ("magic in.txt --order 3", "not both"),
        ("magic --order 21", "from 1 to 20"),
        ("magic --order 3 --time-limit nan", "expected a number of seconds"),
        ("magic --order 3 --limit 0", "1 or more"),
        ("magic --order 6 --method subsets", "the subsets method stops at"),
        ("magic in.txt --svg in.txt", "it is the input"),
        ("magic --svg in.txt", "it exists, and is not a picture"),
        ("magic --order 3 --svg in.txt", "it exists, and is not a picture"),
        ("explain magic --export in.txt", "it exists, and is not an exported model"),
        ("magic --order 3 --svg no/where.svg", "its directory does not exist"),
        ("magic --order 3 --count --svg a.svg", "does not go with --count"),
        ("digit --blanks 2357", "goes with --count or --all"),
        ("digit --all --blanks primes", "blanks must be digits"),
        ("compare magic --order 3 --methods fast", "expected all, ladder, or some of"),
        ("generate magic --out in.txt", "cannot write in.txt"),
        ("sudoku", "invalid choice"),
    ],
)
def test_misuse_gets_one_line(cli, argv, message):
    Path("in.txt").write_text("1 5")
    with Path("big.txt").open("wb") as big:
        big.truncate(10_000_001)
    code, out, err = cli(*argv.split(), stdin="" if "--order" in argv else "1 5")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("in.txt").read_text() == "1 5"


@pytest.mark.parametrize(
    "output", ["magic --svg a.svg", "explain magic --export a.pb", "explain magic --export a.txt"]
)
def test_an_earlier_output_is_replaced(cli, output):
    argv = output.split()
    assert cli(*argv, "--order", 3).code == 0
    before = Path(argv[-1]).read_bytes()
    assert cli(*argv, "--order", 4, "--rules", EXAMPLES / "exercises" / "durer.py").code == 0
    assert Path(argv[-1]).read_bytes() != before
    assert cli(*argv, "--order", 3).code == 0
