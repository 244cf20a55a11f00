"""Exercise 10: the search `rows`, but the last cell of a row gets only the number that it needs."""

ORDER = 3
NUMBERS = list(range(1, ORDER * ORDER + 1))
MAGIC_SUM = sum(NUMBERS) // ORDER

nodes = 0


def is_magic(cells):
    """The rows are right already, so check the columns and the diagonals."""
    lines = [cells[column::ORDER] for column in range(ORDER)]
    lines.append([cells[i * ORDER + i] for i in range(ORDER)])
    lines.append([cells[i * ORDER + ORDER - 1 - i] for i in range(ORDER)])
    return all(sum(line) == MAGIC_SUM for line in lines)


def search(cells):
    """Return the first magic square that starts with these cells, or None."""
    global nodes
    if len(cells) == len(NUMBERS):
        return cells if is_magic(cells) else None
    options = [number for number in NUMBERS if number not in cells]
    column = len(cells) % ORDER
    if column == ORDER - 1:  # this is the new pruning
        needed = MAGIC_SUM - sum(cells[-column:])
        options = [needed] if needed in options else []
    for number in options:
        nodes += 1
        square = search([*cells, number])
        if square:
            return square
    return None


if __name__ == "__main__":
    print(*search([]))
    print(f"{nodes:,} nodes")
