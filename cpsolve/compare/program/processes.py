"""Starting a process so that it can be measured and ended together with all that it starts.

Each kind of system has its own `ProcessTree`, and the two have the same methods.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil

STACK_BYTES = 125 * 2**20  # the judge lets the stack use all of P1406's memory limit


class Usage(NamedTuple):
    """What some processes have used. The true figures are at least these."""

    cpu_seconds: float = 0  # of all of them together
    memory_bytes: int = 0  # of the largest one; a sum would count shared memory twice


def _measure(process_ids: list[int], figure: Callable[[psutil.Process], float]) -> list[float]:
    """Return a figure for each of these processes that is still there."""
    figures = []
    for process_id in process_ids:
        with suppress(psutil.Error):
            figures.append(figure(psutil.Process(process_id)))
    return figures


def _most_memory(process_ids: list[int]) -> int:
    return int(max(_measure(process_ids, lambda process: process.memory_info().rss), default=0))


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = HANDLE
    _kernel.OpenProcess.restype = HANDLE
    _CREATE_SUSPENDED = 0x0004
    _RIGHTS_TO_ASSIGN = 0x0101  # PROCESS_SET_QUOTA and PROCESS_TERMINATE
    _BASIC_ACCOUNTING = 1  # JobObjectBasicAccountingInformation
    _PROCESS_ID_LIST = 3  # JobObjectBasicProcessIdList
    _TICKS_PER_SECOND = 10**7

    class _Accounting(ctypes.Structure):
        """Windows calls this JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

        _fields_ = (
            ("user_ticks", LARGE_INTEGER),
            ("kernel_ticks", LARGE_INTEGER),
            ("other_times", LARGE_INTEGER * 2),
            ("counts", DWORD * 4),
        )

    class _ProcessIds(ctypes.Structure):
        """Windows calls this JOBOBJECT_BASIC_PROCESS_ID_LIST."""

        _fields_ = (("assigned", DWORD), ("listed", DWORD), ("ids", ctypes.c_size_t * 1024))

    class ProcessTree:
        """A process in its own Windows job, which its children join."""

        def __init__(self, words: list[str], env: dict[str, str], **streams: Any) -> None:
            # It has its own group so that Ctrl-C is not taken for a crash.
            # It starts suspended so that it can start no child before it is in the job.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            self._root = subprocess.Popen(words, creationflags=flags, env=env, **streams)
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            handle = HANDLE(_kernel.OpenProcess(_RIGHTS_TO_ASSIGN, False, self._root.pid))
            _kernel.AssignProcessToJobObject(self._job, handle)
            _kernel.CloseHandle(handle)
            psutil.Process(self._root.pid).resume()

        def exit_code(self) -> int | None:
            """Return the exit code of the first process, or None if it is still running."""
            return self._root.poll()

        def usage(self) -> Usage:
            """Return what the processes have used. The job counts the time of all of them."""
            members = self._members()
            accounting = _Accounting()
            self._query(_BASIC_ACCOUNTING, accounting)
            cpu_seconds = (accounting.user_ticks + accounting.kernel_ticks) / _TICKS_PER_SECOND
            if cpu_seconds == 0:  # Wine always says so, and knows only the times of threads
                cpu_seconds = sum(_measure(members, _seconds_of_threads))
            return Usage(cpu_seconds, _most_memory(members))

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)
            _kernel.CloseHandle(self._job)
            self._root.kill()
            self._root.wait()

        def _members(self) -> list[int]:
            listing = _ProcessIds()
            self._query(_PROCESS_ID_LIST, listing)
            return list(listing.ids[: listing.listed])

        def _query(self, kind: int, answer: ctypes.Structure) -> None:
            """Fill in the answer with this kind of information about the job."""
            size = ctypes.sizeof(answer)
            _kernel.QueryInformationJobObject(self._job, kind, ctypes.byref(answer), size, None)

    def has_limited_addresses() -> bool:
        return False

    def _seconds_of_threads(process: psutil.Process) -> float:
        return sum(thread.user_time + thread.system_time for thread in process.threads())

else:
    import resource
    import secrets

    _MARK = "CPSOLVE_RUN"
    _BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

    class ProcessTree:
        """A process in its own session, whose children inherit a mark in the environment."""

        def __init__(self, words: list[str], env: dict[str, str], **streams: Any) -> None:
            self._mark = secrets.token_hex(8)
            self._strangers = set(psutil.pids())
            env = env | {_MARK: self._mark}
            with _large_stack():
                self._root = subprocess.Popen(words, start_new_session=True, env=env, **streams)
            self._known = {self._root.pid}  # the members so far
            self._ended = Usage()  # that of the first process, once it has ended

        def exit_code(self) -> int | None:
            """Return the exit code of the first process, or None if it is still running."""
            if self._root.returncode is None:
                has_ended, status, used = os.wait4(self._root.pid, os.WNOHANG)
                if has_ended:
                    self._root.returncode = os.waitstatus_to_exitcode(status)
                    self._ended = Usage(used.ru_utime + used.ru_stime, _own_peak_bytes(used))
            return self._root.returncode

        def usage(self) -> Usage:
            """Return what the processes have used."""
            members = self._members()
            cpu_seconds = self._ended.cpu_seconds + sum(_measure(members, _seconds_with_children))
            return Usage(cpu_seconds, max(self._ended.memory_bytes, _most_memory(members)))

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._root.pid, signal.SIGKILL)
            killed: set[int] = set()
            while others := set(self._members()) - killed:  # they may start more meanwhile
                for process_id in others:
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(process_id, signal.SIGKILL)
                killed |= others
            self._root.wait()

        def _members(self) -> list[int]:
            """Return all that it started, even those that left the session or lost their parent."""
            present = set(psutil.pids())
            self._strangers &= present  # the system may give an ended process's id to a new one
            self._known &= present
            for process_id in sorted(present - self._strangers - self._known):
                with suppress(psutil.Error, OSError):
                    if self._is_member(psutil.Process(process_id)):
                        self._known.add(process_id)
            return list(self._known)

        def _is_member(self, process: psutil.Process) -> bool:
            is_near = os.getsid(process.pid) == self._root.pid or process.ppid() in self._known
            return is_near or process.environ().get(_MARK) == self._mark

    def has_limited_addresses() -> bool:
        return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY

    def _seconds_with_children(process: psutil.Process) -> float:
        """Return the CPU time of a process, and of the ended children that it has waited for."""
        times = process.cpu_times()
        return times.user + times.system + times.children_user + times.children_system

    def _own_peak_bytes(child: resource.struct_rusage) -> int:
        """Return the peak memory of a child that has ended, or 0 if the system cannot tell it.

        A child starts as a copy of us, so a peak that is no higher than ours may be ours.
        """
        our_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if child.ru_maxrss <= 1.05 * our_peak:  # the system's counts are not exact
            return 0
        return child.ru_maxrss * _BYTES_PER_RSS_UNIT

    @contextmanager
    def _large_stack() -> Iterator[None]:
        """Raise our own stack limit for a moment, so that a new process inherits it.

        To set the limit in the child would need a fork, which is slow.
        """
        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        wanted = STACK_BYTES if hard == resource.RLIM_INFINITY else min(STACK_BYTES, hard)
        is_raised = False
        with suppress(ValueError, OSError):  # macOS may refuse
            if 0 <= soft < wanted:  # a negative limit means that there is none
                resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
                is_raised = True
        try:
            yield
        finally:
            if is_raised:
                resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))


@contextmanager
def process_tree(
    words: list[str], settings: Mapping[str, str] = {}, **streams: Any
) -> Iterator[ProcessTree]:
    """Start a process, and kill it and everything that it started when the block ends."""
    tree = ProcessTree(words, {**os.environ, **settings}, **streams)
    try:
        yield tree
    finally:
        tree.kill()
