"""The `compare` command: its options, and the choice of what kind of comparison to run."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cpsolve.commands import options, subcommands
from cpsolve.commands.compare import folder, marking, single, table
from cpsolve.commands.compare.comparison import Comparison, measure_start_up
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.compare.problems import Problem
from cpsolve.compare.program.building import BUILDERS
from cpsolve.compare.program.running import built
from cpsolve.errors import InputError
from cpsolve.methods.racing import TIME_LIMIT
from cpsolve.terminal import source, user_files
from cpsolve.terminal.console import Console
from cpsolve.text.phrases import printable, quoted

SUMMARY = "compare cpsolve's answer with your program's, or with the built-in DFS's"
EXAMPLES = (
    "{} compare magic --order 4",
    "{} compare magic examples/magic.txt --program main.cpp",
    "{} compare magic --order 3..8 --program main.cpp",
    "{} compare magic --order 3..8 --plot growth.png",
    "{} compare magic --order 4 --methods all",
    "{} compare magic --order 4 --rules mine.py --against examples/exercises/keys/durer.py",
    "{} compare magic --order 3..4 --rules homework --against key.py",
    "{} compare digit test --program main.cpp",
    "{} compare digit examples/digit.txt --output mine.txt",
)
PATIENCE = 10  # seconds, well above the judges' limits, so that a slow answer is still checked

# A mode runs one kind of comparison, and returns the exit code.
type Mode = Callable[[Comparison], int]


def add_options(parent: Parser) -> None:
    for parser, problem in subcommands.parsers(parent, SUMMARY, EXAMPLES):
        subcommands.ADD_INPUT[problem](parser, several=True)
        other = parser.add_mutually_exclusive_group()
        other.add_argument("--program", metavar="CMD", help="a source file or a command to run")
        other.add_argument("--output", metavar="FILE", help="a program's saved output")
        _add_methods(parser, problem)
        table.add_plot_option(parser, problem)
        options.add_rules(parser)
        marking.add_options(parser, problem)
        options.add_strict(parser)
        subcommands.add_any(parser, problem)
        options.add_timeout(
            parser, f"the judge's {problem.timeout:g}, or {PATIENCE} past its limits"
        )
        options.add_time_limit(parser, f"none, or {TIME_LIMIT} in a table")
        options.add_json(parser)


def _add_methods(parser: Parser, problem: Problem[Any]) -> None:
    sets, known = problem.search.method_sets, problem.search.methods
    choices = f"{', '.join(sets)}, or some of {','.join(known)} and your own FILE.py"

    def split(text: str) -> list[str]:
        words = []
        for part in map(str.strip, text.split(",")):
            is_a_path = user_files.is_file(part) and Path(part).is_file()  # it may have spaces
            words += [part] if is_a_path else part.split()
        is_a_set = len(words) == 1 and words[0] in sets
        if is_a_set or (words and all(word in known or user_files.is_file(word) for word in words)):
            return words
        raise ArgumentTypeError(f"expected {choices}; found {quoted(text)}")

    text = f"run these side by side: {choices}"
    parser.add_argument("--methods", type=split, metavar="LIST", help=text)


def main(args: Args, console: Console) -> int:
    mode = _choose_mode(args)
    start_up = None if args.program is None else measure_start_up(args.problem)
    if args.plot is not None:
        table.check_plot(args)
    # A folder's files are read one at a time, later.
    puzzles = [] if mode is folder.main else list(subcommands.read(args, console))
    if args.program is None:
        return mode(Comparison(args, console, puzzles))
    console.watch(lambda: "building the program")
    with built(args.program, PATIENCE if args.timeout is None else args.timeout) as program:
        return mode(Comparison(args, console, puzzles, program, start_up))


def _choose_mode(args: Args) -> Mode:
    """Return the mode that the options ask for, or raise an InputError if they do not fit it."""
    mode: Mode
    if args.against:
        if any([args.program, args.output, args.methods, args.plot]) or not args.rules:
            raise InputError("--against compares with --rules, and with nothing else")
        mode = marking.main
    elif args.blanks:
        raise InputError("--blanks goes with --against")
    elif args.file != source.STDIN and Path(args.file).is_dir():
        mode = folder.main
    elif isinstance(args.order, range):
        mode = table.by_order
    elif args.methods:
        mode = table.by_method
    else:
        mode = single.main

    if Path(args.file).suffix.lower() in BUILDERS and mode is not folder.main:
        name = printable(args.file)
        raise InputError(f"{name} is a program and not an input; write --program {name}")
    if args.output is not None and mode is not single.main:
        raise InputError("--output is one answer to one input, so it makes no table")
    if args.output == source.STDIN and args.file == source.STDIN and not args.order:
        raise InputError("the input and --output cannot both come from stdin")
    if mode is folder.main and (args.order or args.clues):
        raise InputError("a folder of tests does not go with --order or --clues")
    return mode


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
