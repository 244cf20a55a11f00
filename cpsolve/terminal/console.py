"""Results go to stdout. Notes go to stderr, and so does progress if that is a terminal."""

import errno
import json
import os
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TextIO

from cpsolve.text.phrases import printable

QUIET_SECONDS = 1.0  # for work that ends sooner, a display of progress would only flicker
REDRAW_SECONDS = 0.1  # this is often enough to look live
# OR-Tools warns on `model.Add`, the spelling of most published examples. A warning filter cannot
# suppress that, because each such call resets the filter.
PASCAL_CASE_WARNING = re.compile(r"[A-Z]\w+ is a deprecated function\.")


class Console:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._status: Callable[[], str] | None = None
        self._working_since: float | None = None  # it is None while we wait for the user
        self._shown_width = 0  # how many characters of progress are on the screen
        if sys.stderr.isatty():
            threading.Thread(target=self._keep_showing_progress, daemon=True).start()

    def result(self, text: str) -> None:
        self._write(sys.stdout, text)

    def json(self, fields: object) -> None:
        self.result(json.dumps(fields))

    def note(self, text: str) -> None:
        self._write(sys.stderr, text)

    @contextmanager
    def showing_warnings(self) -> Iterator[None]:
        """Print each warning once, although a user's function may be called a thousand times."""
        note_once = cache(self.note)

        def show_warning(message: object, *details: object, **more_details: object) -> None:
            if not PASCAL_CASE_WARNING.match(str(message)):
                note_once(f"warning: {printable(str(message))}")

        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            yield

    def watch(self, status: Callable[[], str]) -> None:
        """Show what `status` returns as progress, once the work has gone on for a second."""
        self._status = status
        if self._working_since is None:
            self._working_since = time.monotonic()

    def hide_progress(self) -> None:
        """Show no progress until the next `watch`."""
        with self._lock:
            self._working_since = None
            self._draw("")

    def _write(self, stream: TextIO, text: str) -> None:
        with self._lock:
            self._draw("")
            try:
                print(text, file=stream, flush=True)
            except OSError as error:
                if sys.platform == "win32" and error.errno == errno.EINVAL:  # a closed pipe there
                    raise BrokenPipeError from None
                raise

    def _keep_showing_progress(self) -> None:
        """Redraw the progress again and again. This runs in its own thread."""
        while True:
            time.sleep(REDRAW_SECONDS)
            with self._lock, suppress(OSError):
                if self._status and self._working_since:
                    seconds = time.monotonic() - self._working_since
                    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                    if seconds > QUIET_SECONDS:
                        progress = f"{seconds:.0f} s: {self._status()}"
                        self._draw(progress[: width - 1])  # text that wraps could not be erased

    def _draw(self, progress: str) -> None:
        """Erase the progress that is on the screen, and write this in its place."""
        if progress or self._shown_width:
            blanks = " " * self._shown_width
            sys.stderr.write(f"\r{blanks}\r{progress}")
            sys.stderr.flush()
            self._shown_width = len(progress)
