"""Refusing what CP-SAT rejects, or would compute in another way than Python."""

from bisect import bisect_left
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr

from cpsolve.run import Clock, Report
from cpsolve.solver.sat import Solver, Tuning
from cpsolve.solver.scopes import without
from cpsolve.usercode import remedies
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.recording import Edit, Recording
from cpsolve.usercode.restating import ends_of, expression_of, literal_of


class Operand(NamedTuple):
    """A part of a % or a // that its domains allow to be negative. CP-SAT rounds toward zero."""

    edit: Edit
    value: LinearExpr
    conditions: list[Any]  # the literals of its `only_enforce_if`
    message: str


def restate_and_check(code: UserCode, recording: Recording, clock: Clock) -> None:
    model = recording.model
    if model.has_objective():
        setters = [edit.statement for edit in model.edits if edit.method.endswith("imize")]
        raise (setters[0] if setters else code.definition).refused(remedies.OBJECTIVE)
    operands = [operand for edit in model.edits for operand in _doubtful_operands(model, edit)]
    further = recording.restate()
    _check_validity(code, recording)

    for position, operand in enumerate(operands):
        # A division that is still in doubt may not vouch for itself or for another.
        edits = [edit for each in operands[position:] for edit in (each.edit, further[each.edit])]
        trial = without(model, [index for edit in edits for index in edit.constraints])
        if recording.call.are_different:
            trial.add_all_different(recording.given)
        trial.add_bool_and(operand.conditions)
        trial.add(operand.value < 0)
        if Solver(clock, Report(), code).tuned(Tuning(presolve=True)).solve(trial):
            raise operand.edit.statement.refused(operand.message)


def _doubtful_operands(model: CpModel, edit: Edit) -> list[Operand]:
    """Return the parts of a % or a // whose sign matters, and can be negative."""
    if edit.method not in ("add_modulo_equality", "add_division_equality"):
        return []
    constraint = model.proto.constraints[edit.constraints[-1]]
    is_modulo = constraint.has_int_mod()
    parts = constraint.int_mod if is_modulo else constraint.int_div
    dividend, divisor = parts.exprs
    if ends_of(model, divisor) == (0, 0):
        raise edit.statement.refused(remedies.ZERO_DIVISOR)
    operands = [(divisor, remedies.NEGATIVE_DIVISOR)]
    if not is_modulo:
        operands.append((dividend, remedies.NEGATIVE_DIVISION))
    elif ends_of(model, parts.target) != (0, 0):  # a remainder of 0 is the same either way
        operands.append((dividend, remedies.NEGATIVE_MODULO))
    conditions = [literal_of(model, literal) for literal in constraint.enforcement_literal]
    return [
        Operand(edit, expression_of(model, operand), conditions, message)
        for operand, message in operands
        if ends_of(model, operand)[0] < 0
    ]


def _check_validity(code: UserCode, recording: Recording) -> None:
    """Refuse the first part that CP-SAT rejects, if there is one."""
    model = recording.model

    def is_invalid_after(edit: Edit) -> bool:
        so_far = CpModel()
        so_far.proto.variables.extend(list(model.proto.variables))
        # A restated constraint may use later variables, so they stay, with a harmless domain.
        for index in range(edit.variables.stop, len(model.proto.variables)):
            so_far.get_int_var_from_proto_index(index).domain = Domain(1, 1)
        so_far.proto.constraints.extend(list(model.proto.constraints)[: edit.constraints.stop])
        return bool(so_far.validate())

    if reason := model.validate():
        later = model.edits[bisect_left(model.edits, True, key=is_invalid_after) :]
        statement = later[0].statement if later else code.definition
        raise statement.refused(remedies.for_invalid(reason))
