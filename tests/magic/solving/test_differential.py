"""The default under rules and clues, against an enumeration that shares no code with cpsolve."""

from functools import cache
from itertools import permutations
from random import Random

import pytest
from ortools.sat.python.cp_model import Domain

from cpsolve import magic
from tests.depth import scale_count
from tests.magic.speedups.routes import ROUTES, route

NUMBERS = [
    tuple(range(1, 17)),
    (1, 14, 14, 4, 11, 7, 6, 9, 8, 10, 10, 5, 13, 2, 3, 15),
    tuple(3 * high + low - 20 for high in (0, 2, 5, 11) for low in (0, 3, 9, 12)),
]


@cache
def every_square(numbers):
    """Choose the two middle rows and two more cells. The lines then give every other cell."""
    total = sum(numbers) // 4
    rows = []  # each with the places of its numbers, as equal numbers may both be used
    for places in permutations(range(16), 4):
        if sum(numbers[place] for place in places) == total:
            rows.append((set(places), tuple(numbers[place] for place in places)))
    with_ends = {}
    for places, row in rows:
        with_ends.setdefault(row[0] + row[3], []).append((places, row))
    found = set()
    for upper, (e, f, g, h) in rows:
        for lower, (i, j, k, m) in with_ends.get(f + g, []):  # the middle four sum to the total
            if not upper.isdisjoint(lower):
                continue
            left = [numbers[place] for place in set(range(16)) - upper - lower]
            for a in left:
                n, q = total - a - e - i, total - a - f - k
                d = total - n - j - g
                for b in left if n in left and q in left and d in left else []:
                    c = total - a - b - d
                    top, low = (a, b, c, d), (n, total - b - f - j, total - c - g - k, q)
                    if sorted(top + low) == sorted(left) and sum(low) == total == d + h + m + q:
                        found.add((*top, e, f, g, h, i, j, k, m, *low))
    return sorted(found)


def test_the_enumeration_has_the_known_counts():
    assert [len(every_square(numbers)) for numbers in NUMBERS[:2]] == [7040, 1696]


def random_rule(rng, square):
    """Return one rule twice, for cells and for numbers. This square obeys most of them."""
    a, b, c = rng.sample(range(16), 3)
    u, v = rng.choice([(1, 1), (1, 2), (2, 1), (1, -1), (3, -2)])
    total = u * square[a] + v * square[b]
    totals = [total, total - rng.randint(2, 7)]
    three = square[a] + square[b] + square[c]
    among = Domain.from_values(totals)
    rules = [
        (lambda m, x: m.add(u * x[a] + v * x[b] == total), lambda g: u * g[a] + v * g[b] == total),
        (lambda m, x: m.add(x[a] + x[b] + x[c] == three), lambda g: g[a] + g[b] + g[c] == three),
        (
            lambda m, x: m.add_linear_expression_in_domain(u * x[a] + v * x[b], among),
            lambda g: u * g[a] + v * g[b] in totals,
        ),
        (lambda m, x: m.add(x[a] == square[a]), lambda g: g[a] == square[a]),
        (lambda m, x: m.add(x[a] > x[b] + 3), lambda g: g[a] > g[b] + 3),
        (lambda m, x: m.add_max_equality(x[a], x[:4]), lambda g: g[a] == max(g[:4])),
    ]
    return *rng.choice(rules), a


@pytest.mark.parametrize("seed", range(scale_count(45)))
def test_the_smallest_square_under_random_rules_and_clues(monkeypatch, seed):
    rng = Random(seed)
    numbers = rng.choice(NUMBERS)
    square = rng.choice(every_square(numbers))
    drawn = [random_rule(rng, square) for _ in range(rng.randint(1, 3))]
    # A clue in a cell that a rule names becomes a constant of that rule.
    clued = rng.sample([cell for *_, cell in drawn] + rng.sample(range(16), 2), rng.randint(0, 2))
    clues = [[square[c] if c in clued else None for c in range(r, r + 4)] for r in (0, 4, 8, 12)]

    def rules(model, rows):
        for add, _, _ in drawn:
            add(model, [cell for row in rows for cell in row])

    def is_wanted(grid):
        has_clues = all(grid[cell] == square[cell] for cell in clued)
        return has_clues and all(holds(grid) for _, holds, _ in drawn)

    def solved():
        found = magic.solve(numbers, clues=clues, rules=rules)
        return found and sum(found.rows, ())

    expected = next(filter(is_wanted, every_square(numbers)), None)
    assert solved() == expected
    route(monkeypatch, list(ROUTES.values())[seed % len(ROUTES)])  # as for a large square
    assert solved() == expected
