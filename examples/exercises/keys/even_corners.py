"""What is meant in exercise 3: every corner is even."""


def holds(x):
    corners = [x[0][0], x[0][-1], x[-1][0], x[-1][-1]]
    return all(corner % 2 == 0 for corner in corners)
