"""Reading a program's stderr: how it crashed, and what a checked build has found."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from typing import IO

from cpsolve.text.lines import decode
from cpsolve.text.phrases import place, printable

TAIL_BYTES = 2**17  # stderr may be huge, and this much of its end has room for any one report
LAST_LINES = 4  # enough for Python's last frame, its code, its ^ marks and the error
MOST_QUOTED_CHARACTERS = 300  # a longer line of a message is cut, so that it cannot fill a screen
WINDOWS_CODES = frozendict({0xC0000005: "access violation", 0xC00000FD: "stack overflow"})

# Sanitizers and Java put the cause first and a long report after it.
_HEADLINE = re.compile(r"ERROR: \w+Sanitizer|^Exception in thread")
_STACK_FRAME = re.compile(r"\s*(#\d+ |at )")
_LIBRARY_FRAME = re.compile(r"/usr/|/lib/|sanitizer|compiler-rt|sysdeps|/csu/|at java\.")

CHECKED_SETTINGS = frozendict(
    {
        # An abort gives the frame of a vector's index.
        "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1",
        "UBSAN_OPTIONS": "print_stacktrace=1:handle_abort=1",
    }
)
CHECKED_SECONDS = 5  # a checked build is several times slower
STACK_OVERFLOW = "the stack is full: the calls go too deep, or a local array is too large"

# What the report says, and the same in plain words. The first that fits wins.
MEANINGS = frozendict(
    {
        r"(-?\d+) out of bounds for type '[^'\[]*\[(\d+)\]": r"index \1 is outside an array of \2",
        r"integer overflow: (.*) cannot be represented in type '(.*?)'": (
            r"\1 overflows the type \2"
        ),
        r"runtime error: division by zero|Sanitizer: FPE": "it divides by zero",
        r"reached the end of a value-returning": "this function ends without returning a value",
        r"Assertion '!.*empty\(\)' failed": "it takes an item from a container that is empty",
        r"Assertion '.*size\(\).*' failed": "an index is outside a vector, a string or an array",
        r"buffer-(?:over|under)flow|insufficient space": "it reads or writes outside an array",
        r"use-after-|double-free": "it uses memory that has been freed",
        r"Sanitizer: stack-overflow": STACK_OVERFLOW,
        r"null pointer|Sanitizer: SEGV": "it uses a bad pointer, or an index far outside an array",
        r"runtime error: (.*)": r"\1",
        r"throwing an instance of '(.*)'": r"it throws \1, and nothing catches it",
    }
)


def end_of(stderr: IO[bytes]) -> str:
    size = stderr.seek(0, os.SEEK_END)
    stderr.seek(max(0, size - TAIL_BYTES))
    return stderr.read().decode(errors="backslashreplace")


def how_it_ended(code: int, stderr: str) -> str:
    """Describe a crash by its exit code, and quote the most useful part of its stderr."""
    ending = describe_exit(code)
    messages = stderr.strip().splitlines()
    if not messages:
        return ending
    if report := _headline_and_frame(messages):
        return f"{ending}; its stderr says:{_indented(report)}"
    return f"{ending}; its stderr ends:{_indented(messages[-LAST_LINES:])}"


def describe_exit(code: int) -> str:
    if code in WINDOWS_CODES:
        return f"it exited with code {code} ({WINDOWS_CODES[code]})"
    if code >= 0:
        return f"it exited with code {code}"
    ending = f"it was killed by signal {-code}"
    with suppress(ValueError):  # not every signal has a name
        ending += f" ({signal.Signals(-code).name})"
    return ending


def _headline_and_frame(messages: list[str]) -> list[str]:
    """Return a report's headline and one stack frame, which is the user's own if possible.

    The list is empty if there is no report from a sanitizer or from Java.
    """
    for i, message in enumerate(messages):
        if _HEADLINE.search(message):
            frames = [text for text in messages[i:] if _STACK_FRAME.match(text)]
            own_frames = [frame for frame in frames if not _LIBRARY_FRAME.search(frame)]
            best_frames = own_frames or frames
            return [message, *best_frames[:1]]
    return []


def _indented(messages: list[str]) -> str:
    shortened = [message.expandtabs(2)[:MOST_QUOTED_CHARACTERS] for message in messages]
    return "".join(f"\n  {printable(message)}" for message in shortened)


def finding(report: str, source: str, has_crashed: bool) -> str | None:
    """Return what the report found, with the user's line, or None if it names no such line."""
    start = re.search(r"^.*(runtime error: |Sanitizer|Assertion '|terminate called)", report, re.M)
    report = report[start.start() :] if start else ""
    matches = filter(None, (re.search(said, report) for said in MEANINGS))
    meaning = next((match.expand(MEANINGS[match.re.pattern]) for match in matches), None)
    frame = re.search(rf"(?:^|[\s/\\]){re.escape(Path(source).name)}:(\d+)", report, re.M)
    # The checks make each call take more of the stack, so its end alone proves nothing.
    if not (meaning and frame) or (meaning == STACK_OVERFLOW and not has_crashed):
        return None
    number = int(frame[1])
    code = "".join(decode(Path(source).read_bytes()).split("\n")[number - 1 : number])
    shown = printable(" ".join(code.split())[:MOST_QUOTED_CHARACTERS])
    return f"{place(source, number)}: {printable(meaning[:MOST_QUOTED_CHARACTERS])}\n    {shown}"
