"""A user's function, with what cpsolve remembers of it. This needs no ortools."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from cpsolve.text.phrases import name_of
from cpsolve.usercode import remedies
from cpsolve.usercode.source import Files

if TYPE_CHECKING:
    from cpsolve.usercode.recording import Recording

type UserFunction = Callable[..., Any]  # rules, or a formulation
type Rules = UserFunction | Sequence[UserFunction] | None  # if there are several, all of them apply


class UserCode:
    """Searches that share one of these get the same constraints from it."""

    def __init__(self, function: UserFunction) -> None:
        self.function = function
        self.__name__ = name_of(function)
        self.source = Files()
        self.definition = self.source.definition(function)
        self.recordings: list[Recording] = []  # the latest first
        self.checked: set[object] = set()  # the kinds of call that have been checked

    @staticmethod
    def of(function: UserFunction) -> UserCode:
        return function if isinstance(function, UserCode) else UserCode(function)

    def __call__(self, *arguments: object) -> Any:
        """Call the function. Its exceptions go through, with a note if we know a remedy."""
        try:
            return self.function(*arguments)
        except Exception as error:
            if remedy := remedies.for_error(error, self.source.raising(error)):
                error.add_note(f"cpsolve: {remedy}")
            raise
