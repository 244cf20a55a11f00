"""A linear rule."""


def rules(model, x):
    model.add(x[0][0] > 1)
