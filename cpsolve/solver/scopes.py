"""What a model says about its variables: their domains, and the scope of each constraint."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel
from ortools.sat.python.cp_model_helper import ConstraintProto

# The fields of cp_model.proto that hold the index of a variable, or of an interval constraint.
VARIABLE_FIELD = re.compile(
    r"^( *)(vars|literals|enforcement_literal|active_literals|assumptions|f_direct|f_inverse)"
    r": (-?\d+)$",
    re.MULTILINE,
)
INTERVAL_FIELD = re.compile(r"^( *)(intervals|x_intervals|y_intervals): (\d+)$", re.MULTILINE)

type Domains = list[
    list[int]
]  # for each variable, the ends of its spans: [1, 3, 7, 7] is {1, 2, 3, 7}


class Group(NamedTuple):
    """Constraints that belong together, because they share variables that are not shown."""

    constraints: list[int]
    variables: set[int]


def domains_of(model: CpModel) -> Domains:
    return [list(variable.domain) for variable in model.proto.variables]


def scope_of(model: CpModel, constraint: int) -> set[int]:
    """Return the indices of the variables in the constraint that has this index."""
    text = str(model.proto.constraints[constraint])
    literals = [int(match[3]) for match in VARIABLE_FIELD.finditer(text)]
    scope = {literal if literal >= 0 else ~literal for literal in literals}
    for match in INTERVAL_FIELD.finditer(text):
        scope |= scope_of(model, int(match[3]))
    return scope


def groups_of(model: CpModel, shown: Collection[int]) -> list[Group]:
    """Return the constraints in groups, in their order in the model. Most groups have just one."""
    groups: list[Group] = []
    for i, constraint in enumerate(model.proto.constraints):
        if constraint.has_interval():  # it is a part of the constraints that name it
            continue
        variables = scope_of(model, i)
        hidden = {variable for variable in variables if variable not in shown}
        linked = [group for group in groups if not group.variables.isdisjoint(hidden)]
        if not linked:
            groups.append(Group([i], variables))
            continue
        first, *others = linked
        for other in others:
            groups.remove(other)
        for other in [*others, Group([i], variables)]:
            first.constraints.extend(other.constraints)
            first.variables.update(other.variables)
    return groups


def with_only(model: CpModel, kept: Collection[int]) -> CpModel:
    constraints = enumerate(model.proto.constraints)
    others = {i for i, constraint in constraints if not constraint.has_interval()} - set(kept)
    return without(model, others)


def without(model: CpModel, indices: Collection[int]) -> CpModel:
    """Return a copy without these constraints. The others keep their indices."""
    rest = model.clone()
    for i in indices:
        rest.proto.constraints[i].copy_from(ConstraintProto())
    return rest


def assumptions_to_constraints(model: CpModel) -> range:
    """Replace each assumption with a constraint, and return the indices of those constraints."""
    first = len(model.proto.constraints)
    for literal in model.proto.assumptions:
        constraint = model.proto.constraints.add()
        constraint.name = "assumption"
        constraint.bool_and.literals.append(literal)
    model.clear_assumptions()
    return range(first, len(model.proto.constraints))
