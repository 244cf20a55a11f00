"""Calling a user's function on a scratch model, and keeping what it added and on which line."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, CpModelProto, IntVar

from cpsolve.run import Clock
from cpsolve.usercode import remedies, restating
from cpsolve.usercode.argument_list import wrap_lists
from cpsolve.usercode.confining import stopping_at
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.guard import Guard
from cpsolve.usercode.source import Files, Statement

type NewGuard = Callable[[Files, Sequence[IntVar], bool], Guard]


class Call(NamedTuple):
    """How to call a user's function for one input."""

    key: Hashable  # names the input
    given: Sequence[IntVar]  # the variables that rules are given; a formulation gets none
    arguments: Callable[[Any, list[Any]], Sequence[object]]  # made from a model and those variables
    read_result: Callable[[CpModel, Any], list[IntVar]] | None = None  # for a formulation
    are_different: bool = False  # whether no two of the given variables can have the same value


class Edit(NamedTuple):
    """One call of a method of the model, such as `add` or `new_int_var`."""

    statement: Statement
    method: str
    variables: range  # the indices of the ones that it made
    constraints: range
    assumptions: range


class Assignment(NamedTuple):
    """An item of a given list was replaced, as in `x[0][0] = 2`."""

    statement: Statement
    old: object
    new: object


class RecordingModel(CpModel):
    """A model that keeps a list of the calls that change it."""

    def __init__(self, source: Files) -> None:
        super().__init__()
        self.edits: list[Edit] = []
        self.is_recording = True
        self._source = source

    def record(self, method: str, arguments: Sequence[Any], named: dict[str, Any]) -> Any:
        """Call the real method, and note which variables and constraints it made."""
        real_method = getattr(super(), method)
        if not self.is_recording:
            return real_method(*arguments, **named)
        # A generator is the user's code, and may add to the model too.
        arguments = [list(each) if isinstance(each, Iterator) else each for each in arguments]
        statement = self._source.running()
        if remedy := remedies.for_arguments(method, arguments):
            raise statement.refused(remedy)
        with self.one_edit(statement, method):
            result = real_method(*arguments, **named)
        hinted = list(self.proto.solution_hint.vars) if method == "add_hint" else []
        if hinted and hinted[-1] in hinted[:-1]:
            raise statement.refused(remedies.DUPLICATE_HINT)
        return result

    @contextmanager
    def one_edit(self, statement: Statement, method: str) -> Iterator[None]:
        """Note all that is added inside the block as one edit. One method may call another."""
        fields = (self.proto.variables, self.proto.constraints, self.proto.assumptions)
        starts = [len(each) for each in fields]
        was_recording, self.is_recording = self.is_recording, False
        try:
            yield
        finally:
            self.is_recording = was_recording
        variables, constraints, assumptions = map(range, starts, map(len, fields), strict=True)
        self.edits.append(Edit(statement, method, variables, constraints, assumptions))


def _recorded(method: str) -> Callable[..., Any]:
    @wraps(getattr(CpModel, method))
    def record_call(self: RecordingModel, *arguments: Any, **keywords: Any) -> Any:
        return self.record(method, arguments, keywords)

    return record_call


# CpModel derives its other spellings, such as AddBoolXOr, from these.
for _method in dir(CpModel):
    if _method.startswith(("add", "new_", "minimize", "maximize")):
        setattr(RecordingModel, _method, _recorded(_method))


@dataclass(eq=False)
class Recording:
    """What a user's function added to a scratch model."""

    call: Call
    model: RecordingModel
    guard: Guard
    given: list[IntVar]  # the scratch model's copies of the call's variables
    first_own: int  # the index of the first variable that the function made
    arguments: Sequence[object] = ()  # what it was given, as it left them
    assignments: list[Assignment] = field(default_factory=list)
    result: object = None  # what the function returned
    returned: list[IntVar] = field(default_factory=list)  # a formulation's result, as variables
    text: str = ""  # all that it added except variables, in the text format of CP-SAT's protos
    # A variable whose domain it changed gets a constraint instead. These are their indices.
    narrowings: dict[int, int] = field(default_factory=dict)

    def serves(self, call: Call) -> bool:
        """Tell whether this recording can stand for the call.

        A function may read the domains, so they must be no wider than the ones that it saw.
        """
        if call.key != self.call.key or len(call.given) != len(self.given):
            return False
        pairs = zip(call.given, self.given, strict=True)
        return all(now.domain.is_included_in(then.domain) for now, then in pairs)

    def restate(self) -> dict[Edit, Edit]:
        """Put each constraint that CP-SAT would get wrong in a safe form, by a further edit."""
        further = {}
        for edit in [edit for edit in self.model.edits if edit.method in restating.OF_METHODS]:
            with self.model.one_edit(edit.statement, "restate"):
                constraint = self.model.proto.constraints[edit.constraints[-1]]
                restating.OF_METHODS[edit.method](self.model, constraint)
            further[edit] = self.model.edits[-1]
        if further:
            self.text = _without_variables(self.model)
        return further

    def meaning(self) -> list[str]:
        """Return what it added, in a form that leaves out names and order."""
        own = list(self.model.proto.variables)[self.first_own :]
        domains = [str(list(variable.domain)) for variable in own]
        ignored_prefixes = ("name:", "#")  # a comment gives the size of the proto, with its names
        lines = [
            line
            for line in self.text.splitlines()
            if not line.lstrip().startswith(ignored_prefixes)
        ]
        return sorted(domains + lines)


class Rerun(NamedTuple):
    """The result of a further call of a user's function, under a guard that checks it."""

    recording: Recording | None  # None if the function raised `error`
    output: str  # what it printed
    error: Exception | None = None


type CallAgain = Callable[[NewGuard], Rerun]


def record(
    code: UserCode, call: Call, target: CpModel, clock: Clock, new_guard: NewGuard = Guard
) -> Recording:
    """Call the function on a model that has the target's variables and none of its constraints."""
    clock.check()
    model = RecordingModel(code.source)
    model.proto.variables.extend(list(target.proto.variables))
    given = [model.get_int_var_from_proto_index(variable.index) for variable in call.given]
    guard = new_guard(code.source, given, call.are_different)
    recording = Recording(call, model, guard, given, first_own=len(model.proto.variables))

    def note(old: object, new: object) -> None:
        recording.assignments.append(Assignment(code.source.running(), old, new))

    recording.arguments = call.arguments(model, list(given))
    if given:  # a formulation's own arguments are free to change
        recording.arguments = wrap_lists(list(recording.arguments), guard.reject, note)
    with guard.watching(), stopping_at(clock, code.source, code.__name__):
        recording.result = code(model, *recording.arguments)
    model.is_recording = False

    # Domains are ours to set again later, so a change to one has to become a constraint.
    for copy, original in zip(given, call.given, strict=True):
        if copy.domain.flattened_intervals() != original.domain.flattened_intervals():
            constraint = model.add_linear_expression_in_domain(copy, copy.domain)
            recording.narrowings[copy.index] = constraint.index
            copy.domain = original.domain
    if call.read_result:
        recording.returned = call.read_result(model, recording.result)
    recording.text = _without_variables(model)
    return recording


def _without_variables(model: CpModel) -> str:
    proto = CpModelProto()
    proto.copy_from(model.proto)
    proto.variables.clear()
    return str(proto)
