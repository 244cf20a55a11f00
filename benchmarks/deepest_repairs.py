"""Work out how many edits every digit puzzle of the judge's sizes needs. It takes about 1 GB.

For each shape, an array has an axis for each character, and so an entry for each puzzle. Puzzles
with exactly one solution get 0, and the distance to the nearest of them spreads along each axis.
Neither CP-SAT nor cpsolve's DFS has a part in this.
"""

from itertools import product

import numpy as np

SYMBOLS = "0123456789*"
BLANK = SYMBOLS.index("*")
FAR = 100


def multiplications(shape: tuple[int, int, int]) -> np.ndarray:
    """Return a row of digits for each multiplication whose numbers have these lengths."""
    x_length, y_length, z_length = shape
    rows = []
    for x in range(10 ** (x_length - 1), 10**x_length):
        for y in range(10 ** (y_length - 1), 10**y_length):
            if len(str(x * y)) == z_length:
                rows.append([int(digit) for digit in f"{x}{y}{x * y}"])
    return np.array(rows)


def edits_needed(shape: tuple[int, int, int]) -> np.ndarray:
    """Return the fewest edits for every puzzle, indexed by the places of its SYMBOLS."""
    length = sum(shape)
    digits = multiplications(shape)
    edits = np.full((len(SYMBOLS),) * length, FAR, dtype=np.uint8)
    for is_hidden in product([False, True], repeat=length):
        puzzles = np.ravel_multi_index(tuple(np.where(is_hidden, BLANK, digits).T), edits.shape)
        puzzles, solutions = np.unique(puzzles, return_counts=True)
        edits.flat[puzzles[solutions == 1]] = 0
    for axis in range(length):
        np.minimum(edits, edits.min(axis=axis, keepdims=True) + 1, out=edits)
    return edits


def describe(shape: tuple[int, int, int], edits: np.ndarray, nonzero_words: int) -> str:
    """Describe the deepest puzzles in which the first few words have no leading zero."""
    starts = [0, shape[0], shape[0] + shape[1]][:nonzero_words]
    least = [int(place in starts) for place in range(sum(shape))]
    legal = edits[tuple(slice(low, None) for low in least)]
    depth = legal.max()
    deepest = np.argwhere(legal == depth) + least
    example = "".join(SYMBOLS[symbol] for symbol in deepest[0])
    return f"{depth} edits, for {len(deepest):,} of {legal.size:,} puzzles, such as {example}"


def main() -> None:
    for x_length, y_length in product([1, 2], repeat=2):
        for z_length in (x_length + y_length - 1, x_length + y_length):
            shape = (x_length, y_length, z_length)
            edits = edits_needed(shape)
            print(f"{shape}: {describe(shape, edits, nonzero_words=3)}")
            print(f"  with --strict: {describe(shape, edits, nonzero_words=1)}", flush=True)


if __name__ == "__main__":
    main()
