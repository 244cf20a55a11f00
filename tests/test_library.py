import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import asdict
from xml.etree import ElementTree

import numpy as np
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve import InputError, TimeLimitError, digit, magic
from cpsolve.magic import textbook
from cpsolve.solver.distinct import Distinct
from cpsolve.text import svg
from tests.support import CASES


def test_the_promised_names():
    assert cpsolve.__all__ == [
        "InputError",
        "SolverError",
        "TimeLimitError",
        "digit",
        "explain",
        "magic",
    ]
    assert magic.__all__ == [
        "Square",
        "build_model",
        "count",
        "find",
        "race",
        "solutions",
        "solve",
        "watch",
    ]
    assert digit.__all__ == [
        "Puzzle",
        "Repair",
        "build_model",
        "count",
        "race",
        "repair",
        "solutions",
        "watch",
    ]


def test_numpy_integers_do_not_overflow():
    square = magic.solve(np.arange(101, 110, dtype=np.int8))
    assert (square.magic_sum, square.rows[0]) == (315, (102, 107, 106))
    assert type(square.rows[0][0]) is int


@pytest.mark.parametrize("method", ["auto", "plain", "subsets", "bounds", "dfs"])
def test_values_at_the_limit(method):
    step = 10**15 // 4
    square = magic.solve([k * step for k in range(-4, 5)], method=method)
    assert square.rows[0] == (-3 * step, 2 * step, step)


def test_rows_and_arrays():
    square = magic.solve(range(1, 10))
    assert magic.solve(square.rows) == magic.solve(np.arange(1, 10).reshape(3, 3)) == square
    assert magic.solve(range(1, 10), clues=np.diag([8, 0, 0])).rows[0] == (8, 1, 6)


def test_order_20_at_the_limit():
    assert magic.solve([-(10**15)] * 400).magic_sum == -2 * 10**16


def test_calls_from_several_threads():
    def work(i):
        return magic.solve(range(i, i + 9)).magic_sum, str(digit.repair("** ** ***").puzzle)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [(3 * i + 12, "** ** 1*1") for i in range(8)]


@pytest.mark.parametrize(
    "call",
    [
        lambda: magic.solve([]),
        lambda: magic.solve([1, 2, 3]),
        lambda: magic.solve("123456789"),
        lambda: magic.solve([1.5]),
        lambda: magic.solve([[1, 2, 3], [4]]),
        lambda: magic.solve([10**5000]),
        lambda: magic.solve(range(10**12)),
        lambda: magic.solve([1], clues=[[2]]),
        lambda: magic.solve([1] * 4, clues=[[1, 1]]),
        lambda: magic.solve([1], method="fast"),
        lambda: magic.solve([1], time_limit=-1),
        lambda: magic.solve([1], time_limit=float("nan")),
        lambda: magic.solutions([1], limit=0),
        lambda: digit.repair(7),
        lambda: digit.repair("1 1 1\n2 2 4"),
        lambda: digit.solutions("1 1 1", blanks=""),
        lambda: digit.build_model("1 11 1"),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("method", ["auto", "plain", "dfs"])
def test_running_out_of_time_raises(method):
    with pytest.raises(TimeLimitError):
        list(magic.solutions(range(1, 17), method=method, time_limit=0))
    with pytest.raises(TimeLimitError):
        digit.repair("*** *** 5*****", method=method, time_limit=0.05)


def test_built_models_can_be_added_to():
    solver = cp_model.CpSolver()
    model, x = magic.build_model(range(1, 10))
    model.add(x[0][0] == 8)  # symmetry breaking would forbid this
    model.add(x[0][1] == 3)
    assert solver.solve(model) == cp_model.OPTIMAL
    assert [solver.value(cell) for cell in x[1]] == [1, 5, 9]

    model, (a, b, product) = digit.build_model("** ** *61")
    model.add(a == b)
    model.maximize(a)
    assert solver.solve(model) == cp_model.OPTIMAL
    assert solver.value(product) == 961


def test_results_draw_themselves_with_what_was_given_in_blue():
    def inks(result):
        texts = ElementTree.fromstring(result._repr_svg_()).findall(".//{*}text[@font-weight]")
        names = {svg.GIVEN.ink: "g", svg.FOUND.ink: "f", svg.EDITED.ink: "e"}
        return "".join(names[text.get("fill")] for text in texts)

    square = magic.solve(range(1, 10), clues=[[None, 7, None], [None] * 3, [None] * 3])
    assert inks(square) == "fgfffffff"
    assert inks(digit.repair("7 ** 8*")) == "gg" + "gffgf"
    assert inks(digit.repair("0 5 5")) == "ggg" + "gg" + "egg"
    assert inks(magic.Square(square.rows)) == "f" * 9
    assert asdict(square) == {"rows": square.rows}
    assert pickle.loads(pickle.dumps(square)) == square == magic.Square(square.rows)


def test_a_result_holds_only_its_value_but_a_copy_still_draws_its_clues():
    square = magic.solve(range(1, 10), clues=[[None, 7, None], [None] * 3, [None] * 3])
    repair = digit.repair("0 5 5")
    assert json.dumps(vars(square)) == '{"rows": [[2, 7, 6], [9, 5, 1], [4, 3, 8]]}'
    assert list(vars(repair)) == ["puzzle", "edits", "solution"]
    for result in (square, repair):
        for copy in (pickle.loads(pickle.dumps(result)), deepcopy(result)):
            assert (vars(copy), copy._repr_svg_()) == (vars(result), result._repr_svg_())


@pytest.mark.parametrize("release", ["1", "2"])
def test_results_pickled_by_each_release_open(release):
    square, repair = pickle.loads((CASES / f"results-{release}.pickle").read_bytes())
    assert vars(square) == {"rows": ((2, 7, 6), (9, 5, 1), (4, 3, 8))}
    assert vars(repair) == vars(digit.repair("0 5 5"))
    assert "<svg" in square._repr_svg_() and "<svg" in repair._repr_svg_()


def test_naming_a_model_does_not_change_how_it_is_counted(monkeypatch):
    def named(model, puzzle):
        model.name = "mine"
        return encode(model, puzzle)

    encode = textbook.encode
    monkeypatch.setattr(textbook, "encode", named)
    monkeypatch.delattr(Distinct, "search")
    assert magic.count(range(1, 10), method="plain") == 8


def test_a_limit_of_one():
    assert magic.count(range(1, 10), limit=1) == 1


def test_the_rows_of_a_race_that_a_release_pickled_open():
    of_magic, of_digit = pickle.loads((CASES / "race-rows-4.pickle").read_bytes())
    assert (of_magic.status, of_magic.answer) == ("finished", magic.solve(range(1, 10)))
    assert (of_digit.method, of_digit.answer) == ("dfs", digit.repair("0 5 5"))
