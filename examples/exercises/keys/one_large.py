"""What is meant in exercise 12: exactly one cell of the top row is over 5."""


def holds(x):
    return sum(cell > 5 for cell in x[0]) == 1
