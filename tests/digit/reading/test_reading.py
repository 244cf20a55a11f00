from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve import InputError, TimeLimitError, digit
from cpsolve.digit.reading import choice, read_puzzles
from cpsolve.digit.reading.choice import Options
from cpsolve.run import Clock
from cpsolve.text.lines import Notes, lines_of
from tests.depth import scale_count


def read(text, notes=None):
    entries = read_puzzles(lines_of(text, notes or Notes()), Options(Clock()))
    return [str(entry.puzzle) for entry in entries]


@pytest.mark.parametrize(
    "saved",
    [
        "7 ** 8*\r\n0\r\nanything",
        "7\t**\t8*",
        "7,**;8*  # comment",
        "7 x ** = 8*",
        "7×??=8_",
        "7 * □□ = 8□",
        "７　＊＊　８＊",
        "+7.0 ** 8*",
        "7 × ()( ) = 8[]",
        "7 {}<> 8（　）",
        "7 【】〔〕 8(?)",
        "7\n** 8*\n0",
        "['7', '**', '8*']",
        "Case 1: 7 ** 8*",
        "   7\nx **\n----\n  8*\n",
        "   7\nx **\n----\n  8*\n0\n1 1 1",
    ],
)
def test_one_puzzle_as_people_save_it(saved):
    assert read(saved) == ["7 ** 8*"]


def test_a_lone_star_is_the_times_sign_only_between_two_factors():
    assert read("* * * = *\n* * = 6\n* * *") == ["* * *", "* * 6", "* * *"]


def test_a_list_of_quoted_puzzles():
    assert read('["7 ** 8*", "** ** ***"]') == ["7 ** 8*", "** ** ***"]


def test_on_paper_a_zero_is_a_partial_product_until_the_puzzle_is_complete():
    paper = " 12\nx10\n---\n  0\n12\n---\n120\n\n2\n×3\n6\n\n1 1 1\n0\n2 2 4"
    assert read(paper) == ["12 10 0 12 120", "2 3 6", "1 1 1"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("7 ** 8*\n7 **", "line 2: expected three numbers, x y z, found 2 in '7 **'"),
        ("7 *a 8*\n1 1 1", "line 1: expected digits and *, found '*a'"),
        ("1 1 1\n-7 ** 8*", "line 2: expected digits and *, found '-7'"),
        ("7 ** 1 8*", "expected 3 numbers, or 5 with partial products, found 4"),
        ("7**2=84", "line 1: expected x y z, or x * y = z with spaces"),
        ("123456789 1 1", "up to 8 digits: '123456789'"),
        ("1 1 1\n\n12\nx 3\n", "line 3: expected three numbers"),
        ("TWO x TWO = THREE", "letters need --rules"),
        ("12\nx 34\n4A\n36\n408", "line 3: expected digits and *, found '4A'"),
        ("*7\nx ***\n**\n**\n****", "line 1: this may be '*7 *** 0 ** ** ****' or"),
        ("2 3 6\n7 8\n1 1 1", "line 2: expected three numbers"),
        ("0\n", "has no puzzle; try: echo"),
    ],
)
def test_bad_input_is_refused_before_anything_is_solved(cli, saved, message):
    code, out, err = cli("digit", stdin=saved)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("saved", "puzzles", "said"),
    [
        ("7 xx 8x", ["7 ** 8*"], "x as a blank"),
        ("7 x xx = 8x", ["7 ** 8*"], "x as a blank"),
        ("12 * 3 36", ["12 3 36"], "* as the times sign"),
        (
            "1. 7 ** 8*\n2、2 3 6\n(3) 1 1 1\n④ 2 2 4",
            ["7 ** 8*", "2 3 6", "1 1 1", "2 2 4"],
            "number",
        ),
        ("Problem 1\n 7\nx**\n8*\nProblem 2\n2\nx3\n6", ["7 ** 8*", "2 3 6"], "number"),
        ("7\nx **\n8*\n2\nx 3\n6", ["7 ** 8*", "2 3 6"], ""),
        ("12\n11\n12\n12\n132\n2\n3\n6\n6", ["12 11 12 12 132", "2 3 6 6"], ""),
        ("12\nx 34\n__\n__\n408", ["12 34 ** ** 408"], "with _ as a bar it is 12 34 408"),
        ("**\nx **\n***\n**0\n****", ["** ** *** **0 ****"], "it is ** ** *** ** ****"),
        ("47 23 141 940 1081", ["47 23 141 940 1081"], ""),
        ("1 2 3\n* 4 5\n-----\n6 1 5\n4 9 2\n-----\n5 5 3 5", ["123 45 615 492 5535"], "spaces"),
        ("x|y|z\n-|-|-\n1|2|2\n2|3|6\n1|1|1", ["1 2 2", "2 3 6", "1 1 1"], "title"),
    ],
)
def test_what_is_guessed_is_said(saved, puzzles, said):
    notes = Notes()
    assert read(saved, notes) == puzzles
    taken = " ".join(notes.take())
    assert said in taken if said else not taken


@pytest.mark.parametrize(
    ("saved", "name"),
    [
        ("1* + 2* = 4*", "an addition"),
        ("4* = 1* + 2*", "an addition"),
        ("1*+2*=4*", "an addition"),
        ("1* +\n2*\n---\n4*", "an addition"),
        ("1*\n2*\n+ 3*\n---\n7*", "an addition"),
        ("1*\n2*\n+ ---\n4*", "an addition"),
        ("9* − 2* = 7*", "a subtraction"),
        ("9*\n- 2*\n---\n7*", "a subtraction"),
        ("9*\n-\n2*\n---\n7*", "a subtraction"),
        ("8* ÷ 7 = **", "a division"),
        ("8* / 7 = **", "a division"),
        ("8* : 7 = **", "a division"),
        ("    2*\n   ----\n12)3**\n   24", "a division"),
    ],
)
def test_other_operations_are_refused_by_name(saved, name):
    with pytest.raises(InputError, match=f"this is {name}, and only multiplications"):
        read(saved)


@pytest.mark.parametrize("sign", ["x", ""])
def test_a_plus_beside_a_partial_product_is_no_addition(sign):
    assert read(f"  12\n{sign} 34\n----\n  48\n+36\n----\n 408") == ["12 34 48 36 408"]


def test_with_rules_letters_are_told_what_to_type(cli):
    Path("rules.py").write_text("def rules(model, numbers, digits): pass")
    err = cli("digit", "--rules", "rules.py", stdin="TWO TWO THREE").err
    assert err.endswith("found 'TWO'; each letter is typed as *: '*** *** *****'\n")


@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_factors_of_30_digits_are_solved_with_no_partial_products(method):
    x, y = 10**29 + 123456789, 3 * 10**29 + 987654321
    puzzle = f"{str(x)[:-2]}** {y} {x * y}"
    assert list(digit.solutions(puzzle, method=method)) == [(x, y, x * y)]


def test_the_work_and_not_the_time_decides_between_two_readings(monkeypatch):
    padded = "12\nx 34\n48\n360\n408"  # only with its shifting zero dropped has it a solution
    assert read(padded) == ["12 34 48 36 408"]
    with pytest.raises(TimeLimitError):
        digit.count(padded, method="dfs", time_limit=0)
    monkeypatch.setattr(choice, "NODES_A_READING", 0)
    assert read(padded) == ["12 34 48 360 408"]


def on_paper(words, rng):
    """A multiplication in a random mix of the styles that books and forums use."""
    x, y, *partials, z = words
    blank, sign = rng.choice("**?□x_"), rng.choice(["x ", "× ", "×", "* ", "x", "X  ", ""])
    zero_row, padded = rng.choice(["0", "000", None]), rng.random() < 0.3
    rows = [(x, 0), (y, 0)]
    for j, partial in enumerate(partials):
        partial = zero_row if partial == "0" else partial
        if partial:
            rows.append((partial + "0" * j, 0) if padded else (partial, j))
    gap, aligned = rng.choice(["", "", " "]), rng.random() < 0.8
    lines = []
    for i, (word, shift) in enumerate([*rows, (z, 0)]):
        text = (sign if i == 1 else "") + gap.join(word.replace("*", blank))
        lines.append(text.rjust(40 - shift * (1 + len(gap))) if aligned else text)
    bar = rng.choice("-―_=─") * rng.randint(len(z) + 2, 20)
    for place in sorted({2, len(lines) - 1}, reverse=True):
        lines.insert(place, bar)
    return "\n".join(rng.choice([[], ["7)"], ["Find the digits", ""]]) + lines)


@given(st.randoms(use_true_random=True))
@settings(max_examples=scale_count(600))
def test_a_multiplication_in_any_style_reads_back_as_itself_or_is_refused(rng):
    x = rng.randint(2, 10 ** rng.randint(1, 4))
    y = "".join([rng.choice("123456789"), *rng.choices("00123456789", k=rng.randint(0, 3))])
    partials = [x * int(digit) for digit in reversed(y)] if rng.random() < 0.85 else []
    numbers = map(str, [x, y, *partials, x * int(y)])
    words = ["".join(c if n == "0" or rng.random() < 0.5 else "*" for c in n) for n in numbers]
    text, notes = on_paper(words, rng), Notes()
    try:
        read_back = read(text, notes)
    except InputError:
        return
    # Where both readings have solutions the literal one stands, and a note names the other.
    named = any(note.endswith(f"it is {' '.join(words)}") for note in notes.take())
    assert read_back == [" ".join(words)] or named, text
