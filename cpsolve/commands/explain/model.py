"""Explaining a CP-SAT model: its constraints, or why it has the solutions that it has."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cpsolve.commands import options, subcommands
from cpsolve.commands.options import Args
from cpsolve.errors import InputError
from cpsolve.terminal import exits, user_files
from cpsolve.terminal.console import Console
from cpsolve.text import files
from cpsolve.text.phrases import printable

WHY_SECONDS = 20  # --why solves many models, so it needs a limit; this is a bearable wait


def main(args: Args, console: Console) -> int:
    """Print the model of each puzzle, or what `--why` finds in it, and return the exit code."""
    args.why = args.why or args.steps
    if args.export is not None and user_files.is_file(args.export):
        examples = "examples/first_magic.py and examples/first_digit.py"
        raise InputError(f"--export writes CP-SAT's own format; for Python, see {examples}")
    purpose = "--export writes one model"
    puzzles = subcommands.read_for_target(args, console, args.export, files.MODEL, purpose)
    search = options.search(args.problem.search, args, WHY_SECONDS if args.why else None)

    code = exits.OK
    gap = ""  # an empty line of text goes between two explanations
    for puzzle in puzzles:
        search.clock.restart()
        console.watch(lambda: "asking the solver" if args.why else "building the model")
        if reason := args.problem.why_no_model(puzzle):
            console.note(f"{reason}, so no model is built")
            code = max(code, exits.NO)
            continue
        if args.export or not args.why:
            model, text = search.by_model.explain(puzzle, args.full)
        if args.export:
            console.note(_export(model, args.export))
        if args.why:
            status, text = search.by_model.why(puzzle, args.full, args.steps)
            code = max(code, exits.OF_STATUS[status])
        console.result(gap + text)
        gap = "\n"
    return code


def _export(model: Any, path: str) -> str:
    """Write the model to a file, and return a note that names the format.

    The note matters because a name such as m.lp or m.json suggests another format.
    """
    model.name = ""  # so that every export starts in the same way, and can be recognized
    with TemporaryDirectory() as folder:
        exported = Path(folder, Path(path).name)  # the name gives the format
        if not model.export_to_file(str(exported)):
            raise InputError(f"cannot write {printable(path)}")
        contents = exported.read_bytes()
    files.write_whole(path, contents)
    is_text = contents.startswith(b"variables")
    form = "text format" if is_text else "binary format; a name ending in txt gives text"
    return f"Wrote {printable(path)}: a CP-SAT model proto in {form}."
