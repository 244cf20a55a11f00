"""What is meant in exercise 5: TWO × SIX = TWELVE, and each letter has a digit of its own."""


def holds(numbers, digits):
    letters = "TWO" + "SIX" + "TWELVE"
    written = "".join(str(number) for number in numbers)
    pairs = set(zip(letters, written, strict=True))
    # Each letter has one digit, and each digit has one letter.
    return len(pairs) == len(set(letters)) == len(set(written))
