"""The judge's input on stdin, solved by CPMpy a cell at a time."""

import argparse
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import cpmpy as cp

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--clues", type=Path)
parser.add_argument("--rule", choices=["corner", "most_perfect"])
parser.add_argument("--any", action="store_true", help="print any square, not the smallest")
args = parser.parse_args()

n, *numbers = map(int, sys.stdin.read().split())
copies, total = Counter(numbers), sum(numbers)
x = cp.intvar(min(numbers), max(numbers), shape=(n, n))
cells = list(x.flat)

model = cp.Model([cp.InDomain(cell, list(copies)) for cell in cells])
if len(copies) == len(cells):
    model += cp.AllDifferent(cells)
else:
    model += cp.GlobalCardinalityCount(cells, list(copies), list(copies.values()))
diagonals = [[x[i, i] for i in range(n)], [x[i, n - 1 - i] for i in range(n)]]
model += [n * cp.sum(line) == total for line in [*x, *x.T, *diagonals]]
clues = args.clues.read_text().split() if args.clues else []
for cell, word in zip(cells, clues, strict=False):
    if word != "*":
        model += cell == int(word)
if args.rule == "corner":
    model += x[0, 0] >= 6
if args.rule == "most_perfect":
    for r, c in product(range(n), repeat=2):
        block = [x[(r + a) % n, (c + b) % n] for a, b in product((0, 1), repeat=2)]
        model += cp.sum(block) == 2 * (n * n + 1)
        model += x[r, c] + x[(r + n // 2) % n, (c + n // 2) % n] == n * n + 1

solver = cp.SolverLookup.get("ortools", model)
if args.any and not solver.solve():
    sys.exit()
for cell in [] if args.any else cells:
    solver.minimize(cell)
    if not solver.solve():
        sys.exit()
    solver += cell == cell.value()
print(total // n)
for row in x.value():
    print(*row)
