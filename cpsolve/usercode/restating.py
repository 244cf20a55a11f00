"""Restating the constraints that CP-SAT rejects or gets wrong, in forms that it gets right.

tests/usercode/random_rules.py finds such faults, and each has a case in test_restating.py.
"""

from typing import Any

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr


def ends_of(model: CpModel, expression: Any) -> tuple[int, int]:
    """Return the least and the greatest value of a linear expression in a proto."""
    low = high = getattr(expression, "offset", 0)
    for index, coefficient in zip(expression.vars, expression.coeffs, strict=True):
        values = [coefficient * end for end in model.proto.variables[index].domain]
        low += min(values)
        high += max(values)
    return low, high


def _exclude_zero_divisor(model: CpModel, constraint: Any) -> None:
    """Replace a divisor whose domain contains 0, which CP-SAT rejects, with a positive variable.

    As in Python, where it would raise, a division by 0 is never true.
    """
    _, divisor = (constraint.int_mod if constraint.has_int_mod() else constraint.int_div).exprs
    min_divisor, max_divisor = ends_of(model, divisor)
    if min_divisor > 0:
        return
    conditions = [literal_of(model, literal) for literal in constraint.enforcement_literal]
    positive_divisor = model.new_int_var(1, max(1, max_divisor), "divisor")
    model.add(positive_divisor == expression_of(model, divisor)).only_enforce_if(conditions)
    _replace(divisor, positive_divisor)


def _empty_range(model: CpModel, constraint: Any) -> None:
    """State a sum that has no allowed value as False. With no variables, it would pass for True."""
    is_of_a_number = constraint.has_bool_and() or constraint.has_bool_or()
    if not is_of_a_number and not constraint.linear.domain:
        conditions = [literal_of(model, literal) for literal in constraint.enforcement_literal]
        model.add(False).only_enforce_if(conditions)


OF_METHODS = frozendict(
    {
        "add_linear_constraint": _empty_range,
        "add_linear_expression_in_domain": _empty_range,
        "add_division_equality": _exclude_zero_divisor,
        "add_modulo_equality": _exclude_zero_divisor,
    }
)


def literal_of(model: CpModel, literal: int) -> Any:
    """Return the literal that a proto writes as i, or as ~i for the negation of Boolean i."""
    boolean = IntVar(model.proto, max(literal, ~literal))
    return boolean if literal >= 0 else ~boolean


def expression_of(model: CpModel, expression: Any) -> LinearExpr:
    variables = [IntVar(model.proto, index) for index in expression.vars]
    return LinearExpr.weighted_sum(variables, list(expression.coeffs)) + int(expression.offset)


def _replace(expression: Any, variable: IntVar) -> None:
    expression.vars.clear()
    expression.vars.append(variable.index)
    expression.coeffs.clear()
    expression.coeffs.append(1)
    expression.offset = 0
