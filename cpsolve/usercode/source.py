"""The text of a user's code: which statement is running, and what is written in it."""

import ast
import inspect
import linecache
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, islice, takewhile
from types import CodeType, FrameType
from typing import Any, NamedTuple

from cpsolve.errors import InputError
from cpsolve.text.phrases import name_of, place, printable

MOST_QUOTED_CHARACTERS = 300
LIBRARIES = ("cpsolve.", "namedtuple_")
STANDARD_LIBRARY_PREFIXES = (sysconfig.get_path("stdlib") + os.sep, "<frozen ")
LIBRARY_FOLDERS = ("site-packages", "dist-packages")


class Slip(InputError):
    """A statement does not mean what it would mean on plain integers."""


@dataclass(eq=False)
class Statement:
    """One statement of a user's code. It has no nodes if it was typed at a prompt."""

    file: str
    line: int
    nodes: list[ast.AST]  # all its parts, but not the body of an `if` or a loop

    def __str__(self) -> str:
        return place(self.file, self.line)

    @property
    def text(self) -> str:
        """Return it on one line, as it is written, but without the body of an `if` or a loop."""
        ends = [getattr(node, "end_lineno", 0) for node in self.nodes if not hasattr(node, "body")]
        lines = linecache.getlines(self.file)[self.line - 1 : max([self.line, *ends])]
        return printable(" ".join(" ".join(lines).split())[:MOST_QUOTED_CHARACTERS])

    def has(self, *kinds: type[ast.AST]) -> bool:
        return any(isinstance(node, kinds) for node in self.nodes)

    def calls(self, *names: str) -> bool:
        """Tell whether it calls a function or a method that has one of these names."""
        return any(called_name(node) in names for node in self.nodes)

    def refused(self, message: str) -> Slip:
        return Slip(f"{self}: {message}")


class CallSite(NamedTuple):
    """One operation of a statement, such as a call, a subscript or an `in`."""

    statement: Statement
    start: tuple[int, int]  # line and column
    end: tuple[int, int]

    def find_node(self) -> ast.expr | None:
        """Return the innermost expression that contains the operation, if the source is known."""
        enclosing = [
            node
            for node in self.statement.nodes
            if isinstance(node, ast.expr) and (node.lineno, node.col_offset) <= self.start
            if (node.end_lineno or 0, node.end_col_offset or 0) >= self.end
        ]
        return enclosing[-1] if enclosing else None  # the nodes are in preorder


class Files:
    """The files that a user's code is in, each parsed once."""

    def __init__(self) -> None:
        self._trees: dict[str, ast.AST] = {}
        self._statements: dict[tuple[str, int], Statement] = {}

    def raising(self, error: BaseException) -> Statement | None:
        """Return the last statement of the user's that led to this error."""
        calls = [call for call in traceback.walk_tb(error.__traceback__) if _is_the_users(call[0])]
        return self.statement(calls[-1][0].f_code.co_filename, calls[-1][1]) if calls else None

    def running(self) -> Statement:
        """Return the statement of the user's that led to this call."""
        frame = next(users_frames(), sys._getframe())
        return self.statement(frame.f_code.co_filename, frame.f_lineno)

    def get_call_sites(self) -> Iterator[CallSite]:
        """Yield the user's operation that led to this call, and then those of its callers."""
        for frame in list(users_frames()) or [sys._getframe()]:
            position = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
            line, end_line, column, end_column = (number or 0 for number in position)
            statement = self.statement(frame.f_code.co_filename, frame.f_lineno)
            yield CallSite(statement, (line, column), (end_line, end_column))

    def statement(self, file: str, line: int) -> Statement:
        """Return the statement that this line is part of. Its lines all give the same object."""
        if (file, line) not in self._statements:
            node = _innermost_at(self.tree(file), line)
            if node is None:
                found = Statement(file, line, [])
            elif node.lineno < line:
                found = self.statement(file, node.lineno)
            else:
                found = Statement(file, line, list(_parts(node)))
            self._statements[file, line] = found
        return self._statements[file, line]

    def tree(self, file: str) -> ast.AST:
        """Return the parsed file, which is empty if it cannot be read."""
        if file not in self._trees:
            linecache.checkcache(file)
            # Many unrelated pieces of code share these two names.
            lines = [] if file in ("<string>", "<stdin>") else linecache.getlines(file)
            self._trees[file] = _parsed("".join(lines))
        return self._trees[file]

    def definition(self, function: Any) -> Statement:
        """Return the whole `def` or `lambda` of a function, with its body."""
        code = getattr(inspect.unwrap(function), "__code__", None)
        return self.find_definition(code) if code else Statement(name_of(function), 0, [])

    def locate(self, definition: Statement, node: ast.AST) -> Statement:
        """Return the statement of `node`, which is in the file of `definition`."""
        return self.statement(definition.file, getattr(node, "lineno", 0))

    def find_definition(self, code: CodeType) -> Statement:
        for node in ast.walk(self.tree(code.co_filename)):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
                if first == code.co_firstlineno:
                    return Statement(code.co_filename, node.lineno, list(ast.walk(node)))
        return Statement(code.co_filename, code.co_firstlineno, [])


@lru_cache(8)  # a program may give rules from one long file to thousands of calls
def _parsed(text: str) -> ast.AST:
    with suppress(SyntaxError, ValueError):
        return ast.parse(text)
    return ast.parse("")


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def called_name(node: ast.AST) -> str:
    """Return the name of the function or the method that this node calls, if it is a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def number_in(node: ast.AST) -> int | None:
    """Return the integer that is written here, or None if it is anything else."""
    match node:
        case ast.Constant(int() as number) if not isinstance(number, bool):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
            return -number
    return None


def users_frames() -> Iterator[FrameType]:
    """Yield the nearest caller that is neither ours nor a library's, and then its own callers."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    yield from takewhile(_is_the_users, dropwhile(lambda frame: not _is_the_users(frame), frames))


@contextmanager
def install_profiler(on_event: Callable[[FrameType, str, Any], None]) -> Iterator[None]:
    """Send this thread's calls and returns to `on_event`, and then restore any other profiler."""
    previous_profiler = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(previous_profiler)


def collect_called_functions(called: dict[CodeType, None]) -> AbstractContextManager[None]:
    """Add to the ordered set `called` each function of the user's that this thread calls."""

    def on_event(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and _is_the_users(frame):
            called[frame.f_code] = None

    return install_profiler(on_event)


def _is_the_users(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_installed = file.startswith(STANDARD_LIBRARY_PREFIXES) or any(
        folder in file for folder in LIBRARY_FOLDERS
    )
    return not is_installed and not str(frame.f_globals.get("__name__")).startswith(LIBRARIES)


def _innermost_at(tree: ast.AST, line: int) -> ast.stmt | ast.Lambda | None:
    """Return the statement around this line that starts last. The outer one wins a tie."""
    around: list[ast.stmt | ast.Lambda] = []
    for node in ast.walk(tree):
        if not getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", 0):
            continue
        if isinstance(node, ast.stmt):
            around.append(node)
        elif isinstance(node, ast.Lambda) and len(node.args.args) > 1:  # `lambda model, x: ...`
            around.insert(0, node)
    return max(around, key=lambda node: node.lineno, default=None)


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and all that is in it, leaving out statements that start on a later line."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt) or child.lineno == getattr(node, "lineno", None):
            yield from _parts(child)
