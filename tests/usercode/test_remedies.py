"""A mistake comes with what to write instead, and writing just that gives the right squares."""

import runpy
from pathlib import Path

import pytest

from cpsolve import InputError, magic
from tests.usercode.files import counted, written

START = "a, b, c = x[0]\np = model.new_bool_var('p')"
TIED = """
flags = []
for v in x[0]:
    f = model.new_bool_var('b')
    model.add(v > 5).only_enforce_if(f); model.add(v <= 5).only_enforce_if(~f)
    flags.append(f)
"""
EITHER = """
f, g = model.new_bool_var('b'), model.new_bool_var('b')
model.add(a == 2).only_enforce_if(f); model.add(b == 1).only_enforce_if(g)
model.add_bool_or([f, g])
"""
NEW = "t = model.new_int_var(-99, 99, 't'); "
BOTH_WAYS = "model.add(opposite).only_enforce_if(~b)"

# For each remedy: its words, what following them gives, and the meaning on the first row.
# Then the mistakes that get this remedy.
REMEDIES = {
    "if": (
        f"{BOTH_WAYS}; then write model.add(rule).only_enforce_if(b)",
        TIED + "model.add(b < c).only_enforce_if(flags[0])",
        lambda a, b, c: b < c if a > 5 else True,
        ["if a > 5: model.add(b < c)", "model.add(b < c if p else True)"],
    ),
    "count": (
        BOTH_WAYS,
        TIED + "model.add(sum(flags) == 1)",
        lambda *row: sum(v > 5 for v in row) == 1,
        [
            "model.add(sum(v > 5 for v in x[0]) == 1)",
            "model.add(len([v for v in x[0] if v > 5]) == 1)",
            "model.add(x[0].count(9) == 1)",
            "model.add(a == 2).only_enforce_if(b == 7)",
        ],
    ),
    "or": (
        "give all the Booleans to model.add_bool_or",
        EITHER,
        lambda a, b, c: a == 2 or b == 1,
        [
            "model.add(a == 2 or b == 1)",
            "model.add((a == 2) | (b == 1))",
            "model.add(any([a == 2, b == 1]))",
            "model.add(a == 2) or model.add(b == 1)",
            "model.add(p or ~p)",
            "model.add_bool_or([model.add(a == 2), model.add(b == 1)])",
            "model.add((a, b) != (2, 7))",
        ],
    ),
    "and": (
        "call model.add for each part",
        "model.add(2 < a); model.add(a < 8)",
        lambda a, b, c: 2 < a < 8,
        [
            "model.add(2 < a < 8)",
            "model.add(2 < a and a < 8)",
            "model.add((2 < a) & (a < 8))",
            "model.add(2 < a, a < 8)",
        ],
    ),
    "in": (
        "model.add_allowed_assignments([a], [[1], [2]])",
        "model.add_allowed_assignments([a], [[2], [4]])",
        lambda a, b, c: a in (2, 4),
        [
            "model.add(a in (2, 4))",
            "model.add(a == (2 or 4))",
            "model.add(a == [2, 4])",
            "model.add(a + 0 * b + c in {2, 4})",
        ],
    ),
    "among cells": (
        "model.add_element(model.new_int_var(0, len(cells) - 1, 'i'), cells, a)",
        "model.add_element(model.new_int_var(0, len(x[0]) - 1, 'i'), x[0], 9)",
        lambda *row: 9 in row,
        ["model.add(9 in x[0])"],
    ),
    "not in": (
        "model.add(a != b) for each b",
        "model.add(a != 2); model.add(a != 4)",
        lambda a, b, c: a not in (2, 4),
        ["model.add(a not in [2, 4])", "model.add(a not in {2, 4})"],
    ),
    "not": (
        "write the opposite one",
        "model.add(a <= 3)",
        lambda a, b, c: not a > 3,
        ["model.add(not a > 3)", "model.add(~(a > 3))", "model.add(a > 3).only_enforce_if(not p)"],
    ),
    "max": (
        "model.add_max_equality(m, [a, b])",
        NEW + "model.add_max_equality(t, x[0]); model.add(t == 9)",
        lambda *row: max(row) == 9,
        ["model.add(max(x[0]) == 9)"],
    ),
    "abs": (
        "model.add_abs_equality(d, a - b)",
        NEW + "model.add_abs_equality(t, a - b); model.add(t == 1)",
        lambda a, b, c: abs(a - b) == 1,
        ["model.add(abs(a - b) == 1)"],
    ),
    "remainder": (
        "for a % m == r, write model.add_modulo_equality(0, a - r, m)",
        "model.add_modulo_equality(0, (a - b) - 1, 4)",
        lambda a, b, c: (a - b) % 4 == 1,
        ["model.add((a - b) % 4 == 1)", "model.AddModuloEquality(1, a - b, 4)"],
    ),
    "quotient": (
        "for a // m == q, write model.add_linear_constraint(a - m * q, 0, m - 1)",
        "model.add_linear_constraint((a - b) - 4 * -2, 0, 4 - 1)",
        lambda a, b, c: (a - b) // 4 == -2,
        ["model.add((a - b) // 4 == -2)", "model.add_division_equality(-2, a - b, 4)"],
    ),
    "exact quotient": (
        "model.add_multiplication_equality(dividend, quotient, divisor)",
        "model.add_multiplication_equality(12, -3, a - c)",
        lambda a, b, c: 12 / (a - c) == -3,
        ["model.add_division_equality(-3, 12, a - c)"],
    ),
    "true division": (
        "for a / m == q, write model.add(a == m * q)",
        "model.add(a == 2 * 1)",
        lambda a, b, c: a / 2 == 1,
        ["model.add(a / 2 == 1)"],
    ),
    "product": (
        "model.add_multiplication_equality(p, a, b)",
        NEW + "model.add_multiplication_equality(t, a, b); model.add(t == 14)",
        lambda a, b, c: a * b == 14,
        ["model.add(a * b == 14)", "model.add(a ** 2 == 4)"],
    ),
    "float": (
        "//",
        "model.add(a == 12 // 2)",
        lambda a, b, c: a == 12 / 2,
        ["model.add(a == 12 / 2)", "model.add(a == float(6))"],
    ),
    "fraction": (
        "as in 2 * a <= b for a <= 0.5 * b",
        "model.add(2 * a <= b)",
        lambda a, b, c: a <= 0.5 * b,
        ["model.add(a <= 0.5 * b)"],
    ),
    "equal lists": (
        "for a, b in zip(left, right): model.add(a == b)",
        "for u, v in zip(x[0], [2, 7, 6]): model.add(u == v)",
        lambda *row: row == (2, 7, 6),
        ["model.add(x[0] == [2, 7, 6])", "model.add(np.array(x[0]) == [2, 7, 6])"],
    ),
    "ordered lists": (
        "w * a + b < w * c + d",
        "model.add(9 * a + b < 9 * 4 + 9)",
        lambda a, b, c: (a, b) < (4, 9),
        ["model.add((a, b) < (4, 9))"],
    ),
    "index": (
        "model.add_element(index, values, target)",
        "model.add_element(a, [0, 0, 1, 0, 0, 0, 1, 0, 0, 0], 1)",
        lambda a, b, c: [0, 0, 1, 0, 0, 0, 1, 0, 0, 0][a] == 1,
        ["model.add([0, 0, 1][a] == 1)"],
    ),
    "switch": (
        "tie it both ways with model.add(opposite).only_enforce_if(~p)",
        "model.add(a < 5).only_enforce_if(p); model.add(a >= 5).only_enforce_if(~p)\n"
        "model.add(p + b <= 7)",
        lambda a, b, c: (a < 5) + b <= 7,
        ["model.add(a < 5).only_enforce_if(p)"],
    ),
    "comparison": (
        "model.add(",
        "model.add(a == 2)",
        lambda a, b, c: a == 2,
        ["model += a == 2", "a == 2", "x[0][0] = 2", "model.add(p)"],
    ),
    "loop": (
        "loop",
        "for v in x[0]: model.add(v > 1)",
        lambda *row: all(v > 1 for v in row),
        ["model.add(v > 1 for v in x[0])", "(model.add(v > 1) for v in x[0])"],
    ),
    "each cell": (
        "or call model.add for each cell",
        "for v in x[0]: model.add(v > 1)",
        lambda *row: all(v > 1 for v in row),
        ["model.add(x[0] > 1)"],
    ),
    "two indices": (
        "write x[i][j], or use numpy.array(x)",
        "model.add(np.array(x)[0, 0] == 4)",
        lambda a, b, c: a == 4,
        ["model.add(x[0, 0] == 4)", "model.add(sum(x[:2, 0]) == 11)"],
    ),
    "sum": (
        "write model.add(s == a + b)",
        NEW + "model.add(t == a + b); model.new_interval_var(t, 0, 9, '')",
        lambda a, b, c: a + b == 9,
        ["model.new_interval_var(a + b, 0, 9, '')"],
    ),
    "table": (
        "write [a], [[1], [2]]",
        "model.add_forbidden_assignments([a], [[2]])",
        lambda a, b, c: a != 2,
        ["model.add_forbidden_assignments(a, [2])"],
    ),
    "equivalence": (
        "to use b in its place, make b = model.new_bool_var('b')",
        TIED + "model.add(flags[0] == flags[1])",
        lambda a, b, c: (a > 5) == (b > 5),
        [
            "model.add((a > 5) == (b > 5))",
            "model.add(p == (a > 5))",
            "model.add((a > 5) is True)",
            "model.add(len({a > 5, b > 5}) == 1)",
        ],
    ),
    "exclusive or": (
        "then write model.add(b1 != b2)",
        TIED + "model.add(flags[0] != flags[1])",
        lambda a, b, c: (a > 5) ^ (b > 5),
        ["model.add((a > 5) ^ (b > 5))"],
    ),
    "inverse": (
        "make v = model.new_int_var(0, len(items) - 1, 'v'), and write model.add(v == a - 1)",
        "items = [model.new_int_var(0, 8, 'v') for _ in range(9)]\n"
        "for v, cell in zip(items, sum(x, [])): model.add(v == cell - 1)\n"
        "where = [model.new_int_var(0, 8, '') for _ in range(9)]\n"
        "model.add_inverse(items, where); model.add(where[8] < 3)",
        lambda *row: 9 in row,
        ["model.add_inverse([a - 1, b - 1], [p, p])"],
    ),
    "removed ScalProd": (
        "LinearExpr.weighted_sum(variables, coefficients)",
        "model.add(LinearExpr.weighted_sum([a, b], [3, 1]) > 20)",
        lambda a, b, c: 3 * a + b > 20,
        ["model.add(LinearExpr.ScalProd([a, b], [3, 1]) > 20)"],
    ),
    "removed AddProdEquality": (
        "model.add_multiplication_equality(target, factors)",
        "model.add_multiplication_equality(14, [a, b])",
        lambda a, b, c: a * b == 14,
        ["model.AddProdEquality(14, [a, b])"],
    ),
    "misspelled method": (
        "the closest name is add_all_different",
        "model.add_all_different([a, b + 1])",
        lambda a, b, c: a != b + 1,
        ["model.AddAllDiff([a, b + 1])", "model.add_alldifferent([a, b + 1])"],
    ),
    "string": (
        "use arithmetic, as in 100 * a + b == 1514",
        "model.add(10 * a + b == 27)",
        lambda a, b, c: f"{a}{b}" == "27",
        [
            "model.add(f'{a}{b}' == '27')",
            "model.add(int(f'{a}{b}') == 27)",
            "model.add(f'{a:02}' == '02')",
        ],
    ),
    "row and tuple": (
        "model.add_allowed_assignments(row, [(2, 7, 6)])",
        "model.add_allowed_assignments(x[0], [(2, 7, 6)])",
        lambda *row: row == (2, 7, 6),
        [
            "model.add(x[0] == (2, 7, 6))",
            "model.add((2, 7) != x[0][:2])",
            "model.add(x[0] in [(2, 7, 6)])",
            "model.add([row[0] for row in x] != (2, 7, 6))",
            "model.add(x[0] != 15)",
        ],
    ),
    "flat list": (
        "write [item for row in rows for item in row]",
        "model.add_all_different([item for row in [[a], [b + 1]] for item in row])",
        lambda a, b, c: a != b + 1,
        ["model.add_all_different([[a], [b + 1]])"],
    ),
}
MISTAKES = [(line, words) for words, _, _, lines in REMEDIES.values() for line in lines]


@pytest.mark.parametrize(("line", "words"), MISTAKES)
def test_a_mistake_gets_one_line_with_its_remedy_and_the_library_gets_the_same(cli, line, words):
    code, out, err = counted(cli, f"{START}\n{line}")
    assert (code, out, err.count("\n")) == (2, "", 1)
    place, _, message = err.strip().partition("line 5: ")
    assert place == "cpsolve: r.py, " and words in message and "ortools" not in message
    for word in ("or", "in", "not in"):
        assert f"`{word}`" not in message or f" {word} " in line

    rules = runpy.run_path(str(Path("r.py").resolve()))["rules"]
    with pytest.raises((InputError, TypeError, NotImplementedError, AttributeError)) as raised:
        magic.count(range(1, 10), rules=rules)
    assert getattr(raised.value, "__notes__", [str(raised.value)])[0].endswith(message)


@pytest.mark.parametrize("name", REMEDIES)
def test_following_a_remedy_gives_the_squares_that_were_meant(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, followed, meaning, _ = REMEDIES[name]
    rules = runpy.run_path(written(f"{START}\n{followed}"))["rules"]
    every = magic.solutions(range(1, 10), method="dfs")
    expected = [square for square in every if meaning(*square.rows[0])]
    assert 0 < len(expected) < 8
    assert list(magic.solutions(range(1, 10), rules=rules)) == expected


@pytest.mark.parametrize("body", ["'a' % 2", "[1] // 2", "None | 1", "round('0.5', 0.5)"])
def test_an_error_with_no_variable_in_it_gets_no_recipe(cli, body):
    assert "line 3: TypeError" in counted(cli, body).err


@pytest.mark.parametrize("numbers", [range(1000, 10000, 1000), range(-(10**12), -(10**12) + 9)])
def test_the_remedy_for_a_remainder_is_right_for_any_size_and_sign(numbers):
    def rules(model, x):
        model.add_modulo_equality(0, x[0][0] - x[0][1] - 1, 3)

    every = magic.solutions(numbers, method="dfs")
    expected = sum((square.rows[0][0] - square.rows[0][1]) % 3 == 1 for square in every)
    assert magic.count(numbers, rules=rules) == expected > 0


@pytest.mark.parametrize(
    "body",
    [
        "model.add_modulo_equality(1, x[0][0] - 5, 2)",
        # It would keep its own dividend from being negative, but only as CP-SAT computes it.
        "model.add_modulo_equality(1, x[0][0] - x[0][1], 2)",
        "for m in (2, 4): model.add_modulo_equality(1, x[0][0] - 5, m)",
        "model.add(x[0][0] >= 4); model.add_division_equality(0, x[0][0] - 5, 2)",
    ],
)
def test_a_dividend_that_can_be_negative_is_refused(cli, body):
    assert "line 3: the dividend can be negative" in counted(cli, body).err


@pytest.mark.parametrize("folder", ["site-packages", "dist-packages"])
def test_the_remedy_is_for_the_users_line_and_not_for_a_librarys(tmp_path, folder):
    library = tmp_path / folder / "library.py"
    library.parent.mkdir()
    library.write_text("def larger(a, b):\n    if a > b:\n        return a\n")
    larger = runpy.run_path(str(library))["larger"]

    def rules(model, x):
        model.add(max([larger(x[0][0], x[0][1])]) == 9)

    with pytest.raises(InputError, match=r"test_remedies.py.*add_max_equality"):
        magic.count(range(1, 10), rules=rules)
