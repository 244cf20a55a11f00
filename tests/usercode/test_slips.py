"""A rule means what its Python means on plain integers, or it is refused."""

import re
import runpy
from pathlib import Path

import pytest

from cpsolve import InputError, digit, magic
from tests.support import magic_cases
from tests.usercode.files import counted, written

CASES = magic_cases("rules")  # model-labelled
FILES = magic_cases("rules-gone-wrong") | magic_cases("rules-as-written")  # model-labelled
FILES |= magic_cases("rule-miscounts")
# These slips have a meaning on plain integers, and give its count.
RUN_AS_WRITTEN = {
    "assigned-in-an-array": 8,
    "helper-never-called": 8,
    "chain": 7,
    "rows-in-order": 4,
}
TOP = "top = set(x[0])\n"
PQ = "p, q = model.new_bool_var('p'), model.new_bool_var('q')\n"
REPEATS = "3\n0 0 0 1 1 1 2 2 2"


@pytest.mark.parametrize("name", CASES)
def test_each_labelled_case(cli, name):
    case = CASES[name]
    Path("r.py").write_text(case["rules"])
    ran = cli("magic", "--order", 3, "--count", "--rules", "r.py")
    if case["kind"] == "sound":
        assert ran == (0, f"{case['count']}\n", "")
    elif name in RUN_AS_WRITTEN:
        assert (ran.code, ran.out) == (0, f"{RUN_AS_WRITTEN[name]}\n")
    else:
        assert (ran.code, ran.out) == (2, "")
        assert re.fullmatch(r"cpsolve: r\.py, line \d+: .*; .*\n", ran.err)


@pytest.mark.parametrize("name", FILES)
def test_each_file_gives_its_output_or_is_refused(cli, name):
    case = FILES[name]
    Path("r.py").write_text(case["rules"])
    ran = cli(*case["arguments"], "--rules", "r.py", stdin=case["input"])
    if ran.code == 2 or "output" not in case:
        line = re.match(r"(?:or else )?(line \d+)?", case["refusal"])[1] or "line"
        assert (ran.code, ran.out) == (2, "")
        assert re.fullmatch(rf"cpsolve: r\.py, {line}[^{{]*; [^{{]*", ran.err.splitlines()[-1])
        assert not any(word in ran.err for word in case.get("never_says", []))
    else:
        assert (ran.code, ran.out) == (0, case["output"])
        is_empty_count = case["output"] == "0\n"  # it comes with its cause
        assert ran.err == "" or is_empty_count or "print(" in case["rules"]


@pytest.mark.parametrize(
    "rule",
    [
        "d[0][0] == d[1][0] or d[0][1] == d[1][1]",
        "d[0][0] != d[1][0] or d[0][1] != d[1][1]",
        "d[0][0] != d[1][0] and d[0][1] != d[1][1]",
        "numbers[0] != numbers[1] and numbers[2] == 555",
        "\n    d[0][0] == d[1][0]\n    or d[0][1] == d[1][1]\n",
        "d[0][0] == d[1][0] == d[2][0]",
        "d[0] == d[1][::-1]",
        "d[2] == d[2][::-1]",
        "d[0] != d[1]",
        "tuple(d[0]) <= tuple(d[1])",
        "not d[0][0] == d[1][0]",
        "any(a == b for a, b in zip(d[0], d[1]))",
        "np.all(np.array(d[0]) != np.array(d[1]))",
        "d[2][0] == (1 if d[0][0] == d[1][0] else 2)",
        "d[0][0] in d[1]",
        "d[0][0] not in set(d[1])",
        "numbers[2] in {121, 144}",
        "d[2].count(d[0][0]) == 1",
        "len(set(d[2])) == 3",
        "str(numbers[2]) == str(numbers[2])[::-1]",
        "numbers[2] in {n * n for n in range(25, 32)}",
        "(d[0][0], 5, d[0][1]) in {(1, 5, 2)}",
    ],
)
@pytest.mark.parametrize("add", ["add", "Add"])
def test_a_truth_that_depends_on_digits_is_refused(cli, rule, add):
    rules = written(f"model.{add}({rule})", "rules(model, numbers, d)")
    code, out, err = cli("digit", "--count", "--rules", rules, stdin="** ** ***")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "r.py, line 3: Python asks" in err


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x[2][1] == 3", "line 3: Python makes this comparison"),
        ("model.add(x[0][0] > 2)\nx[2][1] <= 3", "line 4: Python makes this comparison"),
        ("model.add(x[0][0] > 2)\nreturn [x[2][1] == 3]", "line 4: Python makes this comparison"),
        ("[cell > 1 for cell in x[0]]", "line 3: Python makes this comparison"),
        ("x[2][1] = 3", "line 3: `=` only replaced the variable"),
        ("x[2][1] = x[0][0] + 1", "line 3: `=` only replaced the variable"),
        ("x[0] = [2, 7, 6]", "line 3: `=` only replaced the variable"),
        ("[*(cell > 1 for cell in row) for row in x]", "line 3: Python makes this comparison"),
        ("[*[cell > 1 for cell in row] for row in x]", "line 3: Python makes this comparison"),
        (
            "match x[0][0] > 2:\n    case True: model.add(x[0][1] == 1)",
            "line 3: a comparison is not",
        ),
        ("large = x[0][0] > 2\nmodel.add(large is not True)", "line 4: a comparison is not"),
        (
            "flags = [cell > 5 for cell in x[0]]\nmodel.add(sum(f is True for f in flags) == 1)",
            "line 4: a comparison is not",
        ),
        ("model.add(x[0][0] * 2**40 * 2**40 > 0)", "line 3: the numbers here can pass"),
        ("model.add_hint(x[0][0], 8)\nmodel.add_hint(x[0][0], 6)", "line 4: this variable already"),
        ("yield x[2][1] == 3", "line 2: this waits for a loop"),
        ("yield model.add(x[2][1] == 3)", "line 2: this waits for a loop"),
        ("model = CpModel()\nmodel.add(x[0][0] == 2)", "line 3: a CpModel of your own"),
        ("CpModel().add_all_different(x[0])", "line 3: a CpModel of your own"),
        (
            "model.add(LinearExpr.sum(x[0]) > x[1][1])\nmodel.AddBoolXOr([model.NewBoolVar('')])\n"
            "model.add(x[0][0] != x[0][1] + 1 and x[0][2] > 2)",
            "line 5: Python asks whether",
        ),
        ("for c in x[0]:\n    if c in {1, 2}: model.add(c > 5)", "line 4: Python asks whether"),
        ("w = {2: 9}.get(x[0][0], 0)\nmodel.add(x[1][1] + 9 > w)", "line 3: Python asks whether"),
        (
            "model.add(LinearExpr.term(x[1][1], 2) == 10)\nx[0][0] > 2",
            "line 4: Python makes this comparison",
        ),
        ("x[0][0] = 0\nmodel.add(sum(x[0]) < 15)", "line 3: `=` only replaced"),
        (
            "model.add(x[1][1] == 5)\n(model.add(c > 1) for c in x[0])",
            "line 4: this waits for a loop",
        ),
        ("map(lambda c: model.add(c > 1), x[0])", "line 3: this waits for a loop"),
        ("model.add(x[1][1] == 5) or model.add(x[0][0] == 2)", "line 3: Python runs only the"),
        ("model.add('7' not in str(x[0][0]))", "line 3: Python asks for the digits"),
        (
            "p = model.new_bool_var('p')\nmodel.add(x[0][0] == 2).only_enforce_if(~p)",
            "line 4: p can always be",
        ),
        (
            "p, q = model.new_bool_var('p'), model.new_bool_var('q')\n"
            "model.add(x[0][0] == 2).only_enforce_if(q)\nmodel.add_implication(p, q)",
            "line 5: p can always be",
        ),
        ("if {1, 3} & set(x[0]): model.add(x[0][0] > 2)", "line 3: Python asks whether"),
        ("n = len({*x[0], 9})\nmodel.add(x[0][0] > n)", "line 3: Python asks whether"),
        ("if 9 in set(x[0]): model.add(x[0][0] > 2)", "line 3: Python asks whether"),
        (
            "low = dict.fromkeys(x[0], 2)\nfor c in low:\n"
            "    if c in set(range(5)): model.add(c > low[c])",
            "line 5: Python asks whether",
        ),
        (TOP + "if 9 not in top: model.add(x[0][0] > 2)", "line 4: Python asks whether"),
        (
            TOP + "for v in (9,):\n    if v in top: model.add(x[0][0] > 2)",
            "line 5: Python asks whether",
        ),
        (
            TOP + "if any(v in top for v in range(3)): model.add(x[0][0] > 2)",
            "line 4: Python asks whether",
        ),
        (TOP + "odd = {1, 3}\nif odd & top: model.add(x[0][0] > 2)", "line 5: Python asks whether"),
        (TOP + "if top.isdisjoint([1]): model.add(x[0][0] > 2)", "line 4: Python asks whether"),
        (TOP + "if top != {2, 7, 6}: model.add(x[0][0] > 2)", "line 4: Python asks whether"),
        (
            "at = {c: 1 for c in x[0]}\nif 9 in at.keys(): model.add(False)",
            "line 4: Python asks whether",
        ),
        (
            "import collections\ntimes = collections.Counter(x[0])\nmodel.add(x[0][0] > times[9])",
            "line 4: Python asks for the hash",
        ),
        (
            "rest = set(range(10)) - set(x[0])\nmodel.add(x[2][0] > min(rest))",
            "line 3: Python asks whether",
        ),
        (
            "rest = {1, 2}\nrest.discard(x[0][0])\nmodel.add(x[2][0] > min(rest))",
            "line 4: Python asks whether",
        ),
        (
            "import collections\nlow = collections.defaultdict(int, {2: 7})\n"
            "model.add(x[0][1] > low[x[0][0]])",
            "line 5: Python asks whether",
        ),
        (
            "a, b, c = x[0]\nnext_to = {a: b}\nif next_to[a] not in {7}: model.add(a > 2)",
            "line 5: Python asks whether",
        ),
        ("if x[0][0] is not 2: model.add(x[0][1] == 7)", 'line 3: SyntaxError: "is not" with'),
        (
            "try:\n    if x[0][0] > 2: model.add(x[0][1] == 7)\nexcept Exception:\n    pass",
            "line 4: Python asks whether",
        ),
        ("model.add(x[0][0] == (0 or 2))", "line 3: Python keeps only one part"),
        (
            "model.add_allowed_assignments([x[0][0]], [[8 or 2]])",
            "line 3: Python keeps only one part",
        ),
        (PQ + "model.add(~p == ~q or x[0][0] == 2)", "line 4: Python asks whether"),
        (
            PQ + "r = p.Not()\nif r == q.Not(): model.add(x[0][0] == 2)",
            "line 5: Python asks whether",
        ),
        (
            "import pandas\na, b = model.new_int_var_series('a', pandas.RangeIndex(2), 1, 9)\n"
            "model.add(a == b or a == x[0][0])",
            "line 5: Python asks whether",
        ),
        (
            "import copy\na, b, c = copy.deepcopy(x)[0]\nmodel.add(a == b + 1 or a == c)",
            "line 5: Python asks whether",
        ),
        ("def less(a, b): return a < b\nless(x[0][0], x[0][1])", "line 4: Python makes this"),
        ("return map(model.add, [c > 1 for c in x[0]])", "line 3: this waits for a loop"),
        ("later = (model.add(c > 1) for c in x[0])", "line 3: this waits for a loop"),
        (
            "if model.new_int_var(0, 999, 'v') in {700}: pass",
            "line 3: Python asks for the hash",
        ),
        (PQ + "model.add(x[0][0] > 5).only_enforce_if(p)\nmodel.add(q - p >= 0)", "line 4: p can"),
    ],
)
def test_a_slip_is_an_error(cli, body, said):
    code, out, err = counted(cli, body)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"cpsolve: r.py, {said}")


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_is_with_a_number_is_refused_in_a_function_that_python_has_compiled(cli):
    file = Path(written("if x[0][0] is not 2: model.add(x[0][1] == 7)")).resolve()
    rules = runpy.run_path(str(file))["rules"]
    with pytest.raises(InputError, match="line 3: `is` never looks at a value"):
        magic.count(range(1, 10), rules=rules)


@pytest.mark.parametrize(
    "import_and_call",
    [
        "import helpers; helpers.require_large(model, x[0][0])",
        "from helpers import require_large; require_large(model, x[0][0])",
        "import helpers; helpers.Rule().apply(model, x[0][0])",
    ],
)
def test_lint_finds_comparison_with_no_effect_in_imported_module(cli, import_and_call):
    Path("helpers.py").write_text(
        "def require_large(model, cell):\n    cell > 5\n"
        "class Rule:\n    def apply(self, model, cell): require_large(model, cell)\n"
    )
    code, out, err = counted(cli, import_and_call)
    assert (code, out) == (2, "")
    assert "helpers.py, line 2: Python makes this comparison" in err


def test_digit_numbers_compare_by_value_with_the_columns_model():
    def rules(model, numbers, digits):
        model.add(numbers != [2, 3, 6])

    with pytest.raises(InputError, match="Python asks whether"):
        digit.count("* * 6", rules=rules, method="columns")


def test_a_slip_in_a_helper_is_found(cli):
    Path("r.py").write_text(
        "def corner(model, cell):\n    model.add(cell == (8 or 2))\n"
        "def rules(model, x):\n    corner(model, x[0][0])\n"
    )
    assert "r.py, line 2: Python keeps" in cli("magic", "--order", 3, "--rules", "r.py").err


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("spare = x[0][0] > 2\nmodel.add(x[1][1] == 5)", 8),
        ("model.add(x[1][1] == 5)\n[].append(x[0][0] > 2)", 8),
        ("g = np.array(x)\ng[0][0] = 2\nmodel.add(g[1, 1] == 5)", 8),
        ("model.add(x[1][1] == 5)\ndef f(): model.add(x[0][0] == 2)", 8),
        ("for i in range(3, 3):\n    model.add(x[i][i] > 1)", 8),
        ("gap = model.new_int_var(0, 2, '')\ngap = x[0][0] - 1", 8),
        ("model.add(x[0][0] is not x[0][1])", 8),
        ("a, b, c = x[0]\nmodel.add(a < c)\na = 2", 4),
        ("model.add(x[1][1] == 5)\nfor row in x:\n    for c in row: c = 2", 8),
        ("strict = True\nstrict = strict\nif strict is True: model.add(x[0][0] == 2)", 2),
        ("a, b = 8, 2\nmodel.add(x[0][0] != (a and b))", 6),
        ("pair = LinearExpr.sum(x[0][:2])\nrow = pair\nrow += x[0][2]\nmodel.add(pair > 10)", 4),
        ("if x[0][0] > 0 and x[0][0] + x[0][1] != 99: model.add(x[0][0] == 2)", 2),
        ("for cell in [None, x[0][0]]:\n    if cell: model.add(cell == 2)", 2),
        (
            PQ + "model.add(x[0][0] == 2).only_enforce_if(p)\nmodel.add(q - p <= 0)\n"
            "model.add(q + x[0][1] >= 8)",
            3,
        ),
        ("d = x[0][0] - x[0][1]\nmodel.add(d >= 0)\nmodel.add_modulo_equality(1, d - 1, 3)", 2),
    ],
)
def test_all_else_runs_as_written(cli, body, count):
    assert counted(cli, body)[:2] == (0, f"{count}\n")


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("a = x[0][0] == x[0][1] or x[1][1] == 5\nmodel.add(a)", 8),
        ("if x[0][0] == x[0][1]:\n    model.add(x[1][1] == 5)", 8),
        ("if x[0][0] != x[0][1]:\n    model.add(x[1][1] == 5)", 8),
        ("if any(x[0][0] == c for c in x[1]): pass", 8),
        ("while x[0][0] == x[0][1]: pass", 8),
        ("if x[1][1] in x[0]: model.add(x[0][0] > 2)", 8),
        ("if x[1][1] in [x[0][0], x[0][1]]: model.add(x[0][0] > 2)", 8),
        ("for c in x[1]:\n    if c in x[0]: model.add(c > 2)", 8),
        ("n = len(set(x[0]))\nmodel.add(x[0][0] > n)", 6),
        ("model.add(LinearExpr.term(x[0][0], 1) == x[0][1] or x[0][0] > 2)", 6),
        (
            "s = [LinearExpr.sum(x[0][i : i + 2]) for i in (0, 1)]\n"
            "model.add(s[0] == s[1] or x[0][0] > 2)",
            6,
        ),
        ("a = model.get_int_var_from_proto_index(0)\nmodel.add(a == x[0][1] or a > 2)", 6),
        ("for cell in x[0]: model.add(cell == x[0][1] or cell > 2)", 4),
        (
            "weight = {x[0][0]: 2, x[0][2]: 1}\n"
            "model.add(sum(w * c for c, w in weight.items()) > 15)",
            4,
        ),
    ],
)
def test_two_cells_are_compared_only_if_the_numbers_all_differ(cli, body, count):
    assert counted(cli, body) == (0, f"{count}\n", "")
    code, out, err = cli("magic", "--count", "--rules", "r.py", stdin=REPEATS)
    assert (code, out, "write `a is b`" in err) == (2, "", True)


def test_a_cell_with_a_clue_is_not_looked_up_in_a_set_either(cli):
    rules = written("model.add(x[0][0] in {2})")
    assert cli("magic", "--count", "--rules", rules, stdin="2 * *\n* * *\n* * *").code == 2


def test_with_repeats_own_variables_are_keys_and_is_tells_cells_apart(cli):
    rules = written(
        "big = {model.new_bool_var(''): cell for cell in x[0] if cell is not x[0][1]}\n"
        "for b in big: model.add(big[b] > 0).only_enforce_if(b)\nmodel.add_bool_and(list(big))"
    )
    squares = magic.solutions([0, 0, 0, 1, 1, 1, 2, 2, 2], method="dfs")
    count = sum(square.rows[0][0] > 0 < square.rows[0][2] for square in squares)
    assert cli("magic", "--count", "--rules", rules, stdin=REPEATS) == (0, f"{count}\n", "")


BOTH = "model.add(x[0][0] > 2)\nmodel.add(x[0][2] > 2)\n"


@pytest.mark.parametrize(
    "body",
    [
        "for cell in x[0]:\n    if cell in corners:\n        model.add(cell > 2)",
        "for cell in cells:\n    if cell in set(corners):\n        model.add(cell > 2)",
        "model.add(sum(cells.index(cell) * cell for cell in corners[1:]) >= 6)\n"
        "model.add(x[0][0] > (0 or 2))",
        "for cell in x[0]:\n    if cell != x[0][1]:\n        model.add(cell > (len(x) > 2 and 2))",
        "for row in x:\n    if row == x[0]:\n        model.add(row[0] > 2); model.add(row[2] > 2)",
        "rest = list(x[0])\nrest.remove(x[0][1])\nfor cell in rest: model.add(cell > 2)",
        "low = dict.fromkeys(corners, 2)\nfor cell in corners:\n    model.add(cell > low[cell])",
        "x[0][0], x[0][1] = x[0][1], x[0][0]\nx.reverse()\nmodel.add(x[2][1] > 2)\n"
        "return model.add(x[2][2] > 2)",
        "model.add(len(x) == 3)\nmodel.add(True)\nrule = x[0][0] > 2\nmodel.add(ct=rule)\n"
        "model.add(x[0][2] > 2)\nreturn model",
        "low = x[0][0] <= 2\nhigh = x[0][0] > 2\nmodel.add(high if len(x) == 3 else low)\n"
        "model.add(x[0][2] > 2)",
        "rule = {}\nrule[0] = x[0][0] <= 2\nrule[1] = x[0][0] > 2\nmodel.add(rule[1])\n" + BOTH,
        "x[0] = x[0][::2]\nfor cell in x[0]: model.add(cell > 2)",
        "for rule in [cell > 2 for cell in corners]:\n    model.add(rule)",
        "from ortools.sat.python.cp_model import CpSolver\n"
        "aside = CpModel()\nlow = aside.new_int_var(2, 9, '')\naside.minimize(low)\n"
        "solver = CpSolver()\nsolver.solve(aside)\n"
        "for cell in corners: model.add(cell > solver.value(low))",
        "def large(cell):\n    p = model.new_bool_var(f'{cell.name} large')\n"
        "    model.add(cell > 2).only_enforce_if(p)\n    return p\n"
        "model.add_bool_and(large(cell) for cell in corners)",
        "for cell in corners:\n    cell.domain = Domain(3, 9)",
        "total = 0\nfor _ in range(20_000): total += x[1][1]\nmodel.add(total > 0)\n" + BOTH,
        "for cell in [*corners, 3]:\n    if not isinstance(cell, int): model.add(cell > 2)",
        "for j in range(3): x[0][j] -= 1\nmodel.add(x[0][0] > 1); model.add(x[0][2] > 1)",
        "for row in x:\n    if x[0][0] in row: model.add(row[0] > 2); model.add(row[2] > 2)",
        "assert x[0][2] in corners\nprint(x[0][0] > 2, file=__import__('io').StringIO())\n" + BOTH,
        "top = set(corners)\nif len(x) > 3: assert cells[3] in top and x[3][0] in top\n" + BOTH,
        "top = set(corners)\nif len(x) > 3: assert any(c in top for c in x[3])\n" + BOTH,
        "low = dict.fromkeys(corners, 2)\nlows = {low[c] for c in low}\nassert 2 in lows\n" + BOTH,
        "both = {x[0][0]: 0, 0: x[0][2]}\nmodel.add(both[0] > 2)\nmodel.add(x[0][0] > 2)",
        "at = {c: i for i, c in enumerate(x[0])}\neven = {0, 2}\nfor c in x[0]:\n"
        "    if at[c] in even: model.add(c > 2)",
        "low = {0: 2, 2: 2}\nat = {c: x[0].index(c) for c in corners}\n"
        "for c in corners: model.add(c > low[at[c]])",
        "at = {c: i for i, c in enumerate(x[0])}\nends = {0: x[0][0], 2: x[0][2]}\n"
        "for c in x[0]:\n    if at[c] in ends: model.add(c > 2)",
        "last = x[0][1]\nfor cell in corners:\n    model.add(cell + 0 * last > 2)\n    last = 0",
        "low = x[0][0]\nlow = 2\nfor cell in corners: model.add(cell > low)",
        "for cell in set(x[0]) & set(corners): model.add(cell > 2)",
        "for cell, low in {x[0][0]: 2, x[0][2]: 2}.items(): model.add(cell > low)",
        "seen = set()\nfor i, cell in enumerate(corners * 2):\n"
        "    if i in {0, 1, 2} and cell not in seen: model.add(cell > 2)\n    seen.add(cell)",
        "total = LinearExpr.sum(x[0][:2])\ntotal += x[0][2]\nmodel.add(total == 15)\n" + BOTH,
        "sums = [LinearExpr.sum(row) for row in x]\nif len(sums) == 3: model.add(sums[0] == 15)\n"
        + BOTH,
        "for i in range(3):\n    if x[i][~i] == x[0][2]: model.add(x[i][~i] > 2)\n"
        "model.add(x[0][0] > 2)",
        "model.add(sum([x[1][1]] * 20_000) == 100_000)\n" + BOTH,
        "assert isinstance(x[0][0], LinearExpr)\n" + BOTH,
        "mask = np.array(x)\nmask[1, 1] = 0\nmodel.add(mask.sum() == 40)\n" + BOTH,
        "model.add_modulo_equality(0, x[0][0] - x[0][2], 2)\n" + BOTH,
        "for a in corners:\n    for b in corners:\n        if a is not b: model.add(a + 0 * b > 2)",
    ],
)
def test_sound_python_is_silent(cli, body):
    names = "cells, corners = sum(x, []), [x[0][0], x[0][2]]\n"
    assert counted(cli, names + body) == (0, "4\n", "")


@pytest.mark.parametrize("body", ["pass", "if len(x) == 4:\n    model.add(x[3][3] == 1)"])
def test_a_function_may_have_no_rule_for_this_input(cli, body):
    assert counted(cli, body) == (0, "8\n", "")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x[0][0] == x[1][1]\nreturn x", "line 4: Python makes this comparison"),
        ("model.add(x[0][0] < x[0][1] < x[0][2])\nreturn x", "line 4: Python asks whether"),
        ("model.add(x[0][0] not in {2, 6})\nreturn x", "line 4: Python asks whether"),
        ("return model", "return the variables, not the model"),
        ("own = CpModel()\nreturn [[own.new_int_var(1, 9, '')] * 3] * 3", "a CpModel of your own"),
    ],
)
def test_the_same_goes_for_formulations(cli, body, said):
    cells = "x = [[model.new_int_var(1, 9, '') for _ in 'abc'] for _ in 'abc']\n"
    file = written(cells + body, "formulation(model, numbers)")
    code, _, err = cli("magic", "--order", 3, "--method", file)
    assert (code, said in err) == (2, True)


def test_a_formulation_compares_bare_variables_as_cp_sat_does():
    def formulation(model, numbers):
        x = [model.new_int_var(1, 9, "") for _ in numbers]
        for cell in x:
            for other in x:
                if cell != other:
                    model.add(cell != other)
        for line in [x[:3], x[3:6], x[::3], x[1::3], x[::4], x[2:7:2]]:
            model.add(sum(line) == 15)
        return x

    assert magic.count(range(1, 10), method=formulation) == 8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("model.add(x[0][0] == x[1][1] - 3 or x[0][0] == x[1][1] + 3)", None),
        ("model.add(x[0][0] not in {2, 6})", None),
        ("x[0][0] == 2", None),
        ("[model.add(c in [x[0][0], x[0][2]] or c > 8) for c in x[0]]", 2),
    ],
)
def test_a_function_with_no_source_is_watched_too(body, count):
    rules = eval(f"lambda model, x: {body}")
    if count:
        assert magic.count(range(1, 10), rules=rules) == count
    else:
        with pytest.raises(InputError, match="<string>, line 1: Python"):
            magic.count(range(1, 10), rules=rules)


def test_the_library_raises_on_every_call():
    def branching(model, numbers, d):
        if d[0][0] == d[1][0]:
            model.add(numbers[0] > 1)

    with pytest.raises(InputError, match=r"test_slips.py, line \d+: Python makes this comparison"):
        magic.count(range(1, 10), rules=lambda model, x: x[0][0] == 2)
    for _ in range(2):
        with pytest.raises(InputError, match=r"test_slips.py, line \d+: Python asks"):
            digit.count("* * 6", rules=branching)
