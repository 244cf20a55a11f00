import json
import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve import InputError, SolverError, digit
from cpsolve.digit import textbook
from cpsolve.digit.puzzle import Puzzle, Repair, make_puzzle, multiply
from cpsolve.digit.solving import by_model, formulations
from cpsolve.digit.solving.search import Search
from cpsolve.digit.speedups import memory, pruner
from cpsolve.run import Clock
from tests.depth import scale_count, thorough_only
from tests.support import CASES


def by(method, **settings):
    return Search(method, **settings)


@st.composite
def puzzles(draw, largest=99, long=False, wrong=0.15):
    """A true multiplication with some characters hidden and some changed."""
    rng = draw(st.randoms(use_true_random=True))
    x, y = (rng.randint(1, rng.choice([9, largest, largest])) for _ in range(2))
    numbers = multiply(Puzzle(("",) * (4 if long else 3)), x, y)
    hidden = rng.choice([0.2, 0.5, 0.7])

    def mask(c):
        return (
            "*" if rng.random() < hidden else str(rng.randint(0, 9)) if rng.random() < wrong else c
        )

    return " ".join("".join(map(mask, str(number))) for number in numbers)


def brute_force(text, blanks="0123456789"):
    x, y, *rest = text.split()
    pattern = re.compile(text.replace("*", f"[{blanks}]"))
    for a, b in product(*(range(10 ** (len(w) - 1), 10 ** len(w)) for w in (x, y))):
        numbers = (a, b, *[a * int(d) for d in str(b)[::-1] if rest[1:]], a * b)
        if pattern.fullmatch(" ".join(map(str, numbers))):
            yield numbers


@pytest.mark.parametrize(
    "name", ["judge", "3x3", "4x4", pytest.param("sparse", marks=thorough_only)]
)
def test_case_files(cli, name):
    expected = (CASES / f"digit-{name}.out").read_text()
    assert cli("digit", CASES / f"digit-{name}.in") == (0, expected, "")


@pytest.mark.parametrize("method", Search.methods)
@pytest.mark.parametrize(
    ("puzzle", "expected", "changes"),
    [
        ("7 ** 8*", "7 ** 8*", 0),
        ("** ** ***", "** ** 1*1", 2),
        ("2 05 10", "2 *5 30", 2),
        ("0 5 5", "* 5 5", 1),
        ("0 0 0", "* * 1", 3),
        ("**7 3** *0*3 *1* *5* *7*83", "**7 3** *0*3 *1* *5* *7**3", 1),
        ("** ** ** ** ****", "** ** ** *7 ****", 1),
    ],
)
def test_known_repairs(method, puzzle, expected, changes):
    result = digit.repair(puzzle, method=method)
    assert (str(result.puzzle), result.edits) == (expected, changes)


@pytest.mark.parametrize("method", Search.methods)
@pytest.mark.parametrize(
    "puzzle", ["1 11 1", "1 1 " + "1" * 5000, "** ** *** * ***", "** ** *** *** ***"], ids=len
)
def test_a_shape_that_no_product_has(method, puzzle):
    assert digit.repair(puzzle, method=method) is None
    assert digit.count(puzzle, method=method) == 0


@given(puzzles() | puzzles(long=True, wrong=0.05))
def test_shortcuts_repair_as_dfs_does_and_by_the_rules(text):
    expected = digit.repair(text, method="dfs")
    assert list(brute_force(str(expected.puzzle))) == [expected.solution]
    assert sum(map(str.__ne__, text, str(expected.puzzle), strict=True)) == expected.edits
    for method in ["product", "columns"] + ["plain"] * (expected.edits < 2):
        assert digit.repair(text, method=method) == expected, method


@given(
    st.lists(puzzles(), min_size=4, max_size=4),
    st.sampled_from([1, 3, 200]),
    st.sampled_from([5, 10**5]),
    st.sampled_from([4, 50]),
    st.sampled_from([0, 4]),
)
@settings(max_examples=scale_count(8))
def test_each_shortcut_forced_on_early(texts, nearby, capacity, listed, small_shape):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pruner, "NEARBY", nearby)
        patch.setattr(pruner, "EDIT_SET_CALLS", 1)
        patch.setattr(pruner, "EDIT_SET_SOLUTIONS", listed)
        patch.setattr(pruner, "LISTED_AT", 2)
        patch.setattr(pruner, "SMALL_SHAPE", small_shape)
        patch.setattr(memory, "CAPACITY", capacity)
        shared = by("auto")
        for puzzle in map(make_puzzle, map(str.split, texts)):
            assert shared.repair(puzzle) == by("dfs").repair(puzzle)


@pytest.mark.parametrize("size", range(4))
def test_candidates_come_in_lexicographic_order(size):
    every = map("".join, product("*0123456789", repeat=3))
    expected = sorted(
        text for text in every if sum(map(str.__ne__, text, "4*0", strict=True)) == size
    )
    assert list(textbook.edited("4*0", size)) == expected
    assert list(memory.Memory(3).in_doubt("4*0", size, Clock())) == expected


@given(puzzles() | puzzles(long=True), st.sampled_from(["0123456789", "2357", "01245"]))
def test_counting_and_listing_against_brute_force(text, blanks):
    expected = list(brute_force(text, blanks))
    for method in ("plain", "columns", "dfs"):
        assert digit.count(text, blanks=blanks, method=method) == len(expected), method
        assert list(digit.solutions(text, blanks=blanks, method=method)) == expected, method


@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_known_counts(method):
    assert digit.count("** ** ***", method=method) == 1490
    assert digit.count("2** 3** *****", method=method) == 8291
    assert digit.count("** ** ***", limit=7, method=method) == 7
    assert list(digit.solutions("** ** ***", method=method)) == list(brute_force("** ** ***"))


def test_published_long_multiplications():
    assert list(digit.solutions("*** 8* **** *** ****")) == [(112, 89, 1008, 896, 9968)]
    primes = digit.solutions("*** ** **** **** *****", blanks="2357")
    assert list(primes) == [(775, 33, 2325, 2325, 25575)]


def test_eight_digit_factors():
    assert digit.repair("99999999 9999999* 9999999800000001").solution[1] == 99999999
    assert next(digit.solutions("1******* 10000*** ***************")) == (10**7, 10**7, 10**14)


def test_a_large_long_multiplication_is_searched_by_digits_not_by_values():
    text = "******* ****** *****2** **2***** 3*****6* ****1** ******** ****2*** 29**8**53*0**"
    counting = by("auto")
    assert counting.count(make_puzzle(text.split())) == 1
    assert counting.report.stats.conflicts < 100_000  # x alone has nine million values


@pytest.mark.parametrize("numbers", [(7, 12, 85), (7, 13, 91), (7, 1, 7)], ids=str)
def test_a_wrong_solution_is_never_given_out(monkeypatch, numbers):
    monkeypatch.setattr(by_model.ByModel, "repair", lambda _, puzzle: Repair(puzzle, 0, numbers))
    monkeypatch.setattr(by_model.ByModel, "solutions", lambda *_: [numbers])
    with pytest.raises(SolverError):
        digit.repair("7 ** 8*")
    with pytest.raises(SolverError):
        next(digit.solutions("7 ** 8*"))


def test_a_solution_is_checked_against_the_blanks(monkeypatch):
    monkeypatch.setattr(by_model.ByModel, "solutions", lambda *_: [(7, 12, 84)])
    with pytest.raises(SolverError):
        next(digit.solutions("7 ** 8*", blanks="12"))


def test_a_long_list_is_split_by_the_allowed_digits(monkeypatch):
    monkeypatch.setattr(by_model, "BATCH", 2)
    expected = list(brute_force("** * ***", "2357"))
    assert list(digit.solutions("** * ***", blanks="2357")) == expected
    assert list(digit.solutions("** * ***", blanks="2357", limit=2)) == expected[:2]
    assert digit.count("** * ***", blanks="2357", limit=2) == 2


@pytest.mark.parametrize("method", Search.methods)
def test_a_method_is_what_its_name_says(method):
    repairing = by(method)
    repairing.repair(make_puzzle(["7", "**", "8*"]))
    used = {"auto": {"product"}, "dfs": set()}.get(method, {method})
    assert (repairing.report.formulations, repairing.report.stats.solver_calls) == (used, len(used))


def test_one_remembered_solution_leaves_a_blank_puzzle_in_doubt():
    known = memory.Memory(3)
    known.add([(2, 3, 6)])
    assert known.matches("***") == 1
    assert list(known.in_doubt("***", 0, Clock())) == ["***"]
    assert "***" in known.in_doubt("5**", 1, Clock())


@pytest.mark.parametrize("text", ["12 34 567", "97 1* 1*3", "9* 9* 1*11", "31 3 778"])
def test_a_listed_edit_set_settles_only_its_own_candidates(monkeypatch, text):
    monkeypatch.setattr(pruner, "NEARBY", 1)
    monkeypatch.setattr(pruner, "EDIT_SET_CALLS", 1)
    assert digit.repair(text) == digit.repair(text, method="dfs")


@pytest.mark.parametrize("line", (CASES / "digit-long.jsonl").read_text().splitlines(), ids=len)
def test_factors_of_up_to_30_digits(cli, line):
    case = json.loads(line)
    assert cli("digit", "--all", stdin=case["input"]) == (0, case["output"], "")


@given(puzzles(long=True, wrong=0.05), st.sampled_from(["0123456789", "01245"]))
@settings(max_examples=scale_count(25))
def test_the_model_of_digits_alone_against_brute_force_and_dfs(text, blanks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(formulations, "MAX_FACTOR", 0)
        expected = list(brute_force(text, blanks))
        assert list(digit.solutions(text, blanks=blanks, method="columns")) == expected
        assert digit.count(text, blanks=blanks, method="columns") == len(expected)
        assert digit.repair(text, method="columns") == digit.repair(text, method="dfs")


def test_what_needs_a_variable_for_a_long_number_says_so():
    x = "1" * 19 + "*"
    text = f"{x} *1 {x} {'*' * 20} {'*' * 21}"

    def on_short_things(model, numbers, digits):
        model.add(numbers[1] == 21)
        model.add(digits[0][-1] == 3)

    assert [s[:2] for s in digit.solutions(text, rules=on_short_things)] == [(10**20 // 9 + 2, 21)]
    with pytest.raises(InputError, match="x has 20 digits, too many for one CP-SAT variable"):
        digit.count(text, rules=lambda model, numbers, digits: model.add(numbers[0] > 5))
    for call in (digit.build_model, lambda text: digit.count(text, method="plain")):
        with pytest.raises(InputError, match="too long for one CP-SAT variable"):
            call(text)
    with pytest.raises(InputError, match="up to 30 digits"):
        digit.count(f"{'1' * 31} 1 1 1")


def test_a_partial_product_of_digits_alone_has_no_leading_zero(monkeypatch):
    monkeypatch.setattr(formulations, "MAX_FACTOR", 0)
    assert digit.count("2 * ** *", method="columns") == 0


def test_only_a_partial_product_of_digits_alone_may_be_zero(monkeypatch):
    monkeypatch.setattr(formulations, "MAX_FACTOR", 0)
    assert digit.count("* * *", method="columns") == len(list(brute_force("* * *")))
