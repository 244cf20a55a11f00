"""Counting and ordering the results of a search, in bounded memory."""

import sys
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral

from cpsolve.errors import InputError
from cpsolve.run import Report
from cpsolve.text.phrases import quoted

type Values = tuple[int, ...]


def ascending[P](
    puzzle: P,
    up_to: Callable[[int, P], Iterable[Values]],
    split: Callable[[P], Iterable[P]],
    batch: int,
) -> Iterator[Values]:
    """Put in order the solutions that `up_to(limit, puzzle)` gives in any order.

    A puzzle with a whole batch of them is split on its first unknown, smallest value first.
    """
    parts = [iter([puzzle])]  # a stack, as a puzzle may have a thousand unknowns
    while parts:
        part = next(parts[-1], None)
        if part is None:
            parts.pop()
            continue
        found = sorted(up_to(batch, part))
        if len(found) < batch:
            yield from found
        else:
            parts.append(iter(split(part)))


def checked_limit(limit: int | None) -> int | None:
    if limit is None:
        return None
    if not (isinstance(limit, Integral) and limit >= 1):
        raise InputError(f"limit must be a whole number, 1 or more, not {quoted(limit)}")
    return min(int(limit), sys.maxsize)  # the most that islice takes


class Tally:
    """A count that stops at a limit."""

    def __init__(self, limit: int | None, report: Report) -> None:
        self.total = 0
        self._limit = limit or sys.maxsize
        self._report = report

    def add(self, amount: int = 1) -> bool:
        """Count more solutions, and say whether that is enough."""
        self.total = min(self.total + amount, self._limit)
        self._report.progress = f"still counting, {self.total:,} so far"
        return self.total == self._limit

    def count(self, solutions: Iterable[object]) -> int:
        for _ in solutions:
            if self.add():
                break
        return self.total
