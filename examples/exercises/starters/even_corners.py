"""Exercise 3: every corner is even."""


def rules(model, x):
    # model.new_int_var(low, high, "name") makes an auxiliary variable.
    pass  # Write your rules in place of this line.
