"""The tree that `explain` prints for a depth-first search."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from cpsolve.magic.puzzle import make_puzzle
from cpsolve.study.tree import outline, record
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles
from tests.support import LO_SHU


def recorded(method, puzzle, depth=0):
    search = by(method)
    search.tree = record.Tree(search.report, depth)
    square = search.smallest(puzzle)
    search.tree.finish(out_of_time=False)
    return search.tree, square, search.report.stats.dfs_nodes


def branches(branch):
    yield branch
    for child in branch.children:
        yield from branches(child)


def total_nodes(out):
    return int(re.search(r"^ +all +([\d,]+)", out, re.MULTILINE)[1].replace(",", ""))


@pytest.mark.parametrize("method", ["rows", "dfs"])
@given(puzzle=puzzles(orders=(1, 2, 3, 3)))
@settings(max_examples=scale_count(20))
def test_watching_changes_nothing_and_the_sizes_add_up(method, puzzle):
    tree, square, nodes = recorded(method, puzzle, depth=2)
    unwatched = by(method)
    assert square == unwatched.smallest(puzzle)
    assert nodes == unwatched.report.stats.dfs_nodes == tree.root.nodes
    assert sum(row.nodes for row in tree.totals.values()) == nodes
    assert sum(row.cuts.total() for row in tree.totals.values()) == tree.root.cuts
    for branch in branches(tree.root):
        if branch.children:
            own = 0 if branch is tree.root else 1
            assert branch.nodes == own + sum(child.nodes for child in branch.children)
    path = dict(
        row.label.split(" = ")
        for row in outline.outline(tree, None)
        if row.is_on_path and " = " in row.label
    )
    cells = sum(square.rows, ()) if square else ()
    assert path == {puzzle.cell_name(cell): str(value) for cell, value in enumerate(cells)}


@given(puzzles(orders=(3,)))
@settings(max_examples=scale_count(20))
def test_the_reason_for_a_cut_of_the_dfs_is_broken_by_its_values(puzzle):
    tree, _, _ = recorded("dfs", puzzle, depth=99)
    for branch in branches(tree.root):
        if needs := re.search(r"needs (\w+) ([≥≤=]) (-?\d+)", branch.remark):
            assert branch.subject == f"{needs[1]} = "
            bound = int(needs[3])
            for value in (branch.choice, branch.last_choice):
                assert not {"≥": value >= bound, "≤": value <= bound, "=": value == bound}[needs[2]]


@pytest.mark.parametrize("method", ["brute", "rows", "dfs"])
def test_a_tree_fits_a_screen_and_agrees_with_stats(cli, method):
    given = ["magic", "--order", 3, "--method", method]
    code, out, _ = cli("explain", *given)
    assert (code, out.endswith(LO_SHU), len(out.splitlines()) <= 62) == (0, True, True)
    assert (
        total_nodes(out) == json.loads(cli(*given, "--stats", "--json").out)["stats"]["dfs_nodes"]
    )
    assert method == "dfs" or "cut: row 1 sums to 6, not 15" in out


def test_depth_and_full_show_more(cli):
    given = ["explain", "magic", "--order", 3, "--method", "rows"]
    assert cli(*given, "--depth", 2).out.count("x12 = ") == 14
    assert len(re.findall(r"[├└] x\d\d = ", cli(*given, "--full").out)) == 2605


def test_the_record_stays_small_however_long_the_search_is(cli, monkeypatch):
    tree, _, nodes = recorded("brute", make_puzzle(range(1, 10)))
    assert len(list(branches(tree.root))) < 100 < nodes
    monkeypatch.setattr(record, "MOST_KEPT", 50)
    _, out, err = cli("explain", "magic", "--order", 3, "--method", "rows", "--full")
    assert (len(out.splitlines()) < 150, total_nodes(out), "folded" in err) == (True, 2605, True)


@pytest.mark.parametrize(("method", "order"), [("brute", 20), ("rows", 5), ("dfs", 9)])
def test_out_of_time_shows_a_part_and_no_answer(cli, method, order):
    code, out, _ = cli(
        "explain", "magic", "--order", order, "--method", method, "--time-limit", 0.1
    )
    assert (code, "The answer" in out, len(out.splitlines()) < 75) == (3, False, True)
    assert "did not finish" in out


def test_no_square_is_exit_code_1_with_no_path(cli):
    code, out, _ = cli("explain", "magic", "--method", "rows", stdin="3 1 2 3 4 5 6 7 8 12")
    assert (code, ">" in out, "finds no answer" in out) == (1, False, True)


def test_the_digit_tree_deepens_and_its_path_ends_at_the_repair(cli):
    code, out, _ = cli("explain", "digit", "--method", "dfs", stdin="** ** ***\n1 11 1")
    path = [line for line in out.splitlines() if line.startswith("> ")]
    assert (code, "2 edits" in path[2], "[** ** 1*1]" in path[-1]) == (1, True, True)
    assert "no multiplication has numbers of these lengths" in out


def test_the_picture_marks_the_path_and_replaces_only_a_picture(cli):
    given = ["explain", "magic", "--order", 3, "--method", "rows", "--svg", "t.svg"]
    assert cli(*given).code == 0
    boxes = {box[0].text: box for box in ElementTree.parse("t.svg").iter() if box.get("class")}
    failed, on_path = boxes["x11 = 1: 1,409 nodes"], boxes["x11 = 2: 1,196 nodes"]
    assert (failed.get("class"), on_path.get("class")) == ("failed", "path")
    widths = [float(box[1].get("width")) for box in (failed, on_path)]
    assert widths[0] / widths[1] == pytest.approx(1409 / 1196, rel=0.001)
    Path("t.svg").write_text("my notes")
    assert (cli(*given).code, Path("t.svg").read_text()) == (2, "my notes")


@pytest.mark.parametrize(
    "options", ["--method rows --why", "--method dfs --export m.pb", "--depth 2", "--svg t.svg"]
)
def test_options_of_a_tree_and_of_a_model_do_not_mix(cli, options):
    code, out, err = cli("explain", "magic", "--order", 3, *options.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
