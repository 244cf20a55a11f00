"""Exercise 4: no digit appears twice in the whole multiplication."""


def rules(model, numbers, digits):
    model.add_all_different(digit for number in digits for digit in number)
