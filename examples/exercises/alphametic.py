"""Exercise 5: each letter stands for a digit of its own."""

WORDS = ["TWO", "SIX", "TWELVE"]


def rules(model, numbers, digits):
    digit_of = {}
    for word, number in zip(WORDS, digits, strict=True):
        for letter, digit in zip(word, number, strict=True):
            model.add(digit == digit_of.setdefault(letter, digit))
    model.add_all_different(digit_of.values())
