"""Exercise 4: no digit appears twice in the whole multiplication."""


def rules(model, numbers, digits):
    # digits holds three lists: the digits of x, of y and of z.
    pass  # Write your rules in place of this line.
