"""A DFS for Luogu P1406 with a common bug: it passes the sample, but never sorts its input."""

import sys


def search(n, magic_sum, grid, left):
    if grid and len(grid) % n == 0 and sum(grid[-n:]) != magic_sum:
        return None
    if not left:
        columns = [grid[c::n] for c in range(n)]
        diagonals = [grid[:: n + 1], [grid[r * n + n - 1 - r] for r in range(n)]]
        return grid if all(sum(line) == magic_sum for line in columns + diagonals) else None
    for i, value in enumerate(left):
        if found := search(n, magic_sum, [*grid, value], left[:i] + left[i + 1 :]):
            return found
    return None


n, *numbers = map(int, sys.stdin.read().split())
square = search(n, sum(numbers) // n, [], numbers)
print(sum(numbers) // n)
for row in range(n):
    print(*square[row * n : row * n + n])
