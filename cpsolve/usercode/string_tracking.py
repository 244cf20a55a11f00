"""Rejecting a rule that depends on the string of a variable, a sum or a comparison.

On integers, `str(a) + str(b)` holds digits. On variables it holds names, and Python cannot report
what is done with it next. So the function is called again, and each conversion returns a marker
that identifies its call site. A marker must reach a name in the model or the printed output, and
must not change the constraints.
"""

import ast
from collections.abc import Sequence
from functools import partial
from typing import Any

from cpsolve.usercode import remedies
from cpsolve.usercode.guard import Guard, OriginalMethod
from cpsolve.usercode.recording import CallAgain, Recording
from cpsolve.usercode.source import CallSite, Statement, called_name

FIRST_MARKER = 0x20000  # rare ideographs, which `repr`, `upper` and `split` leave unchanged
STRING_FUNCTIONS = ("str", "repr", "format", "join")
LOGGING_FUNCTIONS = ("print", "write", "log", "debug", "info", "warn", "warning", "error")
STRING_QUERIES = ("startswith", "endswith", "count", "find", "index")

type Markers = dict[tuple[CallSite, ...], str]  # by the stack of call sites, the innermost first


class StringProbe(Guard):
    """Converts each expression to the marker of its call stack, and adds that to `markers`."""

    def __init__(self, markers: Markers, *guard_arguments: Any) -> None:
        super().__init__(*guard_arguments)
        self._markers = markers

    def convert_to_string(self, original: OriginalMethod, operand: object) -> str:
        stack = tuple(self.source.get_call_sites())
        marker = self._markers.setdefault(stack, chr(FIRST_MARKER + len(self._markers)))
        return marker * (len(original(operand)) + 1)  # another length exposes a use of `len`


def check_string_conversions(
    first: Recording, definitions: Sequence[Statement], call_again: CallAgain
) -> None:
    """Raise an error for a conversion whose result is not only a name or printed output."""
    markers: Markers = {}
    recording, output, _ = call_again(partial(StringProbe, markers))
    statements = {marker: stack[0].statement for stack, marker in markers.items()}
    if not statements:
        return
    if recording is None:
        raise [*statements.values()][-1].refused(remedies.STRING)
    proto = recording.model.proto
    names = [part.name for part in [proto, *proto.variables, *proto.constraints]]
    consumed_markers = set(output).union(*names)
    for marker, statement in statements.items():
        is_consumed = marker in consumed_markers or _is_logging_call(statement)
        if not is_consumed or _is_stored_and_compared(statement, definitions):
            raise statement.refused(remedies.STRING)
    if recording.meaning() != first.meaning():
        raise next(iter(statements.values())).refused(remedies.STRING)


def _is_logging_call(statement: Statement) -> bool:
    """Return whether `statement` only writes text, which may go to a file or a disabled logger."""
    match statement.nodes:
        case [ast.Expr(call), *_]:
            return called_name(call) in LOGGING_FUNCTIONS
    return False


def _is_stored_and_compared(statement: Statement, definitions: Sequence[Statement]) -> bool:
    """Return whether `statement` assigns a string to a name that its function also compares.

    The marker does not show that if the string is printed too, as it is while debugging.
    """
    match statement.nodes:
        case [ast.Assign([ast.Name(name)], value) as assignment, *_]:
            if _builds_string(value):
                scopes = [each.nodes for each in definitions if assignment in each.nodes]
                return any(_compares_name(node, name) for nodes in scopes for node in nodes)
    return False


def _compares_name(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Compare(left, _, [right, *_]):
            operands = [
                side.value if isinstance(side, ast.Subscript) else side for side in (left, right)
            ]
        case ast.Call(ast.Attribute(value, method)) if method in STRING_QUERIES:
            operands = [value]
        case _:
            return False
    return any(isinstance(operand, ast.Name) and operand.id == name for operand in operands)


def _builds_string(expression: ast.expr) -> bool:
    match expression:
        case ast.BinOp(left, _, right):
            return _builds_string(left) or _builds_string(right)
        case ast.JoinedStr() | ast.Constant(str()):
            return True
    return called_name(expression) in STRING_FUNCTIONS
