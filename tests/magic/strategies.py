from hypothesis import strategies as st

from cpsolve.compare.magic.cases import FREE_CELLS, complete
from cpsolve.magic.puzzle import make_puzzle
from cpsolve.magic.solving.search import Search

BIG = 2 * 10**15


def by(method, **settings):
    return Search(method, **settings)


def pandiagonal_square(base, a, b, c, d):
    """Each weight goes to the cells that have one bit set in a pandiagonal square of 0..15."""
    codes = [0, 7, 9, 14, 11, 12, 2, 5, 6, 1, 15, 8, 13, 10, 4, 3]
    return [base + sum(w for i, w in enumerate((a, b, c, d)) if code >> i & 1) for code in codes]


@st.composite
def puzzles(draw, orders=(1, 2, 3, 3, 3, 4, 4)):
    """Mostly solvable, with repeats, negatives, huge values, clues and variants."""
    n = draw(st.sampled_from(orders))
    rng = draw(st.randoms(use_true_random=True))
    spread = rng.choice([1, 3, 9, 10**6])
    pandiagonal, associative = rng.random() < 0.25, rng.random() < 0.25
    if n == 4 and (pandiagonal or associative):
        square = pandiagonal_square(*(rng.randint(-spread, spread) for _ in range(5)))
    else:
        square = complete(n, [rng.randint(-spread, spread) for _ in FREE_CELLS[n]])
    if rng.random() < 0.15:
        square[0] += rng.choice([1, n])
    scale, shift = rng.choice([(1, 0), (1, 0), (7, -3), (10**7, 1), (1, 10**15 - 10**8)])
    square = [value * scale + shift for value in square]
    share = rng.choice([0, 0, 0.1, 0.3, 1])
    clues = [value if rng.random() < share else None for value in square]
    if rng.random() < 0.15:
        clues[rng.randrange(n * n)] = rng.choice(square)
    rows = [clues[start : start + n] for start in range(0, n * n, n)]
    return make_puzzle(rng.sample(square, n * n), rows, pandiagonal, associative)


@st.composite
def random_rules(draw):
    """The same rule twice: as constraints on a flat list of cells, and as a test of a grid."""
    a, b, c = (draw(st.integers(0, 8)) for _ in range(3))

    def order(model, x):
        model.add(x[a] > x[b])

    def slack(model, x):  # any value from the difference up will do
        gap = model.new_int_var(0, BIG + 10**6, "gap")
        model.add(x[a] - x[b] <= gap)
        model.add(x[b] >= x[c])

    def either(model, x):  # the Booleans are implied one way only
        first, second = model.new_bool_var("first"), model.new_bool_var("second")
        model.add(x[a] > x[b]).only_enforce_if(first)
        model.add(x[b] > x[c]).only_enforce_if(second)
        model.add_bool_or(first, second)

    def balance(model, x):
        model.add(x[a] + x[b] == 2 * x[c])

    def maximum(model, x):
        model.add_max_equality(x[a], [x[a], x[b], x[c]])

    def element(model, x):
        model.add_element(model.new_int_var(0, 2, "index"), [x[b], x[c], x[8]], x[a])

    return draw(
        st.sampled_from(
            [
                (order, lambda g: g[a] > g[b]),
                (slack, lambda g: g[b] >= g[c]),
                (either, lambda g: g[a] > g[b] or g[b] > g[c]),
                (balance, lambda g: g[a] + g[b] == 2 * g[c]),
                (maximum, lambda g: g[a] >= max(g[b], g[c])),
                (element, lambda g: g[a] in (g[b], g[c], g[8])),
            ]
        )
    )
