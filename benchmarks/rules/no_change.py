"""A rule that every square of positive numbers obeys."""


def rules(model, x):
    model.add(x[0][1] >= 1)
