from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve.magic.reading import read_puzzle
from cpsolve.text.lines import Notes, lines_of
from tests.depth import scale_count
from tests.support import LO_SHU

PLAIN = "3\n1 2 3 4 5 6 7 8 9\n"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\t").strip(),
        *(PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        "# 幻方\n３\n１，２，３，４，５，６，７，８，９".encode("gbk"),
        "\n\n3 # the order\n\n1;2;3\n4,5,6\n+7 8.0 9.\n\n",
        "3\n[1, 2, 3, 4, 5, 6, 7, 8, 9]",
        "[1, 2, 3, 4, 5, 6, 7, 8, 9]",
        "[[3, 2, 1], [4, 5, 6], [7, 8, 9]]",
        "3 2 1\n4 5 6\n7 8 9",
        "```text\n3 2E+00 1\n4 5.000e+00 6\n7 8 9\n```",
        '"3",,\n"1","2","3"\n4,5,6\n7,8,9',
        "| 3 | 2 | 1 |\n|---|---|---|\n| 4 | 5 | 6 |\n| 7 | 8 | 9 |",
    ],
)
def test_input_as_people_save_it(cli, saved):
    assert cli("magic", stdin=saved) == (0, LO_SHU, "")


@pytest.mark.parametrize("title", ["Magic square 3", "3x3 square", "样例 1", "a,b,c"])
def test_a_title_is_skipped_with_a_note(cli, title):
    note = f"stdin, line 1: skipped as a title: {title!r}\n"
    assert cli("magic", stdin=f"{title}\n{PLAIN}") == (0, LO_SHU, note)


def test_the_unicode_minus(cli):
    assert cli("magic", stdin="1\n−5").out == "-5\n-5\n"


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("3\n1 2 3 4 5 6 7 8", "line 2: expected 9 numbers after n = 3, found 8"),
        ("3 1 2 3 4 5 6 7 8", "line 1: expected 9 numbers after n = 3, found 8"),
        ("[3, 1, 2, 3, 4, 5, 6, 7, 8]", "expected 9 numbers after n = 3, found 8"),
        ("3\n1 2 3 4 5 6 7 8 9 10", "found 10"),
        ("3 2 1 4 5 6 7 8 9", "put n above it"),
        ("4\n1 2 3 4 5 6 7 8", "expected 16 numbers after n = 4, found 8"),
        ("4\n1\n2\n3", "expected 16 numbers after n = 4, found 3"),
        ("n = 3\n1 2 3 4 5 6 7 8", "expected 9 numbers after n = 3, found 8"),
        ("1\n1.500", "write thousands with no separator"),
        ("4 4 *\n* * *\n* * *", "the clue 4 does not fit the numbers 1..9"),
        ("4 9 *\n* *\n* * *", "line 2: expected 3 clues"),
        ("3 2\n1 1 4\n1 1 9", "line 3: row 1, column 1 has a clue already"),
        (",,\n4,9,1\n,,\n,,\n,5,", "expected 5 clues"),
        ("3 1\n0 1 4", "to count from 1"),
        ("5", "expected 25 numbers after n = 5, found 0"),
        ("1 2 3\n4 5\n6 7 8", "line 2: expected 3 rows of 3 numbers, or n first; found a row of 2"),
        ("3\n1 2 3\n4 five 6\n7 8 9", "line 3: expected an integer, found 'five'"),
        ("l 2 3\n4 5 6\n7 8 9", "line 1: expected an integer, found 'l'"),
        ("1\n2.5", "found '2.5'"),
        ("1\n1.23E+11", "found '1.23E+11'"),
        ("1\n5²", "found '5²'"),
        ("1\n\x1b[2J", "found '\\x1b'"),
        ("hello", "line 1: expected an integer, found 'hello'"),
        ("0", "from 1 to 20, found 0"),
        ("21\n" + "1 " * 441, "at most 400 numbers"),
        ("1\n1000000000000001", "at most 10^15"),
        ("1\n" + "9" * 5000, "at most 10^15"),
        ("# nothing\n", "has no numbers; try: echo"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_one_line(cli, saved, message):
    code, out, err = cli("magic", stdin=saved)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "clues",
    [
        "* 7 2\n* 5 *\n* 3 *\n",
        ". 7 2\n_ 5 ?\n\n□ 3 *",
        ",7,2\r\n,,\r\n,3,\r\n",
        ",7,2,\n,,,\n,3,,\n",
        ",7,\n1,,\n,,",  # no top row of one clue is taken for the sum
        "6,,\n1,5,\n8,,4",
        ",7,\n1,,\n,,\n,,\n,,",
        "15,,,\n0,7,2,\n0,0,0,\n0,0,0,",
        "\t7\t2\n\t\t\n\t3\t\n",
        "Puzzle one\n;7;2\n;5;\n;3;\n",
        "[[None, 7, None],\n [None, 5, None],\n [8, 3, None]]",
        "[[None, 7, 2], [None, 5, None], [None, 3, None]]",
    ],
)
def test_clues_as_people_save_them(cli, clues):
    ran = cli("magic", "--order", 3, "--clues", "-", stdin=clues)
    assert ran[:2] == (0, "15\n6 7 2\n1 5 9\n8 3 4\n")


@pytest.mark.parametrize(
    ("clues", "message"),
    [
        ("* 7 2\n* 55 *\n* 3 *", "line 2: the clue 55 is not among the numbers\n"),
        ("* 7 2\n* 5\n* 3 *", "line 2: expected 3 clues"),
        ("* 7 2\n* 5 *\n", "expected 3 rows of clues, found 2"),
        ("* * *\n" * 4, "line 4: expected only 3 rows"),
    ],
)
def test_bad_clues(cli, clues, message):
    code, _, err = cli("magic", "--order", 3, "--clues", "-", stdin=clues)
    assert code == 2
    assert message in err


@pytest.mark.parametrize(
    "saved",
    [
        "1 2 3 4 5 6 7 8 9",
        "4, 9, 2, 3,\n5, 7, 8, 1, 6",
        "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
        "N=3: 3 1 2 4 5 6 7 8 9",
        "Homework\norder: 3\nnumbers = [3, 1, 2, 4, 5, 6, 7, 8, 9]",
        "n = 3, a = 1 2 3 4 5 6 7 8 9",
        "2 7 6\n9 0 1\n4 3 8",
        "3\n2 * 6\n* * *\n* * *",
        "2,7,\n,,\n,,",
        "2,,\n,5,\n,,",
        "Title,,\n,,\n2,7,\n,5,\n,,8\n,,",
        "size 3 x 3\n1 2 3\n4 5 6\n7 8 9",
        "N=3, sum=15\n;;;;\n;;3;;\n;;1;2;3\n;;4;5;6\n;;7;8;9\n;;;;",
        "\t\t\t\n\t1\t2\t3\t\n\t4\t5\t6\t\n\t7\t8\t9\t\n\t\t\t",
        "2 [] ()\n( ) 5 {}\n【】 [ ] 8",
        "3 3\n1 1 2\n1 2 7\n1 1 2",
    ],
)
def test_the_numbers_in_other_forms(cli, saved):
    assert cli("magic", stdin=saved)[:2] == (0, LO_SHU)


@pytest.mark.parametrize(
    ("saved", "code", "said"),
    [
        ("3\n4 0 0\n0 5 0\n0 1 0", 1, "0 was read as a number; for an open cell, write *"),
        ("1 000 2\n3 4 5\n6 7 8", 2, "'1 000' would be two numbers"),
        ("n = 4\n3\n1 2 3 4 5 6 7 8 9", 2, "expected 16 numbers after n = 4"),
        ("1\n5#6", 2, "found '5#6'"),
        ("200 400 600\n800 1.000 1200\n1400 1600 1800", 2, "the dot in 1.000"),
        ("Each row must add up to 18\n* 7 *\n* * *\n* * 8", 2, "states the sum 18"),
        ("The sum of every line is 18.\n* * *\n* * *\n* * *", 2, "states the sum 18"),
        ("把2到10填入方格\n* 7 *\n* * *\n* * 8", 2, "states the numbers 2..10"),
        ("Fill in 2-10\n,7,\n,,\n,,8", 2, "states the numbers 2..10"),
        ("Magic sum = 18\n3\n1 2 3 4 5 6 7 8 9", 0, "title"),
        ("Week 2: sum puzzle\n* 7 *\n* * *\n* * 8", 0, "title"),
        ("Sums 3x3, sheet 4\n* 7 *\n* * *\n* * 8", 0, "title"),
        ("From pages 12-20\n* 7 *\n* * *\n* * 8", 0, "title"),
        ("第1题和第2题\n* 7 *\n* * *\n* * 8", 0, "title"),
        ("Use the numbers 0 to 9\n* 7 *\n* * *\n* * *", 2, "states the numbers 0..9"),
        ("18\n* 7 *\n* * *\n* * 8", 2, "states the sum 18"),
        ("幻和为18\n* 7 *\n* * *\n* * 8", 2, "states the sum 18"),
        ("A B C\n1 4 9 2\n2 3 5 7\n3 8 1 6", 2, "the first column holds labels"),
        ("3x3 square of the numbers 1-9, with sum 15\n* 7 *\n* * *\n* * 8", 0, "title"),
        ("Questions 1 to 5\n* 7 *\n* * *\n* * 8", 0, "title"),
    ],
)
def test_a_doubt_is_said(cli, saved, code, said):
    ran = cli("magic", stdin=saved)
    assert (ran.code, said in ran.err) == (code, True)


def test_zero_stays_a_number_where_it_is_one(cli):
    square = "12\n1 6 5\n8 4 0\n3 2 7\n"
    assert cli("magic", stdin="3\n0 1 2\n3 4 5\n6 7 8") == (0, square, "")
    note = "stdin, line 1: 0 was read as a number; for an open cell, write *\n"
    assert cli("magic", stdin="0 1 2\n3 4 5\n6 7 8") == (0, square, note)
    Path("clues").write_text("* 0 *\n* * *\n* * *")
    assert cli("magic", "--clues", "clues", stdin="3 0 1 2 3 4 5 6 7 8").out.startswith("12\n5 0 7")


def test_four_zeros_inside_margins_are_a_square_of_order_2(cli):
    assert cli("magic", stdin="0,0,,\n0,0,,\n,,,\n").out == "0\n0 0\n0 0\n"


def test_no_square_shows_what_was_read_unless_the_form_was_the_judges(cli):
    assert "(read as 1 2 3 / 4 5 6 / 7 8 10)" in cli("magic", stdin="1,2,3\n4,5,6\n7,8,10").err
    assert "read as" not in cli("magic", stdin="3\n1 2 3 4 5 6 7 8 10").err


def test_an_order_in_place_of_the_file_is_pointed_out(cli):
    assert "did you mean --order 3?" in cli("magic", 3).err


def test_clues_alone_mean_the_first_numbers(cli):
    Path("clues").write_text("* 7 2\n* 5 *\n* 3 *")
    assert cli("magic", "--clues", "clues").out == "15\n6 7 2\n1 5 9\n8 3 4\n"


def written_out(rows, rng):
    """A partial square in one of the styles of books, spreadsheets and programs."""
    n, mark = len(rows), rng.choice(["*", ".", "_", "__", "?", "□", "-", "x", "0", "None", ""])
    cells = [[mark if clue is None else str(clue) for clue in row] for row in rows]
    style = rng.choice([",", ";", "\t", "|", "triples", *[" ", "[]"] * (mark != "")])
    if style == "triples":
        places = [(r, c) for r in range(n) for c in range(n) if rows[r][c]]
        lines = [f"{n} {len(places)}", *(f"{r + 1} {c + 1} {rows[r][c]}" for r, c in places)]
    elif style == "|":
        lines = [f"| {' | '.join(row)} |" for row in cells]
        lines[:0] = ["|" + " |" * n] if rng.random() < 0.5 else []
        lines.insert(1, "|" + " --- |" * n)
    elif style == "[]":
        lines = ["[" + rng.choice([", ", ",\n "]).join(f"[{', '.join(r)}]" for r in cells) + "]"]
    else:
        lines = [style.join(row) for row in cells]
    heading = rng.choice([[], [], ["A magic square"], [f"n = {n}"], ["# from a book", ""]])
    return rng.choice(["\n", "\r\n"]).join(heading + lines)


@given(st.integers(3, 6), st.randoms(use_true_random=True))
@settings(max_examples=scale_count(400))
def test_a_partial_square_in_any_style_reads_back_as_itself(n, rng):
    clues = rng.sample(range(1, n * n + 1), n * n)
    for cell in rng.sample(range(n * n), rng.randint(2, n * n - 1)):
        clues[cell] = None
    text, notes = written_out([clues[i : i + n] for i in range(0, n * n, n)], rng), Notes()
    puzzle = next(read_puzzle(lines_of(text, notes))).puzzle
    if puzzle.clued_cells:
        assert (puzzle.clues, puzzle.numbers) == (tuple(clues), tuple(range(1, n * n + 1))), text
    else:  # zeros can be numbers, and that is said
        assert "0 was read as a number" in str(notes.take()), text


@pytest.mark.parametrize(
    "printed",
    [
        "4 9 2 3 5 7 8 1 6",
        "* 9 2 * * * * * *",
        ",9,2\n3,5,7\n8,1,6",
        "4 9 2; 3 5 7; 8 1 6",
        "A = [4, 9, 2; 3, 5, 7; 8, 1, 6];",
        "np.array([[4., 9., 2.],\n [3., 5., 7.],\n [8., 1., 6.]], dtype=float32)",
        "   0  1  2\n0  4  9  2\n1  3  5  7\n2  8  1  6",
        ",0,1,2\n0,4,9,2\n1,,,\n2,8,,6",
    ],
)
def test_a_square_as_programs_print_it_is_read_as_clues(cli, printed):
    assert cli("magic", "--clues", "-", stdin=printed)[:2] == (0, "15\n4 9 2\n3 5 7\n8 1 6\n")
