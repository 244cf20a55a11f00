import json
import re
from pathlib import Path

import pytest

from tests.support import EXAMPLES, LO_SHU, program


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_generated_tests_pass_until_an_expected_output_is_changed(cli, problem):
    cli("generate", problem, "--out", "t", "--cases", 6, "--seed", 1)
    command = program(f"{problem}.py", "none")
    code, out, err = cli("compare", problem, "t", "--program", command, "--strict")
    assert (code, err.count("start-up")) == (0, 1)
    assert "too soon" not in err
    assert len(re.findall(r"\.in +\d\.\d{3} +\d\.\d{3}  passed", out)) == 6

    expected = Path("t", f"{problem}-1-003.out")
    expected.write_text(expected.read_text().replace("1", "7", 2))
    code, out, _ = cli("compare", problem, "t")
    assert code == 1
    assert f"The key {expected.name} is wrong" in out
    assert out.endswith("6 tests: 5 passed, 1 wrong key.\n")


def test_every_file_is_a_row_in_natural_order(cli):
    files = {
        "t10.in": "3\n9 8 7 6 5 4 3 2 1\n",
        "t10.ans": LO_SHU,
        "t2.IN": "3\n1 2 3 4 5 6 7 8 9\n",
        "t2.out": "15\n",
        "t3.in": "2 3 6\n0\n",
        "t4.in": "3\n1 2",
        "t5/t2.in": "3",
        "notes.txt": "not a test",
    }
    Path("t/t5").mkdir(parents=True)
    for name, text in files.items():
        Path("t", name).write_text(text)
    argv = ["compare", "magic", "t", "--program", program("magic.py", "unsorted")]
    code, out, err = cli(*argv)
    rows = [line.split(maxsplit=3)[::3] for line in out.splitlines()[1:5]]
    assert [[name, remark.split(":")[0]] for name, remark in rows] == [
        ["t2.IN", "wrong key"],
        ["t4.in", "unreadable"],
        [str(Path("t5/t2.in")), "unreadable"],
        ["t10.in", "not smallest"],
    ]
    assert (code, "Skipped 1 file: 1 for digit." in err) == (2, True)

    report = json.loads(cli(*argv, "--json").out)
    assert report["totals"] == {"wrong key": 1, "unreadable": 2, "not smallest": 1}
    assert report["tests"][0]["keys"][0]["fault"]["kind"] == "missing_output"
    assert report["tests"][3]["fault"]["kind"] == "not_smallest"


def test_a_test_that_cpsolve_cannot_finish_has_no_verdict(cli):
    Path("1.in").write_text("3\n1 2 3 4 5 6 7 8 9")
    code, out, _ = cli("compare", "magic", ".", "--time-limit", 0)
    assert (code, out.splitlines()[-1]) == (3, "1 test: 1 unknown.")


def test_a_folder_without_tests_does_not_pass(cli):
    code, _, err = cli("compare", "digit", ".")
    assert (code, "has no tests" in err) == (2, True)


@pytest.mark.parametrize(("problem", "other"), [("magic", "digit"), ("digit", "magic")])
def test_the_other_problems_tests_and_spare_files_are_skipped(cli, problem, other):
    cli("generate", problem, "--out", "t", "--cases", 2)
    cli("generate", other, "--out", "t", "--cases", 7)
    for name in ("._a.in", "a.in~", "a.in.bak", "~$a.in"):
        Path("t", name).write_bytes(b"\0\5\x16\7")
    code, out, err = cli("compare", problem, "t")
    assert (code, out.splitlines()[-1]) == (0, "2 tests: 2 passed.")
    assert "Skipped 11 files: " in err and f"7 for {other}" in err and "4 hidden or backup" in err


def test_formulations_run_on_a_folder(cli):
    cli("generate", "magic", "--out", "t", "--cases", 3, "--seed", 1)
    wrong = EXAMPLES / "exercises" / "wrong.py"
    assert cli("compare", "magic", "t", "--methods", "all").out.endswith("3 tests: 3 passed.\n")
    code, out, _ = cli("compare", "magic", "t", "--methods", f"plain,{wrong}")
    assert code == 1
    assert f"missing output ({wrong})" in out and "(plain)" not in out
    assert f"The true answer is rejected by {wrong}, line 24." in out
    first, *_ = json.loads(cli("compare", "magic", "t", "--methods", wrong, "--json").out)["tests"]
    assert first["methods"][0]["fault"]["kind"] == "missing_output"


def test_a_key_belongs_to_the_test_in_its_own_subfolder(cli):
    for folder, number in [("sample", 5), ("secret", 7)]:
        Path("data", folder).mkdir(parents=True)
        Path("data", folder, "1.in").write_text(f"1\n{number}\n")
        Path("data", folder, "1.ans").write_text(f"{number}\n{number}\n")
    assert cli("compare", "magic", "data").out.endswith("2 tests: 2 passed.\n")
