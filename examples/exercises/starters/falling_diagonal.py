"""Exercise 2: the main diagonal falls from top left to bottom right."""


def rules(model, x):
    # len(x) is the order, and x[i][i] is on the main diagonal.
    pass  # Write your rules in place of this line.
