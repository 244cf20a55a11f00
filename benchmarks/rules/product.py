"""A rule that is not linear."""


def rules(model, x):
    product = model.new_int_var(12, 10**6, "product")
    model.add_multiplication_equality(product, x[0][0], x[0][1])
