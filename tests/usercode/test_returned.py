"""Models as tutorials write them run as formulations."""

import json
from pathlib import Path

import pytest

from tests.support import LO_SHU, magic_cases

CASES = magic_cases("stumbles")
TUTORIAL = CASES["formulation-returns-dict"]["method"]


def returning(result):
    Path("m.py").write_text("import numpy as np\n" + TUTORIAL.replace("return cell", result))
    return "m.py"


@pytest.mark.parametrize(
    "result",
    [
        "return cell",
        "return dict(reversed(cell.items()))",
        "return {(r + 1, c + 1): v for (r, c), v in cell.items()}",
        "return list(cell.values())",
        "return cell.values()",
        "return np.array(list(cell.values()))",
        "return np.array(list(cell.values())).reshape(n, n)",
        "return ((cell[r, c] for c in k) for r in k)",
    ],
)
def test_each_shape_gives_the_square(cli, result):
    assert cli("magic", "--order", 3, "--method", returning(result)) == (0, LO_SHU, "")
    assert cli("magic", "--order", 3, "--method", "m.py", "--count") == (0, "8\n", "")
    assert cli("magic", "--order", 1, "--method", "m.py").out == "1\n1\n"


@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("return {str(k): v for k, v in cell.items()}", "keys go from (0, 0) to (2, 2)"),
        ("return list(cell.values())[1:]", "return 9 cells, found 8"),
    ],
)
def test_another_shape_is_named(cli, result, said):
    code, _, err = cli("magic", "--order", 3, "--method", returning(result))
    assert (code, said in err) == (2, True)


def test_a_model_that_lost_every_square_exits_1_when_counting(cli):
    case = CASES["lost-squares-count-exit-code"]
    Path("m.py").write_text(case["method"])
    code, out, err = cli(*case["arguments"], "--method", "m.py")
    assert (code, out) == (1, "0\n")
    assert "m.py is wrong" in err and "m.py, line 9" in err
    reply = json.loads(cli(*case["arguments"], "--method", "m.py", "--json").out)
    assert (reply["status"], reply["count"]) == ("impossible", 0)
    assert cli("magic", "--order", 2, "--count", "--method", "m.py")[:2] == (0, "0\n")


def test_the_same_goes_for_digit(cli):
    Path("m.py").write_text(
        "def formulation(model, words):\n"
        "    ends = [(1, 9) if word == '*' else (int(word), int(word)) for word in words]\n"
        "    x, y, z = [model.new_int_var(low, high, '') for low, high in ends]\n"
        "    model.add_multiplication_equality(z, x, y)\n"
        "    model.add(x != 3)\n"
        "    return x, y, z\n"
    )
    assert cli("digit", "--count", "--method", "m.py", stdin="3 * 6")[:2] == (1, "Case 1: 0\n")
    code, out, err = cli("digit", "--method", "m.py", stdin="2 * 6\n2 * 8")
    assert (code, out, err) == (0, "Case 1: 2 * 6\nCase 2: 2 * 8\n", "")
