"""Ending the process when a user's code ignores its time limit or a signal.

One long call into C, such as `sum(range(10**10))`, holds the GIL and runs no signal handler. So the
watchdog runs in a subinterpreter, which has a GIL of its own.
"""

import json
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
lazy import socket
lazy from concurrent import interpreters

from cpsolve.terminal import exits

LOOP_SCRIPT = Path(__file__).with_name("watchdog_loop.py")


class Watchdog:
    """Starts on first use, so that a command with no user code does not pay for it."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._command_socket: socket.socket | None = None

    @contextmanager
    def arm(self, timeout_seconds: float, timeout_message: str) -> Iterator[None]:
        """Exit if the block is still running shortly after the timeout or a signal."""
        self._send([timeout_seconds, exits.OUT_OF_TIME, timeout_message])
        try:
            yield
        finally:
            self._send(None)

    def close(self) -> None:
        self._resources.close()

    def _send(self, command: object) -> None:
        self._command_socket = self._command_socket or self._start_loop()
        self._command_socket.sendall(f"{json.dumps(command)}\n".encode())

    def _start_loop(self) -> socket.socket:
        """Start the loop, and return the socket for its commands once it is running."""
        enter = self._resources.enter_context
        interpreter = enter(closing(interpreters.create()))
        command_sender, command_receiver = socket.socketpair()
        signal_sender, signal_receiver = socket.socketpair()
        interpreter.prepare_main(descriptors=(command_receiver.detach(), signal_receiver.detach()))
        thread = threading.Thread(target=interpreter.exec, args=[LOOP_SCRIPT.read_text("utf-8")])
        thread.start()
        self._resources.callback(thread.join)
        enter(command_sender)  # the loop ends when this is closed
        enter(signal_sender).setblocking(False)
        previous_descriptor = signal.set_wakeup_fd(signal_sender.fileno())
        self._resources.callback(signal.set_wakeup_fd, previous_descriptor)
        command_sender.recv(1)
        return command_sender
