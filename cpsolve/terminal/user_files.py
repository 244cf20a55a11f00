"""Loading `--rules FILE.py` and `--method FILE.py`, and naming the place of an error in one."""

import linecache
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cpsolve.errors import InputError, TimeLimitError
from cpsolve.methods.method import MethodArgument
from cpsolve.run import Clock
from cpsolve.terminal import source
from cpsolve.terminal.exits import SignalExit
from cpsolve.text.phrases import place, printable
from cpsolve.usercode import remedies
from cpsolve.usercode.confining import stopping_at
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.import_scope import ImportScope
from cpsolve.usercode.source import Files, Slip

MOST_MESSAGE_CHARACTERS = 300  # an error may quote a huge expression, and its start is enough


def is_file(method: str) -> bool:
    return method.lower().endswith(".py")


def method(name: str, time_limit: float | None) -> MethodArgument:
    """Load the formulation if the name is that of a .py file, or else return the name."""
    if not is_file(name):
        return name
    return UserCode(FileFunction(name, source.read_text(name), ["formulation"], time_limit))


def rules(paths: Iterable[str], time_limit: float | None) -> list[UserCode]:
    return [
        UserCode(FileFunction(path, source.read_text(path), ["rules"], time_limit))
        for path in paths
    ]


def rules_and_meanings(
    texts: Mapping[str, str], time_limit: float | None
) -> tuple[list[UserCode], list[UserCode]]:
    """Load the `rules` or the `holds` of each text, by its path, and return the two kinds apart."""
    functions = [FileFunction(*file, ["rules", "holds"], time_limit) for file in texts.items()]
    rules = [UserCode(function) for function in functions if function.name == "rules"]
    return rules, [UserCode(function) for function in functions if function.name == "holds"]


class FileFunction:
    """A function from a user's file. Whatever goes wrong in it becomes an InputError."""

    def __init__(self, path: str, text: str, names: list[str], time_limit: float | None) -> None:
        """Run the file's `text`, which must define exactly one of the functions in `names`."""
        self._path = path
        self._source = Files()
        self.name = ""
        self._text = text
        self.__name__ = printable(path)
        self.__wrapped__: Any = None  # the user's function, under the name that `inspect` knows
        module = ModuleType(f"user_{names[-1]}")
        module.__file__ = path
        # The check of the rules reads the source, and this file may not be in UTF-8.
        linecache.cache[path] = (len(self._text), None, self._text.splitlines(keepends=True), path)
        self._import_scope = ImportScope(module, Path(path).resolve().parent)
        import_module("ortools.sat.python.cp_model")  # the file may too, and that takes long
        with self._reporting_errors(), stopping_at(Clock(time_limit), self._source, self.__name__):
            exec(self._compiled(), vars(module))
        defined_names = [name for name in names if callable(vars(module).get(name))]
        if not defined_names:
            expected = " or ".join(names)
            raise InputError(f"{self.__name__} does not define a function named {expected}")
        if len(defined_names) > 1:
            raise InputError(
                f"{self.__name__} defines both {' and '.join(defined_names)}, so the reference is "
                "ambiguous; keep one of them, or put each in a file and give --against twice"
            )
        (self.name,) = defined_names
        self.__wrapped__ = vars(module)[self.name]

    def __call__(self, *arguments: object) -> object:
        with self._reporting_errors():
            return self.__wrapped__(*arguments)

    def _compiled(self) -> CodeType:
        with warnings.catch_warnings():
            # `a is 2` is never true of a variable, so a warning would stand beside a wrong answer.
            warnings.filterwarnings("error", '"is', SyntaxWarning)
            return compile(self._text, self._path, "exec")

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Turn an error inside the block into an InputError that names its place in the file."""
        try:
            # What it prints is not a result.
            with self._import_scope.activate(), redirect_stdout(sys.stderr):
                yield
        except TimeLimitError, Slip, SignalExit:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(self._describe(error)) from error

    def _describe(self, error: BaseException) -> str:
        """Return the place of an error, and then a remedy for it or else its own message."""
        if isinstance(error, SyntaxError) and error.filename == self._path:
            line_number = error.lineno
            message = error.msg
        else:
            line_number = self._line_number_of(error)
            message = " ".join(str(error).split())
        where = place(self._path, line_number)
        remedy = remedies.for_error(error, self._source.raising(error))
        if remedy and self.name != "holds":  # that has no variables and no model
            return f"{where}: {remedy}"
        return f"{where}: {type(error).__name__}: {printable(message[:MOST_MESSAGE_CHARACTERS])}"

    def _line_number_of(self, error: BaseException) -> int | None:
        """Return where in this file the error arose, or else where the function starts."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename == self._path:
                return frame.lineno
        code = getattr(self.__wrapped__, "__code__", None)
        return code.co_firstlineno if code else None
