"""Exercise 5: TWO × SIX = TWELVE, where each letter stands for a digit of its own."""


def rules(model, numbers, digits):
    # digits[0] holds the digits of TWO, from left to right.
    pass  # Write your rules in place of this line.
