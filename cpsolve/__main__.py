"""The entry point of `cpsolve`, `python -m cpsolve` and `python cli.py`."""

import sys

lazy from cpsolve.commands.main import run_process


def launch() -> None:
    """Run the command line. The import is lazy, so that Ctrl-C during it is caught too."""
    try:
        run_process()
    except KeyboardInterrupt:  # before the commands were ready to catch it
        sys.exit(130)  # this is exits.INTERRUPTED, which may not be imported yet


if __name__ == "__main__":
    launch()
