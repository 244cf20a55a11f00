"""The script that `watchdog.py` runs in a subinterpreter. It imports only the standard library."""

import json
import math
import os
import select
import signal
import socket
from time import monotonic

GRACE_SECONDS = 1.0  # for the main interpreter to stop by itself, with a more precise message
MAX_SELECT_SECONDS = 3600


def supervise_process(command_socket: socket.socket, signal_socket: socket.socket) -> None:
    """Exit the process if it stays armed after its timeout or a signal.

    Each command is a line of JSON: [timeout, exit code, message] to arm, or null to disarm.
    """
    command_socket.sendall(b"\n")  # reports that the loop is running
    deadline, exit_code, message = math.inf, 0, ""
    is_armed = False
    buffer = b""
    while (timeout := min(deadline - monotonic(), MAX_SELECT_SECONDS)) > 0:
        ready, _, _ = select.select([command_socket, signal_socket], [], [], timeout)
        if command_socket in ready:
            if not (data := command_socket.recv(65536)):
                return
            *lines, buffer = (buffer + data).split(b"\n")
            for command in map(json.loads, lines):
                is_armed = command is not None
                seconds, exit_code, message = command or (math.inf, 0, "")
                deadline = monotonic() + seconds + GRACE_SECONDS
        elif ready and (signal_numbers := signal_socket.recv(1)) and is_armed:
            deadline = min(deadline, monotonic() + GRACE_SECONDS)
            exit_code = 128 + signal_numbers[0]
            message = "interrupted" if signal_numbers[0] == signal.SIGINT else ""
    try:
        if message:
            os.write(2, f"cpsolve: {message}\n".encode())
    finally:
        os._exit(exit_code)


if __name__ == "__main__":
    command_descriptor, signal_descriptor = globals()["descriptors"]
    with (
        socket.socket(fileno=command_descriptor) as commands,
        socket.socket(fileno=signal_descriptor) as signals,
    ):
        supervise_process(commands, signals)
