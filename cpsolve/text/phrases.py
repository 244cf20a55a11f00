"""Pieces of messages."""


def quoted(value: object) -> str:
    """Write a value for a message: short, unbroken, and safe to send to a terminal."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of over 38 digits"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 edit" or "2,100 candidates"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Write out the text's control characters, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def name_of(function: object) -> str:
    return printable(getattr(function, "__name__", None) or "the function")


def place(file: str, line: int | None) -> str:
    """Name a place in a file, as in "rules.py, line 3"."""
    return f"{printable(file)}, line {line}" if line else printable(file)


def added_up(first: int, *others: int) -> str:
    """Write out a sum, as in "5 + 6 - 2 = 9"."""
    if not others:
        return str(first)
    terms = "".join(f" + {term}" if term >= 0 else f" - {-term}" for term in others)
    return f"{first}{terms} = {first + sum(others)}"
