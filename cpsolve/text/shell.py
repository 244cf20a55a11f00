"""Splitting and joining a command as this system's shell would."""

import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

WINDOWS = sys.platform == "win32"


def split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if WINDOWS:  # where a backslash and an apostrophe are parts of a path
        lexer.escape = ""
        lexer.quotes = '"'
    return list(lexer)


def join(words: Iterable[str]) -> str:
    return " ".join(map(_for_cmd if WINDOWS else shlex.quote, words))


def operator_in(command: str, signs: str) -> str | None:
    """Return the first run of these signs that stands outside quotes, such as "&&", or None."""
    unquoted = re.sub(r'"[^"]*"' if WINDOWS else r"""\\.|"(\\.|[^"\\])*"|'[^']*'""", "", command)
    found = re.search(f"[{re.escape(signs)}]+", unquoted)
    return found[0] if found else None


def _for_cmd(word: str) -> str:
    """Quote a word for cmd.exe.

    It reads only double quotes, and expands %NAME% unless quotes break up the name.
    """
    if re.fullmatch(r"[\w@+:./\\~-]+", word):
        return word
    # Double each quote, and the backslashes that come before a quote or at the end.
    parts = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", part) for part in word.split("%"))
    return "%".join(f'"{part}"' if part else "" for part in parts) or '""'


def invocation() -> str:
    """Return the command that started this process, such as "python cli.py"."""
    script = sys.argv[0]
    if Path(script).name == "__main__.py":
        return join([_short_name(sys.orig_argv[0]), "-m", "cpsolve"])
    if script.endswith(".py"):
        return join([_short_name(sys.orig_argv[0]), script])
    return join([_short_name(script)])


def _short_name(program: str) -> str:
    """Return the program's bare name if a shell would find it by that, or else its path."""
    name = Path(program).name
    return name if shutil.which(name) == program else program


def example(template: str) -> str:
    """Return an example command, with the program in place of `{}`."""
    if WINDOWS:  # cmd.exe has no single quotes, and its echo takes the text as it is
        template = template.replace("'", "")
    return template.format(invocation())
