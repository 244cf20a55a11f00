"""`magic.race` and `digit.race`."""

import json
import pickle
from dataclasses import FrozenInstanceError, asdict

import pandas
import pytest

from cpsolve import InputError, digit, magic
from tests.support import exercise

LO_SHU = magic.Square(((2, 7, 6), (9, 5, 1), (4, 3, 8)))


@pytest.mark.parametrize(
    ("problem", "given", "race"),
    [
        ("magic", "3 1 2 3 4 5 6 7 8 9", lambda methods: magic.race(range(1, 10), methods=methods)),
        ("digit", "7 ** 8*", lambda methods: digit.race("7 ** 8*", methods=methods)),
    ],
)
def test_a_row_has_the_figures_of_stats(cli, problem, given, race):
    for row in race(["plain", "dfs"]):
        ran = cli(problem, "--method", row.method, "--stats", "--json", stdin=given)
        stats = json.loads(ran.out)["stats"]
        assert list(asdict(row)) == ["method", "status", "answer", *stats]
        del stats["seconds"]
        assert any(stats.values())
        assert {name: getattr(row, name) for name in stats} == stats


def test_by_default_every_method_of_all_answers():
    rows = magic.race(range(1, 10))
    assert [row.method for row in rows] == ["auto", "plain", "cells", "subsets", "bounds", "dfs"]
    assert {(row.status, row.answer) for row in rows} == {("finished", LO_SHU)}
    rows = digit.race("0 5 5")
    assert [row.method for row in rows] == ["auto", "plain", "product", "columns", "dfs"]
    assert {str(row.answer.puzzle) for row in rows} == {"* 5 5"}


def test_rows_are_frozen_and_make_a_data_frame():
    rows = magic.race(range(1, 10), methods=iter(["plain", "dfs"]))
    with pytest.raises(FrozenInstanceError):
        rows[0].branches = 0
    assert pickle.loads(pickle.dumps(rows)) == rows
    frame = pandas.DataFrame(rows).set_index("method")
    assert frame.loc["dfs", "dfs_nodes"] == rows[1].dfs_nodes > 0
    assert frame.loc["plain", "branches"] == rows[0].branches > 0


def test_none_is_only_for_a_proof_that_there_is_no_answer():
    proved = magic.race([1, 2, 3, 4], methods=["auto", "dfs"]) + digit.race("1 11 1")
    assert {(row.status, row.answer) for row in proved} == {("finished", None)}
    stopped = magic.race(range(1, 26), methods=["plain", "dfs"], time_limit=0)
    assert [row.status for row in stopped] == ["unknown", "unknown"]
    assert all(row.answer.startswith("out of time") for row in stopped)
    (too_large,) = magic.race(range(1, 82), methods=["subsets"])
    assert (too_large.status, "subsets" in too_large.answer) == ("refused", True)


def test_clues_variants_rules_and_formulations_reach_each_method():
    (own,) = magic.race(range(1, 10), methods=[exercise("better", "formulation")])
    assert (own.method, own.answer) == ("formulation", LO_SHU)
    clues = [[8, 0, 0], [0, 0, 0], [0, 0, 0]]
    rows = magic.race(range(1, 10), clues=clues, methods=["dfs", "auto"])
    assert {row.answer.rows[0] for row in rows} == {(8, 1, 6)}
    assert magic.race(range(1, 10), pandiagonal=True, methods=["dfs"])[0].answer is None
    (associative,) = magic.race(range(1, 17), associative=True, methods=["dfs"])
    assert associative.answer.rows[0] == (1, 8, 12, 13)

    dfs, auto = magic.race(range(1, 17), rules=exercise("durer"), methods=["dfs", "auto"])
    assert (dfs.status, "no model" in dfs.answer) == ("refused", True)
    assert auto.answer.rows[3] == (3, 15, 14, 2)


def never_called(model, numbers):
    pytest.fail("a method ran before the arguments were checked")


@pytest.mark.parametrize(
    "arguments",
    [
        {"methods": "dfs"},
        {"methods": []},
        {"methods": None},
        {"methods": never_called},
        {"methods": [never_called, "fast"]},
        {"methods": [never_called], "time_limit": -1},
        {"methods": [never_called], "rules": "none"},
    ],
)
def test_bad_arguments_are_refused_before_any_method_runs(arguments):
    with pytest.raises(InputError):
        magic.race(range(1, 10), **arguments)
    with pytest.raises(InputError):
        digit.race("7 ** 8*", **arguments)
