"""The smallest magic square of the given numbers (Luogu P1406), as one whole program."""

import sys

from ortools.sat.python import cp_model

try:
    n, *numbers = map(int, sys.stdin.read().split())
except ValueError:
    n, numbers = 0, []
if n < 1 or len(numbers) != n * n:
    sys.exit("expected n, and then n*n integers")
magic_sum = sum(numbers) // n

model = cp_model.CpModel()
values = cp_model.Domain.from_values(numbers)
cells = [model.new_int_var_from_domain(values, f"cell {c}") for c in range(n * n)]

# Each value is used as often as it is given.
for value in set(numbers):
    holds = [model.new_bool_var(f"{cell} is {value}") for cell in cells]
    for cell, holds_it in zip(cells, holds, strict=True):
        model.add(cell == value).only_enforce_if(holds_it)
        model.add(cell != value).only_enforce_if(~holds_it)
    model.add(sum(holds) == numbers.count(value))

# Each line has the magic sum.
rows = [cells[r * n : r * n + n] for r in range(n)]
columns = [cells[c::n] for c in range(n)]
diagonals = [[rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]]
for line in rows + columns + diagonals:
    model.add(sum(line) == magic_sum)

# Make each cell in turn as small as it can be, and then keep it so.
solver = cp_model.CpSolver()
solver.parameters.num_workers = 1
solver.parameters.cp_model_presolve = False  # it takes longer than these small solves
for cell in cells:
    model.minimize(cell)
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("no magic square")
    model.add(cell == solver.value(cell))

print(magic_sum)
for row in rows:
    print(*(solver.value(cell) for cell in row))
