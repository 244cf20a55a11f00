"""Confining a user's code: stopping it at the time limit, and silencing its extra calls."""

import ctypes
import io
import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from cpsolve.run import Clock
from cpsolve.usercode.source import Files

GRACE_SECONDS = 0.5  # code that is about to end may do so, as it is not what took the time
SECONDS_BETWEEN_TRIES = 0.05  # a bare `except` swallows one

STREAMS = ("stdin", "stdout", "stderr")

# No exception can interrupt a call into C. The command line sets this, to end the process instead.
arm_watchdog: ContextVar[Callable[[float, str], AbstractContextManager[None]]] = ContextVar(
    "arm_watchdog"
)

_lock = threading.Lock()
_quiet_threads: dict[int, io.TextIOWrapper] = {}  # the stream that captures each one's output
_originals: dict[str, Any] = {}


class _Overdue(BaseException):
    """This is no Exception, so that `except Exception` lets it through."""


@contextmanager
def stopping_at(clock: Clock, source: Files, code_name: str) -> Iterator[None]:
    """Raise a TimeLimitError that names the user's line, if the block outlasts the clock."""
    timeout_error = clock.out_of_time(f"{code_name} was still running")
    arm = arm_watchdog.get(lambda seconds, message: nullcontext())
    with arm(clock.seconds_left, str(timeout_error)), _interrupt_at_deadline(clock, source):
        yield


@contextmanager
def _interrupt_at_deadline(clock: Clock, source: Files) -> Iterator[None]:
    if clock.seconds_left == math.inf:
        yield
        return
    thread = ctypes.c_ulong(threading.get_ident())
    is_done, has_struck = threading.Event(), threading.Event()

    def interrupt() -> None:
        seconds = min(clock.seconds_left + GRACE_SECONDS, threading.TIMEOUT_MAX)
        while not is_done.wait(seconds):
            has_struck.set()
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Overdue))
            seconds = SECONDS_BETWEEN_TRIES

    timer = threading.Thread(target=interrupt, daemon=True)
    try:
        try:
            timer.start()
            yield
        finally:
            is_done.set()
            timer.join()
    except _Overdue as overdue:
        is_done.set()  # it may have struck just before the lines above
        statement = source.raising(overdue)
        error = clock.out_of_time(f"{statement} was still running" if statement else "")
        error.is_in_users_code = statement is not None
        raise error from None
    if has_struck.is_set():  # the block swallowed it, and so skipped some of its work
        raise clock.out_of_time()


class _Stream:
    """An empty stream for the quiet threads, and the real one for all the others."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(_quiet_threads.get(threading.get_ident(), self._real), name)


@contextmanager
def quietly() -> Iterator[io.BytesIO]:
    """Do what `redirect_stdout` does, but leave other threads free to print.

    Yield the buffer that receives this thread's output, in UTF-8.
    """
    output = io.BytesIO()
    stream = io.TextIOWrapper(output, "utf-8", "backslashreplace", write_through=True)
    with _lock:
        if not _quiet_threads:
            for name in STREAMS:
                _originals[name] = getattr(sys, name)
                setattr(sys, name, _Stream(_originals[name]))
        _quiet_threads[threading.get_ident()] = stream
    try:
        yield output
    finally:
        with _lock:
            _quiet_threads.pop(threading.get_ident(), None)
            if not _quiet_threads:
                for name in STREAMS:
                    setattr(sys, name, _originals[name])
