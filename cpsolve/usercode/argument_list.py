"""The lists that `rules` and `holds` receive, such as `x` and its rows."""

from collections.abc import Callable, Iterable
from numbers import Number
from typing import Any

from cpsolve.usercode import remedies

type ErrorFactory = Callable[[str], Exception]
type AssignmentCallback = Callable[[object, object], None]  # receives the old item and the new one


def wrap_lists(
    value: Any, create_error: ErrorFactory, on_assignment: AssignmentCallback | None = None
) -> Any:
    """Return `value` with each list in it, at any depth, replaced by an `ArgumentList`."""
    if not isinstance(value, list):
        return value
    items = [wrap_lists(item, create_error, on_assignment) for item in value]
    return ArgumentList(items, create_error, on_assignment)


class ArgumentList(list[Any]):
    """A list that reports each item assignment, and rejects a comparison that is constant."""

    def __init__(
        self,
        items: Iterable[Any],
        create_error: ErrorFactory,
        on_assignment: AssignmentCallback | None = None,
    ) -> None:
        super().__init__(items)
        self._create_error = create_error
        self._on_assignment = on_assignment

    def __eq__(self, other: object) -> bool:
        self._check_comparable(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        self._check_comparable(other)
        return super().__ne__(other)

    def _check_comparable(self, other: object) -> None:
        if isinstance(other, tuple | Number | str | set | frozenset | range):
            raise self._create_error(remedies.get_list_comparison_hint(type(other).__name__))

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return ArgumentList(item, self._create_error) if isinstance(index, slice) else item

    def __setitem__(self, index: Any, value: Any) -> None:
        if self._on_assignment:
            self._on_assignment(self[index], value)
        super().__setitem__(index, value)

    def __reduce_ex__(self, protocol: object) -> Any:
        """Make a copy a plain list, which the function may change as it likes."""
        return list, (list(self),)


ArgumentList.__name__ = "list"  # as Python's messages should call it
