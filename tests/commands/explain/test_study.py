import json
from pathlib import Path

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

from cpsolve.errors import TimeLimitError
from cpsolve.magic.dfs.reference import DepthFirst
from tests.support import EXAMPLES


@pytest.mark.parametrize(
    ("argv", "lines"),
    [
        ("--method cells", ["row 1: x11 + x12 + x13 = 15", "1. minimise 81 x11 + 9 x12 + x13"]),
        ("--method plain", ["meaning of [x11=1]: if not [x11=1] then x11 ≠ 1", "9. minimise x33"]),
        ("--method subsets", ["subset of row 1: exactly one of([row 1={1,5,9}]", "81 rank(x11)"]),
        ("--method bounds", ["symmetry 1: x11 ≤ x13", "3. minimise x13"]),
    ],
)
def test_explain_magic(cli, argv, lines):
    code, out, _ = cli("explain", "magic", "--order", 3, *argv.split())
    assert code == 0
    assert all(line in out for line in lines)


def test_explain_digit(cli):
    out = cli("explain", "digit", "--method", "columns", stdin="7 ** 8*").out
    assert "product: x × y = z" in out
    assert "column 0 of z: [x_0·y_0] = z_0 + 10 carry(z_0)" in out


def test_full_shows_every_constraint(cli):
    argv = ["explain", "magic", "--order", 3, "--method", "plain"]
    assert "... 159 more like these" in cli(*argv).out
    assert cli(*argv, "--full").out.count("meaning of") == 162


@pytest.mark.parametrize("name", ["model.pb", "model.pbtxt"])
def test_an_export_solves_with_ortools_alone(cli, name):
    assert cli("explain", "magic", "--order", 3, "--export", name).code == 0
    data = Path(name).read_bytes()
    text = (
        data.decode() if name.endswith("txt") else str(cp_model_pb2.CpModelProto.FromString(data))
    )
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert model.proto.parse_text_format(text)
    assert solver.solve(model) == cp_model.OPTIMAL
    assert list(solver.response_proto.solution) == [2, 7, 6, 9, 5, 1, 4, 3, 8]


def test_compare_by_itself_uses_the_dfs(cli):
    code, out, _ = cli("compare", "digit", EXAMPLES / "digit.txt")
    assert code == 0
    assert out.startswith("Case 1: 7 ** 8*\nCase 2: ** ** 1*1\ncpsolve and DFS agree.\n")


def test_a_method_that_cannot_finish_is_a_row(cli, monkeypatch):
    def never_finishes(self, puzzle):
        raise TimeLimitError

    monkeypatch.setattr(DepthFirst, "smallest", never_finishes)
    code, out, _ = cli("compare", "magic", "--order", 6, "--methods", "auto,subsets,dfs", "--json")
    statuses = [row["status"] for row in json.loads(out)["methods"]]
    assert (code, statuses) == (0, ["finished", "refused", "unknown"])
    assert cli("compare", "magic", "--order", 6, "--methods", "dfs").code == 3


def test_methods_that_differ_are_reported(cli, monkeypatch):
    def largest(self, puzzle):
        return max(self.solutions(puzzle))

    monkeypatch.setattr(DepthFirst, "smallest", largest)
    code, out, _ = cli("compare", "magic", "--order", 3, "--methods", "all")
    assert (code, out.count("same"), out.count("DIFFERENT")) == (1, 4, 1)
    assert "Not smallest" in cli("compare", "magic", "--order", 3).out
