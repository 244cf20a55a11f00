"""Exercise 12: exactly one cell of the top row is over 5."""


def rules(model, x):
    flags = []
    for cell in x[0]:
        is_large = model.new_bool_var("is_large")
        model.add(cell > 5).only_enforce_if(is_large)
        model.add(cell <= 5).only_enforce_if(~is_large)
        flags.append(is_large)
    model.add(sum(flags) == 1)
