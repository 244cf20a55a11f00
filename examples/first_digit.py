"""The nearest digit puzzle that has exactly one solution (UVa 12107), as one whole program."""

import sys

from ortools.sat.python import cp_model


def count_up_to_two(words):
    """Count the solutions of a puzzle such as ["7", "**", "8*"], but stop at two."""
    model = cp_model.CpModel()
    numbers = []
    for word in words:
        digits = [model.new_int_var(0, 9, "") if c == "*" else int(c) for c in word]
        number = model.new_int_var(10 ** (len(word) - 1), 10 ** len(word) - 1, "")  # no leading 0
        model.add(number == sum(10**i * digit for i, digit in enumerate(reversed(digits))))
        numbers.append(number)
    x, y, z = numbers
    model.add_multiplication_equality(z, x, y)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False  # it takes longer than these small solves
    if solver.solve(model) == cp_model.INFEASIBLE:
        return 0
    model.add_forbidden_assignments([x, y], [(solver.value(x), solver.value(y))])
    return 1 if solver.solve(model) == cp_model.INFEASIBLE else 2


def edited(text, edits):
    """Yield each text that differs in exactly so many characters, in dictionary order."""
    if edits == 0:
        yield text
    elif text:
        for symbol in " " if text[0] == " " else "*0123456789":
            for rest in edited(text[1:], edits - (symbol != text[0])):
                yield symbol + rest


words = sys.stdin.read().split()
if len(words) < 3 or words[len(words) // 3 * 3 :] not in ([], ["0"]):
    sys.exit("expected three numbers for each puzzle, such as 7 ** 8*")
if set("".join(words)) - set("*0123456789"):
    sys.exit("expected only digits and *")
for case in range(len(words) // 3):
    puzzle = " ".join(words[3 * case : 3 * case + 3])
    candidates = (text for edits in range(len(puzzle)) for text in edited(puzzle, edits))
    repairs = (text for text in candidates if count_up_to_two(text.split()) == 1)
    print(f"Case {case + 1}: {next(repairs, 'impossible')}")
