"""Adding a user's function to a model: record it, check it, and paste the recording.

One input may need many models. They all get the same recording, so the function is not called
again for each.
"""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from ortools.sat.python.cp_model import CpModel, FlatIntExpr, IntVar, LinearExpr

from cpsolve.errors import InputError, SolverError
from cpsolve.run import Clock
from cpsolve.solver.scopes import INTERVAL_FIELD, VARIABLE_FIELD
from cpsolve.text.phrases import quoted
from cpsolve.usercode import inspection, lint, lost, remedies
from cpsolve.usercode.confining import quietly
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.guard import values_of
from cpsolve.usercode.hash_probing import HashRecorder, check_lookups
from cpsolve.usercode.recording import Call, NewGuard, Recording, Rerun, record
from cpsolve.usercode.source import Slip, Statement, collect_called_functions
from cpsolve.usercode.string_tracking import check_string_conversions

MOST_FORMULATIONS = 16  # recordings that are kept; digit makes one for each candidate


def add(code: UserCode, call: Call, model: CpModel, clock: Clock) -> list[IntVar]:
    """Add the function's constraints to the model, and return a formulation's variables."""
    recording = next((each for each in code.recordings if each.serves(call)), None)
    if recording is None:
        recording = _checked_recording(code, call, model, clock)
        code.recordings.insert(0, recording)
        if not call.given:
            del code.recordings[MOST_FORMULATIONS:]
    return paste(recording, call, model)


def _checked_recording(code: UserCode, call: Call, model: CpModel, clock: Clock) -> Recording:
    recording = record(code, call, model, clock)
    lost.check_call(code, recording)

    # A digit formulation is called for thousands of candidates, and mostly runs the same lines.
    lines = frozenset(edit.statement for edit in recording.model.edits)
    if call.given or lines not in code.checked:
        _check_further_calls(code, recording, model, clock)
        code.checked.add(lines)
    lost.check(recording)
    inspection.restate_and_check(code, recording, clock)
    return recording


def _check_further_calls(code: UserCode, first: Recording, model: CpModel, clock: Clock) -> None:
    """Lint the function, and reject it if it is not repeatable or reads a hash or a string."""

    def call_again(create_guard: NewGuard) -> Rerun:
        with quietly() as output:
            try:
                recording = record(code, first.call, model, clock, create_guard)
            except Slip:
                raise
            except Exception as error:
                clock.check()
                return Rerun(None, "", error)
            return Rerun(recording, output.getvalue().decode(errors="replace"))

    called: dict[CodeType, None] = {}
    with collect_called_functions(called):
        second = call_again(HashRecorder).recording
    definitions = [code.definition, *map(code.source.find_definition, called)]
    lint.check_definitions(code.source, definitions)
    if second is None or second.meaning() != first.meaning():
        raise code.definition.refused(remedies.NOT_REPEATABLE)
    if second.guard.has_string_conversion:
        check_string_conversions(first, definitions, call_again)
    assert isinstance(second.guard, HashRecorder)
    check_lookups(first, second.guard, call_again)


@dataclass
class Places:
    """The statement of a user's code that made each part of a model, by the part's index."""

    variables: dict[int, Statement] = field(default_factory=dict)
    constraints: dict[int, Statement] = field(default_factory=dict)
    assumptions: dict[int, Statement] = field(default_factory=dict)
    rules: int = 0  # how many constraints came from rules, and not from a formulation


_PLACES: WeakKeyDictionary[CpModel, Places] = WeakKeyDictionary()


def places(model: CpModel) -> Places:
    return _PLACES.setdefault(model, Places())


def paste(recording: Recording, call: Call, model: CpModel) -> list[IntVar]:
    """Add to the model what was recorded, and return its variables for a formulation's result."""
    proto = model.proto
    first_constraint = len(proto.constraints)
    first_assumption = len(proto.assumptions)

    moved = {old.index: new.index for old, new in zip(recording.given, call.given, strict=True)}
    recorded = recording.model.proto.variables
    for index in range(recording.first_own, len(recorded)):
        moved[index] = len(proto.variables)
        proto.variables.append(recorded[index])

    def renumber_variable(match: re.Match[str]) -> str:
        old = int(match[3])
        # CP-SAT writes the negation of Boolean i as -i - 1, which is ~i.
        new = moved.get(old, old) if old >= 0 else ~moved.get(~old, ~old)
        return f"{match[1]}{match[2]}: {new}"

    def renumber_interval(match: re.Match[str]) -> str:
        return f"{match[1]}{match[2]}: {first_constraint + int(match[3])}"

    text = VARIABLE_FIELD.sub(renumber_variable, recording.text)
    if not proto.merge_text_format(INTERVAL_FIELD.sub(renumber_interval, text)):
        raise SolverError("CP-SAT could not read back the constraints that it wrote")

    made_at = places(model)
    for edit in recording.model.edits:
        for index in edit.variables:
            made_at.variables[moved[index]] = edit.statement
        for index in edit.constraints:
            made_at.constraints[first_constraint + index] = edit.statement
        for index in edit.assumptions:
            made_at.assumptions[first_assumption + index] = edit.statement
    for variable, index in recording.narrowings.items():
        if statement := recording.guard.narrowed.get(variable):
            made_at.constraints[first_constraint + index] = statement
    if call.given:
        for index in range(first_constraint, len(proto.constraints)):
            made_at.rules += 1
            constraint = proto.constraints[index]
            constraint.name = constraint.name or f"rule {made_at.rules}"
    return [model.get_int_var_from_proto_index(moved[each.index]) for each in recording.returned]


def listed(who: str, result: object, length: int, what: str) -> list[Any]:
    """Return the result as a list, or raise an InputError if it does not have this length."""
    if isinstance(result, CpModel):
        raise InputError(f"{who}: {remedies.RETURNED_MODEL}; expected {length} {what}")
    items = list(result) if isinstance(result, Iterable) else []
    if len(items) != length:
        found = len(items) if items else quoted(result)
        raise InputError(f"{who}: expected it to return {length} {what}, found {found}")
    return items


def as_variable(model: CpModel, expression: Any, name: str, who: str = "") -> IntVar:
    """Return a variable that equals the expression, which may be linear or just an integer."""
    if isinstance(expression, IntVar):
        if expression.model_proto is not model.proto:
            raise InputError(f"{who}: {remedies.OWN_MODEL}")
        return expression
    try:
        if not isinstance(expression, LinearExpr):
            return model.new_constant(operator.index(expression))
        flat = FlatIntExpr(expression)
    except TypeError:
        found = quoted(expression)
        raise InputError(f"{who}: expected a variable for {name}, found {found}") from None
    values = values_of(flat)
    variable = model.new_int_var(values.min(), values.max(), name)
    model.add(variable == expression).with_name(f"value of {name}")
    return variable
