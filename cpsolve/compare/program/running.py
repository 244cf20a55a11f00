"""Running a user's program, whatever it does, and timing it by its CPU time, as a judge does."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from json import detect_encoding
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from cpsolve.compare.evidence import Outcome
from cpsolve.compare.program import crashes
from cpsolve.compare.program.building import Built, runnable, source_in
from cpsolve.compare.program.crashes import end_of, how_it_ended
from cpsolve.compare.program.processes import ProcessTree, Usage, process_tree
from cpsolve.errors import Fault, InputError
from cpsolve.statuses import Verdict
from cpsolve.text import shell
from cpsolve.text.phrases import quoted

# These limits stop an endless loop of printing before it fills the disk.
OUTPUT_PER_INPUT_BYTE = 4  # a right answer is its input, with at most a sum or headings added
SPARE_OUTPUT_BYTES = 2**20  # this much more is allowed, so that a wrong output can be diagnosed
MAX_STDERR_BYTES = 2**28  # far more, because a right program may print a lot while it is debugged

# A program is looked at often at first, because most runs are short, and then less often.
SHORTEST_PAUSE = 0.002
LONGEST_PAUSE = 0.01

SHELL_SIGNS = "&|;<>"
WRONG_ENCODINGS = frozendict(
    {"utf-8": None, "utf-8-sig": "the output starts with a byte order mark"}
)
YOUNG_MEGABYTES = 8  # of Java's heap, for new objects
JAVA_HEAP_IS_FULL = re.compile("OutOfMemoryError: (Java heap space|GC overhead)")

# A program that waits uses no CPU time, so it is stopped if it is idle after this many times the
# limit. One that still computes goes on, for a busy computer is not its fault.
WALL_CLOCK_FACTOR = 3
# A program is idle if it uses less than this share of a core. One that computes gets more than
# this even on a busy computer, and one that sleeps in a loop uses less.
IDLE_SHARE = 0.05


class Meter:
    """What a running program has used so far, and whether that is past its time limit."""

    def __init__(self, limit: float) -> None:
        self.cpu_seconds = 0.0
        self.wall_seconds = 0.0
        self.peak_bytes = 0
        self._limit = limit
        self._window = WALL_CLOCK_FACTOR * limit / 2
        self._windows = 0  # that have ended
        self._cpu_seconds_before = 0.0  # the present window
        self.is_waiting = False  # whether it was idle for a whole window, other than the first

    def record(self, wall_seconds: float, usage: Usage) -> None:
        self.wall_seconds = wall_seconds
        self.cpu_seconds = max(self.cpu_seconds, usage.cpu_seconds)
        self.peak_bytes = max(self.peak_bytes, usage.memory_bytes)
        if wall_seconds >= (self._windows + 1) * self._window and not self.is_too_slow:
            self._windows += 1
            is_idle = self.cpu_seconds - self._cpu_seconds_before < IDLE_SHARE * self._window
            self.is_waiting = is_idle and self._windows > 1
            self._cpu_seconds_before = self.cpu_seconds

    @property
    def is_too_slow(self) -> bool:
        return self.cpu_seconds >= self._limit

    @property
    def must_stop(self) -> bool:
        return self.is_too_slow or self.is_waiting

    def why_stopped(self) -> str:
        """Return the evidence for a timeout."""
        if self.is_too_slow:
            return f"it used up its {self._limit:g} s of CPU time"
        used = f"it had used only {self.cpu_seconds:.3f} s of CPU time"
        return f"it was waiting, not computing: after {self._windows * self._window:g} s {used}"


@dataclass(frozen=True)
class Program:
    command: str  # as the user gave it
    build: Built
    timeout: float  # seconds of CPU time
    source: str | None = None  # its text, if the command names a source file
    heap_megabytes: int | None = None  # Java's limit

    @property
    def is_python(self) -> bool:
        first = self.build.words[0]
        return Path(first).name.startswith("python") or first.endswith(".py")

    def with_heap(self, megabytes: int | None) -> Program:
        """Give Java a limit, since it collects its garbage only when it has to."""
        java, *arguments = self.build.words
        if megabytes is None or Path(java).stem != "java":
            return self
        # One array has to fit in the old generation, so that is what gets the limit.
        heap = [f"-Xmx{megabytes + YOUNG_MEGABYTES}m", f"-Xmn{YOUNG_MEGABYTES}m"]
        build = self.build._replace(words=[java, *heap, *arguments])
        return replace(self, build=build, heap_megabytes=megabytes)

    def run(self, stdin: str) -> Outcome:
        """Run the program on this input, and return what it printed and how it ended."""
        return self._run(stdin)[0]

    def bug_on(self, stdin: str, has_crashed: bool = False) -> str | None:
        """Run a checked build on this input, if there is one, and return what it finds."""
        checked = self.build.checked
        if checked is None or checked.executable is None:
            return None
        build = self.build._replace(words=[checked.executable, *self.build.words[1:]])
        program = replace(self, build=build, timeout=crashes.CHECKED_SECONDS)
        _, report = program._run(stdin, crashes.CHECKED_SETTINGS)
        return crashes.finding(report, checked.source, has_crashed)

    def _run(self, stdin: str, settings: Mapping[str, str] = {}) -> tuple[Outcome, str]:
        """Return the outcome, and the end of its stderr.

        Its streams are files, because a pipe could block us if the program did not use it.
        """
        max_output = SPARE_OUTPUT_BYTES + OUTPUT_PER_INPUT_BYTE * len(stdin)
        with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
            given.write(stdin.encode())
            given.seek(0)
            meter = Meter(self.timeout)
            streams = {"stdin": given, "stdout": out, "stderr": err}
            # A source runs in an empty folder, as on a judge. A command may name the user's files.
            with (
                _temporary_folder() if self.build.is_from_source else nullcontext() as folder,
                _explaining_failure_to_start(self.command),
                process_tree(self.build.words, settings, cwd=folder, **streams) as tree,
            ):
                code = _watch(tree, meter, lambda: _too_much_output(out, err, max_output))
            stderr = end_of(err)
            fault = _too_much_output(out, err, max_output) or self._fault(code, meter, stderr)
            out.seek(0)
            printed = out.read(max_output)
        encoding = detect_encoding(printed)
        outcome = Outcome(
            printed.decode(encoding, errors="backslashreplace"),
            round(meter.cpu_seconds, 6),
            fault,
            WRONG_ENCODINGS.get(encoding, f"the output is {encoding.upper()}"),
            wall_seconds=round(meter.wall_seconds, 6),
            peak_bytes=meter.peak_bytes or None,
            was_waiting=fault is not None and fault.kind == Verdict.TIMEOUT and meter.is_waiting,
            has_limited_heap=self.heap_megabytes is not None,
        )
        return outcome, stderr

    def _fault(self, code: int | None, meter: Meter, stderr: str) -> Fault | None:
        """Return the fault in how the program ended. The code is None if it had to be stopped."""
        if code == 0 and not meter.is_too_slow:
            return None
        if code is None or code == 0:
            return Fault(Verdict.TIMEOUT, meter.why_stopped())
        if self.heap_megabytes and JAVA_HEAP_IS_FULL.search(stderr):
            return Fault(Verdict.TOO_MUCH_MEMORY, f"it needed more than {self.heap_megabytes} MB")
        return Fault(Verdict.CRASH, how_it_ended(code, stderr))


def _temporary_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="cpsolve-", ignore_cleanup_errors=True)


def _watch(tree: ProcessTree, meter: Meter, other_fault: Callable[[], Fault | None]) -> int | None:
    """Measure a program until it ends and return its exit code, or None if it must be stopped."""
    started = time.monotonic()
    while True:
        time.sleep(min(SHORTEST_PAUSE + meter.wall_seconds / 20, LONGEST_PAUSE))
        code = tree.exit_code()
        meter.record(time.monotonic() - started, tree.usage())
        if code is not None or meter.must_stop or other_fault():
            return code


@contextmanager
def built(command: str, timeout: float) -> Iterator[Program]:
    """Provide the program to a `with` block. A source file is built once, in a temporary folder."""
    operator = shell.operator_in(command, SHELL_SIGNS)
    if operator and not os.path.isfile(command):  # noqa: PTH113 (any text is safe here)
        advice = "give --program one command, or the source file"
        raise InputError(f"no shell runs, so {quoted(operator)} means nothing here; {advice}")
    with _temporary_folder() as folder:
        with _explaining_failure_to_start(command):
            build = runnable(command, Path(folder))
            source = source_in(command)
        yield Program(command, build, timeout, source)


@contextmanager
def _explaining_failure_to_start(command: str) -> Iterator[None]:
    """Turn an error inside the block into an InputError that names the command."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot start {quoted(command)}: {reason}") from None


def _too_much_output(out: IO[bytes], err: IO[bytes], max_output: int) -> Fault | None:
    """Return a fault if stdout or stderr has grown past its limit."""
    for name, file, limit in (("stdout", out, max_output), ("stderr", err, MAX_STDERR_BYTES)):
        if os.fstat(file.fileno()).st_size > limit:
            return Fault(Verdict.EXTRA_OUTPUT, f"it printed over {limit // 2**20} MB to {name}")
    return None
