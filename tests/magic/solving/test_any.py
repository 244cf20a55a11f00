"""Any square at once: `--any`, `magic.find`, and the classical constructions."""

import json

import pytest
from hypothesis import given, settings

from cpsolve import SolverError, magic
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving.by_model import ByModel
from cpsolve.magic.solving.constructions import constructed
from tests.depth import scale_count
from tests.magic.strategies import by, puzzles
from tests.support import magic_cases, numbers_of


def assert_magic(rows, numbers, pandiagonal=False, associative=False):
    n = len(rows)
    cells = [cell for row in rows for cell in row]
    lines = [*rows, *zip(*rows, strict=True)]
    for shift in range(n) if pandiagonal else [0]:
        lines.append([rows[r][(shift + r) % n] for r in range(n)])
        lines.append([rows[r][(shift - r - 1) % n] for r in range(n)])
    assert sorted(cells) == sorted(numbers)
    assert len({sum(line) for line in lines}) == 1
    if associative:
        assert len({a + b for a, b in zip(cells, reversed(cells), strict=True)}) == 1


@pytest.mark.parametrize("pandiagonal", [False, True])
@pytest.mark.parametrize("associative", [False, True])
def test_there_is_a_construction_wherever_a_square_exists(pandiagonal, associative):
    for n in range(3, 21):
        numbers = range(-5, -5 + 3 * n * n, 3)
        puzzle = make_puzzle(numbers, None, pandiagonal, associative)
        is_impossible = (
            (n % 4 == 2 and (pandiagonal or associative))
            or (n == 3 and pandiagonal)
            or (n == 4 and pandiagonal and associative)
        )
        grid = constructed(puzzle)
        assert (grid is None) == is_impossible, n
        if grid:
            assert_magic(puzzle.rows(grid), numbers, pandiagonal, associative)


@pytest.mark.parametrize("method", ["auto", "plain", "bounds"])
@given(puzzle=puzzles())
@settings(max_examples=scale_count(20))
def test_find_gives_a_square_just_when_the_dfs_has_one(method, puzzle):
    square = by(method).find(puzzle)
    assert (square is not None) == bool(by("dfs").count(puzzle, 1))
    if square:
        assert_magic(square.rows, puzzle.numbers, puzzle.pandiagonal, puzzle.associative)
        cells = sum(square.rows, ())
        assert all(clue in (None, cell) for clue, cell in zip(puzzle.clues, cells, strict=True))


def test_a_construction_does_not_go_round_a_rule_or_a_clue():
    def rules(model, x):
        model.add(x[2][2] == 1)

    clues = [[None] * 5, [None] * 5, [None, None, 1, None, None], [None] * 5, [None] * 5]
    assert magic.find(range(1, 26)).rows[2][2] == 13
    assert magic.find(range(1, 26), rules=rules).rows[2][2] == 1
    assert magic.find(range(1, 26), clues=clues).rows[2][2] == 1


def test_a_square_of_81_primes():
    numbers = numbers_of(magic_cases("magic-rules")["primes-9"])
    assert_magic(magic.find(numbers).rows, numbers)


def test_what_is_found_is_checked(monkeypatch):
    monkeypatch.setattr(ByModel, "find", lambda *_: tuple(range(1, 10)))
    with pytest.raises(SolverError):
        magic.find(range(1, 10), method="plain")


def test_any_says_that_it_is_not_proved_to_be_the_smallest(cli):
    code, out, err = cli("magic", "--order", 7, "--pandiagonal", "--any")
    magic_sum, *rows = ([int(word) for word in line.split()] for line in out.splitlines())
    assert (code, magic_sum) == (0, [175])
    assert_magic(rows, range(1, 50), pandiagonal=True)
    assert "not proved to be the smallest" in err
    assert json.loads(cli("magic", "--order", 7, "--any", "--json").out)["proved_smallest"] is False


def test_any_still_proves_that_there_is_no_square(cli):
    code, out, err = cli("magic", "--any", stdin="3 1 2 3 4 5 6 7 8 12")
    assert (code, out, "no arrangement" in err) == (1, "", True)
    assert cli("magic", "--order", 3, "--any", "--count").code == 2


def test_a_time_out_points_to_any_only_with_a_square_in_hand(cli):
    code, out, err = cli("magic", "--order", 16, "--time-limit", 0.1)
    assert (code, out, "--any would print one" in err) == (3, "", True)
    rare = magic_cases("magic-cliffs")["n6-to1000-1"]["input"]
    code, out, err = cli("magic", "--time-limit", 0, stdin=rare)
    assert (code, out, "--any" in err) == (3, "", False)
