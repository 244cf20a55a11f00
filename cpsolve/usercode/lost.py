"""Refusing a statement whose rule is certain never to reach the model, or never to count there."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    Domain,
    FlatIntExpr,
    LinearExpr,
)

from cpsolve.solver.scopes import VARIABLE_FIELD
from cpsolve.text.phrases import printable
from cpsolve.usercode import remedies
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.recording import Recording
from cpsolve.usercode.restating import ends_of
from cpsolve.usercode.source import Statement

LARGEST = 2**62


def check_call(code: UserCode, recording: Recording) -> None:
    """Refuse a rule that the function returned, or that it stated with `=`."""
    result = recording.result
    returns = [node for node in code.definition.nodes if isinstance(node, ast.Return)]
    returning = (
        code.source.locate(code.definition, returns[0]) if len(returns) == 1 else code.definition
    )
    if any(isinstance(item, BoundedLinearExpression) for item in _items(result)):
        raise returning.refused(remedies.NEVER_ADDED)
    if isinstance(result, Iterator) and not recording.call.read_result:
        raise returning.refused(remedies.NEVER_RUN)

    for statement, old, new in recording.assignments:
        if isinstance(old, list) and _variables_in(new):
            continue  # a row may be cut or turned round
        # A swap loses no variable, and nor does `row[j] = row[j] - 1`.
        if new is not None and not _variables_in(old) <= _variables_in([new, recording.arguments]):
            raise statement.refused(remedies.ASSIGNED)


def _items(value: object) -> list[Any]:
    """Return all that is in nested lists, such as the cells of `x`."""
    if isinstance(value, list | tuple):
        return [item for each in value for item in _items(each)]
    return [value]


def _variables_in(value: object) -> set[int]:
    """Return the indices of the variables in nested lists, even of those that are inside sums."""
    sums = [item for item in _items(value) if isinstance(item, LinearExpr) and item.is_integer()]
    return {variable.index for each in sums for variable in FlatIntExpr(each).vars}


# Refusing a statement whose constraints the solver may always switch off. A literal is locked if
# making it false can break a constraint. One that is not locked can always be false, and then the
# constraints that it enforces say nothing. Nor do they lock anything.


def check(recording: Recording) -> None:
    switches = _switches(recording)
    made_by: dict[Statement, list[int]] = defaultdict(list)
    for edit in recording.model.edits:
        made_by[edit.statement] += edit.constraints
    lost = {
        constraint: statement
        for statement, constraints in made_by.items()
        if all(each in switches for each in constraints)
        for constraint in constraints
    }
    for constraint, literal in switches.items():
        if constraint in lost:
            name = printable(recording.model.proto.variables[max(literal, ~literal)].name)
            raise lost[constraint].refused(remedies.for_switch(name, is_negated=literal < 0))


def _switches(recording: Recording) -> dict[int, int]:
    """Return the constraints that can always be off, each with the literal that can be false."""
    model = recording.model
    enforced: dict[int, list[int]] = defaultdict(list)  # by literal; CP-SAT writes "not i" as ~i
    for index, constraint in enumerate(model.proto.constraints):
        for literal in constraint.enforcement_literal:
            enforced[literal].append(index)
    if not enforced:
        return {}
    locked_by = [_locked_by(model, index) for index in range(len(model.proto.constraints))]
    locks = Counter(literal for literals in locked_by for literal in literals)
    locks.update(model.proto.assumptions)
    returned = {variable.index for variable in recording.returned}

    def is_free(literal: int) -> bool:
        variable = max(literal, ~literal)
        is_own = variable >= recording.first_own and variable not in returned
        is_open = list(model.proto.variables[variable].domain) == [0, 1]
        return literal in enforced and not locks[literal] and is_own and is_open

    switches: dict[int, int] = {}
    free = list(filter(is_free, list(enforced)))
    for literal in free:  # this list grows
        for index in enforced[literal]:
            if index not in switches:
                switches[index] = literal
                locks.subtract(locked_by[index])
                free += filter(is_free, locked_by[index])
    return switches


def _locked_by(model: CpModel, index: int) -> set[int]:
    """Return the literals that can break this constraint by turning false."""
    constraint = model.proto.constraints[index]
    if constraint.has_bool_or():
        locked = set(constraint.bool_or.literals)
    elif constraint.has_bool_and():
        locked = set(constraint.bool_and.literals)
    elif constraint.has_at_most_one():
        locked = {~literal for literal in constraint.at_most_one.literals}
    elif constraint.has_linear():
        locked = _locked_by_sum(model, constraint.linear)
    else:
        fields = VARIABLE_FIELD.findall(str(constraint))
        used = {int(literal) for _, field, literal in fields if field != "enforcement_literal"}
        locked = used | {~literal for literal in used}
    return locked | {~literal for literal in constraint.enforcement_literal}


def _locked_by_sum(model: CpModel, linear: Any) -> set[int]:
    low, high = (max(-LARGEST, min(end, LARGEST)) for end in ends_of(model, linear))
    allowed = Domain.from_flat_intervals(list(linear.domain)).intersection_with(Domain(low, high))
    is_one_span = len(allowed.flattened_intervals()) == 2
    may_fall = is_one_span and allowed.min() == low
    may_rise = is_one_span and allowed.max() == high
    locked = set()
    for variable, weight in zip(linear.vars, linear.coeffs, strict=True):
        adding = variable if weight > 0 else ~variable  # the sum falls if this turns false
        if not may_fall:
            locked.add(adding)
        if not may_rise:
            locked.add(~adding)
    return locked
