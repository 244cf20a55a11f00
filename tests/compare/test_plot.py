import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from cpsolve.compare import plot
from cpsolve.compare.evidence import Outcome
from cpsolve.compare.program.running import Program
from cpsolve.compare.trial import Judge, Trial
from cpsolve.errors import Fault
from cpsolve.statuses import Verdict
from tests.support import LO_SHU, ROOT


def drawn(axes):
    """Return the points of each labelled line of a panel, or the orders of each kind of mark."""
    points = {}
    for line in axes.get_lines():
        if not line.get_label().startswith("_"):
            pairs = [(x, y) for x, y in line.get_xydata() if not math.isnan(y)]
            points.setdefault(line.get_label(), {}).update(pairs)
    return points


def test_only_right_answers_are_points_and_they_are_the_tables_figures(cli, monkeypatch):
    outcomes = {
        "1": Outcome("1\n1\n", 0),
        "2": Outcome("5\n", 0.25),
        "3": Outcome(LO_SHU, 0.5),
        "4": Outcome("", 0.75, Fault(Verdict.CRASH, "it died")),
        "5": Outcome("", 1, Fault(Verdict.TIMEOUT, "it was slow")),
    }
    monkeypatch.setattr(Program, "run", lambda self, given: outcomes[given[0]])
    figures = []
    draw = plot.draw
    monkeypatch.setattr(plot, "draw", lambda rows: figures.append(draw(rows)) or figures[-1])
    ran = cli(
        "compare", "magic", "--order", "1..5", "--program", "any", "--plot", "a.png", "--json"
    )
    assert ran.code == 1
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")

    strip, _, times, effort = figures[0].axes
    auto = {row["order"]: row["methods"][0]["stats"] for row in json.loads(ran.out)["orders"]}
    assert drawn(times) == {
        "auto": {order: max(0.001, stats["seconds"]) for order, stats in auto.items()},
        "program": {1: 0.001, 3: 0.5},
        "limit": {5: 1},
    }
    # At order 5, most of auto's work is outside CP-SAT.
    assert drawn(effort) == {"auto": {order: auto[order]["branches"] for order in (1, 2, 3, 4)}}
    assert drawn(strip) == {"DIFFERENT": {2: 0}, "crash": {4: 0}}
    assert (times.get_yscale(), effort.get_yscale()) == ("log", "symlog")


def test_the_effort_of_a_dfs_is_its_nodes():
    outcome = Outcome("", 2, effort={"dfs_nodes": 70, "branches": 0})
    figure = plot.draw({3: [Trial("dfs", None, [], outcome)]})
    assert drawn(figure.axes[-1]) == {"dfs": {3: 70}}


@pytest.mark.parametrize(("name", "opening"), [("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_name_gives_the_format_and_a_plot_may_have_no_points(cli, name, opening):
    formulation = "_$^$.py"  # matplotlib would hide this label, or read it as a broken formula
    Path(formulation).write_text((ROOT / "examples/exercises/wrong.py").read_text())
    argv = ["compare", "magic", "--order", "4..4", "--methods", formulation, "--time-limit", 0]
    code, _, err = cli(*argv, "--plot", name)
    assert (code, err) == (3, "")
    assert Path(name).read_bytes().startswith(opening)
    assert cli(*argv, "--plot", name).code == 3  # it may replace its own file


@pytest.fixture
def no_race(monkeypatch):
    monkeypatch.delattr(Judge, "trials")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("magic --order 3 --plot a.png", "--plot needs a range of orders"),
        ("digit --plot a.png", "--plot needs a range of orders"),
        ("magic --order 3..4 --plot a.jpg", "must end in .png, .svg or .pdf"),
        ("magic --order 3..4 --plot=", "must end in .png, .svg or .pdf"),
        ("magic --order 3..4 --plot no/a.png", "its directory does not exist"),
        ("magic --order 3..4 --plot notes.png", "it exists, and is not a PNG picture"),
    ],
)
def test_a_plot_that_cannot_be_made_is_refused_before_the_race(cli, no_race, arguments, message):
    Path("notes.png").write_text("my notes")
    code, out, err = cli("compare", *arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("notes.png").read_text() == "my notes"


def test_without_matplotlib_one_line_says_how_to_install_it(cli, no_race, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "cpsolve.compare.plot")
    code, out, err = cli("compare", "magic", "--order", "3..8", "--plot", "a.png")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "--plot needs matplotlib" in err
    assert "-m pip install" in err


def test_matplotlib_is_imported_only_for_a_plot():
    code = """
import sys
from cpsolve.commands.main import main
sys.modules["matplotlib"] = None
sys.exit(main(["compare", "magic", "--order", "3..3", "--methods", "dfs"]))
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, stdin=subprocess.DEVNULL, check=True)
