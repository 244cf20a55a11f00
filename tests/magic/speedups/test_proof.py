"""The proof with each search on its own, so that none can hide another's mistake."""

from itertools import chain, islice
from random import Random

import pytest
from hypothesis import given, settings
from ortools.sat.python.cp_model import Domain

from cpsolve import TimeLimitError, magic
from cpsolve.magic.puzzle import make_puzzle, violations
from cpsolve.magic.solving import by_model, reasons
from cpsolve.magic.speedups import dealing, lagrangian, proof
from cpsolve.magic.speedups.question import Context, Found, Impossible, Paused, Question, Smallest
from cpsolve.magic.speedups.remainder import Remainder, filled
from cpsolve.run import Clock, Report
from cpsolve.solver import sat
from tests.depth import scale_count
from tests.magic.speedups.routes import NO_COVER, NO_TABU, ROUTES, route
from tests.magic.strategies import by, puzzles, random_rules
from tests.support import magic_cases, numbers_of

CLIFFS = magic_cases("magic-cliffs")


def test_the_proof_asks_about_each_smaller_value_until_one_has_a_square():
    squares = [(3, 1, 2, 4), (2, 4, 1, 3), (2, 3, 4, 1)]
    asked = []

    def decide(puzzle, cell, value, incumbent):
        asked.append((cell, value))
        start = (*puzzle.clues[:cell], value)
        found = [square for square in squares if square[: cell + 1] == start]
        return Found(found[0], "a list") if found else Impossible("a list")

    puzzle = make_puzzle([1, 2, 3, 4])
    proved = list(proof.prove(puzzle, range(3), Found(squares[0], "a guess"), decide))
    assert [(cell.value, cell.ruled_out["a list"]) for cell in proved] == [(2, 1), (3, 1), (4, 1)]
    assert asked == [(0, 1), (0, 2), (1, 1), (1, 3), (2, 1)]
    known = proof.prove(puzzle, range(3), Smallest(squares[2], "a list"), decide=None)
    assert [cell.value for cell in known] == [2, 3, 4]


@pytest.mark.parametrize("name", ROUTES)
@given(puzzle=puzzles(orders=(3, 4, 4)))
@settings(max_examples=scale_count(15))
def test_the_proof_finds_the_square_that_dfs_does(name, puzzle):
    with pytest.MonkeyPatch.context() as patch:
        route(patch, ROUTES[name])
        assert by("bounds").smallest(puzzle) == by("dfs").smallest(puzzle)


@pytest.mark.parametrize("name", ROUTES)
@given(puzzle=puzzles(orders=(3, 3, 4)), rule=random_rules())
@settings(max_examples=scale_count(8))
def test_the_proof_under_rules_against_filtering_the_dfs(name, puzzle, rule):
    if puzzle.order == 4 and not puzzle.clued_cells:  # thousands of squares would take seconds
        puzzle = puzzle.with_values(sorted(puzzle.numbers)[2:3])
    constrain, holds = rule
    obeying = (s for s in by("dfs").solutions(puzzle) if holds(sum(s.rows, ())))
    expected = next(obeying, None)
    with pytest.MonkeyPatch.context() as patch:
        route(patch, ROUTES[name])
        search = by("bounds", rules=lambda model, rows: constrain(model, [*chain(*rows)]))
        assert search.smallest(puzzle) == expected
        assert (search.find(puzzle) is None) == (expected is None)


@pytest.mark.parametrize("name", ROUTES)
def test_an_incumbent_must_obey_the_rules(monkeypatch, name):
    """Propagation sees little of this rule, and every heuristic offers squares that break it."""

    def largest_of_row_2(model, x):
        model.add_max_equality(13, x[1])

    route(monkeypatch, ROUTES[name])
    square = magic.solve(range(1, 17), rules=largest_of_row_2, method="bounds")
    assert square.rows[:2] == ((1, 3, 14, 16), (10, 13, 4, 7))


def test_rules_are_stated_on_the_puzzle_as_it_was_given():
    seen = []

    def rules(model, x):
        seen.append(x[0][0].domain.max())
        x[-1][-1].domain = Domain(20, 25)

    square = magic.solve(range(1, 26), rules=rules)
    assert set(seen) == {25}
    assert square == magic.solve(range(1, 26), rules=rules, method="cells")


@pytest.mark.parametrize("name", ["corner-6", "date-6", "most-perfect-8"])
def test_large_squares_under_rules(cli, tmp_path, name):
    case = magic_cases("magic-rules")[name]
    (tmp_path / "rules.py").write_text(case.get("rules", ""))
    rules = ["--rules", "rules.py"] if "rules" in case else []
    assert cli(*case["arguments"], *rules, stdin=case["input"]).out == case["output"]


@pytest.mark.parametrize("name", ["date-8", "ultramagic-7", "primes-9"])
def test_the_loops_for_rules_and_primes_keep_the_deadline(cli, tmp_path, name):
    case = magic_cases("magic-rules")[name]
    (tmp_path / "rules.py").write_text(case.get("rules", "def rules(model, x): pass"))
    ran = cli(*case["arguments"], "--rules", "rules.py", "--time-limit", 0.3, stdin=case["input"])
    assert (ran.out, "out of time" in ran.err) == ("", True)


def test_dealing_offers_only_squares_and_finds_one_of_49_primes():
    puzzle = make_puzzle(numbers_of(magic_cases("magic-rules")["primes-7"])).with_values([7, 11])
    rest, rng = Remainder.of(puzzle), Random(0)
    found = list(filter(None, (dealing.deal(rest, 7, rng) for _ in range(30))))
    assert found
    for values in found:
        assert sorted(values) == rest.values.tolist()
        assert (rest.lines @ values == rest.needs).all()


@pytest.mark.parametrize(
    ("name", "trace"),
    [
        ("the LP", "linear relaxation"),
        ("the cover, by value", "cover"),
        ("backtracking", "backtracking"),
    ],
)
def test_a_forced_route_is_taken_and_agrees_with_plain(monkeypatch, name, trace):
    puzzle, told = make_puzzle(range(1, 17)).with_clues({5: 7}), []
    route(monkeypatch, ROUTES[name])
    assert by("bounds", trace=told.append).smallest(puzzle) == by("plain").smallest(puzzle)
    assert any(f"{trace} rules out" in line for line in told)


@pytest.mark.parametrize("name", [name for name in CLIFFS if name.startswith(("n5", "n6-to100-2"))])
def test_squares_that_are_rare(name):
    square = magic.solve(numbers_of(CLIFFS[name]))
    assert (square and f"{square}\n") == CLIFFS[name]["output"]


def test_a_time_slice_that_decides_nothing_refutes_nothing(monkeypatch):
    solve, times = sat.Solver.solve, []

    def slow(self, model):
        times.append(self._tuning.deterministic_time)
        if len(times) % 3 and times[-1] < float("inf"):
            raise sat.Undecided
        return solve(self, model)

    route(monkeypatch, NO_COVER | NO_TABU)
    monkeypatch.setattr(sat.Solver, "solve", slow)
    assert by("bounds").smallest(make_puzzle(range(1, 17))).rows[0] == (1, 2, 15, 16)
    assert times[0] < times[1] < times[2]


def test_a_short_cover_search_that_is_cut_off_refutes_nothing(monkeypatch):
    route(monkeypatch, ROUTES["the cover, by value"] | {"cover.STEP": 1, "cover.PROBES": 1})
    case = magic_cases("magic-large")["n5-mid300"]
    assert f"{magic.solve(numbers_of(case), method='bounds')}\n" == case["output"]


@pytest.mark.parametrize("name", ["n6-to300-1", "n6-to1000-1", "n20-normal"])
def test_each_loop_keeps_the_deadline(name):
    with pytest.raises(TimeLimitError):
        magic.solve(numbers_of(CLIFFS[name]), time_limit=0.4)


def test_guided_deals_find_a_square_of_primes_where_random_deals_do_not():
    primes = [n for n in range(313, 720) if all(n % d for d in range(2, n))]
    rows = [313, 317, 331, 349, 677, 691, 709, 719, 337, 347, 353, 359, 653, 673, 683, 701, 367]
    puzzle = make_puzzle(primes).with_values(rows)
    question = Question(puzzle, Context(puzzle, sat.Solver(Clock(), Report()), few_cells=16))
    rest, rng = question.remainder, Random(0)
    found = next(filter(None, islice(dealing.guided_deals(question), 50_000)))
    assert not violations(puzzle, filled(puzzle, found))
    assert not any(dealing.deal(rest, 8, rng) for _ in range(150))


def test_random_partition_yields_valid_squares_in_its_second_time_slice(monkeypatch):
    for name in ("FIRST_DEALS", "DEALS", "STEPS"):
        monkeypatch.setattr(dealing, name, 3)
    puzzle = make_puzzle(range(1, 26))
    question = Question(puzzle, Context(puzzle, sat.Solver(Clock(), Report()), few_cells=16))
    outcomes = dealing.by_dealing(question)
    time_slices = [list(iter(outcomes.__next__, Paused())) for _ in range(4)]
    squares = [outcome.square for outcome in chain(*time_slices[1:])]
    assert squares and not any(violations(puzzle, square) for square in squares)


def test_conflicting_clues_past_16_open_cells():
    puzzle = make_puzzle(range(1, 26)).with_clues({0: 1, 1: 2, 2: 3, 12: 13})
    assert reasons.why_none(puzzle, by("auto")).conflict == (0, 1, 2)


@given(puzzles(orders=(3,)))
@settings(max_examples=scale_count(15))
def test_listing_by_raising_one_cell_at_a_time(puzzle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(by_model, "FEW_CELLS", 6)
        assert list(by("cells").solutions(puzzle)) == list(by("dfs").solutions(puzzle))


def test_multipliers_that_prove_nothing_refute_nothing(monkeypatch):
    """So few steps leave proposals that only the check in integers can reject."""
    monkeypatch.setattr(lagrangian, "MAX_STEPS", 2)
    assert magic.solve(range(1, 26), method="bounds").rows[0] == (1, 2, 13, 24, 25)


def test_an_enumeration_that_gave_up_has_not_seen_the_least_square(monkeypatch):
    route(monkeypatch, ROUTES["the cover, giving up on that"])
    assert magic.solve(range(1, 17), method="bounds").rows[0] == (1, 2, 15, 16)


def test_a_trace_tells_the_uses_of_cp_sat_apart(monkeypatch):
    def said(name, **settings):
        told = []
        with monkeypatch.context() as patch:
            route(patch, ROUTES[name])
            clues = [[0, 0, 0, 0], [0, 7, 0, 0], [0] * 4, [0] * 4]
            magic.solve(range(1, 17), clues=clues, method="bounds", trace=told.append, **settings)
        return " ".join(told)

    assert "CP-SAT on the cell model rules out" in said("CP-SAT")
    assert "CP-SAT on the linear relaxation rules out" in said("the LP")
    assert "CP-SAT on the full model" in said("CP-SAT", pandiagonal=True)
    assert "CP-SAT's objective proves" in said("CP-SAT")


def test_a_square_that_a_search_offers_is_checked(monkeypatch):
    def offers_any_arrangement(question):
        puzzle = question.puzzle
        yield Found(puzzle.with_values(puzzle.unplaced).clues, "a wrong search")

    route(monkeypatch, NO_COVER | {"tabu.by_tabu_search": offers_any_arrangement})
    assert magic.solve(range(1, 17), method="bounds").rows[0] == (1, 2, 15, 16)
