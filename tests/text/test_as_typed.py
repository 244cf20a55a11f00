"""Inputs as people typed them: each is solved, or gets a line that names the cause."""

import re

import pytest

from cpsolve.text.lines import MOST_ROWS
from tests.support import magic_cases

CASES = magic_cases("as-typed") | magic_cases("misread")
SAID = {
    "star as the times sign, on one line": "(x, y, a partial product and z)",
    "hash as the blank": "write * for a blank",
    "puzzles after the 0": "the lines after it were not read",
    "letters": "letters need --rules",
    "no product has this shape": "no multiplication has numbers of these lengths",
    "accounting negatives": "(4) may be 4 or -4",
    "dots between thousands": "1.000 was read as 1, not as 1000",
    "commas between thousands": "'1,000' would be two numbers",
    "worksheet with unknown numbers": "must be given too: magic NUMBERS_FILE --clues",
    "numbers piped beside --order": "those on stdin were not used",
    "addition on paper": "line 2: this is an addition, and only multiplications are taken",
    "addition to repair": "line 2: this is an addition",
    "addition on one line": "line 1: this is an addition",
    "subtraction on paper": "line 2: this is a subtraction",
    "long division": "line 3: this is a division",
    "0 for the missing cell, numbers unknown": "line 2: 0 was read as a number; for an open cell",
    "0 in place of 9": "line 2: 0 was read as a number; for an open cell, write *",
    "impossible shows what was read": "(read as 4 379 15*6 7 7* *2*)",
}


@pytest.mark.parametrize("name", CASES)
def test_as_typed(cli, name):
    case = CASES[name]
    code, out, err = cli(*case["arguments"], stdin=case["input"])
    if "output" in case:
        assert (code, out) == (0, case["output"])
    else:
        assert SAID[name] in err
        assert "title" not in err


GONE_WRONG = magic_cases("inputs-gone-wrong") | magic_cases("inputs-refused")  # model-labelled
REFUSALS = {
    "title-states-the-sum": "line 1: 'Magic sum = 18' states the sum 18, which is not that of 1..9",
    "title-states-the-numbers": "line 1: 'Use the numbers 2 to 10' states the numbers 2..10",
    "stated-order-disagrees": "expected 16 numbers after n = 4, found 9",
    "first-puzzle-has-letters": "line 1: expected digits and *, found 'A7'; letters need --rules",
    "zero-beside-stars": "line 1: the clue 0 does not fit the numbers 1..16",
    "hash-as-a-blank": "write * for a blank",
    "blanks-given-twice": "--blanks is given twice",
}


@pytest.mark.parametrize("name", GONE_WRONG)
def test_an_input_is_read_as_meant_or_refused(cli, name):
    case = GONE_WRONG[name]
    code, out, err = cli(*case["arguments"], stdin=case["input"])
    if name in REFUSALS:
        assert (code, out, err.count("\n")) == (2, "", 1)
        assert REFUSALS[name] in err
    else:
        assert (code, out) == (0, case["output"])


def test_clean_judge_input_gets_no_note(cli):
    for case in magic_cases("magic-judge").values():
        err = cli("magic", "--time-limit", 0, stdin=case["input"]).err
        assert err.startswith(("out of time", "no magic square"))
        assert err.count("\n") == 1


@pytest.mark.parametrize("problem", ["magic", "digit"])
@pytest.mark.parametrize("line", ["1\n", "\n", ",,\n"])
def test_endless_rows_are_refused_near_the_top(cli, problem, line):
    code, out, err = cli(problem, stdin=line * (9_000_000 // len(line)) + "1\n")
    assert (code, out) == (2, "")
    assert int(re.search(r"line (\d+): expected at most", err)[1]) <= MOST_ROWS + 1
