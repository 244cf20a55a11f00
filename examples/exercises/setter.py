"""Exercise 8: set a puzzle with one solution and no clue to spare. Usage: setter.py [SEED]"""

import random
import sys

from cpsolve import digit


def blanked(puzzle, position):
    return puzzle[:position] + "*" + puzzle[position + 1 :]


def set_puzzle(key, rng):
    """One pass is enough: a clue that is needed stays needed as others go."""
    puzzle = key
    positions = [i for i, character in enumerate(key) if character != " "]
    rng.shuffle(positions)
    for position in positions:
        if digit.count(blanked(puzzle, position), limit=2) == 1:
            puzzle = blanked(puzzle, position)
    return puzzle


if __name__ == "__main__":
    rng = random.Random(sys.argv[1] if sys.argv[1:] else None)
    x, y = rng.randint(100, 999), rng.randint(11, 99)
    partials = [x * int(d) for d in reversed(str(y))]
    key = " ".join(map(str, [x, y, *partials, x * y]))
    print("Puzzle:", set_puzzle(key, rng))
    print("Key:   ", key)
