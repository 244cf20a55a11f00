"""The ways a call can fail, or an answer be wrong. Having no solution is neither."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from cpsolve.statuses import Verdict


class InputError(ValueError):
    """The puzzle or an option is malformed, or past a limit."""


class Refusal(InputError):
    """One method cannot take this input, though others can."""

    def __init__(self, message: str, in_brief: str = "") -> None:
        super().__init__(message)
        self.in_brief = in_brief


class TimeLimitError(TimeoutError):
    """Time ran out before the answer was proved."""

    is_in_users_code = False  # if so, the message names the line


class SolverError(RuntimeError):
    """CP-SAT rejected a model, or an answer failed its check: a bug, not a verdict."""


class WrongFormulation(SolverError):
    """A user's formulation gave an `answer` that breaks the puzzle's rules, or lost a true one."""

    def __init__(self, message: str, answer: object = None, cause: str = "") -> None:
        super().__init__(message)
        self.answer = answer
        self.cause = cause  # a sentence that names the line to blame


class Culprit(Enum):
    PUZZLE = "the puzzle"
    RULES = "the user's rules"
    FORMULATION = "the user's formulation"


class Reason(NamedTuple):
    """Why there is no solution."""

    text: str
    culprit: Culprit = Culprit.PUZZLE
    conflict: tuple[int, ...] = ()  # the cells of a square whose clues conflict

    def __str__(self) -> str:
        return self.text


class Fault(NamedTuple):
    kind: Verdict  # two answers are wrong in the same way if this is equal
    evidence: str


type Blame = Callable[
    [str, object], SolverError
]  # for a wrong answer: the evidence, and the answer
