"""What is meant in exercise 1: the bottom row has 15 and 14 in its middle."""


def holds(x):
    return x[3][1:3] == [15, 14]
