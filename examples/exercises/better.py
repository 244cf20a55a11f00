"""Exercise 7: a formulation for distinct numbers, with no Booleans and a cut for each corner."""

from math import isqrt

from ortools.sat.python.cp_model import Domain


def formulation(model, numbers):
    n = isqrt(len(numbers))
    values = Domain.from_values(numbers)
    x = [[model.new_int_var_from_domain(values, f"x{r}{c}") for c in range(n)] for r in range(n)]
    model.add_all_different(cell for row in x for cell in row)

    diagonals = [[x[i][i] for i in range(n)], [x[i][n - 1 - i] for i in range(n)]]
    for line in [*x, *zip(*x, strict=True), *diagonals]:
        model.add(n * sum(line) == sum(numbers))

    # These keep the smallest square, but would spoil a count, clues or rules.
    for corner in (x[0][-1], x[-1][0], x[-1][-1]):
        model.add(x[0][0] <= corner)
    return x
