"""Where input comes from: a file, a pipe, or someone typing."""

import os
import select
import sys
from contextlib import suppress
from pathlib import Path

from cpsolve.errors import InputError
from cpsolve.text.lines import decode
from cpsolve.text.phrases import printable

if sys.platform == "win32":
    import _winapi
    import msvcrt

MAX_BYTES = 10_000_000  # far above any judge's input, and it stops a wrong file or an endless pipe
STDIN = "-"


def is_typed(path: str) -> bool:
    return path == STDIN and sys.stdin is not None and sys.stdin.isatty()


def name_of(path: str) -> str:
    return "stdin" if path == STDIN else printable(path)


def read_text(path: str) -> str:
    """Return the text of a file or of stdin, in whichever encoding it was saved."""
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name_of(path)}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name_of(path)} is over 10 MB")
    return decode(data).replace("\0", "")  # UTF-16 with no byte order mark is full of NULs


def stdin_has_data() -> bool:
    """Say whether stdin has data waiting.

    This reads none of it, because a shell loop around this command may be using it.
    """
    with suppress(OSError, ValueError, AttributeError):
        if sys.platform == "win32":
            if sys.stdin.isatty():
                return msvcrt.kbhit()
            with suppress(OSError):
                return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0] > 0
        elif not sys.stdin.seekable():
            poll = select.poll()
            poll.register(sys.stdin, select.POLLIN)
            return any(events & select.POLLIN for _, events in poll.poll(0))
        # Only a file is left, and it has data if its end is still ahead.
        here = sys.stdin.buffer.tell()
        end = sys.stdin.buffer.seek(0, os.SEEK_END)
        sys.stdin.buffer.seek(here)
        return here < end
    return False
