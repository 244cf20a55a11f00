"""What is meant in exercise 4: no digit appears twice in the whole multiplication."""


def holds(numbers, digits):
    written = "".join(str(number) for number in numbers)
    return len(set(written)) == len(written)
