"""Exercise 1: the bottom row has 15 and 14 in its middle."""


def rules(model, x):
    # x[0][0] is the top left cell, and x[3] is the bottom row.
    pass  # Write your rules in place of this line.
