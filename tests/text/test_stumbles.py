"""Spellings that newcomers use: each is read, or gets one message that says what to type."""

from pathlib import Path

import pytest

from tests.support import magic_cases

CASES = magic_cases("stumbles")
SQUARE = "15\n2 9 4\n7 5 3\n6 1 8\n"


def refusal(ran):
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    return ran.err


@pytest.mark.parametrize(
    "name",
    [
        "letters-as-open-cells",
        "ideographic-zero-as-blank",
        "underscore-rule",
        "star-as-sign-without-a-space",
    ],
)
def test_a_stored_stumble_is_read(cli, name):
    case = CASES[name]
    assert cli(*case["arguments"], stdin=case["input"])[:2] == (0, case["output"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("latex-matrix", "line 1: LaTeX is not read; type it as plain text, such as 3"),
        ("dots-as-blanks-on-paper", "a dot may be a decimal point, so write * for a blank"),
        ("heading-before-each-puzzle", "line 7: 'Harder' looks like a heading; remove it"),
    ],
)
def test_a_stored_stumble_gets_its_cause(cli, name, message):
    case = CASES[name]
    assert message in refusal(cli(*case["arguments"], stdin=case["input"]))


@pytest.mark.parametrize(
    "typed",
    [
        "3\nA 9 B\n7 C D\nE F G",
        "Homework\nx 9 y\n7 z w\nu v t",
        "a 9 b\n7 5 3\n6 1 8",
        "a b c\n7 d e\n6 f g",
        "2 9 α\n7 * *\n* * *",
        "a,9,b\n7,,\n,,c",
        "[[a, 9, b], [7, c, d], [e, f, g]]",
        "| a | 9 | b |\n|---|---|---|\n| 7 | l | o |\n| e | f | g |",
        "〇 9 〇\n7 〇 〇\n〇 〇 〇",
        "口 9 口\n7 口 口\n口 口 口",
        "あ 9 い\n7 う え\nお か き",
        "甲 9 乙\n7 丙 丁\n戊 己 庚",
        "| | **9** | |\n|---|---|---|\n| `7` | | |\n| | | |",
        "Row 1: * 9 *\nRow 2: 7 * *\nRow 3: * * *",
        ",c1,c2,c3\nr1,,9,\nr2,7,,\nr3,,,",
        "| | C1 | C2 | C3 |\n|-|-|-|-|\n| **R1** | | 9 | |\n| **R2** | 7 | | |\n| **R3** | | | |",
    ],
)
@pytest.mark.parametrize("options", [[], ["--order", 3, "--clues", "-"]])
def test_open_cells(cli, typed, options):
    assert cli("magic", "--method", "dfs", *options, stdin=typed)[:2] == (0, SQUARE)


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("口7\n× 6\n---\n2口2", ["37 6 222", "47 6 282"]),
        ("◯7×6=2◯2", ["37 6 222", "47 6 282"]),
        ("4□\n*6\n---\n2□2", ["42 6 252", "47 6 282"]),
        ("4_\n*6\n---\n2_2", ["42 6 252", "47 6 282"]),
        ("4?*6=2?2", ["42 6 252", "47 6 282"]),
        ("4? *6 = 2?2", ["42 6 252", "47 6 282"]),
        ("4?* 6 = 2?2", ["42 6 252", "47 6 282"]),
        ("7*12=8*", ["7 12 84"]),
        ("7 times ** equals 8*", ["7 12 84"]),
        ("7乘以□□得8□", ["7 12 84"]),
        ("4*\nx12\n---\n5*4", ["42 12 504", "47 12 564"]),
        ("4?\nx 6\n__\n2?2", ["42 6 252", "47 6 282"]),
        ("4 _\nx 6\n___\n2 _ 2", ["42 6 252", "47 6 282"]),
        ("4 x\n× 6\n-----\n2 x 2", ["42 6 252", "47 6 282"]),
        ("1?\n*1\n---\n12?", ["11 11 121"]),  # it has a solution as it stands, so * is a blank
    ],
)
def test_blanks_bars_and_signs(cli, typed, listed):
    out = cli("digit", "--all", "--method", "dfs", stdin=typed).out
    assert out.splitlines() == [f"Case 1: {solution}" for solution in listed]


@pytest.mark.parametrize(
    ("problem", "typed", "message"),
    [
        ("magic", "a 9 b\n7 c d\ne a g", "line 3: the letter a is repeated, so it is not a blank"),
        ("magic", "x 9 x\n7 a b\nc d e", "line 1: the letter x is repeated"),
        ("magic", "a b c\n7 5 3\n6 1 8", "line 1: these letters may be headings or open cells"),
        ("magic", ",A,B,C\na,1,2,3\nb,4,5,6\nc,7,8,9", "line 1: these letters may be headings"),
        ("magic", "a 9 b\n7 c\ne f g", "line 2: expected 3 clues"),
        ("magic", "3\n1 2 3 4 5 6 7 8 q", "line 2: expected an integer, found 'q'"),
        ("magic", "\\begin{array}{cc}\n1 & 1 \\\\\n1 & 1\n\\end{array}", "line 2: LaTeX"),
        ("magic", "$3$\n$1,2,3,4,5,6,7,8,9$", "line 1: LaTeX"),
        ("magic", "3\n$1,$2,$3,$4,$5,$6,$7,$8,$9", "line 2: expected an integer, found '$1'"),
        ("magic", "3\n1 2 ... 9", "line 2: expected an integer, found '...'; dots are not read"),
        ("magic", "2..\n.5.\n..8", "line 1: expected an integer, found '2..'; dots are not read"),
        ("magic", "Easy\n1\n5\n\nHarder\n1\n6", "line 5: expected numbers, found 'Harder'; remove"),
        ("digit", "4? \\times 6 = 2?2", "line 1: LaTeX"),
        ("magic", "- 8, 1, 6\n- 3, 5, 7\n- 4, 9, 2", "line 1: - 8 may be negative or not"),
        ("magic", "r2 9 5 *\nr1 2 7 6\nr3 4 3 8", "first column holds labels"),
        ("digit", "1□加7等于□1", "line 1: this is an addition"),
        ("digit", "7 .. 8.", "line 1: found '7 .. 8.'; a dot may be"),
        ("digit", "•7 × • = 1•8", "a dot may be"),
        ("digit", "4.\nx 6\n---\n252", "for a blank, write * and not a dot"),
        ("digit", "7 ** 8*\nPart 1-2\n** ** ***", "line 2: 'Part 1-2' looks like a heading"),
        ("digit", "7 ** 8*\n\n第二题\n** ** ***", "line 3: '第二题' looks like a heading"),
        ("digit", "7 ** 8*\n\nHARD\n** ** ***", "line 3: 'HARD' looks like a heading"),
        ("digit", "7 ** 8*\n\nABC\nx 4\n****", "line 3: expected digits and *, found 'ABC'"),
        ("digit", "7 ** 8*\nTWO TWO THREE", "line 2: expected digits and *, found 'TWO'"),
        ("digit", "4? ×\n6\n---\n2?2", "line 1: found '4? ×'; write the times sign before"),
    ],
)
def test_what_is_not_read_gets_its_cause(cli, problem, typed, message):
    assert message in refusal(cli(problem, stdin=typed))


@pytest.mark.parametrize("typed", ["a b c\n- - -\n7 - -\n6 - 8", "a,b,c\n,,\n7,5,3\n6,1,8"])
def test_headings_over_an_open_row_stay_a_title(cli, typed):
    assert cli("magic", "--method", "dfs", stdin=typed).out == SQUARE


def test_latex_in_a_title_or_after_the_end_does_no_harm(cli):
    typed = "A $3 \\times 3$ square\n2 9 *\n* * *\n* * *"
    assert cli("magic", "--method", "dfs", stdin=typed).out == SQUARE
    assert cli("digit", "--method", "dfs", stdin="2 3 6\n0\n\\end{x}").out == "Case 1: 2 3 6\n"


@pytest.mark.parametrize(
    ("argv", "start", "end"),
    [
        (["digit", "7 ** 8*"], "try: echo '7 ** 8*' | ", " digit"),
        (["digit", "7", "**", "8*", "--all"], "try: echo '7 ** 8*' | ", " digit --all"),
        (["digit", "7*12=8*"], "try: echo '7*12=8*' | ", " digit"),
        (["compare", "digit", "7×??=8?"], "try: echo '7×??=8?' | ", " compare digit"),
        (["magic", "--count", "1", "-5"], "try: echo '1 -5' | ", " magic --count"),
        (["digit", "7", "a.txt", "b.txt", "8*"], "not read from the arguments", "then type it"),
        (["magic", "-n", "3"], "'-n 3' is not an option", "did you mean --order 3?"),
        (["magic", "-n4", "--count"], "'-n4' is not an option", "did you mean --order 4?"),
        (["magic", "--size=5"], "'--size=5' is not an option", "did you mean --order 5?"),
        (["explain", "magic", "n=3"], "'n=3' is not an option", "did you mean --order 3?"),
        (["digit", "-n"], "unrecognized arguments: -n", "--help)"),
        (["digit", "7 8.txt"], "cannot read 7 8.txt", "No such file or directory"),
    ],
)
def test_misplaced_arguments_are_told_what_to_type(cli, argv, start, end):
    message = refusal(cli(*argv)).strip()
    assert start.replace("'", "") in message.replace("'", "")  # Windows has no single quotes
    assert message.endswith(end)


def test_a_file_may_have_a_name_like_a_puzzle(cli):
    Path("2 3 6").write_text("1 5 5")
    assert cli("digit", "2 3 6", "--method", "dfs").out == "Case 1: 1 5 5\n"
