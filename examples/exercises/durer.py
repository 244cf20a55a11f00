"""Exercise 1: the year 1514 in the middle of the bottom row, as in Dürer's Melencolia I."""


def rules(model, x):
    model.add(100 * x[3][1] + x[3][2] == 1514)
