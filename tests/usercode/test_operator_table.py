"""Every operator and common builtin on every operand type, as a rule and on integers.

The two results agree for each square, or the rule is rejected.
"""

import linecache
from functools import cache
from itertools import product

import numpy as np
import pytest
from ortools.sat.python.cp_model import BoundedLinearExpression, FlatFloatExpr, LinearExpr

from cpsolve import InputError, magic
from tests.depth import sample_cases
from tests.usercode.random_rules import Bit

# `a`, `b` and `c` are the first row, and the Boolean `p` is true if and only if a > 1.
OPERANDS = [
    *["a", "b", "(a + c)", "p", "(~p)", "(a > 1)", "(b == 1)"],
    *["x[0]", "[a, b]", "(a, b)", "{a, b}", "{a: 1}", "np.array([a, b])", "str(a)", "f'{a}{b}'"],
    *["2", "True", "'2'", "[2, 7]", "(2, 7)", "{2, 7}", "{2: 7}", "{(2, 7)}"],
]
OPERATORS = [
    *["+", "-", "*", "/", "//", "%", "**", "@", "<<", ">>", "&", "|", "^"],
    *["==", "!=", "<", "<=", ">", ">=", "in", "not in", "and", "or"],
]
BINARY_TEMPLATES = [
    *(f"{{}} {operator} {{}}" for operator in OPERATORS),
    *["({})[{}]", "({}).count({})", "({}).index({})", "({}).get({})", "({}).isdisjoint({})"],
    *["min({}, {})", "max({}, {})", "divmod({}, {})", "pow({}, {})", "list(zip({}, {}))"],
    *["{} if {} else 0", "len({{{}, {}}})", "[{}].count({})"],
]
UNARY_FUNCTIONS = (
    "abs all any bin bool chr complex dict.fromkeys float format frozenset hash hex int len list "
    "max min range repr round set sorted str sum tuple np.sum np.unique np.sort np.prod"
)
UNARY_TEMPLATES = [
    *(f"{function}({{}})" for function in UNARY_FUNCTIONS.split()),
    *[
        "-{}",
        "+{}",
        "not {}",
        "list(reversed({}))",
        "list(enumerate({}))",
        "list(filter(None, {}))",
    ],
    *["len(str({}))", "'%s' % ({},) == '2'", "''.join(map(str, {})) == '27'", "{} is None"],
]
NUMBER_SETS = {"distinct": tuple(range(1, 10)), "repeats": (0, 0, 0, 1, 1, 1, 2, 2, 2)}

SOURCE = """\
def evaluate_expression(x, p):
    a, b, c = x[0]
    return {expression}
"""


@cache
def get_squares(numbers):
    return list(magic.solutions(numbers, method="dfs"))


def compile_expression(expression):
    source, file = SOURCE.format(expression=expression), f"<{expression}>.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace = {"np": np}
    exec(compile(source, file, "exec"), namespace)
    return namespace["evaluate_expression"]


def substitute_values(result, values):
    """Return `result` with each expression in it evaluated. `values` is by variable index."""

    def compute_sum(linear):
        terms = zip(linear.coeffs, linear.vars, strict=True)
        return linear.offset + sum(weight * values[variable.index] for weight, variable in terms)

    match result:
        case BoundedLinearExpression():
            return result.bounds.contains(compute_sum(result))
        case LinearExpr():
            return compute_sum(FlatFloatExpr(result))
        case np.ndarray():
            return "array", substitute_values(result.tolist(), values)
        case dict():
            return dict(substitute_values(list(result.items()), values))
        case list():
            return [substitute_values(item, values) for item in result]
        case tuple() | set() | frozenset():
            return type(result)(substitute_values(item, values) for item in result)
    return result


def check_expression(expression, numbers):
    """Assert that the rule agrees with integers, and return whether it was accepted."""
    evaluate_expression = compile_expression(expression)
    calls = []

    def rules(model, x):
        p = model.new_bool_var("p")
        model.add(x[0][0] > 1).only_enforce_if(p)
        model.add(x[0][0] <= 1).only_enforce_if(~p)
        result = evaluate_expression(x, p)
        calls.append(([variable.index for variable in [*x[0], p]], result))
        if isinstance(result, bool | BoundedLinearExpression):
            model.add(result)

    try:
        actual_squares = list(magic.solutions(numbers, rules=rules))
    except InputError, TypeError, NotImplementedError, AttributeError, LookupError, ValueError:
        return False
    except ZeroDivisionError:
        return False
    indices, symbolic_result = calls[0]
    is_constraint = isinstance(symbolic_result, bool | BoundedLinearExpression)
    for square in get_squares(numbers):
        p = Bit(square.rows[0][0] > 1)
        expected = evaluate_expression([list(row) for row in square.rows], p)
        values = dict(zip(indices, [*square.rows[0], p], strict=True))
        actual = substitute_values(symbolic_result, values)
        assert actual == substitute_values(expected, {}), f"{expression} on {square.rows[0]}"
        assert (square in actual_squares) == (not is_constraint or bool(expected)), expression
    return True


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("numbers", NUMBER_SETS.values(), ids=NUMBER_SETS)
@pytest.mark.parametrize("template", [*UNARY_TEMPLATES, *BINARY_TEMPLATES])
def test_expression_agrees_with_integers_or_is_rejected(template, numbers):
    operand_lists = list(product(OPERANDS, repeat=template.count("{}")))
    if template in BINARY_TEMPLATES:
        operand_lists = sample_cases(operand_lists, step=15)
    # Python does not specify the iteration order of a set.
    is_ordered = template.startswith(("list(", "tuple("))
    for operands in operand_lists:
        if not (is_ordered and "{a, b}" in operands):
            check_expression(template.format(*operands), numbers)


@pytest.mark.parametrize(
    "expression",
    [
        "a + b",
        "(a + c) <= b",
        "p - a",
        "a in [a, b]",
        "c in {a, b}",
        "{a: 1}[a]",
        "(a > 0) == True",
    ],
)
def test_linear_and_decidable_expressions_are_accepted(expression):
    assert check_expression(expression, NUMBER_SETS["distinct"])
