"""The subcommands `magic` and `digit` of a command that serves both, such as `compare`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cpsolve.commands.options import Args, Parser, add_command, add_file
from cpsolve.commands.solve import digit, magic
from cpsolve.compare.problems import ANY_MAGIC, DIGIT, MAGIC, Problem
from cpsolve.errors import InputError
from cpsolve.terminal.console import Console
from cpsolve.text import files

ADD_INPUT = frozendict({MAGIC: magic.add_input, DIGIT: add_file})


def parsers(
    parent: Parser, summary: str, examples: Sequence[str]
) -> Iterator[tuple[Parser, Problem[Any]]]:
    """Add a subcommand for each problem, and yield its parser. It sets `args.problem`."""
    choices = parent.add_subparsers(title="problems", required=True, metavar="magic|digit")
    for problem in (MAGIC, DIGIT):
        own_examples = [example for example in examples if f" {problem.name}" in example]
        parser = add_command(choices, problem.name, summary, own_examples)
        parser.set_defaults(problem=problem)
        yield parser, problem


def add_any(parser: Parser, problem: Problem[Any]) -> None:
    if problem is MAGIC:
        text = "accept any magic square, and not only the smallest"
        parser.add_argument(
            "--any", dest="problem", action="store_const", const=ANY_MAGIC, default=MAGIC, help=text
        )


def read(args: Args, console: Console) -> Iterator[Any]:
    """Yield the puzzles of the input. For a program, they must fit the judge's format."""
    reader = magic.read if args.problem.name == MAGIC.name else digit.read
    for entry in reader(args, console):
        if args.program is not None and not args.problem.fits_the_judge(entry.puzzle):
            raise InputError("the judge's input has no place for clues; compare them with --output")
        yield entry.puzzle


def read_for_target(
    args: Args, console: Console, target: str | None, kind: files.FileKind, purpose: str
) -> Iterable[Any]:
    """Return the puzzles of the input. If a file is to be written, there may be only one.

    `purpose` starts the message if there are more, as in "--svg draws one tree".
    """
    puzzles = read(args, console)
    if target is None:
        return puzzles
    files.check_target(target, kind, [args.file, args.clues])
    listed = list(puzzles)
    if len(listed) > 1:
        raise InputError(f"{purpose}, but the input has {len(listed)} puzzles")
    return listed
