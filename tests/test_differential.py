"""`auto` against `plain` and `dfs`, on seeded puzzles that are generated from a known solution.

The cases vary the order, the value range, repeats, the variant, the clues, the function and a rule.
`dfs` takes no rules, so its solutions are filtered by the rule's meaning in plain Python.
"""

from functools import cache
from itertools import batched, chain, islice, permutations
from random import Random

import pytest

from cpsolve import digit, magic
from cpsolve.compare.magic.cases import FREE_CELLS, complete
from tests.depth import scale_count
from tests.magic.strategies import pandiagonal_square

SOLUTION_LIMIT = 25
# `auto` switches to the cell-by-cell proof above 16 open cells. With more than these, `plain` or
# `dfs` takes too long.
OPEN_CELL_COUNTS = {3: (4, 9), 4: (9, 16), 5: (14, 20), 6: (15, 22), 7: (15, 24)}


@cache
def list_transversals(order, is_pandiagonal):
    """Return each permutation whose cells (row, column) include one of every diagonal line."""
    shifts = range(order if is_pandiagonal else 1)
    return [
        columns
        for columns in permutations(range(order))
        if all(
            sum((column - row) % order == shift for row, column in enumerate(columns)) == 1
            and sum((column + row + 1) % order == shift for row, column in enumerate(columns)) == 1
            for shift in shifts
        )
    ]


def generate_square(rng, order, max_weight, pandiagonal, associative):
    def draw_weights(count):
        return [rng.randint(-max_weight, max_weight) for _ in range(count)]

    if order == 4 and pandiagonal:
        cells = pandiagonal_square(*draw_weights(5))
    elif order <= 4:
        cells = complete(order, draw_weights(len(FREE_CELLS[order])))
    else:  # a weighted sum of transversals adds the same amount to every line
        cells = [0] * order**2
        for weight in draw_weights(4 * order):
            for row, column in enumerate(rng.choice(list_transversals(order, pandiagonal))):
                cells[row * order + column] += weight
    if associative:
        cells = [value - opposite for value, opposite in zip(cells, cells[::-1], strict=True)]
    return list(cells)


def generate_rule(rng, solution):
    """Return a rule on a flat list of values, as constraints and as a predicate."""
    a, b, c = rng.sample(range(len(solution)), 3)
    threshold, remainder = solution[c], solution[a] % 2
    sign = 1 if solution[a] <= solution[b] else -1

    def add_disjunction(model, v):
        is_first = model.new_bool_var("is first")
        model.add(v[a] > threshold).only_enforce_if(is_first)
        model.add(v[b] <= solution[b]).only_enforce_if(~is_first)

    return rng.choice(
        [
            (
                lambda model, v: model.add(sign * v[a] <= sign * v[b]),
                lambda v: sign * v[a] <= sign * v[b],
            ),
            (
                lambda model, v: model.add_modulo_equality(0, v[a] - remainder, 2),
                lambda v: v[a] % 2 == remainder,
            ),
            (
                lambda model, v: model.add(v[a] + v[b] == solution[a] + solution[b]),
                lambda v: v[a] + v[b] == solution[a] + solution[b],
            ),
            (lambda model, v: model.add(v[a] != solution[a]), lambda v: v[a] != solution[a]),
            (add_disjunction, lambda v: v[a] > threshold or v[b] <= solution[b]),
        ]
    )


def generate_magic_case(rng):
    """Return a square, and the keyword arguments of a puzzle that is derived from it."""
    order = rng.choice([3, 4, 4, 5, 5, 5, 6, 6, 7])
    variants = {"pandiagonal": order in (4, 5, 7) and rng.random() < 0.25}
    variants["associative"] = rng.random() < 0.25
    max_weight = rng.choice([1, 3, 10, 100, 10**4, 10**12])  # small weights give repeats
    cells = generate_square(rng, order, max_weight, **variants)
    clues = list(cells)
    for index in rng.sample(range(order**2), rng.randint(*OPEN_CELL_COUNTS[order])):
        clues[index] = None
    if rng.random() < 0.15:  # a moved clue leaves another square, or none
        source, target = rng.sample(range(order**2), 2)
        clues[source], clues[target] = clues[target], clues[source]
    rows = list(batched(clues, order, strict=True))
    return cells, {"numbers": rng.sample(cells, len(cells)), "clues": rows, **variants}


@pytest.mark.parametrize("seed", range(scale_count(60)))
def test_magic_methods_agree(seed):
    rng = Random(seed)
    cells, puzzle = generate_magic_case(rng)
    add_rule, holds = generate_rule(rng, cells) if rng.random() < 0.4 else (None, lambda v: True)
    rules = add_rule and (lambda model, x: add_rule(model, list(chain(*x))))
    all_squares = magic.solutions(**puzzle, method="dfs")
    allowed = (square for square in all_squares if holds(list(chain(*square.rows))))
    function_name = rng.choice(["solve", "find", "count", "solutions"])
    expected = list(islice(allowed, 1 if function_name in ("solve", "find") else SOLUTION_LIMIT))

    for method in ("auto", "plain"):
        options = puzzle | {"method": method, "rules": rules}
        match function_name:
            case "solve":
                assert magic.solve(**options) == next(iter(expected), None), method
            case "find":
                square = magic.find(**options)
                assert bool(square) == bool(expected), method
                assert not square or holds(list(chain(*square.rows))), method
            case "count":
                assert magic.count(**options, limit=SOLUTION_LIMIT) == len(expected), method
            case "solutions":
                assert list(magic.solutions(**options, limit=SOLUTION_LIMIT)) == expected, method


def generate_digit_case(rng):
    """Return a multiplication, and a puzzle that hides some of its digits and may alter some."""
    x, y = (rng.randrange(1, 10**length) for length in (rng.randint(1, 3), rng.randint(1, 2)))
    is_long = y > 10 and y % 10 and rng.random() < 0.4
    numbers = [x, y, *([x * (y % 10), x * (y // 10)] if is_long else []), x * y]
    blank_ratio, error_ratio = rng.choice([0.2, 0.4, 0.6]), rng.choice([0, 0.15])

    def mask_digit(character):
        if rng.random() < blank_ratio:
            return "*"
        return rng.choice("123456789") if rng.random() < error_ratio else character

    return numbers, " ".join("".join(map(mask_digit, str(number))) for number in numbers)


@pytest.mark.parametrize("seed", range(scale_count(30)))
def test_digit_methods_agree(seed):
    rng = Random(seed)
    numbers, puzzle = generate_digit_case(rng)
    add_rule, holds = generate_rule(rng, numbers) if rng.random() < 0.4 else (None, lambda v: True)
    rules = add_rule and (lambda model, values, digits: add_rule(model, values))
    expected = list(filter(holds, digit.solutions(puzzle, method="dfs")))
    for method in ("auto", "plain"):
        assert list(digit.solutions(puzzle, method=method, rules=rules)) == expected, method
        assert digit.count(puzzle, method=method, rules=rules) == len(expected), method
    if len(numbers) == 3:  # a long multiplication has too many candidates for `plain`
        repair = digit.repair(puzzle, rules=rules)
        assert repair == digit.repair(puzzle, method="plain", rules=rules)
        assert rules or repair == digit.repair(puzzle, method="dfs")
