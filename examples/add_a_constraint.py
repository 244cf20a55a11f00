"""Add a rule to the textbook model: a square of 1..16 with 15 14 below, as in Dürer's of 1514."""

from ortools.sat.python import cp_model

from cpsolve import magic

model, x = magic.build_model(range(1, 17))
model.add(100 * x[3][1] + x[3][2] == 1514)

# The model has no objective, so bring one: here, the largest first row.
model.maximize(sum(17 ** (3 - column) * x[0][column] for column in range(4)))

solver = cp_model.CpSolver()
if solver.solve(model) == cp_model.OPTIMAL:
    print("first row:", *(solver.value(cell) for cell in x[0]))
