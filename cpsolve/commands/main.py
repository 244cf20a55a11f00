"""Parsing the command line, and turning every failure into a short message and an exit code."""

import atexit
import gc
import io
import os
import re
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import import_module
from typing import NoReturn

from cpsolve.commands import options
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.errors import InputError, TimeLimitError, WrongFormulation
from cpsolve.terminal import exits
from cpsolve.terminal.console import Console
from cpsolve.terminal.source import STDIN
from cpsolve.terminal.watchdog import Watchdog
from cpsolve.text import shell
from cpsolve.text.phrases import printable, quoted
from cpsolve.text.shell import example, invocation
from cpsolve.usercode.confining import arm_watchdog

COMMANDS = frozendict(
    {  # each with its module
        "magic": "solve.magic",
        "digit": "solve.digit",
        "compare": "compare",
        "stress": "compare.stress",
        "generate": "compare.generate",
        "explain": "explain",
    }
)
# Shared code reads these options, so they are None in a command that does not have them.
UNSET = ["order", "clues", "output", "count", "all", "blanks", "program", "time_limit"]
DESCRIPTION = "Smallest magic squares and digit puzzle repair, proved with OR-Tools CP-SAT."
# What people write for --order 3, such as -n 3, -n3, --size=3 or n=3.
ORDER_MISSPELT = re.compile(r"(?i)(?<!\S)-{0,2}(?:n|size|order)\s*=?\s*([0-9]{1,2})(?!\S)")
# Two numbers or more, as a puzzle has and a file's name has not.
PUZZLE_TEXT = re.compile(r"\[*[-+]?[0-9*?□]+[ ,×=\]][-+0-9*?_□xX×=,\[\] ]+|[0-9*?□x]+=[0-9*?□]+")


def make_parser(argv: Sequence[str]) -> Parser:
    """Return a parser for the command that `argv` names, or for all of them if it names none.

    Importing only one command keeps the start-up short.
    """
    names = [argv[0]] if argv and argv[0] in COMMANDS else COMMANDS
    commands: dict[str, Command] = {}
    for name in names:
        commands[name] = import_module(f"cpsolve.commands.{COMMANDS[name]}").COMMAND
    parser = Parser(
        prog=invocation().replace("%", "%%"),  # argparse gives % a meaning
        description=DESCRIPTION,
        epilog=options.epilog(command.examples[0] for command in commands.values()),
    )
    parser.set_defaults(run=None, **dict.fromkeys(UNSET))
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in commands.items():
        subparser = options.add_command(choices, name, command.summary, command.examples)
        subparser.set_defaults(run=command.run)
        command.add_options(subparser)
    return parser


def main(argv: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    console = Console()
    try:
        parser = make_parser(argv)
        args = _parse(parser, list(argv))
        if args.run is None:
            console.result(parser.format_help().rstrip())
            return exits.OK
        with console.showing_warnings():
            return int(args.run(args, console))
    except SystemExit as stop:  # from --help, or a signal
        return int(stop.code or 0)
    except BrokenPipeError:
        return exits.CLOSED_PIPE
    except (Exception, KeyboardInterrupt) as error:
        message, code = _message_and_code(error)
        with suppress(OSError):
            console.note(f"cpsolve: {message}")
        return code
    finally:
        console.hide_progress()


def _parse(parser: Parser, argv: list[str]) -> Args:
    """Return the options. If an order or a puzzle is in the wrong place, say what to type."""
    args, unknown = parser.parse_known_args(argv)
    file = getattr(args, "file", STDIN)
    is_missing = file != STDIN and not os.path.exists(file)  # noqa: PTH110 (a long name is no error)
    if not (unknown or is_missing):
        return args
    stray = [file, *unknown] if is_missing else unknown

    takes_order = hasattr(args, "pandiagonal") and args.order is None
    if takes_order and (order := ORDER_MISSPELT.search(" ".join(argv))):
        raise InputError(f"{quoted(order[0])} is not an option; did you mean --order {order[1]}?")
    if is_missing and PUZZLE_TEXT.fullmatch(" ".join(stray)):
        raise InputError(f"a puzzle is not read from the arguments; try: {_piped(stray, argv)}")
    if is_missing and unknown and file.isdecimal():  # the shell made names of files from a *
        raise InputError("a puzzle is not read from the arguments; leave it out, and then type it")
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


def _piped(puzzle: list[str], argv: list[str]) -> str:
    """Return the command line with the puzzle's words moved to stdin: `echo '7 ** 8*' | ...`."""
    start = next((i for i in range(len(argv)) if argv[i : i + len(puzzle)] == puzzle), None)
    if start is None:  # options stand among the words, so keep only the command and its problem
        others = [word for word in argv[:2] if word in COMMANDS]
    else:
        others = argv[:start] + argv[start + len(puzzle) :]
    echo = example(f"echo '{' '.join(puzzle)}' | {{}}")
    return f"{echo} {printable(shell.join(others))}"


def _message_and_code(error: BaseException) -> tuple[str, int]:
    """Return what to tell the user about an error, and the exit code for it."""
    if _comes_from_ctrl_c(error):
        return "interrupted", exits.INTERRUPTED
    if isinstance(error, InputError):
        return str(error), exits.BAD_INPUT
    if isinstance(error, WrongFormulation):
        return str(error), exits.NO
    if isinstance(error, TimeLimitError):
        return str(error), exits.OUT_OF_TIME
    if isinstance(error, OSError):
        target = printable(str(error.filename or "the output"))
        return f"cannot write {target}: {error.strerror}", exits.BAD_INPUT
    if isinstance(error, ImportError):
        install_command = shell.join([sys.executable, "-m", "pip", "install", "-e", "."])
        summary = str(error).strip().splitlines()[0]
        return f"{summary}; in your clone, run: {install_command}", exits.BAD_INPUT
    return f"internal error: {printable(repr(error))}", exits.INTERNAL_ERROR


def _comes_from_ctrl_c(error: BaseException | None) -> bool:
    """Say whether the error, or any error that led to it, is a KeyboardInterrupt.

    An extension module turns Ctrl-C during its import into an ImportError.
    """
    while error is not None:
        if isinstance(error, KeyboardInterrupt):
            return True
        error = error.__cause__ or error.__context__
    return False


def _set_up_streams() -> None:
    """Make stdout and stderr able to print any character."""
    # Windows would give a pipe or a file its old code page, which has no ≤.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _exit_cleanly_on_signals() -> None:
    """Turn SIGTERM and SIGHUP into SystemExit, so that a tested program is never left running."""

    def exit_on_signal(number: int, frame: object) -> NoReturn:
        raise exits.SignalExit(128 + number)  # this is how a shell reports a signal

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, exit_on_signal)


def run_process() -> NoReturn:
    """Prepare the process, run the command in `sys.argv`, and exit with its code."""
    _set_up_streams()
    _exit_cleanly_on_signals()
    # Importing ortools makes many lasting objects, and looking for garbage among them is useless.
    # This threshold cut the import from 0.41 s to 0.36 s of CPU time (the medians of seven runs).
    gc.set_threshold(1_000_000)
    with closing(Watchdog()) as watchdog, arm_watchdog.set(watchdog.arm):
        code = main(sys.argv[1:])
    gc.freeze()  # so that the exit does not look through them either

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        print(end="", flush=True)
    except OSError:  # discard the output, or the write that failed would fail again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if code != exits.OK and threading.active_count() > 1:
        atexit._run_exitfuncs()  # such as the one that removes the fork server's socket
        os._exit(code)  # a solver that is still loading its model would hold up the exit
    sys.exit(code)
