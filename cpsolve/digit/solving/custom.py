"""A user's rules added to a model of a multiplication, and a user's own formulation."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.digit.puzzle import DIGITS, MAX_VARIABLE, Puzzle, Solution, names_of
from cpsolve.digit.textbook import Number, add_number, set_domains
from cpsolve.errors import InputError
from cpsolve.run import Clock
from cpsolve.solver.sat import Solver
from cpsolve.usercode import adding
from cpsolve.usercode.adding import as_variable, listed
from cpsolve.usercode.argument_list import ArgumentList
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.recording import Call


def add_rules(
    rules: Sequence[UserCode],
    clock: Clock,
    model: CpModel,
    digits: list[list[IntVar]],
    numbers: list[Number] | None,
) -> None:
    """Add the rules, which see only the shape, and so are the same for every candidate."""
    shape = tuple(map(len, digits))

    def arguments(model: CpModel, given: list[IntVar]) -> list[object]:
        """Split the given variables, which are all the digits as written and then any values."""
        rest = iter(given)
        as_written = [list(islice(rest, length)) for length in shape]
        values = list(rest) or _Values(model, [number[::-1] for number in as_written])
        return [values, as_written]

    given = [digit for number in digits for digit in reversed(number)]
    given += [number.value for number in numbers or []]
    for code in rules:
        adding.add(code, Call(shape, given, arguments), model, clock)


class _Values(Sequence[IntVar]):
    """Each number's variable, made when the rules ask for it, if it is short enough to have one."""

    def __init__(self, model: CpModel, numbers: list[list[IntVar]]) -> None:
        self._model = model
        self._numbers = numbers
        self._names = names_of(tuple(map(len, numbers)))

    def __len__(self) -> int:
        return len(self._numbers)

    def __eq__(self, other: object) -> bool:
        """Compare as the list that a shorter puzzle gets, and not by identity."""
        return ArgumentList(self, InputError) == other

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        name = self._names[index]
        digits = self._numbers[index]
        if len(digits) > MAX_VARIABLE:
            cause = f"{name} has {len(digits)} digits, too many for one CP-SAT variable"
            raise InputError(f"{cause}; state the rule on its digits")
        value = sum(10**i * digit for i, digit in enumerate(digits))
        return as_variable(self._model, value, name)


class OwnCounter(NamedTuple):
    """A user's formulation sees the given digits, so it builds a model for each candidate."""

    formulation: UserCode
    rules: Sequence[UserCode]
    solver: Solver

    def model_for(self, puzzle: Puzzle, blanks: str = DIGITS) -> tuple[CpModel, list[IntVar]]:
        """Build a new model with the user's formulation, and return it with its numbers."""
        names = names_of(puzzle.shape)
        who = self.formulation.__name__

        def read_result(model: CpModel, result: object) -> list[IntVar]:
            pairs = zip(listed(who, result, len(names), "numbers"), names, strict=True)
            return [as_variable(model, number, name, who) for number, name in pairs]

        model = self.solver.new_model()
        call = Call(puzzle, [], lambda model, given: [list(puzzle.words)], read_result)
        values = adding.add(self.formulation, call, model, self.solver.clock)
        if self.rules or blanks != DIGITS:  # only then, as our digits would cover up its mistakes
            numbers = []
            for name, length, value in zip(names, puzzle.shape, values, strict=True):
                numbers.append(add_number(model, name, length, may_be_zero=True))
                model.add(numbers[-1].value == value).with_name(f"value of {name}")
            digits = [number.digits for number in numbers]
            add_rules(self.rules, self.solver.clock, model, digits, numbers)
            set_domains(digits, puzzle, blanks)
        return model, values

    def up_to(self, limit: int, puzzle: Puzzle, blanks: str = DIGITS) -> list[Solution]:
        return self.solver.up_to(limit, *self.model_for(puzzle, blanks))
