"""What the page says is what the searches do."""

import json
import re
from itertools import chain, islice, pairwise, product
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cpsolve import TimeLimitError, digit, magic
from cpsolve.digit.textbook import edited
from cpsolve.digit.watching import nth_edited
from cpsolve.magic.puzzle import make_puzzle, obstacle
from cpsolve.magic.solving.search import Search
from cpsolve.magic.watching import propagation, watch
from cpsolve.run import Clock
from tests.depth import scale_count
from tests.magic.strategies import puzzles, random_rules


def data_of(html):
    return json.loads(re.search(r'application/json">(.*?)</script>', html, re.DOTALL)[1])


def searches(page):
    return data_of(page.html)["searches"]


@given(puzzles(orders=(1, 2, 3, 3)))
@settings(max_examples=scale_count(20))
def test_the_totals_are_those_of_the_methods_and_each_sum_is_true(puzzle):
    page = watch([puzzle], Search()).page
    for panel in searches(page)[1:] if not obstacle(puzzle) else []:
        search = Search(panel["name"])
        search.engine.smallest(puzzle)
        assert panel["frames"][-1]["nodes"] == f"{search.report.stats.dfs_nodes:,}"
        for frame in panel["frames"]:
            for terms, result in re.findall(r"(-?\d+(?: [-+] \d+)+) = (-?\d+)", frame["sentence"]):
                assert eval(terms) == int(result)


def grids(data, frame, order):
    """Return each cell's candidates as the frame shows them, before its step and after it."""
    before, after = [], []
    for number in frame["cells"]:
        text, kinds, pencilled, struck = data["cells"][number]
        if "sum" not in kinds and kinds != "empty":
            marks = [text] if text else pencilled
            before.append({int(mark) for mark in marks if mark})
            after.append({int(mark) for i, mark in enumerate(marks) if mark and i not in struck})
    assert len(before) == order**2
    return before, after


def values_of(text):
    spans = [part.split("..") for part in text.split(",")]
    return [(int(span[0]), int(span[-1])) for span in spans]


def check_sentence(sentence, before, after, puzzle, squares):
    """Work out from the grid whatever the sentence states."""
    cell_of = {puzzle.cell_name(cell): cell for cell in range(len(before))}
    fitting = [each for each in squares if all(map(set.__contains__, before, each, strict=True))]
    assert all(all(map(set.__contains__, after, each, strict=True)) for each in fitting)
    if "Go back" in sentence or "no square fits" in sentence:
        assert not fitting
    if "strikes out more" in sentence:
        assert before != after
    for names, old, new in re.findall(r"([x\d, and]+) goe?s? from (\S+) to ([-\d.,]*\d)", sentence):
        for name in re.findall(r"x\d\d", names):
            for spans, values in ((old, before[cell_of[name]]), (new, after[cell_of[name]])):
                assert values_of(spans)[0][0] == min(values), sentence
                assert values_of(spans)[-1][1] == max(values), sentence
    line = next((each for each in puzzle.lines if sentence.startswith(f"{each.name}:")), None)
    for name, claims in re.findall(r"as (x\d\d) is ([^;]*)", sentence) if line else []:
        others = [before[cell] for cell in line.cells if cell != cell_of[name]]
        for relation, result in re.findall(r"(at least|at most)?[-+\d ]* = (-?\d+)", claims):
            rest = sum(map(max if relation == "at least" else min, others))
            assert int(result) == puzzle.sum_of(line) - rest, sentence
    for name, kept in re.findall(r"no other value of (x\d\d) lets the sum be (-?\d+)", sentence):
        others = [before[cell] for cell in line.cells if cell != cell_of[name]] if line else []
        lost = before[cell_of[name]] - after[cell_of[name]]
        assert not line or all(int(kept) - sum(each) not in lost for each in product(*others))
    for taken in re.findall(r"as ([-\d, and]+) (?:is|are) taken", sentence):
        assert all({int(value)} in before for value in re.findall(r"-?\d+", taken)), sentence


CLUES = [[None, None, None], [None, None, 1], [None, 3, None]]


@given(puzzles(orders=(2, 3, 3, 3)), st.none() | random_rules())
@example(make_puzzle([1, 2, 3, 4, 5, 6, 7, 8, 12]), None)
@example(make_puzzle(range(1, 10), CLUES), None)
@example(make_puzzle(range(1, 17)), None)
@settings(max_examples=scale_count(15))
def test_every_search_has_an_ending_and_each_sentence_follows_from_its_grid(puzzle, rule):
    rule = rule if puzzle.order > 2 else None
    rules = rule and (lambda model, x: rule[0](model, list(chain(*x))))
    squares = list(Search("auto", rules=rules).values_of_solutions(puzzle))
    data = data_of(watch([puzzle], Search(rules=rules)).page.html)
    for panel in data["searches"]:
        assert panel["frames"] or panel["note"]
        assert panel["total"] != "of 0 nodes"
        if not panel["frames"]:
            continue
        first, *_, last = [frame["sentence"] for frame in panel["frames"]]
        assert ("clues" in first) == bool(puzzle.clued_cells)
        assert last.endswith("This is the answer." if squares else "there is no such square.")
    frames = data["searches"][2]["frames"]
    shown = [grids(data, frame, puzzle.order) for frame in frames]
    for frame, (before, after) in zip(frames[:-1], shown, strict=False):
        check_sentence(frame["sentence"], before, after, puzzle, squares)
    for frame, ((_, left), (before, _)) in zip(frames[1:-1], pairwise(shown), strict=False):
        assert before == left or frame["sentence"].startswith("Guess")


def test_no_search_seems_to_get_further_than_a_stronger_one(monkeypatch):
    monkeypatch.setattr(propagation, "MOST_GUESSES", 5)
    brute, rows, propagate = (
        each["frames"][-1]["sentence"] for each in searches(magic.watch(range(1, 26)))
    )
    assert re.match(r"Stopped here. It would need [\d,]{20,} nodes", brute)
    assert rows.startswith("Stopped here. It is too large even to count.")
    assert propagate.startswith("Stopped here.") and propagate.endswith("add --full.")


def test_the_page_states_its_puzzle():
    def corner(model, x):
        model.add(x[0][0] > 1)

    html = magic.watch(range(1, 10), pandiagonal=True).html
    assert "smallest pandiagonal magic square of order 3" in html and "no such square" in html
    html = magic.watch(range(1, 10), clues=CLUES, rules=corner).html
    assert "with your clues and your rules" in html and "The search fills" in html
    assert "Clues: x23 = 1, x32 = 3. Your rules apply: corner." in html


def test_full_shows_each_candidate_of_a_digit_puzzle(cli):
    assert cli("explain", "digit", "--full", "--html", "p.html", stdin="** ** ***").code == 0
    (panel,) = data_of(Path("p.html").read_text(encoding="utf-8"))["searches"]
    assert len(panel["frames"]) == 193 + 3  # and one to start each number of edits


@pytest.mark.parametrize(
    ("problem", "given", "calls"),
    [("magic", "4 " + " ".join(map(str, range(16))), 40), ("digit", "2 05 10", 40)],
)
def test_a_page_is_written_as_far_as_time_allowed(cli, monkeypatch, problem, given, calls):
    checks = iter(range(calls))

    def check(clock):
        if "the page" in clock._status() and next(checks, None) is None:
            raise clock.out_of_time()

    monkeypatch.setattr(Clock, "check", check)
    code, _, err = cli("explain", problem, "--full", "--html", "p.html", stdin=given)
    assert (code, err.endswith("the page shows the search as far as it got\n")) == (3, True)
    last = data_of(Path("p.html").read_text(encoding="utf-8"))["searches"][-1]["frames"][-1]
    assert last["sentence"].startswith("Stopped here. Time ran out")
    with pytest.raises(TimeLimitError):
        magic.watch(range(16)) if problem == "magic" else digit.watch(given)


@pytest.mark.parametrize("edits", [0, 1, 2, 3])
def test_a_candidate_is_found_by_its_position(edits):
    listed = list(islice(edited("7*08", edits), 2000))
    assert [nth_edited("7*08", edits, i) for i in range(len(listed))] == listed


def test_the_loop_tries_as_many_candidates_as_the_textbooks():
    tried = sum(1 for edits in (0, 1) for _ in edited("20510", edits))
    tried += 1 + list(edited("20510", 2)).index("2*530")
    (panel,) = searches(digit.watch("2 05 10"))
    assert panel["total"] == f"of {tried} candidates"
    assert any("The next" in frame["sentence"] for frame in panel["frames"])


def test_the_command_writes_a_small_page_and_replaces_only_its_own(cli):
    for _ in range(2):
        assert cli("explain", "magic", "--order", 4, "--html", "p.html")[:2] == (0, "")
    assert Path("p.html").stat().st_size < 2_000_000
    assert cli("explain", "magic", "--order", 2, "--html", "p.html").code == 1
    Path("p.html").write_text("<!doctype html><p>mine")
    assert cli("explain", "digit", "--html", "p.html", stdin="2 3 6").code == 2


def test_a_notebook_gets_the_page_in_a_frame():
    assert magic.watch([5])._repr_html_().count("<") == 2
