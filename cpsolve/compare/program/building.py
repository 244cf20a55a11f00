"""Turning what the user gives as --program, which may be a source file, into a command."""

import math
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from cpsolve.compare.program.crashes import MOST_QUOTED_CHARACTERS
from cpsolve.compare.program.processes import STACK_BYTES, has_limited_addresses, process_tree
from cpsolve.errors import InputError
from cpsolve.text import shell
from cpsolve.text.lines import decode
from cpsolve.text.phrases import printable

# Judges define ONLINE_JUDGE, and programs test it before they call freopen.
FLAGS = ["-O2", "-g", "-DONLINE_JUDGE"]
WARNINGS = ["-Wreturn-type", "-Wuninitialized", "-Warray-bounds", "-Wno-unused-result"]
CHECKS = ["-O1", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS"]
# On these systems the size of the stack is part of the program, and no limit of ours can raise it.
STACK_FLAGS = frozendict(
    {
        "win32": [f"-Wl,--stack,{STACK_BYTES}"],
        "darwin": [f"-Wl,-stack_size,{STACK_BYTES:#x}"],
    }
)
# Luogu offers C++20, and UVa has C++11, in which a global may be called `size` or `data`.
STANDARDS = ["gnu++17", "gnu++20", "gnu++11"]
BUILD_SECONDS = 60  # a contest program builds in a few seconds, even on a slow computer
POLL_SECONDS = 0.005
MOST_MESSAGE_BYTES = 2**20  # errors in templates can fill gigabytes
MOST_MESSAGE_LINES = 30  # about one screen; the first errors usually cause the later ones
MOST_WARNINGS = 5  # more would push the verdict off the screen

_JAVA_COMMENT_OR_LITERAL = re.compile(
    r"//[^\n]*"  # a comment to the end of the line of text
    r"|/\*.*?\*/"  # a block comment
    r'|"(\\.|[^"\\])*"'  # a string
    r"|'(\\.|[^'\\])*'",  # a character
    re.DOTALL,
)
_WARNING = re.compile("(?i)warning: |警告")  # the second is what a compiler says in Chinese
_ERROR = re.compile(r":\d+: .*(error|错误)")


class DoesNotCompile(InputError):
    def __init__(self, message: str, errors: int) -> None:
        super().__init__(message)
        self.errors = errors  # how many the compiler found in the code


@dataclass(frozen=True)
class CheckedBuild:
    """A second build of a C or C++ source, with the compiler's checks. It is made on demand."""

    command: list[str]  # that of the judge's build
    source: str
    folder: Path

    @cached_property
    def executable(self) -> str | None:
        """Return its path, or None if this compiler cannot make it."""
        path = str(self.folder / "checked.exe")
        # The address sanitizer reserves terabytes, so it cannot start under `ulimit -v`.
        sanitizers = "undefined" if has_limited_addresses() else "address,undefined"
        try:
            _compile([*self.command, f"-fsanitize={sanitizers}", *CHECKS, "-o", path])
        except InputError:
            return None
        return path


class Built(NamedTuple):
    words: list[str]  # the command that runs the program
    warnings: tuple[str, ...] = ()
    is_from_source: bool = True
    checked: CheckedBuild | None = None


def source_in(command: str) -> str | None:
    """Return the text of the source file that the command names, or None if it names none."""
    for word in [command, *shell.split(command)]:
        name = os.path.expanduser(word)  # noqa: PTH111 (any text is safe here)
        if Path(name).suffix.lower() in BUILDERS and os.path.isfile(name):  # noqa: PTH113
            return decode(Path(name).read_bytes())
    return None


def runnable(command: str, folder: Path) -> Built:
    """Return a command that runs the program. A source file is first built in the folder."""
    words = shell.split(command)
    if not words:
        raise ValueError("the command is empty")
    name = os.path.expanduser(words[0])  # noqa: PTH111 (a Path would drop "./")
    arguments = words[1:]
    if not shutil.which(name) and os.path.isfile(command):  # noqa: PTH113 (any text is safe here)
        name = command  # it is one path with spaces in it
        arguments = []
    file = Path(name).absolute()
    build = BUILDERS.get(file.suffix.lower())
    if build and file.is_file():
        program = build(file, folder)
        return program._replace(words=[*program.words, *arguments])
    if not shutil.which(name) and file.is_file():  # a bare name from the current folder
        return Built([str(file), *arguments], is_from_source=False)
    return Built([name, *arguments], is_from_source=False)


def _build_cpp(source: Path, folder: Path) -> Built:
    """Build by the first standard that takes it. If none does, the nearest gives the errors."""
    compiler = _find_tool("CXX", "g++", "clang++", "c++")
    if any(word.startswith("-std=") for word in compiler):
        return _build_executable(compiler, source, folder)
    failures = []
    for standard in STANDARDS:
        try:
            return _build_executable([*compiler, f"-std={standard}"], source, folder)
        except DoesNotCompile as failure:
            failures.append(failure)
    raise min(failures, key=lambda failure: failure.errors or math.inf)


def _build_c(source: Path, folder: Path) -> Built:
    return _build_executable(_find_tool("CC", "gcc", "clang", "cc"), source, folder)


def _build_executable(compiler: list[str], source: Path, folder: Path) -> Built:
    path = _short_path(source)
    command = [*compiler, *FLAGS, path, "-lm", *STACK_FLAGS.get(sys.platform, [])]
    program = str(folder / "program.exe")
    warnings = _compile([*command, *WARNINGS, "-o", program])
    return Built([program], warnings, checked=CheckedBuild(command, str(Path(path)), folder))


def _build_python(source: Path, folder: Path) -> Built:
    is_executable = not shell.WINDOWS and os.access(source, os.X_OK)
    if is_executable and source.read_bytes().startswith(b"#!"):
        return Built([str(source)])  # it names its own interpreter
    warnings = _compile([sys.executable, "-c", _CHECK_SYNTAX, _short_path(source)])
    return Built([sys.executable, "-B", str(source)], warnings)


_CHECK_SYNTAX = """import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")"""


def _build_java(source: Path, folder: Path) -> Built:
    """Compile a copy of the source that is named after its public class.

    Judges want a class Main whatever the file is called, but javac wants the names to match.
    """
    text = decode(source.read_bytes())
    class_name = _public_class(text) or "Main"
    copy = folder / f"{class_name}.java"
    copy.write_text(text, encoding="utf-8")
    javac = _find_tool("JAVAC", "javac")
    settings = ["-encoding", "UTF-8", "-sourcepath", str(source.parent), "-d", str(folder)]
    warnings = _compile([*javac, *settings, str(copy)], (str(copy), _short_path(source)))

    main_class = _main_class(folder, preferred=class_name)
    java = _find_tool("JAVA", "java")
    # With the serial collector, Java's CPU time does not grow with the number of cores.
    settings = [f"-Xss{STACK_BYTES}", "-XX:+UseSerialGC", "-DONLINE_JUDGE=true", "-cp", str(folder)]
    return Built([*java, *settings, main_class], warnings)


def _public_class(text: str) -> str | None:
    """Return the name of the public class at the top level of a Java source, if it has one."""
    code = _JAVA_COMMENT_OR_LITERAL.sub(" ", text)
    for match in re.finditer(r"\bpublic\s+(?:\w+\s+)*?class\s+(\w+)", code):
        before = code[: match.start()]
        if before.count("{") == before.count("}"):
            return match[1]
    return None


def _main_class(folder: Path, preferred: str) -> str:
    """Return the full name of a compiled class that has a main method."""
    preferred_first = sorted(folder.rglob("*.class"), key=lambda file: file.stem != preferred)
    for file in preferred_first:
        if b"\x04main" in file.read_bytes():  # a class file stores each name after its length
            return ".".join(file.relative_to(folder).with_suffix("").parts)
    raise ValueError("it has no main method")


BUILDERS = frozendict(
    {
        ".cpp": _build_cpp,
        ".cc": _build_cpp,
        ".cxx": _build_cpp,
        ".c": _build_c,
        ".py": _build_python,
        ".java": _build_java,
    }
)


def _find_tool(variable: str, *usual_names: str) -> list[str]:
    """Return the command in an environment variable, or else the first usual one installed."""
    words = shell.split(os.environ.get(variable, ""))
    if not words:
        installed = [name for name in usual_names if shutil.which(name)]
        words = [installed[0] if installed else usual_names[0]]
    if not shutil.which(words[0]):
        raise ValueError(f"{printable(words[0])} was not found; install it, or set {variable}")
    return words


def _short_path(source: Path) -> str:
    """Return a path for the compiler's messages. Its "./" stops it from looking like an option."""
    if source.is_relative_to(Path.cwd()):
        return f".{os.sep}{source.relative_to(Path.cwd())}"
    return str(source)


def _compile(command: list[str], renamed: tuple[str, str] = ("", "")) -> tuple[str, ...]:
    """Run a compiler and return its first warnings, or raise an InputError if it fails.

    `renamed` is the name of a temporary copy, and the name by which the user knows that file.
    """
    code, printed = _run_compiler(command)
    output = decode(printed).expandtabs().replace(*renamed)
    messages = [printable(text[:MOST_QUOTED_CHARACTERS]) for text in output.splitlines()]
    if code != 0:
        shown = messages[:MOST_MESSAGE_LINES]
        if len(messages) > MOST_MESSAGE_LINES:
            shown.append("...")
        errors = sum(bool(_ERROR.search(message)) for message in messages)
        raise DoesNotCompile("\n".join(["the program does not compile:", *shown]), errors)
    warnings = [message for message in messages if _WARNING.search(message)]
    return tuple(warnings[:MOST_WARNINGS])


def _run_compiler(command: list[str]) -> tuple[int, bytes]:
    """Return a compiler's exit code and messages, or raise an InputError if it takes too long."""
    deadline = time.monotonic() + BUILD_SECONDS
    with TemporaryFile() as log:
        with process_tree(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as compiler:
            while (code := compiler.exit_code()) is None:
                if time.monotonic() > deadline:
                    advice = "build it yourself, and give --program the result"
                    raise InputError(f"the program did not build in {BUILD_SECONDS} s; {advice}")
                time.sleep(POLL_SECONDS)
        log.seek(0)
        return code, b"".join(log.readlines(MOST_MESSAGE_BYTES))
