"""Static checks that reject a statement with no effect, or with a constant result."""

import ast
from collections.abc import Sequence

from cpsolve.usercode import remedies
from cpsolve.usercode.source import Files, Statement, called_name, names_read, number_in


def check_definitions(source: Files, definitions: Sequence[Statement]) -> None:
    """Check the user's function and the functions that it called, in any of the user's files."""
    all_nodes = [node for definition in definitions for node in definition.nodes]
    for definition in definitions:
        for node in definition.nodes:
            if message := _lint_node(node, all_nodes):
                raise source.locate(definition, node).refused(message)
    if not any("solve" in called_name(node).lower() for node in all_nodes):
        for definition in definitions:
            if model_node := _find_own_model(source, definition, all_nodes):
                raise source.locate(definition, model_node).refused(remedies.OWN_MODEL)


def _lint_node(node: ast.AST, nodes: list[ast.AST]) -> str | None:
    match node:
        case ast.Expr(value) if _is_comparison(value, nodes):
            return remedies.NEVER_ADDED
        case ast.Expr(value) if _is_lazy(value):
            return remedies.NEVER_RUN
        case ast.Assign([ast.Name(name)], value) if _is_lazy(value) and _calls_add_method(value):
            return None if name in names_read(nodes) else remedies.NEVER_RUN
        case ast.BoolOp(ast.Or(), [ast.Call(ast.Attribute(ast.Name("model"))) as first, *_]):
            return remedies.ADD_OR_ADD if _calls_add_method(first) else None
        case ast.BoolOp(values=[first, *_]) if number_in(first):
            return remedies.ONE_NUMBER.format(written=ast.unparse(node))
        case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.BoolOp(values=[ast.Constant(0), *_])]):
            return remedies.ONE_NUMBER.format(written=ast.unparse(node.comparators[0]))
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [right]) if number_in(right) is not None:
            return remedies.IS_A_NUMBER
        # `is True` and `case True` test identity, which the guard cannot intercept.
        case ast.Compare(operand, [ast.Is() | ast.IsNot()], [ast.Constant(bool())]) | ast.Match(
            operand, [ast.match_case(ast.MatchSingleton(bool())), *_]
        ) if _refers_to_comparison(operand, nodes):
            return remedies.COMPARISON_AS_VALUE
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            if {_get_sequence_type(left), _get_sequence_type(right)} == {list, tuple}:
                return remedies.get_list_comparison_hint("tuple")
    return None


def _is_comparison(expression: ast.AST, nodes: list[ast.AST]) -> bool:
    """Return whether its value is a comparison, or a list that has one."""
    match expression:
        case ast.Tuple(items) | ast.List(items):
            return any(_is_comparison(item, nodes) for item in items)
        case ast.ListComp(item) | ast.BoolOp(values=[*_, item]) | ast.IfExp(body=item):
            return _is_comparison(item, nodes)
        case ast.Starred(ast.GeneratorExp(item) | item):
            return _is_comparison(item, nodes)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if not _calls_add_method(
            expression
        ):
            return any(_only_compares(node, name) for node in nodes)
    return isinstance(expression, ast.Compare)


def _refers_to_comparison(expression: ast.AST, nodes: list[ast.AST]) -> bool:
    """Return whether it is a comparison, or a name or an item that `nodes` bind to one."""
    match expression:
        case ast.Subscript(container):
            return _refers_to_comparison(container, nodes)
        case ast.Name(name):
            for node in nodes:
                match node:
                    case (
                        ast.Assign([ast.Name(target)], value)
                        | ast.For(ast.Name(target), value)
                        | ast.comprehension(ast.Name(target), value)
                    ) if target == name:
                        other_nodes = [other for other in nodes if other is not node]
                        if _refers_to_comparison(value, other_nodes):
                            return True
    return _is_comparison(expression, nodes)


def _only_compares(node: ast.AST, function: str) -> bool:
    match node:
        case ast.FunctionDef(name, body=[*_, ast.Return(ast.Compare())]):
            return name == function and not _calls_add_method(node)
    return False


def _is_lazy(expression: ast.AST) -> bool:
    return isinstance(expression, ast.GeneratorExp) or called_name(expression) == "map"


def _calls_add_method(code: ast.AST) -> bool:
    methods = [node.attr for node in ast.walk(code) if isinstance(node, ast.Attribute)]
    return any(method.lower().startswith("add") for method in methods)


def _get_sequence_type(expression: ast.AST) -> type | None:
    """Return `list` or `tuple` if the syntax of `expression` shows that it is one."""
    match expression:
        case ast.List() | ast.ListComp() | ast.Call(ast.Name("list" | "sorted")):
            return list
        case ast.Tuple() | ast.Call(ast.Name("tuple")):
            return tuple
    return None


def _find_own_model(
    source: Files, definition: Statement, all_nodes: list[ast.AST]
) -> ast.AST | None:
    """Return the node that creates a CpModel that `definition` uses."""
    parameters = {node.arg for node in all_nodes if isinstance(node, ast.arg)}
    top_level = list(ast.iter_child_nodes(source.tree(definition.file)))
    for node in [*definition.nodes, *top_level]:
        match node:
            case ast.Attribute(value) if called_name(value) == "CpModel":
                return node
            case ast.Assign([ast.Name(name)], value) if called_name(value) == "CpModel":
                is_hidden = node in top_level and name in parameters
                if name in names_read(definition.nodes) and not is_hidden:
                    return node
    return None
