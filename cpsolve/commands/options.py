"""What a command is, and the options that several of them share."""

import argparse
import math
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

from cpsolve.errors import InputError
from cpsolve.solver.listing import checked_limit
from cpsolve.terminal import user_files
from cpsolve.terminal.console import Console
from cpsolve.terminal.source import STDIN
from cpsolve.text import files
from cpsolve.text.phrases import printable, quoted
from cpsolve.text.shell import example

Args = argparse.Namespace
type Commands = argparse._SubParsersAction[Parser]


class _StoreOnce(argparse.Action):
    """Keeps the value of an option. A second value is refused, for it would hide the first."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: Args, value: Any, option: str | None = None
    ) -> None:
        given = vars(args).setdefault("options_given", set())
        if option in given:
            raise InputError(f"{option} is given twice, but takes one value")
        given.add(option)
        setattr(args, self.dest, value)


class Parser(argparse.ArgumentParser):
    """A parser that raises an InputError where argparse would print its usage and exit."""

    def __init__(self, **settings: Any) -> None:
        # Abbreviations would stop working whenever an option is added.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{printable(message)} (see {self.prog} --help)")


class Command(NamedTuple):
    summary: str
    examples: Sequence[str]  # in each, {} stands for the program
    add_options: Callable[[Parser], None]
    run: Callable[[Args, Console], int]  # returns the exit code


def epilog(examples: Iterable[str]) -> str:
    """Return the list of examples that ends a help text."""
    text = "\n  ".join(["examples:", *map(example, examples)])
    return text.replace("%", "%%")  # argparse gives % a meaning


def add_command(commands: Commands, name: str, summary: str, examples: Sequence[str]) -> Parser:
    description = f"{summary[0].upper()}{summary[1:]}."
    return commands.add_parser(name, help=summary, description=description, epilog=epilog(examples))


def add_file(parser: Parser, several: bool = False) -> None:
    text = "an input, or a folder of tests (default: stdin)" if several else "default: stdin"
    parser.add_argument("file", nargs="?", default=STDIN, metavar="FILE", help=text)


def add_method(parser: Parser, methods: Collection[str]) -> None:
    def known(name: str) -> str:
        if name not in methods and not user_files.is_file(name):
            choices = f"choose from {', '.join(methods)}, or a FILE.py"
            raise argparse.ArgumentTypeError(f"invalid choice: {quoted(name)} ({choices})")
        return name

    parser.add_argument(
        "--method",
        type=known,
        default="auto",
        metavar="NAME",
        help=f"{', '.join(methods)}, or a FILE.py that defines formulation. auto, the default, "
        "picks one for the input; plain is the textbook model",
    )


def add_rules(parser: Parser) -> None:
    text = "a file whose function rules adds constraints of your own; it may be repeated"
    parser.add_argument("--rules", action="append", default=[], metavar="FILE.py", help=text)


def add_time_limit(parser: Parser, default: str = "none") -> None:
    text = f"give up on a puzzle after this long (default: {default})"
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help=text)


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, one object to a line")


def add_strict(parser: Parser) -> None:
    text = "hold a program to every input that the statement allows, not only to the judge's"
    parser.add_argument("--strict", action="store_true", help=text)


def add_timeout(parser: Parser, default_in_words: str, default: float | None = None) -> None:
    text = f"seconds for each run; for a program, this is CPU time (default: {default_in_words})"
    parser.add_argument("--timeout", type=seconds, default=default, metavar="SECONDS", help=text)


def add_cases(parser: Parser) -> None:
    text = "how many inputs (default: %(default)s)"
    parser.add_argument("--cases", type=whole_number(1), default=100, metavar="N", help=text)
    seed = random.randrange(10**6)  # it goes into file names, so it should be short
    text = "the same seed gives the same inputs (default: random)"
    parser.add_argument("--seed", type=whole_number(0), default=seed, metavar="S", help=text)


def add_solving(parser: Parser, methods: Collection[str]) -> None:
    """Add the options that the `magic` and `digit` commands share."""
    wanted = parser.add_mutually_exclusive_group()
    wanted.add_argument("--count", action="store_true", help="count the puzzle's solutions")
    wanted.add_argument("--all", action="store_true", help="list them in lexicographic order")
    text = "list the first K, or stop a count at K"
    parser.add_argument("--limit", type=whole_number(1), metavar="K", help=text)
    add_method(parser, methods)
    add_rules(parser)
    add_time_limit(parser)
    add_json(parser)
    parser.add_argument("--trace", action="store_true", help="print the search's steps on stderr")
    parser.add_argument("--stats", action="store_true", help="report effort and time")
    parser.add_argument("--svg", metavar="FILE", help="draw the answer, or the first in a list")


def check_solving(args: Args, *inputs: str | None) -> None:
    """Check the options of `add_solving`. `inputs` are files that --svg must not overwrite."""
    if args.limit is not None and not args.count:
        args.all = True  # --limit by itself asks for a list
    args.limit = checked_limit(args.limit)
    if args.svg is not None:
        if args.count:
            raise InputError("--svg draws a solution, so it does not go with --count")
        files.check_target(args.svg, files.PICTURE, inputs)


def search(
    new_search: Callable[..., Any], args: Args, default_limit: float | None = None, **more: Any
) -> Any:
    """Return a search with the method, the rules and the time limit that the options give."""
    limit = default_limit if args.time_limit is None else args.time_limit
    method = user_files.method(args.method, limit)
    return new_search(method, limit, rules=user_files.rules(args.rules, limit), **more)


def seconds(text: str) -> float:
    """Convert the value of an option to a number of seconds, which may be 0."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if math.isnan(value) or value < 0:
        raise argparse.ArgumentTypeError(f"expected a number of seconds, found {quoted(text)}")
    return value


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    """Return a function that converts the value of an option to an integer in this range."""

    def convert(text: str) -> int:
        if text.isdecimal() and len(text) < 100:  # int() refuses a huge number with its own error
            value = int(text)
            if value >= least and (most is None or value <= most):
                return value
        span = f"{least} or more" if most is None else f"from {least} to {most}"
        raise argparse.ArgumentTypeError(f"expected a whole number {span}: {quoted(text)}")

    return convert
