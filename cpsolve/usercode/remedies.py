"""What Python did with a line of rules or of a formulation, and what to write instead."""

import ast
import math
import re
from collections.abc import Sequence
from itertools import chain
lazy from difflib import get_close_matches

from cpsolve.text.phrases import printable
from cpsolve.usercode.source import Statement

_TIE = (
    "make b = model.new_bool_var('b'), and tie it both ways: "
    "model.add(condition).only_enforce_if(b), model.add(opposite).only_enforce_if(~b)"
)
_IF = f"for a condition, {_TIE}; then write model.add(rule).only_enforce_if(b)"
_COUNT = f"to count, for each condition {_TIE}; then use the sum of these Booleans"
_EITHER = (
    "give each part its own b = model.new_bool_var('b') with "
    "model.add(part).only_enforce_if(b), and then give all the Booleans to model.add_bool_or"
)
_AMONG = (
    "to allow only some values, write model.add_allowed_assignments([a], [[1], [2]]); "
    "to forbid a value, write model.add(a != value)"
)
_WHICH = (
    "to ask which variable it is, write `a is b`, or any(a is b for b in cells), "
    "and key a dict by cell.index"
)
_NEW = "a new variable whose domain holds every result"
_REMAINDER = "for a % m == r, write model.add_modulo_equality(0, a - r, m), with r from 0 to m - 1"
_QUOTIENT = "for a // m == q, write model.add_linear_constraint(a - m * q, 0, m - 1)"
_EXPRESSIONS = ("IntVar", "NotBooleanVariable", "IntAffine", "SumArray", "FlatIntExpr")

NEVER_ADDED = "Python makes this comparison, but it never reaches the model; write model.add(...)"
ASSIGNED = (
    "`=` only replaced the variable in Python's list, and the model never heard of it; "
    "write model.add(variable == value)"
)
NEVER_RUN = "this waits for a loop to run it, and none does; call model.add(...) in a plain loop"
ADD_OR_ADD = f"Python runs only the first call of this `or`; {_EITHER}"
OWN_MODEL = "a CpModel of your own is never solved; add to the `model` that the function is given"
RETURNED_MODEL = "return the variables, not the model"
OBJECTIVE = "it sets an objective, but cpsolve supplies that; state constraints only"
NOT_REPEATABLE = (
    "this function adds other constraints when it is called again, so something keeps its state "
    "from the earlier call; make all that it changes inside the function, the same way each time"
)
IS_A_NUMBER = "`is` never looks at a value; write `==` or `!=`"
ONE_NUMBER = f"Python keeps only one part of `{{written}}`; {_AMONG}"
COMPARISON_AS_VALUE = f"a comparison is not a variable; to use b in its place, {_TIE}"
STRING = (
    "Python asks for the digits of a variable, but it has no value yet, so its string is only for "
    "a name or for print; use arithmetic, as in 100 * a + b == 1514, or a.name to get its name"
)
_INDEX_AS_KEY = "to use a variable as a key, write a.index"
OVERFLOW = "the numbers here can pass what 64 bits hold; use smaller domains"
DUPLICATE_HINT = "this variable already has a hint; call add_hint once for each variable"
ZERO_DIVISOR = "the divisor is always 0; divide by a positive number"
NEGATIVE_DIVISOR = (
    "the divisor can be negative, and then CP-SAT does not divide as Python does; require that it "
    "is positive with model.add(divisor >= 1), or, for an exact quotient, write "
    "model.add_multiplication_equality(dividend, quotient, divisor)"
)
NEGATIVE_MODULO = (
    "the dividend can be negative, and then CP-SAT's remainder is negative too: -3 mod 2 is -1, "
    f"but Python's -3 % 2 is 1; {_REMAINDER}"
)
NEGATIVE_DIVISION = (
    "the dividend can be negative, and then CP-SAT rounds up: -3 / 2 is -1, but Python's -3 // 2 "
    f"is -2; {_QUOTIENT}"
)


def for_switch(name: str, is_negated: bool) -> str:
    """Return the cause and the remedy for a rule whose condition can always be false."""
    value = "true" if is_negated else "false"
    other_case = f"{'' if is_negated else '~'}{name if name.isidentifier() else 'b'}"
    which = name if name.isidentifier() else "its Boolean b"
    return (
        f"{which} can always be {value}, so the solver may switch this rule off; tie it both ways "
        f"with model.add(opposite).only_enforce_if({other_case}), or require one of several "
        "conditions with model.add_bool_or"
    )


def for_question(question: str, statement: Statement, asks_identity: bool) -> str:
    """Return the cause and the remedy for a statement that needs the values of variables."""
    cause = f"Python asks {question}, but the variables have no values yet"
    has_key = statement.has(ast.Dict, ast.DictComp) or statement.calls("dict", "fromkeys")
    if asks_identity and has_key and not statement.has(ast.Compare):
        return f"{cause}; {_WHICH}"
    remedy = f"{cause}; {_instead_of(statement)}"
    return f"{remedy}; {_WHICH}" if asks_identity else remedy


def get_lookup_hint(statement: Statement) -> str:
    """Return the cause and the hint for a lookup whose result cannot be determined."""
    cause = "Python asks for the hash of a variable, but the variables have no values yet"
    return f"{cause}; {_instead_of(statement)}; {_INDEX_AS_KEY}"


def get_list_comparison_hint(other_type: str) -> str:
    """Return the cause and the hint for `==` or `!=` between a list and an `other_type`."""
    return (
        f"a list never equals a value of type {other_type}, so this comparison is constant; in "
        "holds, compare it with a list such as [2, 7, 6]; in rules, write "
        "model.add_allowed_assignments(row, [(2, 7, 6)]) or add_forbidden_assignments; "
        "to compare its sum, write sum(row)"
    )


def _instead_of(statement: Statement) -> str:
    """Return what to write in place of the first construct of the statement that needs values."""
    filters = [node for node in statement.nodes if isinstance(node, ast.comprehension) and node.ifs]
    chains = [node for node in statement.nodes if isinstance(node, ast.Compare) and node.ops[1:]]
    if statement.calls("count", "Counter") or (filters and statement.calls("sum", "len")):
        return _COUNT
    if statement.calls("max", "min", "sorted", "sort"):
        return f"write model.add_max_equality(m, [a, b]), or add_min_equality, where m is {_NEW}"
    if filters or statement.has(ast.If, ast.IfExp, ast.While):
        return _IF
    if statement.has(ast.Or):
        return f"in place of `or`, {_EITHER}"
    if statement.calls("any"):
        return f"in place of any(...), {_EITHER}"
    if statement.has(ast.NotIn):
        return (
            "in place of `not in`, write model.add(a != b) for each b, or "
            "model.add_forbidden_assignments([a, b], [(1, 2)]) for tuples"
        )
    if statement.has(ast.In):
        return (
            "in place of `in`, write model.add_allowed_assignments([a], [[1], [2]]), or, among "
            "cells, model.add_element(model.new_int_var(0, len(cells) - 1, 'i'), cells, a)"
        )
    if statement.has(ast.Not):
        return "for a Boolean variable p, write ~p; for a comparison, write the opposite one"
    if chains or statement.has(ast.And) or statement.calls("all"):
        return "call model.add for each part"
    if statement.calls("set") or statement.has(ast.Set, ast.SetComp):
        return "for values that all differ, write model.add_all_different(cells)"
    if statement.has(ast.Dict, ast.DictComp) or not statement.has(ast.Compare):
        return f"to choose by a value, write model.add_element(index, values, target); {_IF}"
    if statement.has(ast.Eq):
        return (
            "if these are lists or arrays, add each pair by itself: "
            "for a, b in zip(left, right): model.add(a == b)"
        )
    if statement.has(ast.NotEq):
        return f"for lists that differ somewhere, each pair a != b is a part: {_EITHER}"
    return (
        "if these are arrays, call model.add for each pair; to put two lists in order, compare "
        "sums such as w * a + b < w * c + d, where w is larger than any difference of two items"
    )


def for_arguments(method: str, arguments: Sequence[object]) -> str | None:
    """Return what is wrong with a call of the model, where OR-Tools would not say it plainly."""
    if method == "new_int_var" and any(isinstance(n, float) and math.isinf(n) for n in arguments):
        return "a variable's bounds must be finite integers; give the largest value that it needs"
    first = type(arguments[0]).__name__ if arguments else ""
    if method == "add" and first in _EXPRESSIONS:
        return "model.add takes a comparison; for a Boolean variable p, write model.add(p == 1)"
    if method == "add" and len(arguments) > 1:
        return "model.add takes one constraint; call model.add for each part"
    if method.endswith("_assignments") and first in _EXPRESSIONS:
        return f"{method} takes a list of variables, and rows of values; write [a], [[1], [2]]"
    lists = [each for each in arguments if isinstance(each, list | tuple)]
    item_types = {type(item).__name__ for item in chain(arguments, *lists)}
    if "Constraint" in item_types:
        return f"{method} takes Booleans, but model.add(...) always requires its part; {_EITHER}"
    if method == "add_inverse" and item_types & set(_EXPRESSIONS) - {"IntVar"}:
        return (
            "add_inverse takes variables whose values start at 0, not expressions; for each one, "
            "make v = model.new_int_var(0, len(items) - 1, 'v'), and write model.add(v == a - 1)"
        )
    has_rows = any(isinstance(item, list | tuple) for each in lists for item in each)
    if method == "add_all_different" and has_rows:
        return (
            "add_all_different takes one flat list, but this list holds lists; "
            "write [item for row in rows for item in row]"
        )
    return None


def for_invalid(reason: str) -> str:
    """Return CP-SAT's reason for rejecting a model, without the proto that it quotes."""
    words = " ".join(reason.split())
    for pattern, message in OF_INVALID_MODELS:
        if re.search(pattern, words):
            return message
    before_proto = re.split(r"[:#(]| \w+ \{", words)[0].strip()
    return f"CP-SAT rejects this: {printable(before_proto)}"


OF_INVALID_MODELS = [
    ("has no domain|invalid domain", "this variable has no values; give its least value first"),
    ("overflow|kint64", OVERFLOW),
    ("^Demand", "a demand can be negative; give it a domain that starts at 0"),
    ("size of an? .*interval", "an interval's size can be negative; give it a domain from 0"),
]

_COMPARISON = "BoundedLinearExpression'"
_SLASH = "/ always gives a float, and CP-SAT takes only integers; for a whole quotient, write //"
_WHOLE_FLOAT = r"ortools.*Invoked with: .*\d\.0\b"
_FLOAT = (
    r"(?=.*(ortools|[Ll]inear|[Ll]iteral)).*"
    r"(Invoked with: .*\d\.\d|only accept integer|convert 'float')"
)

# What OR-Tools or Python said, and the remedy. The first that fits wins.
OF_ERRORS = {
    r"for \+=: '\w*Model'": "CP-SAT's model has no +=; write model.add(...)",
    "list indices must be .* not tuple": (
        "a list takes one index at a time; write x[i][j], or use numpy.array(x)"
    ),
    "between instances of ('list' and 'int'|'int' and 'list')": (
        "a list cannot be compared with a number; write sum(row), or call model.add for each cell"
    ),
    r"__(eq|ne|lt|le|gt|ge)__\(\): incompatible .*Invoked with: .*\), [(\[{]": (
        f"a variable cannot be compared with a whole list; for a row, write sum(row); {_AMONG}"
    ),
    "must be affine": (
        f"this constraint takes no sum; write model.add(s == a + b), where s is {_NEW}"
    ),
    r"CpModel\.add\('(list|ndarray)'\)": "model.add takes one constraint; call it in a loop",
    f"for unary ~: .*{_COMPARISON}": (
        "~ cannot negate a comparison; write the opposite one, such as a <= 3 for not a > 3"
    ),
    "for &: .*ortools": "& cannot join constraints; call model.add for each part",
    r"for \|: .*ortools": f"| cannot join constraints; {_EITHER}",
    "calling abs": f"abs is not linear; write model.add_abs_equality(d, a - b), where d is {_NEW}",
    "calling %|for %: .*ortools": f"% is not linear; {_REMAINDER}",
    "calling //|for //?: .*ortools": (
        f"division is not linear; for a / m == q, write model.add(a == m * q); {_QUOTIENT}"
    ),
    r"__r?mul__.*ortools|calling \*\*": (
        "a product of variables is not linear; write model.add_multiplication_equality(p, a, b), "
        f"where p is {_NEW}"
    ),
    _WHOLE_FLOAT: (
        "a whole number here is a float, such as 15.0, and CP-SAT takes only integers; write it "
        "with no point, and divide with //"
    ),
    _FLOAT: (
        "a number such as 0.5 or 2.0 is not an integer, and CP-SAT takes only integers; multiply "
        "both sides, as in 2 * a <= b for a <= 0.5 * b"
    ),
    r"for \^: .*ortools": (
        f"^ cannot join constraints; for each condition {_TIE}; then write model.add(b1 != b2)"
    ),
    r"BoundedLinearExpression['(]": COMPARISON_AS_VALUE,
    "unhashable type: 'ortools": f"a sum has no value yet, so it cannot be a key; {_AMONG}",
    "unsupported format string passed to ortools": STRING,
    "indices must be .*ortools": (
        "a variable cannot index a list; write model.add_element(index, values, target)"
    ),
}


# What to write for each method that OR-Tools has removed, by its name in lower case with no "_".
RENAMED_METHODS = frozendict(
    scalprod="LinearExpr.weighted_sum(variables, coefficients)",
    addprodequality="model.add_multiplication_equality(target, factors)",
    addsumconstraint="model.add_linear_constraint(sum(variables), low, high)",
    newenumeratedintvar="model.new_int_var_from_domain(Domain.from_flat_intervals(bounds), name)",
    addvariableelement="model.add_element(index, variables, target)",
)


def _get_attribute_hint(error: AttributeError) -> str | None:
    """Return the current or the closest name, if an OR-Tools object lacks the attribute."""
    owner = error.obj if isinstance(error.obj, type) else type(error.obj)
    if not error.name or not any(base.__module__.startswith("ortools") for base in owner.__mro__):
        return None
    normalized_name = error.name.replace("_", "").lower()
    if replacement := RENAMED_METHODS.get(normalized_name):
        return f"OR-Tools has removed {error.name}; write {replacement}"
    names = {name.replace("_", ""): name for name in dir(owner) if re.match("[a-z]", name)}
    matches = get_close_matches(normalized_name, names, n=1, cutoff=0.7)
    if not matches:
        return None
    return f"OR-Tools has no {printable(error.name)} here; the closest name is {names[matches[0]]}"


def for_error(error: BaseException, statement: Statement | None) -> str | None:
    """Return what to write instead of the statement that raised this error, if we know."""
    if isinstance(error, AttributeError):
        return _get_attribute_hint(error)
    if not isinstance(error, TypeError | NotImplementedError):
        return None
    said = " ".join(str(error).split())[:2000]
    words = next((words for words in OF_ERRORS if re.search(words, said)), "")
    is_about_a_float = words in (_WHOLE_FLOAT, _FLOAT) and re.search(_FLOAT, said)
    if is_about_a_float and statement and statement.has(ast.Div):
        return _SLASH
    return OF_ERRORS.get(words)
