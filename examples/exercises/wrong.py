"""Exercise 6: a formulation with two mistakes. Each shows on some input."""

from collections import Counter
from math import isqrt


def formulation(model, numbers):
    n = isqrt(len(numbers))
    copies = Counter(numbers)
    x = []
    holds = {value: [] for value in copies}
    for _ in numbers:
        choice = {value: model.new_bool_var("") for value in copies}
        model.add_exactly_one(choice.values())
        x.append(sum(value * chosen for value, chosen in choice.items()))
        for value, chosen in choice.items():
            holds[value].append(chosen)
    for value in copies:
        model.add(sum(holds[value]) == copies[value])

    rows = [x[i * n : i * n + n] for i in range(n)]
    for line in [*rows, *zip(*rows, strict=True), x[:: n + 1]]:
        model.add(n * sum(line) == sum(numbers))
    model.add(rows[0][0] < rows[-1][-1])
    return rows
