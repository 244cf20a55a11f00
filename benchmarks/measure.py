"""Timing processes from their start to their exit."""

import os
import subprocess
import sys
import threading
import time
from tempfile import TemporaryFile
from typing import NamedTuple

IMPORT = [sys.executable, "-c", "from ortools.sat.python import cp_model"]
SHORT_SECONDS = 3  # a run is repeated only if it is shorter, because noise matters most there


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str | None  # None if the run was cut off


def beside_import(
    command: list[str], stdin: str, cutoff: float, repeats: int
) -> tuple[Measured, float]:
    """Return the fastest run of a command, and the fastest F, which is the time of IMPORT.

    F is measured between the runs, because a machine's speed drifts.
    """
    imports = [measure(IMPORT, "", cutoff)]
    runs = []
    for _ in range(repeats):
        runs.append(measure(command, stdin, cutoff))
        imports.append(measure(IMPORT, "", cutoff))
        if runs[0].seconds >= SHORT_SECONDS:
            break
    fastest_run = min(runs, key=lambda run: run.seconds)
    fastest_import = min(run.seconds for run in imports)
    return fastest_run, fastest_import


def measure(command: list[str], stdin: str, cutoff: float) -> Measured:
    """Run a command for at most `cutoff` seconds, and return its time, memory and output."""
    with TemporaryFile("w+") as given, TemporaryFile("w+") as out:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=out, stderr=subprocess.DEVNULL)
        timer = threading.Timer(cutoff, process.terminate)  # MiniZinc passes this on to Gecode
        timer.start()
        _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
        out.seek(0)
        output = out.read() if seconds < cutoff else None
    units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10  # bytes, or else kilobytes
    return Measured(min(seconds, cutoff), usage.ru_maxrss / units_per_megabyte, output)
