import json
from pathlib import Path

import pytest

from tests.support import LO_SHU

MAGIC, NO_SQUARE, DIGIT = "3 1 2 3 4 5 6 7 8 9", "3 1 2 3 4 5 6 7 8 12", "7 ** 8*\n** ** ***"
FIRST = "Case 1: 7 ** 8*\n"


def compare(cli, problem, given, output, *flags):
    Path("mine.txt").write_bytes(output.encode())
    return cli("compare", problem, "--output", "mine.txt", *flags, stdin=given)


@pytest.mark.parametrize(
    ("problem", "given", "output"),
    [
        ("magic", MAGIC, "\ufeff15 \r\n2 7 6 \n9 5 1\t\n4 3 8"),
        ("magic", NO_SQUARE, "\n"),
        ("digit", DIGIT, "Case 1: 7 ** 8*\r\nCase 2: ** ** 1*1\r\n"),
        ("digit", "1 11 1", "Case 1: impossible"),
    ],
)
def test_whitespace_at_the_ends_does_not_count(cli, problem, given, output):
    code, out, _ = compare(cli, problem, given, output)
    assert code == 0
    assert "cpsolve and mine.txt agree" in out


@pytest.mark.parametrize(
    ("ending", "evidence"),
    [(" \n", "line 1 is 'Case 1: 2 3 6 ' where"), ("\n\n", "line 2 is an empty line")],
)
def test_uva_takes_no_space_and_no_empty_line_at_the_end(cli, ending, evidence):
    code, out, _ = compare(cli, "digit", "2 3 6", f"Case 1: 2 3 6{ending}")
    assert (code, f"Wrong layout: the answer is right, but {evidence}" in out) == (1, True)


@pytest.mark.parametrize(
    ("given", "output", "kind", "evidence"),
    [
        (MAGIC, "45 2 7 6 9 5 1 4 3 8", "wrong_sum", "45, not 15"),
        (MAGIC, "15 5 5 5 5 5 5 4 3 8", "wrong_numbers", "5 5 5 5 5 in place of 1 2 6 7 9"),
        (MAGIC, "15 2 7 6 9 8 4 1 3 5", "not_magic", "row 2 sums to 21, not 15"),
        (MAGIC, "15 7 2 6 9 5 1 4 3 8", "not_magic", "column 1 sums to 20"),
        (MAGIC, "15 9 5 1 2 7 6 4 3 8", "not_magic", "main diagonal sums to 24"),
        (MAGIC, "15 4 3 8 9 5 1 2 7 6", "not_smallest", "row 1, column 1 is 4 where 2"),
        (MAGIC, "15", "missing_output", "only a sum"),
        (MAGIC, "", "missing_output", "nothing"),
        (MAGIC, LO_SHU + "done", "extra_output", "'done'"),
        (MAGIC, "sum: 15", "unreadable_output", "'sum:'"),
        (NO_SQUARE, "16", "no_square_exists", "bare sum 16"),
        (NO_SQUARE, LO_SHU, "no_square_exists", "a square"),
        (DIGIT, FIRST + "Case 2: ** ** 1*11", "wrong_length", "[2, 2, 4], not [2, 2, 3]"),
        (DIGIT, FIRST + "Case 1: ** ** 1*1", "wrong_numbering", "case 2 is numbered '1'"),
        (DIGIT, FIRST + "Case 2: ** ** 101", "no_solution", "** ** 101"),
        (DIGIT, FIRST + "Case 2: ** ** 11*", "not_unique", "10 × 11 = 110 and 11 × 10 = 110"),
        (DIGIT, FIRST + "Case 2: ** ** 121", "too_many_edits", "3 edits where 2 will do"),
        (DIGIT, FIRST + "Case 2: 99 ** ***", "not_first", "** ** 1*1 comes before"),
        (DIGIT, FIRST, "missing_output", "expected 2 cases, found 1"),
        (DIGIT, FIRST + "Case 2: ** ** 1*1\nCase 3: 0", "extra_output", "'Case 3: 0'"),
        (DIGIT, "7 ** 8*", "unreadable_output", "expected 'Case 1:'"),
        ("1 11 1", "Case 1: 1 11 *", "no_solution", "1 11 *"),
    ],
)
def test_the_fault_is_named_with_evidence(cli, given, output, kind, evidence):
    problem = "magic" if given in (MAGIC, NO_SQUARE) else "digit"
    code, out, _ = compare(cli, problem, given, output, "--json")
    fault = json.loads(out)["fault"]
    assert (code, fault["kind"]) == (1, kind)
    assert evidence in fault["evidence"]
    assert fault["evidence"] in compare(cli, problem, given, output).out


def test_differences_are_marked_side_by_side(cli):
    out = compare(cli, "magic", MAGIC, "15\n2 7 6\n9 1 5\n4 3 8").out
    assert "2 7 6   | 2 7 6\n9 5 1   | 9 1 5\n  ^ ^   |   ^ ^\n4 3 8   | 4 3 8\n" in out


def test_a_late_difference_is_in_view(cli):
    output = "".join(f"Case {i}: 1 1 {1 + (i == 50)}\n" for i in range(1, 101))
    out = compare(cli, "digit", "1 1 1\n" * 100, output).out
    assert "Case 50: 1 1 1 | Case 50: 1 1 2" in out
    assert len(out.splitlines()) < 30


@pytest.mark.parametrize(
    ("problem", "given", "output", "where"),
    [
        ("magic", MAGIC, "15 2 7 6 9 5 1 4 3 8", "line 1 is '15 2 7 6 9 5 1 4 3 8' where"),
        ("magic", MAGIC, "15\n2 7 6\n\n9 5 1\n4 3 8", "line 3 is '' where the judge wants '9 5 1'"),
        ("magic", MAGIC, "15\n2 7 6\n9  5 1\n 4 3 8", "line 3 is '9  5 1'"),
        ("magic", MAGIC, "15\n2 7 6\n9 5 1\n 4 3 8", "line 4 is ' 4 3 8'"),
        ("digit", "7 ** 8*", "Case 1:7 ** 8*", "line 1 is 'Case 1:7 ** 8*'"),
    ],
)
def test_another_layout_is_a_fault(cli, problem, given, output, where):
    code, out, _ = compare(cli, problem, given, output)
    assert (code, f"Wrong layout: the answer is right, but {where}" in out) == (1, True)


def test_what_ends_a_line_is_never_worth_a_word(cli):
    code, _, err = compare(cli, "magic", MAGIC, "15 \r\n2 7 6 \n9 5 1\t\n4 3 8", "--strict")
    assert (code, err) == (0, "")


def test_the_output_is_shown_as_it_was_printed(cli):
    out = compare(cli, "magic", MAGIC, "15   2 7 6 9 1 5\n4 3 8").out
    assert out.splitlines()[1:6] == [
        "15      | 15   2 7 6 9 1 5",
        "        |              ^ ^",
        "2 7 6   | 4 3 8",
        "9 5 1   |",
        "  ^ ^   |",
    ]


@pytest.mark.parametrize("output", ["", "15", "15\n2 7 6"])
def test_missing_lines_get_no_carets(cli, output):
    out = compare(cli, "magic", MAGIC, output).out
    assert "Missing output" in out
    assert "^" not in out
    assert "freopen" not in out  # no program ran


def test_past_the_judges_limits_only_strict_checks_the_layout(cli):
    large = 10**9
    assert compare(cli, "magic", f"1 {large}", f"{large} {large}").code == 0
    assert compare(cli, "magic", f"1 {large}", f"{large} {large}", "--strict").code == 1


def test_one_case_past_the_judges_limits_puts_the_whole_input_past_them(cli):
    output = "Case 1:2 3 6\nCase 2:111 111 12321\n"
    assert compare(cli, "digit", "2 3 6\n111 111 12321", output).code == 0
    assert compare(cli, "digit", "2 3 6\n111 111 12321", output, "--strict").code == 1


def test_any_accepts_each_square_and_nothing_else(cli):
    other = "15\n4 9 2\n3 5 7\n8 1 6\n"
    assert compare(cli, "magic", MAGIC, other).code == 1
    code, out, _ = compare(cli, "magic", MAGIC, other, "--any")
    assert (code, out.startswith(other)) == (0, True)
    assert "Not magic" in compare(cli, "magic", MAGIC, other.replace("4 9", "9 4"), "--any").out
    assert "Wrong layout" in compare(cli, "magic", MAGIC, other.replace("\n", " "), "--any").out
    assert cli("compare", "magic", "--order", "3..4", "--any").code == 0
