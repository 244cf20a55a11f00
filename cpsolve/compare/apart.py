"""Running work in a process of its own, so that whatever it does, it harms no other work."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any

from cpsolve.compare.program.crashes import describe_exit
from cpsolve.errors import TimeLimitError

LONGEST_WAIT = 10**6  # seconds; a pipe cannot wait much longer
# This process may have threads, so it must not fork. A fork server has none, and each worker
# inherits the modules that it has imported. Only Linux can fork those safely.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
PRELOADED_MODULES = [
    "cpsolve.commands.compare",
    "cpsolve.digit.solving.by_model",
    "cpsolve.magic.solving.by_model",
    "bs4",
]


class Died(Exception):
    """The process ended before its work did."""


def run[T](work: Callable[[], Iterator[T]], seconds: float) -> Iterator[T]:
    """Yield what the work yields, waiting this long for each item. What it prints is dropped."""
    multiprocessing.set_forkserver_preload(PRELOADED_MODULES)
    context: Any = multiprocessing.get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(work, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()  # its time starts when it is ready
        while receiver.poll(min(seconds, LONGEST_WAIT)):
            if (item := receiver.recv()) is None:
                return
            yield item
        raise TimeLimitError("out of time: it hangs")
    except EOFError, BrokenPipeError:
        process.join(1)
        raise Died(describe_exit(process.exitcode or 0)) from None
    finally:
        process.kill()
        process.join()
        receiver.close()


def _serve(work: Callable[[], Iterator[object]], sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends this process
    with open(os.devnull, "w", encoding="utf-8") as nowhere:  # noqa: PTH123
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
        sys.stdout = sys.stderr = nowhere
        sender.send(None)
        for item in work():
            sender.send(item)
        sender.send(None)
