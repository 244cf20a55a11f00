"""Exercise 2: the main diagonal falls from top left to bottom right."""


def rules(model, x):
    for i in range(len(x) - 1):
        model.add(x[i][i] > x[i + 1][i + 1])
